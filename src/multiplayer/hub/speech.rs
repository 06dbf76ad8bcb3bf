//! Who hears a line or a ping, and who may send one.

use std::collections::HashSet;
use std::sync::Arc;

use super::Hub;
use crate::math::RateLimiter;
use crate::multiplayer::chat::NETWORK_SPEECH_LIMIT;
use crate::multiplayer::seat::Seat;
use crate::multiplayer::{Audience, Message, PilotId, Presence, Speech};

impl Hub {
    /// A line passes only between pilots who are listed to each other.
    pub(super) fn speak(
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
        } else if self.is_muted(own) {
            return Err("Not sent: the operator has muted you");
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
                && seat.is_shown_to(own, wing)
                && own.is_shown_to(seat, self.wing_of(seat.badge.id))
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

    /// Replaces the speakers and networks that the operator has muted.
    pub(crate) fn set_muted(&mut self, muted: HashSet<String>) {
        self.muted = muted;
    }

    pub(super) fn muted_guests_of(&self, network: &str) -> Vec<String> {
        let is_there =
            |who: &&String| who.split_once(' ').is_some_and(|(other, _)| other == network);
        self.muted.iter().filter(is_there).cloned().collect()
    }

    fn is_muted(&self, seat: &Seat) -> bool {
        [&seat.badge.speaker, &seat.network]
            .into_iter()
            .chain(&seat.inherited_mutes)
            .any(|who| self.muted.contains(who))
    }
}
