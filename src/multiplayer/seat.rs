//! One game's place at the hub.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chat::PILOT_SPEECH_LIMIT;
use super::{
    Applicant, Badge, Disclosure, Message, Pilot, PilotId, Presence, Relation, Standing, disclosure,
};
use crate::math::RateLimiter;

/// A game that is not reading keeps only the latest messages.
const MAX_UNREAD: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SeatId(pub(super) u64);

/// A pilot's place in a wing, as it is kept while the server restarts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WingPlace {
    /// All of a wing's members have the same, and nobody else has.
    pub(super) wing: u64,
    pub(crate) has_joined: bool,
}

pub(super) struct Seat {
    pub(super) id: SeatId,
    pub(super) badge: Arc<Badge>,
    pub(super) network: String,
    /// `None` until the game has started.
    pub(super) presence: Option<Arc<Presence>>,
    pub(super) is_hidden: bool,
    /// Whether another game of the same key is the pilot whom the others see. This one can then only look on.
    pub(super) is_spare: bool,
    /// How many times the ship had jumped in the games whose place this one took.
    pub(super) earlier_jumps: u32,
    /// Whether the pilot chose their wing, by joining or following a member. The one whom the others joined did not.
    pub(super) has_joined: bool,
    /// The wing that is to form again as its members come back. It is forgotten when the pilot chooses anything else.
    pub(super) former_wing: Option<WingPlace>,
    /// For a guest, the operator's mutes of other guests at their address when they came. So a new name does not end a mute.
    pub(super) inherited_mutes: Vec<String>,
    /// When the flight was last running.
    pub(super) ran_at: f64,
    pub(super) speech_limit: RateLimiter,
    pub(super) unread: VecDeque<Message>,
}

impl Seat {
    pub(super) fn new(id: SeatId, badge: Badge, applicant: Applicant) -> Self {
        Self {
            id,
            badge: Arc::new(badge),
            network: applicant.network,
            presence: None,
            is_hidden: applicant.is_hidden,
            is_spare: false,
            earlier_jumps: 0,
            has_joined: false,
            former_wing: applicant.former_wing,
            inherited_mutes: Vec::new(),
            ran_at: 0.0,
            speech_limit: PILOT_SPEECH_LIMIT,
            unread: VecDeque::new(),
        }
    }

    /// Becomes the pilot that an older game of the same key was, so that the others see only a jump of the ship.
    pub(super) fn take_place_of(&mut self, older: &mut Self) {
        std::mem::swap(&mut self.badge, &mut older.badge);
        self.presence = older.presence.clone();
        self.earlier_jumps =
            self.presence.as_ref().map_or(0, |presence| presence.jumps.wrapping_add(1));
        (self.has_joined, self.ran_at) = (older.has_joined, older.ran_at);
        older.is_spare = true;
    }

    pub(super) fn has_key_of(&self, other: &Self) -> bool {
        !self.badge.is_guest() && self.badge.speaker == other.badge.speaker
    }

    /// Whether anyone may know of this seat's ship.
    pub(super) fn is_listed(&self) -> bool {
        self.is_shown(Relation::Stranger)
    }

    /// Whether a viewer who has this wing may know of it.
    pub(super) fn is_shown_to(&self, viewer: &Self, wing: &[PilotId]) -> bool {
        self.is_shown(if viewer.id == self.id || viewer.has_key_of(self) {
            Relation::Own
        } else if wing.contains(&self.badge.id) {
            Relation::Wingmate
        } else {
            Relation::Stranger
        })
    }

    fn is_shown(&self, relation: Relation) -> bool {
        let standing = if self.is_hidden { Standing::Hidden } else { Standing::Listed };
        self.presence.is_some()
            && !self.is_spare
            && disclosure(standing, relation) == Disclosure::Everything
    }

    pub(super) fn pilot(&self) -> Option<Pilot> {
        Some(Pilot { badge: Arc::clone(&self.badge), presence: self.presence.clone()? })
    }

    pub(super) fn deliver(&mut self, message: Message) {
        if self.unread.len() == MAX_UNREAD {
            self.unread.pop_front();
        }
        self.unread.push_back(message);
    }
}
