//! Cells of braille.
//!
//! Braille ink covers little of a cell, so the paper carries the tone and the dots carry the edges,
//! with their contrast raised to make up for the thin ink. Where there is no edge they are a grain.

use std::sync::LazyLock;

use glam::UVec2;

use super::{Fitter, Split, legible, mean, threshold};
use crate::curve::ease;
use crate::raster::{Rgb, luma};
use crate::term::dots::Patch;
use crate::term::{Cell, Color, ColorDepth, DOTS_PER_CELL};

/// The share of a cell that all eight dots cover, in common fonts.
pub(in crate::term) const INK: f32 = 0.3;

/// The range of tones at which a cell turns from grain to edge.
const EDGE: f32 = 0.1;
/// How much further from the paper than the picture says an edge's ink is taken.
const GAIN: f32 = 2.1;
/// How much brighter than the paper the grain is.
const GRAIN: f32 = 0.15;

/// The order in which dots are added as a tone brightens, which keeps them spread out.
const SPREAD: [u8; 9] = [0, 0x01, 0x21, 0x29, 0x69, 0x79, 0x7b, 0xfb, 0xff];

impl Fitter {
    #[inline(always)]
    pub(super) fn braille(&mut self, patch: &Patch, at: UVec2) -> Cell {
        let mean = mean(&patch.tones);
        let range = patch
            .tones
            .iter()
            .fold((mean, mean), |(low, high), &tone| (low.min(tone), high.max(tone)));
        let contrast = range.0.distance(range.1);
        let marks = &patch.marks;
        if marks.insistent || (marks.dots != 0 && luma(marks.tone - mean) > contrast) {
            let (ink, paper) = legible(marks, mean);
            return Cell::new(glyph(marks.dots), self.color(ink), self.paper(paper));
        }
        if contrast > EDGE * if self.depth == ColorDepth::True { 1.0 } else { 2.3 } {
            return self.edge(&Split::new(&patch.tones), mean);
        }
        if self.depth != ColorDepth::True {
            let mix = self.mixes.get(mean, at);
            return Cell::new(glyph(SPREAD[usize::from(mix.amount)]), mix.ink, mix.paper);
        }
        let pattern = grain(luma(mean), at);
        let lift = (mean * GRAIN + 0.02) * ease(0.08, 0.2, luma(mean));
        let paper = mean - lift * (INK * pattern.count_ones() as f32 / 8.0);
        Cell::new(glyph(pattern), self.color(paper + lift), self.color(paper))
    }

    /// The light side of an edge is inked. Inking whichever side is smaller is truer in a still
    /// picture, but makes cells flash as an edge moves through them.
    #[inline(always)]
    fn edge(&mut self, split: &Split, mean: Rgb) -> Cell {
        /// How far the paper leans from the dark side's tone to the cell's mean.
        const LEAN: f32 = 0.38;
        let paper = split.dark.lerp(mean, LEAN);
        let ink = paper + (split.light - paper) * GAIN;
        Cell::new(
            glyph(split.pattern),
            self.color(ink / ink.max_element().max(1.0)),
            self.paper(paper),
        )
    }

    /// The paper that smooth cells of this tone have, so that an edge blends in with them.
    #[inline(always)]
    fn paper(&mut self, tone: Rgb) -> Color {
        if self.depth == ColorDepth::True { self.color(tone) } else { self.mixes.paper(tone) }
    }

    /// Dots with no paper: their number carries part of the tone, and their ink the rest.
    pub(super) fn stipple(&self, patch: &Patch, at: UVec2) -> Cell {
        let colored = self.depth != ColorDepth::None;
        let density = |tone: Rgb| match colored {
            true => ease(0.08, 0.7, tone.max_element()),
            false => ease(0.1, 0.95, luma(tone)),
        };
        let pattern = dithered(at, |dot| density(patch.tones[dot]));
        let sum: Rgb =
            (0..8).filter(|dot| pattern >> dot & 1 == 1).map(|dot| patch.tones[dot]).sum();
        let marks = patch.marks;
        if marks.insistent
            || (marks.dots != 0 && pattern == 0 && (colored || luma(marks.tone) > 0.3))
        {
            return Cell::new(glyph(marks.dots), self.color(marks.tone), Color::Default);
        }
        let tone = sum / pattern.count_ones().max(1) as f32;
        // Thin ink on black looks washed out.
        let vivid = (tone * 1.5 - 0.5 * luma(tone)).max(Rgb::ZERO);
        Cell::new(
            glyph(pattern),
            self.color(vivid / vivid.max_element().max(0.01).powf(0.8)),
            Color::Default,
        )
    }
}

/// An ordered pattern that runs on from cell to cell, and is denser where the tone is brighter.
#[inline(always)]
fn grain(brightness: f32, at: UVec2) -> u8 {
    /// For each number of Bayer's sixteen thresholds passed, the dots of an even and an odd column.
    static PATTERNS: LazyLock<[[u8; 2]; 17]> = LazyLock::new(|| {
        std::array::from_fn(|level| {
            [0, 1].map(|column| dithered(UVec2::new(column, 0), |_| level as f32 / 16.0))
        })
    });
    let level = if brightness > 0.1 { 2.0 + 12.0 * brightness } else { 0.0 };
    PATTERNS[usize::from(level as u8)][at.x as usize % 2]
}

/// The dots of a cell whose `density` is above their threshold.
fn dithered(at: UVec2, density: impl Fn(usize) -> f32) -> u8 {
    let is_set = |dot: u32| {
        density(dot as usize) > threshold(at * DOTS_PER_CELL + UVec2::new(dot % 2, dot / 2))
    };
    (0..8).fold(0, |pattern, dot| pattern | u8::from(is_set(dot)) << dot)
}

/// The braille character whose dots are these bits, row by row. No dots is a space.
#[inline(always)]
pub(super) fn glyph(pattern: u8) -> char {
    // Unicode numbers the dots down each column, and the bottom row last.
    let moved =
        |bits: u8, by: i8| if by > 0 { (pattern & bits) << by } else { (pattern & bits) >> -by };
    let code = pattern & 0xe1 | moved(0x02, 2) | moved(0x04, -1) | moved(0x08, 1) | moved(0x10, -2);
    char::from_u32(0x2800 + u32::from(code)).filter(|_| pattern != 0).unwrap_or(' ')
}
