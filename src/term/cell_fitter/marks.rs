//! The colours of a cell that has a star or a marker.

use crate::raster::{Rgb, luma};
use crate::term::dot_grid::CellMarks;

/// The tones of a cell's marks and of the background behind them.
///
/// A coloured marker is known by its colour, so it keeps that, and bright ground is dimmed to show it. A grey one turns dark
/// instead, so that the nose's marker does not blot out what the pilot is looking at.
pub(super) fn mark_tones(marks: &CellMarks, ground: Rgb) -> [Rgb; 2] {
    const MAX_DIMMED_LUMA: f32 = 0.34;
    const MAX_GREY_SPREAD: f32 = 0.1;
    let is_grey = marks.tone.max_element() - marks.tone.min_element() < MAX_GREY_SPREAD;
    match (marks.is_marker, is_grey) {
        (true, true) if luma(ground) > luma(marks.tone) / 2.0 => [Rgb::ZERO, ground],
        (true, false) => [marks.tone, ground * (MAX_DIMMED_LUMA / luma(ground)).min(1.0)],
        _ => [marks.tone, ground],
    }
}
