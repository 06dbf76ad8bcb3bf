//! What the line under the view says: the latest news, and the keys that matter now.

use super::Game;
use super::helm::{Keep, Notice};
use crate::flight::{Event, Flight, Status, TICKS_PER_SECOND, Task, is_low};
use crate::ui::{Dialog, Hint};
use crate::universe::{Address, Kind};

/// Ticks of real time for which news is shown.
const NEWS_TIME: u32 = 4 * TICKS_PER_SECOND;

type Keys = Vec<(&'static str, String)>;

#[derive(Default)]
pub(super) struct News {
    text: String,
    ticks_left: u32,
}

impl News {
    pub(super) fn post(&mut self, text: impl Into<String>) {
        self.post_for(text, NEWS_TIME);
    }

    pub(super) fn post_for(&mut self, text: impl Into<String>, ticks: u32) {
        *self = Self { text: text.into(), ticks_left: ticks };
    }

    /// What there is to show now.
    pub(super) fn fresh(&self) -> Option<&str> {
        (self.ticks_left > 0 && !self.text.is_empty()).then_some(&self.text)
    }

    pub(super) fn age(&mut self) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
    }

    pub(super) fn announce(&mut self, notice: &Notice, flight: &Flight) {
        let name =
            |address: Address| flight.locale().fix(address, 0.0).map_or("", |fix| &fix.body.name);
        self.post(match notice {
            Notice::Event(Event::Arrived(body)) => format!("Arrived at {}", name(*body)),
            Notice::Event(Event::Landed(body)) => format!("Landed on {}", name(*body)),
            Notice::Event(Event::Crashed(_)) => String::new(),
            Notice::Finished(task, goal) => match (task, goal.world()) {
                (Task::Land, Some(world)) => format!("Landed on {}", world.name),
                (Task::Orbit, Some(world)) => format!("In orbit of {}", world.name),
                _ => format!("Arrived at {}", goal.name()),
            },
            Notice::GaveUp(reason) => format!("The autopilot gave up: {reason}"),
        });
    }
}

impl Game {
    pub(super) fn hint(&self) -> Hint {
        let news = self.news.fresh().filter(|_| self.dialog.is_none()).map(str::to_owned);
        let unbound = |keys: &[(&str, &str)]| {
            keys.iter().map(|&(key, action)| (key.into(), action.into())).collect()
        };
        let keys = match (self.dialog, &self.logbook) {
            (Some(Dialog::Logbook), Some(logbook)) => unbound(&logbook.keys()),
            (Some(Dialog::Menu), _) => {
                unbound(&[("Esc", "fly on"), ("arrows", "pick, change"), ("Ctrl-C", "quit")])
            }
            _ => (self.keys_that_matter().into_iter())
                .map(|(keys, action)| (self.legend.spell(keys), action))
                .collect(),
        };
        Hint { prompt: self.prompt().filter(|_| news.is_none()), news, keys }
    }

    /// The next thing to teach a newcomer, unless they are busy.
    fn prompt(&self) -> Option<String> {
        let is_busy = self.dialog.is_some()
            || self.map.is_some()
            || self.is_paused
            || self.helm.autopilot().is_some()
            || !self.flight.assist
            || matches!(self.flight.status(), Status::Crashed(..));
        let logbook = self.logbook.as_ref().filter(|_| !is_busy)?;
        Some(self.legend.fill(logbook.prompt(&self.flight, self.helm.target.as_ref())?))
    }

