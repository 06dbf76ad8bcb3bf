//! Call signs. The first key to use one owns it, and all that look like it, until its pilot chooses another.

use std::collections::HashMap;

use rusqlite::{Connection, params};

use super::columns::{readable_row, readable_rows};
use super::error::DbError;
use super::pilot_identity::Account;
use crate::logbook::StoreReply;
use crate::text::Name;

pub(super) fn of(db: &Connection, pilot: i64) -> Result<Name, DbError> {
    let mut query = db.prepare_cached("SELECT call_sign FROM pilots WHERE id = ?")?;
    let name: Option<String> = readable_row(query.query([pilot])?, |row| Ok(row.get(0)?))?;
    Ok(Name::call_sign(&name.unwrap_or_default()))
}

/// Gives a pilot with a key this call sign, with the first number from `first_number` that makes it free. Returns that number.
pub(super) fn give(
    db: &Connection,
    pilot: i64,
    name: &Name,
    first_number: u64,
) -> Result<u64, DbError> {
    let mut number = first_number;
    while !take(db, pilot, &name.numbered(number))? {
        number += 1;
    }
    Ok(number)
}

/// A pilot's own choice of another call sign.
pub(super) fn change(
    db: &Connection,
    account: Account,
    name: &Name,
) -> Result<StoreReply, DbError> {
    Ok(if take(db, account.pilot, name)? {
        StoreReply::CallSign(name.clone())
    } else {
        StoreReply::Refused(format!(
            "{} is taken, or looks like a call sign that is",
            name.as_str()
        ))
    })
}

/// Settles the call signs that have no owner, as none has in an older logbook. Of several keys with one, the oldest keeps
/// it. The others get numbers last, so that they take no call sign that a key already has.
pub(super) fn give_owners(db: &Connection) -> Result<(), DbError> {
    const UNSETTLED: &str = "SELECT id FROM pilots WHERE identity != 'local' AND id NOT IN (SELECT pilot FROM call_sign_looks) ORDER BY id";
    let pilots: Vec<i64> = readable_rows(db.prepare(UNSETTLED)?.query([])?, |row| Ok(row.get(0)?))?;
    let mut latecomers = Vec::new();
    for pilot in pilots {
        let name = of(db, pilot)?;
        if !take(db, pilot, &name)? {
            latecomers.push((pilot, name));
        }
    }
    let mut last_numbers = HashMap::new();
    for (pilot, name) in latecomers {
        let number = last_numbers.entry(name.folded()).or_insert(1);
        *number = give(db, pilot, &name, *number + 1)?;
    }
    Ok(())
}

/// Returns `false`, and changes nothing, if the call sign looks like another key's.
fn take(db: &Connection, pilot: i64, name: &Name) -> Result<bool, DbError> {
    let [small, written] = name.looks();
    let values = params![small, written, pilot];
    if db
        .prepare_cached("SELECT 1 FROM call_sign_looks WHERE look IN (?, ?) AND pilot != ?")?
        .exists(values)?
    {
        return Ok(false);
    }
    db.execute("DELETE FROM call_sign_looks WHERE pilot = ?", [pilot])?;
    db.execute("INSERT OR IGNORE INTO call_sign_looks VALUES (?1, ?3), (?2, ?3)", values)?;
    db.execute("UPDATE pilots SET call_sign = ? WHERE id = ?", params![name.as_str(), pilot])?;
    Ok(true)
}
