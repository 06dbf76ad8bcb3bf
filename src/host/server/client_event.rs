//! The events that are queued for a player's game.

use std::time::Instant;

use tokio::sync::oneshot;

use crate::display::Window;

pub(super) enum ClientEvent {
    /// Bytes from the client's terminal, and the time at which they arrived.
    Bytes(Vec<u8>, Instant),
    Resized(Window),
    /// The client has read some of its output, and has reopened its SSH window.
    OutputRead,
    /// The client has sent more input than the limit allows.
    TooMuchInput,
    Closed,
    /// The same pilot asks, on another connection, for this game's track file.
    SendTrack(oneshot::Sender<Option<Vec<u8>>>),
    /// The same pilot has connected again and wants to carry on their flight. The game drops the sender once it has
    /// saved that flight.
    HandOver(oneshot::Sender<()>),
}