    fn keys_that_matter(&self) -> Keys {
        let (flight, helm) = (&self.flight, &self.helm);
        let (up, down) = if self.settings().invert_pitch { ("Down", "Up") } else { ("Up", "Down") };
        let and_travel = |first| [keys(first), self.travel()].concat();
        match flight.status() {
            _ if self.dialog.is_some() => keys(&[("Esc", "fly on"), ("Ctrl-C", "quit")]),
            Status::Crashed(..) => keys(&[("Enter", "fly again")]),
            _ if self.map.is_some() => keys(&[
                ("+ -", "zoom"),
                ("arrows", "target"),
                ("c", "go"),
                ("m", "close"),
                ("Enter", "centre"),
            ]),
            _ if self.is_paused => keys(&[("p", "fly on"), ("m", "map"), ("Tab", "target")]),
            _ if self.is_performing() => {
                keys(&[("arrows", "take over"), ("i", "camera"), ("Ctrl-C", "quit")])
            }
            _ if helm.autopilot().is_some() => keys(&[
                ("Space", "stop"),
                ("arrows", "take over"),
                (". ,", "warp"),
                ("i", "camera"),
                ("m", "map"),
            ]),
            _ if helm.warp > 1 => keys(&[(",", "slower"), (".", "faster"), ("m", "map")]),
            Status::Landed(_) if flight.assist => {
                and_travel(&[("w", "lift off"), ("arrows", "look")])
            }
            Status::Landed(_) => and_travel(&[("r", "lift off"), ("z", "assist on")]),
            Status::Flying if helm.keep == Some(Keep::Hover) => {
                keys(&[("f", "sink to land"), ("r", "climb"), ("w s", "speed"), ("h", "hover off")])
            }
            Status::Flying if flight.is_cruising() => {
                and_travel(&[("Space", "stop"), ("w s", "speed"), ("arrows", "steer")])
            }
            Status::Flying if !flight.assist => keys(&[
                ("z", "assist on"),
                ("Space", "brake"),
                ("w x", "burn, cut"),
                ("1 2", "pro, retro"),
                ("m", "map"),
            ]),
            Status::Flying => match (Heading::of(flight), helm.throttle > 0.0) {
                (Heading::AtStar, false) => and_travel(&[("arrows", "look")]),
                (Heading::AtStar, true) => keys(&[("Space", "stop, before you burn")]),
                (Heading::Down, false) => and_travel(&[("w", "descend"), ("arrows", "aim")]),
                (Heading::Down, true) => keys(&[
                    ("Space", "stop"),
                    ("arrows", "aim the landing"),
                    (up, "level out"),
                    ("w s", "speed"),
                ]),
                (Heading::Submerged, true) => keys(&[
                    ("Space", "stop"),
                    (up, "surface"),
                    (down, "to the bed"),
                    ("w s", "speed"),
                ]),
                (Heading::Level, true) => keys(&[
                    ("Space", "stop"),
                    (down, "land"),
                    (up, "climb to space"),
                    ("w s", "speed"),
                ]),
                (Heading::Elsewhere, true) => {
                    and_travel(&[("Space", "stop"), ("arrows", "steer"), ("w s", "speed")])
                }
                (_, false) => and_travel(&[("w", "fly"), ("arrows", "steer")]),
            },
        }
    }

    /// The likeliest thing to ask of the autopilot, and the ways to ask for more.
    fn travel(&self) -> Keys {
        let is_flying = self.flight.status() == Status::Flying;
        let trip = self.helm.target.as_ref().and_then(|target| match target.world() {
            _ if !target.is_reached(&self.flight) => {
                Some(("c", format!("go to {}", target.name())))
            }
            Some(world) if world.is_solid() && is_flying => Some(("l", "land".into())),
            _ => None,
        });
        trip.into_iter()
            .chain(keys(&[("Tab", "target"), ("Enter", "autopilot"), ("m", "map")]))
            .collect()
    }
}

fn keys(keys: &[(&'static str, &str)]) -> Keys {
    keys.iter().map(|&(key, action)| (key, action.to_owned())).collect()
}

/// Where opening the throttle would lead.
enum Heading {
    AtStar,
    Down,
    Level,
    Submerged,
    Elsewhere,
}

impl Heading {
    fn of(flight: &Flight) -> Self {
        /// Radians from the horizon within which the nose counts as level.
        const LEVEL: f64 = 0.26;
        let Some(fix) = flight.nearest() else { return Self::Elsewhere };
        let (ship, pitch) = (&flight.ship, flight.ship.pitch_over(&fix));
        let is_aimed = pitch < -LEVEL
            && (fix.position - ship.position).cross(ship.nose()).length() < fix.body.radius;
        match fix.body.kind {
            _ if flight.is_underwater() => Self::Submerged,
            Kind::Star if is_aimed => Self::AtStar,
            Kind::Star | Kind::GasGiant => Self::Elsewhere,
            _ if is_aimed => Self::Down,
            _ if is_low(ship, &fix) && pitch < LEVEL => Self::Level,
            _ => Self::Elsewhere,
        }
    }
}
