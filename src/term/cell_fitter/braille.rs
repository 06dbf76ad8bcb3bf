//! Fits cells with braille glyphs.
//!
//! Braille dots cover little of a cell, so the background colour shows the tone and the dots show
//! the edges. The dots' contrast is raised to make up for their small area. In a cell without an
//! edge, the dots form a faint grain.

use std::sync::LazyLock;

use glam::UVec2;

use super::{CellFitter, ToneSplit, dither_threshold, mark_colors, mean};
use crate::math::smoothstep;
use crate::raster::{Rgb, luma};
use crate::term::dot_grid::CellDots;
use crate::term::{Cell, Color, ColorDepth, DOTS_PER_CELL};

/// The fraction of a cell that all eight dots cover, in common fonts.
pub(in crate::term) const BRAILLE_COVERAGE: f32 = 0.3;

/// The contrast within a cell above which it is drawn as an edge instead of as grain.
const EDGE_CONTRAST: f32 = 0.1;
/// The factor by which that threshold rises when colours come from a palette.
const INDEXED_EDGE_FACTOR: f32 = 2.3;
/// The factor by which an edge's foreground is pushed away from its background.
const EDGE_GAIN: f32 = 2.1;
/// The grain is brighter than its background by this fraction of the tone, plus the offset.
const GRAIN_GAIN: f32 = 0.15;
const GRAIN_OFFSET: f32 = 0.02;
/// The range of luma over which the grain fades in.
const GRAIN_FADE_START: f32 = 0.08;
const GRAIN_FADE_END: f32 = 0.2;

/// For each number of dots, a pattern that spreads them evenly over the cell.
const EVEN_PATTERNS: [u8; 9] = [0, 0x01, 0x21, 0x29, 0x69, 0x79, 0x7b, 0xfb, 0xff];

impl CellFitter {
    #[inline(always)]
    pub(super) fn braille(&mut self, cell_dots: &CellDots, at: UVec2) -> Cell {
        let mean = mean(&cell_dots.tones);
        let (low, high) = cell_dots
            .tones
            .iter()
            .fold((mean, mean), |(low, high), &tone| (low.min(tone), high.max(tone)));
        let contrast = low.distance(high);
        let marks = &cell_dots.marks;
        if marks.is_marker || (marks.dots != 0 && luma(marks.tone - mean) > contrast) {
            let (foreground, background) = mark_colors(marks, mean);
            return Cell::new(
                glyph(marks.dots),
                self.color(foreground),
                self.background(background),
            );
        }
        let edge_factor = if self.depth == ColorDepth::True { 1.0 } else { INDEXED_EDGE_FACTOR };
        if contrast > EDGE_CONTRAST * edge_factor {
            return self.edge(&ToneSplit::new(&cell_dots.tones), mean);
        }
        if self.depth != ColorDepth::True {
            let mix = self.mixes.get(mean, at);
            return Cell::new(
                glyph(EVEN_PATTERNS[usize::from(mix.coverage_index)]),
                mix.foreground,
                mix.background,
            );
        }
        let pattern = grain(luma(mean), at);
        let lift = (mean * GRAIN_GAIN + GRAIN_OFFSET)
            * smoothstep(GRAIN_FADE_START, GRAIN_FADE_END, luma(mean));
        let background = mean - lift * (BRAILLE_COVERAGE * pattern.count_ones() as f32 / 8.0);
        Cell::new(glyph(pattern), self.color(background + lift), self.color(background))
    }

    /// Sets the dots on the light side of an edge. Setting those on the smaller side is more
    /// accurate in a still picture, but makes cells flicker as an edge moves through them.
    #[inline(always)]
    fn edge(&mut self, split: &ToneSplit, mean: Rgb) -> Cell {
        /// How far the background is moved from the dark side's tone towards the cell's mean.
        const BLEND_TO_MEAN: f32 = 0.38;
        let background = split.dark.lerp(mean, BLEND_TO_MEAN);
        let foreground = background + (split.light - background) * EDGE_GAIN;
        Cell::new(
            glyph(split.pattern),
            self.color(foreground / foreground.max_element().max(1.0)),
            self.background(background),
        )
    }

