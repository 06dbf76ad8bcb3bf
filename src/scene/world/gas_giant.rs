//! The cloud tops of a gas giant: turbulent belts, and one great storm.

use glam::Vec3A;

use super::globe::{Globe, RayHit};
use crate::math::simd::{Vec3x16, simd_dispatch, splat};
use crate::scene::lighting::Lighting;
use crate::scene::ramp::{Ramp, ramp};

/// Winds stretch the eddies and the storm along the belts.
const STRETCH: Vec3A = Vec3A::new(1.0, 2.2, 1.0);
const EDDY_OCTAVE_WEIGHTS: [f32; 8] = [0.0, 0.01, 0.012, 0.009, 0.007, 0.006, 0.005, 0.004];
const EDDY_BLUR: f32 = 1.5;

/// From near by, the eddies distort the belts more, and tilt the normal so that they look like
/// billows.
const CLOSE_UP_BY_DISTANCE: Ramp = ramp(0.6, 0.05);
const CLOSE_UP_DISTORTION: f32 = 0.6;
const CLOSE_UP_BUMP: f32 = 0.07;

const STORM_RADIUS: f32 = 0.24;
const STORM_RAGGEDNESS: f32 = 8.0;
/// These ramps take the distance from the storm's centre, in storm radii.
const STORM_CORE: Ramp = ramp(1.0, 0.7);
const STORM_COLLAR: Ramp = ramp(1.3, 1.0);
const BELTS_BENT_BY_STORM: Ramp = ramp(2.0, 0.8);

const BRIGHTNESS: f32 = 0.85;

pub(super) fn shade(globe: &Globe, hit: &RayHit, daylight: &Lighting) -> Vec3x16 {
    let (albedo, normal) = cloud_tops(globe, hit);
    albedo * daylight.diffuse(&normal)
}

/// The albedo and the normal.
pub(super) fn cloud_tops(globe: &Globe, hit: &RayHit) -> (Vec3x16, Vec3x16) {
    simd_dispatch!({
        let palette = &*globe.palette;
        let (colors, storm) = (&palette.ground, palette.storm_centre);
        let eddy = palette.weather.noise.weighted_sum(
            &(hit.up * STRETCH),
            hit.footprint * EDDY_BLUR,
            &EDDY_OCTAVE_WEIGHTS,
        );
        let close_up = CLOSE_UP_BY_DISTANCE.at(hit.distance);

        let from_storm =
            ((hit.up - storm) * STRETCH).length() / STORM_RADIUS + eddy.value * STORM_RAGGEDNESS;
        let bend = (hit.up.y - storm.y) * 0.5 * BELTS_BENT_BY_STORM.at(from_storm);
        // This roughly turns the sine into an angle. Even steps in the sine would give each pole
        // one broad cap.
        let latitude = (hit.up.y - bend) * (0.7 + 0.3 * hit.up.y.squared().squared());
        let tone = palette.stripes.tone(
            0.5 + 0.5 * latitude + eddy.value * (1.0 + CLOSE_UP_DISTORTION * close_up),
            hit.footprint * 0.5,
        );
        let albedo = splat(colors.wet)
            .lerp(colors.upland, tone.smoothstep(0.0, 0.5))
            .lerp(colors.dry, tone.smoothstep(0.5, 1.0))
            .lerp(colors.dry, STORM_COLLAR.at(from_storm))
            .lerp(colors.accent, STORM_CORE.at(from_storm));

        let normal =
            (hit.up - eddy.gradient.reject(hit.up) * (close_up * CLOSE_UP_BUMP)).normalize();
        (albedo * BRIGHTNESS, normal)
    })
}
