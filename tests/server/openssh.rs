//! Tests with the real OpenSSH client. They need `ssh` and `ssh-keygen`, so a plain `cargo test`
//! ignores them.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use pty_process::Size;

use crate::child_process::wait_for_output;
use crate::harness::{TestServer, terminal_replies};
use crate::player::TestPlayer;
use crate::start;

/// Arguments for `ssh` that ignore the user's own configuration and keys, and use `key` or no key.
fn arguments(server: &TestServer, key: Option<&Path>, rest: &str) -> Vec<String> {
    let identity =
        key.map_or("-o PubkeyAuthentication=no".into(), |key| format!("-i {}", key.display()));
    let line = format!(
        "-F none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o IdentitiesOnly=yes \
         -o IdentityAgent=none {identity} -p {} {rest}",
        server.port
    );
    line.split(' ').map(String::from).collect()
}

/// Runs `ssh` in a pseudo-terminal. Each step is a text to wait for and the keys to press then. The
/// last keys must end the game.
fn play(arguments: Vec<String>, steps: &[(&str, &str)]) {
    let (mut pty, pts) = pty_process::blocking::open().unwrap();
    pty.resize(Size::new(24, 80)).unwrap();
    let ssh =
        pty_process::blocking::Command::new("ssh").args(arguments).env("TERM", "xterm-256color");
    let child = ssh.spawn(pts).unwrap();
    let (mut terminal, mut steps) = (avt::Terminal::new(80, 24).unwrap(), steps.iter().peekable());
    let (mut bytes, mut screen) = ([0; 1 << 16], String::new());
    // If a text never appears, the server's idle limit ends the game and so this loop.
    while let Ok(length @ 1..) = pty.read(&mut bytes) {
        terminal.feed([&*String::from_utf8_lossy(&bytes[..length])]);
        screen = terminal.screen().visible_rows().map(|row| row.text() + "\n").collect();
        let keys = steps.next_if(|(text, _)| screen.contains(text)).map_or("", |(_, keys)| keys);
        let _ = pty.write_all(&[&terminal_replies(&bytes[..length]), keys.as_bytes()].concat());
    }
    assert!(steps.peek().is_none(), "never saw {:?}:\n{screen}", steps.peek());
    assert!(
        wait_for_output(child, b"").status.success() && !screen.contains("Throttle"),
        "{screen}"
    );
}

#[test]
#[ignore = "needs OpenSSH"]
fn each_kind_of_key_is_a_pilot_and_no_key_is_a_guest() {
    let (server, home) = start("--idle-time 30");
    for kind in ["ed25519", "ecdsa", "rsa"] {
        let key = home.path().join(kind);
        let keygen =
            Command::new("ssh-keygen").args(["-q", "-N", "", "-t", kind, "-f"]).arg(&key).spawn();
        assert!(wait_for_output(keygen.unwrap(), b"").status.success());
        let ssh = || arguments(&server, Some(&key), "ann@127.0.0.1");
        play(ssh(), &[("Look around", "z"), ("assist off", "\x03")]);
        play(ssh(), &[("Welcome back", ""), ("assist off", "\x03")]);
    }
    play(arguments(&server, None, "ann@127.0.0.1"), &[("Look around", "\x03")]);
    play(arguments(&server, None, "-t 127.0.0.1 tour"), &[("Every dot in the sky", "\x03")]);
    play(arguments(&server, None, "-t 127.0.0.1 reef"), &[("under the sea", "\x03")]);
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_client_with_few_methods_of_login_or_key_exchange_can_play() {
    let (server, _home) = start("--idle-time 30");
    let guest = [("Look around", "\x03")];
    play(arguments(&server, None, "-o BatchMode=yes guest+ann@127.0.0.1"), &guest);
    play(arguments(&server, None, "-o KexAlgorithms=ecdh-sha2-nistp256 127.0.0.1"), &guest);
    play(
        arguments(&server, None, "-o PreferredAuthentications=publickey,password 127.0.0.1"),
        &[("password:", "\r"), guest[0]],
    );
}

#[tokio::test]
#[ignore = "needs OpenSSH"]
async fn the_client_shows_why_it_was_refused() {
    let error_message = |server: &TestServer| {
        let ssh = Command::new("ssh")
            .args(arguments(server, None, "127.0.0.1"))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let output = wait_for_output(ssh.unwrap(), b"");
        assert!(!output.status.success());
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let (server, _home) = start("");
    assert!(error_message(&server).contains("ssh -t"));
    let (server, _home) = start("--max-players 1");
    let mut first = TestPlayer::join(&server, "ann", None, "").await;
    first.press("", "? help").await;
    assert!(error_message(&server).contains("the server is full"));
}

/// Relays one connection to the server, with its output held to 256 kbit/s. Returns the port to connect to.
fn slow_link(server: &TestServer) -> u16 {
    const BYTES_PER_SECOND: f64 = 32e3;
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, mut from_server) = (
        listener.local_addr().unwrap().port(),
        TcpStream::connect(("127.0.0.1", server.port)).unwrap(),
    );
    std::thread::spawn(move || {
        let mut to_client = listener.accept().unwrap().0;
        let (mut from_client, mut to_server) =
            (to_client.try_clone().unwrap(), from_server.try_clone().unwrap());
        std::thread::spawn(move || std::io::copy(&mut from_client, &mut to_server));
        let mut bytes = [0; 1024];
        while let Ok(length @ 1..) = from_server.read(&mut bytes)
            && to_client.write_all(&bytes[..length]).is_ok()
        {
            std::thread::sleep(Duration::from_secs_f64(length as f64 / BYTES_PER_SECOND));
        }
    });
    port
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_friend_finds_and_joins_a_pilot_who_is_on_a_slow_link() {
    let (server, _home) = start("--idle-time 30");
    // Of two ports, ssh takes the first.
    let slow = [
        vec!["-p".into(), slow_link(&server).to_string()],
        arguments(&server, None, "ann@127.0.0.1"),
    ]
    .concat();
    let ann = std::thread::spawn(|| {
        play(slow, &[("~bob to wing: hello", "'welcome\r"), ("no longer in a wing", "\x03")])
    });
    let is_listed = |_: &u32| {
        std::thread::sleep(Duration::from_millis(100));
        let who = Command::new("ssh")
            .args(arguments(&server, None, "127.0.0.1 who"))
            .stdin(Stdio::null())
            .output();
        who.unwrap().stdout.starts_with(b"~ann")
    };
    assert!((0..100).find(is_listed).is_some());
    play(
        arguments(&server, None, "-t bob@127.0.0.1 join ann"),
        &[("formation  wing", "'hello\r"), ("~ann to wing: welcome", "\x03")],
    );
    ann.join().unwrap();
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_world_that_one_pilot_named_is_news_to_the_next_after_a_restart() {
    let (server, home) = start("--idle-time 30");
    let key = home.path().join("key");
    let keygen = Command::new("ssh-keygen").args(["-q", "-N", "", "-f"]).arg(&key).spawn();
    assert!(wait_for_output(keygen.unwrap(), b"").status.success());
    play(
        arguments(&server, Some(&key), "ann@127.0.0.1"),
        &[("Discovered", "\rname this\r"), ("New name", "Annwn\r"), ("Annwn ─", "\x03")],
    );
    drop(server);
    let server = crate::start_in("--idle-time 30", home.path());
    let news = [("ann named a world Annwn", ""), ("PARKED", "\x03")];
    play(arguments(&server, None, "bob@127.0.0.1"), &news);
}
