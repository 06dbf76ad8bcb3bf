//! How soon the ship will be in trouble: when to brake, and how fast time may be let run.

use super::feelers::Feelers;
use super::servo::{LAG, VERTICAL_SHARE};
use super::ship::THRUSTER;
use super::{Conic, Fate, Flight, HULL_RADIUS, Status, TICK, is_low};
use crate::universe::{Fix, Kind};

pub(crate) const TOP_WARP: u32 = 1000;
/// The most under way with an engine firing, or among mountains or asteroids; and in a hover.
pub(crate) const BUSY_WARP: u32 = 10;
const HOVER_WARP: u32 = 100;
/// Seconds of real time that a warp leaves before the ship could meet anything.
const WARNING: f64 = 3.0;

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
    let is_low = here.reference.is_some_and(|fix| is_low(ship, &fix)) && !is_in_orbit(flight);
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

fn is_in_orbit(flight: &Flight) -> bool {
    let reference = flight.surroundings().reference;
    reference.is_some_and(|fix| Conic::new(&flight.ship, &fix).fate(fix.body) == Fate::Orbit)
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
    let outward = ship.position - fix.position;
    let up = outward.normalize_or_zero();
    let velocity = ship.velocity - flight.surroundings().rest_velocity;
    let (sinking, level) = (-velocity.dot(up), velocity.reject_from_normalized(up));
    let feelers = Feelers::along(level, flight, &fix);

    // A star outweighs the thrusters near its surface, so the ship must stop well above that.
    let strength = VERTICAL_SHARE * THRUSTER;
    let floor = fix.body.radius.max((2.0 * fix.body.mu / strength).sqrt() * f64::from(is_star));
    let braking = strength - fix.body.mu / (floor * floor);
    let is_afloat = fix.body.kind.has_sea() && outward.length() > floor;
    let surface =
        if is_star || is_afloat { outward.length() - floor - HULL_RADIUS } else { f64::MAX };
    let room = feelers.readings().next()?.1.min(surface);

    // The ship is taken to fall freely until the brake comes on.
    let pull = fix.body.mu / (outward.length() * floor).max(floor * floor);
    let lag = sinking.max(0.0) * LAG;
    let fastest =
        (braking * (sinking * sinking + 2.0 * pull * (room - lag)) / (braking + pull)).max(0.0);
    let falling = (sinking > GENTLE).then(|| (fastest.sqrt() - sinking) / pull);
    let hill = feelers.readings().find(|(ahead, room)| *room < sinking * ahead);
    let hill = hill.filter(|_| level.length() > GENTLE);
    let flying = hill.map(|(ahead, _)| ahead - level.length() / (2.0 * braking) - LAG);
    falling.into_iter().chain(flying).reduce(f64::min)
}
