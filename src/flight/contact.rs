//! What happens when the ship's path meets something. The whole path of a tick is swept, so no
//! speed passes through a body. It asks the height function itself, and never a drawn mesh.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Anchor, Ship, Surroundings, TICK};
use crate::universe::{Address, Asteroid, BeltFix, Fix, Kind, Locale};

/// Metres: the ship touches things as a ball of this size.
pub(crate) const HULL_RADIUS: f64 = 2.5;

/// In m/s: the hardest blow that the hull takes, the fastest skid, and the hardest splash.
const HARDEST_BLOW: f64 = 10.0;
const FASTEST_SKID: f64 = 45.0;
const HARDEST_SPLASH: f64 = 70.0;
/// In m/s: a ship that touches the ground more slowly than this comes to rest.
const RESTING_SPEED: f64 = 5.0;
/// A skid loses this many m/s², and this multiple of each blow.
const SKID_BRAKING: f64 = 25.0;
const FRICTION: f64 = 1.0;
/// The share of a blow that an asteroid gives back.
const BOUNCE: f64 = 0.3;

/// Metres between the points of a path that are tried: less than any feature of the ground.
const STRIDE: f64 = 1.0;
/// Metres: a shorter path cannot leave one body's reach and touch another.
const SHORT_PATH: f64 = 1e3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Crash {
    /// With the speed in m/s.
    Ground(Address, f64),
    Sea(Address, f64),
    Asteroid(f64),
    Burnt(Address),
    Crushed(Address),
}

pub(super) enum Contact {
    Free,
    Resting(Anchor),
    Wrecked(Crash, Option<Anchor>),
}

/// The straight path of one tick, from `start` at time `now` to the ship at time `next`.
pub(super) struct Sweep {
    pub(super) start: DVec3,
    pub(super) now: f64,
    pub(super) next: f64,
    /// The cruise drive's part of the velocity.
    pub(super) cruising: DVec3,
}

impl Sweep {
    /// Stops, deflects or wrecks the ship at the first thing on its path.
    pub(super) fn resolve(&self, ship: &mut Ship, locale: &Locale, here: &Surroundings) -> Contact {
        let length = self.start.distance(ship.position);
        let (first, belt) = if length < SHORT_PATH {
            (here.reference.filter(|fix| self.entry(ship, fix).is_some()), here.belt)
        } else {
            (self.first_met(ship, locale, length), locale.belt_near(self.start, self.now))
        };
        match (
            first.and_then(|fix| locale.fix(fix.body.address, self.next).map(|after| (fix, after))),
            belt,
        ) {
            (Some((before, after)), _) => self.meet_body(ship, &before, &after),
            (None, Some(belt)) => self.meet_asteroids(ship, locale, &belt),
            (None, None) => Contact::Free,
        }
    }

