//! Lays out the orbit slots of a star: the rings of space that each hold one planet or belt.

use std::ops::Range;

use glam::DQuat;

use super::{Address, RandomStream, Sector, Star, Universe};

/// The radius of the innermost slot, in star radii.
const FIRST_SLOT_RADIUS: Range<f64> = 12.0..15.0;
/// The approximate distance from the innermost slot to the next.
const FIRST_GAP_M: Range<f64> = 4.0e5..6.5e5;
pub(super) const MAX_SLOT_RADIUS_M: f64 = 8e6;
/// The ratio of each gap between slots to the gap inside it.
const GAP_GROWTH: Range<f64> = 1.2..1.55;
/// A slot's half width, as a fraction of the gap inside it. The orbit's eccentricity must fit
/// within that width.
const HALF_WIDTH_FRACTION: f64 = 0.38;

/// The largest tilt of a system's plane, in radians.
pub(super) const MAX_TILT: f64 = 1.2;
/// The largest tilt of an orbit from its parent's plane, in radians.
pub(super) const MAX_INCLINATION: f64 = 0.04;

/// The ring of space around a star that is reserved for one planet or belt. Lengths are in metres.
#[derive(Clone, Copy)]
pub(super) struct OrbitSlot {
    pub(super) radius: f64,
    pub(super) half_width: f64,
    /// Rotates Y to the axis of the ring.
    pub(super) plane: DQuat,
}

/// The slots that a star would have if it had no neighbours, innermost first.
pub(super) fn candidate_slots(universe: &Universe, sector: Sector, star: Star) -> Vec<OrbitSlot> {
    let ecliptic = ecliptic(universe, sector);
    let mut rng = universe.rng(Address::star(sector), RandomStream::OrbitSlots);
    let max_slots = 3 + rng.below(6);
    let mut radius = star.radius * rng.range(FIRST_SLOT_RADIUS);
    let mut gap = rng.range(FIRST_GAP_M) / GAP_GROWTH.start;
    let mut slots = Vec::new();
    while slots.len() < max_slots && radius <= MAX_SLOT_RADIUS_M {
        let plane = ecliptic * rng.tilt(MAX_INCLINATION);
        slots.push(OrbitSlot { radius, half_width: gap * HALF_WIDTH_FRACTION, plane });
        gap *= rng.range(GAP_GROWTH);
        radius += gap;
    }
    slots
}

/// The rotation that takes Y to the axis of a system's mean orbital plane.
pub(super) fn ecliptic(universe: &Universe, sector: Sector) -> DQuat {
    universe.rng(Address::star(sector), RandomStream::Plane).tilt(MAX_TILT)
}
