//! A visitor's game, one turn at a time: the input so far, the flight up to now, and a frame.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use super::allowance::Allowance;
use super::door::Event;
use super::flight::Ending;
use super::modes;
use crate::game::{
    Career, Dossier, Errand, Game, Name, Output, Place, Preferences, Request, Setting, Settings,
    TOUR, Window,
};
use crate::host::clerk::Desk;
use crate::host::cli::ServerLimits;
use crate::host::environment;
use crate::host::session::Session;
use crate::term::{ColorDepth, Decoder, Input, Limits};
use crate::ui::Peer;

/// After this much of a turn, the rest of the input waits for the next.
const LONGEST_TURN: Duration = Duration::from_millis(20);
/// The most inputs that may be waiting so.
const BACKLOG: usize = 1 << 15;
/// The shortest wait between turns, and the longest that input waits for one.
const REST: Duration = Duration::from_millis(2);
const DOZE: Duration = Duration::from_millis(45);

/// What the command after `ssh HOST` asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Itinerary {
    Resume,
    Tour,
    Visit(Place),
}

pub(super) struct Start {
    pub(super) itinerary: Itinerary,
    pub(super) seed: u64,
    pub(super) call_sign: Name,
    pub(super) variables: HashMap<&'static str, String>,
    pub(super) window: Window,
    pub(super) desk: Desk,
    pub(super) dossier: Dossier,
    pub(super) limits: ServerLimits,
}

pub(super) struct Player {
    pub(super) next_turn: Instant,
    session: Session,
    call_sign: Name,
    limits: ServerLimits,
    /// What the terminal suggests, and the text of what the pilot has chosen instead.
    usual: Settings,
    chosen: String,
    /// Any that are left when the game ends are dropped only after it has been saved.
    events: VecDeque<Event>,
    decoder: Decoder,
    /// Each with the time at which it came, from the start of the session.
    inputs: VecDeque<(Input, Duration)>,
    last_key: Duration,
    /// In seconds of a core.
    processor: Allowance,
    has_mouse: bool,
}

impl Itinerary {
    pub(super) fn new(command: &str) -> Result<Self, Ending> {
        const LONGEST: usize = 200;
        match &command.trim().to_lowercase()[..] {
            "" => Ok(Self::Resume),
            "tour" => Ok(Self::Tour),
            place if place.len() > LONGEST => {
                Err(Ending::Place("that is too long to be a place".into()))
            }
            place => (place.parse().map(Self::Visit)).map_err(|error| {
                Ending::Place(format!("{error}. This server takes only `tour` or a place"))
            }),
        }
    }

    pub(super) fn seed(self, usual: u64) -> u64 {
        if let Self::Visit(place) = self { place.seed(usual) } else { usual }
    }
}

impl Player {
    pub(super) fn new(start: Start) -> Result<Self, Ending> {
        let Start { itinerary, seed, call_sign, mut variables, window, desk, dossier, limits } =
            start;
        // Many clients send no locale, and nearly all of those have UTF-8.
        variables.entry("LANG").or_insert("C.UTF-8".into());
        let variable = |name: &str| variables.get(name).cloned().unwrap_or_default();
        let (usual, chosen) = (environment::settings(variable), dossier.settings.clone());
        let settings =
            Preferences::read(&chosen, usual).map_or(usual, |preferences| preferences.settings);

        let window = window.within(limits.max_size);
        let is_new = dossier.save.is_none() && chosen.is_empty();
        let at = if let Itinerary::Visit(place) = itinerary { Some(place) } else { None };
        let game = match itinerary {
            Itinerary::Tour => TOUR
                .parse()
                .and_then(|tour| Game::performing(tour, (seed, Place::default()), settings, window))
                .map_err(|error| error.to_string()),
            _ => Game::resume(Career { seed, at, dossier, is_shared: true }, settings, window)
                .map_err(|error| error.to_string()),
        };
        let mut game = game.map_err(Ending::Place)?;
        game.limit_warp(limits.max_warp);
        if is_new && settings.colors == ColorDepth::Extended {
            // SSH does not say whether a terminal has more, and most do.
            game.tell("Welcome. Press k to try truecolour");
        }
        let link = Limits {
            frames_a_second: limits.fps,
            cap: None,
            receipts: environment::receipts(variable),
        };
        Ok(Self {
            next_turn: Instant::now(),
            session: Session::new(game, Some(desk), link),
            call_sign,
            limits,
            usual,
            chosen,
            events: VecDeque::new(),
            decoder: Decoder::default(),
            inputs: VecDeque::new(),
            last_key: Duration::ZERO,
            processor: Allowance::new(f64::from(limits.max_cpu) / 100.0, Duration::from_secs(1)),
            has_mouse: false,
        })
    }

