//! The picture at the terminal's resolution: the framebuffer resampled, and the overlay put on it.

use glam::UVec2;

use super::ColorDepth;
use crate::lanes::widest;
use crate::raster::{Framebuffer, Mark, Overlay, Rgb, luma, tones};

pub(crate) const DOTS_PER_CELL: UVec2 = UVec2::new(2, 4);

/// Display tones in `0..=1`, one for each braille dot.
#[derive(Default)]
pub(crate) struct Dots {
    size: UVec2,
    tones: Vec<Rgb>,
    /// For each cell, the overlay's dots in it.
    marks: Vec<Marks>,
    /// The framebuffer's rows, stretched to the dots' width.
    stretched: Vec<Rgb>,
}

/// The eight dots of one cell, row by row.
pub(super) struct Patch {
    pub(super) tones: [Rgb; 8],
    pub(super) marks: Marks,
}

/// A cell has one colour of ink, so its marks share that of the strongest.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// A bit for each dot, row by row.
    pub(super) dots: u8,
    pub(super) tone: Rgb,
    /// Whether they are a marker's, which always show.
    pub(super) insistent: bool,
}

impl Dots {
    pub(crate) fn compose(&mut self, frame: &Framebuffer, overlay: &Overlay) {
        self.size = overlay.size();
        if frame.size == self.size {
            self.tones.clear();
            self.tones.extend(frame.pixels.iter().map(|pixel| pixel.tone().min(Rgb::ONE)));
        } else {
            self.resample(frame);
        }
        self.marks.clear();
        self.marks.resize(self.cells().element_product() as usize, Marks::default());
        for &(dot, mark) in overlay.dots() {
            self.mark(dot, mark);
        }
    }

    /// Makes the most of a terminal that can show little: with 16 colours hue has to say what
    /// brightness cannot, and with none the picture's own range of brightness must fill the glyphs'.
    pub(crate) fn exaggerate_for(&mut self, depth: ColorDepth) {
        const VIVIDNESS: f32 = 2.4;
        /// Tones darker than this are space, which takes no part; and the most that contrast is raised.
        const BLACK: f32 = 0.1;
        const MOST_GAIN: f32 = 3.0;
        /// Where the mean tone is put, and how far a standard deviation is taken from it.
        const MIDDLE: f32 = 0.52;
        const SPREAD: f32 = 0.27;
        match depth {
            ColorDepth::True | ColorDepth::Extended => {}
            ColorDepth::Basic => {
                for tone in &mut self.tones {
                    *tone = ((*tone - luma(*tone)) * VIVIDNESS + luma(*tone))
                        .clamp(Rgb::ZERO, Rgb::ONE);
                }
            }
            ColorDepth::None => {
                let lit = || self.tones.iter().map(|&tone| luma(tone)).filter(|&tone| tone > BLACK);
                // The prior keeps a few lit dots from setting the exposure of a dark view.
                let prior = self.tones.len() as f32 / 20.0;
                let count = lit().count() as f32 + prior;
                let mean = (lit().sum::<f32>() + MIDDLE * prior) / count;
                let variance = (lit().map(|tone| (tone - mean).powi(2)).sum::<f32>()
                    + SPREAD * SPREAD * prior)
                    / count;
                let gain = (SPREAD / variance.sqrt()).min(MOST_GAIN);
                for tone in &mut self.tones {
                    let stretched = MIDDLE + (luma(*tone) - mean) * gain;
                    *tone =
                        Rgb::splat(stretched.clamp(0.5 * luma(*tone), 1.0).min(3.0 * luma(*tone)));
                }
            }
        }
    }

    /// Columns and rows.
    pub(super) fn cells(&self) -> UVec2 {
        self.size / DOTS_PER_CELL
    }

    #[inline(always)]
    pub(super) fn patch(&self, cell: UVec2) -> Patch {
        let (corner, width) = (cell * DOTS_PER_CELL, self.size.x as usize);
        let first = corner.y as usize * width + corner.x as usize;
        Patch {
            tones: std::array::from_fn(|dot| self.tones[first + dot / 2 * width + dot % 2]),
            marks: self.marks[(cell.y * self.cells().x + cell.x) as usize],
        }
    }

