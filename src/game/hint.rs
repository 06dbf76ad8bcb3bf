//! What the line under the view says: the latest news, and the keys that matter now.

use super::pilot::Pilot;
use crate::flight::{Event, Flight, Status, is_low};
use crate::ui::{Dialog, Hint};
use crate::universe::{Address, Kind};

/// Seconds for which news is shown.
const NEWS_TIME: f64 = 4.0;

#[derive(Default)]
pub(super) struct News {
    text: String,
    until: f64,
}

impl News {
    pub(super) fn post(&mut self, text: String, flight: &Flight) {
        *self = Self { text, until: flight.time() + NEWS_TIME };
    }

    pub(super) fn announce(&mut self, event: Event, flight: &Flight) {
        let name =
            |address: Address| flight.locale().fix(address, 0.0).map_or("", |fix| &fix.body.name);
        match event {
            Event::Arrived(body) => self.post(format!("Arrived at {}", name(body)), flight),
            Event::Landed(body) => self.post(format!("Landed on {}", name(body)), flight),
            Event::Crashed(_) => *self = Self::default(),
        }
    }
}

pub(super) fn hint(flight: &Flight, pilot: &Pilot, news: &News, dialog: Option<Dialog>) -> Hint {
    let own = |keys: &[(&'static str, &str)]| {
        keys.iter().map(|&(key, action)| (key, action.to_owned())).collect::<Vec<_>>()
    };
    let away = pilot.target().filter(|target| !target.is_reached(flight));
    let travel = away
        .map(|target| ("c", format!("cruise to {}", target.name())))
        .into_iter()
        .chain(own(&[("Tab", "target")]));
    let and_travel = |keys| own(keys).into_iter().chain(travel.clone()).collect();

    let keys = match flight.status() {
        _ if dialog.is_some() => own(&[("Esc", "fly on"), ("Ctrl-C", "quit")]),
        Status::Crashed(..) => own(&[("Enter", "fly again")]),
        _ if !flight.assist => {
            own(&[("z", "assist on"), ("Space", "brake"), ("w s", "thrust"), ("arrows", "spin")])
        }
        Status::Landed(_) => and_travel(&[("w", "lift off"), ("arrows", "look")]),
        Status::Flying if pilot.is_homing() || flight.is_cruising() => {
            own(&[("c", "stop"), ("w s", "speed"), ("arrows", "steer by hand")])
        }
        Status::Flying => match (Heading::of(flight), pilot.throttle() > 0.0) {
            (Heading::AtStar, false) => and_travel(&[("arrows", "look")]),
            (Heading::AtStar, true) => own(&[("Space", "stop, before you burn")]),
            (Heading::Down, false) => and_travel(&[("w", "descend"), ("arrows", "aim")]),
            (Heading::Down, true) => own(&[
                ("Space", "stop"),
                ("arrows", "aim the landing"),
                ("Up", "level out"),
                ("w s", "speed"),
            ]),
            (Heading::Submerged, true) => own(&[
                ("Space", "stop"),
                ("Up", "surface"),
                ("Down", "to the bed"),
                ("w s", "speed"),
            ]),
            (Heading::Level, true) => own(&[
                ("Space", "stop"),
                ("Down", "land"),
                ("Up", "climb to space"),
                ("w s", "speed"),
            ]),
            (Heading::Elsewhere, true) => {
                and_travel(&[("Space", "stop"), ("arrows", "steer"), ("w s", "speed")])
            }
            (_, false) => and_travel(&[("w", "fly"), ("arrows", "steer")]),
        },
    };
    Hint { news: (flight.time() < news.until && dialog.is_none()).then(|| news.text.clone()), keys }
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
