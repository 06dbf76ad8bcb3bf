//! The two feedback loops behind all automatic flying: thrust to reach a velocity, and turn input
//! to reach a heading.

use glam::DVec3;

use super::ship::{MANUAL_TORQUE, THRUSTER};
use super::{Fluid, Ship, Surroundings};

/// The time constant of the velocity loop, in seconds. An error falls to about a third in this
/// time.
pub(super) const LAG_S: f64 = 0.35;
/// The deceleration that descents are planned with, in m/s². It is well within the thrusters' power
/// on any world.
pub(super) const FLARE_DECELERATION: f64 = 10.0;
/// The fraction of the thrusters' power that may go to holding the ship up or keeping it off the
/// ground.
pub(super) const VERTICAL_THRUST_FRACTION: f64 = 0.9;

/// The fastest swing of the nose, in radians a second. It is slow enough to watch in comfort.
const MAX_SWING_RATE: f64 = 1.1;
/// The fastest roll, in radians a second.
const MAX_ROLL_RATE: f64 = 0.6;
/// The rate, per second, at which a small error in angle is closed.
const ANGLE_GAIN: f64 = 3.5;
/// The rate, per second, at which an error in spin is closed.
const SPIN_GAIN: f64 = 16.0;

/// Returns the acceleration, in the ship's axes and within the thrusters' limits, that brings the
/// ship to `velocity` and holds it there. The component along `priority`, which is usually up, is served first.
pub(super) fn thrust_for(
    velocity: DVec3,
    priority: Option<DVec3>,
    ship: &Ship,
    here: &Surroundings,
    medium: &Fluid,
) -> DVec3 {
    const MAX_VERTICAL: f64 = VERTICAL_THRUST_FRACTION * THRUSTER;
    let needed = (velocity - ship.velocity) / LAG_S
        - here.felt_gravity()
        - medium.acceleration(ship.velocity);
    let up = priority.unwrap_or_default();
    let vertical = needed.dot(up).clamp(-MAX_VERTICAL, MAX_VERTICAL);
    let spare = (THRUSTER * THRUSTER - vertical * vertical).sqrt();
    let horizontal = (needed - up * needed.dot(up)).clamp_length_max(spare);
    ship.attitude.inverse() * (up * vertical + horizontal)
}

/// Returns the fraction of full torque that swings the nose to `forward` and rolls the roof towards
/// `roof`. A shorter `roof` gives a weaker roll, and zero gives none.
pub(super) fn turn_input_for(forward: DVec3, roof: DVec3, ship: &Ship) -> DVec3 {
    let to_ship = ship.attitude.inverse();
    let (forward, roof) = (to_ship * forward, to_ship * roof);
    let across = DVec3::NEG_Z.cross(forward);
    let off_course = libm::atan2(across.length(), -forward.z);
    let swing = across.normalize_or(DVec3::X) * closing_rate(off_course).min(MAX_SWING_RATE);

    let bank = libm::atan2(-roof.x, roof.y);
    let roll =
        closing_rate(bank.abs()).min(MAX_ROLL_RATE).copysign(bank) * roof.truncate().length();
    ((swing.with_z(roll) - ship.spin) * (SPIN_GAIN / MANUAL_TORQUE)).clamp_length_max(1.0)
}

/// The fastest rate of turn that can still be stopped within `angle` radians.
fn closing_rate(angle: f64) -> f64 {
    (ANGLE_GAIN * angle).min((MANUAL_TORQUE * angle).sqrt())
}
