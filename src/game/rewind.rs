//! Takes the flight back ten seconds, or to before the last burn.

use std::collections::VecDeque;

use super::Game;
use crate::flight::{Status, TICKS_PER_SECOND, Task};
use crate::sim::{SavedFlight, SimCommand, Simulation};

/// How far one rewind goes, and how far repeated ones can, in seconds of play. Warp makes a second of play longer.
pub(super) const REWIND_SECONDS: usize = 10;
const MAX_SECONDS: usize = 120;
const SNAPSHOTS_PER_SECOND: usize = 2;
/// A crash is watched for this long before it is rewound.
const CRASH_SECONDS: f64 = 5.0;

/// The flight's recent past.
#[derive(Default)]
pub(super) struct History {
    /// The oldest comes first. None is of a wreck.
    snapshots: VecDeque<SavedFlight>,
    /// The flight shortly before the planned burn.
    before_plan: Option<SavedFlight>,
    /// The same for the last burn that was made, until the ship goes on to something else.
    before_burn: Option<SavedFlight>,
    ticks: u32,
    /// The real tick of the last rewind.
    rewound_at: Option<u64>,
}

impl History {
    /// Call this before each real tick in which the player flies.
    pub(super) fn record(&mut self, sim: &Simulation) {
        /// Undoing a burn leaves at least this long to make it again.
        const LEAD_S: f64 = 5.0;
        let is_due = self.ticks.is_multiple_of(TICKS_PER_SECOND / SNAPSHOTS_PER_SECOND as u32);
        self.ticks = self.ticks.wrapping_add(1);
        let flight = sim.flight();
        if flight.burn().is_some_and(|burn| burn.has_begun()) && self.before_plan.is_some() {
            self.before_burn = self.before_plan.take();
        }
        if flight.burn().is_none() {
            self.before_plan = None;
        }
        if flight.is_cruising() || matches!(flight.status(), Status::Landed(_) | Status::Docked(_))
        {
            (self.before_plan, self.before_burn) = (None, None);
        }
        if !is_due || sim.is_wrecked() || sim.flight().race().is_some() {
            return;
        }
        let snapshot = SavedFlight::new(sim, false);
        let is_before_burn = flight
            .burn()
            .is_some_and(|burn| !burn.has_begun() && burn.start() - LEAD_S > flight.time());
        if is_before_burn {
            self.before_plan = Some(snapshot.clone());
        }
        if self.snapshots.len() == MAX_SECONDS * SNAPSHOTS_PER_SECOND {
            self.snapshots.pop_front();
        }
        self.snapshots.push_back(snapshot);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.snapshots.is_empty()
    }

    pub(super) fn has_burn(&self) -> bool {
        self.before_burn.is_some()
    }
}

impl Game {
    /// Goes back ten seconds, or as far as there is. A wreck with no past is replaced by a new ship nearby.
    pub(super) fn rewind(&mut self) {
        let snapshots = &mut self.history.snapshots;
        snapshots
            .truncate(snapshots.len().saturating_sub(REWIND_SECONDS * SNAPSHOTS_PER_SECOND).max(1));
        match snapshots.back().cloned() {
            Some(past) => self.go_back_to(&past),
            None if self.sim.is_wrecked() => self.command_ship(SimCommand::Respawn),
            None => {}
        }
    }

    pub(super) fn undo_burn(&mut self) {
        if let Some(past) = self.history.before_burn.take() {
            self.history = History::default();
            self.go_back_to(&past);
        }
    }

    /// Call this after each real tick in which the player flew.
    pub(super) fn rewind_after_crash(&mut self) {
        if self.flight().wreck_age().is_some_and(|age| age > CRASH_SECONDS)
            && !self.history.is_empty()
        {
            self.rewind();
        }
    }

    /// Whether a rewind came so lately that a key is likely to have been meant for the flight before it.
    pub(super) fn has_just_rewound(&self) -> bool {
        const TICKS: u64 = TICKS_PER_SECOND as u64 / 2;
        self.history.rewound_at.is_some_and(|tick| self.clock.ticks() < tick + TICKS)
    }

    /// The flight then waits for a key, so that the pilot is ready.
    fn go_back_to(&mut self, past: &SavedFlight) {
        let history = std::mem::take(&mut self.history);
        self.restore_flight(past);
        self.history = history;
        if self.sim.helm().autopilot().is_some_and(|autopilot| autopilot.task() == Task::Burn) {
            self.sim.apply(SimCommand::Stop(None));
        }
        (self.mode.dialog, self.mode.is_paused, self.mode.is_waiting) = (None, true, true);
        self.messages.set_toast("");
        self.history.rewound_at = Some(self.clock.ticks());
    }
}
