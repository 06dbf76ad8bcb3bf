//! Collision with the ground, the sea, obstacles, stations and asteroids.
//!
//! The whole path of each tick is swept, so the ship cannot pass through a body at any speed. The
//! sweep samples the height function itself, never a rendered mesh.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::obstacles::{Obstacles, nearest_obstacle};
use super::{Anchor, ObstacleKind, Ship, Surroundings, TICK};
use crate::universe::{Address, Asteroid, BeltState, BodyKind, BodyState, Neighbourhood, Station};

/// The ship collides as a sphere of this radius, in metres.
pub(crate) const HULL_RADIUS: f64 = 2.5;

/// The highest speed into a surface that the hull survives, in m/s.
const MAX_IMPACT_SPEED: f64 = 10.0;
/// The highest total speed at which the hull survives touching the ground, in m/s.
const MAX_SKID_SPEED: f64 = 45.0;
/// The highest speed at which the hull survives entering the sea, in m/s.
const MAX_SPLASHDOWN_SPEED: f64 = 70.0;
/// A ship that touches the ground more slowly than this many m/s comes to rest.
const RESTING_SPEED: f64 = 5.0;
/// The deceleration of a skid, in m/s².
const SKID_BRAKING: f64 = 25.0;
/// Each impact also takes this multiple of its speed from the skid.
const FRICTION: f64 = 1.0;
/// The fraction of the impact speed with which the ship bounces off an asteroid.
const RESTITUTION: f64 = 0.3;

/// The distance between tested points of a path. It is smaller than any feature of the ground.
const SAMPLE_SPACING_M: f64 = 1.0;
/// A path shorter than this cannot leave one body's reach and touch another body.
const SHORT_PATH_M: f64 = 1e3;

/// The cause of a wreck. Each number is the ship's speed relative to what it hit, in m/s.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Crash {
    Ground(Address, f64),
    Sea(Address, f64),
    Asteroid(f64),
    Burnt(Address),
    Crushed(Address),
    Obstacle(ObstacleKind, f64),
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
    pub(super) cruise_velocity: DVec3,
}

impl Sweep {
    /// Stops, deflects or wrecks the ship at the first thing on its path.
    pub(super) fn resolve(
        &self,
        ship: &mut Ship,
        neighbourhood: &Neighbourhood,
        here: &Surroundings,
    ) -> Contact {
        let obstacle = here.reference.and_then(|world| {
            self.collide_with_obstacles(ship, neighbourhood, &world, here)
                .or_else(|| self.collide_with_station(ship, neighbourhood, &world))
        });
        if let Some(contact) = obstacle {
            return contact;
        }
        let length = self.start.distance(ship.position);
        let (first, belt) = if length < SHORT_PATH_M {
            (here.reference.filter(|state| self.entry(ship, state).is_some()), here.belt)
        } else {
            (
                self.first_body_hit(ship, neighbourhood, length),
                neighbourhood.belt_near(self.start, self.now),
            )
        };
        match (
            first.and_then(|state| {
                neighbourhood.body_state(state.body.address, self.next).map(|after| (state, after))
            }),
            belt,
        ) {
            (Some((before, after)), _) => self.collide_with_body(ship, &before, &after),
            (None, Some(belt)) => self.collide_with_asteroids(ship, neighbourhood, &belt),
            (None, None) => Contact::Free,
        }
    }

