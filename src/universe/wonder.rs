//! The rare things that a few systems hold. No system holds more than one.

use glam::{DMat3, DQuat, DVec3};
use strum::{IntoStaticStr, VariantArray};

use super::{Address, Belt, Body, Dice, Kind, SECTOR_SIZE, Sector, Star, Stream, System, Universe};

/// The chance that a star is offered each of the marvels that need a certain world or a belt.
const OFFER: f64 = 0.02;
const OFFERED: [Marvel; 5] =
    [Marvel::GlowingReef, Marvel::Derelict, Marvel::Monolith, Marvel::Arch, Marvel::GreatTree];
/// Metres within which two stars are twins.
const TWINS: f64 = 6.5e6;
/// Spots that are tried for a landmark.
const TRIES: usize = 400;

/// A kind of wonder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Marvel {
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
    /// With the way to the other star, in metres.
    TwinSuns(DVec3),
    LoneWorld(Address),
    /// All the reefs of this world glow.
    GlowingReef(Address),
    /// In the axes of the system's belt.
    Adrift(Landmark),
    /// In the axes of this world.
    Standing(Address, Landmark),
}

/// One huge thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Landmark {
    pub(crate) marvel: Marvel,
    /// Metres: where it stands, and about how high and wide it is.
    pub(crate) foot: DVec3,
    pub(crate) size: f64,
    /// Its top is along Y, and it is best seen from along Z.
    pub(crate) axes: DQuat,
}

impl Marvel {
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
        if let Some(way) = twin(universe, system.sector, star) {
            return Some(Self::TwinSuns(way));
        }
        let (marvel, mut dice) = offer(universe, system.sector)?;
        let planet = |kinds: &[Kind]| {
            system.bodies.iter().find(|body| kinds.contains(&body.kind) && !body.address.is_moon())
        };
        let (world, sizes) = match marvel {
            Marvel::GlowingReef => return Some(Self::GlowingReef(planet(&[Kind::Ocean])?.address)),
            Marvel::Derelict => return adrift(system.belt.as_ref()?, &mut dice).map(Self::Adrift),
            Marvel::Monolith => (planet(&[Kind::Ice])?, 110.0..150.0),
            Marvel::Arch => (planet(&[Kind::Desert])?, 120.0..170.0),
            _ => (planet(&[Kind::Temperate])?, 130.0..180.0),
        };
        let landmark = standing(marvel, dice.range(sizes), world, &mut dice)?;
        Some(Self::Standing(world.address, landmark))
    }

    /// False for nearly every sector that has none, at a small part of the cost of its system.
    pub(super) fn is_possible(universe: &Universe, sector: Sector) -> bool {
        match universe.star(sector) {
            Some(star) => {
                offer(universe, sector).is_some() || twin(universe, sector, star).is_some()
            }
            None => super::system::starless_dice(universe, sector).is_some(),
        }
    }

    pub(crate) fn marvel(&self) -> Marvel {
        match self {
            Self::TwinSuns(_) => Marvel::TwinSuns,
            Self::LoneWorld(_) => Marvel::LoneWorld,
            Self::GlowingReef(_) => Marvel::GlowingReef,
            Self::Adrift(landmark) | Self::Standing(_, landmark) => landmark.marvel,
        }
    }
}

impl Landmark {
    /// In its own axes and sizes: a point with a clear view of it.
    const VANTAGE: DVec3 = DVec3::new(0.0, 0.3, 1.2);

    pub(crate) fn vantage(&self) -> DVec3 {
        self.foot + self.axes * Self::VANTAGE * self.size
    }

    pub(crate) fn middle(&self) -> DVec3 {
        self.foot + self.axes * DVec3::Y * (0.45 * self.size)
    }

    /// The same in other axes, whose origin is at `-shift`.
    pub(super) fn carried(self, turn: DQuat, shift: DVec3) -> Self {
        Self { foot: turn * self.foot + shift, axes: turn * self.axes, ..self }
    }
}

