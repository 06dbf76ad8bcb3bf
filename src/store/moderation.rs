//! What a server's operator can forbid, and the limit on the number of pilots.

use rusqlite::Connection;

use super::error::DbError;
use super::pilot_identity::Login;
use crate::text::Name;

/// How many bodies and pilots a name was removed from.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct RemovedNames {
    pub(crate) bodies: usize,
    pub(crate) pilots: usize,
}

/// Removes a name from every body and pilot that has it. If any did, nobody may use it again.
pub(super) fn strike_name(db: &Connection, name: &Name) -> Result<RemovedNames, DbError> {
    let (mut bodies, mut pilots) = (0, 0);
    for spelling in spellings(db, name)? {
        bodies += db.execute("UPDATE claims SET name = '' WHERE name = ?", [&spelling])?;
        pilots += db.execute(
            "UPDATE pilots SET call_sign = ? WHERE call_sign = ?",
            [Name::ANONYMOUS, &spelling],
        )?;
    }
    if bodies + pilots > 0 {
        db.execute("INSERT OR IGNORE INTO struck_names VALUES (?)", [name.folded()])?;
    }
    Ok(RemovedNames { bodies, pilots })
}

pub(super) fn is_struck(db: &Connection, name: &Name) -> Result<bool, DbError> {
    Ok(db.prepare_cached("SELECT 1 FROM struck_names WHERE name = ?")?.exists([name.folded()])?)
}

/// The ways in which bodies and pilots spell a name. SQLite itself folds the case of ASCII letters only.
fn spellings(db: &Connection, name: &Name) -> Result<Vec<String>, DbError> {
    let mut query =
        db.prepare("SELECT name FROM claims WHERE name != '' UNION SELECT call_sign FROM pilots")?;
    let mut spellings: Vec<String> =
        query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    spellings.retain(|other| Name::new(other).is_some_and(|other| other.folded() == name.folded()));
    Ok(spellings)
}

/// The fingerprints of the keys whose pilots have this call sign.
pub(super) fn keys_called(db: &Connection, call_sign: &Name) -> Result<Vec<String>, DbError> {
    let mut query =
        db.prepare("SELECT identity FROM pilots WHERE call_sign = ? AND identity != 'local'")?;
    let mut keys = Vec::new();
    for spelling in spellings(db, call_sign)? {
        keys.extend(
            query.query_map([spelling], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?,
        );
    }
    Ok(keys)
}

/// Bans a key by its fingerprint, or a network by its address. Returns whether that changed anything.
pub(super) fn set_banned(
    db: &Connection,
    key_or_network: &str,
    is_banned: bool,
) -> Result<bool, DbError> {
    let statement = match is_banned {
        true => "INSERT OR IGNORE INTO banned_keys VALUES (?)",
        false => "DELETE FROM banned_keys WHERE identity = ?",
    };
    Ok(db.execute(statement, [key_or_network])? > 0)
}

pub(super) fn is_banned(db: &Connection, login: &Login) -> Result<bool, DbError> {
    Ok(db
        .prepare_cached("SELECT 1 FROM banned_keys WHERE identity IN (?, ?)")?
        .exists([login.identity.column_value(), login.network.as_deref()])?)
}

/// Deletes the visitors who never came back, and returns whether one more key may become a pilot.
///
/// Every pilot logs the world at which they start, so one with no other entry has logged nothing. Such a
/// pilot expires after 30 days away, or after one day if the room is needed.
pub(super) fn make_room_for_a_pilot(db: &Connection, max_pilots: usize) -> Result<bool, DbError> {
    const EXPIRE: &str = "
        DELETE FROM pilots WHERE identity IS NOT 'local' AND seen < strftime('%Y-%m-%dT%H:%M:%fZ', 'now', ?)
            AND (SELECT count(*) FROM entries WHERE pilot = pilots.id) <= 1
            AND id NOT IN (SELECT pilot FROM claims UNION SELECT pilot FROM feats UNION SELECT pilot FROM runs)";
    const COUNT: &str = "SELECT count(*) FROM pilots WHERE identity != 'local'";
    for absence in ["-30 days", "-1 day"] {
        db.execute(EXPIRE, [absence])?;
        if (db.query_row(COUNT, [], |row| row.get::<_, i64>(0))? as usize) < max_pilots {
            return Ok(true);
        }
    }
    Ok(false)
}