    fn first_met<'a>(&self, ship: &Ship, locale: &'a Locale, length: f64) -> Option<Fix<'a>> {
        if locale.open_space(self.start, self.now) > length + SHORT_PATH {
            return None;
        }
        let bodies = locale.sites().iter().flat_map(|site| site.locate_all(self.now));
        let met = bodies.filter_map(|fix| Some((self.entry(ship, &fix)?, fix)));
        met.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, fix)| fix)
    }

    /// The share of the path at which it comes within the body's highest peak.
    fn entry(&self, ship: &Ship, fix: &Fix) -> Option<f64> {
        let from = self.start - fix.position;
        let to = ship.position - (fix.position + fix.velocity * TICK);
        within_ball(from, to, fix.body.summit() + HULL_RADIUS).map(|shares| shares.0)
    }

    fn meet_body(&self, ship: &mut Ship, before: &Fix, after: &Fix) -> Contact {
        let body = after.body;
        let rotation = body.rotation(self.next);
        let from = body.rotation(self.now).inverse() * (self.start - before.position);
        let to = rotation.inverse() * (ship.position - after.position);
        let velocity = ship.velocity + self.cruising - after.ground_velocity(ship.position);
        let speed = velocity.length();

        let sea_is_hard =
            body.kind.has_sea() && from.length() > body.radius && speed > HARDEST_SPLASH;
        let surface = |up: DVec3| {
            let ground = body.ground_radius(up);
            if sea_is_hard { ground.max(body.radius - HULL_RADIUS) } else { ground }
        };
        let touches =
            |point: &DVec3| point.length() < surface(point.normalize_or(DVec3::Y)) + HULL_RADIUS;
        let Some((enter, leave)) = within_ball(from, to, body.summit() + HULL_RADIUS) else {
            return Contact::Free;
        };
        let Some(point) = strides(from.lerp(to, enter), from.lerp(to, leave)).find(touches) else {
            return Contact::Free;
        };

        let up = point.normalize_or(DVec3::Y);
        let anchor = Anchor { body: body.address, spot: up * (surface(up) + HULL_RADIUS) };
        ship.position = after.position + rotation * anchor.spot;
        ship.velocity = after.ground_velocity(ship.position);
        let wreck = |crash| Contact::Wrecked(crash, Some(anchor));
        let Some(terrain) = &body.terrain else {
            return wreck(if body.kind == Kind::Star { Crash::Burnt } else { Crash::Crushed }(
                body.address,
            ));
        };
        if surface(up) > body.ground_radius(up) {
            return wreck(Crash::Sea(body.address, speed));
        }
        let normal =
            rotation * (up - terrain.ground_under(up.as_vec3a()).slope.as_dvec3()).normalize();
        let blow = (-velocity.dot(normal)).max(0.0);
        if blow > HARDEST_BLOW || speed > FASTEST_SKID {
            return wreck(Crash::Ground(body.address, speed));
        }
        let skid = velocity + normal * blow;
        if blow > 0.0 && skid.length() < RESTING_SPEED {
            ship.spin = DVec3::ZERO;
            return Contact::Resting(anchor);
        }
        let braking = if blow > 0.0 { SKID_BRAKING * TICK + FRICTION * blow } else { 0.0 };
        ship.velocity += skid.move_towards(DVec3::ZERO, braking) - self.cruising;
        Contact::Free
    }

    /// A slow ship bounces off an asteroid. One under cruise is shouldered aside by its drive.
    fn meet_asteroids(&self, ship: &mut Ship, locale: &Locale, before: &BeltFix) -> Contact {
        let (from, length) = (before.localise(self.start), self.start.distance(ship.position));
        let after = locale.belt_near(ship.position, self.next);
        let Some(after) = after.filter(|_| before.gap_to(self.start) < length + SHORT_PATH) else {
            return Contact::Free;
        };
        let (belt, to) = (after.belt, after.localise(ship.position));
        let cruising = self.cruising != DVec3::ZERO;
        let mut point = if cruising { to } else { from };
        let (rock, standoff) = loop {
            point = point.move_towards(to, belt.gap_to(point).max(HULL_RADIUS));
            let touched = |rock| Some((rock, standoff(&rock, point, self.next)?));
            match belt.asteroids_at(point).find_map(touched) {
                Some(touch) => break touch,
                None if point == to => return Contact::Free,
                None => {}
            }
        };

        let outward = (point - rock.centre).normalize_or(DVec3::Y);
        ship.position = after.centre + after.rotation * (rock.centre + outward * standoff);
        let velocity = ship.velocity - after.velocity_at(ship.position);
        let normal = after.rotation * outward;
        let blow = (-velocity.dot(normal)).max(0.0);
        if blow > HARDEST_BLOW && !cruising {
            ship.velocity -= velocity;
            return Contact::Wrecked(Crash::Asteroid(velocity.length()), None);
        }
        ship.velocity += normal * blow * (1.0 + BOUNCE);
        Contact::Free
    }
}

/// Lifts a ship that has been placed under the ground onto it.
pub(super) fn unearth(ship: &mut Ship, locale: &Locale, time: f64) {
    if let Some(fix) = locale.nearest(ship.position, time) {
        let up = (ship.position - fix.position).normalize_or(fix.body.pole());
        ship.position += up * (HULL_RADIUS - fix.altitude_of(ship.position, time)).max(0.0);
    }
}

/// How far from the asteroid's centre a ship at `point` must be, if it is nearer than that.
fn standoff(rock: &Asteroid, point: DVec3, time: f64) -> Option<f64> {
    let outward = point - rock.centre;
    if outward.length() > f64::from(rock.radius) + HULL_RADIUS {
        return None;
    }
    let direction = (rock.tumble(time).inverse() * outward).normalize_or(DVec3::Y);
    let standoff = f64::from(rock.shape()(direction.as_vec3a()) * rock.radius) + HULL_RADIUS;
    (outward.length() < standoff).then_some(standoff)
}

/// The shares of the way `from`..`to` between which it is inside a ball about the origin.
fn within_ball(from: DVec3, to: DVec3, radius: f64) -> Option<(f64, f64)> {
    let step = to - from;
    let length_squared = step.length_squared().max(f64::MIN_POSITIVE);
    let closest = -from.dot(step) / length_squared;
    let spare = radius * radius - (from + step * closest).length_squared();
    let half = (spare.max(0.0) / length_squared).sqrt();
    let (enter, leave) = ((closest - half).max(0.0), (closest + half).min(1.0));
    (spare > 0.0 && enter <= leave).then_some((enter, leave))
}

/// Points at most a [`STRIDE`] apart, after `from` and up to `to`.
fn strides(from: DVec3, to: DVec3) -> impl Iterator<Item = DVec3> {
    let count = (from.distance(to) / STRIDE) as u32 + 1;
    (1..=count).map(move |step| from.lerp(to, f64::from(step) / f64::from(count)))
}
