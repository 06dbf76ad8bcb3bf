//! Names that pilots type, which must be safe to show on any other pilot's screen.

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use super::is_visible_mark;

/// Characters that take a column and show as nothing: the empty braille cell, and the Hangul fillers.
const BLANKS: [char; 5] = ['\u{2800}', '\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}'];
/// No script needs more marks on one letter, and a pile of them would spill into other rows.
const MAX_MARKS_PER_LETTER: usize = 3;

/// Text that is short, not empty, and made only of visible characters, their marks and single spaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name(String);

impl Name {
    /// The call sign of a pilot whose own is not a valid name, or has been struck.
    pub(crate) const ANONYMOUS: &str = "someone";

    pub(crate) const MAX_COLUMNS: usize = 24;

    /// Keeps as much of the text as a name may hold. Returns `None` if nothing is left.
    pub(crate) fn new(text: &str) -> Option<Self> {
        Self::within(Self::MAX_COLUMNS, text)
    }

    /// Like [`Self::new`], with another limit.
    pub(crate) fn within(max_columns: usize, text: &str) -> Option<Self> {
        let mut name = String::new();
        for glyph in text.nfc() {
            let is_extra_space = glyph == ' ' && (name.is_empty() || name.ends_with(' '));
            if !is_extra_space && Self::append(max_columns, &mut name, glyph) == Appended::NoRoom {
                break;
            }
        }
        (!name.is_empty()).then(|| Self(name.trim_end().into()))
    }

    /// Adds a character to a text that is being typed, unless it would move the cursor, reorder the
    /// line, show as nothing or not fit.
    pub(crate) fn append(max_columns: usize, text: &mut String, glyph: char) -> Appended {
        let is_break = glyph.is_whitespace() && glyph != ' ';
        let is_allowed = match glyph.width() {
            Some(0) => {
                let marks =
                    text.chars().rev().take_while(|&earlier| is_visible_mark(earlier)).count();
                is_visible_mark(glyph)
                    && marks < MAX_MARKS_PER_LETTER
                    && !text.is_empty()
                    && !text.ends_with(' ')
            }
            Some(1 | 2) => !glyph.is_control() && !is_break && !BLANKS.contains(&glyph),
            _ => false,
        };
        if !is_allowed {
            return Appended::Dropped;
        }
        if text.chars().chain([glyph]).filter_map(char::width).sum::<usize>() > max_columns {
            return Appended::NoRoom;
        }
        text.push(glyph);
        Appended::Kept
    }

    /// A call sign starts with a letter or a digit, so that no pilot can give themselves the mark of a guest.
    pub(crate) fn trim_call_sign(text: &str) -> &str {
        text.trim_start_matches(|glyph: char| !glyph.is_alphanumeric())
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// The form in which names are compared, so that letter case and full-width letters make no difference.
    pub(crate) fn folded(&self) -> String {
        self.0.nfkc().collect::<String>().to_lowercase()
    }
}

/// What became of a character that was offered to a name.
#[derive(PartialEq, Eq)]
pub(crate) enum Appended {
    Kept,
    Dropped,
    NoRoom,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_whole_letters_and_nothing_invisible() {
        let name = |text: &str| Name::new(text).map(|name| name.0);
        for word in ["किरण", "नमस्ते", "สวัสดี", "青い星"] {
            assert_eq!(name(word).as_deref(), Some(word));
        }
        assert_eq!(name("e\u{301}le\u{300}ve").as_deref(), Some("élève"));
        assert_eq!(name(" a \u{202e} b\u{fe0f}\x1b ").as_deref(), Some("a b"));
        assert_eq!(name(&format!("q{}", "\u{301}".repeat(50))).unwrap().chars().count(), 4);
        assert_eq!(name(&"青".repeat(20)), Some("青".repeat(12)));
        for blank in ["\u{2800}\u{2800}", "\u{3164}", " \u{301}", "\u{200b}", "\u{a0}"] {
            assert_eq!(name(blank), None);
        }
    }
}
