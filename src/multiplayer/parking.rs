//! The ships of the pilots who are away. Every game shares one copy, which is replaced whenever a pilot comes or goes.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use super::{Badge, Pilot, PilotId, Presence, ShipState};
use crate::flight::ReferenceFrame;
use crate::text::Name;

#[derive(Clone, Default)]
pub(crate) struct ParkingLot {
    /// In the order of their ids.
    berths: Vec<Berth>,
}

/// It repeats where its ship is, so that a search of thousands follows no pointers.
#[derive(Clone)]
struct Berth {
    pilot: Pilot,
    seed: u64,
    frame: ReferenceFrame,
    position: DVec3,
}

/// A ship that is to be parked.
pub(crate) struct LeftShip {
    pub(crate) key: String,
    pub(crate) call_sign: Name,
    pub(crate) presence: Arc<Presence>,
}

impl ParkingLot {
    pub(crate) fn len(&self) -> usize {
        self.berths.len()
    }

    pub(crate) fn get(&self, id: PilotId) -> Option<&Pilot> {
        Some(&self.berths[self.index_of(id)?].pilot)
    }

    fn index_of(&self, id: PilotId) -> Option<usize> {
        self.berths.binary_search_by_key(&id, |berth| berth.pilot.badge.id).ok()
    }

    pub(crate) fn ships(&self) -> impl Iterator<Item = &Pilot> {
        self.berths.iter().map(|berth| &berth.pilot)
    }

    /// A few of the nearest in a ship's system, of which no two overlap. `wanted` is among them if it is there.
    pub(crate) fn around(
        &self,
        seed: u64,
        ship: &ShipState,
        wanted: Option<PilotId>,
    ) -> Vec<Pilot> {
        const SHOWN: usize = 6;
        const CONSIDERED: usize = 64;
        const MIN_GAP_M: f64 = 9.0;
        let wanted = wanted.and_then(|id| self.index_of(id));
        let range = |index, berth: &Berth| match Some(index) == wanted {
            true => -1.0,
            false => ship.rough_range(berth.frame, berth.position),
        };
        let in_system = self
            .berths
            .iter()
            .enumerate()
            .filter(|(_, berth)| berth.seed == seed && berth.frame.sector == ship.frame.sector);
        let mut ranked = Vec::from_iter(
            in_system.map(|(index, berth)| (range(index, berth) as i64, std::cmp::Reverse(index))),
        );
        if ranked.len() > CONSIDERED {
            ranked.select_nth_unstable(CONSIDERED);
            ranked.truncate(CONSIDERED);
        }
        ranked.sort_unstable();
        let mut shown: Vec<&Berth> = Vec::new();
        for berth in ranked.iter().map(|(_, index)| &self.berths[index.0]) {
            let overlaps = |other: &&Berth| {
                other.frame == berth.frame && other.position.distance(berth.position) < MIN_GAP_M
            };
            if shown.len() < SHOWN && !shown.iter().any(overlaps) {
                shown.push(berth);
            }
        }
        shown.into_iter().map(|berth| berth.pilot.clone()).collect()
    }

    /// A lot of these ships alone. Those that were here already keep their ids.
    pub(super) fn refilled(
        &self,
        ships: Vec<LeftShip>,
        mut new_id: impl FnMut() -> PilotId,
    ) -> Self {
        let ids: HashMap<&str, PilotId> =
            self.ships().map(|pilot| (pilot.badge.speaker.as_str(), pilot.badge.id)).collect();
        let berth = |ship: LeftShip| {
            Berth::new(ids.get(ship.key.as_str()).copied().unwrap_or_else(&mut new_id), ship)
        };
        let mut berths = Vec::from_iter(ships.into_iter().map(berth));
        berths.sort_by_key(|berth| berth.pilot.badge.id);
        Self { berths }
    }

    /// `id` must be higher than any here.
    pub(super) fn park(&mut self, id: PilotId, ship: LeftShip) {
        self.remove(&ship.key);
        self.berths.push(Berth::new(id, ship));
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.berths.retain(|berth| berth.pilot.badge.speaker != key);
    }
}

impl Berth {
    fn new(id: PilotId, LeftShip { key, call_sign, presence }: LeftShip) -> Self {
        Self {
            seed: presence.seed,
            frame: presence.ship.frame,
            position: presence.ship.position(),
            pilot: Pilot { badge: Arc::new(Badge::of_absent(id, key, &call_sign)), presence },
        }
    }
}
