//! Parses the command after `ssh HOST`, which says how the game should start.

use super::end_reason::EndReason;
use crate::places::Place;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum StartCommand {
    /// No command was given, so the pilot's saved flight carries on.
    Resume,
    Tour,
    Visit(Place),
}

impl StartCommand {
    pub(super) fn parse(command: &str) -> Result<Self, EndReason> {
        const MAX_BYTES: usize = 200;
        // A share code that was copied from a screen has the ends of its rows in it.
        match &command.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()[..] {
            "" => Ok(Self::Resume),
            "tour" => Ok(Self::Tour),
            place if place.len() > MAX_BYTES => {
                Err(EndReason::BadPlace("that is too long to be a place".into()))
            }
            place => (place
                .parse()
                .map(|place: Place| Self::Visit(place.on_date(crate::host::today()))))
            .map_err(|error| {
                EndReason::BadPlace(format!("{error}. This server takes only `tour` or a place"))
            }),
        }
    }

    /// The seed to play in. A share code carries its own, and anything else uses the server's.
    pub(super) fn seed(self, server_seed: u64) -> u64 {
        if let Self::Visit(place) = self { place.seed(server_seed) } else { server_seed }
    }
}
