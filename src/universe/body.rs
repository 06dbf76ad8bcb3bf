//! A star, planet or moon: its size, mass, spin, air and rings.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DQuat, DVec3};

use super::orbit::Orbit;
use super::{Address, Kind, MAX_RELIEF, Stream, Terrain, Universe};
use crate::curve::ease64;
use crate::lanes::{LANES, Wide, Wide3};

/// `mu / radius³` in s⁻², which is density in other units: a rocky world of 5 km pulls 5 m/s².
const ROCK_DENSITY: Range<f64> = 1.0e-3..1.2e-3;
const GAS_DENSITY: f64 = 5e-4;

/// Radii, in metres.
const PLANET_RADII: Range<f64> = 3e3..10e3;
const GIANT_RADII: Range<f64> = 14e3..24e3;
const MOON_RADII: Range<f64> = 1.2e3..2.8e3;

/// Seconds for one turn: long beside a low orbit, so that the ground moves gently.
const DAY: Range<f64> = 1500.0..4200.0;
const MAX_OBLIQUITY: f64 = 0.5;

/// In radii: where air has thinned to exactly nothing, and the low orbit above that.
const AIR_TOP: f64 = 1.25;
const GIANT_AIR_TOP: f64 = 1.1;
const LOW_ORBIT: f64 = 1.4;

/// The fraction of its reach within which a body pulls in full.
const FULL_GRIP: f64 = 0.7;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Body {
    pub(crate) address: Address,
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// Metres to sea level, or to the mean ground.
    pub(crate) radius: f64,
    /// The gravitational parameter, in m³/s².
    pub(crate) mu: f64,
    /// Metres beyond which it pulls nothing. The reaches of sibling bodies never overlap.
    pub(crate) reach: f64,
    /// About its parent. A star, or a starless world, stands still.
    pub(crate) orbit: Option<Orbit>,
    /// Air pressure at the radius, where 1 is a temperate world's; `None` in a vacuum.
    pub(crate) pressure: Option<f64>,
    pub(crate) rings: Option<Rings>,
    /// `None` where nothing is solid.
    pub(crate) terrain: Option<Terrain>,
    /// Turns Y to the north pole.
    pub(super) tilt: DQuat,
    /// Radians a second about the pole.
    pub(super) spin_rate: f64,
}

/// A flat ring system over the equator. Radii are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rings {
    pub(crate) inner: f64,
    pub(crate) outer: f64,
}

impl Body {
    /// A planet or a moon whose pole leans from the Y axis of `plane`, not yet set in an orbit.
    pub(super) fn world(universe: &Universe, address: Address, kind: Kind, plane: DQuat) -> Self {
        let dice = |stream| universe.dice(address, stream);
        let mut size = dice(Stream::Size);
        let (radius, density) = match kind {
            Kind::GasGiant => (size.range(GIANT_RADII), GAS_DENSITY),
            _ if address.is_moon() => (size.range(MOON_RADII), size.range(ROCK_DENSITY)),
            _ => (size.range(PLANET_RADII), size.range(ROCK_DENSITY)),
        };
        let mut spin = dice(Stream::Spin);
        Self {
            address,
            name: universe.generated_name(address),
            kind,
            radius,
            mu: density * radius * radius * radius,
            reach: 0.0,
            orbit: None,
            pressure: pressure(universe, address, kind),
            rings: Rings::generate(universe, address, kind, radius),
            terrain: (kind != Kind::GasGiant)
                .then(|| Terrain::generate(kind, radius, &mut dice(Stream::Terrain))),
            tilt: plane * spin.tilt(MAX_OBLIQUITY),
            spin_rate: TAU / spin.range(DAY),
        }
    }

    pub(super) fn star(universe: &Universe, address: Address, radius: f64, plane: DQuat) -> Self {
        Self {
            address,
            name: universe.generated_name(address),
            kind: Kind::Star,
            radius,
            mu: GAS_DENSITY * radius * radius * radius,
            reach: 0.0,
            orbit: None,
            pressure: None,
            rings: None,
            terrain: None,
            tilt: plane,
            spin_rate: 0.0,
        }
    }

    /// Turns the body's own axes, in which its ground stands still, into the sector's.
    pub(crate) fn rotation(&self, time: f64) -> DQuat {
        self.tilt * DQuat::from_rotation_y(self.spin_rate * time)
    }

    pub(crate) fn pole(&self) -> DVec3 {
        self.tilt * DVec3::Y
    }

