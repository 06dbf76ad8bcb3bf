//! Curtains of light around both poles, which show at night. They hang on a double cone about the axis.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3A};

use super::globe::Globe;
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::raster::Rgb;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::{Climate, MAX_RELIEF};

/// The squared sine of the cone's latitude.
const CONE: f32 = Climate::AURORA_CONE;
const FOOT_RADIUS: f32 = Climate::AURORA_RADII.start;
const TOP_RADIUS: f32 = Climate::AURORA_RADII.end;
const NIGHT_BY_SUN_COSINE: Ramp = ramp(0.05, -0.3);

/// Whether some of the aurora is in the night and could be above the eye's horizon.
pub(super) fn may_show(globe: &Globe) -> bool {
    /// Nothing shows through a sphere of this radius.
    const SOLID_CORE: f32 = 1.0 - MAX_RELIEF;
    const STEPS: u8 = 16;
    /// Every point of a curtain is within this angle of one of the points that are tried.
    const MARGIN_RAD: f32 = 0.13;
    let to_horizon = |radius: f32| (SOLID_CORE / radius).min(1.0).acos();
    let sight_rad = to_horizon(globe.eye.length()) + to_horizon(TOP_RADIUS) + MARGIN_RAD;
    let (nadir, least_cosine) = (globe.eye.normalize(), sight_rad.cos());
    (0..STEPS).any(|step| {
        let level =
            Vec2::from_angle(TAU * f32::from(step) / f32::from(STEPS)) * (1.0 - CONE).sqrt();
        [-1.0, 1.0].into_iter().any(|pole| {
            let up = Vec3A::new(level.x, pole * CONE.sqrt(), level.y);
            up.dot(nadir) > least_cosine
                && up.dot(globe.sun.direction) < NIGHT_BY_SUN_COSINE.zero_at + MARGIN_RAD
        })
    })
}

/// The aurora's light in the first `limit` of rays.
pub(super) fn glow(
    globe: &Globe,
    [foot_color, top_color]: [Rgb; 2],
    ray: &Vec3x16,
    limit: F32x16,
) -> Vec3x16 {
    const FADE_BY_DISTANCE: Ramp = ramp(0.01, 0.08);
    /// The curtain fades where a ray grazes the cone, so that the cone has no hard outline.
    const FADE_BY_DISCRIMINANT: Ramp = ramp(0.0, 0.002);
    const FOLD_WEIGHTS: [f32; 3] = [0.0, 0.5, 0.5];
    const FOLD_DEPTH: f32 = 0.22;
    /// These two ramps take the share of the curtain's height.
    const LOWER_EDGE: Ramp = ramp(0.15, 0.3);
    const UPPER_EDGE: Ramp = ramp(1.0, 0.2);
    const RAYS_PER_FOLD: f32 = 5.0;
    const BRIGHTNESS: f32 = 0.9;
    const DRIFT_S_PER_RAD: f64 = 90.0;
    simd_dispatch!({
        // A point is on the cone if y² = CONE |p|², which is a quadratic in the distance along a ray.
        let (eye, mut light) = (globe.eye, Vec3x16::default());
        let a = ray.y.squared() - CONE;
        let half_b = ray.y * eye.y - ray.dot(eye) * CONE;
        let discriminant = half_b.squared() - a * (eye.y * eye.y - CONE * eye.length_squared());
        if !discriminant.any() {
            return light;
        }
        let (root, inverse_a) = (discriminant.at_least(0.0).sqrt(), 1.0 / a);
        for sign in [-1.0, 1.0] {
            let distance = ((root * sign - half_b) * inverse_a).clamp(0.0, 1e3);
            let point = *ray * distance + eye;
            let squared = point.length_squared();
            let in_curtain = (squared - FOOT_RADIUS * FOOT_RADIUS)
                .at_most(TOP_RADIUS * TOP_RADIUS - squared)
                .at_most(limit - distance);
            if !in_curtain.any() {
                continue;
            }
            let (height, up) =
                ((point.length() - FOOT_RADIUS) / (TOP_RADIUS - FOOT_RADIUS), point.normalize());
            let share = in_curtain.step(0.0)
                * FADE_BY_DISCRIMINANT.at(discriminant)
                * FADE_BY_DISTANCE.at(distance)
                * NIGHT_BY_SUN_COSINE.at(up.dot(globe.sun.direction));
            if !share.any() {
                continue;
            }
            let drift = Vec3A::Y * 2.0 * libm::sin(globe.time / DRIFT_S_PER_RAD) as f32;
            let fold =
                globe.palette.weather.noise.values(&(up + drift), F32x16::ZERO, &FOLD_WEIGHTS);
            let along = height + FOLD_DEPTH * fold;
            let profile = LOWER_EDGE.at(along) * UPPER_EDGE.at(along.at_least(height)).squared();
            let rays = (0.75 + 0.25 * (fold * RAYS_PER_FOLD).wave()) * fold.smoothstep(-0.6, 0.2);
            light = light
                + splat(foot_color).lerp(top_color, along.smoothstep(0.35, 0.8))
                    * (share * profile * rays * BRIGHTNESS);
        }
        light
    })
}
