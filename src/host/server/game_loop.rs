//! Runs one player's game from start to end on a networking thread: loads it, schedules its turns
//! on the thread pool, and writes its frames to the client.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::{oneshot, watch};
use tokio::time::{sleep, sleep_until, timeout};
use tracing::Span;

use super::client_event::{ClientEvent, RESTORE_TIMEOUT, discard_input};
use super::doctor;
use super::end_reason::EndReason;
use super::player_game::{PlayerGame, PlayerSetup};
use super::player_meter::PlayerMeter;
use super::queries;
use super::roster::{GameRecord, RosterEntry};
use super::shared_state::ServerState;
use super::ssh_handler::GameRequest;
use super::start_command::{Command, StartCommand};
use crate::display::Window;
use crate::game::Start;
use crate::host::storage::StoreClient;
use crate::host::terminal_modes::{self, TerminalChanges};
use crate::logbook::{Admission, PilotData};
use crate::multiplayer::Applicant;
use crate::store::{Identity, Login, StoreError};

/// How long a pilot's older game is given to save before the new one loads the flight.
const HAND_OVER_TIMEOUT: Duration = Duration::from_millis(1500);
/// The pause between attempts to log in while the logbook is locked.
const LOGIN_RETRY_DELAY: Duration = Duration::from_secs(2);

/// Answers a query, or plays the requested game and restores the client's terminal afterwards. `event_sender` feeds
/// `events`, and goes on the roster so that a newer game of the same pilot can reach this one.
pub(super) async fn run(
    server: &ServerState,
    entry: &RosterEntry<'_>,
    (request, command): (&GameRequest, Command),
    ssh_command: &str,
    event_sender: UnboundedSender<ClientEvent>,
    events: &mut UnboundedReceiver<ClientEvent>,
) -> EndReason {
    let command = match command {
        Command::Play(command) => command,
        Command::Ask(query) => {
            let answer = async {
                let games = take_place(server, entry, request, event_sender)?;
                queries::answer(
                    server,
                    request,
                    ssh_command,
                    query,
                    login(server, entry, request, server.seed),
                    &games,
                )
                .await
            };
            return answer.await.err().unwrap_or(EndReason::Quit);
        }
        Command::Doctor => {
            let report = async {
                take_place(server, entry, request, event_sender)?;
                let login =
                    Login { may_register: false, ..login(server, entry, request, server.seed) };
                let (_, (_, pilot)) = log_in(server, request, login.clone(), false).await?;
                match pilot.admission {
                    Admission::Banned => Err(banned(server, login).await),
                    _ => doctor::report(request, &pilot.settings, events).await,
                }
            };
            let outcome = timeout(server.limits.login_time, report).await;
            return outcome.map_or(EndReason::Disconnected, |outcome| {
                outcome.err().unwrap_or(EndReason::Quit)
            });
        }
    };
    let player =
        match load_game(server, entry, (request, command), ssh_command, event_sender, events).await
        {
            Ok(player) => player,
            Err(reason) => return reason,
        };
    // The queue holds one frame while the previous one is being written, so a stalled client uses
    // no more memory than that.
    let (frames, mut to_write) = mpsc::channel::<Vec<u8>>(1);
    let (set_changes, terminal_changes) = watch::channel(TerminalChanges::default());
    let mut writing = std::pin::pin!(async {
        request.channel.data_bytes(terminal_modes::remote_setup()).await?;
        while let Some(bytes) = to_write.recv().await {
            request.channel.data_bytes(bytes).await?;
        }
        let restore = terminal_modes::remote_restore(*terminal_changes.borrow());
        request.channel.data_bytes(restore).await
    });
    let reason = {
        let mut playing = std::pin::pin!(run_turns(
            server,
            entry,
            (player, login(server, entry, request, server.seed)),
            events,
            frames,
            set_changes
        ));
        tokio::select! {
            biased;
            reason = &mut playing => reason,
            _ = &mut writing => return playing.await,
        }
    };
    if reason != EndReason::Disconnected {
        let discarding = discard_input(events, *terminal_changes.borrow());
        let _ = timeout(RESTORE_TIMEOUT, async { tokio::join!(writing, discarding) }).await;
    }
    reason
}

/// Counts the connection as a player, and returns the event queues of the same pilot's other games.
fn take_place(
    server: &ServerState,
    entry: &RosterEntry<'_>,
    request: &GameRequest,
    event_sender: UnboundedSender<ClientEvent>,
) -> Result<Vec<UnboundedSender<ClientEvent>>, EndReason> {
    let max_players = server.limits.max_players;
    entry
        .start_playing(&request.identity, event_sender, max_players)
        .ok_or(EndReason::ServerFull(max_players))
}

