//! Computes the figures that the instruments show, such as altitude, speed and range to the target.

use glam::DVec3;

use super::RaceStandings;
use crate::flight::{
    Approach, AttitudeHold, Conic, ConicOutcome, Encounter, Flight, HULL_RADIUS, Status, Target,
    cruise_seconds, is_low, seconds_to_brake,
};
use crate::sim::{Helm, Reception, Simulation, TripStatus};
use crate::universe::{Body, BodyState};

/// Below this speed, in m/s, the ship counts as standing still.
const STILL_SPEED: f64 = 1.0;

pub(crate) struct Readout<'a> {
    pub(super) flight: &'a Flight,
    pub(super) helm: &'a Helm,
    pub(super) trip: Option<TripStatus>,
    pub(super) nearest: Option<BodyState<'a>>,
    /// Metres from the hull to whatever is below it: the ground, the sea or a monolith.
    pub(super) altitude: Option<f64>,
    /// The ship's velocity relative to its surroundings.
    pub(super) velocity: DVec3,
    pub(super) regime: Regime<'a>,
    pub(super) target: Option<TargetReadout<'a>>,
    /// The time until it is too late to brake, if that is short and nothing will brake for the pilot.
    pub(super) seconds_to_brake: Option<f64>,
    /// The closest approach to the target, after any planned burn.
    pub(super) encounter: Option<Encounter>,
    pub(crate) standings: RaceStandings,
    pub(super) reception: Option<Reception>,
    /// The name and the kind of what the view has closed in on.
    pub(crate) subject: Option<(&'a str, &'a str)>,
    /// How much of the nearest world has been surveyed, such as "3 of 6".
    pub(crate) survey: Option<String>,
    /// Whether the player wants every reading, and not only those that matter now.
    pub(crate) has_all_readings: bool,
    /// Whether the pilot is at the map, or in a lesson.
    pub(crate) is_studying: bool,
}

/// The kind of flight that the ship is in, which decides the instruments that are shown.
#[derive(Clone, Copy)]
pub(super) enum Regime<'a> {
    Ground { up: DVec3, depth: Option<f64> },
    Orbit { body: &'a Body, conic: Conic, outcome: ConicOutcome },
    Port(Approach),
    Open,
}

/// The target as seen from the ship.
#[derive(Clone, Copy)]
pub(super) struct TargetReadout<'a> {
    pub(super) target: &'a Target,
    /// Metres from the ship to the target's centre.
    pub(super) offset: DVec3,
    /// Metres to the target's surface.
    pub(super) range: f64,
    /// The speed at which the range is shrinking, in m/s.
    pub(super) closing: f64,
    pub(super) seconds_to_arrive: Option<f64>,
}

impl<'a> Readout<'a> {
    /// The `trip` is given separately, because a replayed simulation has no autopilot to ask.
    pub(crate) fn new(sim: &'a Simulation, trip: Option<TripStatus>) -> Self {
        const BRAKE_WARNING_SECONDS: f64 = 10.0;
        let (flight, helm) = (sim.flight(), sim.helm());
        let (position, nearest) = (flight.ship.position, flight.nearest());
        let velocity = flight.local_velocity();
        let altitude = nearest.filter(|_| !sim.is_wrecked()).map(|state| {
            let over_the_sea = Some(state.height_of(position))
                .filter(|&height| height >= 0.0 && state.body.kind.has_sea());
            let over_the_monolith =
                flight.monolith_top().filter(|top| top.is_in_line).map(|top| top.height_m);
            let standing = matches!(flight.status(), Status::Landed(_)).then_some(0.0);
            let over_the_ground = state.altitude_of(position, flight.time()) - HULL_RADIUS;
            [over_the_sea, over_the_monolith, standing]
                .into_iter()
                .flatten()
                .fold(over_the_ground, f64::min)
        });
        let is_controlled = trip.is_some() || helm.velocity_hold.is_some();
        let body_below = nearest.map(|state| state.body).zip(altitude);
        Self {
            flight,
            helm,
            nearest,
            altitude,
            velocity,
            encounter: sim.encounter(),
            standings: RaceStandings::default(),
            subject: None,
            survey: None,
            has_all_readings: false,
            is_studying: false,
            reception: helm.signal.map(|signal| signal.reception(flight)),
            regime: Regime::of(flight, velocity, trip.as_ref()),
            target: sim
                .target()
                .map(|target| TargetReadout::new(target, sim, trip.as_ref(), body_below)),
            seconds_to_brake: seconds_to_brake(flight)
                .filter(|&seconds| seconds < BRAKE_WARNING_SECONDS && !is_controlled),
            trip,
        }
    }

    /// A ship in formation goes where its leader does, so its own orbit and its time to brake mean nothing.
    pub(crate) fn hide_forecasts(&mut self) {
        self.seconds_to_brake = None;
        if let Regime::Orbit { outcome: ConicOutcome::Impact | ConicOutcome::Escape, .. } =
            self.regime
        {
            self.regime = Regime::Open;
        }
    }

    /// Whether the target is the nearest body, and the ship has arrived there.
    pub(super) fn is_target_here(&self) -> bool {
        let (Some(target), Some(nearest)) = (&self.helm.target, self.nearest) else { return false };
        target.as_body().is_some_and(|body| body.address == nearest.body.address)
            && target.is_reached(self.flight)
    }

    /// Whether the pilot has to tell the system's worlds apart, so that what they are like matters more than their ranges.
    pub(super) fn is_reading_a_clue(&self) -> bool {
        self.helm.signal.is_some_and(|signal| signal.is_masked(self.flight))
    }

