//! A rate limiter that allows short bursts. It limits both input bytes and processor time.

use std::time::{Duration, Instant};

pub(super) struct RateLimiter {
    /// The sustained rate, in units per second.
    rate: f64,
    /// The largest burst, as the time that it takes to earn it at `rate`.
    burst: Duration,
    /// The time by which everything spent so far will have been earned.
    paid_at: Instant,
}

impl RateLimiter {
    pub(super) fn new(rate: f64, burst: Duration) -> Self {
        Self { rate, burst, paid_at: Instant::now() }
    }

    /// Records spending, and returns how long to wait before spending more. The wait is zero while
    /// spending is within the limit.
    pub(super) fn spend(&mut self, units: f64, now: Instant) -> Duration {
        self.paid_at = self.paid_at.max(now) + Duration::from_secs_f64(units / self.rate);
        self.paid_at.saturating_duration_since(now + self.burst)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_needs_no_wait_and_idling_earns_at_most_one_burst() {
        let mut limiter = RateLimiter::new(100.0, Duration::from_secs(2));
        let at = |seconds| limiter.paid_at + Duration::from_secs(seconds);
        let spending = [(200.0, at(0)), (100.0, at(1)), (100.0, at(1)), (500.0, at(60))];
        assert_eq!(spending.map(|(units, now)| limiter.spend(units, now).as_secs()), [0, 0, 1, 3]);
    }
}
