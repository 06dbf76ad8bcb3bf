//! Queries on pilots and on what is stored for each: saved flights, best scores, lessons and
//! settings.

use std::collections::HashMap;
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, params};

use super::columns::{parse_column, printable_column};
use super::entries;
use super::error::DbError;
use super::pilot_identity::{Account, Identity};
use crate::logbook::{Feat, Lessons, Name, PilotData};
use crate::sim::SavedFlight;

pub(super) fn log_in(
    db: &Connection,
    identity: &Identity,
    call_sign: &Name,
    seed: u64,
) -> Result<(Account, PilotData), DbError> {
    const UPSERT: &str = "
        INSERT INTO pilots (identity, call_sign) VALUES (?1, ?2)
        ON CONFLICT (identity) DO UPDATE SET call_sign = ?2, seen = excluded.seen
        RETURNING id, lessons, settings";
    let (pilot, lessons, settings) =
        db.query_row(UPSERT, (identity.column_value(), call_sign.as_str()), |row| row.try_into())?;
    let account = Account { pilot, seed };
    let pilot_data = PilotData {
        save: saved_flight(db, account)?,
        names: Arc::new(entries::body_names(db, seed)?),
        wonders: entries::found_wonders(db, account)?,
        bests: best_scores(db, account)?,
        lessons: Lessons(lessons),
        settings,
    };
    Ok((account, pilot_data))
}

pub(super) fn find_account(
    db: &Connection,
    identity: &Identity,
    seed: u64,
) -> Result<Option<Account>, DbError> {
    let query = "SELECT id FROM pilots WHERE identity = ?";
    let pilot = db.query_row(query, [identity.column_value()], |row| row.get(0));
    Ok(pilot.optional()?.map(|pilot| Account { pilot, seed }))
}

pub(super) fn add_lessons(
    db: &Connection,
    account: Account,
    lessons: &Lessons,
) -> Result<(), DbError> {
    db.execute(
        "UPDATE pilots SET lessons = lessons | ? WHERE id = ?",
        params![lessons.0, account.pilot],
    )?;
    Ok(())
}

pub(super) fn set_settings(db: &Connection, account: Account, toml: &str) -> Result<(), DbError> {
    db.execute("UPDATE pilots SET settings = ? WHERE id = ?", params![toml, account.pilot])?;
    Ok(())
}

/// Deletes a departing guest's data, except what others can see: their scores, and the bodies
/// that they reached first. Does nothing to any other pilot.
pub(super) fn delete_if_guest(db: &Connection, account: Account) -> Result<(), DbError> {
    const GUEST: &str = "(SELECT id FROM pilots WHERE id = ?1 AND identity IS NULL)";
    let statements = [
        format!("DELETE FROM flights WHERE pilot = {GUEST}"),
        format!(
            "DELETE FROM entries WHERE pilot = {GUEST} AND subject NOT IN (SELECT body FROM claims WHERE pilot = ?1)"
        ),
        format!(
            "DELETE FROM pilots WHERE id = {GUEST} AND NOT EXISTS (SELECT 1 FROM claims WHERE pilot = ?1 UNION SELECT 1 FROM feats WHERE pilot = ?1)"
        ),
    ];
    for statement in statements {
        db.execute(&statement, [account.pilot])?;
    }
    Ok(())
}

pub(super) fn save_flight(
    db: &Connection,
    account: Account,
    flight: &SavedFlight,
) -> Result<(), DbError> {
    let json = serde_json::to_string(flight).map_err(|_| DbError::invalid_value("a flight"))?;
    db.execute(
        "REPLACE INTO flights VALUES (?, ?, ?)",
        params![account.pilot, account.seed.to_string(), json],
    )?;
    Ok(())
}

pub(super) fn saved_flight(
    db: &Connection,
    account: Account,
) -> Result<Option<SavedFlight>, DbError> {
    let query = "SELECT save FROM flights WHERE pilot = ? AND seed = ?";
    let json: Option<String> = db
        .query_row(query, (account.pilot, account.seed.to_string()), |row| row.get(0))
        .optional()?;
    json.map(|json| {
        serde_json::from_str(&json).map_err(|_| DbError::invalid_value("a saved flight"))
    })
    .transpose()
}

/// Stores the score if it beats the pilot's best.
pub(super) fn record_score(
    db: &Connection,
    account: Account,
    feat: Feat,
    score: f64,
) -> Result<(), DbError> {
    if feat.is_new_best(score, best_scores(db, account)?.remove(&feat)) {
        db.execute(
            "REPLACE INTO feats VALUES (?, ?, ?)",
            params![account.pilot, <&str>::from(feat), score],
        )?;
    }
    Ok(())
}

pub(super) fn best_scores(
    db: &Connection,
    account: Account,
) -> Result<HashMap<Feat, f64>, DbError> {
    let mut query = db.prepare("SELECT feat, best FROM feats WHERE pilot = ?")?;
    let rows =
        query.query_and_then([account.pilot], |row| Ok((parse_column(row, 0)?, row.get(1)?)))?;
    rows.collect()
}

/// Each feat's best score among all pilots, with the call sign of its holder. Of two equal scores,
/// the earlier one counts.
pub(super) fn records(db: &Connection) -> Result<HashMap<Feat, (f64, String)>, DbError> {
    let mut query = db.prepare(
        "SELECT feat, best, call_sign FROM feats JOIN pilots ON id = pilot ORDER BY feats.rowid",
    )?;
    let (mut rows, mut records) = (query.query([])?, HashMap::new());
    while let Some(row) = rows.next()? {
        let (feat, score): (Feat, f64) = (parse_column(row, 0)?, row.get(1)?);
        if feat.is_new_best(score, records.get(&feat).map(|&(best, _)| best)) {
            records.insert(feat, (score, printable_column(row, 2)?));
        }
    }
    Ok(records)
}
