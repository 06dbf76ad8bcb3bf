//! The two loops that all automatic flying ends in: thrust for a velocity, and stick for a heading.

use glam::DVec3;

use super::ship::{MANUAL_TORQUE, THRUSTER};
use super::{Medium, Ship, Surroundings};

/// Seconds in which an error in velocity falls to a third.
pub(super) const LAG: f64 = 0.35;
/// The share of the thrusters that holding the ship up, or keeping it off the ground, may take.
pub(super) const VERTICAL_SHARE: f64 = 0.9;

/// Radians a second: the fastest swing of the nose, and the fastest roll. Both are easy on the eye.
const SWING: f64 = 1.1;
const ROLL: f64 = 0.6;
/// Per second: how fast the last of an angle is closed, and an error in spin.
const HOMING: f64 = 3.5;
const DAMPING: f64 = 16.0;

/// The acceleration, in the ship's axes and within its thrusters, that brings it to `velocity` and
/// holds it there. Whatever is needed along `up` comes before going anywhere.
pub(super) fn thrust_for(
    velocity: DVec3,
    up: Option<DVec3>,
    ship: &Ship,
    here: &Surroundings,
    medium: &Medium,
) -> DVec3 {
    const MOST: f64 = VERTICAL_SHARE * THRUSTER;
    let needed =
        (velocity - ship.velocity) / LAG - here.felt_gravity() - medium.push(ship.velocity);
    let up = up.unwrap_or_default();
    let vertical = needed.dot(up).clamp(-MOST, MOST);
    let spare = (THRUSTER * THRUSTER - vertical * vertical).sqrt();
    let rest = (needed - up * needed.dot(up)).clamp_length_max(spare);
    ship.attitude.inverse() * (up * vertical + rest)
}

/// The unassisted stick that swings the nose along `forward`, and rolls the roof towards `roof`.
/// The shorter that is, the less it matters; zero leaves the roll alone.
pub(super) fn stick_for(forward: DVec3, roof: DVec3, ship: &Ship) -> DVec3 {
    let to_ship = ship.attitude.inverse();
    let (forward, roof) = (to_ship * forward, to_ship * roof);
    let across = DVec3::NEG_Z.cross(forward);
    let off_course = libm::atan2(across.length(), -forward.z);
    let swing = across.normalize_or(DVec3::X) * closing_rate(off_course).min(SWING);

    let bank = libm::atan2(-roof.x, roof.y);
    let roll = closing_rate(bank.abs()).min(ROLL).copysign(bank) * roof.truncate().length();
    ((swing.with_z(roll) - ship.spin) * (DAMPING / MANUAL_TORQUE)).clamp_length_max(1.0)
}

/// The fastest rate of turn that can still be stopped within an angle.
fn closing_rate(angle: f64) -> f64 {
    (HOMING * angle).min((MANUAL_TORQUE * angle).sqrt())
}
