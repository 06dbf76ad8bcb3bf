//! A test player: an SSH client whose output goes to a terminal emulator.

use std::time::Duration;

use russh::client::{Handle, Msg};
use russh::keys::PrivateKey;
use russh::{Channel, ChannelMsg};
use tokio::time::timeout;

use crate::harness::{HostKeyCheck, TestServer, open_game, terminal_replies};

/// Only a failing test ever waits this long.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct TestPlayer {
    _connection: Handle<HostKeyCheck>,
    pub(crate) channel: Channel<Msg>,
    pub(crate) output: Vec<u8>,
    /// How much of the output the emulator has been given.
    fed_bytes: usize,
    pub(crate) emulator: avt::Terminal,
    status: Option<u32>,
}

impl TestPlayer {
    pub(crate) async fn join(
        server: &TestServer,
        user: &str,
        key: Option<&PrivateKey>,
        command: &str,
    ) -> Self {
        let connection = server.log_in(user, key).await.unwrap();
        let channel = open_game(&connection, "xterm-256color", command).await;
        Self::new(connection, channel)
    }

    pub(crate) fn new(_connection: Handle<HostKeyCheck>, channel: Channel<Msg>) -> Self {
        Self {
            _connection,
            channel,
            output: Vec::new(),
            fed_bytes: 0,
            emulator: avt::Terminal::new(80, 24).unwrap(),
            status: None,
        }
    }

    /// Handles one message from the server. Returns `false` once the channel has closed.
    pub(crate) async fn read_output(&mut self) -> bool {
        match self.channel.wait().await {
            Some(ChannelMsg::Data { data } | ChannelMsg::ExtendedData { data, .. }) => {
                self.output.extend(&data);
                let text = self.output[self.fed_bytes..]
                    .utf8_chunks()
                    .next()
                    .map_or("", |chunk| chunk.valid());
                self.emulator.feed([text]);
                self.fed_bytes += text.len();
                let _ = self.channel.data_bytes(terminal_replies(&data)).await;
            }
            Some(ChannelMsg::ExitStatus { exit_status }) => self.status = Some(exit_status),
            Some(ChannelMsg::Close) | None => return false,
            Some(_) => {}
        }
        true
    }

    pub(crate) fn screen(&self) -> String {
        self.emulator.screen().visible_rows().map(|row| row.text() + "\n").collect()
    }

    /// Sends the keys, and waits for the screen to show any of `texts`, which are separated by `|`.
    pub(crate) async fn press(&mut self, keys: &str, texts: &str) -> &mut Self {
        self.channel.data_bytes(keys.to_owned()).await.unwrap();
        let is_shown = |screen: String| texts.split('|').any(|text| screen.contains(text));
        let _ = timeout(TIMEOUT, async {
            while !is_shown(self.screen()) && self.read_output().await {}
        })
        .await;
        assert!(is_shown(self.screen()), "never saw {texts:?}:\n{}", self.screen());
        self
    }

    /// Waits for the game to end, and checks that the terminal's modes were restored. Returns the
    /// exit status and the text left on the screen.
    pub(crate) async fn wait_for_exit(mut self) -> (Option<u32>, String) {
        timeout(TIMEOUT, async { while self.read_output().await {} }).await.unwrap();
        for (set, undo) in
            [("[?1049h", "[?1049l"), ("[?25l", "[?25h"), ("[>31u", "[<1u"), ("[?1003h", "[?1003l")]
        {
            let output = String::from_utf8_lossy(&self.output);
            assert!(output.rfind(set) <= output.rfind(undo), "{set:?} is left on");
        }
        (self.status, self.screen().replace('\n', ""))
    }

    pub(crate) async fn assert_fails_with(self, message: &str) {
        let (status, screen) = self.wait_for_exit().await;
        assert!(
            status == Some(1) && screen.contains(message),
            "expected {message:?} and status 1, but got {status:?}: {screen}"
        );
    }
}
