//! The escape sequences themselves, and what each costs.

use unicode_width::UnicodeWidthChar;

use crate::term::{Cell, Color};

const RESET_COLORS: &[u8] = b"\x1b[m";

/// The colours that the terminal will write in next, and the index of the cell where, if that is known.
#[derive(Default)]
pub(super) struct Pen {
    ink: Color,
    paper: Color,
    cursor: Option<usize>,
}

impl Pen {
    /// Moves forward to a cell of a screen that is `width` cells wide.
    pub(super) fn move_to(&mut self, index: usize, width: usize, out: &mut Vec<u8>) {
        match stride(self.cursor.replace(index), index, width) {
            Some(0) => {}
            Some(1) => out.extend(b"\x1b[C"),
            Some(columns) => {
                out.extend(b"\x1b[");
                number(columns, b'C', out);
            }
            None => {
                out.extend(b"\x1b[");
                number(index / width + 1, b';', out);
                number(index % width + 1, b'H', out);
            }
        }
    }

    pub(super) fn write(&mut self, cell: &Cell, out: &mut Vec<u8>) {
        const INK: u8 = 30;
        const PAPER: u8 = 40;
        if cell.glyph == Cell::WIDE_TAIL {
            // The glyph before has covered it.
            return self.cursor = None;
        }
        let new_ink = cell.glyph != ' ' && cell.ink != self.ink;
        if new_ink || cell.paper != self.paper {
            out.extend(b"\x1b[");
            if new_ink {
                self.ink = cell.ink;
                color(INK, cell.ink, out);
            }
            if cell.paper != self.paper {
                self.paper = cell.paper;
                color(PAPER, cell.paper, out);
            }
            out.pop();
            out.push(b'm');
        }
        cell.glyph.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| out.push(byte));
        // Terminals disagree about where a wide glyph leaves the cursor.
        self.cursor =
            self.cursor.map(|cursor| cursor + 1).filter(|_| cell.glyph.width() != Some(2));
    }

    pub(super) fn put_down(self, out: &mut Vec<u8>) {
        if (self.ink, self.paper) != (Color::Default, Color::Default) {
            out.extend(RESET_COLORS);
        }
    }
}

/// The columns from the cursor to a cell, if that is further along the row that was last written in.
#[inline]
fn stride(cursor: Option<usize>, index: usize, width: usize) -> Option<usize> {
    cursor.map(|cursor| index - cursor).filter(|&columns| columns < index % width)
}

/// A cell, as somewhere to move the cursor to.
pub(super) struct Destination {
    index: u32,
    column: u32,
    /// Bytes to get there from anywhere.
    jump: u8,
}

impl Destination {
    #[inline(always)]
    pub(super) fn new(index: usize, width: usize) -> Self {
        let (row, column) = (index as u32 / width as u32, index as u32 % width as u32);
        Self {
            index: index as u32,
            column,
            jump: (4 + digits(row as usize + 1) + digits(column as usize + 1)) as u8,
        }
    }

    /// What [`Pen::move_to`] would send.
    #[inline(always)]
    pub(super) fn bytes_from(&self, cursor: Option<u32>) -> f32 {
        let columns = cursor.map_or(u32::MAX, |cursor| self.index - cursor);
        let stride =
            3 * u8::from(columns > 0) + u8::from(columns > 1) * digits(columns as usize) as u8;
        f32::from(if columns < self.column { stride } else { self.jump })
    }
}

/// At most: bytes to change nothing, the paper, the ink, and both.
#[inline(always)]
pub(super) fn bytes_to_set(ink: Color, paper: Color) -> [u8; 4] {
    let length = |color| match color {
        Color::Default | Color::Indexed(..8) => 3,
        Color::Indexed(..16) => 4,
        Color::Indexed(index) => 6 + digits(index.into()) as u8,
        Color::Rgb([red, green, blue]) => {
            8 + (digits(red.into()) + digits(green.into()) + digits(blue.into())) as u8
        }
    };
    [0, 2 + length(paper), 2 + length(ink), 2 + length(ink) + length(paper)]
}

#[inline]
fn digits(value: usize) -> usize {
    1 + usize::from(value >= 10) + usize::from(value >= 100)
}

/// A colour's parameters, each followed by a semicolon. `black` is the code of colour 0.
#[inline(always)]
fn color(black: u8, color: Color, out: &mut Vec<u8>) {
    const BRIGHT: u8 = 60;
    match color {
        Color::Default => parameters([black + 9], out),
        Color::Indexed(index @ 0..8) => parameters([black + index], out),
        Color::Indexed(index @ 8..16) => parameters([black + BRIGHT + index - 8], out),
        Color::Indexed(index) => parameters([black + 8, 5, index], out),
        Color::Rgb([red, green, blue]) => parameters([black + 8, 2, red, green, blue], out),
    }
}

/// Most of a frame's bytes are these, so each is copied whole from a table.
#[inline(always)]
fn parameters<const N: usize>(values: [u8; N], out: &mut Vec<u8>) {
    /// Each value's digits and semicolon, padded with zeros at the end.
    const SPELLINGS: [u32; 256] = {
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
        text[length..length + 4].copy_from_slice(&SPELLINGS[usize::from(value)].to_le_bytes());
        length += 1 + digits(value.into());
    }
    let end = out.len() + length;
    out.extend_from_slice(&text);
    out.truncate(end);
}

fn number(value: usize, then: u8, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    out.push(then);
}
