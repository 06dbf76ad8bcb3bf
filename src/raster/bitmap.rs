//! A picture of display tones, and the filter that changes its size.

use glam::{IVec2, UVec2};

use super::{Mark, Overlay, Rgb, gamma_encode, map_rows};
use crate::math::simd::{F32x16, LANES, ROUNDING_BIAS, simd_dispatch};

/// A picture is resized in blocks of so many rows that a column of them fills the SIMD lanes.
const BLOCK_ROWS: usize = LANES / 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bitmap {
    pub(crate) size: UVec2,
    /// Gamma-encoded colours in `0..=1`, in row-major order from the top left.
    pub(crate) tones: Vec<Rgb>,
}

impl Bitmap {
    /// The same picture at another size. Each new pixel is the mean over its area of a smooth
    /// reconstruction, so enlarging keeps edges sharp and shrinking does not alias.
    pub(crate) fn resized(&self, size: UVec2) -> Self {
        const BAND_ROWS: usize = 24 * BLOCK_ROWS;
        if size == self.size {
            return self.clone();
        }
        let mut tones = vec![Rgb::ZERO; size.element_product() as usize];
        let down = AxisFilter::new(self.size.y, size.y);
        let across = (size.x != self.size.x).then(|| AxisFilter::new(self.size.x, size.x));
        let (width, count) = (size.x as usize, tones.len());
        let bands = (0..).step_by(BAND_ROWS).zip(tones.chunks_mut(width * BAND_ROWS));
        map_rows(count, bands, |(top, band)| match &across {
            Some(across) => self.resample_both_ways(&down, across, top, band),
            None => simd_dispatch!({
                for (y, row) in (top..).zip(band.chunks_exact_mut(width)) {
                    self.blend_rows(down.taps(y), row);
                    row.iter_mut().for_each(|tone| *tone = tone.max(Rgb::ZERO).min(Rgb::ONE));
                }
            }),
        });
        Self { size, tones }
    }

    /// Changes the size, and returns the tones for the caller to set. Until then they are left over from before.
    pub(super) fn overwrite(&mut self, size: UVec2) -> &mut [Rgb] {
        self.size = size;
        self.tones.resize(size.element_product() as usize, Rgb::ZERO);
        &mut self.tones
    }

    /// The same picture with each pixel repeated as a square of this side.
    pub(crate) fn enlarged(&self, side: u32) -> Self {
        let size = self.size * side;
        let tone =
            |index: u32| self.tones[self.index(UVec2::new(index % size.x, index / size.x) / side)];
        Self { size, tones: (0..size.element_product()).map(tone).collect() }
    }

