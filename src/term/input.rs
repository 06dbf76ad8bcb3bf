//! Input events from a terminal: keys, text, the mouse, and replies to queries.

use std::fmt;

use glam::UVec2;

use super::Reply;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Key(Key, KeyEventType),
    /// A character that was typed or pasted. If it was typed, the event for its key follows.
    Text(char),
    /// A letter was typed in a script whose keyboard the game does not know.
    UnknownLayout,
    /// A key that has a use only in a line of text.
    Edit(Edit),
    /// A mouse event and its cell, counted from zero at the top left.
    Mouse(MouseAction, UVec2),
    /// The window lost focus. Key releases will not arrive, so all held keys must be released.
    FocusLost,
    /// The answer to a query about the terminal.
    Reply(Reply),
    /// The reply to the status query that ends each frame. It acknowledges that frame.
    Ack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    /// Letters are always lower case.
    Char(char),
    Up,
    Down,
    Left,
    Right,
    Tab,
    BackTab,
    Enter,
    Backspace,
    Home,
    End,
    PageUp,
    PageDown,
    Escape,
    /// Ctrl-C.
    Interrupt,
    /// Ctrl-Z.
    Suspend,
}

/// The ways to edit a line, as in a shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Left,
    Right,
    WordLeft,
    WordRight,
    ToStart,
    ToEnd,
    EraseRight,
    EraseWordLeft,
    EraseToStart,
    EraseToEnd,
}

impl Edit {
    /// What Ctrl does with a small letter.
    pub(crate) fn with_ctrl(letter: char) -> Option<Self> {
        Some(match letter {
            'a' => Self::ToStart,
            'b' => Self::Left,
            'd' => Self::EraseRight,
            'e' => Self::ToEnd,
            'f' => Self::Right,
            'k' => Self::EraseToEnd,
            'u' => Self::EraseToStart,
            'w' => Self::EraseWordLeft,
            _ => return None,
        })
    }

    /// What Alt does with a small letter.
    pub(crate) fn with_alt(letter: char) -> Option<Self> {
        match letter {
            'b' => Some(Self::WordLeft),
            'f' => Some(Self::WordRight),
            _ => None,
        }
    }

    /// What either does with another key.
    pub(crate) fn by_word(key: Key) -> Option<Self> {
        match key {
            Key::Left => Some(Self::WordLeft),
            Key::Right => Some(Self::WordRight),
            Key::Backspace => Some(Self::EraseWordLeft),
            _ => None,
        }
    }
}

/// Most terminals report only presses, and report a repeat as another press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyEventType {
    Press,
    Repeat,
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MouseAction {
    Move,
    Click,
    WheelUp,
    WheelDown,
}

impl Key {
    /// The keys that are displayed by name instead of by the character that they type.
    pub(crate) const NAMED: [(&str, Self); 16] = [
        ("Space", Self::Char(' ')),
        ("Up", Self::Up),
        ("Down", Self::Down),
        ("Left", Self::Left),
        ("Right", Self::Right),
        ("Tab", Self::Tab),
        ("Shift-Tab", Self::BackTab),
        ("Enter", Self::Enter),
        ("Backspace", Self::Backspace),
        ("Home", Self::Home),
        ("End", Self::End),
        ("PgUp", Self::PageUp),
        ("PgDn", Self::PageDown),
        ("Esc", Self::Escape),
        ("Ctrl-C", Self::Interrupt),
        ("Ctrl-Z", Self::Suspend),
    ];
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (Self::NAMED.iter().find(|(_, key)| key == self), self) {
            (Some((name, _)), _) => f.write_str(name),
            (None, Self::Char(glyph)) => write!(f, "{glyph}"),
            (None, _) => unreachable!("every key other than a character is in Key::NAMED"),
        }
    }
}
