//! A flight as plain data. Saves hold it, so its fields and those of its parts keep their names.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::cruise::Cruise;
use super::{Anchor, Flight, Ship, Status};
use crate::universe::{Locale, Sector, Universe};

/// All that a flight's future depends on, but for its universe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    sector: Sector,
    ticks: u64,
    ship: Ship,
    assist: bool,
    status: Status,
    cruise: Cruise,
    throttle_cut: bool,
    skimming: bool,
    grounded_at: Option<u64>,
}

impl Flight {
    pub(crate) fn snapshot(&self) -> Snapshot {
        let Self {
            ship, assist, ticks, status, cruise, throttle_cut, skimming, grounded_at, ..
        } = *self;
        let sector = self.sector();
        Snapshot {
            sector,
            ticks,
            ship,
            assist,
            status,
            cruise,
            throttle_cut,
            skimming,
            grounded_at,
        }
    }

    pub(crate) fn restore(universe: Arc<Universe>, snapshot: &Snapshot) -> Self {
        let Snapshot {
            sector,
            ticks,
            ship,
            assist,
            status,
            cruise,
            throttle_cut,
            skimming,
            grounded_at,
        } = *snapshot;
        let (locale, burn) = (Locale::new(universe, sector), DVec3::ZERO);
        Self {
            ship,
            assist,
            locale,
            ticks,
            status,
            cruise,
            burn,
            throttle_cut,
            skimming,
            grounded_at,
        }
    }

    /// A ship at any time, which stands on the ground if it `is_landed` and there is any near.
    pub(crate) fn at(locale: Locale, ship: Ship, ticks: u64, is_landed: bool) -> Self {
        /// Metres over the ground, for a ship whose place has been rounded.
        const TOUCHING: f64 = super::HULL_RADIUS + 0.1;
        let mut flight = Self { ticks, ..Self::new(locale, ship) };
        flight.relocate(flight.ship);
        let (position, time) = (flight.ship.position, flight.time());
        let ground = (flight.nearest()).filter(|fix| {
            is_landed && fix.body.is_solid() && fix.altitude_of(position, time) < TOUCHING
        });
        if let Some(fix) = ground {
            let spot = fix.body.rotation(time).inverse() * (position - fix.position);
            flight.status = Status::Landed(Anchor { body: fix.body.address, spot });
        }
        flight
    }
}
