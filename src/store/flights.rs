//! Queries on saved flights. A pilot may have one in each seed, and the one that was saved last is their home.

use rusqlite::{Connection, params};

use super::columns::{json_column, parse_column, readable_row, readable_rows};
use super::error::DbError;
use super::known_pilots::with_known;
use super::pilot_identity::{Account, Identity};
use crate::logbook::{FormerHome, StoreReply};
use crate::places::ShareCode;
use crate::sim::SavedFlight;
use crate::text::Name;

/// Where a pilot with a key has left their own flight.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HomePlace {
    pub(crate) key: String,
    pub(crate) call_sign: Name,
    pub(crate) place: ShareCode,
}

/// Returns `None` if there is no saved flight, or if it cannot be read.
pub(super) fn saved(db: &Connection, account: Account) -> Result<Option<SavedFlight>, DbError> {
    read_flight(db, account, "SELECT save FROM flights WHERE pilot = ? AND seed = ?")
}

/// Saves the flight, unless another game has claimed it since this one did.
pub(super) fn save(
    db: &Connection,
    account: Account,
    flight: &SavedFlight,
) -> Result<Option<StoreReply>, DbError> {
    const SAVE: &str = "
        INSERT INTO flights (pilot, seed, save, game) VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET save = excluded.save WHERE game = excluded.game";
    const NOTE: &str = "UPDATE pilots SET last_seed = ?, seen = strftime('%Y-%m-%dT%H:%M:%fZ'), flown_at = unixepoch() WHERE id = ?";
    let json = serde_json::to_string(flight).map_err(|_| DbError::invalid_value("a flight"))?;
    let seed = account.seed.to_string();
    if db.execute(SAVE, params![account.pilot, seed, json, account.game])? == 0 {
        return Ok(Some(StoreReply::Superseded));
    }
    db.execute(NOTE, params![seed, account.pilot])?;
    Ok(None)
}

/// Makes this game the one that saves the pilot's flight in its seed.
pub(super) fn claim(db: &Connection, account: Account) -> Result<(), DbError> {
    let values = params![account.game, account.pilot, account.seed.to_string()];
    Ok(db.execute("UPDATE flights SET game = ? WHERE pilot = ? AND seed = ?", values).map(drop)?)
}

/// Like [`claim`], and keeps what the next save will take the place of.
pub(super) fn move_home(db: &Connection, account: Account) -> Result<StoreReply, DbError> {
    let key = params![account.pilot, account.seed.to_string()];
    db.execute("UPDATE flights SET former_save = save WHERE pilot = ?1 AND seed = ?2", key)?;
    db.execute("UPDATE pilots SET former_seed = nullif(last_seed, ?2) WHERE id = ?1", key)?;
    claim(db, account)?;
    Ok(StoreReply::FormerHome(former_home(db, account)?))
}

pub(super) fn former_home(
    db: &Connection,
    account: Account,
) -> Result<Option<FormerHome>, DbError> {
    let mut query =
        db.prepare("SELECT former_seed FROM pilots WHERE id = ? AND former_seed != ?")?;
    let seed = readable_row(query.query((account.pilot, account.seed.to_string()))?, |row| {
        parse_column(row, 0)
    })?;
    let flight =
        read_flight(db, account, "SELECT former_save FROM flights WHERE pilot = ? AND seed = ?")?;
    Ok(seed.map(FormerHome::InSeed).or(flight.map(Box::new).map(FormerHome::Flight)))
}

/// The seed of the flight that a pilot saved last.
pub(super) fn last_seed(db: &Connection, identity: &Identity) -> Result<Option<u64>, DbError> {
    let mut query = db.prepare("SELECT last_seed FROM pilots WHERE identity = ?")?;
    readable_row(query.query([identity.column_value()])?, |row| parse_column(row, 0))
}

/// Those that anyone may know of, of one key or of all. The pilot who flew last comes last.
pub(super) fn home_places(db: &Connection, key: Option<&str>) -> Result<Vec<HomePlace>, DbError> {
    const PLACES: &str = "
        SELECT identity, name, iif(json_valid(save), save ->> 'place', NULL)
        FROM pilots JOIN known USING (id) JOIN flights ON pilot = id AND seed = last_seed WHERE disclosure = 'everything' AND";
    let whose =
        if key.is_some() { "identity = ?" } else { "identity IS NOT ? ORDER BY pilots.flown_at" };
    let mut query =
        db.prepare(&format!("{} {PLACES} {whose}", with_known(Account::stranger(0))))?;
    readable_rows(query.query([key])?, |row| {
        Ok(HomePlace {
            key: row.get(0)?,
            call_sign: Name::call_sign(&row.get::<_, String>(1)?),
            place: parse_column(row, 2)?,
        })
    })
}

/// When an operator changes the server's seed, its pilots move there. Their flights in other seeds stay stored.
pub(super) fn set_server_seed(db: &Connection, seed: u64) -> Result<(), DbError> {
    const MOVE: &str = "
        UPDATE pilots SET former_seed = NULL, last_seed = (SELECT seed FROM flights WHERE pilot = id AND seed = ?1)
        WHERE identity IS NOT 'local'";
    let seed = [seed.to_string()];
    if !db.prepare("SELECT 1 FROM server WHERE seed = ?")?.exists(seed.clone())? {
        db.execute(MOVE, seed.clone())?;
        db.execute("DELETE FROM interruptions", [])?;
        db.execute("REPLACE INTO server (rowid, seed) VALUES (1, ?)", seed)?;
    }
    Ok(())
}

/// Moves a saved flight that cannot be read to where the next save will not replace it. Returns whether
/// there was one.
pub(super) fn set_aside(db: &Connection, account: Account) -> Result<bool, DbError> {
    const COPY: &str = "INSERT INTO damaged_flights (pilot, seed, save) SELECT pilot, seed, save FROM flights WHERE pilot = ? AND seed = ?";
    let key = params![account.pilot, account.seed.to_string()];
    db.execute(COPY, key)?;
    Ok(db.execute("DELETE FROM flights WHERE pilot = ? AND seed = ?", key)? > 0)
}

fn read_flight(
    db: &Connection,
    account: Account,
    query: &str,
) -> Result<Option<SavedFlight>, DbError> {
    let mut query = db.prepare(query)?;
    readable_row(query.query((account.pilot, account.seed.to_string()))?, |row| json_column(row, 0))
}
