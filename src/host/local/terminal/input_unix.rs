//! Reads input and signals on Unix. Bytes go through our own decoder, because crossterm's spins
//! after a hang-up and loses the keys that follow a reply that it does not know.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossterm::terminal;
use ratatui::layout::Size;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;

use super::event::TerminalEvent;
use crate::game::HostRequest;
use crate::host::terminal_modes::{QUERY_ATTRIBUTES, TerminalChanges};
use crate::term::{Input, InputDecoder};

/// How long to wait, on leaving, for input from a terminal that has never answered a query.
const SILENT_DRAIN_TIMEOUT: Duration = Duration::from_millis(300);
/// How long to wait, on leaving, for input from a terminal that is known to answer queries.
const ANSWERING_DRAIN_TIMEOUT: Duration = Duration::from_millis(1500);

/// Whether the terminal has ever answered a query. This is global because the panic hook needs it.
static HAS_ANSWERED: AtomicBool = AtomicBool::new(false);

pub(super) struct InputReader {
    signals: Signals,
    decoder: InputDecoder,
    started: Instant,
}

impl InputReader {
    pub(super) fn new() -> io::Result<Self> {
        let signals = Signals::new([SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH])?;
        Ok(Self { signals, decoder: InputDecoder::default(), started: Instant::now() })
    }

    /// Returns any pending signals, or else the input that arrives within `timeout`. A request to
    /// quit is put before a continue, so that a job killed while stopped leaves the terminal alone.
    pub(super) fn wait(&mut self, timeout: Duration) -> io::Result<Vec<TerminalEvent>> {
        /// A shell kills a stopped job with two signals, whose handlers may run on different
        /// threads. This is how long to wait for the second one.
        const SECOND_SIGNAL_WAIT: Duration = Duration::from_millis(100);
        let mut signals: Vec<_> = self.signals.pending().collect();
        if signals.contains(&SIGCONT) {
            std::thread::sleep(SECOND_SIGNAL_WAIT);
            signals.extend(self.signals.pending());
            signals
                .sort_by_key(|&signal| [SIGCONT, SIGTSTP].iter().position(|&last| last == signal));
        }
        let signals = signals.into_iter().map(|signal| match signal {
            SIGWINCH => TerminalEvent::Resized,
            SIGCONT => TerminalEvent::Continued,
            SIGTSTP => TerminalEvent::Request(HostRequest::Suspend),
            _ => TerminalEvent::Request(HostRequest::Quit),
        });
        let signals: Vec<TerminalEvent> = signals.collect();
        if !signals.is_empty() {
            return Ok(signals);
        }
        let Some(bytes) = read(timeout) else {
            return Ok(vec![TerminalEvent::Request(HostRequest::Quit)]);
        };
        let inputs = self.decoder.feed(&bytes, self.started.elapsed());
        HAS_ANSWERED.fetch_or(inputs.contains(&Input::Ack), Ordering::Relaxed);
        Ok(inputs.into_iter().map(TerminalEvent::Input).collect())
    }

    /// Stops this process and the rest of its job, as Ctrl-Z would have in a cooked terminal.
    pub(super) fn stop_process(&mut self) -> io::Result<()> {
        // When a terminal or sshd runs the game in place of a shell, nobody could continue it, so it continues at once.
        if getsid(None)? == getpgrp() {
            return signal_hook::low_level::raise(SIGCONT);
        }
        kill_current_process_group(Signal::TSTP)?;
        // This process received that signal too, and must not treat it as a second request.
        self.signals.pending().for_each(drop);
        signal_hook::low_level::emulate_default_handler(SIGTSTP)
    }
}

/// Returns the bytes that arrive within the timeout, or `None` once the terminal has hung up.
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

/// The size of the window in cells, and in pixels.
pub(super) fn window_size() -> Option<(Size, Option<Size>)> {
    let size = terminal::window_size().ok()?;
    Some((Size::new(size.columns, size.rows), Some(Size::new(size.width, size.height))))
}

/// Discards input up to the reply to a query, so that no key release or ack lands in the shell.
pub(super) fn discard_pending(mut terminal_changes: TerminalChanges) -> io::Result<()> {
    io::stdout().write_all(QUERY_ATTRIBUTES)?;
    io::stdout().flush()?;
    let (asked_at, mut decoder) = (Instant::now(), InputDecoder::default());
    let timeout = if HAS_ANSWERED.load(Ordering::Relaxed) {
        ANSWERING_DRAIN_TIMEOUT
    } else {
        SILENT_DRAIN_TIMEOUT
    };
    while let Some(bytes) = timeout.checked_sub(asked_at.elapsed()).and_then(read) {
        if terminal_changes.is_drained_by(&decoder.feed(&bytes, asked_at.elapsed())) {
            break;
        }
    }
    Ok(())
}
