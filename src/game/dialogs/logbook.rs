//! The open logbook: its tabs, and the naming of a find.
//!
//! Only the page around the selected line is held, so a long logbook opens as fast as a short one.

use std::collections::HashMap;
use std::sync::Arc;

use super::logbook_lines::{Line, details, entry_row, feat_lines, race_lines, trail_lines};
use super::picker::{Listing, Picked, Picker};
use super::{Dialog, Event, Kind, NamePage, Response, TextField, escape_hint, field_guide};
use crate::flight::Target;
use crate::game::command::Command;
use crate::game::features::{races, view};
use crate::game::play::Context;
use crate::logbook::{
    Entry, EntryFilter, EntryKind, EntryQuery, Feat, Page, Skill, StoreReply, StoreRequest,
    StoredEntry,
};
use crate::places::RacePlace;
use crate::settings::Action;
use crate::term::Key;
use crate::text::{Name, matches_search};
use crate::ui::{DialogView, KeyHint, List, ListStyle};
use crate::universe::{Address, Survey};

const RENAME_KEY: char = 'n';
const ERASE_KEY: char = 'x';
const SEARCH_KEY: char = '/';
const NEXT_LINE_KEY: char = ' ';

const PRIVATE_TABS: &[(&str, Tab)] = &[
    ("Finds", Tab::Entries(EntryFilter::Own)),
    ("Feats", Tab::Feats),
    ("Trail", Tab::Trail),
    ("Races", Tab::Races),
];
/// The tabs of a logbook that is shared with other pilots.
const SHARED_TABS: &[(&str, Tab)] = &[
    ("Finds", Tab::Entries(EntryFilter::Own)),
    ("Feats", Tab::Feats),
    ("All pilots", Tab::Entries(EntryFilter::Recent)),
    ("Records", Tab::Records),
    ("Trail", Tab::Trail),
    ("Races", Tab::Races),
];

#[derive(Default)]
struct LogbookDialog {
    tabs: &'static [(&'static str, Tab)],
    /// An index into `tabs`.
    tab: usize,
    picker: Picker,
    page: Option<Page>,
    /// Whether a page has been requested and has not yet come.
    is_reading: bool,
    /// The best score in each feat among all pilots, with its holder's call sign.
    records: HashMap<Feat, (f64, String)>,
    /// The surveys of the worlds that have been on the screen. A body with no ground has none.
    surveys: HashMap<Address, Option<Arc<Survey>>>,
    /// The bookmark that the last key erased.
    erased: Option<Entry>,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Entries(EntryFilter),
    Trail,
    Races,
    Feats,
    Records,
}

/// Waits for an entry's new name, over the logbook as it was.
struct NamePrompt {
    entry_id: i64,
    name: TextField,
    list: List,
}

pub(crate) fn open(cx: &mut Context) {
    if cx.logbook.is_none() {
        return cx.notices.say("A flight from the tour or a track keeps no logbook");
    }
    cx.learn(Skill::Logbook);
    let dialog = LogbookDialog::at_tab(0, cx);
    cx.open(dialog);
}

/// Asks for a name for the world that the ship is at, if the pilot has reached it.
pub(crate) fn name_this_world(cx: &Context) -> Option<Command> {
    let world = cx.flight().surroundings().reference?.body.address;
    let take = move |name| {
        Command::new("Name it", move |cx| {
            if let Some(logbook) = &mut cx.logbook {
                logbook.queue_rate_limited(StoreRequest::NameWorld(world, name));
            }
        })
    };
    let open = move |cx: &mut Context| {
        let text = format!("It is now called {}.", cx.universe().name_of(world));
        cx.open(NamePage::new("New name", text, take));
    };
    cx.logbook()?.reached.contains(&world).then(|| {
        Command::new("Name this world", open)
            .with_detail("Whoever reaches a world first may name it.")
    })
}

impl LogbookDialog {
    fn at_tab(tab: usize, cx: &mut Context) -> Self {
        let tabs = if cx.others.is_some() { SHARED_TABS } else { PRIVATE_TABS };
        let mut dialog = Self { tabs, tab: tab % tabs.len(), ..Self::default() };
        dialog.read(cx);
        dialog
    }

