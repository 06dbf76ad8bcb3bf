//! One player's game. It is given input, time and a window size, and gives back a screen of cells.
//! It reads no clock, file or environment: hosts differ only in where those come from.

mod bindings;
mod display;
mod helm;
mod hint;
mod input;
mod keyboard;
mod order;
mod pilot;
mod place;
mod report;
mod script;
mod settings;
mod spelling;
mod targeting;

use std::time::Duration;

use crate::flight::{Autopilot, Flight, Forecast, Rehearsal, Status, TICKS_PER_SECOND, Task};
use crate::term::Screen;
use crate::ui::{Console, Dialog, Map, Route};
pub(crate) use display::{Display, Stage, Window};
use helm::{Helm, Keep};
use hint::News;
use pilot::Pilot;
pub(crate) use place::{Place, Scenery};
pub(crate) use script::{Cue, Performer};
pub(crate) use settings::{Resolution, Settings};

/// Waypoints of the autopilot's trip that are rehearsed in each real tick: 60 times faster than life.
const REHEARSAL_PACE: usize = 2;

pub(crate) struct Game {
    flight: Flight,
    helm: Helm,
    pilot: Pilot,
    /// Of the autopilot's trip, while there is one with an end.
    rehearsal: Option<Rehearsal>,
    display: Display,
    /// Any of these pauses the flight.
    dialog: Option<Dialog>,
    /// It takes the place of the view, and the flight goes on.
    map: Option<Map>,
    news: News,
    is_paused: bool,
    is_mouse_steering: bool,
    /// Whether the last key picked a target by pointing, so that the same key offers another.
    has_just_pointed: bool,
    /// Time that has passed but not yet made a whole tick, times the ticks in a second.
    owed: Duration,
}

/// What a game asks of its host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Quit,
    Suspend,
}

impl Game {
    pub(crate) fn new(flight: Flight, settings: Settings, window: Window) -> Self {
        Self {
            helm: Helm::new(&flight),
            pilot: Pilot::default(),
            rehearsal: None,
            display: Display::new(flight.locale().universe(), settings, window),
            dialog: None,
            map: None,
            news: News::default(),
            is_paused: false,
            is_mouse_steering: false,
            has_just_pointed: false,
            owed: Duration::ZERO,
            flight,
        }
    }

    /// Lets real time pass, as whole ticks. However it is sliced, the flight is the same.
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        const TICK: Duration = Duration::from_secs(1);
        self.owed += elapsed * TICKS_PER_SECOND;
        while self.owed >= TICK {
            self.owed -= TICK;
            self.news.age();
            self.map.iter_mut().for_each(Map::settle);
            if self.dialog.is_none() && !self.is_paused {
                self.beat();
            }
        }
    }

    /// One tick of real time, which under warp is many of the flight's.
    fn beat(&mut self) {
        let was_on_autopilot = self.helm.autopilot().is_some();
        let hands = self.pilot.hands(&mut self.helm, &mut self.flight);
        if was_on_autopilot && self.helm.autopilot().is_none() {
            self.news.post(order::TAKEN_OVER);
        }
        let ticks = self.helm.limit_warp(&self.flight);
        if let Some(notice) = (0..ticks).find_map(|_| self.helm.tick(&mut self.flight, hands)) {
            self.pilot.lose_the_throttle();
            self.news.announce(&notice, &self.flight);
        }
        self.rehearsal.take_if(|_| self.helm.autopilot().is_none());
        self.rehearsal.iter_mut().for_each(|rehearsal| rehearsal.advance(REHEARSAL_PACE));
    }

    fn rehearse(&mut self) {
        let has_an_end = |autopilot: &&Autopilot| !matches!(autopilot.task(), Task::Skim(_));
        let autopilot = self.helm.autopilot().filter(has_an_end);
        self.rehearsal = autopilot.map(|autopilot| Rehearsal::new(autopilot, &self.flight));
    }

    pub(crate) fn resize(&mut self, window: Window) {
        self.display.resize(window);
    }

    /// Draws a frame, calling `finished` after each stage so that a host can time them.
    pub(crate) fn draw(&mut self, finished: impl FnMut(Stage)) -> &Screen {
        let (flight, helm) = (&self.flight, &self.helm);
        let crashed = matches!(flight.status(), Status::Crashed(..));
        let is_adrift = flight.status() == Status::Flying
            && !flight.is_cruising()
            && helm.keep.is_none()
            && helm.autopilot().is_none();
        let coasting = (self.map.is_some() && is_adrift).then(|| Forecast::coasting(flight));
        let rehearsal = self.rehearsal.as_ref().filter(|_| helm.autopilot().is_some());
        let console = Console {
            throttle: helm.throttle,
            keep: helm.keep.map(Keep::label),
            hold: helm.hold,
            warp: helm.warp,
            is_paused: self.is_paused,
            autopilot: helm.autopilot(),
            target: helm.target.as_ref(),
            mark: helm.mark.as_ref(),
            arrival: rehearsal
                .filter(|_| helm.is_bound_for_the_target())
                .and_then(Rehearsal::arrival),
            route: coasting
                .as_ref()
                .map(Route::Coasting)
                .or(rehearsal.map(|rehearsal| Route::Autopilot(rehearsal.forecast()))),
            pointer: self.pilot.pointer,
            hint: self.hint(),
            dialog: self.dialog.or(crashed.then_some(Dialog::Crash)),
            picture: self.display.settings().names(),
            glyphs: self.display.settings().repertoire(),
        };
        self.display.draw(flight, &console, self.map.as_mut(), finished)
    }

    pub(crate) fn flight(&self) -> &Flight {
        &self.flight
    }
}

#[cfg(test)]
mod tests;
