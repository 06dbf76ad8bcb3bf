//! The legs that are flown above the peaks.
//!
//! The drive's speed is in proportion to the distance from a body, so time goes by the logarithm of
//! that distance, and by the angle turned around it. The quickest way between two points is then a
//! straight line in those two coordinates: a logarithmic spiral.

use glam::{DQuat, DVec3};

use super::detour::detour;
use super::guide::{Command, Guide, IDLING};
use super::{Activity, low};
use crate::curve::ease64;
use crate::flight::Target;
use crate::flight::cruise::{CAPTURE, arrival_height};
use crate::flight::feelers::FLARE;
use crate::universe::{Body, Fix, Kind};

/// E-folds of distance between which the spiral begins. From further off the target stays dead ahead.
const SPIRAL: (f64, f64) = (5.5, 3.5);
/// How much sooner than need be the angle is turned, so that the last stretch is straight in.
const EAGERNESS: f64 = 1.5;
/// A leg aims this much inside the distance that ends it, so that it is sure to cross that.
const OVERSHOOT: f64 = 0.94;

/// Radians around a world from a spot within which the rest of the way is a glide.
pub(super) const GLIDE_ARC: f64 = 0.75;

/// The side from which to arrive at a world, in radians: before noon, and how far from that will do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gate {
    before_noon: f64,
    slack: f64,
}

impl Gate {
    pub(super) const MORNING: Self = Self { before_noon: 0.6, slack: 0.45 };
    /// The way down to an orbit from here ends with dawn just ahead.
    pub(super) const MIDNIGHT: Self = Self { before_noon: 3.5, slack: 0.1 };
}

/// Sheds speed with the drive until the thrusters can cope, and swerves if that will take too far.
pub(super) fn steady(guide: &Guide) -> Option<Command> {
    let (ship, fix) = (guide.ship, guide.flight.nearest()?);
    let velocity = ship.velocity - guide.here.rest_velocity;
    let distance = fix.position.distance(ship.position);
    let (room, sinking) = ((distance - fix.body.summit()).max(0.0), -velocity.dot(guide.up(&fix)));
    let is_manageable = sinking < (FLARE * room).sqrt()
        && velocity.length_squared() < 2.0 * fix.body.mu / distance + FLARE * room;
    if is_manageable || !guide.can_cruise() {
        return None;
    }
    let sites = guide.flight.locale().sites().iter();
    let mut bodies = sites.flat_map(|site| site.locate_all(guide.flight.time()));
    let Some(miss) = bodies.find_map(|fix| near_miss(&fix, ship.position, velocity / CAPTURE))
    else {
        return Some(guide.drive(ship.nose(), IDLING, Activity::Braking));
    };
    // Whichever side is the quicker: the one that the ship is already sliding to, or pointing at.
    let along = velocity.normalize();
    let aside = (miss + ship.nose()).reject_from_normalized(along);
    Some(guide.drive(aside.normalize_or(along.any_orthonormal_vector()), 1.0, Activity::Dodging))
}

/// In radii from the body's centre: the nearest point of a `slide`, if that comes too near.
fn near_miss(fix: &Fix, from: DVec3, slide: DVec3) -> Option<DVec3> {
    const BERTH: f64 = 1.5;
    let inward = fix.position - from;
    let share = (inward.dot(slide) / slide.length_squared()).min(1.0);
    let miss = (slide * share - inward) / fix.body.radius;
    let halfway = (inward.length() + fix.body.summit()) / (2.0 * fix.body.radius);
    (share > 0.0 && miss.length() < BERTH.min(halfway)).then_some(miss)
}

pub(super) fn approach(guide: &Guide, goal: &Target, distance: f64, gate: Gate) -> Option<Command> {
    let fix = goal.fix(guide.flight)?;
    let inward = fix.position - guide.ship.position;
    if inward.length() < distance * 1.02 {
        return None;
    }
    let side = (goal.hub(guide.flight)? - fix.position)
        .try_normalize()
        .map(|noon| DQuat::from_axis_angle(fix.body.orbital_axis(), -gate.before_noon) * noon);
    let descent = libm::log(inward.length() / (distance * OVERSHOOT));
    let course = spiral(guide.up(&fix), descent, side.unwrap_or(-inward), gate.slack);
    let arc = out_of_the_plane(guide.up(&fix), fix.body) * ease64(SPIRAL.1, SPIRAL.0, descent);
    Some(along((course + arc).normalize(), guide, goal, f64::MAX, Activity::Cruising))
}

/// What to add to a course so that it arcs over the plane of the planets, where the drive is slowed.
fn out_of_the_plane(up: DVec3, body: &Body) -> DVec3 {
    /// The tangent of the climb, which keeps the goal in view; and the sines of the ship's height
    /// over the plane, as seen from the goal, between which the climb ends.
    const CLIMB: f64 = 0.55;
    const ABOVE: (f64, f64) = (0.5, 0.2);
    let Some(axis) = body.orbit.as_ref().map(|orbit| orbit.normal()) else { return DVec3::ZERO };
    axis * (CLIMB * ease64(ABOVE.0, ABOVE.1, up.dot(axis).abs())).copysign(up.dot(axis))
}

/// Metres from a body's centre at which the autopilot orbits it. Near a star the burn would take minutes.
fn orbit_radius(body: &Body) -> f64 {
    if body.kind == Kind::Star {
        (body.radius + arrival_height(body)) * OVERSHOOT
    } else {
        body.low_orbit()
    }
}

