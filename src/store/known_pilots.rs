//! The pilots as one viewer may know them. Every query that tells of other pilots reads this, and never `pilots` itself.

use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;

use super::error::DbError;
use super::pilot_identity::Account;
use crate::multiplayer::{Relation, Standing, disclosure};
use crate::text::Name;

/// A `WITH` clause that defines the table `known`. It has each pilot's `id`, the `name` to show, the `speaker` that
/// a mute applies to, when they had last `flown_at`, and their `disclosure`.
pub(super) fn with_known(Account { pilot, is_local, .. }: Account) -> String {
    let anonymous = Name::ANONYMOUS;
    format!(
        "WITH known AS NOT MATERIALIZED (
            SELECT id, disclosure, speaker, flown_at, iif(disclosure = 'everything', mark || call_sign, '{anonymous}') AS name FROM (
                SELECT id, call_sign, flown_at, iif(identity IS NULL, '~', '') AS mark,
                coalesce(identity, network || ' ' || call_sign, '') AS speaker, disclosure(
                    id = {pilot}, (identity IS 'local') != {is_local}, is_hidden,
                    EXISTS (SELECT 1 FROM sanctions_in_force WHERE kind = 'ban' AND who IN (identity, network))
                ) AS disclosure FROM pilots))"
    )
}

/// Lets SQL ask [`disclosure`]. The store knows of no wings, so to it every other pilot is a stranger.
pub(super) fn register_disclosure(db: &Connection) -> Result<(), DbError> {
    Ok(db.create_scalar_function(
        "disclosure",
        4,
        FunctionFlags::SQLITE_DETERMINISTIC,
        |arguments| {
            let (is_own, is_apart): (bool, bool) = (arguments.get(0)?, arguments.get(1)?);
            let (is_hidden, is_banned): (bool, bool) = (arguments.get(2)?, arguments.get(3)?);
            let relation = match (is_own, is_apart) {
                (true, _) => Relation::Own,
                (false, true) => Relation::Apart,
                (false, false) => Relation::Stranger,
            };
            let standing = match (is_banned, is_hidden) {
                (true, _) => Standing::Banned,
                (false, true) => Standing::Hidden,
                (false, false) => Standing::Listed,
            };
            Ok(<&str>::from(disclosure(standing, relation)))
        },
    )?)
}
