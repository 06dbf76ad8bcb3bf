//! Stripes: the belts of a gas giant, and the pattern that rings share with them.

use glam::Vec3A;

use super::{Spot, World};
use crate::raster::Rgb;
use crate::universe::{Dice, ease};

const STRIPES: usize = 14;

/// Irregular stripes, alternately light and dark.
pub(super) struct Bands {
    tones: [f32; STRIPES],
    /// Where the great storm is.
    storm: Vec3A,
}

impl Bands {
    pub(super) fn generate(dice: &mut Dice) -> Self {
        let tone = |stripe: usize| dice.range32(if stripe % 2 == 0 { 0.0..0.6 } else { 0.5..1.0 });
        let tones = std::array::from_fn(tone);
        Self { tones, storm: (dice.direction().as_vec3a() * Vec3A::new(1.0, 0.3, 1.0)).normalize() }
    }

    /// The tone in `0..1` at `share` of the way across, blurred over `blur` of the way.
    pub(super) fn tone(&self, share: f32, blur: f32) -> f32 {
        let place = share.clamp(0.0, 0.999) * (STRIPES - 1) as f32;
        let (index, blur) = (place as usize, blur * STRIPES as f32);
        let edge = (0.25 + blur).min(0.5);
        let blend = ease(0.5 - edge, 0.5 + edge, place - index as f32);
        let tone = self.tones[index] + (self.tones[index + 1] - self.tones[index]) * blend;
        0.5 + (tone - 0.5) * ease(1.6, 0.5, blur)
    }
}

impl World<'_> {
    /// The top of a gas giant's clouds.
    pub(super) fn cloud_deck(&self, spot: &Spot) -> Rgb {
        /// Winds draw the eddies out along the belts.
        const SHEAR: Vec3A = Vec3A::new(1.0, 2.2, 1.0);
        const TURBULENCE: [f32; 6] = [0.012, 0.014, 0.013, 0.01, 0.007, 0.004];
        const BILLOWS: [f32; 8] = [0.0, 0.0, 0.0, 0.004, 0.004, 0.003, 0.0018, 0.0008];
        const STORM_SIZE: f32 = 0.24;
        let (land, bands) = (&self.palette.land, &self.palette.bands);
        let noise = self.palette.weather.at(spot.up * SHEAR, spot.footprint * 1.5);
        let eddy = noise.blend(&TURBULENCE).value();

        let from_storm = ((spot.up - bands.storm) * SHEAR).length() / STORM_SIZE + eddy * 8.0;
        let parting = (spot.up.y - bands.storm.y) * 0.5 * ease(2.0, 0.8, from_storm);
        let tone = bands.tone(0.5 + 0.5 * (spot.up.y - parting) + eddy, spot.footprint / 2.0);
        let belt =
            land.wet.lerp(land.upland, ease(0.0, 0.5, tone)).lerp(land.dry, ease(0.5, 1.0, tone));
        let albedo = belt
            .lerp(land.dry, ease(1.3, 1.0, from_storm))
            .lerp(land.accent, ease(1.0, 0.7, from_storm));

        let slope = noise.blend(&BILLOWS).gradient().reject_from_normalized(spot.up);
        albedo * self.daylight(spot.point, spot.up).on((spot.up - slope).normalize()) * 0.85
    }
}
