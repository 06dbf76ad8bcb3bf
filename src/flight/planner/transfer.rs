//! Plans one burn that takes the ship past a moon, a planet or a station.
//!
//! First, two-body arcs are tried over a grid of departure times and times of flight, and the cheapest is kept.
//! Then Newton's method corrects that burn against the real forecast, which has every body's gravity in it.

use std::f64::consts::PI;

use glam::{DMat3, DVec2, DVec3};

use super::{MIN_LEAD_S, PlanRefusal, lambert};
use crate::flight::{
    Burn, Conic, ConicOutcome, Encounter, Flight, Forecast, Ship, Target, Waypoint,
};
use crate::universe::{Address, BodyState};

/// The ship aims to pass this far from a body's centre, in its radii, and this far from a station.
const PASSING_RADII: f64 = 2.2;
const STATION_PASSING_M: f64 = 330.0;
/// Departures are tried over this many turns of the ship's orbit.
const DEPARTURE_TURNS: f64 = 1.6;
/// The share of the speed of arrival that counts towards a transfer's cost.
const ARRIVAL_COST: f64 = 0.5;

/// How the ship's body is related to the target.
#[derive(Clone, Copy)]
pub(super) enum Route {
    /// The target orbits the body that the ship does.
    Direct { centre: Address },
    /// The target and the ship's body both orbit `centre`.
    Sibling { home: Address, centre: Address },
    /// The ship's body orbits the target.
    Parent { home: Address, centre: Address },
    /// The ship is already falling past the target, and only needs to pass at the right height.
    Correction,
}

/// A burn that may lead to the target.
#[derive(Clone, Copy)]
struct Candidate {
    at: Waypoint,
    change: DVec3,
    flight_seconds: f64,
    /// In m/s.
    cost: f64,
}

struct Search<'a> {
    flight: &'a Flight,
    target: &'a Target,
    route: Route,
    coast: Forecast,
}

impl Route {
    pub(super) fn to(target: &Target, flight: &Flight) -> Result<Self, PlanRefusal> {
        let name = || target.name().to_owned();
        let here = flight.surroundings().reference.ok_or(PlanRefusal::NoBody)?;
        let (home, body) = (here.body.address, target.as_body().map(|body| body.address));
        let centre = match target.as_station() {
            Some(station) => Some(station.world),
            None => body.and_then(Address::parent),
        };
        match (centre.ok_or_else(|| PlanRefusal::NotInOrbit(name()))?, body) {
            _ if body == Some(home) => {
                let conic = Conic::new(&flight.ship, &here);
                let is_falling_in =
                    conic.outcome(here.body) != ConicOutcome::Orbit && conic.true_anomaly() < 0.0;
                if is_falling_in {
                    Ok(Self::Correction)
                } else {
                    Err(PlanRefusal::AlreadyThere(name()))
                }
            }
            (centre, _) if centre == home => Ok(Self::Direct { centre }),
            (centre, Some(_)) if Some(centre) == home.parent() && here.body.orbit.is_some() => {
                Ok(Self::Sibling { home, centre })
            }
            (_, Some(centre)) if Some(centre) == home.parent() => Ok(Self::Parent { home, centre }),
            // A starless world has no parent to get into orbit of.
            _ if target.as_body().is_some_and(|body| body.orbit.is_none()) => {
                Err(PlanRefusal::NoTransfer(name()))
            }
            (centre, _) => {
                Err(PlanRefusal::Elsewhere(flight.neighbourhood().universe().name_of(centre)))
            }
        }
    }
}

pub(super) fn plan(flight: &Flight, target: &Target) -> Result<Burn, PlanRefusal> {
    let coast = Forecast::starting(Waypoint::of(flight), flight.neighbourhood(), DEPARTURE_TURNS);
    let search = Search { flight, target, route: Route::to(target, flight)?, coast };
    let corrected = search.first_guesses().into_iter().find_map(|guess| search.corrected(guess));
    let Candidate { at, change, .. } =
        corrected.ok_or_else(|| PlanRefusal::NoTransfer(target.name().into()))?;
    Ok(Burn::from_change(flight, &at, change))
}

