//! The commands that print an answer and need no terminal: `who` and `track`.

use std::time::Duration;

use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;
use tokio::time::timeout;
use unicode_width::UnicodeWidthStr;

use super::client_event::ClientEvent;
use super::end_reason::EndReason;
use super::shared_state::ServerState;
use super::ssh_handler::GameRequest;
use crate::multiplayer::Pilot;
use crate::store::{Identity, Login, Store, StoreError, WhichFlight};

/// How long a game is given to hand over its track.
const LIVE_TRACK_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Query {
    Who,
    Track(WhichFlight),
}

/// `games` reach the same pilot's games, with the newest last.
pub(super) async fn answer(
    server: &ServerState,
    request: &GameRequest,
    query: Query,
    login: Login,
    games: &[UnboundedSender<ClientEvent>],
) -> Result<(), EndReason> {
    let identity = login.identity.clone();
    if read(server, move |store| store.is_banned(&login)).await? {
        return Err(EndReason::Banned);
    }
    let bytes = match query {
        Query::Who => {
            list_pilots(server, if request.window.is_some() { "\r\n" } else { "\n" }).into_bytes()
        }
        Query::Track(_) if request.window.is_some() => return Err(EndReason::TrackInTerminal),
        Query::Track(_) if identity == Identity::Guest => return Err(EndReason::TrackOfGuest),
        Query::Track(which) => {
            let live = if which == WhichFlight::Last { live_track(games).await } else { None };
            match live {
                Some(track) => track,
                None => read(server, move |store| store.track(&identity, which))
                    .await?
                    .ok_or(EndReason::NoTrack)?,
            }
        }
    };
    match timeout(server.limits.idle_time, request.channel.data_bytes(bytes)).await {
        Ok(Ok(())) => Ok(()),
        _ => Err(EndReason::Disconnected),
    }
}

fn list_pilots(server: &ServerState, line_end: &str) -> String {
    let pilots = Vec::from_iter(server.hub.lock().listed());
    let width = pilots.iter().map(|pilot| pilot.badge.call_sign.width()).max();
    let line = |Pilot { badge, presence }: &Pilot| {
        let gap = " ".repeat(width.unwrap_or(0) + 2 - badge.call_sign.width());
        let seed = if presence.seed == server.seed {
            String::new()
        } else {
            format!(", in seed {}", presence.seed)
        };
        format!("{}{gap}{}{seed}{line_end}", badge.call_sign, presence.place)
    };
    if pilots.is_empty() {
        format!("Nobody is flying.{line_end}")
    } else {
        pilots.iter().map(line).collect()
    }
}

async fn live_track(games: &[UnboundedSender<ClientEvent>]) -> Option<Vec<u8>> {
    for game in games.iter().rev() {
        let (sender, track) = oneshot::channel();
        let _ = game.send(ClientEvent::SendTrack(sender));
        if let Ok(Ok(Some(track))) = timeout(LIVE_TRACK_TIMEOUT, track).await {
            return Some(track);
        }
    }
    None
}

async fn read<T: Send + 'static>(
    server: &ServerState,
    query: impl FnOnce(&Store) -> Result<T, StoreError> + Send + 'static,
) -> Result<T, EndReason> {
    server.store_thread.read(query).await.map_err(|_| EndReason::InternalError)?.map_err(|error| {
        tracing::error!(%error, "cannot read the logbook");
        EndReason::InternalError
    })
}
