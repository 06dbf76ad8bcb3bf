//! Splits the tones of a cell into a light and a dark group, along their principal axis in colour space.

use crate::math::simd::{F32x16, Vec3x16};
use crate::raster::{LUMA_WEIGHTS, Rgb};

/// The split of one cell in each lane.
#[derive(Clone, Copy)]
pub(super) struct ToneSplits {
    /// A whole number with one bit for each tone, set if the tone is in the light group.
    pub(super) pattern: F32x16,
    /// The share of the tones that are in the light group.
    pub(super) share: F32x16,
    /// The mean tone of each group. Both are the cell's mean if its tones are all the same.
    pub(super) light: Vec3x16,
    pub(super) dark: Vec3x16,
}

pub(super) struct ToneSplit {
    pub(super) pattern: u8,
    pub(super) light: Rgb,
    pub(super) dark: Rgb,
}

impl ToneSplits {
    #[inline(always)]
    pub(super) fn new<const N: usize>(tones: &[Vec3x16; N], mean: Vec3x16) -> Self {
        /// One step of power iteration estimates the principal axis. It starts a little off the grey axis, so
        /// that an edge between equally bright hues is found too.
        const FIRST_GUESS: Rgb = Rgb::new(0.4, 0.6, -0.05);
        let mut axis = Vec3x16::default();
        for &tone in tones {
            axis = axis + (tone - mean) * (tone - mean).dot(FIRST_GUESS);
        }
        let axis = axis * F32x16::ONE.copysign(axis.dot(LUMA_WEIGHTS));
        let (mut pattern, mut count, mut excess) = (F32x16::ZERO, F32x16::ZERO, Vec3x16::default());
        for (bit, &tone) in tones.iter().enumerate() {
            let is_light = (tone - mean).dot(axis).step(0.0);
            pattern = pattern + is_light * f32::from(1_u8 << bit);
            (count, excess) = (count + is_light, excess + (tone - mean) * is_light);
        }
        // Rounding can put every tone of a flat cell above the mean.
        let is_split = (N as f32 - count).step(0.0);
        Self {
            pattern: pattern * is_split,
            share: count * is_split * (1.0 / N as f32),
            light: mean + excess / count.at_least(1.0),
            dark: mean - excess / (N as f32 - count).at_least(1.0),
        }
    }

    #[inline(always)]
    pub(super) fn lane(&self, lane: usize) -> ToneSplit {
        let pattern = self.pattern.lane(lane) as u8;
        ToneSplit { pattern, light: self.light.lane(lane), dark: self.dark.lane(lane) }
    }
}