    pub(super) fn take_in(&mut self, events: impl Iterator<Item = Event>) {
        self.events.extend(events);
    }

    /// Tells where the ship is, and gives the seed.
    pub(super) fn report(&self, tell: impl FnOnce(u64, Peer)) -> u64 {
        let flight = self.session.game.flight();
        let seed = flight.locale().universe().seed();
        tell(seed, Peer::new(self.call_sign.as_str(), flight));
        seed
    }

    pub(super) fn meet(&mut self, peers: impl FnOnce() -> Vec<Peer>) {
        self.session.game.meet(peers);
    }

    /// The bytes to send, which are none unless there is room for them.
    pub(super) fn turn(&mut self, has_room: bool) -> Result<Vec<u8>, Ending> {
        let began = Instant::now();
        while let Some(event) = self.events.pop_front() {
            self.handle(event)?;
        }
        self.decode(&[], began);
        self.obey(began)?;
        self.session.fly_until(began - self.session.began);
        self.correspond();

        let (mut bytes, next_frame) = if has_room {
            self.session.frame()
        } else {
            (Vec::new(), self.session.began.elapsed() + DOZE)
        };
        if has_room && self.has_mouse != self.session.game.wants_mouse() {
            self.has_mouse ^= true;
            bytes.extend(modes::mouse(self.has_mouse));
        }
        let now = Instant::now();
        let rest = self.processor.spend((now - began).as_secs_f64(), now).max(REST);
        self.next_turn = (self.session.began + next_frame).min(now + DOZE).max(now + rest);
        Ok(bytes)
    }

    pub(super) fn leave(mut self, ending: Ending) -> Ending {
        self.session.game.save();
        self.correspond();
        ending
    }

    fn handle(&mut self, event: Event) -> Result<(), Ending> {
        match event {
            Event::Bytes(bytes, at) => self.decode(&bytes, at),
            Event::Resized(window) => self.session.resize(window.within(self.limits.max_size)),
            Event::Flood => return Err(Ending::Flood),
            Event::Closed => return Err(Ending::Gone),
            Event::HandOver(seed, _until_saved) => {
                self.session.game.hand_over(seed);
                self.correspond();
            }
        }
        Ok(())
    }

    fn decode(&mut self, bytes: &[u8], at: Instant) {
        let at = at.saturating_duration_since(self.session.began);
        self.inputs.extend(self.decoder.feed(bytes, at).into_iter().map(|input| (input, at)));
    }

    /// Each input takes effect at the time when it came, so a hold is as even as it is at home.
    fn obey(&mut self, began: Instant) -> Result<(), Ending> {
        while let Some((input, at)) =
            (began.elapsed() < LONGEST_TURN).then(|| self.inputs.pop_front()).flatten()
        {
            if matches!(input, Input::Key(..) | Input::Mouse(..)) {
                self.last_key = at;
            }
            self.session.fly_until(at);
            match self.session.input(input, at) {
                Some(Request::Quit) => return Err(Ending::Quit),
                Some(Request::Suspend) => self.session.game.tell("Enter, ~ and Ctrl-Z suspend ssh"),
                Some(Request::Record) => {
                    self.session.game.tell("To record here, run ssh inside asciinema")
                }
                Some(Request::Photo) => {
                    self.session.game.tell("No photos on a server: take a share code home")
                }
                None => {}
            }
        }
        match self.limits.idle_time {
            _ if self.inputs.len() > BACKLOG => Err(Ending::Flood),
            idle if self.session.began + self.last_key + idle < began => {
                Err(Ending::Idle(idle.as_secs()))
            }
            _ => Ok(()),
        }
    }

    fn correspond(&mut self) {
        let (outputs, settings) = (self.session.correspond(), *self.session.game.settings());
        let chosen =
            |output| if let Output::Chosen(setting) = output { Some(setting) } else { None };
        let rewrite = |text: String, setting: Setting| {
            Preferences::rewrite(&text, setting, &settings, &self.usual).unwrap_or_default()
        };
        let text = outputs.into_iter().filter_map(chosen).fold(self.chosen.clone(), rewrite);
        if let Some(desk) = self.session.desk.as_ref().filter(|_| text != self.chosen) {
            desk.send(Errand::Prefer(text.clone()));
            self.chosen = text;
        }
    }
}
