//! The operator's commands, the metrics, and a server that pilots come back to.

use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use serde_json::Value;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::player::TestPlayer;
use crate::together::ask;
use crate::{key, operate, start, start_in};

async fn get(port: u16, path: &str) -> String {
    let (mut stream, mut response) =
        (TcpStream::connect(("127.0.0.1", port)).await.unwrap(), String::new());
    stream
        .write_all(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes())
        .await
        .unwrap();
    stream.read_to_string(&mut response).await.unwrap();
    response
}

#[test]
fn the_commands_say_when_no_server_is_running_even_after_a_kill() {
    let (mut server, home) = start("");
    assert_eq!(home.path().join("control").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    server.signal(Signal::KILL);
    server.wait();
    for arguments in [&["status"][..], &["announce", "hi"], &["kick", "ann"]] {
        assert!(operate(home.path(), arguments).unwrap_err().contains("no server is running"));
    }
    assert!(operate(home.path(), &["mute", "--list"]).unwrap().contains("There is no mute"));
    let _again = start_in("", home.path());
    assert!(operate(home.path(), &["status"]).unwrap().contains("Pilots: 0 of 100"));
}

#[tokio::test]
async fn the_operator_sees_tells_mutes_kicks_and_bans_keys_and_guests() {
    let (server, home) = start("--name Pier");
    let run = |arguments: &[&str]| operate(home.path(), arguments);
    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    let mut bob = TestPlayer::join(&server, "bob", None, "").await;
    assert!(!ann.press("", "Today's race").await.screen().contains("ssh-keygen"));
    bob.press("", "ssh-keygen").await;

    let status: Value = serde_json::from_str(&run(&["status", "--json"]).unwrap()).unwrap();
    let fields = |field: &str| {
        Vec::from_iter(
            status["pilots"].as_array().unwrap().iter().map(|pilot| pilot[field].as_str().unwrap()),
        )
    };
    assert_eq!(
        (&status["name"], fields("call_sign"), fields("address")),
        (&"Pier".into(), vec!["ann", "~bob"], vec!["127.0.0.1"; 2])
    );

    run(&["announce", "Back\nsoon \u{202e}all"]).unwrap();
    for player in [&mut ann, &mut bob] {
        player.press("", "* operator: Back soon all").await;
    }
    assert!(run(&["announce", &"x".repeat(121)]).unwrap_err().contains("at most 120"));

    run(&["mute", "BOB"]).unwrap();
    bob.press("'spam\r", "has muted you").await;
    run(&["mute", "--lift", "bob"]).unwrap();
    bob.press("'sorry\r", "~bob: sorry").await;

    run(&["kick", "bob", "--reason", "enough"]).unwrap();
    bob.assert_fails_with("disconnected you: enough").await;
    assert!(run(&["kick", "nobody"]).unwrap_err().contains("not on the server"));

    run(&["ban", "ann", "--for", "2H", "--reason", "cheek"]).unwrap();
    ann.assert_fails_with(": cheek").await;
    let list = run(&["ban", "--list"]).unwrap();
    assert!(list.contains("(ann) for ") && list.ends_with(": cheek\n"), "{list}");
    assert!(ask(&server, None, "join ann").await.2.contains("no pilot called"));
    run(&["ban", "--lift", "ann"]).unwrap();
    TestPlayer::join(&server, "cy", None, "join ann").await.press("", "ann's parked ship").await;
}

#[tokio::test]
async fn a_greeting_is_plain_text_and_follows_its_file() {
    let home = TempDir::new().unwrap();
    let motd = home.path().join("motd");
    assert!(
        operate(home.path(), &["serve", "--listen", "127.0.0.1:0", "--motd", "motd"])
            .unwrap_err()
            .contains("cannot use the greeting")
    );
    std::fs::write(&motd, "\u{feff}Be kind\r\n\r\n\x1b]0;title\x07Fly safe\r\n").unwrap();
    let server = start_in("--motd motd", home.path());
    let mut ann = TestPlayer::join(&server, "ann", None, "").await;
    ann.press("", "Be kind").await.press("", "Fly safe").await;
    assert_eq!(crate::harness::count_matches(&ann.output, b"\x1b]0;title"), 0);
    for text in ["Races at nine".into(), "long ".repeat(200)] {
        std::fs::write(&motd, text).unwrap();
        TestPlayer::join(&server, "bob", None, "").await.press("", "Races at nine").await;
    }
}

#[tokio::test]
async fn queries_need_no_terminal_and_leave_no_line_in_the_log() {
    let (server, home) = start("");
    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    ann.press("", "? help").await;
    let log = || std::fs::read_to_string(home.path().join("log")).unwrap();
    let (before, text) =
        (log(), async |command| String::from_utf8(ask(&server, None, command).await.1).unwrap());
    let who: Value = serde_json::from_str(&text("who --json").await).unwrap();
    assert_eq!(who["pilots"][0]["call_sign"], "ann");
    assert!(text("board").await.contains("Nobody has finished"));
    let help = text("help").await;
    assert!(
        ["join NAME", "watch NAME", "who", "board", "track", "tour", "wander", "doctor"]
            .iter()
            .all(|command| help.contains(command))
    );
    assert_eq!(log(), before);
}

#[tokio::test]
async fn the_metrics_count_pilots_frames_and_refusals_and_health_follows_the_logbook() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let (server, home) = start(&format!("--max-players 1 --metrics 127.0.0.1:{port}"));
    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    ann.press("", "? help").await;
    assert!(server.log_in("bob", None).await.is_err());
    let value = async |name: &str| {
        let metrics = get(port, "/metrics").await;
        metrics
            .lines()
            .find_map(|line| line.strip_prefix(name)?.trim().parse::<f64>().ok())
            .expect(&metrics)
    };
    assert_eq!(
        [value("paledot_pilots").await, value("paledot_refusals_total{reason=\"full\"}").await],
        [1.0; 2]
    );
    assert!(
        value("paledot_frames_total").await > 0.0 && value("paledot_sent_bytes_total").await > 1e3
    );
    assert!(
        get(port, "/healthz").await.starts_with("HTTP/1.1 200")
            && get(port, "/").await.starts_with("HTTP/1.1 404")
    );

    let lock = rusqlite::Connection::open(home.path().join("logbook.db")).unwrap();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    ann.press("", "Not saving").await;
    assert!(
        get(port, "/healthz").await.starts_with("HTTP/1.1 503")
            && value("paledot_failed_saves_total").await > 0.0
    );
}

