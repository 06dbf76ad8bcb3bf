//! Parses flight scripts. Letter case, spacing, line endings and a byte-order mark are ignored.

use std::str::FromStr;

use glam::DVec3;
use strum::VariantArray;

use super::{CameraCue, Deferred, Script, ScriptCommand, ScriptError, ScriptLine};
use crate::cameras::{CameraKind, CameraMove, ScriptedCamera};
use crate::flight::{Assist, AttitudeHold, Controls, MAX_WARP, Manoeuvre, TICKS_PER_SECOND, Task};
use crate::places::PlaceError;
use crate::sim::{TimeOfDay, VelocityHold};
use crate::text::{look_up, quoted, unknown};

/// The largest numbers that a line may contain.
const MAX_SECONDS: f64 = 1e6;
const MAX_METRES: f64 = 1e12;
const MAX_METRES_PER_SECOND: f64 = 1e9;

const MAX_CAPTION_CHARS: usize = 200;
/// Any slower, and a frame of a recording would have less than one tick.
const MIN_WARP: f64 = 0.25;
const DEFAULT_SKIM_SECONDS: f64 = 30.0;

/// Each command with the form that an error message shows for it.
const USAGES: [(&str, &str); 22] = [
    ("seed", "seed N"),
    ("at", "at PLACE"),
    ("wait", "wait SECONDS"),
    ("hold", "hold CONTROL SECONDS, or as in hold forward 50% roll-left 3"),
    ("assist", "assist on, sport or off"),
    ("cruise", "cruise on, or cruise off"),
    ("set", "set pos X Y Z, or set vel X Y Z"),
    ("warp", "warp N, warp auto, or warp auto N"),
    ("caption", "caption TEXT"),
    ("camera", "camera cockpit, chase, orbit, flyby, target, auto, look, circle or still"),
    ("zoom", "zoom FACTOR, or zoom FACTOR SECONDS"),
    ("time", "time dawn, noon, dusk or night"),
    ("record", "record on, or record off"),
    ("within", "within METRES, and then a caption, camera, zoom or warp line"),
    ("face", "face prograde, retrograde, target, level, burn or off"),
    ("keep", "keep still, hover, match or off"),
    ("target", "target PLACE, or target mark"),
    ("mark", "mark, alone on its line"),
    (
        "autopilot",
        "autopilot go, orbit, land, reef, asteroid, sunrise, dock, burn, race or skim SECONDS",
    ),
    ("plan", "plan circularize, transfer or match"),
    ("undock", "undock, alone on its line"),
    ("report", "report, alone on its line"),
];

const fn control(thrust: DVec3, turn: DVec3) -> Controls {
    Controls { thrust, turn, ..Controls::IDLE }
}

const CONTROLS: [(&str, Controls); 13] = [
    ("forward", control(DVec3::NEG_Z, DVec3::ZERO)),
    ("back", control(DVec3::Z, DVec3::ZERO)),
    ("left", control(DVec3::NEG_X, DVec3::ZERO)),
    ("right", control(DVec3::X, DVec3::ZERO)),
    ("up", control(DVec3::Y, DVec3::ZERO)),
    ("down", control(DVec3::NEG_Y, DVec3::ZERO)),
    ("pitch-up", control(DVec3::ZERO, DVec3::X)),
    ("pitch-down", control(DVec3::ZERO, DVec3::NEG_X)),
    ("yaw-left", control(DVec3::ZERO, DVec3::Y)),
    ("yaw-right", control(DVec3::ZERO, DVec3::NEG_Y)),
    ("roll-left", control(DVec3::ZERO, DVec3::Z)),
    ("roll-right", control(DVec3::ZERO, DVec3::NEG_Z)),
    ("brake", Controls { brake: true, ..Controls::IDLE }),
];

const CAMERA_MOVES: [(&str, CameraMove); 3] =
    [("look", CameraMove::Look), ("circle", CameraMove::Circle), ("still", CameraMove::Still)];

