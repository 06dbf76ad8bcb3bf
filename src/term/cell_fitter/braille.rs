//! Fits cells with braille glyphs.
//!
//! Braille dots cover little of a cell, so the background colour shows the tone and the dots show
//! the edges. The dots' contrast is raised to make up for their small area. In a cell without an
//! edge, the dots form a faint grain.

use glam::UVec2;

use super::marks::mark_tones;
use super::palette_mix::background_penalty;
use super::tone_split::{ToneSplit, ToneSplits};
use super::{CellFitter, dither_threshold};
use crate::math::simd::{F32x16, Vec3x16, gather, splat};
use crate::math::smoothstep;
use crate::raster::{LUMA_WEIGHTS, Rgb, gamma_encode, luma};
use crate::term::dot_grid::{CellDots, CellMarks, DotGrid};
use crate::term::glyph_shapes::braille;
use crate::term::palette::perceptual_distance;
use crate::term::{Cell, Color, ColorDepth, DOTS_PER_CELL};

/// The contrast within a cell above which it is drawn as an edge instead of as grain.
const EDGE_CONTRAST: f32 = 0.08;
const PALETTE_EDGE_CONTRAST: f32 = 0.2;
/// The fraction of an edge's contrast that its dots aim for. All of it would make them glitter.
const EDGE_SHARPNESS: f32 = 0.8;
/// The grain is brighter than its background by this fraction of the tone, plus the offset.
const GRAIN_GAIN: f32 = 0.15;
const GRAIN_OFFSET: f32 = 0.02;
/// The range of luma over which the grain fades in.
const GRAIN_FADE_START: f32 = 0.08;
const GRAIN_FADE_END: f32 = 0.2;

/// The dots and the two tones of a truecolour cell in each lane.
struct Dots {
    /// A whole number with one bit for each dot.
    pattern: F32x16,
    foreground: Vec3x16,
    background: Vec3x16,
}

impl CellFitter {
    /// Fits a run of up to sixteen cells, of which the first is at `first`.
    #[inline(always)]
    pub(super) fn braille(&self, grid: &DotGrid, first: UVec2, cells: &mut [Cell]) {
        let tones = grid.dots_of_run(first);
        let (mut sum, mut low, mut high) = (tones[0], tones[0], tones[0]);
        for &tone in &tones[1..] {
            (sum, low, high) = (sum + tone, low.at_most(tone), high.at_least(tone));
        }
        let (mean, contrast) = (sum * 0.125, (high - low).length());
        let is_edge = contrast.step(if self.depth == ColorDepth::True {
            EDGE_CONTRAST
        } else {
            PALETTE_EDGE_CONTRAST
        });
        let splits = if is_edge.any() { Some(ToneSplits::new(&tones, mean)) } else { None };
        if self.depth == ColorDepth::True {
            let mut dots = Dots::of_grain(mean, first, self.ink.share());
            if let Some(splits) = &splits {
                dots = dots.mixed(Dots::of_edge(splits, mean, self.ink.share()), is_edge);
            }
            let (foregrounds, backgrounds) =
                (dots.foreground.to_array(), dots.background.to_array());
            for (lane, cell) in cells.iter_mut().enumerate() {
                let glyph = braille(dots.pattern.lane(lane) as u8);
                let color = |tone: Rgb| ColorDepth::True.nearest(tone).color;
                *cell = Cell::new(glyph, color(foregrounds[lane]), color(backgrounds[lane]));
            }
        }
        for (lane, cell) in cells.iter_mut().enumerate() {
            let (at, contrast) = (first + UVec2::X * lane as u32, contrast.lane(lane));
            let marks = grid.marks(at);
            if marks.is_marker || (marks.dots != 0 && luma(marks.tone - mean.lane(lane)) > contrast)
            {
                *cell = self.braille_of_marks(marks, mean.lane(lane), at);
            } else if self.depth != ColorDepth::True {
                let split = splits
                    .as_ref()
                    .filter(|_| is_edge.lane(lane) > 0.0)
                    .map(|splits| splits.lane(lane));
                *cell = self.braille_from_palette(split, mean.lane(lane), at);
            }
        }
    }

    fn braille_of_marks(&self, marks: &CellMarks, mean: Rgb, at: UVec2) -> Cell {
        let [ink, mean] = mark_tones(marks, mean);
        // A palette's nearest colour may differ in hue from the background that the cells around have.
        let background = match self.depth {
            ColorDepth::Extended if marks.is_marker => self.mixes.get(mean, at).cell.background,
            _ => self.color(mean),
        };
        Cell::new(braille(marks.dots), self.color(ink), background)
    }

