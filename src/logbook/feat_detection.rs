//! Detects feats in a flight. An attempt counts only if the detector sees it from start to end, so
//! one that the autopilot or a script began earns nothing.

use glam::DVec3;

use super::Feat;
use crate::flight::{Conic, ConicOutcome, Flight, HULL_RADIUS, Status};
use crate::sim::Simulation;
use crate::universe::{
    Address, Belt, BeltState, BodyKind, BodyState, CellHash, SECTOR_SIZE, Sector,
};

/// The state of every attempt that is under way. Each feat has a method that returns a score when an
/// attempt ends, whether or not that score earns the feat.
#[derive(Default)]
pub(crate) struct FeatDetector {
    /// Whether the orbit has been far from circular.
    was_lopsided: bool,
    /// The flight time at which the engines last fired.
    last_burn_time: f64,
    /// The latest speed over the ground, during a descent with no assist.
    descent_speed: Option<f64>,
    lifted_off_at: Option<f64>,
    /// The world that the ship is passing, and the velocity with which it came in.
    flyby: Option<(Address, DVec3)>,
    /// The reference body at the last observation, and the ship's offset from its centre then.
    last_offset: Option<(Address, DVec3)>,
    belt_run: Option<BeltRun>,
    ground_run: Option<SustainedRun>,
    /// The greatest depth of the present dive, in metres.
    deepest: Option<f64>,
    /// The least height over a star since the ship was last clear of it, in the star's radii.
    nearest_the_sun: Option<f64>,
    was_among_stars: bool,
    entered_void_at: Option<(Sector, DVec3)>,
}

/// A stretch of flight in which some condition has held throughout.
#[derive(Clone, Copy)]
struct SustainedRun {
    /// The flight times of its first and its latest observation.
    began: f64,
    seen: f64,
    metres: f64,
}

/// A chain of close passes by asteroids.
struct BeltRun {
    run: SustainedRun,
    passed: Vec<CellHash>,
    last_pass_time: f64,
}

/// The ship's state relative to its reference body.
struct Observation<'a> {
    flight: &'a Flight,
    reference: BodyState<'a>,
    /// Metres from the body's centre to the ship.
    outward: DVec3,
    velocity: DVec3,
    /// The speed over the ground, or through the belt.
    speed: f64,
    conic: Conic,
    /// Whether flight assist and the velocity holds are all off.
    is_unaided: bool,
    is_warped: bool,
}

impl FeatDetector {
    /// Returns the scores of the attempts that have just ended.
    pub(crate) fn observe(&mut self, sim: &Simulation) -> Vec<(Feat, f64)> {
        let flight = sim.flight();
        if matches!(flight.status(), Status::Crashed(..)) {
            *self = Self::default();
            return Vec::new();
        }
        let mut scores = vec![(Feat::VoidCrossing, self.void_crossing(flight))];
        let (here, ship) = (flight.surroundings(), &flight.ship);
        match here.reference.filter(|_| flight.velocity() == ship.velocity && !flight.is_cruising())
        {
            Some(reference) => {
                let state = Observation {
                    flight,
                    reference,
                    outward: ship.position - reference.position,
                    velocity: ship.velocity - reference.velocity,
                    speed: ship.velocity.distance(here.rest_velocity),
                    conic: Conic::new(ship, &reference),
                    is_unaided: flight.assist.is_off() && sim.helm().velocity_hold.is_none(),
                    is_warped: sim.helm().warp > 1,
                };
                scores.extend(self.all_near_a_body(&state, here.belt));
            }
            None => {
                let Self { was_among_stars, entered_void_at, .. } = *self;
                *self = Self { was_among_stars, entered_void_at, ..Self::default() };
            }
        }
        scores.into_iter().filter_map(|(feat, score)| Some((feat, score?))).collect()
    }

    fn all_near_a_body(
        &mut self,
        state: &Observation,
        belt: Option<BeltState>,
    ) -> [(Feat, Option<f64>); 9] {
        [
            (Feat::CircularOrbit, self.circular_orbit(state)),
            (Feat::FeatherLanding, self.feather_landing(state)),
            (Feat::GroundToOrbit, self.ground_to_orbit(state)),
            (Feat::Slingshot, self.slingshot(state)),
            (Feat::RingPass, self.ring_pass(state)),
            (Feat::BeltRun, self.belt_run(state, belt)),
            (Feat::GroundRun, self.ground_run(state)),
            (Feat::DeepDive, self.deep_dive(state)),
            (Feat::SunGraze, self.sun_graze(state)),
        ]
    }

