//! Names that pilots type, which must be safe to show on any other pilot's screen.

use unicode_width::UnicodeWidthChar;

/// Text that is short, not empty, and made only of visible characters and single spaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name(String);

impl Name {
    pub(crate) const MAX_COLUMNS: usize = 24;

    /// Keeps as much of the text as a name may hold. Returns `None` if nothing is left.
    pub(crate) fn new(text: &str) -> Option<Self> {
        let visible: String =
            text.chars().filter(|&glyph| Self::width_of(glyph).is_some()).collect();
        let (words, mut room) =
            (visible.split_whitespace().collect::<Vec<_>>().join(" "), Self::MAX_COLUMNS);
        let fits = |glyph: &char| {
            Self::width_of(*glyph)
                .and_then(|width| room.checked_sub(width))
                .map(|left| room = left)
                .is_some()
        };
        let name: String = words.chars().take_while(fits).collect();
        (!name.is_empty()).then(|| Self(name.trim_end().into()))
    }

    /// The columns that a character takes, or `None` if it would move the cursor, reorder the line
    /// or show as nothing.
    pub(crate) fn width_of(glyph: char) -> Option<usize> {
        let is_break = glyph.is_whitespace() && glyph != ' ';
        glyph.width().filter(|width| (1..=2).contains(width) && !glyph.is_control() && !is_break)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}
