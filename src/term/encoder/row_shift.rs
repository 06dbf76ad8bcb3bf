//! Motion compensation: slides rows of the view sideways in the terminal, instead of resending them.
//!
//! A turn moves the whole picture by a few columns. Deleting characters at one edge of the view and
//! inserting as many at the other does the same, and leaves the instruments where they were. Every
//! terminal has those two commands. None has a way to scroll only some columns up or down that is as
//! widely supported, so pitching is not compensated.

use super::appearance::Appearance;
use super::cursor::{Position, write_move};
use super::escape_codes::write_count;
use super::{Quality, may_stand_in};
use crate::math::simd::simd_dispatch;
use crate::raster::Rgb;
use crate::term::{Cell, CellRole, Screen, ViewArea};

/// The bytes that shifting one row takes.
const ROW_BYTES: f32 = 10.0;
/// The bytes that the two moves to the first row take.
const FIXED_BYTES: f32 = 14.0;
/// About the most that it costs to repair a cell, when its neighbours are being repaired too.
const REPAIR_BYTES: f32 = 10.0;

/// A screen, with the appearance of each of its cells.
pub(super) type SeenScreen<'a> = (&'a Screen, &'a [Appearance]);

/// How far each row of the view moves.
pub(super) struct RowShifts {
    view: ViewArea,
    is_rightward: bool,
    columns: Vec<usize>,
}

impl RowShifts {
    /// The shifts that bring `shown` closest to `wanted`, if they save more bytes than they take.
    pub(super) fn find(
        shown: SeenScreen,
        wanted: SeenScreen,
        lambda: f32,
        quality: Quality,
    ) -> Option<Self> {
        // Rows at different distances may move a little more or less than is typical.
        let spread = isize::from(quality != Quality::Rough);
        let (old, new) = (shown.0, wanted.0);
        let view = new.view.filter(|_| old.view == new.view && new.image.is_none())?;
        simd_dispatch!({
            let typical = typical_shift(shown.1, wanted.1, &view, new.size.x)?;
            let (mut columns, mut saving) = (Vec::new(), -FIXED_BYTES);
            for row in 0..view.size.y {
                let [old, new] = [shown, wanted].map(|screen| Row::of(screen, &view, row));
                let (mut best, mut least) = (0, old.repair_bytes(&new, 0, lambda));
                let (unshifted, is_worth_trying) = (least, least > ROW_BYTES && old.can_shift());
                for shift in (typical - spread..typical + spread + 1)
                    .filter(|&shift| shift * typical > 0 && is_worth_trying)
                {
                    let bytes = ROW_BYTES + old.repair_bytes(&new, shift, lambda);
                    if bytes < least {
                        (best, least) = (shift, bytes);
                    }
                }
                columns.push(best.unsigned_abs());
                saving += unshifted - least;
            }
            // Passing over a row that stays costs two bytes. Every row is charged that, as a margin.
            (saving > 2.0 * view.size.y as f32).then_some(Self {
                view,
                is_rightward: typical > 0,
                columns,
            })
        })
    }

    /// Appends the commands. All the deletions come first, so that nothing is pushed off the screen.
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let (left, right) = (self.view.corner.x, self.view.corner.x + self.view.size.x);
        for (command, is_at_right) in [(b'P', self.is_rightward), (b'@', !self.is_rightward)] {
            let mut cursor = None;
            for (row, &count) in
                (self.view.corner.y..).zip(&self.columns).filter(|(_, count)| **count > 0)
            {
                let at =
                    Position { row, column: if is_at_right { right - count as u32 } else { left } };
                write_move(cursor.replace(at), at, out);
                write_count(count, command, out);
            }
        }
    }

    /// Shifts a record that has one item for each cell of a screen. The uncovered cells get `fill`.
    pub(super) fn apply<T: Copy>(&self, items: &mut [T], screen_width: u32, fill: T) {
        for (row, &count) in (0..).zip(&self.columns) {
            let items = &mut items[row_range(&self.view, row, screen_width)];
            if self.is_rightward {
                items.rotate_right(count);
                items[..count].fill(fill);
            } else {
                items[..count].fill(fill);
                items.rotate_left(count);
            }
        }
    }
}

