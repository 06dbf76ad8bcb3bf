//! Chooses starting views near the ground, by trying many spots and scoring what each would show.
//! The ship starts at rest, so flight assist keeps it hovering.

use glam::{DQuat, DVec3};

use super::viewing::{best, sunward};
use crate::flight::{Flight, Ship, facing};
use crate::math::simd::LANES;
use crate::universe::{BodyKind, BodyState, Neighbourhood, Rng};

/// How many random spots are scored for each view.
const TRIES: usize = 1200;

/// A view over water or low ground, towards a sun that has just cleared the horizon between hills.
pub(super) fn sunrise(neighbourhood: &Neighbourhood, world: &BodyState, time: f64) -> Option<Ship> {
    const HEIGHT_IN_RADII: f64 = 0.016;
    /// The sine of the sun's elevation. The horizon dips below zero on a small world.
    const SUN_HEIGHT: f64 = -0.07;
    /// Radians between the sun and the nose.
    const SUN_ASIDE: f64 = 0.2;
    /// The skyline should be this far below the sun, in the same units as [`SUN_HEIGHT`].
    const SUN_CLEARANCE: f64 = 0.04;
    /// Where the ground turns towards the sun more slowly than this share of the equator's speed,
    /// the spot is too near a pole.
    const MIN_DAWN_RATE: f64 = 0.6;
    const HIDDEN_SUN_PENALTY: f64 = 10.0;
    const WATER_REWARD: f64 = 0.3;
    let (sun, mut rng) = (sunward(neighbourhood, world), Rng::from_seed(0));
    let spots = (0..TRIES).map(|_| at_sun_height(sun, SUN_HEIGHT, &mut rng));
    let dawning = spots.filter(|&up| world.body.pole().cross(up).dot(sun) > MIN_DAWN_RATE);
    let views = dawning.map(|up| {
        let east = sun.reject_from_normalized(up).normalize();
        let view = GroundView::new(
            world,
            time,
            up,
            DQuat::from_axis_angle(up, SUN_ASIDE) * east,
            HEIGHT_IN_RADII,
        );
        let rise = |bearing| view.skyline(bearing).rise;
        let hidden = (rise(-SUN_ASIDE) - (SUN_HEIGHT - SUN_CLEARANCE)).max(0.0);
        // Modest hills to the left and to the right frame the sun.
        let hills = rise(0.15).max(rise(0.35)).min(0.08) + rise(-0.55).min(0.0);
        let water = view.water_share(-SUN_ASIDE);
        (hills - HIDDEN_SUN_PENALTY * hidden + WATER_REWARD * water - view.height(), view)
    });
    Some(best(views)?.ship(0.0))
}

/// How a kind of world is best seen from near its ground.
struct Framing {
    height_in_radii: f64,
    /// The sine of the sun's elevation.
    sun_height: f64,
    /// The share of the foreground that should be sea or low ground.
    lowland_share: f64,
    /// The tangent of the nose's pitch.
    pitch: f64,
}

impl Framing {
    fn of(kind: BodyKind) -> Self {
        match kind {
            BodyKind::GasGiant => {
                Self { height_in_radii: 0.024, sun_height: 0.35, lowland_share: 1.0, pitch: -0.2 }
            }
            BodyKind::Barren => {
                Self { height_in_radii: 0.035, sun_height: 0.3, lowland_share: 0.0, pitch: -0.45 }
            }
            BodyKind::Ocean => {
                Self { height_in_radii: 0.012, sun_height: 0.7, lowland_share: 0.62, pitch: -0.2 }
            }
            BodyKind::Temperate => {
                Self { height_in_radii: 0.006, sun_height: 0.52, lowland_share: 0.0, pitch: -0.02 }
            }
            _ => {
                Self { height_in_radii: 0.008, sun_height: 0.52, lowland_share: 0.3, pitch: -0.13 }
            }
        }
    }
}