    pub(crate) fn angular_velocity(&self) -> DVec3 {
        self.pole() * self.spin_rate
    }

    /// The axis about which a low orbit is steadiest: that of the body's own orbit.
    pub(crate) fn orbital_axis(&self) -> DVec3 {
        self.orbit.as_ref().map_or_else(|| self.pole(), Orbit::normal)
    }

    /// How fully the body holds something `distance` from its centre: 1 nearby, 0 beyond its reach.
    pub(crate) fn grip(&self, distance: f64) -> f64 {
        ease64(self.reach, self.reach * FULL_GRIP, distance)
    }

    /// In m/s², at its radius.
    pub(crate) fn gravity(&self) -> f64 {
        self.mu / (self.radius * self.radius)
    }

    pub(crate) fn is_solid(&self) -> bool {
        self.terrain.is_some()
    }

    /// The distance from the centre that no part of the surface exceeds.
    pub(crate) fn summit(&self) -> f64 {
        self.radius * if self.is_solid() { 1.0 + f64::from(MAX_RELIEF) } else { 1.0 }
    }

    /// The distance from the centre to the ground or sea bed, along `up` in the body's own axes.
    pub(crate) fn ground_radius(&self, up: DVec3) -> f64 {
        let height =
            self.terrain.as_ref().map_or(0.0, |terrain| terrain.ground_under(up.as_vec3a()).height);
        self.radius * (1.0 + f64::from(height))
    }

    /// The same along several directions, for the price of one.
    pub(crate) fn ground_radii(&self, ups: [DVec3; LANES]) -> [f64; LANES] {
        let spots = Wide3::gather(|lane| ups[lane].as_vec3a());
        let heights = self
            .terrain
            .as_ref()
            .map_or(Wide::ZERO, |terrain| terrain.ground(&spots, Wide::ZERO).height);
        heights.0.map(|height| self.radius * (1.0 + f64::from(height)))
    }

    pub(crate) fn low_orbit(&self) -> f64 {
        self.radius * LOW_ORBIT
    }

    /// The distance from the centre at which the air ends.
    pub(crate) fn air_top(&self) -> f64 {
        self.radius * if self.is_solid() { AIR_TOP } else { GIANT_AIR_TOP }
    }

    /// The distance from the centre beyond which a ship meets neither air nor ground.
    pub(crate) fn ceiling(&self) -> f64 {
        if self.pressure.is_some() { self.air_top() } else { self.summit() }
    }

    /// The density of the air `distance` from the centre, where 1 is a temperate world's at sea
    /// level. It falls as a fourth power to exactly nothing at the top, so the air has no edge.
    pub(crate) fn air_density(&self, distance: f64) -> f64 {
        let Some(pressure) = self.pressure else { return 0.0 };
        let top = self.air_top() * self.air_top();
        let depth = ((top - distance * distance) / (top - self.radius * self.radius)).max(0.0);
        pressure * (depth * depth) * (depth * depth)
    }

    /// The radius within which the body outweighs the tides of a parent of `parent_mu`.
    pub(super) fn hill_radius(&self, parent_mu: f64, distance: f64) -> f64 {
        distance * libm::cbrt(self.mu / (3.0 * parent_mu))
    }
}

fn pressure(universe: &Universe, address: Address, kind: Kind) -> Option<f64> {
    let mut dice = universe.dice(address, Stream::Air);
    dice.chance(kind.air_chance()).then(|| {
        dice.range(match kind {
            Kind::Toxic | Kind::GasGiant => 1.4..2.0,
            Kind::Temperate | Kind::Ocean => 0.85..1.2,
            _ => 0.5..0.9,
        })
    })
}

impl Rings {
    /// In radii. They start above a low orbit, and end far inside the first moon.
    const INNER: Range<f64> = 1.45..1.65;
    const OUTER: Range<f64> = 2.15..2.6;

    fn generate(universe: &Universe, address: Address, kind: Kind, radius: f64) -> Option<Self> {
        let chance = match kind {
            _ if address.is_moon() => 0.0,
            Kind::GasGiant => 0.6,
            Kind::Ice => 0.15,
            _ => 0.06,
        };
        let mut dice = universe.dice(address, Stream::Rings);
        dice.chance(chance).then(|| Self {
            inner: radius * dice.range(Self::INNER),
            outer: radius * dice.range(Self::OUTER),
        })
    }
}
