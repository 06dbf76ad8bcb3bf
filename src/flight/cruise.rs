//! The cruise drive, the one invented piece of physics.
//!
//! It adds a velocity of its own along the nose, which grows with the distance to the nearest
//! surface, so it slows by itself on arrival. While it runs it also draws the Newtonian velocity
//! to the local standard of rest, so the ship arrives in the frame of whatever it nears.

use glam::DVec3;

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
const CAPTURE: f64 = 2.5;
/// In m/s: a dying drive stops altogether below this.
const STALL: f64 = 0.01;

/// Metres over the highest peak below which the drive does not run.
const CLEARANCE: f64 = 30.0;

/// Heights in radii at which the drive lets go in front of a world, and of a star.
const ARRIVAL: f64 = 1.4;
const STAR_ARRIVAL: f64 = 5.0;
/// In radii: a course that passes this near the centre is one to arrive by.
const AIMED: f64 = 1.06;

#[derive(Clone, Copy, Debug, Default)]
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
        let arrived = nearest.filter(|fix| self.engaged && has_arrived(ship, fix));
        self.engaged &= arrived.is_none() && !controls.brake;

        let belt = locale.belt_near(ship.position, time);
        let to_belt = belt.map_or(FARTHEST, |belt| belt.gap_to(ship.position).max(BELT_DISTANCE));
        let to_body = nearest
            .map_or(FARTHEST, |fix| fix.position.distance(ship.position) - fix.body.summit());
        let top_speed = CRAWL + PACE * to_body.min(to_belt).clamp(0.0, FARTHEST);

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
        let is_clear =
            |fix: Fix| fix.position.distance(ship.position) > fix.body.summit() + CLEARANCE;
        self.engaged && controls.throttle() > 0.0 && here.reference.is_none_or(is_clear)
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

fn has_arrived(ship: &Ship, fix: &Fix) -> bool {
    let inward = fix.position - ship.position;
    fix.height_of(ship.position) < arrival_height(fix.body)
        && inward.dot(ship.nose()) > 0.0
        && inward.cross(ship.nose()).length() < AIMED * fix.body.radius
}
