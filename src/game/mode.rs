//! What the player has open, which decides what keys do and whether time runs.

use super::action_list::ActionList;
use super::company::{ChatDraft, Watch};
use super::key_editor::KeyEditor;
use super::logbook_browser::LogbookBrowser;
use super::menu::Menu;
use super::replay::{Replay, ReplayMenu};
use crate::sim::Simulation;
use crate::ui::{Map, Readout};

/// The parts are independent: a dialog can open over the map of a paused game, and closing
/// it leaves the others as they were.
#[derive(Default)]
pub(super) struct Mode {
    /// While the map is open it replaces the view, and the flight goes on.
    pub(super) map: Option<Map>,
    pub(super) dialog: Option<Dialog>,
    pub(super) is_paused: bool,
    /// Whether the pause is one that any flight key ends, as after a rewind.
    pub(super) is_waiting: bool,
    /// While a replay is open it is shown in place of the flight and the map, and the flight waits.
    pub(super) replay: Option<Replay>,
    /// The same holds while another pilot is being watched.
    pub(super) watch: Option<Watch>,
    /// Whether the flight goes on under a dialog.
    pub(super) flies_on: bool,
}

/// A box over the view. Time stops while one is open, unless [`Mode::flies_on`] is set.
pub(super) enum Dialog {
    Help,
    Menu(Menu),
    Keys(KeyEditor),
    Actions(ActionList),
    Logbook(LogbookBrowser),
    Share,
    Chat(ChatDraft),
    /// What this step of the trail tells, or else what its first signal says.
    Story(Option<usize>),
    Replay(ReplayMenu),
}

impl Mode {
    pub(super) fn is_time_stopped(&self) -> bool {
        self.dialog.is_some() && !self.flies_on
            || self.is_paused
            || self.replay.is_some()
            || self.watch.is_some()
    }

    /// Whether the flight on the screen, live or replayed, is standing still.
    pub(super) fn is_view_stopped(&self) -> bool {
        self.watch.is_none()
            && (self.dialog.is_some() && (!self.flies_on || self.replay.is_some())
                || self.shows_paused())
    }

    /// Ends a pause that was only waiting for the pilot to be ready.
    pub(super) fn end_wait(&mut self) {
        self.is_paused &= !std::mem::take(&mut self.is_waiting);
    }

    pub(super) fn shows_paused(&self) -> bool {
        self.replay
            .as_ref()
            .map_or(self.is_paused && self.watch.is_none(), |replay| !replay.is_playing)
    }

    pub(super) fn shown_map(&self) -> Option<&Map> {
        self.map.as_ref().filter(|_| self.replay.is_none() && self.watch.is_none())
    }

    /// The simulation that is on the screen: the replay's, a watched pilot's, or else the `live` one.
    pub(super) fn shown<'a>(&'a self, live: &'a Simulation) -> &'a Simulation {
        let live = self.watch.as_ref().map_or(live, |watch| &watch.sim);
        self.replay.as_ref().map_or(live, |replay| &replay.moment.sim)
    }

    /// The figures of the simulation that is on the screen.
    pub(super) fn readout<'a>(&'a self, live: &'a Simulation) -> Readout<'a> {
        match &self.replay {
            Some(replay) => Readout::new(&replay.moment.sim, replay.moment.trip.clone()),
            None => Readout::new(self.shown(live), self.shown(live).trip_status()),
        }
    }

    /// Opens the dialog in place of any other, or closes it if one of its kind is already open.
    pub(super) fn toggle(&mut self, dialog: Dialog) {
        let kind = std::mem::discriminant(&dialog);
        let is_open = self.dialog.as_ref().is_some_and(|open| std::mem::discriminant(open) == kind);
        self.dialog = (!is_open).then_some(dialog);
    }
}
