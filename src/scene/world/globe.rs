//! A world's position and axes in one frame, which every part of its drawing shares.

use std::sync::Arc;

use glam::{DVec3, Mat3A, Vec3A};

use super::palette::WorldPalette;
use crate::math::simd::{F32x16, Vec3x16};
use crate::raster::Sphere;
use crate::scene::View;
use crate::scene::lighting::Sunlight;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::{Body, BodyState, MAX_RELIEF, Wonder};

/// A world as the eye sees it at one moment.
pub(in crate::scene) struct Globe<'a> {
    pub(in crate::scene) body: &'a Body,
    pub(in crate::scene) palette: Arc<WorldPalette>,
    pub(in crate::scene) has_glowing_reefs: bool,
    /// Turns the sector's axes into the world's.
    pub(in crate::scene) to_local: Mat3A,
    /// The position of the eye, in radii and the world's axes.
    pub(in crate::scene) eye: Vec3A,
    /// Seconds since the flight began.
    pub(in crate::scene) time: f64,
    /// The sphere at sea level, in metres from the eye and the sector's axes.
    pub(super) sphere: Sphere,
    /// One metre, in radii.
    pub(in crate::scene) metre: f32,
    /// The angle of the finest detail that is drawn, in radians. It is a pixel's, or less when supersampling.
    pub(super) pixel_angle: f32,
    /// The share of its contrast that the fine grain of the ground keeps.
    pub(super) grain_contrast: f32,
    /// The sunlight at the world's centre, in the world's axes.
    pub(in crate::scene) sun: Sunlight,
}

/// Where a ray from the eye meets a surface, in each lane.
pub(super) struct RayHit {
    /// The ray's unit direction.
    pub(super) ray: Vec3x16,
    pub(super) distance: F32x16,
    pub(super) point: Vec3x16,
    /// The unit vector from the world's centre through `point`.
    pub(super) up: Vec3x16,
    /// The width that a pixel covers at `point`.
    pub(super) footprint: F32x16,
}

impl<'a> Globe<'a> {
    pub(super) fn new(view: &View, state: &BodyState<'a>, palette: Arc<WorldPalette>) -> Self {
        const CALMING: f32 = 0.65;
        let body = state.body;
        let to_local = Mat3A::from_quat(body.rotation(view.time).inverse().as_quat());
        let sun = Sunlight::at(view.neighbourhood, state.position);
        let wonder = view
            .neighbourhood
            .system_in(body.address.sector)
            .and_then(|placed| placed.system.wonder);
        Self {
            body,
            palette,
            has_glowing_reefs: wonder == Some(Wonder::GlowingReef(body.address)),
            to_local,
            eye: local_position(state, view.time, view.eye),
            time: view.time,
            sphere: Sphere::new(state.position - view.eye, body.radius),
            metre: 1.0 / body.radius as f32,
            pixel_angle: view.camera.detail_angle(),
            grain_contrast: 1.0 - CALMING * view.smallness,
            sun: Sunlight { direction: to_local * sun.direction, ..sun },
        }
    }

    /// Turns the world's axes into the sector's.
    #[inline(always)]
    pub(in crate::scene) fn to_sector(&self) -> Mat3A {
        self.to_local.transpose()
    }

    /// The eye's height above sea level, in radii.
    pub(in crate::scene) fn eye_height(&self) -> f32 {
        self.eye.length() - 1.0
    }

    /// The share of their true height at which mountains are drawn. From high up it is 0, and the
    /// world is a plain sphere.
    pub(in crate::scene) fn relief_scale(&self) -> f32 {
        const RELIEF_BY_EYE_HEIGHT: Ramp = ramp(0.38, 0.2);
        RELIEF_BY_EYE_HEIGHT.at_scalar(self.eye_height())
    }

    /// Whether the world has ground, and is near enough to be more than a plain sphere.
    pub(super) fn shows_relief(&self) -> bool {
        self.body.is_solid() && self.relief_scale() > 0.0
    }

    pub(in crate::scene) fn is_eye_underwater(&self) -> bool {
        self.body.kind.has_sea() && self.sphere.contains_eye()
    }

    /// Whether the eye is low enough that some ground could be within `metres` of it.
    pub(in crate::scene) fn may_have_ground_within(&self, metres: f32) -> bool {
        self.eye_height() < MAX_RELIEF + metres * self.metre
    }

    /// Metres from the eye to a point that is `position_m` from the world's centre, in the world's axes.
    pub(in crate::scene) fn offset_to(&self, position_m: Vec3A) -> Vec3A {
        position_m - self.eye / self.metre
    }

    /// How far the time is through a cycle of this many seconds, in `0..1`.
    pub(in crate::scene) fn phase(&self, period_s: f32) -> f32 {
        (self.time / f64::from(period_s)).fract() as f32
    }

    /// Converts a length in radii to metres.
    #[inline(always)]
    pub(super) fn metres(&self, radii: F32x16) -> F32x16 {
        radii * (1.0 / self.metre)
    }

    /// The points that lie `distance` metres along rays in the sector's axes.
    #[inline(always)]
    pub(super) fn hit(&self, ray: &Vec3x16, distance: F32x16) -> RayHit {
        let (ray, distance) = (ray.transformed(self.to_local), distance * self.metre);
        let point = ray * distance + self.eye;
        let up = point.normalize();
        RayHit { ray, distance, point, up, footprint: self.footprint(distance, ray.dot(up).abs()) }
    }

    /// The width that a pixel covers on a surface. `incidence` is the cosine of the angle between
    /// the ray and the surface's normal.
    #[inline(always)]
    pub(super) fn footprint(&self, distance: F32x16, incidence: F32x16) -> F32x16 {
        /// A grazing pixel covers a long strip. Blurring by all of its length would smear the
        /// ground.
        const MIN_INCIDENCE: f32 = 0.15;
        distance * self.pixel_angle / incidence.at_least(MIN_INCIDENCE).sqrt()
    }
}

/// Converts a point from the sector's coordinates to radii in a world's axes.
pub(super) fn local_position(world: &BodyState, time: f64, point: DVec3) -> Vec3A {
    (world.body.rotation(time).inverse() * (point - world.position) / world.body.radius).as_vec3a()
}
