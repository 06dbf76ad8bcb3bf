//! What exists and where: a pure function of the seed and an address. Knows no ship and no picture.
//!
//! Everything here is computed with `libm` and exactly rounded arithmetic, so that a seed gives the
//! same bodies on every machine. `tests/catalogue.txt` pins them.

mod address;
mod belt;
mod body;
mod dice;
mod field;
mod kind;
mod landform;
mod locale;
mod name;
mod orbit;
mod overlap;
mod simplex;
mod system;
mod terrain;
mod voids;
mod wonder;

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

pub(crate) use address::{Address, AddressError, SECTOR_SIZE, Sector};
pub(crate) use belt::{Asteroid, Belt, Mineral};
pub(crate) use body::{Body, Rings};
pub(crate) use dice::{CellHash, Dice, Stream};
pub(crate) use kind::Kind;
pub(crate) use locale::{BeltFix, Fix, Locale, Site};
pub(crate) use simplex::Octaves;
pub(crate) use system::System;
pub(crate) use terrain::{Ground, MAX_RELIEF, Terrain};
use voids::Voids;
pub(crate) use wonder::{Landmark, Marvel, Wonder};

/// Stars keep this fraction of a sector away from its faces, so that no two ever touch.
const STAR_MARGIN: f64 = 0.01;

/// The radii of the smallest and the largest star, in metres.
pub(crate) const STAR_RADII: std::ops::Range<f64> = 60e3..120e3;

/// The endless universe of one seed.
#[derive(Clone)]
pub(crate) struct Universe {
    seed: u64,
    voids: Voids,
    names: Arc<Names>,
}

/// What pilots have called bodies, in place of the names that they were generated with.
pub(crate) type Names = HashMap<Address, String>;

/// The little that can be seen of a star from sectors away, which is cheap to generate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Star {
    /// Metres from its sector's corner.
    pub(crate) position: DVec3,
    pub(crate) radius: f64,
}

impl Universe {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, voids: Voids::new(seed), names: Arc::default() }
    }

    /// The same universe under other names.
    pub(crate) fn renamed(&self, names: Arc<Names>) -> Self {
        Self { names, ..self.clone() }
    }

    pub(crate) fn generated_name(&self, body: Address) -> String {
        name::name(&mut self.dice(body, Stream::Name))
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    /// The sector's star, if it has one.
    pub(crate) fn star(&self, sector: Sector) -> Option<Star> {
        let mut dice = self.dice(Address::star(sector), Stream::Star);
        (dice.unit() < self.voids.star_chance(sector)).then(|| Star {
            position: dice.in_cube(STAR_MARGIN..1.0 - STAR_MARGIN) * SECTOR_SIZE,
            radius: dice.range(STAR_RADII),
        })
    }

    /// Everything that belongs to the sector.
    pub(crate) fn system(&self, sector: Sector) -> System {
        let mut system = System::generate(self, sector);
        for body in &mut system.bodies {
            if let Some(name) = self.names.get(&body.address) {
                body.name.clone_from(name);
            }
        }
        system
    }

    /// The sector's wonder, much sooner than its system would tell.
    pub(crate) fn wonder(&self, sector: Sector) -> Option<Wonder> {
        Wonder::is_possible(self, sector).then(|| self.system(sector).wonder)?
    }

    /// The chance that a sector hereabouts has a star, which varies smoothly.
    pub(crate) fn star_chance(&self, sector: Sector) -> f64 {
        self.voids.star_chance(sector)
    }

    /// Whether the sector lies in a void, rather than merely lacking a star.
    pub(crate) fn is_void(&self, sector: Sector) -> bool {
        self.voids.star_chance(sector) == 0.0
    }

    /// The random stream that decides one property of the body at `address`.
    pub(crate) fn dice(&self, address: Address, stream: Stream) -> Dice {
        Dice::new(self.seed, address, stream)
    }
}

#[cfg(test)]
mod tests;
