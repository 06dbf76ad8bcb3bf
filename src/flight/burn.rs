//! A planned burn: a change of velocity at a time to come. The flight counts it down as the engines fire.

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::ship::Thrust;
use super::{Controls, Flight, FlightEvent, Forecast, Ship, Status, Surroundings, TICK, Waypoint};

/// The acceleration with which burns are timed, and which full throttle gives them under assist, in m/s².
const BURN_ACCELERATION: f64 = 20.0;
/// Thrust counts towards a burn from this long before it. Earlier thrust changes the path that the burn was
/// planned on, so it drops the plan.
const EARLIEST_S: f64 = 60.0;
/// A burn is dropped this long after its time.
const LATEST_S: f64 = 120.0;

/// Saves store these fields by name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Burn {
    /// The flight time of the middle of the burn.
    time: f64,
    parts: BurnParts,
    /// The whole change of velocity, and what is left of it, in m/s and the sector's axes.
    change: DVec3,
    remaining: DVec3,
}

/// A change of velocity in m/s, in the directions of the orbit at the burn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BurnParts {
    /// Along the path.
    pub(crate) prograde: f64,
    /// Out of the orbit's plane, to the side from which the orbit runs anticlockwise.
    pub(crate) normal: f64,
    /// Across the path, away from the body.
    pub(crate) radial: f64,
}

impl Burn {
    pub(super) fn from_change(flight: &Flight, at: &Waypoint, change: DVec3) -> Self {
        let [prograde, normal, radial] = (orbit_axes(flight, at).transpose() * change).to_array();
        Self {
            time: at.time,
            parts: BurnParts { prograde, normal, radial },
            change,
            remaining: change,
        }
    }

    /// The burn with these parts on the ship's coasting path. A time outside that path gives the nearer end.
    pub(crate) fn from_parts(flight: &Flight, time: f64, parts: BurnParts) -> Self {
        let at = Forecast::state_at(flight, time);
        let change =
            orbit_axes(flight, &at) * DVec3::new(parts.prograde, parts.normal, parts.radial);
        Self { time: at.time, parts, change, remaining: change }
    }

    pub(crate) fn time(&self) -> f64 {
        self.time
    }

    /// The flight time at which to light the engine, so that half of the burn comes before its time.
    pub(crate) fn start(&self) -> f64 {
        self.time - Self::seconds_for(self.change) / 2.0
    }

    /// How long a change of velocity takes at full throttle.
    pub(super) fn seconds_for(change: DVec3) -> f64 {
        change.length() / BURN_ACCELERATION
    }

    pub(crate) fn parts(&self) -> BurnParts {
        self.parts
    }

    /// The change of velocity that is still to be made, in m/s and the sector's axes.
    pub(crate) fn remaining(&self) -> DVec3 {
        self.remaining
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.remaining != self.change
    }

    /// Assist's acceleration for the burn, in the ship's axes. Nothing fires until the nose is near the burn's
    /// direction. The side thrusters then make up the difference, and the last tick is cut to fit.
    pub(super) fn assisted_thrust(&self, ship: &Ship, throttle: f64) -> DVec3 {
        const MAX_ERROR_RAD: f64 = 0.3;
        let is_aimed = ship.nose().angle_between(self.remaining) < MAX_ERROR_RAD;
        if is_aimed { self.thrust(ship, throttle) } else { DVec3::ZERO }
    }

    pub(super) fn thrust(&self, ship: &Ship, throttle: f64) -> DVec3 {
        ship.attitude.inverse()
            * (self.remaining / TICK).clamp_length_max(throttle * BURN_ACCELERATION)
    }
}

/// The columns are prograde, normal and radial.
fn orbit_axes(flight: &Flight, at: &Waypoint) -> DMat3 {
    let position = at.seen_from(flight.sector());
    let body = Surroundings::at(flight.neighbourhood(), position, at.time).reference;
    let (centre, drift) = body.map(|body| (body.position, body.velocity)).unwrap_or_default();
    let prograde = (at.velocity - drift).normalize_or(flight.ship.nose());
    let normal =
        (position - centre).cross(prograde).normalize_or(prograde.any_orthonormal_vector());
    DMat3::from_cols(prograde, normal, prograde.cross(normal))
}

impl Flight {
    pub(crate) fn burn(&self) -> Option<&Burn> {
        self.burn.as_ref()
    }

    pub(crate) fn set_burn(&mut self, burn: Option<Burn>) {
        self.burn = burn.filter(|_| self.status == Status::Flying);
    }

    /// The burn that the pilot is making with these controls.
    pub(super) fn burn_in_hand(&self, controls: Controls) -> Option<&Burn> {
        let is_due = |burn: &&Burn| self.time() > burn.start() - EARLIEST_S;
        self.burn.as_ref().filter(is_due).filter(|_| controls.throttle() > 0.0 && !controls.brake)
    }

    /// Counts this tick's thrust towards the burn, and ends the burn once it is made or missed.
    pub(super) fn follow_burn(&mut self, controls: Controls) -> Option<FlightEvent> {
        /// In m/s. A pilot without assist need come no closer than the second.
        const TOLERANCE: f64 = 1e-3;
        const UNASSISTED_TOLERANCE: f64 = 0.5;
        let (now, burn) = (self.time(), self.burn.as_mut()?);
        // The brake holds a hovering ship where it is until the pilot is ready.
        let is_firing = self.thrust_fraction != DVec3::ZERO && !controls.brake;
        if is_firing {
            let acceleration = self.thrust_fraction * Thrust::full(self.thrust_fraction);
            burn.remaining -= self.ship.attitude * acceleration * TICK;
        }
        let tolerance =
            if self.assist.is_off() && !is_firing { UNASSISTED_TOLERANCE } else { TOLERANCE };
        let has_overshot = !is_firing && burn.remaining.dot(burn.change) < 0.0;
        let event = if now > burn.time + LATEST_S && !is_firing
            || is_firing && now < burn.start() - EARLIEST_S
        {
            FlightEvent::BurnDropped
        } else if burn.has_begun() && (burn.remaining.length() < tolerance || has_overshot) {
            FlightEvent::BurnFinished
        } else {
            return None;
        };
        self.burn = None;
        Some(event)
    }
}
