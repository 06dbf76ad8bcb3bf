//! The SQLite database of pilots, their saved flights and their logbooks.
//!
//! Each change is a transaction that reaches the disk before it is acknowledged. A change that cannot be
//! written fails whole, and the caller may try it again.

mod call_signs;
mod columns;
mod entries;
mod error;
mod flights;
mod interruptions;
mod known_pilots;
mod moderation;
mod multiplayer;
mod news;
mod pilot_identity;
mod pilots;
mod requests;
mod runs;
mod sanctions;
mod schema;
mod tracks;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, TransactionBehavior};

use crate::logbook::{Board, Feat, PilotData, RaceTime, StoreReply, StoreRequest, StoredEntry};
use crate::sim::SavedFlight;
use crate::text::Name;
use crate::universe::{CourseId, GivenNames};
use error::DbError;
pub(crate) use error::StoreError;
pub(crate) use flights::HomePlace;
pub(crate) use moderation::RemovedNames;
pub(crate) use pilot_identity::{Account, Identity, Login};
pub(crate) use sanctions::{Sanction, SanctionKind, Terms};
pub(crate) use tracks::WhichFlight;

/// How long one attempt waits for another process to release its lock on the file.
const LOCK_TIMEOUT: Duration = Duration::from_millis(700);

pub(crate) struct Store {
    db: Connection,
    path: PathBuf,
    /// Whether `db` is only a copy in memory, because the file could not be created or migrated. The
    /// copy is for reading, and each write tries the file again.
    is_copy: bool,
}

impl Store {
    /// Opens the database, creating the file if there is none. A file that is damaged or from a
    /// newer release is refused and left untouched.
    pub(crate) fn open(path: &Path) -> Result<Self, StoreError> {
        match connect(path).and_then(migrated) {
            Err(DbError::Unusable(_)) => Self::copy_of(connect(path).ok(), path),
            opened => Ok(Self {
                db: opened.map_err(|error| error.at_path(path))?,
                path: path.into(),
                is_copy: false,
            }),
        }
    }

    /// Like [`Self::open`], but a missing file reads as empty, and one that cannot be read is an error.
    pub(crate) fn open_existing(path: &Path) -> Result<Self, StoreError> {
        if !path.exists() {
            return Self::copy_of(None, path);
        }
        connect(path).map_err(|error| error.at_path(path))?;
        Self::open(path)
    }

    /// Copies a logbook as it is at one moment into an empty file. Neither is migrated.
    pub(crate) fn back_up(from: &Path, to: &Path) -> Result<(), StoreError> {
        let source = connect(from).map_err(|error| error.at_path(from))?;
        let copy = || Ok(Backup::new(&source, &mut Connection::open(to)?)?.step(-1)?);
        match copy().map_err(|error: DbError| error.at_path(to))? {
            StepResult::Done => Ok(()),
            _ => Err(StoreError::Locked(from.into())),
        }
    }

    #[cfg(test)]
    pub(crate) fn in_memory() -> Self {
        Self { is_copy: false, ..Self::copy_of(None, Path::new("")).unwrap() }
    }

    fn copy_of(file: Option<Connection>, path: &Path) -> Result<Self, StoreError> {
        let copy = || {
            let mut db = Connection::open_in_memory()?;
            if let Some(file) = file
                && Backup::new(&file, &mut db)?.step(-1)? != StepResult::Done
            {
                return Err(DbError::Locked);
            }
            migrated(db)
        };
        Ok(Self {
            db: copy().map_err(|error| error.at_path(path))?,
            path: path.into(),
            is_copy: true,
        })
    }

    /// Finds or adds the pilot, and loads what is stored for them. A banned key gets no account.
    pub(crate) fn log_in(
        &mut self,
        login: &Login,
    ) -> Result<(Option<Account>, PilotData), StoreError> {
        self.write(|db| pilots::log_in(db, login))
    }

    /// Loads what is stored for a pilot, for when the file cannot be written.
    pub(crate) fn load(&self, login: &Login) -> Result<PilotData, StoreError> {
        self.read(|db| pilots::load(db, login))
    }

    pub(crate) fn ban_of(&self, login: &Login) -> Result<Option<Terms>, StoreError> {
        self.read(|db| sanctions::ban_of(db, login))
    }

    /// Clears what a killed server left of its guests, and notes the seed that is served from now on.
    pub(crate) fn start_serving(&mut self, seed: u64) -> Result<(), StoreError> {
        self.write(|db| {
            pilots::clear_guests(db, i64::MIN..=i64::MAX)?;
            flights::set_server_seed(db, seed)
        })
    }

    /// The track file of one of a key's flights.
    pub(crate) fn track(
        &self,
        identity: &Identity,
        which: WhichFlight,
    ) -> Result<Option<Vec<u8>>, StoreError> {
        self.read(|db| tracks::read(db, identity, which))
    }

