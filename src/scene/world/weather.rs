//! The weather that a world can have. Where it has it at one moment follows from the clouds.

use std::ops::Range;

use glam::Vec3A;

use super::style::{Precipitation, WorldStyle};
use crate::raster::Rgb;
use crate::scene::hue::from_hue;
use crate::universe::{Octaves, Rng};

pub(in crate::scene) struct Weather {
    pub(super) noise: Octaves<8>,
    /// The value of the noise above which there is cloud.
    pub(super) cloud_threshold: f32,
    /// The noise is sampled at this multiple of a direction, which gives belts or patches, large or small.
    pub(super) cloud_scale: Vec3A,
    /// What falls from thick cloud.
    pub(in crate::scene) precipitation: Option<Precipitation>,
    pub(in crate::scene) has_lightning: bool,
    /// The height in radii at which the fog over low ground ends.
    pub(super) fog_height: Option<f32>,
    /// The colours of the aurora's foot and of its top.
    pub(super) aurora: Option<[Rgb; 2]>,
}

impl Weather {
    pub(super) fn generate(style: &WorldStyle, noise_rng: &mut Rng, rng: &mut Rng) -> Self {
        const CELLS_PER_RADIUS: [f32; 8] = [1.2, 2.5, 5.2, 11.0, 23.0, 47.0, 97.0, 199.0];
        const CLOUD_FINENESS: Range<f32> = 0.7..1.25;
        const CLOUD_BANDING: Range<f32> = 1.0..2.4;
        const PRECIPITATION_CHANCE: f64 = 0.55;
        const LIGHTNING_CHANCE: f64 = 0.55;
        const FOG_CHANCE: f64 = 0.25;
        const FOG_HEIGHT: Range<f32> = 0.014..0.026;
        const AURORA_CHANCE: f64 = 0.4;
        const AURORA_HUE: Range<f32> = 0.28..0.55;
        const AURORA_TOP_HUE_SHIFT: f32 = 0.42;
        let precipitation = rng.chance(PRECIPITATION_CHANCE).then_some(style.precipitation);
        let aurora_hue = rng.range32(AURORA_HUE);
        Self {
            noise: Octaves::new(CELLS_PER_RADIUS, noise_rng),
            cloud_threshold: rng.range32(style.cloud_thresholds.clone()),
            cloud_scale: Vec3A::new(1.0, rng.range32(CLOUD_BANDING), 1.0)
                * rng.range32(CLOUD_FINENESS),
            has_lightning: rng.chance(LIGHTNING_CHANCE)
                && precipitation.is_some_and(|fall| fall != Precipitation::Snow),
            precipitation,
            fog_height: rng.chance(FOG_CHANCE).then(|| rng.range32(FOG_HEIGHT)),
            aurora: rng.chance(AURORA_CHANCE).then(|| {
                [0.0, AURORA_TOP_HUE_SHIFT].map(|shift| from_hue(aurora_hue + shift, 0.25))
            }),
        }
    }
}
