//! Tests that an output file is replaced only by a good one, however the command ends.

use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::child_process::wait_for_output;
use crate::harness::{TIMEOUT, new_home};

/// Starts a shell line in `folder`, with the game as `$0`.
fn spawn(line: &str, folder: &Path) -> Child {
    Command::new("sh")
        .args(["-c", line, env!("CARGO_BIN_EXE_paledot")])
        .env("PALEDOT_HOME", folder)
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub(crate) fn run(line: &str, folder: &Path) -> Output {
    wait_for_output(spawn(line, folder), b"")
}

/// The length of a WAV file, which must agree with its header.
fn wav_seconds(path: &Path) -> f64 {
    let bytes = std::fs::read(path).unwrap();
    let data_bytes = u32::from_le_bytes(bytes[40..44].try_into().unwrap());
    assert_eq!(data_bytes as usize, bytes.len() - 44);
    f64::from(data_bytes) / 2.0 / 48e3
}

#[test]
fn a_command_that_fails_or_is_refused_leaves_every_old_file_as_it_was() {
    let home = new_home();
    std::fs::write(home.path().join("a.txt"), "wait 1\n").unwrap();
    for line in [
        "$0 fly a.txt --wav old --cast missing/x.cast",
        "$0 fly a.txt --cast old --wav ./old",
        "$0 fly a.txt --cast a.txt",
        "ulimit -f 1; $0 shot --png old",
    ] {
        std::fs::write(home.path().join("old"), "precious").unwrap();
        let output = run(line, home.path());
        assert!(output.status.code() == Some(1) && !output.stderr.is_empty(), "{line}: {output:?}");
        let contents =
            ["old", "a.txt"].map(|name| std::fs::read_to_string(home.path().join(name)).unwrap());
        assert_eq!(contents, ["precious", "wait 1\n"], "{line}");
        assert_eq!(home.path().read_dir().unwrap().count(), 2, "{line}");
    }
}

#[test]
fn a_reader_that_stops_early_cuts_no_file_short() {
    let home = new_home();
    std::fs::write(home.path().join("a.txt"), "report\nwait 1\n".repeat(4)).unwrap();
    run("$0 fly a.txt --wav a.wav --cast a.cast | true", home.path());
    run("$0 fly a.txt --wav b.wav --cast b.cast", home.path());
    let read = |name| std::fs::read(home.path().join(name)).unwrap();
    assert!(read("a.wav") == read("b.wav") && read("a.cast") == read("b.cast"));
}

#[test]
fn ctrl_c_leaves_a_valid_sound_file() {
    let home = new_home();
    std::fs::write(home.path().join("a.txt"), "wait 20000\n").unwrap();
    let (child, started) = (spawn("exec $0 fly a.txt --wav a.wav", home.path()), Instant::now());
    let has_written = || {
        home.path()
            .read_dir()
            .unwrap()
            .flatten()
            .any(|file| file.metadata().is_ok_and(|about| about.len() > 50_000))
    };
    while !has_written() && started.elapsed() < TIMEOUT {
        std::thread::sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(!wait_for_output(child, b"").status.success());
    assert!((0.5..19_000.0).contains(&wav_seconds(&home.path().join("a.wav"))));
}

#[test]
fn frames_left_by_a_longer_run_are_named() {
    let home = new_home();
    let output = run(
        "echo wait 0.5 | $0 fly - --frames f && echo wait 0.1 | $0 fly - --frames f",
        home.path(),
    );
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains(".png"),
        "{output:?}"
    );
}
