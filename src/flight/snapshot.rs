//! A flight as plain data. Saves store it by field name, so the fields of the snapshot and of its
//! parts must keep their names.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::cruise_drive::CruiseDrive;
use super::{Anchor, Crash, Flight, Ship, Status};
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

/// A [`Status`] without its anchor, which the ship's position implies. Tracks store these variants,
/// and those of [`Crash`], by their order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Condition {
    Flying,
    Landed,
    Crashed(Crash),
}

/// What a recorded ship's engines were doing.
pub(crate) struct Propulsion {
    pub(crate) assist: bool,
    pub(crate) is_cruising: bool,
    pub(crate) cruise_velocity: DVec3,
    pub(crate) thrust_fraction: DVec3,
}

impl Flight {
    pub(crate) fn condition(&self) -> Condition {
        match self.status {
            Status::Flying => Condition::Flying,
            Status::Landed(_) => Condition::Landed,
            Status::Crashed(crash, _) => Condition::Crashed(crash),
        }
    }

    /// Creates a flight from a recorded moment. It can be drawn, or flown on.
    pub(crate) fn recorded(
        neighbourhood: Neighbourhood,
        ship: Ship,
        ticks: u64,
        condition: Condition,
        propulsion: Propulsion,
    ) -> Self {
        let mut flight = Self::at(neighbourhood, ship, ticks, condition != Condition::Flying);
        if let Condition::Crashed(crash) = condition {
            let anchor =
                if let Status::Landed(anchor) = flight.status { Some(anchor) } else { None };
            flight.status = Status::Crashed(crash, anchor);
        }
        Self {
            assist: propulsion.assist,
            cruise: CruiseDrive::new(propulsion.is_cruising, propulsion.cruise_velocity),
            burn: propulsion.thrust_fraction,
            ..flight
        }
    }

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
