//! A limit on a rate, which lets a short burst through.

use std::time::{Duration, Instant};

pub(super) struct Allowance {
    /// Units a second.
    rate: f64,
    /// How much of that may be had at once.
    burst: Duration,
    /// When all that has been spent will have been earned.
    paid_at: Instant,
}

impl Allowance {
    pub(super) fn new(rate: f64, burst: Duration) -> Self {
        Self { rate, burst, paid_at: Instant::now() }
    }

    /// How long to wait before spending more. It is zero while the limit is kept.
    pub(super) fn spend(&mut self, units: f64, now: Instant) -> Duration {
        self.paid_at = self.paid_at.max(now) + Duration::from_secs_f64(units / self.rate);
        self.paid_at.saturating_duration_since(now + self.burst)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_free_and_what_is_saved_up_is_no_more_than_one() {
        let mut allowance = Allowance::new(100.0, Duration::from_secs(2));
        let at = |seconds| allowance.paid_at + Duration::from_secs(seconds);
        let spending = [(200.0, at(0)), (100.0, at(1)), (100.0, at(1)), (500.0, at(60))];
        assert_eq!(
            spending.map(|(units, now)| allowance.spend(units, now).as_secs()),
            [0, 0, 1, 3]
        );
    }
}
