//! The weather that a world with air can have. The scene says how it looks.

use std::ops::Range;

use super::{Body, RandomStream, Universe};

/// The fields take their random numbers in this order, on which released seeds depend.
pub(crate) struct Climate {
    pub(crate) has_precipitation: bool,
    pub(crate) aurora_hue: f32,
    /// From 0 for the cloudiest world of its kind to 1 for the clearest.
    pub(crate) clearness: f32,
    /// How much clouds are drawn out into belts, and how small they are.
    pub(crate) cloud_banding: f32,
    pub(crate) cloud_fineness: f32,
    pub(crate) is_stormy: bool,
    /// The height in radii at which the fog over low ground ends.
    pub(crate) fog_height: Option<f32>,
    pub(crate) has_aurora: bool,
}

impl Climate {
    /// An aurora's curtains hang at the latitudes that have this squared sine, between these distances from the centre in radii.
    pub(crate) const AURORA_CONE: f32 = 0.62;
    pub(crate) const AURORA_RADII: Range<f32> = 1.09..1.23;

    pub(crate) fn of(universe: &Universe, body: &Body) -> Self {
        let mut rng = universe.rng(body.address, RandomStream::Weather);
        Self {
            has_precipitation: rng.chance(0.55),
            aurora_hue: rng.range32(0.28..0.55),
            clearness: rng.range32(0.0..1.0),
            cloud_banding: rng.range32(1.0..2.4),
            cloud_fineness: rng.range32(0.7..1.25),
            is_stormy: rng.chance(0.55),
            fog_height: rng.chance(0.25).then(|| rng.range32(0.014..0.026)),
            has_aurora: rng.chance(0.4) && body.pressure.is_some(),
        }
    }
}
