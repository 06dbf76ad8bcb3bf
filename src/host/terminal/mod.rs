//! The local terminal: taking it over, and giving it back as it was whatever happens.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod listener;
mod writer;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, DisableMouseCapture, EnableBracketedPaste,
    EnableFocusChange, EnableMouseCapture,
};
use crossterm::style::ResetColor;
use crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{cursor, execute, queue};

use crate::game::{Request, Window};
use crate::term::Input;
use listener::Listener;
use writer::Writer;

/// Whether the terminal is in our modes. It is global because the panic hook must reach it.
static TAKEN: AtomicBool = AtomicBool::new(false);

/// How long a stalled terminal can keep the game from ending.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Terminal {
    listener: Listener,
    writer: Writer,
    /// For a terminal that does not know its size.
    fallback: Window,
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
    pub(super) fn open(fallback: Window) -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        let terminal =
            Self { listener: Listener::new()?, writer: Writer::new()?, fallback, has_mouse: false };
        take()?;
        Ok(terminal)
    }

    pub(super) fn window(&self) -> Window {
        let size = listener::size().filter(|(cells, _)| cells.area() > 0);
        size.map_or(self.fallback, |(cells, pixels)| Window::new(cells, pixels))
    }

    /// Waits until something happens, or until `deadline`.
    pub(super) fn wait(&mut self, deadline: Instant) -> io::Result<Vec<Happening>> {
        self.listener.wait(deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether the terminal is ours, and has taken all that was sent. It fails once the terminal has gone.
    pub(super) fn is_ready(&mut self) -> io::Result<bool> {
        Ok(self.writer.is_ready()? && TAKEN.load(Ordering::SeqCst))
    }

    /// Sends a frame in one write, without waiting. The terminal must be ready. The mouse is taken
    /// only while it is wanted, because the user cannot select text meanwhile.
    pub(super) fn send(&mut self, mut bytes: Vec<u8>, wants_mouse: bool) -> io::Result<()> {
        match (std::mem::replace(&mut self.has_mouse, wants_mouse), wants_mouse) {
            (false, true) => queue!(bytes, EnableMouseCapture)?,
            (true, false) => queue!(bytes, DisableMouseCapture)?,
            _ => {}
        }
        if bytes.is_empty() { Ok(()) } else { self.writer.send(bytes) }
    }

    /// Gives the terminal back and stops the process. Nothing may be written until [`Self::resume`]:
    /// the process may have been woken only to be told to quit.
    pub(super) fn suspend(&mut self) -> io::Result<()> {
        self.writer.finish(PATIENCE);
        give_back();
        self.listener.stop_process()
    }

    /// Sets the terminal up again after a stop, whoever asked for that.
    pub(super) fn resume(&mut self) -> io::Result<()> {
        self.writer.finish(PATIENCE);
        give_back();
        self.has_mouse = false;
        take()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.writer.finish(PATIENCE);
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
        // A write to a stalled terminal never returns, and the line discipline must be put right anyway.
        let (done, waiting) = mpsc::channel();
        let _ = std::thread::Builder::new().spawn(move || {
            undo_modes();
            done.send(())
        });
        let _ = waiting.recv_timeout(PATIENCE);
        let _ = terminal::disable_raw_mode();
    }
}

fn undo_modes() {
    let mut out = io::stdout();
    let _ = execute!(
        out,
        EndSynchronizedUpdate,
        DisableBracketedPaste,
        DisableFocusChange,
        DisableMouseCapture
    );
    let _ = listener::stop_releases();
    let _ = execute!(out, ResetColor, EnableLineWrap, LeaveAlternateScreen, cursor::Show);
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
            let _terminal = Terminal::open(Window::new(Window::STANDARD, None)).unwrap();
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
