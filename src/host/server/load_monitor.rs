//! Decides when a game should draw less detail, because the server has more work than its cores can do.

use std::time::{Duration, Instant};

use crate::scene::Detail;

/// The server is overloaded while turns start this late on average.
const MAX_MEAN_DELAY: Duration = Duration::from_millis(8);
/// The last step down is taken only if they start this late.
const MIN_DELAY_FOR_MINIMAL: Duration = Duration::from_millis(16);
/// The weight of the latest turn in that average.
const SMOOTHING: f64 = 0.1;
/// After a step down in detail, the other games are given this long to take theirs.
const SETTLING_TIME: Duration = Duration::from_secs(2);
/// One step more detail is tried after this long with no overload.
const RECOVERY_TIME: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct LoadMonitor {
    detail: Detail,
    mean_delay: Duration,
    /// These are `None` until the first overload.
    lowered_at: Option<Instant>,
    calm_since: Option<Instant>,
}

impl LoadMonitor {
    /// Notes that a turn which was `due` has started, and returns the detail to draw.
    pub(super) fn on_turn(&mut self, due: Instant, now: Instant) -> Detail {
        // One long stall, such as another game's start, is no overload.
        let delay = now.saturating_duration_since(due).min(3 * MAX_MEAN_DELAY);
        self.mean_delay = self.mean_delay.mul_f64(1.0 - SMOOTHING) + delay.mul_f64(SMOOTHING);
        if self.mean_delay > MAX_MEAN_DELAY {
            self.calm_since = Some(now);
            let lower = match self.detail {
                Detail::Full => Detail::Plain,
                Detail::Coarse if self.mean_delay > MIN_DELAY_FOR_MINIMAL => Detail::Minimal,
                Detail::Plain | Detail::Coarse => Detail::Coarse,
                Detail::Minimal => Detail::Minimal,
            };
            if lower != self.detail && self.lowered_at.is_none_or(|at| now - at > SETTLING_TIME) {
                (self.detail, self.lowered_at) = (lower, Some(now));
            }
        } else if self.calm_since.is_some_and(|since| now - since > RECOVERY_TIME) {
            self.calm_since = Some(now);
            self.detail = match self.detail {
                Detail::Minimal => Detail::Coarse,
                Detail::Coarse => Detail::Plain,
                Detail::Plain | Detail::Full => Detail::Full,
            };
        }
        self.detail
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_lateness_sheds_detail_step_by_step_for_a_while_and_one_stall_does_not() {
        let (mut monitor, mut now) = (LoadMonitor::default(), Instant::now());
        let mut run = |turns: u32, delay_ms: u64| {
            let turn = |_| {
                now += Duration::from_millis(50 + delay_ms);
                monitor.on_turn(now - Duration::from_millis(delay_ms), now)
            };
            (0..turns).map(turn).fold(Detail::Full, |_, detail| detail)
        };
        assert_eq!([run(1, 2000), run(100, 2)], [Detail::Full; 2]);
        assert_eq!([run(20, 25), run(20, 25)], [Detail::Plain, Detail::Coarse]);
        assert_eq!([run(100, 12), run(20, 25)], [Detail::Coarse, Detail::Minimal]);
        assert_eq!(
            [run(400, 0), run(400, 0), run(600, 0), run(600, 0)],
            [Detail::Minimal, Detail::Coarse, Detail::Plain, Detail::Full]
        );
    }
}
