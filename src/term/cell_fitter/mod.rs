//! Fits each cell's eight dots of picture with a glyph, a foreground and a background colour.

mod blocks_and_ascii;
mod braille;
mod palette_mix;

use glam::UVec2;

use super::dot_grid::{CellDots, CellMarks};
use super::{Cell, Color, ColorDepth, DotGrid, Screen};
use crate::math::simd::simd_dispatch;
use crate::raster::{Rgb, luma};
pub(super) use braille::BRAILLE_COVERAGE;
use palette_mix::MixTable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Glyphs {
    /// Braille dots over coloured backgrounds
    Braille,
    /// Braille dots alone
    Dots,
    /// Block elements, for fonts without braille
    Blocks,
    /// Plain characters, for terminals without UTF-8
    Ascii,
}

/// Converts pictures to cells for one glyph set and colour depth.
pub(crate) struct CellFitter {
    glyphs: Glyphs,
    depth: ColorDepth,
    mixes: MixTable,
}

impl CellFitter {
    pub(crate) fn new(glyphs: Glyphs, depth: ColorDepth) -> Self {
        Self { glyphs, depth, mixes: MixTable::new(glyphs, depth) }
    }

    pub(crate) fn fit(&mut self, grid: &DotGrid, screen: &mut Screen) {
        screen.size = grid.size_in_cells();
        screen.cells.clear();
        simd_dispatch!({
            for y in 0..screen.size.y {
                for at in (0..screen.size.x).map(|x| UVec2::new(x, y)) {
                    screen.cells.push(self.fit_cell(&grid.cell_dots(at), at));
                }
            }
        })
    }

    #[inline(always)]
    fn fit_cell(&mut self, dots: &CellDots, at: UVec2) -> Cell {
        match (self.glyphs, self.depth) {
            (Glyphs::Ascii, _) => self.ascii(dots, at),
            (Glyphs::Blocks, _) => self.blocks(dots, at),
            (Glyphs::Dots, _) | (Glyphs::Braille, ColorDepth::None) => self.stipple(dots, at),
            (Glyphs::Braille, _) => self.braille(dots, at),
        }
    }

    #[inline(always)]
    fn color(&self, tone: Rgb) -> Color {
        self.depth.nearest(tone).color
    }
}

/// The foreground and background tones for a cell's marks over a picture of the tone `background`.
///
/// A marker must stay legible. A mid-tone background is therefore dimmed a little, and on a bright
/// background the foreground becomes a dark shade of its own hue.
fn mark_colors(marks: &CellMarks, background: Rgb) -> (Rgb, Rgb) {
    /// The luma that a mid-tone background is dimmed to.
    const DIMMED_LUMA: f32 = 0.46;
    /// The luma from which a background gets a dark foreground instead.
    const BRIGHT_LUMA: f32 = 0.6;
    const DARK_SHADE_GAIN: f32 = 1.7;
    match luma(background) {
        _ if !marks.is_marker => (marks.tone, background),
        BRIGHT_LUMA.. => {
            ((marks.tone - marks.tone.min_element()).powf(2.0) * DARK_SHADE_GAIN, background)
        }
        brightness => (marks.tone, background * (DIMMED_LUMA / brightness.max(DIMMED_LUMA))),
    }
}

/// A cell's tones, split into a light and a dark group along their principal axis in colour space.
struct ToneSplit {
    /// One bit for each tone, set if the tone is in the light group.
    pattern: u8,
    /// The mean tone of each group.
    light: Rgb,
    dark: Rgb,
}

impl ToneSplit {
    #[inline(always)]
    fn new<const N: usize>(tones: &[Rgb; N]) -> Self {
        let mean = mean(tones);
        // One step of power iteration estimates the principal axis. The seed is a little off the
        // grey axis, so that an edge between equally bright hues is found too.
        let seed = Rgb::new(0.4, 0.6, -0.05);
        let axis: Rgb = tones.iter().map(|&tone| (tone - mean) * (tone - mean).dot(seed)).sum();
        let axis = axis * luma(axis).signum();
        let (mut pattern, mut light, mut count) = (0_u8, Rgb::ZERO, Rgb::ZERO);
        for (bit, &tone) in tones.iter().enumerate() {
            let is_light = (tone - mean).dot_into_vec(axis).cmpgt(Rgb::ZERO);
            pattern |= (is_light.bitmask() as u8 & 1) << bit;
            light += Rgb::select(is_light, tone, Rgb::ZERO);
            count += Rgb::select(is_light, Rgb::ONE, Rgb::ZERO);
        }
        let total = N as f32;
        if count.x == 0.0 || count.x == total {
            return Self { pattern: 0, light: mean, dark: mean };
        }
        Self { pattern, light: light / count, dark: (mean * total - light) / (total - count) }
    }

    fn contrast(&self) -> f32 {
        self.light.distance(self.dark)
    }
}

#[inline(always)]
fn mean<const N: usize>(tones: &[Rgb; N]) -> Rgb {
    tones.iter().sum::<Rgb>() / N as f32
}

/// The ordered-dither threshold in `0..1` at a position. The Bayer matrix spreads any density of
/// dots evenly, and its pattern does not move from frame to frame.
#[inline]
fn dither_threshold(at: UVec2) -> f32 {
    const BAYER_MATRIX: [[u8; 4]; 4] =
        [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    (f32::from(BAYER_MATRIX[at.y as usize % 4][at.x as usize % 4]) + 0.5) / 16.0
}

#[cfg(test)]
mod tests;
