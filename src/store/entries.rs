//! Logbook entries, and the claims on bodies that give the right to name them.

use std::collections::HashSet;
use std::str::FromStr;

use rusqlite::{Connection, OptionalExtension, Params, Row, params};

use super::{Account, Fault, Store, StoreError};
use crate::game::{Deed, Entry, Filed, Name, Page, Reply, Shelf};
use crate::universe::{Address, Names, Sector};

/// How many of all pilots' discoveries are recent.
const RECENT: usize = 100;
/// The most that a pilot may have in one seed. Nothing else can be logged at will.
const BOOKMARKS: i64 = 1000;

/// The columns of a [`Filed`], for the entries whose ids are `picked`.
const FILED: &str = "
    SELECT entries.id, deed, subject, coalesce(nullif(claims.name, ''), entries.name), kind, facts, spot, time,
        pilots.call_sign, finders.call_sign
    FROM picked JOIN entries USING (id) JOIN pilots ON pilots.id = entries.pilot
    LEFT JOIN claims ON claims.seed = entries.seed AND body = subject
    LEFT JOIN pilots AS finders ON finders.id = claims.pilot AND finders.id != entries.pilot
    ORDER BY entries.id DESC";

impl Store {
    /// All of a pilot's entries, from the newest, in the account's seed or in every one.
    pub(crate) fn entries(
        &self,
        account: Account,
        in_every_seed: bool,
    ) -> Result<Vec<Filed>, StoreError> {
        let values = params![account.pilot, in_every_seed, account.seed.to_string()];
        self.read(|db| filed(db, "WHERE pilot = ? AND (? OR seed = ?)", values))
    }

    /// Takes a name, in any letter case, from the bodies and pilots that have it. Those bodies go back
    /// to their generated names for good. Gives how many there were of each.
    pub(crate) fn strike(&mut self, name: &Name) -> Result<[usize; 2], StoreError> {
        self.write(|db| {
            let (mut bodies, mut pilots) = (0, 0);
            // SQLite knows the case of ASCII letters only.
            let mut all = db.prepare(
                "SELECT name FROM claims WHERE name != '' UNION SELECT call_sign FROM pilots",
            )?;
            let all: Vec<String> =
                all.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            for spelling in
                all.iter().filter(|other| other.to_lowercase() == name.as_str().to_lowercase())
            {
                bodies += db.execute("UPDATE claims SET name = '' WHERE name = ?", [spelling])?;
                pilots += db.execute(
                    "UPDATE pilots SET call_sign = 'someone' WHERE call_sign = ?",
                    [spelling],
                )?;
            }
            Ok([bodies, pilots])
        })
    }

    pub(crate) fn names(&self, seed: u64) -> Result<Names, StoreError> {
        self.read(|db| names(db, seed))
    }
}

impl Account {
    /// Nothing is said of what the pilot has logged before. Whoever logs a body first has the claim.
    pub(super) fn log(self, db: &Connection, entry: &Entry) -> Result<Option<Reply>, Fault> {
        const LOG: &str = "
            INSERT INTO entries (pilot, seed, deed, subject, name, kind, facts, spot)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id";
        let Entry { deed, body, name, kind, facts, spot } = entry;
        let subject = match body {
            Some(body) => body.to_string(),
            None if *deed == Deed::Wonder => spot.sector().to_string(),
            None => spot.to_string(),
        };
        let seed = self.seed.to_string();
        let bookmarks =
            "SELECT count(*) FROM entries WHERE pilot = ? AND seed = ? AND deed = 'bookmark'";
        if *deed == Deed::Bookmark
            && db.query_row(bookmarks, params![self.pilot, seed], |row| row.get::<_, i64>(0))?
                >= BOOKMARKS
        {
            return Ok(Some(Reply::Refused(format!(
                "Not kept: erase one of your {BOOKMARKS} bookmarks"
            ))));
        }
        let values = params![
            self.pilot,
            seed,
            <&str>::from(deed),
            subject,
            name,
            kind,
            facts,
            spot.to_string()
        ];
        let id: Option<i64> =
            db.prepare_cached(LOG)?.query_row(values, |row| row.get(0)).optional()?;
        let Some(id) = id else { return Ok(None) };
        if body.is_some() {
            let claim =
                "INSERT INTO claims (seed, body, pilot) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
            db.prepare_cached(claim)?.execute(params![seed, subject, self.pilot])?;
        }
        Ok(filed(db, "WHERE id = ?", [id])?.pop().map(Box::new).map(Reply::Logged))
    }