    /// Draws the overlay's dots on the pixels under them. Markers get a thin dark outline, so that
    /// they show on any background.
    pub(crate) fn draw_overlay(&mut self, overlay: &Overlay) {
        const OUTLINE_BRIGHTNESS: f32 = 0.3;
        // A dot that is smaller than a pixel lights only its share of the pixel.
        let share = (self.size.as_vec2() / overlay.size().as_vec2()).element_product().min(1.0);
        let size = self.size;
        let dots = || {
            overlay
                .dots()
                .iter()
                .map(|&(dot, mark)| ((2 * dot + 1) * size / (2 * overlay.size()), mark))
        };
        for (at, mark) in dots() {
            match mark {
                Mark::Glow(light) => {
                    let tone = self.tone_mut(at);
                    *tone = gamma_encode(*tone * *tone + light * share).min(Rgb::ONE);
                }
                Mark::Marker(_) => {
                    for step in IVec2::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                        let tone = self.tone_mut(at.saturating_add_signed(step).min(size - 1));
                        *tone *= OUTLINE_BRIGHTNESS / tone.max_element().max(OUTLINE_BRIGHTNESS);
                    }
                }
            }
        }
        for (at, mark) in dots() {
            if let Mark::Marker(light) = mark {
                *self.tone_mut(at) = gamma_encode(light);
            }
        }
    }

    /// The red, green and blue levels of each pixel.
    pub(crate) fn to_rgb8(&self) -> Vec<[u8; 3]> {
        const JOB_PIXELS: usize = 1 << 14;
        let mut pixels = vec![[0; 3]; self.tones.len()];
        let jobs = pixels.chunks_mut(JOB_PIXELS).zip(self.tones.chunks(JOB_PIXELS));
        map_rows(self.tones.len(), jobs, |(pixels, tones)| {
            const RUN_PIXELS: usize = 256;
            simd_dispatch!({
                // Two simple loops vectorise, and one that also drops each tone's fourth float does not.
                let mut levels = [[0; 4]; RUN_PIXELS];
                for (pixels, tones) in pixels.chunks_mut(RUN_PIXELS).zip(tones.chunks(RUN_PIXELS)) {
                    let floats: &[f32] = bytemuck::cast_slice(tones);
                    for (level, tone) in levels.as_flattened_mut().iter_mut().zip(floats) {
                        *level = (tone.clamp(0.0, 1.0) * 255.0 + ROUNDING_BIAS).to_bits() as u8;
                    }
                    for (pixel, &[red, green, blue, _]) in pixels.iter_mut().zip(&levels) {
                        *pixel = [red, green, blue];
                    }
                }
            })
        });
        pixels
    }

    #[inline(always)]
    pub(crate) fn index(&self, at: UVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    fn tone_mut(&mut self, at: UVec2) -> &mut Rgb {
        let index = self.index(at);
        &mut self.tones[index]
    }

    /// Fills a band of the resized picture, whose first row is `top`.
    fn resample_both_ways(
        &self,
        down: &AxisFilter,
        across: &AxisFilter,
        top: usize,
        band: &mut [Rgb],
    ) {
        let (old_width, width) = (self.size.x as usize, across.firsts.len());
        let mut rows = vec![Rgb::ZERO; old_width * BLOCK_ROWS];
        let mut old_columns = vec![F32x16::ZERO; old_width + across.tap_count + 1];
        let mut columns = vec![F32x16::ZERO; width];
        simd_dispatch!({
            for (top, block) in (top..).step_by(BLOCK_ROWS).zip(band.chunks_mut(width * BLOCK_ROWS))
            {
                for (y, row) in
                    (top..top + block.len() / width).zip(rows.chunks_exact_mut(old_width))
                {
                    self.blend_rows(down.taps(y), row);
                }
                let [a, b, c, d] = [0, 1, 2, 3].map(|row| &rows[row * old_width..][..old_width]);
                let old_column = |x: usize| F32x16(bytemuck::cast([a[x], b[x], c[x], d[x]]));
                for (x, column) in old_columns[1..][..old_width].iter_mut().enumerate() {
                    *column = old_column(x);
                }
                // Pixels beyond the picture repeat its edge.
                old_columns[0] = old_column(0);
                old_columns[old_width + 1..].fill(old_column(old_width - 1));
                for (x, column) in columns.iter_mut().enumerate() {
                    let ((first, weights), mut sum) = (across.taps(x), F32x16::ZERO);
                    let sources = &old_columns[(first + 1) as usize..][..weights.len()];
                    for tap in 0..weights.len() {
                        sum = sum + sources[tap] * weights[tap];
                    }
                    *column = sum.clamp(0.0, 1.0);
                }
                for (y, row) in block.chunks_exact_mut(width).enumerate() {
                    for (tone, column) in row.iter_mut().zip(&columns) {
                        *tone = bytemuck::cast(column.0.as_chunks::<4>().0[y % BLOCK_ROWS]);
                    }
                }
            }
        })
    }

    /// Sets `sums` to a weighted sum of rows, from the one with index `first`. Rows beyond the picture repeat its edge.
    #[inline(always)]
    fn blend_rows(&self, (first, weights): (i32, &[f32]), sums: &mut [Rgb]) {
        // As plain floats, several pixels fit in one register.
        let sums: &mut [f32] = bytemuck::cast_slice_mut(sums);
        let (floats, count): (&[f32], _) = (bytemuck::cast_slice(&self.tones), sums.len());
        let row = |y: i32| &floats[y.clamp(0, self.size.y as i32 - 1) as usize * count..][..count];
        if let [a, b, c, d] | [a, b, c, d, _] = *weights {
            // The usual numbers of taps take one pass.
            let ([p, q, r, s, t], e) = (
                [0, 1, 2, 3, 4].map(|tap| row(first + tap)),
                weights.get(4).copied().unwrap_or(0.0),
            );
            for (sum, ((((p, q), r), s), t)) in
                sums.iter_mut().zip(p.iter().zip(q).zip(r).zip(s).zip(t))
            {
                *sum = (p * a + q * b) + (r * c + s * d) + t * e;
            }
            return;
        }
        if let [_] = weights {
            return sums.copy_from_slice(row(first));
        }
        sums.fill(0.0);
        for (y, weight) in (first..).zip(weights) {
            sums.iter_mut().zip(row(y)).for_each(|(sum, tone)| *sum += tone * weight);
        }
    }
}

