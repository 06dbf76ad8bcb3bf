//! Flight assist for moving: the throttle asks for a speed along the nose, and assist fires the
//! thrusters to reach it.
//!
//! Near a world, the requested velocity is first made safe. With the nose level the ship follows
//! the terrain, with the nose down it flares into a landing, and with the throttle closed it
//! hovers. In orbit the ship is left to coast.

use glam::DVec3;

use super::obstacles::{Blocked, avoid_landmark, way_out_of_landmark};
use super::servo::FLARE_DECELERATION;
use super::terrain_lookahead::{TerrainLookahead, safe_climb_rate, speed_fraction_while_climbing};
use super::{Conic, Controls, Flight, Fluid, HULL_RADIUS, Ship, Status, Surroundings, servo};
use crate::math::smoothstep64;
use crate::universe::BodyState;

/// The speed of full throttle at zero height, in m/s.
const GROUND_LEVEL_SPEED: f64 = 55.0;
/// Full throttle asks for this many m/s more for each metre of height.
const SPEED_PER_METRE: f64 = 0.07;
/// The highest speed that assist asks for, in m/s.
const MAX_SPEED: f64 = 400.0;
/// The speed of full throttle in a belt, in m/s.
const BELT_SPEED: f64 = 90.0;
/// The speed of full throttle under the sea, in m/s.
const SEA_SPEED: f64 = 16.0;
/// The speed of a full strafe, in m/s.
const STRAFE_SPEED: f64 = 14.0;
/// In a hover, a full strafe asks for this many m/s more for each metre of height.
const HOVER_SPEED_PER_METRE: f64 = 0.15;

/// The height in radii below which a ship that is not in orbit hovers.
const HOVER_CEILING: f64 = 0.3;
/// The vertical speed at which a landing meets the ground, in m/s.
const TOUCHDOWN_SPEED: f64 = 1.6;
/// The vertical speed at which a dive enters the sea, in m/s.
const SPLASHDOWN_SPEED: f64 = 11.0;
/// The vertical speed at which a ship leaves the ground, in m/s.
const LIFT_OFF_SPEED: f64 = 8.0;

/// The clearances that a ship in level flight keeps over land and over the sea bed.
const GROUND_CLEARANCE_M: f64 = 14.0;
const SEA_BED_CLEARANCE_M: f64 = 4.0;
/// As the sine of the dive angle grows through this range, terrain following gives way to landing.
const DIVE_SINES: std::ops::Range<f64> = 0.14..0.3;

/// Returns the acceleration in the ship's axes, or `None` to leave the thrusters to the pilot.
pub(super) fn thrust(
    flight: &Flight,
    controls: Controls,
    here: &Surroundings,
    medium: &Fluid,
) -> Option<DVec3> {
    let ship = &flight.ship;
    let world = here.reference.filter(|reference| !reference.body.kind.is_stellar());
    let up = here
        .reference
        .map_or(DVec3::Y, |reference| (ship.position - reference.position).normalize_or(DVec3::Y));
    let in_belt = here.is_in_a_belt(ship.position);
    let hovering =
        controls.hover || in_belt || world.is_some_and(|world| should_hover(flight, &world));
    let velocity = ship.velocity - here.rest_velocity;

    let wanted = if let Status::Landed(_) = flight.status {
        (controls.throttle() > 0.0 || controls.thrust.y > 0.0).then_some(up * LIFT_OFF_SPEED)?
    } else if controls.brake {
        DVec3::ZERO
    } else if flight.is_lifting_off() && controls.throttle() > 0.0 {
        up * LIFT_OFF_SPEED
    } else if controls.throttle() > 0.0 || hovering {
        let ahead = controls.throttle() * top_speed(flight, in_belt, here, medium);
        let hover_height =
            world.filter(|_| controls.hover).map(|reference| reference.height_of(ship.position));
        let strafe = controls.thrust.with_z(controls.thrust.z.max(0.0))
            * (STRAFE_SPEED + HOVER_SPEED_PER_METRE * hover_height.unwrap_or(0.0).max(0.0))
                .min(MAX_SPEED);
        let frame = if controls.hover { ship.levelled(up) } else { ship.attitude };
        let requested = frame * (strafe - DVec3::Z * ahead);
        world.map_or(requested, |world| {
            SurfaceApproach { flight, world, up, velocity }.make_safe(requested)
        })
    } else {
        return None;
    };

    let wanted = avoid_landmark(flight, here, wanted, Blocked::Stop);
    let priority = way_out_of_landmark(flight, here).or(world.map(|_| up));
    Some(servo::thrust_for(here.rest_velocity + wanted, priority, ship, here, medium))
}

