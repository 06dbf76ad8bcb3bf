//! The keys, the mouse and the search of every list.

use super::{Event, TextField};
use crate::game::play::Context;
use crate::settings::Action;
use crate::term::{Key, MouseAction};
use crate::text::is_part_of_word;
use crate::ui::{List, ListPart, ListStyle};

const MAX_SEARCH_COLUMNS: usize = 20;
const ROWS_PER_PAGE: usize = 14;

#[derive(Default)]
pub(super) struct Picker {
    pub(super) selected: usize,
    /// `None` until a search has begun.
    search: Option<TextField>,
}

/// What an event means for the list's owner.
pub(super) enum Picked {
    Nothing,
    /// The selected row is chosen.
    Row,
    Tab(usize),
    /// The search has changed, and the first row is selected.
    Searched,
    /// A click outside the list.
    Outside,
    /// A key that the picker has no use for. Those that the player steers with come as arrows.
    Key(Key, Option<Action>),
}

/// What a picker needs to know of its list.
pub(super) struct Listing<'a> {
    pub(super) list: &'a List,
    /// Characters that the list has its own use for, until a search has begun.
    pub(super) own_keys: &'a [char],
    /// Whether Left and Right change the selected row, and so do not move the cursor of a search.
    pub(super) takes_sideways_keys: bool,
}

impl Picker {
    pub(super) fn search(&self) -> &str {
        self.search.as_ref().map_or("", TextField::text)
    }

    pub(super) fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    pub(super) fn shown_search(&self) -> Option<String> {
        self.search.as_ref().map(TextField::shown)
    }

    pub(super) fn begin_search(&mut self) {
        self.search.get_or_insert_with(|| TextField::new(MAX_SEARCH_COLUMNS));
    }

    pub(super) fn end_search(&mut self) {
        self.search = None;
    }

    pub(super) fn begin_search_with(&mut self, glyph: char) {
        self.search.insert(TextField::new(MAX_SEARCH_COLUMNS)).on_event(Event::Text(glyph));
    }

    pub(super) fn on_event(&mut self, event: Event, listing: Listing, cx: &Context) -> Picked {
        let list = listing.list;
        match event {
            Event::Text(glyph) => self.on_text(glyph, listing.own_keys),
            Event::Key(key @ Key::Char(glyph), _)
                if listing.own_keys.contains(&glyph) && !self.is_searching() =>
            {
                Picked::Key(key, None)
            }
            Event::Key(Key::Char(glyph), _) if is_searchable(glyph) => Picked::Nothing,
            Event::Key(key @ Key::Char(_), action) => {
                self.on_key(steering_arrow(action).unwrap_or(key), action, list)
            }
            Event::Key(key @ (Key::Left | Key::Right), action) if listing.takes_sideways_keys => {
                Picked::Key(key, action)
            }
            Event::Key(Key::Backspace | Key::Left | Key::Right | Key::Home | Key::End, _)
                if self.is_searching() =>
            {
                self.edit_search(event)
            }
            Event::Edit(_) => self.edit_search(event),
            Event::Key(Key::Backspace, _) => Picked::Key(Key::Backspace, None),
            Event::Key(key, action) => self.on_key(key, action, list),
            Event::Mouse(MouseAction::WheelUp, _) => self.on_key(Key::Up, None, list),
            Event::Mouse(MouseAction::WheelDown, _) => self.on_key(Key::Down, None, list),
            Event::Mouse(MouseAction::Move, _) => Picked::Nothing,
            Event::Mouse(MouseAction::Click, cell) => {
                let Some(layout) = cx.surface.layout() else { return Picked::Nothing };
                match list.part_at(layout, cx.surface.window.size, cell) {
                    ListPart::Row(row) => {
                        // The logbook's rows have much to read, so its first click only selects one.
                        let was_selected = std::mem::replace(&mut self.selected, row) == row;
                        if was_selected || list.style != ListStyle::Logbook {
                            Picked::Row
                        } else {
                            Picked::Nothing
                        }
                    }
                    ListPart::Tab(tab) => Picked::Tab(tab),
                    ListPart::Frame => Picked::Nothing,
                    ListPart::Outside => Picked::Outside,
                }
            }
        }
    }

    /// Moves the selection, if it is a key that does so.
    pub(super) fn on_key(&mut self, key: Key, action: Option<Action>, list: &List) -> Picked {
        let (row, last) = (self.selected, list.length.saturating_sub(1));
        // The logbook can be too long to go round.
        let wraps = list.style != ListStyle::Logbook;
        let row = match key {
            Key::Enter => return Picked::Row,
            Key::Up if row == 0 && wraps => last,
            Key::Down if row == last && wraps => 0,
            Key::Up => row.saturating_sub(1),
            Key::Down => row + 1,
            Key::PageUp => row.saturating_sub(ROWS_PER_PAGE),
            Key::PageDown => row + ROWS_PER_PAGE,
            Key::Home => 0,
            Key::End => last,
            _ => return Picked::Key(key, action),
        };
        self.selected = row.min(last);
        Picked::Nothing
    }

    /// A search ends once it has been erased.
    fn edit_search(&mut self, event: Event) -> Picked {
        let Some(search) = &mut self.search else { return Picked::Nothing };
        let before = search.text().to_owned();
        search.on_event(event);
        if search.text().is_empty() {
            self.search = None;
        } else if search.text() == before {
            return Picked::Nothing;
        }
        self.selected = 0;
        Picked::Searched
    }

    fn on_text(&mut self, glyph: char, own_keys: &[char]) -> Picked {
        let may_begin = is_part_of_word(glyph) && !own_keys.contains(&glyph.to_ascii_lowercase());
        if !(may_begin || self.is_searching() && is_searchable(glyph)) {
            return Picked::Nothing;
        }
        self.begin_search();
        self.edit_search(Event::Text(glyph))
    }
}

/// Whether holding a key in a dialog repeats it.
pub(crate) fn may_repeat(key: Key, action: Option<Action>) -> bool {
    match key {
        Key::Enter | Key::Escape | Key::Interrupt | Key::Suspend => false,
        Key::Char(glyph) => {
            glyph == ' ' || !is_searchable(glyph) && steering_arrow(action).is_some()
        }
        _ => true,
    }
}

fn is_searchable(glyph: char) -> bool {
    is_part_of_word(glyph) || glyph.is_whitespace() || glyph == '-'
}

/// The arrow that a key stands for, if the player steers with it. A letter never does, because letters search.
fn steering_arrow(action: Option<Action>) -> Option<Key> {
    match action? {
        Action::PitchUp => Some(Key::Up),
        Action::PitchDown => Some(Key::Down),
        Action::YawLeft => Some(Key::Left),
        Action::YawRight => Some(Key::Right),
        _ => None,
    }
}
