//! The escape sequences that put a terminal into the game's modes and take it out again, for both
//! local play and the server.

use std::io::{self, Write};

use crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, DisableMouseCapture, EnableBracketedPaste,
    EnableFocusChange, EnableMouseCapture, KeyboardEnhancementFlags, PopKeyboardEnhancementFlags,
    PushKeyboardEnhancementFlags,
};
use crossterm::style::ResetColor;
use crossterm::terminal::{
    DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{Command, QueueableCommand, cursor};

use crate::term::{ImageProtocol, Input, Reply};

/// Asks for the terminal's device attributes. A terminal answers in order, so once the reply has
/// arrived, no earlier input is still on its way to land in the player's shell.
pub(super) const QUERY_ATTRIBUTES: &[u8] = b"\x1b[c";

/// What a game has left in a terminal, apart from its modes.
#[derive(Clone, Copy, Default)]
pub(super) struct Leftovers {
    /// The protocol of an image that may be on the screen.
    pub(super) image: Option<ImageProtocol>,
    /// Whether the reply to an earlier [`QUERY_ATTRIBUTES`] is still on its way.
    pub(super) awaits_attributes: bool,
}

impl Leftovers {
    pub(super) fn erase_image(&self) -> &'static [u8] {
        self.image.map_or(&[], ImageProtocol::erase_sequence)
    }

    /// Takes account of input that is being discarded. Returns whether it has the reply to the last query.
    pub(super) fn is_drained_by(&mut self, inputs: &[Input]) -> bool {
        let mut replies =
            inputs.iter().filter(|input| matches!(input, Input::Reply(Reply::Attributes { .. })));
        replies.any(|_| !std::mem::take(&mut self.awaits_attributes))
    }
}

/// A terminal whose modes can be changed.
pub(super) trait TerminalModes {
    fn apply(&mut self, command: impl Command) -> io::Result<()>;

    /// Switches to the alternate screen, and asks for reports of focus changes and pastes.
    fn enter_game_screen(&mut self) -> io::Result<()> {
        self.apply(EnterAlternateScreen)?;
        self.apply(cursor::Hide)?;
        self.apply(DisableLineWrap)?;
        self.apply(ResetColor)?;
        self.apply(EnableFocusChange)?;
        self.apply(EnableBracketedPaste)
    }

    /// Turns on the kitty keyboard protocol. A terminal that lacks it ignores this.
    fn enable_key_releases(&mut self) -> io::Result<()> {
        let flags = KeyboardEnhancementFlags::DISAMBIGUATE_ESCAPE_CODES
            | KeyboardEnhancementFlags::REPORT_EVENT_TYPES
            | KeyboardEnhancementFlags::REPORT_ALTERNATE_KEYS
            | KeyboardEnhancementFlags::REPORT_ALL_KEYS_AS_ESCAPE_CODES;
        self.apply(PushKeyboardEnhancementFlags(flags))
    }

    fn disable_key_releases(&mut self) -> io::Result<()> {
        self.apply(PopKeyboardEnhancementFlags)
    }

    fn set_mouse_capture(&mut self, is_on: bool) -> io::Result<()> {
        if is_on { self.apply(EnableMouseCapture) } else { self.apply(DisableMouseCapture) }
    }

    /// Ends any frame that was cut short, and stops the reports of pastes, focus and the mouse.
    fn disable_input_reports(&mut self) -> io::Result<()> {
        self.apply(EndSynchronizedUpdate)?;
        self.apply(DisableBracketedPaste)?;
        self.apply(DisableFocusChange)?;
        self.set_mouse_capture(false)
    }

    /// Returns to the shell's screen.
    fn leave_game_screen(&mut self) -> io::Result<()> {
        self.apply(ResetColor)?;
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
}

/// Collects the escape sequences for a client's terminal. It never touches this machine's console.
#[derive(Default)]
struct RemoteModes(String);

impl TerminalModes for RemoteModes {
    fn apply(&mut self, command: impl Command) -> io::Result<()> {
        command.write_ansi(&mut self.0).map_err(io::Error::other)
    }
}

/// The bytes that set up a client's terminal for the game.
pub(super) fn remote_setup() -> Vec<u8> {
    remote_bytes(|modes| {
        modes.enter_game_screen()?;
        modes.enable_key_releases()
    })
}

/// The bytes that turn a client's mouse reports on or off.
pub(super) fn remote_mouse_capture(is_on: bool) -> Vec<u8> {
    remote_bytes(|modes| modes.set_mouse_capture(is_on))
}

/// The bytes that restore a client's terminal. They end with [`QUERY_ATTRIBUTES`], and the caller
/// should discard input until the reply.
pub(super) fn remote_restore(leftovers: Leftovers) -> Vec<u8> {
    let modes = remote_bytes(|modes| {
        modes.disable_input_reports()?;
        modes.disable_key_releases()?;
        modes.leave_game_screen()
    });
    [leftovers.erase_image(), &modes, QUERY_ATTRIBUTES].concat()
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
        assert_eq!(readable(remote_setup()), " ?1049h ?25l ?7l 0m ?1004h ?2004h >15u");
        assert_eq!(
            readable(remote_restore(Leftovers::default())),
            " ?2026l ?2004l ?1004l ?1006l ?1015l ?1003l ?1002l ?1000l <1u 0m ?7h ?1049l ?25h c"
        );
    }
}
