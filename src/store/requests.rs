//! Maps each of a game's requests to the query that carries it out.

use rusqlite::Connection;

use super::account::Account;
use super::error::DbError;
use super::{entries, pilots};
use crate::game::{Errand, Reply};

/// Carries out one request, and returns its reply if it has one.
pub(super) fn run(
    db: &Connection,
    account: Account,
    request: &Errand,
) -> Result<Option<Reply>, DbError> {
    let no_reply = |()| None;
    match request {
        Errand::Log(entry) => entries::add(db, account, entry),
        Errand::Rename(id, name) => entries::rename(db, account, *id, name.as_ref()),
        Errand::Erase(id) => entries::erase_bookmark(db, account, *id).map(no_reply),
        Errand::Read(filter, first) => {
            Ok(Some(Reply::Page(entries::page(db, account, *filter, *first)?)))
        }
        Errand::ReadRecords => Ok(Some(Reply::Records(pilots::records(db)?))),
        &Errand::Record(feat, score) => {
            pilots::record_score(db, account, feat, score)?;
            Ok(Some(Reply::Recorded(feat, score)))
        }
        Errand::Save(flight) => pilots::save_flight(db, account, flight).map(no_reply),
        Errand::Learn(lessons) => pilots::add_lessons(db, account, lessons).map(no_reply),
        Errand::Prefer(settings) => pilots::set_settings(db, account, settings).map(no_reply),
        Errand::Leave => pilots::delete_if_guest(db, account).map(no_reply),
    }
}
