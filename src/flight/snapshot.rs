//! A flight as plain data. Saves store it by field name, so the fields of the snapshot and of its
//! parts must keep their names.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::cruise_drive::CruiseDrive;
use super::{Anchor, Flight, Ship, Status};
use crate::universe::{Neighbourhood, Sector, Universe};

/// Everything that a flight's future depends on, except its universe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FlightSnapshot {
    sector: Sector,
    ticks: u64,
    ship: Ship,
    assist: bool,
    status: Status,
    cruise: CruiseDrive,
    throttle_cut: bool,
    skimming: bool,
    grounded_at: Option<u64>,
}

impl Flight {
    pub(crate) fn snapshot(&self) -> FlightSnapshot {
        let Self {
            ship, assist, ticks, status, cruise, throttle_cut, skimming, grounded_at, ..
        } = *self;
        let sector = self.sector();
        FlightSnapshot {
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

    pub(crate) fn restore(universe: Arc<Universe>, snapshot: &FlightSnapshot) -> Self {
        let FlightSnapshot {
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
        let (neighbourhood, burn) = (Neighbourhood::new(universe, sector), DVec3::ZERO);
        Self {
            ship,
            assist,
            neighbourhood,
            ticks,
            status,
            cruise,
            burn,
            throttle_cut,
            skimming,
            grounded_at,
        }
    }

    /// Creates a flight at any time. If `is_landed` is set and the ship is touching the ground, it
    /// starts landed.
    pub(crate) fn at(
        neighbourhood: Neighbourhood,
        ship: Ship,
        ticks: u64,
        is_landed: bool,
    ) -> Self {
        /// The margin over the hull's radius allows for a position that has been rounded.
        const TOUCHING_ALTITUDE_M: f64 = super::HULL_RADIUS + 0.1;
        let mut flight = Self { ticks, ..Self::new(neighbourhood, ship) };
        flight.relocate(flight.ship);
        let (position, time) = (flight.ship.position, flight.time());
        let ground = (flight.nearest()).filter(|world| {
            is_landed
                && world.body.is_solid()
                && world.altitude_of(position, time) < TOUCHING_ALTITUDE_M
        });
        if let Some(world) = ground {
            let spot = world.body.rotation(time).inverse() * (position - world.position);
            flight.status = Status::Landed(Anchor { body: world.body.address, spot });
        }
        flight
    }
}
