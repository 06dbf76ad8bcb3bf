//! The one place that all of a server's games share. It keeps their presences and wings, and passes messages on.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::chat::{NETWORK_SPEECH_LIMIT, PILOT_SPEECH_LIMIT};
use super::{Applicant, Audience, Badge, Message, Pilot, PilotId, Presence, Speech};
use crate::math::RateLimiter;
use crate::text::Name;

/// A leader whose flight has been stopped for this long gives way to a member who is flying.
const MAX_LEADER_STOP_S: f64 = 5.0;
/// A game that is not reading keeps only the latest messages.
const MAX_UNREAD: usize = 32;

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

struct Seat {
    badge: Arc<Badge>,
    network: String,
    /// `None` until the game has started.
    presence: Option<Arc<Presence>>,
    /// Whether the pilot chose their wing, by joining or following a member. The one whom the others joined did not.
    has_joined: bool,
    /// When the flight was last running.
    ran_at: f64,
    speech_limit: RateLimiter,
    unread: VecDeque<Message>,
}

pub(crate) enum Request {
    JoinWing(PilotId),
    LeaveWing,
    Speak(Audience, Speech),
}

/// The server as one game sees it.
pub(crate) struct ServerView {
    pub(crate) badge: Arc<Badge>,
    /// The other pilots in every seed, in the order of arrival. Some may be hidden.
    pub(crate) pilots: Vec<Pilot>,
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

    pub(crate) fn admit(&mut self, applicant: Applicant) -> PilotId {
        self.last_id += 1;
        let (id, others) =
            (PilotId(self.last_id), Vec::from_iter(self.seats.iter().map(|seat| &*seat.badge)));
        let badge = Arc::new(Badge::issue(id, &applicant, &others));
        self.seats.push(Seat {
            badge,
            network: applicant.network,
            presence: None,
            has_joined: false,
            ran_at: 0.0,
            speech_limit: PILOT_SPEECH_LIMIT,
            unread: VecDeque::new(),
        });
        id
    }

    pub(crate) fn remove(&mut self, id: PilotId) {
        self.leave_wing(id);
        self.seats.retain(|seat| seat.badge.id != id);
    }

    /// The pilots who are not hidden.
    pub(crate) fn listed(&self) -> impl Iterator<Item = Pilot> {
        self.seats.iter().filter_map(Seat::pilot).filter(|pilot| !pilot.presence.is_hidden)
    }

    /// The listed pilot whom a typed name means.
    pub(crate) fn find(&self, name: &str) -> Option<Pilot> {
        let fitting = self.listed().filter_map(|pilot| Some((pilot.badge.misfit(name)?, pilot)));
        fitting.min_by_key(|(misfit, _)| *misfit).map(|(_, pilot)| pilot)
    }

    /// Returns `None` for a pilot who has been removed.
    pub(crate) fn view(&mut self, id: PilotId) -> Option<ServerView> {
        let pilots =
            self.seats.iter().filter(|seat| seat.badge.id != id).filter_map(Seat::pilot).collect();
        let (wing, is_chat_on) = (self.wing_of(id).to_vec(), self.is_chat_on);
        let seat = self.seat_mut(id)?;
        Some(ServerView {
            badge: Arc::clone(&seat.badge),
            pilots,
            wing,
            has_joined: seat.has_joined,
            messages: seat.unread.drain(..).collect(),
            is_chat_on,
        })
    }

    /// Returns the lines that were passed on, for the operator's log.
    pub(crate) fn publish(
        &mut self,
        id: PilotId,
        presence: Presence,
        requests: Vec<Request>,
    ) -> Vec<(Audience, Name)> {
        let mut spoken = Vec::new();
        let Some(seat) = self.seat_mut(id) else { return spoken };
        let (server_time, is_running) = (presence.ship.server_time, presence.ship.warp > 0);
        if is_running || seat.presence.is_none() {
            seat.ran_at = server_time;
        }
        let followed = presence.formation.map(|formation| formation.leader);
        seat.presence = Some(Arc::new(presence));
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
        if self.wing_of(id).contains(&other) || self.listed().all(|pilot| pilot.badge.id != other) {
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

    fn speak(
        &mut self,
        id: PilotId,
        to: Audience,
        speech: &Speech,
        server_time: f64,
    ) -> Result<(), &'static str> {
        const TOO_FAST: &str = "Not sent: too much, too fast. Wait a moment";
        if !self.is_chat_on && matches!(speech, Speech::Line(_)) {
            return Err("Chat is off on this server");
        }
        let wing = self.wing_of(id).to_vec();
        let Self { seats, network_speech_limits, .. } = self;
        let Some((seat, own)) = seats
            .iter_mut()
            .find(|seat| seat.badge.id == id)
            .and_then(|seat| seat.pilot().map(|own| (seat, own)))
        else {
            return Ok(());
        };
        network_speech_limits.retain(|_, limit| !limit.is_idle(server_time));
        let network_limit =
            network_speech_limits.entry(seat.network.clone()).or_insert(NETWORK_SPEECH_LIMIT);
        let spend = |limit: RateLimiter| limit.after_spending(1.0, server_time).ok_or(TOO_FAST);
        (seat.speech_limit, *network_limit) = (spend(seat.speech_limit)?, spend(*network_limit)?);

        let is_nearby = |other: &Presence| {
            other.seed == own.presence.seed && other.ship.frame.is_near(&own.presence.ship.frame)
        };
        for seat in seats {
            let is_in_wing = seat.badge.id == id || wing.contains(&seat.badge.id);
            let hears = match to {
                Audience::Wing => is_in_wing,
                Audience::Nearby => is_in_wing || seat.presence.as_deref().is_some_and(is_nearby),
                Audience::All => true,
            };
            if hears {
                seat.deliver(Message::Spoken {
                    from: Arc::clone(&own.badge),
                    to,
                    speech: speech.clone(),
                });
            }
        }
        Ok(())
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

impl Seat {
    fn pilot(&self) -> Option<Pilot> {
        Some(Pilot { badge: Arc::clone(&self.badge), presence: self.presence.clone()? })
    }

    fn deliver(&mut self, message: Message) {
        if self.unread.len() == MAX_UNREAD {
            self.unread.pop_front();
        }
        self.unread.push_back(message);
    }
}
