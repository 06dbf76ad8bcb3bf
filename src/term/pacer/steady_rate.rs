//! A link's rate with hysteresis, for decisions that the player would notice, such as the view's size.
//!
//! It falls only when frames fill the link, which proves that the link is the limit. It rises only when
//! the link is measured to be faster, and never because the picture has calmed down. So the view
//! follows the link and not the motion.

use std::time::Duration;

/// The rate changes when the measured one stays outside these multiples of it for this long.
const LOW_RATIO: f64 = 0.7;
const HIGH_RATIO: f64 = 1.5;
const TIME_TO_FALL: Duration = Duration::from_millis(1200);
const TIME_TO_RISE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct SteadyRate {
    /// In bytes a second. It is `None` until frames have filled the link.
    pub(super) rate: Option<f64>,
    time_low: Duration,
    time_high: Duration,
}

impl SteadyRate {
    /// Takes account of a frame that came `duration` after the last, and that used most of its budget if `is_full`.
    pub(super) fn on_frame(&mut self, measured: f64, is_full: bool, duration: Duration) {
        // No single frame may decide the matter.
        let duration = duration.min(TIME_TO_FALL / 3);
        let rate = self.rate.unwrap_or(f64::INFINITY);
        self.time_low = match (measured < LOW_RATIO * rate, is_full) {
            (true, true) => self.time_low + duration,
            (true, false) => self.time_low.saturating_sub(duration),
            (false, _) => Duration::ZERO,
        };
        self.time_high =
            if measured > HIGH_RATIO * rate { self.time_high + duration } else { Duration::ZERO };
        if self.time_low > TIME_TO_FALL || self.time_high > TIME_TO_RISE {
            *self = Self { rate: Some(measured), ..Self::default() };
        }
    }
}
