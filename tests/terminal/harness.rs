//! Runs the game as a child process in a pseudo-terminal, and feeds its output to a terminal
//! emulator.

use std::io::{Read, Write};
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::{Command, Pty, open};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use rustix::termios::{tcgetattr, tcgetpgrp};
use tempfile::TempDir;

/// Only a failing test ever waits this long.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(30);

/// Each mode that the game sets, and what undoes it.
const MODES: [(&str, &str); 6] = [
    ("\x1b[?1049h", "\x1b[?1049l"),
    ("\x1b[?25l", "\x1b[?25h"),
    ("\x1b[?7l", "\x1b[?7h"),
    ("\x1b[?1004h", "\x1b[?1004l"),
    ("\x1b[?2004h", "\x1b[?2004l"),
    ("\x1b[>31u", "\x1b[<1u"),
];

pub(crate) struct PtyGame {
    pub(crate) pty: Option<Pty>,
    pub(crate) child: Child,
    original_modes: String,
    pub(crate) output: Vec<u8>,
    /// How much of the output the emulator has been given.
    fed_bytes: usize,
    pub(crate) emulator: avt::Terminal,
    /// The game's current directory, which is also its `PALEDOT_HOME`.
    pub(crate) home: Arc<TempDir>,
}

impl PtyGame {
    pub(crate) fn start() -> Self {
        Self::start_with("", new_home())
    }

    /// Starts the game and waits for its first frame.
    pub(crate) fn start_with(args: &str, home: Arc<TempDir>) -> Self {
        let mut game = Self::spawn(args, home);
        game.wait_for("? help");
        game
    }

    /// Starts the game as a job of a shell, and waits for its first frame. Whenever the game stops or ends, the
    /// shell prints `prompt N, status S` and runs the next line that is typed.
    pub(crate) fn start_as_job(args: &str) -> Self {
        const SHELL: &str = r#"set -m; "$0" "$@"
            while echo "prompt $((count += 1)), status $?"; read -r line; do eval "$line"; done; exit"#;
        let mut game = Self::spawn_after(SHELL, args, new_home());
        game.wait_for("? help");
        game
    }

    /// Starts the game without waiting. The pseudo-terminal keeps its initial size of 0x0, for
    /// which the game assumes 80x24. ALSA is pointed at a configuration in `home`, which need not
    /// exist, so that no test makes a sound.
    pub(crate) fn spawn(args: &str, home: Arc<TempDir>) -> Self {
        Self::spawn_after(":", args, home)
    }

    /// Like [`Self::spawn`], in a process that a shell command has prepared.
    pub(crate) fn spawn_after(shell_command: &str, args: &str, home: Arc<TempDir>) -> Self {
        let (pty, pts) = open().unwrap();
        let original_modes = format!("{:?}", tcgetattr(&pty).unwrap());
        let child = Command::new("/bin/sh")
            .args([
                "-c",
                &format!("{shell_command}; exec \"$0\" \"$@\""),
                env!("CARGO_BIN_EXE_paledot"),
            ])
            .args(args.split_whitespace().chain(["--fps", "20"]))
            .env_clear()
            .envs([("LANG", "C.UTF-8"), ("TERM", "xterm-256color")])
            .env("PALEDOT_HOME", home.path())
            .env("ALSA_CONFIG_PATH", home.path().join("alsa.conf"))
            .current_dir(home.path())
            .spawn(pts)
            .unwrap();
        let (pty, emulator) = (Some(pty), avt::Terminal::new(80, 24).unwrap());
        Self { pty, child, original_modes, output: Vec::new(), fed_bytes: 0, emulator, home }
    }

    /// The text of every event in a recording. Each complete line must be valid JSON.
    pub(crate) fn recording(&self, name: &str) -> String {
        let text = std::fs::read_to_string(self.home.path().join(name)).unwrap_or_default();
        let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        let event = |line| serde_json::from_str::<(f64, String, String)>(line).unwrap().2;
        whole_lines.skip(1).map(event).collect()
    }

    fn pty(&mut self) -> &mut Pty {
        self.pty.as_mut().unwrap()
    }

    pub(crate) fn send(&mut self, bytes: &[u8]) {
        self.pty().write_all(bytes).unwrap();
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub(crate) fn signal_foreground_job(&mut self, signal: Signal) {
        kill_process_group(tcgetpgrp(self.pty()).unwrap(), signal).unwrap();
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.resize(columns.into(), rows.into());
        self.pty().resize(Size::new(rows, columns)).unwrap();
    }

    /// Reads whatever output arrives within a moment. Returns whether there was any.
    pub(crate) fn read_output(&mut self) -> bool {
        let (Some(pty), mut buffer) = (&mut self.pty, [0; 1 << 16]) else { return false };
        let moment = Timespec::try_from(Duration::from_millis(20)).unwrap();
        let ready = poll(&mut [PollFd::new(pty, PollFlags::IN)], Some(&moment)) == Ok(1);
        let length = if ready { pty.read(&mut buffer).unwrap_or(0) } else { 0 };
        self.output.extend(&buffer[..length]);
        let text =
            self.output[self.fed_bytes..].utf8_chunks().next().map_or("", |chunk| chunk.valid());
        self.emulator.feed([text]);
        self.fed_bytes += text.len();
        length > 0
    }

    pub(crate) fn screen(&self) -> String {
        self.emulator.screen().visible_rows().map(|row| row.text() + "\n").collect()
    }

    pub(crate) fn wait_until<T>(&mut self, mut outcome: impl FnMut(&mut Self) -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            self.read_output();
            if let Some(outcome) = outcome(self) {
                return outcome;
            }
            assert!(started.elapsed() < TIMEOUT, "timed out with this screen:\n{}", self.screen());
        }
    }

    pub(crate) fn wait_for(&mut self, text: &str) {
        self.wait_until(|game| game.screen().contains(text).then_some(()));
    }

    pub(crate) fn wait_for_exit(&mut self) -> ExitStatus {
        self.wait_until(|game| game.child.try_wait().unwrap())
    }

    /// Reads until the output pauses.
    fn drain_output(&mut self) {
        let started = Instant::now();
        while self.read_output() {
            assert!(started.elapsed() < TIMEOUT, "the output never stopped");
        }
    }

    /// Presses Ctrl-C, and checks that the game exits successfully.
    pub(crate) fn quit(&mut self) {
        self.send(b"\x03");
        assert!(self.wait_for_exit().success());
    }

    /// The letters and digits that directly follow `text` on the screen.
    pub(crate) fn word_after(&self, text: &str) -> Option<String> {
        let screen = self.screen();
        Some(screen.split_once(text)?.1.chars().take_while(char::is_ascii_alphanumeric).collect())
    }

    /// Checks that the game fails to start, and returns what it printed.
    pub(crate) fn startup_error(&mut self) -> String {
        assert_eq!(self.wait_for_exit().code(), Some(1));
        self.drain_output();
        String::from_utf8_lossy(&self.output).into_owned()
    }

    pub(crate) fn assert_terminal_restored(&mut self) {
        self.drain_output();
        let output = String::from_utf8_lossy(&self.output).into_owned();
        for (set, undo) in MODES {
            assert!(output.rfind(set).unwrap() < output.rfind(undo).unwrap(), "{set:?} is left on");
        }
        assert_eq!(format!("{:?}", tcgetattr(self.pty()).unwrap()), self.original_modes);
    }
}

impl Drop for PtyGame {
    fn drop(&mut self) {
        // Both calls fail harmlessly if the game has already exited.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(crate) fn new_home() -> Arc<TempDir> {
    Arc::new(TempDir::new().unwrap())
}
