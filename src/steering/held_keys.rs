//! The level of each control that keys move directly. A press is a step of an exact size, and a hold builds from there.

use super::{Axis, Sign};
use crate::flight::{TICK, TICKS_PER_SECOND};

/// A step is worth this level for this long: 3 degrees of turn, or 10% of throttle.
pub(super) const STEP_LEVEL: f64 = 0.6;
const STEP_TICKS: u32 = TICKS_PER_SECOND / 10;
/// A step on a side thruster is worth more, since speed takes longer to build than spin.
const SLIDE_STEP_TICKS: u32 = 7 * TICKS_PER_SECOND / 20;
const MAX_QUEUED_TICKS: u32 = 10 * STEP_TICKS;
/// A hold builds from the level of a step to full in this time.
const RAMP_TICKS: u32 = 9 * TICKS_PER_SECOND / 20;

#[derive(Default)]
pub(super) struct HeldKeys {
    /// The plus key and the minus key of each [`Axis`].
    keys: [[KeyState; 2]; 6],
}

#[derive(Clone, Copy, Default)]
struct KeyState {
    /// What is left of the queued steps, in ticks at their own level, and the ticks that it is spread over.
    owed: f64,
    step_ticks: u32,
    /// The ticks until the hold ends, or `u32::MAX` if a release will end it.
    held: u32,
    /// How many ticks the hold has lasted.
    age: u32,
}

impl HeldKeys {
    /// The step takes at least `spread_s` seconds, and is the gentler for it.
    pub(super) fn step(&mut self, axis: Axis, sign: Sign, spread_s: f64) {
        let ticks =
            if matches!(axis, Axis::Sway | Axis::Heave) { SLIDE_STEP_TICKS } else { STEP_TICKS };
        self.release(axis, -sign);
        let state = self.state(axis, sign);
        state.owed = (state.owed + f64::from(ticks)).min(MAX_QUEUED_TICKS.into());
        state.step_ticks = (state.owed.ceil() as u32).max((spread_s / TICK) as u32);
    }

    /// Holds a key for so many seconds, or until it is released.
    pub(super) fn hold(&mut self, axis: Axis, sign: Sign, seconds: Option<f64>) {
        self.state(axis, sign).held = seconds.map_or(u32::MAX, |seconds| (seconds / TICK) as u32);
    }

    /// A press that was taken for a step has proved to be a repeat.
    pub(super) fn cancel_steps(&mut self, axis: Axis, sign: Sign) {
        let state = self.state(axis, sign);
        (state.owed, state.step_ticks) = (0.0, 0);
    }

    pub(super) fn release(&mut self, axis: Axis, sign: Sign) {
        self.state(axis, sign).held = 0;
    }

    /// Each axis's level for the next tick, in `-1..=1`.
    pub(super) fn tick(&mut self) -> [f64; 6] {
        self.keys.each_mut().map(|[plus, minus]| plus.tick() - minus.tick())
    }

    pub(super) fn is_active(&self, axis: Axis) -> bool {
        self.keys[axis as usize].iter().any(|state| (state.step_ticks, state.held) != (0, 0))
    }

    fn state(&mut self, axis: Axis, sign: Sign) -> &mut KeyState {
        &mut self.keys[axis as usize][sign as usize]
    }
}

impl KeyState {
    fn tick(&mut self) -> f64 {
        let share = self.owed / f64::from(self.step_ticks.max(1));
        let built_up =
            f64::from(self.age.saturating_sub(STEP_TICKS).min(RAMP_TICKS)) / f64::from(RAMP_TICKS);
        let level = if self.held > 0 {
            STEP_LEVEL + (1.0 - STEP_LEVEL) * built_up
        } else {
            STEP_LEVEL * share
        };
        self.age = if self.held > 0 { self.age + 1 } else { 0 };
        self.owed -= share;
        self.step_ticks = self.step_ticks.saturating_sub(1);
        self.held = self.held.saturating_sub(1);
        level
    }
}
