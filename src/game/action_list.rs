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
    /// The `j` or `k` that has just moved the selection, which may yet prove to be the start of a search.
    moved_by: Option<char>,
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

    fn is_typed_into_search(&self, glyph: char) -> bool {
        match glyph {
            'j' | 'k' | ' ' => !self.query.is_empty(),
            _ => glyph.is_ascii_alphanumeric(),
        }
    }

    /// The list with one more character in its search. A `j` or `k` just before it is part of the search
    /// too, if anything then matches.
    fn after_typing(&self, glyph: char, game: &Game) -> Self {
        let searching = |query| Self { page: self.page, query, ..Self::default() };
        self.moved_by
            .map(|first| searching(String::from_iter([first, glyph])))
            .filter(|list| !list.matching(game).is_empty())
            .unwrap_or_else(|| {
                searching(self.query.chars().chain([glyph]).take(MAX_QUERY_CHARS).collect())
            })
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
        if let Key::Char(glyph) = key
            && list.is_typed_into_search(glyph)
        {
            self.mode.dialog = Some(Dialog::Actions(list.after_typing(glyph, self)));
            return;
        }
        let offers = list.matching(self);
        let Some(Dialog::Actions(list)) = &mut self.mode.dialog else { return };
        let (selected, length) =
            (list.selected.min(offers.len().saturating_sub(1)), offers.len().max(1));
        list.moved_by = None;
        match key {
            Key::Escape => self.mode.dialog = None,
            Key::Enter => {
                if let Some(offer) = offers.get(selected).filter(|offer| offer.detail.is_ok()) {
                    self.carry_out(offer.action);
                }
            }
            Key::Tab => drop(self.apply(SimCommand::CycleTarget(Direction::Next))),
            Key::BackTab => drop(self.apply(SimCommand::CycleTarget(Direction::Previous))),
            Key::Char(letter @ ('j' | 'k')) => {
                let arrow = if letter == 'j' { Key::Down } else { Key::Up };
                list.selected = move_selection_wrapping(selected, arrow, length);
                list.moved_by = Some(letter);
            }
            Key::Backspace => (_, list.selected) = (list.query.pop(), 0),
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
