//! Another pilot's ship: its last known state, and from that, where it is now by our own clock.

use std::cell::RefCell;

use glam::{DQuat, DVec3};

use crate::flight::{
    Assist, Condition, Flight, FrameAxes, Motion, Propulsion, ReferenceFrame, TICK,
};
use crate::sim::Simulation;
use crate::universe::Neighbourhood;

/// A ship whose game has told nothing for this long stands still.
const MAX_RECKONING_S: f64 = 0.5;
/// Two ships within this distance in some frame are together, and are seen in that frame.
const TOGETHER_M: f64 = 3e3;
/// A ship this near to a station looks for others around that station first.
const STATION_RANGE_M: f64 = 1e3;

#[derive(Clone, Copy)]
pub(crate) struct ShipState {
    pub(crate) frame: ReferenceFrame,
    /// This and the acceleration are relative to the frame.
    motion: Motion,
    acceleration: DVec3,
    flight_ticks: u64,
    /// When all this was true.
    pub(crate) server_time: f64,
    /// Flight ticks in each real tick. It is zero while the flight is stopped.
    pub(crate) warp: u32,
    pub(crate) condition: Condition,
    pub(crate) is_cruising: bool,
    pub(crate) throttle: f64,
    assist: Assist,
    thrust_fraction: DVec3,
    wrecked_at: Option<u64>,
}

/// A flight from which other ships are looked at, at one moment.
pub(crate) struct Viewer<'a> {
    flight: &'a Flight,
    /// The flight time at which frames are located.
    time: f64,
    server_time: f64,
    frame: ReferenceFrame,
    station: Option<ReferenceFrame>,
    /// The frames that have been located at `time`. Many ships share each.
    located: RefCell<Vec<(ReferenceFrame, FrameAxes)>>,
}

impl<'a> Viewer<'a> {
    pub(crate) fn new(flight: &'a Flight, server_time: f64) -> Self {
        let (frame, station) = (
            ReferenceFrame::shared(flight),
            ReferenceFrame::of_station_within(STATION_RANGE_M, flight),
        );
        Self {
            flight,
            time: flight.time(),
            server_time,
            frame,
            station,
            located: RefCell::default(),
        }
    }

    /// The same viewer, once its clock has run for so many more ticks.
    pub(crate) fn after(self, ticks: u32) -> Self {
        Self { time: self.time + f64::from(ticks) * TICK, located: RefCell::default(), ..self }
    }

    fn axes_of(&self, frame: ReferenceFrame) -> FrameAxes {
        let mut located = self.located.borrow_mut();
        if let Some(&(_, axes)) = located.iter().find(|(other, _)| *other == frame) {
            return axes;
        }
        let axes = frame.axes(self.flight.neighbourhood(), self.time);
        located.push((frame, axes));
        axes
    }
}

impl ShipState {
    /// `previous` gives the acceleration, so it must not be from before a jump.
    pub(crate) fn of(
        sim: &Simulation,
        is_running: bool,
        server_time: f64,
        previous: Option<&Self>,
    ) -> Self {
        let (flight, state) = (sim.flight(), Self::at_rest(sim.flight()));
        let acceleration = previous
            .filter(|old| (old.frame, old.condition) == (state.frame, state.condition))
            .map_or(DVec3::ZERO, |old| match state.flight_ticks.saturating_sub(old.flight_ticks) {
                0 => old.acceleration,
                ticks => (state.motion.velocity - old.motion.velocity) / (ticks as f64 * TICK),
            });
        Self {
            acceleration,
            server_time,
            warp: if is_running { sim.helm().warp } else { 0 },
            is_cruising: flight.is_cruising(),
            throttle: sim.helm().throttle,
            thrust_fraction: flight.thrust_fraction(),
            ..state
        }
    }

    /// The ship with its clock stopped and its engines off.
    pub(crate) fn at_rest(flight: &Flight) -> Self {
        let frame = ReferenceFrame::shared(flight);
        Self {
            frame,
            motion: Motion::of(flight, frame),
            acceleration: DVec3::ZERO,
            flight_ticks: flight.ticks(),
            server_time: 0.0,
            warp: 0,
            condition: flight.condition(),
            is_cruising: false,
            throttle: 0.0,
            assist: flight.assist,
            thrust_fraction: DVec3::ZERO,
            wrecked_at: flight.wrecked_at(),
        }
    }

    /// Metres from the origin of its frame, in the frame's axes.
    pub(crate) fn position(&self) -> DVec3 {
        self.motion.position
    }

    /// The flight as its pilot's instruments have it. Reckoning would spoil an orbit under warp, or stop it in a pause, so then there is none.
    pub(crate) fn flight_as_flown(
        &self,
        server_time: f64,
        neighbourhood: &Neighbourhood,
    ) -> Flight {
        let server_time = if self.warp == 1 { server_time } else { self.server_time };
        Self { warp: 1, ..*self }.flight_at(server_time, neighbourhood)
    }

