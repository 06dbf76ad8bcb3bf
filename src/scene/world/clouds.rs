//! The one drifting shell of cloud over a solid world, seen from above and from below.

use glam::{Mat3A, Vec3A};

use super::daylight::Daylight;
use super::globe::{Globe, RayHit};
use crate::math::simd::{F32x16, Vec3x16, splat};
use crate::scene::ramp::{Ramp, ramp};

/// The radius of the shell, which is just over the highest peak.
pub(in crate::scene) const SHELL_RADIUS: f32 = 1.062;
const OCTAVE_WEIGHTS: [f32; 8] = [0.6, 0.42, 0.26, 0.19, 0.14, 0.09, 0.05, 0.03];
/// Shadows and storms follow only this many of the octaves.
const COARSE_OCTAVES: usize = 4;

pub(in crate::scene) struct CloudLayer {
    /// Turns the world's axes into those of the drifting clouds.
    drift: Mat3A,
    is_overhead: bool,
    /// This falls to 0 as the eye nears the shell's own height, from where the shell would end in a
    /// line.
    visibility: f32,
}

/// The cloud where rays first meet the shell.
pub(super) struct CloudCrossing {
    pub(super) distance: F32x16,
    pub(super) light: Vec3x16,
    pub(super) opacity: F32x16,
}

impl CloudLayer {
    /// The clouds of a world, if it has both air and ground.
    pub(super) fn new(globe: &Globe) -> Option<Self> {
        const DRIFT_RAD_PER_S: f64 = 9e-4;
        const VISIBILITY_BY_GAP: Ramp = ramp(0.0, 0.012);
        let angle = globe.time * DRIFT_RAD_PER_S % std::f64::consts::TAU;
        (globe.body.pressure.is_some() && globe.body.is_solid()).then(|| Self {
            drift: Mat3A::from_rotation_y(angle as f32),
            is_overhead: globe.eye.length() < SHELL_RADIUS,
            visibility: VISIBILITY_BY_GAP.at_scalar((globe.eye.length() - SHELL_RADIUS).abs()),
        })
    }

    /// Turns the axes of the drifting clouds into the world's.
    pub(in crate::scene) fn to_world_axes(&self) -> Mat3A {
        self.drift.transpose()
    }

    /// The rough thickness of the cloud over each unit vector. It is negative under a clear sky, and
    /// about 0.3 in the heart of a cloud.
    #[inline(always)]
    pub(in crate::scene) fn thickness(&self, globe: &Globe, up: &Vec3x16) -> F32x16 {
        let weather = &globe.palette.weather;
        let point = up.transformed(self.drift) * weather.cloud_scale;
        weather.noise.pixel_values(&point, F32x16::ZERO, &OCTAVE_WEIGHTS[..COARSE_OCTAVES])
            - weather.cloud_threshold
    }

    /// The share of the sunlight that reaches points under the clouds.
    #[inline(always)]
    pub(super) fn sun_transmittance(&self, globe: &Globe, hit: &RayHit) -> F32x16 {
        const SHADE_BY_THICKNESS: Ramp = ramp(-0.02, 0.16);
        const DARKNESS: f32 = 0.45;
        /// A lower sun than this sine casts shadows that are no longer.
        const MIN_ELEVATION: f32 = 0.3;
        const FADE_BY_GAP: Ramp = ramp(0.0, 0.01);
        let gap = SHELL_RADIUS - hit.point.dot(hit.up);
        let to_shell = gap / hit.up.dot(globe.sun.direction).at_least(MIN_ELEVATION);
        let up = (hit.point + splat(globe.sun.direction) * to_shell) * (1.0 / SHELL_RADIUS);
        1.0 - DARKNESS * SHADE_BY_THICKNESS.at(self.thickness(globe, &up)) * FADE_BY_GAP.at(gap)
    }

