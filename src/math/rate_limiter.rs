//! A rate limiter that allows short bursts. Its times are in seconds, by any one clock that starts at zero.

#[derive(Clone, Copy)]
pub(crate) struct RateLimiter {
    /// The sustained rate, in units a second.
    rate: f64,
    /// The largest burst, as the time that it takes to earn it at `rate`.
    burst_s: f64,
    /// The time by which everything spent so far will have been earned.
    paid_at: f64,
}

impl RateLimiter {
    pub(crate) const fn new(rate: f64, burst_s: f64) -> Self {
        Self { rate, burst_s, paid_at: 0.0 }
    }

    /// Records spending, and returns how long to wait before spending more. The wait is zero while
    /// spending is within the limit.
    pub(crate) fn spend(&mut self, units: f64, now: f64) -> f64 {
        let owed = (self.paid_at - now).max(0.0) + units / self.rate;
        self.paid_at = now + owed;
        (owed - self.burst_s).max(0.0)
    }

    /// The limiter after this spending, unless that would go over the limit.
    pub(crate) fn after_spending(mut self, units: f64, now: f64) -> Option<Self> {
        (self.spend(units, now) == 0.0).then_some(self)
    }

    /// Whether it is as good as new, and so need not be kept.
    pub(crate) fn is_idle(&self, now: f64) -> bool {
        self.paid_at <= now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_needs_no_wait_and_idling_earns_at_most_one_burst() {
        let mut limiter = RateLimiter::new(100.0, 2.0);
        let spending = [(200.0, 0.0), (100.0, 1.0), (100.0, 1.0), (500.0, 60.0)];
        assert_eq!(spending.map(|(units, now)| limiter.spend(units, now)), [0.0, 0.0, 1.0, 3.0]);
    }
}
