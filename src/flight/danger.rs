//! How soon the ship will be in trouble: when to brake, and how fast time may be let run.

use super::feelers::Feelers;
use super::servo::{LAG, VERTICAL_SHARE};
use super::ship::THRUSTER;
use super::{Conic, Fate, Flight, HULL_RADIUS, Status, TICK, is_low};
use crate::universe::{Body, Fix, Kind};

pub(crate) const TOP_WARP: u32 = 1000;
/// The most under way with an engine firing, or among mountains or asteroids; and in a hover.
pub(crate) const BUSY_WARP: u32 = 10;
const HOVER_WARP: u32 = 100;
/// Seconds of real time that a warp leaves before the ship could meet anything.
const WARNING: f64 = 3.0;

/// In m/s²: what the brake can put against a fall.
const STRENGTH: f64 = VERTICAL_SHARE * THRUSTER;
/// In m/s: a slower meeting with the ground needs no braking.
const GENTLE: f64 = 7.0;

/// The most ticks that may now be flown in the real time of one.
pub(crate) fn warp_limit(flight: &Flight) -> u32 {
    if flight.status() != Status::Flying {
        return TOP_WARP;
    }
    let (ship, here) = (&flight.ship, flight.surroundings());
    let speed = flight.velocity().distance(here.rest_velocity);
    let is_moving = speed > 1.0;
    let is_burning = flight.is_cruising() || flight.burn().length() > 0.0;
    let is_low = here.reference.is_some_and(|fix| is_low(ship, &fix)) && !flight.is_in_orbit();
    let busy = match (is_burning || is_low, is_moving) {
        (true, true) => BUSY_WARP,
        (true, false) => HOVER_WARP,
        (false, _) => TOP_WARP,
    };

    let belt = flight.locale().belt_near(ship.position, flight.time()).filter(|_| is_moving);
    let to_belt = belt.map(|belt| {
        let speed = flight.velocity().distance(belt.velocity_at(ship.position));
        (belt.gap_to(ship.position) / speed).max(WARNING * f64::from(BUSY_WARP))
    });
    // An engine that fires by itself is assist or the drive, which is already seeing to the fall.
    let is_minded = is_burning && (flight.assist || !is_moving || flight.is_cruising());
    let to_body = flight.nearest().filter(|_| !is_minded).map(|fix| seconds_clear_of(flight, &fix));
    let seconds = to_belt.into_iter().chain(to_body).fold(f64::MAX, f64::min);
    ((seconds / WARNING) as u32).clamp(1, busy)
}

/// No more than the seconds for which a coasting ship will stay off the nearest body.
fn seconds_clear_of(flight: &Flight, fix: &Fix) -> f64 {
    let ship = &flight.ship;
    let (outward, velocity) = (ship.position - fix.position, ship.velocity - fix.velocity);
    let room = (outward.length() - fix.body.summit()).max(0.0);
    match Conic::new(ship, fix).fate(fix.body) {
        Fate::Orbit => f64::MAX,
        // It misses this one, but must not be carried so far in one tick of real time as to meet another.
        Fate::Escape => room / velocity.length() * WARNING / (4.0 * TICK),
        Fate::Graze | Fate::Impact => {
            let falling = -velocity.dot(outward) / outward.length();
            let pull = fix.body.mu / (outward.length() * fix.body.radius);
            ((falling * falling + 2.0 * pull * room).sqrt() - falling) / pull
        }
    }
}

/// Seconds until it is too late to brake, if the ship is on course to hit what it is near and
/// assist is not going to stop it.
pub(crate) fn seconds_to_brake(flight: &Flight) -> Option<f64> {
    let (ship, fix) = (&flight.ship, flight.nearest()?);
    let is_star = fix.body.kind == Kind::Star;
    let is_minded = flight.is_cruising() || (flight.assist && !is_star);
    if flight.status() != Status::Flying || is_minded || Conic::new(ship, &fix).clears(fix.body) {
        return None;
    }
    let up = (ship.position - fix.position).normalize_or_zero();
    let velocity = ship.velocity - flight.surroundings().rest_velocity;
    let (sinking, level) = (-velocity.dot(up), velocity.reject_from_normalized(up));
    let feelers = Feelers::along(level, flight, &fix);
    let floor = lowest_hover(fix.body);
    let braking = STRENGTH - fix.body.mu / (floor * floor);

    let distance = fix.position.distance(ship.position);
    let is_over_a_surface = is_star || (fix.body.kind.has_sea() && distance > floor);
    let room = if is_over_a_surface { distance - floor - HULL_RADIUS } else { f64::MAX };
    let room = room.min(feelers.readings().next()?.1) - sinking * LAG;
    let pull = fix.body.mu / (distance.max(floor) * floor);
    let falling = (sinking > GENTLE).then(|| seconds_of_free_fall(sinking, room, pull, braking));

    let hill = feelers.readings().find(|(ahead, room)| *room < sinking * ahead);
    let stopping = level.length() / (2.0 * braking) + LAG;
    let flying = hill.filter(|_| level.length() > GENTLE).map(|(ahead, _)| ahead - stopping);
    falling.into_iter().chain(flying).reduce(f64::min)
}

/// Metres from its centre: a body's radius, or for a star where its pull is half the thrusters'.
pub(super) fn lowest_hover(body: &Body) -> f64 {
    body.radius.max((2.0 * body.mu / STRENGTH).sqrt())
}

/// How long a ship may go on falling under this `pull`, if `braking` is then to stop it within `room`.
fn seconds_of_free_fall(sinking: f64, room: f64, pull: f64, braking: f64) -> f64 {
    let fastest_squared = braking * (sinking * sinking + 2.0 * pull * room) / (braking + pull);
    (fastest_squared.max(0.0).sqrt() - sinking) / pull
}
