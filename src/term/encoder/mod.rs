//! Encodes screens as terminal output, with rate-distortion optimisation.
//!
//! The terminal is treated as a video decoder. The encoder remembers what it shows, and sends a
//! cell of the picture only when the error that this removes is worth the bytes. Text is always
//! exact.

mod appearance;
mod candidates;
mod cursor;
mod dirty_cell;
pub(super) mod escape_codes;
mod pen;
mod pen_colors;
mod plan;
mod rate_control;
mod row_shift;

use super::image::{ImageEncoder, KittyEncoder};
use super::{Cell, CellRole, Color, Glyphs, Screen};
use crate::math::simd::simd_dispatch;
pub(crate) use appearance::Appearance;
#[cfg(test)]
pub(crate) use appearance::psnr;
use cursor::Position;
use dirty_cell::DirtyCell;
use pen::Pen;
use plan::PlannedWrite;
use rate_control::RateControl;
use row_shift::RowShifts;

/// Synchronised output: a terminal that supports this mode shows the whole frame at once.
const BEGIN_FRAME: &[u8] = b"\x1b[?2026h";
const END_FRAME: &[u8] = b"\x1b[?2026l";
/// The bytes that are set aside to reset the colours before and after the picture, and to end the frame.
const CLOSING_BYTES: usize = 2 * escape_codes::RESET_COLORS.len() + END_FRAME.len();

/// The factor by which a marker's errors count, so that it stays legible.
const MARKER_WEIGHT: f32 = 2.0;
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
#[derive(Default)]
pub(crate) struct Encoder {
    /// What the terminal shows now.
    shown: Screen,
    shown_appearances: Vec<Appearance>,
    /// The cells that were passed to the last call of `encode`.
    wanted: Vec<Cell>,
    wanted_appearances: Vec<Appearance>,
    /// The number of frames for which the picture has not changed.
    still_frames: u32,
    /// For each cell, the number of frames for which it has been wrong.
    error_ages: Vec<u8>,
    rate: RateControl,
    images: ImageEncoder,
}

/// The size limit and the quality target of one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Budget {
    /// A frame is larger than this only for what cannot wait: text, markers, an image, a full repaint,
    /// or a row shift and the cells that it uncovers.
    pub(crate) bytes: usize,
    pub(crate) quality: Quality,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Quality {
    /// A moving picture is a little blotchy, but takes much less time to encode.
    Rough,
    /// The errors cannot be seen while the picture moves.
    Lean,
    /// A still frame looks the same as the exact picture beside it.
    Fine,
}

impl Encoder {
    /// Appends the bytes that bring the terminal closer to `screen`, or nothing if it is close
    /// enough. The terminal must have autowrap turned off.
    pub(crate) fn encode(&mut self, screen: &Screen, budget: Budget, out: &mut Vec<u8>) {
        let (start, mut pen) = (out.len(), Pen::default());
        out.extend(BEGIN_FRAME);
        // Cells of an old look can be so close in colour to the new that they would be left.
        let has_new_look = (self.shown.view.zip(screen.view))
            .is_some_and(|(old, new)| (old.glyphs, old.colors) != (new.glyphs, new.colors));
        if self.images.erase_if_stale(screen, out) || self.shown.size != screen.size || has_new_look
        {
            self.forget_cells(screen);
        }
        self.note_changes(screen);
        self.forget_cells_whose_marks_change(screen);
        // Terminals differ in whether marks move with their cells.
        if budget.quality != Quality::Fine
            && self.still_frames == 0
            && screen.combining_marks.is_empty()
        {
            self.shift_rows(screen, budget.quality, out);
        }
        let has_written_under_image = self.write_exact_cells(screen, budget, &mut pen, out);
        let bytes = budget.bytes.saturating_sub(out.len() - start + CLOSING_BYTES);
        let error = self.write_picture(screen, Budget { bytes, ..budget }, &mut pen, out);
        self.rate.update_quality_lambda(error, budget.quality);
        pen.reset_colors(out);
        self.images.encode(screen, has_written_under_image, out);
        self.shown.view = screen.view;
        if out.len() == start + BEGIN_FRAME.len() {
            out.truncate(start);
        } else {
            out.extend(END_FRAME);
        }
    }

