//! The procedural universe: what exists and where, as a pure function of the seed and an address.
//! This module knows nothing of ships or rendering.
//!
//! Everything here is computed with `libm` and exactly rounded arithmetic, so that a seed gives the
//! same bodies on every machine. The files in `tests/pins` pin them.

mod address;
mod asteroid_belt;
mod body;
mod body_kind;
mod body_state;
mod boulders;
mod climate;
mod composition;
mod course;
mod dual;
mod fauna;
mod flora;
mod landmark_shape;
mod name_generator;
mod neighbourhood;
mod orbit;
mod orbit_slots;
mod pieces;
mod port;
mod random;
mod remnant;
mod scatter;
pub(crate) mod sea_habitat;
mod sight_lines;
mod signal_source;
mod simplex;
mod solid;
mod station;
mod station_shape;
mod summit;
mod survey;
mod system;
mod system_overlap;
mod terrain;
mod trail;
mod vents;
mod voids;
mod wonder;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::DVec3;

pub(crate) use address::{Address, AddressError, SECTOR_SIZE, Sector};
pub(crate) use asteroid_belt::{Asteroid, Belt, Mineral};
pub(crate) use body::{Body, Rings};
pub(crate) use body_kind::BodyKind;
pub(crate) use body_state::{BeltState, BodyState};
pub(crate) use boulders::Boulder;
pub(crate) use climate::Climate;
pub(crate) use composition::{Composition, Viewing};
pub(crate) use course::{Course, CourseId, CourseKind, Gate};
pub(crate) use fauna::{Animal, Locomotion};
pub(crate) use flora::{Flora, Habitat, Plant, PlantForm, PlantSpecies};
pub(crate) use landmark_shape::landmark_pieces;
pub(crate) use neighbourhood::{Neighbourhood, PlacedSystem};
pub(crate) use pieces::{Parts, Piece, Substance};
pub(crate) use port::{Port, PortId};
pub(crate) use random::{CellHash, RandomStream, Rng};
pub(crate) use scatter::{ScatterGrid, ScatterPoint, Site};
pub(crate) use sight_lines::SightLines;
pub(crate) use signal_source::{Challenge, ShownSite, SignalSource};
pub(crate) use simplex::Octaves;
pub(crate) use solid::Solid;
pub(crate) use station::{Station, StationState};
pub(crate) use station_shape::{Section, StationShape};
pub(crate) use survey::{Find, GroundVantage, Survey, Thing};
pub(crate) use system::System;
pub(crate) use terrain::{Ground, MAX_RELIEF, Terrain};
pub(crate) use trail::Trail;
pub(crate) use vents::{VentKind, Vents};
use voids::Voids;
pub(crate) use wonder::{Landmark, Wonder, WonderKind};

/// Stars keep this fraction of a sector's width away from its faces, so that no two ever touch.
const STAR_MARGIN: f64 = 0.01;

/// The radii of the smallest and the largest star, in metres.
pub(crate) const STAR_RADII: std::ops::Range<f64> = 60e3..120e3;

/// The endless universe of one seed.
#[derive(Clone)]
pub(crate) struct Universe {
    seed: u64,
    voids: Voids,
    names: Arc<GivenNames>,
    /// It is laid when it is first needed.
    trail: Arc<OnceLock<Trail>>,
}

/// The names that pilots have given to bodies, which replace the generated names.
pub(crate) type GivenNames = HashMap<Address, String>;

/// The part of a star that is visible from other sectors. This is much cheaper to generate than the
/// star's [`System`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Star {
    /// The star's position in metres from the corner of its sector.
    pub(crate) position: DVec3,
    pub(crate) radius: f64,
}

impl Universe {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, voids: Voids::new(seed), names: Arc::default(), trail: Arc::default() }
    }

    /// Returns the same universe with a different set of pilot-given names.
    pub(crate) fn renamed(&self, names: Arc<GivenNames>) -> Self {
        Self { names, ..self.clone() }
    }

    pub(crate) fn generated_name(&self, body: Address) -> String {
        name_generator::generate_name(&mut self.rng(body, RandomStream::Name))
    }

    /// The name that a pilot has given to a body, or else its generated one.
    pub(crate) fn name_of(&self, body: Address) -> String {
        self.names.get(&body).cloned().unwrap_or_else(|| self.generated_name(body))
    }

    /// The name of a world's plant or animal with this number.
    pub(crate) fn species_name(&self, world: Address, number: usize) -> String {
        let mut rng = self.rng(world, RandomStream::SpeciesNames);
        (0..number).for_each(|_| drop(name_generator::generate_name(&mut rng)));
        name_generator::generate_name(&mut rng)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    /// Returns the sector's star, if it has one.
    pub(crate) fn star(&self, sector: Sector) -> Option<Star> {
        let mut rng = self.rng(Address::star(sector), RandomStream::Star);
        (rng.unit() < self.voids.star_chance(sector)).then(|| Star {
            position: rng.in_cube(STAR_MARGIN..1.0 - STAR_MARGIN) * SECTOR_SIZE,
            radius: rng.range(STAR_RADII),
        })
    }

    /// Generates everything that belongs to the sector.
    pub(crate) fn system(&self, sector: Sector) -> System {
        let mut system = System::generate(self, sector);
        for body in &mut system.bodies {
            if let Some(name) = self.names.get(&body.address) {
                body.name.clone_from(name);
            }
        }
        system
    }

    /// Returns the sector's wonder, if it has one. On average this is much faster than generating
    /// the sector's system.
    pub(crate) fn wonder(&self, sector: Sector) -> Option<Wonder> {
        Wonder::is_possible(self, sector).then(|| self.system(sector).wonder)?
    }

    /// The nearest sector to `from` that has a wonder of this kind, within so many sectors along each axis.
    pub(crate) fn nearest_wonder(
        &self,
        kind: WonderKind,
        from: Sector,
        radius: i64,
    ) -> Option<Sector> {
        from.outward(radius).find(|&sector| {
            Wonder::may_be(kind, self, sector)
                && self.wonder(sector).is_some_and(|wonder| wonder.kind() == kind)
        })
    }

    pub(crate) fn trail(&self) -> &Trail {
        self.trail.get_or_init(|| Trail::generate(self))
    }

    /// The probability that this sector has a star. It varies smoothly from sector to sector.
    pub(crate) fn star_chance(&self, sector: Sector) -> f64 {
        self.voids.star_chance(sector)
    }

    /// Whether the sector lies in a void, rather than merely lacking a star.
    pub(crate) fn is_void(&self, sector: Sector) -> bool {
        self.voids.star_chance(sector) == 0.0
    }

    /// Returns the random number generator that decides one property of the body at `address`.
    pub(crate) fn rng(&self, address: Address, stream: RandomStream) -> Rng {
        Rng::new(self.seed, address, stream)
    }
}

#[cfg(test)]
mod tests;
