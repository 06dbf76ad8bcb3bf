//! The one rule by which every list is searched.

use unicode_normalization::char::is_combining_mark;

use super::is_attached;

/// Whether each word of the search starts some word of the text, in any letter case.
pub(crate) fn matches_search(text: &str, search: &str) -> bool {
    let (text, search) = (text.to_lowercase(), search.to_lowercase());
    words(&search).all(|typed| words(&text).any(|word| word.starts_with(typed)))
}

pub(crate) fn is_part_of_word(glyph: char) -> bool {
    glyph.is_alphanumeric() || is_combining_mark(glyph) || is_attached(glyph)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|glyph| !is_part_of_word(glyph)).filter(|word| !word.is_empty())
}
