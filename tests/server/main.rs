//! `paledot serve` on loopback, as players and operators meet it.
#![cfg(unix)]

mod client;
mod openssh;

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::time::Duration;

use client::{Server, Trust, answers, count, open_game};
use russh::client::{Handle, Msg};
use russh::keys::PrivateKey;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::{Channel, ChannelMsg};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

/// Only a failing test ever waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

fn key(number: u8) -> PrivateKey {
    Ed25519Keypair::from_seed(&[number; 32]).into()
}

fn start(flags: &str) -> (Server, TempDir) {
    let home = TempDir::new().unwrap();
    (Server::start(flags, home.path()), home)
}

struct Player {
    _link: Handle<Trust>,
    channel: Channel<Msg>,
    output: Vec<u8>,
    /// How much of the output the emulator has been given.
    shown: usize,
    emulator: avt::Terminal,
    status: Option<u32>,
}

impl Player {
    async fn join(server: &Server, user: &str, key: Option<&PrivateKey>, command: &str) -> Self {
        let link = server.log_in(user, key).await.unwrap();
        let channel = open_game(&link, "xterm-256color", command).await;
        Self::on(link, channel)
    }

    fn on(_link: Handle<Trust>, channel: Channel<Msg>) -> Self {
        Self {
            _link,
            channel,
            output: Vec::new(),
            shown: 0,
            emulator: avt::Terminal::new(80, 24).unwrap(),
            status: None,
        }
    }

    /// Takes in one message, and says whether there may be more.
    async fn listen(&mut self) -> bool {
        match self.channel.wait().await {
            Some(ChannelMsg::Data { data } | ChannelMsg::ExtendedData { data, .. }) => {
                self.output.extend(&data);
                let text = self.output[self.shown..]
                    .utf8_chunks()
                    .next()
                    .map_or("", |chunk| chunk.valid());
                self.emulator.feed([text]);
                self.shown += text.len();
                let _ = self.channel.data_bytes(answers(&data)).await;
            }
            Some(ChannelMsg::ExitStatus { exit_status }) => self.status = Some(exit_status),
            Some(ChannelMsg::Close) | None => return false,
            Some(_) => {}
        }
        true
    }

    fn screen(&self) -> String {
        self.emulator.screen().visible_rows().map(|row| row.text() + "\n").collect()
    }

    /// Presses the keys, and waits for one of the texts, which have bars between them.
    async fn press(&mut self, keys: &str, texts: &str) -> &mut Self {
        self.channel.data_bytes(keys.to_owned()).await.unwrap();
        let is_shown = |screen: String| texts.split('|').any(|text| screen.contains(text));
        let _ =
            timeout(PATIENCE, async { while !is_shown(self.screen()) && self.listen().await {} })
                .await;
        assert!(is_shown(self.screen()), "never saw {texts:?}:\n{}", self.screen());
        self
    }

    /// The exit status, and the screen that is left, which must be the shell's.
    async fn end(mut self) -> (Option<u32>, String) {
        timeout(PATIENCE, async { while self.listen().await {} }).await.unwrap();
        for (set, undo) in
            [("[?1049h", "[?1049l"), ("[?25l", "[?25h"), ("[>15u", "[<1u"), ("[?1003h", "[?1003l")]
        {
            let output = String::from_utf8_lossy(&self.output);
            assert!(output.rfind(set) <= output.rfind(undo), "{set:?} is left on");
        }
        (self.status, self.screen().replace('\n', ""))
    }

    async fn ends_with(self, message: &str) {
        let (status, screen) = self.end().await;
        assert!(status == Some(1) && screen.contains(message), "{status:?} {screen}");
    }
}

#[tokio::test]
async fn a_key_is_a_pilot_whatever_the_name_and_a_guest_is_nobody() {
    let (server, _home) = start("");
    let mut ann = Player::join(&server, "ann", Some(&key(1)), "").await;
    ann.press("zg", "assist off").await.press("", "dots").await.press("\x03", "").await;
    assert_eq!(ann.end().await.0, Some(0));

    let mut again = Player::join(&server, "bob", Some(&key(1)), "").await;
    again.press("", "Welcome back").await.press("", "assist off").await.press("", "dots").await;
    for key in [Some(&key(2)), None] {
        let mut other = Player::join(&server, "ann", key, "").await;
        assert!(!other.press("", "Look around").await.screen().contains("assist off"));
    }
}

#[tokio::test]
async fn a_pilot_carries_on_after_a_link_that_has_dropped_or_only_gone_quiet() {
    let (server, _home) = start("");
    Player::join(&server, "ann", Some(&key(1)), "")
        .await
        .press("", "? help")
        .await
        .press("z", "assist off")
        .await;
    let mut quiet = Player::join(&server, "ann", Some(&key(1)), "").await;
    quiet.press("", "assist off").await.press("z2", "retrograde").await;
    Player::join(&server, "ann", Some(&key(1)), "").await.press("", "retrograde").await;
    quiet.press("", "newer connection").await;
}

