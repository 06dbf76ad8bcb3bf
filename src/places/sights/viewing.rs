//! What every search for a view needs: how far to look, where the light comes from, and which candidate wins.

use glam::DVec3;

use crate::universe::{BodyState, Neighbourhood};

/// The search gives up this many sectors from the origin. It nearly always ends within a few.
pub(in crate::places) const SEARCH_RADIUS: i64 = 40;

/// The unit vector from a body to its star. For a star or a starless world, it is any vector in the
/// plane of the equator.
pub(in crate::places) fn sunward(neighbourhood: &Neighbourhood, world: &BodyState) -> DVec3 {
    let star = neighbourhood
        .system_in(world.body.address.sector)
        .map_or(world.position, |placed| placed.centre);
    (star - world.position).normalize_or(world.body.pole().any_orthonormal_vector())
}

/// The candidate with the highest score.
pub(in crate::places) fn best<T>(scored: impl Iterator<Item = (f64, T)>) -> Option<T> {
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
