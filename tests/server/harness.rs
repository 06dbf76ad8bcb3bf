//! Starts a server process on loopback, and connects SSH clients to it. The tests and the load
//! benchmark share this.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use russh::client::{self, Handle, KeyboardInteractiveAuthResponse, Msg};
use russh::keys::{HashAlg, PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{Channel, Error};

/// A running server. A watchdog thread kills it at a time limit, which ends every wait on the server
/// or on its clients, and fails the test.
pub(crate) struct TestServer {
    pub(crate) pid: u32,
    pub(crate) port: u16,
    pub(crate) fingerprint: String,
    /// Tells the watchdog to kill the server now.
    stop: Sender<()>,
    watchdog: Option<JoinHandle<ExitStatus>>,
}

impl TestServer {
    /// Starts a server that may run for `time_limit`. Its log goes to the file `log` in `home`.
    pub(crate) fn start(flags: &str, home: &Path, time_limit: Duration) -> Self {
        let program = std::env::var("PALEDOT_SERVER");
        let mut child = Command::new(program.as_deref().unwrap_or(env!("CARGO_BIN_EXE_paledot")))
            .args(["serve", "--listen", "127.0.0.1:0"].into_iter().chain(flags.split_whitespace()))
            .env_clear()
            // The server's own terminal settings must not affect any player.
            .envs([("NO_COLOR", "1"), ("LANG", "C"), ("TERM", "dumb")])
            .env("PALEDOT_HOME", home)
            .current_dir(home)
            .stdout(Stdio::piped())
            .stderr(File::create(home.join("log")).unwrap())
            .spawn()
            .unwrap();
        let (pid, stdout) = (child.id(), child.stdout.take().unwrap());
        let (stop, stop_requests) = mpsc::channel();
        let watchdog = Some(thread::spawn(move || supervise(child, &stop_requests, time_limit)));
        let lines: Vec<String> =
            BufReader::new(stdout).lines().take(3).map(Result::unwrap).collect();
        assert_eq!(lines.len(), 3, "the server did not start");
        let word = |line: usize, index: usize| lines[line].split(' ').nth(index).unwrap();
        Self {
            pid,
            port: word(1, 4).parse().unwrap(),
            fingerprint: word(2, 2).into(),
            stop,
            watchdog,
        }
    }

    /// Waits for the server to exit by itself.
    pub(crate) fn wait(&mut self) -> ExitStatus {
        self.watchdog.take().unwrap().join().expect("the server reached its time limit")
    }

    /// Logs in with a key, or as a guest if there is none. The server must prove that it holds the
    /// host key that it printed.
    pub(crate) async fn log_in(
        &self,
        user: &str,
        key: Option<&PrivateKey>,
    ) -> Result<Handle<HostKeyCheck>, Error> {
        let mut config = client::Config::default();
        config.nodelay = true;
        let mut connection = client::connect(
            Arc::new(config),
            ("127.0.0.1", self.port),
            HostKeyCheck(self.fingerprint.clone()),
        )
        .await?;
        let is_logged_in = match key {
            Some(key) => {
                let key = PrivateKeyWithHashAlg::new(Arc::new(key.clone()), Some(HashAlg::Sha256));
                connection.authenticate_publickey(user, key).await?.success()
            }
            None => matches!(
                connection.authenticate_keyboard_interactive_start(user, None).await?,
                KeyboardInteractiveAuthResponse::Success
            ),
        };
        if is_logged_in { Ok(connection) } else { Err(Error::NotAuthenticated) }
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        if self.watchdog.is_some() && !thread::panicking() {
            self.wait();
        } else {
            self.watchdog.take().map(JoinHandle::join);
        }
    }
}

/// Waits for the server to exit, and kills it when asked to. Panics if it had to be killed because
/// it reached the time limit.
fn supervise(mut child: Child, stop: &Receiver<()>, time_limit: Duration) -> ExitStatus {
    let started = Instant::now();
    while child.try_wait().unwrap().is_none()
        && started.elapsed() < time_limit
        && stop.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout)
    {}
    // This fails harmlessly if the server has already exited.
    let _ = child.kill();
    let status = child.wait().unwrap();
    assert!(started.elapsed() < time_limit, "the server was killed after {time_limit:?}");
    status
}

/// A client handler that accepts only the host key with this fingerprint.
pub(crate) struct HostKeyCheck(String);

impl client::Handler for HostKeyCheck {
    type Error = Error;

    async fn check_server_key(&mut self, key: &PublicKeyOrCertificate) -> Result<bool, Error> {
        Ok(key.public_key().fingerprint(HashAlg::Sha256).to_string() == self.0)
    }
}

/// Starts a game in an 80x24 terminal whose `TERM` is `term`.
pub(crate) async fn open_game(
    connection: &Handle<HostKeyCheck>,
    term: &str,
    command: &str,
) -> Channel<Msg> {
    let channel = connection.channel_open_session().await.unwrap();
    channel.request_pty(true, term, 80, 24, 0, 0, &[]).await.unwrap();
    if command.is_empty() {
        channel.request_shell(true).await
    } else {
        channel.exec(true, command).await
    }
    .unwrap();
    channel
}

/// The replies that a terminal would send to the queries in `output`.
pub(crate) fn terminal_replies(output: &[u8]) -> Vec<u8> {
    [
        "\x1b[0n".repeat(count_matches(output, b"\x1b[5n")),
        "\x1b[?62c".repeat(count_matches(output, b"\x1b[c")),
    ]
    .concat()
    .into_bytes()
}

pub(crate) fn count_matches(bytes: &[u8], pattern: &[u8]) -> usize {
    memchr::memmem::find_iter(bytes, pattern).count()
}
