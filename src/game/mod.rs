//! One player's game. It is given input, time and a window size, and gives back a screen of cells.
//! It reads no clock, file or environment: hosts differ only in where those come from.

mod bindings;
mod career;
mod display;
mod helm;
mod hint;
mod input;
mod keyboard;
mod logbook;
mod menu;
mod order;
mod pilot;
mod place;
mod preferences;
mod report;
mod save;
mod scanner;
mod script;
mod settings;
mod show;
mod spelling;
mod targeting;

use std::time::Duration;

use glam::UVec2;

use crate::flight::{Flight, Forecast, Rehearsal, Status, TICKS_PER_SECOND};
use crate::raster::Framebuffer;
use crate::sound::Soundscape;
use crate::term::{Screen, ample_frame};
use crate::ui::{Console, Dialog, Legend, Map, Peer, Route};
pub(crate) use bindings::Bindings;
pub(crate) use career::Career;
pub(crate) use display::{Display, Photo, Stage, Window};
use helm::{Helm, Keep};
use hint::News;
pub(crate) use logbook::{
    Deed, Dossier, Entry, Errand, Feat, Filed, Lessons, Name, Page, Reply, Shelf,
};
use logbook::{Explorer, Logbook};
use pilot::Pilot;
pub(crate) use place::{Code, Place, Scenery};
pub(crate) use preferences::Preferences;
use report::Report;
pub(crate) use save::Save;
pub(crate) use script::Script;
use script::{Performer, ScriptError};
pub(crate) use settings::{Resolution, Setting, Settings};
pub(crate) use show::TOUR;

/// Waypoints of the autopilot's trip that are rehearsed for each frame: a second and a half of it.
const REHEARSAL_PACE: usize = 6;

pub(crate) struct Game {
    flight: Flight,
    helm: Helm,
    pilot: Pilot,
    bindings: Bindings,
    legend: Legend,
    /// The script that has the ship.
    performer: Option<Performer>,
    outputs: Vec<Output>,
    explorer: Explorer,
    /// A script's game has none.
    logbook: Option<Logbook>,
    saved: Option<Save>,
    /// Whether the pilot's own flight is somewhere else, and must not be saved over.
    is_visiting: bool,
    /// How many there have been.
    chimes: u32,
    /// Of the autopilot's trip, with that trip's number.
    rehearsal: Option<(u64, Rehearsal)>,
    display: Display,
    /// Any of these pauses the flight.
    dialog: Option<Dialog>,
    menu_line: usize,
    /// It takes the place of the view, and the flight goes on.
    map: Option<Map>,
    peers: Vec<Peer>,
    news: News,
    caption: News,
    is_recording: bool,
    is_paused: bool,
    /// Whether the last key picked a target by pointing, so that the same key offers another.
    has_just_pointed: bool,
    /// Ticks of real time: so far, and until the player last did anything.
    age: u64,
    touched_at: u64,
    /// Time that has passed but not yet made a whole tick, times the ticks in a second.
    owed: Duration,
}

/// What a game asks of its host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Quit,
    Suspend,
    /// Start recording, or stop.
    Record,
    Photo,
}

/// Something that a game has for its host.
pub(crate) enum Output {
    Report(Box<Report>),
    Caption(String),
    Failure(ScriptError),
    Errand(Errand),
    /// The player has changed this.
    Chosen(Setting),
}

impl Game {
    pub(crate) fn new(flight: Flight, settings: Settings, window: Window) -> Self {
        Self {
            helm: Helm::new(&flight),
            pilot: Pilot::default(),
            bindings: Bindings::default(),
            legend: Legend::default(),
            performer: None,
            outputs: Vec::new(),
            explorer: Explorer::default(),
            logbook: None,
            saved: None,
            is_visiting: false,
            chimes: 0,
            rehearsal: None,
            display: Display::new(settings, window),
            dialog: None,
            menu_line: 0,
            map: None,
            peers: Vec::new(),
            news: News::default(),
            caption: News::default(),
            is_recording: false,
            is_paused: false,
            has_just_pointed: false,
            age: 0,
            touched_at: 0,
            owed: Duration::ZERO,
            flight,
        }
    }

    pub(crate) fn rebind(&mut self, bindings: Bindings) {
        (self.legend, self.bindings) = (bindings.legend(), bindings);
    }