/// A view in slanting light, with low ground in front and a mountain range behind it.
pub(super) fn vista(neighbourhood: &Neighbourhood, world: &BodyState, time: f64) -> Option<Ship> {
    /// Radians between the sun and the nose, which puts the sun to one side and a little behind.
    const SUN_ASIDE: f64 = 1.85;
    const IDEAL_PEAK: Skyline = Skyline { rise: 0.26, range: 0.11 };
    /// The skyline is sampled at these bearings, in radians.
    const BEARINGS: [f64; 3] = [0.4, 0.0, -0.4];
    /// Spots are penalised beyond this sine of the latitude, where there may be ice.
    const POLAR: f64 = 0.6;
    /// This clears the tallest trees.
    const MIN_HEIGHT_M: f64 = 28.0;
    const HIGH_GROUND_PENALTY: f64 = 4.0;
    let (sun, mut rng) = (sunward(neighbourhood, world), Rng::from_seed(0));
    let Framing { height_in_radii, sun_height, lowland_share, pitch } =
        Framing::of(world.body.kind);
    let height_in_radii = height_in_radii.max(MIN_HEIGHT_M / world.body.radius);
    let shore_weight = 0.25 * (1.0 + 4.0 * lowland_share);
    let views = (0..TRIES).map(|_| {
        let up = at_sun_height(sun, sun_height, &mut rng);
        let turn = DQuat::from_axis_angle(up, rng.pick(&[SUN_ASIDE, -SUN_ASIDE]));
        let view = GroundView::new(
            world,
            time,
            up,
            turn * sun.reject_from_normalized(up).normalize(),
            height_in_radii,
        );
        let [left, middle, right] = BEARINGS.map(|bearing| view.skyline(bearing));
        let openness = left.range.min(middle.range).min(right.range).min(IDEAL_PEAK.range);
        let peak_error = (left.rise.max(middle.rise).max(right.rise) - IDEAL_PEAK.rise).abs();
        let shore_error = shore_weight * (view.water_share(0.0) - lowland_share).abs();
        let polar = (up.dot(world.body.pole()).abs() - POLAR).max(0.0);
        let high_ground = HIGH_GROUND_PENALTY * (view.height() - height_in_radii).abs();
        (openness - peak_error - shore_error - polar - high_ground, view)
    });
    Some(best(views)?.ship(pitch))
}

/// A view just over a gentle sea bed at the depth where coral grows, on the side that faces `sun`.
pub(super) fn reef(world: &BodyState, sun: DVec3, time: f64) -> Option<Ship> {
    const DEPTH_M: f64 = 16.0;
    const CLEARANCE_M: f64 = 5.2;
    /// The sine of the sun's elevation.
    const SUN_HEIGHT: f64 = 0.85;
    /// The bed's depth, and the coral on it, are sampled at these distances ahead.
    const DEPTH_SAMPLES_M: [f64; 4] = [0.0, 12.0, 25.0, 45.0];
    const CORAL_SAMPLES_M: [f64; 4] = [9.0, 13.0, 18.0, 24.0];
    /// Coral thickens with the ground's grain, up to this value.
    const FULL_CORAL_GRAIN: f32 = 0.1;
    const CORAL_REWARD: f64 = 12.0;
    const PITCH: f64 = -0.14;
    let (body, mut rng) = (world.body, Rng::from_seed(0));
    let views = (0..2 * TRIES).filter_map(|_| {
        let up = at_sun_height(sun, rng.range(SUN_HEIGHT - 0.1..SUN_HEIGHT + 0.1), &mut rng);
        let ahead = up.cross(sun).normalize();
        let towards = |metres: f64| up + ahead * (metres / body.radius);
        let depth = |metres: f64| body.radius - ground(world, towards(metres), time);
        if (depth(0.0) - DEPTH_M).abs() > CLEARANCE_M {
            return None;
        }
        let unevenness: f64 =
            DEPTH_SAMPLES_M.map(|metres| (depth(metres) - DEPTH_M).abs()).iter().sum();
        let terrain = body.terrain.as_ref()?;
        let grain = |metres: f64| {
            let spot = (body.rotation(time).inverse() * towards(metres)).normalize();
            terrain.ground_under(spot.as_vec3a()).grain.min(FULL_CORAL_GRAIN)
        };
        let coral: f32 = CORAL_SAMPLES_M.map(grain).iter().sum();
        let view =
            GroundView { world, time, up, ahead, radius: body.radius - depth(0.0) + CLEARANCE_M };
        Some((CORAL_REWARD * f64::from(coral) - unevenness, view))
    });
    Some(best(views)?.ship(PITCH))
}

/// A view over the open ground of a moon, to its planet low in the sky. There is none while the planet shows its dark side.
pub(super) fn under_the_planet(
    neighbourhood: &Neighbourhood,
    moon: &BodyState,
    time: f64,
) -> Option<Ship> {
    /// The sines of the elevations of the planet, and of the sun.
    const PLANET_HEIGHT: f64 = 0.14;
    const SUN_HEIGHT: f64 = 0.4;
    const HEIGHT_M: f64 = 30.0;
    let planet = (neighbourhood.body_state(moon.body.address.parent()?, time)?.position
        - moon.position)
        .normalize();
    let (sun, mut rng) = (sunward(neighbourhood, moon), Rng::from_seed(0));
    let views = (0..TRIES / 10).map(|_| {
        let up = at_sun_height(planet, PLANET_HEIGHT, &mut rng);
        let view = GroundView::new(
            moon,
            time,
            up,
            planet.reject_from_normalized(up).normalize(),
            HEIGHT_M / moon.body.radius,
        );
        (-(up.dot(sun) - SUN_HEIGHT).abs() - 6.0 * (view.skyline(0.0).rise + 0.08).abs(), view)
    });
    Some(best(views).filter(|_| sun.dot(planet) < -0.1)?.ship(0.0))
}

