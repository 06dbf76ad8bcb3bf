//! A flight as plain data. Saves store it by field name, so the fields of the snapshot and of its
//! parts must keep their names.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::cruise_drive::CruiseDrive;
use super::{Anchor, Assist, Burn, Crash, Flight, HULL_RADIUS, Ship, Status, nearest_obstacle};
use crate::universe::{Neighbourhood, Sector, Universe};

/// Everything that a flight's future depends on, except its universe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FlightSnapshot {
    sector: Sector,
    ticks: u64,
    ship: Ship,
    /// Whether assist is on in either mode.
    assist: bool,
    #[serde(default)]
    is_sport: bool,
    status: Status,
    cruise: CruiseDrive,
    throttle_cut: bool,
    skimming: bool,
    grounded_at: Option<u64>,
    #[serde(default)]
    burn: Option<Burn>,
}

/// A [`Status`] without its anchor, which the ship's position implies. Tracks store these variants,
/// and those of [`Crash`], by their order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Condition {
    Flying,
    Landed,
    Crashed(Crash),
    Docked,
}

/// What a recorded ship's engines were doing.
pub(crate) struct Propulsion {
    pub(crate) assist: Assist,
    pub(crate) is_cruising: bool,
    pub(crate) cruise_velocity: DVec3,
    pub(crate) thrust_fraction: DVec3,
}

impl Flight {
    pub(crate) fn condition(&self) -> Condition {
        match self.status {
            Status::Flying => Condition::Flying,
            Status::Landed(_) => Condition::Landed,
            Status::Docked(_) => Condition::Docked,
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
        let mut flight = Self { ticks, ..Self::new(neighbourhood, ship) };
        flight.status = match condition {
            Condition::Flying => Status::Flying,
            Condition::Docked => flight.berthed_at().map_or(Status::Flying, Status::Docked),
            Condition::Landed => flight.support().map_or(Status::Flying, Status::Landed),
            Condition::Crashed(crash) => Status::Crashed(crash, flight.support()),
        };
        Self {
            assist: propulsion.assist,
            cruise: CruiseDrive::new(propulsion.is_cruising, propulsion.cruise_velocity),
            thrust_fraction: propulsion.thrust_fraction,
            ..flight
        }
    }

    /// Says when a recorded ship was wrecked.
    pub(crate) fn with_wreck_time(self, wrecked_at: Option<u64>) -> Self {
        Self { wrecked_at, ..self }
    }

    pub(crate) fn snapshot(&self) -> FlightSnapshot {
        FlightSnapshot {
            sector: self.sector(),
            ticks: self.ticks,
            ship: self.ship,
            assist: !self.assist.is_off(),
            is_sport: self.assist == Assist::Sport,
            status: self.status,
            cruise: self.cruise,
            throttle_cut: self.throttle_cut,
            skimming: self.skimming,
            grounded_at: self.grounded_at,
            burn: self.burn,
        }
    }

    pub(crate) fn restore(universe: Arc<Universe>, snapshot: &FlightSnapshot) -> Self {
        let mut flight = Self {
            ship: snapshot.ship,
            assist: match (snapshot.assist, snapshot.is_sport) {
                (false, _) => Assist::Off,
                (true, false) => Assist::On,
                (true, true) => Assist::Sport,
            },
            neighbourhood: Neighbourhood::new(universe, snapshot.sector),
            ticks: snapshot.ticks,
            status: snapshot.status,
            cruise: snapshot.cruise,
            thrust_fraction: DVec3::ZERO,
            throttle_cut: snapshot.throttle_cut,
            skimming: snapshot.skimming,
            grounded_at: snapshot.grounded_at,
            wrecked_at: None,
            burn: snapshot.burn,
            race: None,
        };
        // A save may be older than the obstacle that now stands in its place.
        flight.leave_obstacles();
        flight
    }

    /// Creates a flight at any time. If `is_landed` is set and the ship is touching the ground or lies in a
    /// berth, it starts landed or docked.
    pub(crate) fn at(
        neighbourhood: Neighbourhood,
        ship: Ship,
        ticks: u64,
        is_landed: bool,
    ) -> Self {
        let mut flight = Self { ticks, ..Self::new(neighbourhood, ship) };
        flight.relocate(flight.ship);
        let resting =
            flight.support().map(Status::Landed).or(flight.berthed_at().map(Status::Docked));
        flight.status = resting.filter(|_| is_landed).unwrap_or(Status::Flying);
        flight
    }

    /// Where the ship would be anchored, if it is touching the ground or an obstacle on it.
    fn support(&self) -> Option<Anchor> {
        /// This margin allows for a position that has been rounded.
        const TOUCHING_M: f64 = 0.1;
        let (position, time) = (self.ship.position, self.time());
        let world = self.nearest().filter(|world| world.body.is_solid())?;
        let is_touching = world.altitude_of(position, time) < HULL_RADIUS + TOUCHING_M
            || nearest_obstacle(&self.neighbourhood, position, TOUCHING_M, time).is_some();
        let spot = world.body.rotation(time).inverse() * (position - world.position);
        is_touching.then_some(Anchor { body: world.body.address, spot })
    }
}
