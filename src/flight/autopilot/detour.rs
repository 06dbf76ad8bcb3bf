//! Going round what is in the way. The drive slows near anything, so a wide berth is also quicker.

use glam::DVec3;

use super::Activity;
use crate::curve::ease64;
use crate::flight::{Flight, Target};
use crate::universe::{Belt, BeltFix, Fix};

/// A berth is this share of the obstacle's distance from the goal, and at least this many radii.
const BERTH_SHARE: f64 = 0.3;
const LEAST_BERTH: f64 = 1.3;
/// Radians: the most that a course is turned from something close, and from something distant; and
/// the e-folds of its radius between which it goes from the one to the other.
const SHUNNING: (f64, f64) = (2.4, 0.9);
const REMOTENESS: (f64, f64) = (0.5, 4.5);
/// Radians: a smaller bend is not worth telling the pilot of.
const NOTICEABLE: f64 = 0.1;

struct Obstacle {
    /// From the ship to its centre, or to the nearest point of a belt's centre line.
    inward: DVec3,
    radius: f64,
    /// Metres from its centre to keep away.
    berth: f64,
    /// The direction in which it goes on for ever; zero for a ball.
    length: DVec3,
    activity: Activity,
}

/// A unit `course`, bent round everything but the goal's own world; and what bends it most.
pub(super) fn detour(course: DVec3, goal: &Target, flight: &Flight) -> (DVec3, Option<Activity>) {
    let (ship, end, time) = (flight.ship.position, goal.pose(flight).position, flight.time());
    let sites = || flight.locale().sites_around(ship);
    let own =
        goal.fix(flight).filter(|fix| fix.height_of(end) < (LEAST_BERTH - 1.0) * fix.body.radius);
    let bodies = sites().flat_map(|site| site.locate_all(time));
    let bodies = bodies.filter(|fix| own.is_none_or(|own| own.body.address != fix.body.address));
    let belts = sites().filter_map(|site| site.belt_within(f64::MAX, ship, time));
    let belts = belts.filter(|belt| belt.gap_to(end) > 0.0);
    let obstacles: Vec<Obstacle> = (bodies.map(|fix| Obstacle::body(&fix, ship, end)))
        .chain(belts.map(|belt| Obstacle::belt(&belt, ship, end)))
        .filter(|obstacle| obstacle.is_before(ship.distance(end)))
        .collect();

    // Only what is about as near as the nearest thing, the goal included, has a say.
    let nearest = obstacles.iter().map(Obstacle::gap).fold(ship.distance(end), f64::min);
    let (mut bent, mut most) = (course, (NOTICEABLE, None));
    for obstacle in &obstacles {
        let say = ease64(0.5, 1.0, nearest / obstacle.gap());
        let bend = if say > 0.0 { (obstacle.clear_of(course) - course) * say } else { DVec3::ZERO };
        bent += bend;
        if bend.length() > most.0 {
            most = (bend.length(), Some(obstacle.activity));
        }
    }
    (bent.normalize_or(course), most.1)
}

impl Obstacle {
    fn body(fix: &Fix, ship: DVec3, end: DVec3) -> Self {
        let radius = fix.body.radius;
        Self {
            inward: fix.position - ship,
            radius,
            berth: (BERTH_SHARE * fix.position.distance(end)).max(LEAST_BERTH * radius),
            length: DVec3::ZERO,
            activity: Activity::Avoiding(fix.body.address),
        }
    }

    fn belt(fix: &BeltFix, ship: DVec3, end: DVec3) -> Self {
        let outward = fix.rotation * fix.localise(ship).with_y(0.0).normalize_or(DVec3::X);
        Self {
            inward: fix.centre + outward * fix.belt.radius - ship,
            radius: Belt::GIRTH,
            berth: BERTH_SHARE * (fix.gap_to(end) + Belt::GIRTH).min(fix.belt.radius),
            length: (fix.rotation * DVec3::Y).cross(outward),
            activity: Activity::AvoidingBelt,
        }
    }

    /// Whether it could be in the way of a goal so many metres off.
    fn is_before(&self, range: f64) -> bool {
        self.inward.length() - self.berth < range
    }

    /// Metres, and never quite nothing.
    fn gap(&self) -> f64 {
        (self.inward.length() - self.radius).max(1.0)
    }

    /// The nearest course to this one that grazes the berth, or leads out of it.
    fn clear_of(&self, course: DVec3) -> DVec3 {
        let ratio = self.berth / self.inward.length();
        let grazing = libm::asin(ratio.min(1.0)) + (ratio - 1.0).max(0.0);
        let remoteness =
            ease64(REMOTENESS.0, REMOTENESS.1, libm::log(self.inward.length() / self.radius));
        let clear = grazing.min(SHUNNING.0 + (SHUNNING.1 - SHUNNING.0) * remoteness);
        let along = self.length * course.dot(self.length);
        let (across, inward) = (course - along, self.inward.normalize_or(DVec3::Y));
        if across.length() < 1e-9 || across.angle_between(inward) > clear {
            return course;
        }
        let any_side = self.length.cross(inward).normalize_or(inward.any_orthonormal_vector());
        let aside = across.reject_from_normalized(inward).normalize_or(any_side);
        let (sine, cosine) = libm::sincos(clear);
        along + (inward * cosine + aside * sine) * across.length()
    }
}