#[tokio::test]
async fn each_terminal_has_its_own_colours_and_size() {
    let (server, _home) = start("--max-size 100x30");
    for (term, colors) in [("xterm-kitty", "truecolour"), ("linux", "16 colours")] {
        let link = server.log_in("ann", None).await.unwrap();
        let channel = open_game(&link, term, "").await;
        let mut player = Player::on(link, channel);
        player.press("", colors).await.press("", "braille").await;
        player.channel.window_change(30, 10, 0, 0).await.unwrap();
        player.press("", "Too small: 30x10").await.emulator.resize(300, 100);
        player.channel.window_change(u32::MAX, u32::MAX, 1, 1).await.unwrap();
        let screen = player.press("", "? help").await.screen();
        assert!(
            screen.lines().enumerate().all(
                |(row, line)| line.trim_end().chars().count() <= if row < 30 { 100 } else { 0 }
            )
        );
    }
}

#[tokio::test]
async fn one_of_two_who_arrive_together_names_the_world_until_the_operator_objects() {
    let (server, home) = start("");
    let (mut ann, mut bob) = tokio::join!(
        Player::join(&server, "ann", None, "rings"),
        Player::join(&server, "b\x1b[2Job\u{202e}", None, "rings")
    );
    let has_won = async |player: &mut Player| {
        player.press("", "Discovered|Logged").await.screen().contains("Discovered")
    };
    let (ann_won, bob_won) = (has_won(&mut ann).await, has_won(&mut bob).await);
    assert_ne!(ann_won, bob_won);
    ann.press("m", "PILOTS").await.press("", "b[2Job").await.press("m", "PICTURE").await;

    let (mut winner, mut loser) = if ann_won { (ann, bob) } else { (bob, ann) };
    winner.press("9", "1 of 1").await.press("nRude Word\r", "> Rude Word").await;
    loser
        .press("", "Rude Word")
        .await
        .press("9", "1 of 1")
        .await
        .press("nMine\r", "who reached it first")
        .await;

    let unname = Command::new(env!("CARGO_BIN_EXE_paledot"))
        .args(["unname", "rude word"])
        .env("PALEDOT_HOME", home.path())
        .output();
    assert!(unname.unwrap().status.success());
    winner.press("nAgain\r", "was removed").await;
    loser.press("9", "NEAREST").await;
    timeout(PATIENCE, async { while loser.screen().contains("Rude") && loser.listen().await {} })
        .await
        .unwrap();
    let log = std::fs::read_to_string(home.path().join("log")).unwrap();
    assert!(log.contains("name=\"Rude Word\"") && !log.contains(['\x1b', '\u{202e}']), "{log}");
}

#[tokio::test]
async fn a_share_code_is_an_invitation_and_the_tour_plays() {
    let (server, _home) = start("--seed 7");
    let mut host = Player::join(&server, "ann", None, "Reef").await;
    let screen = host.press("", "under the sea").await.press("/", "opens this view").await.screen();
    let code = screen.split_whitespace().find(|word| word.starts_with("pd1")).unwrap();
    Player::join(&server, "bob", None, code).await.press("", "under the sea").await;
    Player::join(&server, "bob", None, "tour").await.press("", "Every dot in the sky").await;
}

#[tokio::test]
async fn a_player_reaches_the_game_and_nothing_else() {
    let (server, home) = start("");
    Player::join(&server, "ann", None, "ls -l")
        .await
        .ends_with("takes only `tour` or a place")
        .await;
    let link = server.log_in("ann", None).await.unwrap();
    assert!(
        link.channel_open_direct_tcpip("127.0.0.1", server.port.into(), "127.0.0.1", 1)
            .await
            .is_err()
    );
    assert!(link.tcpip_forward("127.0.0.1", 0).await.is_err());
    let mut channel = link.channel_open_session().await.unwrap();
    assert!(link.channel_open_session().await.is_err());
    channel.request_subsystem(true, "sftp").await.unwrap();
    assert!(matches!(channel.wait().await, Some(ChannelMsg::Failure)));
    channel.request_shell(true).await.unwrap();
    Player::on(link, channel).ends_with("ssh -t").await;

    let mut player = Player::join(&server, "ann", None, "").await;
    player
        .press(";", "No photos")
        .await
        .press("y", "inside asciinema")
        .await
        .press("......", "no more than 300x")
        .await;
    let names = std::fs::read_dir(home.path()).unwrap().map(|file| file.unwrap().file_name());
    assert!({ names }.all(|name| {
        ["host_key", "log", "logbook.db", "logbook.db-journal"].map(Into::into).contains(&name)
    }));
}

