//! All that one game tells the others.

use std::sync::Arc;

use super::{Badge, Formation, ShipState};
use crate::flight::{Flight, RaceProgress, SavedTarget, Status, Task};
use crate::sim::TripStatus;
use crate::universe::{Address, Course, PortId, Universe};

#[derive(Clone)]
pub(crate) struct Pilot {
    pub(crate) badge: Arc<Badge>,
    pub(crate) presence: Arc<Presence>,
}

pub(crate) struct Presence {
    pub(crate) seed: u64,
    /// Where the pilot is, in a few words.
    pub(crate) place: String,
    /// The world that `place` names, if it was written without the names that pilots have given.
    pub(crate) unnamed_world: Option<Address>,
    pub(crate) role: Role,
    pub(crate) ship: ShipState,
    /// How many times the ship has been put somewhere else. A ship in formation does not go with it then.
    pub(crate) jumps: u32,
    /// In the axes of the ship's frame.
    pub(crate) formation: Option<Formation>,
    /// The autopilot's task and destination, which a wing goes on with if it loses this pilot.
    pub(crate) trip: Option<(Task, SavedTarget)>,
    /// What the pilot's instruments say of that trip, by their own clock.
    pub(crate) trip_status: Option<TripStatus>,
    /// Their target, if it is a body, a station or that destination.
    pub(crate) target: Option<SavedTarget>,
    pub(crate) race: Option<SharedRun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Flying,
    /// The pilot has no ship in the world.
    Watching,
    /// The ship has no pilot.
    Parked,
}

#[derive(Clone)]
pub(crate) struct SharedRun {
    pub(crate) course: Arc<Course>,
    pub(crate) progress: RaceProgress,
    /// When the countdown ends.
    pub(crate) server_time: f64,
}

impl Presence {
    /// That of a ship which has been left where a flight has it.
    pub(crate) fn parked(flight: &Flight) -> Self {
        Self {
            seed: flight.neighbourhood().universe().seed(),
            place: describe_place(flight),
            unnamed_world: flight.surroundings().reference.map(|world| world.body.address),
            role: Role::Parked,
            ship: ShipState::at_rest(flight),
            jumps: 0,
            formation: None,
            trip: None,
            trip_status: None,
            target: None,
            race: None,
        }
    }

    /// Where the pilot is, by the names of the viewer's universe.
    pub(crate) fn place_in(&self, universe: &Universe) -> String {
        match self.unnamed_world.filter(|_| self.seed == universe.seed()) {
            Some(world) => {
                self.place.replace(&universe.generated_name(world), &universe.name_of(world))
            }
            None => self.place.clone(),
        }
    }
}

impl Pilot {
    pub(crate) fn is_parked(&self) -> bool {
        self.presence.role == Role::Parked
    }
}

pub(crate) fn describe_place(flight: &Flight) -> String {
    let Some(name) = flight.surroundings().reference.map(|world| &world.body.name) else {
        return format!("in sector {}", flight.sector());
    };
    match flight.status() {
        _ if flight.race().is_some() => format!("racing at {name}"),
        Status::Landed(_) => format!("landed on {name}"),
        Status::Docked(PortId::Station(_)) => format!("docked at {name}"),
        _ => format!("at {name}"),
    }
}