const TIMES: [(&str, TimeOfDay); 4] = [
    ("dawn", TimeOfDay::Dawn),
    ("noon", TimeOfDay::Noon),
    ("dusk", TimeOfDay::Dusk),
    ("night", TimeOfDay::Night),
];

const ATTITUDE_HOLDS: [(&str, Option<AttitudeHold>); 6] = [
    ("prograde", Some(AttitudeHold::Prograde)),
    ("retrograde", Some(AttitudeHold::Retrograde)),
    ("target", Some(AttitudeHold::Target)),
    ("level", Some(AttitudeHold::Level)),
    ("burn", Some(AttitudeHold::Burn)),
    ("off", None),
];

const VELOCITY_HOLDS: [(&str, Option<VelocityHold>); 4] = [
    ("still", Some(VelocityHold::Brake)),
    ("hover", Some(VelocityHold::Hover)),
    ("match", Some(VelocityHold::Match)),
    ("off", None),
];

const TASKS: [(&str, Task); 10] = [
    ("go", Task::Go),
    ("orbit", Task::Orbit),
    ("land", Task::Land),
    ("skim", Task::Skim(DEFAULT_SKIM_SECONDS)),
    ("reef", Task::Reef),
    ("sunrise", Task::Sunrise),
    ("asteroid", Task::Asteroid),
    ("dock", Task::Dock),
    ("burn", Task::Burn),
    ("race", Task::Race),
];

const MANOEUVRES: [(&str, Manoeuvre); 4] = [
    ("circularize", Manoeuvre::Circularize),
    ("circularise", Manoeuvre::Circularize),
    ("transfer", Manoeuvre::Transfer),
    ("match", Manoeuvre::MatchVelocity),
];

impl FromStr for Script {
    type Err = ScriptError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let commands = crate::text::numbered_lines(text).filter_map(|(line, text)| {
            Some(
                parse_line(text)?
                    .map(|command| ScriptLine { number: line, command })
                    .map_err(|cause| ScriptError { line, cause }),
            )
        });
        commands.collect::<Result<_, _>>().map(Self)
    }
}

/// Returns `None` for a line that is blank or only a comment.
fn parse_line(text: &str) -> Option<Result<ScriptCommand, String>> {
    let lowered = text.split('#').next().unwrap_or_default().to_lowercase();
    // No word needs quotes, but people add them as they would in a shell.
    let lowered = lowered.replace(['"', '\'', '“', '”', '‘', '’'], " ");
    match lowered.split_whitespace().collect::<Vec<_>>()[..] {
        [] => None,
        ["caption", ..] => Some(caption(text)),
        ["within", metres, "caption" | "camera" | "zoom" | "warp", ..] => {
            Some(within(metres, text))
        }
        [verb, ref rest @ ..] => Some(command(verb, rest)),
    }
}

fn within(metres: &str, line: &str) -> Result<ScriptCommand, String> {
    let rest: Vec<&str> = line.split_whitespace().skip(2).collect();
    let command = parse_line(&rest.join(" ")).unwrap_or_else(|| command("within", &[]))?;
    let within_metres = number(metres, 0.0, MAX_METRES, "metres")?;
    Ok(ScriptCommand::Within(Deferred { within_metres, command: Box::new(command) }))
}

/// A caption keeps its capitals, and any `#` that is part of a word.
fn caption(line: &str) -> Result<ScriptCommand, String> {
    let words: Vec<&str> =
        line.split_whitespace().skip(1).take_while(|&word| word != "#").collect();
    let text = crate::text::clean(&words.join(" "));
    match text.chars().count() {
        ..=MAX_CAPTION_CHARS => Ok(ScriptCommand::Caption(text)),
        length => {
            Err(format!("a caption may have {MAX_CAPTION_CHARS} characters, and this has {length}"))
        }
    }
}

