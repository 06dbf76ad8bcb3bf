//! The operator's bans and mutes.

use std::fmt;
use std::time::Duration;

use rusqlite::{Connection, Params, params};
use strum::IntoStaticStr;

use super::columns::{printable_column, readable_rows};
use super::error::DbError;
use super::pilot_identity::Login;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum SanctionKind {
    Ban,
    Mute,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sanction {
    /// A key's fingerprint, a network, or a guest's network and name.
    pub(crate) who: String,
    /// What they were called at the time.
    pub(crate) call_sign: Option<String>,
    pub(crate) terms: Terms,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Terms {
    pub(crate) reason: Option<String>,
    /// How much longer it lasts, unless that is for good.
    pub(crate) time_left: Option<Duration>,
}

/// Words that can follow "banned" or "muted".
impl fmt::Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(time) = self.time_left {
            write!(f, " for {}", humantime::format_duration(time))?;
        }
        self.reason.iter().try_for_each(|reason| write!(f, ": {reason}"))
    }
}

/// Replaces any earlier one of the kind on the same pilot, and forgets those that have run out.
pub(super) fn impose(
    db: &Connection,
    kind: SanctionKind,
    sanction: &Sanction,
) -> Result<(), DbError> {
    let Sanction { who, call_sign, terms } = sanction;
    let seconds = terms.time_left.map(|time| time.as_secs() as i64);
    db.execute("DELETE FROM sanctions WHERE until <= unixepoch()", [])?;
    db.execute(
        "REPLACE INTO sanctions VALUES (?, ?, ?, ?, unixepoch() + ?)",
        params![<&str>::from(kind), who, call_sign, terms.reason, seconds],
    )?;
    Ok(())
}

pub(super) fn lift(db: &Connection, kind: SanctionKind, who: &str) -> Result<(), DbError> {
    Ok(db
        .execute("DELETE FROM sanctions WHERE kind = ? AND who = ?", [kind.into(), who])
        .map(drop)?)
}

pub(super) fn in_force(db: &Connection, kind: SanctionKind) -> Result<Vec<Sanction>, DbError> {
    select(db, "kind = ? ORDER BY who", [<&str>::from(kind)])
}

/// If both the key and its address are banned, this is the ban that lasts longer.
pub(super) fn ban_of(db: &Connection, login: &Login) -> Result<Option<Terms>, DbError> {
    let who = [login.identity.column_value(), login.network.as_deref()];
    Ok(select(db, "kind = 'ban' AND who IN (?, ?) ORDER BY until NULLS LAST", who)?
        .pop()
        .map(|ban| ban.terms))
}

fn select(db: &Connection, condition: &str, values: impl Params) -> Result<Vec<Sanction>, DbError> {
    let mut query = db.prepare_cached(&format!(
        "SELECT who, call_sign, reason, until - unixepoch() FROM sanctions_in_force WHERE {condition}"
    ))?;
    readable_rows(query.query(values)?, |row| {
        Ok(Sanction {
            who: printable_column(row, 0)?,
            call_sign: printable_column(row, 1).ok(),
            terms: Terms {
                reason: printable_column(row, 2).ok(),
                time_left: row
                    .get::<_, Option<i64>>(3)?
                    .map(|seconds| Duration::from_secs(seconds.unsigned_abs())),
            },
        })
    })
}
