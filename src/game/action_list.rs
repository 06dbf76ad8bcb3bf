//! The open action list: its search, its selected row, and the keys and clicks that work it.

use glam::UVec2;

use super::Game;
use super::actions::Offer;
use super::company::PilotPage;
use super::menu::move_selection_wrapping;
use super::mode::Dialog;
use crate::settings::Action;
use crate::sim::{Direction, SimCommand};
use crate::term::{Key, MouseAction};
use crate::ui::{List, Row};

const MAX_QUERY_CHARS: usize = 20;

#[derive(Default)]
pub(super) struct ActionList {
    /// The page about other pilots that is shown in place of the usual actions.
    page: Option<PilotPage>,
    query: String,
    selected: usize,
}

impl ActionList {
    pub(super) fn at(page: PilotPage) -> Self {
        Self { page: Some(page), ..Self::default() }
    }

    pub(super) fn title(&self) -> &'static str {
        if self.page.is_some() { "Pilots" } else { "Actions" }
    }

    /// The offers with a word that starts with each word of the search. Those that start with the search come first.
    fn matching(&self, game: &Game) -> Vec<Offer> {
        let mut offers = self.page.map_or_else(|| game.offers(), |page| game.offers_on(page));
        if self.page.is_none() && !self.query.trim().is_empty() {
            offers.extend(game.offers_of_bodies());
        }
        offers.retain(|offer| {
            let title = offer.title.to_lowercase();
            self.query
                .split_whitespace()
                .all(|typed| title.split([' ', '~']).any(|word| word.starts_with(typed)))
        });
        offers.sort_by_key(|offer| {
            (offer.detail.is_err(), !offer.title.to_lowercase().starts_with(&self.query))
        });
        offers
    }

    pub(super) fn list(&self, game: &Game) -> List {
        let offers = self.matching(game);
        let selected = self.selected.min(offers.len().saturating_sub(1));
        let row = |offer: &Offer| Row {
            cells: [
                offer.title.clone(),
                offer.key.map(|key| game.bindings.label(&[key])).unwrap_or_default(),
                String::new(),
            ],
            is_dim: offer.detail.is_err(),
        };
        List {
            rows: offers.iter().map(row).collect(),
            length: offers.len(),
            selected,
            detail: match offers.get(selected).map(|offer| &offer.detail) {
                Some(Ok(detail)) => (*detail).into(),
                Some(Err(refusal)) => format!("Cannot: {refusal}."),
                None => "Nothing matches. Backspace erases.".into(),
            },
            typing: Some(self.query.clone()),
            ..List::default()
        }
    }
}

impl Game {
    /// Letters go to the search. Until it has any, `j` and `k` move through the list.
    pub(super) fn on_action_list_key(&mut self, key: Key) {
        let Some(Dialog::Actions(list)) = &self.mode.dialog else { return };
        let offers = list.matching(self);
        let Some(Dialog::Actions(list)) = &mut self.mode.dialog else { return };
        let (selected, length) =
            (list.selected.min(offers.len().saturating_sub(1)), offers.len().max(1));
        match key {
            Key::Escape => self.mode.dialog = None,
            Key::Enter => {
                if let Some(offer) = offers.get(selected).filter(|offer| offer.detail.is_ok()) {
                    self.carry_out(offer.action);
                }
            }
            Key::Tab => drop(self.apply(SimCommand::CycleTarget(Direction::Next))),
            Key::BackTab => drop(self.apply(SimCommand::CycleTarget(Direction::Previous))),
            Key::Char('j') if list.query.is_empty() => {
                list.selected = move_selection_wrapping(selected, Key::Down, length)
            }
            Key::Char('k') if list.query.is_empty() => {
                list.selected = move_selection_wrapping(selected, Key::Up, length)
            }
            Key::Backspace => (_, list.selected) = (list.query.pop(), 0),
            Key::Char(glyph)
                if glyph.is_ascii_alphanumeric() || glyph == ' ' && !list.query.is_empty() =>
            {
                list.query.extend(Some(glyph).filter(|_| list.query.len() < MAX_QUERY_CHARS));
                list.selected = 0;
            }
            Key::Char(_) if self.bindings.action(key) == Some(Action::Help) => {
                self.perform(Action::Help)
            }
            _ => list.selected = move_selection_wrapping(selected, key, length),
        }
    }

    pub(super) fn on_action_list_mouse(&mut self, mouse_action: MouseAction, cell: UVec2) {
        let (Some(Dialog::Actions(list)), Some(layout)) = (&self.mode.dialog, self.layout()) else {
            return;
        };
        match (mouse_action, list.list(self).action_at(layout, cell), &mut self.mode.dialog) {
            (MouseAction::WheelUp, ..) => self.on_action_list_key(Key::Up),
            (MouseAction::WheelDown, ..) => self.on_action_list_key(Key::Down),
            (MouseAction::Click, Some(row), Some(Dialog::Actions(list))) => {
                list.selected = row;
                self.on_action_list_key(Key::Enter);
            }
            (MouseAction::Click, None, dialog) => *dialog = None,
            _ => {}
        }
    }
}
