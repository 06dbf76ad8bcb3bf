//! Reads input on Windows, whose console reports events instead of bytes.

use std::io;
use std::time::Duration;

use crossterm::event;
use ratatui::layout::Size;

use super::console_events::{ConsoleDecoder, gather};
use super::event::TerminalEvent;
use crate::host::terminal_modes::TerminalChanges;

pub(super) struct InputReader(ConsoleDecoder);

impl InputReader {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self(ConsoleDecoder::default()))
    }

    pub(super) fn wait(&mut self, timeout: Duration) -> io::Result<Vec<TerminalEvent>> {
        let next = |timeout| event::poll(timeout)?.then(event::read).transpose();
        Ok(self.0.decode(&gather(timeout, next)?))
    }

    /// Does nothing, because Windows has no job control. No key asks to suspend there.
    pub(super) fn stop_process(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn window_size() -> Option<(Size, Option<Size>)> {
    crossterm::terminal::size().ok().map(|(columns, rows)| (Size::new(columns, rows), None))
}

/// Does nothing, because a console is sent no queries and so has no replies on their way.
pub(super) fn discard_pending(_: TerminalChanges) -> io::Result<()> {
    Ok(())
}