    fn resample(&mut self, frame: &Framebuffer) {
        widest!({
            let (across, down) =
                (Taps::all(frame.size.x, self.size.x), Taps::all(frame.size.y, self.size.y));
            // Each row and each column is padded with copies of its ends, so that no tap is out of range.
            let padded = |length: u32| {
                (0..length + 2 * PADDING)
                    .map(move |index| (index.saturating_sub(PADDING).min(length - 1)) as usize)
            };
            let (mut tones, width) = (Vec::new(), across.len());
            self.stretched.clear();
            for y in padded(frame.size.y) {
                let row = &frame.pixels[y * frame.size.x as usize..];
                tones.clear();
                tones.extend(padded(frame.size.x).map(|x| row[x].tone()));
                self.stretched.extend(
                    across
                        .iter()
                        .map(|taps| taps.blend(tones[taps.first..][..4].try_into().expect("four"))),
                );
            }
            self.tones.clear();
            for taps in &down {
                let [a, b, c, d] =
                    [0, 1, 2, 3].map(|tap| &self.stretched[(taps.first + tap) * width..][..width]);
                let columns = a.iter().zip(b).zip(c).zip(d);
                self.tones.extend(columns.map(|(((&a, &b), &c), &d)| {
                    taps.blend([a, b, c, d]).max(Rgb::ZERO).min(Rgb::ONE)
                }));
            }
        })
    }

    fn mark(&mut self, dot: UVec2, mark: Mark) {
        /// A glow that lifts its dot by less than this tone is not worth the cell's ink.
        const FAINTEST: f32 = 0.07;
        let under = self.tones[(dot.y * self.size.x + dot.x) as usize];
        let (tone, insistent) = match mark {
            Mark::Glow(light) => (tones((under * under + light).min(Rgb::ONE)), false),
            Mark::Ink(light) => (tones(light), true),
        };
        let (cell, within) = (dot / DOTS_PER_CELL, dot % DOTS_PER_CELL);
        let index = (cell.y * self.cells().x + cell.x) as usize;
        let marks = &mut self.marks[index];
        if !insistent && (marks.insistent || luma(tone - under) < FAINTEST) {
            return;
        }
        if insistent && !marks.insistent {
            *marks = Marks { insistent, ..Marks::default() };
        }
        marks.dots |= 1 << (within.y * 2 + within.x);
        marks.tone = if luma(tone) > luma(marks.tone) { tone } else { marks.tone };
    }
}

/// The four pixels in a line that one dot blends.
struct Taps {
    /// Counting the padding.
    first: usize,
    weights: [Rgb; 4],
}

const PADDING: u32 = 2;

impl Taps {
    /// For each of `to` dots over `from` pixels.
    /// This is Catmull and Rom's spline, which keeps edges crisp and leaves equal sizes alone.
    fn all(from: u32, to: u32) -> Vec<Self> {
        let dot = |index: u32| {
            let at = (index as f32 + 0.5) * from as f32 / to as f32 - 0.5 + PADDING as f32;
            let t = at - at as u32 as f32;
            let (outer, inner) =
                (|t: f32| -0.5 * t * (1.0 - t) * (1.0 - t), |t: f32| 1.0 + t * t * (1.5 * t - 2.5));
            Self {
                first: at as usize - 1,
                weights: [outer(t), inner(t), inner(1.0 - t), outer(1.0 - t)].map(Rgb::splat),
            }
        };
        (0..to).map(dot).collect()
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
    use crate::universe::Dice;

    #[test]
    fn a_picture_with_a_pixel_for_each_dot_is_what_resampling_would_give() {
        let (mut dice, size) = (Dice::loose(1), UVec2::new(88, 40));
        let pixel = |_| Pixel { light: dice.in_cube(-0.5..3.0).as_vec3a(), ..Pixel::default() };
        let frame = Framebuffer { size, pixels: (0..size.element_product()).map(pixel).collect() };
        let (mut dots, mut overlay) = (Dots::default(), Overlay::default());
        overlay.reset(size);
        dots.compose(&frame, &overlay);
        let copied = dots.tones.clone();
        dots.resample(&frame);
        assert_eq!(copied, dots.tones);
    }
}
