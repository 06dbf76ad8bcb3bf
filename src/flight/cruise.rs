//! The cruise drive, the one invented piece of physics.
//!
//! It adds a velocity of its own along the nose, which grows with the distance to the nearest
//! surface, so it slows by itself on arrival. While it runs it also draws the Newtonian velocity
//! to the local standard of rest, so the ship arrives in the frame of whatever it nears.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::feelers::FLARE;
use super::{Controls, Ship, Surroundings, TICK};
use crate::universe::{Address, Body, Fix, Kind, Locale, SECTOR_SIZE};

/// The top speed is `CRAWL` m/s, and this share of the distance to the nearest surface a second.
const PACE: f64 = 0.48;
const CRAWL: f64 = 60.0;
/// Metres: the distance that counts in a void, and the least that counts for a belt.
const FARTHEST: f64 = SECTOR_SIZE;
const BELT_DISTANCE: f64 = 15e3;

/// Per second: how fast the drive follows the nose and throttle, and dies away when off.
const RESPONSE: f64 = 5.0;
/// Per second: how fast the Newtonian velocity is drawn to rest.
pub(super) const CAPTURE: f64 = 2.5;
/// In m/s: a dying drive stops altogether below this.
const STALL: f64 = 0.01;

/// Metres over the highest peak below which the drive does not run.
const CLEARANCE: f64 = 30.0;

/// Heights in radii at which the drive lets go in front of a world, and of a star.
const ARRIVAL: f64 = 1.4;
const STAR_ARRIVAL: f64 = 5.0;
/// In radii: a course that passes this near the centre is one to arrive by.
const AIMED: f64 = 1.06;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cruise {
    engaged: bool,
    velocity: DVec3,
}

impl Cruise {
    /// Moves the ship by one tick of the drive. Returns the body at which it has arrived, if any.
    pub(super) fn drive(
        &mut self,
        ship: &mut Ship,
        controls: Controls,
        locale: &Locale,
        here: &Surroundings,
        time: f64,
    ) -> Option<Address> {
        if !self.engaged && self.velocity == DVec3::ZERO {
            return None;
        }
        let nearest = locale.nearest(ship.position, time);
        // Letting go is an aid like the rest, which controls that are wired straight do without.
        let may_let_go = self.engaged && !controls.direct_thrust;
        let arrived = nearest.filter(|fix| may_let_go && has_arrived(ship, fix, here));
        self.engaged &= arrived.is_none() && !controls.brake;

        let top_speed = top_speed(ship.position, nearest, locale, time);
        let pulling = self.is_pulling(ship, controls, here);
        let wanted = if pulling { controls.throttle() * top_speed } else { 0.0 };
        self.velocity =
            self.velocity.lerp(ship.nose() * wanted, RESPONSE * TICK).clamp_length_max(top_speed);
        if pulling {
            ship.velocity =
                ship.velocity.lerp(here.rest_velocity, CAPTURE * TICK) - here.felt_gravity() * TICK;
        } else if self.velocity.length() < STALL {
            self.velocity = DVec3::ZERO;
        }
        ship.position += self.velocity * TICK;
        arrived.map(|fix| fix.body.address)
    }

    /// Whether the drive has the ship. With the throttle closed, or among the peaks, the thrusters do.
    pub(super) fn is_pulling(&self, ship: &Ship, controls: Controls, here: &Surroundings) -> bool {
        self.engaged && controls.throttle() > 0.0 && is_above_the_peaks(ship, here)
    }

    pub(super) fn engage(&mut self, engaged: bool) {
        self.engaged = engaged;
    }

    /// Drops the drive's velocity at once, and leaves its switch alone.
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

/// The height in metres at which the drive lets go in front of a body.
pub(crate) fn arrival_height(body: &Body) -> f64 {
    body.radius * if body.kind == Kind::Star { STAR_ARRIVAL } else { ARRIVAL }
}

/// In m/s, at a point whose `nearest` body is given.
pub(super) fn top_speed(point: DVec3, nearest: Option<Fix>, locale: &Locale, time: f64) -> f64 {
    let belt = locale.belt_near(point, time);
    let to_belt = belt.map_or(FARTHEST, |belt| belt.gap_to(point).max(BELT_DISTANCE));
    let to_body = nearest.map_or(FARTHEST, |fix| fix.position.distance(point) - fix.body.summit());
    CRAWL + PACE * to_body.min(to_belt).clamp(0.0, FARTHEST)
}

/// Whether the drive can run here.
pub(super) fn is_above_the_peaks(ship: &Ship, here: &Surroundings) -> bool {
    let is_clear = |fix: Fix| fix.position.distance(ship.position) > fix.body.summit() + CLEARANCE;
    here.reference.is_none_or(is_clear)
}

/// The drive never lets go of a ship that is falling faster than its thrusters could stop it.
fn has_arrived(ship: &Ship, fix: &Fix, here: &Surroundings) -> bool {
    let (inward, height) = (fix.position - ship.position, fix.height_of(ship.position));
    let falling = (ship.velocity - here.rest_velocity).dot(inward.normalize_or_zero()).max(0.0);
    height < arrival_height(fix.body)
        && inward.dot(ship.nose()) > 0.0
        && inward.cross(ship.nose()).length() < AIMED * fix.body.radius
        && falling * falling < FLARE * height.max(CLEARANCE)
}
