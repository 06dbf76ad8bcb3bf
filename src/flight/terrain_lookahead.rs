//! Samples the ground ahead of the ship, so that assist and the autopilot can stay clear of it.

use glam::DVec3;

use super::servo::LAG_S;
use super::{Flight, HULL_RADIUS};
use crate::math::simd::LANES;
use crate::universe::BodyState;

/// The deceleration that descents are planned with, in m/s². It is well within the thrusters' power
/// on any world.
pub(super) const FLARE_DECELERATION: f64 = 10.0;

/// The times ahead of the ship at which the ground is sampled.
const LOOKAHEAD_S: [f64; LANES] =
    [0.0, 0.12, 0.25, 0.4, 0.55, 0.7, 0.9, 1.1, 1.3, 1.55, 1.8, 2.1, 2.4, 2.7, 3.1, 3.6];
/// The lowest height over a gas giant that the ship is taken to, in body radii. From any lower, the
/// clouds show no detail.
const GIANT_MIN_HEIGHT: f64 = 0.025;

/// The time allowed for sinking to the wanted clearance, in addition to a sample's lookahead.
const SINK_TIME_S: f64 = 2.0;
/// The time allowed for climbing to the wanted clearance, in addition to a sample's lookahead.
const CLIMB_TIME_S: f64 = 0.4;
/// The fraction of the time to a hill in which the ship aims to climb it. If the whole time were
/// used, the climb would always finish late.
const CLIMB_TIME_FRACTION: f64 = 0.65;
/// Where the ground calls for a faster climb than this many m/s, the ship also slows down.
const MAX_CLIMB_RATE: f64 = 22.0;

/// The clearance in metres between the hull and the ground at each time ahead, if the ship flew on
/// level.
pub(super) struct TerrainLookahead([f64; LANES]);

impl TerrainLookahead {
    /// Samples the ground along `velocity`, which is horizontal and relative to the ground.
    pub(super) fn along(velocity: DVec3, flight: &Flight, world: &BodyState) -> Self {
        /// From this many radii above the highest peak, the ground is taken to be at the peak's
        /// height and is not sampled.
        const FAR_ABOVE: f64 = 0.06;
        let body = world.body;
        let outward = flight.ship.position - world.position;
        let hull = outward.length() - HULL_RADIUS;
        if !body.is_solid() {
            return Self([hull - (1.0 + GIANT_MIN_HEIGHT) * body.radius; LANES]);
        }
        if hull > body.max_surface_radius() + FAR_ABOVE * body.radius {
            return Self([hull - body.max_surface_radius(); LANES]);
        }
        let to_local = body.rotation(flight.time()).inverse();
        let (here, velocity) = (to_local * outward, to_local * velocity);
        let grounds =
            body.ground_radii(LOOKAHEAD_S.map(|ahead| (here + velocity * ahead).normalize()));
        Self(grounds.map(|ground| hull - ground))
    }

    /// The lowest rate of climb, in m/s, that stays `floor` metres clear of all the ground ahead.
    pub(super) fn min_climb_rate(&self, floor: f64) -> f64 {
        let climb_rates =
            self.readings().map(|(ahead, clearance)| safe_climb_rate(clearance - floor, ahead));
        climb_rates.fold(f64::MIN, f64::max)
    }

    /// Iterates over the samples, as pairs of seconds ahead and metres of clearance.
    pub(super) fn readings(&self) -> impl Iterator<Item = (f64, f64)> {
        LOOKAHEAD_S.into_iter().zip(self.0)
    }
}

/// The lowest safe rate of climb in m/s, which is negative for a descent, given `clearance` metres
/// to spare at `seconds` ahead.
pub(super) fn safe_climb_rate(clearance: f64, seconds: f64) -> f64 {
    if clearance < 0.0 {
        -clearance / ((seconds - LAG_S).max(0.0) * CLIMB_TIME_FRACTION + CLIMB_TIME_S)
    } else {
        -(clearance / (seconds / 2.0 + SINK_TIME_S)).min((FLARE_DECELERATION * clearance).sqrt())
    }
}

/// The fraction of its horizontal speed that a ship may keep while the ground calls for this rate
/// of climb.
pub(super) fn speed_fraction_while_climbing(climb_rate: f64) -> f64 {
    let fraction = MAX_CLIMB_RATE / climb_rate.max(MAX_CLIMB_RATE);
    fraction * fraction
}
