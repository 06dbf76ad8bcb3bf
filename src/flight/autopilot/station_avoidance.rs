//! Keeps a ship that is on thrusters out of a station's way. A station is in orbit, so it runs down a ship that merely slows.

use glam::DVec3;

use crate::flight::{Flight, Surroundings};
use crate::universe::Station;

/// The distance to keep from a station's centre, in metres.
const CLEARANCE_M: f64 = Station::BOUND_M + 30.0;
/// A meeting that is further off than this many seconds is ignored.
const HORIZON_S: f64 = 10.0;
/// No station matters from further away than this.
const RANGE_M: f64 = 4e3;
/// The speed at which the ship steps aside, in m/s.
const SIDESTEP_SPEED: f64 = 40.0;

/// Returns the velocity to fly in place of `wanted`, if that or the ship's present one leads into a station. It keeps the
/// present speed towards the station, since any change might add to it, and steps aside.
pub(super) fn sidestep(flight: &Flight, here: &Surroundings, wanted: DVec3) -> Option<DVec3> {
    /// A ship that closes more slowly than this many m/s can change its course in time.
    const DRIFTING_SPEED: f64 = 5.0;
    let ship = &flight.ship;
    let station = flight.neighbourhood().station_within(
        RANGE_M,
        ship.position,
        &here.reference?,
        flight.time(),
    )?;
    let offset = ship.position - station.position;
    let way_past = |velocity: DVec3| {
        let seconds = -offset.dot(velocity) / velocity.length_squared();
        let miss = offset + velocity * seconds;
        let is_threat = seconds > 0.0 && seconds < HORIZON_S && miss.length() < CLEARANCE_M;
        is_threat.then(|| miss.normalize_or(velocity.normalize().any_orthonormal_vector()))
    };
    let present = ship.velocity - station.velocity;
    // The nearest point may be behind a cruising ship that is still among the station's parts.
    let is_passing_through = flight.is_cruising() && offset.length() < CLEARANCE_M;
    let aside = way_past(present)
        .or(offset.try_normalize().filter(|_| is_passing_through))
        .filter(|_| present.length() > DRIFTING_SPEED)
        .or_else(|| way_past(wanted - station.velocity))?;
    Some(ship.velocity + aside * (SIDESTEP_SPEED - present.dot(aside)).max(SIDESTEP_SPEED / 2.0))
}