fn offer(universe: &Universe, sector: Sector) -> Option<(Marvel, Dice)> {
    let mut dice = universe.dice(Address::star(sector), Stream::Wonder);
    Some((*OFFERED.get((dice.unit() / OFFER) as usize)?, dice))
}

/// The way to a star's twin. The wonder belongs to the smaller, whose sky the larger is in.
fn twin(universe: &Universe, sector: Sector, star: Star) -> Option<DVec3> {
    let corners = sector.cube(1).filter(|&other| other != sector);
    let near = corners.map(|other| (other, sector.metres_to(other))).filter(|&(_, corner)| {
        star.position.clamp(corner, corner + SECTOR_SIZE).distance(star.position) < TWINS
    });
    { near }.find_map(|(other, corner)| {
        let twin = universe.star(other)?;
        let way = corner + twin.position - star.position;
        (way.length() < TWINS && twin.radius > star.radius).then_some(way)
    })
}

/// On level, dry ground that is open in front, and in the morning sun at time zero.
fn standing(marvel: Marvel, size: f64, world: &Body, dice: &mut Dice) -> Option<Landmark> {
    /// The sine of the sun's height; radians of the sun from the front; metres over the sea.
    const SUN_HEIGHT: f64 = 0.5;
    const SUN_ASIDE: f64 = 0.8;
    const DRY: f64 = 6.0;
    let sun = world.rotation(0.0).inverse() * -world.orbit.as_ref()?.at(0.0).position.normalize();
    let sites = (0..TRIES).filter_map(|_| {
        let aside = dice.direction().reject_from_normalized(sun).normalize();
        let up = sun * SUN_HEIGHT + aside * (1.0 - SUN_HEIGHT * SUN_HEIGHT).sqrt();
        let front = DQuat::from_axis_angle(up, SUN_ASIDE) * sun.reject_from_normalized(up);
        let axes = upright(up, front.normalize());
        // A grid of four by four, from just behind it to the vantage.
        let grounds = world.ground_radii(std::array::from_fn(|n| {
            let step = DVec3::new((n % 4) as f64 / 3.0 - 0.5, 0.0, (n / 4) as f64 * 0.5 - 0.25);
            (up * world.radius + axes * step * size).normalize()
        }));
        let ground = world.ground_radius(up);
        let roughness = grounds.iter().fold(0.0, |most, other| (other - ground).abs().max(most));
        let is_dry = !world.kind.is_flooded() || ground > world.radius + DRY;
        let is_morning = DVec3::Y.cross(up).dot(sun) > 0.0;
        (is_dry && is_morning && up.y.abs() < 0.7 && roughness < 0.2 * size)
            .then_some((roughness, Landmark { marvel, foot: up * ground, size, axes }))
    });
    sites.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, landmark)| landmark)
}

/// In a clearing on the belt's centre line.
fn adrift(belt: &Belt, dice: &mut Dice) -> Option<Landmark> {
    let size = dice.range(220.0..300.0);
    let is_clear = |point: DVec3, smallest: usize, room: f64| {
        (smallest..Belt::SIZES).all(|grid| {
            let cells =
                Sector::ORIGIN.cube(1).map(|step| Belt::cell_of(grid, point) + step.0.as_ivec3());
            (cells.filter_map(|cell| belt.asteroid(grid, cell)))
                .all(|rock| rock.centre.distance(point) > f64::from(rock.radius) + room)
        })
    };
    let sites = (0..TRIES).map(|_| {
        let outward = DQuat::from_rotation_y(dice.angle()) * DVec3::X;
        let front = (outward.cross(DVec3::Y) * 0.8 - outward).normalize();
        let (foot, axes) = (outward * belt.radius, upright(DVec3::Y, front));
        Landmark { marvel: Marvel::Derelict, foot, size, axes }
    });
    { sites }
        .find(|site| is_clear(site.middle(), 2, 1.3 * size) && is_clear(site.vantage(), 0, 50.0))
}

fn upright(up: DVec3, front: DVec3) -> DQuat {
    DQuat::from_mat3(&DMat3::from_cols(up.cross(front), up, front)).normalize()
}
