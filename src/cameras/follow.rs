//! The cameras that keep a fixed distance from the ship: chase, orbit and target. Each wants some
//! attitude, and lags behind it, so that the ship is seen turning.

use glam::{DQuat, DVec3};

use super::Viewpoint;
use crate::flight::{Flight, facing, is_low};
use crate::math::smoothstep64;
use crate::sim::Simulation;

/// A copy of an attitude that follows it smoothly.
#[derive(Clone, Copy)]
pub(super) struct Lag {
    /// The attitude, and the flight's time in seconds, as of the last advance.
    last: Option<(DQuat, f64)>,
    time_constant_s: f64,
    max_angle_rad: f64,
}

impl Lag {
    pub(super) const TIGHT: Self = Self { last: None, time_constant_s: 0.3, max_angle_rad: 0.4 };
    pub(super) const LOOSE: Self =
        Self { last: None, time_constant_s: 0.45, max_angle_rad: std::f64::consts::PI };
    /// After this many seconds of flight, what came before no longer shows.
    pub(super) const MEMORY_S: f64 = 3.0;

    pub(super) fn advance(&mut self, wanted: DQuat, time: f64) {
        self.last = Some((self.following(wanted, time), time));
    }

    /// Until it is first advanced, this is the wanted attitude itself.
    pub(super) fn following(&self, wanted: DQuat, time: f64) -> DQuat {
        let Some((last, last_time)) = self.last else { return wanted };
        let remaining = (-(time - last_time).abs() / self.time_constant_s).exp();
        wanted.rotate_towards(wanted.slerp(last, remaining), self.max_angle_rad).normalize()
    }
}

/// Which way is up for a camera: away from a near world, and otherwise through the ship's roof.
pub(super) struct Horizon {
    /// The ship's attitude, levelled as far as there is a world to level it by.
    pub(super) level: DQuat,
    /// How far the edge of that world lies below the horizontal, in radians.
    pub(super) dip: f64,
}

impl Horizon {
    pub(super) fn of(flight: &Flight) -> Self {
        /// A world stops counting between these heights, in its radii.
        const FADE_HEIGHTS: std::ops::Range<f64> = 0.6..1.4;
        let ship = &flight.ship;
        let Some(world) = flight.surroundings().reference else {
            return Self { level: ship.attitude, dip: 0.0 };
        };
        let height = (world.height_of(ship.position) / world.body.radius).max(0.0);
        let weight = smoothstep64(FADE_HEIGHTS.end, FADE_HEIGHTS.start, height);
        let level = ship.levelled((ship.position - world.position).normalize_or(DVec3::Y));
        Self {
            level: ship.attitude.slerp(level, weight).normalize(),
            dip: weight * (1.0 / (1.0 + height)).acos(),
        }
    }

    pub(super) fn up(&self) -> DVec3 {
        self.level * DVec3::Y
    }
}

/// `attitude` follows the ship's.
pub(super) fn chase_view(attitude: DQuat) -> Viewpoint {
    const OFFSET_M: DVec3 = DVec3::new(0.0, 3.4, 11.5);
    /// From high enough up, the ship shows its wings and its nose.
    const PITCH_DOWN_RAD: f64 = 0.34;
    let attitude = attitude * DQuat::from_rotation_x(-PITCH_DOWN_RAD);
    Viewpoint::outside(attitude * OFFSET_M, attitude)
}

/// `level` follows [`Horizon::level`]. The camera has been circling for so many real `seconds`.
pub(super) fn orbit_view(level: DQuat, dip: f64, seconds: f64) -> Viewpoint {
    const OFFSET_M: DVec3 = DVec3::new(0.0, 1.6, 11.0);
    const FIRST_BEARING_RAD: f64 = 0.6;
    const RAD_PER_S: f64 = 0.25;
    const PITCH_DOWN_RAD: f64 = 0.42;
    let attitude = level
        * DQuat::from_rotation_y(FIRST_BEARING_RAD + RAD_PER_S * seconds)
        * DQuat::from_rotation_x(-PITCH_DOWN_RAD - 0.75 * dip);
    Viewpoint::outside(attitude * OFFSET_M, attitude)
}

