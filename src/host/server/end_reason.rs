//! The reasons why a player's game can end.

use crate::store::Terms;

/// Each message is written to the log, and most are also shown to the player.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum EndReason {
    #[error("quit")]
    Quit,
    #[error("the connection closed")]
    Disconnected,
    #[error("this needs a terminal; connect with `ssh -t`")]
    NoTerminal,
    #[error("{}", crate::host::terminal_modes::DUMB_TERMINAL)]
    DumbTerminal,
    #[error("the server is full, with {0} players; try again later")]
    ServerFull(usize),
    #[error("this key or address is banned from this server{0}")]
    Banned(Terms),
    #[error("the operator has disconnected you{}", .0.as_ref().map_or(String::new(), |reason| format!(": {reason}")))]
    Kicked(Option<String>),
    #[error("{0}")]
    BadPlace(String),
    #[error(
        "no pilot called {0} is flying, or has left a ship here; `who` lists those who are flying"
    )]
    NoSuchPilot(String),
    #[error("{0} is away, so there is nobody to watch; `join` takes you to their ship")]
    PilotAway(String),
    #[error("a track is not text; leave out -t, and send it to a file: ssh HOST track > FILE")]
    TrackInTerminal,
    #[error("tracks are kept only for pilots with a key")]
    TrackOfGuest,
    #[error("this key has no flight of that kind on this server")]
    NoTrack,
    #[error("no key was pressed for {0} s")]
    Idle(u64),
    #[error("more input came than this server allows")]
    TooMuchInput,
    #[error("the server is closing")]
    ServerClosing,
    #[error("the game failed, and the server's log says why")]
    InternalError,
}
