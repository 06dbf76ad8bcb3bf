//! The player's hands: keys and mouse as the stick and the throttle lever, once each real tick.

use glam::{DVec3, Vec2};

use super::helm::Helm;
use super::keyboard::{Axis, Keyboard, Sign, TAP_LEVEL};
use crate::curve::ease64;
use crate::flight::{Controls, Flight, TICK};
use crate::term::{Key, Stroke};

/// The throttle's whole travel a second, at a full input. A tap's tenth of a second moves it a tenth.
const THROTTLE_RATE: f64 = 1.0 / TAP_LEVEL;
/// In half heights of the view from its middle: where the pointer starts to steer, and does so in full.
const POINTER: (f64, f64) = (0.08, 0.9);

#[derive(Default)]
pub(super) struct Pilot {
    keyboard: Keyboard,
    /// Whether `s` went down with the throttle already closed, and so means reverse.
    reversing: bool,
    /// Whether a throttle key has been down since a touchdown or an arrival closed the throttle.
    stale_hold: bool,
    /// From the middle of the view, rightward and downward, while the mouse steers and is over it.
    pub(super) pointer: Option<Vec2>,
}

impl Pilot {
    pub(super) fn work(
        &mut self,
        key: Option<Key>,
        axis: Axis,
        sign: Sign,
        stroke: Stroke,
        helm: &Helm,
    ) {
        self.reversing |= helm.throttle == 0.0 && !self.keyboard.is_working(Axis::Throttle);
        self.keyboard.stroke(key, axis, sign, stroke);
    }

    pub(super) fn believe_in_releases(&mut self, key: Key) {
        self.keyboard.believe_in_releases(key);
    }

    pub(super) fn let_go(&mut self) {
        self.keyboard.let_go();
        self.pointer = None;
    }

    /// The throttle was closed for the pilot, and a key that is still down must not open it again.
    /// Nor must a pointer that was left lying start to steer.
    pub(super) fn lose_the_throttle(&mut self) {
        (self.stale_hold, self.pointer) = (true, None);
    }

    /// Moves the throttle, ends whatever the keys overrule, and gives the rest of the controls.
    pub(super) fn hands(&mut self, helm: &mut Helm, flight: &mut Flight) -> Controls {
        let [pitch, yaw, roll, lever, sway, heave] = self.keyboard.tick();
        self.stale_hold &= lever != 0.0;
        let lever = if self.stale_hold { 0.0 } else { lever };
        let (keyed_turn, slide) = (DVec3::new(pitch, yaw, roll), DVec3::new(sway, heave, lever));
        if (keyed_turn, slide) != Default::default() {
            helm.disengage(flight);
            helm.warp = 1;
        }
        if keyed_turn != DVec3::ZERO {
            helm.hold = None;
        }
        if slide != DVec3::ZERO {
            helm.release();
        }
        if lever != 0.0 {
            let throttle = (helm.throttle + lever * THROTTLE_RATE * TICK).clamp(0.0, 1.0);
            // Rounding, so that as many taps down as up close it exactly.
            helm.throttle = if throttle < 1e-9 { 0.0 } else { throttle };
        }
        self.reversing &= helm.throttle == 0.0;

        let back = if self.reversing { (-lever).max(0.0) } else { 0.0 };
        let pointed = self.pointer.filter(|_| helm.warp == 1).map_or(DVec3::ZERO, steering);
        let turn = (keyed_turn + pointed).clamp(DVec3::NEG_ONE, DVec3::ONE);
        Controls { thrust: slide.with_z(back), turn, ..Controls::IDLE }
    }
}

/// The nose chases the pointer, gently near the middle.
fn steering(pointer: Vec2) -> DVec3 {
    let strength = ease64(POINTER.0, POINTER.1, pointer.length().into());
    DVec3::new(-f64::from(pointer.y), -f64::from(pointer.x), 0.0).normalize_or_zero() * strength
}
