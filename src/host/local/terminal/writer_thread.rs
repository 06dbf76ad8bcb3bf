//! Writes to the terminal from a separate thread, so that a stalled terminal does not stall the
//! game.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;

/// The handle of the thread, which accepts one write at a time.
pub(super) struct WriterThread {
    writes: Sender<Vec<u8>>,
    outcomes: Receiver<io::Result<()>>,
    is_busy: bool,
}

impl WriterThread {
    pub(super) fn new() -> io::Result<Self> {
        let ((writes, queue), (done, outcomes)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        std::thread::Builder::new().name("terminal".into()).spawn(move || {
            queue.iter().try_for_each(|bytes| {
                let mut out = io::stdout().lock();
                done.send(out.write_all(&bytes).and_then(|()| out.flush()))
            })
        })?;
        Ok(Self { writes, outcomes, is_busy: false })
    }

    /// Whether the last write has finished. Returns its error if it failed.
    pub(super) fn is_ready(&mut self) -> io::Result<bool> {
        match self.outcomes.try_recv() {
            Ok(outcome) => outcome.map(|()| self.is_busy = false)?,
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return Err(io::ErrorKind::BrokenPipe.into()),
        }
        Ok(!self.is_busy)
    }

    /// Starts a write. [`Self::is_ready`] must be true.
    pub(super) fn send(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        self.is_busy = true;
        self.writes.send(bytes).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    /// Waits up to `timeout` for the last write to finish, so that later output does not overtake
    /// it.
    pub(super) fn finish(&mut self, timeout: Duration) {
        self.is_busy = self.is_busy && self.outcomes.recv_timeout(timeout).is_err();
    }
}
