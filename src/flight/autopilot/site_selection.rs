//! Chooses the exact place where a trip ends, by scoring many candidate spots.

use std::f64::consts::PI;

use glam::{DQuat, DVec3, Vec3A};

use super::cruise_legs::GLIDE_ARC;
use super::landing_sights::{landscape_score, planet_of, sights_near};
use crate::flight::servo::FLARE_DECELERATION;
use crate::flight::{Flight, HULL_RADIUS, ObstacleKind, Target, facing, nearest_obstacle};
use crate::math::simd::{F32x16, LANES, Vec3x16};
use crate::math::smoothstep64;
use crate::universe::{Belt, BeltState, BodyState, Ground, Neighbourhood, Rng, Sector};

/// The number of batches of [`LANES`] candidate spots that are scored.
const BATCHES: usize = 128;

/// The clearance under the hull at which the glide to a landing site ends.
const LANDING_CLEARANCE_M: f64 = 8.0;
/// The furthest below a pilot's spot that a landmark to land on is looked for.
const MAX_DROP_M: usize = 1000;
/// The clearance under the hull at a reef.
const REEF_CLEARANCE_M: f64 = 2.7;
/// The height over the ground or sea at which a skim starts.
const SKIM_START_HEIGHT_M: f64 = 40.0;
/// The height over the ground or sea from which a sunrise is watched, in body radii.
const SUNRISE_HEIGHT: f64 = 0.014;
/// The tangent of the angle by which the nose points down on arrival.
const ARRIVAL_DIP: f64 = 0.14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SitePurpose {
    Landing,
    /// A landing exactly under a spot that the pilot chose.
    Beneath,
    Skimming,
    Reef,
    Sunrise,
}

/// Chooses a spot a little above the ground of the target's world.
pub(super) fn on_the_ground(
    purpose: SitePurpose,
    target: &Target,
    flight: &Flight,
) -> Option<Target> {
    let (world, time) = (target.body_state(flight)?, flight.time());
    let search = SiteSearch::new(purpose, world, target.primary_position(flight)?, flight);
    let up = match purpose {
        SitePurpose::Beneath => (target.pose(flight).position - world.position).normalize(),
        SitePurpose::Landing => search.best_landing(target.home())?,
        _ => search.candidates().max_by(|a, b| a.0.total_cmp(&b.0))?.1,
    };
    let body = world.body;
    let mut ground = body.ground_radius(body.rotation(time).inverse() * up);
    if purpose == SitePurpose::Beneath {
        // The pilot's spot may be over the top of a landmark.
        let top = target.pose(flight).position.distance(world.position) - HULL_RADIUS;
        let mut radii = (0..)
            .map(|metres| top - f64::from(metres))
            .take_while(|&radius| radius > ground)
            .take(MAX_DROP_M);
        let is_on_landmark = |radius: &f64| {
            let hull = world.position + up * (radius + HULL_RADIUS);
            nearest_obstacle(flight.neighbourhood(), hull, 0.5, time)
                .is_some_and(|near| near.kind == ObstacleKind::Landmark)
        };
        ground = radii.find(is_on_landmark).unwrap_or(ground);
    }
    let (name, radius) = match purpose {
        SitePurpose::Landing | SitePurpose::Beneath => {
            ("the landing site", ground + HULL_RADIUS + LANDING_CLEARANCE_M)
        }
        SitePurpose::Skimming => ("the hills", ground.max(body.radius) + SKIM_START_HEIGHT_M),
        SitePurpose::Sunrise => {
            ("the sunrise", ground.max(body.radius) + SUNRISE_HEIGHT * body.radius)
        }
        SitePurpose::Reef => ("the reef", ground + HULL_RADIUS + REEF_CLEARANCE_M),
    };
    let direction = if purpose == SitePurpose::Sunrise { search.sun } else { up - search.below };
    let ahead = direction.reject_from_normalized(up).normalize_or(search.heading);
    let point = target.home().body_state(body.address, time)?.position + up * radius;
    Some(Target::spot(name, target.home(), time, point, facing(ahead - up * ARRIVAL_DIP, up)))
}

/// A search for a site on one world. Directions are unit vectors from the world's centre.
struct SiteSearch<'a> {
    purpose: SitePurpose,
    world: BodyState<'a>,
    time: f64,
    /// The direction of the ground under the ship.
    below: DVec3,
    /// The horizontal direction of the ship's travel, or of its nose when it is slow.
    heading: DVec3,
    /// The direction of the star. It is zero for a starless world.
    sun: DVec3,
    /// On a moon, the direction of its planet.
    planet: Option<DVec3>,
    /// The angle around the world, in radians, to a site that the ship can reach by a gentle
    /// descent.
    glide_arc: f64,
}

