//! Pronounceable names.

use super::Dice;

const OPENINGS: &[&str] = &[
    "", "", "", "b", "br", "c", "cr", "d", "dr", "f", "g", "h", "j", "k", "l", "m", "m", "n", "p",
    "ph", "qu", "r", "s", "s", "sh", "st", "t", "th", "tr", "v", "v", "y", "z",
];
const VOWELS: &[&str] = &["a", "a", "a", "e", "e", "e", "i", "i", "o", "o", "u"];
const LINKS: &[&str] = &[
    "b", "d", "dr", "l", "l", "ll", "lm", "lv", "m", "m", "mb", "n", "n", "nd", "nth", "ph", "r",
    "r", "r", "rr", "rv", "s", "sk", "ss", "st", "th", "v", "x", "z",
];
const ENDINGS: &[&str] = &[
    "a", "a", "a", "ae", "an", "ar", "as", "e", "ea", "el", "en", "eon", "er", "eth", "i", "ia",
    "ia", "in", "io", "ion", "is", "is", "ix", "o", "on", "or", "os", "um", "une", "us", "yn",
];

/// Syllables can meet by chance in words that nobody wants on a world.
const UNWELCOME: &[&str] = &[
    "anus", "anal", "arse", "ass", "cum", "homo", "nazi", "penis", "piss", "semen", "sex", "puss",
    "quu",
];

/// The most letters in a name, so that it fits an instrument panel.
pub(super) const LONGEST: usize = 10;

/// A capitalised name of two to four syllables, in which vowels and consonants take turns.
pub(super) fn name(dice: &mut Dice) -> String {
    loop {
        let mut name = dice.pick(OPENINGS).to_owned();
        for _ in 0..dice.weighted(&[(1, 2.0), (2, 3.0)]) {
            name += dice.pick(VOWELS);
            name += dice.pick(LINKS);
        }
        name += dice.pick(ENDINGS);
        if (4..=LONGEST).contains(&name.len()) && !UNWELCOME.iter().any(|word| name.contains(word))
        {
            name[..1].make_ascii_uppercase();
            return name;
        }
    }
}