/// A docked pilot would see only the port, so this looks at the ship from the side, with the station behind it.
pub(super) fn docked_view(flight: &Flight, is_motion_reduced: bool) -> Viewpoint {
    const OFFSET_M: DVec3 = DVec3::new(-3.0, 2.0, 30.0);
    const BEARING_RAD: f64 = 0.55;
    const SWAY_RAD: f64 = 0.3;
    const SWAY_RAD_PER_S: f64 = 0.12;
    const PITCH_DOWN_RAD: f64 = 0.2;
    let sway =
        if is_motion_reduced { 0.0 } else { SWAY_RAD * (SWAY_RAD_PER_S * flight.time()).sin() };
    let attitude = flight.ship.attitude
        * DQuat::from_rotation_y(BEARING_RAD + sway)
        * DQuat::from_rotation_x(-PITCH_DOWN_RAD);
    Viewpoint { zoom: 0.8, ..Viewpoint::outside(attitude * OFFSET_M, attitude) }
}

/// Looks down on a wreck from the side that it came from, and draws back as the pieces fly.
pub(super) fn wreck_view(flight: &Flight, is_motion_reduced: bool) -> Viewpoint {
    const DISTANCES_M: std::ops::Range<f64> = 25.0..33.0;
    const DRAWING_BACK_S: f64 = 3.0;
    const BEARINGS_RAD: std::ops::Range<f64> = 0.3..0.7;
    const PITCH_DOWN_RAD: f64 = 0.28;
    const ABOVE_M: f64 = 6.0;
    let age = flight.wreck_age().filter(|_| !is_motion_reduced).unwrap_or(f64::MAX);
    let along = |range: std::ops::Range<f64>| {
        range.end + (range.start - range.end) * (-age / DRAWING_BACK_S).exp()
    };
    let level = flight.wreck_up().map_or(flight.ship.attitude, |up| flight.ship.levelled(up));
    let attitude = level
        * DQuat::from_rotation_y(along(BEARINGS_RAD))
        * DQuat::from_rotation_x(-PITCH_DOWN_RAD);
    Viewpoint::outside(attitude * DVec3::new(0.0, ABOVE_M, along(DISTANCES_M)), attitude)
}

/// `attitude` follows [`towards_target`]. The ship sits below and beside the middle, so as to hide nothing.
pub(super) fn target_view(attitude: DQuat) -> Viewpoint {
    const OFFSET_M: DVec3 = DVec3::new(3.0, 4.5, 16.0);
    Viewpoint::outside(attitude * OFFSET_M, attitude)
}

/// The attitude that faces the target. Near a world it faces the ground instead, along the way that the
/// ship is going, whichever way the nose points.
pub(super) fn towards_target(sim: &Simulation) -> DQuat {
    /// The heading goes over to the nose's as the ground speed falls to this many m/s.
    const NOSE_SPEED: f64 = 4.0;
    const PITCH_DOWN_RAD: std::ops::Range<f64> = 0.4..1.25;
    /// Within this many radii of its surface, a targeted world counts as the ground.
    const GROUND_HEIGHT: f64 = 1.0;
    let (flight, here) = (sim.flight(), sim.flight().surroundings());
    let (ship, target) = (&flight.ship, sim.target().filter(|target| target.range(flight) > 0.0));
    let ground = here.reference.filter(|world| {
        let is_targeted = target.is_none_or(|target| {
            target.as_body().is_some_and(|body| body.address == world.body.address)
        });
        is_low(ship, world)
            || (is_targeted && world.height_of(ship.position) < GROUND_HEIGHT * world.body.radius)
    });
    let Some(world) = ground else {
        let way = target
            .and_then(|target| (target.pose(flight).position - ship.position).try_normalize());
        return facing(way.unwrap_or(ship.nose()), Horizon::of(flight).up());
    };
    let (up, velocity) = (
        (ship.position - world.position).normalize_or(DVec3::Y),
        flight.velocity() - here.rest_velocity,
    );
    let level_nose = ship.levelled(up) * DVec3::NEG_Z;
    let course = velocity.reject_from_normalized(up) + level_nose * NOSE_SPEED;
    let descent = (-velocity.dot(up)).atan2(course.length());
    let pitch = descent.max(PITCH_DOWN_RAD.start + Horizon::of(flight).dip).min(PITCH_DOWN_RAD.end);
    facing(course.normalize_or(level_nose), up) * DQuat::from_rotation_x(-pitch)
}