    /// Carries out the requests in one transaction, and returns each one's reply, if it has one.
    pub(crate) fn run(
        &mut self,
        batch: &[(Account, StoreRequest)],
    ) -> Result<Vec<Option<StoreReply>>, StoreError> {
        let run = |db: &Connection| {
            batch.iter().map(|(account, request)| requests::run(db, *account, request)).collect()
        };
        if batch.iter().all(|(_, request)| request.is_read()) {
            self.read(run)
        } else {
            self.write(run)
        }
    }

    /// Removes a name, in any letter case, from every body and pilot that has it, and forbids it from
    /// then on. Those bodies go back to their generated names permanently.
    pub(crate) fn remove_name(&mut self, name: &Name) -> Result<RemovedNames, StoreError> {
        self.write(|db| moderation::strike_name(db, name))
    }

    /// The fingerprint of the key that owns this call sign.
    pub(crate) fn key_called(&self, call_sign: &Name) -> Result<Option<String>, StoreError> {
        self.read(|db| moderation::key_called(db, call_sign))
    }

    pub(crate) fn call_sign(&self, account: Account) -> Result<Name, StoreError> {
        self.read(|db| call_signs::of(db, account.pilot))
    }

    pub(crate) fn impose(
        &mut self,
        kind: SanctionKind,
        sanction: &Sanction,
    ) -> Result<(), StoreError> {
        self.write(|db| sanctions::impose(db, kind, sanction))
    }

    pub(crate) fn lift(&mut self, kind: SanctionKind, who: &str) -> Result<(), StoreError> {
        self.write(|db| sanctions::lift(db, kind, who))
    }

    pub(crate) fn sanctions(&self, kind: SanctionKind) -> Result<Vec<Sanction>, StoreError> {
        self.read(|db| sanctions::in_force(db, kind))
    }

    /// The seed that a pilot was in when the server closed, or else that of the flight that they saved last.
    pub(crate) fn last_seed(&self, identity: &Identity) -> Result<Option<u64>, StoreError> {
        self.read(|db| Ok(interruptions::seed(db, identity)?.or(flights::last_seed(db, identity)?)))
    }

    /// Where the listed pilots have left their own flights, or where one key has.
    pub(crate) fn home_places(&self, key: Option<&str>) -> Result<Vec<HomePlace>, StoreError> {
        self.read(|db| flights::home_places(db, key))
    }

    /// A course's board, as any visitor to a server may see it.
    pub(crate) fn public_board(&self, seed: u64, course: CourseId) -> Result<Board, StoreError> {
        self.read(|db| runs::board(db, Account::stranger(seed), course))
    }

    /// The call sign and the time of the pilot who won a daily course on its day.
    pub(crate) fn winner(
        &self,
        seed: u64,
        course: Option<CourseId>,
    ) -> Result<Option<(String, u32)>, StoreError> {
        self.read(|db| runs::best_of_its_day(db, Account::stranger(seed), course))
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
        self.read(|db| flights::saved(db, account))
    }

    pub(crate) fn best_scores(&self, account: Account) -> Result<HashMap<Feat, f64>, StoreError> {
        self.read(|db| pilots::best_scores(db, account))
    }

    pub(crate) fn race_times(
        &self,
        account: Account,
    ) -> Result<Vec<(CourseId, RaceTime)>, StoreError> {
        self.read(|db| runs::best_times(db, account))
    }

    /// All of a pilot's entries, newest first, in the account's seed or in every seed.
    pub(crate) fn entries(
        &self,
        account: Account,
        in_every_seed: bool,
    ) -> Result<Vec<StoredEntry>, StoreError> {
        self.read(|db| entries::all(db, account, in_every_seed))
    }

    /// The names that pilots have given to bodies in a seed, as this viewer sees them.
    pub(crate) fn names(&self, viewer: &Identity, seed: u64) -> Result<GivenNames, StoreError> {
        self.read(|db| entries::body_names(db, viewer, seed))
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
        work: impl FnOnce(&Connection) -> Result<T, DbError>,
    ) -> Result<T, StoreError> {
        let attempt = || {
            if self.is_copy {
                (self.db, self.is_copy) = (connect(&self.path).and_then(migrated)?, false);
            }
            let transaction = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            // A newer release may have migrated the file since it was opened.
            schema::check_version(&transaction)?;
            let outcome = work(&transaction)?;
            transaction.commit()?;
            Ok(outcome)
        };
        attempt().map_err(|error: DbError| error.at_path(&self.path))
    }
}

/// Opens the file and checks it, without writing to it.
fn connect(path: &Path) -> Result<Connection, DbError> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))
        .map_err(|error| DbError::Unusable(error.kind().to_string()))?;
    let db = Connection::open(path)?;
    db.busy_timeout(LOCK_TIMEOUT)?;
    schema::check(&db)?;
    // A commit is the deletion of the journal, and only this level makes that survive a power cut.
    db.pragma_update(None, "synchronous", "extra")?;
    // What is deleted, such as a guest's bookmarks, must not stay readable in the file.
    db.pragma_update(None, "secure_delete", true)?;
    Ok(db)
}

fn migrated(mut db: Connection) -> Result<Connection, DbError> {
    known_pilots::register_disclosure(&db)?;
    schema::migrate(&mut db).map(|()| db)
}

#[cfg(test)]
mod tests;
