//! Docking: when a ship counts as being at a port, how assist flies it there, and how the port takes hold
//! of it and lets it go.

use glam::{DQuat, DVec3, Vec3Swizzles};

use super::turn_assist::TURN_RATE;
use super::{Controls, Flight, FlightEvent, Fluid, Status, Surroundings, TICK, servo};
use crate::universe::{Neighbourhood, Port, PortId, Station};

/// A ship is at a port within these distances of the berth. The derelict's is short, so that the belt around
/// it is flown as usual.
const STATION_ZONE_M: f64 = 650.0;
const DERELICT_ZONE_M: f64 = 170.0;
/// A ship that passes a port faster than this many m/s is not at it.
const MAX_ZONE_SPEED: f64 = 45.0;
/// The fastest that assist moves the ship at a port, in m/s.
const MAX_ASSISTED_SPEED: f64 = 30.0;
/// The speed at which a port pushes a ship out, in m/s.
const UNDOCKING_SPEED: f64 = 8.0;

/// How a ship lies to a port.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    /// Metres from the berth, in the port's axes: right, up and out.
    pub(crate) offset: DVec3,
    /// The speed towards the port along its axis, in m/s.
    pub(crate) closing: f64,
    /// The angle between the nose and the way in, in radians.
    pub(crate) misalignment: f64,
}

impl Approach {
    /// The port takes hold of a ship that reaches the berth within these limits.
    pub(crate) const MAX_OFFSET_M: f64 = 2.5;
    pub(crate) const MAX_CLOSING: f64 = 2.5;
    pub(crate) const MAX_MISALIGNMENT: f64 = 0.2;

    pub(crate) fn new(flight: &Flight, port: &Port) -> Self {
        let ship = &flight.ship;
        Self {
            offset: port.to_local(ship.position),
            closing: (port.velocity_at(ship.position) - ship.velocity).dot(port.outward()),
            misalignment: ship.nose().angle_between(-port.outward()),
        }
    }

    /// The distance from the port's axis, in metres.
    pub(crate) fn off_axis(&self) -> f64 {
        self.offset.xy().length()
    }

    /// Whether the ship is near enough to the axis for its distance. The margin narrows to the port's limit.
    pub(crate) fn is_centred(&self) -> bool {
        const SPREAD: f64 = 0.06;
        self.off_axis() < Self::MAX_OFFSET_M.max(SPREAD * self.offset.z)
    }

    pub(crate) fn is_aligned(&self) -> bool {
        self.misalignment < Self::MAX_MISALIGNMENT
    }

    /// Whether the ship is slow enough for its distance. The margin narrows to the port's limit.
    pub(crate) fn is_slow_enough(&self) -> bool {
        const SECONDS_TO_SLOW: f64 = 6.0;
        self.closing < Self::MAX_CLOSING.max(self.offset.z / SECONDS_TO_SLOW)
    }
}

impl Flight {
    /// Whether the port that the ship is at takes hold of it at the end of this tick.
    pub(super) fn is_captured(&self, port: PortId) -> bool {
        const REACH_M: f64 = 0.5;
        /// A ship that is moving out faster than this many m/s has bounced.
        const MAX_DRIFT: f64 = 0.2;
        let Some(port) = self.neighbourhood.port(port, self.next_time()) else { return false };
        let approach = Approach::new(self, &port);
        (-Port::DEPTH_M..REACH_M).contains(&approach.offset.z)
            && approach.is_centred()
            && approach.is_aligned()
            && (-MAX_DRIFT..Approach::MAX_CLOSING).contains(&approach.closing)
            && !self.is_lifting_off()
    }

    /// Draws the ship into its berth and holds it there, until any thrust is asked for.
    pub(super) fn tick_docked(&mut self, id: PortId, controls: Controls) -> Option<FlightEvent> {
        /// The rate, per second, at which the port closes the last of the offset and the angle.
        const SETTLING_RATE: f64 = 2.0;
        if controls.thrust != DVec3::ZERO {
            self.undock();
            return self.tick_flying(Controls::IDLE).or(Some(FlightEvent::Undocked));
        }
        let [before, after] =
            [self.time(), self.next_time()].map(|time| self.neighbourhood.port(id, time));
        let (before, after, kept) = (before?, after?, 1.0 - SETTLING_RATE * TICK);
        let tilt = DQuat::IDENTITY.slerp(before.axes.inverse() * self.ship.attitude, kept);
        self.ship.position = after.berth + after.axes * before.to_local(self.ship.position) * kept;
        self.ship.velocity = after.velocity;
        self.ship.attitude = (after.axes * tilt).normalize();
        self.ship.spin = after.axes.inverse() * after.angular_velocity;
        None
    }

