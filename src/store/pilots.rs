//! Pilots, and what is kept for each: flights, feats and lessons.

use std::collections::HashMap;
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, params};

use super::{Fault, Store, StoreError, entries};
use crate::game::{Dossier, Errand, Feat, Lessons, Name, Reply, Save};

/// Who a pilot is, as far as that can be proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Identity {
    /// Whoever plays at this machine.
    Local,
    /// By its fingerprint.
    Key(String),
    /// Someone who cannot come back.
    Guest,
}

/// A pilot in one seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Account {
    pub(super) pilot: i64,
    pub(crate) seed: u64,
}

impl Identity {
    fn stored(&self) -> Option<&str> {
        match self {
            Self::Local => Some("local"),
            Self::Key(fingerprint) => Some(fingerprint),
            Self::Guest => None,
        }
    }
}

impl Store {
    /// Finds the pilot, or adds one, and gives what is kept for them.
    pub(crate) fn enrol(
        &mut self,
        identity: &Identity,
        call_sign: &Name,
        seed: u64,
    ) -> Result<(Account, Dossier), StoreError> {
        const ENROL: &str = "
            INSERT INTO pilots (identity, call_sign) VALUES (?1, ?2)
            ON CONFLICT (identity) DO UPDATE SET call_sign = ?2, seen = excluded.seen
            RETURNING id, lessons, settings";
        let (account, dossier) = self.write(|db| {
            let (pilot, lessons, settings) =
                db.query_row(ENROL, (identity.stored(), call_sign.as_str()), |row| row.try_into())?;
            let account = Account { pilot, seed };
            let dossier = Dossier {
                save: account.save(db)?,
                names: Arc::new(entries::names(db, seed)?),
                wonders: account.wonders(db)?,
                bests: account.bests(db)?,
                lessons: Lessons(lessons),
                settings,
            };
            Ok((account, dossier))
        })?;
        self.last_pilot = self.last_pilot.max(account.pilot);
        Ok((account, dossier))
    }

    /// The pilot who has this identity, if there is one yet.
    pub(crate) fn find(
        &self,
        identity: &Identity,
        seed: u64,
    ) -> Result<Option<Account>, StoreError> {
        self.read(|db| {
            let pilot = db.query_row(
                "SELECT id FROM pilots WHERE identity = ?",
                [identity.stored()],
                |row| row.get(0),
            );
            Ok(pilot.optional()?.map(|pilot| Account { pilot, seed }))
        })
    }

    pub(crate) fn save(&self, account: Account) -> Result<Option<Save>, StoreError> {
        self.read(|db| account.save(db))
    }

    pub(crate) fn bests(&self, account: Account) -> Result<HashMap<Feat, f64>, StoreError> {
        self.read(|db| account.bests(db))
    }
}

impl Account {
    pub(super) fn run(self, db: &Connection, errand: &Errand) -> Result<Option<Reply>, Fault> {
        let Self { pilot, seed } = self;
        match errand {
            Errand::Log(entry) => return self.log(db, entry),
            Errand::Rename(id, name) => return self.rename(db, *id, name.as_ref()),
            Errand::Read(shelf, first) => {
                return Ok(Some(Reply::Page(self.page(db, *shelf, *first)?)));
            }
            Errand::ReadRecords => return Ok(Some(Reply::Records(records(db)?))),
            &Errand::Record(feat, score) => {
                if feat.is_bettered(score, self.bests(db)?.remove(&feat)) {
                    db.execute(
                        "REPLACE INTO feats VALUES (?, ?, ?)",
                        params![pilot, <&str>::from(feat), score],
                    )?;
                }
                return Ok(Some(Reply::Recorded(feat, score)));
            }
            Errand::Save(save) => {
                let json = serde_json::to_string(save).map_err(|_| Fault::garbled("a flight"))?;
                db.execute(
                    "REPLACE INTO flights VALUES (?, ?, ?)",
                    params![pilot, seed.to_string(), json],
                )?
            }
            Errand::Erase(id) => db.execute(
                "DELETE FROM entries WHERE id = ? AND pilot = ? AND deed = 'bookmark'",
                [*id, pilot],
            )?,
            Errand::Learn(lessons) => db.execute(
                "UPDATE pilots SET lessons = lessons | ? WHERE id = ?",
                params![lessons.0, pilot],
            )?,
            Errand::Prefer(settings) => {
                db.execute("UPDATE pilots SET settings = ? WHERE id = ?", params![settings, pilot])?
            }
            Errand::Leave => self.forget_a_guest(db)?,
        };
        Ok(None)
    }

    /// All that stays of a guest is what others can see: feats, and the worlds that they reached first.
    fn forget_a_guest(self, db: &Connection) -> Result<usize, Fault> {
        const GUEST: &str = "(SELECT id FROM pilots WHERE id = ?1 AND identity IS NULL)";
        let statements = [
            format!("DELETE FROM flights WHERE pilot = {GUEST}"),
            format!(
                "DELETE FROM entries WHERE pilot = {GUEST} AND subject NOT IN (SELECT body FROM claims WHERE pilot = ?1)"
            ),
            format!(
                "DELETE FROM pilots WHERE id = {GUEST} AND NOT EXISTS (SELECT 1 FROM claims WHERE pilot = ?1 UNION SELECT 1 FROM feats WHERE pilot = ?1)"
            ),
        ];
        statements.iter().map(|statement| Ok(db.execute(statement, [self.pilot])?)).sum()
    }

    fn save(self, db: &Connection) -> Result<Option<Save>, Fault> {
        let query = "SELECT save FROM flights WHERE pilot = ? AND seed = ?";
        let json: Option<String> = db
            .query_row(query, (self.pilot, self.seed.to_string()), |row| row.get(0))
            .optional()?;
        json.map(|json| serde_json::from_str(&json).map_err(|_| Fault::garbled("a saved flight")))
            .transpose()
    }

    fn bests(self, db: &Connection) -> Result<HashMap<Feat, f64>, Fault> {
        let mut query = db.prepare("SELECT feat, best FROM feats WHERE pilot = ?")?;
        let rows = query
            .query_and_then([self.pilot], |row| Ok((entries::parsed(row, 0)?, row.get(1)?)))?;
        rows.collect()
    }
}

/// Of two equal scores the earlier stands.
fn records(db: &Connection) -> Result<HashMap<Feat, (f64, String)>, Fault> {
    let mut query = db.prepare(
        "SELECT feat, best, call_sign FROM feats JOIN pilots ON id = pilot ORDER BY feats.rowid",
    )?;
    let (mut rows, mut records) = (query.query([])?, HashMap::new());
    while let Some(row) = rows.next()? {
        let (feat, score): (Feat, f64) = (entries::parsed(row, 0)?, row.get(1)?);
        if feat.is_bettered(score, records.get(&feat).map(|&(best, _)| best)) {
            records.insert(feat, (score, entries::plain(row, 2)?));
        }
    }
    Ok(records)
}
