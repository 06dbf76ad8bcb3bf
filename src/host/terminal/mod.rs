//! The local terminal: taking it over, and giving it back as it was whatever happens.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod listener;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, DisableMouseCapture, EnableBracketedPaste,
    EnableFocusChange, EnableMouseCapture,
};
use crossterm::style::ResetColor;
use crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{cursor, execute};
use ratatui::layout::Size;

use crate::game::{Request, Window};
use crate::term::Input;
use listener::Listener;

/// Whether the terminal is in our modes. It is global because the panic hook must reach it.
static TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) struct Terminal {
    listener: Listener,
    /// For a terminal that does not know its size.
    fallback: Size,
    has_mouse: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Happening {
    Input(Input),
    /// A signal or a hang-up.
    Request(Request),
    Resized,
    /// The process was stopped, and others have had the terminal in the meantime.
    Continued,
}

impl Terminal {
    pub(super) fn open(fallback: Size) -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        let terminal = Self { listener: Listener::new()?, fallback, has_mouse: false };
        take()?;
        Ok(terminal)
    }

    pub(super) fn window(&self) -> Window {
        let (cells, pixels) =
            listener::size().filter(|(cells, _)| cells.area() > 0).unwrap_or((self.fallback, None));
        Window::new(cells, pixels)
    }

    /// Waits until something happens, or until `deadline`.
    pub(super) fn wait(&mut self, deadline: Instant) -> io::Result<Vec<Happening>> {
        self.listener.wait(deadline.saturating_duration_since(Instant::now()))
    }

    /// Takes the mouse or gives it back. While it is taken, the user cannot select text.
    pub(super) fn want_mouse(&mut self, wanted: bool) -> io::Result<()> {
        match (std::mem::replace(&mut self.has_mouse, wanted), wanted) {
            (false, true) => execute!(io::stdout(), EnableMouseCapture),
            (true, false) => execute!(io::stdout(), DisableMouseCapture),
            _ => Ok(()),
        }
    }

    /// Sends a frame in one write.
    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut out = io::stdout().lock();
        out.write_all(bytes)?;
        out.flush()
    }

    /// Gives the terminal back and stops the process. Nothing may be written until [`Self::resume`]:
    /// the process may have been woken only to be told to quit.
    pub(super) fn suspend(&mut self) -> io::Result<()> {
        give_back();
        self.listener.stop_process()
    }

    /// Sets the terminal up again after a stop, whoever asked for that.
    pub(super) fn resume(&mut self) -> io::Result<()> {
        give_back();
        self.has_mouse = false;
        take()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn take() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    TAKEN.store(true, Ordering::SeqCst);
    execute!(
        io::stdout(),
        EnterAlternateScreen,
        cursor::Hide,
        DisableLineWrap,
        ResetColor,
        EnableFocusChange,
        EnableBracketedPaste
    )?;
    listener::ask_for_releases()
}

/// Undoes [`take`]. It may run twice, and on a terminal that has gone, so every error is ignored.
fn give_back() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(
            io::stdout(),
            EndSynchronizedUpdate,
            DisableBracketedPaste,
            DisableFocusChange,
            DisableMouseCapture
        );
        let _ = listener::stop_releases();
        let _ =
            execute!(io::stdout(), ResetColor, EnableLineWrap, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use pty_process::blocking::{Command, open};

    use super::*;

    const IN_CHILD: &str = "PALEDOT_TEST_PANICS";

    /// Runs itself again in a terminal of its own, and panics there.
    #[test]
    fn a_panic_gives_the_terminal_back_before_it_is_reported() {
        if std::env::var_os(IN_CHILD).is_some() {
            let _terminal = Terminal::open(Window::STANDARD).unwrap();
            panic!("on purpose");
        }
        let (mut pty, pts) = open().unwrap();
        let modes = |pty: &_| format!("{:?}", rustix::termios::tcgetattr(pty).unwrap());
        let before = modes(&pty);
        let this_test =
            Command::new(std::env::current_exe().unwrap()).args(["a_panic_gives", "--nocapture"]);
        let mut child = this_test.env(IN_CHILD, "1").spawn(pts).unwrap();
        let mut output = String::new();
        // The end of a pseudo-terminal's output is an error on Linux; what came before it is kept.
        let _ = pty.read_to_string(&mut output);
        assert!(!child.wait().unwrap().success());
        assert!(output.find("\x1b[?1049l").unwrap() < output.find("on purpose").unwrap());
        assert_eq!(modes(&pty), before);
    }
}
