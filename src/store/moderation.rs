//! The names that a server's operator has forbidden, and the limit on the number of pilots.

use rusqlite::{Connection, OptionalExtension};

use super::call_signs;
use super::columns::readable_rows;
use super::error::DbError;
use crate::text::Name;

pub(super) const STRUCK_NAME: &str = "That name is not allowed here";

/// How many bodies and pilots a name was removed from.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct RemovedNames {
    pub(crate) bodies: usize,
    pub(crate) pilots: usize,
}

/// Removes a name from every body and pilot that has it. If any did, nobody may use it again, or one that looks like it.
pub(super) fn strike_name(db: &Connection, name: &Name) -> Result<RemovedNames, DbError> {
    let (mut bodies, mut pilots) = (0, 0);
    for spelling in spellings(db, name)? {
        bodies += db.execute("UPDATE claims SET name = '' WHERE name = ?", [&spelling])?;
        db.execute("DELETE FROM call_sign_looks WHERE pilot IN (SELECT id FROM pilots WHERE call_sign = ?)", [&spelling])?;
        pilots += db.execute(
            "UPDATE pilots SET call_sign = ? WHERE call_sign = ?",
            [Name::ANONYMOUS, &spelling],
        )?;
    }
    call_signs::give_owners(db)?;
    if bodies + pilots > 0 {
        db.execute("INSERT OR IGNORE INTO struck_names VALUES (?)", [name.folded()])?;
    }
    Ok(RemovedNames { bodies, pilots })
}

pub(super) fn is_struck(db: &Connection, name: &Name) -> Result<bool, DbError> {
    let mut query = db.prepare_cached("SELECT name FROM struck_names")?;
    let struck: Vec<Option<Name>> =
        readable_rows(query.query([])?, |row| Ok(Name::new(&row.get::<_, String>(0)?)))?;
    Ok(struck.iter().flatten().any(|struck| struck.looks_like(name)))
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

/// The fingerprint of the key that owns this call sign.
pub(super) fn key_called(db: &Connection, call_sign: &Name) -> Result<Option<String>, DbError> {
    const OWNER: &str =
        "SELECT identity FROM call_sign_looks JOIN pilots ON id = pilot WHERE look = ?";
    let [look, _] = call_sign.looks();
    Ok(db.query_row(OWNER, [look], |row| row.get(0)).optional()?)
}

/// Returns whether one more key may become a pilot.
///
/// Every pilot logs the world at which they start, so one with no other entry has logged nothing. Such pilots make way
/// only if the room is needed, and then the one who has been away longest goes, if that is over a day.
pub(super) fn make_room_for_a_pilot(db: &Connection, max_pilots: usize) -> Result<bool, DbError> {
    const IDLE: &str = "
        seen < strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '-1 day')
        AND (SELECT count(*) FROM entries WHERE pilot = pilots.id) <= 1
        AND id NOT IN (SELECT pilot FROM claims UNION SELECT pilot FROM feats UNION SELECT pilot FROM runs)";
    const COUNT: &str = "SELECT count(*) FROM pilots WHERE identity != 'local'";
    // A server that is killed leaves its guests' empty rows behind.
    let sweep = format!(
        "DELETE FROM pilots WHERE identity IS NULL AND {IDLE} AND id NOT IN (SELECT pilot FROM chat WHERE said_at > unixepoch() - ?)"
    );
    db.execute(&sweep, [super::news::MAX_CHAT_AGE_S])?;
    let count: i64 = db.query_row(COUNT, [], |row| row.get(0))?;
    let excess = (count as usize + 1).saturating_sub(max_pilots);
    let expire = format!(
        "DELETE FROM pilots WHERE id IN (SELECT id FROM pilots WHERE identity != 'local' AND {IDLE} ORDER BY seen LIMIT ?)"
    );
    Ok(excess == 0 || db.execute(&expire, [excess as i64])? == excess)
}
