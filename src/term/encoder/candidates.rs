//! The cells that may be worth sending, stored so that one pair of colours can be tried on sixteen
//! of them at once. Costs are in bytes, so errors are divided by lambda.

use super::appearance::{ERROR_SCALE, inked};
use super::dirty_cell::DirtyCell;
use crate::math::simd::{F32x16, LANES, Vec3x16, splat};
use crate::raster::Rgb;

/// A cell whose error is worth fewer bytes than this is no candidate, because a glyph would cost as much.
const NEGLIGIBLE_BYTES: f32 = 3.0;
/// A cell refuses colours that would cost it more than this, and waits for better ones. It must be
/// enough to start a group.
const MAX_JOINING_BYTES: f32 = 25.0;
/// The error that is charged for drawing a space in place of a glyph. It keeps the braille grain
/// whole, instead of patchy, for as long as the bytes can be spared.
const BLANKING_ERROR: f32 = 4.0;

pub(super) struct Candidates {
    /// For each candidate, in screen order, its index in the list of dirty cells.
    pub(super) dirty_indices: Vec<usize>,
    batches: Vec<Batch>,
    /// For each batch, the corners of a box around every mean tone that any of its cells would accept.
    bounds: Vec<[Rgb; 2]>,
    /// The ink of every glyph, if they all have the same. Braille has.
    common_ink: Option<f32>,
}

/// The cheapest way to draw a candidate in given colours.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub(super) candidate: usize,
    /// Whether it is drawn as a space, and not as its own glyph.
    pub(super) is_blank: bool,
    /// The glyph's bytes, plus its error.
    pub(super) cost: f32,
}

#[derive(Clone, Default)]
struct Batch {
    /// These five are as in the cell's `Appearance`.
    mean: Vec3x16,
    contrast: Vec3x16,
    coverage: F32x16,
    ink: F32x16,
    contrast_weight: F32x16,
    /// The cost of each unit of squared distance between tones.
    rate: F32x16,
    /// The parts of the two ways' costs that do not depend on the colours.
    glyph_cost: F32x16,
    blank_cost: F32x16,
    /// The highest cost that the cell accepts. It is zero once the cell has been sent.
    limit: F32x16,
}

impl Candidates {
    #[inline(always)]
    pub(super) fn new(dirty_cells: &[DirtyCell], lambda: f32) -> Self {
        let mut dirty_indices = vec![0; dirty_cells.len()];
        let mut count = 0;
        for (index, dirty) in dirty_cells.iter().enumerate() {
            dirty_indices[count] = index;
            count += usize::from(dirty.error * dirty.weight >= NEGLIGIBLE_BYTES * lambda);
        }
        dirty_indices.truncate(count);
        let mut batches = vec![Batch::default(); count.div_ceil(LANES)];
        let mut bounds = Vec::with_capacity(batches.len());
        let (mut least_ink, mut most_ink) = (1.0_f32, 0.0_f32);
        for (batch, indices) in batches.iter_mut().zip(dirty_indices.chunks(LANES)) {
            let (mut low, mut high, mut least_weight) = (Rgb::MAX, Rgb::MIN, f32::MAX);
            for (lane, &index) in indices.iter().enumerate() {
                let dirty = &dirty_cells[index];
                batch.set(lane, dirty, lambda);
                (low, high) = (low.min(dirty.appearance.mean), high.max(dirty.appearance.mean));
                least_weight = least_weight.min(dirty.weight);
                if dirty.cell.glyph != ' ' {
                    let ink = dirty.appearance.pattern.ink;
                    (least_ink, most_ink) = (least_ink.min(ink), most_ink.max(ink));
                }
            }
            let margin = (MAX_JOINING_BYTES * lambda / (ERROR_SCALE * least_weight)).sqrt();
            bounds.push([low - margin, high + margin]);
        }
        let common_ink = (least_ink >= most_ink).then_some(least_ink);
        Self { dirty_indices, batches, bounds, common_ink }
    }

    /// The highest cost at which a candidate would share colours. It is zero if it has been sent.
    #[inline(always)]
    pub(super) fn limit(&self, candidate: usize) -> f32 {
        self.batches[candidate / LANES].limit.lane(candidate % LANES)
    }

    #[inline(always)]
    pub(super) fn mark_sent(&mut self, candidate: usize) {
        self.batches[candidate / LANES].limit.0[candidate % LANES] = 0.0;
    }

    /// The costs of one candidate as its own glyph and as a space, in these tones.
    #[inline(always)]
    pub(super) fn costs(&self, candidate: usize, foreground: Rgb, background: Rgb) -> [f32; 2] {
        let (batch, lane) = (&self.batches[candidate / LANES], candidate % LANES);
        let contrast = inked(foreground, background, batch.ink.lane(lane)) - background;
        let shift = background - batch.mean.lane(lane);
        let distance = (shift + contrast * batch.coverage.lane(lane)).length_squared()
            + contrast.distance_squared(batch.contrast.lane(lane))
                * batch.contrast_weight.lane(lane);
        [
            distance * batch.rate.lane(lane) + batch.glyph_cost.lane(lane),
            shift.length_squared() * batch.rate.lane(lane) + batch.blank_cost.lane(lane),
        ]
    }

