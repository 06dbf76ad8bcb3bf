//! Queries on what only a server keeps for a pilot: whether they hide, whom they mute, and their last track.

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension, params};

use super::columns::readable_rows;
use super::error::DbError;
use super::pilot_identity::{Account, Identity};

/// Past these counts the oldest are forgotten: of each pilot's mutes, and of all pilots' tracks.
const MAX_MUTES: i64 = 200;
const MAX_TRACKS: i64 = 200;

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

pub(super) fn save_track(db: &Connection, account: Account, track: &[u8]) -> Result<(), DbError> {
    const SAVE: &str =
        "REPLACE INTO tracks SELECT id, ? FROM pilots WHERE id = ? AND identity IS NOT NULL";
    const FORGET_OLDEST: &str = "
        DELETE FROM tracks WHERE rowid IN
            (SELECT rowid FROM tracks ORDER BY rowid DESC LIMIT -1 OFFSET ?)";
    db.execute(SAVE, params![track, account.pilot])?;
    Ok(db.execute(FORGET_OLDEST, [MAX_TRACKS]).map(drop)?)
}

pub(super) fn last_track(db: &Connection, identity: &Identity) -> Result<Option<Vec<u8>>, DbError> {
    let query = "SELECT track FROM tracks JOIN pilots ON id = pilot WHERE identity = ?";
    Ok(db.query_row(query, [identity.column_value()], |row| row.get(0)).optional()?)
}
