//! The state that every leg reads, and the methods that turn a wanted course or velocity into
//! controls.

use glam::DVec3;

use super::{Activity, station_avoidance};
use crate::flight::obstacles::{Blocked, avoid_landmark, way_out_of_landmark};
use crate::flight::{Controls, Flight, Fluid, Ship, Surroundings, Target, cruise_drive, servo};
use crate::math::smoothstep64;
use crate::universe::BodyState;

/// A throttle so small that the drive goes nowhere, but still runs and so holds the ship at rest.
pub(super) const IDLE_THROTTLE: f64 = 1e-6;
/// The throttle opens as the angle off course, in radians, falls from the first of these to the
/// second.
const THROTTLE_CLOSED_ANGLE: f64 = 0.7;
const THROTTLE_OPEN_ANGLE: f64 = 0.25;
/// The roof turns away from a world as the height, in body radii, falls from the first of these to
/// the second.
const UPRIGHT_START_HEIGHT: f64 = 3.0;
const UPRIGHT_FULL_HEIGHT: f64 = 1.0;

/// In m/s. Touching anything at this speed does no harm.
const MIN_CLIMB_RATE: f64 = 1.0;

/// The flight's state, computed once a tick for whichever leg is flying.
pub(super) struct LegContext<'a> {
    pub(super) flight: &'a Flight,
    pub(super) ship: &'a Ship,
    pub(super) here: Surroundings<'a>,
    pub(super) medium: Fluid,
}

/// The output of a leg for one tick.
pub(super) struct LegCommand {
    pub(super) controls: Controls,
    pub(super) cruise: bool,
    pub(super) activity: Activity,
}

impl<'a> LegContext<'a> {
    pub(super) fn new(flight: &'a Flight) -> Self {
        let here = flight.surroundings();
        Self { flight, ship: &flight.ship, medium: Fluid::around(&flight.ship, &here), here }
    }

    /// Flies along a unit `course` on the drive, at up to `speed`.
    pub(super) fn cruise(&self, course: DVec3, speed: f64, activity: Activity) -> LegCommand {
        let lined_up = smoothstep64(
            THROTTLE_CLOSED_ANGLE,
            THROTTLE_OPEN_ANGLE,
            self.ship.nose().angle_between(course),
        );
        let top_speed = cruise_drive::top_speed_of(self.flight);
        let throttle = (lined_up * (speed / top_speed).min(1.0)).max(IDLE_THROTTLE);
        self.drive(course, throttle, if lined_up > 0.0 { activity } else { Activity::Turning })
    }

    /// Runs the drive at this throttle, while the nose turns to `course`.
    pub(super) fn drive(&self, course: DVec3, throttle: f64, activity: Activity) -> LegCommand {
        let roof = self.here.reference.map_or(DVec3::ZERO, |world| {
            let height = world.height_of(self.ship.position) / world.body.radius;
            self.up(&world) * smoothstep64(UPRIGHT_START_HEIGHT, UPRIGHT_FULL_HEIGHT, height)
        });
        let thrust = DVec3::NEG_Z * throttle;
        let controls = Controls { thrust, direct_thrust: true, ..self.turning(course, roof) };
        LegCommand { controls, cruise: true, activity }
    }

