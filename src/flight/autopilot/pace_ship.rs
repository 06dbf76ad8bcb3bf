//! The pace ship, which flies a course with the same stick and throttle as a pilot in sport mode.
//!
//! It steers by pure pursuit: towards a point of the route a little way ahead.

use glam::DVec3;

use super::Activity;
use super::leg_context::{LegCommand, LegContext};
use crate::flight::{Controls, sport};
use crate::universe::CourseKind;

/// How far ahead it aims, in seconds.
const LOOKAHEAD_S: f64 = 0.75;
/// The path lags behind the nose, so the nose is turned this much further than the path needs.
const LEAD: f64 = 0.9;
/// The rate, per second, at which an error in the nose's direction is closed.
const STEERING_RATE: f64 = 3.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct PaceShip {
    /// The last point of the route that is behind the ship.
    step: usize,
}

impl PaceShip {
    /// Returns `None` at the finish.
    pub(super) fn fly(&mut self, context: &LegContext) -> Option<LegCommand> {
        let (flight, ship) = (context.flight, context.ship);
        let course = &flight.race().filter(|race| race.next_gate().is_some())?.course;
        let (origin, rotation) = course.frame(flight.neighbourhood(), flight.time())?;
        let (route, to_course) = (&course.route, rotation.inverse());
        let position = to_course * (ship.position - origin);
        let along = |step: usize| {
            (position - route[step]).dot(route[step + 1] - route[step])
                / route[step].distance_squared(route[step + 1])
        };
        while self.step + 2 < route.len() && along(self.step) > 1.0 {
            self.step += 1;
        }
        let velocity = to_course * (ship.velocity - context.here.rest_velocity);
        let ahead = (LOOKAHEAD_S * velocity.length() / route[0].distance(route[1])).max(1.5);
        let aim =
            (self.step as f64 + along(self.step) + ahead).clamp(0.0, (route.len() - 2) as f64);
        let way =
            (route[aim as usize].lerp(route[aim as usize + 1], aim.fract()) - position).normalize();
        let (nose, path) = (
            to_course * ship.nose(),
            if velocity.length() > 10.0 { velocity.normalize() } else { way },
        );
        let swing = nose.cross((way + (way - path) * LEAD).normalize()) * STEERING_RATE;

        let to_ship = ship.attitude.inverse() * rotation;
        let (up, throttle) = (course.up_at(position), throttle(course.id.kind, context));
        let rates = match course.id.kind {
            CourseKind::Belt => (to_ship * swing).with_z(-(to_ship * up).x),
            _ => DVec3::new(swing.dot(nose.cross(up).normalize()), swing.dot(up), 0.0),
        };
        let turn = (rates / sport::TURN_RATE).clamp(DVec3::NEG_ONE, DVec3::ONE);
        let controls = Controls { thrust: DVec3::NEG_Z * throttle, turn, ..Controls::IDLE };
        Some(LegCommand { controls, cruise: false, activity: Activity::Racing })
    }
}

/// A steady throttle at which the tightest turn of such a course can be made. Thin air allows less.
fn throttle(kind: CourseKind, context: &LegContext) -> f64 {
    match kind {
        CourseKind::Canyon | CourseKind::Gorge => {
            0.64 + 0.2 * context.medium.air_density.sqrt().min(1.0)
        }
        CourseKind::Reef => 0.88,
        CourseKind::Belt => 0.62,
    }
}
