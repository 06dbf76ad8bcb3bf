//! Gravity and the local standard of rest, as smooth fields of position and time.
//!
//! Bodies follow fixed orbits and do not attract each other, so a plain sum of their pulls would
//! drag a ship out of its orbit. Within a body's reach the field is therefore corrected by the
//! difference between the body's real acceleration and the acceleration that the outer field would
//! give it. The other bodies then act only as tides. The pull and the correction fade together at
//! the edge of the reach.

use glam::DVec3;

use super::{Flight, docking};
use crate::math::smoothstep64;
use crate::universe::{BeltState, Body, BodyState, Neighbourhood, Port};

/// Below these heights, in body radii, being at rest means rotating with the ground. Above them it
/// means moving with the body's centre.
const COROTATION_HEIGHTS: std::ops::Range<f64> = 0.25..0.38;

/// Within this distance of a belt, being at rest gradually comes to mean rotating with the belt.
const BELT_REACH_M: f64 = 1e5;

/// The gravity, the reference body and the standard of rest at one place and time.
pub(crate) struct Surroundings<'a> {
    /// The acceleration of gravity in m/s², in the sector's frame.
    pub(crate) gravity: DVec3,
    /// The innermost body whose reach contains the point. It chooses the frame for measurements,
    /// and has no effect on gravity.
    pub(crate) reference: Option<BodyState<'a>>,
    /// A belt whose edge is within [`BELT_REACH_M`] of the point.
    pub(crate) belt: Option<BeltState<'a>>,
    /// The port that a ship is keeping pace with. See [`Self::for_ship`].
    pub(crate) port: Option<Port>,
    /// The velocity that counts as standing still here. Like gravity, it varies smoothly.
    pub(crate) rest_velocity: DVec3,
    /// The acceleration of something that stands still here, as its world orbits and rotates.
    rest_acceleration: DVec3,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn at(neighbourhood: &'a Neighbourhood, point: DVec3, time: f64) -> Self {
        let mut here = Self {
            gravity: DVec3::ZERO,
            reference: None,
            belt: None,
            port: None,
            rest_velocity: DVec3::ZERO,
            rest_acceleration: DVec3::ZERO,
        };
        let mut family = None;
        for placed in neighbourhood.systems_around(point) {
            let primary = placed.primary();
            here.gravity += pull(&primary, point);
            if here.reference.is_none_or(|other| primary.height_of(point) < other.height_of(point))
            {
                here.reference = Some(primary);
            }
            family = family.or_else(|| {
                let locate_if_reaching = |family: &'a [Body]| {
                    Some((satellite_reaching(&primary, &family[0], point, time)?, &family[1..]))
                };
                placed.families().skip(1).find_map(locate_if_reaching)
            });
            here.belt = here.belt.or_else(|| placed.belt_within(BELT_REACH_M, point, time));
        }

        let star_gravity = |point| -> DVec3 {
            neighbourhood.systems_around(point).map(|placed| pull(&placed.primary(), point)).sum()
        };
        if let Some((planet, moons)) = family {
            let correction = planet.acceleration - star_gravity(planet.position);
            here.add_body(planet, correction, point);
            if let Some(moon) =
                moons.iter().find_map(|moon| satellite_reaching(&planet, moon, point, time))
            {
                let outer = star_gravity(moon.position)
                    + corrected_pull(&planet, correction, moon.position);
                here.add_body(moon, moon.acceleration - outer, point);
            }
        }
        here.apply_corotation(point);
        here
    }

    /// For a ship that is close to a port and nearly keeps pace with it, being at rest means moving with the port.
    pub(super) fn for_ship(mut self, flight: &Flight) -> Self {
        self.port = docking::port_in_reach(flight, &self);
        if let Some(port) = self.port {
            self.rest_velocity = port.velocity_at(flight.ship.position);
            self.rest_acceleration = port.acceleration_at(flight.ship.position);
        }
        self
    }

    pub(crate) fn is_in_a_belt(&self, point: DVec3) -> bool {
        self.belt.is_some_and(|belt| belt.gap_to(point) < 0.0)
    }

    /// The acceleration that the thrusters must cancel for the ship to stand still here.
    pub(crate) fn felt_gravity(&self) -> DVec3 {
        self.gravity - self.rest_acceleration
    }

    /// Adds the field of a planet or moon whose reach contains `point`, and makes it the reference.
    fn add_body(&mut self, state: BodyState<'a>, correction: DVec3, point: DVec3) {
        self.gravity += corrected_pull(&state, correction, point);
        self.blend_rest(
            state.velocity,
            state.acceleration,
            state.body.influence(state.position.distance(point)),
        );
        self.reference = Some(state);
    }

    /// Blends the standard of rest towards the rotation of nearby ground or of a nearby belt.
    fn apply_corotation(&mut self, point: DVec3) {
        if let Some(state) = self.reference {
            let height = state.height_of(point) / state.body.radius;
            if height < COROTATION_HEIGHTS.end {
                let velocity = state.ground_velocity(point);
                let inward = state.body.angular_velocity().cross(velocity - state.velocity);
                let weight = smoothstep64(COROTATION_HEIGHTS.end, COROTATION_HEIGHTS.start, height);
                self.blend_rest(velocity, state.acceleration + inward, weight);
            }
        }
        if let Some(belt) = self.belt {
            let velocity = belt.velocity_at(point);
            let inward = belt.belt.angular_velocity().cross(velocity);
            self.blend_rest(velocity, inward, smoothstep64(BELT_REACH_M, 0.0, belt.gap_to(point)));
        }
    }

    fn blend_rest(&mut self, velocity: DVec3, acceleration: DVec3, weight: f64) {
        self.rest_velocity = self.rest_velocity.lerp(velocity, weight);
        self.rest_acceleration = self.rest_acceleration.lerp(acceleration, weight);
    }
}

/// Locates the parent's `satellite`, if `point` is within that satellite's reach.
fn satellite_reaching<'a>(
    parent: &BodyState<'a>,
    satellite: &'a Body,
    point: DVec3,
    time: f64,
) -> Option<BodyState<'a>> {
    (satellite.may_come_near(parent.position.distance(point), 0.0))
        .then(|| parent.locate(satellite, time))
        .filter(|state| state.position.distance(point) < satellite.reach)
}

/// The inverse-square pull of a body that stands still.
fn pull(state: &BodyState, point: DVec3) -> DVec3 {
    corrected_pull(state, DVec3::ZERO, point)
}

/// The sum of a body's pull and its `correction`, faded towards the edge of its reach.
fn corrected_pull(state: &BodyState, correction: DVec3, point: DVec3) -> DVec3 {
    let inward = state.position - point;
    // Deep inside a body the pull falls linearly to zero, so that it is finite at the centre.
    let distance = inward.length().max(state.body.radius / 2.0);
    (inward * (state.body.mu / (distance * distance * distance)) + correction)
        * state.body.influence(distance)
}
