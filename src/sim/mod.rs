//! One ship's simulation: its flight, and the helm that steers it.
//!
//! The simulation knows nothing of keys, screens or scripts. Pilots and scripts change it through
//! [`Simulation::apply`] and [`Simulation::tick`], which return typed results.

pub(crate) mod challenges;
mod command;
mod helm;
mod saved_flight;
mod signals;
mod targeting;
mod time_of_day;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::flight::{
    Conic, Controls, Encounter, Flight, Forecast, Motion, Propulsion, Ship, Status, Target, Task,
    TripPrediction, min_hover_distance,
};
use crate::places::{Place, PlaceError};
use crate::universe::{GivenNames, PortId, Sector};
pub(crate) use command::{CommandOutcome, Direction, Rejection, SimCommand};
pub(crate) use helm::{Helm, Notice, VelocityHold};
pub(crate) use saved_flight::SavedFlight;
pub(crate) use signals::{Help, Reception, SIGNAL_RANGE_SECTORS, SearchStage, Signal};
pub(crate) use targeting::{nearest_course_place, nearest_moon, nearest_station};
pub(crate) use time_of_day::TimeOfDay;

pub(crate) struct Simulation {
    flight: Flight,
    helm: Helm,
    prediction: Option<NumberedPrediction>,
}

/// What the instruments say of the autopilot's trip. Tracks store these fields by their order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TripStatus {
    /// What the autopilot is doing, such as "climbing clear".
    pub(crate) activity: String,
    pub(crate) ends_in_orbit: bool,
    /// The flight time at which it will arrive at the target, once that has been predicted.
    pub(crate) arrival_time: Option<f64>,
}

struct NumberedPrediction {
    /// Which trip this predicts, from [`Helm::trip_number`].
    trip_number: u64,
    prediction: TripPrediction,
}

impl Simulation {
    pub(crate) fn new(flight: Flight) -> Self {
        Self::with_helm(Helm::new(&flight), flight)
    }

    /// A flight that starts at a place. Only a named place is a start that every pilot has, and so may lead to a record.
    pub(crate) fn at(place: Place, seed: u64) -> Result<Self, PlaceError> {
        let mut sim = Self::new(place.start(seed)?);
        sim.helm.is_staged = matches!(place, Place::Code(_));
        sim.keep_from_remnant();
        Ok(sim)
    }

    /// A save or a code may be older than the black hole or pulsar that is now beside it. A ship that would fall in is braked,
    /// and moved out as far as it must be for the brake to hold.
    fn keep_from_remnant(&mut self) {
        let Self { flight, helm, .. } = self;
        let Some(state) =
            flight.surroundings().reference.filter(|state| state.body.kind.is_remnant())
        else {
            return;
        };
        let (outward, least) =
            (flight.ship.position - state.position, min_hover_distance(state.body));
        let is_falling = !Conic::new(&flight.ship, &state).clears(state.body)
            || outward.length() < state.body.radius;
        if is_falling && flight.status() == Status::Flying && helm.autopilot().is_none() {
            let position =
                state.position + outward.normalize_or(glam::DVec3::X) * outward.length().max(least);
            flight.relocate(Ship { position, velocity: glam::DVec3::ZERO, ..flight.ship });
            helm.stop(flight, Some(VelocityHold::Brake));
        }
    }

    pub(crate) fn with_helm(helm: Helm, flight: Flight) -> Self {
        Self { flight, helm, prediction: None }
    }

    /// Flies one tick. The `stick` input is added to whatever the helm is set to do.
    pub(crate) fn tick(&mut self, stick: Controls) -> Option<Notice> {
        self.helm.tick(&mut self.flight, stick)
    }

    /// In place of so many ticks, moves the ship in formation with another, whose `throttle` it shows.
    pub(crate) fn carry(
        &mut self,
        motion: &Motion,
        propulsion: &Propulsion,
        throttle: f64,
        ticks: u32,
    ) {
        self.helm.stop(&mut self.flight, None);
        (self.helm.throttle, self.helm.warp) = (throttle, ticks);
        (self.helm.attitude_hold, self.helm.is_staged) = (None, true);
        self.flight.carry(motion, propulsion, ticks);
    }

    /// Lowers the warp to what is safe now, and returns the ticks to fly in the next real tick.
    pub(crate) fn limit_warp(&mut self) -> u32 {
        self.helm.limit_warp(&self.flight)
    }

