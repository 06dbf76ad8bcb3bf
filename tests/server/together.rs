//! Pilots who meet: the commands `who`, `join`, `watch` and `track`, chat, and bans.

use russh::ChannelMsg;
use russh::keys::PrivateKey;
use rustix::process::Signal;

use crate::harness::TestServer;
use crate::player::TestPlayer;
use crate::{key, operate, start, start_in};

/// Runs a command with no terminal, and returns its status, its output and its error.
pub(crate) async fn ask(
    server: &TestServer,
    key: Option<&PrivateKey>,
    command: &str,
) -> (u32, Vec<u8>, String) {
    let connection = server.log_in("asker", key).await.unwrap();
    let mut channel = connection.channel_open_session().await.unwrap();
    channel.exec(true, command).await.unwrap();
    let (mut status, mut output, mut error) = (None, Vec::new(), Vec::new());
    while let Some(message) = channel.wait().await {
        match message {
            ChannelMsg::Data { data } => output.extend(&data),
            ChannelMsg::ExtendedData { data, .. } => error.extend(&data),
            ChannelMsg::ExitStatus { exit_status } => status = Some(exit_status),
            _ => {}
        }
    }
    (status.unwrap(), output, String::from_utf8(error).unwrap())
}

#[tokio::test]
async fn a_call_sign_loses_its_leading_symbols_so_that_nobody_can_fake_or_hide_the_guest_mark() {
    let (server, _home) = start("");
    let mut keyed = TestPlayer::join(&server, "~ann", Some(&key(1)), "").await;
    let mut guest = TestPlayer::join(&server, "_~bob", None, "").await;
    keyed.press("", "? help").await;
    guest.press("", "? help").await;
    let listing = String::from_utf8(ask(&server, None, "who").await.1).unwrap();
    let mut call_signs = Vec::from_iter(listing.lines().filter_map(|line| line.split(' ').next()));
    call_signs.sort_unstable();
    assert_eq!(call_signs, ["ann", "~bob"]);
}

#[tokio::test]
async fn a_friend_finds_joins_and_talks_to_a_pilot_who_can_then_hide_for_good() {
    let ((server, _home), ann_key) = (start(""), key(1));
    assert_eq!(ask(&server, None, "who").await.1, b"Nobody is flying.\n");
    let mut ann = TestPlayer::join(&server, "ann", Some(&ann_key), "").await;
    ann.press("", "? help").await.press("/", "join ann").await.press("\r", "? help").await;
    assert!(ask(&server, None, " WHO ").await.1.starts_with(b"ann  at "));
    TestPlayer::join(&server, "bob", None, "join anne")
        .await
        .assert_fails_with("no pilot called")
        .await;

    let mut bob = TestPlayer::join(&server, "ann", None, "join Ann").await;
    bob.press("", "Following ann").await.press("'hello\x1b]0;title\x07 there\r", "hello").await;
    ann.press("", "~ann to wing: hello").await;
    TestPlayer::join(&server, "cy", None, "watch ann").await.press("", "Watching ann").await;

    ann.press("\rpilots\rhide\r", "Hidden").await.channel.data_bytes("\x03").await.unwrap();
    assert!(!String::from_utf8_lossy(&ann.output).contains("]0;title"));
    ann.wait_for_exit().await;
    let mut ann = TestPlayer::join(&server, "ann", Some(&ann_key), "").await;
    ann.press("", "Welcome back").await;
    assert!(
        !String::from_utf8(ask(&server, None, "who").await.1)
            .unwrap()
            .lines()
            .any(|line| line.starts_with("ann"))
    );
}

#[tokio::test]
async fn a_key_fetches_the_track_of_its_flight_during_it_and_after_it() {
    let ((server, home), ann_key) = (start(""), key(1));
    assert!(ask(&server, Some(&ann_key), "track").await.2.contains("no flight"));
    assert!(ask(&server, None, "track").await.2.contains("with a key"));
    let mut ann = TestPlayer::join(&server, "ann", Some(&ann_key), "reef").await;
    ann.press("", "under the sea").await.press("z", "assist off").await;
    let during = ask(&server, Some(&ann_key), "track").await;
    ann.channel.data_bytes("\x03").await.unwrap();
    ann.wait_for_exit().await;
    let after = ask(&server, Some(&ann_key), "track").await;
    assert!(during.0 == 0 && after.1.starts_with(&during.1));
    assert_eq!(ask(&server, Some(&key(2)), "track").await.0, 1);

    std::fs::write(home.path().join("fetched.track"), after.1).unwrap();
    let report = operate(home.path(), &["replay", "--report", "fetched.track"]).unwrap();
    assert!(report.contains("\"state\""));
}

