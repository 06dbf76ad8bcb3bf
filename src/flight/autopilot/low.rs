//! The legs that are flown on thrusters, close to a world. Velocities are relative to its ground.

use glam::{DQuat, DVec2, DVec3};

use super::Activity;
use super::guide::{Command, Guide};
use crate::curve::ease64;
use crate::flight::feelers::{Feelers, share_while_climbing, slowest_rise};
use crate::flight::{HULL_RADIUS, Status, TICK, Target};
use crate::lanes::{LANES, Wide3};
use crate::universe::Fix;

/// A glide of one radius starts at this share of a radius a second, and slows as this power of what
/// is left. That makes it last about a minute on a world of any size.
const PACE: f64 = 0.034;
const EASING: f64 = 0.6;
/// In m/s, a metre from the goal: the least that this comes to, which keeps a small moon from dragging.
const LEAST_PACE: f64 = 0.9;
/// Per second: how fast the last metres are closed.
const CLOSING: f64 = 0.7;
/// The tangent of the shallowest final approach, and the metres over the peaks of the way to it.
const GLIDE_SLOPE: f64 = 0.3;
const OVER_THE_PEAKS: f64 = 40.0;
/// Height beyond this slope is lost this much sooner, so that the horizon comes into view.
const STEEPEST_SLOPE: f64 = 0.36;
const PLUNGE: f64 = 1.5;
/// Metres kept from the ground on the way.
const FLOOR: f64 = 14.0;

/// In m/s: the speed at the floor, which grows by `ROOM` of the clearance a second; and under the sea.
const SKIM_SPEED: f64 = 55.0;
const ROOM: f64 = 0.6;
const SEA_SPEED: f64 = 14.0;
/// In m/s²: how hard the ship slows for the sea.
const SPLASH_BRAKING: f64 = 6.0;

/// Out of the sea or the valleys to where the drive can run, leaning into the course to come.
pub(super) fn climb(guide: &Guide, world: &Fix, course: DVec3) -> Command {
    /// In m/s, and the share of it that goes forward once the ship is clear.
    const CLIMB: f64 = 90.0;
    const LEAN: f64 = 0.8;
    /// Metres between which it is clear.
    const CLEAR: (f64, f64) = (5.0, 40.0);
    let up = guide.up(world);
    let ahead = course.reject_from_normalized(up).normalize_or(guide.heading(up));
    let altitude = world.altitude_of(guide.ship.position, guide.flight.time());
    let clear = ease64(CLEAR.0, CLEAR.1, altitude);
    let lean = LEAN * clear * ahead.dot(guide.heading(up)).max(0.0);
    let (speed, activity) = match guide.medium.immersion > 0.0 {
        true => (SEA_SPEED * 1.4, Activity::Surfacing),
        false => (CLIMB.min(SEA_SPEED + altitude), Activity::Climbing),
    };
    let velocity = skirt(guide, world, ahead * (speed * lean), speed, FLOOR * clear);
    let forward = ahead + up * (0.3 + 0.5 * clear);
    guide.thrust(world.ground_velocity(guide.ship.position) + velocity, (forward, up), activity)
}

/// Follows the curve of the world down to the goal, and stays over whatever is between.
pub(super) fn glide(guide: &Guide, goal: &Target, within: f64) -> Option<Command> {
    /// Seconds in which the ship gets onto its glide slope from below, and its fastest climb in m/s.
    const JOINING: f64 = 2.5;
    const CLIMB: f64 = 40.0;
    let (world, pose) = (goal.fix(guide.flight)?, goal.pose(guide.flight));
    let (body, up, position) = (world.body, guide.up(&world), guide.ship.position);
    let (spot, distance) = (pose.position - world.position, position.distance(world.position));
    let ahead = spot.reject_from_normalized(up);
    let along = libm::atan2(ahead.length(), spot.dot(up)) * distance;
    let (ahead, above) = (ahead.normalize_or(guide.heading(up)), distance - spot.length());
    let left = libm::hypot(along, above);
    if left < within {
        return None;
    }

    let speed = pace(left, within, body.radius).min(speed_limit(
        guide,
        &world,
        spot.length() < body.radius,
    ));
    let to_lose = above + PLUNGE * (above - STEEPEST_SLOPE * along).max(0.0);
    let (level, sink) = (DVec2::new(along, to_lose).normalize() * speed).into();

    // From below, it climbs to a path that clears the peaks and then slopes down to the goal.
    let slope_ahead = spot.length() + GLIDE_SLOPE * (along - level * JOINING).max(0.0);
    let path_ahead = slope_ahead.min(spot.length().max(body.summit() + OVER_THE_PEAKS));
    let rise = (-sink).max(((path_ahead - distance) / JOINING).min(CLIMB));

    let clearance = world.altitude_of(pose.position, guide.flight.time()) - HULL_RADIUS;
    let floor = FLOOR.min(clearance / 2.0 + along * GLIDE_SLOPE / 2.0);
    let velocity = skirt(guide, &world, ahead * level, rise, floor);
    let carried = world.ground_velocity(position);
    let is_wet = guide.medium.immersion > 0.0;
    let activity = if is_wet && above > 0.0 { Activity::Diving } else { Activity::Descending };
    Some(guide.thrust(
        carried + velocity,
        outlook(guide, up, ahead, pose.position - position),
        activity,
    ))
}

