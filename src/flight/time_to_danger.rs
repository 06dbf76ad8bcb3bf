//! Estimates how soon the ship could hit something, which decides when to brake and how far time
//! may be warped.

use super::servo::{LAG_S, VERTICAL_THRUST_FRACTION};
use super::ship::THRUSTER;
use super::terrain_lookahead::TerrainLookahead;
use super::{Conic, ConicOutcome, Flight, HULL_RADIUS, Status, TICK};
use crate::universe::{Body, BodyState};

pub(crate) const MAX_WARP: u32 = 1000;
/// The highest warp while the ship is moving with an engine firing, or among mountains or
/// asteroids.
pub(crate) const MANOEUVRE_WARP: u32 = 10;
/// The highest warp while the ship hovers.
const HOVER_WARP: u32 = 100;
/// A warp always leaves this much real time before the ship could hit anything.
const WARNING_TIME_S: f64 = 3.0;

/// A warp ends this long before a planned burn, which is time enough to turn the ship round.
const BURN_NOTICE_S: f64 = 7.0;
/// It falls so as to leave this much real time until then.
const BURN_WARNING_TIME_S: f64 = 0.4;
/// The acceleration that the brake can apply against a fall, in m/s².
const BRAKE_ACCELERATION: f64 = VERTICAL_THRUST_FRACTION * THRUSTER;
/// A ship that meets the ground more slowly than this many m/s needs no braking.
const SAFE_CONTACT_SPEED: f64 = 7.0;

/// The highest time warp that is safe now, as ticks flown in the real time of one tick.
pub(crate) fn warp_limit(flight: &Flight) -> u32 {
    if flight.race().is_some_and(|race| race.next_gate().is_some()) {
        return 1;
    }
    if flight.status() != Status::Flying {
        return MAX_WARP;
    }
    let (ship, here) = (&flight.ship, flight.surroundings());
    let is_moving = flight.velocity().distance(here.rest_velocity) > 1.0;
    if here.port.is_some() && is_moving {
        return 1;
    }
    let is_burning = flight.is_cruising() || flight.thrust_fraction().length() > 0.0;
    let is_low = flight.is_low() && !flight.is_in_orbit();
    let max_warp = match (is_burning || is_low, is_moving) {
        (true, true) => MANOEUVRE_WARP,
        (true, false) => HOVER_WARP,
        (false, _) => MAX_WARP,
    };

    let belt = flight.neighbourhood().belt_near(ship.position, flight.time()).filter(|_| is_moving);
    let to_belt = belt.map(|belt| {
        let speed = flight.velocity().distance(belt.velocity_at(ship.position));
        (belt.gap_to(ship.position) / speed).max(WARNING_TIME_S * f64::from(MANOEUVRE_WARP))
    });
    // An engine that fires without the pilot belongs to assist or the drive, which will stop the
    // fall.
    let is_protected = is_burning && (flight.is_guarded() || !is_moving || flight.is_cruising());
    let to_body =
        flight.nearest().filter(|_| !is_protected).map(|state| seconds_clear_of(flight, &state));
    let seconds = to_belt.into_iter().chain(to_body).fold(f64::MAX, f64::min);
    let to_burn =
        flight.burn().map_or(f64::MAX, |burn| burn.start() - flight.time() - BURN_NOTICE_S);
    ((seconds / WARNING_TIME_S).min(to_burn / BURN_WARNING_TIME_S) as u32).clamp(1, max_warp)
}

/// A lower bound on the seconds for which a coasting ship will stay clear of the nearest body.
fn seconds_clear_of(flight: &Flight, state: &BodyState) -> f64 {
    let ship = &flight.ship;
    let (outward, velocity) = (ship.position - state.position, ship.velocity - state.velocity);
    let clearance = (outward.length() - state.body.max_surface_radius()).max(0.0);
    match Conic::new(ship, state).outcome(state.body) {
        ConicOutcome::Orbit => f64::MAX,
        // The ship misses this body, but one tick of real time must not carry it far enough to hit
        // another.
        ConicOutcome::Escape => clearance / velocity.length() * WARNING_TIME_S / (4.0 * TICK),
        ConicOutcome::Graze | ConicOutcome::Impact => {
            let falling = -velocity.dot(outward) / outward.length();
            let pull = state.body.mu / (outward.length() * state.body.radius);
            ((falling * falling + 2.0 * pull * clearance).sqrt() - falling) / pull
        }
    }
}

/// The seconds until it is too late to brake. Returns `None` unless the ship is on course to hit
/// the nearest body with assist off, or a star in any mode. In sport mode the pilot turns away instead of braking.
pub(crate) fn seconds_to_brake(flight: &Flight) -> Option<f64> {
    let (ship, state) = (&flight.ship, flight.nearest()?);
    let is_star = state.body.kind.is_stellar();
    let is_protected = flight.is_cruising() || (!flight.assist.is_off() && !is_star);
    if flight.status() != Status::Flying
        || is_protected
        || Conic::new(ship, &state).clears(state.body)
    {
        return None;
    }
    let up = (ship.position - state.position).normalize_or_zero();
    let velocity = ship.velocity - flight.surroundings().rest_velocity;
    let (sinking, horizontal) = (-velocity.dot(up), velocity.reject_from_normalized(up));
    let probe = TerrainLookahead::along(horizontal, flight, &state);
    let floor = min_hover_distance(state.body);
    let braking = BRAKE_ACCELERATION - state.body.mu / (floor * floor);

    let distance = state.position.distance(ship.position);
    let is_over_a_surface = is_star || (state.body.kind.has_sea() && distance > floor);
    let clearance = if is_over_a_surface { distance - floor - HULL_RADIUS } else { f64::MAX };
    let clearance = clearance.min(probe.readings().next()?.1) - sinking * LAG_S;
    let pull = state.body.mu / (distance.max(floor) * floor);
    let falling = (sinking > SAFE_CONTACT_SPEED)
        .then(|| seconds_of_free_fall(sinking, clearance, pull, braking));

    let hill = probe.readings().find(|(ahead, clearance)| *clearance < sinking * ahead);
    let stopping = horizontal.length() / (2.0 * braking) + LAG_S;
    let flying = hill
        .filter(|_| horizontal.length() > SAFE_CONTACT_SPEED)
        .map(|(ahead, _)| ahead - stopping);
    falling.into_iter().chain(flying).reduce(f64::min)
}

/// The least distance in metres from a body's centre at which the ship can hover. This is the
/// body's radius, or for a star the distance where gravity is half of [`BRAKE_ACCELERATION`].
pub(crate) fn min_hover_distance(body: &Body) -> f64 {
    body.radius.max((2.0 * body.mu / BRAKE_ACCELERATION).sqrt())
}

/// The seconds for which a ship may keep falling under `pull`, if `braking` is then to stop it
/// within `clearance` metres.
fn seconds_of_free_fall(sinking: f64, clearance: f64, pull: f64, braking: f64) -> f64 {
    let fastest_squared = braking * (sinking * sinking + 2.0 * pull * clearance) / (braking + pull);
    (fastest_squared.max(0.0).sqrt() - sinking) / pull
}
