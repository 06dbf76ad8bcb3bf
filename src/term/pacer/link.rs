//! What the receipts say of the way to the terminal: its round trip, its capacity, and its backlog.

use std::collections::VecDeque;
use std::time::Duration;

/// No more receipts than this are awaited, so that a terminal that never answers costs no memory.
const MOST_AWAITED: usize = 1024;
/// The round trip is the shortest of this long, so that it can rise when a route changes.
const MEMORY: Duration = Duration::from_secs(5);
/// Seconds in which the evidence for a capacity fades to a third.
const FADING: f64 = 0.5;
/// A frame is late if it takes this much more than the round trip. Two together mean a queue.
const LATE: Duration = Duration::from_millis(85);
/// The most by which one quick frame raises the capacity.
const HOPE: f64 = 1.04;
/// Seconds of queue that the link may hold beyond its round trip and the frame that it is carrying.
const QUEUE: f64 = 0.06;
/// A receipt this much overdue means a stall, and this much that it was lost.
const STALLED: Duration = Duration::from_millis(400);
const LOST: Duration = Duration::from_millis(900);

#[derive(Default)]
pub(super) struct Link {
    /// When each frame whose receipt is awaited was sent, and its bytes.
    awaited: VecDeque<(Duration, usize)>,
    /// When receipts came, with their round trips: only those that no later one has beaten.
    trips: VecDeque<(Duration, Duration)>,
    last_receipt: Duration,
    /// Fading sums: the bytes that were delivered, and the seconds that the link spent on them.
    bytes: f64,
    seconds: f64,
    /// Bytes a second, once a frame has been answered.
    capacity: Option<f64>,
    was_late: bool,
}

impl Link {
    /// The round trip, and the capacity in bytes a second.
    pub(super) fn measure(&self) -> Option<(Duration, f64)> {
        Some((self.trips.front()?.1, self.capacity?))
    }

    /// Whether another frame now would only wait in a queue.
    pub(super) fn is_full(&self, now: Duration) -> bool {
        let (Some((trip, capacity)), Some(&(sent, _))) = (self.measure(), self.awaited.front())
        else {
            return false;
        };
        let backlog: usize = self.awaited.iter().map(|&(_, bytes)| bytes).sum();
        backlog as f64 > capacity * (trip.as_secs_f64() + QUEUE) || now > sent + trip + STALLED
    }

    /// Notes a write that asks for a receipt.
    pub(super) fn expect(&mut self, bytes: usize, now: Duration) {
        // The terminal has answered since the last frame went, and then fallen silent with one still
        // owed: an earlier reply never reached us, and each since has been put to the wrong frame.
        let is_out_of_step = self.awaited.back().zip(self.measure()).is_some_and(
            |(&(sent, bytes), (trip, capacity))| {
                let due = trip + Duration::from_secs_f64(bytes as f64 / capacity);
                self.last_receipt > sent && now > self.last_receipt + due.max(LOST)
            },
        );
        if is_out_of_step {
            self.forget();
        }
        if self.awaited.len() == MOST_AWAITED {
            self.awaited.pop_back();
        }
        self.awaited.push_back((now, bytes));
    }

    pub(super) fn receive(&mut self, now: Duration) {
        /// Bytes: a bare query, or little more.
        const EMPTY: usize = 64;
        // One that came before the frame went is an old frame's, which had been given up.
        let Some(&(sent, bytes)) = self.awaited.front().filter(|(sent, _)| *sent <= now) else {
            return;
        };
        self.awaited.pop_front();
        self.trips.retain(|&(at, trip)| trip < now - sent && at + MEMORY > now);
        self.trips.push_back((now, now - sent));
        if bytes > EMPTY {
            self.judge(bytes as f64, sent + self.trips[0].1, now);
        }
        self.last_receipt = now;
    }

    /// Learns from a frame whose receipt would have been `due` if it had taken no time to carry.
    ///
    /// The mean speed is true of a link that is kept busy. Otherwise it takes jitter for slowness,
    /// and would talk a good link down to nothing. So only a queue may lower the capacity.
    fn judge(&mut self, bytes: f64, due: Duration, now: Duration) {
        /// Seconds: a shorter delay cannot be told from none.
        const GRAIN: f64 = 1e-4;
        // The link began on this frame when it got there, or when it had finished the one before.
        let spent = now.saturating_sub(due.max(self.last_receipt)).min(STALLED);
        let kept = (-(now - self.last_receipt).as_secs_f64().min(FADING) / FADING).exp();
        self.bytes = self.bytes * kept + bytes;
        self.seconds = self.seconds * kept + spent.as_secs_f64();

        let (mean, delay) = (self.bytes / self.seconds.max(GRAIN), now - due);
        let is_queued = std::mem::replace(&mut self.was_late, delay > LATE) && delay > LATE;
        self.capacity = Some(self.capacity.filter(|_| !is_queued).map_or(mean, |capacity| {
            let speed = bytes / delay.as_secs_f64().max(GRAIN);
            speed.clamp(capacity, capacity * HOPE).max(mean)
        }));
    }

    pub(super) fn forget(&mut self) {
        self.awaited.clear();
    }
}

#[test]
fn a_receipt_from_before_a_frame_is_not_that_frames() {
    let mut link = Link::default();
    link.expect(1000, Duration::from_millis(20));
    link.receive(Duration::from_millis(10));
    link.receive(Duration::from_millis(50));
    assert_eq!(link.measure().unwrap().0, Duration::from_millis(30));
}
