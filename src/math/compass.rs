//! Directions on level ground, given as shares of a full turn.

use std::f32::consts::TAU;

use glam::{Mat3A, Vec3A};

/// Things that are this share of a turn apart spread evenly, however many there are.
pub(crate) const GOLDEN_TURN: f32 = 0.382;

/// The level unit vector at a share of a full turn.
pub(crate) fn compass(turns: f32) -> Vec3A {
    let (sin, cos) = (turns * TAU).sin_cos();
    Vec3A::new(cos, 0.0, sin)
}

/// Axes whose Y is `up`, turned about it by a share of a full turn.
pub(crate) fn upright_axes(up: Vec3A, turns: f32) -> Mat3A {
    let level = up.any_orthonormal_vector();
    Mat3A::from_cols(level, up, level.cross(up)) * Mat3A::from_rotation_y(turns * TAU)
}
