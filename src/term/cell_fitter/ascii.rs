//! Fits cells with ASCII characters, for terminals without UTF-8.

use glam::UVec2;

use super::marks::mark_tones;
use super::{CellFitter, from_ramp, mean};
use crate::raster::{Rgb, luma};
use crate::term::dot_grid::{CellDots, CellMarks};
use crate::term::glyph_shapes::ASCII_RAMP;
use crate::term::{Cell, ColorDepth};

impl CellFitter {
    /// Picks a character whose density matches the tone, or one that follows a horizontal edge, and
    /// puts it on a dimmed background.
    pub(super) fn ascii(&self, cell_dots: &CellDots, at: UVec2) -> Cell {
        /// The difference in luma between a cell's upper and lower halves that counts as an edge.
        const EDGE_CONTRAST: f32 = 0.3;
        const BACKGROUND_GAIN: f32 = 0.78;
        let mean = mean(&cell_dots.tones);
        let vertical_contrast = luma(
            cell_dots.tones[..4].iter().sum::<Rgb>() - cell_dots.tones[4..].iter().sum::<Rgb>(),
        ) / 4.0;
        let has_background = matches!(self.depth, ColorDepth::True | ColorDepth::Extended);
        let background = if has_background { mean * BACKGROUND_GAIN } else { Rgb::ZERO };
        if let Some(glyph) = punctuation(cell_dots.marks, mean, vertical_contrast.abs()) {
            let [ink, background] = mark_tones(&cell_dots.marks, background);
            return Cell::new(glyph, self.color(ink), self.color(background));
        }
        let glyph = match vertical_contrast {
            EDGE_CONTRAST.. => '"',
            _ if vertical_contrast < -EDGE_CONTRAST => 'o',
            _ => from_ramp(&ASCII_RAMP, luma(mean).midpoint(mean.max_element()), at),
        };
        Cell::new(
            glyph,
            self.color(mean / mean.max_element().max(0.01).sqrt()),
            self.color(background),
        )
    }
}

/// A character that represents the cell's marks, if they stand out from its picture.
fn punctuation(marks: CellMarks, mean: Rgb, contrast: f32) -> Option<char> {
    /// A glow must be brighter than the cell's mean by this much luma to be shown.
    const MIN_GLOW: f32 = 0.18;
    /// A glow with more luma than this is drawn as an asterisk.
    const BRIGHT_GLOW: f32 = 0.8;
    let (upper, lower) = (marks.dots & 0x0f != 0, marks.dots & 0xf0 != 0);
    match (upper, lower) {
        (false, false) => None,
        // Only a race's gate is drawn this thick.
        _ if marks.is_marker && marks.dots.count_ones() > 4 => Some('@'),
        _ if marks.is_marker => Some(if marks.dots.count_ones() > 2 {
            '+'
        } else if lower {
            '.'
        } else {
            '\''
        }),
        _ if luma(marks.tone - mean) < contrast.max(MIN_GLOW) => None,
        _ if luma(marks.tone) > BRIGHT_GLOW => Some('*'),
        (true, true) => Some(':'),
        (true, false) => Some('`'),
        (false, true) => Some('.'),
    }
}
