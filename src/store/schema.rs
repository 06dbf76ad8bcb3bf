//! The tables, and bringing a database of any earlier release up to them.

use rusqlite::{Connection, TransactionBehavior};

use super::Fault;

/// Marks the file as ours: "pale" in ASCII.
const APPLICATION_ID: i32 = 0x7061_6c65;

/// The database's `user_version` is how many of these it has had. Add to them, and never change one.
/// Seeds are text, because SQLite's integers are signed.
const MIGRATIONS: [&str; 1] = ["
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
"];

/// Makes sure, without writing, that the database is whole and is ours to write.
pub(super) fn inspect(db: &Connection) -> Result<(), Fault> {
    let look = db.unchecked_transaction()?;
    pending(&look)?;
    match look.pragma_query_value(None, "quick_check", |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(()),
        _ => Err(Fault::Damaged("it fails SQLite's own check".into())),
    }
}

/// All of the migrations or none, and once only, however many games start together.
pub(super) fn migrate(db: &mut Connection) -> Result<(), Fault> {
    if !pending(&*db.transaction()?)?.is_empty() {
        let change = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        pending(&change)?.iter().try_for_each(|migration| change.execute_batch(migration))?;
        change.pragma_update(None, "application_id", APPLICATION_ID)?;
        change.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
        change.commit()?;
    }
    Ok(())
}

fn pending(db: &Connection) -> Result<&'static [&'static str], Fault> {
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let is_blank = pragma("schema_version")? == 0;
    match MIGRATIONS.get(pragma("user_version")? as usize..) {
        None => Err(Fault::Newer),
        _ if !is_blank && pragma("application_id")? != APPLICATION_ID => {
            Err(Fault::Damaged("it is another program's".into()))
        }
        Some(pending) => Ok(pending),
    }
}
