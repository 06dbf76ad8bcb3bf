//! Flight assist for turning: the controls ask for a rate of turn, and no input means no spin.

use glam::DVec3;

use super::{Controls, Flight, Ship, Status, Surroundings, TICK};
use crate::math::smoothstep64;
use crate::universe::BodyState;

/// The rates of pitch, yaw and roll at full input, in radians a second.
pub(super) const TURN_RATE: DVec3 = DVec3::new(0.873, 0.873, 1.4);

/// As a ship descends through these heights, in body radii, it starts to fly like an aircraft, with
/// its wings level.
const LEVELLING_HEIGHTS: std::ops::Range<f64> = 0.3..0.39;
/// The rate, per second, at which the wings come level and the nose of a landed ship comes up.
const RIGHTING_RATE: f64 = 1.6;
/// The bank angle in a full turn, in radians.
const MAX_BANK: f64 = 0.35;
/// The speed in m/s at which a turn reaches [`MAX_BANK`].
const FULL_BANK_SPEED: f64 = 50.0;

/// A coasting ship turns to keep a world in view while it is below this height, in body radii.
const KEEP_IN_VIEW_HEIGHT: f64 = 3.0;
/// The world is kept in view only while its limb is within this many radians of the nose.
const KEEP_IN_VIEW_ANGLE: f64 = 0.6;

/// The angular acceleration, in the ship's axes, that gives the turn asked for.
pub(super) fn torque(flight: &Flight, controls: Controls, here: &Surroundings) -> DVec3 {
    let ship = &flight.ship;
    let mut wanted = controls.turn * TURN_RATE;
    if let Some(world) = here.reference.filter(|reference| !reference.body.kind.is_stellar()) {
        let outward = ship.position - world.position;
        let up = ship.attitude.inverse() * outward.normalize_or(DVec3::Y);
        let aircraft_weight = smoothstep64(
            LEVELLING_HEIGHTS.end,
            LEVELLING_HEIGHTS.start,
            world.height_of(ship.position) / world.body.radius,
        );
        if aircraft_weight > 0.0 {
            let speed = flight.velocity().distance(here.rest_velocity);
            wanted = wanted.lerp(aircraft_spin(controls, up, speed), aircraft_weight);
        }
        if flight.is_lifting_off() && controls.turn.x == 0.0 {
            // The nose is along -Z, so it is below the horizon when `up.z` is positive.
            wanted.x += up.z.max(0.0) * RIGHTING_RATE * up.y.signum();
        }
        if flight.status() == Status::Flying && !flight.cruise.is_driving(ship, controls, here) {
            let coasting = controls.throttle() == 0.0 && should_keep_in_view(ship, &world);
            let orbital_spin =
                outward.cross(ship.velocity - world.velocity) / outward.length_squared().max(1.0);
            let following_spin = orbital_spin * if coasting { 1.0 } else { aircraft_weight };
            let (tracking, tracking_weight) = if controls.throttle() > 0.0 {
                ground_tracking_spin(ship, &world)
            } else {
                (DVec3::ZERO, 0.0)
            };
            wanted += ship.attitude.inverse() * following_spin.lerp(tracking, tracking_weight);
        }
    }
    (wanted - ship.spin) / TICK
}

/// The spin that yaws about the local vertical and banks into the turn. `up` is in the ship's axes.
fn aircraft_spin(controls: Controls, up: DVec3, speed: f64) -> DVec3 {
    let asked = controls.turn * TURN_RATE;
    let level = horizon_weight(up);
    let yaw_axis = DVec3::Y.lerp(up, level * up.y.max(0.0).sqrt());
    let roll = libm::atan2(up.x, up.y);
    let bank = MAX_BANK * controls.turn.y * (speed / FULL_BANK_SPEED).min(1.0);
    let righting = ((bank - roll) * RIGHTING_RATE * level).clamp(-TURN_RATE.z, TURN_RATE.z);
    DVec3::X * asked.x
        + yaw_axis * asked.y
        + DVec3::Z * if asked.z == 0.0 { righting } else { asked.z }
}

/// With the nose straight up or down there is no horizon to be level with, and this falls from 1 to 0. `up` is
/// in the ship's axes.
pub(super) fn horizon_weight(up: DVec3) -> f64 {
    smoothstep64(0.97, 0.8, up.z.abs())
}

/// Returns the spin that keeps the nose on the same point of ground as the world rotates, and the
/// weight to give that spin. The weight is 1 in a steep dive from above the peaks.
fn ground_tracking_spin(ship: &Ship, world: &BodyState) -> (DVec3, f64) {
    let (inward, nose, body) = (world.position - ship.position, ship.nose(), world.body);
    let steepness =
        (1.0 - inward.cross(nose).length_squared() / (body.radius * body.radius)).max(0.0).sqrt();
    let range = (inward.dot(nose) - steepness * body.radius).max(1.0);
    let slip = world.ground_velocity(ship.position + nose * range) - ship.velocity;
    let above_peaks =
        smoothstep64(body.max_surface_radius(), body.max_surface_radius() * 1.03, inward.length());
    (
        nose.cross(slip) / range,
        if inward.dot(nose) > 0.0 { smoothstep64(0.3, 0.55, steepness) * above_peaks } else { 0.0 },
    )
}

fn should_keep_in_view(ship: &Ship, world: &BodyState) -> bool {
    let inward = world.position - ship.position;
    let sine = world.body.radius / inward.length();
    sine > 1.0 / (1.0 + KEEP_IN_VIEW_HEIGHT)
        && ship.nose().angle_between(inward) < libm::asin(sine.min(1.0)) + KEEP_IN_VIEW_ANGLE
}
