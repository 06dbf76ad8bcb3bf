//! Predicts the autopilot's trip by flying a copy of the ship ahead of time. A flight depends only
//! on its controls, so the predicted path and time of arrival are exact.

use super::{Autopilot, AutopilotProgress};
use crate::flight::{Controls, Flight, Forecast, TICKS_PER_SECOND, Waypoint};

const TICKS_PER_WAYPOINT: u32 = TICKS_PER_SECOND / 4;
/// This many waypoints cover ten minutes of flight.
const MAX_WAYPOINTS: usize = 2400;

pub(crate) struct TripPrediction {
    /// The autopilot and ship that fly ahead. This is `None` once the trip has ended or reached
    /// [`MAX_WAYPOINTS`].
    copy: Option<(Autopilot, Flight)>,
    forecast: Forecast,
    arrival: Option<f64>,
}

impl TripPrediction {
    pub(crate) fn new(autopilot: &Autopilot, flight: &Flight) -> Self {
        Self {
            copy: Some((autopilot.clone(), flight.clone())),
            forecast: Forecast { path: vec![Waypoint::of(flight)], impact: None },
            arrival: None,
        }
    }

    /// Extends the prediction by up to this many waypoints, so that callers can spread the work
    /// over frames.
    pub(crate) fn advance(&mut self, waypoints: usize) {
        for _ in 0..waypoints {
            let Some((autopilot, flight)) = &mut self.copy else { return };
            let mut progress = AutopilotProgress::Flying(Controls::IDLE);
            for _ in 0..TICKS_PER_WAYPOINT {
                progress = autopilot.fly(flight);
                let AutopilotProgress::Flying(controls) = progress else { break };
                flight.tick(controls);
            }
            self.forecast.path.push(Waypoint::of(flight));
            self.arrival = matches!(progress, AutopilotProgress::Arrived).then(|| flight.time());
            if !matches!(progress, AutopilotProgress::Flying(_))
                || self.forecast.path.len() > MAX_WAYPOINTS
            {
                self.copy = None;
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
