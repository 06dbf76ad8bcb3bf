//! The events that the local terminal and signals produce.

use crate::game::HostRequest;
use crate::term::Input;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TerminalEvent {
    Input(Input),
    /// A signal or a hang-up asks the game to quit or to suspend.
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has no such signals"))]
    Request(HostRequest),
    Resized,
    /// The process has continued after a stop, during which other programs used the terminal.
    Continued,
}
