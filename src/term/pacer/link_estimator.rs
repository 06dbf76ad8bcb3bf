//! Estimates the round-trip time (RTT), capacity and backlog of the link to a terminal, from the
//! timing of its acknowledgements (acks).

use std::collections::VecDeque;
use std::time::Duration;

/// At most this many acks are awaited, which bounds memory if the terminal never answers.
const MAX_PENDING: usize = 1024;
/// The RTT is the minimum over a window of this length, so that it can rise when a route changes.
const RTT_WINDOW: Duration = Duration::from_secs(5);
/// The time constant, in seconds, of the moving average of throughput.
const THROUGHPUT_DECAY_S: f64 = 0.5;
/// An ack is late if it takes this much longer than the RTT. Two late acks in a row mean a queue.
const LATE_THRESHOLD: Duration = Duration::from_millis(85);
/// The largest factor by which the speed of one frame can raise the estimate of capacity. It is small, since
/// on a link with jitter many frames are lucky.
const MAX_CAPACITY_GROWTH: f64 = 1.02;
/// The queueing delay, in seconds, that is allowed on top of the RTT and the frame in transit.
const MAX_QUEUE_DELAY_S: f64 = 0.06;
/// Sending stops while an ack is this long overdue. If a fast link turns slow, all that is sent meanwhile must drain through it.
const MAX_LATENESS: Duration = Duration::from_millis(180);
/// An ack that is this long overdue means that the link has stalled.
const STALL_TIMEOUT: Duration = Duration::from_millis(400);
/// An ack that has not come after this much silence is assumed to be lost.
const LOSS_TIMEOUT: Duration = Duration::from_millis(900);

#[derive(Default)]
pub(super) struct LinkEstimator {
    /// The writes that have not been acknowledged, oldest first.
    pending: VecDeque<PendingWrite>,
    /// The samples in the window that no later sample has undercut. The first is the minimum.
    rtt_samples: VecDeque<RttSample>,
    last_ack: Duration,
    /// Exponentially decaying sums of the bytes delivered and of the time spent delivering them.
    delivered_bytes: f64,
    busy_seconds: f64,
    /// The estimated capacity in bytes a second, once a frame has been acknowledged.
    capacity: Option<f64>,
    was_late: bool,
}

#[derive(Clone, Copy)]
struct PendingWrite {
    sent: Duration,
    bytes: usize,
}

struct RttSample {
    received: Duration,
    rtt: Duration,
}

impl LinkEstimator {
    /// The RTT and the capacity in bytes a second, once both are known.
    pub(super) fn rtt_and_capacity(&self) -> Option<(Duration, f64)> {
        Some((self.rtt_samples.front()?.rtt, self.capacity?))
    }

    /// Whether every write has been acknowledged.
    pub(super) fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    /// Whether another frame now would only wait in a queue.
    pub(super) fn is_congested(&self, now: Duration) -> bool {
        let (Some((rtt, capacity)), Some(oldest)) = (self.rtt_and_capacity(), self.pending.front())
        else {
            return false;
        };
        let backlog: usize = self.pending.iter().map(|write| write.bytes).sum();
        let transmission = Duration::from_secs_f64(oldest.bytes as f64 / capacity);
        backlog as f64 > capacity * (rtt.as_secs_f64() + MAX_QUEUE_DELAY_S)
            || now > oldest.sent + rtt + transmission + MAX_LATENESS
    }

    /// Records a write that ends with a status query.
    pub(super) fn on_send(&mut self, bytes: usize, now: Duration) {
        // Acks carry no sequence number. If the terminal has answered since the last write and then
        // gone silent with an ack outstanding, an earlier ack was lost, and each one since has been
        // matched to the wrong write.
        let is_out_of_step = self.pending.back().zip(self.rtt_and_capacity()).is_some_and(
            |(&PendingWrite { sent, bytes }, (rtt, capacity))| {
                let due = rtt + Duration::from_secs_f64(bytes as f64 / capacity);
                self.last_ack > sent && now > self.last_ack + due.max(LOSS_TIMEOUT)
            },
        );
        if is_out_of_step {
            self.forget_pending_acks();
        }
        if self.pending.len() == MAX_PENDING {
            self.pending.pop_back();
        }
        self.pending.push_back(PendingWrite { sent: now, bytes });
    }

