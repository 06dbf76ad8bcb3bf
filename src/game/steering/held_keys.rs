//! Works out which flight keys are held, and how hard, from the key events that a terminal reports.
//!
//! Most terminals never report a release: a held key is one press, a long pause, and then a stream
//! of presses. So a lone press is a tap, which moves its control by a small, exact amount; presses
//! in quick succession are a hold, which ends when they stop coming. A control whose keys have been
//! seen to report a release is held exactly.

use crate::flight::TICKS_PER_SECOND;
use crate::settings::Action;
use crate::term::{Key, KeyEventType};

const fn ticks(milliseconds: u32) -> u32 {
    milliseconds * TICKS_PER_SECOND / 1000
}

/// A tap holds its control at this level for this long: 3 degrees of turn, or 10% of throttle.
pub(crate) const TAP_LEVEL: f64 = 0.6;
const TAP_TICKS: u32 = ticks(100);
/// A tap on a side thruster lasts longer, since speed takes longer to build than spin.
const SLIDE_TAP_TICKS: u32 = ticks(350);

const MAX_QUEUED_TAPS: u32 = 10;

/// Presses closer together than this come from auto-repeat, because a finger is slower.
const REPEAT_GAP_TICKS: u32 = ticks(100);
/// A hold outlasts its last repeat by the gap between repeats plus this, to allow for network jitter.
const JITTER_ALLOWANCE_TICKS: u32 = ticks(50);
/// A hold builds from the level of a tap to full in this time.
const RAMP_TICKS: u32 = ticks(450);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Pitch,
    Yaw,
    Roll,
    Throttle,
    Sway,
    Heave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Plus,
    Minus,
}

impl Axis {
    pub(crate) fn is_turn(self) -> bool {
        matches!(self, Self::Pitch | Self::Yaw | Self::Roll)
    }

    /// The axis that an action moves, and which way, if it is one that can be held.
    pub(crate) fn of(action: Action) -> Option<(Self, Sign)> {
        Some(match action {
            Action::PitchUp => (Self::Pitch, Sign::Plus),
            Action::PitchDown => (Self::Pitch, Sign::Minus),
            Action::YawLeft => (Self::Yaw, Sign::Plus),
            Action::YawRight => (Self::Yaw, Sign::Minus),
            Action::RollLeft => (Self::Roll, Sign::Plus),
            Action::RollRight => (Self::Roll, Sign::Minus),
            Action::ThrottleUp => (Self::Throttle, Sign::Plus),
            Action::ThrottleDown => (Self::Throttle, Sign::Minus),
            Action::SlideRight => (Self::Sway, Sign::Plus),
            Action::SlideLeft => (Self::Sway, Sign::Minus),
            Action::SlideUp => (Self::Heave, Sign::Plus),
            Action::SlideDown => (Self::Heave, Sign::Minus),
            _ => return None,
        })
    }
}

impl std::ops::Neg for Sign {
    type Output = Self;

    fn neg(self) -> Self {
        if self == Self::Plus { Self::Minus } else { Self::Plus }
    }
}

#[derive(Default)]
pub(crate) struct HeldKeys {
    /// The plus key and the minus key of each [`Axis`].
    keys: [[KeyState; 2]; 6],
    /// Whether the terminal has been seen to report releases of each sort of key. Some terminals report
    /// them only for the cursor keys.
    reports_letter_releases: bool,
    reports_cursor_releases: bool,
}

/// The timers of one key, all in ticks.
#[derive(Clone, Copy, Default)]
struct KeyState {
    /// The time that queued taps will still act for.
    tapped: u32,
    /// The time until the hold ends, or `u32::MAX` if a release will end it.
    held: u32,
    /// How long the hold has lasted.
    age: u32,
    since_press: Option<u32>,
}

impl HeldKeys {
    pub(crate) fn on_key(
        &mut self,
        key: Option<Key>,
        axis: Axis,
        sign: Sign,
        event_type: KeyEventType,
    ) {
        let releases = key.is_some_and(|key| {
            if is_cursor_key(key) {
                self.reports_cursor_releases
            } else {
                self.reports_letter_releases
            }
        });
        let [plus, minus] = &mut self.keys[axis as usize];
        let (state, opposite) = if sign == Sign::Plus { (plus, minus) } else { (minus, plus) };
        let tap =
            if matches!(axis, Axis::Sway | Axis::Heave) { SLIDE_TAP_TICKS } else { TAP_TICKS };
        match (event_type, state.since_press) {
            (KeyEventType::Release, _) => state.held = 0,
            (KeyEventType::Repeat, _) => state.held = u32::MAX,
            (KeyEventType::Press, _) if releases => {
                (state.tapped, state.held) =
                    ((state.tapped + tap).min(MAX_QUEUED_TAPS * TAP_TICKS), u32::MAX)
            }
            (KeyEventType::Press, gap) => {
                if state.held == 0 {
                    state.tapped = (state.tapped + tap).min(MAX_QUEUED_TAPS * TAP_TICKS);
                }
                // Presses that arrive in the same tick were typed separately and delayed, so they are taps.
                if let Some(gap) =
                    gap.filter(|gap| (1..REPEAT_GAP_TICKS).contains(gap) || state.held > 0)
                {
                    state.held = state.held.max(gap.min(REPEAT_GAP_TICKS) + JITTER_ALLOWANCE_TICKS);
                }
            }
        }
        if event_type == KeyEventType::Press {
            opposite.held = 0;
        }
        state.since_press = Some(0);
    }

    /// Records that the terminal reported a repeat or a release of this key, so it will for others like it.
    pub(crate) fn note_release_reported(&mut self, key: Key) {
        // A terminal that releases letters releases everything.
        self.reports_letter_releases |= !is_cursor_key(key);
        self.reports_cursor_releases = true;
    }

    /// Each axis's level for the next tick, in `-1..=1`.
    pub(crate) fn tick(&mut self) -> [f64; 6] {
        self.keys.each_mut().map(|[plus, minus]| plus.tick() - minus.tick())
    }

    pub(crate) fn is_active(&self, axis: Axis) -> bool {
        self.keys[axis as usize].iter().any(|state| (state.tapped, state.held) != (0, 0))
    }

    pub(crate) fn release_all(&mut self) {
        self.keys = Default::default();
    }
}

fn is_cursor_key(key: Key) -> bool {
    use Key::{Down, End, Home, Left, PageDown, PageUp, Right, Up};
    matches!(key, Up | Down | Left | Right | Home | End | PageUp | PageDown)
}

impl KeyState {
    fn tick(&mut self) -> f64 {
        let level = match (self.tapped, self.held) {
            (0, 0) => 0.0,
            (_, 0) => TAP_LEVEL,
            _ => {
                TAP_LEVEL
                    + (1.0 - TAP_LEVEL)
                        * f64::from(self.age.saturating_sub(TAP_TICKS).min(RAMP_TICKS))
                        / f64::from(RAMP_TICKS)
            }
        };
        self.age = if self.held > 0 { self.age + 1 } else { 0 };
        self.tapped = self.tapped.saturating_sub(1);
        self.held = self.held.saturating_sub(1);
        self.since_press = self.since_press.map(|ticks| ticks.saturating_add(1));
        level
    }
}
