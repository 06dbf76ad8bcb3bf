//! A server as a process on loopback, and players as SSH clients with terminals of their own.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use russh::client::{self, Handle, KeyboardInteractiveAuthResponse, Msg};
use russh::keys::{HashAlg, PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{Channel, Error};

pub(crate) struct Server {
    pub(crate) child: Child,
    pub(crate) port: u16,
    pub(crate) fingerprint: String,
}

impl Server {
    /// Its log goes to `log` in its home.
    pub(crate) fn start(flags: &str, home: &Path) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_paledot"))
            .args(["serve", "--listen", "127.0.0.1:0"].into_iter().chain(flags.split_whitespace()))
            .env_clear()
            // None of this may reach a player.
            .envs([("NO_COLOR", "1"), ("LANG", "C"), ("TERM", "dumb")])
            .env("PALEDOT_HOME", home)
            .current_dir(home)
            .stdout(Stdio::piped())
            .stderr(File::create(home.join("log")).unwrap())
            .spawn()
            .unwrap();
        let lines: Vec<String> = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .take(3)
            .map(Result::unwrap)
            .collect();
        let word = |line: usize, index: usize| lines[line].split(' ').nth(index).unwrap();
        Self { child, port: word(1, 4).parse().unwrap(), fingerprint: word(2, 2).into() }
    }

    /// With no key, as a guest. The server must prove to have the key that it printed.
    pub(crate) async fn log_in(
        &self,
        user: &str,
        key: Option<&PrivateKey>,
    ) -> Result<Handle<Trust>, Error> {
        let mut config = client::Config::default();
        config.nodelay = true;
        let mut link = client::connect(
            Arc::new(config),
            ("127.0.0.1", self.port),
            Trust(self.fingerprint.clone()),
        )
        .await?;
        let is_in = match key {
            Some(key) => {
                let key = PrivateKeyWithHashAlg::new(Arc::new(key.clone()), Some(HashAlg::Sha256));
                link.authenticate_publickey(user, key).await?.success()
            }
            None => matches!(
                link.authenticate_keyboard_interactive_start(user, None).await?,
                KeyboardInteractiveAuthResponse::Success
            ),
        };
        if is_in { Ok(link) } else { Err(Error::NotAuthenticated) }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(crate) struct Trust(String);

impl client::Handler for Trust {
    type Error = Error;

    async fn check_server_key(&mut self, key: &PublicKeyOrCertificate) -> Result<bool, Error> {
        Ok(key.public_key().fingerprint(HashAlg::Sha256).to_string() == self.0)
    }
}

/// A game in an 80x24 terminal of this name.
pub(crate) async fn open_game(link: &Handle<Trust>, term: &str, command: &str) -> Channel<Msg> {
    let channel = link.channel_open_session().await.unwrap();
    channel.request_pty(true, term, 80, 24, 0, 0, &[]).await.unwrap();
    if command.is_empty() {
        channel.request_shell(true).await
    } else {
        channel.exec(true, command).await
    }
    .unwrap();
    channel
}

/// What a terminal would say to the queries in some output.
pub(crate) fn answers(output: &[u8]) -> Vec<u8> {
    ["\x1b[0n".repeat(count(output, b"\x1b[5n")), "\x1b[?62c".repeat(count(output, b"\x1b[c"))]
        .concat()
        .into_bytes()
}

pub(crate) fn count(bytes: &[u8], pattern: &[u8]) -> usize {
    memchr::memmem::find_iter(bytes, pattern).count()
}
