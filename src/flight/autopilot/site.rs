//! Choosing where exactly to end up, by trying many spots and scoring each.

use std::f64::consts::PI;

use glam::{DQuat, DVec3, Vec3A};

use super::cruising::GLIDE_ARC;
use crate::curve::ease64;
use crate::flight::{Flight, HULL_RADIUS, Target, facing};
use crate::lanes::{LANES, Wide, Wide3};
use crate::universe::{Belt, BeltFix, Dice, Fix, Ground, Sector};

/// Batches of [`LANES`] spots that are tried.
const BATCHES: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Landing,
    /// A landing exactly under a spot that the pilot chose.
    Beneath,
    Skimming,
    Reef,
    Sunrise,
}

/// A spot a little above the ground of the target's world.
pub(super) fn on_the_ground(purpose: Purpose, target: &Target, flight: &Flight) -> Option<Target> {
    let (world, time) = (target.fix(flight)?, flight.time());
    let survey = Survey::new(purpose, world, target.hub(flight)?, flight);
    let up = match purpose {
        Purpose::Beneath => (target.pose(flight).position - world.position).normalize(),
        _ => survey.best()?,
    };
    let body = world.body;
    let ground = body.ground_radius(body.rotation(time).inverse() * up);
    let (name, radius) = match purpose {
        Purpose::Landing | Purpose::Beneath => ("the landing site", ground + HULL_RADIUS + 8.0),
        Purpose::Skimming => ("the hills", ground.max(body.radius) + 40.0),
        Purpose::Sunrise => ("the sunrise", ground.max(body.radius) + 0.014 * body.radius),
        Purpose::Reef => ("the reef", ground + HULL_RADIUS + 2.7),
    };
    let way = if purpose == Purpose::Sunrise { survey.sun } else { up - survey.below };
    let ahead = way.reject_from_normalized(up).normalize_or(survey.heading);
    let point = target.home().fix(body.address, time)?.position + up * radius;
    Some(Target::spot(name, target.home(), time, point, facing(ahead - up * 0.14, up)))
}

/// The ground as seen from the ship. Directions are unit vectors from the world's centre.
struct Survey<'a> {
    purpose: Purpose,
    world: Fix<'a>,
    time: f64,
    below: DVec3,
    /// Level, along the ship's travel or else its nose.
    heading: DVec3,
    /// Zero for a starless world.
    sun: DVec3,
    /// Radians around the world to a site that can be flown to in a gentle slope.
    reach: f64,
}

impl<'a> Survey<'a> {
    fn new(purpose: Purpose, world: Fix<'a>, star: DVec3, flight: &Flight) -> Self {
        let ship = &flight.ship;
        let below = (ship.position - world.position).normalize_or(DVec3::Y);
        let travel =
            (ship.velocity - world.ground_velocity(ship.position)).reject_from_normalized(below);
        let altitude = world.altitude_of(ship.position, flight.time());
        // What it takes to descend, and to stop.
        let metres = 20.0 + 1.8 * altitude + travel.length_squared() / 20.0;
        // Reefs are few, so the search for one must be spread wide.
        let nearest = if purpose == Purpose::Reef { 0.1 } else { 0.0 };
        Self {
            purpose,
            world,
            time: flight.time(),
            below,
            heading: (travel / 20.0 + ship.levelled(below) * DVec3::NEG_Z).normalize_or(DVec3::X),
            sun: (star - world.position).normalize_or_zero(),
            reach: (metres / world.body.radius).clamp(nearest, GLIDE_ARC * 0.85),
        }
    }

