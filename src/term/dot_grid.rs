//! The picture at the resolution of braille dots: the resampled framebuffer plus the overlay.

use glam::UVec2;

use super::ColorDepth;
use crate::math::simd::simd_dispatch;
use crate::raster::{Framebuffer, Mark, Overlay, Rgb, gamma_encode, luma};

pub(crate) const DOTS_PER_CELL: UVec2 = UVec2::new(2, 4);

/// The picture as one tone for each braille dot, and the overlay's marks for each cell.
#[derive(Default)]
pub(crate) struct DotGrid {
    size: UVec2,
    tones: Vec<Rgb>,
    /// For each cell, the overlay dots that fall in it.
    marks: Vec<CellMarks>,
    /// Scratch space for resampling: the framebuffer's rows, scaled to the width of the grid.
    stretched: Vec<Rgb>,
}

/// The eight dots of one cell, in row-major order.
pub(super) struct CellDots {
    pub(super) tones: [Rgb; 8],
    pub(super) marks: CellMarks,
}

/// The overlay dots in one cell. A cell has one foreground colour, so they all take the tone of the
/// brightest.
#[derive(Clone, Copy, Default)]
pub(super) struct CellMarks {
    /// One bit for each dot, in row-major order.
    pub(super) dots: u8,
    pub(super) tone: Rgb,
    /// Whether the dots belong to a marker, which is always shown, and not to a glow.
    pub(super) is_marker: bool,
}

impl DotGrid {
    /// Fills the grid from a frame and its overlay. The grid takes the overlay's size.
    pub(crate) fn compose(&mut self, frame: &Framebuffer, overlay: &Overlay) {
        self.size = overlay.size();
        if frame.size == self.size {
            self.tones.clear();
            self.tones.extend(frame.pixels.iter().map(|pixel| pixel.tone().min(Rgb::ONE)));
        } else {
            self.resample(frame);
        }
        self.marks.clear();
        self.marks.resize(self.size_in_cells().element_product() as usize, CellMarks::default());
        for &(dot, mark) in overlay.dots() {
            self.add_mark(dot, mark);
        }
    }

    /// Compensates for a terminal that has few colours.
    pub(crate) fn compensate_for(&mut self, depth: ColorDepth) {
        match depth {
            ColorDepth::True | ColorDepth::Extended => {}
            ColorDepth::Basic => self.boost_saturation(),
            ColorDepth::None => self.stretch_contrast(),
        }
    }

    /// With 16 colours there are few levels of brightness, so hue must tell things apart.
    fn boost_saturation(&mut self) {
        const SATURATION_GAIN: f32 = 2.4;
        for tone in &mut self.tones {
            *tone =
                ((*tone - luma(*tone)) * SATURATION_GAIN + luma(*tone)).clamp(Rgb::ZERO, Rgb::ONE);
        }
    }

    /// Converts to grey, and stretches the picture's range of brightness over that of the glyphs.
    fn stretch_contrast(&mut self) {
        /// Darker tones are empty space, and are left out of the statistics.
        const BLACK_LEVEL: f32 = 0.1;
        const MAX_CONTRAST_GAIN: f32 = 3.0;
        /// The mean and the standard deviation that the lit tones are mapped to.
        const TARGET_MEAN: f32 = 0.52;
        const TARGET_DEVIATION: f32 = 0.27;
        /// The limits on the factor by which any one dot's brightness changes.
        const MIN_DOT_GAIN: f32 = 0.5;
        const MAX_DOT_GAIN: f32 = 3.0;
        let lit = || self.tones.iter().map(|&tone| luma(tone)).filter(|&tone| tone > BLACK_LEVEL);
        // The prior keeps a few lit dots from setting the exposure of a dark view.
        let prior = self.tones.len() as f32 / 20.0;
        let count = lit().count() as f32 + prior;
        let mean = (lit().sum::<f32>() + TARGET_MEAN * prior) / count;
        let variance = (lit().map(|tone| (tone - mean).powi(2)).sum::<f32>()
            + TARGET_DEVIATION * TARGET_DEVIATION * prior)
            / count;
        let gain = (TARGET_DEVIATION / variance.sqrt()).min(MAX_CONTRAST_GAIN);
        for tone in &mut self.tones {
            let brightness = luma(*tone);
            let stretched = TARGET_MEAN + (brightness - mean) * gain;
            *tone = Rgb::splat(
                stretched.clamp(MIN_DOT_GAIN * brightness, 1.0).min(MAX_DOT_GAIN * brightness),
            );
        }
    }

    /// The number of columns and rows of cells.
    pub(super) fn size_in_cells(&self) -> UVec2 {
        self.size / DOTS_PER_CELL
    }

    #[inline(always)]
    pub(super) fn cell_dots(&self, cell: UVec2) -> CellDots {
        let (corner, width) = (cell * DOTS_PER_CELL, self.size.x as usize);
        let first = corner.y as usize * width + corner.x as usize;
        CellDots {
            tones: std::array::from_fn(|dot| self.tones[first + dot / 2 * width + dot % 2]),
            marks: self.marks[(cell.y * self.size_in_cells().x + cell.x) as usize],
        }
    }