    /// With a palette, the dots of a smooth cell make up the colour that its background lacks. A cell
    /// is drawn as an `edge` only if that can be done without spoiling its mean, which would be a blotch.
    #[inline(always)]
    fn braille_from_palette(&self, edge: Option<ToneSplit>, mean: Rgb, at: UVec2) -> Cell {
        /// The worth of an edge's shape, relative to an error in the cell's mean.
        const GAIN_WEIGHT: f32 = 0.25;
        let mix = self.mixes.get(mean, at);
        let Some(split) = edge else { return mix.cell };
        let share = split.pattern.count_ones() as f32 / 8.0;
        let (mut best, mut least_error) = (mix.cell, mix.error);
        for background in [mix.cell.background, self.mixes.background(split.dark)] {
            let under = background.tone(Rgb::ZERO);
            let wanted = under + (mean - under) / share.max(0.125);
            let foreground =
                self.depth.nearest(dot_tone(splat(under), splat(wanted), self.ink.share()).lane(0));
            let step = gamma_encode(
                (under * under).lerp(foreground.tone * foreground.tone, self.ink.share_in_mixes()),
            ) - under;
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

impl Dots {
    /// Dots on the light side of an edge. Dots on the smaller side would be a little more accurate, but would
    /// make cells flicker as an edge moves through them.
    #[inline(always)]
    fn of_edge(splits: &ToneSplits, mean: Vec3x16, ink: f32) -> Self {
        let (dark, light) =
            (mean.lerp(splits.dark, EDGE_SHARPNESS), mean.lerp(splits.light, EDGE_SHARPNESS));
        let foreground = dot_tone(dark, light, ink);
        // Where even white dots fall short of the light side, the background makes up the cell's mean.
        let shown = (dark * dark).lerp(foreground * foreground, ink).sqrt();
        Self {
            pattern: splits.pattern,
            foreground,
            background: dark + (light - shown) * splits.share,
        }
    }

    /// An ordered-dither pattern that is continuous across cells, and denser where it is brighter. `first` is
    /// the place of the first lane's cell.
    #[inline(always)]
    fn of_grain(mean: Vec3x16, first: UVec2, ink: f32) -> Self {
        let brightness = mean.dot(LUMA_WEIGHTS);
        let density = (2.0 + 12.0 * brightness).floor() * brightness.step(0.1) * (1.0 / 16.0);
        let (mut pattern, mut count) = (F32x16::ZERO, F32x16::ZERO);
        for dot in 0..8 {
            let threshold = |column: u32| {
                dither_threshold(
                    (first + UVec2::X * column) * DOTS_PER_CELL + UVec2::new(dot % 2, dot / 2),
                )
            };
            let by_parity = [threshold(0), threshold(1)];
            let is_set = density.step(gather(|lane| by_parity[lane % 2]));
            (pattern, count) = (pattern + is_set * f32::from(1_u8 << dot), count + is_set);
        }
        let lift = (mean * GRAIN_GAIN + GRAIN_OFFSET)
            * brightness.smoothstep(GRAIN_FADE_START, GRAIN_FADE_END);
        let background = mean - lift * (count * (ink / 8.0));
        Self { pattern, foreground: background + lift, background }
    }

    /// Takes `other` in the lanes where `choice` is 1, and keeps these dots where it is 0.
    #[inline(always)]
    fn mixed(self, other: Self, choice: F32x16) -> Self {
        Self {
            pattern: self.pattern + (other.pattern - self.pattern) * choice,
            foreground: self.foreground.lerp(other.foreground, choice),
            background: self.background.lerp(other.background, choice),
        }
    }
}

/// The tone of the dots that make a patch of this background look like `wanted`, or as nearly like it
/// as they can without changing hue.
#[inline(always)]
fn dot_tone(background: Vec3x16, wanted: Vec3x16, ink: f32) -> Vec3x16 {
    /// Dots keep this much of each wanted channel. With none, they would be specks of another colour.
    const MIN_SHARE: f32 = 0.6;
    let base = background * background;
    let light = base + (wanted * wanted - base) * (1.0 / ink);
    let light = light.at_least(wanted * wanted * MIN_SHARE);
    (light / light.x.at_least(light.y).at_least(light.z).at_least(1.0)).sqrt()
}

/// The pattern of those dots in a cell whose `density` is above their dither threshold.
fn dithered(at: UVec2, density: impl Fn(usize) -> f32) -> u8 {
    let is_set = |dot: u32| {
        density(dot as usize) > dither_threshold(at * DOTS_PER_CELL + UVec2::new(dot % 2, dot / 2))
    };
    (0..8).fold(0, |pattern, dot| pattern | u8::from(is_set(dot)) << dot)
}
