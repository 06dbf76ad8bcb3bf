//! A way round a landmark, for a glide that has stalled against it.

use glam::DVec3;

use super::Activity;
use super::leg_context::{LegCommand, LegContext};
use crate::flight::obstacles::landmark_in_range;
use crate::flight::{Flight, TICKS_PER_SECOND, Target};
use crate::universe::Wonder;

/// In a landmark's own axes and sizes: straight out from its front, and then over its top. Nothing overhangs either leg.
const WAYPOINTS: [DVec3; 3] =
    [DVec3::new(0.0, 0.4, 1.2), DVec3::new(0.0, 1.4, 1.2), DVec3::new(0.0, 1.4, 0.0)];

/// Detects a glide that has stopped getting nearer to its goal.
#[derive(Clone, Copy, Default)]
pub(super) struct StallWatch {
    least_range_m: Option<f64>,
    ticks_since: u32,
}

impl StallWatch {
    /// Takes note of one tick. If the glide has stalled at a landmark, it returns the waypoints of a detour.
    pub(super) fn detour(&mut self, goal: &Target, flight: &Flight) -> Option<[DVec3; 3]> {
        const PROGRESS_M: f64 = 2.0;
        const STALL_TICKS: u32 = 15 * TICKS_PER_SECOND;
        // Few systems have a landmark on the ground, and the others need not pay for a range in every tick.
        let Wonder::Standing(..) = goal.home().system_in(goal.sector())?.system.wonder? else {
            return None;
        };
        let range_m = goal.range(flight);
        self.ticks_since += 1;
        if self.least_range_m.is_none_or(|least| range_m < least - PROGRESS_M) {
            *self = Self { least_range_m: Some(range_m), ticks_since: 0 };
        }
        if self.ticks_since < STALL_TICKS {
            return None;
        }
        *self = Self::default();
        let landmark = landmark_in_range(flight, &flight.surroundings())?;
        let side = (landmark.axes.inverse() * (flight.ship.position - landmark.base)).z.signum();
        Some(WAYPOINTS.map(|point| point.with_z(side * point.z)))
    }
}

pub(super) fn fly_to_waypoint(context: &LegContext, waypoint: DVec3) -> Option<LegCommand> {
    const SPEED: f64 = 16.0;
    const NEAR_ENOUGH_M: f64 = 20.0;
    let landmark = landmark_in_range(context.flight, &context.here)?;
    let up = landmark.axes * DVec3::Y;
    let way = landmark.base + landmark.axes * waypoint * landmark.size - context.ship.position;
    let velocity = context.here.rest_velocity + way.normalize_or_zero() * SPEED;
    (way.length() > NEAR_ENOUGH_M)
        .then(|| context.thrust(velocity, (context.heading(up), up), Activity::AvoidingLandmark))
}
