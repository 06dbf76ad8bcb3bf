//! Motion compensation: slides rows of the view sideways in the terminal, instead of resending them.
//!
//! A turn moves the whole picture by a few columns. Deleting characters at one edge of the view and
//! inserting as many at the other does the same, and leaves the instruments where they were. Every
//! terminal has those two commands. None has a way to scroll only some columns up or down that is as
//! widely supported, so pitching is not compensated.

use super::appearance::Appearance;
use super::escape_codes::{move_cursor, write_count};
use super::may_stand_in;
use crate::math::simd::simd_dispatch;
use crate::raster::Rgb;
use crate::term::{Cell, CellRole, Screen, ViewArea};

/// The bytes that shifting one row takes.
const ROW_BYTES: f32 = 10.0;
/// The bytes that the two moves to the first row take.
const FIXED_BYTES: f32 = 14.0;
/// About the most that it costs to repair a cell, when its neighbours are being repaired too.
const REPAIR_BYTES: f32 = 10.0;

/// How far each row of the view moves.
pub(super) struct RowShifts {
    view: ViewArea,
    is_rightward: bool,
    columns: Vec<usize>,
}

impl RowShifts {
    /// The shifts that bring `shown` closest to `wanted`, if they save more bytes than they take.
    pub(super) fn find(shown: &Screen, wanted: &Screen, lambda: f32) -> Option<Self> {
        let view = wanted.view.filter(|_| shown.view == wanted.view && wanted.image.is_none())?;
        simd_dispatch!({
            let typical = typical_shift(shown, wanted, &view)?;
            let (mut columns, mut saving) = (Vec::new(), -FIXED_BYTES);
            for row in 0..view.size.y {
                let rows = RowPair::new(shown, wanted, &view, row);
                let (mut best, mut least) = (0, rows.repair_bytes(0, lambda));
                let unshifted = least;
                for shift in (typical - 1..=typical + 1)
                    .filter(|&shift| shift * typical > 0 && rows.can_shift())
                {
                    let bytes = ROW_BYTES + rows.repair_bytes(shift, lambda);
                    if bytes < least {
                        (best, least) = (shift, bytes);
                    }
                }
                columns.push(best.unsigned_abs());
                saving += unshifted - least;
            }
            // Passing over a row that stays costs two bytes.
            (saving > 2.0 * view.size.y as f32).then_some(Self {
                view,
                is_rightward: typical > 0,
                columns,
            })
        })
    }

    /// Appends the commands. All the deletions come first, so that nothing is pushed off the screen.
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        /// A vertical tab moves down a row. Unlike a line feed, no tty adds a carriage return to it.
        const NEXT_ROW: u8 = 0x0b;
        let (left, right) =
            (self.view.corner.x as usize, (self.view.corner.x + self.view.size.x) as usize);
        for (command, is_at_right) in [(b'P', self.is_rightward), (b'@', !self.is_rightward)] {
            let mut cursor = None;
            for (row, &count) in
                (self.view.corner.y as usize..).zip(&self.columns).filter(|(_, count)| **count > 0)
            {
                let column = if is_at_right { right - count } else { left };
                match cursor.replace((row, column)) {
                    None => move_cursor(row, column, out),
                    Some((last_row, last_column)) => {
                        out.extend(std::iter::repeat_n(NEXT_ROW, row - last_row));
                        if column > last_column {
                            write_count(column - last_column, b'C', out);
                        }
                        out.extend(std::iter::repeat_n(
                            b'\x08',
                            last_column.saturating_sub(column),
                        ));
                    }
                }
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
fn typical_shift(shown: &Screen, wanted: &Screen, view: &ViewArea) -> Option<isize> {
    const SAMPLED_ROWS: u32 = 7;
    /// A larger difference between two tones counts no more than this, so that markers cannot outvote
    /// the picture.
    const MAX_SQUARED_DISTANCE: f32 = 0.05;
    let (width, reach) = (view.size.x as usize, view.size.x as usize / 6);
    let mut mismatches = vec![0.0; 2 * reach + 1];
    for sample in 0..SAMPLED_ROWS {
        let range =
            row_range(view, view.size.y * (2 * sample + 1) / (2 * SAMPLED_ROWS), wanted.size.x);
        let [old, new] = [shown, wanted].map(|screen| -> Vec<Rgb> {
            screen.cells[range.clone()].iter().map(|cell| Appearance::of(cell).mean()).collect()
        });
        for (offset, mismatch) in mismatches.iter_mut().enumerate() {
            let pairs = new[reach..width - reach].iter().zip(&old[offset..]);
            *mismatch += pairs
                .map(|(new, &old)| new.distance_squared(old).min(MAX_SQUARED_DISTANCE))
                .sum::<f32>();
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

/// One row of the view, as it is shown and as it is wanted.
struct RowPair {
    shown: Vec<(Cell, CellRole, Appearance)>,
    wanted: Vec<(Cell, CellRole, Appearance)>,
}

impl RowPair {
    #[inline(always)]
    fn new(shown: &Screen, wanted: &Screen, view: &ViewArea, row: u32) -> Self {
        let [shown, wanted] = [shown, wanted].map(|screen| {
            let cell = |index: usize| {
                (screen.cells[index], screen.roles[index], Appearance::of(&screen.cells[index]))
            };
            row_range(view, row, screen.size.x).map(cell).collect()
        });
        Self { shown, wanted }
    }

    /// Terminals disagree about what happens to a wide character that a shift cuts in two.
    fn can_shift(&self) -> bool {
        let is_cut = |cell: &Cell| unicode_width::UnicodeWidthChar::width(cell.glyph) != Some(1);
        !self.shown.iter().any(|(cell, role, _)| *role == CellRole::Text && is_cut(cell))
    }

    /// An estimate of the cost in bytes of the row's errors after a shift to the right.
    #[inline(always)]
    fn repair_bytes(&self, shift: isize, lambda: f32) -> f32 {
        let mut bytes = 0.0;
        for (column, (cell, role, appearance)) in self.wanted.iter().enumerate() {
            bytes +=
                match column.checked_add_signed(-shift).and_then(|column| self.shown.get(column)) {
                    Some((old, ..)) if old == cell => 0.0,
                    Some((old, old_role, old_appearance))
                        if may_stand_in((old, *old_role), (cell, *role)) =>
                    {
                        (old_appearance.error(appearance) / lambda).min(REPAIR_BYTES)
                    }
                    _ => REPAIR_BYTES,
                };
        }
        bytes
    }
}
