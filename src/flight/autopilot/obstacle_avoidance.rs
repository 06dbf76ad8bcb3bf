//! Bends a cruise course around bodies and belts. The drive slows near any surface, so a wide
//! detour is also quicker than a close pass.

use glam::DVec3;

use super::Activity;
use crate::flight::{Flight, Target};
use crate::math::smoothstep64;
use crate::universe::{Belt, BeltState, BodyState};

/// The distance to keep from an obstacle, as a fraction of the obstacle's distance from the goal.
const CLEARANCE_FRACTION: f64 = 0.3;
/// The least distance to keep from a body's centre, in body radii.
const MIN_CLEARANCE: f64 = 1.3;
/// The largest angles, in radians, by which a course is turned away from a near and from a far
/// obstacle.
const MAX_DEFLECTION_NEAR: f64 = 2.4;
const MAX_DEFLECTION_FAR: f64 = 0.9;
/// An obstacle goes from near to far between these natural logarithms of its distance in radii.
const NEAR_LOG_DISTANCE: f64 = 0.5;
const FAR_LOG_DISTANCE: f64 = 4.5;
/// A bend of fewer radians than this is not reported to the pilot.
const MIN_REPORTED_BEND: f64 = 0.1;

struct Obstacle {
    /// The vector from the ship to a body's centre, or to the nearest point of a belt's centre
    /// line.
    inward: DVec3,
    radius: f64,
    /// The distance to keep from the centre, in metres.
    clearance: f64,
    /// The direction along a belt, which is treated as an endless cylinder. It is zero for a body.
    axis: DVec3,
    activity: Activity,
}

/// Bends a unit `course` around everything except the goal's own world. Also returns the activity
/// that names the obstacle with the largest effect.
pub(super) fn avoid_obstacles(
    course: DVec3,
    goal: &Target,
    flight: &Flight,
) -> (DVec3, Option<Activity>) {
    let (ship, end, time) = (flight.ship.position, goal.pose(flight).position, flight.time());
    let nearby_systems = || flight.neighbourhood().systems_around(ship);
    let goal_world = goal
        .body_state(flight)
        .filter(|state| state.height_of(end) < (MIN_CLEARANCE - 1.0) * state.body.radius);
    let bodies = nearby_systems().flat_map(|placed| placed.locate_all(time));
    let bodies = bodies.filter(|state| {
        goal_world.is_none_or(|goal_world| goal_world.body.address != state.body.address)
    });
    let belts = nearby_systems().filter_map(|placed| placed.belt_within(f64::MAX, ship, time));
    let belts = belts.filter(|belt| belt.gap_to(end) > 0.0);
    let obstacles: Vec<Obstacle> = (bodies.map(|state| Obstacle::body(&state, ship, end)))
        .chain(belts.map(|belt| Obstacle::belt(&belt, ship, end)))
        .filter(|obstacle| obstacle.is_before(ship.distance(end)))
        .collect();

    // An obstacle counts only if it is about as near as the nearest thing, which may be the goal.
    let nearest = obstacles.iter().map(Obstacle::gap).fold(ship.distance(end), f64::min);
    let mut bent = course;
    let (mut largest_bend, mut activity) = (MIN_REPORTED_BEND, None);
    for obstacle in &obstacles {
        let weight = smoothstep64(0.5, 1.0, nearest / obstacle.gap());
        let bend =
            if weight > 0.0 { (obstacle.clear_of(course) - course) * weight } else { DVec3::ZERO };
        bent += bend;
        if bend.length() > largest_bend {
            (largest_bend, activity) = (bend.length(), Some(obstacle.activity));
        }
    }
    (bent.normalize_or(course), activity)
}

impl Obstacle {
    fn body(state: &BodyState, ship: DVec3, end: DVec3) -> Self {
        let radius = state.body.radius;
        Self {
            inward: state.position - ship,
            radius,
            clearance: (CLEARANCE_FRACTION * state.position.distance(end))
                .max(MIN_CLEARANCE * radius),
            axis: DVec3::ZERO,
            activity: Activity::Avoiding(state.body.address),
        }
    }

    fn belt(state: &BeltState, ship: DVec3, end: DVec3) -> Self {
        let outward = state.rotation * state.to_local(ship).with_y(0.0).normalize_or(DVec3::X);
        Self {
            inward: state.centre + outward * state.belt.radius - ship,
            radius: Belt::HALF_WIDTH_M,
            clearance: CLEARANCE_FRACTION
                * (state.gap_to(end) + Belt::HALF_WIDTH_M).min(state.belt.radius),
            axis: (state.rotation * DVec3::Y).cross(outward),
            activity: Activity::AvoidingBelt,
        }
    }

    /// Whether the obstacle could be in the way of a goal that is `range` metres away.
    fn is_before(&self, range: f64) -> bool {
        self.inward.length() - self.clearance < range
    }

    /// The distance to the obstacle's surface in metres. It is at least 1, so that it can be a
    /// divisor.
    fn gap(&self) -> f64 {
        (self.inward.length() - self.radius).max(1.0)
    }

    /// The course nearest to `course` that just keeps the clearance, or that leads away if the ship
    /// is already too close.
    fn clear_of(&self, course: DVec3) -> DVec3 {
        let ratio = self.clearance / self.inward.length();
        let grazing = libm::asin(ratio.min(1.0)) + (ratio - 1.0).max(0.0);
        let remoteness = smoothstep64(
            NEAR_LOG_DISTANCE,
            FAR_LOG_DISTANCE,
            libm::log(self.inward.length() / self.radius),
        );
        let deflection = grazing
            .min(MAX_DEFLECTION_NEAR + (MAX_DEFLECTION_FAR - MAX_DEFLECTION_NEAR) * remoteness);
        let along = self.axis * course.dot(self.axis);
        let (across, inward) = (course - along, self.inward.normalize_or(DVec3::Y));
        if across.length() < 1e-9 || across.angle_between(inward) > deflection {
            return course;
        }
        let any_side = self.axis.cross(inward).normalize_or(inward.any_orthonormal_vector());
        let aside = across.reject_from_normalized(inward).normalize_or(any_side);
        let (sine, cosine) = libm::sincos(deflection);
        along + (inward * cosine + aside * sine) * across.length()
    }
}
