//! The picture at the terminal's resolution: the framebuffer resampled, and the overlay put on it.

use glam::UVec2;

use crate::raster::{Framebuffer, Mark, Overlay, Rgb, luma};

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
        self.resample(frame);
        self.marks.clear();
        self.marks.resize(self.cells().element_product() as usize, Marks::default());
        for &(dot, mark) in overlay.dots() {
            self.mark(dot, mark);
        }
    }

    /// Columns and rows.
    pub(super) fn cells(&self) -> UVec2 {
        self.size / DOTS_PER_CELL
    }

    #[inline]
    pub(super) fn patch(&self, cell: UVec2) -> Patch {
        let (corner, width) = (cell * DOTS_PER_CELL, self.size.x as usize);
        let first = corner.y as usize * width + corner.x as usize;
        Patch {
            tones: std::array::from_fn(|dot| self.tones[first + dot / 2 * width + dot % 2]),
            marks: self.marks[(cell.y * self.cells().x + cell.x) as usize],
        }
    }

    fn resample(&mut self, frame: &Framebuffer) {
        let (across, down) = (taps(frame.size.x, self.size.x), taps(frame.size.y, self.size.y));
        self.stretched.clear();
        let mut tones = Vec::new();
        for row in frame.pixels.chunks(frame.size.x as usize) {
            tones.clear();
            tones.extend(row.iter().map(|pixel| pixel.tone()));
            self.stretched.extend(
                across
                    .iter()
                    .map(|taps| taps.iter().map(|&(x, weight)| tones[x] * weight).sum::<Rgb>()),
            );
        }
        self.tones.clear();
        let width = across.len();
        for taps in &down {
            let rows = taps.map(|(y, weight)| (&self.stretched[y * width..][..width], weight));
            let blend = |x: usize| rows.iter().map(|(row, weight)| row[x] * *weight).sum::<Rgb>();
            self.tones.extend((0..width).map(|x| blend(x).max(Rgb::ZERO).min(Rgb::ONE)));
        }
    }

    fn mark(&mut self, dot: UVec2, mark: Mark) {
        /// A glow that lifts its dot by less than this tone is not worth the cell's ink.
        const FAINTEST: f32 = 0.07;
        let under = self.tones[(dot.y * self.size.x + dot.x) as usize];
        let (tone, insistent) = match mark {
            Mark::Glow(light) => ((under * under + light).min(Rgb::ONE).sqrt(), false),
            Mark::Ink(light) => (light.sqrt(), true),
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

/// For each of `to` places, the four of `from` that it blends, and their weights.
/// This is Catmull and Rom's spline, which keeps edges crisp and leaves equal sizes alone.
fn taps(from: u32, to: u32) -> Vec<[(usize, f32); 4]> {
    let place = |index: u32| {
        let at = (index as f32 + 0.5) * from as f32 / to as f32 - 0.5;
        let (t, s) = (at - at.floor(), 1.0 - (at - at.floor()));
        let (outer, inner) =
            (|t: f32, s: f32| -0.5 * t * s * s, |t: f32| 1.0 + t * t * (1.5 * t - 2.5));
        let weights = [outer(t, s), inner(t), inner(s), outer(s, t)];
        std::array::from_fn(|tap| {
            (((at.floor() + tap as f32 - 1.0) as usize).min(from as usize - 1), weights[tap])
        })
    };
    (0..to).map(place).collect()
}