/// A level ship above a wreck, facing the way that the wreck does.
pub(in crate::places) fn over_the_wreck(flight: &Flight, world: &BodyState) -> Ship {
    const HEIGHT_IN_RADII: f64 = 0.03;
    let outward = flight.ship.position - world.position;
    let up = outward.normalize();
    let position = world.position
        + up * (outward.length().max(world.body.radius) + HEIGHT_IN_RADII * world.body.radius);
    let ahead =
        flight.ship.nose().reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
    Ship::new(position, world.ground_velocity(position), facing(ahead, up))
}

/// A random direction from a world's centre, to a spot where the sun's elevation has this sine.
fn at_sun_height(sun: DVec3, sine: f64, rng: &mut Rng) -> DVec3 {
    sun * sine
        + rng.direction().reject_from_normalized(sun).normalize() * (1.0 - sine * sine).sqrt()
}

/// Metres from the centre to the ground in a direction of the sector's axes.
fn ground(world: &BodyState, direction: DVec3, time: f64) -> f64 {
    world.body.ground_radius(world.body.rotation(time).inverse() * direction.normalize())
}

/// The highest point of the ground along a bearing.
#[derive(Clone, Copy)]
struct Skyline {
    /// The sine of its elevation.
    rise: f64,
    /// Its distance, in the world's radii.
    range: f64,
}

/// A level view along `ahead`, from `radius` metres above a world's centre in the direction `up`.
struct GroundView<'a> {
    world: &'a BodyState<'a>,
    time: f64,
    up: DVec3,
    ahead: DVec3,
    radius: f64,
}

impl<'a> GroundView<'a> {
    /// The ground is sampled at these distances, in the world's radii.
    const RANGES: [f64; LANES] = [
        0.008, 0.015, 0.025, 0.035, 0.05, 0.065, 0.08, 0.095, 0.11, 0.13, 0.15, 0.17, 0.2, 0.23,
        0.26, 0.3,
    ];

    /// A view from `height` radii over the ground or the sea.
    fn new(world: &'a BodyState<'a>, time: f64, up: DVec3, ahead: DVec3, height: f64) -> Self {
        let mut view = Self { world, time, up, ahead, radius: 0.0 };
        view.radius = view.surface(ground(world, up, time)) + height * world.body.radius;
        view
    }

    /// Metres from the centre to whichever is higher, this ground or the sea.
    fn surface(&self, ground: f64) -> f64 {
        if self.world.body.kind.has_sea() { ground.max(self.world.body.radius) } else { ground }
    }

    /// The view's height over sea level, in the world's radii.
    fn height(&self) -> f64 {
        (self.radius / self.world.body.radius - 1.0).abs()
    }

    /// Samples the ground along a bearing, which is positive to the left. Yields each sample's range,
    /// its direction from the centre, and the ground's radius there.
    fn profile(&self, bearing: f64) -> impl Iterator<Item = (f64, DVec3, f64)> {
        let heading = DQuat::from_axis_angle(self.up, bearing) * self.ahead;
        let (body, spots) =
            (self.world.body, Self::RANGES.map(|range| (self.up + heading * range).normalize()));
        let to_local = body.rotation(self.time).inverse();
        let radii = body.ground_radii(spots.map(|spot| to_local * spot));
        (0..LANES).map(move |sample| (Self::RANGES[sample], spots[sample], radii[sample]))
    }

    fn skyline(&self, bearing: f64) -> Skyline {
        let rise = |spot: DVec3, ground| {
            (spot * self.surface(ground) - self.up * self.radius).normalize().dot(self.up)
        };
        let rises = self
            .profile(bearing)
            .map(|(range, spot, ground)| Skyline { rise: rise(spot, ground), range });
        rises.fold(Skyline { rise: -1.0, range: 0.0 }, |highest, next| {
            if next.rise > highest.rise { next } else { highest }
        })
    }

    /// The share of the samples along a bearing that come before the first shore.
    fn water_share(&self, bearing: f64) -> f64 {
        self.profile(bearing)
            .take_while(|&(.., ground)| ground < self.world.body.radius + 0.5)
            .count() as f64
            / LANES as f64
    }

    /// A ship with this view. `pitch` is the tangent of the angle by which its nose is raised.
    fn ship(&self, pitch: f64) -> Ship {
        let position = self.world.position + self.up * self.radius;
        Ship::new(
            position,
            self.world.ground_velocity(position),
            facing(self.ahead + self.up * pitch, self.up),
        )
    }
}
