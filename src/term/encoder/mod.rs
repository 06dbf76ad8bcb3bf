//! Encodes screens as terminal output, with rate-distortion optimisation.
//!
//! The terminal is treated as a video decoder. The encoder remembers what it shows, and sends a
//! cell of the picture only when the error that this removes is worth the bytes. Text is always
//! exact.
//!
//! The trade-off is set by the Lagrange multiplier, lambda: the squared error that one byte is
//! worth. Lambda is adjusted from frame to frame to reach the requested quality, and is raised at
//! once when a frame would exceed its budget.

mod appearance;
mod escape_codes;
mod trellis;

use super::{Cell, Color, Screen};
use crate::math::simd::simd_dispatch;
pub(crate) use appearance::{Appearance, psnr};
use escape_codes::Pen;
use trellis::{DirtyCell, WritePlan};

/// Synchronised output: a terminal that supports this mode shows the whole frame at once.
const BEGIN_FRAME: &[u8] = b"\x1b[?2026h";
const END_FRAME: &[u8] = b"\x1b[?2026l";
/// The fixed cost of a frame: the two sequences above, and the one that resets the colours.
const FRAMING_BYTES: usize = BEGIN_FRAME.len() + END_FRAME.len() + 3;

/// The range of the lambda that the quality target sets. Above it, faint stars would leave trails.
const MIN_QUALITY_LAMBDA: f32 = 0.004;
const MAX_QUALITY_LAMBDA: f32 = 2.5;
const INITIAL_QUALITY_LAMBDA: f32 = 0.1;
/// The highest lambda that a tight budget can force.
const MAX_BUDGET_LAMBDA: f32 = 3e4;

/// The weight of a cell's error rises by one for every this many frames that the cell stays wrong.
const FRAMES_PER_EXTRA_WEIGHT: u8 = 10;
/// The age in frames at which the weight stops rising.
const MAX_ERROR_AGE: u8 = 60;
/// Once the picture has been still for this many frames, its cells are made exact.
const STILL_FRAMES_BEFORE_EXACT: u32 = 4;
/// The bytes of a frame's budget that are set aside for each cell that is made exact.
const EXACT_CELL_BYTES: usize = 48;

/// A new encoder assumes nothing about what the terminal shows, so its first frame is a full
/// repaint.
pub(crate) struct Encoder {
    /// What the terminal shows now.
    shown: Screen,
    /// The screen that was passed to the last call of `encode`.
    previous: Screen,
    /// The number of frames for which the picture has not changed.
    still_frames: u32,
    /// For each cell, the number of frames for which it has been wrong.
    error_ages: Vec<u8>,
    /// The lambdas that the quality target and the byte budget call for. The larger one is used.
    quality_lambda: f32,
    budget_lambda: f32,
}

/// The size limit and the quality target of one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Budget {
    /// Only text or a full repaint can make a frame larger than this.
    pub(crate) bytes: usize,
    pub(crate) quality: Quality,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quality {
    /// A still frame looks the same as the exact picture beside it.
    Fine,
    /// The errors cannot be seen while the picture moves.
    Lean,
}

impl Default for Encoder {
    fn default() -> Self {
        let (shown, previous, error_ages) = Default::default();
        Self {
            shown,
            previous,
            still_frames: 0,
            error_ages,
            quality_lambda: INITIAL_QUALITY_LAMBDA,
            budget_lambda: 0.0,
        }
    }
}

impl Encoder {
    /// Appends the bytes that bring the terminal closer to `screen`, or nothing if it is close
    /// enough. The terminal must have autowrap turned off.
    pub(crate) fn encode(&mut self, screen: &Screen, budget: Budget, out: &mut Vec<u8>) {
        let mut dirty_cells = self.find_dirty_cells(screen, budget);
        let max_bytes = budget.bytes.saturating_sub(FRAMING_BYTES);
        let plan = self.plan_within_budget(&dirty_cells, screen, max_bytes);
        if !plan.writes.is_empty() {
            let mut pen = Pen::default();
            out.reserve(plan.bytes + FRAMING_BYTES);
            out.extend(BEGIN_FRAME);
            for (dirty_index, cell) in plan.writes {
                let dirty = &mut dirty_cells[dirty_index];
                pen.move_to(dirty.index, screen.size.x as usize, out);
                pen.write(&cell, out);
                self.shown.cells[dirty.index] = cell;
                self.error_ages[dirty.index] = 0;
                dirty.error = Appearance::of(&cell).error(&dirty.appearance);
            }
            pen.reset_colors(out);
            out.extend(END_FRAME);
        }
        let error: f32 = dirty_cells.iter().map(|dirty| dirty.error).sum();
        let mean_error = error / screen.picture_indices().count().max(1) as f32;
        self.update_quality_lambda(mean_error, budget.quality);
    }

