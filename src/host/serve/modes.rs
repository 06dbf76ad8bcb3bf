//! What puts a player's terminal into the game's modes, and takes it out again.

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
use crossterm::{Command, cursor};

/// crossterm would work this machine's console, where that is not a terminal. These are only text.
macro_rules! ansi {
    ($($command:expr),*) => {{
        let mut text = String::new();
        $(let _ = $command.write_ansi(&mut text);)*
        text.into_bytes()
    }};
}

pub(super) fn enter() -> Vec<u8> {
    let releases = PushKeyboardEnhancementFlags(KeyboardEnhancementFlags::all());
    ansi!(
        EnterAlternateScreen,
        cursor::Hide,
        DisableLineWrap,
        ResetColor,
        EnableFocusChange,
        EnableBracketedPaste,
        releases
    )
}

pub(super) fn mouse(is_wanted: bool) -> Vec<u8> {
    if is_wanted { ansi!(EnableMouseCapture) } else { ansi!(DisableMouseCapture) }
}

/// It ends with a query. Until the reply, input is still on its way that would land in the player's shell.
pub(super) fn leave() -> Vec<u8> {
    const ASK_ATTRIBUTES: &[u8] = b"\x1b[c";
    let input = ansi!(
        EndSynchronizedUpdate,
        DisableBracketedPaste,
        DisableFocusChange,
        DisableMouseCapture,
        PopKeyboardEnhancementFlags
    );
    [
        input,
        ansi!(ResetColor, EnableLineWrap, LeaveAlternateScreen, cursor::Show),
        ASK_ATTRIBUTES.into(),
    ]
    .concat()
}
