//! The commands that print an answer and need no terminal: `help`, `who`, `board` and `track`.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::client_event::ClientEvent;
use super::end_reason::EndReason;
use super::shared_state::ServerState;
use super::ssh_handler::GameRequest;
use crate::logbook::BoardTime;
use crate::multiplayer::{Pilot, Role};
use crate::store::{Identity, Login, Store, StoreError, WhichFlight};
use crate::text::padded;
use crate::ui::format_race_time;

/// How long a game is given to hand over its track.
const LIVE_TRACK_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Query {
    Help,
    Who,
    WhoAsJson,
    Board,
    Track(WhichFlight),
}

/// `games` reach the same pilot's games, with the newest last.
pub(super) async fn answer(
    server: &ServerState,
    request: &GameRequest,
    ssh_command: &str,
    query: Query,
    login: Login,
    games: &[UnboundedSender<ClientEvent>],
) -> Result<(), EndReason> {
    let identity = login.identity.clone();
    if let Some(terms) = read(server, move |store| store.ban_of(&login)).await? {
        return Err(EndReason::Banned(terms));
    }
    let lines = |text: String| {
        if request.window.is_some() { text.replace('\n', "\r\n") } else { text }.into_bytes()
    };
    let bytes = match query {
        Query::Help => lines(help(server, ssh_command)),
        Query::Who => lines(list_pilots(server)),
        Query::WhoAsJson => lines(pilots_as_json(server)),
        Query::Board => lines(todays_board(server, ssh_command).await?),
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

fn help(server: &ServerState, ssh_command: &str) -> String {
    let name = server.front_desk.name().unwrap_or("paledot");
    format!(
        "{name}: a space-flight simulator. To play: {ssh_command}

Add one of these to that line:
  join NAME        start beside a pilot, or beside the ship that they parked
  watch NAME       follow a pilot with a camera
  daily            race today's course
  PLACE            visit a place, such as reef or black-hole, or a share code
  tour             watch a three-minute showcase
  wander           watch it fly from sight to sight
  doctor           say what is detected of your terminal

These print an answer, and need no -t:
  who [--json]     the pilots who are here
  board            today's race times
  track [previous] your last flight, as a file for `paledot replay`
  help             this list

Your SSH key is your pilot. With no key you are a guest, whose flight is not kept; ssh-keygen makes one.
"
    )
}

fn list_pilots(server: &ServerState) -> String {
    let row = |Pilot { badge, presence }: Pilot| {
        let seed = if presence.seed == server.seed {
            String::new()
        } else {
            format!(", in seed {}", presence.seed)
        };
        [badge.call_sign.clone(), format!("{}{seed}", presence.place)]
    };
    let rows = Vec::from_iter(server.hub.lock().listed().map(row));
    if rows.is_empty() { "Nobody is flying.\n".into() } else { padded(&rows) }
}

fn pilots_as_json(server: &ServerState) -> String {
    let pilot = |Pilot { badge, presence }: Pilot| {
        serde_json::json!({
            "call_sign": badge.call_sign,
            "place": presence.place,
            "seed": presence.seed,
            "is_guest": badge.is_guest(),
            "is_watching": presence.role == Role::Watching,
        })
    };
    let pilots = Vec::from_iter(server.hub.lock().listed().map(pilot));
    format!("{}\n", serde_json::json!({ "name": server.front_desk.name(), "pilots": pilots }))
}

async fn todays_board(server: &ServerState, ssh_command: &str) -> Result<String, EndReason> {
    let (desk, seed) = (Arc::clone(&server.front_desk), server.seed);
    let day = tokio::task::spawn_blocking(move || desk.today())
        .await
        .map_err(|_| EndReason::InternalError)?;
    let Some(course) = day.course else { return Ok("This seed has no race today.\n".into()) };
    let (board, winner) = read(server, move |store| {
        Ok((store.public_board(seed, course)?, store.winner(seed, day.yesterdays_course)?))
    })
    .await?;
    let row = |(rank, BoardTime { call_sign, ticks, set_at }): (usize, BoardTime)| {
        [format!("{rank}."), call_sign, format_race_time(ticks), format!("{set_at} UTC")]
    };
    let rows = Vec::from_iter((1..).zip(board.leaders).map(row));
    let times =
        if rows.is_empty() { "Nobody has finished it yet.\n".into() } else { padded(&rows) };
    let yesterday = winner.map_or(String::new(), |(winner, ticks)| {
        format!("Yesterday's winner: {winner}, in {}\n", format_race_time(ticks))
    });
    Ok(format!(
        "Today's race, {}, is a {}: {ssh_command} daily\n{times}{yesterday}",
        day.date,
        course.kind.name()
    ))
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

pub(super) async fn read<T: Send + 'static>(
    server: &ServerState,
    query: impl FnOnce(&Store) -> Result<T, StoreError> + Send + 'static,
) -> Result<T, EndReason> {
    server.store_thread.read(query).await.map_err(|_| EndReason::InternalError)?.map_err(|error| {
        tracing::error!(%error, "cannot read the logbook");
        EndReason::InternalError
    })
}