fn command(verb: &str, rest: &[&str]) -> Result<ScriptCommand, String> {
    let place = || rest.join(" ").parse().map_err(|error: PlaceError| error.to_string());
    Ok(match (verb, rest) {
        ("seed", [seed]) => ScriptCommand::Seed(seed.parse().map_err(|_| {
            format!("{} is not a seed; use a whole number from 0 to {}", quoted(seed), u64::MAX)
        })?),
        ("at", [_, ..]) => ScriptCommand::At(place()?),
        ("wait", [seconds]) => {
            ScriptCommand::Hold { stick: Controls::IDLE, ticks: ticks(seconds)? }
        }
        ("hold", [controls @ .., seconds]) if !controls.is_empty() => {
            ScriptCommand::Hold { stick: stick(controls)?, ticks: ticks(seconds)? }
        }
        ("camera", [name]) => {
            let kinds =
                CameraKind::VARIANTS.iter().map(|&kind| (kind.name(), CameraCue::Kind(kind)));
            let moves = CAMERA_MOVES.map(|(name, movement)| (name, CameraCue::Move(movement)));
            ScriptCommand::Camera(look_up("camera", name, &Vec::from_iter(kinds.chain(moves)))?)
        }
        ("zoom", [factor, seconds @ ..]) if seconds.len() <= 1 => {
            ScriptCommand::Camera(CameraCue::Zoom {
                factor: times(
                    factor,
                    *ScriptedCamera::ZOOMS.start(),
                    *ScriptedCamera::ZOOMS.end(),
                )?,
                seconds: number(seconds.first().unwrap_or(&"0"), 0.0, MAX_SECONDS, "seconds")?,
            })
        }
        ("time", [name]) => ScriptCommand::Time(look_up("time of day", name, &TIMES)?),
        ("record", [switch @ ("on" | "off")]) => ScriptCommand::Record(*switch == "on"),
        ("warp", ["auto"]) => ScriptCommand::AutoWarp(1.0),
        ("warp", ["auto", haste]) => ScriptCommand::AutoWarp(times(haste, 1.0, 10.0)?),
        ("warp", [factor]) => match times(factor, MIN_WARP, MAX_WARP.into())? {
            share @ ..1.0 => ScriptCommand::SlowMotion(share),
            factor => ScriptCommand::Warp(factor.round() as u32),
        },
        ("face", [name]) => ScriptCommand::Face(look_up("direction", name, &ATTITUDE_HOLDS)?),
        ("keep", [name]) => ScriptCommand::Keep(look_up("aid", name, &VELOCITY_HOLDS)?),
        ("mark", []) => ScriptCommand::Mark,
        ("target", ["mark"]) => ScriptCommand::TargetMark,
        ("target", [_, ..]) => ScriptCommand::Target(place()?),
        ("autopilot", ["skim", seconds]) => {
            ScriptCommand::Autopilot(Task::Skim(number(seconds, 0.0, MAX_SECONDS, "seconds")?))
        }
        ("autopilot", [name]) => ScriptCommand::Autopilot(look_up("task", name, &TASKS)?),
        ("plan", [name]) => ScriptCommand::Plan(look_up("burn", name, &MANOEUVRES)?),
        ("undock", []) => ScriptCommand::Undock,
        ("assist", ["on"]) => ScriptCommand::Assist(Assist::On),
        ("assist", ["sport"]) => ScriptCommand::Assist(Assist::Sport),
        ("assist", ["off"]) => ScriptCommand::Assist(Assist::Off),
        ("cruise", [switch @ ("on" | "off")]) => ScriptCommand::Cruise(*switch == "on"),
        ("set", ["pos", x, y, z]) => {
            ScriptCommand::SetPosition(vector([x, y, z], MAX_METRES, "metres")?)
        }
        ("set", ["vel", x, y, z]) => {
            ScriptCommand::SetVelocity(vector([x, y, z], MAX_METRES_PER_SECOND, "m/s")?)
        }
        ("report", []) => ScriptCommand::Report,
        _ => {
            return Err(match USAGES.iter().find(|(known, _)| *known == verb) {
                Some((_, usage)) => {
                    format!("{} should read: {usage}", quoted(&[&[verb], rest].concat().join(" ")))
                }
                None => unknown("command", verb, &USAGES.map(|(verb, _)| verb)),
            });
        }
    })
}

