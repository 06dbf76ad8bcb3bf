//! Gravity, as one smooth field of position and time.
//!
//! Bodies ride rails and do not feel each other, so a plain sum of their pulls would drag a ship
//! out of its orbit. Within a body's reach the field is therefore corrected by the difference
//! between how that body really accelerates and how the outer field would move it. What is left
//! of the others is their tide. Pull and correction fade together at the edge of the reach.

use glam::DVec3;

use crate::curve::ease64;
use crate::universe::{BeltFix, Body, Fix, Locale};

/// Heights in radii between which "at rest" stops meaning "turning with the ground".
const COROTATION: std::ops::Range<f64> = 0.25..0.38;

/// Metres outside a belt within which "at rest" comes to mean "turning with the belt".
const BELT_REACH: f64 = 1e5;

/// What a ship feels at one place and time.
pub(crate) struct Surroundings<'a> {
    /// In m/s², in the sector's frame.
    pub(crate) gravity: DVec3,
    /// The innermost body whose reach this is. It chooses coordinates, and changes no motion.
    pub(crate) reference: Option<Fix<'a>>,
    /// The belt that is near enough to matter.
    pub(crate) belt: Option<BeltFix<'a>>,
    /// The velocity that counts as standing still here. It too varies smoothly.
    pub(crate) rest_velocity: DVec3,
    /// How something that stands still here accelerates, as its world is carried along.
    rest_acceleration: DVec3,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn at(locale: &'a Locale, point: DVec3, time: f64) -> Self {
        let mut here = Self {
            gravity: DVec3::ZERO,
            reference: None,
            belt: None,
            rest_velocity: DVec3::ZERO,
            rest_acceleration: DVec3::ZERO,
        };
        let mut family = None;
        for site in locale.sites_around(point) {
            let hub = site.hub();
            here.gravity += pull(&hub, point);
            if here.reference.is_none_or(|other| hub.height_of(point) < other.height_of(point)) {
                here.reference = Some(hub);
            }
            family = family.or_else(|| {
                let holder = |family: &'a [Body]| {
                    Some((satellite_holding(&hub, &family[0], point, time)?, &family[1..]))
                };
                site.families().skip(1).find_map(holder)
            });
            here.belt = here.belt.or_else(|| site.belt_within(BELT_REACH, point, time));
        }

        let stars = |point| -> DVec3 {
            locale.sites_around(point).map(|site| pull(&site.hub(), point)).sum()
        };
        if let Some((planet, moons)) = family {
            let correction = planet.acceleration - stars(planet.position);
            here.enter(planet, correction, point);
            if let Some(moon) =
                moons.iter().find_map(|moon| satellite_holding(&planet, moon, point, time))
            {
                let outer = stars(moon.position) + held(&planet, correction, moon.position);
                here.enter(moon, moon.acceleration - outer, point);
            }
        }
        here.turn_with_the_scenery(point);
        here
    }

    /// The pull that thrusters must match for the ship to stand still here.
    pub(crate) fn felt_gravity(&self) -> DVec3 {
        self.gravity - self.rest_acceleration
    }

    fn enter(&mut self, fix: Fix<'a>, correction: DVec3, point: DVec3) {
        self.gravity += held(&fix, correction, point);
        self.blend_rest(
            fix.velocity,
            fix.acceleration,
            fix.body.grip(fix.position.distance(point)),
        );
        self.reference = Some(fix);
    }

    fn turn_with_the_scenery(&mut self, point: DVec3) {
        if let Some(fix) = self.reference {
            let height = fix.height_of(point) / fix.body.radius;
            if height < COROTATION.end {
                let velocity = fix.ground_velocity(point);
                let inward = fix.body.angular_velocity().cross(velocity - fix.velocity);
                let share = ease64(COROTATION.end, COROTATION.start, height);
                self.blend_rest(velocity, fix.acceleration + inward, share);
            }
        }
        if let Some(belt) = self.belt {
            let velocity = belt.velocity_at(point);
            let inward = belt.belt.angular_velocity().cross(velocity);
            self.blend_rest(velocity, inward, ease64(BELT_REACH, 0.0, belt.gap_to(point)));
        }
    }

    fn blend_rest(&mut self, velocity: DVec3, acceleration: DVec3, share: f64) {
        self.rest_velocity = self.rest_velocity.lerp(velocity, share);
        self.rest_acceleration = self.rest_acceleration.lerp(acceleration, share);
    }
}

/// Where the parent's `satellite` is, if `point` is within its reach.
fn satellite_holding<'a>(
    parent: &Fix<'a>,
    satellite: &'a Body,
    point: DVec3,
    time: f64,
) -> Option<Fix<'a>> {
    (satellite.may_come_near(parent.position.distance(point), 0.0))
        .then(|| parent.locate(satellite, time))
        .filter(|fix| fix.position.distance(point) < satellite.reach)
}

/// The inverse-square pull of a body that stands still.
fn pull(fix: &Fix, point: DVec3) -> DVec3 {
    held(fix, DVec3::ZERO, point)
}

/// A body's pull and its `correction`, faded towards the edge of its reach.
fn held(fix: &Fix, correction: DVec3, point: DVec3) -> DVec3 {
    let inward = fix.position - point;
    // Well inside a body the pull falls to nothing, and so is finite at its centre.
    let distance = inward.length().max(fix.body.radius / 2.0);
    (inward * (fix.body.mu / (distance * distance * distance)) + correction)
        * fix.body.grip(distance)
}
