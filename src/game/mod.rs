//! One player's game. It is given input, time and a window size, and gives back a screen of cells.
//! It reads no clock, file or environment: hosts differ only in where those come from.

mod bindings;
mod display;
mod hint;
mod keyboard;
mod pilot;
mod place;
mod report;
mod script;
mod settings;
mod spelling;
mod target;

use std::time::Duration;

use crate::flight::{Event, Flight, Status, TICKS_PER_SECOND};
use crate::term::{Input, Screen, Stroke};
use crate::ui::{Console, Dialog};
use bindings::Action;
pub(crate) use display::{Display, Stage, Window};
use hint::News;
use pilot::Pilot;
pub(crate) use place::{Place, Scenery};
pub(crate) use script::{Cue, Performer};
pub(crate) use settings::{Resolution, Settings};

pub(crate) struct Game {
    flight: Flight,
    pilot: Pilot,
    display: Display,
    /// The help or the menu, either of which pauses the flight.
    dialog: Option<Dialog>,
    news: News,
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
            pilot: Pilot::new(&flight),
            display: Display::new(flight.locale().universe(), settings, window),
            dialog: None,
            news: News::default(),
            owed: Duration::ZERO,
            flight,
        }
    }

    pub(crate) fn input(&mut self, input: Input) -> Option<Request> {
        let (key, stroke) = match input {
            Input::Key(key, stroke) => (key, stroke),
            Input::FocusLost => {
                self.pilot.let_go();
                return None;
            }
            Input::Attributes => return None,
        };
        if stroke != Stroke::Press {
            self.pilot.believe_in_releases(key);
        }
        match (bindings::action(key)?, stroke) {
            (Action::Fly(axis, sign), _) => {
                if stroke == Stroke::Press && self.dialog == Some(Dialog::Controls) {
                    self.dialog = None;
                }
                if self.dialog.is_none() {
                    self.pilot.work(axis, sign, stroke);
                }
            }
            (_, Stroke::Release) => {}
            (Action::Quit, _) => return Some(Request::Quit),
            (Action::Suspend, _) => return Some(Request::Suspend),
            (action, Stroke::Press) => self.act(action),
            (_, Stroke::Repeat) => {}
        }
        None
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Help => {
                self.show((self.dialog != Some(Dialog::Controls)).then_some(Dialog::Controls))
            }
            Action::Menu => self.show(self.dialog.is_none().then_some(Dialog::Menu)),
            Action::Picture(setting) => {
                let name = self.display.cycle(setting);
                self.news.post(name, &self.flight);
            }
            Action::Order(order) if self.dialog != Some(Dialog::Menu) => {
                self.dialog = None;
                if let Some(news) = self.pilot.obey(order, &mut self.flight) {
                    self.news.post(news, &self.flight);
                }
            }
            _ => {}
        }
    }

    fn show(&mut self, dialog: Option<Dialog>) {
        self.dialog = dialog;
        self.pilot.let_go();
    }

    /// Lets time pass, as whole ticks. However it is sliced, the flight is the same.
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        const TICK: Duration = Duration::from_secs(1);
        if self.dialog.is_some() {
            return;
        }
        self.owed += elapsed * TICKS_PER_SECOND;
        while self.owed >= TICK {
            self.owed -= TICK;
            let controls = self.pilot.controls(&mut self.flight);
            if let Some(event) = self.flight.tick(controls) {
                self.notice(event);
            }
        }
    }

    fn notice(&mut self, event: Event) {
        self.pilot.notice(event);
        self.news.announce(event, &self.flight);
    }

    pub(crate) fn resize(&mut self, window: Window) {
        self.display.resize(window);
    }

    /// Draws a frame, calling `finished` after each stage so that a host can time them.
    pub(crate) fn draw(&mut self, finished: impl FnMut(Stage)) -> &Screen {
        let crashed = matches!(self.flight.status(), Status::Crashed(..));
        let console = Console {
            throttle: self.pilot.throttle(),
            braking: self.pilot.is_braking(),
            target: self.pilot.target().map(|target| target.sighting(&self.flight)),
            hint: hint::hint(&self.flight, &self.pilot, &self.news, self.dialog),
            dialog: self.dialog.or(crashed.then_some(Dialog::Crash)),
            picture: self.display.settings().names(),
            ascii: self.display.settings().is_ascii(),
        };
        self.display.draw(&self.flight, &console, finished)
    }

    pub(crate) fn flight(&self) -> &Flight {
        &self.flight
    }
}

#[cfg(test)]
mod tests;
