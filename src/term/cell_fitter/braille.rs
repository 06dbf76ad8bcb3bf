//! Fits cells with braille glyphs.
//!
//! Braille dots cover little of a cell, so the background colour shows the tone and the dots show
//! the edges. The dots' contrast is raised to make up for their small area. In a cell without an
//! edge, the dots form a faint grain.

use std::sync::LazyLock;

use glam::UVec2;

use super::marks::mark_tone;
use super::palette_mix::{MIXING_INK, background_penalty};
use super::{CellFitter, ToneSplit, dither_threshold, mean};
use crate::math::smoothstep;
use crate::raster::{Rgb, gamma_encode, luma};
use crate::term::dot_grid::CellDots;
use crate::term::glyph_shapes::{BRAILLE_INK, braille};
use crate::term::palette::perceptual_distance;
use crate::term::{Cell, Color, ColorDepth, DOTS_PER_CELL};

/// The contrast within a cell above which it is drawn as an edge instead of as grain.
const EDGE_CONTRAST: f32 = 0.08;
/// The fraction of an edge's contrast that its dots aim for. All of it would make them glitter.
const EDGE_SHARPNESS: f32 = 0.8;
/// The grain is brighter than its background by this fraction of the tone, plus the offset.
const GRAIN_GAIN: f32 = 0.15;
const GRAIN_OFFSET: f32 = 0.02;
/// The range of luma over which the grain fades in.
const GRAIN_FADE_START: f32 = 0.08;
const GRAIN_FADE_END: f32 = 0.2;

impl CellFitter {
    #[inline(always)]
    pub(super) fn braille(&self, cell_dots: &CellDots, at: UVec2) -> Cell {
        let mean = mean(&cell_dots.tones);
        let (low, high) = cell_dots
            .tones
            .iter()
            .fold((mean, mean), |(low, high), &tone| (low.min(tone), high.max(tone)));
        let contrast = low.distance(high);
        let marks = &cell_dots.marks;
        if marks.is_marker || (marks.dots != 0 && luma(marks.tone - mean) > contrast) {
            // A palette's nearest colour may differ in hue from the background that the cells around have.
            let background = match self.depth {
                ColorDepth::Extended if marks.is_marker => self.mixes.get(mean, at).cell.background,
                _ => self.color(mean),
            };
            let foreground = self.color(mark_tone(marks, background.tone(Rgb::ZERO)));
            return Cell::new(braille(marks.dots), foreground, background);
        }
        if self.depth != ColorDepth::True {
            return self.braille_from_palette(&cell_dots.tones, mean, contrast, at);
        }
        if contrast > EDGE_CONTRAST {
            let split = ToneSplit::new(&cell_dots.tones);
            let [foreground, background] = edge_tones(&split, mean);
            return Cell::new(
                braille(split.pattern),
                self.color(foreground),
                self.color(background),
            );
        }
        let pattern = grain(luma(mean), at);
        let lift = (mean * GRAIN_GAIN + GRAIN_OFFSET)
            * smoothstep(GRAIN_FADE_START, GRAIN_FADE_END, luma(mean));
        let background = mean - lift * (BRAILLE_INK * pattern.count_ones() as f32 / 8.0);
        Cell::new(braille(pattern), self.color(background + lift), self.color(background))
    }

    /// With a palette, the dots of a smooth cell make up the colour that its background lacks. A cell
    /// is drawn as an edge only if that can be done without spoiling its mean, which would be a blotch.
    fn braille_from_palette(&self, tones: &[Rgb; 8], mean: Rgb, contrast: f32, at: UVec2) -> Cell {
        const MIN_CONTRAST: f32 = 0.2;
        /// The worth of an edge's shape, relative to an error in the cell's mean.
        const GAIN_WEIGHT: f32 = 0.25;
        let mix = self.mixes.get(mean, at);
        if contrast < MIN_CONTRAST {
            return mix.cell;
        }
        let split = ToneSplit::new(tones);
        let share = split.pattern.count_ones() as f32 / 8.0;
        let (mut best, mut least_error) = (mix.cell, mix.error);
        for background in [mix.cell.background, self.mixes.background(split.dark)] {
            let under = background.tone(Rgb::ZERO);
            let foreground =
                self.depth.nearest(dot_tone(under, under + (mean - under) / share.max(0.125)));
            let step =
                gamma_encode((under * under).lerp(foreground.tone * foreground.tone, MIXING_INK))
                    - under;
            // The variance within the cell that the dots explain.
            let gain = share * (1.0 - share) * step.dot(2.0 * (split.light - split.dark) - step);
            let error = perceptual_distance(under + step * share, mean)
                + background_penalty(under, mean)
                - gain * GAIN_WEIGHT;
            if error < least_error {
                (best, least_error) =
                    (Cell::new(braille(split.pattern), foreground.color, background), error);
            }
        }
        best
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
            return Cell::new(braille(marks.dots), self.color(marks.tone), Color::Default);
        }
        let tone = sum / pattern.count_ones().max(1) as f32;
        // Small dots on black look washed out, so their saturation is raised by half.
        let saturated = (tone * 1.5 - 0.5 * luma(tone)).max(Rgb::ZERO);
        Cell::new(
            braille(pattern),
            self.color(saturated / saturated.max_element().max(0.01).powf(BRIGHTENING_EXPONENT)),
            Color::Default,
        )
    }
}

/// The foreground and background for dots on the light side of an edge. Dots on the smaller side
/// would be a little more accurate, but would make cells flicker as an edge moves through them.
#[inline(always)]
fn edge_tones(split: &ToneSplit, mean: Rgb) -> [Rgb; 2] {
    let (dark, light) =
        (mean.lerp(split.dark, EDGE_SHARPNESS), mean.lerp(split.light, EDGE_SHARPNESS));
    let foreground = dot_tone(dark, light);
    // Where even white dots fall short of the light side, the background makes up the cell's mean.
    let shown = gamma_encode((dark * dark).lerp(foreground * foreground, BRAILLE_INK));
    [foreground, dark + (light - shown) * (split.pattern.count_ones() as f32 / 8.0)]
}

/// The tone of the dots that make a patch of this background look like `wanted`, or as nearly like it
/// as they can without changing hue.
#[inline(always)]
fn dot_tone(background: Rgb, wanted: Rgb) -> Rgb {
    /// Dots keep this much of each wanted channel. With none, they would be specks of another colour.
    const MIN_SHARE: f32 = 0.6;
    let base = background * background;
    let light = base + (wanted * wanted - base) / BRAILLE_INK;
    let light = light.max(wanted * wanted * MIN_SHARE);
    gamma_encode(light / light.max_element().max(1.0))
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
