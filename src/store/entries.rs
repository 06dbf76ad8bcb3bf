//! Queries on logbook entries, and on claims. The first pilot to log a body has the claim on it,
//! which is the right to name it. The local pilot has claims apart from those of a server's pilots.

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension, Params, Row, params};

use super::columns::{parse_column, printable_column, readable_rows};
use super::error::DbError;
use super::known_pilots::with_known;
use super::moderation;
use super::pilot_identity::{Account, Identity};
use crate::logbook::{
    Entry, EntryFilter, EntryKind, EntryQuery, Finds, Page, StoreReply, StoredEntry,
};
use crate::text::{Name, clean, matches_search};
use crate::universe::{Address, GivenNames, Sector, Universe};

/// The length of the list of all pilots' recent discoveries.
const RECENT_COUNT: usize = 100;
/// The most bookmarks that a pilot may have in one seed. Other entries need no limit, because a
/// pilot cannot create them at will.
const MAX_BOOKMARKS: i64 = 1000;

pub(super) fn all(
    db: &Connection,
    account: Account,
    in_every_seed: bool,
) -> Result<Vec<StoredEntry>, DbError> {
    let values = params![account.pilot, in_every_seed, account.seed.to_string()];
    select(db, account, "WHERE pilot = ? AND (? OR seed = ?)", values)
}

/// Adds an entry, and claims its body if nobody has. There is no reply if the pilot has logged it
/// before.
pub(super) fn add(
    db: &Connection,
    account: Account,
    entry: &Entry,
) -> Result<Option<StoreReply>, DbError> {
    const INSERT: &str = "
        INSERT INTO entries (pilot, seed, deed, subject, name, kind, facts, spot)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id";
    let Entry { kind, body, name, category, facts, spot } = entry;
    let subject = match body {
        Some(body) => body.to_string(),
        None if matches!(kind, EntryKind::Wonder | EntryKind::Woken) => spot.sector().to_string(),
        None if *kind == EntryKind::Trail => category.clone(),
        None if kind.is_find() => format!("{} {name}", spot.sector()),
        None => spot.to_string(),
    };
    let seed = account.seed.to_string();
    let bookmarks =
        "SELECT count(*) FROM entries WHERE pilot = ? AND seed = ? AND deed = 'bookmark'";
    if *kind == EntryKind::Bookmark
        && db.query_row(bookmarks, params![account.pilot, seed], |row| row.get::<_, i64>(0))?
            >= MAX_BOOKMARKS
    {
        return Ok(Some(StoreReply::Refused(format!(
            "Not kept: erase one of your {MAX_BOOKMARKS} bookmarks"
        ))));
    }
    let values = params![
        account.pilot,
        seed,
        <&str>::from(kind),
        subject,
        name,
        category,
        facts,
        spot.to_string()
    ];
    let id: Option<i64> =
        db.prepare_cached(INSERT)?.query_row(values, |row| row.get(0)).optional()?;
    let Some(id) = id else { return Ok(None) };
    if body.is_some() {
        let claim = "INSERT INTO claims (seed, body, is_local, pilot) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
        db.prepare_cached(claim)?.execute(params![
            seed,
            subject,
            account.is_local,
            account.pilot
        ])?;
    }
    Ok(select(db, account, "WHERE id = ?", [id])?.pop().map(Box::new).map(StoreReply::Logged))
}

/// Renames one of the pilot's entries. If the entry is about a body, this names the body for
/// everyone, which only the pilot with the claim may do.
pub(super) fn rename(
    db: &Connection,
    account: Account,
    id: i64,
    name: Option<&Name>,
) -> Result<Option<StoreReply>, DbError> {
    let Some(StoredEntry { entry, finder, .. }) =
        select(db, account, "WHERE id = ? AND pilot = ?", [id, account.pilot])?.pop()
    else {
        return Ok(None);
    };
    if let Some(name) = name
        && moderation::is_struck(db, name)?
    {
        return Ok(Some(StoreReply::Refused(moderation::STRUCK_NAME.into())));
    }
    let name = name.map(Name::as_str);
    let refusal = match (entry.body, finder) {
        (Some(_), Some(finder)) => {
            Some(format!("Only {finder}, who reached it first, can name it"))
        }
        (Some(body), None) => {
            let values = params![name, account.seed.to_string(), body.to_string(), account.pilot];
            let changed = db.execute(
                "UPDATE claims SET name = ?, named_at = unixepoch() WHERE seed = ? AND body = ? AND pilot = ? AND name IS NOT ''",
                values,
            )?;
            (changed == 0).then(|| "Its name was removed, and it can have no other".into())
        }
        (None, _) => {
            db.execute(
                "UPDATE entries SET name = coalesce(?, name) WHERE id = ?",
                params![name, id],
            )?;
            return Ok(name.map(|name| StoreReply::SpotRenamed(Box::new(entry), name.into())));
        }
    };
    Ok(refusal.map(StoreReply::Refused))
}

