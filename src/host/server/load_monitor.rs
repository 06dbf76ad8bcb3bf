//! Decides when a game should draw a plainer picture, because the server has more work than its cores can do.

use std::time::{Duration, Instant};

/// The server is overloaded while turns start this late on average.
const MAX_MEAN_DELAY: Duration = Duration::from_millis(10);
/// The weight of the latest turn in that average.
const SMOOTHING: f64 = 0.1;
/// Full detail is tried again after this long with no overload.
const RECOVERY_TIME: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct LoadMonitor {
    mean_delay: Duration,
    overloaded_at: Option<Instant>,
}

impl LoadMonitor {
    /// Notes that a turn which was `due` has started, and returns whether to shed detail.
    pub(super) fn on_turn(&mut self, due: Instant, now: Instant) -> bool {
        // One long stall, such as another game's start, is no overload.
        let delay = now.saturating_duration_since(due).min(3 * MAX_MEAN_DELAY);
        self.mean_delay = self.mean_delay.mul_f64(1.0 - SMOOTHING) + delay.mul_f64(SMOOTHING);
        if self.mean_delay > MAX_MEAN_DELAY {
            self.overloaded_at = Some(now);
        }
        self.overloaded_at.is_some_and(|at| now - at < RECOVERY_TIME)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_lateness_sheds_detail_for_a_while_and_one_stall_does_not() {
        let (mut monitor, mut now) = (LoadMonitor::default(), Instant::now());
        let mut run = |turns: u32, delay_ms: u64| {
            let turn = |_| {
                now += Duration::from_millis(50 + delay_ms);
                monitor.on_turn(now - Duration::from_millis(delay_ms), now)
            };
            (0..turns).map(turn).fold(false, |_, is_shed| is_shed)
        };
        assert_eq!(
            [run(1, 2000), run(100, 2), run(20, 25), run(400, 0), run(400, 0)],
            [false, false, true, true, false]
        );
    }
}
