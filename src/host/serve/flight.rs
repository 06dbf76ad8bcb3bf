//! A visitor's game from start to end, as the waiting thread sees it.

use std::time::{Duration, Instant};

use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;
use tokio::time::{sleep_until, timeout};
use tracing::Span;

use super::door::{Event, Visitor};
use super::roster::Seat;
use super::turns::{Itinerary, Player, Start};
use super::{Server, modes};
use crate::term::{Decoder, Input};

/// How long a pilot's older game is given to save, and a terminal to take its last bytes and answer.
const PATIENCE: Duration = Duration::from_millis(1500);

/// Why a game is over, in words for the player and the log.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Ending {
    #[error("quit")]
    Quit,
    #[error("the connection closed")]
    Gone,
    #[error("playing needs a terminal; connect with `ssh -t`")]
    NoTerminal,
    #[error("the server is full, with {0} players; try again later")]
    Full(usize),
    #[error("{0}")]
    Place(String),
    #[error("no key was pressed for {0} s")]
    Idle(u64),
    #[error("more input came than this server allows")]
    Flood,
    #[error("the server is closing")]
    Closing,
    #[error("the game failed, and the server's log says why")]
    Fault,
}

pub(super) async fn fly(
    server: &Server,
    seat: &Seat<'_>,
    visitor: &Visitor,
    own: UnboundedSender<Event>,
    events: &mut UnboundedReceiver<Event>,
) -> Ending {
    let player = match board(server, seat, visitor, own).await {
        Ok(player) => player,
        Err(ending) => return ending,
    };
    // It holds one frame while the last is being written, and no more however the client stalls.
    let (frames, mut to_write) = mpsc::channel::<Vec<u8>>(1);
    let mut writing = std::pin::pin!(async {
        visitor.channel.data_bytes(modes::enter()).await?;
        while let Some(bytes) = to_write.recv().await {
            visitor.channel.data_bytes(bytes).await?;
        }
        visitor.channel.data_bytes(modes::leave()).await
    });
    let ending = {
        let mut playing = std::pin::pin!(play(server, seat, player, events, frames));
        tokio::select! {
            biased;
            ending = &mut playing => ending,
            _ = &mut writing => return playing.await,
        }
    };
    if ending != Ending::Gone {
        let _ = timeout(PATIENCE, async { tokio::join!(writing, drain(events)) }).await;
    }
    ending
}

async fn board(
    server: &Server,
    seat: &Seat<'_>,
    visitor: &Visitor,
    own: UnboundedSender<Event>,
) -> Result<Box<Player>, Ending> {
    let window = visitor.window.ok_or(Ending::NoTerminal)?;
    let (itinerary, most) = (Itinerary::new(&visitor.command)?, server.limits.max_players);
    let older_games = seat.play(&visitor.identity, own, most).ok_or(Ending::Full(most))?;
    for game in older_games.iter().filter(|_| itinerary == Itinerary::Resume) {
        let (saving, saved) = oneshot::channel();
        let _ = game.send(Event::HandOver(server.seed, saving));
        let _ = timeout(PATIENCE, saved).await;
    }
    let seed = itinerary.seed(server.seed);
    let enrolment =
        server.clerk.enrol(visitor.identity.clone(), visitor.call_sign.clone(), seed).await;
    let (desk, dossier) = enrolment.map_err(|_| Ending::Fault)?.map_err(|error| {
        tracing::error!(%error, "cannot enrol");
        Ending::Fault
    })?;
    let (call_sign, variables) = (visitor.call_sign.clone(), visitor.variables.clone());
    let start = Start {
        itinerary,
        seed,
        call_sign,
        variables,
        window,
        desk,
        dossier,
        limits: server.limits,
    };
    in_the_pool(|| Player::new(start).map(Box::new)).await?
}

/// Takes turns until the game ends, which it does saved.
async fn play(
    server: &Server,
    seat: &Seat<'_>,
    mut player: Box<Player>,
    events: &mut UnboundedReceiver<Event>,
    frames: mpsc::Sender<Vec<u8>>,
) -> Ending {
    loop {
        tokio::select! {
            biased;
            () = server.closing() => return player.leave(Ending::Closing),
            () = sleep_until(player.next_turn.into()) => {}
        }
        player.take_in(std::iter::from_fn(|| events.try_recv().ok()));
        if frames.is_closed() {
            player.take_in([Event::Closed].into_iter());
        }
        let seed = player.report(|seed, peer| seat.report(seed, peer));
        player.meet(|| seat.peers(seed));

        let has_room = frames.capacity() > 0;
        let turn = in_the_pool(move || (player.turn(has_room), player)).await;
        player = match turn {
            Ok((Ok(bytes), player)) => {
                (!bytes.is_empty()).then(|| frames.try_send(bytes));
                player
            }
            Ok((Err(ending), player)) => return player.leave(ending),
            Err(ending) => return ending,
        };
    }
}

/// Waits its turn for a core. A panic there is only this game's fault.
async fn in_the_pool<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Ending> {
    let span = Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work)).await.map_err(|_| Ending::Fault)
}

/// Reads up to the reply to the query that ends [`modes::leave`].
async fn drain(events: &mut UnboundedReceiver<Event>) {
    let (mut decoder, began) = (Decoder::default(), Instant::now());
    while let Some(event) = events.recv().await {
        if matches!(event, Event::Bytes(bytes, _) if decoder.feed(&bytes, began.elapsed()).contains(&Input::Attributes))
        {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_one_turn_leaves_the_pool_to_the_others() {
        let runtime =
            tokio::runtime::Builder::new_current_thread().max_blocking_threads(1).build().unwrap();
        let turns = runtime.block_on(async {
            tokio::join!(in_the_pool(|| panic!("on purpose")), in_the_pool(|| 7))
        });
        assert_eq!(turns, (Err::<(), _>(Ending::Fault), Ok(7)));
    }
}
