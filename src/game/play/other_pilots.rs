//! What a game on a server knows of the other pilots, and what it has to tell them.

use std::collections::HashSet;

use crate::game::features::multiplayer::Feed;
use crate::game::features::news::Bulletin;
use crate::logbook::PilotData;
use crate::multiplayer::{Pilot, PilotId, Request, Role, ServerView, ShipState};
use crate::text::Name;

pub(crate) struct OtherPilots {
    pub(crate) view: ServerView,
    /// The seed of this game.
    pub(crate) seed: u64,
    /// The parked ships that are shown.
    pub(crate) parked: Vec<Pilot>,
    /// The flying ships that are shown, if there are too many to show them all.
    pub(crate) nearest_of_crowd: Option<Vec<PilotId>>,
    /// The real tick at which both were chosen.
    pub(crate) chosen_at: u64,
    pub(crate) bulletin: Bulletin,
    /// Whether the pilot is to follow their wing's leader as soon as they can: after a restart of the server, or a race.
    pub(crate) is_to_regroup: bool,
    /// The server time at which the game's count of real ticks was zero.
    pub(crate) epoch: f64,
    /// The last state that was published, unless the ship has jumped since.
    pub(crate) published: Option<ShipState>,
    /// How many times the ship has been put somewhere else.
    pub(crate) jumps: u32,
    requests: Vec<Request>,
    /// The pilots whose arrival has been announced.
    pub(crate) known: HashSet<PilotId>,
    pub(crate) feed: Feed,
    /// Whether the pilot has opened the list of the others.
    pub(crate) has_seen_list: bool,
    /// As the store has it. A guest's badge adds to it.
    pub(crate) call_sign: Name,
    /// The speakers whom the pilot has muted.
    pub(crate) muted: HashSet<String>,
    pub(crate) is_everyone_muted: bool,
}

impl OtherPilots {
    pub(crate) fn new(view: ServerView, server_time: f64, seed: u64, pilot: &PilotData) -> Self {
        Self {
            view,
            seed,
            parked: Vec::new(),
            nearest_of_crowd: None,
            chosen_at: 0,
            bulletin: Bulletin::since(pilot.flown_at),
            is_to_regroup: false,
            epoch: server_time,
            published: None,
            jumps: 0,
            requests: Vec::new(),
            known: HashSet::new(),
            feed: Feed::default(),
            has_seen_list: false,
            call_sign: pilot.call_sign.clone(),
            muted: pilot.muted.clone(),
            is_everyone_muted: false,
        }
    }

    /// A pilot who is listed, or the ship of one who is away.
    pub(crate) fn pilot(&self, id: PilotId) -> Option<&Pilot> {
        self.view.pilots.get(id).or_else(|| self.view.parking.get(id))
    }

    pub(crate) fn listed(&self) -> impl Iterator<Item = &Pilot> {
        self.view.pilots.iter()
    }

    /// The listed pilots whose ships are shown.
    pub(crate) fn shown(&self) -> impl Iterator<Item = &Pilot> {
        let all = self.nearest_of_crowd.is_none().then(|| self.listed());
        let nearest = self.nearest_of_crowd.iter().flatten();
        all.into_iter().flatten().chain(nearest.filter_map(|&id| self.view.pilots.get(id)))
    }

    /// A pilot whose ship is in this universe.
    pub(crate) fn in_reach(&self, id: PilotId) -> Option<&Pilot> {
        self.pilot(id).filter(|pilot| self.shares_universe_with(pilot))
    }

    pub(crate) fn shares_universe_with(&self, pilot: &Pilot) -> bool {
        pilot.presence.seed == self.seed && pilot.presence.role != Role::Watching
    }

    /// The wing's leader, if that is another pilot and this one chose to be led.
    pub(crate) fn leader(&self) -> Option<&Pilot> {
        self.pilot(*self.view.wing.first().filter(|_| self.view.has_joined)?)
    }

    pub(crate) fn is_in_wing(&self) -> bool {
        !self.view.wing.is_empty()
    }

    pub(crate) fn is_muted(&self, speaker: &str) -> bool {
        speaker != self.view.badge.speaker
            && (self.is_everyone_muted || self.muted.contains(speaker))
    }

    pub(crate) fn leave_wing(&mut self) {
        self.request(Request::LeaveWing);
        self.view.has_joined = false;
    }

    /// Unlike a request that a key makes, this is never dropped.
    pub(crate) fn set_hidden(&mut self, is_hidden: bool) {
        self.view.is_hidden = is_hidden;
        self.requests.retain(|request| !matches!(request, Request::SetHidden(_)));
        self.requests.push(Request::SetHidden(is_hidden));
    }

    /// Returns whether the call sign has changed.
    pub(crate) fn set_call_sign(&mut self, call_sign: Name) -> bool {
        let has_changed = std::mem::replace(&mut self.call_sign, call_sign.clone()) != call_sign;
        self.requests.extend(has_changed.then_some(Request::Rename(call_sign)));
        has_changed
    }

    pub(crate) fn request(&mut self, request: Request) {
        /// Keys can come faster than anyone types.
        const MAX_IN_A_TURN: usize = 8;
        if self.requests.len() < MAX_IN_A_TURN {
            self.requests.push(request);
        }
    }

    pub(crate) fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }
}
