//! The `auto` camera's choice of shots.

use super::CameraKind::{self, Chase, Cockpit, Flyby, Orbit, Target};
use crate::flight::Status;
use crate::sim::Simulation;

/// The length of a shot, in real seconds.
pub(super) const SHOT_SECONDS: f64 = 5.0;

/// The camera for the shot with this number, which starts now.
///
/// Even shots look ahead from the ship and odd ones look at it, so a moving ship is never shown in the same
/// way twice running.
pub(super) fn choose(sim: &Simulation, number: u64) -> CameraKind {
    /// Below this many m/s, the ship is not going anywhere.
    const SLOW: f64 = 3.0;
    /// The cosine of the angle from the nose within which a target counts as ahead.
    const AHEAD: f64 = 0.8;
    /// The sine of the angular radius above which a world is worth keeping in view.
    const PROMINENT: f64 = 0.01;
    /// Below this altitude, the ground is near enough to show a ship's speed.
    const SKIMMING_M: f64 = 150.0;
    let (flight, here) = (sim.flight(), sim.flight().surroundings());
    let ship = &flight.ship;
    let is_target_ahead = sim.target().is_some_and(|target| {
        (target.pose(flight).position - ship.position).normalize_or_zero().dot(ship.nose()) > AHEAD
    });
    let is_world_prominent = flight.nearest().is_some_and(|world| {
        world.body.radius > PROMINENT * world.position.distance(ship.position)
    });
    let is_skimming = here
        .reference
        .is_some_and(|world| world.altitude_of(ship.position, flight.time()) < SKIMMING_M);
    let shots = if flight.status() != Status::Flying {
        [Orbit, Flyby, Orbit, Flyby]
    } else if flight.speed() < SLOW {
        [Chase, Orbit, Cockpit, Orbit]
    } else if is_skimming {
        [Chase, Flyby, Cockpit, Flyby]
    } else if is_world_prominent {
        [Chase, Target, Chase, Orbit]
    } else if is_target_ahead {
        [Chase, Target, Cockpit, Flyby]
    } else {
        [Chase, Flyby, Chase, Orbit]
    };
    shots[number as usize % shots.len()]
}
