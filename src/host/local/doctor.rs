//! `paledot doctor`: asks this terminal what the game would, and prints the report.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::Context;

use super::surroundings;
use super::terminal::{Terminal, TerminalEvent};
use crate::display::Window;
use crate::host::checkup::Checkup;
use crate::host::storage::{self, AppPaths};
use crate::host::terminal_fit::TerminalFit;
use crate::host::terminal_modes::TerminalChanges;
use crate::term::Detector;

pub(in crate::host) fn doctor() -> anyhow::Result<()> {
    let environment = surroundings::environment();
    let has_terminal =
        io::stdin().is_terminal() && io::stdout().is_terminal() && !environment.is_dumb();
    let mut detector =
        if has_terminal { surroundings::detector() } else { Detector::silent(environment) };
    surroundings::ask_tmux_once(&mut detector);
    let window = has_terminal
        .then(|| ask_terminal(&mut detector))
        .transpose()
        .context("cannot ask the terminal")?;
    let findings = detector.findings();
    let fit = TerminalFit::new(&findings, detector.environment().is_remote());
    let file = storage::load_settings_file(AppPaths::find()?.settings(), fit.detected)?;
    Ok(io::stdout().write_all(Checkup::new(findings, fit, &file, window).report().as_bytes())?)
}

/// The queries are sent on the game's own screen, since they print.
fn ask_terminal(detector: &mut Detector) -> io::Result<Window> {
    const POLL_INTERVAL: Duration = Duration::from_millis(10);
    let (mut terminal, started) =
        (Terminal::open(Window::new(Window::STANDARD, None))?, Instant::now());
    while detector.take_news(started.elapsed()).is_none() {
        if terminal.is_ready()? {
            terminal.send(&detector.take_queries(), TerminalChanges::default())?;
        }
        for event in terminal.wait(Instant::now() + POLL_INTERVAL)? {
            if let TerminalEvent::Input(input) = event {
                detector.on_input(input);
            }
        }
    }
    terminal.set_changes(TerminalChanges::after_queries(detector));
    Ok(terminal.window())
}
