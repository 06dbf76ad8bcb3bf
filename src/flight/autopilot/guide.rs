//! What every leg flies with: one look at the flight, and the ways to turn a wish into controls.

use glam::DVec3;

use super::Activity;
use crate::curve::ease64;
use crate::flight::{Controls, Flight, Medium, Ship, Surroundings, Target, cruise, servo};
use crate::universe::Fix;

/// A throttle at which the drive has the ship, and so holds it still, but goes nowhere.
pub(super) const IDLING: f64 = 1e-6;
/// Radians off course between which the throttle opens.
const LINED_UP: (f64, f64) = (0.7, 0.25);
/// Heights in radii between which the roof is turned away from a world.
const UPRIGHT: (f64, f64) = (3.0, 1.0);

pub(super) struct Guide<'a> {
    pub(super) flight: &'a Flight,
    pub(super) ship: &'a Ship,
    pub(super) here: Surroundings<'a>,
    pub(super) medium: Medium,
}

/// What a leg asks for.
pub(super) struct Command {
    pub(super) controls: Controls,
    pub(super) cruise: bool,
    pub(super) activity: Activity,
}

impl<'a> Guide<'a> {
    pub(super) fn new(flight: &'a Flight) -> Self {
        let here = flight.surroundings();
        Self { flight, ship: &flight.ship, medium: Medium::around(&flight.ship, &here), here }
    }

    /// Flies along a unit `course` on the drive, at up to `speed`.
    pub(super) fn cruise(&self, course: DVec3, speed: f64, activity: Activity) -> Command {
        let lined_up = ease64(LINED_UP.0, LINED_UP.1, self.ship.nose().angle_between(course));
        let throttle = (lined_up * (speed / self.top_speed()).min(1.0)).max(IDLING);
        self.drive(course, throttle, if lined_up > 0.0 { activity } else { Activity::Turning })
    }

    /// Runs the drive at this throttle, while the nose comes round to `course`.
    pub(super) fn drive(&self, course: DVec3, throttle: f64, activity: Activity) -> Command {
        let roof = self.here.reference.map_or(DVec3::ZERO, |fix| {
            let height = fix.height_of(self.ship.position) / fix.body.radius;
            self.up(&fix) * ease64(UPRIGHT.0, UPRIGHT.1, height)
        });
        let thrust = DVec3::NEG_Z * throttle;
        let controls = Controls { thrust, direct_thrust: true, ..self.turning(course, roof) };
        Command { controls, cruise: true, activity }
    }

    /// Thrusts for a `velocity`, while the nose comes round to `forward` and the roof to `roof`.
    pub(super) fn thrust(
        &self,
        velocity: DVec3,
        (forward, roof): (DVec3, DVec3),
        activity: Activity,
    ) -> Command {
        let up = self.here.reference.map(|fix| self.up(&fix));
        // Going round a world takes a steady inward push, which asking for a little more supplies.
        let curving = self.here.reference.map_or(DVec3::ZERO, |fix| {
            let outward = self.ship.position - fix.position;
            let circling =
                |velocity: DVec3| outward.cross(velocity - fix.velocity).length_squared();
            let excess = circling(self.ship.velocity) - circling(self.here.rest_velocity);
            outward * (-excess / (outward.length_squared() * outward.length_squared()))
        });
        let wanted = velocity + curving * servo::LAG;
        let thrust = servo::thrust_for(wanted, up, self.ship, &self.here, &self.medium);
        let controls = self.turning(forward, roof).accelerating(thrust);
        Command { controls, cruise: false, activity }
    }

    /// Stands still, and faces a body or the way that a spot looks.
    pub(super) fn park(&self, goal: &Target) -> Option<Command> {
        /// In m/s and radians.
        const STILL: f64 = 0.5;
        const FACING: f64 = 0.04;
        let pose = goal.pose(self.flight);
        let (forward, roof) = match goal.as_body() {
            Some(_) => (pose.position - self.ship.position, self.ship.attitude * DVec3::Y),
            None => (pose.attitude * DVec3::NEG_Z, pose.attitude * DVec3::Y),
        };
        let rest = self.here.rest_velocity;
        let is_done = self.flight.velocity().distance(rest) < STILL
            && self.ship.nose().angle_between(forward) < FACING
            && (self.ship.attitude * DVec3::Y).angle_between(roof) < FACING;
        (!is_done).then(|| self.thrust(rest, (forward, roof), Activity::Stopping))
    }

    fn turning(&self, forward: DVec3, roof: DVec3) -> Controls {
        let turn = servo::stick_for(forward, roof, self.ship);
        Controls { turn, direct_turn: true, ..Controls::IDLE }
    }

    pub(super) fn up(&self, fix: &Fix) -> DVec3 {
        (self.ship.position - fix.position).normalize_or(DVec3::Y)
    }

    /// The level direction that the nose is nearest to.
    pub(super) fn heading(&self, up: DVec3) -> DVec3 {
        self.ship.levelled(up) * DVec3::NEG_Z
    }

    pub(super) fn can_cruise(&self) -> bool {
        cruise::is_above_the_peaks(self.ship, &self.here)
    }

    fn top_speed(&self) -> f64 {
        let flight = self.flight;
        cruise::top_speed(self.ship.position, flight.nearest(), flight.locale(), flight.time())
    }
}
