//! Waits for another program to release the logbook, and says so.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crate::store::StoreError;

/// Repeats `attempt` while the logbook is locked, for at most `timeout`.
pub(crate) fn wait_while_locked<T>(
    timeout: Duration,
    mut attempt: impl FnMut() -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    /// An attempt usually waits for the lock itself, but may fail at once.
    const PAUSE: Duration = Duration::from_millis(100);
    let (started, mut has_said) = (Instant::now(), false);
    loop {
        match attempt() {
            Err(error @ StoreError::Locked(_)) if started.elapsed() < timeout => {
                if !std::mem::replace(&mut has_said, true) {
                    let _ = writeln!(
                        io::stderr(),
                        "paledot: {error}. Waiting for it; Ctrl-C gives up."
                    );
                }
                std::thread::sleep(PAUSE);
            }
            outcome => return outcome,
        }
    }
}
