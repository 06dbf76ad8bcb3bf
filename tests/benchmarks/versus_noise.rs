//! Times our simplex noise beside the `noise` crate's.

use std::hint::black_box;
use std::time::Instant;

use noise::{Fbm, MultiFractal, NoiseFn, Simplex};

use crate::math::simd::{F32x16, LANES};
use crate::universe::{Octaves, Rng};

#[test]
#[ignore = "a measurement"]
fn speed_of_noise() {
    const POINTS: u32 = 20_000;
    let time = |sample: &dyn Fn(f32) -> f32| {
        let started = Instant::now();
        black_box((0..POINTS).map(|point| sample(point as f32 * 0.01)).sum::<f32>());
        (started.elapsed() / POINTS).as_nanos()
    };
    let (ours, theirs) =
        (Octaves::new([1.0; 16], &mut Rng::from_seed(0)), Fbm::<Simplex>::new(0).set_octaves(16));
    let ours = time(&|x| {
        ours.weighted_sum(&glam::vec3a(x, 0.3, 0.7).into(), F32x16::ZERO, &[1.0; 16])
            .value
            .0
            .iter()
            .sum()
    }) / LANES as u128;
    let theirs = time(&|x| theirs.get([x.into(), 0.3, 0.7]) as f32);
    println!(
        "Sixteen octaves of simplex noise at a point: {ours} ns with gradients; the `noise` crate, {theirs} ns without."
    );
}
