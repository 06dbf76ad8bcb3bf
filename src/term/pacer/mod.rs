//! Congestion control: decides when to send a frame, and how large it may be.
//!
//! SSH buffers a megabyte before a write blocks, which on a slow link is half a minute of stale
//! frames. So each frame ends with a status query, and the terminal's reply is its acknowledgement
//! (ack). The timing of the acks gives the link's capacity, and the pacer sends more slowly than
//! that, so that no queue forms. All times are measured from the start of the connection.

mod link_estimator;
mod slow_terminal;
mod steady_rate;

use std::time::Duration;

use super::{Budget, Quality};
use link_estimator::LinkEstimator;
use slow_terminal::SlowTerminalDetector;
use steady_rate::SteadyRate;

const STATUS_QUERY: &[u8] = b"\x1b[5n";

/// The fraction of the link's capacity that is used.
const UTILISATION: f64 = 0.8;
/// On a slow link the frame rate falls first, down to this. After that, frames get smaller.
pub(super) const PREFERRED_MIN_FPS: f64 = 17.0;
/// A frame smaller than this fraction of its target size would be unrecognisable, so at that point
/// the frame rate falls again.
const MIN_FRAME_FRACTION: f64 = 0.25;
/// A frame that takes more than this fraction of its budget counts as filling the link.
const FULL_FRAME_FRACTION: f64 = 0.55;
/// The least rate, in bytes a second, that is assumed while the first ack is awaited.
const INITIAL_RATE: f64 = 30e3;
/// The least rate, in bytes a second, that is ever assumed.
const MIN_RATE: f64 = 2e3;
/// A terminal that has sent no ack by this time is assumed not to send any.
const FIRST_ACK_TIMEOUT: Duration = Duration::from_secs(1);
/// A near terminal that takes this many bytes a second is sent the finest frames.
const MIN_FINE_RATE: f64 = 1.5e6;

