//! The cruise drive, which is the only invented physics in the game.
//!
//! The drive adds a velocity of its own along the nose. That velocity is proportional to the
//! distance to the nearest surface, so the ship slows by itself on arrival. While the drive runs,
//! it also damps the Newtonian velocity towards the local standard of rest, so the ship arrives in
//! the frame of whatever it approaches.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::servo::FLARE_DECELERATION;
use super::{Controls, Flight, Ship, Surroundings, TICK, Target};
use crate::universe::{Address, Body, BodyKind, BodyState, Neighbourhood, SECTOR_SIZE};

/// The top speed grows by this many m/s for each metre to the nearest surface.
const SPEED_PER_METRE: f64 = 0.48;
/// The top speed at a surface, in m/s.
const MIN_TOP_SPEED: f64 = 60.0;
/// The largest distance that counts towards the top speed, which is the one used in a void.
const MAX_DISTANCE_M: f64 = SECTOR_SIZE;
/// A belt never counts as nearer than this, so that the drive can cross one.
const MIN_BELT_DISTANCE_M: f64 = 15e3;

/// The rate, per second, at which the drive follows the nose and the throttle, and dies away when
/// off.
const RESPONSE_RATE: f64 = 5.0;
/// The rate, per second, at which the Newtonian velocity is damped towards rest.
pub(super) const REST_DAMPING_RATE: f64 = 2.5;
/// When the drive's speed dies away below this many m/s, it becomes exactly zero.
const STOP_SPEED: f64 = 0.01;

/// The drive runs only when the ship is at least this far above the highest peak.
const PEAK_CLEARANCE_M: f64 = 30.0;

/// The height, in body radii, at which the drive switches off in front of a world.
const WORLD_ARRIVAL_HEIGHT: f64 = 1.4;
/// The same in front of a star, and of a black hole or a pulsar.
const STAR_ARRIVAL_HEIGHT: f64 = 5.0;
const REMNANT_ARRIVAL_HEIGHT: f64 = 12.0;
/// The ship counts as heading for a body if its course passes within this many radii of the centre.
const AIM_TOLERANCE: f64 = 1.06;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct CruiseDrive {
    engaged: bool,
    velocity: DVec3,
}

impl CruiseDrive {
    pub(super) fn new(engaged: bool, velocity: DVec3) -> Self {
        Self { engaged, velocity }
    }

    /// Moves the ship by one tick of the drive. Returns the body at which it has arrived, if any.
    pub(super) fn drive(
        &mut self,
        ship: &mut Ship,
        controls: Controls,
        neighbourhood: &Neighbourhood,
        here: &Surroundings,
        time: f64,
    ) -> Option<Address> {
        if !self.engaged && self.velocity == DVec3::ZERO {
            return None;
        }
        let nearest = neighbourhood.nearest(ship.position, time);
        // Switching off on arrival is a pilot aid, so direct thrust bypasses it like the other
        // aids.
        let may_switch_off = self.engaged && !controls.direct_thrust;
        let arrived = nearest.filter(|state| may_switch_off && has_arrived(ship, state, here));
        self.engaged &= arrived.is_none() && !controls.brake;

        let top_speed = top_speed(ship.position, nearest, neighbourhood, time);
        let is_active = self.is_driving(ship, controls, here);
        let wanted = if is_active { controls.throttle() * top_speed } else { 0.0 };
        self.velocity = self
            .velocity
            .lerp(ship.nose() * wanted, RESPONSE_RATE * TICK)
            .clamp_length_max(top_speed);
        if is_active {
            ship.velocity = ship.velocity.lerp(here.rest_velocity, REST_DAMPING_RATE * TICK)
                - here.felt_gravity() * TICK;
        } else if self.velocity.length() < STOP_SPEED {
            self.velocity = DVec3::ZERO;
        }
        ship.position += self.velocity * TICK;
        arrived.map(|state| state.body.address)
    }

    /// Whether the drive is moving the ship. With the throttle closed, or below the peaks, the
    /// thrusters move it instead.
    pub(super) fn is_driving(&self, ship: &Ship, controls: Controls, here: &Surroundings) -> bool {
        self.engaged && controls.throttle() > 0.0 && is_above_the_peaks(ship, here)
    }

