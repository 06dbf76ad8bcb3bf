//! Proposes the usual burns: to round the orbit, to meet the target, and to match its velocity.

mod lambert;
mod transfer;

use glam::DVec3;

use super::{Burn, Conic, Flight, Forecast, Status, Surroundings, Target, Waypoint, is_low};
use crate::universe::BodyState;

/// A burn is planned at least this far ahead, so that there is time to turn for it.
const MIN_LEAD_S: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manoeuvre {
    Circularize,
    Transfer,
    MatchVelocity,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum PlanRefusal {
    #[error("a burn needs the ship to be coasting in space")]
    NotCoasting,
    #[error("there is no body here to orbit")]
    NoBody,
    #[error("there is no target")]
    NoTarget,
    #[error("{0} is not a moon, a planet or a station")]
    NotInOrbit(String),
    #[error("already at {0}; pick a moon or a station")]
    AlreadyThere(String),
    #[error("get into orbit of {0} first")]
    Elsewhere(String),
    #[error("no single burn leads from here to {0}")]
    NoTransfer(String),
    #[error("the ship will hit {0} first")]
    Impact(String),
}

impl Manoeuvre {
    /// Whether the manoeuvre can be planned at all. This is much quicker than planning it.
    pub(crate) fn check(self, flight: &Flight, target: Option<&Target>) -> Result<(), PlanRefusal> {
        flight.check_coasting()?;
        match self {
            Self::Circularize => {
                flight.surroundings().reference.map(drop).ok_or(PlanRefusal::NoBody)
            }
            Self::Transfer => {
                transfer::Route::to(target.ok_or(PlanRefusal::NoTarget)?, flight).map(drop)
            }
            Self::MatchVelocity => target.map(drop).ok_or(PlanRefusal::NoTarget),
        }
    }

    pub(crate) fn plan(
        self,
        flight: &Flight,
        target: Option<&Target>,
    ) -> Result<Burn, PlanRefusal> {
        self.check(flight, target)?;
        match (self, target) {
            (Self::Circularize, _) => circularize(flight, target),
            (Self::Transfer, Some(target)) => transfer::plan(flight, target),
            (Self::MatchVelocity, Some(target)) => Ok(match_velocity(flight, target)),
            (_, None) => Err(PlanRefusal::NoTarget),
        }
    }
}

impl Flight {
    /// A burn can be planned only where assist leaves the ship to coast.
    pub(crate) fn check_coasting(&self) -> Result<(), PlanRefusal> {
        let here = self.surroundings();
        let is_held_up = here.is_in_a_belt(self.ship.position)
            || here.reference.is_some_and(|world| {
                is_low(&self.ship, &world)
                    && (self.skimming || !Conic::new(&self.ship, &world).clears(world.body))
            });
        let is_free = self.status == Status::Flying
            && !self.is_cruising()
            && (self.assist.is_off() || !is_held_up);
        if is_free { Ok(()) } else { Err(PlanRefusal::NotCoasting) }
    }
}

/// Rounds the orbit at the closest approach to the targeted body, if the ship is on its way there. Otherwise it
/// does so at the next highest or lowest point that is clear of the air, or failing that at once.
fn circularize(flight: &Flight, target: Option<&Target>) -> Result<Burn, PlanRefusal> {
    /// The mean share of its weight that the ship still has while it gathers the speed of an orbit.
    const FALLING_SHARE: f64 = 2.0 / 3.0;
    let (forecast, neighbourhood) = (Forecast::coasting(flight), flight.neighbourhood());
    let body_at = |at: &Waypoint| {
        Surroundings::at(neighbourhood, at.seen_from(flight.sector()), at.time).reference
    };
    let here = flight.surroundings().reference.ok_or(PlanRefusal::NoBody)?.body;
    let arrival = target.and_then(|target| {
        let body = target.as_body().filter(|body| body.address != here.address)?;
        let at = forecast.closest_to(target, flight)?.at;
        body_at(&at).filter(|there| there.body.address == body.address).map(|_| (at, body))
    });
    if let Some((_, body)) = arrival.filter(|(_, body)| forecast.impact == Some(body.address)) {
        return Err(PlanRefusal::Impact(body.name.clone()));
    }
    let at =
        arrival.map(|(at, _)| at).or_else(|| next_apsis(flight, &forecast)).unwrap_or_else(|| {
            let is_falling = forecast.impact.is_some();
            forecast.at(flight.time() + if is_falling { 0.0 } else { MIN_LEAD_S }, neighbourhood)
        });
    let body = body_at(&at).ok_or(PlanRefusal::NoBody)?;
    let mut change = circular_velocity(&at, &body, flight) - at.velocity;
    if at.time == flight.time() {
        // A burn from a standstill is long, and the ship falls while it gathers speed.
        let outward = flight.ship.position - body.position;
        change += outward.normalize() * body.body.mu / outward.length_squared()
            * Burn::seconds_for(change)
            * FALLING_SHARE;
    }
    Ok(Burn::from_change(flight, &at, change))
}

fn next_apsis(flight: &Flight, forecast: &Forecast) -> Option<Waypoint> {
    let body = flight.surroundings().reference?;
    let conic = Conic::new(&flight.ship, &body);
    let low = conic.time_to_periapsis().filter(|_| conic.clears(body.body));
    let is_usable = |distance: f64| {
        (body.body.low_orbit()..body.body.reach).contains(&distance)
            || low.is_some() && distance < body.body.reach
    };
    let high = conic.time_to_apoapsis().filter(|_| conic.apoapsis().is_some_and(is_usable));
    let end = forecast.path.last()?.time - flight.time();
    let seconds = low
        .into_iter()
        .chain(high)
        .filter(|seconds| (1.0..end).contains(seconds))
        .reduce(f64::min)?;
    Some(forecast.at(flight.time() + seconds, flight.neighbourhood()))
}

/// The velocity of a circular orbit in the ship's own plane. A ship that is only rising or falling takes the
/// most stable plane.
fn circular_velocity(at: &Waypoint, body: &BodyState, flight: &Flight) -> DVec3 {
    const MIN_SHARE_OF_SPEED: f64 = 0.1;
    let outward = at.seen_from(flight.sector()) - body.position;
    let (speed, level) = (
        (body.body.mu / outward.length()).sqrt(),
        (at.velocity - body.velocity).reject_from(outward),
    );
    let way = if level.length() > MIN_SHARE_OF_SPEED * speed {
        level
    } else {
        body.body.orbital_axis().cross(outward)
    };
    body.velocity + way.normalize_or(outward.normalize().any_orthonormal_vector()) * speed
}

/// Matches at the closest approach, or at once if the ship gets no closer.
fn match_velocity(flight: &Flight, target: &Target) -> Burn {
    let forecast = Forecast::coasting(flight);
    let at = match forecast.closest_to(target, flight) {
        Some(encounter) => encounter.at,
        None => forecast.at(flight.time() + MIN_LEAD_S, flight.neighbourhood()),
    };
    Burn::from_change(
        flight,
        &at,
        target.pose_from(flight.sector(), at.time).velocity - at.velocity,
    )
}

#[cfg(test)]
mod tests;
