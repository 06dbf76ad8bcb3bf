//! Keeps overlapping systems from colliding: a system ends at its first lane that is not clear.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use super::system::{LAST_LANE, Lane, lanes};
use super::{Sector, Star, Universe};

/// Metres between stars beyond which their lanes cannot meet.
const TOO_FAR: f64 = 2.6 * LAST_LANE;

/// A lane keeps this many of its radii from a foreign star, whose tides are then no worse than
/// those that any innermost planet bears.
const STAR_BERTH: f64 = 12.0;

/// Points tried around a lane. The gap between them is counted against it, so none is missed.
const SAMPLES: u32 = 96;

/// The star's lanes up to the first that meets a neighbouring star, or a lane that outranks it.
///
/// Of two sectors the one further along X, then Y, then Z outranks the other. It claims every lane
/// that it might have, so the answer needs no recursion and is the same whichever loads first.
pub(super) fn clear_lanes(universe: &Universe, sector: Sector, star: Star) -> Vec<Lane> {
    let mut ours = lanes(universe, sector, star);
    for other in sector.cube(1).filter(|&other| other != sector) {
        let Some(rival) = universe.star(other) else { continue };
        let step = sector.metres_to(other);
        let apart = step + rival.position - star.position;
        if apart.length() > TOO_FAR {
            continue;
        }
        let outranked = step.to_array() > [0.0; 3];
        let theirs = if outranked { lanes(universe, other, rival) } else { Vec::new() };
        let clear = |lane: &&Lane| {
            lane.gap_to(apart) > STAR_BERTH * rival.radius
                && theirs.iter().all(|their| lane.avoids(their, apart))
        };
        ours.truncate(ours.iter().take_while(clear).count());
    }
    ours
}

impl Lane {
    /// The distance from the lane's edge to a point given from its star; negative inside.
    fn gap_to(&self, point: DVec3) -> f64 {
        let local = self.plane.inverse() * point;
        libm::hypot(libm::hypot(local.x, local.z) - self.radius, local.y) - self.half_width
    }

    /// Whether this lane stays clear of `other`, whose star is `apart` from ours.
    fn avoids(&self, other: &Self, apart: DVec3) -> bool {
        let step = TAU / f64::from(SAMPLES);
        let margin = self.half_width + self.radius * step / 2.0;
        (0..SAMPLES).all(|sample| {
            let turn = self.plane * DQuat::from_rotation_y(step * f64::from(sample));
            other.gap_to(turn * DVec3::X * self.radius - apart) > margin
        })
    }
}
