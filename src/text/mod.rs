//! Text that several layers share: names that pilots type, quantities with units, and messages about mistyped words.

mod cleaning;
mod name;
mod search;
mod suggestions;
pub(crate) mod units;

use crate::universe::{Body, BodyKind};
pub(crate) use cleaning::{clean, clean_unfinished, columns, is_attached, is_shaping_control};
pub(crate) use name::Name;
pub(crate) use search::{is_part_of_word, matches_search};
pub(crate) use suggestions::{look_up, quoted, unknown};

/// The lines of a file as any editor saves it, each with its number from one.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    const BYTE_ORDER_MARK: char = '\u{feff}';
    (1..).zip(text.trim_start_matches(BYTE_ORDER_MARK).lines().flat_map(|line| line.split('\r')))
}

/// Lines of text in which the rows' cells stand in columns.
pub(crate) fn padded<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|index| rows.iter().map(|row| columns(&row[index])).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - columns(cell))));
        String::from_iter(cells).trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// A body's kind in everyday words, such as "ice moon".
pub(crate) fn describe_kind(body: &Body) -> String {
    match body.kind {
        BodyKind::Star | BodyKind::GasGiant | BodyKind::BlackHole | BodyKind::Pulsar => {
            body.kind.label().replace('-', " ")
        }
        kind if body.address.is_moon() => format!("{} moon", kind.label()),
        kind => format!("{} world", kind.label()),
    }
}