    fn tab(&self) -> Tab {
        self.tabs[self.tab].1
    }

    fn query(&self) -> Option<EntryQuery> {
        let Tab::Entries(filter) = self.tab() else { return None };
        Some(EntryQuery { filter, search: self.picker.search().into() })
    }

    fn selected_entry(&self) -> Option<&StoredEntry> {
        let page = self.page.as_ref()?;
        page.entries.get(self.picker.selected.checked_sub(page.first)?)
    }

    fn selected_own_entry(&self) -> Option<&StoredEntry> {
        self.selected_entry().filter(|_| self.tab() == Tab::Entries(EntryFilter::Own))
    }

    /// The survey of an entry's world, if the entry stands for that world.
    fn survey_of(&self, StoredEntry { entry, .. }: &StoredEntry) -> Option<&Arc<Survey>> {
        let is_own_world =
            entry.kind == EntryKind::Reached && self.tab() == Tab::Entries(EntryFilter::Own);
        self.surveys.get(&entry.body.filter(|_| is_own_world)?)?.as_ref()
    }

    fn survey_worlds_in_sight(&mut self, cx: &Context) {
        let Some(page) = &self.page else { return };
        let first = self.picker.selected.saturating_sub(page.first + List::MAX_VISIBLE_ROWS);
        for world in page
            .entries
            .iter()
            .skip(first)
            .take(2 * List::MAX_VISIBLE_ROWS)
            .filter_map(|stored| stored.entry.body)
        {
            let survey = || {
                Survey::of(cx.universe(), cx.universe().system(world.sector).body(world)?)
                    .map(Arc::new)
            };
            self.surveys.entry(world).or_insert_with(survey);
        }
    }

    /// Requests another page, unless this one holds a screenful on each side of the selected line.
    fn read_if_near_the_edge(&mut self, cx: &mut Context) {
        self.survey_worlds_in_sight(cx);
        let (selected, Some(page), false) = (self.picker.selected, &self.page, self.is_reading)
        else {
            return;
        };
        let end = (selected + List::MAX_VISIBLE_ROWS).min(page.total);
        if selected.saturating_sub(List::MAX_VISIBLE_ROWS) < page.first
            || end > page.first + page.entries.len()
        {
            self.read(cx);
        }
    }

    fn read(&mut self, cx: &mut Context) {
        let Some(logbook) = &mut cx.logbook else { return };
        self.is_reading = true;
        let first = self.picker.selected.saturating_sub(Page::LENGTH / 2);
        let entries = self.query().map(|query| StoreRequest::Read(query, first));
        logbook.replace_read(
            entries.or((self.tab() == Tab::Records).then_some(StoreRequest::ReadRecords)),
        );
    }

    /// The lines that match the search, unless this is a tab of entries.
    fn lines(&self, cx: &Context) -> Vec<Line> {
        let (Some(logbook), universe) = (cx.logbook(), cx.universe()) else { return Vec::new() };
        let mut lines = match self.tab() {
            Tab::Entries(_) => Vec::new(),
            Tab::Races => race_lines(logbook, universe),
            Tab::Trail => trail_lines(logbook.trail_steps, universe),
            Tab::Feats => feat_lines(|feat| Some((*logbook.bests.get(&feat)?, String::new()))),
            Tab::Records => feat_lines(|feat| self.records.get(&feat).cloned()),
        };
        lines.retain(|line| matches_search(&line.row.cells.join(" "), self.picker.search()));
        lines
    }

