//! Who is connected, and where each of them is flying.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::mpsc::UnboundedSender;

use super::door::Event;
use crate::store::Identity;
use crate::ui::Peer;

/// Connections that may be logging in at once.
const LOBBY: usize = 128;

#[derive(Default)]
pub(super) struct Roster(Mutex<Seats>);

#[derive(Default)]
struct Seats {
    taken: HashMap<u64, Occupant>,
    issued: u64,
}

struct Occupant {
    network: IpAddr,
    player: Option<(Identity, UnboundedSender<Event>)>,
    /// With the seed.
    whereabouts: Option<(u64, Peer)>,
}

/// A connection's place on the roster, which it keeps until this is dropped.
pub(super) struct Seat<'a> {
    roster: &'a Roster,
    number: u64,
}

impl Roster {
    /// `None` if the lobby is full.
    pub(super) fn enter(&self, from: IpAddr) -> Option<Seat<'_>> {
        /// One subscriber to IPv6 has at least this many addresses.
        const SUBSCRIBER: u128 = u64::MAX as u128;
        let network = match from.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & !SUBSCRIBER).into(),
            address => address,
        };
        let mut seats = self.seats();
        (seats.taken.len() - seats.players() < LOBBY).then(|| {
            seats.issued += 1;
            let number = seats.issued;
            seats.taken.insert(number, Occupant { network, player: None, whereabouts: None });
            Seat { roster: self, number }
        })
    }

    pub(super) fn players(&self) -> usize {
        self.seats().players()
    }

    fn seats(&self) -> MutexGuard<'_, Seats> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Seats {
    fn players(&self) -> usize {
        self.taken.values().filter(|occupant| occupant.player.is_some()).count()
    }
}

impl Seat<'_> {
    /// How many connections there are from its address, itself included.
    pub(super) fn neighbours(&self) -> usize {
        let seats = self.roster.seats();
        let network = seats.taken[&self.number].network;
        seats.taken.values().filter(|occupant| occupant.network == network).count()
    }

    /// Becomes a player, unless there are already the `most`. Gives the same pilot's other games.
    pub(super) fn play(
        &self,
        identity: &Identity,
        events: UnboundedSender<Event>,
        most: usize,
    ) -> Option<Vec<UnboundedSender<Event>>> {
        let mut seats = self.roster.seats();
        let players = seats.taken.values().filter_map(|occupant| occupant.player.as_ref());
        let own = players.filter(|(other, _)| other == identity && *identity != Identity::Guest);
        let own = own.map(|(_, events)| events.clone()).collect();
        (seats.players() < most).then_some(())?;
        seats.taken.get_mut(&self.number)?.player = Some((identity.clone(), events));
        Some(own)
    }

    pub(super) fn report(&self, seed: u64, peer: Peer) {
        if let Some(occupant) = self.roster.seats().taken.get_mut(&self.number) {
            occupant.whereabouts = Some((seed, peer));
        }
    }

    /// Everyone else in a seed, in the order in which they came.
    pub(super) fn peers(&self, seed: u64) -> Vec<Peer> {
        let seats = self.roster.seats();
        let others = seats.taken.iter().filter(|(number, _)| **number != self.number);
        let mut peers: Vec<_> = others
            .filter_map(|(number, occupant)| {
                Some((number, occupant.whereabouts.as_ref().filter(|(theirs, _)| *theirs == seed)?))
            })
            .collect();
        peers.sort_by_key(|(number, _)| **number);
        peers.into_iter().map(|(_, (_, peer))| peer.clone()).collect()
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.roster.seats().taken.remove(&self.number);
    }
}
