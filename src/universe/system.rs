//! The contents of one sector: a star, the lanes around it, and what rides in each.

use std::ops::Range;

use glam::{DQuat, DVec3};

use super::orbit::{MAX_ECCENTRICITY, Orbit};
use super::overlap::clear_lanes;
use super::{Address, Belt, Body, Dice, Kind, SECTOR_SIZE, Sector, Star, Stream, Universe, Wonder};

/// Metres from a star at which its pull has faded out. Every planet is held in full.
const STAR_REACH: f64 = 1.4e7;

/// The first lane in star radii; then, in metres, the first gap and the outermost lane.
const FIRST_LANE: Range<f64> = 12.0..15.0;
const FIRST_GAP: Range<f64> = 4.0e5..6.5e5;
pub(super) const LAST_LANE: f64 = 8e6;
/// How much wider each gap is than the last.
const WIDENING: Range<f64> = 1.2..1.55;
/// The share of the gap inside it that a lane claims on either side, its eccentricity included.
const LANE_SHARE: f64 = 0.38;

/// Radians: how far a system's plane leans, and an orbit from that plane.
const MAX_TILT: f64 = 1.2;
const MAX_INCLINATION: f64 = 0.04;

/// The habitable zone, in star radii.
const TEMPERATE_DISTANCE: f64 = 32.0;

const BELT_CHANCE: f64 = 0.4;

/// The first moon in planet radii; the ratio to the next; the last as a share of the planet's reach.
const FIRST_MOON: Range<f64> = 8.0..11.0;
const MOON_SPACING: Range<f64> = 1.55..1.9;
const LAST_MOON: f64 = 0.39;
/// The most of its distance from the planet that a moon may reach, which keeps siblings apart.
const MOON_SHARE: f64 = 0.2;
/// A moon forms only if its low orbit lies within this share of its reach.
const STEADY_ORBIT: f64 = 0.3;

const STARLESS_CHANCE: f64 = 0.004;
const STARLESS_REACH: f64 = 2e6;
/// The part of a sector where a starless world may lie: beyond the reach of any neighbour.
const STARLESS_ZONE: Range<f64> = 0.33..0.67;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct System {
    pub(crate) sector: Sector,
    /// Metres from the sector's corner to the first body, which stands still.
    pub(crate) centre: DVec3,
    /// The star first, then the planets outward, each followed by its moons.
    pub(crate) bodies: Vec<Body>,
    pub(crate) belt: Option<Belt>,
    pub(crate) wonder: Option<Wonder>,
}

/// The ring of space around a star that one planet or belt keeps to itself.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub(super) radius: f64,
    pub(super) half_width: f64,
    /// Turns Y to the lane's axis.
    pub(super) plane: DQuat,
}

impl System {
    pub(super) fn generate(universe: &Universe, sector: Sector) -> Self {
        let mut system =
            Self { sector, centre: DVec3::ZERO, bodies: Vec::new(), belt: None, wonder: None };
        match universe.star(sector) {
            Some(star) => system.kindle(universe, star),
            None => system.maybe_add_starless_world(universe),
        }
        Self { wonder: Wonder::generate(universe, &system), ..system }
    }

    pub(crate) fn star(&self) -> Option<&Body> {
        self.bodies.first().filter(|body| body.kind == Kind::Star)
    }

    pub(crate) fn body(&self, address: Address) -> Option<&Body> {
        self.bodies.iter().find(|body| body.address == address)
    }

    fn kindle(&mut self, universe: &Universe, star: Star) {
        let address = Address::star(self.sector);
        let sun = Body::star(universe, address, star.radius, ecliptic(universe, self.sector));
        let star_mu = sun.mu;
        self.centre = star.position;
        self.bodies.push(Body { reach: STAR_REACH, ..sun });

        let mut dice = universe.dice(address, Stream::Belt);
        let belt_lane = dice.chance(BELT_CHANCE).then(|| 2 + dice.below(3));
        let mut planets = 0;
        for (index, lane) in clear_lanes(universe, self.sector, star).into_iter().enumerate() {
            if belt_lane == Some(index) {
                self.belt = Some(Belt::new(lane, star_mu, dice.bits()));
            } else {
                planets += 1;
                let temperate = TEMPERATE_DISTANCE * star.radius / lane.radius;
                let address = Address::planet(self.sector, planets);
                self.add_planet(universe, address, lane, star_mu, temperate * temperate);
            }
        }
    }

