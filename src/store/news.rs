//! Queries on what other pilots have done and said since a pilot last flew.

use rusqlite::{Connection, Row, named_params, params};

use super::columns::{parse_column, printable_column, readable_rows};
use super::error::DbError;
use super::known_pilots::with_known;
use super::pilot_identity::Account;
use super::runs;
use crate::logbook::{KeptLine, News, NewsItem, NewsQuery};
use crate::text::Name;

/// The most lines of chat that are kept, and for how many seconds.
const MAX_CHAT_LINES: i64 = 50;
pub(super) const MAX_CHAT_AGE_S: i64 = 7 * 24 * 3600;

/// Each of these picks the latest few of one kind of news. A hidden pilot's time may beat another's, and that is all the news that they make.
const BEATEN: &str = "
    SELECT name, runs.ticks, runs.time, runs.course FROM runs AS own
    JOIN runs ON (runs.seed, runs.course) = (own.seed, own.course) AND runs.ticks < own.ticks JOIN known ON id = runs.pilot
    WHERE own.pilot = :pilot AND own.seed = :seed AND unixepoch(runs.time) >= :since AND disclosure != 'nothing'
    GROUP BY runs.course HAVING min(runs.ticks) ORDER BY runs.time DESC LIMIT 3";
const VISITED: &str = "
    SELECT known.name, body FROM claims
    JOIN entries ON (entries.seed, subject) = (claims.seed, body) AND deed = 'reached' AND entries.pilot != :pilot
    JOIN known ON known.id = entries.pilot
    WHERE claims.pilot = :pilot AND claims.seed = :seed AND claims.name != '' AND unixepoch(time) >= :since AND disclosure = 'everything'
    GROUP BY body HAVING max(entries.id) ORDER BY entries.id DESC LIMIT 3";
const NAMED: &str = "
    SELECT known.name, body FROM claims JOIN known ON id = pilot
    WHERE seed = :seed AND claims.name IS NOT NULL AND claims.name != '' AND named_at >= :since AND pilot != :pilot AND disclosure = 'everything'
    ORDER BY named_at DESC LIMIT 3";
const TIMED: &str = "
    SELECT name, ticks, time, course FROM runs JOIN known ON id = pilot
    WHERE runs.rowid IN (SELECT rowid FROM runs ORDER BY rowid DESC LIMIT 100)
        AND seed = :seed AND unixepoch(time) >= :since AND disclosure = 'everything'
        AND NOT EXISTS (SELECT 1 FROM runs AS own WHERE (own.pilot, own.seed, own.course) = (:pilot, :seed, runs.course))
    GROUP BY course HAVING min(ticks) ORDER BY runs.rowid DESC LIMIT 3";

pub(super) fn read(db: &Connection, account: Account, query: NewsQuery) -> Result<News, DbError> {
    let (with_known, seed) = (with_known(account), account.seed.to_string());
    let items = |select: &str,
                 read: fn(&Row) -> Result<NewsItem, DbError>|
     -> Result<Vec<NewsItem>, DbError> {
        let values =
            named_params! { ":pilot": account.pilot, ":seed": seed, ":since": query.since };
        readable_rows(db.prepare(&format!("{with_known} {select}"))?.query(values)?, read)
    };
    let items = [
        items(BEATEN, |row| {
            Ok(NewsItem::Beaten { time: runs::board_time(row)?, course: parse_column(row, 3)? })
        })?,
        items(VISITED, |row| {
            Ok(NewsItem::Visited { by: printable_column(row, 0)?, world: parse_column(row, 1)? })
        })?,
        items(NAMED, |row| {
            Ok(NewsItem::Named { by: printable_column(row, 0)?, world: parse_column(row, 1)? })
        })?,
        items(TIMED, |row| {
            Ok(NewsItem::Timed { time: runs::board_time(row)?, course: parse_column(row, 3)? })
        })?,
        Vec::from_iter(who_came(db, account, query.since)?),
    ];
    Ok(News {
        items: items.concat(),
        leader_today: runs::best_of_its_day(db, account, query.today)?,
        winner_yesterday: runs::best_of_its_day(db, account, query.yesterday)?,
        chat: recent_chat(db, account)?,
    })
}

/// Guests are left out, since they leave no ship to visit.
fn who_came(db: &Connection, account: Account, since: i64) -> Result<Option<NewsItem>, DbError> {
    const CAME: &str = "
        SELECT name, count(*) OVER () FROM known
        WHERE flown_at >= max(?, unixepoch() - 30 * 24 * 3600) AND id != ? AND disclosure = 'everything' AND name NOT LIKE '~%'
        ORDER BY flown_at DESC LIMIT 10";
    let mut query = db.prepare(&(with_known(account) + CAME))?;
    let (call_signs, totals): (Vec<String>, Vec<u32>) =
        readable_rows(query.query([since, account.pilot])?, |row| {
            Ok((printable_column(row, 0)?, row.get::<_, u32>(1)?))
        })?;
    Ok(totals
        .first()
        .map(|total| NewsItem::Came { others: total - call_signs.len() as u32, call_signs }))
}

fn recent_chat(db: &Connection, account: Account) -> Result<Vec<KeptLine>, DbError> {
    const LINES: &str = "
        SELECT speaker, name, line, max(0, unixepoch() - said_at) FROM chat JOIN known ON known.id = pilot
        WHERE disclosure = 'everything' AND said_at > unixepoch() - ? AND NOT EXISTS
            (SELECT 1 FROM sanctions_in_force WHERE kind = 'mute' AND (who = speaker OR instr(speaker, who || ' ') = 1))
        ORDER BY chat.id DESC";
    readable_rows(db.prepare(&(with_known(account) + LINES))?.query([MAX_CHAT_AGE_S])?, |row| {
        Ok(KeptLine {
            speaker: row.get(0)?,
            call_sign: printable_column(row, 1)?,
            text: printable_column(row, 2)?,
            age_s: row.get(3)?,
        })
    })
}

pub(super) fn keep_chat(db: &Connection, account: Account, line: &Name) -> Result<(), DbError> {
    db.execute(
        "INSERT INTO chat (pilot, line) VALUES (?, ?)",
        params![account.pilot, line.as_str()],
    )?;
    db.execute(
        "DELETE FROM chat WHERE id <= last_insert_rowid() - ? OR said_at <= unixepoch() - ?",
        [MAX_CHAT_LINES, MAX_CHAT_AGE_S],
    )?;
    Ok(())
}
