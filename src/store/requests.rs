//! Maps each of a game's requests to the query that carries it out.

use rusqlite::Connection;

use super::error::DbError;
use super::pilot_identity::Account;
use super::{
    call_signs, entries, flights, interruptions, moderation, multiplayer, news, pilots, runs,
    tracks,
};
use crate::logbook::{StoreReply, StoreRequest};

/// Carries out one request, and returns its reply if it has one.
pub(super) fn run(
    db: &Connection,
    account: Account,
    request: &StoreRequest,
) -> Result<Option<StoreReply>, DbError> {
    let no_reply = |()| None;
    match request {
        StoreRequest::Log(entry) => entries::add(db, account, entry),
        StoreRequest::Rename(id, name) => entries::rename(db, account, *id, name.as_ref()),
        StoreRequest::NameWorld(world, name) => entries::name_world(db, account, *world, name),
        StoreRequest::Erase(id) => entries::erase_bookmark(db, account, *id).map(no_reply),
        StoreRequest::Read(query, first) => {
            Ok(Some(StoreReply::Page(entries::page(db, account, query, *first)?)))
        }
        StoreRequest::ReadRecords => Ok(Some(StoreReply::Records(pilots::records(db, account)?))),
        &StoreRequest::Record(feat, score) => {
            pilots::record_score(db, account, feat, score)?;
            Ok(Some(StoreReply::Recorded(feat, score)))
        }
        StoreRequest::RecordRun(run) => runs::record(db, account, run).map(no_reply),
        StoreRequest::ReadBoard(course) => {
            Ok(Some(StoreReply::Board(runs::board(db, account, *course)?)))
        }
        &StoreRequest::ReadNews(query) => {
            Ok(Some(StoreReply::News(Box::new(news::read(db, account, query)?))))
        }
        StoreRequest::KeepChat(line) => news::keep_chat(db, account, line).map(no_reply),
        StoreRequest::Interrupt(interruption) => {
            interruptions::keep(db, account, interruption).map(no_reply)
        }
        StoreRequest::Save(flight) => flights::save(db, account, flight),
        StoreRequest::ClaimFlight => flights::claim(db, account).map(no_reply),
        StoreRequest::ClaimFlightIfStill(flight) => {
            if flights::saved(db, account)?.as_ref() == Some(flight) {
                flights::claim(db, account)?;
            }
            Ok(None)
        }
        StoreRequest::MoveHome => flights::move_home(db, account).map(Some),
        StoreRequest::SetCallSign(name) if moderation::is_struck(db, name)? => {
            Ok(Some(StoreReply::Refused(moderation::STRUCK_NAME.into())))
        }
        StoreRequest::SetCallSign(name) => call_signs::change(db, account, name).map(Some),
        StoreRequest::Learn(skills) => pilots::add_skills(db, account, skills).map(no_reply),
        StoreRequest::SaveSettings(settings) => {
            pilots::set_settings(db, account, settings).map(no_reply)
        }
        StoreRequest::SetHidden(is_hidden) => {
            multiplayer::set_hidden(db, account, *is_hidden).map(no_reply)
        }
        StoreRequest::SetMuted(key, is_muted) => {
            multiplayer::set_muted(db, account, key, *is_muted).map(no_reply)
        }
        StoreRequest::AppendTrack(part) => tracks::append(db, account, part).map(no_reply),
        StoreRequest::Leave => pilots::delete_if_guest(db, account).map(no_reply),
    }
}
