//! Where sea life lives, as functions of the depth of the sea and of the ground under it.

use glam::Vec3A;

use crate::curve::ease;
use crate::universe::Ground;

/// The chance of coral at a site, in `0..=1`. Reefs grow in patches in the sunlit shallows.
pub(super) fn reef_density(depth_m: f32, ground: &Ground<f32, Vec3A>) -> f32 {
    let below_the_waves = ease(3.0, 6.0, depth_m);
    let sunlit = ease(70.0, 40.0, depth_m);
    let in_a_patch = ease(-0.8, 0.0, ground.grain);
    below_the_waves * sunlit * in_a_patch
}

/// The chance of kelp at a site, in `0..=1`. It grows a little deeper than coral, and thinly on a
/// reef.
pub(super) fn kelp_density(depth_m: f32, ground: &Ground<f32, Vec3A>) -> f32 {
    const CROWDED_OUT_BY_REEF: f32 = 0.7;
    let has_headroom = ease(6.0, 10.0, depth_m);
    let sunlit = ease(80.0, 50.0, depth_m);
    has_headroom * sunlit * (1.0 - CROWDED_OUT_BY_REEF * reef_density(depth_m, ground))
}

/// Whether the sea is deep enough for sharks and turtles.
pub(super) fn suits_swimmers(depth_m: f32) -> bool {
    const MIN_DEPTH_M: f32 = 11.0;
    depth_m >= MIN_DEPTH_M
}
