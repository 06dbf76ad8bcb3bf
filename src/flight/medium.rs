//! What air and sea do to a ship: drag and buoyancy.

use glam::DVec3;

use super::{HULL_RADIUS, Ship, Surroundings, TICK};
use crate::curve::ease64;

/// Deceleration over speed squared, per metre: in air of density 1, and under the sea.
const AIR_DRAG: f64 = 4e-4;
const SEA_DRAG: f64 = 0.05;
/// The share of its weight that the sea carries. Left alone the ship sinks, gently enough to land.
const BUOYANCY: f64 = 0.9;

/// The fluid around the ship.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Medium {
    /// Where 1 is a temperate world's at sea level.
    pub(crate) air_density: f64,
    /// The share of the hull that is under the sea.
    pub(crate) immersion: f64,
    /// The fluid turns with the ground.
    pub(crate) velocity: DVec3,
    pub(super) buoyancy: DVec3,
}

impl Medium {
    pub(crate) fn around(ship: &Ship, here: &Surroundings) -> Self {
        let Some(fix) = here.reference else { return Self::default() };
        let height = fix.height_of(ship.position);
        let immersion = match fix.body.kind.has_sea() {
            true => ease64(HULL_RADIUS, -HULL_RADIUS, height),
            false => 0.0,
        };
        Self {
            air_density: fix.body.air_density(fix.body.radius + height),
            immersion,
            velocity: fix.ground_velocity(ship.position),
            buoyancy: here.felt_gravity() * (-BUOYANCY * immersion),
        }
    }

    /// The velocity after a tick of drag. This is the exact solution, so no speed overshoots.
    pub(super) fn slow(&self, velocity: DVec3) -> DVec3 {
        let loss = self.loss_rate(velocity) * TICK;
        velocity - (velocity - self.velocity) * (loss / (1.0 + loss))
    }

    /// The acceleration that the fluid gives a ship at `velocity`.
    pub(super) fn push(&self, velocity: DVec3) -> DVec3 {
        self.buoyancy - (velocity - self.velocity) * self.loss_rate(velocity)
    }

    /// The share of its speed through the fluid that the ship is losing each second.
    fn loss_rate(&self, velocity: DVec3) -> f64 {
        (AIR_DRAG * self.air_density + SEA_DRAG * self.immersion) * velocity.distance(self.velocity)
    }
}
