//! The stream of frames to one terminal. The pacer decides when to send a frame and how large it
//! may be, and the encoder decides what goes in it.

use std::time::Duration;

use super::pacer::{PREFERRED_MIN_FPS, Pacer, PacingDecision};
use super::{ColorDepth, Encoder, PacingLimits, Quality, Screen, SharedMemory};

pub(crate) struct FrameStream {
    pacer: Pacer,
    encoder: Encoder,
    best_quality: Quality,
}

impl FrameStream {
    pub(crate) fn new(limits: PacingLimits) -> Self {
        Self { pacer: Pacer::new(limits), encoder: Encoder::default(), best_quality: Quality::Fine }
    }

    /// Frames of a lower quality take less processor time, so a busy host may ask for them however fast the link is.
    pub(crate) fn set_best_quality(&mut self, quality: Quality) {
        self.best_quality = quality;
    }

    /// Images go through this memory if the terminal turns out to read it.
    pub(crate) fn offer_memory(&mut self, memory: Box<dyn SharedMemory>) {
        self.encoder.kitty().offer_memory(memory);
    }

    /// Returns the bytes to send now. The caller must send all of them.
    ///
    /// `draw` is called only if a frame is due. `target_bytes` comes from [`target_frame_bytes`].
    pub(crate) fn poll<'a>(
        &mut self,
        target_bytes: f64,
        clock: impl Fn() -> Duration,
        draw: impl FnOnce() -> &'a Screen,
    ) -> Vec<u8> {
        let (mut bytes, decision) = (Vec::new(), self.pacer.decide(clock(), target_bytes));
        if let PacingDecision::Frame(mut budget) = decision {
            budget.quality = budget.quality.min(self.best_quality);
            self.encoder.encode(draw(), budget, &mut bytes);
        }
        if decision == PacingDecision::Probe || !bytes.is_empty() {
            // The terminal's work on a shared image is paced as if that were a PNG, of about a byte for each pixel.
            let other_bytes = self.encoder.kitty().take_shared_pixels();
            self.pacer.finish_write(&mut bytes, other_bytes, clock(), target_bytes);
        }
        bytes
    }

    /// The earliest time at which [`Self::poll`] may have more to send.
    pub(crate) fn next_poll(&self) -> Duration {
        self.pacer.next_poll()
    }

    /// The rate at which frames are being sent, in bytes a second.
    pub(crate) fn rate(&self, now: Duration, target_bytes: f64) -> f64 {
        self.pacer.rate(now, target_bytes)
    }

    /// The rate in bytes a second to size the view by, if frames have been known to fill the link.
    pub(crate) fn steady_rate(&self) -> Option<f64> {
        self.pacer.steady_rate()
    }

    pub(crate) fn on_ack(&mut self, now: Duration) {
        self.pacer.on_ack(now);
    }

    /// Stops waiting for the outstanding acknowledgements, because another program may have read
    /// them.
    pub(crate) fn forget_pending_acks(&mut self) {
        self.pacer.forget_pending_acks();
    }

    /// Makes the next frame a full repaint, for when the terminal may no longer show what was sent.
    pub(crate) fn repaint(&mut self) {
        self.encoder.repaint();
    }
}

/// The view of an 80x24 window, in cells. The sizes below are for this, and it is never made smaller.
const REFERENCE_CELLS: f64 = 44.0 * 22.0;
/// A larger view has smoother cells, so its frames grow more slowly than its area.
const AREA_EXPONENT: f64 = 0.8;

/// The size in bytes at which a moving frame looks good, for a view of this many cells.
pub(crate) fn target_frame_bytes(cells: u32, depth: ColorDepth) -> f64 {
    const TRUECOLOR_BYTES: f64 = 3900.0;
    const INDEXED_BYTES: f64 = 1550.0;
    let bytes = if depth == ColorDepth::True { TRUECOLOR_BYTES } else { INDEXED_BYTES };
    bytes * (f64::from(cells) / REFERENCE_CELLS).max(1.0).powf(AREA_EXPONENT)
}

/// Whether a view of this many cells gets smaller frames than it should at this rate, in bytes a second.
pub(crate) fn is_rate_limiting(rate: f64, cells: u32, depth: ColorDepth) -> bool {
    rate < PREFERRED_MIN_FPS * target_frame_bytes(cells, depth)
}

/// The largest view that can move without smearing at this rate, in bytes a second. A small picture
/// that is right is better than a large one that is wrong.
pub(crate) fn max_view_cells(rate: f64) -> u32 {
    /// The least rate at which the reference view moves well.
    const REFERENCE_RATE: f64 = 17e3;
    (REFERENCE_CELLS * (rate / REFERENCE_RATE).max(1.0)) as u32
}
