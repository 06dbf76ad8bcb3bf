//! Makes the instruments' text safe for a terminal's grid: one character in each cell, and none
//! that the terminal would draw wrongly.

use ratatui::buffer::Buffer;
use unicode_normalization::UnicodeNormalization;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::text::is_attached;

/// The characters that a terminal shows as expected.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repertoire {
    Unicode,
    /// The terminal gives two columns to lines, arrows and other characters of ambiguous width.
    Unambiguous,
    Ascii,
}

impl Repertoire {
    /// The character itself, or the nearest that the terminal can show.
    pub(super) fn substitute(self, glyph: char) -> char {
        let is_shown = match self {
            Self::Unicode => true,
            _ if glyph.is_ascii() => true,
            Self::Unambiguous => {
                glyph.width() == glyph.width_cjk() && glyph.nfd().count() == 1
                    || glyph.width() == Some(2)
            }
            Self::Ascii => false,
        };
        match glyph {
            _ if is_shown => glyph,
            '─' | '‐'..='―' => '-',
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            '…' => '.',
            '━' => '#',
            '│' => '|',
            '╭' | '╮' | '╰' | '╯' => '+',
            '●' => 'O',
            '•' | '·' => 'o',
            '←'..='↙' => '^',
            _ => glyph.nfd().next().filter(char::is_ascii).unwrap_or('?'),
        }
    }
}

/// Ratatui keeps a whole grapheme cluster in the first of its cells, but a terminal gives a cell to
/// each character that has a width. This spreads the clusters out, and returns their combining
/// marks, each with the index of its cell.
pub(super) fn split_clusters(text: &mut Buffer) -> Vec<(usize, char)> {
    let (mut marks, width) = (Vec::new(), usize::from(text.area.width));
    for start in 0..text.content.len() {
        let symbol = text.content[start].symbol();
        if symbol.len() == 1 || symbol.chars().nth(1).is_none() {
            continue;
        }
        let cluster = text.content[start].clone();
        let end = (start + cluster.symbol().width()).min(start - start % width + width);
        let (mut base, mut next) = (start, start);
        for glyph in cluster.symbol().chars() {
            match glyph.width().unwrap_or(0) {
                0 => marks.extend(is_attached(glyph).then_some((base, glyph))),
                columns if next + columns <= end => {
                    text.content[next].clone_from(&cluster);
                    text.content[next].set_char(glyph);
                    (base, next) = (next, next + columns);
                }
                _ => break,
            }
        }
    }
    marks
}
