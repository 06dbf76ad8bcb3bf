//! The one place that all of a server's games share. It keeps their presences and wings, and passes messages on.

mod speech;
mod wings;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::roll::{KnownPilots, Roll};
use super::seat::{Seat, SeatId};
use super::{
    Applicant, Audience, Badge, LeftShip, Message, ParkingLot, Pilot, PilotId, Presence, Speech,
};
use crate::math::RateLimiter;
use crate::text::Name;

pub(crate) struct Hub {
    is_chat_on: bool,
    /// In the order of arrival.
    seats: Vec<Seat>,
    /// Each has at least two members, and its leader first.
    wings: Vec<Vec<PilotId>>,
    /// Of each network that has spoken lately.
    network_speech_limits: HashMap<String, RateLimiter>,
    /// The speakers and networks that the operator has muted.
    muted: HashSet<String>,
    /// `None` if a pilot has come, gone or hidden since the roll was made.
    roll: Option<Arc<Roll>>,
    /// How many presences have been published since then.
    roll_age: usize,
    roll_edition: u64,
    parking: Arc<ParkingLot>,
    /// The keys that have hidden since the server started. The store may not have been able to write that.
    hidden_keys: HashSet<String>,
    last_id: u64,
}

pub(crate) enum Request {
    JoinWing(PilotId),
    LeaveWing,
    Speak(Audience, Speech),
    /// A pilot who hides leaves their wing.
    SetHidden(bool),
    /// The store has given the pilot another call sign.
    Rename(Name),
}

/// The server as one game sees it.
pub(crate) struct ServerView {
    pub(crate) badge: Arc<Badge>,
    pub(crate) pilots: KnownPilots,
    pub(crate) parking: Arc<ParkingLot>,
    pub(crate) is_hidden: bool,
    /// Whether the others see another game of the same key in place of this one.
    pub(crate) is_spare: bool,
    /// The members of the pilot's wing, with its leader first. It is empty if they are in none.
    pub(crate) wing: Vec<PilotId>,
    /// Whether the pilot chose to be in that wing. Nobody leads a pilot who did not.
    pub(crate) has_joined: bool,
    /// Those that have come since the last view.
    pub(crate) messages: Vec<Message>,
    pub(crate) is_chat_on: bool,
}

impl Hub {
    pub(crate) fn new(is_chat_on: bool) -> Self {
        Self {
            is_chat_on,
            seats: Vec::new(),
            wings: Vec::new(),
            network_speech_limits: HashMap::new(),
            muted: HashSet::new(),
            roll: None,
            roll_age: 0,
            roll_edition: 0,
            parking: Arc::default(),
            hidden_keys: HashSet::new(),
            last_id: 0,
        }
    }

    /// A key is one pilot. Its newest game takes the place of any other, in its wing too, unless it has come to watch.
    pub(crate) fn admit(&mut self, applicant: Applicant) -> SeatId {
        self.last_id += 1;
        let (id, is_watching) = (SeatId(self.last_id), applicant.is_watching);
        let badge = Badge::issue(PilotId(self.last_id), &applicant, &self.badges_apart_from(id));
        let mut seat = Seat::new(id, badge, applicant);
        if seat.badge.is_guest() {
            seat.inherited_mutes = self.muted_guests_of(&seat.network);
        } else {
            Arc::make_mut(&mut self.parking).remove(&seat.badge.speaker);
        }
        if let Some(older) =
            self.seats.iter_mut().find(|older| older.has_key_of(&seat) && !older.is_spare)
        {
            // The store may not have heard yet.
            seat.is_hidden = older.is_hidden;
            if is_watching {
                seat.is_spare = true;
            } else {
                seat.take_place_of(older);
            }
        }
        self.seats.push(seat);
        self.seats.sort_by_key(|seat| seat.badge.id);
        self.roll = None;
        id
    }

    pub(crate) fn remove(&mut self, id: SeatId) {
        let Some(index) = self.index_of(id) else { return };
        let gone = self.seats.remove(index);
        self.roll = None;
        self.leave_wing(gone.badge.id);
        let spares = self.seats.iter_mut().filter(|seat| seat.has_key_of(&gone) && !gone.is_spare);
        if let Some(newest) = spares.max_by_key(|seat| seat.id.0) {
            newest.is_spare = false;
        }
    }

