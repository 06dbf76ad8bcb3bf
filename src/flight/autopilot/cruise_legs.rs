//! The legs that are flown above the peaks, mostly on the cruise drive.
//!
//! The drive's speed is proportional to the distance from a body, so travel time depends on the
//! logarithm of that distance and on the angle turned around the body. The quickest path between
//! two points is a straight line in those two coordinates, which is a logarithmic spiral.

use glam::{DQuat, DVec3};

use super::leg_context::{IDLE_THROTTLE, LegCommand, LegContext};
use super::obstacle_avoidance::avoid_obstacles;
use super::{Activity, thruster_legs};
use crate::flight::cruise_drive::{REST_DAMPING_RATE, arrival_height};
use crate::flight::servo::FLARE_DECELERATION;
use crate::flight::{Flight, Target};
use crate::math::smoothstep64;
use crate::universe::{Body, BodyState};

/// The spiral fades in between these natural logarithms of the ratio of the present distance to the
/// final one. From further away, the target stays straight ahead.
const SPIRAL_START: f64 = 5.5;
const SPIRAL_FULL: f64 = 3.5;
/// The ship turns around the body this much faster than it must, so that the last stretch is
/// straight in.
const TURN_GAIN: f64 = 1.5;
/// A leg aims for this fraction of the distance at which it ends, so that it is sure to cross that
/// distance.
const OVERSHOOT: f64 = 0.94;

/// Within this many radians around a world from a spot, the rest of the trip is a glide.
pub(super) const GLIDE_ARC: f64 = 0.75;

/// The side from which to arrive at a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ArrivalSide {
    Any,
    /// So many radians around the world before local noon, give or take so many.
    BeforeNoon(f64, f64),
    WithTheBestView,
}

impl ArrivalSide {
    pub(super) const MORNING: Self = Self::BeforeNoon(0.6, 0.45);
    /// The descent to an orbit from this side ends with dawn just ahead.
    pub(super) const MIDNIGHT: Self = Self::BeforeNoon(3.5, 0.1);

    /// The direction from the world's centre, if any will not do, and the largest acceptable error in radians.
    fn of(self, goal: &Target, state: &BodyState, flight: &Flight) -> Option<(DVec3, f64)> {
        const VIEW_TOLERANCE: f64 = 0.02;
        match self {
            Self::Any => None,
            Self::BeforeNoon(angle, tolerance) => {
                let noon = (goal.primary_position(flight)? - state.position).try_normalize()?;
                Some((DQuat::from_axis_angle(state.body.orbital_axis(), -angle) * noon, tolerance))
            }
            Self::WithTheBestView => Some((goal.best_view(flight)?.side, VIEW_TOLERANCE)),
        }
    }
}

/// Sheds speed with the drive until the thrusters can cope, and swerves if the ship would hit a
/// body before then.
pub(super) fn shed_speed(context: &LegContext) -> Option<LegCommand> {
    let (ship, state) = (context.ship, context.flight.nearest()?);
    let velocity = ship.velocity - context.here.rest_velocity;
    let distance = state.position.distance(ship.position);
    let (clearance, sinking) =
        ((distance - state.body.max_surface_radius()).max(0.0), -velocity.dot(context.up(&state)));
    let is_manageable = sinking < (FLARE_DECELERATION * clearance).sqrt()
        && velocity.length_squared()
            < 2.0 * state.body.mu / distance + FLARE_DECELERATION * clearance;
    if is_manageable || !context.can_cruise() {
        return None;
    }
    let systems = context.flight.neighbourhood().systems().iter();
    let mut bodies = systems.flat_map(|placed| placed.locate_all(context.flight.time()));
    let Some(miss) =
        bodies.find_map(|state| near_miss(&state, ship.position, velocity / REST_DAMPING_RATE))
    else {
        return Some(context.drive(ship.nose(), IDLE_THROTTLE, Activity::Braking));
    };
    // Swerve to the quicker side: the one that the ship is already sliding towards or pointing at.
    let along = velocity.normalize();
    let aside = (miss + ship.nose()).reject_from_normalized(along);
    Some(context.drive(aside.normalize_or(along.any_orthonormal_vector()), 1.0, Activity::Dodging))
}

