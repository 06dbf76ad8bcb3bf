//! A line of text that the player is typing, with the editing keys of a shell.

use tui_input::{Input, InputRequest};

use super::Event;
use crate::term::{Edit, Key};
use crate::text::{Name, clean_unfinished, columns};

pub(crate) struct TextField {
    line: Input,
    max_columns: usize,
}

impl TextField {
    pub(crate) fn new(max_columns: usize) -> Self {
        Self { line: Input::default(), max_columns }
    }

    pub(crate) fn on_event(&mut self, event: Event) {
        let request = match event {
            Event::Text(glyph) => return self.insert(glyph),
            Event::Key(Key::Left, _) | Event::Edit(Edit::Left) => InputRequest::GoToPrevChar,
            Event::Key(Key::Right, _) | Event::Edit(Edit::Right) => InputRequest::GoToNextChar,
            Event::Key(Key::Home, _) | Event::Edit(Edit::ToStart) => InputRequest::GoToStart,
            Event::Key(Key::End, _) | Event::Edit(Edit::ToEnd) => InputRequest::GoToEnd,
            Event::Key(Key::Backspace, _) => InputRequest::DeletePrevChar,
            Event::Edit(Edit::WordLeft) => InputRequest::GoToPrevWord,
            Event::Edit(Edit::WordRight) => InputRequest::GoToNextWord,
            Event::Edit(Edit::EraseRight) => InputRequest::DeleteNextChar,
            Event::Edit(Edit::EraseWordLeft) => InputRequest::DeletePrevWord,
            Event::Edit(Edit::EraseToStart) => InputRequest::DeleteFromStart,
            Event::Edit(Edit::EraseToEnd) => InputRequest::DeleteTillEnd,
            Event::Key(..) | Event::Mouse(..) => return,
        };
        self.line.handle(request);
    }

    pub(crate) fn text(&self) -> &str {
        self.line.value()
    }

    /// The text with a mark at the cursor.
    pub(crate) fn shown(&self) -> String {
        match self.around_cursor() {
            (before, "") => format!("{before}_"),
            (before, after) => format!("{before}|{after}"),
        }
    }

    /// The text as others may be shown it, unless it is blank.
    pub(crate) fn cleaned(&self) -> Option<Name> {
        Name::within(self.max_columns, self.text())
    }

    /// Cleaning may drop the character, or compose it with the letter before.
    fn insert(&mut self, glyph: char) {
        let (before, after) = self.around_cursor();
        let before = clean_unfinished(&format!("{before}{glyph}"));
        let text = format!("{before}{after}");
        if columns(&text) <= self.max_columns {
            self.line = Input::new(text).with_cursor(before.chars().count());
        }
    }

    fn around_cursor(&self) -> (&str, &str) {
        let bytes = self.text().chars().take(self.line.cursor()).map(char::len_utf8).sum();
        self.text().split_at(bytes)
    }
}