    /// A cheap stand-in for the distance to a position in any frame, which is good enough to pick the nearest of many ships.
    pub(crate) fn rough_range(&self, frame: ReferenceFrame, position: DVec3) -> f64 {
        const AT_THE_WORLD_M: f64 = 1e6;
        const IN_THE_SYSTEM_M: f64 = 1e9;
        match frame {
            _ if frame == self.frame => position.distance(self.position()),
            _ if frame.is_near(&self.frame) => AT_THE_WORLD_M,
            _ => IN_THE_SYSTEM_M + frame.sector.metres_to(self.frame.sector).length(),
        }
    }

    pub(crate) fn is_running_at(&self, server_time: f64) -> bool {
        self.warp > 0 && server_time - self.server_time < MAX_RECKONING_S
    }

    /// The ship's own clock.
    pub(crate) fn ticks_at(&self, server_time: f64) -> u64 {
        self.flight_ticks.saturating_add_signed((self.flown_by(server_time) / TICK).round() as i64)
    }

    /// The ship in the viewer's coordinates. Worlds and stations stand differently by the two clocks, so the ship
    /// keeps its place in a frame that both are near.
    pub(crate) fn seen_by(&self, viewer: &Viewer) -> Motion {
        let (neighbourhood, motion) =
            (viewer.flight.neighbourhood(), self.motion_at(viewer.server_time));
        let own_time = self.flight_ticks as f64 * TICK + self.flown_by(viewer.server_time);
        let in_own_frame = motion.placed_at(&viewer.axes_of(self.frame));
        let through = |frame: ReferenceFrame| match frame == self.frame {
            true => in_own_frame,
            false => motion
                .placed_at(&self.frame.axes(neighbourhood, own_time))
                .relative_to(&frame.axes(neighbourhood, own_time))
                .placed_at(&viewer.axes_of(frame)),
        };
        let frames = viewer
            .station
            .into_iter()
            .chain([self.frame, viewer.frame])
            .filter(|frame| frame.sector == self.frame.sector);
        frames
            .map(through)
            .find(|seen| seen.position.distance(viewer.flight.ship.position) < TOGETHER_M)
            .unwrap_or(in_own_frame)
    }

    /// The ship at a flight time, in a neighbourhood that has the sector of its frame.
    pub(crate) fn placed_in(
        &self,
        neighbourhood: &Neighbourhood,
        time: f64,
        server_time: f64,
    ) -> Motion {
        self.motion_at(server_time).placed_at(&self.frame.axes(neighbourhood, time))
    }

    /// The ship's own flight, by its own clock. Any neighbourhood of the universe will do, and a near one saves work.
    pub(crate) fn flight_at(&self, server_time: f64, neighbourhood: &Neighbourhood) -> Flight {
        let is_loaded = neighbourhood.system_in(self.frame.sector).is_some()
            || neighbourhood.sector() == self.frame.sector;
        let neighbourhood = if is_loaded {
            neighbourhood.clone()
        } else {
            neighbourhood.moved_to(self.frame.sector)
        };
        let ticks = self.ticks_at(server_time);
        let motion = self.placed_in(&neighbourhood, ticks as f64 * TICK, server_time);
        self.flight_with(&motion, neighbourhood, ticks, server_time)
    }

    /// A flight that draws this ship with that motion, at that tick of any clock.
    pub(crate) fn flight_with(
        &self,
        motion: &Motion,
        neighbourhood: Neighbourhood,
        ticks: u64,
        server_time: f64,
    ) -> Flight {
        let wrecked_at = self
            .wrecked_at
            .map(|tick| ticks.saturating_sub(self.ticks_at(server_time).saturating_sub(tick)));
        Flight::recorded(
            neighbourhood,
            motion.ship(),
            ticks,
            self.condition,
            self.propulsion(motion),
        )
        .with_wreck_time(wrecked_at)
    }

    pub(crate) fn propulsion(&self, motion: &Motion) -> Propulsion {
        let Self { assist, is_cruising, thrust_fraction, .. } = *self;
        Propulsion {
            assist,
            is_cruising,
            cruise_velocity: motion.cruise_velocity(),
            thrust_fraction,
        }
    }

    /// The real seconds over which the state is carried forward. A viewer who is behind carries it back.
    pub(crate) fn age_at(&self, server_time: f64) -> f64 {
        (server_time - self.server_time).clamp(-MAX_RECKONING_S, MAX_RECKONING_S)
    }

    /// The seconds of flight since the state was true.
    fn flown_by(&self, server_time: f64) -> f64 {
        self.age_at(server_time) * f64::from(self.warp)
    }

    /// Dead reckoning, with a constant acceleration and spin.
    fn motion_at(&self, server_time: f64) -> Motion {
        let (Self { motion, acceleration, .. }, seconds) = (*self, self.flown_by(server_time));
        let position =
            motion.position + (motion.velocity + acceleration * (seconds / 2.0)) * seconds;
        let attitude =
            (motion.attitude * DQuat::from_scaled_axis(motion.spin * seconds)).normalize();
        match self.is_running_at(server_time) {
            true => Motion {
                position,
                attitude,
                velocity: motion.velocity + acceleration * seconds,
                ..motion
            },
            false => Motion {
                position,
                attitude,
                velocity: DVec3::ZERO,
                newtonian_velocity: None,
                spin: DVec3::ZERO,
            },
        }
    }
}
