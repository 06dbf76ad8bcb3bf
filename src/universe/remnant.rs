//! Black holes and pulsars. Space is divided into cubic blocks, each of which has one if the sector that it picks is in a void.

use std::ops::Range;

use glam::{DVec3, I64Vec3};

use super::{Address, Body, BodyKind, RandomStream, Rng, SECTOR_SIZE, Sector, Universe};

/// The side of a block, in sectors.
const BLOCK: i64 = 8;
/// A remnant is this far from the middle of its sector, in sectors. No star reaches there, and its own gravity does not reach
/// the middle, where a flight in an empty sector starts.
const OFF_CENTRE: Range<f64> = 0.1..0.16;
const REACH_M: f64 = 2e6;
/// In m/s². No thruster holds a ship up within four radii.
const SURFACE_GRAVITY: Range<f64> = 170.0..210.0;
const HORIZON_RADII_M: Range<f64> = 3.2e3..5e3;
const PULSAR_RADII_M: Range<f64> = 1.8e3..2.4e3;

/// The remnant of a sector that has nothing else in it, and its position from the sector's corner.
pub(super) fn generate(universe: &Universe, sector: Sector) -> Option<(Body, DVec3)> {
    let (chosen, kind, mut rng) = candidate(universe, block_of(sector));
    if chosen != sector || !universe.is_void(sector) {
        return None;
    }
    let radius =
        rng.range(if kind == BodyKind::BlackHole { HORIZON_RADII_M } else { PULSAR_RADII_M });
    let body = Body {
        kind,
        mu: rng.range(SURFACE_GRAVITY) * radius * radius,
        reach: REACH_M,
        ..Body::star(universe, Address::star(sector), radius, rng.tilt(1.2))
    };
    Some((body, (rng.direction() * rng.range(OFF_CENTRE) + 0.5) * SECTOR_SIZE))
}

impl Universe {
    /// The sector of the remnant of a kind that is nearest to `from`, among the first blocks outward that have any.
    pub(crate) fn nearest_remnant(&self, kind: BodyKind, from: Sector) -> Option<Sector> {
        const MAX_BLOCKS: i64 = 24;
        let within = |blocks| {
            let candidates = block_of(from).cube(blocks).map(|block| candidate(self, block));
            let sectors =
                candidates.filter(|candidate| candidate.1 == kind).map(|(sector, ..)| sector);
            let real = sectors
                .filter(|&sector| self.is_void(sector) && self.system(sector).remnant().is_some());
            real.min_by_key(|&sector| from.metres_to(sector).length() as u64)
        };
        [2, 5, 10, MAX_BLOCKS].into_iter().find_map(within)
    }
}

fn block_of(sector: Sector) -> Sector {
    Sector(sector.0.div_euclid(I64Vec3::splat(BLOCK)))
}

/// The sector and the kind that a block picks, and the generator that goes on to make the remnant.
fn candidate(universe: &Universe, block: Sector) -> (Sector, BodyKind, Rng) {
    let mut rng = universe.rng(Address::star(block), RandomStream::Remnant);
    let within = I64Vec3::from_array([(); 3].map(|()| rng.below(BLOCK as usize) as i64));
    let sector = Sector(block.0.wrapping_mul(I64Vec3::splat(BLOCK))).offset(within);
    (sector, rng.pick(&[BodyKind::BlackHole, BodyKind::Pulsar]), rng)
}
