//! The solid things that stand on a world or drift in a belt: plants, boulders and landmarks.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::servo::FLARE_DECELERATION;
use super::{Flight, HULL_RADIUS, Surroundings};
use crate::universe::{
    Body, BodyState, Boulder, Landmark, Neighbourhood, Plant, ScatterGrid, Solid,
};

/// Saves store these variants by name, and tracks by their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ObstacleKind {
    Plant,
    Boulder,
    Landmark,
    Station,
}

/// The obstacles around one point at one instant. Points and directions are in the sector's coordinates.
pub(crate) struct Obstacles {
    /// Those on the ground are in metres and their world's axes.
    on_ground: Vec<(ObstacleKind, Solid)>,
    world_centre: DVec3,
    world_rotation: DQuat,
    landmark: Option<Landmark>,
}

/// How a point lies to one obstacle.
#[derive(Clone, Copy)]
pub(crate) struct Clearance {
    pub(crate) kind: ObstacleKind,
    /// Metres from the obstacle to a hull that is centred on the point. It is negative if they overlap.
    pub(crate) metres: f64,
    /// The unit vector that leads away from the obstacle.
    pub(crate) normal: DVec3,
}

impl Obstacles {
    /// Finds all that a hull could touch within `range_m` of `point`. `world` is the point's reference body.
    pub(crate) fn around(
        neighbourhood: &Neighbourhood,
        world: &BodyState,
        point: DVec3,
        range_m: f64,
        time: f64,
    ) -> Self {
        let (body, reach) = (world.body, range_m + HULL_RADIUS);
        let mut obstacles = Self {
            on_ground: Vec::new(),
            world_centre: world.position,
            world_rotation: DQuat::IDENTITY,
            landmark: landmark_within(neighbourhood, world, point, reach, time),
        };
        let highest = body.max_surface_radius() + f64::from(max_ground_obstacle_m(body));
        if !body.is_solid() || point.distance(world.position) > highest + reach {
            return obstacles;
        }
        obstacles.world_rotation = body.rotation(time);
        let up = obstacles.to_world_axes(point).normalize_or(DVec3::Y).as_vec3a();
        let points_of =
            |grid: ScatterGrid, width_m: f32| grid.points(body.radius, up, reach as f32 + width_m);
        let boulders = Boulder::at(body, &points_of(Boulder::grid(body), Boulder::MAX_RADIUS_M));
        obstacles.on_ground.extend(
            boulders.iter().filter_map(|boulder| Some((ObstacleKind::Boulder, boulder.solid()?))),
        );
        if let Some(flora) = &body.flora {
            let plants = flora.plants_at(body, &points_of(flora.grid, Plant::MAX_SOLID_RADIUS_M));
            obstacles
                .on_ground
                .extend(plants.iter().map(|plant| (ObstacleKind::Plant, plant.solid())));
        }
        obstacles
    }

    pub(super) fn is_empty(&self) -> bool {
        self.on_ground.is_empty() && self.landmark.is_none()
    }

    pub(crate) fn nearest(&self, point: DVec3) -> Option<Clearance> {
        let local = self.to_world_axes(point).as_vec3a();
        let on_ground = self.on_ground.iter().map(|&(kind, solid)| {
            let gap = solid.gap_to(local);
            Clearance {
                kind,
                metres: f64::from(gap.distance) - HULL_RADIUS,
                normal: self.world_rotation * gap.normal.as_dvec3(),
            }
        });
        let of_landmark = self.landmark.iter().flat_map(|landmark| clearances(landmark, point));
        on_ground.chain(of_landmark).min_by(|a, b| a.metres.total_cmp(&b.metres))
    }

    fn to_world_axes(&self, point: DVec3) -> DVec3 {
        self.world_rotation.inverse() * (point - self.world_centre)
    }
}

/// The clearance between a hull at `point` and the nearest obstacle, if there is one within `range_m`.
pub(crate) fn nearest_obstacle(
    neighbourhood: &Neighbourhood,
    point: DVec3,
    range_m: f64,
    time: f64,
) -> Option<Clearance> {
    let world = Surroundings::at(neighbourhood, point, time).reference?;
    let nearest = Obstacles::around(neighbourhood, &world, point, range_m, time).nearest(point);
    nearest.filter(|clearance| clearance.metres < range_m)
}

/// The height of the tallest plant or boulder that a world can have.
pub(super) fn max_ground_obstacle_m(body: &Body) -> f32 {
    body.flora.as_ref().map_or(0.0, |flora| flora.max_height_m()).max(Boulder::MAX_RADIUS_M)
}

/// What to do with the speed that a landmark is in the way of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blocked {
    /// Lose it, so that the ship can stop at the landmark or land on it.
    Stop,
    GoRound,
}

