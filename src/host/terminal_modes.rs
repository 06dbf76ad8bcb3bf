//! The escape sequences that put a terminal into the game's modes and take it out again, for both
//! local play and the server.

use std::io::{self, Write};

use crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, DisableMouseCapture, EnableBracketedPaste,
    EnableFocusChange, EnableMouseCapture, KeyboardEnhancementFlags, PopKeyboardEnhancementFlags,
    PushKeyboardEnhancementFlags,
};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{
    Clear, ClearType, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{Command, QueueableCommand, cursor};

use crate::term::{Detector, ImageProtocol, Input, Reply};

/// Asks for the terminal's device attributes. A terminal answers in order, so once the reply has
/// arrived, no earlier input is still on its way to land in the player's shell.
pub(super) const QUERY_ATTRIBUTES: &[u8] = b"\x1b[c";

/// What a player is told whose `TERM` is `dumb`.
pub(super) const DUMB_TERMINAL: &str =
    "playing needs a terminal that can move its cursor, and TERM is dumb";

/// What a game has changed in a terminal, and must undo when it ends.
#[derive(Clone, Copy, Default)]
pub(super) struct TerminalChanges {
    pub(super) input_modes: InputModes,
    /// Whether any query has been sent. A terminal that is being recorded is sent none.
    pub(super) has_queried: bool,
    /// The protocol of an image that may be on the screen.
    pub(super) image: Option<ImageProtocol>,
    /// Whether the reply to an earlier [`QUERY_ATTRIBUTES`] is still on its way.
    pub(super) awaits_attributes: bool,
}

impl TerminalChanges {
    pub(super) fn after_queries(detector: &Detector) -> Self {
        Self {
            has_queried: detector.asks(),
            awaits_attributes: detector.awaits_attributes(),
            ..Self::default()
        }
    }

    /// Takes account of input that is being discarded. Returns whether it has the reply to the last query.
    pub(super) fn is_drained_by(&mut self, inputs: &[Input]) -> bool {
        let mut replies =
            inputs.iter().filter(|input| matches!(input, Input::Reply(Reply::Attributes { .. })));
        replies.any(|_| !std::mem::take(&mut self.awaits_attributes))
    }
}

/// The reports that a terminal can be asked to send, beyond plain keys.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct InputModes {
    /// Pastes are bracketed, and the wheel does not type arrow keys.
    pub(super) has_paste_brackets: bool,
    /// Key releases, by the kitty keyboard protocol, and the loss of focus that would hide one.
    pub(super) has_key_releases: bool,
    pub(super) has_mouse: bool,
}

/// A terminal whose modes can be changed.
pub(super) trait TerminalModes {
    fn apply(&mut self, command: impl Command) -> io::Result<()>;

    /// Whether the terminal can be asked for key releases. A Windows console reports them unasked.
    fn has_keyboard_flags(&self) -> bool;

    fn enter_game_screen(&mut self) -> io::Result<()> {
        self.apply(EnterAlternateScreen)?;
        self.apply(cursor::Hide)?;
        self.apply(DisableLineWrap)?;
        self.apply(ResetColor)
    }

    /// A terminal that lacks a mode ignores it.
    fn change_input_modes(&mut self, from: InputModes, to: InputModes) -> io::Result<()> {
        /// The wheel's arrow keys are mode 1007, which most terminals start with. Mode 1 is turned off so
        /// that real arrow keys can be told from those of a terminal that types them anyway.
        const WHEEL_ARROWS_OFF: &str = "\x1b[?1007l\x1b[?1l";
        const WHEEL_ARROWS_ON: &str = "\x1b[?1007h";
        /// crossterm has no name for this. Without it, Ghostty does not say what AltGr or a dead key typed.
        const REPORT_TEXT: KeyboardEnhancementFlags =
            KeyboardEnhancementFlags::from_bits_retain(16);
        let flags = REPORT_TEXT
            | KeyboardEnhancementFlags::DISAMBIGUATE_ESCAPE_CODES
            | KeyboardEnhancementFlags::REPORT_EVENT_TYPES
            | KeyboardEnhancementFlags::REPORT_ALTERNATE_KEYS
            | KeyboardEnhancementFlags::REPORT_ALL_KEYS_AS_ESCAPE_CODES;
        match (from.has_paste_brackets, to.has_paste_brackets) {
            (false, true) => self
                .apply(EnableBracketedPaste)
                .and_then(|()| self.apply(Print(WHEEL_ARROWS_OFF)))?,
            (true, false) => self
                .apply(DisableBracketedPaste)
                .and_then(|()| self.apply(Print(WHEEL_ARROWS_ON)))?,
            _ => {}
        }
        match (from.has_key_releases, to.has_key_releases) {
            (false, true) => self.apply(EnableFocusChange)?,
            (true, false) => self.apply(DisableFocusChange)?,
            _ => {}
        }
        match (from.has_key_releases, to.has_key_releases, self.has_keyboard_flags()) {
            (false, true, true) => self.apply(PushKeyboardEnhancementFlags(flags))?,
            (true, false, true) => self.apply(PopKeyboardEnhancementFlags)?,
            _ => {}
        }
        match (from.has_mouse, to.has_mouse) {
            (false, true) => self.apply(EnableMouseCapture),
            (true, false) => self.apply(DisableMouseCapture),
            _ => Ok(()),
        }
    }

