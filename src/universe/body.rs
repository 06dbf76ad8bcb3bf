//! A star, planet or moon: its size, mass, spin, atmosphere and rings.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DQuat, DVec3};

use super::orbit::Orbit;
use super::{Address, BodyKind, Flora, MAX_RELIEF, RandomStream, Terrain, Universe};
use crate::math::simd::{F32x16, LANES, Vec3x16};
use crate::math::smoothstep64;

/// Densities are given as `mu / radius³`, in s⁻². A rocky world 5 km in radius has a surface
/// gravity of about 5 m/s².
const ROCK_DENSITY: Range<f64> = 1.0e-3..1.2e-3;
const GAS_DENSITY: f64 = 5e-4;

const PLANET_RADII_M: Range<f64> = 3e3..10e3;
const GIANT_RADII_M: Range<f64> = 14e3..24e3;
const MOON_RADII_M: Range<f64> = 1.2e3..2.8e3;

/// A day is much longer than a low orbit's period, so that the ground moves gently.
const DAY_LENGTH_S: Range<f64> = 1500.0..4200.0;
/// The largest angle between a body's pole and its orbital axis, in radians.
const MAX_OBLIQUITY: f64 = 0.5;

/// The distance from the centre, in radii, at which the air has thinned to exactly nothing.
const AIR_TOP: f64 = 1.25;
const GIANT_AIR_TOP: f64 = 1.1;
/// The radius of a low orbit, in body radii. It lies above the top of the air.
const LOW_ORBIT: f64 = 1.4;

/// The fraction of its reach within which a body's gravity acts at full strength.
const FULL_INFLUENCE: f64 = 0.7;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Body {
    pub(crate) address: Address,
    pub(crate) name: String,
    pub(crate) kind: BodyKind,
    /// The distance in metres from the centre to sea level, or to the mean ground level.
    pub(crate) radius: f64,
    /// The gravitational parameter, in m³/s².
    pub(crate) mu: f64,
    /// The distance in metres beyond which the body's gravity is zero. The reaches of sibling
    /// bodies never overlap.
    pub(crate) reach: f64,
    /// The orbit around the parent body. A star or a starless world stands still and has none.
    pub(crate) orbit: Option<Orbit>,
    /// The air pressure at `radius`, where 1 is a temperate world's. `None` means a vacuum.
    pub(crate) pressure: Option<f64>,
    pub(crate) rings: Option<Rings>,
    /// `None` for stars and gas giants, which have no solid surface.
    pub(crate) terrain: Option<Terrain>,
    /// What stands on the land, if anything does.
    pub(crate) flora: Option<Flora>,
    /// This places the world's boulders, and anything else that has no random stream of its own.
    pub(crate) scatter_seed: u32,
    /// Rotates the Y axis to the north pole.
    pub(super) tilt: DQuat,
    /// The rate of rotation about the pole, in radians a second.
    pub(super) spin_rate: f64,
}

/// A flat ring system above the equator. The radii are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rings {
    pub(crate) inner: f64,
    pub(crate) outer: f64,
}

impl Body {
    /// Generates a planet or a moon whose pole is tilted from the Y axis of `plane`. The caller
    /// sets its orbit and its reach.
    pub(super) fn world(
        universe: &Universe,
        address: Address,
        kind: BodyKind,
        plane: DQuat,
    ) -> Self {
        let rng_for = |stream| universe.rng(address, stream);
        let mut size_rng = rng_for(RandomStream::Size);
        let (radius, density) = match kind {
            BodyKind::GasGiant => (size_rng.range(GIANT_RADII_M), GAS_DENSITY),
            _ if address.is_moon() => (size_rng.range(MOON_RADII_M), size_rng.range(ROCK_DENSITY)),
            _ => (size_rng.range(PLANET_RADII_M), size_rng.range(ROCK_DENSITY)),
        };
        let mut spin_rng = rng_for(RandomStream::Spin);
        let pressure = generate_pressure(universe, address, kind);
        Self {
            address,
            name: universe.generated_name(address),
            kind,
            radius,
            mu: density * radius * radius * radius,
            reach: 0.0,
            orbit: None,
            pressure,
            flora: Flora::generate(kind, pressure.is_some(), &mut rng_for(RandomStream::Flora)),
            scatter_seed: rng_for(RandomStream::Scatter).bits(),
            rings: Rings::generate(universe, address, kind, radius),
            terrain: Terrain::generate(kind, radius, &mut rng_for(RandomStream::Terrain)),
            tilt: plane * spin_rng.tilt(MAX_OBLIQUITY),
            spin_rate: TAU / spin_rng.range(DAY_LENGTH_S),
        }
    }

    pub(super) fn star(universe: &Universe, address: Address, radius: f64, plane: DQuat) -> Self {
        Self {
            address,
            name: universe.generated_name(address),
            kind: BodyKind::Star,
            radius,
            mu: GAS_DENSITY * radius * radius * radius,
            reach: 0.0,
            orbit: None,
            pressure: None,
            rings: None,
            terrain: None,
            flora: None,
            scatter_seed: 0,
            tilt: plane,
            spin_rate: 0.0,
        }
    }

    /// Rotates the body's own axes, in which its ground stands still, into the sector's axes.
    pub(crate) fn rotation(&self, time: f64) -> DQuat {
        self.tilt * DQuat::from_rotation_y(self.spin_rate * time)
    }

