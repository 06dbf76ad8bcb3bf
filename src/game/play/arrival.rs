//! How a pilot's game opens: on which flight, whether that is their own, and with what words.

use std::sync::Arc;

use super::{Home, LiveFlight, OtherPilots, Play};
use crate::cameras::CameraKind;
use crate::display::Surface;
use crate::logbook::{Admission, Logbook, PilotData, StoreRequest};
use crate::multiplayer::{PilotId, ServerView};
use crate::places::{Place, PlaceError};
use crate::sim::Simulation;
use crate::universe::Universe;

/// Who is playing, and from where.
pub(crate) struct StartOptions {
    pub(crate) seed: u64,
    pub(crate) start: Start,
    pub(crate) pilot: PilotData,
    /// On a server: the other pilots, and the server time.
    pub(crate) server: Option<(ServerView, f64)>,
}

/// For a pilot with a saved flight in any seed, any start but the first is a visit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Start {
    Resume,
    At(Place),
    Join(PilotId),
    Watch(PilotId),
}

/// Also returns the greeting.
pub(in crate::game) fn open(
    options: StartOptions,
    surface: Surface,
) -> Result<(Play, String), PlaceError> {
    let live = first_flight(&options)?;
    let StartOptions { seed, start, mut pilot, server } = options;
    let home = match (start, pilot.last_seed.filter(|&last| last != seed), pilot.save.take()) {
        (Start::Resume, _, Some(_)) => Home::Here,
        (Start::Resume, _, None) | (_, None, None) => Home::None,
        (_, Some(last_seed), _) => Home::InSeed(last_seed),
        (_, None, Some(flight)) => Home::Away { flight: Box::new(flight), has_joined_wing: false },
    };
    let is_resuming = matches!(home, Home::Here);
    let is_sightseeing = matches!(start, Start::At(_)) && live.sim().flight().race().is_none();
    let greeting = greeting(&home, is_sightseeing, server.as_ref().map(|(view, _)| view));

    let mut play = Play::new(live, home, surface);
    if pilot.was_flight_damaged {
        play.notices.warn("Your saved flight could not be read, and has been set aside");
    }
    if pilot.admission == Admission::AsGuest {
        play.notices.warn("This server has no room for more pilots: you are a guest");
    }
    if let Some(taken) = &pilot.taken_call_sign {
        play.notices.warn(&format!(
            "{} is taken, so you are {}",
            taken.as_str(),
            pilot.call_sign.as_str()
        ));
    }
    play.others = server.map(|(view, time)| OtherPilots::new(view, time, seed, &pilot));
    let logbook = play.logbook.insert(Logbook::new(pilot));
    if is_resuming {
        logbook.claim_flight(StoreRequest::ClaimFlight);
    }
    Ok((play, greeting))
}

fn first_flight(
    StartOptions { seed, start, pilot, .. }: &StartOptions,
) -> Result<LiveFlight, PlaceError> {
    let (mut sim, is_chasing) = match (start, &pilot.save) {
        (Start::At(place), _) => (Simulation::at(*place, *seed)?, false),
        (_, Some(save)) => (save.restore(Arc::new(Universe::new(*seed))), save.is_chasing),
        (_, None) => (Simulation::at(Place::default(), *seed)?, false),
    };
    sim.rename_bodies(Arc::clone(&pilot.names));
    Ok(LiveFlight::new(sim, if is_chasing { CameraKind::Chase } else { CameraKind::Cockpit }))
}

/// On a server it gives the call sign, since that need not be the user name that ssh sent.
fn greeting(home: &Home, is_sightseeing: bool, server: Option<&ServerView>) -> String {
    let is_visit = is_sightseeing && matches!(home, Home::Away { .. } | Home::InSeed(_));
    let Some(ServerView { badge, is_hidden, .. }) = server else {
        return match home {
            Home::Here => "Welcome back".into(),
            _ if is_visit => "Visiting: your own flight stays saved".into(),
            _ => String::new(),
        };
    };
    let (call_sign, hidden) = (&badge.call_sign, if *is_hidden { " (hidden)" } else { "" });
    match home {
        Home::None => format!("Welcome, {call_sign}{hidden}"),
        _ if is_visit => format!("Visiting as {call_sign}{hidden}: your own flight stays saved"),
        _ => format!("Welcome back, {call_sign}{hidden}"),
    }
}
