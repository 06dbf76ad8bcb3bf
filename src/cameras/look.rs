//! The player's own adjustment of a camera.

use glam::{DQuat, DVec3};

use super::Viewpoint;
use crate::flight::TICK;

/// Turns the pilot's head in the cockpit, and swings any other camera round the ship.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Look {
    /// Pitch up, yaw left and roll left, in radians.
    angles: DVec3,
    /// Steps closer, or further away if it is negative.
    zoom_steps: i32,
    is_recentring: bool,
}

impl Look {
    /// Applies one real tick of input, with each component in `-1..=1`.
    pub(crate) fn turn(&mut self, input: DVec3) {
        use std::f64::consts::{PI, TAU};
        /// At this rate a tap of a key turns six degrees.
        const RAD_PER_S: f64 = 1.75;
        const MAX_PITCH_RAD: f64 = 1.35;
        self.is_recentring &= input == DVec3::ZERO;
        let angles = self.angles + input * RAD_PER_S * TICK;
        let wrap = |angle: f64| if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle };
        self.angles = DVec3::new(
            angles.x.clamp(-MAX_PITCH_RAD, MAX_PITCH_RAD),
            wrap(angles.y),
            wrap(angles.z),
        );
    }

    pub(crate) fn zoom(&mut self, is_closer: bool) {
        const MAX_STEPS: i32 = 8;
        self.zoom_steps =
            (self.zoom_steps + if is_closer { 1 } else { -1 }).clamp(-MAX_STEPS, MAX_STEPS);
    }

    /// Whether the player has left the camera as it comes.
    pub(crate) fn is_untouched(&self) -> bool {
        (self.angles, self.zoom_steps) == (DVec3::ZERO, 0)
    }

    pub(crate) fn is_zoomed_in(&self) -> bool {
        self.zoom_steps > 0
    }

    /// Starts to turn back to straight ahead.
    pub(super) fn recentre(&mut self) {
        self.is_recentring = true;
    }

    /// Lets one real tick pass.
    pub(super) fn advance(&mut self) {
        const RECENTRE_RAD_PER_S: f64 = 5.0;
        if self.is_recentring {
            self.angles = self.angles.move_towards(DVec3::ZERO, RECENTRE_RAD_PER_S * TICK);
        }
    }

    /// Adjusts a view. It yaws about `up`, so that a level horizon stays level.
    pub(super) fn apply(&self, view: Viewpoint, up: DVec3) -> Viewpoint {
        const ZOOM_PER_STEP: f64 = 1.3;
        /// A wide lens distorts, so steps out from the cockpit are smaller, and end at a zoom of 0.6.
        const WIDENING_EXPONENT: f64 = 0.25;
        /// A nearer camera would touch the hull.
        const MIN_DISTANCE_M: f64 = 8.0;
        if self.is_untouched() {
            return view;
        }
        // A camera that moves left, round the ship, turns to the right.
        let is_in_the_seat = view.offset == DVec3::ZERO;
        let DVec3 { x: pitch, y: yaw, .. } =
            if is_in_the_seat { self.angles } else { -self.angles };
        let [pitch, yaw] = [pitch, yaw].map(|angle| {
            if is_in_the_seat && view.focus.is_some() { angle / view.zoom.max(1.0) } else { angle }
        });
        let aimed = DQuat::from_axis_angle(up, yaw) * view.attitude * DQuat::from_rotation_x(pitch);
        let (attitude, factor) =
            (aimed * DQuat::from_rotation_z(self.angles.z), ZOOM_PER_STEP.powi(self.zoom_steps));
        if is_in_the_seat {
            return Viewpoint {
                attitude,
                zoom: (view.zoom * factor).max(factor.powf(WIDENING_EXPONENT)),
                has_cockpit: false,
                ..view
            };
        }
        let distance = view.offset.length().max(MIN_DISTANCE_M);
        let approach = factor.min(distance / MIN_DISTANCE_M);
        let offset = aimed * (view.attitude.inverse() * view.offset) / approach;
        Viewpoint { offset, attitude, zoom: view.zoom * factor / approach, ..view }
    }
}
