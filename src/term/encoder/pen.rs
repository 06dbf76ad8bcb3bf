//! Writes cells, and remembers the terminal's colours and cursor so that it sends only what changes.

use unicode_width::UnicodeWidthChar;

use super::cursor::{Position, write_move};
use super::escape_codes::{RESET_COLORS, write_color};
use crate::term::{Cell, Color};

/// The terminal's current colours and cursor position.
#[derive(Default)]
pub(super) struct Pen {
    foreground: Color,
    background: Color,
    /// The cell that will be written next, if that is known.
    cursor: Option<Position>,
}

impl Pen {
    /// Writes a cell at a position, on a screen that is `width` cells wide.
    #[inline(always)]
    pub(super) fn write_at(&mut self, at: Position, width: u32, cell: &Cell, out: &mut Vec<u8>) {
        if self.cursor != Some(at) {
            write_move(self.cursor, at, out);
        }
        self.write(cell, out);
        // Terminals disagree about where a wide glyph leaves the cursor.
        let is_narrow = cell.glyph != Cell::WIDE_TAIL && cell.glyph.width() != Some(2);
        self.cursor = at.after_glyph(width).filter(|_| is_narrow);
    }

    /// Makes the next move an absolute one, unless it is further along the same row. Text is written so,
    /// because a character that a terminal draws too wide then shifts only the rest of its row.
    pub(super) fn forget_cursor_unless_before(&mut self, at: Position) {
        self.cursor.take_if(|cursor| cursor.row != at.row || cursor.column > at.column);
    }

    pub(super) fn forget_cursor(&mut self) {
        self.cursor = None;
    }

    #[inline(always)]
    pub(super) fn write(&mut self, cell: &Cell, out: &mut Vec<u8>) {
        // The wide glyph before this cell has already covered it.
        if cell.glyph != Cell::WIDE_TAIL {
            let foreground = if cell.glyph == ' ' { self.foreground } else { cell.foreground };
            self.set_colors(foreground, cell.background, out);
            cell.glyph.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| out.push(byte));
        }
    }

    #[inline(always)]
    pub(super) fn set_colors(&mut self, foreground: Color, background: Color, out: &mut Vec<u8>) {
        const SGR_FOREGROUND: u8 = 30;
        const SGR_BACKGROUND: u8 = 40;
        if (foreground, background) == (self.foreground, self.background) {
            return;
        }
        out.extend(b"\x1b[");
        if std::mem::replace(&mut self.foreground, foreground) != foreground {
            write_color(SGR_FOREGROUND, foreground, out);
        }
        if std::mem::replace(&mut self.background, background) != background {
            write_color(SGR_BACKGROUND, background, out);
        }
        out.pop();
        out.push(b'm');
    }

    pub(super) fn reset_colors(&mut self, out: &mut Vec<u8>) {
        if (self.foreground, self.background) != (Color::Default, Color::Default) {
            out.extend(RESET_COLORS);
        }
        (self.foreground, self.background) = Default::default();
    }
}
