//! Turns held keys and the mouse pointer into a stick position and throttle movement, once each real tick.

mod held_keys;

use glam::{DVec3, Vec2};

use crate::flight::{Controls, TICK};
use crate::math::smoothstep64;
use crate::sim::{CommandOutcome, SimCommand, Simulation};
use crate::term::{Key, KeyEventType};
pub(crate) use held_keys::{Axis, Sign};
use held_keys::{HeldKeys, TAP_LEVEL};

/// The throttle's travel in a second of full input. At this rate a tap moves it by a tenth.
const THROTTLE_RATE: f64 = 1.0 / TAP_LEVEL;
/// The pointer starts to steer, and steers in full, at these distances from the middle of the view,
/// in half heights of the view.
const POINTER_DEAD_ZONE: f64 = 0.08;
const POINTER_FULL_TURN: f64 = 0.9;
/// The pointer takes the ship from the autopilot once it has moved this many half heights of the view.
const POINTER_CLEAR_MOVE: f32 = 0.4;

#[derive(Default)]
pub(crate) struct Steering {
    keys: HeldKeys,
    /// Whether the throttle-down key was pressed with the throttle already closed, which means reverse.
    is_reversing: bool,
    /// Whether a throttle key has been held since a touchdown or an arrival closed the throttle.
    is_throttle_key_stale: bool,
    /// Where the mouse is steering to, in half heights rightward and downward from the middle of the view.
    pub(crate) pointer: Option<Vec2>,
    /// Where the pointer was first seen after it last stopped steering.
    pointer_origin: Vec2,
}

impl Steering {
    pub(crate) fn on_key(
        &mut self,
        key: Option<Key>,
        axis: Axis,
        sign: Sign,
        event_type: KeyEventType,
        throttle: f64,
    ) {
        self.is_reversing |= throttle == 0.0 && !self.keys.is_active(Axis::Throttle);
        self.keys.on_key(key, axis, sign, event_type);
    }

    /// Returns whether the pointer has moved too far for it to be an accident.
    pub(crate) fn move_pointer(&mut self, point: Option<Vec2>) -> bool {
        if let (None, Some(point)) = (self.pointer, point) {
            self.pointer_origin = point;
        }
        self.pointer = point;
        point.is_some_and(|point| point.distance(self.pointer_origin) > POINTER_CLEAR_MOVE)
    }

    pub(crate) fn note_release_reported(&mut self, key: Key) {
        self.keys.note_release_reported(key);
    }

    pub(crate) fn release_all(&mut self) {
        self.keys.release_all();
        self.pointer = None;
    }

    /// After the helm has closed the throttle by itself, a key that is still down must not open
    /// it again, and a pointer that was left lying must not start to steer.
    pub(crate) fn ignore_held_throttle(&mut self) {
        (self.is_throttle_key_stale, self.pointer) = (true, None);
    }

    /// One tick in which the keys move the camera instead of the ship. Returns its pitch, yaw and roll.
    pub(crate) fn tick_camera(&mut self) -> DVec3 {
        let [pitch, yaw, roll, ..] = self.keys.tick();
        DVec3::new(pitch, yaw, roll)
    }

    /// Moves the throttle, and ends the holds that the keys would fight. Returns the stick's
    /// position, and whether the keys took the ship from the autopilot.
    pub(crate) fn tick(&mut self, sim: &mut Simulation) -> (Controls, CommandOutcome) {
        let [pitch, yaw, roll, lever, sway, heave] = self.keys.tick();
        self.is_throttle_key_stale &= lever != 0.0;
        let lever = if self.is_throttle_key_stale { 0.0 } else { lever };
        let (key_turn, slide) = (DVec3::new(pitch, yaw, roll), DVec3::new(sway, heave, lever));
        let is_idle = key_turn == DVec3::ZERO && slide == DVec3::ZERO;
        let outcome = if is_idle { CommandOutcome::Done } else { sim.apply(SimCommand::TakeOver) };
        if key_turn != DVec3::ZERO {
            sim.apply(SimCommand::SetAttitudeHold(None));
        }
        if slide != DVec3::ZERO {
            sim.apply(SimCommand::ReleaseBrake);
        }
        if lever != 0.0 {
            let throttle = (sim.helm().throttle + lever * THROTTLE_RATE * TICK).clamp(0.0, 1.0);
            // Snapping to zero lets as many taps down as up close the throttle exactly.
            sim.apply(SimCommand::SetThrottle(if throttle < 1e-9 { 0.0 } else { throttle }));
        }
        self.is_reversing &= sim.helm().throttle == 0.0;

        let reverse = if self.is_reversing { (-lever).max(0.0) } else { 0.0 };
        let mouse_turn =
            self.pointer.filter(|_| sim.helm().warp == 1).map_or(DVec3::ZERO, turn_towards);
        let turn = (key_turn + mouse_turn).clamp(DVec3::NEG_ONE, DVec3::ONE);
        (Controls { thrust: slide.with_z(reverse), turn, ..Controls::IDLE }, outcome)
    }
}

/// The turn that moves the nose towards the pointer. It is gentle near the middle of the view.
fn turn_towards(pointer: Vec2) -> DVec3 {
    let strength = smoothstep64(POINTER_DEAD_ZONE, POINTER_FULL_TURN, pointer.length().into());
    DVec3::new(-f64::from(pointer.y), -f64::from(pointer.x), 0.0).normalize_or_zero() * strength
}
