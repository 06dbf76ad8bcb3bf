//! Tones between a small palette's entries, made by laying some ink of one over paper of another.

use glam::UVec2;

use super::braille::INK;
use super::{Glyphs, threshold};
use crate::curve::ease;
use crate::raster::{Rgb, luma, tones};
use crate::term::palette::{Swatch, difference};
use crate::term::{Color, ColorDepth};

/// Steps along each channel at which the best mix is worked out, on first use.
const STEPS: u32 = 48;

/// How much a pattern's own contrast counts against it, beside the error of its mean.
const COARSENESS: f32 = 0.075;

/// How much it counts when paper outshines the tone. That makes blocks of a soft glow, which dots
/// on darker paper do not.
const GLARE: f32 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Mix {
    pub(super) paper: Color,
    pub(super) ink: Color,
    /// An index into the glyphs' coverages.
    pub(super) amount: u8,
}

pub(super) struct Mixes {
    depth: ColorDepth,
    /// The share of a cell that each glyph covers.
    coverages: Vec<f32>,
    table: Vec<Option<Mix>>,
}

impl Mixes {
    pub(super) fn new(glyphs: Glyphs, depth: ColorDepth) -> Self {
        let coverages = match glyphs {
            Glyphs::Blocks => vec![0.0, 0.25, 0.5],
            _ => (0..=8_u8).map(|dots| INK * f32::from(dots) / 8.0).collect(),
        };
        Self { depth, coverages, table: Vec::new() }
    }

    /// The mix for a tone, nudged by the cell's place so that a slow gradient shows no contours.
    pub(super) fn get(&mut self, tone: Rgb, at: UVec2) -> Mix {
        self.look_up(tone, threshold(at))
    }

    pub(super) fn paper(&mut self, tone: Rgb) -> Color {
        self.look_up(tone, 0.5).paper
    }

    fn look_up(&mut self, tone: Rgb, nudge: f32) -> Mix {
        self.table.resize(STEPS.pow(3) as usize, None);
        let last = (STEPS - 1) as f32;
        let step = (tone.clamp(Rgb::ZERO, Rgb::ONE) * last + 0.25 + 0.5 * nudge).as_uvec3();
        let index = ((step.x * STEPS + step.y) * STEPS + step.z) as usize;
        *self.table[index]
            .get_or_insert_with(|| best_mix(step.as_vec3a() / last, self.depth, &self.coverages))
    }
}

/// A small palette has many greys and no muted colours, so left alone it drains a picture. Faint
/// tints are therefore let go, and real colours are pushed towards those that it has.
fn graded(tone: Rgb) -> Rgb {
    let tint = tone - luma(tone);
    // Dark blues need the most help: the cube has nothing between black and a strong one.
    let vivid = 1.08 + 0.25 * ease(0.0, 0.1, tint.z) * ease(0.3, 0.15, luma(tone));
    let strength = 0.4 + (vivid - 0.4) * ease(0.03, 0.1, tint.length());
    (tint * strength + luma(tone)).clamp(Rgb::ZERO, Rgb::ONE)
}

/// Ink and paper blend in linear light, and the result is judged in tones.
fn best_mix(tone: Rgb, depth: ColorDepth, coverages: &[f32]) -> Mix {
    let tone = graded(tone);
    let linear = |swatch: &Swatch| swatch.tone * swatch.tone;
    let mut best = (f32::MAX, Mix { paper: Color::Default, ink: Color::Default, amount: 0 });
    let swatches = depth.around(tone);
    for paper in &swatches {
        let lack = tone * tone - linear(paper);
        let ideal = [0.15, 0.3]
            .map(|cover| depth.nearest(tones((linear(paper) + lack / cover).max(Rgb::ZERO))));
        for ink in swatches.iter().chain(&ideal) {
            let step = linear(ink) - linear(paper);
            let wanted = lack.dot(step) / step.length_squared().max(1e-9);
            let amount =
                coverages.windows(2).filter(|pair| pair[0] + pair[1] < 2.0 * wanted).count();
            let cover = coverages[amount];
            let error = GLARE * (paper.tone.max_element() - tone.max_element()).max(0.0).powi(2)
                + difference(tones(linear(paper) + step * cover), tone)
                + COARSENESS * cover.sqrt() * difference(ink.tone, paper.tone);
            if error < best.0 {
                best = (error, Mix { paper: paper.color, ink: ink.color, amount: amount as u8 });
            }
        }
    }
    best.1
}
