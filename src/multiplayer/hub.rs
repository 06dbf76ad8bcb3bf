//! The one place that all of a server's games share. It keeps their presences and wings, and passes messages on.

use std::collections::HashMap;
use std::sync::Arc;

use super::chat::NETWORK_SPEECH_LIMIT;
use super::seat::{Seat, SeatId};
use super::{Applicant, Audience, Badge, Message, Pilot, PilotId, Presence, Speech};
use crate::math::RateLimiter;
use crate::text::Name;

/// A leader whose flight has been stopped for this long gives way to a member who is flying.
const MAX_LEADER_STOP_S: f64 = 5.0;

pub(crate) struct Hub {
    is_chat_on: bool,
    /// In the order of arrival.
    seats: Vec<Seat>,
    /// Each has at least two members, and its leader first.
    wings: Vec<Vec<PilotId>>,
    /// Of each network that has spoken lately.
    network_speech_limits: HashMap<String, RateLimiter>,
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
    /// The other pilots in every seed, in the order of arrival, apart from those whom this one may not know of.
    pub(crate) pilots: Vec<Pilot>,
    /// The ids of those, so that a game can drop whatever still leads to one.
    pub(crate) hidden: Vec<PilotId>,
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
            last_id: 0,
        }
    }

    /// A key is one pilot. Its newest game takes the place of any other, in its wing too, unless it has come to watch.
    pub(crate) fn admit(&mut self, applicant: Applicant) -> SeatId {
        self.last_id += 1;
        let (id, is_watching) = (SeatId(self.last_id), applicant.is_watching);
        let badge = Badge::issue(PilotId(self.last_id), &applicant, &self.badges_apart_from(id));
        let mut seat = Seat::new(id, badge, applicant);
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
        id
    }

    pub(crate) fn remove(&mut self, id: SeatId) {
        let Some(index) = self.seats.iter().position(|seat| seat.id == id) else { return };
        let gone = self.seats.remove(index);
        self.leave_wing(gone.badge.id);
        let spares = self.seats.iter_mut().filter(|seat| seat.has_key_of(&gone) && !gone.is_spare);
        if let Some(newest) = spares.max_by_key(|seat| seat.id.0) {
            newest.is_spare = false;
        }
    }

    /// The pilots whom anyone may know of.
    pub(crate) fn listed(&self) -> impl Iterator<Item = Pilot> {
        self.seats.iter().filter(|seat| seat.is_shown_to(None, &[])).filter_map(Seat::pilot)
    }

    /// The listed pilot whom a typed name means.
    pub(crate) fn find(&self, name: &str) -> Option<Pilot> {
        let fitting = self.listed().filter_map(|pilot| Some((pilot.badge.misfit(name)?, pilot)));
        fitting.min_by_key(|(misfit, _)| *misfit).map(|(_, pilot)| pilot)
    }

    /// Returns `None` for a game that has been removed.
    pub(crate) fn view(&mut self, id: SeatId) -> Option<ServerView> {
        let own = self.seats.iter_mut().find(|seat| seat.id == id)?;
        let (messages, pilot) = (own.unread.drain(..).collect(), own.badge.id);
        let (own, wing) = (self.seat(pilot)?, self.wing_of(pilot));
        let (mut pilots, mut hidden) = (Vec::with_capacity(self.seats.len()), Vec::new());
        for seat in self.seats.iter().filter(|seat| seat.id != id) {
            if seat.is_shown_to(Some(own), wing) {
                pilots.extend(seat.pilot());
            } else {
                hidden.push(seat.badge.id);
            }
        }
        Some(ServerView {
            badge: Arc::clone(&own.badge),
            pilots,
            hidden,
            is_hidden: own.is_hidden,
            is_spare: own.is_spare,
            wing: wing.to_vec(),
            has_joined: own.has_joined,
            messages,
            is_chat_on: self.is_chat_on,
        })
    }

    /// Returns the lines that were passed on, for the operator's log.
    pub(crate) fn publish(
        &mut self,
        id: SeatId,
        mut presence: Presence,
        requests: Vec<Request>,
    ) -> Vec<(Audience, Name)> {
        let mut spoken = Vec::new();
        let Some(seat) = self.seats.iter_mut().find(|seat| seat.id == id) else { return spoken };
        let id = seat.badge.id;
        presence.jumps = presence.jumps.wrapping_add(seat.earlier_jumps);
        let has_changed_seed = seat.presence.as_ref().is_some_and(|old| old.seed != presence.seed);
        let (server_time, is_running) = (presence.ship.server_time, presence.ship.warp > 0);
        if is_running || seat.presence.is_none() {
            seat.ran_at = server_time;
        }
        let followed = presence.formation.map(|formation| formation.leader);
        seat.presence = Some(Arc::new(presence));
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
                    self.seat_mut(other).into_iter().for_each(|seat| seat.ran_at = server_time);
                }
                Request::LeaveWing => self.leave_wing(id),
                Request::SetHidden(is_hidden) => self.set_hidden(id, is_hidden),
                Request::Rename(name) => self.rename(id, &name),
                Request::Speak(to, speech) => {
                    match (self.speak(id, to, &speech, server_time), speech) {
                        (Ok(()), Speech::Line(line)) => spoken.push((to, line)),
                        (Ok(()), Speech::Ping(_)) => {}
                        (Err(reason), _) => self
                            .seat_mut(id)
                            .into_iter()
                            .for_each(|seat| seat.deliver(Message::Refused(reason))),
                    }
                }
            }
        }
        spoken
    }

    /// Call this for a pilot whose flight is running. The one whom the others joined leads whenever they are flying. A
    /// leader who is stopped gives way, and so does one who follows a member.
    fn choose_leader(&mut self, id: PilotId, followed: Option<PilotId>, server_time: f64) {
        let Some(&leader) = self.wing_of(id).first() else { return };
        let followed = followed.filter(|followed| self.wing_of(id).contains(followed));
        let is_stopped =
            |id| self.seat(id).is_none_or(|seat| server_time - seat.ran_at > MAX_LEADER_STOP_S);
        let has_joined = followed.is_some() || self.seat(id).is_some_and(|seat| seat.has_joined);
        let leader = match followed {
            Some(followed) if leader == id && !is_stopped(followed) => followed,
            _ if !has_joined || is_stopped(leader) => id,
            _ => leader,
        };
        self.seat_mut(id).into_iter().for_each(|seat| seat.has_joined = has_joined);
        if let Some(wing) = self.wings.iter_mut().find(|wing| wing.contains(&id)) {
            wing.sort_by_key(|&member| member != leader);
        }
    }

    fn join_wing(&mut self, id: PilotId, other: PilotId) {
        let is_spare = self.seat(id).is_none_or(|seat| seat.is_spare);
        if is_spare
            || self.wing_of(id).contains(&other)
            || self.listed().all(|pilot| pilot.badge.id != other)
        {
            return;
        }
        self.leave_wing(id);
        match self.wings.iter_mut().find(|wing| wing.contains(&other)) {
            Some(wing) => wing.push(id),
            None => {
                self.wings.push(vec![other, id]);
                self.seat_mut(other).into_iter().for_each(|seat| seat.has_joined = false);
            }
        }
        self.seat_mut(id).into_iter().for_each(|seat| seat.has_joined = true);
    }

    fn leave_wing(&mut self, id: PilotId) {
        self.wings.retain_mut(|wing| {
            wing.retain(|&member| member != id);
            wing.len() > 1
        });
    }

    /// This holds for every game of the pilot's key.
    fn set_hidden(&mut self, id: PilotId, is_hidden: bool) {
        let Some(own) = self.seat(id) else { return };
        let games = self.seats.iter().filter(|seat| seat.id == own.id || seat.has_key_of(own));
        for game in Vec::from_iter(games.map(|seat| seat.badge.id)) {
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
        }
    }

    /// A line passes only between pilots who are listed to each other.
    fn speak(
        &mut self,
        id: PilotId,
        to: Audience,
        speech: &Speech,
        server_time: f64,
    ) -> Result<(), &'static str> {
        let Some((own, presence)) =
            self.seat(id).and_then(|seat| Some((seat, seat.presence.as_ref()?)))
        else {
            return Ok(());
        };
        let wing = self.wing_of(id);
        if !self.is_chat_on && matches!(speech, Speech::Line(_)) {
            return Err("Chat is off on this server");
        } else if own.is_spare {
            return Err("Not sent: your other connection speaks for you");
        } else if own.is_hidden && (to == Audience::All || wing.is_empty()) {
            return Err("Not sent: while you hide, only your wing can hear you");
        }
        let is_nearby = |other: &Presence| {
            other.seed == presence.seed && other.ship.frame.is_near(&presence.ship.frame)
        };
        let hears = |seat: &&Seat| {
            let is_in_wing = seat.id == own.id || wing.contains(&seat.badge.id);
            let is_addressed = match to {
                Audience::Wing => is_in_wing,
                Audience::Nearby => is_in_wing || seat.presence.as_deref().is_some_and(is_nearby),
                Audience::All => true,
            };
            is_addressed
                && seat.is_shown_to(Some(own), wing)
                && own.is_shown_to(Some(seat), self.wing_of(seat.badge.id))
        };
        let hearers = Vec::from_iter(self.seats.iter().filter(hears).map(|seat| seat.id));
        let message = Message::Spoken { from: Arc::clone(&own.badge), to, speech: speech.clone() };
        self.spend_on_speech(id, server_time)
            .ok_or("Not sent: too much, too fast. Wait a moment")?;
        for seat in self.seats.iter_mut().filter(|seat| hearers.contains(&seat.id)) {
            seat.deliver(message.clone());
        }
        Ok(())
    }

    /// Spends nothing unless both the pilot's limit and their network's allow it.
    fn spend_on_speech(&mut self, id: PilotId, server_time: f64) -> Option<()> {
        let seat = self.seats.iter_mut().find(|seat| seat.badge.id == id)?;
        self.network_speech_limits.retain(|_, limit| !limit.is_idle(server_time));
        let network_limit =
            self.network_speech_limits.entry(seat.network.clone()).or_insert(NETWORK_SPEECH_LIMIT);
        let spend = |limit: RateLimiter| limit.after_spending(1.0, server_time);
        (seat.speech_limit, *network_limit) = (spend(seat.speech_limit)?, spend(*network_limit)?);
        Some(())
    }

    fn badges_apart_from(&self, id: SeatId) -> Vec<&Badge> {
        self.seats.iter().filter(|seat| seat.id != id).map(|seat| &*seat.badge).collect()
    }

    fn wing_of(&self, id: PilotId) -> &[PilotId] {
        self.wings.iter().find(|wing| wing.contains(&id)).map_or(&[], Vec::as_slice)
    }

    fn seat(&self, id: PilotId) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.badge.id == id)
    }

    fn seat_mut(&mut self, id: PilotId) -> Option<&mut Seat> {
        self.seats.iter_mut().find(|seat| seat.badge.id == id)
    }
}
