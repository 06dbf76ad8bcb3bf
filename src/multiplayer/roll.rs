//! The list of a server's pilots. Every game shares one copy, so reading it costs the same however many they are.

use std::sync::Arc;

use super::{Pilot, PilotId};

/// What a stranger may know. Both lists are in the order of arrival.
pub(super) struct Roll {
    /// It changes whenever either list gains or loses a pilot.
    pub(super) edition: u64,
    pub(super) listed: Vec<Pilot>,
    pub(super) unlisted: Vec<PilotId>,
}

/// The other pilots in every seed, apart from those whom the viewer may not know of.
pub(crate) struct KnownPilots {
    pub(super) roll: Arc<Roll>,
    pub(super) viewer: PilotId,
    /// Those who hide, but not from this viewer.
    pub(super) hidden_from_others: Vec<Pilot>,
}

impl KnownPilots {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Pilot> {
        let listed = self.roll.listed.iter().filter(|pilot| pilot.badge.id != self.viewer);
        listed.chain(&self.hidden_from_others)
    }

    pub(crate) fn get(&self, id: PilotId) -> Option<&Pilot> {
        match self.roll.listed.binary_search_by_key(&id, |pilot| pilot.badge.id) {
            Ok(index) => (id != self.viewer).then(|| &self.roll.listed[index]),
            Err(_) => self.hidden_from_others.iter().find(|pilot| pilot.badge.id == id),
        }
    }

    /// Whether a pilot is here but may not be known of, so that a game can drop whatever still leads to them.
    pub(crate) fn is_hidden(&self, id: PilotId) -> bool {
        id != self.viewer && self.roll.unlisted.binary_search(&id).is_ok() && self.get(id).is_none()
    }

    pub(crate) fn has_same_members(&self, other: &Self) -> bool {
        let id = |pilot: &Pilot| pilot.badge.id;
        (self.roll.edition, self.viewer) == (other.roll.edition, other.viewer)
            && self.hidden_from_others.iter().map(id).eq(other.hidden_from_others.iter().map(id))
    }
}