    /// Each burn that is followed by a coast is scored.
    fn circular_orbit(&mut self, state: &Observation) -> Option<f64> {
        const LOPSIDED_ECCENTRICITY: f64 = 0.05;
        const COAST_SECONDS: f64 = 3.0;
        let (time, eccentricity) = (state.flight.time(), state.conic.eccentricity());
        self.was_lopsided |= eccentricity > LOPSIDED_ECCENTRICITY;
        if !state.is_coasting() {
            self.last_burn_time = time;
        }
        let is_due =
            self.was_lopsided && time > self.last_burn_time + COAST_SECONDS && state.is_in_orbit();
        is_due.then(|| self.last_burn_time = f64::INFINITY).map(|()| eccentricity)
    }

    fn feather_landing(&mut self, state: &Observation) -> Option<f64> {
        const START_HEIGHT_M: f64 = 100.0;
        let last = self.descent_speed.take();
        if !state.is_unaided || state.clearance() < -HULL_RADIUS {
            return None;
        }
        if state.flight.status() != Status::Flying {
            return last.filter(|_| matches!(state.flight.status(), Status::Landed(_)));
        }
        self.descent_speed =
            (last.is_some() || state.clearance() > START_HEIGHT_M).then_some(state.speed);
        None
    }

    fn ground_to_orbit(&mut self, state: &Observation) -> Option<f64> {
        if matches!(state.flight.status(), Status::Landed(_)) {
            self.lifted_off_at = Some(state.flight.time());
        }
        let is_there = state.is_in_orbit() && state.reference.body.is_solid();
        self.lifted_off_at.take_if(|_| is_there).map(|began| state.flight.time() - began)
    }

    fn slingshot(&mut self, state: &Observation) -> Option<f64> {
        /// A flyby starts and ends this far from the centre, in the world's radii.
        const FLYBY_RADIUS: f64 = 4.0;
        let (body, flyby) = (state.reference.body, self.flyby.take());
        if !state.is_coasting()
            || body.kind.is_stellar()
            || state.conic.outcome(body) != ConicOutcome::Escape
        {
            return None;
        }
        let flyby = flyby.filter(|&(world, _)| world == body.address);
        match (
            state.outward.length() > FLYBY_RADIUS * body.radius,
            state.outward.dot(state.velocity) < 0.0,
        ) {
            (true, true) => self.flyby = Some((body.address, state.velocity)),
            (true, false) => {
                return flyby.map(|(_, inbound)| inbound.angle_between(state.velocity));
            }
            (false, _) => self.flyby = flyby,
        }
        None
    }

    /// A run starts with its first pass, and is scored by its mean speed.
    fn belt_run(&mut self, state: &Observation, belt: Option<BeltState>) -> Option<f64> {
        const PASSES: usize = 5;
        const MAX_GAP_M: f64 = 25.0;
        const MAX_SECONDS_BETWEEN: f64 = 12.0;
        let belt = belt.filter(|_| state.is_fast_enough_for(Feat::BeltRun) && !state.is_warped);
        let now = state.flight.time();
        let chain =
            self.belt_run.take().filter(|chain| now < chain.last_pass_time + MAX_SECONDS_BETWEEN);
        let (belt, run) = (belt?, SustainedRun { began: now, seen: now, metres: 0.0 });
        let position = belt.to_local(state.flight.ship.position);
        // The smallest asteroids are so many that a straight line would pass some.
        let corners = [-MAX_GAP_M, MAX_GAP_M].map(|x| {
            [-MAX_GAP_M, MAX_GAP_M]
                .map(|y| [-MAX_GAP_M, MAX_GAP_M].map(|z| position + DVec3::new(x, y, z)))
        });
        let cells = corners.as_flattened().as_flattened().iter().flat_map(|&corner| {
            (1..Belt::SIZES).map(move |size| (size, Belt::cell_of(size, corner)))
        });
        let near =
            cells.filter_map(|(size, cell)| belt.belt.asteroid(size, cell)).find(|asteroid| {
                asteroid.centre.distance(position) < f64::from(asteroid.radius) + MAX_GAP_M
            });
        let mut chain =
            chain.or(near.map(|_| BeltRun { run, passed: Vec::new(), last_pass_time: now }))?;
        chain.run.metres += state.speed * (now - std::mem::replace(&mut chain.run.seen, now));
        if let Some(asteroid) = near.filter(|asteroid| !chain.passed.contains(&asteroid.hash)) {
            chain.passed.push(asteroid.hash);
            chain.last_pass_time = now;
        }
        if chain.passed.len() == PASSES {
            return Some(chain.run.metres / (now - chain.run.began));
        }
        self.belt_run = Some(chain);
        None
    }

