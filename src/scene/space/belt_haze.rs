//! The fine dust of an asteroid belt, which glows along the belt's plane and most towards the star.

use glam::{DVec3, Vec3A};

use crate::math::simd::{F32x16, Vec3x16, splat};
use crate::raster::{Radiance, Rgb, rgb};
use crate::scene::View;
use crate::scene::lighting::Sunlight;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::BeltState;

pub(in crate::scene) struct BeltHaze {
    /// The unit normal of the belt's plane, in the sector's axes.
    axis: Vec3A,
    sun: Sunlight,
    /// From 0 far outside the belt to 1 well inside it.
    density: f32,
}

impl BeltHaze {
    /// `None` if the eye is too far outside the belt to see any.
    pub(in crate::scene) fn new(belt: &BeltState, view: &View, sun: Sunlight) -> Option<Self> {
        const DENSITY_BY_METRES_OUTSIDE: Ramp = ramp(5e4, -1e4);
        let density = DENSITY_BY_METRES_OUTSIDE.at_scalar(belt.gap_to(view.eye) as f32);
        (density > 0.0).then(|| Self { axis: (belt.rotation * DVec3::Y).as_vec3a(), sun, density })
    }

    /// Composites the haze that lies in the first `distance` metres of rays.
    #[inline(always)]
    pub(in crate::scene) fn apply(&self, radiance: &mut Radiance, ray: &Vec3x16, distance: F32x16) {
        const COLOR: Rgb = rgb(0x382c2c);
        const MAX_OPACITY: f32 = 0.7;
        /// The distance over which the haze reaches half of its greatest opacity.
        const HALF_OPACITY_M: f32 = 2.5e4;
        const IN_PLANE_BY_SINE: Ramp = ramp(0.75, -0.1);
        /// The brightness looking away from the star, and what looking towards it adds.
        const BACK_SCATTER: f32 = 0.5;
        const FORWARD_SCATTER: f32 = 1.2;
        let in_plane = IN_PLANE_BY_SINE.at(ray.dot(self.axis).abs());
        let sunward = 0.5 + 0.5 * ray.dot(self.sun.direction);
        let opacity =
            self.density * MAX_OPACITY * in_plane * in_plane / (1.0 + HALF_OPACITY_M / distance);
        let brightness = BACK_SCATTER + FORWARD_SCATTER * sunward * sunward;
        radiance.blend_over(splat(COLOR * self.sun.color) * brightness, opacity);
    }
}
