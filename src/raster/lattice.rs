//! Coarse shading, for the parts of a large picture whose light changes slowly: sky, haze, calm sea and near ground.
//!
//! A block of 8x8 pixels that shows one face is first shaded at a lattice of sixteen of them, which is one batch. Each quarter
//! of the block has nine of those in or beside it. If they lie nearly on straight lines, the quarter is interpolated from them.

use wide::f32x4;

use super::fragments::{Radiance, TILE_SIDE};
use crate::math::simd::{F32x16, LANES, Vec3x16};

pub(super) const BLOCK_SIDE: usize = 2 * TILE_SIDE;
/// The rows and the columns of a block that the lattice has.
pub(super) const LATTICE: [usize; 4] = [0, 2, 5, 7];
/// In a smaller picture, one pixel may be the whole of something, and could fall between the lattice's.
pub(super) const MIN_PIXELS: usize = 30_000;
/// How far a display tone may be from the line between its neighbours. A parabola follows most of such a bend.
const TOLERANCE: f32 = 12.0 / 255.0;

/// For each quarter, the weights of its nine lattice points in each of its pixels.
static WEIGHTS: [[F32x16; 9]; 4] = [weights(0), weights(1), weights(2), weights(3)];

/// The radiance at the lattice's pixels, in row-major order.
pub(super) struct Lattice {
    channels: [F32x16; 4],
    /// A bit for each quarter, which is set if the light there is not smooth.
    rough_quarters: u32,
}

impl Lattice {
    /// `gain` is what tone mapping will multiply the light by.
    #[inline(always)]
    pub(super) fn new(Radiance { light, transmittance }: Radiance, gain: f32) -> Self {
        let (channels, mut bends) = ([light.x, light.y, light.z, transmittance], f32x4::ZERO);
        for (index, &channel) in channels.iter().enumerate() {
            let tones = if index < 3 { (channel * gain).at_least(0.0).sqrt() } else { channel };
            bends = bends.fast_max(bend_by_quarter(bytemuck::cast(tones.0)));
        }
        Self { channels, rough_quarters: bends.simd_gt(f32x4::splat(TOLERANCE)).to_bitmask() }
    }

    /// The radiance of a quarter of the block, if it is smooth. They are numbered in row-major order.
    #[inline(always)]
    pub(super) fn interpolate(&self, quarter: usize) -> Option<Radiance> {
        if self.rough_quarters >> quarter & 1 != 0 {
            return None;
        }
        // A loop over the channels would be vectorised across them, with slow gathers.
        let [red, green, blue, transmittance] = &self.channels;
        Some(Radiance {
            light: Vec3x16 {
                x: spread(red, quarter),
                y: spread(green, quarter),
                z: spread(blue, quarter),
            },
            transmittance: spread(transmittance, quarter).at_least(0.0),
        })
    }
}

/// One channel of the lattice, interpolated to the pixels of a quarter.
#[inline(always)]
fn spread(channel: &F32x16, quarter: usize) -> F32x16 {
    let (first, mut sum) = (quarter / 2 * 4 + quarter % 2, F32x16::ZERO);
    for (weights, step) in WEIGHTS[quarter].iter().zip([0, 1, 2, 4, 5, 6, 8, 9, 10]) {
        sum = sum + *weights * channel.lane((first + step) % LANES);
    }
    sum
}

/// For each quarter, the furthest that a value in it is from the line between its neighbours in a row or a column.
#[inline(always)]
fn bend_by_quarter(rows: [f32x4; 4]) -> f32x4 {
    let [upper, lower] = inner_bends(rows).map(f32x4::to_array);
    let [left, right] = inner_bends(f32x4::transpose(rows)).map(f32x4::to_array);
    let of_lines = |first: usize| {
        let along_columns = [upper[first], upper[first + 2], lower[first], lower[first + 2]];
        let along_rows = [left[first], right[first], left[first + 2], right[first + 2]];
        f32x4::from_array(along_columns).fast_max(f32x4::from_array(along_rows))
    };
    of_lines(0).fast_max(of_lines(1))
}

/// The bends at the second and third of the lattice's lines.
#[inline(always)]
fn inner_bends([a, b, c, d]: [f32x4; 4]) -> [f32x4; 2] {
    const FRACTION: f32 = (LATTICE[1] - LATTICE[0]) as f32 / (LATTICE[2] - LATTICE[0]) as f32;
    [(a + (c - a) * FRACTION - b).abs(), (d + (b - d) * FRACTION - c).abs()]
}

const fn weights(quarter: usize) -> [F32x16; 9] {
    let (mut weights, mut index) = ([F32x16::ZERO; 9], 0);
    while index < 9 * LANES {
        let (point, lane) = (index / LANES, index % LANES);
        weights[point].0[lane] = parabola_weight(quarter % 2, point % 3, lane % TILE_SIDE)
            * parabola_weight(quarter / 2, point / 3, lane / TILE_SIDE);
        index += 1;
    }
    weights
}

/// Lagrange's weight for one of the three lines of the lattice that serve a half of the block, at one of that half's pixels.
const fn parabola_weight(half: usize, line: usize, pixel: usize) -> f32 {
    let (x, own) = ((half * TILE_SIDE + pixel) as f32, LATTICE[half + line] as f32);
    let (a, b) = (LATTICE[half + (line + 1) % 3] as f32, LATTICE[half + (line + 2) % 3] as f32);
    (x - a) * (x - b) / ((own - a) * (own - b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::simd::gather;

    fn lattice_of(light: impl Fn(f32, f32) -> f32) -> Lattice {
        let light = gather(|lane| light(LATTICE[lane % 4] as f32, LATTICE[lane / 4] as f32));
        Lattice::new(Radiance::opaque(light.into()), 1.0)
    }

    #[test]
    fn a_gentle_curve_is_reproduced_and_only_the_quarters_at_an_edge_are_refused() {
        let curve = |x: f32, y: f32| 0.3 + 0.01 * x - 0.02 * y + 3e-4 * x * y - 2e-4 * x * x;
        let with_corner = lattice_of(|x, y| if x + y > 13.0 { 1.0 } else { curve(x, y) });
        for (column, row) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let light = lattice_of(curve).interpolate(2 * row + column).unwrap().light.y;
            let exact =
                gather(|lane| curve((4 * column + lane % 4) as f32, (4 * row + lane / 4) as f32));
            assert!(!((light - exact).abs() - 1e-5).any());
            assert_eq!(
                with_corner.interpolate(2 * row + column).is_none(),
                (column, row) == (1, 1)
            );
        }
    }
}
