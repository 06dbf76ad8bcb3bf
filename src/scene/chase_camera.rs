//! The camera that follows a ship from behind. It lags in a turn, so that the ship is seen turning.

use glam::{DQuat, DVec3};

use super::Viewpoint;
use crate::flight::Flight;

/// The camera's position in metres from the ship, in the camera's own axes.
const OFFSET_M: DVec3 = DVec3::new(0.0, 3.0, 11.5);
const PITCH_DOWN_RAD: f64 = 0.2;
/// The time constant with which the camera follows a turn.
const LAG_S: f64 = 0.3;
const MAX_LAG_RAD: f64 = 0.4;
const GROUND_CLEARANCE_M: f64 = 1.5;

/// The chase camera. Until it is first advanced, it sits squarely behind the ship.
#[derive(Clone, Copy, Default)]
pub(crate) struct ChaseCamera {
    /// The smoothed copy of the ship's attitude, as of the last advance.
    attitude: Option<DQuat>,
    /// The flight's time at the last advance, in seconds.
    time: f64,
}

impl ChaseCamera {
    /// Lets the camera catch up with the ship. Call this after each tick of the flight.
    pub(crate) fn advance(&mut self, flight: &Flight) {
        *self = Self { attitude: Some(self.smoothed_attitude(flight)), time: flight.time() };
    }

    pub(crate) fn viewpoint(&self, flight: &Flight) -> Viewpoint {
        let attitude = self.smoothed_attitude(flight) * DQuat::from_rotation_x(-PITCH_DOWN_RAD);
        let (ship, mut offset) = (&flight.ship, attitude * OFFSET_M);
        if let Some(world) = flight.surroundings().reference {
            let up = (ship.position - world.position).normalize_or_zero();
            let altitude = world.altitude_of(ship.position + offset, flight.time());
            offset += up * (GROUND_CLEARANCE_M - altitude).max(0.0);
        }
        // A camera that was lifted over a hill must look down to keep the ship in the same place.
        let tilt = DQuat::from_rotation_arc((attitude * OFFSET_M).normalize(), offset.normalize());
        Viewpoint { offset, attitude: tilt * attitude, has_cockpit: false }
    }

    fn smoothed_attitude(&self, flight: &Flight) -> DQuat {
        let target = flight.ship.attitude;
        let remaining = (-(flight.time() - self.time).abs() / LAG_S).exp();
        let lagging = self.attitude.map_or(target, |last| target.slerp(last, remaining));
        target.rotate_towards(lagging, MAX_LAG_RAD).normalize()
    }
}