    pub(super) fn engage(&mut self, engaged: bool) {
        self.engaged = engaged;
    }

    /// Sets the drive's velocity to zero at once, without switching the drive off.
    pub(super) fn halt(&mut self) {
        self.velocity = DVec3::ZERO;
    }

    pub(super) fn is_engaged(&self) -> bool {
        self.engaged
    }

    pub(super) fn velocity(&self) -> DVec3 {
        self.velocity
    }
}

/// The height in metres at which the drive switches off in front of a body.
pub(crate) fn arrival_height(body: &Body) -> f64 {
    body.radius
        * match body.kind {
            BodyKind::Star => STAR_ARRIVAL_HEIGHT,
            BodyKind::BlackHole | BodyKind::Pulsar => REMNANT_ARRIVAL_HEIGHT,
            _ => WORLD_ARRIVAL_HEIGHT,
        }
}

/// The body that the ship faces from so near that the drive would switch off at once.
pub(crate) fn body_blocking_cruise(flight: &Flight) -> Option<&Body> {
    let nearest = flight.nearest()?;
    has_arrived(&flight.ship, &nearest, &flight.surroundings()).then_some(nearest.body)
}

/// Estimates the seconds that a cruise straight to the target takes at full throttle. The speed grows
/// exponentially as the ship leaves what is near, levels off in a void, and falls again on arrival.
pub(crate) fn cruise_seconds(flight: &Flight, target: &Target) -> f64 {
    /// The drive is of no more use this near to a spot.
    const SPOT_ARRIVAL_M: f64 = 500.0;
    let (range, end) =
        (target.range(flight), target.as_body().map_or(SPOT_ARRIVAL_M, arrival_height));
    // Each of these is a distance to the nearest surface, which sets the speed.
    let start = top_speed_of(flight) / SPEED_PER_METRE;
    let peak = ((range + start) / 2.0).min(MAX_DISTANCE_M).max(start);
    let level = (range + start - 2.0 * peak).max(0.0);
    ((peak / start).ln() + level / peak + (peak.min(range) / end).max(1.0).ln()) / SPEED_PER_METRE
}

/// The drive's top speed in m/s where the ship is now.
pub(super) fn top_speed_of(flight: &Flight) -> f64 {
    top_speed(flight.ship.position, flight.nearest(), flight.neighbourhood(), flight.time())
}

/// The drive's top speed in m/s at `point`, given the body that is `nearest` to that point.
fn top_speed(
    point: DVec3,
    nearest: Option<BodyState>,
    neighbourhood: &Neighbourhood,
    time: f64,
) -> f64 {
    let belt = neighbourhood.belt_near(point, time);
    let to_belt = belt.map_or(MAX_DISTANCE_M, |belt| belt.gap_to(point).max(MIN_BELT_DISTANCE_M));
    let to_body = nearest.map_or(MAX_DISTANCE_M, |state| {
        state.position.distance(point) - state.body.max_surface_radius()
    });
    MIN_TOP_SPEED + SPEED_PER_METRE * to_body.min(to_belt).clamp(0.0, MAX_DISTANCE_M)
}

/// Whether the ship is high enough for the drive to run.
pub(super) fn is_above_the_peaks(ship: &Ship, here: &Surroundings) -> bool {
    let is_clear = |state: BodyState| {
        state.position.distance(ship.position) > state.body.max_surface_radius() + PEAK_CLEARANCE_M
    };
    here.reference.is_none_or(is_clear)
}

/// Whether the drive should switch off in front of this body. It stays on while the ship is falling
/// faster than the thrusters could stop it.
fn has_arrived(ship: &Ship, state: &BodyState, here: &Surroundings) -> bool {
    let (inward, height) = (state.position - ship.position, state.height_of(ship.position));
    let falling = (ship.velocity - here.rest_velocity).dot(inward.normalize_or_zero()).max(0.0);
    height < arrival_height(state.body)
        && inward.dot(ship.nose()) > 0.0
        && inward.cross(ship.nose()).length() < AIM_TOLERANCE * state.body.radius
        && falling * falling < FLARE_DECELERATION * height.max(PEAK_CLEARANCE_M)
}