/// In m/s, with so many metres `left`. A glide that may end further out need not slow so much.
fn pace(left: f64, within: f64, radius: f64) -> f64 {
    /// Seconds that the ship is still from its goal when such a glide ends.
    const PASSING: f64 = 5.0;
    let easing = PACE * radius * libm::pow(left / radius, EASING);
    easing.max(within / PASSING).max(LEAST_PACE * left.sqrt()).min(CLOSING * left)
}

/// Where to point the nose and the roof: at the goal, and then levelling out to arrive.
fn outlook(guide: &Guide, up: DVec3, ahead: DVec3, way: DVec3) -> (DVec3, DVec3) {
    /// Metres from the goal between which the heading is frozen, and between which the nose comes up.
    const HEADING: (f64, f64) = (4.0, 15.0);
    const LEVELLING: (f64, f64) = (10.0, 250.0);
    /// Radians: the steepest dive and climb, and the pitch to arrive with.
    const PITCH: (f64, f64) = (-1.3, 0.4);
    const ARRIVING: f64 = -0.1;
    let (along, above) = (way.dot(ahead), -way.dot(up));
    let heading = guide.heading(up).lerp(ahead, ease64(HEADING.0, HEADING.1, along));
    let on_the_way = ease64(LEVELLING.0, LEVELLING.1, libm::hypot(along, above));
    let pitch = libm::atan2(-above, along).clamp(PITCH.0, PITCH.1);
    let (sine, cosine) = libm::sincos(ARRIVING + (pitch - ARRIVING) * on_the_way);
    (heading.normalize_or(ahead) * cosine + up * sine, up)
}

/// In m/s: slow near the ground, in the sea, and on the way into it.
fn speed_limit(guide: &Guide, world: &Fix, will_dive: bool) -> f64 {
    let position = guide.ship.position;
    let over_ground = SKIM_SPEED + ROOM * world.altitude_of(position, guide.flight.time());
    let height = world.height_of(position);
    match world.body.kind.has_sea() && (will_dive || height < HULL_RADIUS) {
        true => (SEA_SPEED * SEA_SPEED + 2.0 * SPLASH_BRAKING * height.max(0.0)).sqrt(),
        false => f64::MAX,
    }
    .min(over_ground)
}

/// Straight down onto the ground under the goal.
pub(super) fn touch_down(guide: &Guide, goal: &Target) -> Option<Command> {
    /// In m/s at the ground, and the share of the clearance a second more.
    const TOUCH: f64 = 1.0;
    const SINKING: f64 = 0.4;
    let world = goal.fix(guide.flight).filter(|_| guide.flight.status() == Status::Flying)?;
    let (up, position) = (guide.up(&world), guide.ship.position);
    let clearance = world.altitude_of(position, guide.flight.time()) - HULL_RADIUS;
    let aside = (goal.pose(guide.flight).position - position).reject_from_normalized(up);
    let velocity = aside * CLOSING - up * (TOUCH + SINKING * clearance);
    let view = (guide.heading(up), up);
    Some(guide.thrust(world.ground_velocity(position) + velocity, view, Activity::TouchingDown))
}

/// A low flight that winds along the foothills and the coasts, and stays in the light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Skim {
    seconds_left: f64,
    /// In `-1..=1`, to the left.
    turn: f64,
}

