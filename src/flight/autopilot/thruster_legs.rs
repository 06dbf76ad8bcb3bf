//! The legs that are flown on thrusters, close to a world: climb, glide, touchdown and skim.
//! Velocities are relative to the ground.

use glam::{DQuat, DVec2, DVec3};

use super::Activity;
use super::landing_sights::planet_of;
use super::leg_context::{LegCommand, LegContext};
use crate::flight::terrain_lookahead::{
    GIANT_MIN_HEIGHT, TerrainLookahead, safe_climb_rate, speed_fraction_while_climbing,
};
use crate::flight::{HULL_RADIUS, Status, TICK, Target};
use crate::math::simd::{LANES, Vec3x16};
use crate::math::smoothstep64;
use crate::universe::BodyState;

/// The speed of a glide with one body radius left to go, in body radii a second.
const GLIDE_SPEED: f64 = 0.034;
/// The speed falls as this power of the remaining distance. With [`GLIDE_SPEED`], that makes a
/// glide last about a minute on a world of any size.
const GLIDE_EXPONENT: f64 = 0.6;
/// The least speed one metre from the goal, in m/s. The minimum grows as the square root of the
/// distance, which keeps a glide on a small moon from being too slow.
const MIN_SPEED_AT_ONE_METRE: f64 = 0.9;
/// The rate, per second, at which the last few metres are closed.
const CLOSING_RATE: f64 = 0.7;
/// The tangent of the shallowest final approach.
const GLIDE_SLOPE: f64 = 0.3;
/// The height over the peaks at which the ship flies until the final approach.
const PEAK_CLEARANCE_M: f64 = 40.0;
/// Height above a slope of this tangent is lost early, so that the horizon comes into view.
const STEEPEST_SLOPE: f64 = 0.36;
/// The extra weight that height above [`STEEPEST_SLOPE`] has in the direction of descent.
const EXCESS_HEIGHT_WEIGHT: f64 = 1.5;
const GROUND_CLEARANCE_M: f64 = 14.0;

/// The speed limit at ground level, in m/s.
const SKIM_SPEED: f64 = 55.0;
/// The speed limit grows by this many m/s for each metre of altitude.
const SPEED_PER_METRE: f64 = 0.6;
/// The speed limit under the sea, in m/s.
const SEA_SPEED: f64 = 14.0;
/// The deceleration before entering the sea, in m/s².
const SPLASH_BRAKING: f64 = 6.0;

/// Climbs out of the sea or the valleys to where the drive can run, leaning towards the coming
/// `course`.
pub(super) fn climb(context: &LegContext, world: &BodyState, course: DVec3) -> LegCommand {
    /// The fastest climb, in m/s.
    const MAX_CLIMB_RATE: f64 = 90.0;
    /// The forward speed once the ship is clear of the ground, as a fraction of the rate of climb.
    const LEAN: f64 = 0.8;
    /// The ship becomes clear of the ground between these altitudes.
    const CLEAR_START_M: f64 = 5.0;
    const CLEAR_FULL_M: f64 = 40.0;
    let up = context.up(world);
    let ahead = course.reject_from_normalized(up).normalize_or(context.heading(up));
    let altitude = world.altitude_of(context.ship.position, context.flight.time());
    let clear = smoothstep64(CLEAR_START_M, CLEAR_FULL_M, altitude);
    let lean = LEAN * clear * ahead.dot(context.heading(up)).max(0.0);
    let (speed, activity) = match context.medium.immersion > 0.0 {
        true => (SEA_SPEED * 1.4, Activity::Surfacing),
        false => (MAX_CLIMB_RATE.min(SEA_SPEED + altitude), Activity::Climbing),
    };
    let velocity =
        avoid_terrain(context, world, ahead * (speed * lean), speed, GROUND_CLEARANCE_M * clear);
    let forward = ahead + up * (0.3 + 0.5 * clear);
    context.thrust(world.ground_velocity(context.ship.position) + velocity, (forward, up), activity)
}

