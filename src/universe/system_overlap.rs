//! Keeps overlapping systems from colliding, by ending each system at its first obstructed orbit
//! slot.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use super::orbit_slots::{MAX_SLOT_RADIUS_M, OrbitSlot, candidate_slots};
use super::{Sector, Star, Universe};

/// The slots of two stars that are further apart than this cannot meet.
const MAX_OVERLAP_DISTANCE_M: f64 = 2.6 * MAX_SLOT_RADIUS_M;

/// A slot stays this many star radii away from a neighbouring star. The tides from that star are
/// then no stronger than those on any innermost planet.
const STAR_CLEARANCE: f64 = 12.0;

/// The number of points that are tested around a slot. Half their spacing is added to the required
/// clearance, so that no contact between them is missed.
const SAMPLES: u32 = 96;

/// Returns the star's slots up to the first one that comes near a neighbouring star, or that meets
/// a slot of a system with priority.
///
/// Of two sectors, the one further along X, then Y, then Z has priority. It claims all of its
/// candidate slots, so the answer needs no recursion and does not depend on which sector loads
/// first.
pub(super) fn clear_slots(universe: &Universe, sector: Sector, star: Star) -> Vec<OrbitSlot> {
    let mut ours = candidate_slots(universe, sector, star);
    for other in sector.cube(1).filter(|&other| other != sector) {
        let Some(neighbour) = universe.star(other) else { continue };
        let step = sector.metres_to(other);
        let separation = step + neighbour.position - star.position;
        if separation.length() > MAX_OVERLAP_DISTANCE_M {
            continue;
        }
        let neighbour_has_priority = step.to_array() > [0.0; 3];
        let theirs = if neighbour_has_priority {
            candidate_slots(universe, other, neighbour)
        } else {
            Vec::new()
        };
        let is_clear = |slot: &&OrbitSlot| {
            slot.gap_to(separation) > STAR_CLEARANCE * neighbour.radius
                && theirs.iter().all(|their| slot.avoids(their, separation))
        };
        ours.truncate(ours.iter().take_while(is_clear).count());
    }
    ours
}

impl OrbitSlot {
    /// The distance from the slot's edge to a point given relative to the slot's star. It is
    /// negative inside the slot.
    fn gap_to(&self, point: DVec3) -> f64 {
        let local = self.plane.inverse() * point;
        libm::hypot(libm::hypot(local.x, local.z) - self.radius, local.y) - self.half_width
    }

    /// Whether this slot stays clear of `other`, whose star is at `separation` from this slot's
    /// star.
    fn avoids(&self, other: &Self, separation: DVec3) -> bool {
        let step = TAU / f64::from(SAMPLES);
        let margin = self.half_width + self.radius * step / 2.0;
        (0..SAMPLES).all(|sample| {
            let rotation = self.plane * DQuat::from_rotation_y(step * f64::from(sample));
            other.gap_to(rotation * DVec3::X * self.radius - separation) > margin
        })
    }
}
