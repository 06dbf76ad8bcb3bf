//! The shadows of planets and moons, each an umbra inside a penumbra.

use glam::Vec3A;

use super::globe::local_position;
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::scene::lighting::Sunlight;
use crate::universe::BodyState;

/// A sphere that blocks sunlight, in the radii and axes of the world that is being shaded.
#[derive(Clone, Copy)]
pub(super) struct Occluder {
    centre: Vec3A,
    radius: f32,
}

impl Occluder {
    pub(super) const THIS_WORLD: Self = Self { centre: Vec3A::ZERO, radius: 1.0 };

    /// The other worlds of a system whose shadows can touch `world` or its air.
    pub(super) fn eclipsing(
        world: &BodyState,
        system: &[BodyState],
        time: f64,
        sun: &Sunlight,
    ) -> Vec<Self> {
        let others = system.iter().filter(|other| other.body.address != world.body.address);
        let occluders = others.map(|other| Self {
            centre: local_position(world, time, other.position),
            radius: (other.body.radius / world.body.radius) as f32,
        });
        occluders.filter(|occluder| occluder.may_eclipse(sun)).collect()
    }

    fn may_eclipse(&self, sun: &Sunlight) -> bool {
        /// The share of the sun's width that a sphere must span to dim it noticeably.
        const MIN_SPAN: f32 = 0.12;
        /// A radius that holds the world and all of its air.
        const WORLD_BOUND: f32 = 1.3;
        let sunward = self.centre.dot(sun.direction);
        let penumbra = sunward * sun.angular_radius;
        sunward > 0.0
            && self.radius > MIN_SPAN * penumbra
            && self.centre.cross(sun.direction).length() < WORLD_BOUND + self.radius + penumbra
    }

    /// The share of the sun's disc that this sphere leaves uncovered at `point`.
    pub(super) fn sun_visibility(&self, sun: &Sunlight, point: &Vec3x16) -> F32x16 {
        /// In radii of the occluder. It keeps the shadow's edge soft right beside the sphere.
        const MIN_PENUMBRA: f32 = 0.02;
        simd_dispatch!({
            let (offset, radius) = (splat(self.centre) - *point, self.radius);
            let sunward = offset.dot(sun.direction);
            let off_axis = offset.reject(sun.direction).length();
            // This is the radius that the sun's disc appears to have at the occluder's distance.
            let sun_radius = (sunward * sun.angular_radius).at_least(MIN_PENUMBRA * radius);
            let most_covered = (radius / sun_radius).squared().at_most(1.0) * sunward.step(0.0);
            1.0 - most_covered
                * off_axis.smoothstep_between(radius + sun_radius, (radius - sun_radius).abs())
        })
    }
}
