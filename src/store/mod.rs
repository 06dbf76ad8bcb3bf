//! The database of pilots, their flights and their logbooks. It is SQLite, in one file.
//!
//! Each change is a transaction that is on the disk before it is acknowledged. If the file cannot
//! be written, a copy in memory takes its place, so that the game plays on.

mod entries;
mod pilots;
mod schema;

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use crate::game::{Errand, Reply};
pub(crate) use pilots::{Account, Identity};

/// How long another game may keep the file to itself.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Store {
    db: Connection,
    path: PathBuf,
    /// Why it is in memory, if it is.
    unsaved: Option<String>,
    /// The highest id of a pilot who has been enrolled.
    last_pilot: i64,
}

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
    #[error("cannot read the logbook {path:?}: {cause}")]
    Unreadable { path: PathBuf, cause: String },
}

/// What went wrong, before it is known in which file.
#[derive(Debug)]
enum Fault {
    Damaged(String),
    Newer,
    /// The disk is full, say, or the file read-only.
    Unusable(String),
}

impl Store {
    /// Makes the file if there is none. One that is damaged or newer is refused untouched.
    pub(crate) fn open(path: &Path) -> Result<Self, StoreError> {
        let mut store = Self::blank(path)?;
        let opened = store.attach().and_then(|()| schema::migrate(&mut store.db));
        store.or_in_memory(opened, |_| Ok(()))?;
        Ok(store)
    }

    /// The same, but no file is made.
    pub(crate) fn open_if_there(path: &Path) -> Result<Self, StoreError> {
        if !path.exists() {
            return Self::blank(path);
        }
        let mut store = Self::blank(path)?;
        store.attach().map_err(|fault| fault.of(path))?;
        let migrated = schema::migrate(&mut store.db);
        store.or_in_memory(migrated, |_| Ok(()))?;
        Ok(store)
    }

    fn blank(path: &Path) -> Result<Self, StoreError> {
        Ok(Self {
            db: in_memory(None).map_err(|fault| fault.of(path))?,
            path: path.into(),
            unsaved: None,
            last_pilot: 0,
        })
    }

    fn attach(&mut self) -> Result<(), Fault> {
        let folder = self.path.parent().unwrap_or(&self.path);
        std::fs::create_dir_all(folder)
            .map_err(|error| Fault::Unusable(error.kind().to_string()))?;
        let db = Connection::open(&self.path)?;
        db.busy_timeout(PATIENCE)?;
        schema::inspect(&db)?;
        self.db = db;
        Ok(())
    }

    /// Why nothing will outlast the process, if that is so.
    pub(crate) fn unsaved(&self) -> Option<&str> {
        self.unsaved.as_deref()
    }

    /// Does them all in one transaction, and gives each one's reply, if it has one.
    pub(crate) fn run(
        &mut self,
        errands: &[(Account, Errand)],
    ) -> Result<Vec<Option<Reply>>, StoreError> {
        self.write(|db| errands.iter().map(|(account, errand)| account.run(db, errand)).collect())
    }

    /// A number that changes whenever another process has written.
    pub(crate) fn edition(&self) -> Result<i64, StoreError> {
        self.read(|db| Ok(db.pragma_query_value(None, "data_version", |row| row.get(0))?))
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, StoreError> {
        work(&self.db).map_err(|fault| fault.of(&self.path))
    }

    fn write<T>(
        &mut self,
        work: impl Fn(&Connection) -> Result<T, Fault>,
    ) -> Result<T, StoreError> {
        let attempt = |db: &mut Connection| {
            let change = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let outcome = work(&change)?;
            change.commit()?;
            Ok(outcome)
        };
        let outcome = attempt(&mut self.db);
        self.or_in_memory(outcome, attempt)
    }

    /// If the file was of no use, leaves it for a copy in memory, and does the work `again` there.
    fn or_in_memory<T>(
        &mut self,
        outcome: Result<T, Fault>,
        again: impl FnOnce(&mut Connection) -> Result<T, Fault>,
    ) -> Result<T, StoreError> {
        let outcome = match outcome {
            Err(Fault::Unusable(cause)) if self.unsaved.is_none() => {
                self.unsaved = Some(cause);
                in_memory(Some(&self.db)).and_then(|copy| {
                    // If little could be copied, a newcomer must still not get the id of someone who is playing.
                    copy.execute(
                        "INSERT OR IGNORE INTO pilots (id, identity, call_sign) VALUES (?, '', '')",
                        [self.last_pilot],
                    )?;
                    self.db = copy;
                    again(&mut self.db)
                })
            }
            outcome => outcome,
        };
        outcome.map_err(|fault| fault.of(&self.path))
    }
}

/// With as much of the `original` as can be read.
fn in_memory(original: Option<&Connection>) -> Result<Connection, Fault> {
    let mut db = Connection::open_in_memory()?;
    if let Some(original) = original {
        let _ = Backup::new(original, &mut db).and_then(|backup| backup.step(-1));
    }
    // A pilot's row may be among what could not.
    db.pragma_update(None, "foreign_keys", false)?;
    schema::migrate(&mut db)?;
    Ok(db)
}

impl Fault {
    fn of(self, path: &Path) -> StoreError {
        match self {
            Self::Damaged(cause) => StoreError::Damaged { path: path.into(), cause },
            Self::Newer => StoreError::Newer(path.into()),
            Self::Unusable(cause) => StoreError::Unreadable { path: path.into(), cause },
        }
    }

    /// A value that we could not have written.
    fn garbled(what: &str) -> Self {
        Self::Damaged(format!("{what} in it makes no sense"))
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        let unusable = |cause: &str| Self::Unusable(cause.into());
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => unusable("the disk is full"),
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
                unusable("the logbook is read-only")
            }
            Some(ErrorCode::CannotOpen) => unusable("the logbook's file cannot be opened"),
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                unusable("another program has locked the logbook")
            }
            Some(
                ErrorCode::SystemIoFailure
                | ErrorCode::OutOfMemory
                | ErrorCode::FileLockingProtocolFailed,
            ) => unusable("the disk refused a write"),
            _ => Self::Damaged(error.to_string().replace(char::is_control, " ")),
        }
    }
}

#[cfg(test)]
mod tests;