pub(super) fn name_world(
    db: &Connection,
    account: Account,
    world: Address,
    name: &Name,
) -> Result<Option<StoreReply>, DbError> {
    const ITS_ENTRY: &str = "WHERE pilot = ? AND seed = ? AND subject = ? AND deed = 'reached'";
    let values = params![account.pilot, account.seed.to_string(), world.to_string()];
    match select(db, account, ITS_ENTRY, values)?.pop() {
        Some(entry) => rename(db, account, entry.id, Some(name)),
        None => Ok(None),
    }
}

pub(super) fn erase_bookmark(db: &Connection, account: Account, id: i64) -> Result<(), DbError> {
    db.execute(
        "DELETE FROM entries WHERE id = ? AND pilot = ? AND deed = 'bookmark'",
        [id, account.pilot],
    )?;
    Ok(())
}

/// Reads one page of entries, newest first, skipping `first` of them.
pub(super) fn page(
    db: &Connection,
    account: Account,
    query: &EntryQuery,
    first: usize,
) -> Result<Page, DbError> {
    /// With no search there is one row for each world, whose field guide has what was found there.
    const OWN: &str = "WHERE pilot = ?1 AND seed = ?2 AND deed IN ('reached', 'wonder', 'bookmark', 'trail', 'woken')";
    /// Picks wonders, and the entries that a body's first finder made about it. Bookmarks are
    /// private.
    const DISCOVERIES: &str = "
        WHERE seed = ?1 AND (SELECT disclosure FROM known WHERE known.id = pilot) = 'everything' AND (deed = 'wonder'
            OR pilot IN (SELECT pilot FROM claims WHERE claims.seed = ?1 AND body = subject))
        ORDER BY id DESC LIMIT ?2";
    let (pilot, seed) = (account.pilot, account.seed.to_string());
    if query.filter == EntryFilter::Recent {
        let mut entries = select(db, account, DISCOVERIES, params![seed, RECENT_COUNT as i64])?;
        // The name that a pilot gives to a wonder is private.
        for StoredEntry { entry, .. } in
            entries.iter_mut().filter(|stored| stored.entry.body.is_none())
        {
            entry.name = format!("the {}", entry.category);
        }
        entries.retain(|StoredEntry { entry, pilot, .. }| {
            let kind: &str = entry.kind.into();
            matches_search(
                &format!("{} {} {kind} {pilot}", entry.name, entry.category),
                &query.search,
            )
        });
        return Ok(Page { query: query.clone(), first: 0, total: entries.len(), entries });
    }
    if !query.search.is_empty() {
        let ids = ids_matching(db, account, &query.search)?;
        let on_page = ids.iter().copied().skip(first).take(Page::LENGTH);
        let on_page = serde_json::Value::from_iter(on_page).to_string();
        let entries =
            select(db, account, "WHERE id IN (SELECT value FROM json_each(?))", [on_page])?;
        return Ok(Page { query: query.clone(), first, total: ids.len(), entries });
    }
    let total: i64 = db.query_row(
        &format!("SELECT count(*) FROM entries {OWN}"),
        params![pilot, seed],
        |row| row.get(0),
    )?;
    let values = params![pilot, seed, Page::LENGTH as i64, first as i64];
    let entries =
        select(db, account, &format!("{OWN} ORDER BY id DESC LIMIT ?3 OFFSET ?4"), values)?;
    Ok(Page { query: query.clone(), first, total: total as usize, entries })
}

/// The pilot's own entries that match a search, newest first.
fn ids_matching(db: &Connection, account: Account, search: &str) -> Result<Vec<i64>, DbError> {
    const TEXTS: &str = "
        SELECT id, concat_ws(' ', coalesce(nullif(claims.name, ''), entries.name), kind, deed)
        FROM entries LEFT JOIN claims ON claims.seed = entries.seed AND body = subject AND is_local = ?
        WHERE entries.pilot = ? AND entries.seed = ? ORDER BY id DESC";
    let mut query = db.prepare_cached(TEXTS)?;
    let ids: Vec<Option<i64>> = readable_rows(
        query.query((account.is_local, account.pilot, account.seed.to_string()))?,
        |row| Ok(matches_search(&row.get::<_, String>(1)?, search).then_some(row.get(0)?)),
    )?;
    Ok(ids.into_iter().flatten().collect())
}

