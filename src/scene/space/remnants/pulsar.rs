//! A pulsar: a small white star with two beams, inside rings of its own wind. Lengths are in its radii.

use std::f32::consts::TAU;

use glam::{Quat, Vec3A};

use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::raster::{Radiance, Rgb, rgb};
use crate::scene::View;

/// The beams take this long to go round, so nothing that they light can flash.
const TURN_S: f64 = 24.0;
/// The angle between the beams and the axis, in radians.
const BEAM_TILT: f32 = 0.62;

pub(in crate::scene) struct Pulsar {
    /// From its centre, in the sector's axes.
    eye: Vec3A,
    pole: Vec3A,
    beam: Vec3A,
    pixel_angle: f32,
}

impl Pulsar {
    /// The beams stand still while time is warped, and for reduced motion.
    pub(super) fn new(eye: Vec3A, axes: Quat, view: &View) -> Self {
        let is_still = view.is_time_warped || view.is_motion_reduced;
        let turn = if is_still { 0.0 } else { (view.time / TURN_S).fract() as f32 };
        let beam = axes
            * Quat::from_rotation_y(TAU * turn + 0.8)
            * Quat::from_rotation_x(BEAM_TILT)
            * Vec3A::Y;
        Self { eye, pole: axes * Vec3A::Y, beam, pixel_angle: view.camera.pixel_angle() }
    }

    pub(super) fn shade(&self, ray: &Vec3x16, sky: Vec3x16) -> Radiance {
        const STAR: Rgb = rgb(0xf0f6ff);
        const HALO: Rgb = rgb(0x5880ff);
        const BEAM: Rgb = rgb(0x88c8ff);
        const WIND: Rgb = rgb(0xb060e0);
        simd_dispatch!({
            let to_nearest = (-ray.dot(self.eye)).at_least(0.0);
            let miss = (*ray * to_nearest + self.eye).length();
            let blur = self.pixel_angle * self.eye.length();
            let star = miss.smoothstep(1.0 + blur, 1.0 - blur);
            let halo = 1.0 / (1.0 + 0.6 * miss.squared());
            let wind = self.wind(ray);
            let wind = wind * (1.0 - star * (self.wind_distance(ray) - to_nearest).step(0.0));
            let behind = sky * 0.5 + splat(HALO) * halo + splat(BEAM) * self.beams(ray);
            Radiance {
                light: behind.lerp(STAR * 3.0, star) + splat(WIND) * wind,
                transmittance: 1.0 - star,
            }
        })
    }

    /// How brightly the beams show, by the point of each ray that is nearest to their line.
    #[inline(always)]
    fn beams(&self, ray: &Vec3x16) -> F32x16 {
        const LENGTH: f32 = 60.0;
        let (eye, cosine) = (self.eye, ray.dot(self.beam));
        let to_nearest = ((cosine * eye.dot(self.beam) - ray.dot(eye)) / (1.02 - cosine.squared()))
            .at_least(0.0);
        let point = *ray * to_nearest + eye;
        let along = point.dot(self.beam).abs();
        let off = point.reject(self.beam).length() / (0.3 + 0.085 * along);
        1.6 * along.smoothstep(LENGTH, 0.0)
            / ((1.0 + off.squared()).squared() * (1.0 + 0.12 * along))
    }

    /// Two rings in the plane of the equator.
    #[inline(always)]
    fn wind(&self, ray: &Vec3x16) -> F32x16 {
        let distance = self.wind_distance(ray);
        let radius = (*ray * distance + self.eye).length();
        let ring = |middle: f32, width: f32| (radius - middle).abs().smoothstep(width, 0.0);
        (0.7 * ring(3.6, 0.8) + 0.35 * ring(6.4, 1.5)) * distance.step(0.0)
    }

    #[inline(always)]
    fn wind_distance(&self, ray: &Vec3x16) -> F32x16 {
        (-self.eye.dot(self.pole) / ray.dot(self.pole)).clamp(-1.0, 1e5)
    }
}
