//! Wonders: the rare sights that a few systems hold. No system holds more than one.

use std::ops::Range;

use glam::{DMat3, DQuat, DVec3};
use strum::{IntoStaticStr, VariantArray};

use super::{
    Address, Belt, Body, BodyKind, RandomStream, Rng, SECTOR_SIZE, Sector, Star, System, Universe,
};

/// The probability that a star is a candidate for each of [`CANDIDATE_KINDS`]. A candidate gets its
/// wonder only if its system has the world or belt that the wonder needs.
const CANDIDATE_CHANCE: f64 = 0.02;
const CANDIDATE_KINDS: [WonderKind; 5] = [
    WonderKind::GlowingReef,
    WonderKind::Derelict,
    WonderKind::Monolith,
    WonderKind::Arch,
    WonderKind::GreatTree,
];
/// Two stars that are closer than this are twins.
const TWIN_DISTANCE_M: f64 = 6.5e6;
/// The number of random positions that are tried for a landmark.
const PLACEMENT_TRIES: usize = 400;

const DERELICT_SIZE_M: Range<f64> = 220.0..300.0;
const MONOLITH_SIZE_M: Range<f64> = 110.0..150.0;
const ARCH_SIZE_M: Range<f64> = 120.0..170.0;
const GREAT_TREE_SIZE_M: Range<f64> = 130.0..180.0;

/// The kinds of wonder. Their kebab-case names are place names and appear in stored data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum WonderKind {
    TwinSuns,
    LoneWorld,
    GlowingReef,
    Derelict,
    Monolith,
    Arch,
    GreatTree,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wonder {
    /// Holds the vector to the other star, in metres.
    TwinSuns(DVec3),
    /// A world without a star.
    LoneWorld(Address),
    /// All the reefs of this world glow.
    GlowingReef(Address),
    /// A landmark that floats in the system's belt, in the belt's own axes.
    Adrift(Landmark),
    /// A landmark that stands on this world, in the world's own axes.
    Standing(Address, Landmark),
}

/// A wonder that is one huge object, such as an arch or a derelict ship.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Landmark {
    pub(crate) kind: WonderKind,
    /// The position of the landmark's base, in metres.
    pub(crate) base: DVec3,
    /// The approximate height and width, in metres.
    pub(crate) size: f64,
    /// The landmark's orientation. Its top is along Y, and it is best seen from along Z.
    pub(crate) axes: DQuat,
}

impl WonderKind {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::TwinSuns => "the twin suns",
            Self::LoneWorld => "the lone world",
            Self::GlowingReef => "the glowing reef",
            Self::Derelict => "the derelict",
            Self::Monolith => "the monolith",
            Self::Arch => "the arch",
            Self::GreatTree => "the great tree",
        }
    }
}

impl Wonder {
    pub(super) fn generate(universe: &Universe, system: &System) -> Option<Self> {
        let Some(star) = universe.star(system.sector) else {
            return system.bodies.first().map(|world| Self::LoneWorld(world.address));
        };
        if let Some(to_twin) = find_twin(universe, system.sector, star) {
            return Some(Self::TwinSuns(to_twin));
        }
        let (kind, mut rng) = candidate_kind(universe, system.sector)?;
        let planet = |kind: BodyKind| {
            system.bodies.iter().find(|body| body.kind == kind && body.is_planet())
        };
        let (world, sizes) = match kind {
            WonderKind::GlowingReef => {
                return Some(Self::GlowingReef(planet(BodyKind::Ocean)?.address));
            }
            WonderKind::Derelict => {
                return place_in_belt(system.belt.as_ref()?, &mut rng).map(Self::Adrift);
            }
            WonderKind::Monolith => (planet(BodyKind::Ice)?, MONOLITH_SIZE_M),
            WonderKind::Arch => (planet(BodyKind::Desert)?, ARCH_SIZE_M),
            _ => (planet(BodyKind::Temperate)?, GREAT_TREE_SIZE_M),
        };
        let landmark = place_on_ground(kind, rng.range(sizes), world, &mut rng)?;
        Some(Self::Standing(world.address, landmark))
    }

    /// A cheap test that is true for every sector with a wonder, and false for nearly all others.
    pub(super) fn is_possible(universe: &Universe, sector: Sector) -> bool {
        match universe.star(sector) {
            Some(star) => {
                candidate_kind(universe, sector).is_some()
                    || find_twin(universe, sector, star).is_some()
            }
            None => super::system::starless_world_rng(universe, sector).is_some(),
        }
    }

    /// A cheap test that is true for every sector with a wonder of this kind.
    pub(super) fn may_be(kind: WonderKind, universe: &Universe, sector: Sector) -> bool {
        !CANDIDATE_KINDS.contains(&kind)
            || candidate_kind(universe, sector).is_some_and(|(candidate, _)| candidate == kind)
    }

    pub(crate) fn kind(&self) -> WonderKind {
        match self {
            Self::TwinSuns(_) => WonderKind::TwinSuns,
            Self::LoneWorld(_) => WonderKind::LoneWorld,
            Self::GlowingReef(_) => WonderKind::GlowingReef,
            Self::Adrift(landmark) | Self::Standing(_, landmark) => landmark.kind,
        }
    }
}

impl Landmark {
    /// A point with a clear view of the landmark, in the landmark's own axes and in units of its
    /// size.
    const VANTAGE: DVec3 = DVec3::new(0.0, 0.3, 1.2);

