//! Takes the flight back ten seconds, or to before the last burn.

use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;

use super::Feature;
use crate::flight::{Status, TICKS_PER_SECOND, Task};
use crate::game::command::{Command, Group};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::{Context, Effect, FlightChange, Pause};
use crate::settings::Action;
use crate::sim::{SavedFlight, SimCommand, Simulation};

/// How far one rewind goes, and how far repeated ones can, in seconds of play. Warp makes a second of play longer.
const REWIND_SECONDS: usize = 10;
const MAX_SECONDS: usize = 120;
const SNAPSHOTS_PER_SECOND: usize = 2;
/// A crash is watched for this long before it is rewound.
const CRASH_SECONDS: f64 = 5.0;

pub(super) struct Rewinds;

/// The flight's recent past.
#[derive(Default)]
pub(crate) struct History {
    /// The oldest comes first. None is of a wreck.
    snapshots: VecDeque<SavedFlight>,
    /// The flight shortly before the planned burn.
    before_plan: Option<SavedFlight>,
    /// The same for the last burn that was made, until the ship goes on to something else.
    before_burn: Option<SavedFlight>,
    ticks: u32,
}

impl Feature for Rewinds {
    fn command_for(&self, action: Action, cx: &Context) -> Option<Command> {
        (action == Action::Confirm && cx.sim().is_wrecked() && !cx.is_racing()).then(rewind_command)
    }

    fn is_listed(&self, cx: &Context) -> bool {
        !cx.is_racing()
    }

    fn rows(&self, cx: &Context) -> Vec<Command> {
        let rows = [
            (!cx.live.history.is_empty()).then(|| rewind_command().in_group(Group::More)),
            cx.live.history.has_burn().then(|| {
                Command::new("Undo the burn", undo_burn)
                    .with_detail("Takes the whole flight back to just before the last burn.")
            }),
            (cx.live.is_waiting_for_key() || cx.sim().is_wrecked()).then(|| {
                Command::for_ship("Start again somewhere safe", SimCommand::Respawn)
                    .with_detail("Close by, with assist on.")
            }),
        ];
        rows.into_iter().flatten().collect()
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        (cx.live.is_waiting_for_key() && cx.is_free() && !cx.live.history.is_empty())
            .then(|| Rank::Status.of(rewind_command().with_hint("further back")))
    }

    fn hint(&self, cx: &Context) -> Option<Ranked<String>> {
        cx.live
            .is_waiting_for_key()
            .then(|| Rank::Status.of("Rewound. Any flight key flies on".into()))
    }

    fn tick(&self, cx: &mut Context) {
        if cx.live.is_scripted() {
            return;
        }
        let mut history = take(&mut cx.live.history);
        history.record(cx.sim());
        cx.live.history = history;
        if cx.flight().wreck_age().is_some_and(|age| age > CRASH_SECONDS)
            && !cx.live.history.is_empty()
        {
            rewind(cx);
        }
    }
}

impl History {
    fn record(&mut self, sim: &Simulation) {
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

    pub(crate) fn is_empty(&self) -> bool {
        self.snapshots.is_empty()
    }

    pub(super) fn has_burn(&self) -> bool {
        self.before_burn.is_some()
    }
}

fn rewind_command() -> Command {
    Command::new(format!("Rewind {REWIND_SECONDS} seconds"), rewind)
        .with_detail("It ends any feat in progress.")
}

/// Goes back ten seconds, or as far as there is. A wreck with no past is replaced by a new ship nearby.
fn rewind(cx: &mut Context) {
    let snapshots = &mut cx.live.history.snapshots;
    snapshots
        .truncate(snapshots.len().saturating_sub(REWIND_SECONDS * SNAPSHOTS_PER_SECOND).max(1));
    match snapshots.back().cloned() {
        Some(past) => go_back_to(&past, cx),
        None if cx.sim().is_wrecked() => drop(cx.command_ship(SimCommand::Respawn)),
        None => {}
    }
}

fn undo_burn(cx: &mut Context) {
    if let Some(past) = take(&mut cx.live.history).before_burn {
        go_back_to(&past, cx);
    }
}

/// The flight then waits for a key, so that the pilot is ready. What they were doing, and have found, carries over.
fn go_back_to(past: &SavedFlight, cx: &mut Context) {
    let mut sim = past.restore(Arc::clone(cx.universe()));
    if sim.helm().autopilot().is_some_and(|autopilot| autopilot.task() == Task::Burn) {
        sim.apply(SimCommand::Stop(None));
    }
    let mut flight = cx.new_flight(sim);
    flight.pause = Pause::UntilKey { since: cx.tick };
    flight.history = take(&mut cx.live.history);
    flight.activity = take(&mut cx.live.activity);
    flight.discoveries = take(&mut cx.live.discoveries);
    cx.request(Effect::Fly(FlightChange::Rewind(flight)));
    cx.notices.say("");
}
