//! The tables, and the migrations that bring a database from any earlier release up to date.

use rusqlite::{Connection, TransactionBehavior};

use super::call_signs;
use super::error::DbError;

/// Marks the file as ours: "pale" in ASCII.
const APPLICATION_ID: i32 = 0x7061_6c65;

/// The database's `user_version` is the number of these that have been applied. Add new ones, but
/// never change an old one. Seeds are stored as text, because SQLite's integers are signed.
const MIGRATIONS: [&str; 5] = [
    "
    CREATE TABLE pilots (
        id INTEGER PRIMARY KEY,
        identity TEXT UNIQUE, -- 'local', or a key's fingerprint; NULL for a guest
        call_sign TEXT NOT NULL,
        lessons INTEGER NOT NULL DEFAULT 0,
        settings TEXT NOT NULL DEFAULT '', -- TOML, for a pilot who has no file of it
        seen TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
    ) STRICT;
    CREATE TABLE flights (
        pilot INTEGER NOT NULL REFERENCES pilots ON DELETE CASCADE,
        seed TEXT NOT NULL,
        save TEXT NOT NULL, -- JSON
        PRIMARY KEY (pilot, seed)
    ) STRICT;
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY,
        pilot INTEGER NOT NULL REFERENCES pilots ON DELETE CASCADE,
        seed TEXT NOT NULL,
        deed TEXT NOT NULL,
        subject TEXT NOT NULL, -- a body's address, a wonder's sector, or a bookmark's share code
        name TEXT NOT NULL,
        kind TEXT NOT NULL,
        facts TEXT NOT NULL,
        spot TEXT NOT NULL, -- a share code
        time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        UNIQUE (pilot, seed, deed, subject)
    ) STRICT;
    CREATE INDEX entries_in_order ON entries (pilot, seed);
    CREATE TABLE claims (
        seed TEXT NOT NULL,
        body TEXT NOT NULL,
        pilot INTEGER NOT NULL REFERENCES pilots,
        name TEXT, -- empty once an operator has removed it
        PRIMARY KEY (seed, body)
    ) STRICT;
    CREATE INDEX claims_by_pilot ON claims (pilot);
    CREATE INDEX claims_with_names ON claims (seed) WHERE name IS NOT NULL;
    CREATE TABLE feats (
        pilot INTEGER NOT NULL REFERENCES pilots ON DELETE CASCADE,
        feat TEXT NOT NULL,
        best REAL NOT NULL,
        PRIMARY KEY (pilot, feat)
    ) STRICT;
",
    "
    ALTER TABLE pilots ADD COLUMN games INTEGER NOT NULL DEFAULT 0; -- how many they have started
    ALTER TABLE pilots ADD COLUMN last_seed TEXT; -- of the flight that was saved last
    ALTER TABLE flights ADD COLUMN game INTEGER NOT NULL DEFAULT 0; -- the one that may save it
    CREATE TABLE damaged_flights (
        pilot INTEGER NOT NULL,
        seed TEXT NOT NULL,
        save ANY,
        time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
    ) STRICT;
    CREATE TABLE struck_names (name TEXT PRIMARY KEY) STRICT; -- in lower case
    CREATE TABLE banned_keys (identity TEXT PRIMARY KEY) STRICT;
