//! Cells of braille.
//!
//! Braille ink covers little of a cell, so the paper carries the tone and the dots carry the edges,
//! with their contrast raised to make up for the thin ink. Where there is no edge they are a grain.

use glam::UVec2;

use super::{Fitter, Split, mean, threshold};
use crate::raster::{Rgb, luma};
use crate::term::dots::Patch;
use crate::term::{Cell, Color, ColorDepth, DOTS_PER_CELL};
use crate::universe::ease;

/// The share of a cell that all eight dots cover, in common fonts.
pub(super) const INK: f32 = 0.3;

/// The range of tones at which a cell turns from grain to edge.
const EDGE: f32 = 0.16;
/// How much further from the paper than the picture says an edge's ink is taken.
const GAIN: f32 = 1.35;
/// How much brighter than the paper the grain is.
const GRAIN: f32 = 0.13;

/// The order in which dots are added as a tone brightens, which keeps them spread out.
const SPREAD: [u8; 9] = [0, 0x01, 0x21, 0x29, 0x69, 0x79, 0x7b, 0xfb, 0xff];

impl Fitter {
    #[inline]
    pub(super) fn braille(&mut self, patch: &Patch, at: UVec2) -> Cell {
        let mean = mean(&patch.tones);
        let range = patch
            .tones
            .iter()
            .fold((mean, mean), |(low, high), &tone| (low.min(tone), high.max(tone)));
        let contrast = range.0.distance(range.1);
        let marks = &patch.marks;
        if marks.insistent || (marks.dots != 0 && luma(marks.tone - mean) > contrast) {
            let paper = self.paper(mean);
            return Cell::new(glyph(marks.dots), self.mark_color(patch, mean), paper);
        }
        if contrast > EDGE * if self.depth == ColorDepth::True { 1.0 } else { 1.8 } {
            return self.edge(&Split::new(&patch.tones), mean);
        }
        if self.depth != ColorDepth::True {
            let mix = self.mixes.get(mean, at);
            return Cell::new(glyph(SPREAD[usize::from(mix.amount)]), mix.ink, mix.paper);
        }
        let count = if luma(mean) > 0.1 { (luma(mean) * 6.0 + threshold(at)) as u8 } else { 0 };
        let lift = (mean * GRAIN + 0.02) * ease(0.08, 0.2, luma(mean));
        let paper = mean - lift * (INK * f32::from(count) / 8.0);
        Cell::new(glyph(SPREAD[usize::from(count)]), self.color(paper + lift), self.color(paper))
    }

    /// The fewer dots are inked, so that most of the cell is paper of its true tone.
    fn edge(&mut self, split: &Split, mean: Rgb) -> Cell {
        /// How far the paper leans from its own group to the cell's mean.
        const LEAN: f32 = 0.55;
        let (pattern, inked, rest) = match split.pattern.count_ones() {
            ..=5 => (split.pattern, split.light, split.dark),
            _ => (!split.pattern, split.dark, split.light),
        };
        let paper = rest.lerp(mean, LEAN);
        let ink = paper + (inked - paper) * GAIN;
        Cell::new(glyph(pattern), self.color(ink / ink.max_element().max(1.0)), self.paper(paper))
    }

    /// The paper that smooth cells of this tone have, so that an edge blends in with them.
    fn paper(&mut self, tone: Rgb) -> Color {
        if self.depth == ColorDepth::True { self.color(tone) } else { self.mixes.paper(tone) }
    }

    /// Dots on black: their number carries part of the tone, and their ink the rest.
    pub(super) fn stipple(&self, patch: &Patch, at: UVec2) -> Cell {
        let colored = self.depth != ColorDepth::None;
        let density = |tone: Rgb| match colored {
            true => ease(0.1, 0.55, tone.max_element()),
            false => ease(0.1, 0.95, luma(tone)),
        };
        let (mut pattern, mut sum) = (0, Rgb::ZERO);
        for (dot, &tone) in (0..).zip(&patch.tones) {
            if density(tone) > threshold(at * DOTS_PER_CELL + UVec2::new(dot % 2, dot / 2)) {
                pattern |= 1 << dot;
                sum += tone;
            }
        }
        let marks = patch.marks;
        if marks.insistent
            || (marks.dots != 0 && pattern == 0 && (colored || luma(marks.tone) > 0.3))
        {
            return Cell::new(glyph(marks.dots), self.color(marks.tone), self.black);
        }
        let tone = sum / u8::count_ones(pattern).max(1) as f32;
        Cell::new(
            glyph(pattern),
            self.color(tone / tone.max_element().max(0.01).powf(0.6)),
            self.black,
        )
    }
}

/// The braille character whose dots are these bits, row by row. No dots is a space.
pub(super) fn glyph(pattern: u8) -> char {
    // Unicode numbers the dots down each column, and the bottom row last.
    let moved =
        |bits: u8, by: i8| if by > 0 { (pattern & bits) << by } else { (pattern & bits) >> -by };
    let code = pattern & 0xe1 | moved(0x02, 2) | moved(0x04, -1) | moved(0x08, 1) | moved(0x10, -2);
    char::from_u32(0x2800 + u32::from(code)).filter(|_| pattern != 0).unwrap_or(' ')
}
