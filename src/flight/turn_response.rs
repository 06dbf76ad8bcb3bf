//! How an assisted ship answers its stick, for whatever must work out the stick from the turn that it wants.

use glam::{DVec2, DVec3};

use super::{Flight, is_low, sport, turn_assist};

/// Each pair is pitch up and yaw left.
#[derive(Clone, Copy)]
pub(crate) struct TurnResponse {
    /// The rates of turn at full stick, in radians a second.
    pub(crate) full_rates: DVec2,
    /// The time constant with which the rate follows the stick.
    pub(crate) lag_s: f64,
}

impl Flight {
    pub(crate) fn turn_response(&self) -> TurnResponse {
        if self.is_in_sport_flight() {
            TurnResponse { full_rates: sport::TURN_RATE.truncate(), lag_s: sport::TURN_LAG_S }
        } else {
            TurnResponse { full_rates: turn_assist::TURN_RATE.truncate(), lag_s: 0.0 }
        }
    }

    /// The pitch and the yaw that bring the nose to a direction, in radians. A low ship yaws about the vertical, however
    /// it banks.
    pub(crate) fn turn_to(&self, way: DVec3) -> DVec2 {
        /// A ship is upright while the cosine of its roof's tilt is above this.
        const UPRIGHT: f64 = 0.3;
        let (ship, way) = (&self.ship, way.normalize_or(self.ship.nose()));
        let world = self.surroundings().reference.filter(|world| is_low(ship, world));
        let up = world.map(|world| (ship.position - world.position).normalize());
        if let Some(up) = up.filter(|up| up.dot(ship.attitude * DVec3::Y) > UPRIGHT) {
            let level = ship.levelled(up).inverse() * way;
            let elevation = |way: DVec3| libm::asin(way.dot(up).clamp(-1.0, 1.0));
            return DVec2::new(
                elevation(way) - elevation(ship.nose()),
                libm::atan2(-level.x, -level.z),
            );
        }
        let local = ship.attitude.inverse() * way;
        DVec2::new(local.y, -local.x).normalize_or(DVec2::Y)
            * libm::atan2(local.truncate().length(), -local.z)
    }
}