    /// Lists the cells that differ from `screen`, each with its error and the weight of that error.
    fn find_dirty_cells(&mut self, screen: &Screen, budget: Budget) -> Vec<DirtyCell> {
        simd_dispatch!({
            if self.shown.size != screen.size {
                (self.shown.size, self.shown.cells) =
                    (screen.size, vec![Cell::UNKNOWN; screen.cells.len()]);
                self.error_ages = vec![0; screen.cells.len()];
            }
            let is_still = screen.size == self.previous.size
                && screen
                    .picture_indices()
                    .all(|index| screen.cells[index] == self.previous.cells[index]);
            self.still_frames = if is_still { self.still_frames.saturating_add(1) } else { 0 };
            self.previous.size = screen.size;
            self.previous.cells.clone_from(&screen.cells);

            let mut exact_quota = if self.still_frames >= STILL_FRAMES_BEFORE_EXACT {
                (budget.bytes / EXACT_CELL_BYTES).max(1)
            } else {
                0
            };
            let mut dirty_cells = Vec::with_capacity(screen.cells.len());
            for (index, ((shown, &cell), age)) in
                self.shown.cells.iter().zip(&screen.cells).zip(&mut self.error_ages).enumerate()
            {
                if *shown == cell {
                    *age = 0;
                    continue;
                }
                *age = (*age + 1).min(MAX_ERROR_AGE);
                let weight = (!screen.is_text(index) && exact_quota == 0)
                    .then_some(1.0 + f32::from(*age) / f32::from(FRAMES_PER_EXTRA_WEIGHT));
                exact_quota = exact_quota.saturating_sub(1);
                let appearance = Appearance::of(&cell);
                let error = if may_approximate(shown, &cell) {
                    Appearance::of(shown).error(&appearance)
                } else {
                    f32::INFINITY
                };
                dirty_cells.push(DirtyCell { index, cell, appearance, error, weight });
            }
            dirty_cells
        })
    }

    /// Searches for a plan that fits in `max_bytes` without leaving much of a tight budget unused.
    /// The size can drop abruptly as lambda rises, so lambda is bracketed instead of predicted.
    fn plan_within_budget(
        &mut self,
        dirty_cells: &[DirtyCell],
        screen: &Screen,
        max_bytes: usize,
    ) -> WritePlan {
        /// The fraction of the budget that the search aims for.
        const TARGET_FILL: f32 = 0.9;
        /// A plan that is no more than this fraction of the aim wastes the budget.
        const MIN_FILL: f32 = 0.7;
        /// After this many attempts, any plan that fits is accepted.
        const MAX_ATTEMPTS: u8 = 3;
        // The lowest lambda that fitted, with its plan.
        let mut fit = None::<(f32, WritePlan)>;
        // The highest lambda that did not fit, with the size of its plan.
        let mut overflow = None::<(f32, usize)>;
        let (aim, mut attempts) = (TARGET_FILL * max_bytes.max(1) as f32, 0);
        loop {
            let lambda = self.quality_lambda.max(self.budget_lambda);
            let plan = trellis::plan(dirty_cells, screen.size.x as usize, lambda);
            let fill = plan.bytes as f32 / aim;
            let is_good =
                plan.bytes <= max_bytes && (fill > MIN_FILL || lambda == self.quality_lambda);
            match plan.bytes <= max_bytes || lambda == MAX_BUDGET_LAMBDA {
                true => fit = Some((lambda, plan)),
                false => overflow = Some((lambda, plan.bytes)),
            }
            attempts += 1;
            self.budget_lambda = MAX_BUDGET_LAMBDA.min(match (&fit, overflow) {
                (Some((high, plan)), Some((low, overflow_bytes)))
                    if plan.bytes < overflow_bytes =>
                {
                    let fraction = (aim - plan.bytes as f32) / (overflow_bytes - plan.bytes) as f32;
                    high * (low / high).powf(fraction.max(0.0))
                }
                (Some(_), _) => lambda * fill.max(0.1).sqrt(),
                (None, _) => lambda * fill.min(30.0).sqrt() * f32::from(attempts),
            });
            if let Some((_, plan)) = fit.take_if(|_| is_good || attempts >= MAX_ATTEMPTS) {
                return plan;
            }
        }
    }

    /// Moves lambda towards the value that gives `quality`. `error` is the last frame's mean error.
    fn update_quality_lambda(&mut self, error: f32, quality: Quality) {
        /// Each frame, lambda is multiplied by this power of the ratio of target error to error.
        const GAIN: f32 = 0.4;
        /// The limits on the difference from the target that one frame reacts to.
        const MAX_SHORTFALL_DB: f32 = 6.0;
        const MAX_SURPLUS_DB: f32 = 1.0;
        let target_psnr = match quality {
            Quality::Fine => 46.0,
            Quality::Lean => 36.6,
        };
        let surplus = (psnr(error) - target_psnr).clamp(-MAX_SHORTFALL_DB, MAX_SURPLUS_DB);
        let ratio = 10_f32.powf(GAIN * surplus / 10.0);
        self.quality_lambda =
            (self.quality_lambda * ratio).clamp(MIN_QUALITY_LAMBDA, MAX_QUALITY_LAMBDA);
    }

    /// Encodes the screen exactly, as lines of text that can be printed at any cursor position.
    pub(crate) fn print(screen: &Screen) -> Vec<u8> {
        let mut out = Vec::new();
        for row in screen.rows() {
            let mut pen = Pen::default();
            row.iter().for_each(|cell| pen.write(cell, &mut out));
            pen.reset_colors(&mut out);
            out.push(b'\n');
        }
        out
    }
}

/// Whether `shown` may remain as an approximation of `wanted`. The terminal's default colours are
/// unknown, and its background may be white, so they never approximate other colours.
fn may_approximate(shown: &Cell, wanted: &Cell) -> bool {
    let agree = |a, b| (a == Color::Default) == (b == Color::Default);
    agree(shown.background, wanted.background)
        && (shown.glyph == ' ' || wanted.glyph == ' ' || agree(shown.foreground, wanted.foreground))
}

#[cfg(test)]
pub(crate) mod tests;