    /// The pilots whom anyone may know of.
    pub(crate) fn listed(&self) -> impl Iterator<Item = Pilot> {
        self.seats.iter().filter(|seat| seat.is_listed()).filter_map(Seat::pilot)
    }

    /// The listed pilot whom a typed name means, or else their parked ship.
    pub(crate) fn find(&self, name: &str) -> Option<Pilot> {
        let flying = self.listed().filter_map(|pilot| Some((pilot.badge.match_rank(name)?, pilot)));
        let best = flying.min_by_key(|(rank, _)| *rank).map(|(_, pilot)| pilot);
        best.or_else(|| {
            self.parking.ships().find(|pilot| pilot.badge.match_rank(name).is_some()).cloned()
        })
    }

    /// What the operator may know of a seat: its badge, and where its pilot is unless they hide.
    pub(crate) fn describe(&self, id: SeatId) -> Option<(Arc<Badge>, Option<String>)> {
        let seat = &self.seats[self.index_of(id)?];
        let presence = seat.presence.as_ref().filter(|_| seat.is_listed());
        Some((Arc::clone(&seat.badge), presence.map(|presence| presence.place.clone())))
    }

    pub(crate) fn parked_count(&self) -> usize {
        self.parking.len()
    }

    /// Parks a ship, unless its pilot is here or hides.
    pub(crate) fn park(&mut self, ship: LeftShip) {
        if !self.keys_with_no_parked_ship().contains(ship.key.as_str()) {
            self.last_id += 1;
            Arc::make_mut(&mut self.parking).park(PilotId(self.last_id), ship);
        }
    }

    /// Does the same for many, in place of all that are parked.
    pub(crate) fn park_only(&mut self, mut ships: Vec<LeftShip>) {
        let left_out = self.keys_with_no_parked_ship();
        ships.retain(|ship| !left_out.contains(ship.key.as_str()));
        self.parking = Arc::new(self.parking.refilled(ships, || {
            self.last_id += 1;
            PilotId(self.last_id)
        }));
    }

    fn keys_with_no_parked_ship(&self) -> HashSet<&str> {
        self.seats
            .iter()
            .map(|seat| &seat.badge.speaker)
            .chain(&self.hidden_keys)
            .map(String::as_str)
            .collect()
    }

    /// Returns `None` for a game that has been removed.
    pub(crate) fn view(&mut self, id: SeatId) -> Option<ServerView> {
        let (index, roll) = (self.index_of(id)?, self.current_roll());
        let messages = self.seats[index].unread.drain(..).collect();
        let own = &self.seats[index];
        let wing = self.wing_of(own.badge.id);
        let candidates = if own.is_spare { &roll.unlisted } else { wing };
        let is_hidden_from_others =
            |seat: &&Seat| seat.id != id && !seat.is_listed() && seat.is_shown_to(own, wing);
        let candidates = candidates.iter().filter_map(|&id| self.seat(id));
        let hidden_from_others =
            candidates.filter(is_hidden_from_others).filter_map(Seat::pilot).collect();
        Some(ServerView {
            badge: Arc::clone(&own.badge),
            pilots: KnownPilots { roll, viewer: own.badge.id, hidden_from_others },
            parking: Arc::clone(&self.parking),
            is_hidden: own.is_hidden,
            is_spare: own.is_spare,
            wing: wing.to_vec(),
            has_joined: own.has_joined,
            messages,
            is_chat_on: self.is_chat_on,
        })
    }

    /// The roll is made again once a small share of the games have published. So a turn pays for only a few of its
    /// pilots, and no presence in it is more than a fraction of a turn out of date.
    fn current_roll(&mut self) -> Arc<Roll> {
        const PILOTS_PER_TURN: usize = 16;
        self.roll_edition += u64::from(self.roll.is_none());
        self.roll.take_if(|_| self.roll_age * PILOTS_PER_TURN >= self.seats.len());
        let roll = self.roll.take().unwrap_or_else(|| {
            let unlisted = self.seats.iter().filter(|seat| !seat.is_listed());
            self.roll_age = 0;
            Arc::new(Roll {
                edition: self.roll_edition,
                unlisted: unlisted.map(|seat| seat.badge.id).collect(),
                listed: self.listed().collect(),
            })
        });
        Arc::clone(self.roll.insert(roll))
    }

