//! Samples the ground ahead of the ship, so that assist and the autopilot can stay clear of it.

use glam::DVec3;

use super::obstacles::max_ground_obstacle_m;
use super::servo::{FLARE_DECELERATION, LAG_S};
use super::{Flight, HULL_RADIUS};
use crate::math::simd::LANES;
use crate::math::smoothstep64;
use crate::universe::{Body, BodyState, Boulder};

/// The times ahead of the ship at which the ground is sampled.
const LOOKAHEAD_S: [f64; LANES] =
    [0.0, 0.12, 0.25, 0.4, 0.55, 0.7, 0.9, 1.1, 1.3, 1.55, 1.8, 2.1, 2.4, 2.7, 3.1, 3.6];
/// The lowest height over a gas giant that the ship is taken to, in body radii. From any lower, the
/// clouds show no detail.
pub(super) const GIANT_MIN_HEIGHT: f64 = 0.025;

/// The time allowed for sinking to the wanted clearance, in addition to a sample's lookahead.
const SINK_TIME_S: f64 = 2.0;
/// The time allowed for climbing to the wanted clearance, in addition to a sample's lookahead.
const CLIMB_TIME_S: f64 = 0.4;
/// The fraction of the time to a hill in which the ship aims to climb it. If the whole time were
/// used, the climb would always finish late.
const CLIMB_TIME_FRACTION: f64 = 0.65;
/// Where the ground calls for a faster climb than this many m/s, the ship also slows down.
const MAX_CLIMB_RATE: f64 = 22.0;

/// A ship stays above plants and boulders if its speed over the ground is above this range, in m/s. Below the
/// range it may sink among them, because touching one then does no harm.
const HARMLESS_SPEEDS: std::ops::Range<f64> = 3.0..6.5;
/// The fastest that a ship sinks among them, in m/s.
const HARMLESS_SINK_RATE: f64 = 4.5;
const CANOPY_MARGIN_M: f64 = 3.0;

/// The ground at each time ahead, if the ship flew on level.
pub(super) struct TerrainLookahead {
    /// The metres between the hull and the ground.
    clearances: [f64; LANES],
    /// The height over the ground within which there may be plants or boulders.
    canopies: [f64; LANES],
    speed: f64,
}

impl TerrainLookahead {
    /// Samples the ground along `velocity`, which is horizontal and relative to the ground.
    pub(super) fn along(velocity: DVec3, flight: &Flight, world: &BodyState) -> Self {
        /// From this many radii above the highest peak, the ground is taken to be at the peak's
        /// height and is not sampled.
        const FAR_ABOVE: f64 = 0.06;
        let body = world.body;
        let outward = flight.ship.position - world.position;
        let hull = outward.length() - HULL_RADIUS;
        let (speed, canopies) = (velocity.length(), [0.0; LANES]);
        if !body.is_solid() {
            return Self {
                clearances: [hull - (1.0 + GIANT_MIN_HEIGHT) * body.radius; LANES],
                canopies,
                speed,
            };
        }
        if hull > body.max_surface_radius() + FAR_ABOVE * body.radius {
            return Self { clearances: [hull - body.max_surface_radius(); LANES], canopies, speed };
        }
        let to_local = body.rotation(flight.time()).inverse();
        let (here, velocity) = (to_local * outward, to_local * velocity);
        let grounds =
            body.ground_radii(LOOKAHEAD_S.map(|ahead| (here + velocity * ahead).normalize()));
        Self {
            clearances: grounds.map(|ground| hull - ground),
            canopies: grounds.map(|ground| canopy_m(body, ground)),
            speed,
        }
    }

    /// The lowest rate of climb, in m/s, that stays `floor` metres clear of all the ground ahead, and does not
    /// meet a plant or a boulder at a harmful speed.
    pub(super) fn min_climb_rate(&self, floor: f64) -> f64 {
        let harm = smoothstep64(HARMLESS_SPEEDS.start, HARMLESS_SPEEDS.end, self.speed);
        let climb_rates = self.readings().zip(self.canopies).map(|((ahead, clearance), canopy)| {
            let over_ground = safe_climb_rate(clearance - floor, ahead);
            if canopy == 0.0 {
                return over_ground;
            }
            let over_canopy = safe_climb_rate(clearance - canopy, ahead);
            let into_canopy = over_canopy.min(0.0) - HARMLESS_SINK_RATE;
            over_ground.max(into_canopy + (over_canopy - into_canopy) * harm)
        });
        climb_rates.fold(f64::MIN, f64::max)
    }

    /// The highest safe speed over the ground, which is low until the ship has risen out of the canopy.
    pub(super) fn max_speed(&self) -> f64 {
        /// The speed grows by this many m/s for each metre above the tops.
        const SPEED_PER_METRE: f64 = 25.0;
        let above_tops = self.clearances[0] - (self.canopies[0] - CANOPY_MARGIN_M);
        if self.canopies[0] > 0.0 {
            HARMLESS_SPEEDS.end + SPEED_PER_METRE * above_tops.max(0.0)
        } else {
            f64::MAX
        }
    }

    /// Iterates over the samples, as pairs of seconds ahead and metres of clearance.
    pub(super) fn readings(&self) -> impl Iterator<Item = (f64, f64)> {
        LOOKAHEAD_S.into_iter().zip(self.clearances)
    }
}

/// The height, with a margin, of the tallest plant or boulder on or beside ground that is this far from the
/// world's centre.
fn canopy_m(body: &Body, ground_radius: f64) -> f64 {
    /// The canopy ends over these depths of sea, and over this height above the tree line.
    const SHALLOWS_M: std::ops::Range<f64> = 1.0..4.0;
    const ABOVE_TREE_LINE_M: f64 = 20.0;
    let (height, boulder) = (ground_radius - body.radius, f64::from(Boulder::MAX_RADIUS_M));
    let tree_line =
        body.flora.as_ref().map_or(0.0, |flora| f64::from(flora.tree_line()) * body.radius);
    let plants = smoothstep64(tree_line + ABOVE_TREE_LINE_M, tree_line, height);
    let land = if body.kind.has_sea() {
        smoothstep64(SHALLOWS_M.end, SHALLOWS_M.start, -height)
    } else {
        1.0
    };
    land * (boulder + plants * (f64::from(max_ground_obstacle_m(body)) - boulder) + CANOPY_MARGIN_M)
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
