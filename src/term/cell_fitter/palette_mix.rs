//! Approximates the tones between a small palette's entries, by partly covering a background of one
//! entry with a foreground of another.

use glam::UVec2;

use super::braille::BRAILLE_COVERAGE;
use super::{Glyphs, dither_threshold};
use crate::math::smoothstep;
use crate::raster::{Rgb, gamma_encode, luma};
use crate::term::palette::{Swatch, perceptual_distance};
use crate::term::{Color, ColorDepth};

/// The size of the lookup table along each channel. Each entry is computed on first use.
const TABLE_STEPS: u32 = 48;

/// The weight of a mix's visible texture, relative to the error in its mean tone.
const TEXTURE_WEIGHT: f32 = 0.075;

/// The weight of the penalty for a background that is brighter than the tone. Such a background
/// makes a soft glow look blocky, whereas dots on a darker background do not.
const BRIGHT_BACKGROUND_WEIGHT: f32 = 2.0;

/// A cache of the best mix for each tone.
pub(super) struct MixTable {
    depth: ColorDepth,
    /// The fraction of a cell that each glyph covers, in rising order.
    coverages: Vec<f32>,
    table: Vec<Option<PaletteMix>>,
}

#[derive(Clone, Copy)]
pub(super) struct PaletteMix {
    pub(super) background: Color,
    pub(super) foreground: Color,
    /// An index into [`MixTable::coverages`], which selects the glyph.
    pub(super) coverage_index: u8,
}

impl MixTable {
    pub(super) fn new(glyphs: Glyphs, depth: ColorDepth) -> Self {
        let coverages = match glyphs {
            Glyphs::Blocks => vec![0.0, 0.25, 0.5],
            _ => (0..=8_u8).map(|dots| BRAILLE_COVERAGE * f32::from(dots) / 8.0).collect(),
        };
        Self { depth, coverages, table: Vec::new() }
    }

    /// The mix for a tone. The lookup is dithered by the cell's position, so that a smooth gradient
    /// shows no banding.
    pub(super) fn get(&mut self, tone: Rgb, at: UVec2) -> PaletteMix {
        self.look_up(tone, dither_threshold(at))
    }

    /// The background of the mix for a tone, without dithering.
    pub(super) fn background(&mut self, tone: Rgb) -> Color {
        self.look_up(tone, 0.5).background
    }

    fn look_up(&mut self, tone: Rgb, dither: f32) -> PaletteMix {
        self.table.resize(TABLE_STEPS.pow(3) as usize, None);
        let last = (TABLE_STEPS - 1) as f32;
        let step = (tone.clamp(Rgb::ZERO, Rgb::ONE) * last + 0.25 + 0.5 * dither).as_uvec3();
        let index = ((step.x * TABLE_STEPS + step.y) * TABLE_STEPS + step.z) as usize;
        *self.table[index]
            .get_or_insert_with(|| best_mix(step.as_vec3a() / last, self.depth, &self.coverages))
    }
}

/// Adjusts a tone's saturation for a small palette.
///
/// Such a palette has many greys and no muted colours, so the nearest entries make a picture look
/// grey. Faint tints are therefore weakened, and clear colours are pushed towards the saturated
/// entries.
fn adjust_saturation(tone: Rgb) -> Rgb {
    const FAINT_SATURATION: f32 = 0.4;
    const CLEAR_SATURATION: f32 = 1.08;
    /// Dark blues get more, because the colour cube has nothing between black and a strong blue.
    const DARK_BLUE_BOOST: f32 = 0.25;
    let tint = tone - luma(tone);
    let (blueness, darkness) = (smoothstep(0.0, 0.1, tint.z), smoothstep(0.3, 0.15, luma(tone)));
    let clear_saturation = CLEAR_SATURATION + DARK_BLUE_BOOST * blueness * darkness;
    let clearness = smoothstep(0.03, 0.1, tint.length());
    let saturation = FAINT_SATURATION + (clear_saturation - FAINT_SATURATION) * clearness;
    (tint * saturation + luma(tone)).clamp(Rgb::ZERO, Rgb::ONE)
}

/// Searches for the mix that looks most like a tone. The foreground and background are blended in
/// linear light, and the error is measured in tones.
fn best_mix(tone: Rgb, depth: ColorDepth, coverages: &[f32]) -> PaletteMix {
    let tone = adjust_saturation(tone);
    let linear = |swatch: &Swatch| swatch.tone * swatch.tone;
    let mut least_error = f32::MAX;
    let mut best =
        PaletteMix { background: Color::Default, foreground: Color::Default, coverage_index: 0 };
    let swatches = depth.mix_candidates(tone);
    for background in &swatches {
        let shortfall = tone * tone - linear(background);
        // Also try the foregrounds that would make up the shortfall at two typical coverages.
        let ideal = [0.15, 0.3].map(|coverage| {
            depth.nearest(gamma_encode((linear(background) + shortfall / coverage).max(Rgb::ZERO)))
        });
        for foreground in swatches.iter().chain(&ideal) {
            let step = linear(foreground) - linear(background);
            let ideal_coverage = shortfall.dot(step) / step.length_squared().max(1e-9);
            let coverage_index = coverages
                .windows(2)
                .filter(|pair| pair[0] + pair[1] < 2.0 * ideal_coverage)
                .count();
            let coverage = coverages[coverage_index];
            let error = BRIGHT_BACKGROUND_WEIGHT
                * (background.tone.max_element() - tone.max_element()).max(0.0).powi(2)
                + perceptual_distance(gamma_encode(linear(background) + step * coverage), tone)
                + TEXTURE_WEIGHT
                    * coverage.sqrt()
                    * perceptual_distance(foreground.tone, background.tone);
            if error < least_error {
                least_error = error;
                best = PaletteMix {
                    background: background.color,
                    foreground: foreground.color,
                    coverage_index: coverage_index as u8,
                };
            }
        }
    }
    best
}
