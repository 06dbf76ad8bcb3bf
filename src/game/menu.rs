//! The pause menu: its items, and how keys move through them.

use strum::VariantArray;

use crate::logbook::Logbook;
use crate::settings::{Setting, Settings};
use crate::term::Key;
use crate::ui::{List, Row};

#[derive(Default)]
pub(super) struct Menu {
    selected: usize,
}

/// What a key in the menu asks the game to do.
pub(super) enum MenuChoice {
    Close,
    /// Makes a visit the pilot's own saved flight.
    AdoptVisitedFlight,
    StepSetting {
        setting: Setting,
        is_forward: bool,
    },
    OpenLogbook,
    OpenHelp,
    Quit,
}

#[derive(Clone, Copy, PartialEq)]
enum MenuItem {
    FlyOn,
    AdoptVisitedFlight,
    Setting(Setting),
    Logbook,
    Keys,
    Quit,
}

impl Menu {
    /// `key` must be one for which [`is_list_key`] holds.
    pub(super) fn on_key(&mut self, key: Key, logbook: Option<&Logbook>) -> Option<MenuChoice> {
        let items = items(logbook);
        self.selected = match (items[self.selected], key) {
            (MenuItem::Setting(setting), Key::Left | Key::Right | Key::Enter) => {
                return Some(MenuChoice::StepSetting { setting, is_forward: key != Key::Left });
            }
            (MenuItem::FlyOn, Key::Enter) => return Some(MenuChoice::Close),
            (MenuItem::AdoptVisitedFlight, Key::Enter) => {
                return Some(MenuChoice::AdoptVisitedFlight);
            }
            (MenuItem::Logbook, Key::Enter) => return Some(MenuChoice::OpenLogbook),
            (MenuItem::Keys, Key::Enter) => return Some(MenuChoice::OpenHelp),
            (MenuItem::Quit, Key::Enter) => return Some(MenuChoice::Quit),
            (MenuItem::FlyOn, Key::Up) => items.len() - 1,
            (MenuItem::Quit, Key::Down) => 0,
            _ => move_selection(self.selected, key, items.len()),
        };
        None
    }

    pub(super) fn list(&self, settings: &Settings, logbook: Option<&Logbook>) -> List {
        let row = |item: MenuItem| {
            let (label, value) = match item {
                MenuItem::FlyOn => ("Fly on", String::new()),
                MenuItem::AdoptVisitedFlight => ("Save me here", String::new()),
                MenuItem::Setting(setting) => (setting.label(), settings.display_value(setting)),
                MenuItem::Logbook => ("Logbook", String::new()),
                MenuItem::Keys => ("Keys", String::new()),
                MenuItem::Quit => ("Quit", String::new()),
            };
            Row { cells: [label.into(), value, String::new()], is_dim: false }
        };
        let rows: Vec<Row> = items(logbook).into_iter().map(row).collect();
        List { length: rows.len(), rows, selected: self.selected, ..List::default() }
    }
}

fn items(logbook: Option<&Logbook>) -> Vec<MenuItem> {
    let mut items = vec![MenuItem::FlyOn];
    items.extend(
        logbook.filter(|logbook| logbook.is_visiting).map(|_| MenuItem::AdoptVisitedFlight),
    );
    items.extend(Setting::VARIANTS.iter().copied().map(MenuItem::Setting));
    items.extend(logbook.map(|_| MenuItem::Logbook));
    items.extend([MenuItem::Keys, MenuItem::Quit]);
    items
}

/// Whether the key operates a list. These keys do so whatever actions they are bound to.
pub(super) fn is_list_key(key: Key) -> bool {
    use Key::{Down, End, Enter, Home, Left, PageDown, PageUp, Right, Up};
    matches!(key, Up | Down | Left | Right | Enter | Home | End | PageUp | PageDown)
}

/// The line of a list that a key moves to.
pub(super) fn move_selection(line: usize, key: Key, length: usize) -> usize {
    const ROWS_PER_PAGE: usize = 14;
    let line = match key {
        Key::Up => line.saturating_sub(1),
        Key::Down => line + 1,
        Key::PageUp => line.saturating_sub(ROWS_PER_PAGE),
        Key::PageDown => line + ROWS_PER_PAGE,
        Key::Home => 0,
        Key::End => length,
        _ => line,
    };
    line.min(length.saturating_sub(1))
}
