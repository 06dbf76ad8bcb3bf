//! Counts real time in ticks. Unlike the flight's time, it is not changed by warp or pause.

use std::time::Duration;

use crate::flight::TICKS_PER_SECOND;

#[derive(Default)]
pub(crate) struct RealClock {
    ticks: u64,
    last_activity_tick: u64,
    /// Time that has not yet made a whole tick, multiplied by the tick rate so that it stays exact.
    remainder: Duration,
}

impl RealClock {
    /// Returns how many ticks are due after this much more time.
    pub(crate) fn ticks_due(&mut self, elapsed: Duration) -> u64 {
        self.remainder += elapsed * TICKS_PER_SECOND;
        let due = self.remainder.as_secs();
        self.remainder -= Duration::from_secs(due);
        due
    }

    pub(crate) fn count_tick(&mut self) {
        self.ticks += 1;
    }

    pub(crate) fn ticks(&self) -> u64 {
        self.ticks
    }

    /// All the time that has been given, in seconds, apart from any ticks that were skipped.
    pub(crate) fn seconds(&self) -> f64 {
        (self.ticks as f64 + self.remainder.as_secs_f64()) / f64::from(TICKS_PER_SECOND)
    }

    /// Records that the player has just done something.
    pub(crate) fn note_activity(&mut self) {
        self.last_activity_tick = self.ticks;
    }

    pub(crate) fn idle_time(&self) -> Duration {
        Duration::from_secs(self.ticks - self.last_activity_tick) / TICKS_PER_SECOND
    }
}
