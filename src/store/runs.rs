//! Queries on race times. Each pilot's best run on each course is kept, with its ghost.

use rusqlite::{Connection, OptionalExtension, params};

use super::columns::{parse_column, printable_column, readable_rows};
use super::error::DbError;
use super::known_pilots::with_known;
use super::pilot_identity::Account;
use crate::logbook::{Board, RaceTime, Run};
use crate::universe::CourseId;

const BOARD_LENGTH: i64 = 5;

/// Stores the run if it beats the pilot's best.
pub(super) fn record(db: &Connection, account: Account, run: &Run) -> Result<(), DbError> {
    const RECORD: &str = "
        REPLACE INTO runs (pilot, seed, course, ticks, pace_ticks, ghost) SELECT ?1, ?2, ?3, ?4, ?5, ?6
        WHERE NOT EXISTS (SELECT 1 FROM runs WHERE pilot = ?1 AND seed = ?2 AND course = ?3 AND ticks <= ?4)";
    let values = params![
        account.pilot,
        account.seed.to_string(),
        run.course.to_string(),
        run.time.ticks,
        run.time.pace_ticks,
        run.ghost
    ];
    Ok(db.execute(RECORD, values).map(drop)?)
}

/// The pilot's best times, from the latest back.
pub(super) fn best_times(
    db: &Connection,
    account: Account,
) -> Result<Vec<(CourseId, RaceTime)>, DbError> {
    let mut query = db.prepare("SELECT course, ticks, pace_ticks FROM runs WHERE pilot = ? AND seed = ? ORDER BY rowid DESC")?;
    readable_rows(query.query((account.pilot, account.seed.to_string()))?, |row| {
        Ok((parse_column(row, 0)?, RaceTime { ticks: row.get(1)?, pace_ticks: row.get(2)? }))
    })
}

/// Of two equal times, the earlier counts.
pub(super) fn board(db: &Connection, account: Account, course: CourseId) -> Result<Board, DbError> {
    const LEADERS: &str = "
        SELECT name, ticks, pilot FROM runs JOIN known ON id = pilot
        WHERE seed = ? AND course = ? AND disclosure != 'nothing' ORDER BY ticks, runs.rowid LIMIT ?";
    let mut query = db.prepare(&(with_known(account) + LEADERS))?;
    let (seed, name) = (account.seed.to_string(), course.to_string());
    let leaders: Vec<(String, u32, i64)> =
        readable_rows(query.query(params![seed, name, BOARD_LENGTH])?, |row| {
            Ok((printable_column(row, 0)?, row.get(1)?, row.get(2)?))
        })?;
    let ghost_of = |pilot: i64| {
        let query = "SELECT ghost FROM runs WHERE pilot = ? AND seed = ? AND course = ?";
        db.query_row(query, params![pilot, seed, name], |row| row.get(0)).optional()
    };
    let rival = leaders.first().map(|&(.., pilot)| pilot).filter(|&pilot| pilot != account.pilot);
    Ok(Board {
        course,
        own_ghost: ghost_of(account.pilot)?,
        record_ghost: rival.map(ghost_of).transpose()?.flatten(),
        leaders: leaders.into_iter().map(|(call_sign, ticks, _)| (call_sign, ticks)).collect(),
    })
}