",
    "
    CREATE TABLE runs (
        pilot INTEGER NOT NULL REFERENCES pilots ON DELETE CASCADE,
        seed TEXT NOT NULL,
        course TEXT NOT NULL,
        ticks INTEGER NOT NULL,
        pace_ticks INTEGER NOT NULL,
        ghost BLOB NOT NULL, -- a track file
        time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        PRIMARY KEY (pilot, seed, course)
    ) STRICT;
    CREATE INDEX runs_by_time ON runs (seed, course, ticks);
    ALTER TABLE pilots ADD COLUMN is_hidden INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE mutes (
        pilot INTEGER NOT NULL REFERENCES pilots ON DELETE CASCADE,
        muted TEXT NOT NULL, -- a key's fingerprint
        PRIMARY KEY (pilot, muted)
    ) STRICT;
    CREATE TABLE tracks (
        pilot INTEGER NOT NULL UNIQUE REFERENCES pilots ON DELETE CASCADE,
        track BLOB NOT NULL -- a track file of the last flight
    ) STRICT;
    ",
    "
    -- The local pilot and a server's pilots each have their own claims.
    ALTER TABLE claims RENAME TO shared_claims;
    CREATE TABLE claims (
        seed TEXT NOT NULL,
        body TEXT NOT NULL,
        is_local INTEGER NOT NULL,
        pilot INTEGER NOT NULL REFERENCES pilots,
        name TEXT, -- empty once an operator has removed it
        PRIMARY KEY (seed, body, is_local)
    ) STRICT;
    INSERT INTO claims SELECT seed, body, identity IS 'local', pilot, name FROM shared_claims JOIN pilots ON id = pilot;
    INSERT OR IGNORE INTO claims
        SELECT entries.seed, body, identity IS 'local', entries.pilot, iif(identity IS 'local', shared_claims.name, NULL)
        FROM entries JOIN pilots ON pilots.id = entries.pilot
        JOIN shared_claims ON shared_claims.seed = entries.seed AND body = subject ORDER BY entries.id;
    DROP TABLE shared_claims;
    CREATE INDEX claims_by_pilot ON claims (pilot);
    CREATE INDEX claims_with_names ON claims (seed) WHERE name IS NOT NULL;

    CREATE TABLE call_sign_looks (
        look TEXT PRIMARY KEY, -- see Name::looks
        pilot INTEGER NOT NULL REFERENCES pilots ON DELETE CASCADE
    ) STRICT;
    CREATE INDEX looks_by_pilot ON call_sign_looks (pilot);
    ALTER TABLE pilots ADD COLUMN network TEXT; -- of a guest, who can be banned only by that

    -- What the latest `Save me here` took the place of.
    ALTER TABLE flights ADD COLUMN former_save TEXT;
    ALTER TABLE pilots ADD COLUMN former_seed TEXT;
    UPDATE pilots SET last_seed = '42' WHERE last_seed IS NULL AND id IN (SELECT pilot FROM flights WHERE seed = '42');
    CREATE TABLE server (seed TEXT NOT NULL) STRICT; -- one row, once a server has run

    -- A track is stored as it is flown. Without its header of 15 bytes, a file is a row of blocks.
    ALTER TABLE tracks RENAME TO track_files;
    CREATE TABLE tracks (
        id INTEGER PRIMARY KEY,
        pilot INTEGER NOT NULL REFERENCES pilots ON DELETE CASCADE,
        game INTEGER NOT NULL,
        is_short INTEGER NOT NULL,
        UNIQUE (pilot, game)
    ) STRICT;
    CREATE TABLE track_parts (
        track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
        end_tick INTEGER NOT NULL,
        blocks BLOB NOT NULL,
        PRIMARY KEY (track, end_tick)
    ) STRICT;
    INSERT INTO tracks SELECT rowid, pilot, 0, 0 FROM track_files;
    INSERT INTO track_parts SELECT rowid, 0, substr(track, 16) FROM track_files;
    DROP TABLE track_files;
    ",
    "
    -- These times are in seconds of Unix time.
    ALTER TABLE pilots ADD COLUMN flown_at INTEGER NOT NULL DEFAULT 0; -- a query or a show does not count
    UPDATE pilots SET flown_at = coalesce(unixepoch(seen), 0);
    CREATE INDEX pilots_by_last_flight ON pilots (flown_at);
    ALTER TABLE claims ADD COLUMN named_at INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX arrivals ON entries (seed, subject) WHERE deed = 'reached';

    -- The pilot's best on a daily course's own day. That course's number is its Julian day.
    ALTER TABLE runs ADD COLUMN day_ticks INTEGER;
    UPDATE runs SET day_ticks = ticks WHERE course LIKE '%:' || CAST(julianday(date(time)) + 0.5 AS INTEGER);

    CREATE TABLE sanctions (
        kind TEXT NOT NULL, -- 'ban' or 'mute'
        who TEXT NOT NULL, -- a key's fingerprint, a network, or a guest's network and name
        call_sign TEXT,
        reason TEXT,
        until INTEGER,
        PRIMARY KEY (kind, who)
    ) STRICT;
    INSERT INTO sanctions (kind, who, call_sign) SELECT 'ban', identity, call_sign FROM banned_keys LEFT JOIN pilots USING (identity);
    DROP TABLE banned_keys;
    CREATE VIEW sanctions_in_force AS SELECT * FROM sanctions WHERE until IS NULL OR until > unixepoch();

    CREATE TABLE chat (
        id INTEGER PRIMARY KEY,
        pilot INTEGER NOT NULL REFERENCES pilots ON DELETE CASCADE,
        line TEXT NOT NULL,
        said_at INTEGER NOT NULL DEFAULT (unixepoch())
    ) STRICT;
    CREATE TABLE interruptions (
        pilot INTEGER PRIMARY KEY REFERENCES pilots ON DELETE CASCADE,
        seed TEXT NOT NULL,
        state TEXT NOT NULL, -- JSON
        closed_at INTEGER NOT NULL DEFAULT (unixepoch())
    ) STRICT;
    ",
];

/// Checks, without writing, that the database is undamaged, is ours, and is not from a newer
/// release.
pub(super) fn check(db: &Connection) -> Result<(), DbError> {
    let transaction = db.unchecked_transaction()?;
    pending(&transaction)?;
    match transaction.pragma_query_value(None, "quick_check", |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(()),
        _ => Err(DbError::Damaged("it fails SQLite's own check".into())),
    }
}

/// Applies the pending migrations in one transaction. They run only once, however many games start
/// together.
pub(super) fn migrate(db: &mut Connection) -> Result<(), DbError> {
    if !pending(&*db.transaction()?)?.is_empty() {
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        pending(&transaction)?
            .iter()
            .try_for_each(|migration| transaction.execute_batch(migration))?;
        call_signs::give_owners(&transaction)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
        transaction.commit()?;
    }
    Ok(())
}

pub(super) fn check_version(db: &Connection) -> Result<(), DbError> {
    pending(db).map(drop)
}

fn pending(db: &Connection) -> Result<&'static [&'static str], DbError> {
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let is_blank = pragma("schema_version")? == 0;
    match MIGRATIONS.get(pragma("user_version")? as usize..) {
        None => Err(DbError::Newer),
        _ if !is_blank && pragma("application_id")? != APPLICATION_ID => {
            Err(DbError::Damaged("it is another program's".into()))
        }
        Some(pending) => Ok(pending),
    }
}
