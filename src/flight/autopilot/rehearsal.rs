//! The autopilot's trip, flown ahead of time by a copy of the ship. A flight depends on nothing but
//! its controls, so the path and the time of arrival that this finds are exact.

use super::{Autopilot, Progress};
use crate::flight::{Controls, Flight, Forecast, TICKS_PER_SECOND, Waypoint};

/// Ticks between waypoints, and the most waypoints: a quarter of a second, and ten minutes.
const STRIDE: u32 = TICKS_PER_SECOND / 4;
const LONGEST: usize = 2400;

pub(crate) struct Rehearsal {
    /// `None` once the copy has got there, or flown long enough.
    understudy: Option<(Autopilot, Flight)>,
    forecast: Forecast,
    arrival: Option<f64>,
}

impl Rehearsal {
    pub(crate) fn new(autopilot: &Autopilot, flight: &Flight) -> Self {
        Self {
            understudy: Some((autopilot.clone(), flight.clone())),
            forecast: Forecast { path: vec![Waypoint::of(flight)], impact: None },
            arrival: None,
        }
    }

    /// Flies on by so many waypoints, which spreads the work over frames.
    pub(crate) fn advance(&mut self, waypoints: usize) {
        for _ in 0..waypoints {
            let Some((autopilot, flight)) = &mut self.understudy else { return };
            let mut progress = Progress::Flying(Controls::IDLE);
            for _ in 0..STRIDE {
                progress = autopilot.fly(flight);
                let Progress::Flying(controls) = progress else { break };
                flight.tick(controls);
            }
            self.forecast.path.push(Waypoint::of(flight));
            self.arrival = matches!(progress, Progress::Arrived).then(|| flight.time());
            if !matches!(progress, Progress::Flying(_)) || self.forecast.path.len() > LONGEST {
                self.understudy = None;
            }
        }
    }

    pub(crate) fn forecast(&self) -> &Forecast {
        &self.forecast
    }

    /// The time at which the trip will end, once that is known.
    pub(crate) fn arrival(&self) -> Option<f64> {
        self.arrival
    }
}
