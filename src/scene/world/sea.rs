//! The sea: its surface from both sides, the water itself, and the light that dances on its bed.

use super::air::opacity;
use super::caustics::caustics;
use super::{Spot, World};
use crate::curve::ease;
use crate::lanes::{Wide, Wide3, splat, widest};
use crate::raster::{Rgb, Seen, rgb};
use crate::scene::light::Lighting;
use crate::universe::{Ground, Terrain};

/// Radii of depth that hide half of the bed from above.
const CLEAR_DEPTH: f32 = 0.0019;
/// Metres of water that veil half of a view.
const VISIBILITY: f32 = 38.0;
/// The share of each colour that a metre of depth absorbs. Red goes first.
const ABSORPTION: Rgb = Rgb::new(0.026, 0.011, 0.008);
/// Metres across a cell of the caustics.
const CAUSTIC_CELL: f32 = 2.1;
/// The light of a glowing reef, through water.
const REEF_GLOW: Rgb = rgb(0x18c8c0);

impl World<'_> {
    /// How far anything can be seen: under the sea, only until the water hides it altogether.
    pub(super) fn sight(&self) -> f32 {
        if self.is_underwater() { 8.0 * VISIBILITY * self.metre } else { f32::MAX }
    }

    pub(super) fn sea_from_above(
        &self,
        ground: &Ground,
        spot: &Spot,
        lighting: &Lighting,
    ) -> Wide3 {
        const POLISH: f32 = 150.0;
        widest!({
            let (land, sky) = (&self.palette.land, &self.palette.sky);
            let depth = (ground.height * (-1.0 / self.metre)).at_least(0.0);
            let nearness = (spot.footprint * (1.0 / self.metre)).ease(24.0, 1.0);
            let mut water = splat(land.shallows)
                .lerp(land.deep, opacity(ground.height.at_most(0.0) * (-0.7 / CLEAR_DEPTH)));
            let mut normal = spot.up;
            if nearness.anywhere() {
                let swell;
                (normal, swell) = self.waves(spot);
                let surf = (depth + 0.8 * swell).ease(0.9, 0.2);
                water = water
                    .lerp(land.accent, 0.5 * depth.ease(3.0, 0.0) * nearness)
                    .lerp(1.0, 0.7 * surf * nearness);
            }

            let mirror = (1.0 - spot.ray.dot(normal).abs()).squared().squared();
            let reflected = splat(sky.zenith).lerp(sky.horizon, mirror)
                * (lighting.sun * 0.5 + lighting.ambient);
            let glint =
                lighting.glint(&normal, &spot.ray, POLISH) * (0.2 + 2.2 * mirror + 0.9 * nearness);
            let light =
                (water * lighting.on(&normal)).lerp(reflected, 0.6 * mirror) + lighting.sun * glint;
            if !self.is_luminous {
                return light;
            }
            let reef = depth.ease(70.0, 8.0) * ground.grain.ease(-0.9, 0.5);
            light + splat(REEF_GLOW) * (reef * (lighting.sun.y + lighting.ambient.y).ease(0.5, 0.0))
        })
    }

    /// The normal of the sea's surface, and its height in about `-1..1`.
    #[inline(always)]
    fn waves(&self, spot: &Spot) -> (Wide3, Wide) {
        /// Metres, for each octave.
        const HEIGHTS: [f32; 4] = [1.1, 0.5, 0.2, 0.06];
        // Sliding the noise up through the surface makes waves rise and fall without a current.
        let rise = 300.0 * libm::sin(self.time / 200.0) as f32;
        let noise = self.palette.waves.blend(
            &(spot.up * (1.0 / self.metre + rise)),
            spot.footprint * (0.6 / self.metre),
            &HEIGHTS,
        );
        ((spot.up - noise.gradient.across(spot.up)).normalize(), noise.value)
    }

    /// What a diver's rays meet: the surface from beneath, or the bed.
    pub(super) fn under_the_sea(&self, terrain: &Terrain, spot: &Spot) -> Wide3 {
        widest!({
            let land = &self.palette.land;
            let is_surface = spot.ray.dot(spot.up).above(0.0)
                * spot.point.length().above(1.0 - 0.1 * self.metre);
            let mut light = Wide3::default();
            if (1.0 - is_surface).anywhere() {
                let ground = terrain.ground(&spot.up, spot.footprint);
                let weed = (ground.grain + 0.5 * ground.slope.length()).ease(0.2, 0.9);
                let albedo = splat(land.accent.lerp(land.shallows, 0.6) * 0.8)
                    .lerp(land.cliff.lerp(land.wet, 0.5), weed);
                light = albedo * self.lighting(spot).on(&(spot.up - ground.slope).normalize());
            }
            if is_surface.anywhere() {
                let steepened = spot.up.lerp(self.waves(spot).0, 2.5).normalize();
                // Only steep rays get out. Flatter ones are mirrored back into the water.
                let window = spot.ray.dot(steepened).ease(0.3, 0.8);
                let sun = spot.ray.dot(self.sun.direction).ease(0.7, 1.0);
                let sky = splat(land.shallows * 0.55)
                    .lerp(splat(self.palette.sky.horizon * 1.3) + sun, window);
                light =
                    light.lerp(sky * self.daylight(&spot.point, &spot.up).on(&spot.up), is_surface);
            }
            light
        })
    }

    /// Dims, tints and dapples the light that reaches points under the sea.
    pub(super) fn filter_through_sea(&self, lighting: &mut Lighting, spot: &Spot) {
        widest!({
            let depth = (1.0 - spot.point.length()).at_least(0.0) * (1.0 / self.metre);
            let passed = transmitted(depth);
            let dappling =
                (spot.footprint * (1.0 / self.metre)).ease(1.0, 0.3) * depth.ease(90.0, 15.0);
            let caustic = match dappling.anywhere() {
                true => caustics(&(spot.up * (1.0 / (self.metre * CAUSTIC_CELL))), self.time),
                false => Wide::ZERO,
            };
            lighting.ambient = (lighting.ambient + lighting.sun * 0.16) * passed;
            if self.is_luminous {
                lighting.ambient = lighting.ambient + REEF_GLOW * 0.14;
            }
            lighting.sun = lighting.sun * passed * (0.85 + dappling * (1.25 * caustic - 0.25));
            // Refraction stands the light up.
            lighting.sunward = (lighting.sunward + self.eye).normalize_or(self.eye);
        })
    }

    /// Lays on the water that lies in the first `distance` of rays.
    #[inline(always)]
    pub(super) fn veil_with_water(&self, seen: &mut Seen, ray: &Wide3, distance: Wide) {
        let land = &self.palette.land;
        let (metres, rise) =
            ((distance * (1.0 / self.metre)).at_most(1e4), ray.dot(self.eye.normalize()));
        let depth = (-self.height() / self.metre - rise * metres.at_most(VISIBILITY)).at_least(0.0);
        let daylight = self.sun.color * ease(-0.25, 0.9, self.eye.dot(self.sun.direction)) + 0.04;
        let water = splat(land.deep).lerp(land.shallows * 0.7, rise.ease(-0.5, 0.9) * 0.7 + 0.22);
        seen.cover(water * daylight * transmitted(depth), opacity(metres * (0.7 / VISIBILITY)));
    }
}

/// The share of each colour that is left at a depth in metres.
#[inline(always)]
fn transmitted(depth: Wide) -> Wide3 {
    let depth = splat(ABSORPTION) * depth;
    Wide3 { x: 1.0 - opacity(depth.x), y: 1.0 - opacity(depth.y), z: 1.0 - opacity(depth.z) }
}
