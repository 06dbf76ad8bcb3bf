//! Moves the cursor with the fewest bytes.

use super::escape_codes::{digits, move_cursor, write_count};

/// A vertical tab moves down a row. Unlike a line feed, no tty adds a carriage return to it. The
/// Windows console does, so it is not used there.
const DOWN: Option<u8> = if cfg!(windows) { None } else { Some(0x0b) };
const BACKSPACE: u8 = 0x08;

/// A cell of the screen, counted from zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Position {
    pub(super) row: u32,
    pub(super) column: u32,
}

impl Position {
    #[inline(always)]
    pub(super) fn of(index: usize, width: u32) -> Self {
        Self { row: index as u32 / width, column: index as u32 % width }
    }

    /// Where the cursor is after a narrow glyph has been written here. Terminals disagree about that
    /// in the last column.
    #[inline(always)]
    pub(super) fn after_glyph(self, width: u32) -> Option<Self> {
        Some(Self { column: self.column + 1, ..self }).filter(|next| next.column < width)
    }
}

/// The number of bytes that [`write_move`] would append.
#[inline(always)]
pub(super) fn move_bytes(from: Option<Position>, to: Position) -> u32 {
    from.map_or(u32::MAX, |from| relative_bytes(from, to)).min(absolute_bytes(to))
}

/// Appends a move of the cursor. `from` is `None` if it is not known where the cursor is.
#[inline(always)]
pub(super) fn write_move(from: Option<Position>, to: Position, out: &mut Vec<u8>) {
    let Some(from) = from.filter(|&from| relative_bytes(from, to) < absolute_bytes(to)) else {
        return move_cursor(to.row as usize, to.column as usize, out);
    };
    let mut step = |count: u32, command: u8, single: Option<u8>| match single {
        _ if count == 0 => {}
        Some(single) if count <= sequence_bytes(count) => {
            out.extend(std::iter::repeat_n(single, count as usize))
        }
        _ => write_count(count as usize, command, out),
    };
    step(from.row.saturating_sub(to.row), b'A', None);
    step(to.row.saturating_sub(from.row), b'B', DOWN);
    step(to.column.saturating_sub(from.column), b'C', None);
    step(from.column.saturating_sub(to.column), b'D', Some(BACKSPACE));
}

#[inline(always)]
fn absolute_bytes(to: Position) -> u32 {
    4 + digits(to.row + 1) + digits(to.column + 1)
}

#[inline(always)]
fn relative_bytes(from: Position, to: Position) -> u32 {
    let step = |count: u32, has_single: bool| {
        sequence_bytes(count).min(if has_single { count } else { u32::MAX })
    };
    step(from.row.abs_diff(to.row), to.row > from.row && DOWN.is_some())
        + step(from.column.abs_diff(to.column), to.column < from.column)
}

/// The size of the control sequence that moves so many cells in one direction.
#[inline(always)]
fn sequence_bytes(count: u32) -> u32 {
    3 * u32::from(count > 0) + u32::from(count > 1) * digits(count)
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::term::encoder::tests::Emulator;
    use crate::universe::Rng;

    #[test]
    fn a_move_arrives_and_takes_the_bytes_that_were_predicted() {
        let (mut rng, size) = (Rng::from_seed(1), UVec2::new(120, 14));
        for _ in 0..500 {
            let from = Position::of(rng.below(size.element_product() as usize), size.x);
            let to = Position {
                row: rng.below(size.y as usize) as u32,
                column: (from.column + size.x - rng.pick(&[0, 1, 3, 5, 20, 110, 119])) % size.x,
            };
            let (mut terminal, mut bytes) = (Emulator::new(size), Vec::new());
            terminal.feed(format!("\x1b[{};{}H", from.row + 1, from.column + 1).as_bytes());
            write_move(Some(from), to, &mut bytes);
            assert_eq!(bytes.len() as u32, move_bytes(Some(from), to));
            terminal.feed(&[&bytes[..], b"x"].concat());
            let column = terminal.text().lines().nth(to.row as usize).unwrap().find('x');
            assert_eq!(column, Some(to.column as usize), "{from:?} to {to:?}");
        }
    }
}