#[tokio::test]
async fn a_restart_is_counted_down_and_keeps_wings_chat_and_parked_ships() {
    let (mut server, home) = start("");
    let mut cy = TestPlayer::join(&server, "cy", Some(&key(3)), "reef").await;
    cy.press("", "? help").await.press("'see you\r", "cy: see you").await.press("\x03", "").await;
    cy.wait_for_exit().await;
    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "surface").await;
    ann.press("", "? help").await;
    let mut bob = TestPlayer::join(&server, "bob", Some(&key(2)), "join ann").await;
    bob.press("", "formation").await;
    server.signal(Signal::TERM);
    ann.press("", "closing in").await.press("", &format!("ssh -t -p {}", server.port)).await;
    server.signal(Signal::TERM);
    for player in [ann, bob] {
        player.assert_fails_with("the server is closing. Come back with: ssh").await;
    }
    assert!(server.wait().success());

    let server = start_in("", home.path());
    let mut bob = TestPlayer::join(&server, "bob", Some(&key(2)), "").await;
    bob.press("", "Enter news").await.press("'", "cy: see you").await.press("\r", "? help").await;
    let _ann = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    bob.press("", "formation  wing").await;
    TestPlayer::join(&server, "dee", None, "join cy")
        .await
        .press("", "under the sea|parked ship")
        .await;
}

#[tokio::test]
async fn a_backup_of_a_running_server_is_a_logbook_and_never_replaces_one_of_its_files() {
    let (server, home) = start("");
    TestPlayer::join(&server, "ann", Some(&key(1)), "")
        .await
        .press("z", "assist off")
        .await
        .press("\x03", "")
        .await
        .read_output()
        .await;
    let mut bob = TestPlayer::join(&server, "bob", Some(&key(2)), "").await;
    bob.press("", "? help").await;
    let restored = TempDir::new().unwrap();
    operate(home.path(), &["backup", restored.path().join("logbook.db").to_str().unwrap()])
        .unwrap();
    for own_file in ["logbook.db", "host_key"] {
        assert!(
            operate(home.path(), &["backup", own_file])
                .unwrap_err()
                .contains("is the same file as")
        );
    }
    let again = start_in("", restored.path());
    TestPlayer::join(&again, "x", Some(&key(1)), "").await.press("", "Welcome back, ann").await;
}

#[tokio::test]
async fn an_onlooker_is_kept_past_the_idle_limit_until_the_server_is_full() {
    let (server, home) = start("--idle-time 1 --max-players 3");
    let mut onlooker = TestPlayer::join(&server, "ann", None, "wander").await;
    onlooker.press("", "Seed ").await;
    TestPlayer::join(&server, "bob", None, "").await.assert_fails_with("no key was pressed").await;
    assert!(operate(home.path(), &["status"]).unwrap().contains("watching a show"));
    let _others = [
        TestPlayer::join(&server, "cy", None, "tour").await,
        TestPlayer::join(&server, "dee", None, "tour").await,
    ];
    onlooker.assert_fails_with("no key was pressed").await;
}
