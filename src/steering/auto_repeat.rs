//! Tells a key's repeats from its presses, in a terminal that reports both alike.
//!
//! There a held key is one press, a long delay, and then a stream of presses. Only the key that was pressed last repeats.
//! The delay and the stream's interval are the player's own settings, so they are learnt from each hold.

use std::ops::Range;

use super::{Axis, Sign};
use crate::flight::TICK;

/// X11's delay, which is the longest in common use. It is assumed until one has been seen. All times are in seconds.
const USUAL_DELAY_S: f64 = 0.66;
const LIKELY_DELAYS_S: Range<f64> = 0.15..1.1;
const USUAL_INTERVAL_S: f64 = 0.04;
/// No finger presses one key faster than this.
const MAX_INTERVAL_S: f64 = 0.11;
/// Once a stream has begun, a gap this long is still taken to be part of it.
const MAX_LATE_INTERVAL_S: f64 = 0.2;
/// How much a link may stretch or shrink the time between two presses.
const JITTER_S: f64 = 0.06;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Press {
    New,
    /// It came just when a first repeat would, but only the next one can prove that it was.
    LikelyRepeat,
    Repeat,
}

#[derive(Default)]
pub(super) struct AutoRepeat {
    latest: Option<LatestPress>,
    delay_s: Option<f64>,
    interval_s: Option<f64>,
}

struct LatestPress {
    control: (Axis, Sign),
    press: Press,
    /// The time from the press before it, if that was of the same key.
    gap_s: Option<f64>,
    age_s: f64,
}

impl AutoRepeat {
    pub(super) fn on_press(&mut self, control: (Axis, Sign)) -> Press {
        let before = self.latest.take().filter(|latest| latest.control == control);
        let press = before.as_ref().map_or(Press::New, |before| self.press_after(before));
        self.latest = Some(LatestPress {
            control,
            press,
            gap_s: before.map(|before| before.age_s),
            age_s: 0.0,
        });
        press
    }

    fn press_after(&mut self, before: &LatestPress) -> Press {
        const LEARNING_RATE: f64 = 0.1;
        let gap_s = before.age_s;
        match before.press {
            Press::Repeat if gap_s < MAX_LATE_INTERVAL_S => {
                let interval_s = self.interval_s();
                self.interval_s =
                    Some(interval_s + (gap_s.min(MAX_INTERVAL_S) - interval_s) * LEARNING_RATE);
                Press::Repeat
            }
            Press::Repeat => Press::New,
            // Presses that arrive in one tick were typed apart, and held up on the way.
            _ if gap_s > 0.0 && gap_s < MAX_INTERVAL_S => {
                self.delay_s = before
                    .gap_s
                    .filter(|delay_s| LIKELY_DELAYS_S.contains(delay_s))
                    .or(self.delay_s);
                self.interval_s.get_or_insert(gap_s.max(USUAL_INTERVAL_S));
                Press::Repeat
            }
            _ if self.delay_s.is_some_and(|delay_s| (gap_s - delay_s).abs() < JITTER_S) => {
                Press::LikelyRepeat
            }
            _ => Press::New,
        }
    }

    pub(super) fn tick(&mut self) {
        if let Some(latest) = &mut self.latest {
            latest.age_s += TICK;
        }
    }

    /// What has been learnt is kept.
    pub(super) fn forget_latest_press(&mut self) {
        self.latest = None;
    }

    /// How long after a press its first repeat is sure to have come, if the key is being held.
    pub(super) fn bridge_s(&self) -> f64 {
        self.delay_s.unwrap_or(USUAL_DELAY_S) + 2.0 * JITTER_S
    }

    pub(super) fn interval_s(&self) -> f64 {
        self.interval_s.unwrap_or(USUAL_INTERVAL_S)
    }
}
