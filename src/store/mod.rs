//! The SQLite database of pilots, their saved flights and their logbooks.
//!
//! Each change is a transaction that reaches the disk before it is acknowledged. If the file cannot
//! be written, a copy in memory takes its place, so that the game can carry on.

mod columns;
mod entries;
mod error;
mod pilot_identity;
mod pilots;
mod requests;
mod schema;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::{Connection, TransactionBehavior};

use crate::logbook::{Feat, Name, PilotData, StoreReply, StoreRequest, StoredEntry};
use crate::sim::SavedFlight;
use crate::universe::GivenNames;
pub(crate) use entries::RemovedNames;
use error::DbError;
pub(crate) use error::StoreError;
pub(crate) use pilot_identity::{Account, Identity};

/// How long to wait for another process to release its lock on the file.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Store {
    db: Connection,
    path: PathBuf,
    /// Why the file was given up for a copy in memory, if it has been.
    unsaved_reason: Option<String>,
    /// The highest id of any pilot who has logged in through this store.
    last_pilot_id: i64,
}

impl Store {
    /// Opens the database, creating the file if there is none. A file that is damaged or from a
    /// newer release is refused and left untouched.
    pub(crate) fn open(path: &Path) -> Result<Self, StoreError> {
        let mut store = Self::empty_in_memory(path)?;
        let opened = store.open_file().and_then(|()| schema::migrate(&mut store.db));
        store.fall_back_to_memory(opened, |_| Ok(()))?;
        Ok(store)
    }

    /// Like [`Self::open`], but a missing file gives an empty store in memory and is not created.
    pub(crate) fn open_existing(path: &Path) -> Result<Self, StoreError> {
        if !path.exists() {
            return Self::empty_in_memory(path);
        }
        let mut store = Self::empty_in_memory(path)?;
        store.open_file().map_err(|error| error.at_path(path))?;
        let migrated = schema::migrate(&mut store.db);
        store.fall_back_to_memory(migrated, |_| Ok(()))?;
        Ok(store)
    }

    fn empty_in_memory(path: &Path) -> Result<Self, StoreError> {
        Ok(Self {
            db: copy_to_memory(None).map_err(|error| error.at_path(path))?,
            path: path.into(),
            unsaved_reason: None,
            last_pilot_id: 0,
        })
    }

    fn open_file(&mut self) -> Result<(), DbError> {
        let folder = self.path.parent().unwrap_or(&self.path);
        std::fs::create_dir_all(folder)
            .map_err(|error| DbError::Unusable(error.kind().to_string()))?;
        let db = Connection::open(&self.path)?;
        db.busy_timeout(LOCK_TIMEOUT)?;
        schema::check(&db)?;
        self.db = db;
        Ok(())
    }

    /// Why changes are not reaching the disk, if they are not.
    pub(crate) fn unsaved_reason(&self) -> Option<&str> {
        self.unsaved_reason.as_deref()
    }

    /// Finds or adds the pilot, and loads what is stored for them in this seed.
    pub(crate) fn log_in(
        &mut self,
        identity: &Identity,
        call_sign: &Name,
        seed: u64,
    ) -> Result<(Account, PilotData), StoreError> {
        let (account, pilot_data) =
            self.write(|db| pilots::log_in(db, identity, call_sign, seed))?;
        self.last_pilot_id = self.last_pilot_id.max(account.pilot);
        Ok((account, pilot_data))
    }

    /// Carries out the requests in one transaction, and returns each one's reply, if it has one.
    pub(crate) fn run(
        &mut self,
        batch: &[(Account, StoreRequest)],
    ) -> Result<Vec<Option<StoreReply>>, StoreError> {
        self.write(|db| {
            batch.iter().map(|(account, request)| requests::run(db, *account, request)).collect()
        })
    }

    /// Removes a name, in any letter case, from every body and pilot that has it. Those bodies go
    /// back to their generated names permanently.
    pub(crate) fn remove_name(&mut self, name: &Name) -> Result<RemovedNames, StoreError> {
        self.write(|db| entries::remove_name(db, name))
    }

    /// The account of the pilot with this identity, if they have ever logged in.
    pub(crate) fn find_account(
        &self,
        identity: &Identity,
        seed: u64,
    ) -> Result<Option<Account>, StoreError> {
        self.read(|db| pilots::find_account(db, identity, seed))
    }

    pub(crate) fn saved_flight(&self, account: Account) -> Result<Option<SavedFlight>, StoreError> {
        self.read(|db| pilots::saved_flight(db, account))
    }

    pub(crate) fn best_scores(&self, account: Account) -> Result<HashMap<Feat, f64>, StoreError> {
        self.read(|db| pilots::best_scores(db, account))
    }

    /// All of a pilot's entries, newest first, in the account's seed or in every seed.
    pub(crate) fn entries(
        &self,
        account: Account,
        in_every_seed: bool,
    ) -> Result<Vec<StoredEntry>, StoreError> {
        self.read(|db| entries::all(db, account, in_every_seed))
    }

    /// The names that pilots have given to bodies in a seed.
    pub(crate) fn names(&self, seed: u64) -> Result<GivenNames, StoreError> {
        self.read(|db| entries::body_names(db, seed))
    }

    /// A number that changes whenever another process has written.
    pub(crate) fn data_version(&self) -> Result<i64, StoreError> {
        self.read(|db| Ok(db.pragma_query_value(None, "data_version", |row| row.get(0))?))
    }

    fn read<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, DbError>,
    ) -> Result<T, StoreError> {
        work(&self.db).map_err(|error| error.at_path(&self.path))
    }

    fn write<T>(
        &mut self,
        work: impl Fn(&Connection) -> Result<T, DbError>,
    ) -> Result<T, StoreError> {
        let attempt = |db: &mut Connection| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let outcome = work(&transaction)?;
            transaction.commit()?;
            Ok(outcome)
        };
        let outcome = attempt(&mut self.db);
        self.fall_back_to_memory(outcome, attempt)
    }

    /// If `outcome` shows that the file is unusable, switches to a copy in memory and calls `retry`
    /// on that.
    fn fall_back_to_memory<T>(
        &mut self,
        outcome: Result<T, DbError>,
        retry: impl FnOnce(&mut Connection) -> Result<T, DbError>,
    ) -> Result<T, StoreError> {
        let outcome = match outcome {
            Err(DbError::Unusable(cause)) if self.unsaved_reason.is_none() => {
                self.unsaved_reason = Some(cause);
                copy_to_memory(Some(&self.db)).and_then(|copy| {
                    // Even if the pilots could not be copied, a new pilot must not get the id of
                    // one who is playing.
                    copy.execute(
                        "INSERT OR IGNORE INTO pilots (id, identity, call_sign) VALUES (?, '', '')",
                        [self.last_pilot_id],
                    )?;
                    self.db = copy;
                    retry(&mut self.db)
                })
            }
            outcome => outcome,
        };
        outcome.map_err(|error| error.at_path(&self.path))
    }
}

/// Creates a database in memory, holding as much of `original` as can be read.
fn copy_to_memory(original: Option<&Connection>) -> Result<Connection, DbError> {
    let mut db = Connection::open_in_memory()?;
    if let Some(original) = original {
        let _ = Backup::new(original, &mut db).and_then(|backup| backup.step(-1));
    }
    // A playing pilot's row may be among what could not be read.
    db.pragma_update(None, "foreign_keys", false)?;
    schema::migrate(&mut db)?;
    Ok(db)
}

#[cfg(test)]
mod tests;
