//! Turns keys and the mouse pointer into a stick position and throttle movement, once each real tick.
//!
//! All of this is input. It asks nothing of a ship that a player with a perfect stick could not.

mod aim;
mod auto_repeat;
mod axis;
mod guessed_turn;
mod held_keys;

use glam::{DVec2, DVec3, Vec2};

use crate::flight::{Controls, TICK, TurnResponse};
use crate::sim::{CommandOutcome, SimCommand, Simulation};
use crate::term::{Key, KeyEventType};
use auto_repeat::{AutoRepeat, Press};
pub(crate) use axis::{Axis, Sign};
use guessed_turn::GuessedTurn;
use held_keys::{HeldKeys, STEP_LEVEL};

/// The throttle's travel in a second of full input. At this rate a step moves it by a tenth.
const THROTTLE_RATE: f64 = 1.0 / STEP_LEVEL;
/// The time constant with which a guessed turn, or the pointer's, follows what is asked of it in sport mode.
const STOPPING_LAG_S: f64 = 0.04;
/// The pointer takes the ship from the autopilot once it has moved this many half heights of the view.
const POINTER_CLEAR_MOVE: f32 = 0.4;

#[derive(Default)]
pub(crate) struct Steering {
    keys: HeldKeys,
    repeats: AutoRepeat,
    guessed_turn: GuessedTurn,
    /// Whether the terminal has been seen to report releases of each sort of key. Some terminals report
    /// them only for the cursor keys.
    reports_letter_releases: bool,
    reports_cursor_releases: bool,
    /// The rates of pitch and yaw that guessed turns and the pointer have given the ship, in radians a second.
    turn_rate: DVec2,
    /// Whether the throttle-down key was pressed with the throttle already closed, which means reverse.
    is_reversing: bool,
    /// Whether a throttle key has been held since a touchdown or an arrival closed the throttle.
    is_throttle_key_stale: bool,
    /// Where the mouse is steering to, in half heights rightward and downward from the middle of the view.
    pub(crate) pointer: Option<Vec2>,
    /// Where the pointer was first seen after it last stopped steering.
    pointer_origin: Vec2,
}

/// An event of a key that can be held.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub(crate) key: Key,
    pub(crate) event_type: KeyEventType,
    pub(crate) axis: Axis,
    pub(crate) sign: Sign,
}

impl Steering {
    /// `is_view_precise` says that the view is paused or zoomed in, so that a press must be a small, exact step. It must be
    /// that at a port and without assist too.
    pub(crate) fn on_key(&mut self, stroke: Stroke, is_view_precise: bool, sim: &Simulation) {
        let Stroke { key, event_type, axis, sign } = stroke;
        self.is_reversing |= sim.helm().throttle == 0.0 && !self.keys.is_active(Axis::Throttle);
        let reports_releases = if is_cursor_key(key) {
            self.reports_cursor_releases
        } else {
            self.reports_letter_releases
        };
        match event_type {
            KeyEventType::Release => self.keys.release(axis, sign),
            KeyEventType::Repeat => self.keys.hold(axis, sign, None),
            KeyEventType::Press if reports_releases => {
                self.keys.step(axis, sign, 0.0);
                self.keys.hold(axis, sign, None);
            }
            KeyEventType::Press => self.on_press_alone(axis, sign, is_view_precise, sim),
        }
    }

    fn on_press_alone(&mut self, axis: Axis, sign: Sign, is_view_precise: bool, sim: &Simulation) {
        /// A hold outlasts its last repeat by the interval between repeats and this, to allow for a link's jitter.
        const JITTER_ALLOWANCE_S: f64 = 0.05;
        let (flight, press) = (sim.flight(), self.repeats.on_press((axis, sign)));
        let is_direct = is_view_precise || flight.assist.is_off();
        let is_exact = is_direct || flight.surroundings().port.is_some();
        match (axis, press) {
            (Axis::Pitch | Axis::Yaw, _) if !is_exact => {
                let direction = if axis == Axis::Pitch { DVec2::X } else { DVec2::Y };
                self.guessed_turn.on_press(direction * sign.value(), press, &self.repeats, sim);
            }
            (_, Press::Repeat) => {
                self.keys.cancel_steps(axis, sign);
                self.keys.hold(axis, sign, Some(self.repeats.interval_s() + JITTER_ALLOWANCE_S));
            }
            // These go as far as any step, and take until the first repeat over it, so that a hold never stalls.
            (Axis::Roll | Axis::Sway | Axis::Heave, _) if !is_direct => {
                self.keys.step(axis, sign, self.repeats.bridge_s())
            }
            _ => self.keys.step(axis, sign, 0.0),
        }
    }

    /// One notch of the mouse's wheel.
    pub(crate) fn step_throttle(&mut self, sign: Sign, sim: &Simulation) {
        self.is_reversing |= sim.helm().throttle == 0.0 && !self.keys.is_active(Axis::Throttle);
        self.keys.step(Axis::Throttle, sign, 0.0);
    }

