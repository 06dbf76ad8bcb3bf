//! Writes the escape sequences for colours and cursor moves, and predicts their sizes in bytes.

use crate::term::Color;

pub(super) const RESET_COLORS: &[u8] = b"\x1b[m";

/// An upper bound on the size of a colour's SGR parameters, with the byte after them.
#[inline(always)]
pub(super) fn color_bytes(color: Color) -> u32 {
    match color {
        Color::Default | Color::Indexed(..8) => 3,
        Color::Indexed(..16) => 4,
        Color::Indexed(index) => 6 + digits(index.into()),
        Color::Rgb([red, green, blue]) => {
            8 + digits(red.into()) + digits(green.into()) + digits(blue.into())
        }
    }
}

/// The number of decimal digits in a value below 1,000.
#[inline(always)]
pub(super) fn digits(value: u32) -> u32 {
    1 + u32::from(value >= 10) + u32::from(value >= 100)
}

/// Appends a colour's SGR parameters, each followed by a semicolon. `base` is the code for colour
/// 0.
#[inline(always)]
pub(super) fn write_color(base: u8, color: Color, out: &mut Vec<u8>) {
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
        length += 1 + digits(value.into()) as usize;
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