    fn list(&self, cx: &Context) -> List {
        let (selected, lines) = (self.picker.selected, self.lines(cx));
        let detail = match (self.selected_entry(), lines.get(selected)) {
            (Some(stored), _) => details(stored),
            (_, Some(line)) => line.detail.clone(),
            _ if !self.picker.search().is_empty() => "Nothing matches. Backspace erases.".into(),
            _ if self.tab() == Tab::Races => {
                "Your best times go here. Races are in the action list.".into()
            }
            _ => "Fly near a world, and it is logged here.".into(),
        };
        let progress = |stored| Some(cx.logbook()?.finds.progress(self.survey_of(stored)?));
        let (first, length, rows) = match &self.page {
            Some(Page { query, first, total, entries }) => (
                *first,
                *total,
                entries
                    .iter()
                    .map(|stored| entry_row(stored, query.filter, progress(stored)))
                    .collect(),
            ),
            None => (0, lines.len(), lines.into_iter().map(|line| line.row).collect()),
        };
        List {
            style: ListStyle::Logbook,
            title: "Logbook",
            tabs: self.tabs.iter().map(|(title, _)| *title).collect(),
            tab: self.tab,
            rows,
            first,
            length,
            selected,
            detail: cx.notices.list_note.clone().unwrap_or(detail),
            search: self.picker.shown_search(),
            new_name: None,
        }
    }

    fn erase_selected(&mut self, cx: &mut Context) {
        let bookmark = self
            .selected_own_entry()
            .filter(|stored| stored.entry.kind == EntryKind::Bookmark)
            .cloned();
        if let Some((StoredEntry { id, entry, .. }, logbook)) = bookmark.zip(cx.logbook.as_mut()) {
            logbook.queue_rate_limited(StoreRequest::Erase(id));
            cx.notices.list_note =
                Some(format!("Erased {}. Backspace brings it back.", entry.name));
            self.erased = Some(entry);
            self.read(cx);
        }
    }

    /// Backspace undoes an erasure. So does another letter, since the pilot must have been typing a search that starts
    /// with the key that erases. Returns whether that is all that the event does.
    fn bring_back_erased(&mut self, event: Event, cx: &mut Context) -> bool {
        let is_backspace = matches!(event, Event::Key(Key::Backspace, _));
        let is_search =
            matches!(event, Event::Text(glyph) if glyph.is_alphabetic() && glyph != ERASE_KEY);
        let erased = self.erased.take_if(|_| !matches!(event, Event::Mouse(..)));
        let Some((entry, logbook)) =
            erased.filter(|_| is_backspace || is_search).zip(cx.logbook.as_mut())
        else {
            return false;
        };
        logbook.log(entry);
        if is_search {
            self.picker.begin_search_with(ERASE_KEY);
        }
        self.read(cx);
        is_backspace
    }

    fn command_of_selected_line(&self, cx: &Context) -> Option<Command> {
        if let Some(survey) =
            self.selected_entry().and_then(|stored| self.survey_of(stored)).cloned()
        {
            return Some(Command::new("Field guide", move |cx| field_guide::open(survey, cx)));
        }
        if let Some(StoredEntry { entry, .. }) = self.selected_entry().cloned() {
            return Some(Command::new("Target it", move |cx| target_entry(&entry, cx)));
        }
        let place = RacePlace::Course {
            seed: cx.universe().seed(),
            id: self.lines(cx).get(self.picker.selected)?.course?,
        };
        Some(Command::new("Race it", move |cx| races::start(place, cx)))
    }
}

impl Dialog for LogbookDialog {
    fn kind(&self) -> Kind {
        Kind::List
    }

