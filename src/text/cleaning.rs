//! The one routine that cleans text from outside: what is typed or pasted, and what a script, a track or the logbook holds.
//!
//! It keeps what any living script needs for its spelling, and nothing that can steer a terminal, reorder a line or hide in it.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

/// Characters that count as visible and show as nothing: the empty braille cell, and the Hangul fillers.
const BLANKS: [char; 5] = ['\u{2800}', '\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}'];
/// A pile of marks would spill into other rows. No spelling has more general accents on a letter than the first of
/// these, and the second leaves room for the stacks of Tibetan and Burmese.
const MAX_ACCENTS_PER_LETTER: usize = 3;
const MAX_MARKS_PER_LETTER: usize = 8;
/// The scripts before this one, which are Latin, Greek, Cyrillic and Armenian, have no use for shaping controls.
const FIRST_HEBREW: char = '\u{590}';

/// Any run of white space becomes one space between words, and letters are composed with their accents.
pub(crate) fn clean(text: &str) -> String {
    clean_unfinished(text).trim_end().into()
}

/// Like [`clean`], for a text that is still being typed and so may end in a space.
pub(crate) fn clean_unfinished(text: &str) -> String {
    let mut cleaned = String::new();
    for glyph in text.nfc().map(plain_form) {
        if may_follow(&cleaned, glyph) {
            cleaned.push(glyph);
        }
    }
    cleaned
}

/// The cells that a text takes in a terminal.
pub(crate) fn columns(text: &str) -> usize {
    text.chars().filter_map(char::width).sum()
}

/// Whether a character belongs to the letter before it, and takes no cell of its own.
pub(crate) fn is_attached(glyph: char) -> bool {
    let is_drawn = is_combining_mark(glyph) || glyph.is_alphabetic();
    glyph.width() == Some(0)
        && (is_drawn || is_shaping_control(glyph))
        && !BLANKS.contains(&glyph)
        && !is_emoji_selector(glyph)
}

/// These show nothing themselves, and choose the form of a letter: the joiners that Persian and the scripts of India
/// need, the grapheme joiner, and the selectors of Mongolian letters and of the variant ideographs in names.
pub(crate) fn is_shaping_control(glyph: char) -> bool {
    matches!(glyph, '\u{200c}' | '\u{200d}' | '\u{34f}' | '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0d}' | '\u{e0100}'..='\u{e01ef}')
}

/// Terminals disagree on the width of a symbol that has one of these.
fn is_emoji_selector(glyph: char) -> bool {
    matches!(glyph, '\u{fe0e}' | '\u{fe0f}')
}

/// The accents that belong to no one script.
fn is_general_accent(glyph: char) -> bool {
    matches!(glyph, '\u{300}'..='\u{36f}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}' | '\u{20d0}'..='\u{20ff}' | '\u{fe20}'..='\u{fe2f}')
}

fn plain_form(glyph: char) -> char {
    match glyph {
        _ if glyph.is_whitespace() => ' ',
        // Terminals disagree on the width of the half-width voicing marks of katakana.
        '\u{ff9e}' => '゛',
        '\u{ff9f}' => '゜',
        _ => glyph,
    }
}

fn may_follow(text: &str, glyph: char) -> bool {
    let letter = text.trim_end_matches(is_attached).chars().next_back().filter(|&last| last != ' ');
    if glyph == ' ' {
        return letter.is_some();
    }
    if !is_attached(glyph) {
        return matches!(glyph.width(), Some(1 | 2))
            && !glyph.is_control()
            && !BLANKS.contains(&glyph);
    }
    let Some(letter) = letter else { return false };
    let marks = text.chars().rev().take_while(|&earlier| is_attached(earlier)).count();
    let is_shaped = letter >= FIRST_HEBREW && letter.is_alphabetic();
    let max_marks =
        if is_general_accent(glyph) { MAX_ACCENTS_PER_LETTER } else { MAX_MARKS_PER_LETTER };
    marks < max_marks && (is_shaped || !is_shaping_control(glyph))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Rng;

    #[test]
    fn every_script_keeps_its_spelling() {
        let words = [
            "Chișinău",
            "Việt Nam",
            "किरण",
            "नमस्ते",
            "สวัสดี",
            "青い星",
            "தமிழ்",
            "བསྒྲུབས",
            "မြွှေ့",
            "می\u{200c}خواهم",
            "ශ්\u{200d}රී",
            "क्\u{200d}ष",
            "അവന്\u{200d}",
            "ᠬᠠᠷ\u{180e}ᠠ",
            "葛\u{e0100}飾",
            "it’s — well…",
        ];
        for word in words {
            assert_eq!(clean(word), word);
        }
        assert_eq!(clean("e\u{301}le\u{300}ve \u{1112}\u{1161}\u{11ab}"), "élève 한");
    }

    #[test]
    fn words_stay_apart_whatever_parts_them() {
        assert_eq!(
            clean(" a\r\nb\tc\u{3000}d\u{a0}e\u{2028}f\u{85}g \u{202e} h "),
            "a b c d e f g h"
        );
    }

    #[test]
    fn nothing_invisible_is_kept() {
        assert_eq!(clean("a\u{200d}n\u{200b}n\u{ad}\u{fe0f}\u{2066}\u{61c}\x1b\u{9b}"), "ann");
        assert_eq!(clean(&format!("q{}", "\u{301}".repeat(50))).chars().count(), 4);
        for blank in ["\u{2800}\u{2800}", "\u{3164}", " \u{301}", "\u{200c}", "\u{a0}"] {
            assert_eq!(clean(blank), "");
        }
    }

    #[test]
    fn no_character_in_any_company_can_steer_a_terminal_or_reorder_a_line() {
        let steers = |glyph: char| {
            glyph.is_control()
                || matches!(glyph, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let mut rng = Rng::from_seed(1);
        for glyph in
            ('\0'..='\u{3100}').chain('\u{fb00}'..='\u{ffff}').chain('\u{e0000}'..='\u{e01ff}')
        {
            let [before, after] = [(); 2].map(|()| rng.pick(&["", "a", "ب", "क्", " ", "青"]));
            assert!(!clean(&format!("{before}{glyph}{after}")).contains(steers), "{glyph:?}");
        }
    }
}