/// Follows the curve of the world down to the goal, staying above the terrain on the way. The leg
/// ends `tolerance` metres from the goal.
pub(super) fn glide(context: &LegContext, goal: &Target, tolerance: f64) -> Option<LegCommand> {
    /// The time in which the ship climbs onto its glide slope from below.
    const SLOPE_JOIN_TIME_S: f64 = 2.5;
    /// The fastest climb, in m/s.
    const MAX_CLIMB_RATE: f64 = 40.0;
    let (world, pose) = (goal.body_state(context.flight)?, goal.pose(context.flight));
    let (body, up, position) = (world.body, context.up(&world), context.ship.position);
    let (spot, distance) = (pose.position - world.position, position.distance(world.position));
    // The ship is never taken into a gas giant's clouds, so it stops above a goal that is lower.
    let lowest = (1.0 + GIANT_MIN_HEIGHT) * body.radius + HULL_RADIUS + GROUND_CLEARANCE_M + 1.0;
    let spot = if body.is_solid() { spot } else { spot.clamp_length_min(lowest) };
    let ahead = spot.reject_from_normalized(up);
    let along = libm::atan2(ahead.length(), spot.dot(up)) * distance;
    let (ahead, above) = (ahead.normalize_or(context.heading(up)), distance - spot.length());
    let remaining = libm::hypot(along, above);
    if remaining < tolerance {
        return None;
    }

    let speed = glide_speed(remaining, tolerance, body.radius).min(speed_limit(
        context,
        &world,
        spot.length() < body.radius,
    ));
    let to_lose = above + EXCESS_HEIGHT_WEIGHT * (above - STEEPEST_SLOPE * along).max(0.0);
    let (horizontal, sink) = (DVec2::new(along, to_lose).normalize() * speed).into();

    // From below, the ship climbs to a path that clears the peaks and then slopes down to the goal.
    let slope_ahead =
        spot.length() + GLIDE_SLOPE * (along - horizontal * SLOPE_JOIN_TIME_S).max(0.0);
    let path_ahead =
        slope_ahead.min(spot.length().max(body.max_surface_radius() + PEAK_CLEARANCE_M));
    let climb_rate = (-sink).max(((path_ahead - distance) / SLOPE_JOIN_TIME_S).min(MAX_CLIMB_RATE));

    let clearance = world.altitude_of(pose.position, context.flight.time()) - HULL_RADIUS;
    let floor = GROUND_CLEARANCE_M.min(clearance / 2.0 + along * GLIDE_SLOPE / 2.0);
    let velocity = avoid_terrain(context, &world, ahead * horizontal, climb_rate, floor);
    let ground_velocity = world.ground_velocity(position);
    let is_wet = context.medium.immersion > 0.0;
    let activity = if is_wet && above > 0.0 { Activity::Diving } else { Activity::Descending };
    Some(context.thrust(
        ground_velocity + velocity,
        glide_attitude(context, up, ahead, pose.position - position),
        activity,
    ))
}

/// The speed in m/s with `remaining` metres to go. A glide with a larger `tolerance` need not slow
/// down as much.
fn glide_speed(remaining: f64, tolerance: f64, radius: f64) -> f64 {
    /// A glide is no further than this in time from its goal when it ends.
    const FINAL_TIME_TO_GOAL_S: f64 = 5.0;
    let easing = GLIDE_SPEED * radius * libm::pow(remaining / radius, GLIDE_EXPONENT);
    easing
        .max(tolerance / FINAL_TIME_TO_GOAL_S)
        .max(MIN_SPEED_AT_ONE_METRE * remaining.sqrt())
        .min(CLOSING_RATE * remaining)
}

