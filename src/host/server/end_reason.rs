//! The reasons why a player's game can end.

/// Each message is written to the log, and most are also shown to the player.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum EndReason {
    #[error("quit")]
    Quit,
    #[error("the connection closed")]
    Disconnected,
    #[error("playing needs a terminal; connect with `ssh -t`")]
    NoTerminal,
    #[error("the server is full, with {0} players; try again later")]
    ServerFull(usize),
    #[error("this key is banned from this server")]
    Banned,
    #[error("{0}")]
    BadPlace(String),
    #[error("no key was pressed for {0} s")]
    Idle(u64),
    #[error("more input came than this server allows")]
    TooMuchInput,
    #[error("the server is closing")]
    ServerClosing,
    #[error("the game failed, and the server's log says why")]
    InternalError,
}
