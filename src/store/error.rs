//! The store's errors, and how SQLite's errors map to them.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error(
        "the logbook {path:?} is damaged: {cause}. It has been left as it is. Put back a copy of it, \
         or move it away to start afresh; `sqlite3 FILE .recover` can save what is left"
    )]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "the logbook {0:?} is from a newer paledot, and has been left as it is. Update this one, \
         or set PALEDOT_HOME to another folder"
    )]
    Newer(PathBuf),
    #[error("another program has locked the logbook {0:?}")]
    Locked(PathBuf),
    #[error("cannot use the logbook {path:?}: {cause}")]
    Unusable { path: PathBuf, cause: String },
}

impl StoreError {
    /// Whether the same work may succeed later, once a lock is released or the disk has room.
    pub(crate) fn is_temporary(&self) -> bool {
        matches!(self, Self::Locked(_) | Self::Unusable { .. })
    }

    /// The cause in a few words, for a player's screen.
    pub(crate) fn summary(&self) -> &str {
        match self {
            Self::Damaged { .. } => "the logbook is damaged",
            Self::Newer(_) => "a newer paledot has changed the logbook",
            Self::Locked(_) => "another program has locked the logbook",
            Self::Unusable { cause, .. } => cause,
        }
    }
}

/// An error from code that does not know the path of the file. It becomes a [`StoreError`].
#[derive(Debug)]
pub(super) enum DbError {
    Damaged(String),
    Newer,
    Locked,
    /// The file is intact but cannot be used, for instance because the disk is full.
    Unusable(String),
}

impl DbError {
    pub(super) fn at_path(self, path: &Path) -> StoreError {
        match self {
            Self::Damaged(cause) => StoreError::Damaged { path: path.into(), cause },
            Self::Newer => StoreError::Newer(path.into()),
            Self::Locked => StoreError::Locked(path.into()),
            Self::Unusable(cause) => StoreError::Unusable { path: path.into(), cause },
        }
    }

    /// The error for a value that the game could not have written.
    pub(super) fn invalid_value(what: &str) -> Self {
        Self::Damaged(format!("{what} in it makes no sense"))
    }
}

impl From<rusqlite::Error> for DbError {
    fn from(error: rusqlite::Error) -> Self {
        let unusable = |cause: &str| Self::Unusable(cause.into());
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => unusable("the disk is full"),
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
                unusable("the logbook is read-only")
            }
            Some(ErrorCode::CannotOpen) => unusable("the logbook's file cannot be opened"),
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            Some(
                ErrorCode::SystemIoFailure
                | ErrorCode::OutOfMemory
                | ErrorCode::FileLockingProtocolFailed,
            ) => unusable("the disk refused a write"),
            _ => Self::Damaged(error.to_string().replace(char::is_control, " ")),
        }
    }
}
