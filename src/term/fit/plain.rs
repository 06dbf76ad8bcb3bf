//! Cells for fonts without braille: block elements, and plain characters.

use glam::UVec2;

use super::{Fitter, Split, legible, mean, threshold};
use crate::curve::ease;
use crate::raster::{Rgb, luma};
use crate::term::dots::{Marks, Patch};
use crate::term::{Cell, Color, ColorDepth};

/// By a bit for each quarter, row by row.
const QUADRANTS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];
const RAMP: [char; 10] = [' ', '.', ':', ';', 'c', 'x', 'X', '%', '#', '@'];

impl Fitter {
    pub(super) fn blocks(&mut self, patch: &Patch, at: UVec2) -> Cell {
        /// The contrast below which a small palette does better with a shade than with an edge.
        const EDGE: f32 = 0.12;
        let quarters = [0, 1, 4, 5].map(|dot| patch.tones[dot].midpoint(patch.tones[dot + 2]));
        let (split, mean) = (Split::new(&quarters), mean(&quarters));
        if let Some(glyph) = mark_glyph(patch.marks, mean, split.contrast()) {
            let (ink, paper) = legible(&patch.marks, mean);
            return Cell::new(glyph, self.color(ink), self.color(paper));
        }
        match self.depth {
            ColorDepth::None if split.contrast() > 4.0 * EDGE => {
                Cell { glyph: QUADRANTS[usize::from(split.pattern)], ..Cell::blank(Color::Default) }
            }
            ColorDepth::None => {
                Cell { glyph: from_ramp(&SHADES, luma(mean), at), ..Cell::blank(Color::Default) }
            }
            ColorDepth::Extended | ColorDepth::Basic if split.contrast() < EDGE => {
                let mix = self.mixes.get(mean, at);
                Cell::new(SHADES[usize::from(mix.amount)], mix.ink, mix.paper)
            }
            _ => Cell::new(
                QUADRANTS[usize::from(split.pattern)],
                self.color(split.light),
                self.color(split.dark),
            ),
        }
    }

    /// A character as dense as the tone, or one that follows a level edge, over dimmed paper.
    pub(super) fn ascii(&mut self, patch: &Patch, at: UVec2) -> Cell {
        const EDGE: f32 = 0.3;
        const DIMMING: f32 = 0.78;
        let mean = mean(&patch.tones);
        let rise =
            luma(patch.tones[..4].iter().sum::<Rgb>() - patch.tones[4..].iter().sum::<Rgb>()) / 4.0;
        let rich = matches!(self.depth, ColorDepth::True | ColorDepth::Extended);
        let paper = if rich { mean * DIMMING } else { Rgb::ZERO };
        if let Some(glyph) = mark_glyph(patch.marks, mean, rise.abs()) {
            let (ink, paper) = legible(&patch.marks, paper);
            return Cell::new(glyph, self.color(ink), self.color(paper));
        }
        let glyph = match rise {
            EDGE.. => '"',
            _ if rise < -EDGE => 'o',
            _ => from_ramp(&RAMP, luma(mean).midpoint(mean.max_element()), at),
        };
        Cell::new(glyph, self.color(mean / mean.max_element().max(0.01).sqrt()), self.color(paper))
    }
}

fn from_ramp(ramp: &[char], tone: f32, at: UVec2) -> char {
    let level = ease(-0.05, 1.1, tone) * (ramp.len() - 1) as f32 - 0.35;
    ramp[((level + 0.25 + 0.5 * threshold(at)) as usize).min(ramp.len() - 1)]
}

/// A character that stands for the cell's marks, if they outshine its picture.
fn mark_glyph(marks: Marks, mean: Rgb, contrast: f32) -> Option<char> {
    const FAINTEST: f32 = 0.18;
    const BRIGHT: f32 = 0.8;
    let (upper, lower) = (marks.dots & 0x0f != 0, marks.dots & 0xf0 != 0);
    match (upper, lower) {
        (false, false) => None,
        _ if marks.insistent => Some(if marks.dots.count_ones() > 2 {
            '+'
        } else if lower {
            '.'
        } else {
            '\''
        }),
        _ if luma(marks.tone - mean) < contrast.max(FAINTEST) => None,
        _ if luma(marks.tone) > BRIGHT => Some('*'),
        (true, true) => Some(':'),
        (true, false) => Some('`'),
        (false, true) => Some('.'),
    }
}