/// Finds the shift that best matches the mean tones of a sample of rows. It is positive if the picture
/// has moved right, and `None` if it has not moved.
#[inline(always)]
fn typical_shift(
    shown: &[Appearance],
    wanted: &[Appearance],
    view: &ViewArea,
    screen_width: u32,
) -> Option<isize> {
    const SAMPLED_ROWS: u32 = 7;
    /// A larger difference in a channel counts no more than this, so that markers cannot outvote the picture.
    const MAX_SQUARED_DIFFERENCE: Rgb = Rgb::splat(0.017);
    let (width, reach) = (view.size.x as usize, view.size.x as usize / 6);
    let mut mismatches = vec![0.0; 2 * reach + 1];
    for sample in 0..SAMPLED_ROWS {
        let range =
            row_range(view, view.size.y * (2 * sample + 1) / (2 * SAMPLED_ROWS), screen_width);
        let (old, new) = (&shown[range.clone()], &wanted[range]);
        for (offset, mismatch) in mismatches.iter_mut().enumerate() {
            let pairs = new[reach..width - reach].iter().zip(&old[offset..]);
            let mut sum = Rgb::ZERO;
            for (new, old) in pairs {
                sum += ((new.mean - old.mean) * (new.mean - old.mean)).min(MAX_SQUARED_DIFFERENCE);
            }
            *mismatch += sum.element_sum();
        }
    }
    let best = (0..mismatches.len()).min_by(|&a, &b| mismatches[a].total_cmp(&mismatches[b]))?;
    (mismatches[best] < mismatches[reach]).then_some(reach as isize - best as isize)
}

/// The screen indices of one row of the view.
fn row_range(view: &ViewArea, row: u32, screen_width: u32) -> std::ops::Range<usize> {
    let first = ((view.corner.y + row) * screen_width + view.corner.x) as usize;
    first..first + view.size.x as usize
}

/// One row of the view.
struct Row<'a> {
    cells: &'a [Cell],
    roles: &'a [CellRole],
    appearances: &'a [Appearance],
}

impl<'a> Row<'a> {
    #[inline(always)]
    fn of((screen, appearances): SeenScreen<'a>, view: &ViewArea, row: u32) -> Self {
        let range = row_range(view, row, screen.size.x);
        Self {
            cells: &screen.cells[range.clone()],
            roles: &screen.roles[range.clone()],
            appearances: &appearances[range],
        }
    }

    /// Terminals disagree about what happens to a wide character that a shift cuts in two.
    fn can_shift(&self) -> bool {
        let is_cut = |cell: &Cell| unicode_width::UnicodeWidthChar::width(cell.glyph) != Some(1);
        !self
            .roles
            .iter()
            .zip(self.cells)
            .any(|(role, cell)| *role == CellRole::Text && is_cut(cell))
    }

    /// An estimate of the bytes that it takes to make this row `wanted`, after a shift to the right.
    #[inline(always)]
    fn repair_bytes(&self, wanted: &Self, shift: isize, lambda: f32) -> f32 {
        let (uncovered, bytes_per_error) =
            (shift.unsigned_abs().min(self.cells.len()), 1.0 / lambda);
        let (old_first, new_first) = if shift > 0 { (0, uncovered) } else { (uncovered, 0) };
        let mut bytes = REPAIR_BYTES * uncovered as f32;
        for (old, new) in (old_first..self.cells.len()).zip(new_first..self.cells.len()) {
            let (shown, cell) = (&self.cells[old], &wanted.cells[new]);
            bytes += if may_stand_in((shown, self.roles[old]), (cell, wanted.roles[new])) {
                let error = self.appearances[old].error(&wanted.appearances[new]);
                (error * bytes_per_error).min(REPAIR_BYTES)
            } else if shown == cell {
                0.0
            } else {
                REPAIR_BYTES
            };
        }
        bytes
    }
}
