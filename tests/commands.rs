//! Tests of the subcommands that need no terminal, run as a user runs them.

mod child_process;

use std::process::{Command, Output, Stdio};

use child_process::wait_for_output;
use serde_json::{Value, json};

fn run(args: &str, input: &[u8]) -> Output {
    let child = Command::new(env!("CARGO_BIN_EXE_paledot"))
        .args(args.split_whitespace())
        .env_clear()
        .envs([("LANG", "C.UTF-8"), ("TERM", "xterm-256color")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_for_output(child, input)
}

/// The standard output of a command that must succeed.
fn output(args: &str, input: &str) -> String {
    let output = run(args, input.as_bytes());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn json_lines(args: &str, input: &str) -> Vec<Value> {
    output(args, input).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn length(vector: &Value) -> f64 {
    vector.as_array().unwrap().iter().map(|part| part.as_f64().unwrap().powi(2)).sum::<f64>().sqrt()
}

#[test]
fn sector_json_has_a_line_for_each_sector_with_its_star_first() {
    let sectors = json_lines("sector -3,1,0 --json --radius 1 --seed 7", "");
    assert_eq!(sectors.len(), 27);
    assert_eq!(sectors[0]["sector"], json!([-4, 0, -1]));
    let star = sectors.iter().find_map(|sector| sector["bodies"].get(0)).unwrap();
    assert_eq!(
        (&star["kind"], &star["solid"], &star["atmosphere"]),
        (&json!("star"), &json!(false), &json!(false))
    );
    assert!(star["address"].as_str().unwrap().ends_with("/0"));
}

#[test]
fn starting_at_a_body_gives_a_circular_orbit_that_agrees_with_the_sector_command() {
    let planet = &json_lines("sector 0,0,0 --json", "")[0]["bodies"][2];
    let reports = json_lines("fly -", "at 0,0,0/2\nreport\nwait 100\nreport\nat 0,0,0/2\nreport");
    let [start, later, again] = &reports[..] else { panic!("{reports:?}") };
    assert_eq!(
        (&start["body"], &start["mu"], &start["radius"]),
        (&planet["address"], &planet["mu"], &planet["radius"])
    );
    assert!(
        (length(&start["vel"]).powi(2) * length(&start["pos"]) / start["mu"].as_f64().unwrap()
            - 1.0)
            .abs()
            < 1e-9
    );
    assert_eq!((&later["t"], &later["state"]), (&json!(100.0), &json!("flying")));
    assert_eq!(again, start);
}

#[test]
fn unusual_scripts_end_as_they_should() {
    for (script, state) in [
        ("at race\nset pos 1e9 0 0\nwait 1\nreport", "flying"),
        ("at station\nautopilot dock\nkeep match\nwait 0.1\nreport", "docked"),
        ("at orbit\ntarget surface:gas-giant\nautopilot go\nreport", "flying"),
    ] {
        assert_eq!(json_lines("fly -", script)[0]["state"], state, "{script}");
    }
    for (script, message) in
        [("within 100\"camera\"", "within"), ("at orbit\ntarget 4,4,-4/1\nplan transfer", "Melvae")]
    {
        let output = run("fly -", script.as_bytes());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(said.contains(message) && !said.contains("panicked"), "{script}: {said}");
    }
}

#[test]
fn a_crashed_ship_stays_crashed_until_the_next_at_line() {
    let script = "assist off\nat 0,0,0/3\nset pos 0 6000 0\nset vel 0 -900 0\nwait 10\nreport\n\
                  set pos 0 9000 0\nhold up 5\nreport\nat 0,0,0/3\nreport";
    let states: Vec<Value> =
        json_lines("fly -", script).iter().map(|report| report["state"].clone()).collect();
    assert_eq!(states, ["crashed", "crashed", "flying"]);
}

#[test]
fn in_a_void_there_is_no_body_and_cruise_crosses_sectors() {
    let reports = json_lines("fly -", "at void\nreport\ncruise on\nhold forward 4\nreport");
    assert!(["body", "mu", "radius", "altitude"].iter().all(|field| reports[0][field].is_null()));
    assert_ne!(reports[0]["sector"], reports[1]["sector"]);
}

#[test]
fn shot_prints_the_view_or_writes_the_framebuffer() {
    let text = output("shot --color none", "");
    assert!(text.lines().count() == 22 && text.lines().all(|line| line.chars().count() == 44));
    assert!(text.contains('⣿') && !text.contains('\x1b'));
    assert!(output("shot --glyphs ascii --at -1,0,0", "").is_ascii());

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("view.png");
    for (flags, size) in [("", (64, 64)), ("--scale 3", (192, 192)), ("--res native", (124, 88))] {
        output(&format!("shot --png {} {flags}", path.display()), "");
        let png = png::Decoder::new(std::io::Cursor::new(std::fs::read(&path).unwrap()));
        assert_eq!(png.read_info().unwrap().info().size(), size);
    }
}

#[test]
fn exporting_frames_writes_them_all_and_does_not_change_the_flight() {
    let (folder, script) =
        (tempfile::tempdir().unwrap(), "at surface\nhold forward 1\nseed 2\nwait 1\nreport");
    let exported = output(&format!("fly - --fps 7 --frames {}", folder.path().display()), script);
    assert_eq!(exported, output("fly -", script));
    assert!(
        folder.path().join("000013.png").exists()
            && folder.path().read_dir().unwrap().count() == 14
    );
}

#[test]
fn failures_have_one_exit_code_and_a_message_that_names_the_cause() {
    let huge = "report\n".repeat(200_000);
    let cases: [(&str, &[u8], i32, &str); 25] = [
        ("tour --max-size 8MB", b"", 2, "--cast, --gif or --video"),
        ("tour --max-size 8 --cast -", b"", 2, "such as 8MB"),
        ("tour --script --seed 3", b"", 2, "cannot be used"),
        ("fly - --fps 10", b"", 2, "--fps needs"),
        ("fly - --wav x.wav --glyphs blocks", b"", 2, "--glyphs needs"),
        ("fly - --gif x.gif --bandwidth 30kB", b"", 2, "--gif-rate"),
        ("wander --cast -", b"", 2, "--duration"),
        ("fly - --from 5", b"wait 1", 1, "at 1.00 s"),
        ("--bandwidth 300", b"", 2, "30kB or 256kbit"),
        ("tour", b"", 1, "needs a terminal"),
        ("fly -", b"wait 1e99", 1, "line 1"),
        ("fly - --cast no/such/folder.cast", b"wait 1", 1, "no/such/folder.cast"),
        ("", b"", 1, "needs a terminal"),
        ("shot --at refe", b"", 2, "did you mean reef?"),
        ("shot --at reef:lava", b"", 2, "temperate, ocean"),
        ("shot --at 0,0,0/99", b"", 1, "no body 0,0,0/99"),
        ("shot --size 10x5", b"", 2, "40x12"),
        ("shot --png no/such/folder.png", b"", 1, "no/such/folder.png"),
        ("sector 1,2", b"", 2, "three whole numbers"),
        ("sector 0,0,0 --radius 999", b"", 2, "0..=50"),
        ("shot --at \x1b]0;x\x07\x1b[2J", b"", 2, "control character"),
        ("fly missing.txt", b"", 1, "missing.txt"),
        ("fly -", b"report\nwait soon", 1, "line 2"),
        ("fly -", b"\xff\xfer\0", 1, "UTF-8"),
        ("fly -", huge.as_bytes(), 1, "1 MiB"),
    ];
    for (args, input, code, cause) in cases {
        let output = run(args, input);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(code), &[][..]), "{args}");
        assert!(message.contains(cause) && !message.contains('\x1b'), "{args}: {message}");
    }
}

#[test]
fn a_headless_cast_is_the_same_each_time_and_plays_with_captions_as_markers() {
    let (folder, script) = (tempfile::tempdir().unwrap(), "caption Hello\nhold yaw-left 2\nreport");
    let [cast, again] = ["a", "b"].map(|name| {
        let path = folder.path().join(name);
        let report = output(&format!("fly - --cast {}", path.display()), script);
        assert_eq!(report, output("fly -", script));
        std::fs::read_to_string(path).unwrap()
    });
    assert!(cast == again);
    let lines: Vec<Value> = cast.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (header, events) = lines.split_first().unwrap();
    assert_eq!([&header["version"], &header["width"], &header["height"]], [2, 80, 24]);
    assert!(events.is_sorted_by_key(|event| event[0].as_f64().unwrap()));
    assert!(events.contains(&json!([0.0, "m", "Hello"])) && events.last().unwrap()[0] == 2.0);

    let mut terminal = avt::Terminal::new(80, 24).unwrap();
    for text in events.iter().filter(|event| event[1] == "o").map(|event| event[2].as_str()) {
        assert!(!text.unwrap().contains("\x1b[5n"), "a recording must not hold status queries");
        terminal.feed(text);
    }
    let screen: String = terminal.screen().visible_rows().map(|row| row.text()).collect();
    assert!(screen.contains(" Hello ") && screen.contains("Throttle"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_fails_the_recording_and_not_the_flight() {
    let output = run("fly - --cast /dev/full", b"wait 1\nreport");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("No space left"));
    assert!(String::from_utf8(output.stdout).unwrap().contains(r#""t":1.0"#));
}

#[test]
fn the_example_scripts_do_what_they_say() {
    let script = |name: &str| format!("fly {}/docs/scripts/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let apsides =
        |report: &Value| ["periapsis", "apoapsis"].map(|key| report[key].as_f64().unwrap());
    let transfer = json_lines(&script("transfer"), "");
    let ([_, low], [periapsis, apoapsis]) = (apsides(&transfer[0]), apsides(&transfer[2]));
    assert!(periapsis > 1.2 * low && apoapsis < 1.02 * periapsis, "{transfer:?}");

    let moon = json_lines(&script("moon"), "");
    assert!(moon[0]["state"] == "landed" && moon[1]["range"].as_f64().unwrap() < 12.0);
    assert!(output("tour --script", "").contains("autopilot reef"));
}

#[test]
fn the_sound_lasts_as_long_as_the_flight_and_is_loudest_under_thrust() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flight.wav");
    output(&format!("fly - --wav {}", path.display()), "at void\nwait 1\nhold forward 1");
    let wav = hound::WavReader::open(path).unwrap();
    // The file is a tenth of a second longer than the flight, for the fade-out.
    assert_eq!(wav.duration() * 10, 21 * wav.spec().sample_rate);
    let levels: Vec<u64> =
        wav.into_samples::<i16>().map(|sample| sample.unwrap().unsigned_abs().into()).collect();
    let (coasting, burning) = levels.split_at(levels.len() / 2);
    assert!(burning.iter().sum::<u64>() > 3 * coasting.iter().sum::<u64>().max(1));
}

#[test]
fn help_completions_and_the_manual_name_the_same_commands() {
    let help = output("--help", "");
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.contains(&"serve") && help.contains("Examples:"));
    for text in ["man", "completions bash", "completions zsh", "completions fish"]
        .map(|args| output(args, "").to_lowercase())
    {
        assert!(
            commands.iter().all(|command| text.contains(command)) && text.contains("bandwidth")
        );
    }
}

#[test]
fn a_closed_output_pipe_is_not_an_error() {
    let home = tempfile::tempdir().unwrap();
    let script = concat!("fly ", env!("CARGO_MANIFEST_DIR"), "/docs/scripts/transfer.txt");
    for args in [
        "sector 0,0,0",
        "sector 0,0,0 --json",
        "shot",
        "tour --script",
        "log",
        "log --json",
        "keys",
        "man",
        "completions zsh",
        "bench",
        "--help",
        script,
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let child = Command::new(env!("CARGO_BIN_EXE_paledot"))
            .args(args.split(' '))
            .env("PALEDOT_HOME", home.path())
            .stdin(Stdio::null())
            .stdout(writer)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let output = wait_for_output(child, b"");
        assert!(output.status.success() && output.stderr.is_empty(), "{args}: {output:?}");
    }
}

#[test]
fn the_reference_lists_every_action_with_its_first_default_key() {
    let page = include_str!("../docs/keys.md");
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| Key | Name"))
        .skip(2)
        .take_while(|line| line.starts_with('|'));
    let pairs = |row: &str| {
        let cells: Vec<Vec<String>> = row
            .split(" | ")
            .map(|cell| {
                cell.trim_start_matches("| ")
                    .split(", ")
                    .map(|word| word.trim_matches('`').into())
                    .collect()
            })
            .collect();
        Vec::from_iter(cells[1].iter().cloned().zip(cells[0].clone()))
    };
    let documented: std::collections::BTreeMap<String, String> = rows.flat_map(pairs).collect();
    let home = tempfile::tempdir().unwrap();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_paledot"))
        .arg("keys")
        .env("PALEDOT_HOME", home.path())
        .output()
        .unwrap();
    let printed: toml_edit::DocumentMut =
        String::from_utf8(output.stdout).unwrap().parse().unwrap();
    let bound = printed["keys"]
        .as_table()
        .unwrap()
        .iter()
        .map(|(action, keys)| (action.to_owned(), keys[0].as_str().unwrap().to_owned()));
    assert_eq!(documented, bound.collect());
}

#[test]
fn a_sight_that_find_lists_opens_in_its_sector_and_a_black_hole_is_no_ordinary_body() {
    let sights = json_lines("find --json --seed 9 --limit 3", "");
    assert_eq!(sights.len(), 3);
    for sight in sights {
        let report = &json_lines("fly -", &format!("at {}\nwait 5\nreport", sight["place"]))[0];
        assert_eq!((&report["sector"], &report["state"]), (&sight["sector"], &json!("flying")));
    }
    let sector = json_lines("find black-hole --json --limit 1", "")[0]["sector"].to_string();
    let sector = &json_lines(&format!("sector {} --json", sector.trim_matches(['[', ']'])), "")[0];
    assert_eq!((&sector["bodies"], sector["remnants"].as_array().unwrap().len()), (&json!([]), 1));
}

#[test]
fn a_cast_and_a_gif_fit_their_size_and_keep_their_length() {
    let folder = tempfile::tempdir().unwrap();
    let [cast, gif] = ["a.cast", "a.gif"].map(|name| folder.path().join(name));
    for (glyphs, max_bytes) in [("braille", 400_000), ("pixels", 150_000)] {
        let args = format!(
            "fly - --from 1 --to 5 --glyphs {glyphs} --max-size {}kB --cast {} --gif {}",
            max_bytes / 1000,
            cast.display(),
            gif.display()
        );
        let said =
            String::from_utf8(run(&args, b"at surface\nhold forward yaw-left 9").stderr).unwrap();
        assert_eq!(said.matches(" kB, 4.0 s").count(), 2, "{said}");
        for size in [&cast, &gif].map(|path| path.metadata().unwrap().len()) {
            assert!((max_bytes * 7 / 10..=max_bytes).contains(&size), "{said}");
        }
        let frames = gif::Decoder::new(std::fs::File::open(&gif).unwrap()).unwrap().into_iter();
        assert_eq!(frames.map(|frame| frame.unwrap().delay).sum::<u16>(), 400);
    }
}

#[test]
fn a_cast_on_standard_output_keeps_to_its_bandwidth() {
    let lines = json_lines(
        "fly - --cast - --bandwidth 20kB",
        "at surface\nreport\nhold forward yaw-left 4",
    );
    let later = lines[1..].iter().filter(|event| event[0].as_f64().unwrap() >= 1.0);
    let sent: usize = later.map(|event| event[2].as_str().unwrap().len()).sum();
    assert!((40_000..=62_000).contains(&sent), "{sent}");
}
