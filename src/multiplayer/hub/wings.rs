//! Who is in which wing, and who leads it.

use super::Hub;
use crate::multiplayer::{PilotId, SeatId, WingPlace};

/// A leader whose flight has been stopped for this long gives way to a member who is flying.
const MAX_LEADER_STOP_S: f64 = 5.0;

impl Hub {
    /// `id` is a pilot whose flight is running. The one whom the others joined leads whenever they are flying. A
    /// leader who is stopped gives way, and so does one who follows a member.
    pub(super) fn choose_leader(
        &mut self,
        id: PilotId,
        followed: Option<PilotId>,
        server_time: f64,
    ) {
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
        self.set_joined(id, has_joined);
        if let Some(wing) = self.wings.iter_mut().find(|wing| wing.contains(&id)) {
            wing.sort_by_key(|&member| member != leader);
        }
    }

    pub(super) fn join_wing(&mut self, id: PilotId, other: PilotId) {
        let is_spare = self.seat(id).is_none_or(|seat| seat.is_spare);
        let is_listed = self.seat(other).is_some_and(|seat| seat.is_listed());
        if !is_spare && is_listed && !self.wing_of(id).contains(&other) {
            self.add_to_wing(id, other);
        }
    }

    pub(super) fn leave_wing(&mut self, id: PilotId) {
        self.wings.retain_mut(|wing| {
            wing.retain(|&member| member != id);
            wing.len() > 1
        });
    }

    pub(super) fn wing_of(&self, id: PilotId) -> &[PilotId] {
        self.wings.iter().find(|wing| wing.contains(&id)).map_or(&[], Vec::as_slice)
    }

    /// The server is closing. Gives the wings numbers from `first` on, by which their members will find each other again.
    pub(crate) fn number_wings(&mut self, first: u64) {
        for seat in &mut self.seats {
            if let Some(index) = self.wings.iter().position(|wing| wing.contains(&seat.badge.id)) {
                seat.former_wing = Some(WingPlace {
                    wing: first.wrapping_add(index as u64),
                    has_joined: seat.has_joined,
                });
            }
        }
    }

    pub(crate) fn wing_place(&self, id: SeatId) -> Option<WingPlace> {
        self.seats[self.index_of(id)?].former_wing
    }

    /// Puts a pilot who has just come back with any members of their former wing who are here.
    pub(super) fn rejoin_wing(&mut self, id: PilotId) -> Option<()> {
        let state_of = |id: PilotId| {
            let seat = self.seat(id).filter(|seat| !seat.is_spare)?;
            Some((seat.former_wing?.wing, seat.presence.as_ref()?.seed))
        };
        let own = state_of(id)?;
        let mate = self
            .seats
            .iter()
            .map(|seat| seat.badge.id)
            .find(|&other| other != id && state_of(other) == Some(own))?;
        self.add_to_wing(id, mate);
        for seat in self.seats.iter_mut().filter(|seat| [id, mate].contains(&seat.badge.id)) {
            seat.has_joined = seat.former_wing?.has_joined;
        }
        Some(())
    }

    fn add_to_wing(&mut self, id: PilotId, other: PilotId) {
        self.leave_wing(id);
        match self.wings.iter_mut().find(|wing| wing.contains(&other)) {
            Some(wing) => wing.push(id),
            None => {
                self.wings.push(vec![other, id]);
                self.set_joined(other, false);
            }
        }
        self.set_joined(id, true);
    }

    fn set_joined(&mut self, id: PilotId, has_joined: bool) {
        if let Some(seat) = self.seat_mut(id) {
            seat.has_joined = has_joined;
        }
    }
}
