//! Approximates the tones between a small palette's entries, by partly covering a background of one
//! entry with a foreground of another.

use std::sync::OnceLock;

use glam::UVec2;

use super::{Glyphs, dither_threshold};
use crate::raster::{Rgb, gamma_encode, luma};
use crate::term::glyph_shapes::{SHADES, braille};
use crate::term::palette::{Swatch, perceptual_distance};
use crate::term::{BrailleInk, Cell, Color, ColorDepth};

/// The size of the lookup table along each channel. Each entry is computed on first use.
const TABLE_STEPS: u32 = 48;

/// A cache of the best mix for each tone.
pub(super) struct MixTable {
    glyphs: Glyphs,
    depth: ColorDepth,
    halftones: Vec<Halftone>,
    /// The mix for each tone. A row of them has the same red and green, and is made when it is first used.
    rows: OnceLock<Vec<OnceLock<Box<MixRow>>>>,
}

type MixRow = [OnceLock<PaletteMix>; TABLE_STEPS as usize];

/// A glyph that spreads its foreground evenly over the cell.
struct Halftone {
    glyph: char,
    /// The fraction of the cell that has the foreground colour.
    ink: f32,
    /// How much a difference between the two colours shows as texture, relative to an error of tone.
    texture: f32,
}

#[derive(Clone, Copy)]
pub(super) struct PaletteMix {
    pub(super) cell: Cell,
    /// The squared error of the mix's tone, plus a penalty for its texture.
    pub(super) error: f32,
}

impl MixTable {
    pub(super) fn new(glyphs: Glyphs, depth: ColorDepth, ink: BrailleInk) -> Self {
        /// All eight dots form an even grid, which is less noticeable than any other pattern.
        const FULL_TEXTURE: f32 = 0.01;
        const PATTERN_TEXTURE: f32 = 0.02;
        let shade = |quarters: usize| Halftone {
            glyph: SHADES[quarters],
            ink: quarters as f32 / 4.0,
            texture: PATTERN_TEXTURE,
        };
        let dots = |pattern: u8, texture| Halftone {
            glyph: braille(pattern),
            ink: ink.share_in_mixes() * pattern.count_ones() as f32 / 8.0,
            texture,
        };
        let halftones = match glyphs {
            Glyphs::Blocks => vec![shade(1), shade(2)],
            _ => vec![
                dots(0x21, PATTERN_TEXTURE),
                dots(0x69, PATTERN_TEXTURE),
                dots(0xff, FULL_TEXTURE),
            ],
        };
        Self { glyphs, depth, halftones, rows: OnceLock::new() }
    }

    /// The mix for a tone. The lookup is dithered by the cell's position, so that a smooth gradient
    /// shows no banding.
    pub(super) fn get(&self, tone: Rgb, at: UVec2) -> PaletteMix {
        self.look_up(tone, dither_threshold(at))
    }

    /// The background of the mix for a tone, without dithering.
    pub(super) fn background(&self, tone: Rgb) -> Color {
        self.look_up(tone, 0.5).cell.background
    }

    fn look_up(&self, tone: Rgb, dither: f32) -> PaletteMix {
        let rows = self.rows.get_or_init(|| vec![OnceLock::new(); TABLE_STEPS.pow(2) as usize]);
        let last = (TABLE_STEPS - 1) as f32;
        let step = (tone.clamp(Rgb::ZERO, Rgb::ONE) * last + 0.25 + 0.5 * dither).as_uvec3();
        let row = rows[(step.x * TABLE_STEPS + step.y) as usize]
            .get_or_init(|| Box::new(std::array::from_fn(|_| OnceLock::new())));
        *row[step.z as usize].get_or_init(|| self.best_mix(step.as_vec3a() / last))
    }

    /// Searches for the mix that looks most like a tone. The foreground and background are blended
    /// in linear light, and the error is measured in tones.
    fn best_mix(&self, tone: Rgb) -> PaletteMix {
        let linear = |swatch: &Swatch| swatch.tone * swatch.tone;
        let mut best = PaletteMix { cell: Cell::blank(Color::Default), error: f32::MAX };
        let mut consider = |cell, error| {
            if error < best.error {
                best = PaletteMix { cell, error };
            }
        };
        for background in self.depth.mix_candidates(tone) {
            // A shade covers the same fraction in every font, so its background is free.
            let penalty = if self.glyphs == Glyphs::Blocks {
                0.0
            } else {
                background_penalty(background.tone, tone)
            };
            consider(
                Cell::blank(background.color),
                penalty + perceptual_distance(background.tone, tone),
            );
            for halftone in &self.halftones {
                let ideal =
                    linear(&background) + (tone * tone - linear(&background)) / halftone.ink;
                let ideal = gamma_encode(ideal.clamp(Rgb::ZERO, Rgb::ONE));
                for foreground in self.depth.mix_candidates(ideal) {
                    let mixed =
                        gamma_encode(linear(&background).lerp(linear(&foreground), halftone.ink));
                    let texture =
                        halftone.texture * perceptual_distance(foreground.tone, background.tone);
                    consider(
                        Cell::new(halftone.glyph, foreground.color, background.color),
                        penalty + texture + perceptual_distance(mixed, tone),
                    );
                }
            }
        }
        best
    }
}

/// The error that is charged for a background, however well the foreground makes up for it.
///
/// Fonts differ in how much their dots cover, so a background that is far from the tone, and above all
/// one of another hue, shows as a blotch. One that is brighter than the tone makes a soft glow look blocky.
pub(super) fn background_penalty(background: Rgb, tone: Rgb) -> f32 {
    const BRIGHTER_WEIGHT: f32 = 3.0;
    const DISTANCE_WEIGHT: f32 = 0.3;
    const HUE_WEIGHT: f32 = 0.7;
    /// A tint that is weaker than about this counts as having no hue.
    const FAINT_TINT: f32 = 0.08;
    let tint = |tone: Rgb| tone - luma(tone);
    let hue = |tone: Rgb| tint(tone) / (tint(tone).length() + FAINT_TINT);
    // The palette's darkest blue is so vivid that a grey is the better background for a dark blue.
    let hue_error = match tint(tone).z < 0.0 {
        true => tint(tone).length_squared() * hue(background).distance_squared(hue(tone)),
        false => 0.0,
    };
    BRIGHTER_WEIGHT * (background - tone).max_element().max(0.0).powi(2)
        + DISTANCE_WEIGHT * perceptual_distance(background, tone)
        + HUE_WEIGHT * hue_error
}
