//! Where a body or a belt is at one instant, and measurements relative to it.

use glam::{DQuat, DVec3};

use super::orbit::Kinematics;
use super::{Belt, Body};

/// A body's position and motion at one instant, in a neighbourhood's coordinates.
#[derive(Clone, Copy)]
pub(crate) struct BodyState<'a> {
    pub(crate) body: &'a Body,
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) acceleration: DVec3,
}

/// A belt's position and rotation at one instant, in a neighbourhood's coordinates.
#[derive(Clone, Copy)]
pub(crate) struct BeltState<'a> {
    pub(crate) belt: &'a Belt,
    pub(crate) centre: DVec3,
    /// Rotates the belt's own axes, in which its asteroids stay in place, into the neighbourhood's.
    pub(crate) rotation: DQuat,
}

impl<'a> BodyState<'a> {
    pub(super) fn new(body: &'a Body, kinematics: Kinematics) -> Self {
        let Kinematics { position, velocity, acceleration } = kinematics;
        Self { body, position, velocity, acceleration }
    }

    /// Locates a body that orbits this one.
    pub(crate) fn locate(&self, satellite: &'a Body, time: f64) -> Self {
        let Self { position, velocity, acceleration, .. } = *self;
        let orbit = satellite.orbit.as_ref().map(|orbit| orbit.at(time)).unwrap_or_default();
        Self::new(satellite, Kinematics { position, velocity, acceleration } + orbit)
    }

    /// Adds `by` metres to the position, to express it in another sector's coordinates.
    pub(crate) fn shifted(self, by: DVec3) -> Self {
        Self { position: self.position + by, ..self }
    }

    /// Converts a point from the neighbourhood's coordinates to the body's own turning axes.
    pub(crate) fn to_local(self, point: DVec3, time: f64) -> DVec3 {
        self.body.rotation(time).inverse() * (point - self.position)
    }

    /// The height of `point` above the body's radius, in metres.
    pub(crate) fn height_of(&self, point: DVec3) -> f64 {
        self.position.distance(point) - self.body.radius
    }

    /// The height of `point` above the ground or sea bed, in metres. For a body with no ground,
    /// this is the height above its radius.
    pub(crate) fn altitude_of(&self, point: DVec3, time: f64) -> f64 {
        let local = self.to_local(point, time);
        local.length() - self.body.ground_radius(local.normalize_or(DVec3::Y))
    }

    /// Metres from `point` down to the ground or the sea, whichever is higher.
    pub(crate) fn clearance_of(&self, point: DVec3, time: f64) -> f64 {
        let over_the_sea = if self.body.kind.has_sea() { self.height_of(point) } else { f64::MAX };
        self.altitude_of(point, time).min(over_the_sea)
    }

    /// The velocity of a point that moves and rotates with the ground.
    pub(crate) fn ground_velocity(&self, point: DVec3) -> DVec3 {
        self.velocity + self.body.angular_velocity().cross(point - self.position)
    }
}

impl BeltState<'_> {
    /// Converts a point from the neighbourhood's coordinates to the belt's own.
    pub(crate) fn to_local(self, point: DVec3) -> DVec3 {
        self.rotation.inverse() * (point - self.centre)
    }

    /// The distance in metres from the belt's edge to `point`. It is negative inside the belt.
    pub(crate) fn gap_to(&self, point: DVec3) -> f64 {
        self.belt.gap_from_star(point - self.centre)
    }

    /// The velocity of a point that rotates with the belt.
    pub(crate) fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.belt.angular_velocity().cross(point - self.centre)
    }
}