/// Each control may be followed by its strength, such as `50%`.
fn stick(words: &[&str]) -> Result<Controls, String> {
    let (mut stick, mut words) = (Controls::IDLE, words.iter().peekable());
    while let Some(name) = words.next() {
        let control = look_up("control", name, &CONTROLS)?;
        let percent = words.next_if(|word| !word.starts_with(char::is_alphabetic));
        let strength = match percent.map(|word| word.strip_suffix('%').ok_or(word)) {
            None => 1.0,
            Some(Ok(_)) if control.brake => {
                return Err("the brake has no strength; leave that out".into());
            }
            Some(Ok(percent)) => number(percent, 0.0, 100.0, "percent")? / 100.0,
            Some(Err(word)) => {
                return Err(format!("{} is not a strength such as 50%", quoted(word)));
            }
        };
        if (control.thrust * stick.thrust + control.turn * stick.turn) != DVec3::ZERO {
            return Err(format!("{} repeats or opposes an earlier control", quoted(name)));
        }
        stick.thrust += control.thrust * strength;
        stick.turn += control.turn * strength;
        stick.brake |= control.brake;
    }
    Ok(stick)
}

fn times(word: &str, min: f64, max: f64) -> Result<f64, String> {
    number(word.trim_end_matches('x'), min, max, "times")
}

fn ticks(word: &str) -> Result<u64, String> {
    Ok((number(word, 0.0, MAX_SECONDS, "seconds")? * f64::from(TICKS_PER_SECOND)).round() as u64)
}

fn vector(words: [&str; 3], limit: f64, unit: &str) -> Result<DVec3, String> {
    let [x, y, z] = words.map(|word| number(word, -limit, limit, unit));
    Ok(DVec3::new(x?, y?, z?))
}

fn number(word: &str, min: f64, max: f64, unit: &str) -> Result<f64, String> {
    let number = word.parse().ok().filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| format!("{} is not a number of {unit} from {min} to {max}", quoted(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_as_people_save_it_reads_like_a_clean_one() {
        let clean: Script = "at 3,-1,0/2\n\nhold yaw-left 1.5\nreport".parse().unwrap();
        for text in [
            "\u{feff}AT 3, -1, 0/2\r\n # note\r\n\tHold  Yaw-Left 1.5 \r\nreport # end\r\n",
            "at 3,-1,0/2\r\rhold yaw-left 15e-1\rreport\r",
        ] {
            assert_eq!(text.parse::<Script>().unwrap(), clean);
        }
    }

    #[test]
    fn mistakes_name_their_line_their_cause_and_the_fix() {
        let cases = [
            ("\n\nwiat 3", "line 3: unknown command \"wiat\"; did you mean wait?"),
            ("hold foward 1", "line 1: unknown control \"foward\"; did you mean forward?"),
            ("hold up 0.5 2", "line 1: \"0.5\" is not a strength such as 50%"),
            ("hold up down 2", "line 1: \"down\" repeats or opposes an earlier control"),
            ("wait", "line 1: \"wait\" should read: wait SECONDS"),
            ("wait NaN", "line 1: \"nan\" is not a number of seconds from 0 to 1000000"),
            ("wait -1", "line 1: \"-1\" is not a number of seconds from 0 to 1000000"),
            ("wait \x1b[2J", "line 1: \"\\u{1b}[2j\" is not a number of seconds from 0 to 1000000"),
        ];
        for (text, message) in cases {
            assert_eq!(text.parse::<Script>().unwrap_err().to_string(), message);
        }
    }
}
