//! Pins that are checked through the command line: the catalogue and the golden images.
//! `docs/architecture.md` lists all the pins, and says how to accept a change.

mod cases;
mod golden;

use std::process::Command;

/// Runs paledot, which must succeed, and returns what it printed. `PALEDOT_COMMAND` can name another build,
/// with any emulator that runs it.
fn paledot<'a>(arguments: impl IntoIterator<Item = &'a str>) -> String {
    let other = std::env::var("PALEDOT_COMMAND").unwrap_or_default();
    let mut words = other.split_whitespace();
    let output = Command::new(words.next().unwrap_or(env!("CARGO_BIN_EXE_paledot")))
        .args(words)
        .args(arguments)
        .env_clear()
        .envs([("LANG", "C.UTF-8"), ("TERM", "xterm-256color")])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn pinned_catalogue_of_stars_bodies_and_names() {
    cases::check_recorded_cases("catalogue.txt", |command| {
        // Remnants have a pin of their own.
        let text = paledot(command.split_whitespace().skip(1));
        text.split_inclusive('\n').filter(|line| !line.starts_with("Remnant:")).collect()
    });
}