    /// The cloud that rays meet within the distance `limit`, if any of them meets some.
    #[inline(always)]
    pub(super) fn crossing(
        &self,
        globe: &Globe,
        daylight: &Daylight,
        ray: &Vec3x16,
        limit: F32x16,
    ) -> Option<CloudCrossing> {
        /// Cloud fades where a ray grazes the shell, so that the shell has no hard outline.
        const FADE_BY_INCIDENCE: Ramp = ramp(0.02, 0.22);
        /// Cloud also fades near the eye, so that flying through it does not flash.
        const FADE_BY_DISTANCE: Ramp = ramp(0.004, 0.035);
        const BLUR: f32 = 0.85;
        /// The thicknesses at which a cloud starts to show and is solid. A wider pixel softens the
        /// edge.
        const EDGE_START: f32 = -0.04;
        const EDGE_END: f32 = 0.14;
        const EDGE_PER_FOOTPRINT: f32 = 7.0;
        const MAX_OPACITY: f32 = 0.95;

        let closest_squared = splat(globe.eye).reject(*ray).length_squared();
        let half_chord = (SHELL_RADIUS * SHELL_RADIUS - closest_squared).at_least(0.0).sqrt();
        let past_closest = if self.is_overhead { half_chord } else { -half_chord };
        let distance = (past_closest - ray.dot(globe.eye)).at_least(0.0);
        let incidence = half_chord * (1.0 / SHELL_RADIUS);
        let fade = FADE_BY_INCIDENCE.at(incidence)
            * FADE_BY_DISTANCE.at(distance)
            * limit.step(distance)
            * self.visibility;
        if !fade.any() {
            return None;
        }

        let point = *ray * distance + globe.eye;
        let (up, footprint) = (point * (1.0 / SHELL_RADIUS), globe.footprint(distance, incidence));
        let weather = &globe.palette.weather;
        let noise = weather.noise.pixel_sum(
            &(up.transformed(self.drift) * weather.cloud_scale),
            footprint * (BLUR * weather.cloud_scale.max_element()),
            &OCTAVE_WEIGHTS,
        );
        let thickness = noise.value - weather.cloud_threshold;
        let opacity = thickness
            .smoothstep_between(EDGE_START, EDGE_END + EDGE_PER_FOOTPRINT * footprint)
            * fade
            * MAX_OPACITY;
        if !opacity.any() {
            return None;
        }

        let lighting = daylight.at(globe, &point, &up);
        let sun_cosine = up.dot(globe.sun.direction);
        let reflectance =
            self.reflectance(thickness, sun_cosine) + self.relief(globe, &noise.gradient);
        let light = (lighting.sun * afterglow(globe, sun_cosine) * reflectance + lighting.ambient)
            * globe.palette.sky.cloud;
        Some(CloudCrossing { distance, light, opacity })
    }

    /// The share of sunlight that a cloud sends to the eye. A thicker one is darker from below, and
    /// brighter from above.
    #[inline(always)]
    fn reflectance(&self, thickness: F32x16, sun_cosine: F32x16) -> F32x16 {
        const THIN_CLOUD: f32 = 0.75;
        const THICK_BASE: Ramp = ramp(0.05, 0.55);
        const THICK_BASE_LOSS: f32 = 0.35;
        const THICK_TOP: Ramp = ramp(0.0, 0.45);
        const THICK_TOP_GAIN: f32 = 0.5;
        /// The light on the tops under a sun at the horizon, and what a sun overhead adds to it.
        const LOW_SUN: f32 = 0.2;
        const HIGH_SUN: f32 = 0.75;
        if self.is_overhead {
            THIN_CLOUD - THICK_BASE_LOSS * THICK_BASE.at(thickness)
        } else {
            (LOW_SUN + HIGH_SUN * sun_cosine.at_least(0.0))
                * (THIN_CLOUD + THICK_TOP_GAIN * THICK_TOP.at(thickness))
        }
    }

    /// What to add to the reflectance so that the side of a cloud that faces the sun is brighter.
    #[inline(always)]
    fn relief(&self, globe: &Globe, thickness_gradient: &Vec3x16) -> F32x16 {
        const GAIN: f32 = 0.045;
        const LIMIT: f32 = 0.2;
        (thickness_gradient.dot(self.drift * globe.sun.direction) * -GAIN).clamp(-LIMIT, LIMIT)
    }
}

/// The extra tint of sunlight that has grazed the world on its way up to a cloud.
#[inline(always)]
fn afterglow(globe: &Globe, sun_cosine: F32x16) -> Vec3x16 {
    const TINT_BY_SUN_COSINE: Ramp = ramp(0.25, -0.08);
    const WHITE: f32 = 0.12;
    splat(Vec3A::ONE).lerp(globe.palette.sky.dusk + WHITE, TINT_BY_SUN_COSINE.at(sun_cosine))
}