    pub(crate) fn pole(&self) -> DVec3 {
        self.tilt * DVec3::Y
    }

    pub(crate) fn angular_velocity(&self) -> DVec3 {
        self.pole() * self.spin_rate
    }

    /// The axis of the body's own orbit, or its pole if it has no orbit. A low orbit around this
    /// axis is the most stable.
    pub(crate) fn orbital_axis(&self) -> DVec3 {
        self.orbit.as_ref().map_or_else(|| self.pole(), Orbit::normal)
    }

    /// The unit vector from a planet to its star at time zero, in the planet's own axes.
    pub(super) fn sun_at_start(&self) -> Option<DVec3> {
        Some(self.rotation(0.0).inverse() * -self.orbit.as_ref()?.at(0.0).position.normalize())
    }

    /// The strength of the body's gravity at `distance` metres from its centre, as a fraction of
    /// the inverse-square law: 1 nearby, fading to 0 at its reach.
    pub(crate) fn influence(&self, distance: f64) -> f64 {
        smoothstep64(self.reach, self.reach * FULL_INFLUENCE, distance)
    }

    /// The surface gravity, in m/s².
    pub(crate) fn gravity(&self) -> f64 {
        self.mu / (self.radius * self.radius)
    }

    /// Whether it orbits a star. A starless world does not.
    pub(crate) fn is_planet(&self) -> bool {
        self.orbit.is_some() && !self.address.is_moon()
    }

    pub(crate) fn is_solid(&self) -> bool {
        self.terrain.is_some()
    }

    /// An upper bound on the distance from the centre to the surface, in metres.
    pub(crate) fn max_surface_radius(&self) -> f64 {
        self.radius * if self.is_solid() { 1.0 + f64::from(MAX_RELIEF) } else { 1.0 }
    }

    /// The distance from the centre to the ground or sea bed, along the unit vector `up` in the
    /// body's own axes.
    pub(crate) fn ground_radius(&self, up: DVec3) -> f64 {
        let height =
            self.terrain.as_ref().map_or(0.0, |terrain| terrain.ground_under(up.as_vec3a()).height);
        self.radius * (1.0 + f64::from(height))
    }

    /// [`Self::ground_radius`] along sixteen directions, for about the cost of one.
    pub(crate) fn ground_radii(&self, ups: [DVec3; LANES]) -> [f64; LANES] {
        let directions = Vec3x16::gather(|lane| ups[lane].as_vec3a());
        let heights = self
            .terrain
            .as_ref()
            .map_or(F32x16::ZERO, |terrain| terrain.ground(&directions, F32x16::ZERO).height);
        heights.0.map(|height| self.radius * (1.0 + f64::from(height)))
    }

    pub(crate) fn low_orbit(&self) -> f64 {
        self.radius * LOW_ORBIT
    }

    /// The distance from the centre at which the air ends.
    pub(crate) fn atmosphere_radius(&self) -> f64 {
        self.radius * if self.is_solid() { AIR_TOP } else { GIANT_AIR_TOP }
    }

    /// The distance from the centre beyond which a ship meets neither air nor ground.
    pub(crate) fn clear_radius(&self) -> f64 {
        if self.pressure.is_some() { self.atmosphere_radius() } else { self.max_surface_radius() }
    }

    /// The density of the air at `distance` from the centre, where 1 is a temperate world's at sea
    /// level. The density falls as a fourth power to exactly zero at the top, so the air has no
    /// edge.
    pub(crate) fn air_density(&self, distance: f64) -> f64 {
        let Some(pressure) = self.pressure else { return 0.0 };
        let top = self.atmosphere_radius() * self.atmosphere_radius();
        let depth = ((top - distance * distance) / (top - self.radius * self.radius)).max(0.0);
        pressure * (depth * depth) * (depth * depth)
    }

    /// Whether this body's reach can ever come within `margin` metres of a point that is `distance`
    /// metres from its parent.
    pub(crate) fn may_come_near(&self, distance: f64, margin: f64) -> bool {
        self.orbit.as_ref().is_none_or(|orbit| orbit.least_gap(distance) - self.reach < margin)
    }

    /// The radius within which the body's gravity outweighs the tides of a parent at `distance`.
    pub(super) fn hill_radius(&self, parent_mu: f64, distance: f64) -> f64 {
        distance * libm::cbrt(self.mu / (3.0 * parent_mu))
    }
}

fn generate_pressure(universe: &Universe, address: Address, kind: BodyKind) -> Option<f64> {
    let mut rng = universe.rng(address, RandomStream::Air);
    let properties = kind.properties();
    rng.chance(properties.air_chance).then(|| rng.range(properties.pressure.clone()))
}

impl Rings {
    /// The edges of the rings, in body radii. Rings start above a low orbit, and end far inside the
    /// first moon's orbit.
    const INNER: Range<f64> = 1.45..1.65;
    const OUTER: Range<f64> = 2.15..2.6;

    fn generate(
        universe: &Universe,
        address: Address,
        kind: BodyKind,
        radius: f64,
    ) -> Option<Self> {
        let chance = if address.is_moon() { 0.0 } else { kind.properties().ring_chance };
        let mut rng = universe.rng(address, RandomStream::Rings);
        rng.chance(chance).then(|| Self {
            inner: radius * rng.range(Self::INNER),
            outer: radius * rng.range(Self::OUTER),
        })
    }
}
