//! What the player has open, which decides what keys do and whether time runs.

use super::key_editor::KeyEditor;
use super::logbook_browser::LogbookBrowser;
use super::menu::Menu;
use crate::ui::Map;

/// The three parts are independent: a dialog can open over the map of a paused game, and closing
/// it leaves the other two as they were.
#[derive(Default)]
pub(super) struct Mode {
    /// While the map is open it replaces the view, and the flight goes on.
    pub(super) map: Option<Map>,
    pub(super) dialog: Option<Dialog>,
    pub(super) is_paused: bool,
}

/// A box over the view. Time stops while one is open.
pub(super) enum Dialog {
    Help,
    Menu(Menu),
    Keys(KeyEditor),
    /// The list of what the autopilot can do for the target.
    Autopilot,
    Logbook(LogbookBrowser),
    Share,
}

impl Mode {
    pub(super) fn is_time_stopped(&self) -> bool {
        self.dialog.is_some() || self.is_paused
    }

    /// Opens the dialog in place of any other, or closes it if one of its kind is already open.
    pub(super) fn toggle(&mut self, dialog: Dialog) {
        let kind = std::mem::discriminant(&dialog);
        let is_open = self.dialog.as_ref().is_some_and(|open| std::mem::discriminant(open) == kind);
        self.dialog = (!is_open).then_some(dialog);
    }
}
