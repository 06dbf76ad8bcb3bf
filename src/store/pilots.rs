//! Queries on pilots and on what is stored for each: saved flights, best scores, skills and
//! settings.

use std::collections::HashMap;
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, params};

use super::columns::{parse_column, printable_column, readable_rows};
use super::error::DbError;
use super::pilot_identity::{Account, Identity, Login};
use super::{entries, moderation, multiplayer, runs};
use crate::logbook::{Admission, Feat, PilotData, Skills, StoreReply};
use crate::sim::SavedFlight;
use crate::text::Name;

/// Finds or adds the pilot, and loads their data. A banned key gets no account.
pub(super) fn log_in(
    db: &Connection,
    login: &Login,
) -> Result<(Option<Account>, PilotData), DbError> {
    const UPSERT: &str = "
        INSERT INTO pilots (identity, call_sign, games) VALUES (?1, ?2, 1)
        ON CONFLICT (identity) DO UPDATE SET call_sign = ?2, seen = excluded.seen, games = games + 1
        RETURNING id, games";
    let mut data = load(db, login)?;
    if data.admission == Admission::Banned {
        return Ok((None, data));
    }
    let is_new_key = matches!(login.identity, Identity::Key(_))
        && find_account(db, &login.identity, login.seed)?.is_none();
    if is_new_key && !moderation::make_room_for_a_pilot(db, login.max_pilots)? {
        data.admission = Admission::AsGuest;
    }
    let identity = login.identity.column_value().filter(|_| data.admission != Admission::AsGuest);
    let (pilot, game) = db.query_row(UPSERT, (identity, &data.call_sign), |row| row.try_into())?;
    let account = Account { pilot, seed: login.seed, game };
    data.was_flight_damaged = data.save.is_none() && set_flight_aside(db, account)?;
    Ok((Some(account), data))
}

/// Loads what is stored for a pilot, without writing anything.
pub(super) fn load(db: &Connection, login: &Login) -> Result<PilotData, DbError> {
    let Login { identity, call_sign, seed, .. } = login;
    let mut data = PilotData {
        admission: if moderation::is_banned(db, login)? {
            Admission::Banned
        } else {
            Admission::Full
        },
        call_sign: if moderation::is_struck(db, call_sign)? {
            Name::ANONYMOUS
        } else {
            call_sign.as_str()
        }
        .into(),
        names: Arc::new(entries::body_names(db, *seed)?),
        ..PilotData::default()
    };
    if let Some(account) = find_account(db, identity, *seed)? {
        let query = "SELECT lessons, settings FROM pilots WHERE id = ?";
        (data.skills, data.settings) = db.query_row(query, [account.pilot], |row| {
            Ok((Skills(row.get(0).unwrap_or_default()), row.get(1).unwrap_or_default()))
        })?;
        data.save = saved_flight(db, account)?;
        data.wonders = entries::found_wonders(db, account)?;
        data.bests = best_scores(db, account)?;
        data.race_times = runs::best_times(db, account)?;
        data.trail_steps = entries::trail_steps(db, account)?;
        data.is_hidden = multiplayer::is_hidden(db, account)?;
        data.muted = multiplayer::muted(db, account)?;
    }
    Ok(data)
}

/// Moves a saved flight that cannot be read to where the next save will not replace it. Returns whether
/// there was one.
fn set_flight_aside(db: &Connection, account: Account) -> Result<bool, DbError> {
    let key = (account.pilot, account.seed.to_string());
    db.execute("INSERT INTO damaged_flights (pilot, seed, save) SELECT pilot, seed, save FROM flights WHERE pilot = ? AND seed = ?", key.clone())?;
    Ok(db.execute("DELETE FROM flights WHERE pilot = ? AND seed = ?", key)? > 0)
}

/// An account for reading only.
pub(super) fn find_account(
    db: &Connection,
    identity: &Identity,
    seed: u64,
) -> Result<Option<Account>, DbError> {
    let query = "SELECT id FROM pilots WHERE identity = ?";
    let pilot = db.query_row(query, [identity.column_value()], |row| row.get(0));
    Ok(pilot.optional()?.map(|pilot| Account { pilot, seed, game: 0 }))
}