fn login(server: &ServerState, entry: &RosterEntry<'_>, request: &GameRequest, seed: u64) -> Login {
    Login {
        identity: request.identity.clone(),
        call_sign: request.call_sign.clone(),
        network: Some(entry.network().to_string()),
        seed,
        may_register: true,
        max_pilots: server.limits.max_pilots,
    }
}

/// Joins the roster as a player, loads the pilot's data, and creates the game.
async fn load_game(
    server: &ServerState,
    entry: &RosterEntry<'_>,
    (request, command): (&GameRequest, StartCommand),
    ssh_command: &str,
    event_sender: UnboundedSender<ClientEvent>,
    events: &mut UnboundedReceiver<ClientEvent>,
) -> Result<Box<PlayerGame>, EndReason> {
    let mut window = request.terminal()?;
    let older_games = take_place(server, entry, request, event_sender)?;
    for game in older_games.iter().filter(|_| command == StartCommand::RESUME) {
        let (saved_sender, saved) = oneshot::channel();
        let _ = game.send(ClientEvent::HandOver(saved_sender));
        let _ = timeout(HAND_OVER_TIMEOUT, saved).await;
    }
    let is_only_a_show = matches!(command, StartCommand::Tour | StartCommand::Wander);
    let login = Login {
        may_register: !is_only_a_show,
        ..login(server, entry, request, command.seed(server.seed))
    };
    let (seed, (store, pilot_data)) = tokio::select! {
        biased;
        login = log_in(server, request, login.clone(), command == StartCommand::RESUME) => login?,
        reason = wait_for_giving_up(server, events, &mut window) => return Err(reason),
    };
    if pilot_data.admission == Admission::Banned {
        return Err(banned(server, login).await);
    }
    let key = match (&request.identity, pilot_data.admission) {
        (Identity::Key(key), Admission::Full) => Some(key.clone()),
        _ => None,
    };
    let has_key = key.is_some() && !is_only_a_show;
    let applicant = Applicant {
        call_sign: pilot_data.call_sign.clone(),
        key,
        network: entry.network().to_string(),
        is_hidden: pilot_data.is_hidden,
        is_watching: matches!(command, StartCommand::Pilot { start: Start::Watch(_), .. }),
        former_wing: pilot_data
            .interruption
            .as_ref()
            .filter(|_| command == StartCommand::RESUME)
            .and_then(|interruption| interruption.wing),
    };
    let (seat, meter) = (
        (!is_only_a_show).then(|| server.hub.admit(applicant)),
        PlayerMeter::new(server.counters.clone()),
    );
    entry.note_game(GameRecord {
        call_sign: pilot_data.call_sign.clone(),
        seat: seat.as_ref().map(|seat| seat.id),
        started: Instant::now(),
        pace: meter.pace.clone(),
    });
    let setup = PlayerSetup {
        seat,
        meter,
        front_desk: Arc::clone(&server.front_desk),
        is_guest: request.identity == Identity::Guest,
        has_key,
        command,
        seed,
        ssh_command: ssh_command.into(),
        environment: request.environment.clone(),
        window,
        store,
        pilot_data,
        limits: server.limits,
    };
    run_in_pool(|| PlayerGame::new(setup).map(Box::new)).await?
}

async fn banned(server: &ServerState, login: Login) -> EndReason {
    let terms = queries::read(server, move |store| store.ban_of(&login)).await;
    EndReason::Banned(terms.ok().flatten().unwrap_or_default())
}

/// Loads the pilot's data, and returns it with its seed. A pilot who `resumes` does so in the seed that they were last saved
/// in. While another program has locked the logbook, it says so and waits.
async fn log_in(
    server: &ServerState,
    request: &GameRequest,
    login: Login,
    resumes: bool,
) -> Result<(u64, (StoreClient, PilotData)), EndReason> {
    const MESSAGE: &str = "paledot: the logbook is locked. Waiting for it; Ctrl-C gives up.\r\n";
    let mut has_said = false;
    loop {
        let identity = login.identity.clone();
        let last_seed = server.store_thread.read(move |store| store.last_seed(&identity));
        let outcome = match last_seed.await.map_err(|_| EndReason::InternalError)? {
            Ok(last_seed) => {
                let seed = last_seed.filter(|_| resumes).unwrap_or(login.seed);
                let loaded = server.store_thread.log_in(Login { seed, ..login.clone() });
                loaded.await.map_err(|_| EndReason::InternalError)?.map(|loaded| (seed, loaded))
            }
            Err(error) => Err(error),
        };
        match outcome {
            Ok(loaded) => return Ok(loaded),
            Err(StoreError::Locked(_)) => {
                if !std::mem::replace(&mut has_said, true) {
                    request
                        .channel
                        .data_bytes(MESSAGE)
                        .await
                        .map_err(|_| EndReason::Disconnected)?;
                }
                sleep(LOGIN_RETRY_DELAY).await;
            }
            Err(error) => {
                tracing::error!(%error, "cannot register the pilot");
                return Err(EndReason::InternalError);
            }
        }
    }
}

