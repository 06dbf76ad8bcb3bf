//! Frames on their way to one terminal: the pacer says when and how large, and the encoder what.

use std::time::Duration;

use super::pacer::{Pacer, Turn};
use super::{ColorDepth, Encoder, Limits, Screen};

pub(crate) struct Stream {
    pacer: Pacer,
    encoder: Encoder,
}

impl Stream {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { pacer: Pacer::new(limits), encoder: Encoder::default() }
    }

    /// The bytes to send now, which must all be sent. A frame is drawn only if one is due, and looks
    /// good in `ample` bytes.
    pub(crate) fn poll<'a>(
        &mut self,
        ample: f64,
        clock: impl Fn() -> Duration,
        draw: impl FnOnce() -> &'a Screen,
    ) -> Vec<u8> {
        let (mut bytes, turn) = (Vec::new(), self.pacer.turn(clock(), ample));
        if let Turn::Frame(budget) = turn {
            self.encoder.encode(draw(), budget, &mut bytes);
        }
        if turn == Turn::Probe || !bytes.is_empty() {
            self.pacer.seal(&mut bytes, clock(), ample);
        }
        bytes
    }

    /// When [`Self::poll`] may next have something.
    pub(crate) fn next_turn(&self) -> Duration {
        self.pacer.next_turn()
    }

    pub(crate) fn receipt(&mut self, now: Duration) {
        self.pacer.receipt(now);
    }

    /// Receipts that were on their way have gone elsewhere.
    pub(crate) fn forget_receipts(&mut self) {
        self.pacer.forget();
    }

    /// The terminal may no longer show what was sent to it.
    pub(crate) fn repaint(&mut self) {
        self.encoder = Encoder::default();
    }
}

/// The bytes in which a moving frame of so many cells looks good.
pub(crate) fn ample_frame(cells: u32, depth: ColorDepth) -> f64 {
    /// For an 80x24 screen. A larger one has smoother cells, and grows by less than its area.
    const STANDARD: (f64, f64) = (1920.0, 0.8);
    let bytes = if depth == ColorDepth::True { 3900.0 } else { 1550.0 };
    bytes * (f64::from(cells) / STANDARD.0).powf(STANDARD.1)
}
