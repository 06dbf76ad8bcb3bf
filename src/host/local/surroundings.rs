//! What this process can learn of its terminal without asking it: the environment, and what tmux says.

use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::term::{Detector, Environment, Findings, TmuxClients};

/// Nothing tells a pane that tmux has been attached from elsewhere, so it is asked this often.
const TMUX_INTERVAL: Duration = Duration::from_secs(2);

pub(super) fn environment() -> Environment {
    let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
}

/// A detector for this process's terminal. A Windows console is not asked, since it would turn each reply into key presses.
pub(super) fn detector() -> Detector {
    if cfg!(unix) { Detector::asking(environment()) } else { Detector::silent(environment()) }
}

/// The findings for a command that only prints.
pub(in crate::host) fn findings_without_asking() -> Findings {
    let mut detector = Detector::silent(environment());
    ask_tmux_once(&mut detector);
    detector.findings()
}

pub(super) fn ask_tmux_once(detector: &mut Detector) {
    if let Some(clients) = detector.environment().tmux_pane().and_then(tmux_clients) {
        detector.set_tmux_clients(clients);
    }
}

/// Asks tmux again and again on another thread, until the receiver is dropped. Outside tmux, nothing ever arrives.
pub(super) fn watch_tmux(
    environment: &Environment,
) -> std::io::Result<Receiver<Option<TmuxClients>>> {
    let (sender, receiver) = mpsc::channel();
    if let Some(pane) = environment.tmux_pane().map(str::to_owned) {
        std::thread::Builder::new().name("tmux".into()).spawn(move || {
            while sender.send(tmux_clients(&pane)).is_ok() {
                std::thread::sleep(TMUX_INTERVAL);
            }
        })?;
    }
    Ok(receiver)
}

fn tmux_clients(pane: &str) -> Option<TmuxClients> {
    let output =
        Command::new("tmux").args(TmuxClients::query(pane)).stdin(Stdio::null()).output().ok()?;
    TmuxClients::parse(&String::from_utf8_lossy(&output.stdout))
}
