//! The ship as a rigid body, what a pilot asks of it, and what its thrusters can give.
//!
//! The ship's own axes have the nose along -Z, its roof along +Y and its right wing along +X.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::TICK;
use crate::curve::ease64;
use crate::universe::Fix;

/// Accelerations in m/s² and rad/s². The weakest thruster lifts twice the heaviest world's pull.
const MAIN_ENGINE: f64 = 40.0;
pub(super) const THRUSTER: f64 = 30.0;
const TORQUE: f64 = 12.0;
/// What a full input gives without assist, which leaves room for finesse.
pub(super) const MANUAL_TORQUE: f64 = TORQUE / 8.0;
/// Radians a second beyond which the gyros give no more.
const MAX_SPIN: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ship {
    /// Metres from the sector's corner.
    pub(crate) position: DVec3,
    /// The Newtonian velocity, without the cruise drive's.
    pub(crate) velocity: DVec3,
    /// Turns the ship's axes into the sector's.
    pub(crate) attitude: DQuat,
    /// Radians a second, about the ship's own axes.
    pub(crate) spin: DVec3,
}

/// A pilot's whole intent for one tick, in the ship's axes, each part in `-1..=1`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Controls {
    /// Right, up and back: the throttle is -Z.
    pub(crate) thrust: DVec3,
    /// Pitch up, yaw left and roll left.
    pub(crate) turn: DVec3,
    pub(crate) brake: bool,
    /// Moves the ship like a helicopter: only the up and down thrust changes its height.
    pub(crate) hover: bool,
    /// Whether the thrust, and the turn, go straight to their thrusters even with assist on.
    pub(crate) direct_thrust: bool,
    pub(crate) direct_turn: bool,
}

/// Accelerations in the ship's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Thrust {
    pub(super) linear: DVec3,
    pub(super) angular: DVec3,
}

impl Ship {
    pub(crate) fn new(position: DVec3, velocity: DVec3, attitude: DQuat) -> Self {
        Self { position, velocity, attitude, spin: DVec3::ZERO }
    }

    pub(crate) fn nose(&self) -> DVec3 {
        self.attitude * DVec3::NEG_Z
    }

    /// Radians of the nose above a body's horizon.
    pub(crate) fn pitch_over(&self, body: &Fix) -> f64 {
        libm::asin(
            self.nose().dot((self.position - body.position).normalize_or_zero()).clamp(-1.0, 1.0),
        )
    }

    /// The attitude with the same heading, but with the nose and the wings level.
    pub(crate) fn levelled(&self, up: DVec3) -> DQuat {
        // With the nose straight down the roof shows the heading, and straight up the belly.
        let steepness = ease64(0.9, 1.0, self.nose().dot(up).abs()).copysign(self.nose().dot(up));
        let heading = self.nose() - self.attitude * DVec3::Y * steepness;
        facing(heading.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector()), up)
    }

    /// One tick of rotation. The ship is as hard to turn about any axis, so nothing precesses.
    pub(super) fn turn(&mut self, angular_acceleration: DVec3) {
        self.spin = (self.spin + angular_acceleration * TICK).clamp_length_max(MAX_SPIN);
        if self.spin != DVec3::ZERO {
            self.attitude = (self.attitude * DQuat::from_scaled_axis(self.spin * TICK)).normalize();
        }
    }
}

/// The attitude with the nose along `forward` and the roof as near to `up` as that allows.
pub(crate) fn facing(forward: DVec3, up: DVec3) -> DQuat {
    let back = -forward.normalize();
    let right = up.cross(back).try_normalize().unwrap_or_else(|| back.any_orthonormal_vector());
    DQuat::from_rotation_axes(right, back.cross(right), back).normalize()
}

impl Controls {
    pub(crate) const IDLE: Self = Self {
        thrust: DVec3::ZERO,
        turn: DVec3::ZERO,
        brake: false,
        hover: false,
        direct_thrust: false,
        direct_turn: false,
    };

    /// These controls, with the thrust that gives an acceleration in the ship's axes.
    pub(super) fn accelerating(self, acceleration: DVec3) -> Self {
        let thrust = acceleration / Thrust::full(acceleration);
        Self { thrust, direct_thrust: true, ..self }
    }

    /// How far the throttle is open, in `0..=1`.
    pub(crate) fn throttle(self) -> f64 {
        (-self.thrust.z).max(0.0)
    }
}

impl Thrust {
    /// Each control wired straight to its thruster.
    pub(super) fn manual(controls: Controls) -> Self {
        Self {
            linear: controls.thrust * Self::full(controls.thrust),
            angular: controls.turn * MANUAL_TORQUE,
        }
    }

    /// The most that each axis gives, in the sense that `way` has along it.
    pub(super) fn full(way: DVec3) -> DVec3 {
        DVec3::new(THRUSTER, THRUSTER, if way.z < 0.0 { MAIN_ENGINE } else { THRUSTER })
    }

    pub(super) fn limited(self) -> Self {
        let least = -DVec3::new(THRUSTER, THRUSTER, MAIN_ENGINE);
        Self {
            linear: self.linear.clamp(least, DVec3::splat(THRUSTER)),
            angular: self.angular.clamp(DVec3::splat(-TORQUE), DVec3::splat(TORQUE)),
        }
    }
}