/// The weights that resample one axis of a picture.
///
/// The running total of the pixels is interpolated with a Catmull-Rom spline, and each new pixel is
/// the rise of that total across it. So the total light is kept, and a whole ratio is a box filter.
struct AxisFilter {
    /// For each new pixel, the first old pixel that it uses, which may be beyond the picture.
    firsts: Vec<i32>,
    /// For each new pixel, the same number of weights.
    weights: Vec<f32>,
    tap_count: usize,
}

impl AxisFilter {
    fn new(from: u32, to: u32) -> Self {
        // The spline reaches a pixel past each end of a new pixel, unless the ends fall on old edges.
        let (reach, taps) =
            if from.is_multiple_of(to) { (0, from / to) } else { (1, from.div_ceil(to) + 3) };
        let (scale, tap_count) = (to as f32 / from as f32, taps as usize);
        let mut filter = Self {
            firsts: Vec::with_capacity(to as usize),
            weights: Vec::with_capacity(to as usize * tap_count),
            tap_count,
        };
        let mut start = SplineEdge::at(0.0);
        for new in 0..to {
            let (end, first) =
                (SplineEdge::at(((new + 1) * from) as f32 / to as f32), start.pixel - reach);
            let weight = |old: i32| (end.share_before(old) - start.share_before(old)) * scale;
            filter.weights.extend((first..first + taps as i32).map(weight));
            filter.firsts.push(first);
            start = end;
        }
        filter
    }

    /// The first old pixel that a new one uses, and the weights from there on.
    #[inline(always)]
    fn taps(&self, new: usize) -> (i32, &[f32]) {
        (self.firsts[new], &self.weights[new * self.tap_count..][..self.tap_count])
    }
}

/// The interpolated running total at the edge between two new pixels.
struct SplineEdge {
    /// The old pixel that the edge lies in.
    pixel: i32,
    /// How much is counted of that pixel, and of the two on each side of it.
    shares: [f32; 5],
}

impl SplineEdge {
    fn at(position: f32) -> Self {
        let (pixel, outer) = (position as i32, |t: f32| -0.5 * t * (1.0 - t) * (1.0 - t));
        let t = position - pixel as f32;
        let own = 1.0 + (1.0 - t) * (1.0 - t) * (1.5 * (1.0 - t) - 2.5) + outer(1.0 - t);
        Self { pixel, shares: [1.0, 1.0 - outer(t), own, outer(1.0 - t), 0.0] }
    }

    /// How much of an old pixel is counted in the total.
    fn share_before(&self, pixel: i32) -> f32 {
        self.shares[(pixel - self.pixel + 2).clamp(0, 4) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Rng;

    fn bitmap(size: UVec2, mut tone: impl FnMut(UVec2) -> Rgb) -> Bitmap {
        let tones = (0..size.element_product())
            .map(|index| tone(UVec2::new(index % size.x, index / size.x)));
        Bitmap { size, tones: tones.collect() }
    }

    #[test]
    fn halving_averages_each_square_of_four_pixels() {
        let mut rng = Rng::from_seed(1);
        let large = bitmap(UVec2::new(12, 8), |_| rng.in_cube(0.0..1.0).as_vec3a());
        let small = large.resized(UVec2::new(6, 4));
        let expected = bitmap(small.size, |at| {
            let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
            corners.iter().map(|&corner| large.tones[large.index(2 * at + corner)]).sum::<Rgb>()
                / 4.0
        });
        assert!(small.tones.iter().zip(&expected.tones).all(|(a, b)| a.distance(*b) < 1e-6));
    }

    #[test]
    fn at_any_ratio_a_flat_colour_stays_flat_and_a_ramp_stays_in_place() {
        let mut rng = Rng::from_seed(2);
        for _ in 0..200 {
            let [from, to] =
                [(); 2].map(|()| UVec2::new(1 + rng.below(60) as u32, 1 + rng.below(60) as u32));
            let ramp = |size: UVec2| {
                bitmap(size, |at| ((at.as_vec2() + 0.5) / size.as_vec2()).extend(0.5).into())
            };
            // The ramp flattens within two old pixels of the picture's edge.
            let margin = 2.0 / from.as_vec2() + 0.5 / to.as_vec2();
            for (tone, expected) in ramp(from).resized(to).tones.iter().zip(&ramp(to).tones) {
                let at = expected.truncate();
                let is_inside = at.min(1.0 - at).cmpgt(margin).all();
                assert!((tone.z - 0.5).abs() < 1e-3, "{from} to {to}");
                assert!(!is_inside || tone.distance(*expected) < 1e-3, "{from} to {to}");
            }
        }
    }
}
