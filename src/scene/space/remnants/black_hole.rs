//! A black hole: its shadow, the sky that it bends, and its glowing disc, whose far side shows both above and below it.
//!
//! Lengths are in radii of the horizon. Vectors are in the sector's axes.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{Quat, Vec3A};

use super::light_paths::{LightPath, LightPaths};
use crate::math::simd::{F32x16, LANES, Vec3x16, gather, splat};
use crate::math::smoothstep;
use crate::raster::{Radiance, Rgb, rgb};
use crate::scene::View;
use crate::scene::color_gradient::{self, ColorGradient};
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

/// Where a ray passes through the disc's plane.
#[derive(Clone, Copy, Default)]
struct Crossing {
    light: Rgb,
    opacity: f32,
    /// In the noise that streaks the disc.
    texture_point: Vec3A,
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
        let across = ray.reject(self.outward);
        let (sines, cosines) = (across.length(), -ray.dot(self.outward));
        let (mut sources, mut openness, mut ring) = (*ray, F32x16::ZERO, F32x16::ZERO);
        let mut crossings = [[Crossing::default(); 2]; LANES];
        for (lane, crossings) in crossings.iter_mut().enumerate() {
            let (sine, sideways) =
                (sines.lane(lane), across.lane(lane) / sines.lane(lane).max(1e-9));
            let angle = sine.atan2(cosines.lane(lane));
            let path = self.paths.at(angle, sine);
            if let Some((sine, cosine)) = path.sweep().map(f32::sin_cos) {
                sources.set(lane, self.outward * cosine + sideways * sine);
            }
            // Further images of the disc crowd into the shadow's edge. They are thinner than a pixel, so they are drawn as one ring.
            let width = self.pixel_angle.max(0.035 * self.paths.shadow);
            let beyond = (angle - self.paths.shadow) / width;
            openness.0[lane] = smoothstep(0.0, 2.0, beyond);
            ring.0[lane] = smoothstep(1.2, 0.0, (beyond - 0.3).abs())
                * (0.07 * self.paths.shadow / width).min(1.0);
            if path.impact < DISC.end + 1.0 || self.distance < DISC.end {
                *crossings = self.crossings(path, sideways);
            }
        }
        let dimming =
            SKY_BRIGHTNESS + (1.0 - SKY_BRIGHTNESS) * smoothstep(30.0, 400.0, self.distance);
        let mut light = sky(&sources) * (openness * dimming) + splat(RING_COLOR) * (ring * 0.8);
        let mut transmittance = openness;
        for crossings in [1, 0].map(|order| crossings.map(|pair| pair[order])) {
            let opacity = gather(|lane| crossings[lane].opacity);
            if opacity.any() {
                let points = Vec3x16::gather(|lane| crossings[lane].texture_point);
                let streaks =
                    (1.0 + noise.values(&points, F32x16::ZERO, &[0.7, 0.45])).at_least(0.15);
                light =
                    light.lerp(Vec3x16::gather(|lane| crossings[lane].light) * streaks, opacity);
                transmittance *= 1.0 - opacity;
            }
        }
        Radiance { light, transmittance }
    }

    /// The two directions in which a far star is seen, each with how much brighter it looks there.
    pub(in crate::scene) fn images_of(&self, star: Vec3A) -> [(Vec3A, f32); 2] {
        let across = star.reject_from_normalized(self.outward);
        let (sweep, sideways) =
            (across.length().atan2(star.dot(self.outward)), across.normalize_or_zero());
        [(sweep, sideways), (2.0 * PI - sweep, -sideways)].map(|(sweep, sideways)| {
            const NUDGE: f32 = 0.02;
            let angle = self.paths.angle_for_sweep(sweep);
            let stretch = (self.paths.angle_for_sweep(sweep - NUDGE) - angle) / NUDGE;
            let gain = stretch * angle.sin() / sweep.sin().abs().max(1e-3);
            (sideways * angle.sin() - self.outward * angle.cos(), gain.clamp(0.0, 3.0))
        })
    }

    /// Where a path first meets the disc's plane, and where it meets it again half a turn later.
    #[inline(always)]
    fn crossings(&self, path: LightPath, sideways: Vec3A) -> [Crossing; 2] {
        const BY_HEAT: ColorGradient =
            &[0x601008, 0xc83810, 0xff7820, 0xffb048, 0xffe4a8, 0xfff8f0, 0xd8e4ff];
        let [pole, east, north] = self.axes;
        let (height, rise) = (self.outward.dot(pole), sideways.dot(pole));
        let first = height.abs().atan2(-rise * height.signum());
        let node = (self.outward * (-rise * height.signum()) + sideways * height.abs())
            .normalize_or_zero();
        // The light's angular momentum about the disc's axis, for each unit of its energy.
        let momentum = path.impact * sideways.cross(self.outward).dot(pole);
        [(first, node), (first + PI, -node)].map(|(sweep, direction)| {
            let radius = path.radius_at(sweep);
            if !(DISC.start - 0.3..DISC.end).contains(&radius) {
                return Crossing::default();
            }
            // Gravity reddens the light, and the side of the disc that comes towards the eye is bluer and brighter.
            let shift = (1.0 - 1.5 / radius).sqrt()
                / (1.0 - momentum * (0.5 / radius.powi(3)).sqrt()).max(0.3);
            let heat = shift * DISC.start / radius;
            let glow = color_gradient::sample(BY_HEAT, (1.05 * heat - 0.14).clamp(0.0, 1.0));
            Crossing {
                light: glow * (0.55 + 1.3 * heat * heat),
                opacity: smoothstep(DISC.start - 0.3, DISC.start + 0.2, radius)
                    * smoothstep(DISC.end, 0.68 * DISC.end, radius),
                texture_point: Vec3A::new(
                    0.4 * direction.dot(east),
                    0.5 * radius,
                    0.4 * direction.dot(north),
                ),
            }
        })
    }
}