    /// A ship that hovers while the view is on a subject is not being flown.
    pub(super) fn is_flying_by_hand(&self) -> bool {
        self.flight.status() == Status::Flying && self.trip.is_none() && self.subject.is_none()
    }

    pub(super) fn is_planning(&self) -> bool {
        self.has_all_readings
            || self.is_studying
            || self.flight.burn().is_some()
            || self.flight.assist.is_off()
    }

    /// Whether the shape of the orbit is the pilot's concern. A ship that is only parked in a round one has no need of it.
    pub(super) fn is_flying_an_orbit(&self, conic: &Conic, outcome: ConicOutcome) -> bool {
        const PARKED_ECCENTRICITY: f64 = 0.1;
        let is_coasting = self.helm.throttle == 0.0 && self.helm.velocity_hold.is_none();
        let is_parked =
            outcome == ConicOutcome::Orbit && conic.eccentricity() < PARKED_ECCENTRICITY;
        self.is_planning()
            || matches!(
                self.helm.attitude_hold,
                Some(AttitudeHold::Prograde | AttitudeHold::Retrograde)
            )
            || self.trip.as_ref().map_or(is_coasting && !is_parked, |trip| trip.ends_in_orbit)
    }

    pub(crate) fn situation(&self) -> &'static str {
        let flight = self.flight;
        match (flight.status(), self.regime) {
            (Status::Landed(_), _) if flight.is_underwater() => "on the sea bed",
            (Status::Landed(_), _) => "landed",
            (Status::Docked(_), _) => "docked",
            (Status::Crashed(..), _) => "crashed",
            _ if flight.is_cruising() => "cruising",
            _ if flight.race().is_some_and(|race| race.next_gate().is_some()) => "racing",
            (_, Regime::Port(_)) => "at a port",
            _ if flight.is_underwater() => "under the sea",
            _ if self.velocity.length() < STILL_SPEED
                && flight.thrust_fraction() == DVec3::ZERO =>
            {
                "at rest"
            }
            _ if self.velocity.length() < STILL_SPEED => "hovering",
            (_, Regime::Orbit { outcome: ConicOutcome::Orbit, .. }) => "in orbit",
            (_, Regime::Orbit { outcome: ConicOutcome::Escape, .. }) => "escaping",
            (_, Regime::Orbit { .. }) if flight.thrust_fraction() == DVec3::ZERO => "falling",
            _ => "flying",
        }
    }
}

impl<'a> Regime<'a> {
    fn of(flight: &'a Flight, velocity: DVec3, trip: Option<&TripStatus>) -> Self {
        let here = flight.surroundings();
        if let Some(port) = &here.port {
            return Self::Port(Approach::new(flight, port));
        }
        let Some(state) = here.reference else { return Self::Open };
        let (ship, body) = (&flight.ship, state.body);
        let conic = Conic::new(ship, &state);
        let outcome = conic.outcome(body);
        let is_orbit_irrelevant = flight.is_cruising()
            || velocity.length() < STILL_SPEED
            || here.is_in_a_belt(ship.position)
            || trip.is_some_and(|trip| !trip.ends_in_orbit);
        if is_low(ship, &state) && !body.kind.is_stellar() && outcome != ConicOutcome::Orbit {
            let depth = Some(-state.height_of(ship.position))
                .filter(|&depth| depth > 0.0 && body.kind.has_sea());
            Self::Ground { up: (ship.position - state.position).normalize_or(DVec3::Y), depth }
        } else if is_orbit_irrelevant {
            Self::Open
        } else {
            Self::Orbit { body, conic, outcome }
        }
    }
}

impl<'a> TargetReadout<'a> {
    fn new(
        target: &'a Target,
        sim: &Simulation,
        trip: Option<&TripStatus>,
        body_below: Option<(&Body, f64)>,
    ) -> Self {
        /// A longer estimate is not shown.
        const MAX_ESTIMATE_SECONDS: f64 = 99.0 * 3600.0;
        /// A cruise counts as heading for the target while the cosine of its error is above this.
        const ON_COURSE: f64 = 0.95;
        let (flight, throttle) = (sim.flight(), sim.helm().throttle);
        let (pose, landmark) = (target.pose(flight), target.landmark_centre(flight));
        let offset = landmark.unwrap_or(pose.position) - flight.ship.position;
        let is_below = |(body, _): &(&Body, f64)| {
            target.as_body().is_some_and(|own| own.address == body.address)
        };
        let range = match (landmark, body_below.filter(is_below)) {
            (Some(_), _) => offset.length(),
            (None, Some((_, altitude))) => altitude,
            (None, None) => target.range(flight),
        };
        let closing = (flight.velocity() - pose.velocity).dot(offset.normalize_or_zero());
        let estimate = if flight.is_cruising() && throttle > 0.0 {
            (flight.ship.nose().dot(offset.normalize_or_zero()) > ON_COURSE)
                .then(|| cruise_seconds(flight, target) / throttle)
        } else {
            Some(range / closing)
        };
        let estimate =
            estimate.filter(|&seconds| closing > STILL_SPEED && seconds < MAX_ESTIMATE_SECONDS);
        Self {
            target,
            offset,
            range,
            closing,
            seconds_to_arrive: trip
                .and_then(|trip| trip.arrival_time)
                .map(|time| time - flight.time())
                .or(estimate),
        }
    }
}
