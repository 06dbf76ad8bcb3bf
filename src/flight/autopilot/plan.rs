//! Turns a task into the legs that carry it out, or into the reason why it cannot be done.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::cruise_legs::ArrivalSide;
use super::site_selection::{self, SitePurpose};
use super::{
    Activity, Autopilot, AutopilotProgress, HOLDING_POINT_M, Leg, PaceShip, Skim, cruise_legs,
};
use crate::flight::cruise_drive::arrival_height;
use crate::flight::time_to_danger::min_hover_distance;
use crate::flight::{Flight, Status, TICKS_PER_SECOND, Target, is_low};
use crate::universe::{Body, BodyKind, BodyState, SECTOR_SIZE};

/// The longest trip that the autopilot accepts, which takes about an hour.
const MAX_RANGE_SECTORS: f64 = 1e3;
/// The autopilot gives up after this long, plus an allowance for each sector of the trip.
const BASE_TIME_LIMIT_S: f64 = 600.0;
const TIME_LIMIT_PER_SECTOR_S: f64 = 30.0;

/// A glide ends this far from its goal before a stop, before a landing and before a skim.
const STOP_TOLERANCE_M: f64 = 0.5;
const LANDING_TOLERANCE_M: f64 = 5.0;
const SKIM_TOLERANCE_M: f64 = 250.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Task {
    Go,
    Orbit,
    Land,
    /// Flies low over the ground for this many seconds.
    Skim(f64),
    Reef,
    Sunrise,
    Asteroid,
    Dock,
    /// Makes the planned burn.
    Burn,
    /// Flies the rest of the course as its pace ship.
    Race,
}

impl Task {
    pub(crate) const ENDLESS_SKIM: Self = Self::Skim(f64::MAX);
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum AutopilotRefusal {
    #[error("the ship is a wreck")]
    Wrecked,
    #[error("there is no target")]
    NoTarget,
    #[error("{0} is more than {MAX_RANGE_SECTORS} sectors away")]
    TooFar(String),
    #[error("there is no world at {0}")]
    NoWorld(String),
    #[error("{0} is a star, with no ground")]
    Star(String),
    #[error("nothing that lands on {0} comes back")]
    Remnant(String),
    #[error("{0} is a gas giant, with no ground")]
    GasGiant(String),
    #[error("the ship cannot stand still so near {0}")]
    TooDeep(String),
    #[error("{0} has no living sea")]
    NoReef(String),
    #[error("{0} has no sun")]
    NoSun(String),
    #[error("there is no belt near")]
    NoBelt,
    #[error("too fast and too low; climb or slow down first")]
    TooFastAndLow,
    #[error("{0} has no docking port")]
    NoPort(String),
    #[error("no burn is planned")]
    NoBurn,
    #[error("the ship is not in a race")]
    NoRace,
}

impl Autopilot {
    pub(crate) fn engage(
        task: Task,
        target: Option<&Target>,
        flight: &Flight,
    ) -> Result<Self, AutopilotRefusal> {
        if matches!(flight.status(), Status::Crashed(..)) {
            return Err(AutopilotRefusal::Wrecked);
        }
        let goal = match task {
            Task::Asteroid => site_selection::beside_an_asteroid(target, flight)
                .ok_or(AutopilotRefusal::NoBelt)?,
            Task::Burn => Target::mark("the burn", flight),
            Task::Race => Target::mark("the finish", flight),
            _ => target.ok_or(AutopilotRefusal::NoTarget)?.clone(),
        };
        let sectors = goal.range(flight) / SECTOR_SIZE;
        if sectors > MAX_RANGE_SECTORS {
            return Err(AutopilotRefusal::TooFar(goal.name().into()));
        }
        let legs = plan_legs(task, &goal, flight)?;
        let opening: &[Leg] = match legs.first() {
            Some(Leg::Race(_) | Leg::Burn | Leg::Dock | Leg::HoldOffPort(_)) => &[],
            _ => &[Leg::LeavePort, Leg::ShedSpeed],
        };
        let waiting_seconds = match (task, flight.burn()) {
            (Task::Skim(seconds), _) => seconds,
            (Task::Burn, Some(burn)) => burn.time() - flight.time(),
            _ => 0.0,
        };
        Ok(Self {
            task,
            ends_still: matches!(legs.last(), Some(Leg::Park | Leg::Skim(_) | Leg::HoldOffPort(_))),
            legs: opening.iter().copied().chain(legs).collect(),
            activity: Activity::Turning,
            activity_since: f64::MIN,
            stall_watch: Default::default(),
            deadline: flight.time()
                + BASE_TIME_LIMIT_S
                + TIME_LIMIT_PER_SECTOR_S * sectors
                + waiting_seconds,
            goal,
        })
    }