impl<'a> SiteSearch<'a> {
    fn new(purpose: SitePurpose, world: BodyState<'a>, star: DVec3, flight: &Flight) -> Self {
        const MIN_GLIDE_M: f64 = 20.0;
        /// Metres flown forward for each metre of descent.
        const GLIDE_RATIO: f64 = 1.8;
        /// The speed in m/s at which the direction of travel counts as much as the nose.
        const HEADING_SPEED: f64 = 20.0;
        let ship = &flight.ship;
        let below = (ship.position - world.position).normalize_or(DVec3::Y);
        let travel =
            (ship.velocity - world.ground_velocity(ship.position)).reject_from_normalized(below);
        let altitude = world.altitude_of(ship.position, flight.time());
        // The ground distance that the ship needs to descend and to stop.
        let metres = MIN_GLIDE_M
            + GLIDE_RATIO * altitude
            + travel.length_squared() / (2.0 * FLARE_DECELERATION);
        // Reefs are rare, so the search for one must cover a wide area.
        let min_arc = if purpose == SitePurpose::Reef { 0.1 } else { 0.0 };
        Self {
            purpose,
            world,
            time: flight.time(),
            below,
            heading: (travel / HEADING_SPEED + ship.levelled(below) * DVec3::NEG_Z)
                .normalize_or(DVec3::X),
            planet: planet_of(&world, flight),
            sun: (star - world.position).normalize_or_zero(),
            glide_arc: (metres / world.body.radius).clamp(min_arc, GLIDE_ARC * 0.85),
        }
    }

