//! Queries on what pilots were doing when the server closed. Each is kept until its pilot's next game, or for a day.

use rusqlite::{Connection, params};

use super::columns::{json_column, parse_column, readable_row};
use super::error::DbError;
use super::pilot_identity::{Account, Identity};
use crate::logbook::Interruption;

const IS_RECENT: &str = "closed_at > unixepoch() - 24 * 3600";

pub(super) fn keep(
    db: &Connection,
    account: Account,
    interruption: &Interruption,
) -> Result<(), DbError> {
    let state =
        serde_json::to_string(interruption).map_err(|_| DbError::invalid_value("a flight"))?;
    db.execute(&format!("DELETE FROM interruptions WHERE NOT {IS_RECENT}"), [])?;
    db.execute(
        "REPLACE INTO interruptions (pilot, seed, state) VALUES (?, ?, ?)",
        params![account.pilot, account.seed.to_string(), state],
    )?;
    Ok(())
}

pub(super) fn seed(db: &Connection, identity: &Identity) -> Result<Option<u64>, DbError> {
    let mut query = db.prepare(&format!("SELECT seed FROM interruptions JOIN pilots ON id = pilot WHERE identity = ? AND {IS_RECENT}"))?;
    readable_row(query.query([identity.column_value()])?, |row| parse_column(row, 0))
}

/// Forgets the pilot's, and returns it if it is of the account's seed.
pub(super) fn take(db: &Connection, account: Account) -> Result<Option<Interruption>, DbError> {
    let mut query = db.prepare(&format!("DELETE FROM interruptions WHERE pilot = ? RETURNING iif(seed = ? AND {IS_RECENT}, state, NULL)"))?;
    readable_row(query.query((account.pilot, account.seed.to_string()))?, |row| json_column(row, 0))
}
