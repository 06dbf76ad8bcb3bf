//! Queries on race times. Each pilot's best run on each course is kept, with its ghost.

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::columns::{parse_column, printable_column, readable_row, readable_rows};
use super::error::DbError;
use super::known_pilots::with_known;
use super::pilot_identity::Account;
use crate::logbook::{Board, BoardTime, RaceTime, Run};
use crate::universe::CourseId;

const BOARD_LENGTH: i64 = 10;
/// How many other pilots' ghosts are raced together.
const GHOSTS: usize = 3;

/// Stores the run if it beats the pilot's best. A time from a daily course's own day is remembered when a later day's beats it.
pub(super) fn record(db: &Connection, account: Account, run: &Run) -> Result<(), DbError> {
    const RECORD: &str = "
        WITH best AS (SELECT ticks, day_ticks FROM runs WHERE pilot = ?1 AND seed = ?2 AND course = ?3)
        REPLACE INTO runs (pilot, seed, course, ticks, pace_ticks, ghost, day_ticks)
        SELECT ?1, ?2, ?3, ?4, ?5, ?6, iif(?7 = date(), ?4, (SELECT day_ticks FROM best))
        WHERE NOT EXISTS (SELECT 1 FROM best WHERE ticks <= ?4)";
    let values = params![
        account.pilot,
        account.seed.to_string(),
        run.course.to_string(),
        run.time.ticks,
        run.time.pace_ticks,
        run.ghost,
        run.course.date().map(|date| date.to_string())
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
        SELECT name, ticks, time, pilot FROM runs JOIN known ON id = pilot
        WHERE seed = ? AND course = ? AND disclosure != 'nothing' ORDER BY ticks, runs.rowid LIMIT ?";
    let mut query = db.prepare(&(with_known(account) + LEADERS))?;
    let (seed, name) = (account.seed.to_string(), course.to_string());
    let leaders: Vec<(BoardTime, i64)> =
        readable_rows(query.query(params![seed, name, BOARD_LENGTH])?, |row| {
            Ok((board_time(row)?, row.get(3)?))
        })?;
    let ghost_of = |pilot: i64| {
        let query = "SELECT ghost FROM runs WHERE pilot = ? AND seed = ? AND course = ?";
        db.query_row(query, params![pilot, seed, name], |row| row.get(0)).optional()
    };
    let mut ghosts = Vec::new();
    for (time, pilot) in leaders.iter().filter(|(_, pilot)| *pilot != account.pilot).take(GHOSTS) {
        ghosts.extend(ghost_of(*pilot)?.map(|ghost| (time.call_sign.clone(), ghost)));
    }
    Ok(Board {
        course,
        own_ghost: ghost_of(account.pilot)?,
        ghosts,
        leaders: leaders.into_iter().map(|(time, _)| time).collect(),
    })
}

/// The call sign and the ticks of the best time that was set on a daily course's own day.
pub(super) fn best_of_its_day(
    db: &Connection,
    viewer: Account,
    course: Option<CourseId>,
) -> Result<Option<(String, u32)>, DbError> {
    const BEST: &str = "
        SELECT name, day_ticks FROM runs JOIN known ON id = pilot
        WHERE seed = ? AND course = ? AND day_ticks AND disclosure != 'nothing' ORDER BY day_ticks, runs.rowid LIMIT 1";
    let mut query = db.prepare(&(with_known(viewer) + BEST))?;
    let values = (viewer.seed.to_string(), course.map(|course| course.to_string()));
    readable_row(query.query(values)?, |row| Ok((printable_column(row, 0)?, row.get(1)?)))
}

/// Reads a row that starts with a name, and a run's ticks and time.
pub(super) fn board_time(row: &Row) -> Result<BoardTime, DbError> {
    const UP_TO_MINUTES: usize = 16;
    let set_at = printable_column(row, 2)?.replace('T', " ").chars().take(UP_TO_MINUTES).collect();
    Ok(BoardTime { call_sign: printable_column(row, 0)?, ticks: row.get(1)?, set_at })
}