    /// Finds the first body whose bounding sphere a long path enters.
    fn first_body_hit<'a>(
        &self,
        ship: &Ship,
        neighbourhood: &'a Neighbourhood,
        length: f64,
    ) -> Option<BodyState<'a>> {
        if neighbourhood.clear_radius(self.start, self.now) > length + SHORT_PATH_M {
            return None;
        }
        let bodies = neighbourhood.systems().iter().flat_map(|placed| placed.locate_all(self.now));
        let hits = bodies.filter_map(|state| Some((self.entry(ship, &state)?, state)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, state)| state)
    }

    /// The fraction of the path at which it enters the sphere that bounds the body's peaks.
    fn entry(&self, ship: &Ship, state: &BodyState) -> Option<f64> {
        let from = self.start - state.position;
        let to = ship.position - (state.position + state.velocity * TICK);
        sphere_overlap(from, to, state.body.max_surface_radius() + HULL_RADIUS)
            .map(|(enter, _)| enter)
    }

    fn collide_with_body(&self, ship: &mut Ship, before: &BodyState, after: &BodyState) -> Contact {
        let body = after.body;
        let rotation = body.rotation(self.next);
        let from = body.rotation(self.now).inverse() * (self.start - before.position);
        let to = rotation.inverse() * (ship.position - after.position);
        let velocity = ship.velocity + self.cruise_velocity - after.ground_velocity(ship.position);
        let speed = velocity.length();

        let sea_is_hard =
            body.kind.has_sea() && from.length() > body.radius && speed > MAX_SPLASHDOWN_SPEED;
        let surface = |up: DVec3| {
            let ground = body.ground_radius(up);
            if sea_is_hard { ground.max(body.radius - HULL_RADIUS) } else { ground }
        };
        let touches =
            |point: &DVec3| point.length() < surface(point.normalize_or(DVec3::Y)) + HULL_RADIUS;
        let Some((enter, leave)) =
            sphere_overlap(from, to, body.max_surface_radius() + HULL_RADIUS)
        else {
            return Contact::Free;
        };
        let Some(point) = sample_points(from.lerp(to, enter), from.lerp(to, leave)).find(touches)
        else {
            return Contact::Free;
        };

        let up = point.normalize_or(DVec3::Y);
        let anchor = Anchor { body: body.address, spot: up * (surface(up) + HULL_RADIUS) };
        ship.position = after.position + rotation * anchor.spot;
        ship.velocity = after.ground_velocity(ship.position);
        let wreck = |crash| Contact::Wrecked(crash, Some(anchor));
        let Some(terrain) = &body.terrain else {
            return wreck(match body.kind {
                BodyKind::Star | BodyKind::Pulsar => Crash::Burnt(body.address),
                _ => Crash::Crushed(body.address),
            });
        };
        if surface(up) > body.ground_radius(up) {
            return wreck(Crash::Sea(body.address, speed));
        }
        let normal =
            rotation * (up - terrain.ground_under(up.as_vec3a()).slope.as_dvec3()).normalize();
        let impact_speed = (-velocity.dot(normal)).max(0.0);
        if impact_speed > MAX_IMPACT_SPEED || speed > MAX_SKID_SPEED {
            return wreck(Crash::Ground(body.address, speed));
        }
        let skid = velocity + normal * impact_speed;
        if impact_speed > 0.0 && skid.length() < RESTING_SPEED {
            ship.spin = DVec3::ZERO;
            return Contact::Resting(anchor);
        }
        let braking =
            if impact_speed > 0.0 { SKID_BRAKING * TICK + FRICTION * impact_speed } else { 0.0 };
        ship.velocity += skid.move_towards(DVec3::ZERO, braking) - self.cruise_velocity;
        Contact::Free
    }

    /// A fast ship is wrecked by an obstacle. A slow one slides along it, or comes to rest on top of a landmark,
    /// and a cruising one is pushed aside unharmed. Returns `None` if the ship flies on.
    fn collide_with_obstacles(
        &self,
        ship: &mut Ship,
        neighbourhood: &Neighbourhood,
        before: &BodyState,
        here: &Surroundings,
    ) -> Option<Contact> {
        /// Of a longer path, only the end is tested. Such a ship is about to hit the ground, or has left it far behind.
        const MAX_PATH_M: f64 = 40.0;
        /// The cosine of the steepest slope that a ship can rest on.
        const RESTING_SLOPE_COSINE: f64 = 0.8;
        /// A ship that has been pushed out is left this far clear, so that it is not found inside when it is restored.
        const SPARE_M: f64 = 0.01;
        let velocity = ship.velocity + self.cruise_velocity - here.rest_velocity;
        let path = (velocity * TICK).clamp_length_max(MAX_PATH_M);
        let world = before.shifted(before.velocity * TICK);
        let obstacles =
            Obstacles::around(neighbourhood, &world, ship.position, path.length(), self.next);
        if obstacles.is_empty() {
            return None;
        }
        let touch = |point| {
            Some((point, obstacles.nearest(point).filter(|clearance| clearance.metres < 0.0)?))
        };
        let (point, clearance) =
            sample_points(ship.position - path, ship.position).find_map(touch)?;
        ship.position = point + clearance.normal * (SPARE_M - clearance.metres);

        let (body, outward) = (world.body, ship.position - world.position);
        let anchor = body.is_solid().then(|| Anchor {
            body: body.address,
            spot: body.rotation(self.next).inverse() * outward,
        });
        let impact_speed = (-velocity.dot(clearance.normal)).max(0.0);
        if impact_speed > MAX_IMPACT_SPEED && self.cruise_velocity == DVec3::ZERO {
            ship.velocity = here.rest_velocity;
            return Some(Contact::Wrecked(
                Crash::Obstacle(clearance.kind, velocity.length()),
                anchor,
            ));
        }
        let is_level = clearance.normal.dot(outward.normalize()) > RESTING_SLOPE_COSINE;
        let can_rest = clearance.kind != ObstacleKind::Plant && is_level && impact_speed > 0.0;
        if let Some(anchor) = anchor.filter(|_| can_rest && velocity.length() < RESTING_SPEED) {
            (ship.velocity, ship.spin) = (here.rest_velocity, DVec3::ZERO);
            return Some(Contact::Resting(anchor));
        }
        ship.velocity +=
            clearance.normal * (-(velocity - self.cruise_velocity).dot(clearance.normal)).max(0.0);
        None
    }

    /// A slow ship bounces off a station, and a fast one is wrecked. A cruising ship passes unharmed.
    fn collide_with_station(
        &self,
        ship: &mut Ship,
        neighbourhood: &Neighbourhood,
        before: &BodyState,
    ) -> Option<Contact> {
        /// Of a longer path, only the end is tested.
        const MAX_PATH_M: f64 = 2.0 * Station::BOUND_M;
        let world = before.shifted(before.velocity * TICK);
        let station = neighbourhood.station_within(MAX_PATH_M, ship.position, &world, self.next);
        let station = station.filter(|_| self.cruise_velocity == DVec3::ZERO)?;
        let velocity = ship.velocity - station.velocity_at(ship.position);
        let path = (velocity * TICK).clamp_length_max(MAX_PATH_M);
        let touch = |point: DVec3| {
            let gaps = station.gaps_to(point).filter(|gap| f64::from(gap.distance) < HULL_RADIUS);
            Some((point, gaps.min_by(|a, b| a.distance.total_cmp(&b.distance))?))
        };
        let is_near =
            |point: &DVec3| point.distance(station.position) < Station::BOUND_M + HULL_RADIUS;
        let (point, gap) =
            sample_points(ship.position - path, ship.position).filter(is_near).find_map(touch)?;
        let normal = gap.normal.as_dvec3();
        let impact_speed = (-velocity.dot(normal)).max(0.0);

        ship.position = point + normal * (HULL_RADIUS - f64::from(gap.distance));
        if impact_speed > MAX_IMPACT_SPEED {
            ship.velocity -= velocity;
            return Some(Contact::Wrecked(
                Crash::Obstacle(ObstacleKind::Station, velocity.length()),
                None,
            ));
        }
        ship.velocity += normal * impact_speed * (1.0 + RESTITUTION);
        None
    }

    /// A slow ship bounces off an asteroid, and a fast one is wrecked. A cruising ship is pushed
    /// aside unharmed.
    fn collide_with_asteroids(
        &self,
        ship: &mut Ship,
        neighbourhood: &Neighbourhood,
        before: &BeltState,
    ) -> Contact {
        let (from, length) = (before.to_local(self.start), self.start.distance(ship.position));
        let after = neighbourhood.belt_near(ship.position, self.next);
        let Some(after) = after.filter(|_| before.gap_to(self.start) < length + SHORT_PATH_M)
        else {
            return Contact::Free;
        };
        let (belt, to) = (after.belt, after.to_local(ship.position));
        let is_cruising = self.cruise_velocity != DVec3::ZERO;
        let mut point = if is_cruising { to } else { from };
        let (asteroid, standoff) = loop {
            point = point.move_towards(to, belt.gap_to(point).max(HULL_RADIUS));
            let touched = |asteroid| Some((asteroid, standoff(&asteroid, point, self.next)?));
            match belt.asteroids_at(point).find_map(touched) {
                Some(touch) => break touch,
                None if point == to => return Contact::Free,
                None => {}
            }
        };

        let outward = (point - asteroid.centre).normalize_or(DVec3::Y);
        ship.position = after.centre + after.rotation * (asteroid.centre + outward * standoff);
        let velocity = ship.velocity - after.velocity_at(ship.position);
        let normal = after.rotation * outward;
        let impact_speed = (-velocity.dot(normal)).max(0.0);
        if impact_speed > MAX_IMPACT_SPEED && !is_cruising {
            ship.velocity -= velocity;
            return Contact::Wrecked(Crash::Asteroid(velocity.length()), None);
        }
        ship.velocity += normal * impact_speed * (1.0 + RESTITUTION);
        Contact::Free
    }
}

