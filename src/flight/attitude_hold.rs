//! The attitude holds and velocity matching: aids that work some of the controls, and leave the
//! rest to the pilot.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Controls, Flight, Fluid, Target, servo};

/// Below this speed in m/s, the direction of travel is too unsteady to hold.
const MIN_TRAVEL_SPEED: f64 = 0.3;

/// A direction that the nose is kept on. Saves store the variants by name, and tracks by their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum AttitudeHold {
    Prograde,
    Retrograde,
    Target,
    Level,
    /// Along what is left of the planned burn.
    Burn,
}

impl AttitudeHold {
    /// Returns the pilot's controls, with the turn input replaced by one that holds this direction.
    pub(crate) fn steer(
        self,
        flight: &Flight,
        target: Option<&Target>,
        controls: Controls,
    ) -> Controls {
        let (ship, here) = (&flight.ship, flight.surroundings());
        let up = here
            .reference
            .and_then(|reference| (ship.position - reference.position).try_normalize());
        let travel =
            Some(flight.velocity() - here.rest_velocity).filter(|v| v.length() > MIN_TRAVEL_SPEED);
        let forward = match self {
            Self::Prograde => travel,
            Self::Retrograde => travel.map(|travel| -travel),
            Self::Target => match here.port {
                // At a port, the useful direction is the way in.
                Some(port) => {
                    let turn = servo::turn_input_for(-port.outward(), port.axes * DVec3::Y, ship);
                    return Controls { turn, direct_turn: true, ..controls };
                }
                None => target.map(|target| target.pose(flight).position - ship.position),
            },
            Self::Burn => flight.burn().and_then(|burn| burn.remaining().try_normalize()),
            Self::Level => up.map(|up| ship.levelled(up) * DVec3::NEG_Z),
        };
        let turn =
            servo::turn_input_for(forward.unwrap_or(ship.nose()), up.unwrap_or_default(), ship);
        Controls { turn, direct_turn: true, ..controls }
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Prograde => "prograde",
            Self::Retrograde => "retrograde",
            Self::Target => "target",
            Self::Level => "level",
            Self::Burn => "burn",
        }
    }
}

/// Returns the pilot's controls, with the thrust replaced by one that matches the target's
/// velocity.
pub(crate) fn match_velocity(flight: &Flight, target: &Target, controls: Controls) -> Controls {
    let (ship, here) = (&flight.ship, flight.surroundings());
    let (velocity, medium) = (target.pose(flight).velocity, Fluid::around(ship, &here));
    controls.accelerating(servo::thrust_for(velocity, None, ship, &here, &medium))
}