    /// A run is scored by its mean speed, once it has been kept up for its whole length.
    fn ground_run(&mut self, state: &Observation) -> Option<f64> {
        const LENGTH_M: f64 = 1e3;
        const CEILING_M: f64 = 40.0;
        let is_kept_up = state.is_unaided
            && !state.is_warped
            && state.is_fast_enough_for(Feat::GroundRun)
            && (0.0..CEILING_M).contains(&state.clearance());
        let now = state.flight.time();
        let SustainedRun { began, seen, metres } =
            self.ground_run.unwrap_or(SustainedRun { began: now, seen: now, metres: 0.0 });
        let metres = metres + state.speed * (now - seen);
        self.ground_run =
            (is_kept_up && metres < LENGTH_M).then_some(SustainedRun { began, seen: now, metres });
        (is_kept_up && metres >= LENGTH_M).then(|| metres / (now - began))
    }

    fn ring_pass(&mut self, state: &Observation) -> Option<f64> {
        /// The sine of the least angle between the path and the rings, which is 30 degrees.
        const STEEP_SINE: f64 = 0.5;
        let body = state.reference.body;
        let (world, before) = self.last_offset.replace((body.address, state.outward))?;
        let (rings, [then, now]) =
            (body.rings?, [before, state.outward].map(|at| at.dot(body.pole())));
        let crossing = before.lerp(state.outward, then / (then - now)).length();
        (world == body.address
            && state.is_unaided
            && !state.is_warped
            && state.is_coasting()
            && state.is_in_orbit()
            && state.velocity.normalize().dot(body.pole()).abs() > STEEP_SINE
            && then * now < 0.0
            && (rings.inner..rings.outer).contains(&crossing))
        .then(|| state.velocity.length())
    }

    /// A dive ends on the bed, or once the ship has turned back.
    fn deep_dive(&mut self, state: &Observation) -> Option<f64> {
        const TURNED_BACK_M: f64 = 3.0;
        let depth = state.reference.body.radius - state.outward.length();
        if depth < 0.0 || !state.reference.body.kind.has_sea() {
            self.deepest = state.reference.body.kind.has_sea().then_some(0.0);
            return None;
        }
        let deepest = self.deepest?.max(depth);
        let has_ended = state.flight.status() != Status::Flying || depth < deepest - TURNED_BACK_M;
        self.deepest = Some(if has_ended { depth } else { deepest });
        has_ended.then_some(deepest)
    }

    fn sun_graze(&mut self, state: &Observation) -> Option<f64> {
        /// A graze starts and ends at this height, in the star's radii.
        const CLEAR_HEIGHT: f64 = 3.0;
        let height = state.outward.length() / state.reference.body.radius - 1.0;
        match state.reference.body.kind {
            BodyKind::Star if height > CLEAR_HEIGHT => self.nearest_the_sun.replace(height),
            BodyKind::Star => {
                self.nearest_the_sun = self.nearest_the_sun.map(|nearest| nearest.min(height));
                None
            }
            _ => None,
        }
    }

    fn void_crossing(&mut self, flight: &Flight) -> Option<f64> {
        let (sector, position) = (flight.sector(), flight.ship.position);
        let is_among_stars = !flight.neighbourhood().universe().is_void(sector);
        match (std::mem::replace(&mut self.was_among_stars, is_among_stars), is_among_stars) {
            (true, false) => self.entered_void_at = Some((sector, position)),
            (false, true) => {
                let (first, entry) = self.entered_void_at.take()?;
                return Some((first.metres_to(sector) + position).distance(entry) / SECTOR_SIZE);
            }
            _ => {}
        }
        None
    }
}

impl Observation<'_> {
    fn is_coasting(&self) -> bool {
        self.flight.thrust_fraction() == DVec3::ZERO && self.flight.status() == Status::Flying
    }

    fn is_fast_enough_for(&self, feat: Feat) -> bool {
        feat.is_new_best(self.speed, None)
    }

    fn is_in_orbit(&self) -> bool {
        self.conic.outcome(self.reference.body) == ConicOutcome::Orbit
    }

    /// Metres from the hull to the ground or the sea; negative under the sea.
    fn clearance(&self) -> f64 {
        self.reference.clearance_of(self.flight.ship.position, self.flight.time()) - HULL_RADIUS
    }
}
