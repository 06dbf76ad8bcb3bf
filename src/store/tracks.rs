//! The tracks that a server keeps for pilots with keys. Each is stored as it is flown, so a server that is killed loses
//! only its last seconds.

use rusqlite::{Connection, params};

use super::columns::readable_rows;
use super::error::DbError;
use super::pilot_identity::{Account, Identity};
use crate::logbook::TrackPart;
use crate::track::{FILE_HEADER, MIN_FLIGHT_TICKS};

/// Tracks are kept for so many of the latest pilots.
const MAX_PILOTS: i64 = 200;
/// A pilot's tracks, from the one that counts as their last flight back. A very short one counts only if there is no other.
const IN_ORDER: &str = "SELECT id FROM tracks WHERE pilot = ?1 ORDER BY is_short, game DESC";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WhichFlight {
    Last,
    Previous,
}

pub(super) fn append(db: &Connection, account: Account, part: &TrackPart) -> Result<(), DbError> {
    const NOTE: &str = "
        INSERT INTO tracks (pilot, game, is_short) VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET is_short = excluded.is_short RETURNING id";
    if part.ticks.start == 0 {
        make_room(db, account)?;
    }
    let values = params![account.pilot, account.game, part.ticks.end < MIN_FLIGHT_TICKS];
    let track: i64 = db.prepare_cached(NOTE)?.query_row(values, |row| row.get(0))?;
    db.prepare_cached("REPLACE INTO track_parts VALUES (?, ?, ?)")?.execute(params![
        track,
        part.ticks.end as i64,
        part.blocks
    ])?;
    db.prepare_cached("DELETE FROM track_parts WHERE track = ? AND end_tick <= ?")?
        .execute([track, part.kept_from as i64])?;
    Ok(())
}

/// Keeps this pilot's last two flights, and forgets those of the pilots who have been away longest.
fn make_room(db: &Connection, account: Account) -> Result<(), DbError> {
    const FORGET_OTHERS: &str = "
        DELETE FROM tracks WHERE pilot IN
            (SELECT pilot FROM tracks WHERE pilot != ? GROUP BY pilot ORDER BY max(id) DESC LIMIT -1 OFFSET ?)";
    db.execute(
        &format!("DELETE FROM tracks WHERE id IN ({IN_ORDER} LIMIT -1 OFFSET 2)"),
        [account.pilot],
    )?;
    db.execute(FORGET_OTHERS, [account.pilot, MAX_PILOTS - 1])?;
    Ok(())
}

/// Returns a track file.
pub(super) fn read(
    db: &Connection,
    identity: &Identity,
    which: WhichFlight,
) -> Result<Option<Vec<u8>>, DbError> {
    let Some(account) = super::pilots::find_account(db, identity, 0)? else { return Ok(None) };
    let query = format!(
        "SELECT blocks FROM track_parts WHERE track = ({IN_ORDER} LIMIT 1 OFFSET ?2) ORDER BY end_tick"
    );
    let values = params![account.pilot, which == WhichFlight::Previous];
    let parts: Vec<Vec<u8>> =
        readable_rows(db.prepare(&query)?.query(values)?, |row| Ok(row.get(0)?))?;
    Ok((!parts.is_empty()).then(|| [FILE_HEADER, &parts.concat()].concat()))
}
