//! Speeds up the autopilot wherever the view hardly changes: for the script line `warp auto`, and on a player's long legs.

use crate::flight::{Flight, TICK, Task};
use crate::math::smoothstep64;
use crate::sim::{SimCommand, Simulation};

const OPEN_SPACE_WARP: f64 = 7.0;
const MAX_WARP_ON_THRUSTERS: f64 = 5.0;
/// The time constants with which the warp follows its target.
const RISE_SECONDS: f64 = 0.8;
const FALL_SECONDS: f64 = 0.25;
/// The warp is a multiple of this, so that at 30 frames a second every frame has a whole number of ticks.
const WARP_STEP: f64 = 0.25;

#[derive(Default)]
pub(crate) struct AutoWarp {
    /// The smoothed warp, less 1.
    extra_warp: f64,
    /// The fraction of a tick that is carried over to the next real tick.
    carried_ticks: f64,
    /// The share by which it outruns its usual pace.
    extra_haste: f64,
    /// The warp that it last set.
    last_warp: u32,
}

impl AutoWarp {
    /// One that goes so many times as fast as usual.
    pub(super) fn hastened(times: f64) -> Self {
        Self { extra_haste: times - 1.0, ..Self::default() }
    }

    /// How many flight ticks to fly in the next real tick.
    pub(super) fn ticks_to_fly(&mut self, sim: &mut Simulation) -> u32 {
        self.ticks(true, sim)
    }

    /// The same, for hurrying only while the drive is far from the goal, or the ship is gliding to a sight. Once the pilot has set a warp of their own, it is `None`
    /// for as long as that lasts.
    pub(crate) fn ticks_on_a_long_leg(&mut self, sim: &mut Simulation) -> Option<u32> {
        const LONG_M: f64 = 1e6;
        let (flight, helm) = (sim.flight(), sim.helm());
        let is_long = helm.autopilot().is_some_and(|autopilot| match flight.is_cruising() {
            true => autopilot.goal().range(flight) > LONG_M,
            false => autopilot.task() == Task::Go && autopilot.goal().is_grounded(),
        });
        if helm.autopilot().is_none() || helm.warp != self.last_warp.max(1) {
            *self = Self::default();
            return None;
        }
        Some(self.ticks(is_long, sim))
    }

    fn ticks(&mut self, may_hurry: bool, sim: &mut Simulation) -> u32 {
        let helm = sim.helm();
        let range = helm
            .autopilot()
            .filter(|_| may_hurry)
            .map(|autopilot| autopilot.goal().range(sim.flight()));
        let wanted = range
            .map_or(0.0, |range| target_warp(sim.flight(), range) * (1.0 + self.extra_haste) - 1.0);
        let time_constant = if wanted > self.extra_warp { RISE_SECONDS } else { FALL_SECONDS };
        self.extra_warp += (wanted - self.extra_warp) * TICK / time_constant;
        let warp =
            (1.0 + (self.extra_warp / WARP_STEP).round() * WARP_STEP).min(helm.max_warp.into());
        self.last_warp = warp.round() as u32;
        sim.apply(SimCommand::SetWarp(self.last_warp));
        let ticks = (self.carried_ticks + warp).floor();
        self.carried_ticks += warp - ticks;
        ticks as u32
    }
}

/// The warp at which the view changes fast enough to be worth watching, so many metres from the goal.
fn target_warp(flight: &Flight, range_m: f64) -> f64 {
    /// The warp falls to 1 as the sine of the angular radius of a body ahead grows between these.
    const BODY_NOTICED: f64 = 0.004;
    const BODY_PROMINENT: f64 = 0.02;
    /// The warp falls to 1 as the ship goes this far into a belt, unless it still has a long way to go in it.
    const BELT_DEPTH_M: f64 = 12e3;
    const LONG_WAY_M: std::ops::Range<f64> = 15e3..40e3;
    /// On thrusters, the ship should seem to cover this share of its altitude each second.
    const ALTITUDES_PER_SECOND: f64 = 0.6;
    /// The warp falls to 1 as the rate of turn, in radians a second, grows between these.
    const SLOW_TURN: f64 = 0.1;
    const FAST_TURN: f64 = 0.5;
    let (ship, here) = (&flight.ship, flight.surroundings());
    let Some(nearest) = flight.nearest() else { return OPEN_SPACE_WARP };
    let inward = nearest.position - ship.position;
    let warp = if flight.is_cruising() {
        let is_ahead = inward.dot(ship.nose()) > 0.0;
        let size = nearest.body.radius / inward.length();
        let body = smoothstep64(BODY_NOTICED, BODY_PROMINENT, size) * f64::from(is_ahead);
        let belt = here
            .belt
            .map_or(0.0, |belt| smoothstep64(0.0, -BELT_DEPTH_M, belt.gap_to(ship.position)));
        OPEN_SPACE_WARP
            + (1.0 - OPEN_SPACE_WARP)
                * body.max(belt * smoothstep64(LONG_WAY_M.end, LONG_WAY_M.start, range_m))
    } else {
        let speed = flight.speed().max(1.0);
        let warp = ALTITUDES_PER_SECOND * nearest.altitude_of(ship.position, flight.time()) / speed;
        if flight.is_underwater() { 1.0 } else { warp.clamp(1.0, MAX_WARP_ON_THRUSTERS) }
    };
    warp + (1.0 - warp) * smoothstep64(SLOW_TURN, FAST_TURN, ship.spin.length())
}