/// If moving by `slide` passes too close to the body, returns the closest point, in radii from the
/// body's centre.
fn near_miss(state: &BodyState, from: DVec3, slide: DVec3) -> Option<DVec3> {
    const CLEARANCE_RADII: f64 = 1.5;
    let inward = state.position - from;
    let fraction = (inward.dot(slide) / slide.length_squared()).min(1.0);
    let miss = (slide * fraction - inward) / state.body.radius;
    let halfway = (inward.length() + state.body.max_surface_radius()) / (2.0 * state.body.radius);
    (fraction > 0.0 && miss.length() < CLEARANCE_RADII.min(halfway)).then_some(miss)
}

/// Spirals in until the ship is `distance` metres from the centre of the goal's world.
pub(super) fn approach(
    context: &LegContext,
    goal: &Target,
    distance: f64,
    arrival_side: ArrivalSide,
) -> Option<LegCommand> {
    let state = goal.body_state(context.flight)?;
    let inward = state.position - context.ship.position;
    if inward.length() < distance * 1.02 {
        return None;
    }
    let (side, tolerance) = arrival_side.of(goal, &state, context.flight).unwrap_or((-inward, 0.0));
    let descent = libm::log(inward.length() / (distance * OVERSHOOT));
    let course = spiral(context.up(&state), descent, side, tolerance);
    let arc = out_of_the_plane(context.up(&state), state.body)
        * smoothstep64(SPIRAL_FULL, SPIRAL_START, descent);
    Some(cruise_along((course + arc).normalize(), context, goal, f64::MAX, Activity::Cruising))
}

/// The vector to add to a course so that it arcs over the plane of the planets, where the drive is
/// slower.
fn out_of_the_plane(up: DVec3, body: &Body) -> DVec3 {
    /// The tangent of the climb, which is small enough to keep the goal in view.
    const CLIMB: f64 = 0.55;
    /// The climb fades out between these sines of the ship's elevation over the plane, as seen from
    /// the goal.
    const CLIMB_END: f64 = 0.5;
    const CLIMB_FADE_START: f64 = 0.2;
    let Some(axis) = body.orbit.as_ref().map(|orbit| orbit.normal()) else { return DVec3::ZERO };
    axis * (CLIMB * smoothstep64(CLIMB_END, CLIMB_FADE_START, up.dot(axis).abs()))
        .copysign(up.dot(axis))
}

/// The distance in metres from a body's centre at which the autopilot orbits it. A low orbit around
/// a star would need a burn of several minutes.
fn orbit_radius(body: &Body) -> f64 {
    if body.kind.is_stellar() {
        (body.radius + arrival_height(body)) * OVERSHOOT
    } else {
        body.low_orbit()
    }
}

/// The distance in metres from a body's centre at which the approach ends and orbit insertion
/// begins.
pub(super) fn insertion_distance(body: &Body) -> f64 {
    orbit_radius(body) * if body.kind.is_stellar() { 1.3 } else { 2.2 }
}

/// Flies down a tangent to the orbit, or spirals up to the orbit.
pub(super) fn insert_into_orbit(context: &LegContext, goal: &Target) -> Option<LegCommand> {
    /// The orbit has been reached once the error is below this fraction of its radius.
    const RADIUS_TOLERANCE: f64 = 0.015;
    let state = goal.body_state(context.flight)?;
    let up = context.up(&state);
    let ratio = orbit_radius(state.body) / state.position.distance(context.ship.position);
    if (ratio - 1.0).abs() < RADIUS_TOLERANCE {
        return None;
    }
    let rise =
        if ratio < 1.0 { -(1.0 - ratio * ratio).sqrt() } else { smoothstep64(0.9, 1.3, ratio) };
    let course = (prograde(context, &state) * ratio.min(1.0) + up * rise).normalize();
    Some(cruise_along(course, context, goal, f64::MAX, Activity::Rounding))
}

/// Thrusts until the orbit is circular and the nose points just above the horizon.
pub(super) fn circularise(context: &LegContext, goal: &Target) -> Option<LegCommand> {
    /// The largest error in velocity, in m/s.
    const SPEED_TOLERANCE: f64 = 0.02;
    /// The angle by which the nose is held above the limb, in radians.
    const OVER_THE_LIMB: f64 = 0.12;
    let state = goal.body_state(context.flight)?;
    let (up, distance) = (context.up(&state), state.position.distance(context.ship.position));
    let ahead = prograde(context, &state);
    let velocity = state.velocity + ahead * (state.body.mu / distance).sqrt();
    let (sine, cosine) = libm::sincos(libm::acos(state.body.radius / distance) - OVER_THE_LIMB);
    let view = (ahead * cosine - up * sine, up);
    let is_done = context.flight.velocity().distance(velocity) < SPEED_TOLERANCE
        && context.ship.nose().angle_between(view.0) < OVER_THE_LIMB;
    (!is_done).then(|| context.thrust(velocity, view, Activity::Circularising))
}

