//! The local terminal: puts it into the game's modes, and restores it however the game ends.

#[cfg(any(not(unix), test))]
mod console_events;
mod event;
#[cfg_attr(unix, path = "input_unix.rs")]
#[cfg_attr(not(unix), path = "input_windows.rs")]
mod input;
mod writer_thread;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use crossterm::terminal;

use crate::display::Window;
use crate::host::terminal_modes::{InputModes, LocalModes, TerminalChanges, TerminalModes};
pub(super) use event::TerminalEvent;
use input::InputReader;
use writer_thread::WriterThread;

/// Whether the terminal is in the game's modes. This is global because the panic hook needs it.
static IS_SET_UP: AtomicBool = AtomicBool::new(false);

/// What the game has left in the terminal. The panic hook needs this too.
static CHANGES_TO_UNDO: Mutex<Option<TerminalChanges>> = Mutex::new(None);

/// How long a stalled terminal can keep the game from ending.
const STALL_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Terminal {
    input: InputReader,
    writer: WriterThread,
    /// The window to assume if the terminal does not know its size.
    fallback_window: Window,
    input_modes: InputModes,
}

impl Terminal {
    pub(super) fn open(fallback_window: Window) -> io::Result<Self> {
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            previous_hook(panic);
        }));
        let terminal = Self {
            input: InputReader::new()?,
            writer: WriterThread::new()?,
            fallback_window,
            input_modes: InputModes::default(),
        };
        set_up()?;
        Ok(terminal)
    }

    pub(super) fn window(&self) -> Window {
        let size = input::window_size().filter(|(cells, _)| cells.area() > 0);
        size.map_or(self.fallback_window, |(cells, pixels)| Window::new(cells, pixels))
    }

    /// Waits for input or a signal, but no later than `deadline`.
    pub(super) fn wait(&mut self, deadline: Instant) -> io::Result<Vec<TerminalEvent>> {
        self.input.wait(deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether the terminal is in the game's modes and the last frame has been written. Returns an
    /// error once the terminal has closed.
    pub(super) fn is_ready(&mut self) -> io::Result<bool> {
        Ok(self.writer.is_ready()? && IS_SET_UP.load(Ordering::SeqCst))
    }

    /// Sends a frame in one write, without waiting. [`Self::is_ready`] must be true. The terminal's
    /// input modes become those of `terminal_changes`.
    pub(super) fn send(
        &mut self,
        frame: &[u8],
        terminal_changes: TerminalChanges,
    ) -> io::Result<()> {
        let mut bytes = Vec::new();
        LocalModes(&mut bytes)
            .change_input_modes(self.input_modes, terminal_changes.input_modes)?;
        self.input_modes = terminal_changes.input_modes;
        self.set_changes(terminal_changes);
        bytes.extend(frame);
        if bytes.is_empty() { Ok(()) } else { self.writer.send(bytes) }
    }

    pub(super) fn set_changes(&mut self, terminal_changes: TerminalChanges) {
        let terminal_changes =
            TerminalChanges { input_modes: self.input_modes, ..terminal_changes };
        *CHANGES_TO_UNDO.lock().expect("nothing panics while holding the lock") =
            Some(terminal_changes);
    }

    /// Restores the terminal and stops the process. Nothing may be written until [`Self::resume`],
    /// because the process may be woken in the background only to be told to quit.
    pub(super) fn suspend(&mut self) -> io::Result<()> {
        self.writer.finish(STALL_TIMEOUT);
        restore();
        self.input.stop_process()
    }

    /// Sets the terminal up again after a stop, whether the game or another process caused it.
    pub(super) fn resume(&mut self) -> io::Result<()> {
        self.writer.finish(STALL_TIMEOUT);
        restore();
        self.input_modes = InputModes::default();
        set_up()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.writer.finish(STALL_TIMEOUT);
        restore();
    }
}

fn set_up() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    IS_SET_UP.store(true, Ordering::SeqCst);
    LocalModes(io::stdout()).enter_game_screen()?;
    io::stdout().flush()
}

/// Undoes [`set_up`]. It may be called twice, or after the terminal has closed, so it ignores every
/// error.
fn restore() {
    if IS_SET_UP.swap(false, Ordering::SeqCst) {
        // A write to a stalled terminal never returns, and raw mode must be turned off regardless,
        // so the writing is done on another thread.
        let (done, waiting) = mpsc::channel();
        let _ = std::thread::Builder::new().spawn(move || {
            undo_modes();
            done.send(())
        });
        let _ = waiting.recv_timeout(STALL_TIMEOUT);
        let _ = terminal::disable_raw_mode();
    }
}

fn undo_modes() {
    let mut modes = LocalModes(io::stdout());
    let terminal_changes = CHANGES_TO_UNDO
        .lock()
        .ok()
        .and_then(|mut terminal_changes| terminal_changes.take())
        .unwrap_or_default();
    let _ = modes.clean_up(terminal_changes).and_then(|()| io::stdout().flush());
    if terminal_changes.has_queried {
        let _ = input::discard_pending(terminal_changes);
    }
    let _ = modes.leave_game_screen().and_then(|()| io::stdout().flush());
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use pty_process::blocking::{Command, open};

    use super::*;

    const IN_CHILD: &str = "PALEDOT_TEST_PANICS";
    const CHILD_TIMEOUT: Duration = Duration::from_secs(30);

    /// The test runs itself as a child process in a pseudo-terminal, and the child panics.
    #[test]
    fn a_panic_restores_the_terminal_before_it_is_reported() {
        if std::env::var_os(IN_CHILD).is_some() {
            let _terminal = Terminal::open(Window::new(Window::STANDARD, None)).unwrap();
            panic!("on purpose");
        }
        let (mut pty, pts) = open().unwrap();
        let modes = |pty: &_| format!("{:?}", rustix::termios::tcgetattr(pty).unwrap());
        let before = modes(&pty);
        let this_test = Command::new(std::env::current_exe().unwrap())
            .args(["a_panic_restores_the_terminal", "--nocapture"]);
        let mut child = this_test.env(IN_CHILD, "1").spawn(pts).unwrap();
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let mut output = String::new();
            // Linux reports the end of a pseudo-terminal's output as an error, but keeps the text.
            let _ = pty.read_to_string(&mut output);
            let _ = sender.send((pty, output));
        });
        let Ok((pty, output)) = receiver.recv_timeout(CHILD_TIMEOUT) else {
            let _ = child.kill().and_then(|()| child.wait());
            panic!("the child did not exit after its panic");
        };
        assert!(!child.wait().unwrap().success());
        assert!(output.find("\x1b[?1049l").unwrap() < output.find("on purpose").unwrap());
        assert_eq!(modes(&pty), before);
    }
}
