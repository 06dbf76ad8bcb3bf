//! Flight assist for moving: the throttle asks for a speed along the nose, and the thrusters find it.
//!
//! Near a world the speed asked for is first made safe. A level nose follows the terrain, a lowered
//! one flares into a landing, and a closed throttle hovers. In orbit the ship is left to coast.

use glam::DVec3;

use super::ship::THRUSTER;
use super::{Conic, Controls, Flight, HULL_RADIUS, Medium, Ship, Status, Surroundings};
use crate::curve::ease64;
use crate::lanes::LANES;
use crate::universe::{Fix, Kind};

/// Full throttle asks for `SKIM` m/s, and `PACE` of the height a second more, up to `TOP`.
const SKIM: f64 = 55.0;
const PACE: f64 = 0.07;
const TOP: f64 = 400.0;
/// Full throttle in a belt and under the sea, and a full strafe, in m/s.
const BELT_SPEED: f64 = 90.0;
const SEA_SPEED: f64 = 16.0;
const STRAFE_SPEED: f64 = 14.0;

/// Seconds in which an error in velocity falls to a third.
const LAG: f64 = 0.35;

/// The height in radii below which a ship that is not in orbit hovers.
const HOVER_CEILING: f64 = 0.3;
/// The deceleration that a descent is planned with, in m/s²: well within the thrusters on any world.
const FLARE: f64 = 10.0;
/// In m/s: the speed at which a landing touches, a dive enters the sea, and a ship lifts off.
const TOUCHDOWN: f64 = 1.6;
const SPLASH: f64 = 11.0;
const LIFT_OFF: f64 = 8.0;

/// Metres of clearance that a level ship keeps over land, and over the sea bed.
const FLOOR: f64 = 14.0;
const SEA_FLOOR: f64 = 4.0;
/// Radii over a gas giant below which the ship is not taken. Any lower, its clouds are a blank.
const GIANT_FLOOR: f64 = 0.025;
/// The sines of the dive between which following the terrain gives way to landing on it.
const DIVE: std::ops::Range<f64> = 0.14..0.3;
/// Seconds ahead at which the ground is felt for.
const FEELERS: [f64; LANES] =
    [0.0, 0.12, 0.25, 0.4, 0.55, 0.7, 0.9, 1.1, 1.3, 1.55, 1.8, 2.1, 2.4, 2.7, 3.1, 3.6];
/// Seconds allowed for sinking to the floor, and for climbing to it, beyond a feeler's own.
const SINK_TIME: f64 = 2.0;
const CLIMB_TIME: f64 = 0.4;
/// The share of the time to a hill in which to climb it. With all of it, the climb is always late.
const CLIMB_SHARE: f64 = 0.65;
/// In m/s: ground that calls for a faster climb than this slows the ship instead.
const STEEPEST_CLIMB: f64 = 22.0;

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
    let hovering = in_belt || world.is_some_and(|world| should_hover(flight, &world));
    let velocity = ship.velocity - here.rest_velocity;

    let wanted = if let Status::Landed(_) = flight.status {
        (controls.throttle() > 0.0 || controls.thrust.y > 0.0).then_some(up * LIFT_OFF)?
    } else if controls.brake {
        DVec3::ZERO
    } else if flight.is_lifting_off() && controls.throttle() > 0.0 {
        up * LIFT_OFF
    } else if controls.throttle() > 0.0 || hovering {
        let ahead = controls.throttle() * top_speed(flight, in_belt, here, medium);
        let strafe = controls.thrust.with_z(controls.thrust.z.max(0.0)) * STRAFE_SPEED;
        let asked = ship.attitude * (strafe - DVec3::Z * ahead);
        world.map_or(asked, |world| Approach { flight, world, up, velocity }.make_safe(asked))
    } else {
        return None;
    };

    // Holding the ship up and keeping it off the ground come before going anywhere.
    let needed = (wanted - velocity) / LAG - here.felt_gravity() - medium.push(ship.velocity);
    let vertical =
        if world.is_some() { needed.dot(up).clamp(-0.9 * THRUSTER, 0.9 * THRUSTER) } else { 0.0 };
    let rest = if world.is_some() { needed.reject_from_normalized(up) } else { needed };
    let spare = (THRUSTER * THRUSTER - vertical * vertical).sqrt();
    Some(ship.attitude.inverse() * (up * vertical + rest.clamp_length_max(spare)))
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
        let feelers = headings
            .into_iter()
            .flat_map(|heading| self.clearances(heading).into_iter().zip(FEELERS));
        let rises = feelers.map(|(clearance, seconds)| slowest_rise(clearance - floor, seconds));
        let mut least_rise = rises.fold(f64::MIN, f64::max) - TOUCHDOWN * dive;
        if afloat {
            least_rise =
                least_rise.max(slowest_rise(height - HULL_RADIUS - floor, 0.0) - SPLASH * dive);
        }
        if rise >= least_rise {
            return asked;
        }
        // A dive slows along its whole path, so the ship lands where its nose points.
        let along_dive = (least_rise / rise.min(-TOUCHDOWN)).clamp(0.0, 1.0);
        let following = STEEPEST_CLIMB / least_rise.max(STEEPEST_CLIMB);
        level * (following * following * (1.0 - dive) + along_dive * dive) + self.up * least_rise
    }

    /// Metres between the hull and the ground at each feeler, were the ship to fly on level.
    fn clearances(&self, velocity: DVec3) -> [f64; LANES] {
        /// Radii above the highest peak beyond which the peaks may stand for the ground.
        const FAR_ABOVE: f64 = 0.06;
        let body = self.world.body;
        let outward = self.flight.ship.position - self.world.position;
        let hull = outward.length() - HULL_RADIUS;
        if !body.is_solid() {
            return [hull - (1.0 + GIANT_FLOOR) * body.radius; LANES];
        }
        if hull > body.summit() + FAR_ABOVE * body.radius {
            return [hull - body.summit(); LANES];
        }
        let to_local = body.rotation(self.flight.time()).inverse();
        let (here, velocity) = (to_local * outward, to_local * velocity);
        body.ground_radii(FEELERS.map(|seconds| (here + velocity * seconds).normalize()))
            .map(|ground| hull - ground)
    }
}

/// The lowest safe rate of climb, negative for a descent, with `room` metres to spare in `seconds`.
fn slowest_rise(room: f64, seconds: f64) -> f64 {
    if room < 0.0 {
        -room / ((seconds - LAG).max(0.0) * CLIMB_SHARE + CLIMB_TIME)
    } else {
        -(room / (seconds / 2.0 + SINK_TIME)).min((FLARE * room).sqrt())
    }
}
