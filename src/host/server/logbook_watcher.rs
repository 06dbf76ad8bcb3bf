//! Keeps the hub in step with the logbook: parks the ships of pilots who are away, and passes on the operator's mutes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;
use tokio::time::MissedTickBehavior;

use super::hub_seat::SharedHub;
use crate::host::storage::StoreThread;
use crate::multiplayer::{LeftShip, Presence};
use crate::places::ShareCode;
use crate::store::{HomePlace, SanctionKind, Store, StoreError};
use crate::universe::{Neighbourhood, Universe};

/// How often it looks for other programs' changes, and for bans and mutes that have run out.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct WatcherHandle(UnboundedSender<oneshot::Sender<()>>);

pub(super) struct LogbookWatcher {
    /// The key of each game that ends.
    departures: UnboundedReceiver<String>,
    /// Each is answered once the logbook has been read again.
    rereads: UnboundedReceiver<oneshot::Sender<()>>,
    /// The logbook's data version and its bans, when all the ships were last read.
    last_read: Option<(i64, Vec<String>)>,
    /// For each key, where its ship is and what was made of that. Making it is costly.
    ships: HashMap<String, (ShareCode, Arc<Presence>)>,
}

impl WatcherHandle {
    /// Completes once the hub has what the logbook holds now.
    pub(super) async fn reread(&self) {
        let (done, finished) = oneshot::channel();
        let _ = self.0.send(done);
        let _ = finished.await;
    }
}

impl LogbookWatcher {
    pub(super) fn new(departures: UnboundedReceiver<String>) -> (Self, WatcherHandle) {
        let (sender, rereads) = mpsc::unbounded_channel();
        (
            Self { departures, rereads, last_read: None, ships: HashMap::new() },
            WatcherHandle(sender),
        )
    }

    /// Whatever cannot be read now is read at a later poll.
    pub(super) async fn run(&mut self, store: &StoreThread, hub: &SharedHub) {
        let mut polls = tokio::time::interval(POLL_INTERVAL);
        polls.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                Some(key) = self.departures.recv() => {
                    if self.park(key, store, hub).await.is_none() {
                        self.last_read = None;
                    }
                }
                Some(done) = self.rereads.recv() => {
                    self.poll(store, hub).await;
                    let _ = done.send(());
                }
                _ = polls.tick() => {
                    self.poll(store, hub).await;
                }
            }
        }
    }

    pub(super) async fn poll(&mut self, store: &StoreThread, hub: &SharedHub) -> Option<()> {
        let (version, bans, mutes) = read(store, |store| {
            let who = |kind| {
                Ok::<_, StoreError>(Vec::from_iter(
                    store.sanctions(kind)?.into_iter().map(|sanction| sanction.who),
                ))
            };
            Ok((store.data_version()?, who(SanctionKind::Ban)?, who(SanctionKind::Mute)?))
        })
        .await?;
        hub.lock().set_muted(mutes.into_iter().collect());
        let state = Some((version, bans));
        if self.last_read != state {
            let places = read(store, |store| store.home_places(None)).await?;
            let ships = self.ships_at(places).await?;
            hub.lock().park_only(ships);
            self.last_read = state;
        }
        Some(())
    }

    async fn park(&mut self, key: String, store: &StoreThread, hub: &SharedHub) -> Option<()> {
        let places = read(store, move |store| store.home_places(Some(&key))).await?;
        for ship in self.ships_at(places).await? {
            hub.lock().park(ship);
        }
        Some(())
    }

    async fn ships_at(&mut self, places: Vec<HomePlace>) -> Option<Vec<LeftShip>> {
        let is_new = |home: &&HomePlace| {
            self.ships.get(&home.key).is_none_or(|(place, _)| *place != home.place)
        };
        let moved = Vec::from_iter(places.iter().filter(is_new).cloned());
        self.ships.extend(tokio::task::spawn_blocking(|| locate(moved)).await.ok()?);
        let ship = |HomePlace { key, call_sign, .. }| {
            Some(LeftShip { presence: Arc::clone(&self.ships.get(&key)?.1), key, call_sign })
        };
        Some(places.into_iter().filter_map(ship).collect())
    }
}

/// Takes them sector by sector, since most of the work is loading one.
fn locate(mut homes: Vec<HomePlace>) -> Vec<(String, (ShareCode, Arc<Presence>))> {
    homes.sort_by_key(|home| (home.place.seed(), home.place.sector().0.to_array()));
    let mut loaded: Option<Neighbourhood> = None;
    let locate_one = |HomePlace { key, place, .. }: HomePlace| {
        let neighbourhood =
            match loaded.take().filter(|last| last.universe().seed() == place.seed()) {
                Some(last) if last.sector() == place.sector() => last,
                Some(last) => last.moved_to(place.sector()),
                None => Neighbourhood::new(Arc::new(Universe::new(place.seed())), place.sector()),
            };
        let flight = place.open_in(loaded.insert(neighbourhood).clone());
        (key, (place, Arc::new(Presence::parked(&flight))))
    };
    homes.into_iter().map(locate_one).collect()
}

async fn read<T: Send + 'static>(
    store: &StoreThread,
    query: impl FnOnce(&Store) -> Result<T, StoreError> + Send + 'static,
) -> Option<T> {
    store.read(query).await.ok()?.ok()
}
