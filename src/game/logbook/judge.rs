//! Watches a flight for feats. Each attempt must begin and end under its eyes, so none that the
//! autopilot or a script has begun can count.

use glam::DVec3;

use super::Feat;
use crate::flight::{Conic, Fate, Flight, HULL_RADIUS, Status};
use crate::universe::{Address, Fix, Kind, SECTOR_SIZE, Sector};

/// A feat's method gives a score when an attempt ends, whether or not that is good enough.
#[derive(Default)]
pub(in crate::game) struct Judge {
    /// Whether the orbit has been far from round, and when the engines last fired.
    was_lopsided: bool,
    burnt_at: f64,
    /// The latest speed over the ground, in a descent that has had no help.
    descent: Option<f64>,
    lifted_off_at: Option<f64>,
    /// The world, and the velocity with which the ship came in.
    flyby: Option<(Address, DVec3)>,
    /// The world, where the ship was, and so which side of its rings.
    by_rings: Option<(Address, DVec3)>,
    belt_run: Option<Run>,
    ground_run: Option<Run>,
    /// Metres.
    deepest: Option<f64>,
    /// In radii of height.
    nearest_the_sun: Option<f64>,
    was_among_stars: bool,
    entered_void_at: Option<(Sector, DVec3)>,
}

/// When it began, when it was last seen, and the metres so far.
#[derive(Clone, Copy)]
struct Run {
    began: f64,
    seen: f64,
    metres: f64,
}

/// The ship as seen from its reference body.
struct Sample<'a> {
    flight: &'a Flight,
    fix: Fix<'a>,
    outward: DVec3,
    velocity: DVec3,
    /// Over the ground, or through the belt.
    speed: f64,
    conic: Conic,
    is_unaided: bool,
}

impl Judge {
    /// Takes a look after some ticks by hand. `is_aided` if the brake or its like is on.
    pub(in crate::game) fn watch(&mut self, flight: &Flight, is_aided: bool) -> Vec<(Feat, f64)> {
        if matches!(flight.status(), Status::Crashed(..)) {
            *self = Self::default();
            return Vec::new();
        }
        let mut scores = vec![(Feat::VoidCrossing, self.void_crossing(flight))];
        let (here, ship) = (flight.surroundings(), &flight.ship);
        match here.reference.filter(|_| flight.velocity() == ship.velocity && !flight.is_cruising())
        {
            Some(fix) => {
                let sample = Sample {
                    flight,
                    fix,
                    outward: ship.position - fix.position,
                    velocity: ship.velocity - fix.velocity,
                    speed: ship.velocity.distance(here.rest_velocity),
                    conic: Conic::new(ship, &fix),
                    is_unaided: !flight.assist && !is_aided,
                };
                let is_in_a_belt = here.belt.is_some_and(|belt| belt.gap_to(ship.position) < 0.0);
                scores.extend(self.all_near_a_body(&sample, is_in_a_belt));
            }
            None => {
                let Self { was_among_stars, entered_void_at, .. } = *self;
                *self = Self { was_among_stars, entered_void_at, ..Self::default() };
            }
        }
        scores.into_iter().filter_map(|(feat, score)| Some((feat, score?))).collect()
    }

    fn all_near_a_body(&mut self, sample: &Sample, is_in_a_belt: bool) -> [(Feat, Option<f64>); 9] {
        /// Metres: the length of each run, and the height of the one over the ground.
        const BELT_RUN: f64 = 5e3;
        const GROUND_RUN: (f64, f64) = (1e3, 40.0);
        let keeps_up = |feat: Feat| feat.is_bettered(sample.speed, None);
        let is_hugging = sample.is_unaided
            && keeps_up(Feat::GroundRun)
            && (0.0..GROUND_RUN.1).contains(&sample.clearance());
        [
            (Feat::CircularOrbit, self.circular_orbit(sample)),
            (Feat::FeatherLanding, self.feather_landing(sample)),
            (Feat::GroundToOrbit, self.ground_to_orbit(sample)),
            (Feat::Slingshot, self.slingshot(sample)),
            (Feat::RingPass, self.ring_pass(sample)),
            (
                Feat::BeltRun,
                run(&mut self.belt_run, is_in_a_belt && keeps_up(Feat::BeltRun), BELT_RUN, sample),
            ),
            (Feat::GroundRun, run(&mut self.ground_run, is_hugging, GROUND_RUN.0, sample)),
            (Feat::DeepDive, self.deep_dive(sample)),
            (Feat::SunGraze, self.sun_graze(sample)),
        ]
    }

    /// Each burn that is followed by a coast is scored.
    fn circular_orbit(&mut self, sample: &Sample) -> Option<f64> {
        const LOPSIDED: f64 = 0.05;
        /// Seconds.
        const COAST: f64 = 3.0;
        let (time, eccentricity) = (sample.flight.time(), sample.conic.eccentricity());
        self.was_lopsided |= eccentricity > LOPSIDED;
        if !sample.is_coasting() {
            self.burnt_at = time;
        }
        let is_due = self.was_lopsided && time > self.burnt_at + COAST && sample.is_in_orbit();
        is_due.then(|| self.burnt_at = f64::INFINITY).map(|()| eccentricity)
    }