    fn on_event(&mut self, event: Event, cx: &mut Context) -> Response {
        if self.bring_back_erased(event, cx) {
            return Response::Done;
        }
        let list = self.list(cx);
        let own_id = self.selected_own_entry().map(|stored| stored.id);
        let closing_key = cx.bindings.characters(Action::Logbook);
        let own_keys =
            [&[RENAME_KEY, ERASE_KEY, SEARCH_KEY, NEXT_LINE_KEY][..], &closing_key].concat();
        match self.picker.on_event(
            event,
            Listing { list: &list, own_keys: &own_keys, takes_sideways_keys: false },
            cx,
        ) {
            Picked::Row => {
                return self.command_of_selected_line(cx).map_or(Response::Done, Response::Run);
            }
            Picked::Outside => return Response::Back,
            Picked::Searched => self.read(cx),
            Picked::Tab(tab) => *self = Self::at_tab(tab, cx),
            Picked::Key(Key::Right | Key::Tab, _) => *self = Self::at_tab(self.tab + 1, cx),
            Picked::Key(Key::Left | Key::BackTab, _) => {
                *self = Self::at_tab(self.tab + self.tabs.len() - 1, cx)
            }
            Picked::Key(Key::Char(SEARCH_KEY), _) => self.picker.begin_search(),
            Picked::Key(Key::Char(NEXT_LINE_KEY), _) => {
                _ = self.picker.on_key(Key::Down, None, &list)
            }
            Picked::Key(Key::Char(RENAME_KEY), _) => {
                if let Some(entry_id) = own_id {
                    cx.open(NamePrompt { entry_id, name: TextField::new(Name::MAX_COLUMNS), list });
                }
            }
            Picked::Key(Key::Char(ERASE_KEY), _) => {
                self.erase_selected(cx);
            }
            Picked::Key(key, _) => match cx.bindings.action(key) {
                Some(Action::Logbook) => return Response::Back,
                Some(Action::Help) => return Response::Run(Command::new("Help", view::open_help)),
                _ => {}
            },
            Picked::Nothing => {}
        }
        self.read_if_near_the_edge(cx);
        Response::Done
    }

    fn view(&self, cx: &Context) -> DialogView {
        DialogView::List(Box::new(self.list(cx)))
    }

    fn keys(&self, is_nested: bool, cx: &Context) -> Vec<KeyHint> {
        let own = self.selected_own_entry().filter(|_| !self.picker.is_searching());
        let keys = [
            Some(escape_hint(is_nested, "close")),
            self.selected_entry().map(|stored| {
                KeyHint::new(
                    "Enter",
                    if self.survey_of(stored).is_some() { "field guide" } else { "target" },
                )
            }),
            own.filter(|stored| stored.entry.body.is_none() || stored.finder.is_none())
                .map(|_| KeyHint::new(RENAME_KEY, "name")),
            own.filter(|stored| stored.entry.kind == EntryKind::Bookmark)
                .map(|_| KeyHint::new(ERASE_KEY, "erase")),
            Some(KeyHint::new(cx.bindings.label(&Action::STEER), "pick")),
            Some(KeyHint::new("Tab", "page")),
        ];
        keys.into_iter().flatten().collect()
    }

    fn on_store_reply(&mut self, reply: &StoreReply, cx: &mut Context) {
        match reply {
            StoreReply::Page(page) if Some(&page.query) == self.query().as_ref() => {
                self.picker.selected = self.picker.selected.min(page.total.saturating_sub(1));
                (self.page, self.is_reading) = (Some(page.clone()), false);
                self.read_if_near_the_edge(cx);
            }
            StoreReply::Records(records) => self.records.clone_from(records),
            StoreReply::GivenNames(_) | StoreReply::SpotRenamed(..) => self.read(cx),
            _ => {}
        }
    }
}

impl Dialog for NamePrompt {
    fn kind(&self) -> Kind {
        Kind::Prompt
    }

    fn on_event(&mut self, event: Event, cx: &mut Context) -> Response {
        if let (Event::Key(Key::Enter, _), Some(logbook)) = (event, &mut cx.logbook) {
            logbook.queue_rate_limited(StoreRequest::Rename(self.entry_id, self.name.cleaned()));
            return Response::Back;
        }
        self.name.on_event(event);
        Response::Done
    }

    fn view(&self, _: &Context) -> DialogView {
        DialogView::List(Box::new(List { new_name: Some(self.name.shown()), ..self.list.clone() }))
    }

    fn keys(&self, _: bool, _: &Context) -> Vec<KeyHint> {
        vec![KeyHint::new("Enter", "name it"), KeyHint::new("Esc", "leave it")]
    }
}

/// Targets the body that an entry says was reached, or else the spot where the entry was made.
fn target_entry(entry: &Entry, cx: &mut Context) {
    let universe = cx.universe();
    let target = match entry.body.filter(|_| entry.kind == EntryKind::Reached) {
        Some(body) => Target::body(universe, body),
        None => Some(Target::mark(&entry.name, &entry.spot.open(universe.clone()))),
    };
    cx.set_target(target);
    cx.notices.say(&format!("Target: {}", entry.name));
}