    fn add_planet(
        &mut self,
        universe: &Universe,
        address: Address,
        lane: Lane,
        star_mu: f64,
        warmth: f64,
    ) {
        let kind = Kind::of_planet(warmth, &mut universe.dice(address, Stream::Kind));
        let mut planet = Body::world(universe, address, kind, lane.plane);
        let mut dice = universe.dice(address, Stream::Orbit);
        let eccentricity = dice.range(0.0..MAX_ECCENTRICITY);
        let orbit = Orbit::new(star_mu, lane.radius, eccentricity, lane.plane, dice.angle());
        let room = lane.half_width - lane.radius * eccentricity;
        planet.reach = planet.hill_radius(star_mu, orbit.periapsis()).min(room);
        planet.orbit = Some(orbit);
        let moons = moons(universe, &planet, lane.plane, warmth);
        self.bodies.push(planet);
        self.bodies.extend(moons);
    }

    fn maybe_add_starless_world(&mut self, universe: &Universe) {
        let address = Address::planet(self.sector, 1);
        if let Some(mut dice) = starless_dice(universe, self.sector) {
            self.centre = dice.in_cube(STARLESS_ZONE) * SECTOR_SIZE;
            let kind = dice.pick(&[Kind::Ice, Kind::Barren, Kind::Lava]);
            let world = Body::world(universe, address, kind, dice.tilt(MAX_TILT));
            self.bodies.push(Body { reach: STARLESS_REACH, ..world });
        }
    }
}

/// The dice of a starless sector's world, if it has one.
pub(super) fn starless_dice(universe: &Universe, sector: Sector) -> Option<Dice> {
    let mut dice = universe.dice(Address::planet(sector, 1), Stream::Starless);
    dice.chance(STARLESS_CHANCE).then_some(dice)
}

fn ecliptic(universe: &Universe, sector: Sector) -> DQuat {
    universe.dice(Address::star(sector), Stream::Plane).tilt(MAX_TILT)
}

/// The lanes that a star would have if it had no neighbours, innermost first.
pub(super) fn lanes(universe: &Universe, sector: Sector, star: Star) -> Vec<Lane> {
    let ecliptic = ecliptic(universe, sector);
    let mut dice = universe.dice(Address::star(sector), Stream::Lanes);
    let most = 3 + dice.below(6);
    let mut radius = star.radius * dice.range(FIRST_LANE);
    let mut gap = dice.range(FIRST_GAP) / WIDENING.start;
    let mut lanes = Vec::new();
    while lanes.len() < most && radius <= LAST_LANE {
        let plane = ecliptic * dice.tilt(MAX_INCLINATION);
        lanes.push(Lane { radius, half_width: gap * LANE_SHARE, plane });
        gap *= dice.range(WIDENING);
        radius += gap;
    }
    lanes
}

/// As many moons as the planet wants and has steady room for.
fn moons(universe: &Universe, planet: &Body, plane: DQuat, warmth: f64) -> Vec<Body> {
    let mut dice = universe.dice(planet.address, Stream::Moons);
    let wanted = match planet.kind {
        Kind::GasGiant => 1 + dice.below(3),
        _ => dice.weighted(&[(0, 3.0), (1, 5.0), (2, 2.0)]),
    };
    let mut distance = planet.radius * dice.range(FIRST_MOON);
    let mut moons = Vec::new();
    for moon in (1..).take(wanted) {
        let address = Address { moon, ..planet.address };
        let kind = Kind::of_moon(warmth, &mut universe.dice(address, Stream::Kind));
        let mut moon = Body::world(universe, address, kind, plane);
        moon.reach = moon.hill_radius(planet.mu, distance).min(distance * MOON_SHARE);
        if distance > planet.reach * LAST_MOON || moon.low_orbit() > moon.reach * STEADY_ORBIT {
            break;
        }
        let mut orbit = universe.dice(address, Stream::Orbit);
        let plane = plane * orbit.tilt(MAX_INCLINATION);
        moon.orbit = Some(Orbit::new(planet.mu, distance, 0.0, plane, orbit.angle()));
        moons.push(moon);
        distance *= dice.range(MOON_SPACING);
    }
    moons
}