/// Metres from a body's centre at which the way into orbit turns aside.
pub(super) fn insertion(body: &Body) -> f64 {
    orbit_radius(body) * if body.kind == Kind::Star { 1.3 } else { 2.2 }
}

/// Flies the tangent down to the orbit, or spirals up to it.
pub(super) fn insert(guide: &Guide, goal: &Target) -> Option<Command> {
    /// The share of its radius within which the orbit has been reached.
    const NEAR: f64 = 0.015;
    let fix = goal.fix(guide.flight)?;
    let up = guide.up(&fix);
    let ratio = orbit_radius(fix.body) / fix.position.distance(guide.ship.position);
    if (ratio - 1.0).abs() < NEAR {
        return None;
    }
    let rise = if ratio < 1.0 { -(1.0 - ratio * ratio).sqrt() } else { ease64(0.9, 1.3, ratio) };
    let course = (prograde(guide, &fix) * ratio.min(1.0) + up * rise).normalize();
    Some(along(course, guide, goal, f64::MAX, Activity::Rounding))
}

pub(super) fn circularise(guide: &Guide, goal: &Target) -> Option<Command> {
    /// In m/s.
    const EXACT: f64 = 0.02;
    /// Radians by which the nose is held above the limb.
    const OVER_THE_LIMB: f64 = 0.12;
    let fix = goal.fix(guide.flight)?;
    let (up, distance) = (guide.up(&fix), fix.position.distance(guide.ship.position));
    let ahead = prograde(guide, &fix);
    let velocity = fix.velocity + ahead * (fix.body.mu / distance).sqrt();
    let (sine, cosine) = libm::sincos(libm::acos(fix.body.radius / distance) - OVER_THE_LIMB);
    let view = (ahead * cosine - up * sine, up);
    let is_done = guide.flight.velocity().distance(velocity) < EXACT
        && guide.ship.nose().angle_between(view.0) < OVER_THE_LIMB;
    (!is_done).then(|| guide.thrust(velocity, view, Activity::Circularising))
}

/// The level direction to orbit in: on as the ship is going, or else the steadiest.
fn prograde(guide: &Guide, fix: &Fix) -> DVec3 {
    let up = guide.up(fix);
    let level = (guide.ship.velocity - fix.velocity).reject_from_normalized(up);
    let orbital = (fix.body.mu / fix.position.distance(guide.ship.position)).sqrt();
    match level.length() > orbital / 2.0 {
        true => level.normalize(),
        // Over a pole every way is as steady, and the nose decides.
        false => (fix.body.orbital_axis().cross(up) * 3.0 + guide.heading(up)).normalize_or(level),
    }
}

pub(super) fn round(guide: &Guide, goal: &Target) -> Option<Command> {
    let fix = goal.fix(guide.flight)?;
    let (body, up) = (fix.body, guide.up(&fix));
    let spot = goal.pose(guide.flight).position - fix.position;
    let (distance, arrival) =
        (fix.position.distance(guide.ship.position), body.radius + arrival_height(body));
    if distance < arrival * 1.03 && up.angle_between(spot) < GLIDE_ARC {
        return None;
    }
    let descent = libm::log(distance / distance.clamp(body.low_orbit(), arrival * OVERSHOOT));
    let course = spiral(up, descent, spot, GLIDE_ARC * OVERSHOOT);
    let activity = if distance < 2.0 * arrival { Activity::Rounding } else { Activity::Cruising };
    // Low down, the way round must climb whatever the spiral says.
    let lift = up * ease64(body.low_orbit(), body.summit(), distance);
    Some(along((course + lift).normalize(), guide, goal, f64::MAX, activity))
}

pub(super) fn close(guide: &Guide, goal: &Target) -> Option<Command> {
    /// Metres, and m/s.
    const NEAR: f64 = 5.0;
    /// Per second: the share of the distance that is closed.
    const CLOSING: f64 = 0.9;
    let pose = goal.pose(guide.flight);
    let way = pose.position - guide.ship.position;
    // Where "at rest" is not the spot's own motion, the ship can only trail it.
    let trailing = 2.0 * pose.velocity.distance(guide.here.rest_velocity) / CLOSING;
    let is_slow = guide.ship.velocity.distance(guide.here.rest_velocity) < NEAR;
    if way.length() < NEAR + trailing && is_slow {
        return None;
    }
    let speed = CLOSING * (way.length() + NEAR);
    Some(along(way.normalize_or(guide.ship.nose()), guide, goal, speed, Activity::Cruising))
}

/// The course that loses `descent` e-folds of distance while coming to within `slack` radians of `gate`.
fn spiral(up: DVec3, descent: f64, gate: DVec3, slack: f64) -> DVec3 {
    let angle = (up.angle_between(gate) - slack).max(0.0) * ease64(SPIRAL.0, SPIRAL.1, descent);
    let around = gate.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
    (around * (angle * EAGERNESS) - up * descent).normalize_or(-up)
}

/// Cruises along a course, or past whatever is in its way. Among the peaks, it climbs first.
fn along(course: DVec3, guide: &Guide, goal: &Target, speed: f64, activity: Activity) -> Command {
    if let Some(world) = guide.here.reference.filter(|_| !guide.can_cruise()) {
        return low::climb(guide, &world, course);
    }
    let (course, avoiding) = detour(course, goal, guide.flight);
    guide.cruise(course, speed, avoiding.unwrap_or(activity))
}
