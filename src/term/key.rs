//! What a terminal's input means.

use glam::UVec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Key(Key, Stroke),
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
