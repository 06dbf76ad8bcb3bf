//! The escape sequences themselves, and what each costs.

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
            // The glyph before has covered it, and terminals disagree about where that leaves the cursor.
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
        self.cursor = self.cursor.map(|cursor| cursor + 1);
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

#[inline]
pub(super) fn bytes_to_move(cursor: Option<usize>, index: usize, width: usize) -> usize {
    match stride(cursor, index, width) {
        Some(0) => 0,
        Some(1) => 3,
        Some(columns) => 3 + digits(columns),
        None => 4 + digits(index / width + 1) + digits(index % width + 1),
    }
}

/// At most: bytes to change the pen to these colours.
#[inline]
pub(super) fn bytes_to_set(colors: [Option<Color>; 2]) -> usize {
    let length = |color| match color {
        Color::Default | Color::Indexed(..8) => 3,
        Color::Indexed(..16) => 4,
        Color::Indexed(index) => 6 + digits(index.into()),
        Color::Rgb(levels) => 8 + levels.map(|level| digits(level.into())).iter().sum::<usize>(),
    };
    match colors.map(|color| color.map_or(0, length)) {
        [0, 0] => 0,
        [ink, paper] => 2 + ink + paper,
    }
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