#[tokio::test]
async fn a_flight_outlasts_a_brief_connection_and_a_killed_server() {
    let ((mut server, home), ann_key) = (start(""), key(1));
    let mut ann = TestPlayer::join(&server, "ann", Some(&ann_key), "race").await;
    ann.press("", "Time        4.|Time        5.").await;
    let flight = ask(&server, Some(&ann_key), "track").await.1;
    // A key is answered after the fetched part has been sent to the store, and a query waits for the store.
    ann.press("?", "Controls").await;
    ask(&server, None, "who").await;
    server.signal(Signal::KILL);
    server.wait();

    let server = start_in("", home.path());
    let mut again = TestPlayer::join(&server, "ann", Some(&ann_key), "").await;
    again.press("", "? help").await.channel.data_bytes("\x03").await.unwrap();
    again.wait_for_exit().await;
    let [last, previous] = [
        ask(&server, Some(&ann_key), "track").await,
        ask(&server, Some(&ann_key), "track previous").await,
    ];
    assert!(flight.len() > 500 && last.1.starts_with(&flight) && last.1 != previous.1);
}

#[tokio::test]
async fn the_tour_changes_no_call_sign_and_a_frozen_connection_keeps_none() {
    let (server, _home) = start("");
    let mut frozen = TestPlayer::join(&server, "Starling", Some(&key(1)), "").await;
    frozen.press("", "Welcome, Starling").await;
    TestPlayer::join(&server, "unixname", Some(&key(1)), "tour").await.press("", "Every dot").await;
    let mut again = TestPlayer::join(&server, "unixname", Some(&key(1)), "").await;
    again.press("", "Welcome back, Starling").await.press("9\t\t", " Starling ").await;
    let listing = String::from_utf8(ask(&server, None, "who").await.1).unwrap();
    assert!(listing.starts_with("Starling  at") && listing.lines().count() == 1, "{listing}");
}

#[tokio::test]
async fn a_course_in_another_seed_is_a_visit_and_leaving_it_leads_home() {
    let (server, _home) = start("");
    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "reef").await;
    ann.press("", "under the sea").await.press("\x03", "").await;
    ann.wait_for_exit().await;
    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "race:canyon:0,0,0/2:1@2").await;
    ann.press("", "racing").await.press("\rleave the race\r", "under the sea").await;
}

#[tokio::test]
async fn the_operator_can_turn_chat_off_and_ban_an_address_at_once() {
    let (server, home) = start("--no-chat");
    let mut guest = TestPlayer::join(&server, "ann", None, "").await;
    guest.press("", "? help").await.press("'", "Chat is off").await;
    let ban = |flags: &[&str]| operate(home.path(), &[&["ban", "127.0.0.1:46796"], flags].concat());
    assert!(ban(&["--lift"]).unwrap_err().contains("is not banned"));
    ban(&[]).unwrap();
    guest.assert_fails_with("banned").await;
    assert!(ask(&server, Some(&key(1)), "who").await.2.contains("banned"));
    ban(&["--lift"]).unwrap();
}

/// In it, the first key is `ann`, who hides, has muted `bob` and has a track. The second key is `bob`, who is banned,
/// as is the address 192.0.2.7.
#[tokio::test]
async fn a_released_servers_logbook_keeps_its_bans_its_tracks_and_its_pilots_choices() {
    let home = tempfile::TempDir::new().unwrap();
    let logbook = include_bytes!("../fixtures/logbook-3-server.db");
    std::fs::write(home.path().join("logbook.db"), logbook).unwrap();
    let server = start_in("", home.path());
    let track = ask(&server, Some(&key(1)), "track").await.1;
    assert_eq!(track, include_bytes!("../fixtures/logbook-3-server.track"));
    TestPlayer::join(&server, "bob", Some(&key(2)), "").await.assert_fails_with("banned").await;

    let run = |arguments: &[&str]| operate(home.path(), arguments).unwrap();
    std::fs::write(home.path().join("ann.track"), track).unwrap();
    run(&["replay", "ann.track", "--report", "--from", "5"]);
    run(&["ban", "--lift", "192.0.2.7"]);
    run(&["ban", "--lift", "bob"]);

    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    ann.press("", "Welcome back").await.press("", "30%").await;
    assert_eq!(ask(&server, None, "who").await.1, b"Nobody is flying.\n");
    let mut bob = TestPlayer::join(&server, "bob", Some(&key(2)), "").await;
    bob.press("", "Welcome back").await;
    ann.press("\rpilots\r", "bob: ").await.press("bob\r", "Unmute bob").await;
}
