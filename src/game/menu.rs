//! The Esc menu. A setting takes effect as it is changed, beside the view that it changes.

use strum::VariantArray;

use super::{Game, Output, Request, Setting};
use crate::term::Key;
use crate::ui::{Dialog, List, Row};

#[derive(Clone, Copy, PartialEq)]
enum Item {
    FlyOn,
    /// Makes a visit the pilot's own flight.
    Stay,
    Setting(Setting),
    Logbook,
    Keys,
    Quit,
}

impl Game {
    /// `key` must be one that [`is_for_a_list`].
    pub(super) fn work_the_menu(&mut self, key: Key) -> Option<Request> {
        let items = self.items();
        match (items[self.menu_line], key) {
            (Item::Setting(setting), Key::Left | Key::Right | Key::Enter) => {
                self.step(setting, key != Key::Left)
            }
            (Item::FlyOn, Key::Enter) => self.dialog = None,
            (Item::Stay, Key::Enter) => {
                (self.is_visiting, self.dialog) = (false, None);
                self.news.post("This is your flight now");
            }
            (Item::Logbook, Key::Enter) => self.toggle(Dialog::Logbook),
            (Item::Keys, Key::Enter) => self.toggle(Dialog::Controls),
            (Item::Quit, Key::Enter) => return Some(Request::Quit),
            (Item::FlyOn, Key::Up) => self.menu_line = items.len() - 1,
            (Item::Quit, Key::Down) => self.menu_line = 0,
            _ => self.menu_line = moved(self.menu_line, key, items.len()),
        }
        None
    }

    pub(super) fn step(&mut self, setting: Setting, is_forward: bool) {
        let mut settings = *self.settings();
        settings.step(setting, is_forward);
        self.display.configure(settings);
        self.pilot.pointer = None;
        self.news.post(format!("{}: {}", setting.label(), settings.shown(setting)));
        self.outputs.push(Output::Chosen(setting));
    }

    pub(super) fn menu(&self) -> List {
        let row = |item: Item| {
            let (label, value) = match item {
                Item::FlyOn => ("Fly on", String::new()),
                Item::Stay => ("Save me here", String::new()),
                Item::Setting(setting) => (setting.label(), self.settings().shown(setting)),
                Item::Logbook => ("Logbook", String::new()),
                Item::Keys => ("Keys", String::new()),
                Item::Quit => ("Quit", String::new()),
            };
            Row { cells: [label.into(), value, String::new()], is_dim: false }
        };
        let rows: Vec<Row> = self.items().into_iter().map(row).collect();
        List { length: rows.len(), rows, picked: self.menu_line, ..List::default() }
    }

    fn items(&self) -> Vec<Item> {
        let first = [Some(Item::FlyOn), self.is_visiting.then_some(Item::Stay)];
        let last =
            [self.logbook.as_ref().map(|_| Item::Logbook), Some(Item::Keys), Some(Item::Quit)];
        let settings = Setting::VARIANTS.iter().map(|&setting| Some(Item::Setting(setting)));
        first.into_iter().chain(settings).chain(last).flatten().collect()
    }
}

/// These work a list, whatever they are bound to.
pub(super) fn is_for_a_list(key: Key) -> bool {
    use Key::{Down, End, Enter, Home, Left, PageDown, PageUp, Right, Up};
    matches!(key, Up | Down | Left | Right | Enter | Home | End | PageUp | PageDown)
}

/// The line of a list that a key moves to.
pub(super) fn moved(line: usize, key: Key, length: usize) -> usize {
    const PAGE: usize = 14;
    let line = match key {
        Key::Up => line.saturating_sub(1),
        Key::Down => line + 1,
        Key::PageUp => line.saturating_sub(PAGE),
        Key::PageDown => line + PAGE,
        Key::Home => 0,
        Key::End => length,
        _ => line,
    };
    line.min(length.saturating_sub(1))
}
