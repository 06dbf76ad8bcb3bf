//! Flight assist for moving: the throttle asks for a speed along the nose, and the thrusters find it.
//!
//! Near a world the speed asked for is first made safe. A level nose follows the terrain, a lowered
//! one flares into a landing, and a closed throttle hovers. In orbit the ship is left to coast.

use glam::DVec3;

use super::feelers::{FLARE, Feelers, share_while_climbing, slowest_rise};
use super::{Conic, Controls, Flight, HULL_RADIUS, Medium, Ship, Status, Surroundings, servo};
use crate::curve::ease64;
use crate::universe::{Fix, Kind};

/// Full throttle asks for `SKIM` m/s, and `PACE` of the height a second more, up to `TOP`.
const SKIM: f64 = 55.0;
const PACE: f64 = 0.07;
const TOP: f64 = 400.0;
/// Full throttle in a belt and under the sea, and a full strafe, in m/s.
const BELT_SPEED: f64 = 90.0;
const SEA_SPEED: f64 = 16.0;
const STRAFE_SPEED: f64 = 14.0;
/// In a hover, a strafe asks for this share of the height a second more.
const HOVER_PACE: f64 = 0.15;

/// The height in radii below which a ship that is not in orbit hovers.
const HOVER_CEILING: f64 = 0.3;
/// In m/s: the speed at which a landing touches, a dive enters the sea, and a ship lifts off.
const TOUCHDOWN: f64 = 1.6;
const SPLASH: f64 = 11.0;
const LIFT_OFF: f64 = 8.0;

/// Metres of clearance that a level ship keeps over land, and over the sea bed.
const FLOOR: f64 = 14.0;
const SEA_FLOOR: f64 = 4.0;
/// The sines of the dive between which following the terrain gives way to landing on it.
const DIVE: std::ops::Range<f64> = 0.14..0.3;

/// The thrust in the ship's axes, or `None` to leave the thrusters to the pilot.
pub(super) fn thrust(
    flight: &Flight,
    controls: Controls,
    here: &Surroundings,
    medium: &Medium,
) -> Option<DVec3> {
    let ship = &flight.ship;
    let world = here.reference.filter(|fix| fix.body.kind != Kind::Star);
    let up = here
        .reference
        .map_or(DVec3::Y, |fix| (ship.position - fix.position).normalize_or(DVec3::Y));
    let in_belt = here.belt.is_some_and(|belt| belt.gap_to(ship.position) < 0.0);
    let hovering =
        controls.hover || in_belt || world.is_some_and(|world| should_hover(flight, &world));
    let velocity = ship.velocity - here.rest_velocity;

    let wanted = if let Status::Landed(_) = flight.status {
        (controls.throttle() > 0.0 || controls.thrust.y > 0.0).then_some(up * LIFT_OFF)?
    } else if controls.brake {
        DVec3::ZERO
    } else if flight.is_lifting_off() && controls.throttle() > 0.0 {
        up * LIFT_OFF
    } else if controls.throttle() > 0.0 || hovering {
        let ahead = controls.throttle() * top_speed(flight, in_belt, here, medium);
        let lofty = world.filter(|_| controls.hover).map(|fix| fix.height_of(ship.position));
        let strafe = controls.thrust.with_z(controls.thrust.z.max(0.0))
            * (STRAFE_SPEED + HOVER_PACE * lofty.unwrap_or(0.0).max(0.0)).min(TOP);
        let frame = if controls.hover { ship.levelled(up) } else { ship.attitude };
        let asked = frame * (strafe - DVec3::Z * ahead);
        world.map_or(asked, |world| Approach { flight, world, up, velocity }.make_safe(asked))
    } else {
        return None;
    };

    Some(servo::thrust_for(here.rest_velocity + wanted, world.map(|_| up), ship, here, medium))
}

fn top_speed(flight: &Flight, in_belt: bool, here: &Surroundings, medium: &Medium) -> f64 {
    let height = here.reference.map_or(f64::MAX, |fix| fix.height_of(flight.ship.position));
    let open = if in_belt { BELT_SPEED } else { (SKIM + PACE * height.max(0.0)).min(TOP) };
    open + (SEA_SPEED - open) * medium.immersion
}

/// Whether the ship's path meets the air or the ground, and it is low or must brake now.
fn should_hover(flight: &Flight, world: &Fix) -> bool {
    let body = world.body;
    let outward = flight.ship.position - world.position;
    let velocity = flight.ship.velocity - world.velocity;
    let sinking = (-velocity.dot(outward) / outward.length()).max(0.0);
    let urgent = is_low(&flight.ship, world)
        || sinking * sinking > 2.0 * FLARE * (outward.length() - body.summit());
    flight.skimming || urgent && !Conic::new(&flight.ship, world).clears(body)
}

/// Whether the ship is near enough to a body to fly like an aircraft.
pub(crate) fn is_low(ship: &Ship, world: &Fix) -> bool {
    world.height_of(ship.position) < HOVER_CEILING * world.body.radius
}

/// A ship near a world. Velocities are relative to the local standard of rest.
struct Approach<'a> {
    flight: &'a Flight,
    world: Fix<'a>,
    up: DVec3,
    velocity: DVec3,
}

impl Approach<'_> {
    /// The velocity nearest to `asked` that does not meet the surface too fast.
    fn make_safe(&self, asked: DVec3) -> DVec3 {
        let body = self.world.body;
        let height = self.world.height_of(self.flight.ship.position);
        let rise = asked.dot(self.up);
        let level = asked - self.up * rise;
        let sine = -rise / asked.length().max(f64::MIN_POSITIVE);
        let dive = if body.is_solid() { ease64(DIVE.start, DIVE.end, sine) } else { 0.0 };
        let afloat = body.kind.has_sea() && height > 0.0;
        let cruising_floor = if body.kind.has_sea() && !afloat { SEA_FLOOR } else { FLOOR };
        let floor =
            if level.length() > STRAFE_SPEED / 10.0 { cruising_floor * (1.0 - dive) } else { 0.0 };

        let headings = [self.velocity.reject_from_normalized(self.up), level * (1.0 - dive)];
        let [drifting, asking] = headings
            .map(|heading| Feelers::along(heading, self.flight, &self.world).least_rise(floor));
        let mut least_rise = drifting.max(asking) - TOUCHDOWN * dive;
        if afloat {
            least_rise =
                least_rise.max(slowest_rise(height - HULL_RADIUS - floor, 0.0) - SPLASH * dive);
        }
        if rise >= least_rise {
            return asked;
        }
        // A dive slows along its whole path, so the ship lands where its nose points.
        let along_dive = (least_rise / rise.min(-TOUCHDOWN)).clamp(0.0, 1.0);
        let following = share_while_climbing(least_rise);
        level * (following * (1.0 - dive) + along_dive * dive) + self.up * least_rise
    }
}
