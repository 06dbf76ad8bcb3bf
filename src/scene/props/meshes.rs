//! The meshes of rocks and plants, each about one unit in size. Plants have their foot at the origin,
//! and rocks and coral are centred on it.

use std::sync::Arc;

use glam::Vec3A;

use crate::raster::Mesh;
use crate::scene::world::PlantShape;
use crate::universe::{CellHash, Octaves, Rng};

/// The number of different meshes of rock, and of coral. Each prop is also turned, stretched and
/// tinted.
const VARIANTS: u16 = 8;
const KELP_JOINTS: usize = 9;

pub(super) struct PropMeshes {
    pub(super) rocks: MeshVariants,
    pub(super) corals: MeshVariants,
    conifer: Arc<Mesh>,
    parasol: Arc<Mesh>,
    spire: Arc<Mesh>,
    /// The primitives that creatures are built from.
    pub(super) sphere: Mesh,
    pub(super) coarse_sphere: Mesh,
    kelp: Mesh,
    noise: Octaves<4>,
}

/// Variants of a displaced icosphere, at each level of detail.
pub(super) struct MeshVariants([Vec<Arc<Mesh>>; 3]);

impl MeshVariants {
    /// A random variant, with the detail that a radius of so many pixels needs.
    pub(super) fn pick(&self, pixels: f32, hash: &mut CellHash) -> Arc<Mesh> {
        const FINER_FROM_PIXELS: [f32; 2] = [3.0, 7.5];
        let variants = &self.0[FINER_FROM_PIXELS.iter().filter(|&&least| pixels > least).count()];
        Arc::clone(&variants[hash.bits() as usize % variants.len()])
    }
}

impl PropMeshes {
    pub(super) fn new() -> Self {
        /// The weights of the noise's octaves: low frequencies for a rock, high ones for coral.
        const ROCK_WEIGHTS: [f32; 2] = [0.42, 0.14];
        const CORAL_WEIGHTS: [f32; 4] = [0.15, 0.28, 0.62, 0.15];
        const FREQUENCIES: [f32; 4] = [0.55, 1.2, 2.3, 4.4];
        /// Variants sample the noise this far apart, so that they are unrelated.
        const VARIANT_SPACING: f32 = 7.0;
        let noise = Octaves::new(FREQUENCIES, &mut Rng::from_seed(0));
        let displaced = |splits: u32, weights: &[f32]| {
            let sphere = Mesh::icosphere(splits);
            let variant = |n: u16| {
                let radius = |point: Vec3A| {
                    1.0 + noise.value(point + f32::from(n) * VARIANT_SPACING, weights)
                };
                Arc::new(sphere.warped(|point| point * radius(point)).smoothed())
            };
            (0..VARIANTS).map(variant).collect()
        };
        Self {
            rocks: MeshVariants([0, 1, 2].map(|splits| displaced(splits, &ROCK_WEIGHTS))),
            corals: MeshVariants([0, 1, 2].map(|splits| displaced(splits, &CORAL_WEIGHTS))),
            conifer: Arc::new(lathe(5, &[(0.0, 0.0), (0.3, 0.14), (0.0, 1.1)]).smoothed()),
            parasol: Arc::new(lathe(5, &[(0.07, 0.0), (0.04, 0.6), (0.42, 0.6), (0.0, 0.85)])),
            spire: Arc::new(
                lathe(4, &[(0.2, -0.1), (0.13, 0.8), (0.0, 1.2)])
                    .warped(|p| p + Vec3A::X * (0.25 * p.y)),
            ),
            sphere: Mesh::icosphere(1),
            coarse_sphere: Mesh::icosphere(0),
            kelp: lathe(3, &std::array::from_fn::<_, KELP_JOINTS, _>(kelp_profile)),
            noise,
        }
    }

    pub(super) fn plant(&self, shape: PlantShape) -> Arc<Mesh> {
        Arc::clone(match shape {
            PlantShape::Conifer => &self.conifer,
            PlantShape::Parasol => &self.parasol,
            PlantShape::Spire => &self.spire,
        })
    }

    /// A strand of kelp, bent by noise that travels up it as `phase` grows.
    pub(super) fn swayed_kelp(&self, phase: f32) -> Mesh {
        const SWAY: f32 = 0.2;
        const CELLS_PER_STRAND: f32 = 1.6;
        /// The two level axes sample the noise this far apart, so that they bend independently.
        const AXIS_SPACING: f32 = 5.0;
        let noise = |joint: usize, side: f32| {
            self.noise.value(
                Vec3A::new(phase, kelp_profile(joint).1 * CELLS_PER_STRAND - phase, side),
                &[SWAY],
            )
        };
        let bends: [Vec3A; KELP_JOINTS] = std::array::from_fn(|joint| {
            Vec3A::new(noise(joint, 0.0), 0.0, noise(joint, AXIS_SPACING))
        });
        let sway = |point: Vec3A| {
            point + bends[(point.y * (KELP_JOINTS - 1) as f32 + 0.5) as usize] * point.y.sqrt()
        };
        self.kelp.warped(sway).smoothed()
    }
}

/// The radius and the height of one joint of a strand of kelp. Every other joint swells into a
/// blade.
fn kelp_profile(joint: usize) -> (f32, f32) {
    const BLADE_RADIUS: f32 = 0.055;
    const STEM_RADIUS: f32 = 0.018;
    (
        if joint % 2 == 1 { BLADE_RADIUS } else { STEM_RADIUS },
        joint as f32 / (KELP_JOINTS - 1) as f32,
    )
}

/// The solid that a profile of `(radius, height)` points, from the bottom up, sweeps about Y.
fn lathe(sides: u16, profile: &[(f32, f32)]) -> Mesh {
    let joint = |&(radius, height): &(f32, f32)| (Vec3A::Y * height, radius);
    Mesh::tube(sides, &profile.iter().map(joint).collect::<Vec<_>>())
}
