//! How a world's climate looks. Where its weather is at one moment follows from the clouds.

use std::ops::Range;

use glam::Vec3A;

use super::style::{Precipitation, WorldStyle};
use crate::raster::Rgb;
use crate::scene::hue::from_hue;
use crate::universe::{Climate, Octaves, Rng};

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
    pub(super) fn generate(style: &WorldStyle, climate: Climate, noise_rng: &mut Rng) -> Self {
        const CELLS_PER_RADIUS: [f32; 8] = [1.2, 2.5, 5.2, 11.0, 23.0, 47.0, 97.0, 199.0];
        const AURORA_TOP_HUE_SHIFT: f32 = 0.42;
        let precipitation = climate.has_precipitation.then_some(style.precipitation);
        let Range { start: cloudiest, end: clearest } = style.cloud_thresholds;
        let aurora =
            [0.0, AURORA_TOP_HUE_SHIFT].map(|shift| from_hue(climate.aurora_hue + shift, 0.25));
        Self {
            noise: Octaves::new(CELLS_PER_RADIUS, noise_rng),
            cloud_threshold: cloudiest + (clearest - cloudiest) * climate.clearness,
            cloud_scale: Vec3A::new(1.0, climate.cloud_banding, 1.0) * climate.cloud_fineness,
            has_lightning: climate.is_stormy
                && precipitation.is_some_and(|fall| fall != Precipitation::Snow),
            precipitation,
            fog_height: climate.fog_height,
            aurora: climate.has_aurora.then_some(aurora),
        }
    }
}