    /// The background colour that a smooth cell of this tone has, so that an edge matches its
    /// smooth neighbours.
    #[inline(always)]
    fn background(&mut self, tone: Rgb) -> Color {
        if self.depth == ColorDepth::True { self.color(tone) } else { self.mixes.background(tone) }
    }

    /// Draws dots on the default background. The density of the dots shows part of the tone, and
    /// their colour shows the rest.
    pub(super) fn stipple(&self, cell_dots: &CellDots, at: UVec2) -> Cell {
        /// Without colour, a glow is shown only if its luma is above this.
        const MIN_MONOCHROME_GLOW: f32 = 0.3;
        /// The dots are brightened by dividing by this power of their brightest channel.
        const BRIGHTENING_EXPONENT: f32 = 0.8;
        let colored = self.depth != ColorDepth::None;
        let density = |tone: Rgb| match colored {
            true => smoothstep(0.08, 0.7, tone.max_element()),
            false => smoothstep(0.1, 0.95, luma(tone)),
        };
        let pattern = dithered(at, |dot| density(cell_dots.tones[dot]));
        let sum: Rgb =
            (0..8).filter(|dot| pattern >> dot & 1 == 1).map(|dot| cell_dots.tones[dot]).sum();
        let marks = cell_dots.marks;
        if marks.is_marker
            || (marks.dots != 0
                && pattern == 0
                && (colored || luma(marks.tone) > MIN_MONOCHROME_GLOW))
        {
            return Cell::new(glyph(marks.dots), self.color(marks.tone), Color::Default);
        }
        let tone = sum / pattern.count_ones().max(1) as f32;
        // Small dots on black look washed out, so their saturation is raised by half.
        let saturated = (tone * 1.5 - 0.5 * luma(tone)).max(Rgb::ZERO);
        Cell::new(
            glyph(pattern),
            self.color(saturated / saturated.max_element().max(0.01).powf(BRIGHTENING_EXPONENT)),
            Color::Default,
        )
    }
}

/// An ordered-dither pattern that is continuous across cells, and denser where it is brighter.
#[inline(always)]
fn grain(brightness: f32, at: UVec2) -> u8 {
    /// For each of the 17 dither levels, the patterns of a cell in an even and in an odd column.
    static PATTERNS: LazyLock<[[u8; 2]; 17]> = LazyLock::new(|| {
        std::array::from_fn(|level| {
            [0, 1].map(|column| dithered(UVec2::new(column, 0), |_| level as f32 / 16.0))
        })
    });
    let level = if brightness > 0.1 { 2.0 + 12.0 * brightness } else { 0.0 };
    PATTERNS[usize::from(level as u8)][at.x as usize % 2]
}

/// The pattern of those dots in a cell whose `density` is above their dither threshold.
fn dithered(at: UVec2, density: impl Fn(usize) -> f32) -> u8 {
    let is_set = |dot: u32| {
        density(dot as usize) > dither_threshold(at * DOTS_PER_CELL + UVec2::new(dot % 2, dot / 2))
    };
    (0..8).fold(0, |pattern, dot| pattern | u8::from(is_set(dot)) << dot)
}

/// The braille character for a pattern of dots in row-major order. An empty pattern is a space.
#[inline(always)]
pub(super) fn glyph(pattern: u8) -> char {
    // Unicode numbers the dots down each column, and the bottom row last.
    let shifted =
        |bits: u8, by: i8| if by > 0 { (pattern & bits) << by } else { (pattern & bits) >> -by };
    let code = pattern & 0xe1
        | shifted(0x02, 2)
        | shifted(0x04, -1)
        | shifted(0x08, 1)
        | shifted(0x10, -2);
    char::from_u32(0x2800 + u32::from(code)).filter(|_| pattern != 0).unwrap_or(' ')
}