    /// Scales the frame to the size of the grid with a separable filter, horizontally first.
    fn resample(&mut self, frame: &Framebuffer) {
        simd_dispatch!({
            let (horizontal, vertical) = (
                FilterTaps::catmull_rom(frame.size.x, self.size.x),
                FilterTaps::catmull_rom(frame.size.y, self.size.y),
            );
            // Rows and columns are padded with copies of their end pixels, so no tap is out of
            // range.
            let padded = |length: u32| {
                (0..length + 2 * PADDING)
                    .map(move |index| (index.saturating_sub(PADDING).min(length - 1)) as usize)
            };
            let (mut tones, width) = (Vec::new(), horizontal.len());
            self.stretched.clear();
            for y in padded(frame.size.y) {
                let row = &frame.pixels[y * frame.size.x as usize..];
                tones.clear();
                tones.extend(padded(frame.size.x).map(|x| row[x].tone()));
                self.stretched.extend(horizontal.iter().map(|taps| {
                    taps.blend(
                        tones[taps.first..][..4].try_into().expect("the slice has four taps"),
                    )
                }));
            }
            self.tones.clear();
            for taps in &vertical {
                let [a, b, c, d] =
                    [0, 1, 2, 3].map(|tap| &self.stretched[(taps.first + tap) * width..][..width]);
                let columns = a.iter().zip(b).zip(c).zip(d);
                self.tones.extend(columns.map(|(((&a, &b), &c), &d)| {
                    taps.blend([a, b, c, d]).max(Rgb::ZERO).min(Rgb::ONE)
                }));
            }
        })
    }

    fn add_mark(&mut self, dot: UVec2, mark: Mark) {
        /// A glow that brightens its dot by less than this is not worth the cell's foreground
        /// colour.
        const MIN_GLOW: f32 = 0.07;
        let under = self.tones[(dot.y * self.size.x + dot.x) as usize];
        let (tone, is_marker) = match mark {
            Mark::Glow(light) => (gamma_encode((under * under + light).min(Rgb::ONE)), false),
            Mark::Marker(light) => (gamma_encode(light), true),
        };
        let (cell, within) = (dot / DOTS_PER_CELL, dot % DOTS_PER_CELL);
        let index = (cell.y * self.size_in_cells().x + cell.x) as usize;
        let marks = &mut self.marks[index];
        if !is_marker && (marks.is_marker || luma(tone - under) < MIN_GLOW) {
            return;
        }
        if is_marker && !marks.is_marker {
            *marks = CellMarks { is_marker, ..CellMarks::default() };
        }
        marks.dots |= 1 << (within.y * 2 + within.x);
        marks.tone = if luma(tone) > luma(marks.tone) { tone } else { marks.tone };
    }
}

/// The four pixels of a row or column that are blended into one dot.
struct FilterTaps {
    /// The index of the first of the pixels in the padded row or column.
    first: usize,
    weights: [Rgb; 4],
}

/// The number of pixels added at each end of a row or column.
const PADDING: u32 = 2;

impl FilterTaps {
    /// The taps for each dot when `pixels` pixels are scaled to `dots` dots. The filter is the
    /// Catmull-Rom spline, which keeps edges sharp and changes nothing when the sizes are equal.
    fn catmull_rom(pixels: u32, dots: u32) -> Vec<Self> {
        let dot = |index: u32| {
            let at = (index as f32 + 0.5) * pixels as f32 / dots as f32 - 0.5 + PADDING as f32;
            let t = at - at as u32 as f32;
            let (outer, inner) =
                (|t: f32| -0.5 * t * (1.0 - t) * (1.0 - t), |t: f32| 1.0 + t * t * (1.5 * t - 2.5));
            Self {
                first: at as usize - 1,
                weights: [outer(t), inner(t), inner(1.0 - t), outer(1.0 - t)].map(Rgb::splat),
            }
        };
        (0..dots).map(dot).collect()
    }

    #[inline(always)]
    fn blend(&self, [a, b, c, d]: [Rgb; 4]) -> Rgb {
        (a * self.weights[0] + b * self.weights[1]) + (c * self.weights[2] + d * self.weights[3])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Pixel;
    use crate::universe::Rng;

    #[test]
    fn copying_a_frame_of_the_same_size_matches_resampling_it() {
        let (mut rng, size) = (Rng::from_seed(1), UVec2::new(88, 40));
        let pixel = |_| Pixel { light: rng.in_cube(-0.5..3.0).as_vec3a(), ..Pixel::default() };
        let frame = Framebuffer { size, pixels: (0..size.element_product()).map(pixel).collect() };
        let (mut dots, mut overlay) = (DotGrid::default(), Overlay::default());
        overlay.reset(size);
        dots.compose(&frame, &overlay);
        let copied = dots.tones.clone();
        dots.resample(&frame);
        assert_eq!(copied, dots.tones);
    }
}
