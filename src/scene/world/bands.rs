//! Stripes: the belts of a gas giant, and the pattern that rings share with them.

use glam::Vec3A;

use super::{Spot, World};
use crate::lanes::{Wide, Wide3, gather, splat, widest};
use crate::universe::Dice;

const STRIPES: usize = 18;

/// Irregular stripes, alternately light and dark.
pub(super) struct Bands {
    tones: [f32; STRIPES],
    /// Where the great storm is.
    storm: Vec3A,
}

impl Bands {
    pub(super) fn generate(dice: &mut Dice) -> Self {
        let tone = |stripe: usize| {
            dice.range32(if stripe.is_multiple_of(2) { 0.0..0.45 } else { 0.6..1.0 })
        };
        let tones = std::array::from_fn(tone);
        Self { tones, storm: (dice.direction().as_vec3a() * Vec3A::new(1.0, 0.3, 1.0)).normalize() }
    }

    /// The tone in `0..1` at `share` of the way across, blurred over `blur` of the way.
    #[inline(always)]
    pub(super) fn tone(&self, share: Wide, blur: Wide) -> Wide {
        let (place, blur) =
            (share.within(0.0, 0.999) * (STRIPES - 1) as f32, blur * STRIPES as f32);
        let index = place.floor();
        let below = gather(|lane| self.tones[index.lane(lane) as usize]);
        let above = gather(|lane| self.tones[index.lane(lane) as usize + 1]);
        let edge = (0.25 + blur).at_most(0.5);
        let tone = below + (above - below) * (place - index - 0.5).ease_by(-edge, edge);
        0.5 + (tone - 0.5) * blur.ease(1.6, 0.5)
    }
}

impl World<'_> {
    /// The top of a gas giant's clouds.
    pub(super) fn cloud_deck(&self, spot: &Spot) -> Wide3 {
        /// Winds draw the eddies out along the belts.
        const SHEAR: Vec3A = Vec3A::new(1.0, 2.2, 1.0);
        const TURBULENCE: [f32; 8] = [0.0, 0.01, 0.012, 0.009, 0.007, 0.006, 0.005, 0.004];
        /// How steep the eddies stand from near by.
        const BILLOWING: f32 = 0.16;
        const STORM_SIZE: f32 = 0.24;
        widest!({
            let (land, bands) = (&self.palette.land, &self.palette.bands);
            let eddy =
                self.palette.weather.blend(&(spot.up * SHEAR), spot.footprint * 1.5, &TURBULENCE);

            let from_storm =
                ((spot.up - bands.storm) * SHEAR).length() / STORM_SIZE + eddy.value * 8.0;
            let parting = (spot.up.y - bands.storm.y) * 0.5 * from_storm.ease(2.0, 0.8);
            // Steps in the sine alone would leave each pole one broad cap.
            let latitude = (spot.up.y - parting) * (0.7 + 0.3 * spot.up.y.squared().squared());
            let nearness = spot.distance.ease(0.6, 0.05);
            let tone = bands.tone(
                0.5 + 0.5 * latitude + eddy.value * (1.0 + 0.6 * nearness),
                spot.footprint * 0.5,
            );
            let belt = splat(land.wet)
                .lerp(land.upland, tone.ease(0.0, 0.5))
                .lerp(land.dry, tone.ease(0.5, 1.0));
            let albedo = belt
                .lerp(land.dry, from_storm.ease(1.3, 1.0))
                .lerp(land.accent, from_storm.ease(1.0, 0.7));

            let normal =
                (spot.up - eddy.gradient.across(spot.up) * (nearness * BILLOWING)).normalize();
            albedo * self.daylight(&spot.point, &spot.up).on(&normal) * 0.85
        })
    }
}
