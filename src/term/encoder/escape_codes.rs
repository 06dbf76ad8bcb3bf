//! Writes the escape sequences for cursor moves and colours, and predicts their sizes in bytes.

use unicode_width::UnicodeWidthChar;

use crate::term::{Cell, Color};

pub(super) const RESET_COLORS: &[u8] = b"\x1b[m";

/// The terminal's current colours and cursor position.
#[derive(Default)]
pub(super) struct Pen {
    foreground: Color,
    background: Color,
    /// The index of the cell that will be written next, if that is known.
    cursor: Option<usize>,
}

impl Pen {
    /// Moves the cursor to the cell at `index`, on a screen that is `width` cells wide.
    pub(super) fn move_to(&mut self, index: usize, width: usize, out: &mut Vec<u8>) {
        match columns_ahead(self.cursor.replace(index), index, width) {
            Some(0) => {}
            Some(columns) => write_count(columns, b'C', out),
            None => move_cursor(index / width, index % width, out),
        }
    }

    pub(super) fn write(&mut self, cell: &Cell, out: &mut Vec<u8>) {
        const SGR_FOREGROUND: u8 = 30;
        const SGR_BACKGROUND: u8 = 40;
        if cell.glyph == Cell::WIDE_TAIL {
            // The wide glyph before this cell has already covered it.
            return self.cursor = None;
        }
        let new_foreground = cell.glyph != ' ' && cell.foreground != self.foreground;
        if new_foreground || cell.background != self.background {
            out.extend(b"\x1b[");
            if new_foreground {
                self.foreground = cell.foreground;
                write_color(SGR_FOREGROUND, cell.foreground, out);
            }
            if cell.background != self.background {
                self.background = cell.background;
                write_color(SGR_BACKGROUND, cell.background, out);
            }
            out.pop();
            out.push(b'm');
        }
        cell.glyph.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| out.push(byte));
        // Terminals disagree about where a wide glyph leaves the cursor.
        self.cursor =
            self.cursor.map(|cursor| cursor + 1).filter(|_| cell.glyph.width() != Some(2));
    }

    pub(super) fn reset_colors(&mut self, out: &mut Vec<u8>) {
        if (self.foreground, self.background) != (Color::Default, Color::Default) {
            out.extend(RESET_COLORS);
        }
        (self.foreground, self.background) = Default::default();
    }
}

/// The number of columns from the cursor to a cell, if the cell is further along the row that was
/// last written to. Otherwise the move needs an absolute position.
#[inline]
fn columns_ahead(cursor: Option<usize>, index: usize, width: usize) -> Option<usize> {
    cursor.and_then(|cursor| index.checked_sub(cursor)).filter(|&columns| columns < index % width)
}

/// The destination of a cursor move, prepared for costing the move from several origins.
pub(super) struct CursorMove {
    index: u32,
    column: u32,
    /// The size of an absolute move to the cell.
    absolute_bytes: u8,
}

impl CursorMove {
    #[inline(always)]
    pub(super) fn new(index: usize, width: usize) -> Self {
        let (row, column) = (index as u32 / width as u32, index as u32 % width as u32);
        Self {
            index: index as u32,
            column,
            absolute_bytes: (4 + digits(row as usize + 1) + digits(column as usize + 1)) as u8,
        }
    }

    /// The number of bytes that [`Pen::move_to`] would send.
    #[inline(always)]
    pub(super) fn bytes_from(&self, cursor: Option<u32>) -> f32 {
        let columns = cursor.map_or(u32::MAX, |cursor| self.index - cursor);
        let relative_bytes =
            3 * u8::from(columns > 0) + u8::from(columns > 1) * digits(columns as usize) as u8;
        f32::from(if columns < self.column { relative_bytes } else { self.absolute_bytes })
    }
}

/// The size of the escape sequence that sets these colours.
#[inline(always)]
pub(super) fn color_change_bytes(colors: &[Color]) -> f32 {
    let length = |color| match color {
        Color::Default | Color::Indexed(..8) => 3,
        Color::Indexed(..16) => 4,
        Color::Indexed(index) => 6 + digits(index.into()) as u8,
        Color::Rgb([red, green, blue]) => {
            8 + (digits(red.into()) + digits(green.into()) + digits(blue.into())) as u8
        }
    };
    f32::from(2 + colors.iter().copied().map(length).sum::<u8>())
}

#[inline]
fn digits(value: usize) -> usize {
    1 + usize::from(value >= 10) + usize::from(value >= 100)
}

/// Appends a colour's SGR parameters, each followed by a semicolon. `base` is the code for colour
/// 0.
#[inline(always)]
fn write_color(base: u8, color: Color, out: &mut Vec<u8>) {
    const BRIGHT_OFFSET: u8 = 60;
    match color {
        Color::Default => write_parameters([base + 9], out),
        Color::Indexed(index @ 0..8) => write_parameters([base + index], out),
        Color::Indexed(index @ 8..16) => write_parameters([base + BRIGHT_OFFSET + index - 8], out),
        Color::Indexed(index) => write_parameters([base + 8, 5, index], out),
        Color::Rgb([red, green, blue]) => write_parameters([base + 8, 2, red, green, blue], out),
    }
}

/// Appends decimal parameters, each followed by a semicolon. These make up most of a frame's bytes,
/// so each is copied whole from a table.
#[inline(always)]
fn write_parameters<const N: usize>(values: [u8; N], out: &mut Vec<u8>) {
    /// Each value's digits and semicolon, padded with zeros at the end.
    const DECIMAL_TEXT: [u32; 256] = {
        let (mut table, mut value) = ([0; 256], 0);
        while value < 256 {
            let text = value / 100
                + ((value / 10 % 10) << 8)
                + ((value % 10) << 16)
                + u32::from_le_bytes(*b"000;");
            table[value as usize] = text >> (8 * ((value < 100) as u32 + (value < 10) as u32));
            value += 1;
        }
        table
    };
    let (mut text, mut length) = ([0; 20], 0);
    for value in values {
        text[length..length + 4].copy_from_slice(&DECIMAL_TEXT[usize::from(value)].to_le_bytes());
        length += 1 + digits(value.into());
    }
    let end = out.len() + length;
    out.extend_from_slice(&text);
    out.truncate(end);
}

/// Appends an absolute cursor move. The row and the column are counted from zero.
pub(in crate::term) fn move_cursor(row: usize, column: usize, out: &mut Vec<u8>) {
    out.extend(b"\x1b[");
    write_number(row + 1, b';', out);
    write_number(column + 1, b'H', out);
}

/// Appends a control sequence that takes a count, which is left out if it is one.
pub(super) fn write_count(count: usize, command: u8, out: &mut Vec<u8>) {
    out.extend(b"\x1b[");
    if count == 1 { out.push(command) } else { write_number(count, command, out) }
}

pub(in crate::term) fn write_number(value: usize, terminator: u8, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    out.push(terminator);
}
