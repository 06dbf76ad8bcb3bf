//! The colours of a cell that has a star or a marker.

use crate::raster::{Rgb, luma};
use crate::term::dot_grid::CellMarks;

/// The background to put behind a cell's marks. A marker is known by its colour, so it keeps that, and a bright ground is
/// dimmed to show it.
pub(super) fn ground_under(marks: &CellMarks, ground: Rgb) -> Rgb {
    const MAX_LUMA: f32 = 0.34;
    if marks.is_marker { ground * (MAX_LUMA / luma(ground)).min(1.0) } else { ground }
}