    pub(super) fn rename(
        self,
        db: &Connection,
        id: i64,
        name: Option<&Name>,
    ) -> Result<Option<Reply>, Fault> {
        let Some(Filed { entry, finder, .. }) =
            filed(db, "WHERE id = ? AND pilot = ?", [id, self.pilot])?.pop()
        else {
            return Ok(None);
        };
        let name = name.map(Name::as_str);
        let refusal = match (entry.body, finder) {
            (Some(_), Some(finder)) => {
                Some(format!("Only {finder}, who reached it first, can name it"))
            }
            (Some(body), None) => {
                let values = params![name, self.seed.to_string(), body.to_string()];
                let changed = db.execute(
                    "UPDATE claims SET name = ? WHERE seed = ? AND body = ? AND name IS NOT ''",
                    values,
                )?;
                (changed == 0).then(|| "Its name was removed, and it can have no other".into())
            }
            (None, _) => {
                db.execute(
                    "UPDATE entries SET name = coalesce(?, name) WHERE id = ?",
                    params![name, id],
                )?;
                None
            }
        };
        Ok(refusal.map(Reply::Refused))
    }

    pub(super) fn page(self, db: &Connection, shelf: Shelf, first: usize) -> Result<Page, Fault> {
        const OWN: &str = "WHERE pilot = ?1 AND seed = ?2";
        /// Wonders, and what was done on a body by its finder. Bookmarks are private.
        const DISCOVERIES: &str = "
            WHERE seed = ?1 AND (deed = 'wonder'
                OR pilot = (SELECT pilot FROM claims WHERE claims.seed = ?1 AND body = subject))
            ORDER BY id DESC LIMIT ?2";
        let (pilot, seed) = (self.pilot, self.seed.to_string());
        if shelf == Shelf::Recent {
            let mut entries = filed(db, DISCOVERIES, params![seed, RECENT as i64])?;
            // What a pilot calls a wonder is their own affair.
            for Filed { entry, .. } in entries.iter_mut().filter(|filed| filed.entry.body.is_none())
            {
                entry.name = format!("the {}", entry.kind);
            }
            return Ok(Page { shelf, first: 0, total: entries.len(), entries });
        }
        let total: i64 = db.query_row(
            &format!("SELECT count(*) FROM entries {OWN}"),
            params![pilot, seed],
            |row| row.get(0),
        )?;
        let values = params![pilot, seed, Page::LENGTH as i64, first as i64];
        let entries = filed(db, &format!("{OWN} ORDER BY id DESC LIMIT ?3 OFFSET ?4"), values)?;
        Ok(Page { shelf, first, total: total as usize, entries })
    }

    pub(super) fn wonders(self, db: &Connection) -> Result<HashSet<Sector>, Fault> {
        let mut query = db.prepare(
            "SELECT subject FROM entries WHERE pilot = ? AND seed = ? AND deed = 'wonder'",
        )?;
        query.query_and_then((self.pilot, self.seed.to_string()), |row| parsed(row, 0))?.collect()
    }
}

pub(super) fn names(db: &Connection, seed: u64) -> Result<Names, Fault> {
    let mut query =
        db.prepare("SELECT body, name FROM claims WHERE seed = ? AND name IS NOT NULL")?;
    let name = |row: &Row| Ok((parsed::<Address>(row, 0)?, Name::new(&plain(row, 1)?)));
    let names: Vec<_> =
        query.query_and_then([seed.to_string()], name)?.collect::<Result<_, Fault>>()?;
    Ok(names.into_iter().filter_map(|(body, name)| Some((body, name?.as_str().into()))).collect())
}

/// The entries that a clause picks, from the newest.
fn filed(db: &Connection, clause: &str, values: impl Params) -> Result<Vec<Filed>, Fault> {
    let filed = |row: &Row| {
        let deed = parsed(row, 1)?;
        let has_a_body = !matches!(deed, Deed::Wonder | Deed::Bookmark);
        let entry = Entry {
            deed,
            body: has_a_body.then(|| parsed(row, 2)).transpose()?,
            name: plain(row, 3)?,
            kind: plain(row, 4)?,
            facts: plain(row, 5)?,
            spot: parsed(row, 6)?,
        };
        let finder = row.get::<_, Option<String>>(9)?.map(|_| plain(row, 9)).transpose()?;
        Ok(Filed { id: row.get(0)?, entry, time: plain(row, 7)?, pilot: plain(row, 8)?, finder })
    };
    let mut query =
        db.prepare_cached(&format!("WITH picked AS (SELECT id FROM entries {clause}) {FILED}"))?;
    query.query_and_then(values, filed)?.collect()
}

pub(super) fn parsed<T: FromStr>(row: &Row, column: usize) -> Result<T, Fault> {
    row.get::<_, String>(column)?.parse().map_err(|_| Fault::garbled("an entry"))
}

/// Text that is safe to show, whoever has had the file.
pub(super) fn plain(row: &Row, column: usize) -> Result<String, Fault> {
    Ok(row.get::<_, String>(column)?.replace(char::is_control, "\u{fffd}"))
}
