//! Sport mode: near a world or in a belt, the ship flies like an aircraft.
//!
//! The wings bend the path towards the nose. Lift is at right angles to the path and so does no work, which
//! leaves gravity to trade speed for height. Where the air is thin or the ship is slow, the thrusters stand in
//! for the wings as far as they can. Nothing looks at the terrain.

use glam::DVec3;

use super::ship::{THRUSTER, Thrust};
use super::{Assist, Controls, Flight, Fluid, Status, Surroundings, is_low, servo, turn_assist};
use crate::math::smoothstep64;
use crate::universe::BodyState;

/// The speed of full throttle in level flight at sea level or in a belt, and under the sea, in m/s.
pub(super) const TOP_SPEED: f64 = 150.0;
pub(super) const SEA_TOP_SPEED: f64 = 27.0;
/// Full throttle asks for this many m/s more for each metre of height.
const SPEED_PER_METRE: f64 = 0.03;
/// The time constant with which the speed follows the throttle. It is long enough for a dive or a climb to tell.
const SPEED_LAG_S: f64 = 4.0;
/// The rate, per second, at which the path swings towards the nose while there is force to spare.
const GRIP_RATE: f64 = 3.6;
/// The most lift, divided by the speed squared, per metre: in air of density 1, and under the sea. It goes
/// as the square root of the density, so that the wings still work over the peaks of a small world.
const AIR_LIFT: f64 = 0.009;
const SEA_LIFT: f64 = 0.1;
/// The most lift that the wings bear, in m/s².
const MAX_LIFT: f64 = 110.0;
/// Between these speeds in m/s, the ship changes from hovering on its thrusters to flying.
const TRANSITION_SPEEDS: std::ops::Range<f64> = 8.0..24.0;
/// The speed of a full slide, in m/s.
const SLIDE_SPEED: f64 = 14.0;
/// The rates of pitch, yaw and roll at full input, in radians a second.
pub(super) const TURN_RATE: DVec3 = DVec3::new(1.15, 1.45, 2.6);
/// The time constant with which a turn builds and dies away. It joins a run of taps into one curve.
pub(super) const TURN_LAG_S: f64 = 0.2;
const ROLL_LAG_S: f64 = 0.08;
/// The steepest bank, in radians, and the sideways acceleration in m/s² that gives 70% of it.
const MAX_BANK: f64 = 1.0;
const BANKING_ACCELERATION: f64 = 45.0;
/// The rate, per second, at which the wings come to their bank.
const BANKING_RATE: f64 = 3.2;

pub(super) struct Forces {
    pub(super) thrust: Thrust,
    /// The wings' acceleration, in the sector's axes.
    pub(super) lift: DVec3,
}

impl Flight {
    /// Whether sport mode is on, and the ship is somewhere that it makes a difference.
    pub(crate) fn is_in_sport_flight(&self) -> bool {
        self.assist == Assist::Sport && is_flying(self, Controls::IDLE, &self.surroundings())
    }
}

/// Whether sport mode has the ship. Braking, hovering, lifting off and docking are left to ordinary assist.
pub(super) fn is_flying(flight: &Flight, controls: Controls, here: &Surroundings) -> bool {
    flight.assist == Assist::Sport
        && flight.status == Status::Flying
        && !(controls.brake || controls.hover || controls.direct_thrust)
        && !(flight.is_lifting_off() || flight.is_cruising() || here.port.is_some())
        && (world_below(flight, here).is_some() || here.is_in_a_belt(flight.ship.position))
}