    /// Lets real time pass, as whole ticks. However it is sliced, the flight is the same.
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        const TICK: Duration = Duration::from_secs(1);
        self.owed += elapsed * TICKS_PER_SECOND;
        while self.owed >= TICK {
            self.owed -= TICK;
            self.tick();
        }
    }

    /// One tick of real time, which under warp is many of the flight's.
    pub(crate) fn tick(&mut self) {
        self.age += 1;
        self.news.age();
        let is_calm = self.settings().reduced_motion;
        self.map.iter_mut().for_each(|map| map.settle(is_calm));
        if !self.is_stopped() {
            let is_by_hand = !self.is_performing() && self.helm.autopilot().is_none();
            self.caption.age();
            match self.performer.take() {
                Some(performer) => self.perform(performer),
                None => self.play(),
            }
            self.keep_the_log(is_by_hand);
        }
        self.save_now_and_then();
    }

    fn is_stopped(&self) -> bool {
        self.dialog.is_some() || self.is_paused
    }

    fn play(&mut self) {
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
    }

    /// Keeps the rehearsal to the present trip, and takes it a little further.
    fn rehearse(&mut self) {
        self.rehearsal.take_if(|(trip, _)| Some(*trip) != self.helm.trip());
        if let Some((trip, autopilot)) = self.helm.trip().zip(self.helm.autopilot()) {
            let begin = || (trip, Rehearsal::new(autopilot, &self.flight));
            self.rehearsal.get_or_insert_with(begin).1.advance(REHEARSAL_PACE);
        }
    }

    pub(crate) fn resize(&mut self, window: Window) {
        self.touched_at = self.age;
        self.display.resize(window);
    }

    /// Draws a frame, calling `finished` after each stage so that a host can time them.
    pub(crate) fn draw(&mut self, finished: impl FnMut(Stage)) -> &Screen {
        self.rehearse();
        let (flight, helm) = (&self.flight, &self.helm);
        let crashed = matches!(flight.status(), Status::Crashed(..));
        let is_adrift = flight.status() == Status::Flying
            && !flight.is_cruising()
            && helm.keep.is_none()
            && helm.autopilot().is_none();
        let coasting = (self.map.is_some() && is_adrift).then(|| Forecast::coasting(flight));
        let rehearsal = self.rehearsal.as_ref().map(|(_, rehearsal)| rehearsal);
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
            peers: if self.map.is_some() { &self.peers } else { &[] },
            pointer: self.pilot.pointer,
            caption: self.caption.fresh(),
            is_recording: self.is_recording,
            is_unsaved: self.logbook.as_ref().is_some_and(|logbook| logbook.unsaved.is_some()),
            is_shared: self.logbook.as_ref().is_some_and(|logbook| logbook.is_shared),
            hint: self.hint(),
            legend: &self.legend,
            list: match self.dialog {
                Some(Dialog::Menu) => Some(self.menu()),
                Some(Dialog::Logbook) => self.logbook.as_ref().map(Logbook::list),
                _ => None,
            },
            share_code: (self.dialog == Some(Dialog::Share)).then(|| Code::of(flight).to_string()),
            dialog: self.dialog.or(crashed.then_some(Dialog::Crash)),
            picture: [Setting::Resolution, Setting::Glyphs, Setting::Color]
                .map(|setting| self.settings().shown(setting)),
            glyphs: self.display.settings().repertoire(),
        };
        self.display.draw(flight, &console, self.map.as_mut(), finished)
    }

    /// The view's own pixels, with no instruments. `None` if the window is too small for a view.
    pub(crate) fn photograph(&mut self) -> Option<Framebuffer> {
        self.display.photograph(&self.flight).map(|(_, frame)| frame)
    }

    /// The view as it is now, to be drawn at leisure.
    pub(crate) fn photo(&mut self) -> Photo {
        self.display.photo(&self.flight)
    }

    pub(crate) fn soundscape(&self) -> Soundscape {
        let (mut scape, settings) =
            (Soundscape::of(&self.flight, self.helm.throttle), self.settings());
        scape.volume = if settings.mute { 0.0 } else { f32::from(settings.volume) / 100.0 };
        scape.chimes = self.chimes;
        // The menu leaves it playing, so that the volume can be judged.
        if self.is_stopped() && self.dialog != Some(Dialog::Menu) { scape.stilled() } else { scape }
    }

    /// Shows the player some news of the host's.
    pub(crate) fn tell(&mut self, news: &str) {
        self.news.post(news);
    }

    /// The other pilots are asked for only if they would be seen.
    pub(crate) fn meet(&mut self, peers: impl FnOnce() -> Vec<Peer>) {
        self.peers = self.map.as_ref().map(|_| peers()).unwrap_or_default();
    }

    pub(crate) fn limit_warp(&mut self, top: u32) {
        self.helm.top_warp = top;
    }

    pub(crate) fn set_recording(&mut self, is_recording: bool) {
        self.is_recording = is_recording;
    }

    /// How long a frame may stand before the next is worth drawing.
    pub(crate) fn patience(&self) -> Duration {
        /// Radians a second: a view that moves by less shifts under a tenth of a dot in a slow frame.
        const DRIFTING: f64 = 0.05;
        const SLOW_FRAME: Duration = Duration::from_micros(1_000_000 / 24);
        /// With time stopped, only news comes and goes.
        const STILL_FRAME: Duration = Duration::from_millis(250);
        match self.age - self.touched_at < u64::from(TICKS_PER_SECOND) {
            true => Duration::ZERO,
            false if self.is_stopped() => STILL_FRAME,
            false if self.flight.flow() * f64::from(self.helm.warp) < DRIFTING => SLOW_FRAME,
            false => Duration::ZERO,
        }
    }

    /// The bytes in which a frame looks good, at this size and in these colours.
    pub(crate) fn ample_frame(&self) -> f64 {
        ample_frame(self.size().element_product(), self.settings().colors)
    }

    pub(crate) fn window(&self) -> Window {
        self.display.window()
    }

    /// Columns and rows.
    pub(crate) fn size(&self) -> UVec2 {
        self.window().cells()
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.display.settings()
    }

    pub(crate) fn flight(&self) -> &Flight {
        &self.flight
    }
}

#[cfg(test)]
mod tests;
