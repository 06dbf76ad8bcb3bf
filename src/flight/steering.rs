//! Flight assist for turning: the controls ask for a rate of turn, and no input means no spin.

use glam::DVec3;

use super::{Controls, Flight, Ship, Status, Surroundings, TICK};
use crate::curve::ease64;
use crate::universe::{Fix, Kind};

/// Radians a second at full input: pitch, yaw and roll.
const TURN_RATE: DVec3 = DVec3::new(0.873, 0.873, 1.4);

/// Heights in radii between which a ship starts to fly like an aircraft, wings level.
const LEVELLING: std::ops::Range<f64> = 0.3..0.39;
/// Per second: how fast the wings come level, and the nose of a landed ship comes up.
const RIGHTING: f64 = 1.6;
/// Radians of bank in a full turn, reached at `BANKING_SPEED` m/s.
const BANK: f64 = 0.35;
const BANKING_SPEED: f64 = 50.0;

/// A coasting ship keeps a world in view while it is within this many radii,
/// and its limb is within this many radians of the nose.
const WATCHING_HEIGHT: f64 = 3.0;
const WATCHING_ANGLE: f64 = 0.6;

/// The angular acceleration, in the ship's axes, that gives the turn asked for.
pub(super) fn torque(flight: &Flight, controls: Controls, here: &Surroundings) -> DVec3 {
    let ship = &flight.ship;
    let mut wanted = controls.turn * TURN_RATE;
    if let Some(world) = here.reference.filter(|fix| fix.body.kind != Kind::Star) {
        let outward = ship.position - world.position;
        let up = ship.attitude.inverse() * outward.normalize_or(DVec3::Y);
        let low = ease64(
            LEVELLING.end,
            LEVELLING.start,
            world.height_of(ship.position) / world.body.radius,
        );
        if low > 0.0 {
            let speed = flight.velocity().distance(here.rest_velocity);
            wanted = wanted.lerp(like_an_aircraft(controls, up, speed), low);
        }
        if flight.is_lifting_off() && controls.turn.x == 0.0 {
            // The nose is along -Z, so it is below the horizon when `up.z` is positive.
            wanted.x += up.z.max(0.0) * RIGHTING * up.y.signum();
        }
        if flight.status() == Status::Flying && !flight.cruise.is_pulling(ship, controls, here) {
            let coasting = controls.throttle() == 0.0 && is_watching(ship, &world);
            let circling =
                outward.cross(ship.velocity - world.velocity) / outward.length_squared().max(1.0);
            let carried = circling * if coasting { 1.0 } else { low };
            let (tracking, share) = if controls.throttle() > 0.0 {
                track_the_ground(ship, &world)
            } else {
                (DVec3::ZERO, 0.0)
            };
            wanted += ship.attitude.inverse() * carried.lerp(tracking, share);
        }
    }
    (wanted - ship.spin) / TICK
}

/// The spin that yaws about the vertical and banks into the turn. `up` is in the ship's axes.
fn like_an_aircraft(controls: Controls, up: DVec3, speed: f64) -> DVec3 {
    let asked = controls.turn * TURN_RATE;
    // Straight up or down there is no horizon to be level with.
    let level = ease64(0.97, 0.8, up.z.abs());
    let yaw_axis = DVec3::Y.lerp(up, level * up.y.max(0.0).sqrt());
    let roll = libm::atan2(up.x, up.y);
    let bank = BANK * controls.turn.y * (speed / BANKING_SPEED).min(1.0);
    let righting = ((bank - roll) * RIGHTING * level).clamp(-TURN_RATE.z, TURN_RATE.z);
    DVec3::X * asked.x
        + yaw_axis * asked.y
        + DVec3::Z * if asked.z == 0.0 { righting } else { asked.z }
}

/// The spin that keeps the nose on the spot of ground under it, which is carried along as the world
/// turns; and how much that applies, which is fully in a steep dive from above the peaks.
fn track_the_ground(ship: &Ship, world: &Fix) -> (DVec3, f64) {
    let (inward, nose, body) = (world.position - ship.position, ship.nose(), world.body);
    let steepness =
        (1.0 - inward.cross(nose).length_squared() / (body.radius * body.radius)).max(0.0).sqrt();
    let range = (inward.dot(nose) - steepness * body.radius).max(1.0);
    let slip = world.ground_velocity(ship.position + nose * range) - ship.velocity;
    let above_peaks = ease64(body.summit(), body.summit() * 1.03, inward.length());
    (
        nose.cross(slip) / range,
        if inward.dot(nose) > 0.0 { ease64(0.3, 0.55, steepness) * above_peaks } else { 0.0 },
    )
}

fn is_watching(ship: &Ship, world: &Fix) -> bool {
    let inward = world.position - ship.position;
    let sine = world.body.radius / inward.length();
    sine > 1.0 / (1.0 + WATCHING_HEIGHT)
        && ship.nose().angle_between(inward) < libm::asin(sine.min(1.0)) + WATCHING_ANGLE
}