    fn best(&self) -> Option<DVec3> {
        let (terrain, mut dice) = (self.world.body.terrain.as_ref()?, Dice::loose(0));
        let to_local = self.world.body.rotation(self.time).inverse();
        let tries = (0..BATCHES).flat_map(|_| {
            // As many near as far: the angle's logarithm is uniform.
            let spots: [DVec3; LANES] = std::array::from_fn(|_| {
                let angle = libm::exp(dice.range(libm::log(self.reach / 2.0)..libm::log(PI)));
                let way = dice.direction().reject_from_normalized(self.below).normalize();
                self.below * libm::cos(angle) + way * libm::sin(angle)
            });
            let ground = terrain
                .ground(&Wide3::gather(|lane| (to_local * spots[lane]).as_vec3a()), Wide::ZERO);
            (0..LANES).map(move |lane| {
                (self.handiness(spots[lane]) + self.fitness(ground.lane(lane)), spots[lane])
            })
        });
        tries.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot)| spot)
    }

    /// How good a spot is for being ahead, within reach, and in the sun.
    fn handiness(&self, spot: DVec3) -> f64 {
        /// The sines of the sun's height between which it is day, and above which shadows are lost.
        const DAWN: (f64, f64) = (0.1, 0.45);
        const GLARE: f64 = 0.85;
        let ahead = (spot - self.below).normalize_or_zero().dot(self.heading);
        let detour = libm::log(spot.angle_between(self.below) / self.reach).abs();
        if self.purpose == Purpose::Sunrise {
            return self.dawning(spot) - detour;
        }
        let sun = spot.dot(self.sun);
        // A pilot who is already low means to land about here, day or night.
        let cares =
            if self.purpose == Purpose::Landing { ease64(0.05, 0.3, self.reach) } else { 2.0 };
        0.5 * ahead - detour
            + cares * (6.0 * ease64(DAWN.0, DAWN.1, sun) - 2.0 * (sun - GLARE).max(0.0))
    }

    /// How nearly the sun will have just risen there, by the time that the ship has.
    fn dawning(&self, spot: DVec3) -> f64 {
        /// Seconds that the way down takes, and the sine of the sun's height to arrive to.
        const DESCENT: f64 = 65.0;
        const SUN_HEIGHT: f64 = -0.04;
        let spot = DQuat::from_scaled_axis(self.world.body.angular_velocity() * DESCENT) * spot;
        let is_rising = self.world.body.pole().cross(spot).dot(self.sun) > 0.0;
        -25.0 * (spot.dot(self.sun) - SUN_HEIGHT).abs() + 6.0 * f64::from(is_rising)
    }

    /// How good the ground is for the purpose.
    fn fitness(&self, ground: Ground<f32, Vec3A>) -> f64 {
        /// Metres: the least height of dry land, and the depth where coral grows best.
        const DRY: f64 = 2.0;
        const REEF_DEPTH: f64 = 16.0;
        const WET_PENALTY: f64 = 20.0;
        let body = self.world.body;
        let (height, slope) =
            (f64::from(ground.height) * body.radius, f64::from(ground.slope.length()));
        let wet = if height < DRY && body.kind.is_flooded() { WET_PENALTY } else { 0.0 };
        match self.purpose {
            Purpose::Landing | Purpose::Beneath => -8.0 * (slope - 0.08).max(0.0) - wet,
            Purpose::Skimming => {
                slope.min(0.6) + 60.0 * f64::from(ground.height).min(0.02) - wet / 10.0
            }
            // Low ground or open water leaves the horizon clear.
            Purpose::Sunrise => -120.0 * (f64::from(ground.height) + 0.002).abs(),
            Purpose::Reef => {
                let coral = f64::from(ground.grain.min(0.15));
                10.0 * coral - 2.0 * slope - (height + REEF_DEPTH).abs().max(3.0) / 1.5
            }
        }
    }
}

/// A spot with a large asteroid in full view: in the target's system if that has a belt, or else
/// in the nearest belt.
pub(super) fn beside_an_asteroid(target: Option<&Target>, flight: &Flight) -> Option<Target> {
    let (time, own) = (flight.time(), target.map(Target::home));
    let belts = own.into_iter().chain([flight.locale()]).filter_map(|locale| {
        let ship = locale.sector().metres_to(flight.sector()) + flight.ship.position;
        let belts = locale.sites().iter().filter_map(|site| site.belt_within(f64::MAX, ship, time));
        Some((locale, ship, belts.min_by(|a, b| a.gap_to(ship).total_cmp(&b.gap_to(ship)))?))
    });
    let (locale, ship, belt) = { belts }.next()?;
    let (point, rock) = vantage(&belt, belt.localise(ship))?;
    let attitude = belt.rotation * facing(rock - point, DVec3::Y);
    Some(Target::spot("the asteroid", locale, time, belt.centre + belt.rotation * point, attitude))
}

/// In the belt's axes: an empty point on the lit side of a large asteroid near `ship`, and its centre.
fn vantage(fix: &BeltFix, ship: DVec3) -> Option<(DVec3, DVec3)> {
    const SIZE: usize = 3;
    /// In its radii: how far off to stop. In metres: the room needed there.
    const STANDOFF: f64 = 3.0;
    const ROOM: f64 = 40.0;
    let belt = fix.belt;
    let outward = ship.with_y(0.0).normalize_or(DVec3::X);
    let middle = outward * belt.radius;
    let within = middle + (ship - middle).clamp_length_max(Belt::GIRTH * 0.6);
    let cells =
        Sector::ORIGIN.outward(4).map(|step| Belt::cell_of(SIZE, within) + step.0.as_ivec3());
    let views = cells.filter_map(|cell| belt.asteroid(SIZE, cell)).map(|rock| {
        let near_side = (ship - rock.centre).reject_from_normalized(outward).normalize_or(DVec3::Y);
        let side = (near_side - outward * 0.7).normalize();
        (rock.centre + side * (STANDOFF * f64::from(rock.radius)), rock.centre)
    });
    { views }.find(|&(point, _)| {
        belt.asteroids_at(point)
            .all(|rock| rock.centre.distance(point) > f64::from(rock.radius) + ROOM)
    })
}
