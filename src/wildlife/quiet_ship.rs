//! Where and when a ship kept still near the ground, which is what animals grow curious about.

use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use crate::flight::{Flight, Status};
use crate::math::smoothstep;
use crate::universe::Address;

/// Once the ship has moved, animals take this long to go back to their groups.
const LEAVING_S: f32 = 8.0;

/// Tracks store these fields by their order. Times are the flight's, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct QuietShip {
    pub(crate) world: Address,
    /// In metres and the world's axes.
    spot: Vec3,
    since: f64,
    /// When the ship moved again, if it has.
    until: Option<f64>,
}

impl QuietShip {
    /// Brings the record of a flight up to date. A new stay is not noticed until the animals have got over the last.
    pub(crate) fn updated(last: Option<Self>, flight: &Flight) -> Option<Self> {
        const MAX_DRIFT_M: f32 = 4.0;
        let (now, time) = (Self::of(flight), flight.time());
        let Some(last) = last else { return now };
        match (last.until, now) {
            (Some(until), _) => {
                (0.0..f64::from(LEAVING_S)).contains(&(time - until)).then_some(last)
            }
            (None, Some(now))
                if now.world == last.world && now.spot.distance(last.spot) < MAX_DRIFT_M =>
            {
                Some(last)
            }
            (None, _) => Some(Self { until: Some(time), ..last }),
        }
    }

    fn of(flight: &Flight) -> Option<Self> {
        if !flight.is_still() || !flight.is_low() || matches!(flight.status(), Status::Crashed(..))
        {
            return None;
        }
        let (world, since) = (flight.surroundings().reference?, flight.time());
        let spot = world.to_local(flight.ship.position, since).as_vec3();
        Some(Self { world: world.body.address, spot, since, until: None })
    }

    pub(super) fn spot(&self) -> Vec3A {
        self.spot.into()
    }

    /// For how long the ship kept still.
    pub(super) fn quiet_s(&self, time: f64) -> f32 {
        (self.until.unwrap_or(time) - self.since) as f32
    }

    /// Rises smoothly from 0 to 1 in the first so many seconds, and falls back once the ship has moved.
    pub(super) fn trust(&self, time: f64, rise_s: f32) -> f32 {
        smoothstep(0.0, rise_s, self.quiet_s(time))
            * smoothstep(LEAVING_S, 0.0, self.moving_s(time))
    }

    /// Rises from 0 to 1 as soon as the ship moves.
    pub(super) fn alarm(&self, time: f64) -> f32 {
        smoothstep(0.0, 1.0, self.moving_s(time))
    }

    fn moving_s(&self, time: f64) -> f32 {
        self.until.map_or(0.0, |until| (time - until) as f32)
    }

    pub(crate) fn is_plausible(&self) -> bool {
        self.spot.length() < 1e6
            && self.until.into_iter().chain([self.since]).all(|time| time.abs() < 1e18)
    }
}
