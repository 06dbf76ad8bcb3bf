//! Tests of tracks and exports, from the command line and from inside the game.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::Value;

use crate::harness::{PtyGame, new_home};
use crate::output_files::run;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/track-1");

/// The standard output of a shell line that must succeed.
fn succeed(line: &str, folder: &Path) -> String {
    let output = run(&format!("export LANG=C.UTF-8; {line}"), folder);
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn fail(line: &str, folder: &Path) -> String {
    let output = run(line, folder);
    assert_eq!(output.status.code(), Some(1), "{line}");
    String::from_utf8(output.stderr).unwrap()
}

/// The frames of a GIF, and its length in hundredths of a second.
fn gif_frames_and_length(path: &Path) -> (u32, u32) {
    let mut decoder =
        gif::DecodeOptions::new().read_info(std::fs::File::open(path).unwrap()).unwrap();
    let (mut frames, mut length) = (0, 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        (frames, length) = (frames + 1, length + u32::from(frame.delay));
    }
    (frames, length)
}

/// `track-1.txt` made the track, and printed the reports in `track-1.json` as it was flown.
#[test]
fn a_track_of_version_one_replays_what_was_flown() {
    let (home, reports) = (new_home(), std::fs::read_to_string(format!("{FIXTURE}.json")).unwrap());
    assert_eq!(reports.lines().count(), 6);
    for (line, seconds) in reports.lines().zip([4, 8, 12, 16, 20, 24]) {
        let replayed =
            succeed(&format!("$0 replay '{FIXTURE}.track' --report --from {seconds}"), home.path());
        let [flown, replayed] =
            [line, &replayed].map(|json| serde_json::from_str::<Value>(json).unwrap());
        for field in ["t", "sector", "state", "body", "assist", "cruise", "target"] {
            assert_eq!(flown[field], replayed[field], "{field} at {seconds} s");
        }
        for (field, tolerance) in [("pos", 0.25), ("vel", 1.0)] {
            let error = |axis: usize| {
                flown[field][axis].as_f64().unwrap() - replayed[field][axis].as_f64().unwrap()
            };
            assert!((0..3).all(|axis| error(axis).abs() < tolerance), "{field} at {seconds} s");
        }
    }
}

#[test]
fn a_bad_track_or_time_is_refused_with_its_cause() {
    let home = new_home();
    succeed(
        "echo wait 5 | $0 fly - --track a; head -c -3 a > short; (cat a; echo 123456789012) > damaged",
        home.path(),
    );
    for (args, cause) in [
        ("", "there is no last flight"),
        ("/dev/zero", "up to 32 MiB"),
        ("$0", "track"),
        ("a --from 6", "at 5.00 s"),
        ("a --from 3 --to 2", "--to must be later"),
        ("a --gif ./a", "the same file as the track"),
        ("short --from 4.5", "cut short"),
    ] {
        let error = fail(&format!("$0 replay {args} --wav a.wav"), home.path());
        assert!(error.contains(cause) && !home.path().join("a.wav").exists(), "{args}: {error}");
    }
    succeed("$0 replay short --from 3.5 --report", home.path());
    succeed(
        "$0 replay damaged --from 5 --report 2> warning && grep -q 'skipped 13 bytes' warning",
        home.path(),
    );
}

#[test]
fn ten_busy_seconds_of_gif_run_at_true_speed_in_under_eight_megabytes() {
    let home = new_home();
    let script = "printf 'at reef\\nhold yaw-left 10'";
    succeed(
        &format!("{script} | $0 fly - --gif a.gif --color truecolor --size 120x36 --hud off"),
        home.path(),
    );
    let path = home.path().join("a.gif");
    assert_eq!(gif_frames_and_length(&path), (240, 1000));
    assert!((4e6..8e6).contains(&(path.metadata().unwrap().len() as f64)));
}

#[test]
fn a_frame_is_the_same_at_any_frame_rate_and_from_any_start() {
    let home = new_home();
    let replay = format!("$0 replay '{FIXTURE}.track' --camera auto --to 3.1");
    succeed(
        &format!("{replay} --frames a --fps 20; {replay} --frames b --fps 3 --from 2"),
        home.path(),
    );
    let read = |name| std::fs::read(home.path().join(name)).unwrap();
    assert!(
        read("a/000060.png") == read("b/000003.png")
            && read("a/000059.png") != read("b/000003.png")
    );
}

#[test]
fn a_missing_or_failing_ffmpeg_is_named_and_the_old_video_stays() {
    let home = new_home();
    let (video, ffmpeg) = (home.path().join("a.mp4"), home.path().join("ffmpeg"));
    std::fs::write(&video, "precious").unwrap();
    let line = format!("PATH=$PWD $0 replay '{FIXTURE}.track' --video a.mp4 --video-size 480x270");
    assert!(fail(&line, home.path()).contains("ffmpeg is not installed"));
    std::fs::write(&ffmpeg, "#!/bin/sh\necho no such codec >&2; exit 1").unwrap();
    std::fs::set_permissions(&ffmpeg, PermissionsExt::from_mode(0o755)).unwrap();
    assert!(fail(&line, home.path()).contains("ffmpeg failed: no such codec"));
    assert_eq!(std::fs::read(video).unwrap(), b"precious");
}

#[test]
#[ignore = "needs ffmpeg and ffprobe; .ci/run runs it"]
fn real_ffmpeg_makes_a_video_with_sound() {
    let line = format!(
        "$0 replay '{FIXTURE}.track' --to 0.5 --video a.mp4 --video-size 640x360 && \
         ffprobe -v error -show_entries stream=codec_type,width,height,nb_frames -of csv=p=0 a.mp4"
    );
    assert!(succeed(&line, new_home().path()).starts_with("video,640,360,15\naudio"));
}

#[test]
fn a_clip_is_saved_or_cancelled_from_the_game_and_the_flight_is_kept_for_later() {
    let mut game = PtyGame::start_with("--at surface --track named.track", new_home());
    let folder = game.home.path().to_owned();
    game.wait_until(|_| folder.join("named.track").exists().then_some(()));
    game.send(b"\x7f\r\r");
    game.wait_for("Saved \"paledot-1.gif\"");
    assert!(gif_frames_and_length(&folder.join("paledot-1.gif")).1 >= 200);

    game.send(b"\r\t\t\t\t\r");
    game.wait_for("saving ");
    game.send(b"\r\r");
    game.wait_for("Cancelled");
    game.quit();
    assert!(!folder.join("paledot-1.frames").exists());
    let report = |file| succeed(&format!("$0 replay {file} --from 1.5 --report"), &folder);
    assert_eq!(report(""), report("named.track"));

    let mut game = PtyGame::start_with("replay", game.home.clone());
    game.wait_for("replay  paused");
    game.send(b"\x1b");
    assert!(game.wait_for_exit().success());
}
