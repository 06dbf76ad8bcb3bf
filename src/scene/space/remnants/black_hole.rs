//! A black hole: its shadow, the sky that it bends, and its glowing disc, whose far side shows both above and below it.
//!
//! Lengths are in radii of the horizon. Vectors are in the sector's axes.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{Quat, Vec3A};

use super::light_paths::{LightPath, LightPaths};
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::math::smoothstep;
use crate::raster::{Radiance, Rgb, rgb};
use crate::scene::View;
use crate::scene::color_gradient::{ColorGradient, sample_lanes};
use crate::universe::Octaves;

/// The disc starts at the smallest stable orbit.
const DISC: Range<f32> = 3.0..8.6;

pub(in crate::scene) struct BlackHole {
    paths: LightPaths,
    /// The unit vector from the hole to the eye.
    outward: Vec3A,
    distance: f32,
    /// The disc's axis, and two directions in its plane that turn with its streaks.
    axes: [Vec3A; 3],
    pixel_angle: f32,
}

impl BlackHole {
    pub(super) fn new(eye: Vec3A, axes: Quat, view: &View) -> Self {
        const TURN_S: f64 = 26.0;
        let turn = if view.is_time_warped { 0.0 } else { (view.time / TURN_S).fract() as f32 };
        let axes = axes * Quat::from_rotation_y(2.0 * PI * turn);
        let distance = eye.length().max(1.001);
        Self {
            paths: LightPaths::new(distance),
            outward: eye.normalize_or(Vec3A::X),
            distance,
            axes: [Vec3A::Y, Vec3A::X, Vec3A::Z].map(|axis| axes * axis),
            pixel_angle: view.camera.pixel_angle(),
        }
    }

    pub(super) fn shade(
        &self,
        ray: &Vec3x16,
        noise: &Octaves<4>,
        sky: impl Fn(&Vec3x16) -> Vec3x16,
    ) -> Radiance {
        const RING_COLOR: Rgb = rgb(0xffe8c8);
        /// The sky is dimmed, as it would be to an eye that is dazzled by the disc.
        const SKY_BRIGHTNESS: f32 = 0.4;
        simd_dispatch!({
            let (across, shadow) = (ray.reject(self.outward), self.paths.shadow);
            let (sine, sideways) = (across.length(), across.normalize());
            let angle = sine.atan2(-ray.dot(self.outward));
            let path = self.paths.at(angle, sine);
            let (sweep_sine, sweep_cosine) = path.sweep().sin_cos();
            let source = splat(self.outward) * sweep_cosine + sideways * sweep_sine;
            // Further images of the disc crowd into the shadow's edge. They are thinner than a pixel, so they are drawn as one ring.
            let width = self.pixel_angle.max(0.035 * shadow);
            let beyond = (angle - shadow) * (1.0 / width);
            let openness = beyond.smoothstep(0.0, 2.0);
            let ring = (beyond - 0.3).abs().smoothstep(1.2, 0.0) * (0.07 * shadow / width).min(1.0);
            let dimming =
                SKY_BRIGHTNESS + (1.0 - SKY_BRIGHTNESS) * smoothstep(30.0, 400.0, self.distance);
            let light = sky(&source) * (openness * dimming) + splat(RING_COLOR) * (ring * 0.8);
            let mut radiance = Radiance { light, transmittance: openness };
            if (DISC.end + 1.0 - path.impact).any() || self.distance < DISC.end {
                self.add_disc(&mut radiance, &path, &sideways, noise);
            }
            radiance
        })
    }

    /// The two directions in which far stars are seen, each with how much brighter they look there.
    #[inline(always)]
    pub(in crate::scene) fn images_of(&self, star: &Vec3x16) -> [(Vec3x16, F32x16); 2] {
        const NUDGE: f32 = 0.02;
        let across = star.reject(self.outward);
        let (sweep, sideways) = (across.length().atan2(star.dot(self.outward)), across.normalize());
        let mut images = [(sideways, sweep), (sideways * -1.0, 2.0 * PI - sweep)];
        for image in &mut images {
            let (sideways, sweep) = *image;
            let angle = self.paths.angle_for_sweep(sweep);
            let stretch = (self.paths.angle_for_sweep(sweep - NUDGE) - angle) * (1.0 / NUDGE);
            let (sine, cosine) = angle.sin_cos();
            let gain = stretch * sine / across.length().at_least(1e-3);
            *image = (sideways * sine - splat(self.outward) * cosine, gain.clamp(0.0, 3.0));
        }
        images
    }

    /// Blends in the disc. A path meets its plane twice, half a turn apart, and the farther meeting is drawn first.
    #[inline(always)]
    fn add_disc(
        &self,
        radiance: &mut Radiance,
        path: &LightPath,
        sideways: &Vec3x16,
        noise: &Octaves<4>,
    ) {
        const BY_HEAT: ColorGradient =
            &[0x601008, 0xc83810, 0xff7820, 0xffb048, 0xffe4a8, 0xfff8f0, 0xd8e4ff];
        let [pole, east, north] = self.axes;
        let height = self.outward.dot(pole);
        let approach = sideways.dot(pole) * -height.signum();
        let first = F32x16::from(height.abs()).atan2(approach);
        let node = (splat(self.outward) * approach + *sideways * height.abs()).normalize();
        // The light's angular momentum about the disc's axis, for each unit of its energy.
        let momentum = path.impact * sideways.dot(self.outward.cross(pole));
        for (further_sweep, noise_scale) in [(PI, -0.4), (0.0, 0.4)] {
            let radius = path.radius_at(first + further_sweep).clamp(DISC.start - 0.3, DISC.end);
            let opacity = radius.smoothstep(DISC.start - 0.3, DISC.start + 0.2)
                * radius.smoothstep(DISC.end, 0.68 * DISC.end);
            if !opacity.any() {
                continue;
            }
            // Gravity reddens the light, and the side of the disc that comes towards the eye is bluer and brighter.
            let shift = (1.0 - 1.5 / radius).sqrt()
                / (1.0 - momentum * (0.5 / (radius * radius * radius)).sqrt()).at_least(0.3);
            let heat = shift * DISC.start / radius;
            let in_noise = Vec3x16 {
                x: node.dot(east) * noise_scale,
                y: 0.5 * radius,
                z: node.dot(north) * noise_scale,
            };
            let streaks =
                (1.0 + noise.values(&in_noise, F32x16::ZERO, &[0.7, 0.45])).at_least(0.15);
            let glow = sample_lanes(BY_HEAT, 1.05 * heat - 0.14) * (0.55 + 1.3 * heat * heat);
            radiance.blend_over(glow * streaks, opacity);
        }
    }
}
