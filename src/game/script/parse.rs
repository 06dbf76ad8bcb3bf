//! The text of a flight script. Letter case, spacing, line endings and a byte-order mark mean nothing.

use std::str::FromStr;

use glam::DVec3;

use super::{Command, Script, ScriptError};
use crate::flight::{Controls, TICKS_PER_SECOND};
use crate::game::place::PlaceError;
use crate::game::spelling::{quoted, unknown};

/// The most that one line may ask for: seconds, metres, and metres a second.
const LONGEST: f64 = 1e6;
const FURTHEST: f64 = 1e12;
const FASTEST: f64 = 1e9;

const USAGES: [(&str, &str); 8] = [
    ("seed", "seed N"),
    ("at", "at PLACE"),
    ("wait", "wait SECONDS"),
    ("hold", "hold CONTROL SECONDS"),
    ("assist", "assist on, or assist off"),
    ("cruise", "cruise on, or cruise off"),
    ("set", "set pos X Y Z, or set vel X Y Z"),
    ("report", "report, alone on its line"),
];

const fn control(thrust: DVec3, turn: DVec3) -> Controls {
    Controls { thrust, turn, brake: false }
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

impl FromStr for Script {
    type Err = ScriptError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").to_lowercase();
        let mut commands = Vec::new();
        for (line, text) in (1..).zip(text.split(['\n', '\r'])) {
            let words: Vec<&str> =
                text.split('#').next().unwrap_or_default().split_whitespace().collect();
            if let [verb, rest @ ..] = &words[..] {
                commands.push((
                    line,
                    command(verb, rest).map_err(|cause| ScriptError { line, cause })?,
                ));
            }
        }
        Ok(Self(commands))
    }
}

fn command(verb: &str, rest: &[&str]) -> Result<Command, String> {
    Ok(match (verb, rest) {
        ("seed", [seed]) => Command::Seed(seed.parse().map_err(|_| {
            format!("{} is not a seed; use a whole number from 0 to {}", quoted(seed), u64::MAX)
        })?),
        ("at", [_, ..]) => {
            Command::At(rest.join(" ").parse().map_err(|error: PlaceError| error.to_string())?)
        }
        ("wait", [seconds]) => Command::Hold(None, ticks(seconds)?),
        ("hold", [name, seconds]) => match CONTROLS.iter().find(|(known, _)| known == name) {
            Some(&(_, controls)) => Command::Hold(Some(controls), ticks(seconds)?),
            None => return Err(unknown("control", name, &CONTROLS.map(|(name, _)| name))),
        },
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
