//! A line of text that the player is typing.

use super::Event;
use crate::term::Key;
use crate::text::Name;

pub(crate) struct TextField {
    text: String,
    max_columns: usize,
}

impl TextField {
    pub(crate) fn new(max_columns: usize) -> Self {
        Self { text: String::new(), max_columns }
    }

    /// Returns whether the event was one that edits text.
    pub(crate) fn on_event(&mut self, event: Event) -> bool {
        match event {
            Event::Text(glyph) => _ = Name::append(self.max_columns, &mut self.text, glyph),
            Event::Key(Key::Backspace, _) => _ = self.text.pop(),
            _ => return false,
        }
        true
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The text as others may be shown it, unless it is blank.
    pub(crate) fn cleaned(&self) -> Option<Name> {
        Name::within(self.max_columns, &self.text)
    }
}