/// Returns the directions for the nose and the roof. The nose points at the goal, and levels out on
/// arrival.
fn glide_attitude(context: &LegContext, up: DVec3, ahead: DVec3, offset: DVec3) -> (DVec3, DVec3) {
    /// The heading stops following the goal between these horizontal distances from it.
    const HEADING_FROZEN_M: f64 = 4.0;
    const HEADING_FREE_M: f64 = 15.0;
    /// The nose comes up to [`ARRIVAL_PITCH`] between these distances from the goal.
    const LEVEL_DISTANCE_M: f64 = 10.0;
    const LEVELLING_START_M: f64 = 250.0;
    /// Pitch angles are in radians above the horizon.
    const MIN_PITCH: f64 = -1.3;
    const MAX_PITCH: f64 = 0.4;
    const ARRIVAL_PITCH: f64 = -0.1;
    let (along, above) = (offset.dot(ahead), -offset.dot(up));
    let heading =
        context.heading(up).lerp(ahead, smoothstep64(HEADING_FROZEN_M, HEADING_FREE_M, along));
    let on_the_way = smoothstep64(LEVEL_DISTANCE_M, LEVELLING_START_M, libm::hypot(along, above));
    let pitch = libm::atan2(-above, along).clamp(MIN_PITCH, MAX_PITCH);
    let (sine, cosine) = libm::sincos(ARRIVAL_PITCH + (pitch - ARRIVAL_PITCH) * on_the_way);
    (heading.normalize_or(ahead) * cosine + up * sine, up)
}

/// The speed limit in m/s. It is low near the ground, in the sea, and on the way into the sea.
fn speed_limit(context: &LegContext, world: &BodyState, will_dive: bool) -> f64 {
    let position = context.ship.position;
    let over_ground =
        SKIM_SPEED + SPEED_PER_METRE * world.altitude_of(position, context.flight.time());
    let height = world.height_of(position);
    match world.body.kind.has_sea() && (will_dive || height < HULL_RADIUS) {
        true => (SEA_SPEED * SEA_SPEED + 2.0 * SPLASH_BRAKING * height.max(0.0)).sqrt(),
        false => f64::MAX,
    }
    .min(over_ground)
}

/// Descends vertically onto the ground under the goal.
pub(super) fn touch_down(context: &LegContext, goal: &Target) -> Option<LegCommand> {
    /// The rate of descent at the ground, in m/s.
    const TOUCHDOWN_SPEED: f64 = 1.0;
    /// The rate of descent grows by this many m/s for each metre of clearance.
    const SINK_PER_METRE: f64 = 0.4;
    let world =
        goal.body_state(context.flight).filter(|_| context.flight.status() == Status::Flying)?;
    let (up, position) = (context.up(&world), context.ship.position);
    let clearance = world.altitude_of(position, context.flight.time()) - HULL_RADIUS;
    let aside = (goal.pose(context.flight).position - position).reject_from_normalized(up);
    let velocity = aside * CLOSING_RATE - up * (TOUCHDOWN_SPEED + SINK_PER_METRE * clearance);
    // On a moon, the ship turns to its planet if that is up.
    let planet = planet_of(&world, context.flight).filter(|way| way.dot(up) > 0.0);
    let view = (
        planet
            .and_then(|way| way.reject_from_normalized(up).try_normalize())
            .unwrap_or(context.heading(up)),
        up,
    );
    Some(context.thrust(world.ground_velocity(position) + velocity, view, Activity::TouchingDown))
}

/// A low flight that winds along foothills and coasts, and stays in daylight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Skim {
    seconds_left: f64,
    /// The present turn in `-1..=1`, positive to the left.
    turn: f64,
}

impl Skim {
    pub(super) fn lasting(seconds: f64) -> Self {
        Self { seconds_left: seconds, turn: 0.0 }
    }

