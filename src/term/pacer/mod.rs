//! When to send a frame, and how large it may be.
//!
//! SSH will buffer a megabyte before a write blocks, which on a slow link is half a minute of stale
//! frames. So each frame ends with a status query, whose reply is its receipt. The receipts give
//! the link's capacity, and we keep under that, so that no queue forms. All times are from the start.

mod link;

use std::time::Duration;

use super::{Budget, Quality};
use link::Link;

/// The share of the link's capacity that is used.
const LOAD: f64 = 0.8;
/// Frames a second below which quality gives way rather than motion.
const SLOWEST: f64 = 17.0;
/// The share of an ample frame below which motion gives way again, or nothing could be made out.
const MEAGRE: f64 = 0.25;
/// Bytes a second: before the first receipt could have come, and the least that is ever assumed.
const CAUTIOUS: f64 = 30e3;
const TRICKLE: f64 = 2e3;
/// A terminal that has not answered by now is taken for one that never does.
const UNANSWERED: Duration = Duration::from_secs(1);
/// The shortest round trip, and the least capacity in bytes a second, of a terminal on this machine.
const NEARBY: (Duration, f64) = (Duration::from_millis(12), 1.5e6);

/// How often the round trip is timed with no frame to slow it, and the head start that this gets.
const PROBE_EVERY: Duration = Duration::from_secs(2);
const HEAD_START: Duration = Duration::from_millis(5);
/// After this much silence both ways the terminal is asked again, in case only its reply was lost.
const NUDGE_AFTER: Duration = Duration::from_secs(1);
/// How soon to ask again while the link is full.
const POLL: Duration = Duration::from_millis(10);

pub(super) struct Pacer {
    limits: Limits,
    link: Link,
    next_frame: Duration,
    next_probe: Duration,
    last_exchange: Duration,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) frames_a_second: f64,
    /// Bytes a second that the user will not have exceeded.
    pub(crate) cap: Option<f64>,
    pub(crate) receipts: Receipts,
}

/// Who would answer a status query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Receipts {
    Terminal,
    /// Something on the way, such as tmux, which says nothing of what lies beyond it.
    Relay,
    /// None is asked for: the output is being recorded, and every terminal that played it would answer.
    Unwanted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Turn {
    Wait,
    /// Send nothing but what [`Pacer::seal`] adds.
    Probe,
    Frame(Budget),
}

impl Pacer {
    pub(super) fn new(limits: Limits) -> Self {
        let [next_frame, next_probe, last_exchange] = [Duration::ZERO; 3];
        Self { limits, link: Link::default(), next_frame, next_probe, last_exchange }
    }

    /// What to do now. A frame of `ample` bytes looks good at this size and in these colours.
    pub(super) fn turn(&mut self, now: Duration, ample: f64) -> Turn {
        if now < self.next_frame {
            return Turn::Wait;
        }
        if self.link.is_full(now) {
            self.next_frame = now + POLL;
            return if now < self.last_exchange + NUDGE_AFTER { Turn::Wait } else { Turn::Probe };
        }
        if now >= self.next_probe {
            (self.next_probe, self.next_frame) = (now + PROBE_EVERY, now + HEAD_START);
            return Turn::Probe;
        }
        let (rate, most) = (self.rate(now, ample), self.limits.frames_a_second);
        let frame_time = 1.0 / (rate / ample).max(SLOWEST).min(rate / (MEAGRE * ample)).min(most);
        // A frame that was only a little late keeps the beat.
        let frame = Duration::from_secs_f64(frame_time);
        self.next_frame = self.next_frame.max(now.saturating_sub(frame / 4)) + frame;

        let is_nearby =
            self.link.measure().is_some_and(|(trip, _)| trip < NEARBY.0) && rate > NEARBY.1;
        let quality = if is_nearby { Quality::Fine } else { Quality::Lean };
        Turn::Frame(Budget { bytes: (rate * frame_time) as usize, quality })
    }

    /// Ends what is about to be sent with a request for its receipt.
    pub(super) fn seal(&mut self, bytes: &mut Vec<u8>, now: Duration, ample: f64) {
        const STATUS_QUERY: &[u8] = b"\x1b[5n";
        if self.limits.receipts != Receipts::Unwanted {
            bytes.extend(STATUS_QUERY);
            self.link.expect(bytes.len(), now);
        }
        // A frame that text took over its budget is paid for by a longer wait.
        let sending = Duration::from_secs_f64(bytes.len() as f64 / self.rate(now, ample));
        (self.last_exchange, self.next_frame) = (now, self.next_frame.max(now + sending));
    }

    pub(super) fn next_turn(&self) -> Duration {
        self.next_frame
    }

    pub(super) fn receipt(&mut self, now: Duration) {
        self.link.receive(now);
        self.last_exchange = now;
    }

    /// Receipts that were on their way have gone elsewhere, as they do while the process is stopped.
    pub(super) fn forget(&mut self) {
        self.link.forget();
    }

    /// Bytes a second.
    fn rate(&self, now: Duration, ample: f64) -> f64 {
        /// Frames of the ample size a second, where the link cannot be measured.
        const BLIND: f64 = 30.0;
        let unmeasured = self.limits.cap.unwrap_or(BLIND * ample);
        let rate = match self.link.measure() {
            Some((_, capacity)) if self.limits.receipts == Receipts::Relay => {
                unmeasured.min(LOAD * capacity)
            }
            Some((_, capacity)) => LOAD * capacity,
            None if now < UNANSWERED => CAUTIOUS.max(SLOWEST * ample / 2.0),
            None => unmeasured,
        };
        rate.max(TRICKLE).min(self.limits.cap.unwrap_or(f64::MAX))
    }
}