    pub(crate) fn vantage(&self) -> DVec3 {
        self.base + self.axes * Self::VANTAGE * self.size
    }

    pub(crate) fn centre(&self) -> DVec3 {
        self.base + self.axes * DVec3::Y * (0.45 * self.size)
    }

    /// Returns the landmark rotated by `rotation` and then moved by `translation`.
    pub(super) fn transformed(self, rotation: DQuat, translation: DVec3) -> Self {
        Self { base: rotation * self.base + translation, axes: rotation * self.axes, ..self }
    }
}

/// Returns the kind of wonder that the sector's star is a candidate for, if any, and the generator
/// that goes on to place it.
fn candidate_kind(universe: &Universe, sector: Sector) -> Option<(WonderKind, Rng)> {
    let mut rng = universe.rng(Address::star(sector), RandomStream::Wonder);
    Some((*CANDIDATE_KINDS.get((rng.unit() / CANDIDATE_CHANCE) as usize)?, rng))
}

/// Returns the vector to a star's twin. The wonder belongs to the smaller star, which has the
/// larger in its sky.
fn find_twin(universe: &Universe, sector: Sector, star: Star) -> Option<DVec3> {
    let others = sector.cube(1).filter(|&other| other != sector);
    let mut near = others.map(|other| (other, sector.metres_to(other))).filter(|&(_, corner)| {
        star.position.clamp(corner, corner + SECTOR_SIZE).distance(star.position) < TWIN_DISTANCE_M
    });
    near.find_map(|(other, corner)| {
        let twin = universe.star(other)?;
        let to_twin = corner + twin.position - star.position;
        (to_twin.length() < TWIN_DISTANCE_M && twin.radius > star.radius).then_some(to_twin)
    })
}

/// Places a landmark on level, dry ground that is open in front, and in the morning sun at time
/// zero.
fn place_on_ground(kind: WonderKind, size: f64, world: &Body, rng: &mut Rng) -> Option<Landmark> {
    const SUN_ELEVATION_SINE: f64 = 0.5;
    /// The angle between the sun and the landmark's front, in radians.
    const SUN_AZIMUTH: f64 = 0.8;
    const MIN_HEIGHT_ABOVE_SEA_M: f64 = 6.0;
    const MAX_LATITUDE_SINE: f64 = 0.7;
    /// The largest difference in ground height nearby, as a fraction of the landmark's size.
    const MAX_ROUGHNESS: f64 = 0.2;
    let sun = world.sun_at_start()?;
    let candidates = (0..PLACEMENT_TRIES).filter_map(|_| {
        let aside = rng.direction().reject_from_normalized(sun).normalize();
        let up = sun * SUN_ELEVATION_SINE
            + aside * (1.0 - SUN_ELEVATION_SINE * SUN_ELEVATION_SINE).sqrt();
        let front = DQuat::from_axis_angle(up, SUN_AZIMUTH) * sun.reject_from_normalized(up);
        let axes = upright(up, front.normalize());
        // Sample a four by four grid, from just behind the landmark to its vantage point.
        let grounds = world.ground_radii(std::array::from_fn(|n| {
            let step = DVec3::new((n % 4) as f64 / 3.0 - 0.5, 0.0, (n / 4) as f64 * 0.5 - 0.25);
            (up * world.radius + axes * step * size).normalize()
        }));
        let ground = world.ground_radius(up);
        let roughness =
            grounds.iter().fold(0.0, |largest, other| (other - ground).abs().max(largest));
        let is_dry = !world.kind.is_flooded() || ground > world.radius + MIN_HEIGHT_ABOVE_SEA_M;
        let is_morning = DVec3::Y.cross(up).dot(sun) > 0.0;
        (is_dry && is_morning && up.y.abs() < MAX_LATITUDE_SINE && roughness < MAX_ROUGHNESS * size)
            .then_some((roughness, Landmark { kind, base: up * ground, size, axes }))
    });
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, landmark)| landmark)
}

/// Places the derelict in a clearing on the belt's centre line.
fn place_in_belt(belt: &Belt, rng: &mut Rng) -> Option<Landmark> {
    let size = rng.range(DERELICT_SIZE_M);
    let is_clear = |point: DVec3, smallest: usize, clearance: f64| {
        (smallest..Belt::SIZES).all(|size_class| {
            belt.asteroids_around(size_class, point, 1).all(|asteroid| {
                asteroid.centre.distance(point) > f64::from(asteroid.radius) + clearance
            })
        })
    };
    let mut candidates = (0..PLACEMENT_TRIES).map(|_| {
        let outward = DQuat::from_rotation_y(rng.angle()) * DVec3::X;
        let front = (outward.cross(DVec3::Y) * 0.8 - outward).normalize();
        let (foot, axes) = (outward * belt.radius, upright(DVec3::Y, front));
        Landmark { kind: WonderKind::Derelict, base: foot, size, axes }
    });
    candidates.find(|landmark| {
        is_clear(landmark.centre(), 2, 1.3 * size) && is_clear(landmark.vantage(), 0, 50.0)
    })
}

/// The orientation whose Y axis is `up` and whose Z axis is `front`.
fn upright(up: DVec3, front: DVec3) -> DQuat {
    DQuat::from_mat3(&DMat3::from_cols(up.cross(front), up, front)).normalize()
}