/// How often a bare query is sent, to time the round trip without a frame to slow it.
const PROBE_INTERVAL: Duration = Duration::from_secs(2);
/// How soon it is sent if frames are late for a reason that is not yet known.
const URGENT_PROBE_INTERVAL: Duration = Duration::from_millis(250);
/// How long the next frame is held back after a probe.
const PROBE_HEAD_START: Duration = Duration::from_millis(5);
/// After this long with no traffic either way, the query is repeated in case its reply was lost.
const REPROBE_TIMEOUT: Duration = Duration::from_secs(1);
/// How soon to check again while the link is congested.
const CONGESTED_POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(super) struct Pacer {
    limits: PacingLimits,
    link: LinkEstimator,
    terminal: SlowTerminalDetector,
    steady_rate: SteadyRate,
    /// The time that the frame being drawn was given, until it has been written.
    frame_time: Option<Duration>,
    next_frame: Duration,
    /// When to look again at something else that is holding up the next frame.
    retry_at: Duration,
    last_probe: Option<Duration>,
    /// When the last write was made, and its size in bytes.
    last_write_at: Duration,
    last_write_bytes: usize,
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
        Self {
            limits,
            link: LinkEstimator::default(),
            terminal: SlowTerminalDetector::default(),
            steady_rate: SteadyRate::default(),
            frame_time: None,
            next_frame: Duration::ZERO,
            retry_at: Duration::ZERO,
            last_probe: None,
            last_write_at: Duration::ZERO,
            last_write_bytes: 0,
            last_traffic: Duration::ZERO,
        }
    }

    /// Decides what to send now. `target_bytes` is the size at which a frame looks good.
    pub(super) fn decide(&mut self, now: Duration, target_bytes: f64) -> PacingDecision {
        self.frame_time = None;
        if now < self.next_poll() {
            return PacingDecision::Wait;
        }
        let rate = self.rate(now, target_bytes);
        // Text or an image can take a frame over its budget. The next frame then waits longer.
        let sent_by =
            self.last_write_at + Duration::from_secs_f64(self.last_write_bytes as f64 / rate);
        if now < sent_by {
            self.retry_at = sent_by.min(now + CONGESTED_POLL_INTERVAL);
            return PacingDecision::Wait;
        }
        // A second test means something only after another frame.
        let follows_frame = self.last_write_bytes > STATUS_QUERY.len();
        let interval = if self.terminal.is_in_doubt(now) && follows_frame {
            URGENT_PROBE_INTERVAL
        } else {
            PROBE_INTERVAL
        };
        let is_probe_due = self.last_probe.is_none_or(|last_probe| now >= last_probe + interval);
        let needs_idle_link = self.terminal.is_slow(now)
            || self.terminal.is_testing()
            || (is_probe_due && self.terminal.is_near());
        if self.link.is_congested(now) || (needs_idle_link && !self.link.is_idle()) {
            self.retry_at = now + CONGESTED_POLL_INTERVAL;
            return if now < self.last_traffic + REPROBE_TIMEOUT {
                PacingDecision::Wait
            } else {
                PacingDecision::Probe
            };
        }
        if is_probe_due {
            (self.last_probe, self.retry_at) = (Some(now), now + PROBE_HEAD_START);
            if self.limits.acks == AckSource::Terminal {
                self.terminal.start_test();
            }
            return PacingDecision::Probe;
        }
        PacingDecision::Frame(self.start_frame(now, rate, target_bytes))
    }

    fn start_frame(&mut self, now: Duration, rate: f64, target_bytes: f64) -> Budget {
        let fps = (rate / target_bytes)
            .max(PREFERRED_MIN_FPS)
            .min(rate / (MIN_FRAME_FRACTION * target_bytes))
            .min(self.limits.max_fps);
        // A frame that is only a little late does not delay the frames after it.
        let frame_time = Duration::from_secs_f64(1.0 / fps);
        self.next_frame = self.next_frame.max(now.saturating_sub(frame_time / 4)) + frame_time;
        self.frame_time = Some(frame_time);
        let quality = if self.terminal.is_near() && rate > MIN_FINE_RATE {
            Quality::Fine
        } else {
            Quality::Lean
        };
        Budget { bytes: (rate / fps) as usize, quality }
    }

    /// Appends the status query to bytes that are about to be sent, and accounts for sending them and `other_bytes` more.
    pub(super) fn finish_write(
        &mut self,
        bytes: &mut Vec<u8>,
        other_bytes: usize,
        now: Duration,
        target_bytes: f64,
    ) {
        if self.limits.acks != AckSource::None {
            bytes.extend(STATUS_QUERY);
            self.link.on_send(bytes.len() + other_bytes, now);
        }
        let size = bytes.len() + other_bytes;
        let is_rate_known = self.link.rtt_and_capacity().is_some() || now >= FIRST_ACK_TIMEOUT;
        if let Some(frame_time) = self.frame_time.take().filter(|_| is_rate_known) {
            let rate = self.rate(now, target_bytes);
            let transmission_time = Duration::from_secs_f64(size as f64 / rate);
            let is_full = transmission_time > frame_time.mul_f64(FULL_FRAME_FRACTION);
            self.steady_rate.on_frame(rate, is_full, (now - self.last_write_at).max(frame_time));
        }
        (self.last_traffic, self.last_write_at, self.last_write_bytes) = (now, now, size);
    }

    pub(super) fn steady_rate(&self) -> Option<f64> {
        self.steady_rate.rate
    }

    pub(super) fn next_poll(&self) -> Duration {
        self.next_frame.max(self.retry_at)
    }

    pub(super) fn on_ack(&mut self, now: Duration) {
        if let Some(round_trip) = self.link.on_ack(now) {
            self.terminal.on_ack(round_trip, now);
        }
        if self.terminal.is_slow(now) && self.limits.max_bytes_per_second.is_none() {
            self.steady_rate = SteadyRate::default();
        }
        (self.last_traffic, self.retry_at) = (now, now);
    }

    /// Stops waiting for the outstanding acks. Another program may read them while this process is
    /// stopped.
    pub(super) fn forget_pending_acks(&mut self) {
        self.link.forget_pending_acks();
    }

    /// The sending rate, in bytes a second.
    pub(super) fn rate(&self, now: Duration, target_bytes: f64) -> f64 {
        /// Where the link cannot be measured, the rate allows this many frames of the target size a
        /// second.
        const UNMEASURED_FPS: f64 = 30.0;
        let fallback_rate =
            self.limits.max_bytes_per_second.unwrap_or(UNMEASURED_FPS * target_bytes);
        /// A terminal that is slow to paint gets one frame at a time, of any size.
        const UNLIMITED_RATE: f64 = 1e9;
        let rate = match self.link.rtt_and_capacity() {
            _ if self.terminal.is_slow(now) => UNLIMITED_RATE,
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

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    const TARGET_BYTES: f64 = 20e3;

    /// Sends full frames to a near terminal for 15 seconds. It answers a query when it has read it, and
    /// then spends `paint_time` on any frame. Returns the budgets of the last five seconds.
    fn budgets(bytes_per_second: f64, paint_time: Duration) -> Vec<usize> {
        let mut pacer = Pacer::new(PacingLimits {
            max_fps: 60.0,
            max_bytes_per_second: None,
            acks: AckSource::Terminal,
        });
        let (mut acks, mut busy_until, mut budgets) = (VecDeque::new(), Duration::ZERO, Vec::new());
        for now in (0..15_000).map(Duration::from_millis) {
            while acks.front().is_some_and(|&due| due <= now) {
                pacer.on_ack(acks.pop_front().unwrap());
            }
            let mut bytes = match pacer.decide(now, TARGET_BYTES) {
                PacingDecision::Wait => continue,
                PacingDecision::Probe => Vec::new(),
                PacingDecision::Frame(budget) => {
                    budgets.extend((now.as_secs() >= 10).then_some(budget.bytes));
                    vec![0; budget.bytes.min(80_000)]
                }
            };
            let paint_time = if bytes.is_empty() { Duration::ZERO } else { paint_time };
            pacer.finish_write(&mut bytes, 0, now, TARGET_BYTES);
            let read_at = busy_until.max(now)
                + Duration::from_secs_f64(1e-3 + bytes.len() as f64 / bytes_per_second);
            acks.push_back(read_at);
            busy_until = read_at + paint_time;
        }
        budgets
    }

    #[test]
    fn a_slow_terminal_gets_fewer_frames_and_a_slow_link_gets_smaller_ones() {
        for paint_milliseconds in [40, 120, 300] {
            let budgets = budgets(20e6, Duration::from_millis(paint_milliseconds));
            assert!(budgets.iter().all(|&bytes| bytes >= 80_000), "{budgets:?}");
            assert!(
                budgets.len() as u64 > 4000 / (paint_milliseconds + 5),
                "{} frames",
                budgets.len()
            );
        }
        let budgets = budgets(150e3, Duration::ZERO);
        assert!(budgets.len() > 75 && budgets.iter().all(|&bytes| bytes < 9000), "{budgets:?}");
    }
}