    /// Returns the lines that were passed on, for the operator's log.
    pub(crate) fn publish(
        &mut self,
        id: SeatId,
        mut presence: Presence,
        requests: Vec<Request>,
    ) -> Vec<(Audience, Name)> {
        let mut spoken = Vec::new();
        let Some(index) = self.index_of(id) else { return spoken };
        let seat = &mut self.seats[index];
        self.roll_age += 1;
        let id = seat.badge.id;
        presence.jumps = presence.jumps.wrapping_add(seat.earlier_jumps);
        let has_changed_seed = seat.presence.as_ref().is_some_and(|old| old.seed != presence.seed);
        let (server_time, is_running) = (presence.ship.server_time, presence.ship.warp > 0);
        if is_running || seat.presence.is_none() {
            seat.ran_at = server_time;
        }
        let followed = presence.formation.map(|formation| formation.leader);
        let is_first = seat.presence.replace(Arc::new(presence)).is_none();
        let chooses_company = |request: &Request| {
            matches!(request, Request::JoinWing(_) | Request::LeaveWing | Request::SetHidden(true))
        };
        if requests.iter().any(chooses_company) {
            seat.former_wing = None;
        }
        if is_first {
            self.roll = None;
            self.rejoin_wing(id);
        }
        if has_changed_seed {
            self.leave_wing(id);
        }
        if is_running {
            self.choose_leader(id, followed, server_time);
        }
        for request in requests {
            match request {
                Request::JoinWing(other) => {
                    self.join_wing(id, other);
                    // Time in a menu before there was a wing held nobody up.
                    if let Some(seat) = self.seat_mut(other) {
                        seat.ran_at = server_time;
                    }
                }
                Request::LeaveWing => self.leave_wing(id),
                Request::SetHidden(is_hidden) => self.set_hidden(id, is_hidden),
                Request::Rename(name) => self.rename(id, &name),
                Request::Speak(to, speech) => {
                    match (self.speak(id, to, &speech, server_time), speech) {
                        (Ok(()), Speech::Line(line)) => spoken.push((to, line)),
                        (Ok(()), Speech::Ping(_)) => {}
                        (Err(reason), _) => self.seats[index].deliver(Message::Refused(reason)),
                    }
                }
            }
        }
        spoken
    }

    /// This holds for every game of the pilot's key.
    fn set_hidden(&mut self, id: PilotId, is_hidden: bool) {
        let Some(own) = self.seat(id) else { return };
        let games = self.seats.iter().filter(|seat| seat.id == own.id || seat.has_key_of(own));
        let (games, badge) =
            (Vec::from_iter(games.map(|seat| seat.badge.id)), Arc::clone(&own.badge));
        self.roll = None;
        if is_hidden && !badge.is_guest() {
            self.hidden_keys.insert(badge.speaker.clone());
        } else {
            self.hidden_keys.remove(&badge.speaker);
        }
        for game in games {
            if let Some(seat) = self.seat_mut(game) {
                seat.is_hidden = is_hidden;
            }
            if is_hidden {
                self.leave_wing(game);
            }
        }
    }

    fn rename(&mut self, id: PilotId, name: &Name) {
        let badge =
            self.seat(id).map(|own| own.badge.renamed(name, &self.badges_apart_from(own.id)));
        if let Some((seat, badge)) = self.seat_mut(id).zip(badge) {
            seat.badge = Arc::new(badge);
            self.roll = None;
        }
    }

    fn badges_apart_from(&self, id: SeatId) -> Vec<&Badge> {
        self.seats.iter().filter(|seat| seat.id != id).map(|seat| &*seat.badge).collect()
    }

    /// A seat has its pilot's number, unless it has changed places with another game of the same key.
    fn index_of(&self, id: SeatId) -> Option<usize> {
        let usual = self.index_of_pilot(PilotId(id.0)).filter(|&index| self.seats[index].id == id);
        usual.or_else(|| self.seats.iter().position(|seat| seat.id == id))
    }

    fn index_of_pilot(&self, id: PilotId) -> Option<usize> {
        self.seats.binary_search_by_key(&id, |seat| seat.badge.id).ok()
    }

    fn seat(&self, id: PilotId) -> Option<&Seat> {
        self.index_of_pilot(id).map(|index| &self.seats[index])
    }

    fn seat_mut(&mut self, id: PilotId) -> Option<&mut Seat> {
        self.index_of_pilot(id).map(|index| &mut self.seats[index])
    }
}
