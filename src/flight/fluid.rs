//! Drag and buoyancy from the air and the sea.

use glam::DVec3;

use super::{HULL_RADIUS, Ship, Surroundings, TICK};
use crate::math::smoothstep64;

/// The deceleration divided by the speed squared, per metre, in air of density 1.
const AIR_DRAG: f64 = 4e-4;
/// The deceleration divided by the speed squared, per metre, under the sea.
const SEA_DRAG: f64 = 0.05;
/// The fraction of the ship's weight that the sea supports. Left alone, the ship sinks gently
/// enough to land.
const BUOYANCY: f64 = 0.9;

/// The fluid around the ship.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fluid {
    /// The density of the air, where 1 is a temperate world's at sea level.
    pub(crate) air_density: f64,
    /// The fraction of the hull that is under the sea.
    pub(crate) immersion: f64,
    /// The velocity of the fluid, which rotates with the ground.
    pub(crate) velocity: DVec3,
    pub(super) buoyancy: DVec3,
}

impl Fluid {
    pub(crate) fn around(ship: &Ship, here: &Surroundings) -> Self {
        let Some(world) = here.reference else { return Self::default() };
        let height = world.height_of(ship.position);
        let immersion = match world.body.kind.has_sea() {
            true => smoothstep64(HULL_RADIUS, -HULL_RADIUS, height),
            false => 0.0,
        };
        Self {
            air_density: world.body.air_density(world.body.radius + height),
            immersion,
            velocity: world.ground_velocity(ship.position),
            buoyancy: here.felt_gravity() * (-BUOYANCY * immersion),
        }
    }

    /// Returns the velocity after one tick of drag. This is the exact solution, so it does not
    /// overshoot at any speed.
    pub(super) fn apply_drag(&self, velocity: DVec3) -> DVec3 {
        let loss = self.loss_rate(velocity) * TICK;
        velocity - (velocity - self.velocity) * (loss / (1.0 + loss))
    }

    /// The acceleration that the fluid gives a ship at `velocity`.
    pub(super) fn acceleration(&self, velocity: DVec3) -> DVec3 {
        self.buoyancy - (velocity - self.velocity) * self.loss_rate(velocity)
    }

    /// The deceleration at a speed through the fluid, in m/s².
    pub(super) fn drag_at(&self, speed: f64) -> f64 {
        self.loss_rate(self.velocity + DVec3::X * speed) * speed
    }

    /// The fraction of its speed through the fluid that the ship loses each second.
    fn loss_rate(&self, velocity: DVec3) -> f64 {
        (AIR_DRAG * self.air_density + SEA_DRAG * self.immersion) * velocity.distance(self.velocity)
    }
}
