//! From what is asked to the legs that do it, or to the reason why it cannot be done.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::cruising::Gate;
use super::site::{self, Purpose};
use super::{Activity, Autopilot, Leg, Skim, cruising};
use crate::flight::cruise::arrival_height;
use crate::flight::danger::lowest_hover;
use crate::flight::{Flight, Status, Target, is_low};
use crate::universe::{Body, Fix, Kind, SECTOR_SIZE};

/// Sectors: the longest trip, which takes about an hour.
const RANGE: f64 = 1e3;
/// Seconds allowed for any trip, and for each sector of it.
const PATIENCE: f64 = 600.0;
const PATIENCE_BY_SECTOR: f64 = 30.0;

/// Metres from its spot at which a glide ends: in a stop, over a landing site, and in a skim.
const EXACTLY: f64 = 0.5;
const OVER_THE_SITE: f64 = 5.0;
const ON_THE_WING: f64 = 250.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Task {
    Go,
    Orbit,
    Land,
    /// For so many seconds.
    Skim(f64),
    Reef,
    Sunrise,
    Asteroid,
}

impl Task {
    pub(crate) const ENDLESS_SKIM: Self = Self::Skim(f64::MAX);
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("the ship is a wreck")]
    Wrecked,
    #[error("there is no target")]
    NoTarget,
    #[error("{0} is more than {RANGE} sectors away")]
    TooFar(String),
    #[error("there is no world at {0}")]
    NoWorld(String),
    #[error("{0} is a star, with no ground")]
    Star(String),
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
}

impl Autopilot {
    pub(crate) fn engage(
        task: Task,
        target: Option<&Target>,
        flight: &Flight,
    ) -> Result<Self, Refusal> {
        if matches!(flight.status(), Status::Crashed(..)) {
            return Err(Refusal::Wrecked);
        }
        let goal = match task {
            Task::Asteroid => site::beside_an_asteroid(target, flight).ok_or(Refusal::NoBelt)?,
            _ => target.ok_or(Refusal::NoTarget)?.clone(),
        };
        let sectors = goal.range(flight) / SECTOR_SIZE;
        if sectors > RANGE {
            return Err(Refusal::TooFar(goal.name().into()));
        }
        let legs = legs(task, &goal, flight)?;
        let lingering = if let Task::Skim(seconds) = task { seconds } else { 0.0 };
        Ok(Self {
            task,
            ends_still: matches!(legs.last(), Some(Leg::Park | Leg::Skim(_))),
            legs: [Leg::Steady].into_iter().chain(legs).collect(),
            activity: (Activity::Turning, f64::MIN),
            deadline: flight.time() + PATIENCE + PATIENCE_BY_SECTOR * sectors + lingering,
            goal,
        })
    }
}

fn legs(task: Task, goal: &Target, flight: &Flight) -> Result<Vec<Leg>, Refusal> {
    let Some(fix) = goal.fix(flight) else {
        return match task {
            Task::Go | Task::Asteroid => Ok(vec![Leg::Close, Leg::Park]),
            _ => Err(Refusal::NoWorld(goal.name().into())),
        };
    };
    let body = fix.body;
    let arrival = body.radius + arrival_height(body);
    let is_there = is_low(&flight.ship, &fix);
    let to_a_site =
        |purpose| [Leg::Approach(arrival, Gate::MORNING), Leg::Survey(purpose), Leg::Round];
    let landing = [Leg::Glide(OVER_THE_SITE), Leg::Touchdown];

    if matches!(task, Task::Land | Task::Skim(_) | Task::Reef | Task::Sunrise) {
        has_ground(body)?;
    }
    Ok(match task {
        Task::Go | Task::Asteroid => go(goal, &fix, flight)?,
        Task::Orbit => {
            vec![
                Leg::Approach(cruising::insertion(body), Gate::MORNING),
                Leg::Insert,
                Leg::Circularise,
            ]
        }
        Task::Land if goal.is_grounded() => {
            [&[Leg::Survey(Purpose::Beneath), Leg::Round], &landing[..]].concat()
        }
        Task::Land if is_there && flight.status() != Status::Flying => vec![],
        Task::Land => [&to_a_site(Purpose::Landing)[..], &landing].concat(),
        Task::Skim(seconds) => {
            let skim = [Leg::Glide(ON_THE_WING), Leg::Skim(Skim::lasting(seconds))];
            [&to_a_site(Purpose::Skimming)[..], &skim].concat()
        }
        Task::Sunrise if body.orbit.is_none() => return Err(Refusal::NoSun(body.name.clone())),
        Task::Sunrise => vec![
            Leg::Approach(cruising::insertion(body), Gate::MIDNIGHT),
            Leg::Insert,
            Leg::Survey(Purpose::Sunrise),
            Leg::Round,
            Leg::Glide(EXACTLY),
            Leg::Park,
        ],
        Task::Reef if !body.kind.has_life() => return Err(Refusal::NoReef(body.name.clone())),
        Task::Reef => [&to_a_site(Purpose::Reef)[..], &[Leg::Glide(EXACTLY), Leg::Park]].concat(),
    })
}

/// To a body, or to a spot that moves with one.
fn go(goal: &Target, fix: &Fix, flight: &Flight) -> Result<Vec<Leg>, Refusal> {
    let body = fix.body;
    let is_too_deep =
        |point: DVec3| body.kind == Kind::Star && fix.position.distance(point) < lowest_hover(body);
    let is_settled = flight.status() != Status::Flying || flight.is_in_orbit();
    Ok(match goal.as_body() {
        Some(_) if goal.is_reached(flight) && is_settled => vec![],
        Some(_) if is_too_deep(flight.ship.position) => vec![Leg::Insert, Leg::Park],
        Some(_) => {
            vec![Leg::Approach(body.radius + arrival_height(body), Gate::MORNING), Leg::Park]
        }
        None if is_too_deep(goal.pose(flight).position) => {
            return Err(Refusal::TooDeep(body.name.clone()));
        }
        None if goal.is_grounded() => vec![Leg::Round, Leg::Glide(EXACTLY), Leg::Park],
        None => vec![Leg::Close, Leg::Park],
    })
}

fn has_ground(body: &Body) -> Result<(), Refusal> {
    match body.kind {
        Kind::Star => Err(Refusal::Star(body.name.clone())),
        Kind::GasGiant => Err(Refusal::GasGiant(body.name.clone())),
        _ => Ok(()),
    }
}
