//! What the line under the view says: the latest news, and the keys that matter now.

use super::pilot::Pilot;
use crate::flight::{Event, Flight, Status, is_low};
use crate::ui::{Dialog, Hint};
use crate::universe::Address;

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
    let key = |key, action: &str| (key, action.to_owned());
    let near_ground =
        flight.nearest().is_some_and(|fix| fix.body.is_solid() && is_low(&flight.ship, &fix));
    let away = pilot.target().filter(|target| !target.is_reached(flight));
    let travel = || {
        away.map(|target| key("c", &format!("cruise to {}", target.name())))
            .into_iter()
            .chain([key("Tab", "target")])
    };

    let keys = match flight.status() {
        _ if dialog.is_some() => vec![key("Esc", "fly on"), key("Ctrl-C", "quit")],
        Status::Crashed(..) => vec![key("Enter", "fly again")],
        Status::Landed(_) => {
            [key("w", "lift off"), key("arrows", "look")].into_iter().chain(travel()).collect()
        }
        Status::Flying if pilot.is_homing() || flight.is_cruising() => {
            vec![
                key("c", "stop"),
                key("w s", "speed"),
                key("arrows", "steer by hand"),
                key("Tab", "target"),
            ]
        }
        Status::Flying if near_ground && pilot.throttle() > 0.0 => {
            vec![
                key("arrows", "nose down to land, level to skim"),
                key("w s", "speed"),
                key("Space", "stop"),
            ]
        }
        Status::Flying if pilot.throttle() > 0.0 => {
            [key("arrows", "steer"), key("w s", "speed"), key("Space", "stop")]
                .into_iter()
                .chain(travel())
                .collect()
        }
        Status::Flying => {
            [key("w", "fly"), key("arrows", "steer")].into_iter().chain(travel()).collect()
        }
    };
    Hint { news: (flight.time() < news.until && dialog.is_none()).then(|| news.text.clone()), keys }
}
