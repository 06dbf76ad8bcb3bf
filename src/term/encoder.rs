//! Cells to bytes: only the cells that changed, and only the colours that did.

use super::{Cell, Color, Screen};

/// A terminal that knows this mode shows the frame all at once.
const BEGIN_FRAME: &[u8] = b"\x1b[?2026h";
const END_FRAME: &[u8] = b"\x1b[?2026l";
const RESET_COLORS: &[u8] = b"\x1b[m";

/// Remembers what the terminal shows. A new one assumes nothing, and so repaints everything.
#[derive(Default)]
pub(crate) struct Encoder {
    shown: Screen,
}

/// The colours that the terminal will write in next.
struct Pen {
    ink: Color,
    paper: Color,
}

impl Encoder {
    /// Appends the bytes that turn the last screen into this one: none, if they are the same.
    /// The terminal must have its autowrap off.
    pub(crate) fn encode(&mut self, screen: &Screen, out: &mut Vec<u8>) {
        if self.shown == *screen {
            return;
        }
        let repaint = self.shown.size != screen.size;
        let mut pen = Pen::DEFAULT;
        out.extend(BEGIN_FRAME);
        for (y, row) in screen.rows().enumerate() {
            let mut cursor = None;
            for (x, cell) in row.iter().enumerate() {
                if repaint || self.shown.cells[y * row.len() + x] != *cell {
                    move_to(x, y, cursor, out);
                    pen.write(cell, out);
                    cursor = Some(x + 1);
                }
            }
        }
        pen.put_down(out);
        out.extend(END_FRAME);
        self.shown.size = screen.size;
        self.shown.cells.clone_from(&screen.cells);
    }

    /// The screen as lines of text, to be printed anywhere.
    pub(crate) fn print(screen: &Screen) -> Vec<u8> {
        let mut out = Vec::new();
        for row in screen.rows() {
            let mut pen = Pen::DEFAULT;
            row.iter().for_each(|cell| pen.write(cell, &mut out));
            pen.put_down(&mut out);
            out.push(b'\n');
        }
        out
    }
}

/// Moves the cursor, which may be known to be at a `column` of the same row.
fn move_to(x: usize, y: usize, column: Option<usize>, out: &mut Vec<u8>) {
    match column {
        Some(column) if column == x => {}
        Some(column) => {
            out.extend(b"\x1b[");
            number(x - column, b'C', out);
        }
        None => {
            out.extend(b"\x1b[");
            number(y + 1, b';', out);
            number(x + 1, b'H', out);
        }
    }
}

impl Pen {
    const DEFAULT: Self = Self { ink: Color::Default, paper: Color::Default };

    fn write(&mut self, cell: &Cell, out: &mut Vec<u8>) {
        const INK: u8 = 30;
        const PAPER: u8 = 40;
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
    }

    fn put_down(self, out: &mut Vec<u8>) {
        if (self.ink, self.paper) != (Color::Default, Color::Default) {
            out.extend(RESET_COLORS);
        }
    }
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
            let digits = value / 100
                + ((value / 10 % 10) << 8)
                + ((value % 10) << 16)
                + u32::from_le_bytes(*b"000;");
            table[value as usize] = digits >> (8 * ((value < 100) as u32 + (value < 10) as u32));
            value += 1;
        }
        table
    };
    let (mut text, mut length) = ([0; 20], 0);
    for value in values {
        text[length..length + 4].copy_from_slice(&SPELLINGS[usize::from(value)].to_le_bytes());
        length += 2 + usize::from(value >= 10) + usize::from(value >= 100);
    }
    let end = out.len() + length;
    out.extend_from_slice(&text);
    out.truncate(end);
}

fn number(value: usize, then: u8, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    out.push(then);
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::universe::Dice;

    fn random_cell(dice: &mut Dice) -> Cell {
        let mut color = || {
            let [index, red, green, blue] = dice.bits().to_le_bytes();
            dice.pick(&[
                Color::Default,
                Color::Indexed(index % 20),
                Color::Indexed(index),
                Color::Rgb([red, green, blue]),
            ])
        };
        let (ink, paper) = (color(), color());
        Cell::new(dice.pick(&[' ', ' ', 'x', '⣻', '▚']), ink, paper)
    }

    fn as_shown(cell: &avt::Cell) -> Cell {
        let color = |color| match color {
            None => Color::Default,
            Some(avt::Color::Indexed(index)) => Color::Indexed(index),
            Some(avt::Color::RGB(rgb)) => Color::Rgb([rgb.r, rgb.g, rgb.b]),
        };
        Cell::new(cell.char(), color(cell.pen().foreground()), color(cell.pen().background()))
    }

    #[test]
    fn an_independent_terminal_shows_exactly_our_cells_through_changes_and_resizes() {
        let mut dice = Dice::loose(1);
        let mut terminal = avt::Terminal::new(1, 1).unwrap();
        terminal.feed(["\x1b[?7l"]);
        let (mut encoder, mut screen) = (Encoder::default(), Screen::default());
        for frame in 0..300 {
            if frame % 30 == 0 {
                let (columns, rows) = (1 + dice.below(120), 1 + dice.below(20));
                terminal.resize(columns, rows);
                screen.size = UVec2::new(columns as u32, rows as u32);
                screen.cells.resize(columns * rows, Cell::blank(Color::Default));
            }
            for _ in 0..dice.below(screen.cells.len()) {
                let index = dice.below(screen.cells.len());
                screen.cells[index] = random_cell(&mut dice);
            }
            let mut bytes = Vec::new();
            encoder.encode(&screen, &mut bytes);
            terminal.feed([str::from_utf8(&bytes).unwrap()]);
            let shown: Vec<Cell> = terminal
                .screen()
                .visible_rows()
                .flat_map(|row| row.cells().iter().map(as_shown))
                .collect();
            assert_eq!(shown, screen.cells);

            bytes.clear();
            encoder.encode(&screen, &mut bytes);
            assert!(bytes.is_empty(), "an unchanged screen costs nothing");
        }
    }
}
