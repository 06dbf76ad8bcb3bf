//! Generates pronounceable names for bodies.

use super::Rng;

const FIRST_CONSONANTS: &[&str] = &[
    "", "", "", "b", "br", "c", "cr", "d", "dr", "f", "g", "h", "j", "k", "l", "m", "m", "n", "p",
    "ph", "qu", "r", "s", "s", "sh", "st", "t", "th", "tr", "v", "v", "y", "z",
];
const VOWELS: &[&str] = &["a", "a", "a", "e", "e", "e", "i", "i", "o", "o", "u"];
const MIDDLE_CONSONANTS: &[&str] = &[
    "b", "d", "dr", "l", "l", "ll", "lm", "lv", "m", "m", "mb", "n", "n", "nd", "nth", "ph", "r",
    "r", "r", "rr", "rv", "s", "sk", "ss", "st", "th", "v", "x", "z",
];
const ENDINGS: &[&str] = &[
    "a", "a", "a", "ae", "an", "ar", "as", "e", "ea", "el", "en", "eon", "er", "eth", "i", "ia",
    "ia", "in", "io", "ion", "is", "is", "ix", "o", "on", "or", "os", "um", "une", "us", "yn",
];

/// Syllables can combine by chance into words that nobody wants in the name of a world.
const BLOCKED_WORDS: &[&str] = &[
    "anus", "anal", "arse", "ass", "cum", "homo", "nazi", "penis", "piss", "semen", "sex", "puss",
    "quu",
];

/// The most letters in a name, so that it fits an instrument panel.
pub(super) const MAX_NAME_LENGTH: usize = 10;

/// Generates a capitalised name of two to four syllables, in which vowels and consonants alternate.
pub(super) fn generate_name(rng: &mut Rng) -> String {
    loop {
        let mut name = rng.pick(FIRST_CONSONANTS).to_owned();
        for _ in 0..rng.weighted(&[(1, 2.0), (2, 3.0)]) {
            name += rng.pick(VOWELS);
            name += rng.pick(MIDDLE_CONSONANTS);
        }
        name += rng.pick(ENDINGS);
        if (4..=MAX_NAME_LENGTH).contains(&name.len())
            && !BLOCKED_WORDS.iter().any(|word| name.contains(word))
        {
            name[..1].make_ascii_uppercase();
            return name;
        }
    }
}
