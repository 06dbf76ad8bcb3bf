//! `warp auto`: hurries the autopilot over the stretches where the view hardly changes.

use crate::curve::ease64;
use crate::flight::{Flight, TICK};
use crate::game::helm::Helm;

/// The warp through empty space, and the most on thrusters.
const OPEN_SPACE: f64 = 7.0;
const GLIDING: f64 = 5.0;
/// Seconds in which the warp rises, and falls.
const QUICKENING: f64 = 0.8;
const SLOWING: f64 = 0.25;
/// Warp goes in these steps, so that at 30 frames a second each frame has as many ticks as the last.
const STEP: f64 = 0.25;

#[derive(Default)]
pub(super) struct Tempo {
    /// The warp beyond 1, and the part of a tick that is owed.
    haste: f64,
    owed: f64,
}

impl Tempo {
    /// How many ticks to fly in the next tick of real time.
    pub(super) fn beat(&mut self, flight: &Flight, helm: &mut Helm) -> u32 {
        let wanted = if helm.autopilot().is_some() { dullness(flight) - 1.0 } else { 0.0 };
        self.haste +=
            (wanted - self.haste) * TICK / if wanted > self.haste { QUICKENING } else { SLOWING };
        let warp = (1.0 + (self.haste / STEP).round() * STEP).min(helm.top_warp.into());
        helm.warp = warp.round() as u32;
        let ticks = (self.owed + warp).floor();
        self.owed += warp - ticks;
        ticks as u32
    }
}

/// The warp at which the view would be worth watching.
fn dullness(flight: &Flight) -> f64 {
    /// The sines of a body's angular radius, and the metres from a belt, between which it holds the eye.
    const LOOMING: (f64, f64) = (0.004, 0.02);
    const BELT: (f64, f64) = (0.0, -12e3);
    /// Heights a second: how fast the ground should seem to move.
    const FLOW: f64 = 0.6;
    /// Radians a second of turning between which warp would make the viewer giddy.
    const TURNING: (f64, f64) = (0.1, 0.5);
    let (ship, here) = (&flight.ship, flight.surroundings());
    let Some(fix) = flight.nearest() else { return OPEN_SPACE };
    let inward = fix.position - ship.position;
    let warp = if flight.is_cruising() {
        let is_ahead = inward.dot(ship.nose()) > 0.0;
        let body =
            ease64(LOOMING.0, LOOMING.1, fix.body.radius / inward.length()) * f64::from(is_ahead);
        let belt = here.belt.map_or(0.0, |belt| ease64(BELT.0, BELT.1, belt.gap_to(ship.position)));
        OPEN_SPACE + (1.0 - OPEN_SPACE) * body.max(belt)
    } else {
        let speed = flight.velocity().distance(here.rest_velocity).max(1.0);
        let warp = FLOW * fix.altitude_of(ship.position, flight.time()) / speed;
        if flight.is_underwater() { 1.0 } else { warp.clamp(1.0, GLIDING) }
    };
    warp + (1.0 - warp) * ease64(TURNING.0, TURNING.1, ship.spin.length())
}
