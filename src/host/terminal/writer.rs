//! Writing to the terminal from a thread of its own, so that one which has stalled stalls nothing else.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;

/// It holds one write at a time.
pub(super) struct Writer {
    orders: Sender<Vec<u8>>,
    outcomes: Receiver<io::Result<()>>,
    is_busy: bool,
}

impl Writer {
    pub(super) fn new() -> io::Result<Self> {
        let ((orders, queue), (done, outcomes)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        std::thread::Builder::new().name("terminal".into()).spawn(move || {
            queue.iter().try_for_each(|bytes| {
                let mut out = io::stdout().lock();
                done.send(out.write_all(&bytes).and_then(|()| out.flush()))
            })
        })?;
        Ok(Self { orders, outcomes, is_busy: false })
    }

    /// Whether the last write has gone, or why it never will.
    pub(super) fn is_ready(&mut self) -> io::Result<bool> {
        match self.outcomes.try_recv() {
            Ok(outcome) => outcome.map(|()| self.is_busy = false)?,
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return Err(io::ErrorKind::BrokenPipe.into()),
        }
        Ok(!self.is_busy)
    }

    /// It must be ready.
    pub(super) fn send(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        self.is_busy = true;
        self.orders.send(bytes).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    /// Gives the last write so long to go, so that nothing overtakes it.
    pub(super) fn finish(&mut self, patience: Duration) {
        self.is_busy = self.is_busy && self.outcomes.recv_timeout(patience).is_err();
    }
}