/// The horizontal direction to orbit in: the present one if the ship is fast, and otherwise the
/// most stable one.
fn prograde(context: &LegContext, state: &BodyState) -> DVec3 {
    let up = context.up(state);
    let horizontal = (context.ship.velocity - state.velocity).reject_from_normalized(up);
    let orbital = (state.body.mu / state.position.distance(context.ship.position)).sqrt();
    match horizontal.length() > orbital / 2.0 {
        true => horizontal.normalize(),
        // Over a pole all directions are equally stable, so the nose decides.
        false => (state.body.orbital_axis().cross(up) * 3.0 + context.heading(up))
            .normalize_or(horizontal),
    }
}

/// Cruises around a world until the goal, a spot on it, is within gliding range.
pub(super) fn circle_to_spot(context: &LegContext, goal: &Target) -> Option<LegCommand> {
    let state = goal.body_state(context.flight)?;
    let (body, up) = (state.body, context.up(&state));
    let spot = goal.pose(context.flight).position - state.position;
    let (distance, arrival) =
        (state.position.distance(context.ship.position), body.radius + arrival_height(body));
    if distance < arrival * 1.03 && up.angle_between(spot) < GLIDE_ARC {
        return None;
    }
    let descent = libm::log(distance / distance.clamp(body.low_orbit(), arrival * OVERSHOOT));
    let course = spiral(up, descent, spot, GLIDE_ARC * OVERSHOOT);
    let activity = if distance < 2.0 * arrival { Activity::Rounding } else { Activity::Cruising };
    // At low heights the ship must climb, whatever the spiral's course is.
    let lift = up * smoothstep64(body.low_orbit(), body.max_surface_radius(), distance);
    Some(cruise_along((course + lift).normalize(), context, goal, f64::MAX, activity))
}

/// Cruises to a spot that is well clear of any ground.
pub(super) fn cruise_to_spot(context: &LegContext, goal: &Target) -> Option<LegCommand> {
    const NEAR_M: f64 = 5.0;
    /// The largest speed at which the leg may end, in m/s.
    const SLOW: f64 = 5.0;
    /// The fraction of the remaining distance that is closed each second.
    const CLOSING_RATE: f64 = 0.9;
    let pose = goal.pose(context.flight);
    let offset = pose.position - context.ship.position;
    // If the spot moves relative to the local standard of rest, the ship can only trail behind it.
    let trailing = 2.0 * pose.velocity.distance(context.here.rest_velocity) / CLOSING_RATE;
    let is_slow = context.ship.velocity.distance(context.here.rest_velocity) < SLOW;
    if offset.length() < NEAR_M + trailing && is_slow {
        return None;
    }
    let speed = CLOSING_RATE * (offset.length() + NEAR_M);
    Some(cruise_along(
        offset.normalize_or(context.ship.nose()),
        context,
        goal,
        speed,
        Activity::Cruising,
    ))
}

/// The course that reduces the natural logarithm of the distance by `descent`, while coming to
/// within `tolerance` radians of the direction `arrival_side`.
fn spiral(up: DVec3, descent: f64, arrival_side: DVec3, tolerance: f64) -> DVec3 {
    let angle = (up.angle_between(arrival_side) - tolerance).max(0.0)
        * smoothstep64(SPIRAL_START, SPIRAL_FULL, descent);
    let around = arrival_side.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
    (around * (angle * TURN_GAIN) - up * descent).normalize_or(-up)
}

/// Cruises along a course, avoiding obstacles. Below the peaks, the ship climbs first.
pub(super) fn cruise_along(
    course: DVec3,
    context: &LegContext,
    goal: &Target,
    speed: f64,
    activity: Activity,
) -> LegCommand {
    if let Some(world) = context.here.reference.filter(|_| !context.can_cruise()) {
        return thruster_legs::climb(context, &world, course);
    }
    let (course, avoiding) = avoid_obstacles(course, goal, context.flight);
    context.cruise(course, speed, avoiding.unwrap_or(activity))
}
