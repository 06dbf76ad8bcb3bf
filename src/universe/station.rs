//! Stations, which orbit some planets.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{DQuat, DVec3};

use super::name_generator::generate_name;
use super::orbit::Orbit;
use super::solid::Gap;
use super::{Address, Body, BodyKind, BodyState, RandomStream, StationShape, Universe};

/// The chance that a solid planet has a station. An ocean world without rings always has one, because a
/// new game starts at such a world.
const STATION_CHANCE: f64 = 0.3;
/// The radius of the orbit, in the planet's radii. It lies between a low orbit and that of a new game, or
/// else outside the rings.
const ORBIT_RADII: Range<f64> = 1.6..1.74;
const RINGED_ORBIT_RADII: Range<f64> = 2.9..3.1;
/// The largest angle between the orbit and the planet's own, in radians.
const MAX_INCLINATION: f64 = 0.3;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Station {
    /// The planet that it orbits. No planet has two stations.
    pub(crate) world: Address,
    pub(crate) name: String,
    pub(crate) orbit: Orbit,
    /// The angle in radians below the horizontal at which a ship flies in. It puts the planet's edge behind
    /// the station.
    approach_dip: f64,
    shape_seed: u32,
    /// It is built when it is first needed, because most stations are never visited.
    shape: OnceLock<StationShape>,
}

/// A station's position and motion at one instant, in a neighbourhood's coordinates.
#[derive(Clone, Copy)]
pub(crate) struct StationState<'a> {
    pub(crate) station: &'a Station,
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) acceleration: DVec3,
    /// Turns the station's axes into the sector's. Its port faces along Z.
    pub(crate) axes: DQuat,
    /// It keeps one side to its planet, so it turns once in each orbit. In radians a second.
    pub(crate) angular_velocity: DVec3,
    /// How far its rotor has turned about Z, in radians.
    rotor_angle: f64,
}

impl Station {
    /// No part of any station is further than this from its centre.
    pub(crate) const BOUND_M: f64 = 135.0;

    pub(super) fn generate(universe: &Universe, planet: &Body) -> Option<Self> {
        let mut rng = universe.rng(planet.address, RandomStream::Station);
        let is_certain = planet.kind == BodyKind::Ocean && planet.rings.is_none();
        if !(rng.chance(STATION_CHANCE) || is_certain) || !planet.is_solid() {
            return None;
        }
        let radii =
            rng.range(if planet.rings.is_some() { RINGED_ORBIT_RADII } else { ORBIT_RADII });
        let plane =
            DQuat::from_rotation_arc(DVec3::Y, planet.orbital_axis()) * rng.tilt(MAX_INCLINATION);
        Some(Self {
            world: planet.address,
            orbit: Orbit::new(planet.mu, planet.radius * radii, 0.0, plane, rng.angle()),
            approach_dip: libm::acos(1.0 / radii),
            shape_seed: rng.bits(),
            name: format!("Port {}", generate_name(&mut rng)),
            shape: OnceLock::new(),
        })
    }

    pub(crate) fn shape(&self) -> &StationShape {
        self.shape.get_or_init(|| StationShape::generate(self.shape_seed))
    }

    pub(crate) fn state(&self, planet: &BodyState, time: f64) -> StationState<'_> {
        let relative = self.orbit.at(time);
        let (up, ahead) = (relative.position.normalize(), relative.velocity.normalize());
        let level = DQuat::from_rotation_axes(ahead.cross(up), up, -ahead);
        StationState {
            station: self,
            position: planet.position + relative.position,
            velocity: planet.velocity + relative.velocity,
            acceleration: planet.acceleration + relative.acceleration,
            axes: (level * DQuat::from_rotation_x(-self.approach_dip)).normalize(),
            angular_velocity: up.cross(relative.velocity) / self.orbit.semi_major_axis,
            rotor_angle: (self.shape().rotor_rate * time) % std::f64::consts::TAU,
        }
    }
}

impl StationState<'_> {
    /// The velocity of a point that moves and turns with the station.
    pub(crate) fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.velocity + self.angular_velocity.cross(point - self.position)
    }

    /// Turns the rotor's axes into the sector's.
    pub(crate) fn rotor_axes(&self) -> DQuat {
        self.axes * DQuat::from_rotation_z(self.rotor_angle)
    }

    /// How a point lies to each solid, in metres and the sector's axes.
    pub(crate) fn gaps_to(&self, point: DVec3) -> impl Iterator<Item = Gap> {
        let shape = self.station.shape();
        let sections = [(self.axes, &shape.frame), (self.rotor_axes(), &shape.rotor)];
        sections.into_iter().flat_map(move |(axes, section)| {
            let local = (axes.inverse() * (point - self.position)).as_vec3a();
            section.solids.iter().map(move |solid| {
                let gap = solid.gap_to(local);
                Gap { normal: axes.as_quat() * gap.normal, ..gap }
            })
        })
    }
}