/// Lifts a ship that has been placed under the ground onto the surface.
pub(super) fn lift_above_ground(ship: &mut Ship, neighbourhood: &Neighbourhood, time: f64) {
    if let Some(state) = neighbourhood.nearest(ship.position, time) {
        let up = (ship.position - state.position).normalize_or(state.body.pole());
        ship.position += up * (HULL_RADIUS - state.altitude_of(ship.position, time)).max(0.0);
    }
}

/// If a hull at `point` is inside an obstacle, returns the nearest free place at the same altitude.
pub(super) fn free_place_beside(
    point: DVec3,
    neighbourhood: &Neighbourhood,
    time: f64,
) -> Option<DVec3> {
    /// A ship that is sliding between two obstacles may be this far into one of them.
    const ALLOWED_OVERLAP_M: f64 = 0.3;
    const FREE_M: f64 = 1.0;
    /// The places that are tried lie on a spiral, each a golden angle from the last, out to about 300 m.
    const TRIES: u32 = 2500;
    const GOLDEN_ANGLE: f64 = 2.4;
    const SPACING_M: f64 = 6.0;
    nearest_obstacle(neighbourhood, point, 0.0, time)
        .filter(|clearance| clearance.metres < -ALLOWED_OVERLAP_M)?;
    let world = Surroundings::at(neighbourhood, point, time).reference?;
    let (altitude, up) = (world.altitude_of(point, time), (point - world.position).normalize());
    let mut places = (1..TRIES).map(|step| {
        let way = DQuat::from_axis_angle(up, GOLDEN_ANGLE * f64::from(step))
            * up.any_orthonormal_vector();
        let place = point + way * SPACING_M * f64::from(step).sqrt();
        place + (place - world.position).normalize() * (altitude - world.altitude_of(place, time))
    });
    places.find(|&place| nearest_obstacle(neighbourhood, place, FREE_M, time).is_none())
}