/// The seed of the flight that a pilot saved last.
pub(super) fn last_seed(db: &Connection, identity: &Identity) -> Result<Option<u64>, DbError> {
    let mut query = db.prepare("SELECT last_seed FROM pilots WHERE identity = ?")?;
    let seeds: Vec<u64> =
        readable_rows(query.query([identity.column_value()])?, |row| parse_column(row, 0))?;
    Ok(seeds.first().copied())
}

pub(super) fn add_skills(
    db: &Connection,
    account: Account,
    skills: &Skills,
) -> Result<(), DbError> {
    db.execute(
        "UPDATE pilots SET lessons = lessons | ? WHERE id = ?",
        params![skills.0, account.pilot],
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
            "DELETE FROM pilots WHERE id = {GUEST} AND NOT EXISTS (SELECT 1 FROM claims WHERE pilot = ?1 UNION SELECT 1 FROM feats WHERE pilot = ?1 UNION SELECT 1 FROM runs WHERE pilot = ?1)"
        ),
    ];
    for statement in statements {
        db.execute(&statement, [account.pilot])?;
    }
    Ok(())
}

/// Makes this game the one that saves the pilot's flight in its seed.
pub(super) fn claim_flight(db: &Connection, account: Account) -> Result<(), DbError> {
    let values = params![account.game, account.pilot, account.seed.to_string()];
    Ok(db.execute("UPDATE flights SET game = ? WHERE pilot = ? AND seed = ?", values).map(drop)?)
}

/// Saves the flight, unless another game has claimed it since this one did.
pub(super) fn save_flight(
    db: &Connection,
    account: Account,
    flight: &SavedFlight,
) -> Result<Option<StoreReply>, DbError> {
    const SAVE: &str = "
        INSERT INTO flights (pilot, seed, save, game) VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET save = excluded.save WHERE game = excluded.game";
    const NOTE: &str =
        "UPDATE pilots SET last_seed = ?, seen = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE id = ?";
    let json = serde_json::to_string(flight).map_err(|_| DbError::invalid_value("a flight"))?;
    let seed = account.seed.to_string();
    if db.execute(SAVE, params![account.pilot, seed, json, account.game])? == 0 {
        return Ok(Some(StoreReply::Superseded));
    }
    db.execute(NOTE, params![seed, account.pilot])?;
    Ok(None)
}

/// Returns `None` if there is no saved flight, or if it cannot be read.
pub(super) fn saved_flight(
    db: &Connection,
    account: Account,
) -> Result<Option<SavedFlight>, DbError> {
    let mut query = db.prepare("SELECT save FROM flights WHERE pilot = ? AND seed = ?")?;
    let mut flights: Vec<SavedFlight> =
        readable_rows(query.query((account.pilot, account.seed.to_string()))?, |row| {
            serde_json::from_str(&row.get::<_, String>(0)?)
                .map_err(|_| DbError::invalid_value("a saved flight"))
        })?;
    Ok(flights.pop())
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
    readable_rows(query.query([account.pilot])?, |row| Ok((parse_column(row, 0)?, row.get(1)?)))
}

/// Each feat's best score among all pilots, with the call sign of its holder. Of two equal scores,
/// the earlier one counts.
pub(super) fn records(db: &Connection) -> Result<HashMap<Feat, (f64, String)>, DbError> {
    let mut query = db.prepare(
        "SELECT feat, best, iif(identity IS NULL, '~', '') || call_sign
        FROM feats JOIN pilots ON id = pilot ORDER BY feats.rowid",
    )?;
    let scores: Vec<(Feat, f64, String)> = readable_rows(query.query([])?, |row| {
        Ok((parse_column(row, 0)?, row.get(1)?, printable_column(row, 2)?))
    })?;
    let mut records = HashMap::new();
    for (feat, score, holder) in scores {
        if feat.is_new_best(score, records.get(&feat).map(|&(best, _)| best)) {
            records.insert(feat, (score, holder));
        }
    }
    Ok(records)
}
