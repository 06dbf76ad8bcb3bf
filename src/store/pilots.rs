//! Queries on pilots and on what is stored for each: best scores, skills and settings.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, params};

use super::columns::{parse_column, printable_column, readable_rows};
use super::error::DbError;
use super::known_pilots::with_known;
use super::pilot_identity::{Account, Identity, Login};
use super::{
    call_signs, entries, flights, interruptions, moderation, multiplayer, runs, sanctions,
};
use crate::logbook::{Admission, Feat, PilotData, Skills};
use crate::text::Name;

/// Finds or adds the pilot, and loads their data. A banned key gets no account.
pub(super) fn log_in(
    db: &Connection,
    login: &Login,
) -> Result<(Option<Account>, PilotData), DbError> {
    const UPSERT: &str = "
        INSERT INTO pilots (identity, call_sign, network, games) VALUES (?, ?, ?, 1)
        ON CONFLICT (identity) DO UPDATE SET seen = excluded.seen, games = games + 1
        RETURNING id, games";
    let mut data = load(db, login)?;
    if data.admission == Admission::Banned {
        return Ok((None, data));
    }
    let is_new_key = matches!(login.identity, Identity::Key(_))
        && find_account(db, &login.identity, login.seed)?.is_none();
    if is_new_key && login.may_register && !moderation::make_room_for_a_pilot(db, login.max_pilots)?
    {
        data.admission = Admission::AsGuest;
    }
    let is_turned_away =
        is_new_key && (!login.may_register || data.admission == Admission::AsGuest);
    let identity = login.identity.column_value().filter(|_| !is_turned_away);
    let network = login.network.as_deref().filter(|_| identity.is_none());
    let (pilot, game) =
        db.query_row(UPSERT, (identity, data.call_sign.as_str(), network), |row| row.try_into())?;
    if is_new_key && !is_turned_away {
        let number = call_signs::give(db, pilot, &data.call_sign, 1)?;
        data.taken_call_sign = (number > 1).then(|| data.call_sign.clone());
        data.call_sign = data.call_sign.numbered(number);
    }
    let account =
        Account { pilot, seed: login.seed, game, is_local: login.identity == Identity::Local };
    data.was_flight_damaged = data.save.is_none() && flights::set_aside(db, account)?;
    if login.may_register {
        db.execute("UPDATE pilots SET flown_at = unixepoch() WHERE id = ?", [pilot])?;
        data.interruption = interruptions::take(db, account)?;
    }
    Ok((Some(account), data))
}

/// Loads what is stored for a pilot, without writing anything.
pub(super) fn load(db: &Connection, login: &Login) -> Result<PilotData, DbError> {
    let Login { identity, call_sign, seed, .. } = login;
    let mut data = PilotData {
        admission: if sanctions::ban_of(db, login)?.is_some() {
            Admission::Banned
        } else {
            Admission::Full
        },
        call_sign: if moderation::is_struck(db, call_sign)? {
            Name::default()
        } else {
            call_sign.clone()
        },
        names: Arc::new(entries::body_names(db, identity, *seed)?),
        last_seed: flights::last_seed(db, identity)?,
        ..PilotData::default()
    };
    if let Some(account) = find_account(db, identity, *seed)? {
        let query = "SELECT lessons, settings, flown_at FROM pilots WHERE id = ?";
        (data.skills, data.settings, data.flown_at) =
            db.query_row(query, [account.pilot], |row| {
                Ok((
                    Skills(row.get(0).unwrap_or_default()),
                    row.get(1).unwrap_or_default(),
                    row.get(2).unwrap_or_default(),
                ))
            })?;
        data.call_sign = call_signs::of(db, account.pilot)?;
        data.save = flights::saved(db, account)?;
        data.former_home = flights::former_home(db, account)?;
        data.wonders = entries::found_wonders(db, account)?;
        data.reached = Arc::new(entries::reached_bodies(db, account)?);
        data.finds = entries::finds(db, account)?;
        data.bests = best_scores(db, account)?;
        data.race_times = runs::best_times(db, account)?;
        data.trail_steps = entries::trail_steps(db, account)?;
        data.is_hidden = multiplayer::is_hidden(db, account)?;
        data.muted = multiplayer::muted(db, account)?;
    }
    Ok(data)
}

/// An account for reading only.
pub(super) fn find_account(
    db: &Connection,
    identity: &Identity,
    seed: u64,
) -> Result<Option<Account>, DbError> {
    let query = "SELECT id FROM pilots WHERE identity = ?";
    let pilot = db.query_row(query, [identity.column_value()], |row| row.get(0));
    Ok(pilot.optional()?.map(|pilot| Account {
        pilot,
        seed,
        game: 0,
        is_local: *identity == Identity::Local,
    }))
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

/// Deletes a departing guest's data, except what others can see: their scores, their recent chat, and the bodies
/// that they reached first. Does nothing to any other pilot.
pub(super) fn delete_if_guest(db: &Connection, account: Account) -> Result<(), DbError> {
    const DELETE: &str = "
        DELETE FROM pilots WHERE id = ?1 AND identity IS NULL AND NOT EXISTS
            (SELECT 1 FROM claims WHERE pilot = ?1 UNION SELECT 1 FROM feats WHERE pilot = ?1
            UNION SELECT 1 FROM runs WHERE pilot = ?1 UNION SELECT 1 FROM chat WHERE pilot = ?1)";
    clear_guests(db, account.pilot..=account.pilot)?;
    Ok(db.execute(DELETE, [account.pilot]).map(drop)?)
}

/// Deletes what is private to the guests who have these ids.
pub(super) fn clear_guests(db: &Connection, ids: RangeInclusive<i64>) -> Result<(), DbError> {
    const OF_GUESTS: &str =
        "pilot IN (SELECT id FROM pilots WHERE id BETWEEN ? AND ? AND identity IS NULL)";
    const IS_CLAIMED: &str = "EXISTS (SELECT 1 FROM claims WHERE (claims.seed, body, claims.pilot) = (entries.seed, subject, entries.pilot))";
    let statements = [
        format!("DELETE FROM flights WHERE {OF_GUESTS}"),
        format!("DELETE FROM mutes WHERE {OF_GUESTS}"),
        format!("DELETE FROM entries WHERE {OF_GUESTS} AND NOT {IS_CLAIMED}"),
    ];
    for statement in statements {
        db.execute(&statement, [ids.start(), ids.end()])?;
    }
    Ok(())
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
pub(super) fn records(
    db: &Connection,
    viewer: Account,
) -> Result<HashMap<Feat, (f64, String)>, DbError> {
    let mut query = db.prepare(&format!(
        "{} SELECT feat, best, name FROM feats JOIN known ON id = pilot WHERE disclosure != 'nothing' ORDER BY feats.rowid",
        with_known(viewer)
    ))?;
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