#[tokio::test]
async fn a_private_server_admits_only_its_keys_as_the_file_has_them_now() {
    let home = TempDir::new().unwrap();
    let (list, line) = (home.path().join("authorized_keys"), |number| {
        key(number).public_key().to_openssh().unwrap()
    });
    std::fs::write(
        &list,
        format!("\u{feff}# crew\r\n\r\n  {}  ann at home\r\n", line(1).replace(' ', "\t ")),
    )
    .unwrap();
    let server = Server::start("", home.path());
    let admitted = async || {
        [
            server.log_in("ann", Some(&key(1))).await.is_ok(),
            server.log_in("ann", Some(&key(2))).await.is_ok(),
            server.log_in("ann", None).await.is_ok(),
        ]
    };
    assert_eq!(admitted().await, [true, false, false]);
    std::fs::write(&list, line(2)).unwrap();
    assert_eq!(admitted().await, [false, true, false]);
    std::fs::write(&list, format!("from=\"10.0.0.1\" {}", line(2))).unwrap();
    assert_eq!(admitted().await, [false; 3]);
    std::fs::remove_file(&list).unwrap();
    assert_eq!(admitted().await, [false; 3]);
}

#[tokio::test]
async fn past_a_limit_comes_a_refusal_with_its_reason() {
    let greeting = async |server: &Server| {
        let (mut socket, mut bytes) =
            (TcpStream::connect(("127.0.0.1", server.port)).await.unwrap(), Vec::new());
        timeout(PATIENCE, socket.read_to_end(&mut bytes)).await.unwrap().unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    };
    for (flags, reason) in
        [("--max-players 1", "the server is full"), ("--max-per-address 1", "from your address")]
    {
        let (server, _home) = start(flags);
        let mut first = Player::join(&server, "ann", None, "").await;
        first.press("", "? help").await;
        assert!(greeting(&server).await.contains(reason));
    }
    let (server, _home) = start("--login-time 2 --idle-time 1");
    assert_eq!(greeting(&server).await, "SSH-2.0-paledot\r\n");
    Player::join(&server, "ann", None, "").await.ends_with("no key was pressed").await;
    let (server, _home) = start("--max-input 4kB");
    let mut flood = Player::join(&server, "ann", None, "").await;
    flood.press("", "? help").await.channel.data_bytes(vec![b'a'; 30_000]).await.unwrap();
    flood.ends_with("more input").await;
}

#[tokio::test]
async fn a_client_that_stalls_or_sends_garbage_harms_nobody_else() {
    let (server, _home) = start("");
    let _stalled = Player::join(&server, "ann", None, "tour").await;
    let garbage: Vec<u8> = (0..20_000_u32)
        .map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8)
        .filter(|&byte| byte != 3)
        .collect();
    let mut socket = TcpStream::connect(("127.0.0.1", server.port)).await.unwrap();
    let _ = socket.write_all(&[b"SSH-2.0-x\r\n", &garbage[..]].concat()).await;
    let vandal = Player::join(&server, "bob", None, "").await;
    vandal.channel.data_bytes(garbage).await.unwrap();

    let mut player = Player::join(&server, "cat", None, "").await;
    player.press("l", "autopilot").await.press("?", "Controls").await;
    assert!(count(&player.output, b"\x1b[?2026h") > 1);
}

#[tokio::test]
async fn sigterm_saves_every_pilot_and_restores_their_terminals() {
    let (mut server, home) = start("--log-json");
    let mut players = Vec::new();
    for number in 0..3 {
        players.push(Player::join(&server, "ann", Some(&key(number)), "").await);
        players.last_mut().unwrap().press("", "? help").await.press("zm", "assist off").await;
    }
    kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
    for player in players {
        player.ends_with("the server is closing").await;
    }
    assert!(server.child.wait().unwrap().success());
    let log = std::fs::read_to_string(home.path().join("log")).unwrap();
    assert!(
        log.lines().count() >= 7
            && log.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()),
        "{log}"
    );

    let again = Server::start("", home.path());
    let mode = home.path().join("host_key").metadata().unwrap().permissions().mode();
    assert_eq!((&again.fingerprint, mode & 0o777), (&server.fingerprint, 0o600));
    for number in 0..3 {
        Player::join(&again, "ann", Some(&key(number)), "").await.press("", "assist off").await;
    }
}

#[tokio::test]
async fn a_visit_that_stays_is_not_saved_over_by_an_older_game() {
    let (server, _home) = start("");
    let mut old = Player::join(&server, "ann", Some(&key(1)), "").await;
    old.press("", "Discovered").await;
    let mut new = Player::join(&server, "ann", Some(&key(1)), "reef").await;
    new.press("", "under the sea")
        .await
        .press("\x1b", "Save me here")
        .await
        .press("\x1b[B\r", "your flight now")
        .await;
    old.press("", "newer connection").await;
    new.press("\x03", "").await;
    new.end().await;
    old.press("\x03", "").await;
    old.end().await;
    Player::join(&server, "ann", Some(&key(1)), "").await.press("", "under the sea").await;
}
