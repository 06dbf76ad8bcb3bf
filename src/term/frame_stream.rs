//! The stream of frames to one terminal. The pacer decides when to send a frame and how large it
//! may be, and the encoder decides what goes in it.

use std::time::Duration;

use super::pacer::{Pacer, PacingDecision};
use super::{ColorDepth, Encoder, PacingLimits, Screen};

pub(crate) struct FrameStream {
    pacer: Pacer,
    encoder: Encoder,
}

impl FrameStream {
    pub(crate) fn new(limits: PacingLimits) -> Self {
        Self { pacer: Pacer::new(limits), encoder: Encoder::default() }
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
        if let PacingDecision::Frame(budget) = decision {
            self.encoder.encode(draw(), budget, &mut bytes);
        }
        if decision == PacingDecision::Probe || !bytes.is_empty() {
            self.pacer.finish_write(&mut bytes, clock(), target_bytes);
        }
        bytes
    }

    /// The earliest time at which [`Self::poll`] may have more to send.
    pub(crate) fn next_poll(&self) -> Duration {
        self.pacer.next_poll()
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
        self.encoder = Encoder::default();
    }
}

/// The size in bytes at which a moving frame with this many cells looks good.
pub(crate) fn target_frame_bytes(cells: u32, depth: ColorDepth) -> f64 {
    const REFERENCE_CELLS: f64 = 80.0 * 24.0;
    /// The target sizes for a screen of `REFERENCE_CELLS`.
    const TRUECOLOR_BYTES: f64 = 3900.0;
    const INDEXED_BYTES: f64 = 1550.0;
    /// A larger screen has smoother cells, so its frames grow more slowly than its area.
    const AREA_EXPONENT: f64 = 0.8;
    let bytes = if depth == ColorDepth::True { TRUECOLOR_BYTES } else { INDEXED_BYTES };
    bytes * (f64::from(cells) / REFERENCE_CELLS).powf(AREA_EXPONENT)
}