    /// Ends any frame that was cut short, and removes what the game has left, apart from its screen.
    fn clean_up(&mut self, terminal_changes: TerminalChanges) -> io::Result<()> {
        self.apply(EndSynchronizedUpdate)?;
        self.apply(Print(String::from_utf8_lossy(
            terminal_changes.image.map_or(&[][..], ImageProtocol::erase_sequence),
        )))?;
        self.change_input_modes(terminal_changes.input_modes, InputModes::default())
    }

    /// Returns to the shell's screen. The game's is cleared first, because GNU screen has only the one.
    fn leave_game_screen(&mut self) -> io::Result<()> {
        self.apply(ResetColor)?;
        self.apply(Clear(ClearType::All))?;
        self.apply(cursor::MoveTo(0, 0))?;
        self.apply(EnableLineWrap)?;
        self.apply(LeaveAlternateScreen)?;
        self.apply(cursor::Show)
    }
}

/// This machine's terminal, reached through a writer that the caller must flush. On Windows,
/// crossterm sets some modes by calling the console's API instead of writing.
pub(super) struct LocalModes<W>(pub(super) W);

impl<W: Write> TerminalModes for LocalModes<W> {
    fn apply(&mut self, command: impl Command) -> io::Result<()> {
        self.0.queue(command).map(drop)
    }

    fn has_keyboard_flags(&self) -> bool {
        cfg!(unix)
    }
}

/// Collects the escape sequences for a client's terminal. It never touches this machine's console.
#[derive(Default)]
struct RemoteModes(String);

impl TerminalModes for RemoteModes {
    fn apply(&mut self, command: impl Command) -> io::Result<()> {
        command.write_ansi(&mut self.0).map_err(io::Error::other)
    }

    fn has_keyboard_flags(&self) -> bool {
        true
    }
}

/// The bytes that set up a client's terminal for the game.
pub(super) fn remote_setup() -> Vec<u8> {
    remote_bytes(RemoteModes::enter_game_screen)
}

pub(super) fn remote_input_modes(from: InputModes, to: InputModes) -> Vec<u8> {
    remote_bytes(|modes| modes.change_input_modes(from, to))
}

/// The bytes that restore a client's terminal. If it has been queried, they end with
/// [`QUERY_ATTRIBUTES`], and the caller should discard input until the reply.
pub(super) fn remote_restore(terminal_changes: TerminalChanges) -> Vec<u8> {
    let modes = remote_bytes(|modes| {
        modes.clean_up(terminal_changes).and_then(|()| modes.leave_game_screen())
    });
    [&modes[..], if terminal_changes.has_queried { QUERY_ATTRIBUTES } else { &[] }].concat()
}

fn remote_bytes(change: impl FnOnce(&mut RemoteModes) -> io::Result<()>) -> Vec<u8> {
    let mut modes = RemoteModes::default();
    change(&mut modes).expect("writing to a string cannot fail");
    modes.0.into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_is_sent_the_expected_escape_sequences() {
        let readable = |bytes| String::from_utf8(bytes).unwrap().replace("\x1b[", " ");
        let input_modes =
            InputModes { has_paste_brackets: true, has_key_releases: true, has_mouse: false };
        assert_eq!(readable(remote_setup()), " ?1049h ?25l ?7l 0m");
        assert_eq!(
            readable(remote_input_modes(InputModes::default(), input_modes)),
            " ?2004h ?1007l ?1l ?1004h >31u"
        );
        assert_eq!(
            readable(remote_restore(TerminalChanges {
                input_modes,
                has_queried: true,
                ..TerminalChanges::default()
            })),
            " ?2026l ?2004l ?1007h ?1004l <1u 0m 2J 1;1H ?7h ?1049l ?25h c"
        );
    }
}
