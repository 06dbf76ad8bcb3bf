//! Finds the highest ground of a world. Beacons stand there, so the result may never change.

use glam::DVec3;

use super::Body;
use crate::math::simd::LANES;

impl Body {
    /// The direction of a world's highest ground. The highest points of an even grid are each climbed to their summit.
    pub(super) fn tallest_peak(&self) -> DVec3 {
        const GRID_POINTS: usize = 8192;
        const CLIMBS: usize = 24;
        const STEPS: i32 = 24;
        const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
        let with_radii = |ups: [DVec3; LANES]| ups.into_iter().zip(self.ground_radii(ups));
        let on_spiral = |index: usize| {
            let (height, (sine, cosine)) = (
                1.0 - (2 * index + 1) as f64 / GRID_POINTS as f64,
                libm::sincos(GOLDEN_ANGLE * index as f64),
            );
            (DVec3::new(cosine, 0.0, sine) * (1.0 - height * height).sqrt()).with_y(height)
        };
        let mut grid: Vec<(DVec3, f64)> = (0..GRID_POINTS)
            .step_by(LANES)
            .flat_map(|first| with_radii(std::array::from_fn(|lane| on_spiral(first + lane))))
            .collect();
        grid.sort_by(|a, b| b.1.total_cmp(&a.1));
        let climb = |&start: &(DVec3, f64)| {
            (0..STEPS).fold(start, |best, step| {
                let ((east, north), reach) =
                    (best.0.any_orthonormal_pair(), 0.02 * libm::pow(0.8, step.into()));
                let around = std::array::from_fn(|lane| {
                    let (sine, cosine) = libm::sincos(GOLDEN_ANGLE * lane as f64);
                    (best.0 + (east * cosine + north * sine) * reach).normalize()
                });
                with_radii(around)
                    .fold(best, |best, other| if other.1 > best.1 { other } else { best })
            })
        };
        grid[..CLIMBS]
            .iter()
            .map(climb)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(DVec3::Y, |(up, _)| up)
    }
}