    /// Predicts a little more of the autopilot's trip. Calling this once in each real tick spreads the work.
    pub(crate) fn extend_prediction(&mut self) {
        /// Half a second of the trip, so the prediction runs 60 times as fast as real time.
        const WAYPOINTS_PER_CALL: usize = 2;
        let trip = self.helm.trip_number().zip(self.helm.autopilot());
        self.prediction.take_if(|old| Some(old.trip_number) != trip.map(|(number, _)| number));
        if let Some((trip_number, autopilot)) = trip {
            let numbered = self.prediction.get_or_insert_with(|| NumberedPrediction {
                trip_number,
                prediction: TripPrediction::new(autopilot, &self.flight),
            });
            numbered.prediction.advance(WAYPOINTS_PER_CALL);
        }
    }

    /// As much of the autopilot's present trip as has been predicted.
    pub(crate) fn prediction(&self) -> Option<&TripPrediction> {
        let numbered = self.prediction.as_ref()?;
        (Some(numbered.trip_number) == self.helm.trip_number()).then_some(&numbered.prediction)
    }

    /// The flight time at which the autopilot will arrive at the target, once that has been predicted.
    pub(crate) fn arrival_time(&self) -> Option<f64> {
        self.prediction().filter(|_| self.helm.is_bound_for_the_target())?.arrival()
    }

    pub(crate) fn trip_status(&self) -> Option<TripStatus> {
        self.helm.autopilot().map(|autopilot| TripStatus {
            activity: autopilot.describe(&self.flight),
            ends_in_orbit: matches!(autopilot.task(), Task::Orbit | Task::Burn),
            arrival_time: self.arrival_time(),
        })
    }

    /// Applies the names that pilots have given to bodies. The flight itself does not change.
    pub(crate) fn rename_bodies(&mut self, names: Arc<GivenNames>) {
        let universe = Arc::new(self.flight.neighbourhood().universe().renamed(names));
        self.helm.targets_mut().for_each(|target| target.reload(&universe));
        self.flight.reload(universe);
    }

    /// Applies a new name for a wonder or a bookmark to any target that stands for it.
    pub(crate) fn rename_spot(&mut self, sector: Sector, old_name: &str, new_name: &str) {
        self.helm
            .targets_mut()
            .filter(|target| target.sector() == sector)
            .for_each(|target| target.rename_spot(old_name, new_name));
    }

    pub(crate) fn flight(&self) -> &Flight {
        &self.flight
    }

    pub(crate) fn helm(&self) -> &Helm {
        &self.helm
    }

    pub(crate) fn target(&self) -> Option<&Target> {
        self.helm.target.as_ref()
    }

    /// The target if it has a port, or else a derelict that the ship has come to.
    pub(crate) fn target_with_port(&self) -> Option<Target> {
        let derelict = || {
            let port = self
                .flight
                .surroundings()
                .port
                .filter(|port| matches!(port.id, PortId::Derelict(_)));
            port.map(|_| Target::mark("the derelict", &self.flight))
        };
        self.target()
            .filter(|target| target.port(&self.flight).is_some())
            .cloned()
            .or_else(derelict)
    }

    pub(crate) fn is_wrecked(&self) -> bool {
        matches!(self.flight.status(), Status::Crashed(..))
    }

    /// Whether neither the cruise drive, a velocity hold nor the autopilot is moving the ship.
    pub(crate) fn is_coasting(&self) -> bool {
        self.flight.status() == Status::Flying
            && !self.flight.is_cruising()
            && self.helm.velocity_hold.is_none()
            && self.helm.autopilot().is_none_or(|autopilot| autopilot.task() == Task::Burn)
    }

    /// The coasting ship's closest approach to a target elsewhere in its system, after any planned burn.
    pub(crate) fn encounter(&self) -> Option<Encounter> {
        let (flight, here) = (&self.flight, self.flight.surroundings());
        let home =
            here.reference.filter(|_| self.is_coasting() && here.port.is_none())?.body.address;
        let target = self.target().filter(|target| {
            target.sector() == home.sector
                && !target.is_grounded()
                && target.as_body().is_none_or(|body| body.address != home)
        })?;
        flight.check_coasting().ok()?;
        Forecast::planned(flight).closest_to(target, flight)
    }

    /// Lets a test put the ship in any state.
    #[cfg(test)]
    pub(crate) fn flight_mut(&mut self) -> &mut Flight {
        &mut self.flight
    }
}
