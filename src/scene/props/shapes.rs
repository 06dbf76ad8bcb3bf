//! The meshes of rocks and plants, each about one unit in size with its foot at the origin.

use std::sync::Arc;

use glam::Vec3A;

use crate::raster::Mesh;
use crate::universe::{CellHash, Dice, Octaves};

/// How many different rocks, and corals, there are. Each is also turned, stretched and tinted.
const VARIANTS: u16 = 8;
/// Of a strand of kelp.
const JOINTS: usize = 9;

pub(super) struct Shapes {
    pub(super) rocks: Lumps,
    pub(super) corals: Lumps,
    pub(super) conifer: Arc<Mesh>,
    pub(super) parasol: Arc<Mesh>,
    pub(super) spire: Arc<Mesh>,
    /// The primitives that creatures are built from.
    pub(super) ball: Mesh,
    pub(super) nugget: Mesh,
    kelp: Mesh,
    noise: Octaves<4>,
}

/// Variants of a displaced icosphere, at each level of detail.
pub(super) struct Lumps([Vec<Arc<Mesh>>; 3]);

impl Lumps {
    /// One variant, as fine as a radius of so many pixels calls for.
    pub(super) fn pick(&self, pixels: f32, hash: &mut CellHash) -> Arc<Mesh> {
        const FINER_FROM: [f32; 2] = [3.0, 7.5];
        let variants = &self.0[FINER_FROM.iter().filter(|&&least| pixels > least).count()];
        Arc::clone(&variants[hash.bits() as usize % variants.len()])
    }
}

impl Shapes {
    pub(super) fn new() -> Self {
        /// The weights of the noise's octaves: low frequencies for a rock, high ones for coral.
        const LUMPS: [f32; 2] = [0.42, 0.14];
        const POLYPS: [f32; 4] = [0.15, 0.28, 0.62, 0.15];
        let noise = Octaves::new([0.55, 1.2, 2.3, 4.4], &mut Dice::loose(0));
        let displaced = |splits: u32, weights: &[f32]| {
            let ball = Mesh::icosphere(splits);
            let variant = |n: u16| {
                let swell = |point: Vec3A| 1.0 + noise.value(point + f32::from(n) * 7.0, weights);
                Arc::new(ball.warped(|point| point * swell(point)).smoothed())
            };
            (0..VARIANTS).map(variant).collect()
        };
        Self {
            rocks: Lumps([0, 1, 2].map(|splits| displaced(splits, &LUMPS))),
            corals: Lumps([0, 1, 2].map(|splits| displaced(splits, &POLYPS))),
            conifer: Arc::new(lathe(5, &[(0.0, 0.0), (0.3, 0.14), (0.0, 1.1)]).smoothed()),
            parasol: Arc::new(lathe(5, &[(0.07, 0.0), (0.04, 0.6), (0.42, 0.6), (0.0, 0.85)])),
            spire: Arc::new(
                lathe(4, &[(0.2, -0.1), (0.13, 0.8), (0.0, 1.2)])
                    .warped(|p| p + Vec3A::X * (0.25 * p.y)),
            ),
            ball: Mesh::icosphere(1),
            nugget: Mesh::icosphere(0),
            kelp: lathe(3, &std::array::from_fn::<_, JOINTS, _>(frond)),
            noise,
        }
    }

    /// A strand bent by noise that travels up it as `phase` grows.
    pub(super) fn swayed_kelp(&self, phase: f32) -> Mesh {
        const SWAY: f32 = 0.2;
        let noise = |joint: usize, side: f32| {
            self.noise.value(Vec3A::new(phase, frond(joint).1 * 1.6 - phase, side), &[SWAY])
        };
        let bends: [Vec3A; JOINTS] =
            std::array::from_fn(|joint| Vec3A::new(noise(joint, 0.0), 0.0, noise(joint, 5.0)));
        let sway = |point: Vec3A| {
            point + bends[(point.y * (JOINTS - 1) as f32 + 0.5) as usize] * point.y.sqrt()
        };
        self.kelp.warped(sway).smoothed()
    }
}

/// A strand of kelp swells into a blade at every other joint.
fn frond(joint: usize) -> (f32, f32) {
    (if joint % 2 == 1 { 0.055 } else { 0.018 }, joint as f32 / (JOINTS - 1) as f32)
}

/// The solid that a profile of `(radius, height)` points, from the bottom up, sweeps about Y.
fn lathe(sides: u16, profile: &[(f32, f32)]) -> Mesh {
    let joint = |&(radius, height): &(f32, f32)| (Vec3A::Y * height, radius);
    Mesh::tube(sides, &profile.iter().map(joint).collect::<Vec<_>>())
}