impl Search<'_> {
    /// The burns to start from, with the likeliest first.
    fn first_guesses(&self) -> Vec<Candidate> {
        let at = self.coast.at(self.flight.time() + MIN_LEAD_S, self.flight.neighbourhood());
        let on_the_way = self.coast.closest_to(self.target, self.flight).filter(|encounter| {
            let reach =
                self.target.as_body().map_or(4.0 * STATION_PASSING_M, |body| 2.0 * body.reach);
            encounter.offset.length() < reach
                && encounter.at.time > at.time + MIN_LEAD_S
                && !matches!(self.route, Route::Parent { .. })
        });
        let nudge = on_the_way.map(|encounter| Candidate {
            at,
            change: DVec3::ZERO,
            flight_seconds: encounter.at.time - at.time,
            cost: 0.0,
        });
        // A quicker trip is disturbed less, so it is tried if the cheapest cannot be corrected.
        let arcs = [0.15..2.4, 0.15..0.55]
            .into_iter()
            .filter_map(|hohmann_times| self.cheapest(hohmann_times));
        nudge.into_iter().chain(arcs).collect()
    }

    /// Searches times of flight within a range, given in multiples of that of a Hohmann transfer.
    fn cheapest(&self, hohmann_times: std::ops::Range<f64>) -> Option<Candidate> {
        const GRID: (u32, u32) = (48, 12);
        const REFINEMENTS: usize = 20;
        let (first, last) = (self.flight.time() + 2.0 * MIN_LEAD_S, self.coast.path.last()?.time);
        let hohmann = self.hohmann_seconds()?;
        // Both coordinates run from 0 to 1.
        let try_at = |point: DVec2| {
            let at = self
                .coast
                .at(first + (last - first).max(0.0) * point.x, self.flight.neighbourhood());
            let multiple =
                hohmann_times.start * libm::pow(hohmann_times.end / hohmann_times.start, point.y);
            Some((point, self.candidate(at, hohmann * multiple)?))
        };
        let best_of = |points: &mut dyn Iterator<Item = DVec2>| {
            points.filter_map(try_at).min_by(|a, b| a.1.cost.total_cmp(&b.1.cost))
        };
        let mut step = 1.0 / DVec2::new(GRID.0.into(), GRID.1.into());
        let cells =
            (0..GRID.0).flat_map(|x| (0..=GRID.1).map(move |y| DVec2::new(x.into(), y.into())));
        let mut best = best_of(&mut cells.map(|cell| cell * step))?;
        for _ in 0..REFINEMENTS {
            step *= 0.7;
            let around = (0..9).map(|n| DVec2::new(f64::from(n % 3 - 1), f64::from(n / 3 - 1)));
            best = best_of(
                &mut around.map(|way| (best.0 + way * step).clamp(DVec2::ZERO, DVec2::ONE)),
            )?;
        }
        Some(best.1)
    }

    fn hohmann_seconds(&self) -> Option<f64> {
        let (Route::Direct { centre }
        | Route::Sibling { centre, .. }
        | Route::Parent { centre, .. }) = self.route
        else {
            return None;
        };
        let centre = self.locate(centre, self.flight.time())?;
        let ends = [self.flight.ship.position, self.target.pose(self.flight).position];
        let axis = ends.map(|end| end.distance(centre.position)).iter().sum::<f64>() / 2.0;
        Some(PI * axis * (axis / centre.body.mu).sqrt())
    }

    /// The two-body burn from a waypoint that reaches the target after so many seconds.
    fn candidate(&self, at: Waypoint, flight_seconds: f64) -> Option<Candidate> {
        let ship = at.as_ship();
        let (velocity, arrival_speed) = match self.route {
            Route::Direct { centre } => self.arc(&ship, centre, at.time, flight_seconds)?,
            Route::Sibling { home, centre } => {
                let home = self.locate(home, at.time)?;
                let as_ship = Ship { position: home.position, velocity: home.velocity, ..ship };
                let (velocity, arrival_speed) =
                    self.arc(&as_ship, centre, at.time, flight_seconds)?;
                (escape_velocity(&ship, &home, velocity - home.velocity)?, arrival_speed)
            }
            Route::Parent { home, centre } => {
                let (home, centre) = (self.locate(home, at.time)?, self.locate(centre, at.time)?);
                let (far, near) =
                    (home.position.distance(centre.position), PASSING_RADII * centre.body.radius);
                let slowing = (2.0 * near / (far + near)).sqrt() - 1.0;
                (escape_velocity(&ship, &home, (home.velocity - centre.velocity) * slowing)?, 0.0)
            }
            Route::Correction => return None,
        };
        let change = velocity - at.velocity;
        let flight_seconds = match self.route {
            Route::Parent { .. } => self.hohmann_seconds()?,
            _ => flight_seconds,
        };
        Some(Candidate {
            at,
            change,
            flight_seconds,
            cost: change.length() + ARRIVAL_COST * arrival_speed,
        })
    }

    /// The velocity that takes `from` round `centre` to the target, and the speed at which it passes the target.
    fn arc(&self, from: &Ship, centre: Address, time: f64, seconds: f64) -> Option<(DVec3, f64)> {
        let (before, after) = (self.locate(centre, time)?, self.locate(centre, time + seconds)?);
        let pose = self.target.pose_from(self.flight.sector(), time + seconds);
        let ends = [from.position - before.position, pose.position - after.position];
        let pole = ends[0].cross(from.velocity - before.velocity);
        let arc = lambert::solve(before.body.mu, ends, seconds, pole)?;
        let velocity = before.velocity + arc.departure;
        stays_clear(&Ship { velocity, ..*from }, &before, seconds)
            .then(|| (velocity, (after.velocity + arc.arrival).distance(pose.velocity)))
    }

    /// Adjusts a burn until the real forecast passes the target at the right distance.
    ///
    /// What is steered is the angular momentum about the target. The target's own pull does not change it, so it
    /// varies almost in proportion to the burn, as the distance of the pass does not.
    fn corrected(&self, mut candidate: Candidate) -> Option<Candidate> {
        const MAX_STEPS: usize = 10;
        const MAX_HALVINGS: i32 = 4;
        /// The change of velocity with which derivatives are measured, in m/s.
        const PROBE: f64 = 0.01;
        /// Errors are in units of the wanted angular momentum.
        const CLOSE_ENOUGH: f64 = 0.01;
        const ACCEPTABLE: f64 = 0.2;
        let Candidate { at, flight_seconds, .. } = candidate;
        let pass = |change: DVec3| {
            let forecast =
                Forecast::starting(at.with_change(change), self.flight.neighbourhood(), 1.0);
            let times = at.time + 0.4 * flight_seconds..at.time + 1.6 * flight_seconds;
            forecast.closest_within(times, self.target, self.flight)
        };
        let mut encounter = pass(candidate.change);
        for _ in 0..MAX_STEPS {
            let (wanted, change) = (self.wanted_momentum(&encounter), candidate.change);
            let error_of = |encounter: &Encounter| {
                (encounter.offset.cross(encounter.velocity) - self.wanted_momentum(encounter))
                    / wanted.length()
            };
            let error = error_of(&encounter);
            if error.length() < CLOSE_ENOUGH {
                break;
            }
            let [x, y, z] =
                DVec3::AXES.map(|axis| (error_of(&pass(change + axis * PROBE)) - error) / PROBE);
            let step = least_step(DMat3::from_cols(x, y, z), -error);
            let mut tries = (0..=MAX_HALVINGS)
                .map(|halvings| change + step * 0.5_f64.powi(halvings))
                .map(|change| (change, pass(change)));
            let Some(better) =
                tries.find(|(_, encounter)| error_of(encounter).length() < error.length())
            else {
                break;
            };
            (candidate.change, encounter) = better;
        }
        ((encounter.offset.length() / self.passing_distance() - 1.0).abs() < ACCEPTABLE)
            .then_some(candidate)
    }

    fn passing_distance(&self) -> f64 {
        self.target.as_body().map_or(STATION_PASSING_M, |body| PASSING_RADII * body.radius)
    }

    /// The angular momentum about the target of a pass at the right distance, and with this pass's energy. It goes
    /// round a body the stable way, and passes above a station, where the port is.
    fn wanted_momentum(&self, Encounter { offset, velocity, at }: &Encounter) -> DVec3 {
        let (distance, way) = (self.passing_distance(), velocity.normalize());
        let Some(body) = self.target.as_body() else {
            let port = self.target.port_at(self.flight, at.time);
            let side = port.map_or(*offset, |port| port.outward()).reject_from_normalized(way);
            return (side.normalize_or(way.any_orthonormal_vector()) * distance).cross(*velocity);
        };
        let speed_squared =
            velocity.length_squared() + 2.0 * body.mu * (1.0 / distance - 1.0 / offset.length());
        let axis = body
            .orbital_axis()
            .reject_from_normalized(way)
            .normalize_or(way.any_orthonormal_vector());
        axis * distance * speed_squared.max(body.mu / distance).sqrt()
    }

    fn locate(&self, body: Address, time: f64) -> Option<BodyState<'_>> {
        self.flight.neighbourhood().body_state(body, time)
    }
}

