//! Remembers what stands around the eye, so that the ground under it is not looked up in every frame.

use std::sync::Arc;

use glam::IVec3;

use super::PropList;
use crate::scene::cache::Cache;
use crate::universe::{Address, ScatterGrid, ScatterPoint};

/// The eye's place is rounded to a multiple of this many cells.
const STEP_CELLS: f32 = 3.0;

/// The key has the eye's rounded place, and the bits of the picture's range factor.
pub(super) struct SiteCache<T>(Cache<(Address, IVec3, u32), Arc<[T]>, 1>);

impl<T> Default for SiteCache<T> {
    fn default() -> Self {
        Self(Cache::default())
    }
}

impl<T> SiteCache<T> {
    /// What `find` makes of the points of a grid that may be in range, from near to far. `range_of` gives a point's
    /// own range, which is at most `range_m`.
    pub(super) fn around_eye(
        &mut self,
        list: &PropList,
        grid: ScatterGrid,
        range_m: f32,
        range_of: impl Fn(&ScatterPoint) -> f32,
        find: impl FnOnce(&[ScatterPoint]) -> Vec<T>,
    ) -> Arc<[T]> {
        let (body, step_m) = (list.globe.body, STEP_CELLS * grid.cell_m);
        if list.altitude_m > 2.0 * range_m {
            return Arc::default();
        }
        let place = (list.globe.eye.normalize() * (body.radius as f32 / step_m)).round().as_ivec3();
        self.0.get_or_insert_with((body.address, place, list.range_factor().to_bits()), || {
            let centre = place.as_vec3a().normalize();
            let mut points = grid.points(body.radius, centre, range_m + step_m);
            points.retain(|point| {
                point.up.distance(centre) * (body.radius as f32) < range_of(point) + step_m
            });
            points.sort_by_cached_key(|point| point.up.distance_squared(centre).to_bits());
            find(&points).into()
        })
    }
}
