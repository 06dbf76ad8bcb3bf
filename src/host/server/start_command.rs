//! Parses the command after `ssh HOST`, which asks a question or says how the game should start.

use super::end_reason::EndReason;
use super::hub_seat::SharedHub;
use super::queries::Query;
use crate::multiplayer::PilotId;
use crate::places::Place;
use crate::text::quoted;

pub(super) enum Command {
    Ask(Query),
    Play(StartCommand),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum StartCommand {
    /// No command was given, so the pilot's saved flight carries on.
    Resume,
    Tour,
    Visit(Place),
    Join {
        pilot: PilotId,
        seed: u64,
    },
    Watch {
        pilot: PilotId,
        seed: u64,
    },
}

impl Command {
    pub(super) fn parse(command: &str, hub: &SharedHub) -> Result<Self, EndReason> {
        const MAX_BYTES: usize = 200;
        // A share code that was copied from a screen has the ends of its rows in it.
        let command = command.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let find = |name: &str| {
            let pilot = hub.lock().find(name).filter(|pilot| !pilot.presence.is_watching);
            pilot
                .map(|pilot| (pilot.badge.id, pilot.presence.seed))
                .ok_or_else(|| EndReason::NoSuchPilot(quoted(name)))
        };
        let start = match command.split_once(' ').unwrap_or((&command, "")) {
            _ if command.len() > MAX_BYTES => {
                return Err(EndReason::BadPlace("that is too long to be a place".into()));
            }
            ("who", "") => return Ok(Self::Ask(Query::Who)),
            ("track", "") => return Ok(Self::Ask(Query::Track)),
            ("", _) => StartCommand::Resume,
            ("tour", "") => StartCommand::Tour,
            (word @ ("join" | "watch"), "") => {
                return Err(EndReason::BadPlace(format!(
                    "`{word}` needs a pilot's name; `who` lists them"
                )));
            }
            ("join", name) => find(name).map(|(pilot, seed)| StartCommand::Join { pilot, seed })?,
            ("watch", name) => {
                find(name).map(|(pilot, seed)| StartCommand::Watch { pilot, seed })?
            }
            _ => {
                let place = command.parse::<Place>().map_err(|error| {
EndReason::BadPlace(format!("{error}. This server takes only `tour` or a place, `join NAME`, `watch NAME`, `who` or `track`"))
})?;
                StartCommand::Visit(place.on_date(crate::host::today()))
            }
        };
        Ok(Self::Play(start))
    }
}

impl StartCommand {
    /// The seed to play in. A share code and another pilot have their own, and anything else uses the server's.
    pub(super) fn seed(self, server_seed: u64) -> u64 {
        match self {
            Self::Resume | Self::Tour => server_seed,
            Self::Visit(place) => place.seed(server_seed),
            Self::Join { seed, .. } | Self::Watch { seed, .. } => seed,
        }
    }
}
