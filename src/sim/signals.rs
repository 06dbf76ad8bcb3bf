//! Signals. One has no name: it gives a rough direction and a strength, which sharpen as the ship closes in.

use std::collections::HashSet;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::flight::{Flight, Target, facing};
use crate::universe::{Challenge, Neighbourhood, Rng, Sector, SignalSource};

pub(crate) const SIGNAL_RANGE_SECTORS: i64 = 24;
/// The search widens through these radii, in sectors, until it finds something.
const SEARCH_RADII: [i64; 3] = [4, 10, SIGNAL_RANGE_SECTORS];
/// How many signals of wonders a pilot can tune between.
const MAX_SIGNALS: usize = 4;
/// The ship is near a source's world within this many of its radii.
const NEAR_RADII: f64 = 4.0;

/// The signal that the ship is tuned to. Saves store these fields by name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signal {
    pub(crate) source: SignalSource,
    /// A signal of the trail leads only to its system, until its clue has led the ship to the right world.
    pub(crate) is_trail: bool,
}

/// What the ship hears of a signal.
#[derive(Clone, Copy)]
pub(crate) struct Reception {
    pub(crate) stage: SearchStage,
    /// From 0 at the limit of hearing to 1 at the source.
    pub(crate) strength: f64,
    pub(crate) bearing: Option<Bearing>,
    /// The metres to the source, once it is in sight.
    pub(crate) range: Option<f64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Bearing {
    /// The way to fly. Over a world it leads round the horizon, not through the ground.
    pub(crate) direction: DVec3,
    /// The true way is within this many radians of it.
    pub(crate) spread: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchStage {
    OtherSystem,
    SameSystem,
    /// At the source's world, or in its belt.
    Near,
    InSight,
}

/// How much a pilot who is stuck is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Help {
    /// The system, or the right part of its belt.
    Region,
    World,
    Spot,
}

impl Signal {
    /// The signals of the nearest wonders outside the `found` sectors, with the strongest first.
    pub(crate) fn of_wonders(flight: &Flight, found: &HashSet<Sector>) -> Vec<Self> {
        let (here, universe) = (flight.sector(), flight.neighbourhood().universe());
        let within = |radius| {
            let mut sectors: Vec<Sector> =
                here.cube(radius).filter(|sector| !found.contains(sector)).collect();
            sectors.sort_by_cached_key(|&sector| here.metres_to(sector).length() as u64);
            let systems = sectors
                .into_iter()
                .filter(|&sector| universe.wonder(sector).is_some())
                .map(|sector| universe.system(sector));
            let sources = systems.filter_map(|system| SignalSource::of_wonder(universe, &system));
            Vec::from_iter(sources.take(MAX_SIGNALS).map(|source| Self { source, is_trail: false }))
        };
        SEARCH_RADII.into_iter().map(within).find(|signals| !signals.is_empty()).unwrap_or_default()
    }

    pub(crate) fn reception(&self, flight: &Flight) -> Reception {
        /// The strength goes by the logarithm of the range between these, in metres.
        const SILENT_M: f64 = 3e9;
        const FULL_M: f64 = 20.0;
        /// The spread in radians from far away, and the least that it comes down to.
        const FAR_SPREAD: f64 = 0.3;
        const NEAR_SPREAD: f64 = 0.12;
        let (ship, stage) = (flight.ship.position, self.stage(flight));
        let (sector, neighbourhood) = (self.source.sector(), flight.neighbourhood());
        let is_masked = self.is_masked(flight);
        let source = match neighbourhood.system_in(sector) {
            Some(placed) if is_masked => placed.centre,
            Some(placed) => {
                self.source.position(neighbourhood, flight.time()).unwrap_or(placed.centre)
            }
            None => {
                flight.sector().metres_to(sector) + neighbourhood.universe().system(sector).centre
            }
        };
        let range = source.distance(ship).max(FULL_M);
        let strength = (SILENT_M / range).ln().max(0.0) / (SILENT_M / FULL_M).ln();
        let spread = FAR_SPREAD + (NEAR_SPREAD - FAR_SPREAD) * strength;
        let direction =
            (self.way_to(source, stage, flight) + self.error(strength) * spread).normalize();
        Reception {
            stage,
            strength,
            range: (stage == SearchStage::InSight).then(|| source.distance(ship)),
            bearing: (!is_masked).then_some(Bearing { direction, spread }),
        }
    }

