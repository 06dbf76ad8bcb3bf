//! Samples of a ship's motion, and the curve that joins two of them.

use glam::{DQuat, DVec3};

use super::frame_locator::FrameLocator;
use crate::flight::{Flight, Motion, ReferenceFrame, TICK};

/// The ship at one tick of a track.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// Counted from the start of its chunk.
    pub(super) tick: u8,
    pub(super) flight_ticks: u64,
    pub(super) frame: ReferenceFrame,
    /// Relative to the frame.
    pub(super) motion: Motion,
    pub(super) thrust_fraction: DVec3,
    pub(super) throttle: f64,
}

/// The stretch between two samples, all in the frame of the first.
pub(super) struct Span {
    from: Sample,
    to: Sample,
    /// The rotation from one attitude to the other, as a scaled axis.
    turn: DVec3,
}

impl Sample {
    pub(super) fn of(flight: &Flight, throttle: f64, tick: u8) -> Self {
        let frame =
            ReferenceFrame::around(flight.neighbourhood(), flight.ship.position, flight.time());
        let motion = Motion::of(flight, frame);
        let thrust_fraction = flight.thrust_fraction();
        Self { tick, flight_ticks: flight.ticks(), frame, motion, thrust_fraction, throttle }
    }

    /// The same sample, with its motion relative to another frame.
    pub(super) fn in_frame(&self, frame: ReferenceFrame, locator: &mut FrameLocator) -> Self {
        if frame == self.frame {
            return *self;
        }
        let time = self.flight_ticks as f64 * TICK;
        let [from, to] = [self.frame, frame].map(|each| locator.axes(each, frame.sector, time));
        Self { frame, motion: self.motion.placed_at(&from).relative_to(&to), ..*self }
    }
}

impl Span {
    pub(super) fn new(from: &Sample, to: &Sample, locator: &mut FrameLocator) -> Self {
        let to = to.in_frame(from.frame, locator);
        let turn = from.motion.attitude.inverse() * to.motion.attitude;
        let shorter_turn = if turn.w < 0.0 { -turn } else { turn };
        Self { from: *from, to, turn: shorter_turn.to_scaled_axis() }
    }

    pub(super) fn frame(&self) -> ReferenceFrame {
        self.from.frame
    }

    /// The flight ticks since the first sample, at a tick of the chunk. Whole ticks give whole ones.
    pub(super) fn flown_at(&self, tick: f64) -> f64 {
        let at_whole_tick = |tick: f64| (self.fraction_at(tick) * self.flown()).round();
        let (before, after) = (at_whole_tick(tick.floor()), at_whole_tick(tick.ceil()));
        before + (after - before) * tick.fract()
    }

    /// The motion after so many flight ticks. Position and attitude follow cubic Hermite curves, so
    /// their rates are continuous from one span to the next.
    pub(super) fn motion_after(&self, flown: f64) -> Motion {
        /// A spin that would turn the ship further than this in one span says nothing of its path.
        const MAX_SPUN_RAD: f64 = 2.0;
        let (from, to, seconds) = (&self.from.motion, &self.to.motion, self.flown() * TICK);
        let t = flown / self.flown();
        let (travel, velocity) =
            hermite(to.position - from.position, [from.velocity, to.velocity], seconds, t);
        let spins = match from.spin.length().max(to.spin.length()) * seconds < MAX_SPUN_RAD {
            true => [from.spin, to.spin],
            false => [self.turn / seconds; 2],
        };
        let (turn, spin) = hermite(self.turn, spins, seconds, t);
        let newtonian = |motion: &Motion| motion.ship().velocity;
        Motion {
            position: from.position + travel,
            velocity,
            newtonian_velocity: (from.newtonian_velocity.or(to.newtonian_velocity))
                .map(|_| newtonian(from).lerp(newtonian(to), t)),
            attitude: (from.attitude * DQuat::from_scaled_axis(turn)).normalize(),
            spin,
        }
    }

    /// The thrust fraction and the throttle at a tick of the chunk.
    pub(super) fn controls_at(&self, tick: f64) -> (DVec3, f64) {
        let (Self { from, to, .. }, t) = (self, self.fraction_at(tick));
        (
            from.thrust_fraction.lerp(to.thrust_fraction, t),
            from.throttle + (to.throttle - from.throttle) * t,
        )
    }

    fn flown(&self) -> f64 {
        (self.to.flight_ticks - self.from.flight_ticks) as f64
    }

    fn fraction_at(&self, tick: f64) -> f64 {
        (tick - f64::from(self.from.tick)) / f64::from(self.to.tick - self.from.tick)
    }
}

/// The value and the rate, at fraction `t`, of the cubic that goes from zero to `change` in so many
/// `seconds`, and has these rates at its ends.
fn hermite(change: DVec3, [first, last]: [DVec3; 2], seconds: f64, t: f64) -> (DVec3, DVec3) {
    let rest = 1.0 - t;
    let value =
        change * (t * t * (3.0 - 2.0 * t)) + (first * rest - last * t) * (t * rest * seconds);
    let rate = change * (6.0 * t * rest / seconds)
        + first * (rest * (1.0 - 3.0 * t))
        + last * (t * (3.0 * t - 2.0));
    (value, rate)
}

pub(super) fn stored_attitude(attitude: DQuat) -> [i16; 4] {
    attitude.to_array().map(|part| (part * f64::from(i16::MAX)).round() as i16)
}