    /// Lists, in screen order, the candidates after `first` that accept these tones. It tries about `reach` of them,
    /// which must be at most 1,024.
    #[inline(always)]
    pub(super) fn accepting(
        &self,
        first: usize,
        reach: usize,
        [foreground, background]: [Rgb; 2],
        mut accept: impl FnMut(Fit),
    ) {
        // A cell's mean lies between the background and the inked tone.
        let inked = inked(foreground, background, self.common_ink.unwrap_or(1.0));
        let (darkest, lightest) = (background.min(inked), background.max(inked));
        let (first_batch, mut near_batches) = (first / LANES, 0_u64);
        for (bit, &[low, high]) in self.bounds[first_batch..].iter().take(reach / LANES).enumerate()
        {
            near_batches |= u64::from((low.cmple(lightest) & darkest.cmple(high)).all()) << bit;
        }
        while near_batches != 0 {
            let index = first_batch + near_batches.trailing_zeros() as usize;
            near_batches &= near_batches - 1;
            let batch = &self.batches[index];
            let [as_glyph, as_blank] = match self.common_ink {
                Some(_) => batch.costs(splat(inked - background), background),
                None => batch.costs(batch.contrasts(foreground, background), background),
            };
            let cost = as_glyph.at_most(as_blank);
            let later_lanes = if index == first_batch { !1 << (first % LANES) } else { !0 };
            let mut lanes = cost.lanes_below(batch.limit) & later_lanes;
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                lanes &= lanes - 1;
                accept(Fit {
                    candidate: index * LANES + lane,
                    is_blank: as_blank.lane(lane) < as_glyph.lane(lane),
                    cost: cost.lane(lane),
                });
            }
        }
    }
}

impl Batch {
    #[inline(always)]
    fn set(&mut self, lane: usize, dirty: &DirtyCell, lambda: f32) {
        let (wanted, bytes_per_error) = (&dirty.appearance, dirty.weight / lambda);
        let pattern_error =
            ERROR_SCALE * wanted.contrast.length_squared() * wanted.pattern.variance;
        self.mean.set(lane, wanted.mean);
        self.contrast.set(lane, wanted.contrast);
        self.coverage.0[lane] = wanted.pattern.coverage;
        self.ink.0[lane] = wanted.pattern.ink;
        self.contrast_weight.0[lane] = wanted.pattern.contrast_weight();
        self.rate.0[lane] = ERROR_SCALE * bytes_per_error;
        self.limit.0[lane] = (dirty.error * bytes_per_error).min(MAX_JOINING_BYTES);
        [self.glyph_cost.0[lane], self.blank_cost.0[lane]] = match dirty.cell.glyph {
            ' ' => [f32::INFINITY, 1.0],
            glyph if dirty.is_marker => [glyph.len_utf8() as f32, f32::INFINITY],
            glyph => {
                [glyph.len_utf8() as f32, 1.0 + (pattern_error + BLANKING_ERROR) * bytes_per_error]
            }
        };
    }

    /// The contrast that these tones give each lane's glyph.
    #[inline(always)]
    fn contrasts(&self, foreground: Rgb, background: Rgb) -> Vec3x16 {
        let under = background * background;
        (splat(foreground * foreground - under) * self.ink + under).sqrt() - background
    }

    /// [`Candidates::costs`] for every lane.
    #[inline(always)]
    fn costs(&self, contrast: Vec3x16, background: Rgb) -> [F32x16; 2] {
        let shift = splat(background) - self.mean;
        let distance = (shift + contrast * self.coverage).length_squared()
            + (contrast - self.contrast).length_squared() * self.contrast_weight;
        [
            distance * self.rate + self.glyph_cost,
            shift.length_squared() * self.rate + self.blank_cost,
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::encoder::Appearance;
    use crate::term::encoder::cursor::Position;
    use crate::term::{Cell, Color};
    use crate::universe::Rng;

    #[test]
    fn a_cost_is_the_bytes_and_the_error_of_the_cell_that_would_be_sent() {
        const LAMBDA: f32 = 1e4;
        let mut rng = Rng::from_seed(1);
        let mut color = || Color::Rgb([(); 3].map(|()| rng.bits() as u8));
        let dirty_cells =
            Vec::from_iter(['⠡', '⣷', '▃', '▚', '▊', '▒', 'x'].repeat(8).iter().map(|&glyph| {
                let cell = Cell::new(glyph, color(), color());
                DirtyCell {
                    at: Position { row: 0, column: 0 },
                    cell,
                    appearance: Appearance::of(&cell),
                    is_marker: false,
                    keeps_background: false,
                    error: f32::INFINITY,
                    weight: 1.0,
                }
            }));
        let (candidates, pen) = (Candidates::new(&dirty_cells, LAMBDA), [color(), color()]);
        let (tones, mut count) = (pen.map(|color| color.tone(Rgb::ZERO)), 0);
        candidates.accepting(0, 64, tones, |fit| {
            let wanted = &dirty_cells[fit.candidate];
            let cost = |glyph: char, extra: f32| {
                let sent = Appearance::of(&Cell::new(glyph, pen[0], pen[1]));
                glyph.len_utf8() as f32 + (sent.error(&wanted.appearance) + extra) / LAMBDA
            };
            let (pattern, sent) =
                (wanted.appearance.pattern, Cell::new(wanted.cell.glyph, pen[0], pen[1]));
            let of_dots = ERROR_SCALE
                * (pattern.contrast_weight() - pattern.variance)
                * Appearance::of(&sent).contrast.distance_squared(wanted.appearance.contrast);
            let expected = [cost(wanted.cell.glyph, of_dots), cost(' ', BLANKING_ERROR)];
            let [as_glyph, as_blank] = candidates.costs(fit.candidate, tones[0], tones[1]);
            assert!((as_glyph - expected[0]).abs() + (as_blank - expected[1]).abs() < 1e-3);
            assert!((fit.cost - expected[0].min(expected[1])).abs() < 1e-3);
            count += 1;
        });
        assert_eq!(count, dirty_cells.len() - 1);
    }
}
