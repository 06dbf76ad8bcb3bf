//! Notices a client that has stopped reading, long before its SSH window is full.
//!
//! The pacer does this for a terminal that acknowledges frames. One that never has might still be
//! reading, so it is not cut off, but its frames are spaced out until they cost almost nothing.

use std::time::{Duration, Instant};

/// OpenSSH reopens its window after every 50 kB or so that it has passed on.
const MAX_UNANSWERED_BYTES: usize = 256 << 10;
/// The fraction of a core that is spent on the frames of a client that seems to have stalled.
const STALLED_CPU_SHARE: f64 = 0.02;

#[derive(Default)]
pub(super) struct StallDetector {
    /// The bytes sent since the client last sent input or reopened its window.
    unanswered_bytes: usize,
    no_frames_until: Option<Instant>,
}

impl StallDetector {
    pub(super) fn on_client_activity(&mut self) {
        *self = Self::default();
    }

    /// Accounts for output that took `cost` to make.
    pub(super) fn on_output(&mut self, bytes: usize, cost: Duration, now: Instant) {
        self.unanswered_bytes += bytes;
        if bytes > 0 && self.unanswered_bytes > MAX_UNANSWERED_BYTES {
            self.no_frames_until = Some(now + cost.div_f64(STALLED_CPU_SHARE));
        }
    }

    pub(super) fn allows_frame(&self, now: Instant) -> bool {
        self.no_frames_until.is_none_or(|until| now >= until)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames that are drawn in a minute, if each takes 20 ms and 40 kB.
    fn frames_in_a_minute(is_reading: bool) -> usize {
        const COST: Duration = Duration::from_millis(20);
        let (mut detector, start, mut frames) = (StallDetector::default(), Instant::now(), 0);
        for now in (0..3000).map(|step| start + COST * step) {
            if detector.allows_frame(now) {
                detector.on_output(40_000, COST, now);
                frames += 1;
            }
            if is_reading {
                detector.on_client_activity();
            }
        }
        frames
    }

    #[test]
    fn a_silent_client_gets_a_fiftieth_of_a_core_and_one_that_reads_is_not_held_back() {
        assert_eq!(frames_in_a_minute(true), 3000);
        assert!((60..70).contains(&frames_in_a_minute(false)));
    }
}
