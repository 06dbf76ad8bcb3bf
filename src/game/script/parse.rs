//! The text of a flight script. Letter case, spacing, line endings and a byte-order mark mean nothing.

use std::str::FromStr;

use glam::DVec3;

use super::{Command, Script, ScriptError};
use crate::flight::{Controls, Hold, TICKS_PER_SECOND, TOP_WARP, Task};
use crate::game::helm::Keep;
use crate::game::place::PlaceError;
use crate::game::spelling::{look_up, quoted, unknown};

/// The most that one line may ask for: seconds, metres, and metres a second.
const LONGEST: f64 = 1e6;
const FURTHEST: f64 = 1e12;
const FASTEST: f64 = 1e9;

const LONGEST_CAPTION: usize = 200;
/// Seconds of skimming, where a line gives none.
const SKIM: f64 = 30.0;

const USAGES: [(&str, &str); 17] = [
    ("seed", "seed N"),
    ("at", "at PLACE"),
    ("wait", "wait SECONDS"),
    ("hold", "hold CONTROL SECONDS"),
    ("assist", "assist on, or assist off"),
    ("cruise", "cruise on, or cruise off"),
    ("set", "set pos X Y Z, or set vel X Y Z"),
    ("warp", "warp N, or warp auto"),
    ("caption", "caption TEXT"),
    ("camera", "camera chase, or camera cockpit"),
    ("within", "within METRES, and then a caption, camera or warp line"),
    ("face", "face prograde, retrograde, target, level or off"),
    ("keep", "keep still, hover, match or off"),
    ("target", "target PLACE, or target mark"),
    ("mark", "mark, alone on its line"),
    ("autopilot", "autopilot go, orbit, land, reef, asteroid, sunrise or skim SECONDS"),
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
    ("brake", Controls { brake: true, ..control(DVec3::ZERO, DVec3::ZERO) }),
];

const HOLDS: [(&str, Option<Hold>); 5] = [
    ("prograde", Some(Hold::Prograde)),
    ("retrograde", Some(Hold::Retrograde)),
    ("target", Some(Hold::Target)),
    ("level", Some(Hold::Level)),
    ("off", None),
];

const KEEPS: [(&str, Option<Keep>); 4] = [
    ("still", Some(Keep::Brake)),
    ("hover", Some(Keep::Hover)),
    ("match", Some(Keep::Match)),
    ("off", None),
];

const TASKS: [(&str, Task); 7] = [
    ("go", Task::Go),
    ("orbit", Task::Orbit),
    ("land", Task::Land),
    ("skim", Task::Skim(SKIM)),
    ("reef", Task::Reef),
    ("sunrise", Task::Sunrise),
    ("asteroid", Task::Asteroid),
];

impl FromStr for Script {
    type Err = ScriptError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let lines = (1..).zip(text.split(['\n', '\r']));
        let commands = lines.filter_map(|(line, text)| {
            Some(
                parse_line(text)?
                    .map(|command| (line, command))
                    .map_err(|cause| ScriptError { line, cause }),
            )
        });
        commands.collect::<Result<_, _>>().map(Self)
    }
}

/// `None` if it is blank, or only a comment.
fn parse_line(text: &str) -> Option<Result<Command, String>> {
    let lowered = text.split('#').next().unwrap_or_default().to_lowercase();
    match lowered.split_whitespace().collect::<Vec<_>>()[..] {
        [] => None,
        ["caption", ..] => Some(caption(text)),
        ["within", metres, "caption" | "camera" | "warp", ..] => Some(within(metres, text)),
        [verb, ref rest @ ..] => Some(command(verb, rest)),
    }
}

fn within(metres: &str, line: &str) -> Result<Command, String> {
    let rest: Vec<&str> = line.split_whitespace().skip(2).collect();
    let command = parse_line(&rest.join(" ")).expect("the line has a third word")?;
    Ok(Command::Within(number(metres, 0.0, FURTHEST, "metres")?, Box::new(command)))
}

/// A caption keeps its capitals, and a `#` that is part of a word. Nothing in it can reach the terminal as a command.
fn caption(line: &str) -> Result<Command, String> {
    let words: Vec<&str> =
        line.split_whitespace().skip(1).take_while(|&word| word != "#").collect();
    let text = words.join(" ").replace(char::is_control, "\u{fffd}");
    match text.chars().count() {
        ..=LONGEST_CAPTION => Ok(Command::Caption(text)),
        length => {
            Err(format!("a caption may have {LONGEST_CAPTION} characters, and this has {length}"))
        }
    }
}

fn command(verb: &str, rest: &[&str]) -> Result<Command, String> {
    let place = || rest.join(" ").parse().map_err(|error: PlaceError| error.to_string());
    Ok(match (verb, rest) {
        ("seed", [seed]) => Command::Seed(seed.parse().map_err(|_| {
            format!("{} is not a seed; use a whole number from 0 to {}", quoted(seed), u64::MAX)
        })?),
        ("at", [_, ..]) => Command::At(place()?),
        ("wait", [seconds]) => Command::Hold(Controls::IDLE, ticks(seconds)?),
        ("hold", [name, seconds]) => {
            Command::Hold(look_up("control", name, &CONTROLS)?, ticks(seconds)?)
        }
        ("camera", [view @ ("chase" | "cockpit")]) => Command::Chase(*view == "chase"),
        ("warp", ["auto"]) => Command::Warp(None),
        ("warp", [factor]) => {
            let factor = number(factor.trim_end_matches('x'), 1.0, TOP_WARP.into(), "times")?;
            Command::Warp(Some(factor.round() as u32))
        }
        ("face", [name]) => Command::Face(look_up("direction", name, &HOLDS)?),
        ("keep", [name]) => Command::Keep(look_up("aid", name, &KEEPS)?),
        ("mark", []) => Command::Mark,
        ("target", ["mark"]) => Command::TargetMark,
        ("target", [_, ..]) => Command::Target(place()?),
        ("autopilot", ["skim", seconds]) => {
            Command::Autopilot(Task::Skim(number(seconds, 0.0, LONGEST, "seconds")?))
        }
        ("autopilot", [name]) => Command::Autopilot(look_up("task", name, &TASKS)?),
        ("assist", [switch @ ("on" | "off")]) => Command::Assist(*switch == "on"),
        ("cruise", [switch @ ("on" | "off")]) => Command::Cruise(*switch == "on"),
        ("set", ["pos", x, y, z]) => Command::SetPosition(vector([x, y, z], FURTHEST, "metres")?),
        ("set", ["vel", x, y, z]) => Command::SetVelocity(vector([x, y, z], FASTEST, "m/s")?),
        ("report", []) => Command::Report,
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

fn ticks(word: &str) -> Result<u64, String> {
    Ok((number(word, 0.0, LONGEST, "seconds")? * f64::from(TICKS_PER_SECOND)).round() as u64)
}

fn vector(words: [&str; 3], limit: f64, unit: &str) -> Result<DVec3, String> {
    let [x, y, z] = words.map(|word| number(word, -limit, limit, unit));
    Ok(DVec3::new(x?, y?, z?))
}

fn number(word: &str, least: f64, most: f64, unit: &str) -> Result<f64, String> {
    let number = word.parse().ok().filter(|number| (least..=most).contains(number));
    number
        .ok_or_else(|| format!("{} is not a number of {unit} from {least} to {most}", quoted(word)))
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
    fn mistakes_name_their_line_their_cause_and_the_mend() {
        let cases = [
            ("\n\nwiat 3", "line 3: unknown command \"wiat\"; did you mean wait?"),
            ("hold foward 1", "line 1: unknown control \"foward\"; did you mean forward?"),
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