    /// The best of the good landing sites by its view, which has no obstacle near it. `home` is the world's own sector.
    fn best_landing(&self, home: &Neighbourhood) -> Option<DVec3> {
        /// This many of the best spots have their views scored, and sights are sought around the first few.
        const SHORTLIST: usize = 48;
        const SEARCHED_FOR_SIGHTS: usize = 4;
        const MAX_SIGHT_RANGE_M: f64 = 500.0;
        /// A site is clear if a hull could be this far from every obstacle, at each of these heights.
        const CLEARING_M: f64 = 7.0;
        const CLEARING_HEIGHTS_M: [f64; 3] = [HULL_RADIUS, 12.0, 60.0];
        const OBSTRUCTED_PENALTY: f64 = 10.0;
        let (body, rotation) = (self.world.body, self.world.body.rotation(self.time));
        let mut shortlist: Vec<(f64, DVec3)> = self.candidates().collect();
        shortlist.sort_by(|a, b| b.0.total_cmp(&a.0));
        shortlist.truncate(SHORTLIST);

        // A pilot who is already low wants to land nearby, whatever the view.
        let (view_weight, range_m) =
            (0.3 + 0.7 * self.freedom(), MAX_SIGHT_RANGE_M.min(self.glide_arc * body.radius));
        let approach = |spot: DVec3| {
            (spot - self.below).reject_from_normalized(spot).normalize_or(self.heading)
        };
        for index in 0..SEARCHED_FOR_SIGHTS.min(shortlist.len()) {
            for sight in sights_near(home, body, rotation.inverse() * shortlist[index].1, range_m) {
                let at = rotation * sight.up;
                let spot = (at - approach(at) * (sight.distance_m / body.radius)).normalize();
                let ground =
                    body.terrain.as_ref()?.ground_under((rotation.inverse() * spot).as_vec3a());
                let is_ahead = approach(spot).dot(approach(at)) > 0.0;
                let score = self.approach_score(spot) + self.ground_score(ground);
                let interest = view_weight * sight.interest * f64::from(is_ahead);
                // Looking along the ground is costly, so it is done only for a site that could be among the best.
                if score + interest > shortlist[index].0 {
                    shortlist.push((
                        score + interest * sight.clarity_from(rotation.inverse() * spot, body),
                        spot,
                    ));
                }
            }
        }
        let centre = home.body_state(body.address, self.time)?.position;
        let scored = shortlist.into_iter().map(|(score, spot)| {
            let local = rotation.inverse() * spot;
            let ground = body.ground_radius(local);
            let is_obstructed = CLEARING_HEIGHTS_M.iter().any(|height| {
                nearest_obstacle(home, centre + spot * (ground + height), CLEARING_M, self.time)
                    .is_some()
            });
            let view = landscape_score(body, local, rotation.inverse() * approach(spot));
            (score + view_weight * view - OBSTRUCTED_PENALTY * f64::from(is_obstructed), spot)
        });
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot)| spot)
    }

    /// From 0 for a ship that is already low, to 1 for one that can as easily land anywhere.
    fn freedom(&self) -> f64 {
        smoothstep64(0.05, 0.3, self.glide_arc)
    }

    /// Random spots, each with its score. A world with no ground has none.
    fn candidates(&self) -> impl Iterator<Item = (f64, DVec3)> {
        let (mut rng, to_local) =
            (Rng::from_seed(0), self.world.body.rotation(self.time).inverse());
        self.world
            .body
            .terrain
            .iter()
            .flat_map(|terrain| std::iter::repeat_n(terrain, BATCHES))
            .flat_map(move |terrain| {
                // The angle's logarithm is uniform, which gives as many near candidates as far ones.
                let spots: [DVec3; LANES] = std::array::from_fn(|_| {
                    let angle =
                        libm::exp(rng.range(libm::log(self.glide_arc / 2.0)..libm::log(PI)));
                    let direction = rng.direction().reject_from_normalized(self.below).normalize();
                    self.below * libm::cos(angle) + direction * libm::sin(angle)
                });
                let ground = terrain.ground(
                    &Vec3x16::gather(|lane| (to_local * spots[lane]).as_vec3a()),
                    F32x16::ZERO,
                );
                (0..LANES).map(move |lane| {
                    (
                        self.approach_score(spots[lane]) + self.ground_score(ground.lane(lane)),
                        spots[lane],
                    )
                })
            })
    }

    /// Scores a spot for being ahead of the ship, at a good gliding distance, and in sunlight.
    fn approach_score(&self, spot: DVec3) -> f64 {
        /// Night turns to day between these sines of the sun's elevation.
        const DAWN_START: f64 = 0.1;
        const DAWN_END: f64 = 0.45;
        /// Above this sine of the sun's elevation, shadows are too short to show the relief.
        const SHADOWLESS_ELEVATION: f64 = 0.85;
        const AHEAD_WEIGHT: f64 = 0.5;
        const DAYLIGHT_WEIGHT: f64 = 6.0;
        const SHADOWLESS_PENALTY: f64 = 2.0;
        let ahead = (spot - self.below).normalize_or_zero().dot(self.heading);
        let distance_error = libm::log(spot.angle_between(self.below) / self.glide_arc).abs();
        if self.purpose == SitePurpose::Sunrise {
            return self.sunrise_score(spot) - distance_error;
        }
        let sun = spot.dot(self.sun);
        // A pilot who is already low wants to land nearby, by day or by night.
        let sunlight_weight =
            if self.purpose == SitePurpose::Landing { self.freedom() } else { 2.0 };
        AHEAD_WEIGHT * ahead - distance_error
            + self.sky_score(spot)
            + sunlight_weight
                * (DAYLIGHT_WEIGHT * smoothstep64(DAWN_START, DAWN_END, sun)
                    - SHADOWLESS_PENALTY * (sun - SHADOWLESS_ELEVATION).max(0.0))
    }

    /// Scores a landing on a moon for having the planet low in the sky by the time that the ship is down.
    fn sky_score(&self, spot: DVec3) -> f64 {
        const DESCENT_TIME_S: f64 = 60.0;
        /// The sine of the planet's elevation.
        const BEST_HEIGHT: f64 = 0.3;
        const WEIGHT: f64 = 9.0;
        let Some(planet) = self.planet.filter(|_| self.purpose == SitePurpose::Landing) else {
            return 0.0;
        };
        let spot =
            DQuat::from_scaled_axis(self.world.body.angular_velocity() * DESCENT_TIME_S) * spot;
        self.freedom() * WEIGHT * smoothstep64(0.25, 0.05, (spot.dot(planet) - BEST_HEIGHT).abs())
    }

    /// Scores a spot for how close to sunrise it will be when the ship arrives.
    fn sunrise_score(&self, spot: DVec3) -> f64 {
        const DESCENT_TIME_S: f64 = 65.0;
        /// The sine of the sun's elevation to arrive at, which is just below the horizon.
        const SUN_ELEVATION: f64 = -0.04;
        const ELEVATION_PENALTY: f64 = 25.0;
        const RISING_BONUS: f64 = 6.0;
        let spot =
            DQuat::from_scaled_axis(self.world.body.angular_velocity() * DESCENT_TIME_S) * spot;
        let is_rising = self.world.body.pole().cross(spot).dot(self.sun) > 0.0;
        -ELEVATION_PENALTY * (spot.dot(self.sun) - SUN_ELEVATION).abs()
            + RISING_BONUS * f64::from(is_rising)
    }

    /// Scores the ground at a spot for the search's purpose.
    fn ground_score(&self, ground: Ground<f32, Vec3A>) -> f64 {
        const MIN_DRY_HEIGHT_M: f64 = 2.0;
        const WET_PENALTY: f64 = 20.0;
        let body = self.world.body;
        let height_in_radii = f64::from(ground.height);
        let (height, slope) = (height_in_radii * body.radius, f64::from(ground.slope.length()));
        let is_wet = height < MIN_DRY_HEIGHT_M && body.kind.is_flooded();
        let wet = if is_wet { WET_PENALTY } else { 0.0 };
        match self.purpose {
            SitePurpose::Landing | SitePurpose::Beneath => {
                /// Any gentler slope counts as level.
                const LEVEL_SLOPE: f64 = 0.08;
                const SLOPE_PENALTY: f64 = 8.0;
                -SLOPE_PENALTY * (slope - LEVEL_SLOPE).max(0.0) - wet
            }
            SitePurpose::Skimming => {
                /// Steeper or higher ground scores more, up to this slope and this height in radii.
                const BEST_SLOPE: f64 = 0.6;
                const BEST_HEIGHT: f64 = 0.02;
                const HEIGHT_WEIGHT: f64 = 60.0;
                const WET_DISCOUNT: f64 = 10.0;
                slope.min(BEST_SLOPE) + HEIGHT_WEIGHT * height_in_radii.min(BEST_HEIGHT)
                    - wet / WET_DISCOUNT
            }
            SitePurpose::Sunrise => {
                /// Low ground or open water leaves the horizon clear. This depth is in radii.
                const BEST_DEPTH: f64 = 0.002;
                const HEIGHT_PENALTY: f64 = 120.0;
                -HEIGHT_PENALTY * (height_in_radii + BEST_DEPTH).abs()
            }
            SitePurpose::Reef => {
                /// Coral grows best at this depth, and where the grain is at least
                /// `FULL_CORAL_GRAIN`.
                const BEST_DEPTH_M: f64 = 16.0;
                const DEPTH_TOLERANCE_M: f64 = 3.0;
                const DEPTH_ERROR_PER_POINT_M: f64 = 1.5;
                const FULL_CORAL_GRAIN: f32 = 0.15;
                const CORAL_WEIGHT: f64 = 10.0;
                const SLOPE_PENALTY: f64 = 2.0;
                let coral = f64::from(ground.grain.min(FULL_CORAL_GRAIN));
                let depth_error = (height + BEST_DEPTH_M).abs().max(DEPTH_TOLERANCE_M);
                CORAL_WEIGHT * coral - SLOPE_PENALTY * slope - depth_error / DEPTH_ERROR_PER_POINT_M
            }
        }
    }
}

