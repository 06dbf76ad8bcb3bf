//! What ships do to the light near a world: each casts a shadow, and lights its landing lamp in the
//! dark.

use glam::{Mat3A, Vec3A};

use super::globe::{Globe, RayHit};
use crate::math::simd::{F32x16, Vec3x16, splat};
use crate::raster::{Rgb, rgb};
use crate::scene::lighting::{Lighting, Sunlight};
use crate::scene::ramp::{Ramp, ramp};
use crate::scene::{ShipPose, View};

/// The strength of the shadow and the lamp, by the distance from the ship in metres.
const STRENGTH_BY_DISTANCE: Ramp = ramp(400.0, 0.0);
/// How far the lamp is switched on, by the green channel of the natural light that it would add to.
const LAMP_BY_DAYLIGHT: Ramp = ramp(0.05, 0.015);

/// The shadows and lamps of all the ships in a frame.
pub(super) struct ShipLights(Vec<ShipLight>);

struct ShipLight {
    /// Metres from the eye to the ship, in the world's axes.
    offset: Vec3A,
    /// Turns the ship's axes into the world's.
    axes: Mat3A,
    is_wrecked: bool,
}

impl ShipLights {
    pub(super) fn new(globe: &Globe, view: &View, ships: &[ShipPose]) -> Self {
        let light = |ship: &ShipPose| ShipLight {
            offset: globe.to_local * view.offset_to(ship.position),
            axes: globe.to_local * Mat3A::from_quat(ship.attitude),
            is_wrecked: ship.wreck.is_some(),
        };
        Self(ships.iter().map(light).collect())
    }

    /// Adds the shadows and lamps. `except_ship` is the index of a ship to leave out, because the
    /// shadow is too rough a shape to fall on its own hull, and the lamp shines from inside it.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        globe: &Globe,
        hit: &RayHit,
        except_ship: Option<usize>,
        natural_light: F32x16,
        lighting: &mut Lighting,
    ) {
        let darkness = LAMP_BY_DAYLIGHT.at(natural_light);
        let from_eye = hit.ray * globe.metres(hit.distance);
        for (index, ship) in self.0.iter().enumerate() {
            if Some(index) == except_ship || ship.is_wrecked {
                continue;
            }
            let offset = from_eye - ship.offset;
            if !(STRENGTH_BY_DISTANCE.zero_at.powi(2) - offset.length_squared()).any() {
                continue;
            }
            let distance = offset.length();
            let strength = STRENGTH_BY_DISTANCE.at(distance);
            lighting.sun = lighting.sun * (1.0 - ship.shadow(&globe.sun, &offset) * strength);
            if darkness.any() {
                lighting.ambient =
                    lighting.ambient + ship.lamp(&offset, distance) * (darkness * strength);
            }
        }
    }
}

impl ShipLight {
    /// The share of sunlight that the ship blocks at points `offset` metres from it. The ship is
    /// taken to be a thin triangle.
    #[inline(always)]
    fn shadow(&self, sun: &Sunlight, offset: &Vec3x16) -> F32x16 {
        const HALF_LENGTH_M: f32 = 4.5;
        const HALF_SPAN_M: f32 = 4.0;
        const HALF_HEIGHT_M: f32 = 1.5;
        const MIN_PENUMBRA_M: f32 = 0.3;
        const MAX_DARKNESS: f32 = 0.85;
        /// This keeps the projection finite for sunlight that runs along the plane of the wings.
        const GRAZING_GUARD: f32 = 0.1;

        let (behind, off_axis) = (-offset.dot(sun.direction), offset.reject(sun.direction));
        let penumbra = MIN_PENUMBRA_M + behind.at_least(0.0) * sun.angular_radius;
        if !((penumbra + 2.0 * HALF_LENGTH_M).squared() - off_axis.length_squared()).any() {
            return F32x16::ZERO;
        }
        // Follow each ray of sunlight to the plane of the wings, in the ship's axes.
        let to_ship = self.axes.transpose();
        let (to_sun, off_axis) = (to_ship * sun.direction, off_axis.transformed(to_ship));
        let slide = off_axis.y * (to_sun.y / (to_sun.y * to_sun.y + GRAZING_GUARD));
        let crossing = off_axis - splat(to_sun) * slide;

        let past_wing =
            crossing.x.abs() * (2.0 * HALF_LENGTH_M / HALF_SPAN_M) - crossing.z - HALF_LENGTH_M;
        let outside = past_wing
            .at_least(crossing.z - HALF_LENGTH_M)
            .at_least(crossing.y.abs() - HALF_HEIGHT_M);
        outside.smoothstep_between(penumbra, -penumbra)
            * (HALF_SPAN_M / penumbra).at_most(MAX_DARKNESS)
            * behind.step(0.0)
    }

    /// The light of the landing lamp at points `offset` metres from the ship.
    #[inline(always)]
    fn lamp(&self, offset: &Vec3x16, distance: F32x16) -> Vec3x16 {
        const COLOR: Rgb = rgb(0xfff0d8);
        /// The lamp points a little below the nose.
        const AIM: Vec3A = Vec3A::new(0.0, -0.2, -0.98);
        const BEAM_BY_COSINE: Ramp = ramp(0.8, 1.0);
        const HALF_BRIGHTNESS_M: f32 = 40.0;
        let cosine = offset.dot(self.axes * AIM) / distance.at_least(f32::MIN_POSITIVE);
        splat(COLOR) * (BEAM_BY_COSINE.at(cosine) / (1.0 + distance / HALF_BRIGHTNESS_M))
    }
}
