//! The game in a real pseudo-terminal, watched through an independent terminal emulator.
#![cfg(unix)]

mod logbook;

use std::io::{Read, Write};
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::{Command, Pty, open};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use rustix::termios::tcgetattr;
use tempfile::TempDir;

/// Only a failing test ever waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// Each mode that the game sets, and what undoes it.
const MODES: [(&str, &str); 6] = [
    ("\x1b[?1049h", "\x1b[?1049l"),
    ("\x1b[?25l", "\x1b[?25h"),
    ("\x1b[?7l", "\x1b[?7h"),
    ("\x1b[?1004h", "\x1b[?1004l"),
    ("\x1b[?2004h", "\x1b[?2004l"),
    ("\x1b[>15u", "\x1b[<1u"),
];

struct Session {
    pty: Option<Pty>,
    child: Child,
    original_modes: String,
    output: Vec<u8>,
    /// How much of the output the emulator has been given.
    shown: usize,
    emulator: avt::Terminal,
    /// Its present folder, and its `PALEDOT_HOME`.
    home: Arc<TempDir>,
}

impl Session {
    fn start() -> Self {
        Self::with("", Arc::new(TempDir::new().unwrap()))
    }

    fn with(args: &str, home: Arc<TempDir>) -> Self {
        let mut session = Self::spawn(args, home);
        session.wait_for("? help");
        session
    }

    /// The pseudo-terminal is left at 0x0, as a new one is, which the game takes for 80x24.
    /// ALSA is given a configuration of the test's own, or none, so that no test is heard.
    fn spawn(args: &str, home: Arc<TempDir>) -> Self {
        let (pty, pts) = open().unwrap();
        let original_modes = format!("{:?}", tcgetattr(&pty).unwrap());
        let child = Command::new(env!("CARGO_BIN_EXE_paledot"))
            .args(args.split_whitespace().chain(["--fps", "20"]))
            .env_clear()
            .envs([("LANG", "C.UTF-8"), ("TERM", "xterm-256color")])
            .env("PALEDOT_HOME", home.path())
            .env("ALSA_CONFIG_PATH", home.path().join("alsa.conf"))
            .current_dir(home.path())
            .spawn(pts)
            .unwrap();
        let (pty, emulator) = (Some(pty), avt::Terminal::new(80, 24).unwrap());
        Self { pty, child, original_modes, output: Vec::new(), shown: 0, emulator, home }
    }

    /// All that a recording shows, which must be whole lines of JSON.
    fn recording(&self, name: &str) -> String {
        let text = std::fs::read_to_string(self.home.path().join(name)).unwrap_or_default();
        let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        let event = |line| serde_json::from_str::<(f64, String, String)>(line).unwrap().2;
        whole_lines.skip(1).map(event).collect()
    }

    fn pty(&mut self) -> &mut Pty {
        self.pty.as_mut().unwrap()
    }

    fn send(&mut self, bytes: &[u8]) {
        self.pty().write_all(bytes).unwrap();
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.resize(columns.into(), rows.into());
        self.pty().resize(Size::new(rows, columns)).unwrap();
    }

    /// Takes in some output, and says whether there was any.
    fn listen(&mut self) -> bool {
        let (Some(pty), mut buffer) = (&mut self.pty, [0; 1 << 16]) else { return false };
        let moment = Timespec::try_from(Duration::from_millis(20)).unwrap();
        let ready = poll(&mut [PollFd::new(pty, PollFlags::IN)], Some(&moment)) == Ok(1);
        let length = if ready { pty.read(&mut buffer).unwrap_or(0) } else { 0 };
        self.output.extend(&buffer[..length]);
        let text = self.output[self.shown..].utf8_chunks().next().map_or("", |chunk| chunk.valid());
        self.emulator.feed([text]);
        self.shown += text.len();
        length > 0
    }

    fn screen(&self) -> String {
        self.emulator.screen().visible_rows().map(|row| row.text() + "\n").collect()
    }

    fn until<T>(&mut self, mut outcome: impl FnMut(&mut Self) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            self.listen();
            if let Some(outcome) = outcome(self) {
                return outcome;
            }
            assert!(began.elapsed() < PATIENCE, "gave up at:\n{}", self.screen());
        }
    }

    fn wait_for(&mut self, text: &str) {
        self.until(|session| session.screen().contains(text).then_some(()));
    }

    fn exit(&mut self) -> ExitStatus {
        self.until(|session| session.child.try_wait().unwrap())
    }

    fn assert_given_back(&mut self) {
        while self.listen() {}
        let output = String::from_utf8_lossy(&self.output).into_owned();
        for (set, undo) in MODES {
            assert!(output.rfind(set).unwrap() < output.rfind(undo).unwrap(), "{set:?} is left on");
        }
        assert_eq!(format!("{:?}", tcgetattr(self.pty()).unwrap()), self.original_modes);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // Both fail harmlessly if it has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn every_way_of_quitting_gives_the_terminal_back() {
    let ways: [fn(&mut Session); 5] = [
        |session| session.send(b"\x03"),
        |session| session.send(b"\x1b[99;5u"),
        |session| session.signal(Signal::TERM),
        |session| session.signal(Signal::INT),
        |session| session.signal(Signal::HUP),
    ];
    for quit in ways {
        let mut session = Session::start();
        quit(&mut session);
        assert!(session.exit().success());
        session.assert_given_back();
    }
}

