//! The legs that catch up with a station, fly round to its port, dock and leave again.

use glam::{DVec3, Vec3Swizzles};

use super::Activity;
use super::cruise_legs::cruise_along;
use super::leg_context::{LegCommand, LegContext};
use crate::flight::{Status, Target, servo};
use crate::universe::{Port, PortId};

/// Where the ship waits after flying to a station, in the port's axes. It is off the axis, so that the station
/// is seen in depth and there is something left to fly.
pub(crate) const HOLDING_POINT_M: DVec3 = DVec3::new(-34.0, 18.0, 170.0);
/// The distance to keep outside the sphere that holds a station or the derelict.
const CLEARANCE_M: f64 = 25.0;
/// The deceleration that approaches are planned with, in m/s².
const BRAKING: f64 = 8.0;
/// The rate, per second, at which the last metres to a point are closed.
const CLOSING_RATE: f64 = 0.8;
/// A ship that touches something at this many m/s is unharmed.
const HARMLESS_SPEED: f64 = 8.0;
const CONTACT_SPEED: f64 = 1.2;

/// Backs straight out from a port until the ship is clear.
pub(super) fn leave_port(context: &LegContext) -> Option<LegCommand> {
    let (port, position) = (context.here.port?, context.ship.position);
    let away = if is_in_corridor(port.to_local(position)) {
        port.outward()
    } else {
        (position - port.host_centre).normalize()
    };
    let is_inside = position.distance(port.host_centre) < port.host_radius + CLEARANCE_M;
    let speed = speed_limit(&port, position);
    is_inside
        .then(|| keep_pace(context, &port, away * speed, context.ship.nose(), Activity::Undocking))
}

/// Cruises to a point above the station. The drive leaves the ship at rest, and there the station cannot run into it.
pub(super) fn rendezvous(context: &LegContext, goal: &Target) -> Option<LegCommand> {
    const ABOVE_M: f64 = 600.0;
    const NEAR_M: f64 = 300.0;
    /// The ship aims this many seconds ahead of the station, which catches up while the ship gathers speed.
    const LEAD_S: f64 = 3.0;
    let (port, world) = (goal.port(context.flight)?, goal.body_state(context.flight)?);
    let drift = port.velocity - world.velocity;
    let aim = port.host_centre
        + (port.host_centre - world.position).normalize() * ABOVE_M
        + drift * LEAD_S;
    let offset = aim - context.ship.position;
    if offset.length() < NEAR_M || context.here.port.is_some() {
        return None;
    }
    let velocity = offset * CLOSING_RATE + drift;
    Some(cruise_along(velocity.normalize(), context, goal, velocity.length(), Activity::Cruising))
}

/// Flies to a point in the port's axes. Ends once the ship is still there, and faces the station.
pub(super) fn hold_off(context: &LegContext, goal: &Target, offset: DVec3) -> Option<LegCommand> {
    const NEAR_M: f64 = 1.5;
    const AIM_TOLERANCE: f64 = 0.05;
    let (port, ship) = (goal.port(context.flight)?, context.ship);
    let point = port.berth + port.axes * offset;
    let is_there = ship.position.distance(point) < NEAR_M
        && ship.nose().angle_between(port.berth - ship.position) < AIM_TOLERANCE;
    (!is_there).then(|| {
        keep_pace(
            context,
            &port,
            velocity_to(point, &port, ship.position),
            port.berth - ship.position,
            Activity::Closing,
        )
    })
}

