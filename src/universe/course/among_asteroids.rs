//! Routes through a belt, which pass close by its larger asteroids and keep clear of all of them.

use glam::{DQuat, DVec3, IVec3};

use super::route_search::{Route, Step, search, weave};
use crate::universe::{Belt, Rng};

const STEP_M: f64 = 30.0;
/// There is no air for the wings, so turns are wide.
const TURN_RADIUS_M: f64 = 380.0;
const GATE_RADIUS_M: f64 = 22.0;
/// The least distance from the route to any asteroid.
const CLEARANCE_M: f64 = 24.0;
/// An asteroid draws the route from this far away.
const ATTRACTION_M: f64 = 110.0;
/// The turns that a step may make to the left and upward, as shares of the tightest.
const TURNS: [(f64, f64); 9] = [
    (0.0, 0.0),
    (-0.5, 0.0),
    (0.5, 0.0),
    (-1.0, 0.0),
    (1.0, 0.0),
    (-0.7, 0.6),
    (0.7, 0.6),
    (-0.7, -0.6),
    (0.7, -0.6),
];

/// Returns the route and the radius of its gates.
pub(super) fn route(belt: &Belt, rng: &mut Rng) -> Option<(Vec<DVec3>, f64)> {
    const TRIES: usize = 20;
    let weave = weave(rng);
    let route = (0..TRIES).find_map(|_| {
        let outward = DQuat::from_rotation_y(rng.angle()) * DVec3::X;
        // With the sun behind and to one side, the asteroids ahead are lit.
        let (start, heading) =
            (outward * belt.radius, (outward + outward.cross(DVec3::Y) * 0.6).normalize());
        (gaps(belt, start).0 > 3.0 * CLEARANCE_M).then(|| {
            search(start, heading, super::STEPS, |route| steps_from(route, belt, &weave))
        })?
    })?;
    Some((route.points, GATE_RADIUS_M))
}

fn steps_from(route: &Route, belt: &Belt, weave: &[f64]) -> Vec<Step> {
    const WEAVE_COST: f64 = 0.35;
    const CLIMB_COST: f64 = 3.0;
    const GLARE_COST: f64 = 0.8;
    let left = DVec3::Y.cross(route.heading).normalize();
    let step = |(turn, rise): (f64, f64)| {
        let bend = left * turn + route.heading.cross(left) * rise;
        let heading = (route.heading + bend * (STEP_M / TURN_RADIUS_M)).normalize();
        let point = route.end() + heading * STEP_M;
        let (to_any, to_large) = gaps(belt, point);
        let cost = (to_large / ATTRACTION_M).min(1.0)
            + WEAVE_COST * (turn - weave[route.points.len() - 1]).abs()
            + CLIMB_COST * heading.y * heading.y
            + GLARE_COST * (-heading.dot(point.normalize())).max(0.0);
        (to_any > CLEARANCE_M).then_some(Step { point, heading, cost })
    };
    TURNS.into_iter().filter_map(step).collect()
}

/// The distances in metres from a point to the nearest asteroid, and to the nearest that is not of the smallest size.
fn gaps(belt: &Belt, point: DVec3) -> (f64, f64) {
    let gap = |size_class: usize| {
        let reach = if size_class == 0 { CLEARANCE_M } else { ATTRACTION_M };
        let [low, high] = [-reach, reach].map(|offset| Belt::cell_of(size_class, point + offset));
        let cells = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        });
        let asteroids = cells.filter_map(|cell| belt.asteroid(size_class, cell));
        asteroids
            .map(|asteroid| asteroid.centre.distance(point) - f64::from(asteroid.radius))
            .fold(f64::MAX, f64::min)
    };
    let to_large = (1..Belt::SIZES).map(gap).fold(f64::MAX, f64::min);
    (to_large.min(gap(0)), to_large)
}