    pub(super) fn fly(&mut self, context: &LegContext, goal: &Target) -> Option<LegCommand> {
        /// The height to keep over the ground or sea.
        const HEIGHT_M: f64 = 22.0;
        /// The fastest descent towards that height, in m/s.
        const SINK_RATE: f64 = 25.0;
        /// The angle by which the nose leads the heading in a full turn, in radians.
        const LEAD: f64 = 0.075;
        /// The tangent of the bank angle in a full turn.
        const BANK: f64 = 0.4;
        const TURN_SMOOTHING_S: f64 = 1.2;
        self.seconds_left -= TICK;
        let world = goal.body_state(context.flight).filter(|_| self.seconds_left > 0.0)?;
        let (up, position) = (context.up(&world), context.ship.position);
        let (ahead, ground) = (context.heading(up), world.ground_velocity(position));
        self.turn += (Self::turn_bias(context, goal, &world, ahead)? - self.turn)
            * (TICK / TURN_SMOOTHING_S);

        let sea_clearance = world.body.kind.has_sea().then(|| world.height_of(position) - HEIGHT_M);
        let climb_rate = sea_clearance.map_or(-SINK_RATE, |clearance| {
            safe_climb_rate(clearance, 0.0).clamp(-SINK_RATE, SEA_SPEED)
        });
        let velocity = avoid_terrain(
            context,
            &world,
            ahead * speed_limit(context, &world, false).min(SKIM_SPEED),
            climb_rate,
            HEIGHT_M,
        );
        let climb = (context.ship.velocity - ground).dot(up) / SKIM_SPEED;
        let forward =
            DQuat::from_axis_angle(up, LEAD * self.turn) * ahead + up * (0.4 * climb - 0.08);
        let roof = up + up.cross(ahead) * (BANK * self.turn);
        Some(context.thrust(ground + velocity, (forward, roof), Activity::Skimming))
    }

    /// Scores how much better the terrain and the light are to the left than to the right, in
    /// `-1..=1`.
    fn turn_bias(
        context: &LegContext,
        goal: &Target,
        world: &BodyState,
        ahead: DVec3,
    ) -> Option<f64> {
        /// The ground height that the skim prefers, in body radii.
        const BEST_HEIGHT: f32 = 0.003;
        /// The difference in height between the two sides that gives a full turn, in body radii.
        const FULL_TURN_DIFFERENCE: f32 = 0.004;
        /// Terrain detail smaller than this is ignored, in body radii.
        const FOOTPRINT: f32 = 0.004;
        /// The ship turns back from the night as the sine of the sun's elevation falls between
        /// these.
        const DUSK_START: f64 = 0.35;
        const DUSK_END: f64 = 0.15;
        let up = context.up(world);
        let (left, to_local) =
            (up.cross(ahead), world.body.rotation(context.flight.time()).inverse());
        let side = |lane: usize| if lane.is_multiple_of(2) { 1.0 } else { -1.0 };
        let spots = Vec3x16::gather(|lane| {
            let range = SKIM_SPEED * (2.0 + 0.4 * lane as f64 - 0.4 * (lane % 2) as f64);
            let offset = (ahead + left * (0.45 * side(lane))) * (range / world.body.radius);
            (to_local * (up + offset)).normalize().as_vec3a()
        });
        let heights = world.body.terrain.as_ref()?.ground(&spots, FOOTPRINT.into()).height.0;
        let score = |lane: usize| {
            f64::from(-(heights[lane] - BEST_HEIGHT).abs() / FULL_TURN_DIFFERENCE) * side(lane)
        };
        let terrain_bias = (0..LANES).map(score).sum::<f64>() / (LANES / 2) as f64;

        let sun = (goal.primary_position(context.flight)? - world.position).normalize_or(up);
        let light_bias = libm::atan2(sun.dot(left), sun.dot(ahead))
            * smoothstep64(DUSK_START, DUSK_END, sun.dot(up));
        Some((terrain_bias.clamp(-1.0, 1.0) + light_bias).clamp(-1.0, 1.0))
    }
}

/// The velocity nearest to the requested one that stays `floor` metres above the ground ahead.
fn avoid_terrain(
    context: &LegContext,
    world: &BodyState,
    horizontal: DVec3,
    climb_rate: f64,
    floor: f64,
) -> DVec3 {
    let up = context.up(world);
    let drift = context.ship.velocity - world.ground_velocity(context.ship.position);
    let [current, asked] = [drift.reject_from_normalized(up), horizontal]
        .map(|heading| TerrainLookahead::along(heading, context.flight, world));
    let min_rate = current.min_climb_rate(floor).max(asked.min_climb_rate(floor));
    (horizontal * speed_fraction_while_climbing(min_rate)).clamp_length_max(current.max_speed())
        + up * climb_rate.max(min_rate)
}