/// If a ship at `point` overlaps the asteroid, returns the distance from the asteroid's centre at
/// which the ship would just touch it.
fn standoff(asteroid: &Asteroid, point: DVec3, time: f64) -> Option<f64> {
    let outward = point - asteroid.centre;
    if outward.length() > f64::from(asteroid.radius) + HULL_RADIUS {
        return None;
    }
    let direction = (asteroid.tumble(time).inverse() * outward).normalize_or(DVec3::Y);
    let standoff =
        f64::from(asteroid.shape()(direction.as_vec3a()) * asteroid.radius) + HULL_RADIUS;
    (outward.length() < standoff).then_some(standoff)
}

/// The fractions of the segment `from`..`to` at which it enters and leaves a sphere around the
/// origin.
fn sphere_overlap(from: DVec3, to: DVec3, radius: f64) -> Option<(f64, f64)> {
    let step = to - from;
    let length_squared = step.length_squared().max(f64::MIN_POSITIVE);
    let closest = -from.dot(step) / length_squared;
    let spare = radius * radius - (from + step * closest).length_squared();
    let half = (spare.max(0.0) / length_squared).sqrt();
    let (enter, leave) = ((closest - half).max(0.0), (closest + half).min(1.0));
    (spare > 0.0 && enter <= leave).then_some((enter, leave))
}

/// Points at most [`SAMPLE_SPACING_M`] apart, after `from` and up to `to`.
fn sample_points(from: DVec3, to: DVec3) -> impl Iterator<Item = DVec3> {
    let count = (from.distance(to) / SAMPLE_SPACING_M) as u32 + 1;
    (1..=count).map(move |step| from.lerp(to, f64::from(step) / f64::from(count)))
}
