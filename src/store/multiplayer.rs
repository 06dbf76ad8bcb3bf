//! Queries on what only a server keeps for a pilot: whether they hide, and whom they mute.

use std::collections::HashSet;

use rusqlite::{Connection, params};

use super::columns::readable_rows;
use super::error::DbError;
use super::pilot_identity::Account;

/// Past this count, a pilot's oldest mutes are forgotten.
const MAX_MUTES: i64 = 1000;

pub(super) fn is_hidden(db: &Connection, account: Account) -> Result<bool, DbError> {
    Ok(db.prepare("SELECT 1 FROM pilots WHERE id = ? AND is_hidden")?.exists([account.pilot])?)
}

pub(super) fn set_hidden(
    db: &Connection,
    account: Account,
    is_hidden: bool,
) -> Result<(), DbError> {
    Ok(db
        .execute("UPDATE pilots SET is_hidden = ? WHERE id = ?", params![is_hidden, account.pilot])
        .map(drop)?)
}

pub(super) fn muted(db: &Connection, account: Account) -> Result<HashSet<String>, DbError> {
    readable_rows(
        db.prepare("SELECT muted FROM mutes WHERE pilot = ?")?.query([account.pilot])?,
        |row| Ok(row.get(0)?),
    )
}

pub(super) fn set_muted(
    db: &Connection,
    account: Account,
    key: &str,
    is_muted: bool,
) -> Result<(), DbError> {
    const FORGET_OLDEST: &str = "
        DELETE FROM mutes WHERE rowid IN
            (SELECT rowid FROM mutes WHERE pilot = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)";
    let change = if is_muted {
        "REPLACE INTO mutes VALUES (?, ?)"
    } else {
        "DELETE FROM mutes WHERE pilot = ? AND muted = ?"
    };
    db.execute(change, params![account.pilot, key])?;
    Ok(db.execute(FORGET_OLDEST, [account.pilot, MAX_MUTES]).map(drop)?)
}
