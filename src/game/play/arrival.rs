//! How a pilot's game opens: on which flight, whether that is their own, and with what words.

use std::sync::Arc;

use super::{Home, LiveFlight, OtherPilots, Play};
use crate::cameras::CameraKind;
use crate::display::Surface;
use crate::game::dialogs::Cover;
use crate::logbook::{Admission, Interruption, Logbook, PilotData, StoreRequest, Visit};
use crate::multiplayer::{PilotId, ServerView, WingPlace};
use crate::places::{Place, PlaceError, RacePlace};
use crate::sim::{SavedFlight, Simulation};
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
    let StartOptions { seed, start, mut pilot, server } = options;
    let interruption = pilot.interruption.take().filter(|_| start == Start::Resume);
    let visit = interruption.as_ref().and_then(|interruption| interruption.visit.as_ref());
    let has_joined_wing = interruption
        .as_ref()
        .and_then(|interruption| interruption.wing)
        .is_some_and(|wing| wing.has_joined);
    let live = first_flight(seed, start, visit, &pilot)?;
    let starts_at_home = start == Start::Resume && visit.is_none();
    let home =
        match (starts_at_home, pilot.last_seed.filter(|&last| last != seed), pilot.save.take()) {
            (true, _, Some(_)) => Home::Here,
            (true, _, None) | (_, None, None) => Home::None,
            (_, Some(last_seed), _) => Home::InSeed(last_seed),
            (_, None, Some(flight)) => Home::Away { flight: Box::new(flight), has_joined_wing },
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
    if let Some(others) = &mut play.others {
        others.is_to_regroup = interruption.is_some_and(|interruption| interruption.is_following);
    }
    let logbook = play.logbook.insert(Logbook::new(pilot));
    if is_resuming {
        logbook.claim_flight(StoreRequest::ClaimFlight);
    }
    Ok((play, greeting))
}

impl Play {
    /// The server is closing. Has the store keep what a saved flight does not, so that the pilot can go on from here.
    pub(crate) fn interrupt(&mut self, wing: Option<WingPlace>) {
        let is_following = self.live.following().is_some();
        self.context(Cover::None).leave_formation(false);
        let visit = match (&self.home, self.live.sim().flight().race()) {
            (Home::Superseded, _) => return,
            (_, Some(race)) => Some(Visit::Race(race.course.id)),
            (Home::Here | Home::None, None) => None,
            (Home::Away { .. } | Home::InSeed(_), None) => {
                Some(Visit::Flight(Box::new(self.live.saved())))
            }
        };
        if let Some(logbook) = self.logbook.as_mut().filter(|_| visit.is_some() || wing.is_some()) {
            logbook.queue_latest(StoreRequest::Interrupt(Box::new(Interruption {
                visit,
                wing,
                is_following,
            })));
        }
    }
}

fn first_flight(
    seed: u64,
    start: Start,
    visit: Option<&Visit>,
    pilot: &PilotData,
) -> Result<LiveFlight, PlaceError> {
    let restored =
        |save: &SavedFlight| (save.restore(Arc::new(Universe::new(seed))), save.is_chasing);
    let (mut sim, is_chasing) = match (start, visit, &pilot.save) {
        (Start::At(place), ..) => (Simulation::at(place, seed)?, false),
        (_, Some(&Visit::Race(id)), _) => {
            (Simulation::at(Place::Race(RacePlace::Course { seed, id }), seed)?, false)
        }
        (_, Some(Visit::Flight(save)), _) => restored(save),
        (_, None, Some(save)) => restored(save),
        (_, None, None) => (Simulation::at(Place::default(), seed)?, false),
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
            _ if is_visit => "Away from home: your own flight stays saved".into(),
            _ => String::new(),
        };
    };
    let (call_sign, hidden) = (&badge.call_sign, if *is_hidden { " (hidden)" } else { "" });
    match home {
        Home::None => format!("Welcome, {call_sign}{hidden}"),
        _ if is_visit => format!("You are {call_sign}{hidden}. Your own flight stays saved"),
        _ => format!("Welcome back, {call_sign}{hidden}"),
    }
}