/// The sectors in which the pilot has found a wonder.
pub(super) fn found_wonders(db: &Connection, account: Account) -> Result<HashSet<Sector>, DbError> {
    let values = params![account.pilot, account.seed.to_string()];
    let entries = select(db, account, "WHERE pilot = ? AND seed = ? AND deed = 'wonder'", values)?;
    let universe = Universe::new(account.seed);
    Ok(entries.iter().map(|stored| stored.entry.spot.wonder_sector(&universe)).collect())
}

pub(super) fn reached_bodies(
    db: &Connection,
    account: Account,
) -> Result<HashSet<Address>, DbError> {
    let mut query = db
        .prepare("SELECT subject FROM entries WHERE pilot = ? AND seed = ? AND deed = 'reached'")?;
    readable_rows(query.query((account.pilot, account.seed.to_string()))?, |row| {
        parse_column(row, 0)
    })
}

pub(super) fn finds(db: &Connection, account: Account) -> Result<Finds, DbError> {
    const QUERY: &str = "SELECT subject, name FROM entries WHERE pilot = ? AND seed = ? AND deed IN ('species', 'landmark', 'sight')";
    let (mut query, mut finds) = (db.prepare(QUERY)?, Finds::default());
    let rows: Vec<(String, String)> =
        readable_rows(query.query((account.pilot, account.seed.to_string()))?, |row| {
            Ok((row.get(0)?, printable_column(row, 1)?))
        })?;
    for (subject, name) in rows {
        if let Some((Ok(sector), generated_name)) =
            subject.split_once(' ').map(|(sector, name)| (sector.parse(), name))
        {
            finds.insert(generated_name, sector, name);
        }
    }
    Ok(finds)
}

pub(super) fn trail_steps(db: &Connection, account: Account) -> Result<usize, DbError> {
    let query = "SELECT count(*) FROM entries WHERE pilot = ? AND seed = ? AND deed = 'trail'";
    Ok(db.query_row(query, (account.pilot, account.seed.to_string()), |row| row.get::<_, u32>(0))?
        as usize)
}

pub(super) fn body_names(
    db: &Connection,
    viewer: &Identity,
    seed: u64,
) -> Result<GivenNames, DbError> {
    let mut query = db.prepare(
        "SELECT body, name FROM claims WHERE seed = ? AND is_local = ? AND name IS NOT NULL",
    )?;
    let name =
        |row: &Row| Ok((parse_column::<Address>(row, 0)?, Name::new(&printable_column(row, 1)?)));
    let names: Vec<_> =
        readable_rows(query.query((seed.to_string(), *viewer == Identity::Local))?, name)?;
    Ok(names.into_iter().filter_map(|(body, name)| Some((body, name?.as_str().into()))).collect())
}

/// Reads the entries that an SQL clause picks, newest first. The clause may use the table `known`.
fn select(
    db: &Connection,
    viewer: Account,
    clause: &str,
    values: impl Params,
) -> Result<Vec<StoredEntry>, DbError> {
    let from_row = |row: &Row| {
        let kind = parse_column(row, 1)?;
        let has_a_body = matches!(
            kind,
            EntryKind::Reached | EntryKind::Landed | EntryKind::Dived | EntryKind::Life
        );
        let entry = Entry {
            kind,
            body: has_a_body.then(|| parse_column(row, 2)).transpose()?,
            name: printable_column(row, 3)?,
            category: printable_column(row, 4)?,
            facts: printable_column(row, 5)?,
            spot: parse_column(row, 6)?,
        };
        let finder = row.get::<_, Option<String>>(9)?.as_deref().map(clean);
        Ok(StoredEntry {
            id: row.get(0)?,
            entry,
            time: printable_column(row, 7)?,
            pilot: printable_column(row, 8)?,
            finder,
        })
    };
    let (with_known, is_local) = (with_known(viewer), viewer.is_local);
    let mut query = db.prepare_cached(&format!(
        "{with_known}, picked AS (SELECT id FROM entries {clause})
        SELECT entries.id, deed, subject, coalesce(nullif(claims.name, ''), entries.name), kind, facts, spot, time,
            (SELECT name FROM known WHERE known.id = entries.pilot),
            (SELECT name FROM known WHERE known.id = claims.pilot AND known.id != entries.pilot)
        FROM picked JOIN entries USING (id)
        LEFT JOIN claims ON claims.seed = entries.seed AND body = subject AND is_local = {is_local}
        ORDER BY entries.id DESC"
    ))?;
    readable_rows(query.query(values)?, from_row)
}
