//! Tests of what the server does when things go wrong: a lock, a hangup, a dropped link or an odd file.

use rustix::process::Signal;

use crate::player::TestPlayer;
use crate::{key, start};

#[tokio::test]
async fn a_pilot_who_arrives_during_a_lock_waits_and_gets_their_own_data() {
    let (server, home) = start("");
    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    ann.press("z", "assist off").await.press("\x03", "").await;
    ann.wait_for_exit().await;
    let lock = rusqlite::Connection::open(home.path().join("logbook.db")).unwrap();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    ann.press("", "the logbook is locked").await;
    drop(lock);
    ann.press("", "Welcome back").await.press("", "assist off").await;
}

#[tokio::test]
async fn key_releases_are_off_until_chosen_and_a_pilot_keeps_that_and_their_keys() {
    let (server, _home) = start("");
    let has_key_releases =
        |player: &TestPlayer| String::from_utf8_lossy(&player.output).contains("[>31u");
    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    assert!(!has_key_releases(ann.press("\x1b", "Change keys").await));
    ann.press("\t\t\t\t\r", "Key releases   on")
        .await
        .press("\x1b[F\x1b[Z\r\r", "Now i k j l")
        .await
        .press("\x03", "")
        .await;
    ann.wait_for_exit().await;

    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    assert!(has_key_releases(ann.press("", "i k j l").await));
    TestPlayer::join(&server, "bob", Some(&key(2)), "").await.press("", "arrows").await;
}

#[tokio::test]
async fn a_hangup_restores_the_terminals() {
    let (server, _home) = start("");
    let mut ann = TestPlayer::join(&server, "ann", None, "").await;
    ann.press("", "? help").await;
    server.signal(Signal::HUP);
    ann.assert_fails_with("the server is closing").await;
}

#[tokio::test]
async fn the_invitation_works_when_its_rows_are_pasted() {
    let (server, _home) = start("");
    let mut ann = TestPlayer::join(&server, "ann", None, "reef").await;
    let screen = ann.press("/", "opens this view").await.screen();
    let quoted = screen.split_once(&format!("ssh -t -p {} 127.0.0.1 '", server.port)).unwrap().1;
    TestPlayer::join(&server, "bob", None, quoted.split_once('\'').unwrap().0)
        .await
        .press("", "under the sea")
        .await;
}

#[tokio::test]
async fn a_run_during_which_the_server_was_stopped_is_practice() {
    let (server, _home) = start("");
    let mut ann = TestPlayer::join(&server, "ann", None, "race:belt").await;
    ann.press("", "Time        0.5|Time        1.|Time        2.").await;
    server.signal(Signal::STOP);
    tokio::time::sleep(std::time::Duration::from_millis(2500)).await;
    server.signal(Signal::CONT);
    ann.press("", "PRACTICE").await;
}

#[tokio::test]
async fn the_doctor_reports_with_the_pilots_own_choices_and_a_dumb_terminal_is_refused() {
    let (server, _home) = start("");
    let mut ann = TestPlayer::join(&server, "ann", Some(&key(1)), "").await;
    ann.press("", "? help").await.press("g", "Look: blocks").await.press("\x03", "").await;
    ann.wait_for_exit().await;
    let (status, report) =
        TestPlayer::join(&server, "ann", Some(&key(1)), "doctor").await.wait_for_exit().await;
    assert_eq!(status, Some(0));
    assert!(
        report.contains("blocks: your saved choice") && report.contains("Best change"),
        "{report}"
    );

    let connection = server.log_in("bob", None).await.unwrap();
    let channel = crate::harness::open_game(&connection, "dumb", "").await;
    TestPlayer::new(connection, channel).assert_fails_with("TERM is dumb").await;
}