    /// Returns whether the pointer has moved too far for it to be an accident.
    pub(crate) fn move_pointer(&mut self, point: Option<Vec2>) -> bool {
        if let (None, Some(point)) = (self.pointer, point) {
            self.pointer_origin = point;
        }
        self.pointer = point;
        point.is_some_and(|point| point.distance(self.pointer_origin) > POINTER_CLEAR_MOVE)
    }

    /// Records that the terminal reported a repeat or a release of this key, so it will for others like it.
    pub(crate) fn note_release_reported(&mut self, key: Key) {
        // A terminal that releases letters releases everything.
        self.reports_letter_releases |= !is_cursor_key(key);
        self.reports_cursor_releases = true;
        self.guessed_turn = GuessedTurn::default();
    }

    /// The terminal is no longer asked to report releases.
    pub(crate) fn expect_no_releases(&mut self) {
        (self.reports_letter_releases, self.reports_cursor_releases) = (false, false);
        self.keys = HeldKeys::default();
    }

    pub(crate) fn release_all(&mut self) {
        (self.keys, self.guessed_turn, self.turn_rate, self.pointer) = Default::default();
        self.repeats.forget_latest_press();
    }

    /// After the helm has closed the throttle by itself, a key that is still down must not open
    /// it again, and a pointer that was left lying must not start to steer.
    pub(crate) fn ignore_held_throttle(&mut self) {
        (self.is_throttle_key_stale, self.pointer) = (true, None);
    }

    /// One tick in which the keys move the camera instead of the ship. Returns its pitch, yaw and roll.
    pub(crate) fn tick_camera(&mut self) -> DVec3 {
        self.repeats.tick();
        let [pitch, yaw, roll, ..] = self.keys.tick();
        DVec3::new(pitch, yaw, roll)
    }

    /// Moves the throttle, and ends the holds that the keys would fight. Returns the stick's
    /// position, and whether the keys took the ship from the autopilot.
    pub(crate) fn tick(&mut self, sim: &mut Simulation) -> (Controls, CommandOutcome) {
        let [pitch, yaw, roll, lever, sway, heave] = self.keys.tick();
        self.repeats.tick();
        let response = sim.flight().turn_response();
        let guessed = self.guessed_turn.tick(self.turn_rate * STOPPING_LAG_S, sim);
        self.is_throttle_key_stale &= lever != 0.0;
        let lever = if self.is_throttle_key_stale { 0.0 } else { lever };
        let (key_turn, slide) = (DVec3::new(pitch, yaw, roll), DVec3::new(sway, heave, lever));
        let is_turning = key_turn != DVec3::ZERO || guessed != DVec2::ZERO;
        let is_idle = !is_turning && slide == DVec3::ZERO;
        let outcome = if is_idle { CommandOutcome::Done } else { sim.apply(SimCommand::TakeOver) };
        if is_turning {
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
        let pointed =
            self.pointer.filter(|_| sim.helm().warp == 1).map_or(DVec2::ZERO, rate_towards);
        let turn = key_turn + self.stick_for(guessed + pointed, response).extend(0.0);
        let turn = turn.clamp(DVec3::NEG_ONE, DVec3::ONE);
        (Controls { thrust: slide.with_z(reverse), turn, ..Controls::IDLE }, outcome)
    }

    /// The stick that turns the ship at a rate. In sport mode a turn is slow to build and to die away, so the stick
    /// is pushed past its mark and then pulled back, as a practised pilot would.
    fn stick_for(
        &mut self,
        rate: DVec2,
        TurnResponse { full_rates, lag_s }: TurnResponse,
    ) -> DVec2 {
        /// In radians a second.
        const STILL: f64 = 1e-3;
        let (gain, lag_s) = ((lag_s / STOPPING_LAG_S).max(1.0), lag_s.max(TICK));
        let asked =
            (self.turn_rate + (rate - self.turn_rate) * gain).clamp(-full_rates, full_rates);
        self.turn_rate += (asked - self.turn_rate) * TICK / lag_s;
        if rate == DVec2::ZERO && self.turn_rate.length() < STILL {
            self.turn_rate = DVec2::ZERO;
        }
        asked / full_rates
    }
}

/// The rate of turn that moves the nose towards the pointer. It grows evenly, and gently enough that a player who follows
/// something with the pointer half a second late does not overshoot it.
fn rate_towards(pointer: Vec2) -> DVec2 {
    /// In half heights of the view. The middle of the view lies between cells, and the nearest of them must not steer.
    const DEAD_ZONE: f64 = 0.055;
    let way = DVec2::new(-f64::from(pointer.y), -f64::from(pointer.x));
    let reach = (way.length() - DEAD_ZONE).max(0.0);
    way.normalize_or_zero() * (1.1 * reach + 0.3 * reach.powi(3))
}

fn is_cursor_key(key: Key) -> bool {
    use Key::{Down, End, Home, Left, PageDown, PageUp, Right, Up};
    matches!(key, Up | Down | Left | Right | Home | End | PageUp | PageDown)
}
