//! Feeling for the ground ahead, which is how assist and the autopilot keep off it.

use glam::DVec3;

use super::servo::LAG;
use super::{Flight, HULL_RADIUS};
use crate::lanes::LANES;
use crate::universe::Fix;

/// The deceleration that a descent is planned with, in m/s²: well within the thrusters on any world.
pub(super) const FLARE: f64 = 10.0;

/// Seconds ahead at which the ground is felt for.
const AHEAD: [f64; LANES] =
    [0.0, 0.12, 0.25, 0.4, 0.55, 0.7, 0.9, 1.1, 1.3, 1.55, 1.8, 2.1, 2.4, 2.7, 3.1, 3.6];
/// Radii over a gas giant below which the ship is not taken. Any lower, its clouds are a blank.
const GIANT_FLOOR: f64 = 0.025;

/// Seconds allowed for sinking to the floor, and for climbing to it, beyond a feeler's own.
const SINK_TIME: f64 = 2.0;
const CLIMB_TIME: f64 = 0.4;
/// The share of the time to a hill in which to climb it. With all of it, the climb is always late.
const CLIMB_SHARE: f64 = 0.65;
/// In m/s: ground that calls for a faster climb than this slows the ship instead.
const STEEPEST_CLIMB: f64 = 22.0;

/// Metres between the hull and the ground at each moment ahead, were the ship to fly on level.
pub(super) struct Feelers([f64; LANES]);

impl Feelers {
    /// `velocity` is level, and relative to the ground.
    pub(super) fn along(velocity: DVec3, flight: &Flight, world: &Fix) -> Self {
        /// Radii above the highest peak beyond which the peaks may stand for the ground.
        const FAR_ABOVE: f64 = 0.06;
        let body = world.body;
        let outward = flight.ship.position - world.position;
        let hull = outward.length() - HULL_RADIUS;
        if !body.is_solid() {
            return Self([hull - (1.0 + GIANT_FLOOR) * body.radius; LANES]);
        }
        if hull > body.summit() + FAR_ABOVE * body.radius {
            return Self([hull - body.summit(); LANES]);
        }
        let to_local = body.rotation(flight.time()).inverse();
        let (here, velocity) = (to_local * outward, to_local * velocity);
        let grounds = body.ground_radii(AHEAD.map(|ahead| (here + velocity * ahead).normalize()));
        Self(grounds.map(|ground| hull - ground))
    }

    /// The lowest rate of climb that keeps `floor` metres clear of all the ground ahead.
    pub(super) fn least_rise(&self, floor: f64) -> f64 {
        let rises = self.readings().map(|(ahead, room)| slowest_rise(room - floor, ahead));
        rises.fold(f64::MIN, f64::max)
    }

    /// Each moment ahead in seconds, with its clearance.
    pub(super) fn readings(&self) -> impl Iterator<Item = (f64, f64)> {
        AHEAD.into_iter().zip(self.0)
    }
}

/// The lowest safe rate of climb, negative for a descent, with `room` metres to spare in `seconds`.
pub(super) fn slowest_rise(room: f64, seconds: f64) -> f64 {
    if room < 0.0 {
        -room / ((seconds - LAG).max(0.0) * CLIMB_SHARE + CLIMB_TIME)
    } else {
        -(room / (seconds / 2.0 + SINK_TIME)).min((FLARE * room).sqrt())
    }
}

/// The share of its level speed that a ship may keep while the ground asks for this rate of climb.
pub(super) fn share_while_climbing(rise: f64) -> f64 {
    let share = STEEPEST_CLIMB / rise.max(STEEPEST_CLIMB);
    share * share
}