/// The velocity at the ship's position that leaves `home` with the velocity `excess`, the short way round. The
/// formula is from Battin, "An Introduction to the Mathematics and Methods of Astrodynamics", section 6.8.
fn escape_velocity(ship: &Ship, home: &BodyState, excess: DVec3) -> Option<DVec3> {
    let outward = ship.position - home.position;
    let (up, away, half) = (outward.normalize(), excess.try_normalize()?, excess.length() / 2.0);
    let d = (home.body.mu / (outward.length() * (1.0 + up.dot(away))) + half * half).sqrt();
    let velocity = home.velocity + away * (d + half) + up * (d - half);
    (velocity.is_finite() && stays_clear(&Ship { velocity, ..*ship }, home, f64::MAX))
        .then_some(velocity)
}

/// Whether a coasting ship keeps well above a body for so many seconds.
fn stays_clear(ship: &Ship, body: &BodyState, seconds: f64) -> bool {
    const MARGIN: f64 = 0.97;
    let conic = Conic::new(ship, body);
    conic.periapsis() > MARGIN * body.body.low_orbit()
        || conic.time_to_periapsis().is_none_or(|time| time > seconds + MIN_LEAD_S)
}

/// The smallest `step` for which `jacobian * step` comes closest to `wanted`. A pass has only two degrees of
/// freedom, so a little damping stands in for the third.
fn least_step(jacobian: DMat3, wanted: DVec3) -> DVec3 {
    const DAMPING: f64 = 1e-6;
    let square = jacobian * jacobian.transpose();
    let trace = square.x_axis.x + square.y_axis.y + square.z_axis.z;
    let step =
        jacobian.transpose() * ((square + DMat3::IDENTITY * (DAMPING * trace)).inverse() * wanted);
    if step.is_finite() { step } else { DVec3::ZERO }
}
