//! Fits cells for terminals without braille, using block elements or ASCII characters.

use glam::UVec2;

use super::{CellFitter, ToneSplit, dither_threshold, mark_colors, mean};
use crate::math::smoothstep;
use crate::raster::{Rgb, luma};
use crate::term::dot_grid::{CellDots, CellMarks};
use crate::term::{Cell, Color, ColorDepth};

/// The quadrant glyphs, indexed by one bit for each quadrant in row-major order.
const QUADRANTS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
/// These two ramps list glyphs in order of rising density.
const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];
const ASCII_RAMP: [char; 10] = [' ', '.', ':', ';', 'c', 'x', 'X', '%', '#', '@'];

impl CellFitter {
    pub(super) fn blocks(&mut self, cell_dots: &CellDots, at: UVec2) -> Cell {
        /// Below this contrast, a shade looks better than an edge when the palette is small.
        const EDGE_CONTRAST: f32 = 0.12;
        const MONOCHROME_EDGE_CONTRAST: f32 = 4.0 * EDGE_CONTRAST;
        let quadrants =
            [0, 1, 4, 5].map(|dot| cell_dots.tones[dot].midpoint(cell_dots.tones[dot + 2]));
        let (split, mean) = (ToneSplit::new(&quadrants), mean(&quadrants));
        if let Some(glyph) = mark_glyph(cell_dots.marks, mean, split.contrast()) {
            let (foreground, background) = mark_colors(&cell_dots.marks, mean);
            return Cell::new(glyph, self.color(foreground), self.color(background));
        }
        match self.depth {
            ColorDepth::None if split.contrast() > MONOCHROME_EDGE_CONTRAST => {
                Cell { glyph: QUADRANTS[usize::from(split.pattern)], ..Cell::blank(Color::Default) }
            }
            ColorDepth::None => {
                Cell { glyph: from_ramp(&SHADES, luma(mean), at), ..Cell::blank(Color::Default) }
            }
            ColorDepth::Extended | ColorDepth::Basic if split.contrast() < EDGE_CONTRAST => {
                let mix = self.mixes.get(mean, at);
                Cell::new(SHADES[usize::from(mix.coverage_index)], mix.foreground, mix.background)
            }
            _ => Cell::new(
                QUADRANTS[usize::from(split.pattern)],
                self.color(split.light),
                self.color(split.dark),
            ),
        }
    }

    /// Picks a character whose density matches the tone, or one that follows a horizontal edge, and
    /// puts it on a dimmed background.
    pub(super) fn ascii(&mut self, cell_dots: &CellDots, at: UVec2) -> Cell {
        /// The difference in luma between a cell's upper and lower halves that counts as an edge.
        const EDGE_CONTRAST: f32 = 0.3;
        const BACKGROUND_GAIN: f32 = 0.78;
        let mean = mean(&cell_dots.tones);
        let vertical_contrast = luma(
            cell_dots.tones[..4].iter().sum::<Rgb>() - cell_dots.tones[4..].iter().sum::<Rgb>(),
        ) / 4.0;
        let has_background = matches!(self.depth, ColorDepth::True | ColorDepth::Extended);
        let background = if has_background { mean * BACKGROUND_GAIN } else { Rgb::ZERO };
        if let Some(glyph) = mark_glyph(cell_dots.marks, mean, vertical_contrast.abs()) {
            let (foreground, background) = mark_colors(&cell_dots.marks, background);
            return Cell::new(glyph, self.color(foreground), self.color(background));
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

fn from_ramp(ramp: &[char], tone: f32, at: UVec2) -> char {
    let level = smoothstep(-0.05, 1.1, tone) * (ramp.len() - 1) as f32 - 0.35;
    ramp[((level + 0.25 + 0.5 * dither_threshold(at)) as usize).min(ramp.len() - 1)]
}

/// A character that represents the cell's marks, if they stand out from its picture.
fn mark_glyph(marks: CellMarks, mean: Rgb, contrast: f32) -> Option<char> {
    /// A glow must be brighter than the cell's mean by this much luma to be shown.
    const MIN_GLOW: f32 = 0.18;
    /// A glow with more luma than this is drawn as an asterisk.
    const BRIGHT_GLOW: f32 = 0.8;
    let (upper, lower) = (marks.dots & 0x0f != 0, marks.dots & 0xf0 != 0);
    match (upper, lower) {
        (false, false) => None,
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
