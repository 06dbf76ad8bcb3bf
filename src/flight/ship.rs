//! The ship as a rigid body, the pilot's controls, and the limits of the thrusters.
//!
//! In the ship's own axes the nose is along -Z, the roof along +Y and the right wing along +X.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::TICK;
use crate::math::smoothstep64;
use crate::universe::BodyState;

/// The acceleration of the main engine, in m/s².
const MAIN_ENGINE: f64 = 40.0;
/// The acceleration of every other thruster, in m/s². It is over twice the gravity of the heaviest
/// world.
pub(super) const THRUSTER: f64 = 30.0;
/// The largest angular acceleration, in rad/s².
const TORQUE: f64 = 12.0;
/// The angular acceleration of a full input without assist. It is low, to allow fine control.
pub(super) const MANUAL_TORQUE: f64 = TORQUE / 8.0;
/// The fastest that the ship can spin, in radians a second.
const MAX_SPIN: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ship {
    /// The position in metres from the sector's corner.
    pub(crate) position: DVec3,
    /// The Newtonian velocity in m/s, which excludes that of the cruise drive.
    pub(crate) velocity: DVec3,
    /// Rotates the ship's axes into the sector's.
    pub(crate) attitude: DQuat,
    /// The angular velocity in radians a second, in the ship's own axes.
    pub(crate) spin: DVec3,
}

/// The pilot's input for one tick. Vectors are in the ship's axes, with each component in `-1..=1`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Controls {
    /// The positive directions are right, up and back, so the throttle is -Z.
    pub(crate) thrust: DVec3,
    /// The positive directions are pitch up, yaw left and roll left.
    pub(crate) turn: DVec3,
    pub(crate) brake: bool,
    /// Moves the ship like a helicopter: only the up and down thrust changes its height.
    pub(crate) hover: bool,
    /// Whether `thrust` goes straight to the thrusters even with assist on.
    pub(crate) direct_thrust: bool,
    /// Whether `turn` goes straight to the thrusters even with assist on.
    pub(crate) direct_turn: bool,
}

/// Linear and angular accelerations in the ship's axes, in m/s² and rad/s².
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

    /// The angle of the nose above a body's horizon, in radians.
    pub(crate) fn pitch_over(&self, body: &BodyState) -> f64 {
        libm::asin(
            self.nose().dot((self.position - body.position).normalize_or_zero()).clamp(-1.0, 1.0),
        )
    }

    /// The attitude with the same heading, but with the nose and the wings level.
    pub(crate) fn levelled(&self, up: DVec3) -> DQuat {
        // With the nose straight down, the roof points along the heading. With the nose straight
        // up, the belly does.
        let steepness =
            smoothstep64(0.9, 1.0, self.nose().dot(up).abs()).copysign(self.nose().dot(up));
        let heading = self.nose() - self.attitude * DVec3::Y * steepness;
        facing(heading.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector()), up)
    }

    /// Applies one tick of rotation. The moment of inertia is the same about every axis, so there
    /// is no precession.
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

    /// Returns these controls with the direct thrust that gives `acceleration`, which is in the
    /// ship's axes.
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
    /// The thrust without assist, where each control drives its thruster directly.
    pub(super) fn manual(controls: Controls) -> Self {
        Self {
            linear: controls.thrust * Self::full(controls.thrust),
            angular: controls.turn * MANUAL_TORQUE,
        }
    }

    /// The largest acceleration along each axis, on the side that `direction` points to.
    pub(super) fn full(direction: DVec3) -> DVec3 {
        DVec3::new(THRUSTER, THRUSTER, if direction.z < 0.0 { MAIN_ENGINE } else { THRUSTER })
    }

    pub(super) fn limited(self) -> Self {
        let min = -DVec3::new(THRUSTER, THRUSTER, MAIN_ENGINE);
        Self {
            linear: self.linear.clamp(min, DVec3::splat(THRUSTER)),
            angular: self.angular.clamp(DVec3::splat(-TORQUE), DVec3::splat(TORQUE)),
        }
    }
}
