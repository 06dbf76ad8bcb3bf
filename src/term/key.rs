//! What a terminal's input means.

use std::fmt;

use glam::UVec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Key(Key, Stroke),
    /// A character that was typed or pasted. If a key typed it, that comes next.
    Text(char),
    /// In a cell, counted from the top left.
    Mouse(Gesture, UVec2),
    /// Releases will no longer arrive, so everything must be let go.
    FocusLost,
    /// The reply to a device-attributes query: all that was sent before it has been handled.
    Attributes,
    /// The reply to a status query, which ends each frame.
    Receipt,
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

/// Most terminals report only presses, and report a repeat as another press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stroke {
    Press,
    Repeat,
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    Move,
    Click,
    WheelUp,
    WheelDown,
}

impl Key {
    /// Those that are not written as the character that they type.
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
            (None, _) => unreachable!("every other key is named"),
        }
    }
}
