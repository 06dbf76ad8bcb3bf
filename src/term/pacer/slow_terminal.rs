//! Tells a terminal that is slow to paint from a slow link.
//!
//! Both make acks late, but smaller frames help only the link. The difference shows in a bare query that
//! is sent just after the last ack: an idle link carries it at once, while a terminal that is still
//! painting the last frame keeps it waiting. A distant link's jitter would look the same, so the test is
//! made only on a terminal that is near.

use std::time::Duration;

/// A terminal is near if it has ever answered this quickly.
const MAX_NEAR_ROUND_TRIP: Duration = Duration::from_millis(12);
/// A bare query that takes this long at a near terminal has waited for painting.
const MIN_PAINT_TIME: Duration = Duration::from_millis(22);
/// Two such waits in a row decide the matter for this long, since a query may also arrive between paints.
const VERDICT_LIFETIME: Duration = Duration::from_secs(10);
/// A frame that takes longer than this to arrive overturns the verdict: the link is slow after all.
const MAX_FRAME_DELAY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct SlowTerminalDetector {
    is_near: bool,
    /// Whether the one write in flight is a bare query.
    is_testing: bool,
    /// Whether the last test found the terminal busy.
    was_busy: bool,
    slow_until: Duration,
}

impl SlowTerminalDetector {
    pub(super) fn is_near(&self) -> bool {
        self.is_near
    }

    pub(super) fn is_slow(&self, now: Duration) -> bool {
        now < self.slow_until
    }

    /// Whether nothing else may be sent until the ack comes.
    pub(super) fn is_testing(&self) -> bool {
        self.is_testing
    }

    /// Whether the test should soon be repeated, to confirm what the last one found.
    pub(super) fn is_in_doubt(&self, now: Duration) -> bool {
        self.was_busy && !self.is_slow(now)
    }

    /// Call this when a bare query is sent with nothing in flight ahead of it.
    pub(super) fn start_test(&mut self) {
        self.is_testing = self.is_near;
    }

    pub(super) fn on_ack(&mut self, round_trip: Duration, now: Duration) {
        self.is_near |= round_trip < MAX_NEAR_ROUND_TRIP;
        if std::mem::take(&mut self.is_testing) {
            let is_busy = round_trip > MIN_PAINT_TIME;
            if is_busy && (self.was_busy || self.is_slow(now)) {
                self.slow_until = now + VERDICT_LIFETIME;
            }
            self.was_busy = is_busy;
        } else if round_trip > MAX_FRAME_DELAY && self.is_slow(now) {
            (self.was_busy, self.slow_until) = (false, now);
        }
    }
}