/// Chooses a spot with a large asteroid in full view. It is in the target's system if that has a
/// belt, and otherwise in the nearest belt.
pub(super) fn beside_an_asteroid(target: Option<&Target>, flight: &Flight) -> Option<Target> {
    let (time, own) = (flight.time(), target.map(Target::home));
    let mut belts = own.into_iter().chain([flight.neighbourhood()]).filter_map(|neighbourhood| {
        let ship = neighbourhood.sector().metres_to(flight.sector()) + flight.ship.position;
        let belts = neighbourhood
            .systems()
            .iter()
            .filter_map(|placed| placed.belt_within(f64::MAX, ship, time));
        Some((neighbourhood, ship, belts.min_by(|a, b| a.gap_to(ship).total_cmp(&b.gap_to(ship)))?))
    });
    let (neighbourhood, ship, belt) = belts.next()?;
    let (point, asteroid) = asteroid_viewpoint(&belt, belt.to_local(ship))?;
    let attitude = belt.rotation * facing(asteroid - point, DVec3::Y);
    Some(Target::spot(
        "the asteroid",
        neighbourhood,
        time,
        belt.centre + belt.rotation * point,
        attitude,
    ))
}

/// Returns an empty point on the lit side of a large asteroid near `ship`, and that asteroid's
/// centre. All points are in the belt's axes.
fn asteroid_viewpoint(state: &BeltState, ship: DVec3) -> Option<(DVec3, DVec3)> {
    const SIZE_CLASS: usize = 3;
    /// The distance from the asteroid's centre at which to stop, in asteroid radii.
    const STANDOFF: f64 = 3.0;
    /// The free space that the ship needs there.
    const CLEARANCE_M: f64 = 40.0;
    let belt = state.belt;
    let outward = ship.with_y(0.0).normalize_or(DVec3::X);
    let middle = outward * belt.radius;
    let within = middle + (ship - middle).clamp_length_max(Belt::HALF_WIDTH_M * 0.6);
    let cells =
        Sector::ORIGIN.outward(4).map(|step| Belt::cell_of(SIZE_CLASS, within) + step.0.as_ivec3());
    let mut views = cells.filter_map(|cell| belt.asteroid(SIZE_CLASS, cell)).map(|asteroid| {
        let near_side =
            (ship - asteroid.centre).reject_from_normalized(outward).normalize_or(DVec3::Y);
        let side = (near_side - outward * 0.7).normalize();
        (asteroid.centre + side * (STANDOFF * f64::from(asteroid.radius)), asteroid.centre)
    });
    views.find(|&(point, _)| {
        belt.asteroids_at(point).all(|asteroid| {
            asteroid.centre.distance(point) > f64::from(asteroid.radius) + CLEARANCE_M
        })
    })
}
