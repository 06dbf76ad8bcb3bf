//! Formation flight. A follower is placed relative to its leader, so the two stay together at any speed or warp.

use glam::{DQuat, DVec3};

use super::PilotId;
use crate::flight::{Motion, Ship, TICK, facing};
use crate::math::smoothstep64;

/// A ship can fall in from this far away, plus the distance that the leader covers in so many seconds.
const RANGE_M: f64 = 2500.0;
const RANGE_S: f64 = 0.3;
/// The fastest that a ship drifts past its leader as it falls in, in m/s.
const MAX_DRIFT: f64 = 150.0;

#[derive(Clone, Copy)]
pub(crate) struct Formation {
    pub(crate) leader: PilotId,
    /// Metres from the leader to the follower.
    pub(crate) offset: DVec3,
    /// The offset's change in each real second.
    pub(crate) drift: DVec3,
}

/// The place of the nth follower, in the leader's axes. They make a V, from which each looks down on the leader, since a ship is a mere line from behind.
pub(crate) fn slot(number: usize) -> DVec3 {
    const FIRST: DVec3 = DVec3::new(6.5, 6.0, 16.0);
    let (row, side) = ((number / 2 + 1) as f64, if number.is_multiple_of(2) { 1.0 } else { -1.0 });
    FIRST * DVec3::new(side, 1.0, 1.0) * row
}

impl Formation {
    /// Returns `None` if the leader is too far away.
    pub(crate) fn fall_in(leader: PilotId, leading: &Motion, ship: &Ship) -> Option<Self> {
        let offset = ship.position - leading.position;
        (offset.length() < RANGE_M + RANGE_S * leading.cruise_velocity().length()).then(|| Self {
            leader,
            offset: offset.clamp_length_max(RANGE_M),
            drift: (ship.velocity - leading.ship().velocity).clamp_length_max(MAX_DRIFT),
        })
    }

    /// Eases towards a slot for one real tick, which is so many `ticks` of flight, and returns the follower's motion.
    pub(crate) fn step(
        &mut self,
        leading: &Motion,
        slot: DVec3,
        attitude: DQuat,
        ticks: u32,
    ) -> Motion {
        /// The rate, per second, of a critically damped spring. It is softer beyond this distance from the slot.
        const CLOSING_RATE: f64 = 2.4;
        const SOFTENING_M: f64 = 100.0;
        /// The rate, per second, at which the follower takes on its attitude.
        const TURNING_RATE: f64 = 4.0;
        /// Between these distances from its slot, it changes from copying the leader to facing it.
        const FACING_M: std::ops::Range<f64> = 15.0..90.0;

        let error = self.offset - leading.attitude * slot;
        let rate = CLOSING_RATE / (1.0 + error.length() / SOFTENING_M).sqrt();
        self.drift -= (error * rate + self.drift * 2.0) * (rate * TICK);
        self.offset += self.drift * TICK;

        let towards = facing((-self.offset).normalize_or(DVec3::X), leading.attitude * DVec3::Y);
        let wanted = leading
            .attitude
            .slerp(towards, smoothstep64(FACING_M.start, FACING_M.end, error.length()));
        let seconds = f64::from(ticks) * TICK;
        let turned = attitude.slerp(wanted, (TURNING_RATE * seconds).min(1.0)).normalize();
        let (turn, drift) = (attitude.inverse() * turned, self.drift / f64::from(ticks));
        Motion {
            position: leading.position + self.offset,
            velocity: leading.velocity + drift,
            newtonian_velocity: leading.newtonian_velocity.map(|velocity| velocity + drift),
            attitude: turned,
            spin: (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis() / seconds,
        }
    }

    pub(crate) fn rotated(self, rotation: DQuat) -> Self {
        Self { offset: rotation * self.offset, drift: rotation * self.drift, ..self }
    }
}
