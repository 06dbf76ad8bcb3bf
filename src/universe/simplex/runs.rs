//! Samples four coarse octaves in about the time of one, for pictures only.
//!
//! Four lanes in a row usually hold neighbouring pixels, and a coarse octave is nearly flat across such a run.
//! It is therefore sampled once, at the run's centre, and extended along its gradient. That frees three lanes of
//! each run for three other octaves. The result is close to the true noise, but a flight must never depend on it.

use super::{FADE, Octaves, simplex};
use crate::math::simd::{F32x16, LANES, Vec3x16, gather, simd_dispatch};
use crate::universe::dual::Dual;

const RUN_LANES: usize = 4;

/// Sixteen points, as four runs.
pub(in crate::universe) struct Runs {
    /// Each lane has the centre of its run, and the way from there to its own point.
    centres: Vec3x16,
    offsets: Vec3x16,
    footprint: F32x16,
}

/// Four octaves at the centres of the runs. The lanes of each run hold one octave each.
pub(in crate::universe) struct RunSamples(Dual);

impl Runs {
    #[inline(always)]
    pub(in crate::universe) fn new(points: &Vec3x16, footprint: F32x16) -> Self {
        let centre = |all: F32x16| (of_each_run(&all, 1) + of_each_run(&all, 2)) * 0.5;
        let centres = Vec3x16 { x: centre(points.x), y: centre(points.y), z: centre(points.z) };
        Self { centres, offsets: *points - centres, footprint }
    }

    /// Samples four octaves, of which the last is the finest. Returns `None` if that one would fade, or if some
    /// point is more than `tolerance` of its lattice cells from the centre of its run.
    pub(in crate::universe) fn sample<const N: usize>(
        &self,
        noise: &Octaves<N>,
        indices: [usize; RUN_LANES],
        tolerance: f32,
    ) -> Option<RunSamples> {
        simd_dispatch!({
            let cell = 1.0 / noise.0[indices[RUN_LANES - 1]].frequency;
            let excess = self.offsets.length_squared() - (tolerance * cell).powi(2);
            if excess.at_least(self.footprint - FADE.start * cell).any() {
                return None;
            }
            let [a, b, c, d] = [
                &noise.0[indices[0]],
                &noise.0[indices[1]],
                &noise.0[indices[2]],
                &noise.0[indices[3]],
            ];
            let in_each_run =
                |values: [f32; RUN_LANES]| -> [f32; LANES] { bytemuck::cast([values; 4]) };
            let shift = |axis: usize| {
                in_each_run([a.shift[axis], b.shift[axis], c.shift[axis], d.shift[axis]])
            };
            let frequencies = in_each_run([a.frequency, b.frequency, c.frequency, d.frequency]);
            let shifts = [shift(0), shift(1), shift(2)];
            let salts: [u32; LANES] = bytemuck::cast([[a.salt, b.salt, c.salt, d.salt]; 4]);
            let (Vec3x16 { x, y, z }, mut samples) = (&self.centres, Dual::default());
            for lane in 0..LANES {
                let frequency = frequencies[lane];
                let coordinate =
                    |along: &F32x16, axis: usize| along.0[lane] * frequency + shifts[axis][lane];
                let [value, x, y, z] =
                    simplex([coordinate(x, 0), coordinate(y, 1), coordinate(z, 2)], salts[lane]);
                samples.value.0[lane] = value;
                samples.gradient.x.0[lane] = x * frequency;
                samples.gradient.y.0[lane] = y * frequency;
                samples.gradient.z.0[lane] = z * frequency;
            }
            Some(RunSamples(samples))
        })
    }

    /// One of the four sampled octaves, at every point.
    #[inline(always)]
    pub(in crate::universe) fn extend(
        &self,
        RunSamples(samples): &RunSamples,
        member: usize,
    ) -> Dual {
        let Vec3x16 { x, y, z } = &samples.gradient;
        let gradient = Vec3x16 {
            x: of_each_run(x, member),
            y: of_each_run(y, member),
            z: of_each_run(z, member),
        };
        Dual { value: of_each_run(&samples.value, member) + gradient.dot(self.offsets), gradient }
    }
}

impl<const N: usize> Octaves<N> {
    /// Nearly [`Self::weighted_sum`], and quicker where the first four octaves are much coarser than a pixel.
    pub(crate) fn pixel_sum(&self, point: &Vec3x16, footprint: F32x16, weights: &[f32]) -> Dual {
        simd_dispatch!({ self.sum_by_runs(point, footprint, weights) })
    }

    /// [`Self::pixel_sum`] without the gradient.
    pub(crate) fn pixel_values(
        &self,
        point: &Vec3x16,
        footprint: F32x16,
        weights: &[f32],
    ) -> F32x16 {
        simd_dispatch!({ self.sum_by_runs(point, footprint, weights).value })
    }

    #[inline(always)]
    fn sum_by_runs(&self, point: &Vec3x16, footprint: F32x16, weights: &[f32]) -> Dual {
        const TOLERANCE_CELLS: f32 = 0.07;
        let (runs, mut sum, mut first) = (Runs::new(point, footprint), Dual::default(), 0);
        if let Some(samples) = runs.sample(self, [0, 1, 2, 3], TOLERANCE_CELLS) {
            for (member, &weight) in (0..RUN_LANES).zip(weights) {
                sum = sum + runs.extend(&samples, member) * weight;
            }
            first = RUN_LANES;
        }
        self.add_octaves(sum, point, footprint, weights, first)
    }
}

/// Gives every lane the value of one member of its run.
#[inline(always)]
fn of_each_run(all: &F32x16, member: usize) -> F32x16 {
    gather(|lane| all.0[lane - lane % RUN_LANES + member % RUN_LANES])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Rng;

    #[test]
    fn a_sum_by_runs_stays_close_to_the_true_one_however_far_apart_the_pixels_are() {
        const WEIGHTS: [f32; 5] = [0.6, 0.42, 0.26, 0.19, 0.14];
        let (mut rng, mut approximated) = (Rng::from_seed(1), 0);
        for _ in 0..2000 {
            let noise = Octaves::new([1.2, 2.5, 5.2, 11.0, 23.0], &mut rng);
            let (first, pitch) = (rng.direction().as_vec3a(), 10_f32.powf(rng.range32(-4.0..-1.0)));
            let step = rng.direction().as_vec3a() * pitch;
            let points = Vec3x16::gather(|lane| first + step * lane as f32);
            let exact = noise.values(&points, pitch.into(), &WEIGHTS);
            let errors = (noise.pixel_values(&points, pitch.into(), &WEIGHTS) - exact).abs();
            assert!(
                errors.0.iter().all(|&error| error < 0.025),
                "{errors:?} at a pitch of {pitch}"
            );
            approximated += u32::from(errors.any());
        }
        assert!(approximated > 500);
    }
}
