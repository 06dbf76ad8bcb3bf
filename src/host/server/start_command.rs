//! Parses the command after `ssh HOST`, which asks a question or says how the game should start.

use super::end_reason::EndReason;
use super::hub_seat::SharedHub;
use super::queries::Query;
use crate::game::Start;
use crate::multiplayer::{PilotId, Role};
use crate::places::Place;
use crate::store::WhichFlight;
use crate::text::quoted;

pub(super) enum Command {
    Ask(Query),
    Doctor,
    Play(StartCommand),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum StartCommand {
    Tour,
    Wander,
    /// A pilot's own game. One that starts at another pilot has that pilot's seed.
    Pilot {
        start: Start,
        seed: Option<u64>,
    },
}

impl Command {
    pub(super) fn parse(command: &str, hub: &SharedHub) -> Result<Self, EndReason> {
        const MAX_BYTES: usize = 200;
        // A share code that was copied from a screen has the ends of its rows in it.
        let command = command.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let find = |name: &str, start: fn(PilotId) -> Start| {
            let pilot = hub.lock().find(name).filter(|pilot| pilot.presence.role != Role::Watching);
            let pilot = pilot.ok_or_else(|| EndReason::NoSuchPilot(quoted(name)))?;
            match start(pilot.badge.id) {
                Start::Watch(_) if pilot.is_parked() => {
                    Err(EndReason::PilotAway(pilot.badge.call_sign.clone()))
                }
                start => Ok(StartCommand::Pilot { start, seed: Some(pilot.presence.seed) }),
            }
        };
        let start = match command.split_once(' ').unwrap_or((&command, "")) {
            _ if command.len() > MAX_BYTES => {
                return Err(EndReason::BadPlace("that is too long to be a place".into()));
            }
            ("help" | "--help" | "-h", "") => return Ok(Self::Ask(Query::Help)),
            ("who", "") => return Ok(Self::Ask(Query::Who)),
            ("who", "--json") => return Ok(Self::Ask(Query::WhoAsJson)),
            ("board", "") => return Ok(Self::Ask(Query::Board)),
            ("doctor", "") => return Ok(Self::Doctor),
            ("track", "") => return Ok(Self::Ask(Query::Track(WhichFlight::Last))),
            ("track", "previous") => return Ok(Self::Ask(Query::Track(WhichFlight::Previous))),
            ("", _) => StartCommand::RESUME,
            ("tour", "") => StartCommand::Tour,
            ("wander", "") => StartCommand::Wander,
            (word @ ("join" | "watch"), "") => {
                return Err(EndReason::BadPlace(format!(
                    "`{word}` needs a pilot's name; `who` lists them"
                )));
            }
            ("join", name) => find(name, Start::Join)?,
            ("watch", name) => find(name, Start::Watch)?,
            _ => {
                let refuse = |error| {
                    EndReason::BadPlace(format!(
                        "{error}. This server takes only `tour` or a place, and the commands that `help` lists"
                    ))
                };
                let place = command.parse::<Place>().map_err(refuse)?;
                StartCommand::Pilot {
                    start: Start::At(place.on_date(crate::host::today())),
                    seed: None,
                }
            }
        };
        Ok(Self::Play(start))
    }
}

impl StartCommand {
    /// With no command, the pilot's saved flight carries on.
    pub(super) const RESUME: Self = Self::Pilot { start: Start::Resume, seed: None };

    /// The seed to play in. A share code and another pilot have their own, and anything else uses the server's.
    pub(super) fn seed(self, server_seed: u64) -> u64 {
        match self {
            Self::Pilot { start: Start::At(place), .. } => place.seed(server_seed),
            Self::Pilot { seed, .. } => seed.unwrap_or(server_seed),
            Self::Tour | Self::Wander => server_seed,
        }
    }
}
