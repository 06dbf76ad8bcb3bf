//! The path that a ship would follow if one body alone pulled it.

use super::Ship;
use crate::universe::{Body, Fix};

pub(super) struct Conic {
    /// The least distance from the body's centre.
    periapsis: f64,
    eccentricity: f64,
}

impl Conic {
    pub(super) fn new(ship: &Ship, fix: &Fix) -> Self {
        let (outward, velocity) = (ship.position - fix.position, ship.velocity - fix.velocity);
        let momentum = outward.cross(velocity);
        let eccentricity =
            (velocity.cross(momentum) / fix.body.mu - outward.normalize_or_zero()).length();
        Self {
            periapsis: momentum.length_squared() / (fix.body.mu * (1.0 + eccentricity)),
            eccentricity,
        }
    }

    /// Whether it passes above the body's air and its peaks.
    pub(super) fn clears(&self, body: &Body) -> bool {
        self.periapsis > if body.pressure.is_some() { body.air_top() } else { body.summit() }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.eccentricity < 1.0
    }
}