    /// Makes the next frame a full repaint, for when the terminal may no longer show what was sent.
    pub(crate) fn repaint(&mut self) {
        self.shown = Screen::default();
        self.images.mark_stale();
    }

    pub(super) fn kitty(&mut self) -> &mut KittyEncoder {
        &mut self.images.kitty
    }

    fn forget_cells(&mut self, screen: &Screen) {
        let count = screen.cells.len();
        self.shown = Screen {
            size: screen.size,
            cells: vec![Cell::UNKNOWN; count],
            roles: vec![CellRole::Text; count],
            ..Screen::default()
        };
        self.shown_appearances = vec![Appearance::of(&Cell::UNKNOWN); count];
        self.wanted.clone_from(&self.shown.cells);
        self.wanted_appearances.clone_from(&self.shown_appearances);
        self.error_ages = vec![0; count];
    }

    fn forget_cells_whose_marks_change(&mut self, screen: &Screen) {
        let old_marks =
            std::mem::replace(&mut self.shown.combining_marks, screen.combining_marks.clone());
        if old_marks != screen.combining_marks {
            for &(index, _) in old_marks.iter().chain(&screen.combining_marks) {
                self.shown.cells[index] = Cell::UNKNOWN;
            }
        }
    }

    /// Brings the wanted cells up to date, and counts the frames for which the picture has been still.
    fn note_changes(&mut self, screen: &Screen) {
        let mut is_still = true;
        simd_dispatch!({
            for (index, (old, cell)) in self.wanted.iter_mut().zip(&screen.cells).enumerate() {
                if old != cell {
                    (*old, self.wanted_appearances[index]) = (*cell, Appearance::of(cell));
                    is_still &= screen.roles[index].is_exact();
                }
            }
        });
        self.still_frames = if is_still { self.still_frames.saturating_add(1) } else { 0 };
    }

    fn shift_rows(&mut self, screen: &Screen, quality: Quality, out: &mut Vec<u8>) {
        let shown = (&self.shown, &self.shown_appearances[..]);
        let wanted = (screen, &self.wanted_appearances[..]);
        if let Some(shifts) = RowShifts::find(shown, wanted, self.rate.lambda(), quality) {
            shifts.write(out);
            shifts.apply(&mut self.shown.cells, screen.size.x, Cell::UNKNOWN);
            shifts.apply(&mut self.shown.roles, screen.size.x, CellRole::Text);
            shifts.apply(
                &mut self.shown_appearances,
                screen.size.x,
                Appearance::of(&Cell::UNKNOWN),
            );
            shifts.apply(&mut self.error_ages, screen.size.x, 0);
        }
    }

    /// Writes the text that has changed, and as much of a still picture as the budget allows. Text
    /// goes before the picture, because its cells share colours with each other. Returns whether any
    /// of the cells lies under the image.
    fn write_exact_cells(
        &mut self,
        screen: &Screen,
        budget: Budget,
        pen: &mut Pen,
        out: &mut Vec<u8>,
    ) -> bool {
        let is_settled = self.still_frames >= STILL_FRAMES_BEFORE_EXACT;
        let mut quota = if is_settled { (budget.bytes / EXACT_CELL_BYTES).max(1) } else { 0 };
        let mut is_under_image = false;
        for (index, (&cell, &role)) in screen.cells.iter().zip(&screen.roles).enumerate() {
            if quota == 0 && role == CellRole::Picture && self.shown.roles[index] == role {
                continue;
            }
            if self.shown.cells[index] == cell
                && (self.shown.roles[index] == CellRole::Image) == (role == CellRole::Image)
            {
                (self.shown.roles[index], self.error_ages[index]) = (role, 0);
            } else if role.is_exact() || quota > 0 {
                quota = quota.saturating_sub(1);
                is_under_image |=
                    role == CellRole::Image || self.shown.roles[index] == CellRole::Image;
                let at = Position::of(index, screen.size.x);
                pen.forget_cursor_unless_before(at);
                self.write_cell(at, cell, screen, pen, out);
                out.extend(String::from_iter(screen.combining_marks_on(index)).bytes());
            }
        }
        is_under_image
    }

