//! The list of open connections, by which their numbers are limited and the operator reaches them.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tokio::sync::mpsc::UnboundedSender;

use super::client_event::ClientEvent;
use super::player_meter::SharedPace;
use crate::multiplayer::SeatId;
use crate::store::Identity;
use crate::text::Name;

/// How many connections may be logging in at one time.
const MAX_PENDING_LOGINS: usize = 128;

#[derive(Default)]
pub(super) struct Roster(Mutex<ConnectionTable>);

/// A connection's place on the roster. Dropping this removes the connection.
pub(super) struct RosterEntry<'a> {
    roster: &'a Roster,
    id: u64,
}

#[derive(Default)]
struct ConnectionTable {
    by_id: BTreeMap<u64, ConnectionRecord>,
    last_id: u64,
}

struct ConnectionRecord {
    address: IpAddr,
    /// `None` while the client is logging in.
    player: Option<PlayerHandle>,
}

struct PlayerHandle {
    identity: Identity,
    events: UnboundedSender<ClientEvent>,
    /// A query has none.
    game: Option<GameRecord>,
}

#[derive(Clone)]
pub(super) struct GameRecord {
    /// As it was at the start. A seat has the present one.
    pub(super) call_sign: Name,
    pub(super) seat: Option<SeatId>,
    pub(super) started: Instant,
    pub(super) pace: SharedPace,
}

pub(super) struct RunningGame {
    pub(super) connection: u64,
    pub(super) address: IpAddr,
    pub(super) key: Option<String>,
    pub(super) game: GameRecord,
}

/// A client's IPv4 address, or the /64 prefix of its IPv6 address.
pub(crate) fn network_of(address: IpAddr) -> IpAddr {
    /// One IPv6 subscriber controls at least a /64, so these bits do not tell clients apart.
    const HOST_BITS: u128 = u64::MAX as u128;
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & !HOST_BITS).into(),
        address => address,
    }
}

impl Roster {
    /// Adds a connection. Returns `None` if too many are already logging in.
    pub(super) fn add(&self, from: IpAddr) -> Option<RosterEntry<'_>> {
        let mut table = self.lock();
        if table.by_id.len() - table.players().count() >= MAX_PENDING_LOGINS {
            return None;
        }
        table.last_id += 1;
        let id = table.last_id;
        table.by_id.insert(id, ConnectionRecord { address: from.to_canonical(), player: None });
        Some(RosterEntry { roster: self, id })
    }

    pub(super) fn player_count(&self) -> usize {
        self.lock().players().count()
    }

    pub(super) fn running_games(&self) -> Vec<RunningGame> {
        let running_game = |(&connection, record): (&u64, &ConnectionRecord)| {
            let player = record.player.as_ref()?;
            let key =
                if let Identity::Key(key) = &player.identity { Some(key.clone()) } else { None };
            Some(RunningGame {
                connection,
                address: record.address,
                key,
                game: player.game.clone()?,
            })
        };
        self.lock().by_id.iter().filter_map(running_game).collect()
    }

    /// Sends each player the event, if any, that there is for their connection's id.
    pub(super) fn tell(&self, event_for: impl Fn(u64) -> Option<ClientEvent>) {
        for (&id, record) in &self.lock().by_id {
            if let Some((player, event)) = record.player.as_ref().zip(event_for(id)) {
                let _ = player.events.send(event);
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, ConnectionTable> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConnectionTable {
    fn players(&self) -> impl Iterator<Item = &PlayerHandle> {
        self.by_id.values().filter_map(|record| record.player.as_ref())
    }
}

impl RosterEntry<'_> {
    /// How many connections come from this one's IPv4 address or IPv6 /64 network, including itself.
    pub(super) fn connections_from_address(&self) -> usize {
        let network = self.network();
        let table = self.roster.lock();
        table.by_id.values().filter(|record| network_of(record.address) == network).count()
    }

    /// Marks this connection as a player, and returns the event queues of the same pilot's other
    /// games, with the newest last. Returns `None` if the server is full.
    pub(super) fn start_playing(
        &self,
        identity: &Identity,
        events: UnboundedSender<ClientEvent>,
        max_players: usize,
    ) -> Option<Vec<UnboundedSender<ClientEvent>>> {
        let mut table = self.roster.lock();
        if table.players().count() >= max_players {
            return None;
        }
        let other_games = table
            .players()
            .filter(|player| player.identity == *identity && *identity != Identity::Guest)
            .map(|player| player.events.clone())
            .collect();
        table.by_id.get_mut(&self.id)?.player =
            Some(PlayerHandle { identity: identity.clone(), events, game: None });
        Some(other_games)
    }

    pub(super) fn note_game(&self, game: GameRecord) {
        if let Some(player) =
            self.roster.lock().by_id.get_mut(&self.id).and_then(|record| record.player.as_mut())
        {
            player.game = Some(game);
        }
    }

    /// Gives up this player's place if the server has none to spare, and returns whether it did.
    pub(super) fn make_way_if_full(&self, max_players: usize) -> bool {
        let mut table = self.roster.lock();
        let is_full = table.players().count() >= max_players;
        if let Some(record) = table.by_id.get_mut(&self.id).filter(|_| is_full) {
            record.player = None;
        }
        is_full
    }

    pub(super) fn network(&self) -> IpAddr {
        network_of(self.roster.lock().by_id[&self.id].address)
    }
}

impl Drop for RosterEntry<'_> {
    fn drop(&mut self) {
        self.roster.lock().by_id.remove(&self.id);
    }
}