#[test]
fn suspending_gives_the_terminal_back_and_continuing_repaints() {
    let mut session = Session::start();
    let ways: [fn(&mut Session); 2] =
        [|session| session.send(b"\x1a"), |session| session.signal(Signal::TSTP)];
    for suspend in ways {
        suspend(&mut session);
        let pid = Pid::from_child(&session.child);
        let (_, status) = session
            .until(|_| waitpid(Some(pid), WaitOptions::UNTRACED | WaitOptions::NOHANG).unwrap());
        assert!(status.stopped());
        session.assert_given_back();
        assert!(!session.screen().contains("Throttle"));
        session.signal(Signal::CONT);
        session.wait_for("Throttle");
    }
    session.send(b"\x1a");
    let pid = Pid::from_child(&session.child);
    session.until(|_| waitpid(Some(pid), WaitOptions::UNTRACED | WaitOptions::NOHANG).unwrap());
    session.assert_given_back();
    let written = session.output.len();
    [Signal::TERM, Signal::CONT].into_iter().for_each(|signal| session.signal(signal));
    assert!(session.exit().success());
    assert!(
        !session.listen() && session.output.len() == written,
        "a job killed in the background must not touch the terminal"
    );
}

#[test]
fn a_hang_up_ends_the_process() {
    let mut session = Session::start();
    session.pty = None;
    assert!(session.exit().success());
}

#[test]
fn any_resize_is_survived() {
    let mut session = Session::start();
    for (columns, rows) in [(1, 1), (300, 100), (2, 90), (700, 300), (30, 8)] {
        session.resize(columns, rows);
        session.listen();
    }
    session.wait_for("Too small");
    session.resize(100, 30);
    session.wait_for("Throttle");
}

#[test]
fn keys_work_after_garbage_and_garbage_presses_nothing() {
    let mut session = Session::start();
    session.send(b"\x1b]11;rgb:aaaa/cccc/dddd\x1b\\\xff\x1b[99;99z\x1b[200~wwwz\x1b[201~w");
    session.wait_for(" 10%");
    session.send(b"?");
    session.wait_for("Controls");
    session.send(b"?");
    session.wait_for("Assist        on");
    assert!(session.screen().contains(" 10%"));
}

#[test]
fn a_stalled_terminal_stalls_neither_the_flight_nor_its_recording_which_survives_a_kill() {
    let mut session =
        Session::with("--cast a.cast --color truecolor", TempDir::new().unwrap().into());
    session.send(b"l");
    let began = Instant::now();
    while session.recording("a.cast").len() < 300_000 {
        assert!(began.elapsed() < PATIENCE, "the game stopped when nobody read its output");
        std::thread::sleep(Duration::from_millis(200));
    }
    session.signal(Signal::KILL);
    session.exit();
    session.emulator.feed([session.recording("a.cast").as_str()]);
    assert!(session.screen().contains("autopilot: "), "{}", session.screen());
}

#[test]
fn a_key_starts_and_stops_recordings_and_overwrites_none() {
    let mut session = Session::start();
    for name in ["paledot-1.cast", "paledot-2.cast"] {
        session.send(b"y");
        session.wait_for("  rec");
        session.send(b"y");
        session.wait_for(name);
        assert!(session.recording(name).contains("Throttle"));
    }
}

#[test]
fn a_recording_that_fails_says_why_and_the_flight_goes_on() {
    let mut session = Session::with("--cast no/such/folder", TempDir::new().unwrap().into());
    session.wait_for("Not recording: No such file");
    session.send(b"w");
    session.wait_for(" 10%");
    session.send(b"\x03");
    assert_eq!(session.exit().code(), Some(1));
    session.wait_for("no/such/folder");
}

#[test]
fn a_flight_key_takes_over_the_tour() {
    let mut session = Session::with("tour", TempDir::new().unwrap().into());
    session.wait_for("autopilot:");
    session.send(b"\x1b[D");
    session.wait_for("You have the ship");
}
