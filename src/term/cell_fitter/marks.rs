//! The colour of stars and markers.

use crate::raster::{Rgb, luma};
use crate::term::dot_grid::CellMarks;

/// The tone for a cell's marks over this background.
///
/// The background is never changed, because that would leave a smudge the size of the cell. A marker
/// is instead drawn brighter on mid tones, and as a dark shade of its own hue on bright ones.
pub(super) fn mark_tone(marks: &CellMarks, background: Rgb) -> Rgb {
    const MID_LUMA: f32 = 0.3;
    const BRIGHT_LUMA: f32 = 0.44;
    const DARK_SHADE_GAIN: f32 = 0.9;
    /// Over this range of luma both shades can be read, so a cell follows the rest of its marker.
    const EITHER_SHADE: std::ops::Range<f32> = 0.28..0.66;
    let own = luma(background);
    let deciding_luma = if EITHER_SHADE.contains(&own) { marks.ground_luma } else { own };
    match own {
        _ if !marks.is_marker => marks.tone,
        _ if deciding_luma >= BRIGHT_LUMA => {
            (marks.tone - marks.tone.min_element()).powf(2.0) * DARK_SHADE_GAIN
        }
        MID_LUMA.. => (marks.tone / marks.tone.max_element()).lerp(Rgb::ONE, 0.25),
        _ => marks.tone,
    }
}
