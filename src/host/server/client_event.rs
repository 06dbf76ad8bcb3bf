//! The events that are queued for a player's game.

use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;

use crate::display::Window;
use crate::host::terminal_modes::TerminalChanges;
use crate::term::InputDecoder;

pub(super) enum ClientEvent {
    /// Bytes from the client's terminal, and the time at which they arrived.
    Bytes(Vec<u8>, Instant),
    Resized(Window),
    /// The client has read some of its output, and has reopened its SSH window.
    OutputRead,
    /// The client has sent more input than the limit allows.
    TooMuchInput,
    Closed,
    Announcement(String),
    /// The operator has ended the game, perhaps with a reason.
    Kicked(Option<String>),
    /// The server will close after so many seconds.
    ClosingIn(u64),
    /// The same pilot asks, on another connection, for this game's track file.
    SendTrack(oneshot::Sender<Option<Vec<u8>>>),
    /// The same pilot has connected again and wants to carry on their flight. The game drops the sender once it has
    /// saved that flight.
    HandOver(oneshot::Sender<()>),
}

impl ClientEvent {
    /// Whether it only says that frames are arriving, which can wait for a resting game's next turn.
    pub(super) fn is_receipt(&self) -> bool {
        const ACK: &[u8] = b"\x1b[0n";
        matches!(self, Self::OutputRead) || matches!(self, Self::Bytes(bytes, _) if bytes == ACK)
    }
}

/// How long a terminal is given to receive its last bytes and to answer the last query.
pub(super) const RESTORE_TIMEOUT: Duration = Duration::from_millis(1500);

/// Discards input up to the reply to the query that ends the restoring of a client's terminal.
pub(super) async fn discard_input(
    events: &mut UnboundedReceiver<ClientEvent>,
    mut terminal_changes: TerminalChanges,
) {
    let (mut decoder, started) = (InputDecoder::default(), Instant::now());
    while terminal_changes.has_queried
        && let Some(event) = events.recv().await
    {
        if let ClientEvent::Bytes(bytes, _) = event
            && terminal_changes.is_drained_by(&decoder.feed(&bytes, started.elapsed()))
        {
            return;
        }
    }
}
