//! Key strokes to stick positions.
//!
//! Most terminals never report a release: a held key is one press, a long pause, and then a stream
//! of presses. So a lone press is a tap, which moves its control by a small, exact amount; presses
//! in quick succession are a hold, which ends when they stop coming. A control whose keys have been
//! seen to report a release is held exactly.

use crate::flight::TICKS_PER_SECOND;
use crate::term::{Key, Stroke};

const fn ticks(milliseconds: u32) -> u32 {
    milliseconds * TICKS_PER_SECOND / 1000
}

/// A tap holds its control at this level for this long: 3 degrees of turn, or 10% of throttle.
pub(super) const TAP_LEVEL: f64 = 0.6;
const TAP: u32 = ticks(100);
/// A tap on a side thruster lasts longer, since speed takes longer to build than spin.
const SLIDE_TAP: u32 = ticks(350);

/// A burst of presses queues no more than this many.
const MOST_TAPS: u32 = 10;

/// Presses closer than this are a key repeating; a finger is slower.
const REPEAT: u32 = ticks(100);
/// A hold outlasts its last repeat by the gap between repeats and this, for jitter on the way.
const GRACE: u32 = ticks(50);
/// A hold builds from the level of a tap to full in this time.
const RAMP: u32 = ticks(450);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axis {
    Pitch,
    Yaw,
    Roll,
    Throttle,
    Sway,
    Heave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Plus,
    Minus,
}

impl std::ops::Neg for Sign {
    type Output = Self;

    fn neg(self) -> Self {
        if self == Self::Plus { Self::Minus } else { Self::Plus }
    }
}

#[derive(Default)]
pub(super) struct Keyboard {
    keys: [[Button; 2]; 6],
    /// Whether releases have been seen, from letters and from cursor keys. Some terminals differ.
    releases: [bool; 2],
}

/// All in ticks.
#[derive(Clone, Copy, Default)]
struct Button {
    /// What is left of the taps.
    tapped: u32,
    /// What is left of the hold: for ever, if a release will end it.
    held: u32,
    /// How long the hold has lasted.
    age: u32,
    since_press: Option<u32>,
}

impl Keyboard {
    pub(super) fn stroke(&mut self, key: Option<Key>, axis: Axis, sign: Sign, stroke: Stroke) {
        let releases = key.is_some_and(|key| self.releases[usize::from(is_cursor_key(key))]);
        let [plus, minus] = &mut self.keys[axis as usize];
        let (button, opposite) = if sign == Sign::Plus { (plus, minus) } else { (minus, plus) };
        let tap = if matches!(axis, Axis::Sway | Axis::Heave) { SLIDE_TAP } else { TAP };
        match (stroke, button.since_press) {
            (Stroke::Release, _) => button.held = 0,
            (Stroke::Repeat, _) => button.held = u32::MAX,
            (Stroke::Press, _) if releases => {
                (button.tapped, button.held) =
                    ((button.tapped + tap).min(MOST_TAPS * TAP), u32::MAX)
            }
            (Stroke::Press, gap) => {
                if button.held == 0 {
                    button.tapped = (button.tapped + tap).min(MOST_TAPS * TAP);
                }
                // Presses that arrive together were typed apart, and held up on the way.
                if let Some(gap) = gap.filter(|gap| (1..REPEAT).contains(gap) || button.held > 0) {
                    button.held = button.held.max(gap.min(REPEAT) + GRACE);
                }
                opposite.held = 0;
            }
        }
        button.since_press = Some(0);
    }

    /// Takes note that this key has reported more than a press. So will others of its sort.
    pub(super) fn believe_in_releases(&mut self, key: Key) {
        // A terminal that releases letters releases everything.
        self.releases = [self.releases[0] || !is_cursor_key(key), true];
    }

    /// Each axis's level for the next tick, in `-1..=1`.
    pub(super) fn tick(&mut self) -> [f64; 6] {
        self.keys.each_mut().map(|[plus, minus]| plus.tick() - minus.tick())
    }

    pub(super) fn is_working(&self, axis: Axis) -> bool {
        self.keys[axis as usize].iter().any(|button| (button.tapped, button.held) != (0, 0))
    }

    pub(super) fn let_go(&mut self) {
        self.keys = Default::default();
    }
}

fn is_cursor_key(key: Key) -> bool {
    use Key::{Down, End, Home, Left, PageDown, PageUp, Right, Up};
    matches!(key, Up | Down | Left | Right | Home | End | PageUp | PageDown)
}

impl Button {
    fn tick(&mut self) -> f64 {
        let level = match (self.tapped, self.held) {
            (0, 0) => 0.0,
            (_, 0) => TAP_LEVEL,
            _ => {
                TAP_LEVEL
                    + (1.0 - TAP_LEVEL) * f64::from(self.age.saturating_sub(TAP).min(RAMP))
                        / f64::from(RAMP)
            }
        };
        self.age = if self.held > 0 { self.age + 1 } else { 0 };
        self.tapped = self.tapped.saturating_sub(1);
        self.held = self.held.saturating_sub(1);
        self.since_press = self.since_press.map(|ticks| ticks.saturating_add(1));
        level
    }
}
