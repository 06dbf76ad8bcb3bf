//! The keys of layouts that have no Latin letters. A terminal without the kitty protocol sends only the letter that was typed.

use super::{Input, Key, KeyEventType};

/// The letters of the Russian, Ukrainian and Belarusian layouts and of the Greek one, over the keys of a US keyboard.
const LAYOUTS: [(&str, &str); 3] = [
    ("ёйцукенгшщзхъфывапролджэячсмитьбю", "`qwertyuiop[]asdfghjkl;'zxcvbnm,."),
    ("їієґў", "]s'\\o"),
    ("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"),
];

/// The key that is in a letter's place on a US keyboard.
pub(crate) fn key_in_place_of(letter: char) -> Option<Key> {
    let small = letter.to_lowercase().next()?;
    let mut places = LAYOUTS.iter().flat_map(|(letters, keys)| letters.chars().zip(keys.chars()));
    places.find(|&(known, _)| known == small).map(|(_, key)| Key::Char(key))
}

/// What typing a character that is not ASCII does, apart from being text.
pub(crate) fn press_of_foreign(glyph: char) -> Option<Input> {
    let is_latin = matches!(glyph, '\0'..='\u{2ff}' | '\u{1e00}'..='\u{1eff}');
    let press = key_in_place_of(glyph).map(|key| Input::Key(key, KeyEventType::Press));
    press.or((glyph.is_alphabetic() && !is_latin).then_some(Input::UnknownLayout))
}
