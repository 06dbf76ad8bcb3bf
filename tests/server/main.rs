//! Tests of `paledot serve` on loopback, as players and operators use it.
#![cfg(unix)]

#[path = "../child_process/mod.rs"]
mod child_process;
mod faults;
mod harness;
mod openssh;
mod operator;
mod player;
mod together;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use child_process::wait_for_output;
use harness::{TestServer, count_matches, open_game};
use player::{TIMEOUT, TestPlayer};
use russh::ChannelMsg;
use russh::keys::PrivateKey;
use russh::keys::ssh_key::private::Ed25519Keypair;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

/// No passing test keeps a server for this long.
const SERVER_TIME_LIMIT: Duration = Duration::from_secs(180);

fn start(flags: &str) -> (TestServer, TempDir) {
    let home = TempDir::new().unwrap();
    (start_in(flags, home.path()), home)
}

impl TestServer {
    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.pid.try_into().unwrap()).unwrap(), signal).unwrap();
    }
}

fn start_in(flags: &str, home: &Path) -> TestServer {
    TestServer::start(flags, home, SERVER_TIME_LIMIT)
}

/// Runs `paledot` in a server's home. Returns its output if it succeeds, and otherwise its error.
fn operate(home: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_paledot"));
    command
        .args(arguments)
        .env("PALEDOT_HOME", home)
        .current_dir(home)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let output = wait_for_output(command.spawn().unwrap(), b"");
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn key(number: u8) -> PrivateKey {
    Ed25519Keypair::from_seed(&[number; 32]).into()
}

#[tokio::test]
async fn a_pilot_is_identified_by_key_and_not_by_user_name() {
    let (server, _home) = start("");
    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    ann.press("zg", "assist off").await.press("", "blocks").await.press("\x03", "").await;
    assert_eq!(ann.wait_for_exit().await.0, Some(0));

    let mut again = TestPlayer::join(&server, "bob", Some(&key(1)), "").await;
    again.press("", "Welcome back").await.press("", "assist off").await.press("", "▒|░").await;
    for key in [Some(&key(2)), None] {
        let mut other = TestPlayer::join(&server, "ann", key, "").await;
        assert!(!other.press("", "Welcome, ").await.screen().contains("assist off"));
    }
}

#[tokio::test]
async fn a_pilot_resumes_after_a_connection_that_dropped_or_is_still_open() {
    let (server, _home) = start("");
    TestPlayer::join(&server, "ann", Some(&key(1)), "")
        .await
        .press("", "? help")
        .await
        .press("z", "assist off")
        .await;
    let mut quiet = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    quiet.press("", "assist off").await.press("z2", "retrograde").await;
    TestPlayer::join(&server, "ann", Some(&key(1)), "").await.press("", "retrograde").await;
    quiet.press("", "newer connection").await;
}

#[tokio::test]
async fn each_terminal_has_its_own_colours_and_size() {
    let (server, _home) = start("--max-size 100x30");
    for (term, colors, glyphs) in
        [("xterm-kitty", "truecolour", "braille"), ("linux", "16 colours", "ascii")]
    {
        let connection = server.log_in("ann", None).await.unwrap();
        let channel = open_game(&connection, term, "").await;
        let mut player = TestPlayer::new(connection, channel);
        player.press("", "? help").await.press("\x1b", "Picture...").await;
        player
            .press("\x1b[B\r", colors)
            .await
            .press("", glyphs)
            .await
            .press("\x1b", "Picture...")
            .await
            .press("\x1b", "w descend")
            .await;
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
async fn only_one_of_two_who_arrive_together_can_name_a_world_and_the_operator_can_remove_the_name()
{
    let (server, home) = start("");
    let (mut ann, mut bob) = tokio::join!(
        TestPlayer::join(&server, "ann", None, "rings"),
        TestPlayer::join(&server, "b\x1b[2Job\u{202e}", None, "rings")
    );
    let has_won = async |player: &mut TestPlayer| {
        player.press("", "Discovered|Logged").await.screen().contains("Discovered")
    };
    let (ann_won, bob_won) = (has_won(&mut ann).await, has_won(&mut bob).await);
    assert_ne!(ann_won, bob_won);
    ann.press("m", "PILOTS").await.press("", "b[2Job").await.press("m", "Gravity").await;

    let (mut winner, mut loser) = if ann_won { (ann, bob) } else { (bob, ann) };
    winner.press("9", "1 of 1").await.press("nRude Word\r", "> Rude Word").await;
    loser
        .press("", "Rude Word")
        .await
        .press("9", "1 of 1")
        .await
        .press("nMine\r", "who reached it first")
        .await;

    operate(home.path(), &["unname", "rude word"]).unwrap();
    winner.press("nAgain\r", "was removed").await;
    loser.press("9", "Throttle").await;
    timeout(TIMEOUT, async {
        while loser.screen().contains("Rude") && loser.read_output().await {}
    })
    .await
    .unwrap();
    let log = std::fs::read_to_string(home.path().join("log")).unwrap();
    assert!(log.contains("name=\"Rude Word\"") && !log.contains(['\x1b', '\u{202e}']), "{log}");
}

#[tokio::test]
async fn the_ssh_command_can_be_a_share_code_or_the_tour() {
    let (server, _home) = start("--seed 7");
    let mut host = TestPlayer::join(&server, "ann", None, "Reef").await;
    let screen = host.press("", "under the sea").await.press("/", "opens this view").await.screen();
    let code = screen.split([' ', '\'']).find(|word| word.starts_with("pd1")).unwrap();
    TestPlayer::join(&server, "bob", None, code).await.press("", "under the sea").await;
    TestPlayer::join(&server, "bob", None, "tour").await.press("", "Every dot in the sky").await;
}

#[tokio::test]
async fn a_player_reaches_the_game_and_nothing_else() {
    let (server, home) = start("");
    TestPlayer::join(&server, "ann", None, "ls -l")
        .await
        .assert_fails_with("takes only `tour` or a place")
        .await;
    let connection = server.log_in("ann", None).await.unwrap();
    assert!(
        connection
            .channel_open_direct_tcpip("127.0.0.1", server.port.into(), "127.0.0.1", 1)
            .await
            .is_err()
    );
    assert!(connection.tcpip_forward("127.0.0.1", 0).await.is_err());
    let mut channel = connection.channel_open_session().await.unwrap();
    assert!(connection.channel_open_session().await.is_err());
    channel.request_subsystem(true, "sftp").await.unwrap();
    assert!(matches!(channel.wait().await, Some(ChannelMsg::Failure)));
    channel.request_shell(true).await.unwrap();
    TestPlayer::new(connection, channel).assert_fails_with("ssh -t").await;

    let mut player = TestPlayer::join(&server, "ann", None, "").await;
    player
        .press(";", "No photos")
        .await
        .press("y", "inside asciinema")
        .await
        .press("......", "no more than 300x")
        .await;
    let names = std::fs::read_dir(home.path()).unwrap().map(|file| file.unwrap().file_name());
    assert!({ names }.all(|name| {
        ["control", "host_key", "log", "logbook.db", "logbook.db-journal"]
            .map(Into::into)
            .contains(&name)
    }));
}

#[tokio::test]
async fn a_private_server_allows_only_the_keys_now_in_its_file() {
    let home = TempDir::new().unwrap();
    let (list, line) = (home.path().join("authorized_keys"), |number| {
        key(number).public_key().to_openssh().unwrap()
    });
    std::fs::write(
        &list,
        format!("\u{feff}# crew\r\n\r\n  {}  ann at home\r\n", line(1).replace(' ', "\t ")),
    )
    .unwrap();
    let server = start_in("", home.path());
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
async fn a_client_over_a_limit_is_refused_and_told_why() {
    let greeting = async |server: &TestServer| {
        let (mut socket, mut bytes) =
            (TcpStream::connect(("127.0.0.1", server.port)).await.unwrap(), Vec::new());
        timeout(TIMEOUT, socket.read_to_end(&mut bytes)).await.unwrap().unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    };
    for (flags, reason) in
        [("--max-players 1", "the server is full"), ("--max-per-address 1", "from your address")]
    {
        let (server, _home) = start(flags);
        let mut first = TestPlayer::join(&server, "ann", None, "").await;
        first.press("", "? help").await;
        assert!(greeting(&server).await.contains(reason));
    }
    let (server, _home) = start("--login-time 2 --idle-time 1");
    assert_eq!(greeting(&server).await, "SSH-2.0-paledot\r\n");
    TestPlayer::join(&server, "ann", None, "").await.assert_fails_with("no key was pressed").await;
    let (server, _home) = start("--max-input 4kB");
    let mut flood = TestPlayer::join(&server, "ann", None, "").await;
    flood.press("", "? help").await.channel.data_bytes(vec![b'a'; 30_000]).await.unwrap();
    flood.assert_fails_with("more input").await;
}

#[tokio::test]
async fn a_client_that_stalls_or_sends_garbage_harms_nobody_else() {
    let (server, _home) = start("");
    let _stalled = TestPlayer::join(&server, "ann", None, "tour").await;
    let garbage: Vec<u8> = (0..20_000_u32)
        .map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8)
        .filter(|&byte| byte != 3)
        .collect();
    let mut socket = TcpStream::connect(("127.0.0.1", server.port)).await.unwrap();
    let _ = socket.write_all(&[b"SSH-2.0-x\r\n", &garbage[..]].concat()).await;
    let garbage_sender = TestPlayer::join(&server, "bob", None, "").await;
    garbage_sender.channel.data_bytes(garbage).await.unwrap();

    let mut player = TestPlayer::join(&server, "cat", None, "").await;
    player.press("l", "autopilot").await.press("?", "Controls").await;
    assert!(count_matches(&player.output, b"\x1b[?2026h") > 1);
}

#[tokio::test]
async fn sigterm_saves_every_pilot_and_restores_their_terminals() {
    let (mut server, home) = start("--log-json");
    let mut players = Vec::new();
    for number in 0..3 {
        players.push(TestPlayer::join(&server, "ann", Some(&key(number)), "").await);
        players.last_mut().unwrap().press("", "? help").await.press("zm", "assist off").await;
    }
    server.signal(Signal::TERM);
    for player in players {
        player.assert_fails_with("the server is closing").await;
    }
    assert!(server.wait().success());
    let log = std::fs::read_to_string(home.path().join("log")).unwrap();
    assert!(
        log.lines().count() >= 7
            && log.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()),
        "{log}"
    );

    let again = start_in("", home.path());
    let mode = home.path().join("host_key").metadata().unwrap().permissions().mode();
    assert_eq!((&again.fingerprint, mode & 0o777), (&server.fingerprint, 0o600));
    for number in 0..3 {
        TestPlayer::join(&again, "ann", Some(&key(number)), "").await.press("", "assist off").await;
    }
}

#[tokio::test]
async fn an_older_game_does_not_overwrite_a_visit_that_the_pilot_chose_to_keep() {
    let (server, _home) = start("");
    let mut old = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    old.press("", "Discovered").await;
    let mut new = TestPlayer::join(&server, "ann", Some(&key(1)), "reef").await;
    new.press("", "under the sea")
        .await
        .press("\x1b", "Save me here")
        .await
        .press("save me\r", "Replace your flight?")
        .await
        .press("\x1b[B\r", "your flight now")
        .await;
    old.press("", "newer connection").await;
    new.press("\x03", "").await;
    new.wait_for_exit().await;
    old.press("\x03", "").await;
    old.wait_for_exit().await;
    TestPlayer::join(&server, "ann", Some(&key(1)), "").await.press("", "under the sea").await;
}

#[tokio::test]
async fn the_replay_and_the_cameras_work_over_ssh() {
    let (server, _home) = start("");
    let mut ann = TestPlayer::join(&server, "ann", None, "surface").await;
    ann.press("w", " 10%").await.press("\x7f", "replay  paused").await.press("iii", "flyby").await;
    ann.press("\r", "Fly from here").await.press("\r", "Your own flight stays saved").await;
}
