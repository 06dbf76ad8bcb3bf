//! Generates the contents of one sector: a star with its planets, moons and belt, a starless
//! world, or a dead star.

use std::ops::Range;

use glam::{DQuat, DVec3};

use super::orbit::{MAX_ECCENTRICITY, Orbit};
use super::orbit_slots::{MAX_INCLINATION, MAX_TILT, OrbitSlot, ecliptic};
use super::system_overlap::clear_slots;
use super::{
    Address, Belt, Body, BodyKind, RandomStream, Rng, SECTOR_SIZE, Sector, Star, Station, Universe,
    Wonder,
};

/// The distance from a star at which its gravity has faded to zero. Every planet lies where the
/// gravity is still at full strength.
const STAR_REACH_M: f64 = 1.4e7;

/// The distance from a star to the middle of its habitable zone, in star radii.
const TEMPERATE_DISTANCE: f64 = 32.0;

const BELT_CHANCE: f64 = 0.4;

/// The radius of the first moon's orbit, in planet radii.
const FIRST_MOON_DISTANCE: Range<f64> = 8.0..11.0;
/// The ratio of each moon's orbital radius to that of the moon inside it.
const MOON_SPACING: Range<f64> = 1.55..1.9;
/// The largest radius of a moon's orbit, as a fraction of the planet's reach.
const MAX_MOON_DISTANCE: f64 = 0.39;
/// The largest reach of a moon, as a fraction of its distance from the planet. This keeps the
/// reaches of sibling moons apart.
const MAX_MOON_REACH: f64 = 0.2;
/// A moon forms only if its low orbit lies within this fraction of its reach.
const STABLE_ORBIT_LIMIT: f64 = 0.3;

/// The probability that a sector without a star holds a starless world.
const STARLESS_CHANCE: f64 = 0.004;
const STARLESS_REACH_M: f64 = 2e6;
/// The part of a sector where a starless world may lie, as fractions of the sector's width. No
/// neighbouring star reaches this far.
const STARLESS_ZONE: Range<f64> = 0.33..0.67;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct System {
    pub(crate) sector: Sector,
    /// The position of the primary, which stands still, in metres from the sector's corner.
    pub(crate) centre: DVec3,
    /// The primary comes first, then the planets from the innermost outward, each followed by its
    /// moons.
    pub(crate) bodies: Vec<Body>,
    pub(crate) belt: Option<Belt>,
    pub(crate) wonder: Option<Wonder>,
    pub(crate) stations: Vec<Station>,
}

impl System {
    pub(super) fn generate(universe: &Universe, sector: Sector) -> Self {
        let mut system = Self {
            sector,
            centre: DVec3::ZERO,
            bodies: Vec::new(),
            belt: None,
            wonder: None,
            stations: Vec::new(),
        };
        match universe.star(sector) {
            Some(star) => system.add_star(universe, star),
            None => system.maybe_add_starless_world(universe),
        }
        system.wonder = Wonder::generate(universe, &system);
        if let Some((remnant, centre)) =
            system.bodies.is_empty().then(|| super::remnant::generate(universe, sector)).flatten()
        {
            (system.bodies, system.centre) = (vec![remnant], centre);
        }
        system
    }

    pub(crate) fn star(&self) -> Option<&Body> {
        self.bodies.first().filter(|body| body.kind == BodyKind::Star)
    }

    /// A black hole or a pulsar is the only body of its system.
    pub(crate) fn remnant(&self) -> Option<&Body> {
        self.bodies.first().filter(|body| body.kind.is_remnant())
    }

    /// The star and the worlds, without any remnant.
    pub(crate) fn ordinary_bodies(&self) -> &[Body] {
        if self.remnant().is_some() { &[] } else { &self.bodies }
    }

    pub(crate) fn body(&self, address: Address) -> Option<&Body> {
        self.bodies.iter().find(|body| body.address == address)
    }

    /// The station that orbits a planet.
    pub(crate) fn station(&self, planet: Address) -> Option<&Station> {
        self.stations.iter().find(|station| station.world == planet)
    }

