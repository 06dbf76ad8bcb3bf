//! The sea: its surface from both sides, the water itself, and the light that dances on its bed.

use glam::{Vec2, Vec3A};

use super::air::opacity;
use super::{Spot, World};
use crate::raster::Rgb;
use crate::scene::light::Lighting;
use crate::scene::stage::Seen;
use crate::universe::{CellHash, Ground, Terrain, ease};

/// Metres of depth that hide half of the bed from above, and of water that veil half of a view.
const CLEAR_DEPTH: f32 = 16.0;
const VISIBILITY: f32 = 34.0;
/// The share of each colour that a metre of depth absorbs. Red goes first.
const ABSORPTION: Rgb = Rgb::new(0.026, 0.011, 0.008);
/// Metres across a cell of the caustics.
const CAUSTIC_CELL: f32 = 2.6;

impl World<'_> {
    #[inline]
    pub(super) fn sea_from_above(&self, ground: &Ground, spot: &Spot, lighting: &Lighting) -> Rgb {
        const GLINT: f32 = 2.2;
        let (land, sky) = (&self.palette.land, &self.palette.sky);
        let depth = (-ground.height / self.metre).max(0.0);
        let (normal, swell) = self.waves(spot);
        let nearness = ease(8.0, 1.0, spot.footprint / self.metre);
        let surf = ease(0.9, 0.2, depth + 0.8 * swell) * nearness;
        let shallows = land.shallows.lerp(land.accent, 0.6 * ease(3.0, 0.0, depth));
        let water =
            shallows.lerp(land.deep, opacity(0.7 * depth / CLEAR_DEPTH)).lerp(Rgb::ONE, 0.7 * surf);

        let grazing = 1.0 - spot.ray.dot(normal).abs();
        let mirror = (grazing * grazing) * (grazing * grazing);
        let reflected = sky.zenith.lerp(sky.horizon, mirror * grazing)
            * (lighting.sun.color * 0.5 + lighting.ambient);
        let glint = lighting.glint(normal, spot.ray, if swell == 0.0 { 7 } else { 8 });
        (water * lighting.on(normal)).lerp(reflected, 0.6 * mirror)
            + lighting.sun.color * (glint * GLINT * (0.13 + mirror + 0.4 * nearness))
    }

    /// The normal of the sea's surface, and its height in about `-1..1`.
    #[inline]
    fn waves(&self, spot: &Spot) -> (Vec3A, f32) {
        /// Metres: each octave's height, and the pixel beyond which none shows.
        const HEIGHTS: [f32; 4] = [0.9, 0.4, 0.16, 0.05];
        const CALM_BEYOND: f32 = 24.0;
        let footprint = spot.footprint / self.metre;
        if footprint > CALM_BEYOND {
            return (spot.up, 0.0);
        }
        // Sliding the noise up through the surface makes waves rise and fall without a current.
        let rise = 300.0 * libm::sin(self.time / 200.0) as f32;
        let noise =
            self.palette.waves.at(spot.up * (1.0 / self.metre + rise), footprint).blend(&HEIGHTS);
        ((spot.up - noise.gradient().reject_from_normalized(spot.up)).normalize(), noise.value())
    }

    /// What a diver's ray meets: the surface from beneath, or the bed.
    pub(super) fn under_the_sea(&self, terrain: &Terrain, spot: &Spot) -> Rgb {
        let land = &self.palette.land;
        if spot.ray.dot(spot.up) > 0.0 && spot.point.length() > 1.0 - 0.1 * self.metre {
            let (normal, _) = self.waves(spot);
            let steepened = (spot.up + (normal - spot.up) * 2.5).normalize();
            // Only steep rays get out. Flatter ones are mirrored back into the water.
            let window = ease(0.35, 0.8, spot.ray.dot(steepened));
            let day = self.daylight(spot.point, spot.up);
            let sunward = spot.ray.dot(self.sun.direction).max(0.0).powi(8);
            return (land.shallows * 0.55).lerp(self.palette.sky.horizon * 1.3 + sunward, window)
                * day.on(spot.up);
        }
        let ground = terrain.ground(spot.up, spot.footprint);
        let weed = ease(0.0, 0.7, ground.grain + 0.5 * ground.slope.length() - 0.2);
        let albedo = (land.accent * 0.75).lerp(land.cliff.lerp(land.wet, 0.5), weed);
        albedo * self.lighting(spot).on(ground.normal(spot.up))
    }

    /// Dims, tints and dapples the light that reaches a point under the sea.
    pub(super) fn filter_through_sea(&self, lighting: &mut Lighting, spot: &Spot) {
        let depth = (1.0 - spot.point.length()).max(0.0) / self.metre;
        let passed = transmitted(depth);
        let dappling = ease(1.1, 0.4, spot.footprint / self.metre) * ease(90.0, 15.0, depth);
        let caustic = if dappling > 0.0 {
            caustics(spot.up / self.metre / CAUSTIC_CELL, self.time)
        } else {
            0.0
        };
        lighting.ambient = (lighting.ambient + lighting.sun.color * 0.16) * passed;
        lighting.sun.color *= passed * (0.8 + dappling * (2.0 * caustic - 0.3));
        // Refraction stands the light up.
        lighting.sun.direction = (lighting.sun.direction + spot.up).normalize_or(spot.up);
    }

    /// Lays on the water that lies in the first `distance` of a ray.
    pub(super) fn veil_with_water(&self, seen: &mut Seen, ray: Vec3A, distance: f32) {
        let land = &self.palette.land;
        let up = self.eye.normalize();
        let metres = (distance / self.metre).min(1e4);
        let depth = (-self.height() / self.metre - ray.dot(up) * metres.min(VISIBILITY)).max(0.0);
        let daylight = self.daylight(up, up).on(up) + 0.03;
        let water = land.deep.lerp(land.shallows * 0.7, ease(-0.3, 0.9, ray.dot(up)) * 0.8 + 0.1);
        seen.cover(water * daylight * transmitted(depth), opacity(0.7 * metres / VISIBILITY));
    }
}

/// The share of each colour that is left at a depth in metres.
fn transmitted(depth: f32) -> Rgb {
    let absorbed = ABSORPTION * depth;
    1.0 / (absorbed * (absorbed * 0.5 + 1.0) + 1.0)
}

/// Worley noise, bright where a point is nearly as far from its second nearest seed as from its
/// nearest. It depends only on where the point lies under the surface, so the same net of light
/// runs unbroken over sand, coral and creatures.
fn caustics(point: Vec3A, time: f64) -> f32 {
    let (sin, cos) = ((time * 0.9 % std::f64::consts::TAU) as f32).sin_cos();
    // Seeds stay near the middles of their cells, so the eight nearest cells hold the two nearest.
    let corner = (point - 0.5).floor();
    let mut nearest = Vec2::MAX;
    for step in 0..8 {
        let cell = corner + glam::ivec3(step & 1, step >> 1 & 1, step >> 2).as_vec3a();
        let mut hash = CellHash::new(0, cell.as_ivec3());
        let seed = (hash.offset() * sin + hash.offset() * cos) * 0.27 + 0.5;
        let distance = (cell - point + seed).length();
        nearest = Vec2::new(nearest.x.min(distance), nearest.y.min(nearest.x.max(distance)));
    }
    let line = ease(0.24, -0.04, nearest.y - nearest.x);
    line * line
}