impl Skim {
    pub(super) fn lasting(seconds: f64) -> Self {
        Self { seconds_left: seconds, turn: 0.0 }
    }

    pub(super) fn fly(&mut self, guide: &Guide, goal: &Target) -> Option<Command> {
        /// Metres over the ground or sea, and m/s of sinking towards that.
        const HEIGHT: f64 = 22.0;
        const SINK: f64 = 25.0;
        /// In a full turn: the radians by which the nose is led, and the tangent of the bank.
        const LEAD: f64 = 0.075;
        const BANK: f64 = 0.4;
        /// Seconds in which a turn builds.
        const SMOOTHING: f64 = 1.2;
        self.seconds_left -= TICK;
        let world = goal.fix(guide.flight).filter(|_| self.seconds_left > 0.0)?;
        let (up, position) = (guide.up(&world), guide.ship.position);
        let (ahead, ground) = (guide.heading(up), world.ground_velocity(position));
        self.turn += (Self::lure(guide, goal, &world, ahead)? - self.turn) * (TICK / SMOOTHING);

        let afloat = world.body.kind.has_sea().then(|| world.height_of(position) - HEIGHT);
        let rise = afloat.map_or(-SINK, |room| slowest_rise(room, 0.0).clamp(-SINK, SEA_SPEED));
        let velocity = skirt(
            guide,
            &world,
            ahead * speed_limit(guide, &world, false).min(SKIM_SPEED),
            rise,
            HEIGHT,
        );
        let climb = (guide.ship.velocity - ground).dot(up) / SKIM_SPEED;
        let forward =
            DQuat::from_axis_angle(up, LEAD * self.turn) * ahead + up * (0.4 * climb - 0.08);
        let roof = up + up.cross(ahead) * (BANK * self.turn);
        Some(guide.thrust(ground + velocity, (forward, roof), Activity::Skimming))
    }

    /// How much better the country looks to the left than to the right, in `-1..=1`.
    fn lure(guide: &Guide, goal: &Target, world: &Fix, ahead: DVec3) -> Option<f64> {
        /// In radii: the height of the best country, the difference that counts in full, and the
        /// detail that is overlooked.
        const FOOTHILLS: f32 = 0.003;
        const TELLING: f32 = 0.004;
        const BLUR: f32 = 0.004;
        /// The sines of the sun's height between which the ship turns back from the night.
        const DUSK: (f64, f64) = (0.35, 0.15);
        let up = guide.up(world);
        let (left, to_local) =
            (up.cross(ahead), world.body.rotation(guide.flight.time()).inverse());
        let side = |lane: usize| if lane.is_multiple_of(2) { 1.0 } else { -1.0 };
        let spots = Wide3::gather(|lane| {
            let range = SKIM_SPEED * (2.0 + 0.4 * lane as f64 - 0.4 * (lane % 2) as f64);
            let way = (ahead + left * (0.45 * side(lane))) * (range / world.body.radius);
            (to_local * (up + way)).normalize().as_vec3a()
        });
        let heights = world.body.terrain.as_ref()?.ground(&spots, BLUR.into()).height.0;
        let merit =
            |lane: usize| f64::from(-(heights[lane] - FOOTHILLS).abs() / TELLING) * side(lane);
        let country = (0..LANES).map(merit).sum::<f64>() / (LANES / 2) as f64;

        let sun = (goal.hub(guide.flight)? - world.position).normalize_or(up);
        let to_the_light =
            libm::atan2(sun.dot(left), sun.dot(ahead)) * ease64(DUSK.0, DUSK.1, sun.dot(up));
        Some((country.clamp(-1.0, 1.0) + to_the_light).clamp(-1.0, 1.0))
    }
}

/// The velocity nearest to the one asked for that keeps `floor` metres over the ground ahead.
fn skirt(guide: &Guide, world: &Fix, level: DVec3, rise: f64, floor: f64) -> DVec3 {
    let up = guide.up(world);
    let drift = guide.ship.velocity - world.ground_velocity(guide.ship.position);
    let [drifting, asking] = [drift.reject_from_normalized(up), level]
        .map(|heading| Feelers::along(heading, guide.flight, world).least_rise(floor));
    let least = drifting.max(asking);
    level * share_while_climbing(least) + up * rise.max(least)
}
