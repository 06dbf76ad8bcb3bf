//! Finds when the sun will next stand at some height over the ship.

use crate::flight::{Flight, TICK, TICKS_PER_SECOND};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeOfDay {
    Dawn,
    Noon,
    Dusk,
    Night,
}

impl TimeOfDay {
    /// The flight tick at which it next is that time on the ground under the ship, or as nearly as it ever is there. There is none
    /// unless the ship is low over a world with a sun.
    pub(crate) fn next(self, flight: &Flight) -> Option<u64> {
        /// The search lasts longer than any day.
        const STEP_TICKS: u64 = 4 * TICKS_PER_SECOND as u64;
        const STEPS: u64 = 1200;
        /// These three are sines of the sun's elevation.
        const JUST_UP: f64 = 0.06;
        const TOLERANCE: f64 = 0.02;
        const DARK: f64 = -0.4;
        let world = flight
            .surroundings()
            .reference
            .filter(|world| flight.is_low() && world.body.orbit.is_some())?;
        let (address, up) =
            (world.body.address, world.to_local(flight.ship.position, flight.time()).normalize());
        let star = flight.neighbourhood().system_in(address.sector)?.centre;
        let height = |tick: u64| {
            let time = tick as f64 * TICK;
            let world = flight.neighbourhood().body_state(address, time);
            world.map_or(0.0, |world| up.dot(world.to_local(star, time).normalize()))
        };
        let miss = |tick: u64| {
            let (now, later) = (height(tick), height(tick + STEP_TICKS));
            let low_sun = |is_right_way: bool| {
                (now - JUST_UP).abs().max(TOLERANCE) + f64::from(!is_right_way)
            };
            match self {
                Self::Dawn => low_sun(later > now),
                Self::Dusk => low_sun(later < now),
                Self::Noon => -now,
                Self::Night => now.max(DARK),
            }
        };
        let ticks = (0..STEPS).map(|step| flight.ticks() + step * STEP_TICKS);
        ticks
            .map(|tick| (miss(tick), tick))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, tick)| tick)
    }
}