/// Completes when a player who is waiting for the logbook leaves or must leave. Keys that come before
/// any wait could have been announced are left for the game.
async fn wait_for_giving_up(
    server: &ServerState,
    events: &mut UnboundedReceiver<ClientEvent>,
    window: &mut Window,
) -> EndReason {
    const CTRL_C: u8 = 3;
    let leaving = async {
        sleep(LOGIN_RETRY_DELAY).await;
        loop {
            match events.recv().await {
                Some(ClientEvent::Bytes(bytes, _)) if bytes.contains(&CTRL_C) => {
                    return EndReason::Quit;
                }
                Some(ClientEvent::Resized(resized)) => *window = resized,
                Some(ClientEvent::TooMuchInput) => return EndReason::TooMuchInput,
                Some(ClientEvent::Kicked(reason)) => return EndReason::Kicked(reason),
                Some(ClientEvent::Closed) | None => return EndReason::Disconnected,
                Some(
                    ClientEvent::Bytes(..)
                    | ClientEvent::OutputRead
                    | ClientEvent::Announcement(_)
                    | ClientEvent::ClosingIn(_)
                    | ClientEvent::HandOver(_)
                    | ClientEvent::SendTrack(_),
                ) => {}
            }
        }
    };
    let idle_time = server.limits.idle_time;
    tokio::select! {
        reason = timeout(idle_time, leaving) => reason.unwrap_or(EndReason::Idle(idle_time.as_secs())),
        () = server.closing() => EndReason::ServerClosing,
    }
}

/// Runs turns until the game ends, and saves it then.
async fn run_turns(
    server: &ServerState,
    entry: &RosterEntry<'_>,
    (mut player, login): (Box<PlayerGame>, Login),
    events: &mut UnboundedReceiver<ClientEvent>,
    frames: mpsc::Sender<Vec<u8>>,
    terminal_changes: watch::Sender<TerminalChanges>,
) -> EndReason {
    loop {
        tokio::select! {
            biased;
            () = server.closing() => return player.finish(EndReason::ServerClosing),
            () = sleep_until(player.next_turn.into()) => {}
            Some(event) = events.recv(), if player.is_resting() => {
                player.queue_events([event].into_iter());
                continue;
            }
        }
        player.queue_events(std::iter::from_fn(|| events.try_recv().ok()));
        if frames.is_closed() {
            player.queue_events([ClientEvent::Closed].into_iter());
        }

        let has_room = frames.capacity() > 0;
        let turn = run_in_pool(move || (player.run_turn(has_room), player)).await;
        if let Ok((_, player)) = &turn {
            terminal_changes.send_replace(player.terminal_changes());
        }
        player = match turn {
            Ok((Ok(bytes), player)) => {
                if !bytes.is_empty() {
                    let _ = frames.try_send(bytes);
                }
                player
            }
            Ok((Err(reason), player)) => return player.finish(reason),
            Err(reason) => return reason,
        };
        if player.is_banned() {
            player.save();
            drop(player);
            return banned(server, login).await;
        }
        if player.is_idle()
            && (!player.is_onlooker() || entry.make_way_if_full(server.limits.max_players))
        {
            return player.finish(EndReason::Idle(server.limits.idle_time.as_secs()));
        }
        if let Some(seed) = player.wanted_seed.take() {
            player.save();
            match server.store_thread.log_in(Login { seed, ..login.clone() }).await {
                Ok(loaded) => player.resume_in(seed, loaded),
                Err(_) => return player.finish(EndReason::InternalError),
            }
        }
    }
}

/// Runs `work` on the thread pool when a core is free. A panic there becomes an error for this game
/// alone.
async fn run_in_pool<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, EndReason> {
    let span = Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work))
        .await
        .map_err(|_| EndReason::InternalError)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_one_turn_does_not_affect_other_turns() {
        let runtime =
            tokio::runtime::Builder::new_current_thread().max_blocking_threads(1).build().unwrap();
        let turns = runtime.block_on(async {
            tokio::join!(run_in_pool(|| panic!("on purpose")), run_in_pool(|| 7))
        });
        assert_eq!(turns, (Err::<(), _>(EndReason::InternalError), Ok(7)));
    }
}
