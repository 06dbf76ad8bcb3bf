//! Lumpy spheres of about unit radius, which serve as rocks, ice and clouds.

use std::sync::{Arc, LazyLock};

use glam::Vec3A;

use crate::raster::Mesh;
use crate::universe::{CellHash, Octaves, Rng};

const VARIANTS: usize = 8;

/// One of a few shapes, at a level of detail from 0 to 2.
pub(super) fn rock(detail: usize, hash: &mut CellHash) -> Arc<Mesh> {
    static ROCKS: LazyLock<Variants> =
        LazyLock::new(|| variants(|noise, point| 1.0 + noise.value(point, &[0.42, 0.14])));
    Arc::clone(&ROCKS[detail][hash.bits() as usize % VARIANTS])
}

/// A shape that is covered in round bulges, like a cumulus cloud.
pub(super) fn billow(detail: usize, hash: &mut CellHash) -> Arc<Mesh> {
    static BILLOWS: LazyLock<Variants> = LazyLock::new(|| {
        variants(|noise, point| 0.85 + 0.38 * noise.value(point, &[0.0, 1.0]).abs())
    });
    Arc::clone(&BILLOWS[detail][hash.bits() as usize % VARIANTS])
}

type Variants = [[Arc<Mesh>; VARIANTS]; 3];

fn variants(radius: impl Fn(&Octaves<2>, Vec3A) -> f32) -> Variants {
    /// Variants sample the noise this far apart, so that they are unrelated.
    const SPACING: f32 = 7.0;
    let noise = Octaves::new([0.55, 1.0], &mut Rng::from_seed(0));
    [0, 1, 2].map(Mesh::icosphere).map(|sphere| {
        std::array::from_fn(|variant| {
            Arc::new(
                sphere
                    .warped(|point| point * radius(&noise, point + variant as f32 * SPACING))
                    .smoothed(),
            )
        })
    })
}
