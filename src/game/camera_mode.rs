//! Whether the player sees from the cockpit or from behind the ship.

use crate::flight::Flight;
use crate::scene::{ChaseCamera, Viewpoint};

pub(super) enum CameraMode {
    Cockpit,
    Chase(ChaseCamera),
}

impl CameraMode {
    pub(super) fn new(is_chase: bool) -> Self {
        if is_chase { Self::Chase(ChaseCamera::default()) } else { Self::Cockpit }
    }

    pub(super) fn is_chase(&self) -> bool {
        matches!(self, Self::Chase(_))
    }

    /// Lets the chase camera follow the ship up to the flight's present time.
    pub(super) fn advance(&mut self, flight: &Flight) {
        if let Self::Chase(chase) = self {
            chase.advance(flight);
        }
    }

    pub(super) fn viewpoint(&self, flight: &Flight, is_motion_reduced: bool) -> Viewpoint {
        match self {
            Self::Cockpit => Viewpoint::cockpit(flight),
            // A new chase camera has no lag, so it does not swing in turns.
            Self::Chase(_) if is_motion_reduced => ChaseCamera::default().viewpoint(flight),
            Self::Chase(chase) => chase.viewpoint(flight),
        }
    }
}
