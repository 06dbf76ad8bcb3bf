//! Input and signals on Unix. Bytes go through our own decoder: crossterm's spins after a hang-up,
//! and loses the keys that follow a reply it does not know.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossterm::event::{
    KeyboardEnhancementFlags, PopKeyboardEnhancementFlags, PushKeyboardEnhancementFlags,
};
use crossterm::{execute, terminal};
use ratatui::layout::Size;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Signal, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;

use super::Happening;
use crate::game::Request;
use crate::term::{Decoder, Input};

/// How long to wait, on leaving, for input that is still on its way: from a terminal that has never
/// answered a query, and from one that has.
const DRAIN_TIMES: [Duration; 2] = [Duration::from_millis(300), Duration::from_millis(1500)];

/// It is global because the panic hook must reach it.
static HAS_ANSWERED: AtomicBool = AtomicBool::new(false);

pub(super) struct Listener {
    signals: Signals,
    decoder: Decoder,
    started: Instant,
}

impl Listener {
    pub(super) fn new() -> io::Result<Self> {
        let signals = Signals::new([SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH])?;
        Ok(Self { signals, decoder: Decoder::default(), started: Instant::now() })
    }

    /// Signals come first, and a request to quit precedes a continue.
    pub(super) fn wait(&mut self, timeout: Duration) -> io::Result<Vec<Happening>> {
        /// A shell ends a stopped job with two signals, and their handlers may run on different threads.
        const SETTLING: Duration = Duration::from_millis(100);
        let mut signals: Vec<_> = self.signals.pending().collect();
        if signals.contains(&SIGCONT) {
            std::thread::sleep(SETTLING);
            signals.extend(self.signals.pending());
            signals
                .sort_by_key(|&signal| [SIGCONT, SIGTSTP].iter().position(|&last| last == signal));
        }
        let signals = signals.into_iter().map(|signal| match signal {
            SIGWINCH => Happening::Resized,
            SIGCONT => Happening::Continued,
            SIGTSTP => Happening::Request(Request::Suspend),
            _ => Happening::Request(Request::Quit),
        });
        let signals: Vec<Happening> = signals.collect();
        if !signals.is_empty() {
            return Ok(signals);
        }
        let Some(bytes) = read(timeout) else { return Ok(vec![Happening::Request(Request::Quit)]) };
        let inputs = self.decoder.feed(&bytes, self.started.elapsed());
        HAS_ANSWERED.fetch_or(inputs.contains(&Input::Receipt), Ordering::Relaxed);
        Ok(inputs.into_iter().map(Happening::Input).collect())
    }

    /// Stops this process and the rest of its job, as Ctrl-Z would have in a cooked terminal.
    pub(super) fn stop_process(&mut self) -> io::Result<()> {
        kill_current_process_group(Signal::TSTP)?;
        // That signal came to us too, and must not be taken for a second request.
        self.signals.pending().for_each(drop);
        signal_hook::low_level::emulate_default_handler(SIGTSTP)
    }
}

/// Whatever arrives within the timeout, or `None` once the terminal has hung up.
fn read(timeout: Duration) -> Option<Vec<u8>> {
    let stdin = rustix::stdio::stdin();
    let mut buffer = [0; 4096];
    let ready =
        poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Timespec::try_from(timeout).ok().as_ref());
    match ready.and_then(|ready| {
        if ready > 0 { rustix::io::read(stdin, &mut buffer) } else { Err(Errno::AGAIN) }
    }) {
        Err(Errno::AGAIN | Errno::INTR) => Some(Vec::new()),
        Ok(0) | Err(_) => None,
        Ok(length) => Some(buffer[..length].to_vec()),
    }
}

/// The window in cells and in pixels.
pub(super) fn size() -> Option<(Size, Option<Size>)> {
    let size = terminal::window_size().ok()?;
    Some((Size::new(size.columns, size.rows), Some(Size::new(size.width, size.height))))
}

/// Asks for the kitty keyboard protocol. A terminal without it ignores this.
pub(super) fn ask_for_releases() -> io::Result<()> {
    let flags = KeyboardEnhancementFlags::DISAMBIGUATE_ESCAPE_CODES
        | KeyboardEnhancementFlags::REPORT_EVENT_TYPES
        | KeyboardEnhancementFlags::REPORT_ALTERNATE_KEYS
        | KeyboardEnhancementFlags::REPORT_ALL_KEYS_AS_ESCAPE_CODES;
    execute!(io::stdout(), PushKeyboardEnhancementFlags(flags))
}

/// Ends that protocol, and reads up to the reply to a query so that no release or receipt lands in the shell.
pub(super) fn stop_releases() -> io::Result<()> {
    const ASK_ATTRIBUTES: &[u8] = b"\x1b[c";
    execute!(io::stdout(), PopKeyboardEnhancementFlags)?;
    io::stdout().write_all(ASK_ATTRIBUTES)?;
    io::stdout().flush()?;
    let (asked, mut decoder) = (Instant::now(), Decoder::default());
    let patience = DRAIN_TIMES[usize::from(HAS_ANSWERED.load(Ordering::Relaxed))];
    while let Some(bytes) = patience.checked_sub(asked.elapsed()).and_then(read) {
        if decoder.feed(&bytes, asked.elapsed()).contains(&Input::Attributes) {
            break;
        }
    }
    Ok(())
}