    /// Pushes a docked ship out backwards. Returns whether it was docked.
    pub(crate) fn undock(&mut self) -> bool {
        let Status::Docked(id) = self.status else { return false };
        (self.status, self.grounded_at) = (Status::Flying, Some(self.ticks));
        let outward = self.neighbourhood.port(id, self.time()).map(|port| port.outward());
        self.ship.velocity += outward.unwrap_or_default() * UNDOCKING_SPEED;
        true
    }

    /// The port in whose berth the ship lies, whether or not it is held there.
    pub(super) fn berthed_at(&self) -> Option<PortId> {
        let port = self.surroundings().port?;
        (port.berth.distance(self.ship.position) < 2.0 * Approach::MAX_OFFSET_M).then_some(port.id)
    }
}

/// The port that a ship is close to and nearly keeps pace with. A ship that is cruising, or that has a burn
/// to make, is only passing.
pub(super) fn port_in_reach(flight: &Flight, here: &Surroundings) -> Option<Port> {
    let ship = &flight.ship;
    let zone_m = if here.belt.is_some() { DERELICT_ZONE_M } else { STATION_ZONE_M };
    port_within(zone_m, ship.position, here, &flight.neighbourhood, flight.time()).filter(|port| {
        port.velocity_at(ship.position).distance(ship.velocity) < MAX_ZONE_SPEED
            && !flight.is_cruising()
            && flight.burn.is_none()
    })
}

/// The port whose berth is within `range_m` of a point, which has the surroundings `here`.
pub(crate) fn port_within(
    range_m: f64,
    point: DVec3,
    here: &Surroundings,
    neighbourhood: &Neighbourhood,
    time: f64,
) -> Option<Port> {
    let world = here.reference?;
    let port = match here.belt {
        Some(_) => neighbourhood.port(PortId::Derelict(world.body.address.sector), time)?,
        None => {
            neighbourhood.station_within(range_m + Station::BOUND_M, point, &world, time)?.port()
        }
    };
    (port.berth.distance(point) < range_m).then_some(port)
}

/// Assist's acceleration at a port, in the ship's axes. The ship holds its place unless it is asked to move,
/// and each control asks for less as its distance shrinks, so that a tap is always a useful step.
pub(super) fn thrust(
    flight: &Flight,
    controls: Controls,
    port: &Port,
    here: &Surroundings,
) -> DVec3 {
    /// Full throttle and a full slide ask for these speeds in the berth, in m/s, and for these many more with
    /// each metre from the berth and from the axis.
    const BERTH_SPEED: f64 = 5.0;
    const SPEED_PER_METRE: f64 = 0.2;
    const AXIS_SLIDE_SPEED: f64 = 3.0;
    const SLIDE_SPEED_PER_METRE: f64 = 1.0;
    let (ship, approach) = (&flight.ship, Approach::new(flight, port));
    let ahead = BERTH_SPEED + SPEED_PER_METRE * approach.offset.length();
    let aside = AXIS_SLIDE_SPEED + SLIDE_SPEED_PER_METRE * approach.off_axis();
    let speeds = DVec3::new(aside, aside, ahead).min(DVec3::splat(MAX_ASSISTED_SPEED));
    let wanted = match (flight.is_lifting_off(), controls.brake) {
        (true, _) => port.outward() * UNDOCKING_SPEED,
        (false, true) => DVec3::ZERO,
        (false, false) => {
            (ship.attitude * (controls.thrust * speeds)).clamp_length_max(MAX_ASSISTED_SPEED)
        }
    };
    servo::thrust_for(here.rest_velocity + wanted, None, ship, here, &Fluid::default())
}

/// Assist's angular acceleration at a port, in the ship's axes. The ship turns with the port, and while it
/// faces the way in it rolls to the port's up, so that sliding left is left on the docking display.
pub(super) fn torque(flight: &Flight, controls: Controls, port: &Port) -> DVec3 {
    const RIGHTING_RATE: f64 = 1.2;
    let to_ship = flight.ship.attitude.inverse();
    let mut wanted = controls.turn * TURN_RATE + to_ship * port.angular_velocity;
    if controls.turn.z == 0.0 {
        let (up, facing) = (to_ship * port.axes * DVec3::Y, (to_ship * port.outward()).z.max(0.0));
        wanted.z -= (libm::atan2(up.x, up.y) * RIGHTING_RATE).clamp(-1.0, 1.0) * facing;
    }
    (wanted - flight.ship.spin) / TICK
}