pub(super) fn forces(
    flight: &Flight,
    controls: Controls,
    here: &Surroundings,
    medium: &Fluid,
) -> Forces {
    let (ship, world) = (&flight.ship, world_below(flight, here));
    let velocity = ship.velocity - here.rest_velocity;
    let (speed, path) = (velocity.length(), velocity.normalize_or(ship.nose()));
    let height = world.map_or(0.0, |world| world.height_of(ship.position).max(0.0));
    let in_the_open = TOP_SPEED + SPEED_PER_METRE * height;
    let wanted_speed =
        controls.throttle() * (in_the_open + (SEA_TOP_SPEED - in_the_open) * medium.immersion);
    let slide = ship.attitude * controls.thrust.with_z(0.0) * SLIDE_SPEED;

    // Level flight curves round the world, and gravity provides some of that.
    let centripetal = world.map_or(DVec3::ZERO, |world| {
        let inward = world.position - ship.position;
        inward * velocity.reject_from(inward).length_squared() / inward.length_squared()
    });
    let steering = ((ship.nose() * speed + slide) * GRIP_RATE + centripetal
        - here.felt_gravity()
        - medium.buoyancy)
        .reject_from_normalized(path);
    let max_lift =
        (AIR_LIFT * medium.air_density.sqrt() + SEA_LIFT * medium.immersion) * speed * speed;
    let lift = steering.clamp_length_max(max_lift.min(MAX_LIFT));

    // With the throttle closed the ship glides, and the reverse thrusters are its brake.
    let drag = medium.drag_at(wanted_speed);
    let engine = if wanted_speed > 0.0 { drag + (wanted_speed - speed) / SPEED_LAG_S } else { 0.0 };
    let reverse = Thrust::manual(controls).linear.z.max(0.0);
    let flying = ship.attitude.inverse() * (steering - lift).clamp_length_max(THRUSTER)
        + DVec3::Z * (reverse - engine);

    let slow_velocity =
        ship.nose() * (wanted_speed - controls.thrust.z.max(0.0) * SLIDE_SPEED) + slide;
    let hovering = servo::thrust_for(here.rest_velocity + slow_velocity, None, ship, here, medium);
    let share = smoothstep64(
        TRANSITION_SPEEDS.start,
        TRANSITION_SPEEDS.end,
        velocity.dot(ship.nose()).max(speed / 2.0),
    );

    let angular = match world {
        _ if controls.direct_turn => Thrust::manual(controls).angular,
        Some(world) => banked_torque(flight, controls, &world, speed),
        None => (controls.turn * TURN_RATE - ship.spin) / TURN_LAG_S,
    };
    Forces { thrust: Thrust { linear: hovering.lerp(flying, share), angular }, lift: lift * share }
}

fn world_below<'a>(flight: &Flight, here: &Surroundings<'a>) -> Option<BodyState<'a>> {
    here.reference.filter(|world| !world.body.kind.is_stellar() && is_low(&flight.ship, world))
}

/// The angular acceleration, in the ship's axes, that yaws about the vertical and pitches about the horizontal,
/// while the wings bank into the turn. So a turn keeps its height, and needs only one key.
fn banked_torque(flight: &Flight, controls: Controls, world: &BodyState, speed: f64) -> DVec3 {
    let (ship, asked) = (&flight.ship, controls.turn * TURN_RATE);
    let outward = ship.position - world.position;
    let (up, to_ship) = (ship.attitude.inverse() * outward.normalize(), ship.attitude.inverse());
    // The horizon dips as the ship goes round the world, and the nose follows it.
    let spin = ship.spin
        - to_ship * outward.cross(ship.velocity - world.velocity) / outward.length_squared();
    let roll = libm::atan2(up.x, up.y);
    // In a loop or upside down, the ship turns about its own axes instead.
    let has_horizon = turn_assist::horizon_weight(up);
    let upright = has_horizon * smoothstep64(1.9, 1.3, roll.abs());
    let (sine, cosine) = libm::sincos(roll * upright);
    let (pitch_axis, yaw_axis) = (DVec3::new(cosine, -sine, 0.0), DVec3::new(sine, cosine, 0.0));
    let pitch_cosine = 1.0 + (up.truncate().length() - 1.0) * upright;

    let yaw_rate = spin.dot(yaw_axis) / pitch_cosine;
    let sideways = yaw_rate * speed;
    let bank = MAX_BANK * sideways / libm::hypot(sideways, BANKING_ACCELERATION);
    let banking = ((bank - roll) * BANKING_RATE * has_horizon).clamp(-TURN_RATE.z, TURN_RATE.z);
    let roll_rate = if asked.z == 0.0 { banking + yaw_rate * up.z * upright } else { asked.z };
    let swing = pitch_axis * asked.x + yaw_axis * asked.y * pitch_cosine;
    // Rolling carries the pitch and yaw axes round the ship, and the spin must stay with them.
    let carried = DVec3::Z.cross(spin) * (-spin.z * upright);
    (swing - spin.with_z(0.0)) / TURN_LAG_S + carried + DVec3::Z * (roll_rate - spin.z) / ROLL_LAG_S
}