/// The velocity nearest to `wanted` from which the ship can stop short of every part of a landmark. Both are
/// relative to the surroundings.
pub(super) fn avoid_landmark(
    flight: &Flight,
    here: &Surroundings,
    wanted: DVec3,
    blocked: Blocked,
) -> DVec3 {
    let margin_m = if blocked == Blocked::GoRound { 2.0 } else { 0.0 };
    let position = flight.ship.position;
    let Some(landmark) = landmark_in_range(flight, here) else { return wanted };
    let limit = |clearance: &Clearance| max_closing_speed(clearance.metres - margin_m);
    let excess =
        |velocity: DVec3, clearance: &Clearance| -velocity.dot(clearance.normal) - limit(clearance);
    let parts: Vec<Clearance> = clearances(&landmark, position).collect();
    let worst = parts.iter().max_by(|a, b| excess(wanted, a).total_cmp(&excess(wanted, b)));
    let Some(worst) = worst.filter(|worst| excess(wanted, worst) > 0.0) else { return wanted };

    let mut velocity = wanted;
    if blocked == Blocked::GoRound {
        // Away from the landmark's axis leads out from under any overhang, and sideways leads past a wall.
        let up = landmark.axes * DVec3::Y;
        let outward = (position - landmark.base)
            .reject_from_normalized(up)
            .normalize_or(landmark.axes * DVec3::X);
        let side = up.cross(outward) * up.cross(outward).dot(wanted).signum();
        // On a wall, leading outward too would pull against a way round that starts by passing the axis.
        let overhang = worst.normal.dot(up).abs();
        let way =
            (outward * overhang + side).reject_from_normalized(worst.normal).normalize_or_zero();
        // A goal just round a corner would otherwise hold the ship against the wall.
        let against = (-wanted.dot(way)).max(0.0) * excess(wanted, worst).min(1.0);
        velocity += (worst.normal + way) * excess(wanted, worst) + way * against;
    }
    // Slowing down along the whole path is safe for every part at once.
    let shares =
        parts.iter().map(|part| limit(part) / (-velocity.dot(part.normal)).max(limit(part)));
    velocity * shares.fold(1.0, f64::min)
}

/// The way out from a part of a landmark that the ship is closing on too fast.
pub(super) fn way_out_of_landmark(flight: &Flight, here: &Surroundings) -> Option<DVec3> {
    const TOLERANCE: f64 = 3.0;
    let (landmark, velocity) =
        (landmark_in_range(flight, here)?, flight.ship.velocity - here.rest_velocity);
    let excess = |part: &Clearance| -velocity.dot(part.normal) - max_closing_speed(part.metres);
    let worst = clearances(&landmark, flight.ship.position)
        .max_by(|a, b| excess(a).total_cmp(&excess(b)))?;
    (excess(&worst) > TOLERANCE).then_some(worst.normal)
}

/// In m/s, with so many metres to spare.
fn max_closing_speed(spare_m: f64) -> f64 {
    /// The ship may always close at this many m/s, so that it can land.
    const CONTACT_SPEED: f64 = 1.5;
    /// The rate, per second, at which the last metres are closed.
    const CLOSING_RATE: f64 = 0.9;
    let spare_m = spare_m.max(0.0);
    CONTACT_SPEED + (FLARE_DECELERATION * spare_m).sqrt().min(CLOSING_RATE * spare_m)
}

pub(super) fn landmark_in_range(flight: &Flight, here: &Surroundings) -> Option<Landmark> {
    /// No landmark matters from further away than this, at any speed that assist asks for.
    const RANGE_M: f64 = 600.0;
    landmark_within(
        flight.neighbourhood(),
        &here.reference?,
        flight.ship.position,
        RANGE_M,
        flight.time(),
    )
}

fn landmark_within(
    neighbourhood: &Neighbourhood,
    world: &BodyState,
    point: DVec3,
    range_m: f64,
    time: f64,
) -> Option<Landmark> {
    let landmark = neighbourhood.landmark(world.body.address.sector, time)?;
    (landmark.centre().distance(point) < Landmark::BOUND * landmark.size + range_m)
        .then_some(landmark)
}

fn clearances(landmark: &Landmark, point: DVec3) -> impl Iterator<Item = Clearance> {
    let local = (landmark.axes.inverse() * (point - landmark.base) / landmark.size).as_vec3a();
    landmark.solids().iter().map(move |solid| {
        let gap = solid.gap_to(local);
        let metres = f64::from(gap.distance) * landmark.size - HULL_RADIUS;
        Clearance {
            kind: ObstacleKind::Landmark,
            metres,
            normal: landmark.axes * gap.normal.as_dvec3(),
        }
    })
}