    /// If the ship is low and fast, flies a copy of it ahead, and refuses a trip that starts with a crash.
    pub(crate) fn check_recovery(&self, flight: &Flight) -> Result<(), AutopilotRefusal> {
        /// The autopilot always recovers from a lower speed, in m/s.
        const SAFE_SPEED: f64 = 100.0;
        const TRIAL_TICKS: u32 = 20 * TICKS_PER_SECOND;
        let here = flight.surroundings();
        let is_at_risk =
            flight.is_low() && flight.ship.velocity.distance(here.rest_velocity) > SAFE_SPEED;
        if !is_at_risk {
            return Ok(());
        }
        let (mut autopilot, mut flight) = (self.clone(), flight.clone());
        for _ in 0..TRIAL_TICKS {
            let AutopilotProgress::Flying(controls) = autopilot.fly(&mut flight) else { break };
            flight.tick(controls);
        }
        if matches!(flight.status(), Status::Crashed(..)) {
            Err(AutopilotRefusal::TooFastAndLow)
        } else {
            Ok(())
        }
    }
}

fn plan_legs(task: Task, goal: &Target, flight: &Flight) -> Result<Vec<Leg>, AutopilotRefusal> {
    match task {
        Task::Burn => {
            return flight.burn().map(|_| vec![Leg::Burn]).ok_or(AutopilotRefusal::NoBurn);
        }
        Task::Race => {
            return flight
                .race()
                .map(|_| vec![Leg::Race(PaceShip::default())])
                .ok_or(AutopilotRefusal::NoRace);
        }
        Task::Dock => return legs_to_a_port(Leg::Dock, goal, flight),
        Task::Go if goal.moves_with_a_station() => {
            let spot = goal
                .port(flight)
                .filter(|_| goal.as_station().is_none())
                .map(|port| port.to_local(goal.pose(flight).position));
            return legs_to_a_port(Leg::HoldOffPort(spot.unwrap_or(HOLDING_POINT_M)), goal, flight);
        }
        _ => {}
    }
    let Some(state) = goal.body_state(flight) else {
        return match task {
            Task::Go | Task::Asteroid => Ok(vec![Leg::CruiseToSpot, Leg::Park]),
            _ => Err(AutopilotRefusal::NoWorld(goal.name().into())),
        };
    };
    let body = state.body;
    let arrival = body.radius + arrival_height(body);
    let is_already_low = is_low(&flight.ship, &state);
    let to_a_site = |purpose| {
        [Leg::Approach(arrival, ArrivalSide::MORNING), Leg::ChooseSite(purpose), Leg::CircleToSpot]
    };
    let landing = [Leg::Glide(LANDING_TOLERANCE_M), Leg::Touchdown];

    if matches!(task, Task::Land | Task::Skim(_) | Task::Reef | Task::Sunrise) {
        require_ground(body)?;
    }
    Ok(match task {
        Task::Go | Task::Asteroid | Task::Dock | Task::Burn | Task::Race => {
            legs_to_go_to(goal, &state, flight)?
        }
        Task::Orbit => {
            vec![
                Leg::Approach(cruise_legs::insertion_distance(body), ArrivalSide::MORNING),
                Leg::InsertIntoOrbit,
                Leg::Circularise,
            ]
        }
        Task::Land if goal.is_grounded() => {
            [&[Leg::ChooseSite(SitePurpose::Beneath), Leg::CircleToSpot], &landing[..]].concat()
        }
        Task::Land if is_already_low && flight.status() != Status::Flying => vec![],
        Task::Land => [&to_a_site(SitePurpose::Landing)[..], &landing].concat(),
        Task::Skim(seconds) => {
            let skim = [Leg::Glide(SKIM_TOLERANCE_M), Leg::Skim(Skim::lasting(seconds))];
            [&to_a_site(SitePurpose::Skimming)[..], &skim].concat()
        }
        Task::Sunrise if body.orbit.is_none() => {
            return Err(AutopilotRefusal::NoSun(body.name.clone()));
        }
        Task::Sunrise => vec![
            Leg::Approach(cruise_legs::insertion_distance(body), ArrivalSide::MIDNIGHT),
            Leg::InsertIntoOrbit,
            Leg::ChooseSite(SitePurpose::Sunrise),
            Leg::CircleToSpot,
            Leg::Glide(STOP_TOLERANCE_M),
            Leg::Park,
        ],
        Task::Reef if !body.kind.has_life() => {
            return Err(AutopilotRefusal::NoReef(body.name.clone()));
        }
        Task::Reef => {
            [&to_a_site(SitePurpose::Reef)[..], &[Leg::Glide(STOP_TOLERANCE_M), Leg::Park]].concat()
        }
    })
}

/// Plans the legs to a body, or to a spot that moves with one.
fn legs_to_go_to(
    goal: &Target,
    state: &BodyState,
    flight: &Flight,
) -> Result<Vec<Leg>, AutopilotRefusal> {
    let body = state.body;
    let is_too_deep = |point: DVec3| {
        body.kind.is_stellar() && state.position.distance(point) < min_hover_distance(body)
    };
    let is_settled = flight.status() != Status::Flying || flight.is_in_orbit();
    Ok(match goal.as_body() {
        Some(_) if goal.is_reached(flight) && is_settled => vec![],
        Some(_) if is_too_deep(flight.ship.position) => vec![Leg::InsertIntoOrbit, Leg::Park],
        Some(_) => {
            vec![
                Leg::Approach(body.radius + arrival_height(body), ArrivalSide::WithTheBestView),
                Leg::Park,
            ]
        }
        None if is_too_deep(goal.pose(flight).position) => {
            return Err(AutopilotRefusal::TooDeep(body.name.clone()));
        }
        None if goal.is_grounded() => {
            vec![Leg::CircleToSpot, Leg::Glide(STOP_TOLERANCE_M), Leg::Park]
        }
        None => vec![Leg::CruiseToSpot, Leg::Park],
    })
}

/// Plans the legs that bring the ship near the goal's port, followed by `last`.
fn legs_to_a_port(last: Leg, goal: &Target, flight: &Flight) -> Result<Vec<Leg>, AutopilotRefusal> {
    const NEAR_M: f64 = 600.0;
    let port = goal.port(flight).ok_or_else(|| AutopilotRefusal::NoPort(goal.name().into()))?;
    let is_near = port.berth.distance(flight.ship.position) < NEAR_M;
    Ok(match goal.body_state(flight) {
        _ if flight.surroundings().port.is_some_and(|here| here.id == port.id) => vec![last],
        Some(world) => {
            let outside = world.position.distance(port.berth) + world.body.radius;
            vec![Leg::Approach(outside, ArrivalSide::Any), Leg::Rendezvous, last]
        }
        None if is_near => vec![last],
        None => vec![Leg::CruiseToSpot, last],
    })
}

fn require_ground(body: &Body) -> Result<(), AutopilotRefusal> {
    match body.kind {
        BodyKind::Star => Err(AutopilotRefusal::Star(body.name.clone())),
        BodyKind::BlackHole | BodyKind::Pulsar => Err(AutopilotRefusal::Remnant(body.name.clone())),
        BodyKind::GasGiant => Err(AutopilotRefusal::GasGiant(body.name.clone())),
        _ => Ok(()),
    }
}