    /// Returns the round trip of the write that the ack belongs to, if there is one.
    pub(super) fn on_ack(&mut self, now: Duration) -> Option<Duration> {
        /// A write of at most this size is little more than a query, and says nothing about
        /// capacity.
        const MAX_PROBE_BYTES: usize = 64;
        // An ack that arrived before the oldest write was sent belongs to a write that was
        // forgotten.
        let &PendingWrite { sent, bytes } =
            self.pending.front().filter(|write| write.sent <= now)?;
        self.pending.pop_front();
        self.add_rtt_sample(now - sent, now);
        if bytes > MAX_PROBE_BYTES {
            self.update_capacity(bytes as f64, sent + self.rtt_samples[0].rtt, now);
        }
        self.last_ack = now;
        Some(now - sent)
    }

    fn add_rtt_sample(&mut self, rtt: Duration, now: Duration) {
        match self.rtt_samples.front_mut() {
            // A long stall would otherwise empty the window, and the first frames after it would be
            // taken for the RTT and so seem to have taken no time.
            Some(least) if rtt > RTT_WINDOW / 2 => least.received = now,
            _ => {
                self.rtt_samples
                    .retain(|sample| sample.rtt < rtt && sample.received + RTT_WINDOW > now);
                self.rtt_samples.push_back(RttSample { received: now, rtt });
            }
        }
    }

    /// Updates the capacity from a frame whose ack would have arrived at `due` if the frame had
    /// taken no time to transmit.
    ///
    /// The mean throughput equals the capacity only while the link is kept busy. At other times it
    /// mistakes jitter for slowness, and would drive the estimate for a good link towards zero. So
    /// the estimate may fall only when there is a queue.
    fn update_capacity(&mut self, bytes: f64, due: Duration, now: Duration) {
        /// A delay of fewer seconds than this cannot be told from none.
        const MIN_DELAY_S: f64 = 1e-4;
        /// A frame that the link should carry in fewer seconds than this is too small to time.
        const MIN_TIMED_S: f64 = 0.004;
        if self.capacity.is_some_and(|capacity| bytes < capacity * MIN_TIMED_S)
            && now - due <= LATE_THRESHOLD
        {
            return self.was_late = false;
        }
        // The link started on this frame when the frame reached it, or when it finished the
        // previous one.
        let busy = now.saturating_sub(due.max(self.last_ack)).min(STALL_TIMEOUT);
        let decay = (-(now - self.last_ack).as_secs_f64().min(THROUGHPUT_DECAY_S)
            / THROUGHPUT_DECAY_S)
            .exp();
        self.delivered_bytes = self.delivered_bytes * decay + bytes;
        self.busy_seconds = self.busy_seconds * decay + busy.as_secs_f64();

        let (throughput, delay) =
            (self.delivered_bytes / self.busy_seconds.max(MIN_DELAY_S), now - due);
        let is_queued =
            std::mem::replace(&mut self.was_late, delay > LATE_THRESHOLD) && delay > LATE_THRESHOLD;
        self.capacity = Some(self.capacity.filter(|_| !is_queued).map_or(throughput, |capacity| {
            let speed = bytes / delay.as_secs_f64().max(MIN_DELAY_S);
            speed.clamp(capacity, capacity * MAX_CAPACITY_GROWTH).max(throughput)
        }));
    }

    pub(super) fn forget_pending_acks(&mut self) {
        self.pending.clear();
    }
}

#[test]
fn an_ack_that_arrives_before_a_write_is_not_matched_to_it() {
    let mut link = LinkEstimator::default();
    link.on_send(1000, Duration::from_millis(20));
    link.on_ack(Duration::from_millis(10));
    link.on_ack(Duration::from_millis(50));
    assert_eq!(link.rtt_and_capacity().unwrap().0, Duration::from_millis(30));
}