/// Flies round to the front of the port, and then in along its axis.
pub(super) fn dock(context: &LegContext, goal: &Target) -> Option<LegCommand> {
    /// Along the corridor, the speed grows by this many m/s for each metre to go.
    const SPEED_PER_METRE: f64 = 0.22;
    let port = goal.port(context.flight).filter(|_| context.flight.status() == Status::Flying)?;
    let (position, nose) = (context.ship.position, context.ship.nose());
    let local = port.to_local(position);
    if !is_in_corridor(local) {
        let depth = (port.berth - port.host_centre).dot(port.outward());
        let entrance = port.berth + port.outward() * (port.host_radius + 2.0 * CLEARANCE_M - depth);
        let velocity = velocity_to(entrance, &port, position);
        return Some(keep_pace(context, &port, velocity, port.berth - position, Activity::Closing));
    }
    // The ship waits short of the berth until it is on the axis and has turned to face along it.
    let is_ready = local.xy().length() < 1.0 && nose.angle_between(-port.outward()) < 0.1;
    let closing = if is_ready {
        CONTACT_SPEED + SPEED_PER_METRE * local.z
    } else {
        SPEED_PER_METRE * (local.z - CLEARANCE_M)
    };
    let velocity =
        (-local * CLOSING_RATE).with_z(-closing).clamp_length_max(speed_limit(&port, position));
    Some(keep_pace(context, &port, port.axes * velocity, -port.outward(), Activity::Docking))
}

/// Whether a point in the port's axes lies in the cone that is kept clear in front of it.
fn is_in_corridor(local: DVec3) -> bool {
    const SPREAD: f64 = 0.3;
    local.z > -Port::DEPTH_M && local.xy().length() < Port::DEPTH_M + SPREAD * local.z.max(0.0)
}

fn is_in_a_belt(port: &Port) -> bool {
    matches!(port.id, PortId::Derelict(_))
}

/// The velocity relative to the port that leads to `point`, round the sphere that holds the port's host.
fn velocity_to(point: DVec3, port: &Port, position: DVec3) -> DVec3 {
    let (offset, inward) = (point - position, port.host_centre - position);
    let speed = (CLOSING_RATE * offset.length())
        .min((BRAKING * offset.length()).sqrt())
        .min(speed_limit(port, position));
    let (straight, down) = (offset.normalize_or_zero(), inward.normalize());
    // The course may pass no closer than a tangent, and from inside the sphere it leads outward.
    let ratio =
        (port.host_radius + CLEARANCE_M).min(point.distance(port.host_centre)) / inward.length();
    let least_angle = libm::asin(ratio.min(1.0)) + (4.0 * (ratio - 1.0)).clamp(0.0, 1.2);
    if straight.angle_between(down) > least_angle
        || offset.length() < inward.dot(straight).max(CLEARANCE_M)
        || is_in_corridor(port.to_local(position)) && is_in_corridor(port.to_local(point))
    {
        return straight * speed;
    }
    let aside = straight.reject_from_normalized(down).normalize_or(down.any_orthonormal_vector());
    let (sine, cosine) = libm::sincos(least_angle);
    (down * cosine + aside * sine) * speed
}

/// In m/s. The ship goes slowly wherever it might touch something, which in a belt is anywhere.
fn speed_limit(port: &Port, position: DVec3) -> f64 {
    let gap = (position.distance(port.host_centre) - port.host_radius).max(0.0);
    HARMLESS_SPEED + if is_in_a_belt(port) { 0.0 } else { (BRAKING * gap).sqrt() }
}

/// Fires the thrusters to reach a velocity relative to the port, while the nose turns to `forward`.
fn keep_pace(
    context: &LegContext,
    port: &Port,
    velocity: DVec3,
    forward: DVec3,
    activity: Activity,
) -> LegCommand {
    let (ship, here) = (context.ship, &context.here);
    // The servo allows for the acceleration of its own standard of rest, which far from the port is another one.
    let lead = (port.acceleration - here.gravity + here.felt_gravity()) * servo::LAG_S;
    let wanted = port.velocity_at(ship.position)
        + velocity
        + if here.port.is_some() { DVec3::ZERO } else { lead };
    let thrust = servo::thrust_for(wanted, None, ship, here, &context.medium);
    let controls = context.turning(forward, port.axes * DVec3::Y).accelerating(thrust);
    LegCommand { controls, cruise: false, activity }
}