fn top_speed(flight: &Flight, in_belt: bool, here: &Surroundings, medium: &Fluid) -> f64 {
    let height =
        here.reference.map_or(f64::MAX, |reference| reference.height_of(flight.ship.position));
    let open_speed = if in_belt {
        BELT_SPEED
    } else {
        (GROUND_LEVEL_SPEED + SPEED_PER_METRE * height.max(0.0)).min(MAX_SPEED)
    };
    open_speed + (SEA_SPEED - open_speed) * medium.immersion
}

/// Whether assist should hold the ship up. It does while skimming, and when the ship's path meets
/// the air or the ground and the ship is either low or must brake now.
fn should_hover(flight: &Flight, world: &BodyState) -> bool {
    let body = world.body;
    let outward = flight.ship.position - world.position;
    let velocity = flight.ship.velocity - world.velocity;
    let sinking = (-velocity.dot(outward) / outward.length()).max(0.0);
    let urgent = is_low(&flight.ship, world)
        || sinking * sinking
            > 2.0 * FLARE_DECELERATION * (outward.length() - body.max_surface_radius());
    flight.skimming || urgent && !Conic::new(&flight.ship, world).clears(body)
}

/// Whether the ship is near enough to a body to fly like an aircraft.
pub(crate) fn is_low(ship: &Ship, world: &BodyState) -> bool {
    world.height_of(ship.position) < HOVER_CEILING * world.body.radius
}

/// A ship near a world. Velocities are relative to the local standard of rest.
struct SurfaceApproach<'a> {
    flight: &'a Flight,
    world: BodyState<'a>,
    up: DVec3,
    velocity: DVec3,
}

impl SurfaceApproach<'_> {
    /// The velocity nearest to `requested` that does not meet the surface too fast.
    fn make_safe(&self, requested: DVec3) -> DVec3 {
        let body = self.world.body;
        let height = self.world.height_of(self.flight.ship.position);
        let climb_rate = requested.dot(self.up);
        let horizontal = requested - self.up * climb_rate;
        let sine = -climb_rate / requested.length().max(f64::MIN_POSITIVE);
        let dive = if body.is_solid() {
            smoothstep64(DIVE_SINES.start, DIVE_SINES.end, sine)
        } else {
            0.0
        };
        let is_over_sea = body.kind.has_sea() && height > 0.0;
        let cruising_floor = if body.kind.has_sea() && !is_over_sea {
            SEA_BED_CLEARANCE_M
        } else {
            GROUND_CLEARANCE_M
        };
        let floor = if horizontal.length() > STRAFE_SPEED / 10.0 {
            cruising_floor * (1.0 - dive)
        } else {
            0.0
        };

        let headings = [self.velocity.reject_from_normalized(self.up), horizontal * (1.0 - dive)];
        let [current, asked] =
            headings.map(|heading| TerrainLookahead::along(heading, self.flight, &self.world));
        let mut min_climb_rate =
            current.min_climb_rate(floor).max(asked.min_climb_rate(floor)) - TOUCHDOWN_SPEED * dive;
        if is_over_sea {
            min_climb_rate = min_climb_rate
                .max(safe_climb_rate(height - HULL_RADIUS - floor, 0.0) - SPLASHDOWN_SPEED * dive);
        }
        if climb_rate >= min_climb_rate {
            return horizontal.clamp_length_max(current.max_speed()) + self.up * climb_rate;
        }
        // A dive slows along its whole path, so the ship lands where its nose points.
        let along_dive = (min_climb_rate / climb_rate.min(-TOUCHDOWN_SPEED)).clamp(0.0, 1.0);
        let following = speed_fraction_while_climbing(min_climb_rate);
        (horizontal * (following * (1.0 - dive) + along_dive * dive))
            .clamp_length_max(current.max_speed())
            + self.up * min_climb_rate
    }
}