    /// Fires the thrusters to reach `velocity`, while the nose turns to `forward` and the roof to
    /// `roof`.
    pub(super) fn thrust(
        &self,
        velocity: DVec3,
        (forward, roof): (DVec3, DVec3),
        activity: Activity,
    ) -> LegCommand {
        let (up, rest) =
            (self.here.reference.map(|world| self.up(&world)), self.here.rest_velocity);
        let blocked =
            if activity == Activity::TouchingDown { Blocked::Stop } else { Blocked::GoRound };
        let velocity = rest + avoid_landmark(self.flight, &self.here, velocity - rest, blocked);
        // The way out from under an overhang leads downward too, and would keep a landed ship on the ground.
        let velocity = match (up, activity) {
            (Some(up), Activity::Climbing) => {
                let rising =
                    velocity - rest + up * (MIN_CLIMB_RATE - (velocity - rest).dot(up)).max(0.0);
                rest + avoid_landmark(self.flight, &self.here, rising, Blocked::Stop)
            }
            _ => velocity,
        };
        let (velocity, activity) =
            match station_avoidance::sidestep(self.flight, &self.here, velocity) {
                // A cruising ship passes through a station unharmed, so the drive stays on until that has gone by.
                Some(_) if self.flight.is_cruising() && self.can_cruise() => {
                    return self.drive(forward, IDLE_THROTTLE, Activity::AvoidingStation);
                }
                Some(aside) => (aside, Activity::AvoidingStation),
                None => (velocity, activity),
            };
        // Following the curve of a world needs a centripetal acceleration. Adding it, times the
        // servo's lag, to the wanted velocity makes the servo supply it.
        let centripetal = self.here.reference.map_or(DVec3::ZERO, |world| {
            let outward = self.ship.position - world.position;
            let momentum_squared =
                |velocity: DVec3| outward.cross(velocity - world.velocity).length_squared();
            let excess =
                momentum_squared(self.ship.velocity) - momentum_squared(self.here.rest_velocity);
            outward * (-excess / (outward.length_squared() * outward.length_squared()))
        });
        let wanted = velocity + centripetal * servo::LAG_S;
        let priority = way_out_of_landmark(self.flight, &self.here).or(up);
        let thrust = servo::thrust_for(wanted, priority, self.ship, &self.here, &self.medium);
        let controls = self.turning(forward, roof).accelerating(thrust);
        LegCommand { controls, cruise: false, activity }
    }

    /// Stops the ship, facing the target's body or in the attitude of its spot. Returns `None` once
    /// that is done.
    pub(super) fn park(&self, goal: &Target) -> Option<LegCommand> {
        /// The largest speed that counts as stopped, in m/s.
        const SPEED_TOLERANCE: f64 = 0.5;
        /// The largest error in attitude, in radians.
        const ANGLE_TOLERANCE: f64 = 0.04;
        /// A ship that is further than this round a body from its best view just faces it, in radians.
        const VIEW_TOLERANCE: f64 = 0.5;
        let pose = goal.pose(self.flight);
        let (forward, roof) = match goal.as_body() {
            Some(_) => {
                let inward = (pose.position - self.ship.position).normalize_or(self.ship.nose());
                let view = goal
                    .best_view(self.flight)
                    .filter(|view| view.side.angle_between(-inward) < VIEW_TOLERANCE);
                let (forward, roof) = view
                    .map_or((inward, self.ship.attitude * DVec3::Y), |view| {
                        (inward + view.aim, view.up)
                    });
                (forward, roof.reject_from(forward))
            }
            None => (pose.attitude * DVec3::NEG_Z, pose.attitude * DVec3::Y),
        };
        let rest = self.here.rest_velocity;
        let is_done = self.flight.velocity().distance(rest) < SPEED_TOLERANCE
            && self.ship.nose().angle_between(forward) < ANGLE_TOLERANCE
            && (self.ship.attitude * DVec3::Y).angle_between(roof) < ANGLE_TOLERANCE;
        (!is_done).then(|| self.thrust(rest, (forward, roof), Activity::Stopping))
    }

    /// Faces the planned burn, and makes it when its time comes. Returns `None` once there is no burn.
    pub(super) fn burn(&self) -> Option<LegCommand> {
        let burn = self.flight.burn().filter(|burn| burn.remaining() != DVec3::ZERO)?;
        let turning = self.turning(burn.remaining(), DVec3::ZERO);
        let (thrust, activity) = match self.flight.time() < burn.start() {
            true => (DVec3::ZERO, Activity::AwaitingBurn),
            false => (burn.thrust(self.ship, 1.0), Activity::Burning),
        };
        Some(LegCommand { controls: turning.accelerating(thrust), cruise: false, activity })
    }

    pub(super) fn turning(&self, forward: DVec3, roof: DVec3) -> Controls {
        let turn = servo::turn_input_for(forward, roof, self.ship);
        Controls { turn, direct_turn: true, ..Controls::IDLE }
    }

    pub(super) fn up(&self, world: &BodyState) -> DVec3 {
        (self.ship.position - world.position).normalize_or(DVec3::Y)
    }

    /// The horizontal direction that is nearest to the nose.
    pub(super) fn heading(&self, up: DVec3) -> DVec3 {
        self.ship.levelled(up) * DVec3::NEG_Z
    }

    pub(super) fn can_cruise(&self) -> bool {
        cruise_drive::is_above_the_peaks(self.ship, &self.here)
    }
}
