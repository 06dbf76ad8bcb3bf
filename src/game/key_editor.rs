//! The dialog in which the player rebinds keys.

use super::menu::move_selection_wrapping;
use crate::settings::{Action, KeyBindings, Rebinding};
use crate::term::Key;
use crate::ui::{List, Row};

#[derive(Default)]
pub(super) struct KeyEditor {
    selected: usize,
    /// Whether the next key is for the selected action.
    is_waiting: bool,
    /// What the last change did. It replaces the row's details until the next key.
    outcome: Option<String>,
}

#[derive(Clone, Copy)]
enum Item {
    LetterLayout,
    DefaultLayout,
    Action(Action),
}

impl KeyEditor {
    pub(super) fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// Takes any key while it is waiting, and otherwise a key that operates a list.
    pub(super) fn on_key(&mut self, key: Key, bindings: &mut KeyBindings) {
        let items = items();
        self.outcome = match (items[self.selected], std::mem::take(&mut self.is_waiting), key) {
            (_, true, Key::Escape) => None,
            (Item::Action(action), true, _) => match bindings.rebind(action, key) {
                Rebinding::Done => None,
                Rebinding::TakenFrom(other) => Some(format!(
                    "{} had {key}, and now has {}.",
                    other.name(),
                    bindings.label(&[other])
                )),
                Rebinding::Refused => Some(format!("{key} cannot be rebound.")),
            },
            (Item::Action(_), _, Key::Enter) => {
                self.is_waiting = true;
                None
            }
            (Item::LetterLayout, _, Key::Enter) => {
                *bindings = KeyBindings::letter_layout();
                Some(format!(
                    "Now {} steer, and {} lands.",
                    bindings.label(&Action::STEER),
                    bindings.label(&[Action::Land])
                ))
            }
            (Item::DefaultLayout, _, Key::Enter) => {
                *bindings = KeyBindings::default();
                Some("Every key is as it was at first.".into())
            }
            _ => {
                self.selected = move_selection_wrapping(self.selected, key, items.len());
                None
            }
        };
    }

    pub(super) fn list(&self, bindings: &KeyBindings) -> List {
        let items = items();
        let row = |(index, item): (usize, &Item)| {
            let (label, value) = match *item {
                Item::LetterLayout => ("Letter layout", String::new()),
                Item::DefaultLayout => ("Default layout", String::new()),
                Item::Action(action) if self.is_waiting && index == self.selected => {
                    (action.name(), "press a key".into())
                }
                Item::Action(action) => (action.name(), bindings.label(&[action])),
            };
            Row { cells: [label.into(), value, String::new()], is_dim: false }
        };
        let detail = match items[self.selected] {
            Item::LetterLayout => {
                "Steers with letters, for a keyboard with no arrows. It replaces your changes."
            }
            Item::DefaultLayout => "Puts every key back.",
            Item::Action(_) if self.is_waiting => "Press the new key. Esc keeps the old one.",
            Item::Action(_) => "Enter changes the key.",
        };
        List {
            rows: items.iter().enumerate().map(row).collect(),
            length: items.len(),
            selected: self.selected,
            detail: self.outcome.clone().unwrap_or(detail.into()),
            ..List::default()
        }
    }
}

fn items() -> Vec<Item> {
    [Item::LetterLayout, Item::DefaultLayout]
        .into_iter()
        .chain(Action::rebindable().map(Item::Action))
        .collect()
}
