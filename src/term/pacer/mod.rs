//! Congestion control: decides when to send a frame, and how large it may be.
//!
//! SSH buffers a megabyte before a write blocks, which on a slow link is half a minute of stale
//! frames. So each frame ends with a status query, and the terminal's reply is its acknowledgement
//! (ack). The timing of the acks gives the link's capacity, and the pacer sends more slowly than
//! that, so that no queue forms. All times are measured from the start of the connection.

mod link_estimator;

use std::time::Duration;

use super::{Budget, Quality};
use link_estimator::LinkEstimator;

/// The fraction of the link's capacity that is used.
const UTILISATION: f64 = 0.8;
/// On a slow link the frame rate falls first, down to this. After that, frames get smaller.
const PREFERRED_MIN_FPS: f64 = 17.0;
/// A frame smaller than this fraction of its target size would be unrecognisable, so at that point
/// the frame rate falls again.
const MIN_FRAME_FRACTION: f64 = 0.25;
/// The least rate, in bytes a second, that is assumed while the first ack is awaited.
const INITIAL_RATE: f64 = 30e3;
/// The least rate, in bytes a second, that is ever assumed.
const MIN_RATE: f64 = 2e3;
/// A terminal that has sent no ack by this time is assumed not to send any.
const FIRST_ACK_TIMEOUT: Duration = Duration::from_secs(1);
/// A terminal counts as local if its round trip is shorter than this and its rate, in bytes a
/// second, is higher.
const LOCAL_MAX_RTT: Duration = Duration::from_millis(12);
const LOCAL_MIN_RATE: f64 = 1.5e6;

/// How often a bare query is sent, to time the round trip without a frame to slow it.
const PROBE_INTERVAL: Duration = Duration::from_secs(2);
/// How long the next frame is held back after a probe.
const PROBE_HEAD_START: Duration = Duration::from_millis(5);
/// After this long with no traffic either way, the query is repeated in case its reply was lost.
const REPROBE_TIMEOUT: Duration = Duration::from_secs(1);
/// How soon to check again while the link is congested.
const CONGESTED_POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(super) struct Pacer {
    limits: PacingLimits,
    link: LinkEstimator,
    next_frame: Duration,
    next_probe: Duration,
    /// When bytes were last sent or an ack last arrived.
    last_traffic: Duration,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PacingLimits {
    pub(crate) max_fps: f64,
    /// The user's limit on bandwidth, if any.
    pub(crate) max_bytes_per_second: Option<f64>,
    pub(crate) acks: AckSource,
}

/// What would answer the status query that ends a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AckSource {
    Terminal,
    /// A program in between, such as tmux. Its acks say nothing about the link beyond it.
    Relay,
    /// No query is sent. The output is being recorded, and any terminal that replayed it would
    /// answer.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PacingDecision {
    Wait,
    /// Send only the status query that [`Pacer::finish_write`] appends.
    Probe,
    Frame(Budget),
}

impl Pacer {
    pub(super) fn new(limits: PacingLimits) -> Self {
        let [next_frame, next_probe, last_traffic] = [Duration::ZERO; 3];
        Self { limits, link: LinkEstimator::default(), next_frame, next_probe, last_traffic }
    }

    /// Decides what to send now. `target_bytes` is the size at which a frame looks good.
    pub(super) fn decide(&mut self, now: Duration, target_bytes: f64) -> PacingDecision {
        if now < self.next_frame {
            return PacingDecision::Wait;
        }
        if self.link.is_congested(now) {
            self.next_frame = now + CONGESTED_POLL_INTERVAL;
            return if now < self.last_traffic + REPROBE_TIMEOUT {
                PacingDecision::Wait
            } else {
                PacingDecision::Probe
            };
        }
        if now >= self.next_probe {
            (self.next_probe, self.next_frame) = (now + PROBE_INTERVAL, now + PROBE_HEAD_START);
            return PacingDecision::Probe;
        }
        let (rate, max_fps) = (self.rate(now, target_bytes), self.limits.max_fps);
        let frame_time = 1.0
            / (rate / target_bytes)
                .max(PREFERRED_MIN_FPS)
                .min(rate / (MIN_FRAME_FRACTION * target_bytes))
                .min(max_fps);
        // A frame that is only a little late does not delay the frames after it.
        let frame = Duration::from_secs_f64(frame_time);
        self.next_frame = self.next_frame.max(now.saturating_sub(frame / 4)) + frame;

        let is_local = self.link.rtt_and_capacity().is_some_and(|(rtt, _)| rtt < LOCAL_MAX_RTT)
            && rate > LOCAL_MIN_RATE;
        let quality = if is_local { Quality::Fine } else { Quality::Lean };
        PacingDecision::Frame(Budget { bytes: (rate * frame_time) as usize, quality })
    }

    /// Appends the status query to bytes that are about to be sent, and accounts for sending them.
    pub(super) fn finish_write(&mut self, bytes: &mut Vec<u8>, now: Duration, target_bytes: f64) {
        const STATUS_QUERY: &[u8] = b"\x1b[5n";
        if self.limits.acks != AckSource::None {
            bytes.extend(STATUS_QUERY);
            self.link.on_send(bytes.len(), now);
        }
        // Text can take a frame over its budget. The next frame then waits longer.
        let transmission_time =
            Duration::from_secs_f64(bytes.len() as f64 / self.rate(now, target_bytes));
        (self.last_traffic, self.next_frame) = (now, self.next_frame.max(now + transmission_time));
    }

    pub(super) fn next_poll(&self) -> Duration {
        self.next_frame
    }

    pub(super) fn on_ack(&mut self, now: Duration) {
        self.link.on_ack(now);
        self.last_traffic = now;
    }

    /// Stops waiting for the outstanding acks. Another program may read them while this process is
    /// stopped.
    pub(super) fn forget_pending_acks(&mut self) {
        self.link.forget_pending_acks();
    }

    /// The sending rate, in bytes a second.
    fn rate(&self, now: Duration, target_bytes: f64) -> f64 {
        /// Where the link cannot be measured, the rate allows this many frames of the target size a
        /// second.
        const UNMEASURED_FPS: f64 = 30.0;
        let fallback_rate =
            self.limits.max_bytes_per_second.unwrap_or(UNMEASURED_FPS * target_bytes);
        let rate = match self.link.rtt_and_capacity() {
            Some((_, capacity)) if self.limits.acks == AckSource::Relay => {
                fallback_rate.min(UTILISATION * capacity)
            }
            Some((_, capacity)) => UTILISATION * capacity,
            None if now < FIRST_ACK_TIMEOUT => {
                INITIAL_RATE.max(PREFERRED_MIN_FPS * target_bytes / 2.0)
            }
            None => fallback_rate,
        };
        rate.max(MIN_RATE).min(self.limits.max_bytes_per_second.unwrap_or(f64::MAX))
    }
}