    fn add_star(&mut self, universe: &Universe, star: Star) {
        let address = Address::star(self.sector);
        let sun = Body::star(universe, address, star.radius, ecliptic(universe, self.sector));
        let star_mu = sun.mu;
        self.centre = star.position;
        self.bodies.push(Body { reach: STAR_REACH_M, ..sun });

        let mut rng = universe.rng(address, RandomStream::Belt);
        let belt_slot = rng.chance(BELT_CHANCE).then(|| 2 + rng.below(3));
        let mut planets = 0;
        for (index, slot) in clear_slots(universe, self.sector, star).into_iter().enumerate() {
            if belt_slot == Some(index) {
                self.belt = Some(Belt::new(slot, star_mu, rng.bits()));
            } else {
                planets += 1;
                let distance_ratio = TEMPERATE_DISTANCE * star.radius / slot.radius;
                let address = Address::planet(self.sector, planets);
                self.add_planet(universe, address, slot, star_mu, distance_ratio * distance_ratio);
            }
        }
    }

    fn add_planet(
        &mut self,
        universe: &Universe,
        address: Address,
        slot: OrbitSlot,
        star_mu: f64,
        insolation: f64,
    ) {
        let kind = BodyKind::of_planet(insolation, &mut universe.rng(address, RandomStream::Kind));
        let mut planet = Body::world(universe, address, kind, slot.plane);
        let mut rng = universe.rng(address, RandomStream::Orbit);
        let eccentricity = rng.range(0.0..MAX_ECCENTRICITY);
        let orbit = Orbit::new(star_mu, slot.radius, eccentricity, slot.plane, rng.angle());
        let spare_width = slot.half_width - slot.radius * eccentricity;
        planet.reach = planet.hill_radius(star_mu, orbit.periapsis()).min(spare_width);
        planet.orbit = Some(orbit);
        let moons = generate_moons(universe, &planet, slot.plane, insolation);
        self.stations.extend(Station::generate(universe, &planet));
        self.bodies.push(planet);
        self.bodies.extend(moons);
    }

    fn maybe_add_starless_world(&mut self, universe: &Universe) {
        let address = Address::planet(self.sector, 1);
        if let Some(mut rng) = starless_world_rng(universe, self.sector) {
            self.centre = rng.in_cube(STARLESS_ZONE) * SECTOR_SIZE;
            let kind = rng.pick(&[BodyKind::Ice, BodyKind::Barren, BodyKind::Lava]);
            let world = Body::world(universe, address, kind, rng.tilt(MAX_TILT));
            self.bodies.push(Body { reach: STARLESS_REACH_M, ..world });
        }
    }
}

/// Returns the generator that places a starless sector's world, or `None` if the sector has no
/// world.
pub(super) fn starless_world_rng(universe: &Universe, sector: Sector) -> Option<Rng> {
    let mut rng = universe.rng(Address::planet(sector, 1), RandomStream::Starless);
    rng.chance(STARLESS_CHANCE).then_some(rng)
}

/// Generates a planet's moons: a random number of them, cut short where there is no room for a
/// stable orbit.
fn generate_moons(universe: &Universe, planet: &Body, plane: DQuat, insolation: f64) -> Vec<Body> {
    let mut rng = universe.rng(planet.address, RandomStream::Moons);
    let wanted = rng.weighted(planet.kind.properties().moon_counts);
    let mut distance = planet.radius * rng.range(FIRST_MOON_DISTANCE);
    let mut moons = Vec::new();
    for moon in (1..).take(wanted) {
        let address = Address { moon, ..planet.address };
        let kind = BodyKind::of_moon(insolation, &mut universe.rng(address, RandomStream::Kind));
        let mut moon = Body::world(universe, address, kind, plane);
        moon.reach = moon.hill_radius(planet.mu, distance).min(distance * MAX_MOON_REACH);
        if distance > planet.reach * MAX_MOON_DISTANCE
            || moon.low_orbit() > moon.reach * STABLE_ORBIT_LIMIT
        {
            break;
        }
        let mut orbit_rng = universe.rng(address, RandomStream::Orbit);
        let plane = plane * orbit_rng.tilt(MAX_INCLINATION);
        moon.orbit = Some(Orbit::new(planet.mu, distance, 0.0, plane, orbit_rng.angle()));
        moons.push(moon);
        distance *= rng.range(MOON_SPACING);
    }
    moons
}