    fn feather_landing(&mut self, sample: &Sample) -> Option<f64> {
        /// Metres.
        const FROM: f64 = 100.0;
        let last = self.descent.take();
        if !sample.is_unaided || sample.clearance() < -HULL_RADIUS {
            return None;
        }
        if sample.flight.status() != Status::Flying {
            return last;
        }
        self.descent = (last.is_some() || sample.clearance() > FROM).then_some(sample.speed);
        None
    }

    fn ground_to_orbit(&mut self, sample: &Sample) -> Option<f64> {
        if sample.flight.status() != Status::Flying {
            self.lifted_off_at = Some(sample.flight.time());
        }
        let is_there = sample.is_in_orbit() && sample.fix.body.is_solid();
        self.lifted_off_at.take_if(|_| is_there).map(|began| sample.flight.time() - began)
    }

    fn slingshot(&mut self, sample: &Sample) -> Option<f64> {
        /// Radii from the centre.
        const GATE: f64 = 4.0;
        let (body, flyby) = (sample.fix.body, self.flyby.take());
        if !sample.is_coasting()
            || body.kind == Kind::Star
            || sample.conic.fate(body) != Fate::Escape
        {
            return None;
        }
        let flyby = flyby.filter(|&(world, _)| world == body.address);
        match (
            sample.outward.length() > GATE * body.radius,
            sample.outward.dot(sample.velocity) < 0.0,
        ) {
            (true, true) => self.flyby = Some((body.address, sample.velocity)),
            (true, false) => {
                return flyby.map(|(_, inbound)| inbound.angle_between(sample.velocity));
            }
            (false, _) => self.flyby = flyby,
        }
        None
    }

    fn ring_pass(&mut self, sample: &Sample) -> Option<f64> {
        let body = sample.fix.body;
        let (world, before) = self.by_rings.replace((body.address, sample.outward))?;
        let (rings, [then, now]) =
            (body.rings?, [before, sample.outward].map(|at| at.dot(body.pole())));
        let crossing = before.lerp(sample.outward, then / (then - now)).length();
        (world == body.address
            && then * now < 0.0
            && (rings.inner..rings.outer).contains(&crossing))
        .then(|| sample.velocity.length())
    }

    /// A dive ends on the bed, or once the ship has turned back.
    fn deep_dive(&mut self, sample: &Sample) -> Option<f64> {
        /// Metres.
        const TURNED_BACK: f64 = 3.0;
        let depth = sample.fix.body.radius - sample.outward.length();
        if depth < 0.0 || !sample.fix.body.kind.has_sea() {
            self.deepest = sample.fix.body.kind.has_sea().then_some(0.0);
            return None;
        }
        let deepest = self.deepest?.max(depth);
        let has_ended = sample.flight.status() != Status::Flying || depth < deepest - TURNED_BACK;
        self.deepest = Some(if has_ended { depth } else { deepest });
        has_ended.then_some(deepest)
    }

    fn sun_graze(&mut self, sample: &Sample) -> Option<f64> {
        /// Radii of height.
        const CLEAR: f64 = 3.0;
        let height = sample.outward.length() / sample.fix.body.radius - 1.0;
        match sample.fix.body.kind {
            Kind::Star if height > CLEAR => self.nearest_the_sun.replace(height),
            Kind::Star => {
                self.nearest_the_sun = self.nearest_the_sun.map(|nearest| nearest.min(height));
                None
            }
            _ => None,
        }
    }

    fn void_crossing(&mut self, flight: &Flight) -> Option<f64> {
        let (sector, position) = (flight.sector(), flight.ship.position);
        let is_among_stars = !flight.locale().universe().is_void(sector);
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

/// The mean speed of a run, once it has been kept up for its whole `length`.
fn run(run: &mut Option<Run>, is_kept_up: bool, length: f64, sample: &Sample) -> Option<f64> {
    let now = sample.flight.time();
    let Run { began, seen, metres } =
        run.take().unwrap_or(Run { began: now, seen: now, metres: 0.0 });
    let metres = metres + sample.speed * (now - seen);
    *run = (is_kept_up && metres < length).then_some(Run { began, seen: now, metres });
    (is_kept_up && metres >= length).then(|| metres / (now - began))
}

impl Sample<'_> {
    fn is_coasting(&self) -> bool {
        self.flight.burn() == DVec3::ZERO && self.flight.status() == Status::Flying
    }

    fn is_in_orbit(&self) -> bool {
        self.conic.fate(self.fix.body) == Fate::Orbit
    }

    /// Metres from the hull to the ground or the sea; negative under the sea.
    fn clearance(&self) -> f64 {
        let position = self.flight.ship.position;
        let over_the_sea =
            if self.fix.body.kind.has_sea() { self.fix.height_of(position) } else { f64::MAX };
        self.fix.altitude_of(position, self.flight.time()).min(over_the_sea) - HULL_RADIUS
    }
}