    pub(crate) fn stage(&self, flight: &Flight) -> SearchStage {
        const IN_SIGHT_M: f64 = 450.0;
        let (here, ship) = (flight.surroundings(), flight.ship.position);
        let Some(reference) =
            here.reference.filter(|body| body.body.address.sector == self.source.sector())
        else {
            return SearchStage::OtherSystem;
        };
        let range = self
            .source
            .position(flight.neighbourhood(), flight.time())
            .map_or(f64::MAX, |source| source.distance(ship));
        let is_near = match self.source.challenge {
            Challenge::DockWithDerelict => here.is_in_a_belt(ship) && range < 30.0 * IN_SIGHT_M,
            _ => {
                reference.body.address == self.source.body
                    && reference.height_of(ship) < NEAR_RADII * reference.body.radius
            }
        };
        match is_near {
            _ if range < IN_SIGHT_M => SearchStage::InSight,
            true => SearchStage::Near,
            false => SearchStage::SameSystem,
        }
    }

    /// The unit vector to the source, or to the horizon on the way to it if its world hides it.
    fn way_to(&self, source: DVec3, stage: SearchStage, flight: &Flight) -> DVec3 {
        let straight = (source - flight.ship.position).normalize_or(flight.ship.nose());
        let world = flight
            .surroundings()
            .reference
            .filter(|world| stage == SearchStage::Near && world.body.is_solid());
        let Some(world) = world else { return straight };
        let outward = flight.ship.position - world.position;
        let (up, horizon_cosine) =
            (outward.normalize(), (world.body.radius / outward.length()).min(1.0));
        if up.dot((source - world.position).normalize()) > horizon_cosine {
            return straight;
        }
        let level = straight.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
        level * horizon_cosine - up * (1.0 - horizon_cosine * horizon_cosine).sqrt()
    }

    /// An error of less than unit length, which wanders as the signal grows.
    fn error(&self, strength: f64) -> DVec3 {
        const LENGTH: f64 = 0.7;
        const TURNS_RAD: f64 = 14.0;
        let mut rng = Rng::from_seed(
            self.source.sector().0.as_u64vec3().to_array().into_iter().fold(0, u64::wrapping_add),
        );
        DQuat::from_axis_angle(rng.direction(), TURNS_RAD * strength) * rng.direction() * LENGTH
    }

    /// Whether the ship is in the signal's system, and only the clue can tell which world it is on.
    pub(crate) fn is_masked(&self, flight: &Flight) -> bool {
        self.needs_its_clue() && self.stage(flight) == SearchStage::SameSystem
    }

    /// The derelict is on no world, so its signal leads all the way.
    fn needs_its_clue(&self) -> bool {
        self.is_trail && self.source.challenge != Challenge::DockWithDerelict
    }

    /// Something that the autopilot can fly to.
    pub(crate) fn target(&self, help: Help, flight: &Flight) -> Option<Target> {
        /// How far from the source a ship is brought: to search a belt, and to see the source itself.
        const BELT_SEARCH_M: f64 = 2500.0;
        const STANDOFF_M: f64 = 40.0;
        const ABOVE_M: f64 = 30.0;
        let (universe, time, challenge) =
            (flight.neighbourhood().universe(), flight.time(), self.source.challenge);
        let home = Neighbourhood::single_sector(universe.clone(), self.source.sector());
        let (source, world) =
            (self.source.position(&home, time)?, home.body_state(self.source.body, time)?);
        let up = (source - world.position).normalize_or(DVec3::Y);
        let name = if help == Help::Spot { "the signal" } else { "the search area" };
        let spot = |point: DVec3, roof: DVec3| {
            Some(Target::spot(name, &home, time, point, facing(source - point, roof)))
        };
        let is_in_system = self.stage(flight) != SearchStage::OtherSystem;
        match (
            help,
            home.landmark(home.sector(), time).filter(|_| challenge != Challenge::LandAtBeacon),
        ) {
            (Help::Region | Help::World, Some(derelict))
                if challenge == Challenge::DockWithDerelict && is_in_system =>
            {
                spot(
                    source
                        + (self.error(0.0) + derelict.axes * DVec3::Z).normalize() * BELT_SEARCH_M,
                    derelict.axes * DVec3::Y,
                )
            }
            (Help::Region, _) => {
                Target::body(universe, home.systems().first()?.system.bodies[0].address)
            }
            (Help::Spot, Some(tree)) if challenge == Challenge::LandUnderTree => {
                const EDGE_OF_THE_SHADE: DVec3 = DVec3::new(0.0, 0.22, 0.75);
                spot(tree.base + tree.axes * EDGE_OF_THE_SHADE * tree.size, up)
            }
            (Help::Spot, Some(landmark)) => spot(landmark.vantage(), landmark.axes * DVec3::Y),
            (Help::Spot, None) if challenge != Challenge::GrazeTwinSun => {
                let beside = source + up.any_orthonormal_vector() * STANDOFF_M;
                let lowest = world.position.distance(source).max(world.body.radius);
                let (way, ground) = (
                    (beside - world.position).normalize(),
                    world.position.distance(beside) - world.altitude_of(beside, time),
                );
                spot(world.position + way * (ground.max(lowest) + ABOVE_M), up)
            }
            _ => Target::body(universe, self.source.body),
        }
    }
}
