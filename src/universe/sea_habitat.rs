//! Where sea life lives, as functions of the depth of the sea and of the ground under it.

use glam::Vec3A;

use super::{Body, Ground, ScatterGrid, ScatterPoint, Site};
use crate::math::smoothstep;

const MIN_SWIMMER_DEPTH_M: f32 = 11.0;

pub(crate) fn coral_grid(body: &Body) -> ScatterGrid {
    ScatterGrid { seed: body.scatter_seed.wrapping_add(3), cell_m: 4.5 }
}

/// The corals at some points of [`coral_grid`].
pub(crate) fn corals_at(body: &Body, points: &[ScatterPoint]) -> Vec<Site> {
    const SHARE: f32 = 0.9;
    let mut sites = body.sites(points);
    sites.retain_mut(|site| site.hash.unit() < SHARE * reef_density(site.depth_m, &site.ground));
    sites
}

/// The chance of coral at a site, in `0..=1`. Reefs grow in patches in the sunlit shallows.
pub(super) fn reef_density(depth_m: f32, ground: &Ground<f32, Vec3A>) -> f32 {
    let below_the_waves = smoothstep(3.0, 6.0, depth_m);
    let sunlit = smoothstep(70.0, 40.0, depth_m);
    let in_a_patch = smoothstep(-0.8, 0.0, ground.grain);
    below_the_waves * sunlit * in_a_patch
}

/// The chance of kelp at a site, in `0..=1`. It grows a little deeper than coral, and thinly on a
/// reef.
pub(crate) fn kelp_density(depth_m: f32, ground: &Ground<f32, Vec3A>) -> f32 {
    const CROWDED_OUT_BY_REEF: f32 = 0.7;
    let has_headroom = smoothstep(6.0, 10.0, depth_m);
    let sunlit = smoothstep(80.0, 50.0, depth_m);
    has_headroom * sunlit * (1.0 - CROWDED_OUT_BY_REEF * reef_density(depth_m, ground))
}

/// Whether the sea is deep enough for swimmers.
pub(crate) fn suits_swimmers(depth_m: f32) -> bool {
    depth_m >= MIN_SWIMMER_DEPTH_M
}

/// Whether a sea of this depth has both reefs and swimmers, so that a diver is sure to find life.
pub(crate) fn is_rich_in_life(depth_m: f32) -> bool {
    /// Reefs are sparse below this depth.
    const MAX_DEPTH_M: f32 = 60.0;
    suits_swimmers(depth_m) && depth_m < MAX_DEPTH_M
}