    /// Writes those changes to the picture that are worth their bytes. Returns the mean error that is left.
    fn write_picture(
        &mut self,
        screen: &Screen,
        budget: Budget,
        pen: &mut Pen,
        out: &mut Vec<u8>,
    ) -> f32 {
        let mut dirty_cells = self.find_dirty_cells(screen);
        let plan = self.rate.plan_within_budget(budget.bytes, |lambda| {
            plan::plan(&dirty_cells, screen.size.x, lambda, budget.quality)
        });
        if !plan.writes.is_empty() {
            pen.reset_colors(out);
            pen.forget_cursor();
        }
        simd_dispatch!({
            for &PlannedWrite { dirty_index, glyph, foreground, background } in &plan.writes {
                let (dirty, cell) =
                    (&mut dirty_cells[dirty_index], Cell::new(glyph, foreground, background));
                pen.set_colors(foreground, background, out);
                dirty.error =
                    self.write_cell(dirty.at, cell, screen, pen, out).error(&dirty.appearance);
            }
        });
        let error: f32 = dirty_cells.iter().map(|dirty| dirty.error).sum();
        error / screen.picture_indices().count().max(1) as f32
    }

    /// Writes `cell` in the place of one of the screen's cells, and returns how it looks.
    #[inline(always)]
    fn write_cell(
        &mut self,
        at: Position,
        cell: Cell,
        screen: &Screen,
        pen: &mut Pen,
        out: &mut Vec<u8>,
    ) -> Appearance {
        let index = (at.row * screen.size.x + at.column) as usize;
        pen.write_at(at, screen.size.x, &cell, out);
        (self.shown.cells[index], self.shown.roles[index], self.error_ages[index]) =
            (cell, screen.roles[index], 0);
        self.shown_appearances[index] = Appearance::of(&cell);
        self.shown_appearances[index]
    }

    /// Lists the cells that still differ from `screen`, each with its error and the weight of that error.
    fn find_dirty_cells(&mut self, screen: &Screen) -> Vec<DirtyCell> {
        let mut dirty_cells =
            Vec::with_capacity(screen.view.map_or(0, |view| view.size.element_product() as usize));
        let keeps_background = screen.view.is_some_and(|view| view.glyphs == Glyphs::Dots);
        simd_dispatch!({
            for (index, (shown, cell)) in self.shown.cells.iter().zip(&screen.cells).enumerate() {
                if shown == cell {
                    self.error_ages[index] = 0;
                    continue;
                }
                let (age, role) = (&mut self.error_ages[index], screen.roles[index]);
                *age = (*age + 1).min(MAX_ERROR_AGE);
                let weight = 1.0 + f32::from(*age) / f32::from(FRAMES_PER_EXTRA_WEIGHT);
                let (is_marker, appearance) =
                    (role == CellRole::Marker, self.wanted_appearances[index]);
                let error = match may_stand_in((shown, self.shown.roles[index]), (cell, role)) {
                    true => self.shown_appearances[index].error(&appearance),
                    false => f32::INFINITY,
                };
                dirty_cells.push(DirtyCell {
                    at: Position::of(index, screen.size.x),
                    cell: *cell,
                    appearance,
                    is_marker,
                    keeps_background,
                    error,
                    weight: if is_marker { weight * MARKER_WEIGHT } else { weight },
                });
            }
        });
        dirty_cells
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

/// Whether `shown` may remain as an approximation of `wanted`.
///
/// Text and markers must not linger or go missing. The terminal's default colours are unknown, and its
/// background may be white, so they never approximate other colours.
#[inline(always)]
fn may_stand_in((shown, shown_role): (&Cell, CellRole), (wanted, role): (&Cell, CellRole)) -> bool {
    let are_both_picture = shown_role == CellRole::Picture && role == CellRole::Picture;
    !role.is_exact()
        && (are_both_picture || shown.glyph == wanted.glyph)
        && agree_on_default(shown.background, wanted.background)
        && (shown.glyph == ' '
            || wanted.glyph == ' '
            || agree_on_default(shown.foreground, wanted.foreground))
}

/// Whether both colours are the terminal's default, or neither is.
#[inline(always)]
fn agree_on_default(a: Color, b: Color) -> bool {
    matches!(a, Color::Default) == matches!(b, Color::Default)
}

#[cfg(test)]
pub(crate) mod tests;
