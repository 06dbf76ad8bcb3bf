//! A picture of display tones, and the filter that changes its size.

use glam::{IVec2, UVec2};

use super::{Mark, Overlay, Rgb, gamma_encode};
use crate::math::simd::simd_dispatch;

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
        // The pass that shrinks the picture more goes first, to leave less for the second.
        let mut resized = match (size.x == self.size.x, size.y == self.size.y) {
            (true, true) => self.clone(),
            (true, false) => self.with_height(size.y),
            (false, true) => self.with_width(size.x),
            _ if size.x * self.size.y < size.y * self.size.x => {
                self.with_width(size.x).with_height(size.y)
            }
            _ => self.with_height(size.y).with_width(size.x),
        };
        resized.tones.iter_mut().for_each(|tone| *tone = tone.max(Rgb::ZERO).min(Rgb::ONE));
        resized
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
        let levels = |tone: &Rgb| (tone * 255.0 + 0.5).to_array().map(|level| level as u8);
        self.tones.iter().map(levels).collect()
    }

    #[inline(always)]
    pub(crate) fn index(&self, at: UVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    fn tone_mut(&mut self, at: UVec2) -> &mut Rgb {
        let index = self.index(at);
        &mut self.tones[index]
    }

    fn with_width(&self, width: u32) -> Self {
        let filter = AxisFilter::new(self.size.x, width);
        let mut tones = vec![Rgb::ZERO; (width * self.size.y) as usize];
        for (sums, row) in tones
            .chunks_exact_mut(width as usize)
            .zip(self.tones.chunks_exact(self.size.x as usize))
        {
            // The usual numbers of taps are spelt out, so that their loops are unrolled.
            match filter.taps {
                2 => filter.resample(2, row, sums),
                4 => filter.resample(4, row, sums),
                5 => filter.resample(5, row, sums),
                taps => filter.resample(taps, row, sums),
            }
        }
        Self { size: self.size.with_x(width), tones }
    }

    fn with_height(&self, height: u32) -> Self {
        let (filter, width) = (AxisFilter::new(self.size.y, height), self.size.x as usize);
        let mut tones = vec![Rgb::ZERO; width * height as usize];
        let outputs = filter.firsts.iter().zip(filter.weights.chunks_exact(filter.taps));
        simd_dispatch!({
            for (sums, (&first, weights)) in tones.chunks_exact_mut(width).zip(outputs) {
                // As plain floats, several pixels fit in one register.
                let sums: &mut [f32] = bytemuck::cast_slice_mut(sums);
                for (row, &weight) in self.tones[first * width..].chunks_exact(width).zip(weights) {
                    let row: &[f32] = bytemuck::cast_slice(row);
                    sums.iter_mut().zip(row).for_each(|(sum, tone)| *sum += tone * weight);
                }
            }
        });
        Self { size: self.size.with_y(height), tones }
    }
}

/// The weights that resample one axis of a picture.
///
/// The running total of the pixels is interpolated with a Catmull-Rom spline, and each new pixel is
/// the rise of that total across it. So the total light is kept, and a whole ratio is a box filter.
struct AxisFilter {
    /// For each new pixel, the first old pixel that it uses.
    firsts: Vec<usize>,
    /// For each new pixel, the same number of weights.
    weights: Vec<f32>,
    taps: usize,
}

impl AxisFilter {
    fn new(from: u32, to: u32) -> Self {
        // The spline reaches a pixel past each end of a new pixel, unless the ends fall on old edges.
        let (reach, taps) =
            if from.is_multiple_of(to) { (0, from / to) } else { (1, from.div_ceil(to) + 3) };
        let (ratio, kept_taps) = (from as f32 / to as f32, taps.min(from) as usize);
        let mut filter = Self {
            firsts: Vec::new(),
            weights: vec![0.0; to as usize * kept_taps],
            taps: kept_taps,
        };
        for (new, weights) in (0..to).zip(filter.weights.chunks_exact_mut(kept_taps)) {
            let [start, end] = [new, new + 1].map(|edge| (edge * from) as f32 / to as f32);
            let lowest = start as i32 - reach;
            let first = lowest.clamp(0, from as i32 - kept_taps as i32);
            for old in lowest..lowest + taps as i32 {
                // Pixels beyond the picture repeat its edge.
                weights[(old.clamp(0, from as i32 - 1) - first) as usize] +=
                    (share_before(end, old) - share_before(start, old)) / ratio;
            }
            filter.firsts.push(first as usize);
        }
        filter
    }

    #[inline(always)]
    fn resample(&self, taps: usize, old: &[Rgb], new: &mut [Rgb]) {
        for ((sum, &first), weights) in
            new.iter_mut().zip(&self.firsts).zip(self.weights.chunks_exact(taps))
        {
            let old = &old[first..][..taps];
            *sum = (1..taps).fold(old[0] * weights[0], |sum, tap| sum + old[tap] * weights[tap]);
        }
    }
}

/// How much of a pixel is counted in the interpolated running total at `position`.
#[inline(always)]
fn share_before(position: f32, pixel: i32) -> f32 {
    let t = position - position as i32 as f32;
    let outer = |t: f32| -0.5 * t * (1.0 - t) * (1.0 - t);
    match pixel - position as i32 {
        ..=-2 => 1.0,
        -1 => 1.0 - outer(t),
        0 => 1.0 + (1.0 - t) * (1.0 - t) * (1.5 * (1.0 - t) - 2.5) + outer(1.0 - t),
        1 => outer(1.0 - t),
        2.. => 0.0,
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
