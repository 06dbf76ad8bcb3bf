//! Eight dots of picture to one cell: a glyph, its ink and its paper.

mod braille;
mod mix;
mod plain;

use glam::UVec2;

use super::dots::{Marks, Patch};
use super::{Cell, Color, ColorDepth, Dots, Screen};
use crate::lanes::widest;
use crate::raster::{Rgb, luma};
pub(super) use braille::INK;
use mix::Mixes;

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

/// Fits pictures for one kind of terminal.
pub(crate) struct Fitter {
    glyphs: Glyphs,
    depth: ColorDepth,
    mixes: Mixes,
}

impl Fitter {
    pub(crate) fn new(glyphs: Glyphs, depth: ColorDepth) -> Self {
        Self { glyphs, depth, mixes: Mixes::new(glyphs, depth) }
    }

    pub(crate) fn fit(&mut self, dots: &Dots, screen: &mut Screen) {
        screen.size = dots.cells();
        screen.cells.clear();
        widest!({
            for y in 0..screen.size.y {
                for at in (0..screen.size.x).map(|x| UVec2::new(x, y)) {
                    screen.cells.push(self.cell(&dots.patch(at), at));
                }
            }
        })
    }

    #[inline(always)]
    fn cell(&mut self, patch: &Patch, at: UVec2) -> Cell {
        match (self.glyphs, self.depth) {
            (Glyphs::Ascii, _) => self.ascii(patch, at),
            (Glyphs::Blocks, _) => self.blocks(patch, at),
            (Glyphs::Dots, _) | (Glyphs::Braille, ColorDepth::None) => self.stipple(patch, at),
            (Glyphs::Braille, _) => self.braille(patch, at),
        }
    }

    #[inline(always)]
    fn color(&self, tone: Rgb) -> Color {
        self.depth.nearest(tone).color
    }
}

/// The ink and paper for a cell's marks over a picture of this tone. A marker stays legible:
/// middling paper is dimmed a little, and on bright paper the ink turns a deep shade of its hue.
fn legible(marks: &Marks, paper: Rgb) -> (Rgb, Rgb) {
    const DIM: f32 = 0.46;
    const BRIGHT: f32 = 0.6;
    match luma(paper) {
        _ if !marks.insistent => (marks.tone, paper),
        BRIGHT.. => ((marks.tone - marks.tone.min_element()).powf(2.0) * 1.7, paper),
        brightness => (marks.tone, paper * (DIM / brightness.max(DIM))),
    }
}

/// Some tones parted into a light and a dark group, across the direction in which they differ most.
struct Split {
    /// A bit for each tone of the light group.
    pattern: u8,
    light: Rgb,
    dark: Rgb,
}

impl Split {
    #[inline(always)]
    fn new<const N: usize>(tones: &[Rgb; N]) -> Self {
        let mean = mean(tones);
        // One step of power iteration from the grey axis, and a nudge for edges of hue alone.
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
        let all = N as f32;
        if count.x == 0.0 || count.x == all {
            return Self { pattern: 0, light: mean, dark: mean };
        }
        Self { pattern, light: light / count, dark: (mean * all - light) / (all - count) }
    }

    fn contrast(&self) -> f32 {
        self.light.distance(self.dark)
    }
}

#[inline(always)]
fn mean<const N: usize>(tones: &[Rgb; N]) -> Rgb {
    tones.iter().sum::<Rgb>() / N as f32
}

/// Bayer's ordered thresholds in `0..1`, which spread any share of dots evenly and never crawl.
#[inline]
fn threshold(at: UVec2) -> f32 {
    const ORDER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    (f32::from(ORDER[at.y as usize % 4][at.x as usize % 4]) + 0.5) / 16.0
}

#[cfg(test)]
mod tests;
