//! The camera that follows the ship from behind. It lags in a turn, so that the ship is seen to make it.

use glam::{DQuat, DVec3};

use crate::flight::Flight;

/// Metres from the ship, in the camera's axes, and radians by which it looks down.
const STATION: DVec3 = DVec3::new(0.0, 3.0, 11.5);
const DROOP: f64 = 0.2;
/// Seconds that it takes to follow a turn, and the most radians that it falls behind.
const LAG: f64 = 0.3;
const TETHER: f64 = 0.4;
/// Metres that it keeps over the ground.
const CLEARANCE: f64 = 1.5;

/// Where a frame is seen from.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint {
    /// Metres from the ship, in the sector's axes. Zero is the pilot's seat.
    pub(super) offset: DVec3,
    pub(crate) attitude: DQuat,
    /// Whether the cockpit frames the view.
    pub(crate) is_framed: bool,
}

/// The attitude that it has got to, and when.
#[derive(Clone, Copy, Default)]
pub(crate) struct Chase(Option<(DQuat, f64)>);

impl Viewpoint {
    pub(crate) fn cockpit(flight: &Flight) -> Self {
        Self { offset: DVec3::ZERO, attitude: flight.ship.attitude, is_framed: true }
    }
}

impl Chase {
    pub(crate) fn follow(&mut self, flight: &Flight) -> Viewpoint {
        let (ship, time) = (&flight.ship, flight.time());
        let (attitude, then) = self.0.unwrap_or((ship.attitude, time));
        let lagging = ship.attitude.slerp(attitude, (-(time - then).abs() / LAG).exp());
        let attitude = ship.attitude.rotate_towards(lagging, TETHER).normalize();
        self.0 = Some((attitude, time));

        let attitude = attitude * DQuat::from_rotation_x(-DROOP);
        let mut offset = attitude * STATION;
        if let Some(world) = flight.surroundings().reference {
            let up = (ship.position - world.position).normalize_or_zero();
            offset += up * (CLEARANCE - world.altitude_of(ship.position + offset, time)).max(0.0);
        }
        // Lifted over a hill, it must look down to keep the ship in the same place.
        let lift = DQuat::from_rotation_arc((attitude * STATION).normalize(), offset.normalize());
        Viewpoint { offset, attitude: lift * attitude, is_framed: false }
    }
}
