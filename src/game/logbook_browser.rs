//! The open logbook: its tabs, the selected line, and any name that is being typed.
//!
//! Only the page around the selected line is held, so a long logbook opens as fast as a short one.

use std::collections::HashMap;

use strum::VariantArray;

use super::menu::move_selection;
use crate::logbook::{
    Entry, EntryFilter, EntryKind, Feat, Logbook, Page, RaceTime, StoreReply, StoreRequest,
    StoredEntry,
};
use crate::places::RacePlace;
use crate::term::Key;
use crate::text::Name;
use crate::ui::{List, Row, format_race_time};
use crate::universe::{CourseId, Trail, Universe};

#[derive(Default)]
pub(super) struct LogbookBrowser {
    tabs: &'static [(&'static str, Tab)],
    /// An index into `tabs`.
    tab: usize,
    selected: usize,
    page: Option<Page>,
    /// Whether a page has been requested and has not yet come.
    is_reading: bool,
    /// The best score in each feat among all pilots, with its holder's call sign.
    records: HashMap<Feat, (f64, String)>,
    typing: Option<String>,
    /// The store's reason for refusing a change. It replaces the entry's details until the next key.
    refusal: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Entries(EntryFilter),
    Trail,
    Races,
    Feats,
    Records,
}

const RENAME_KEY: Key = Key::Char('n');
const ERASE_KEY: Key = Key::Char('x');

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

/// How the player left the logbook.
pub(super) enum BrowserExit {
    Close,
    Target(Box<Entry>),
    Race(CourseId),
}

impl LogbookBrowser {
    pub(super) fn open(logbook: &mut Logbook) -> Self {
        Self::at_tab(0, logbook)
    }

    fn at_tab(tab: usize, logbook: &mut Logbook) -> Self {
        let mut browser = Self {
            tabs: if logbook.is_shared { SHARED_TABS } else { PRIVATE_TABS },
            tab,
            ..Self::default()
        };
        browser.read(logbook);
        browser
    }

    pub(super) fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    pub(super) fn on_text(&mut self, glyph: char) {
        if let Some(text) = &mut self.typing {
            Name::append(Name::MAX_COLUMNS, text, glyph);
        }
    }

    pub(super) fn on_key(&mut self, key: Key, logbook: &mut Logbook) -> Option<BrowserExit> {
        let (tab_count, own_id) =
            (self.tabs.len(), self.selected_own_entry().map(|stored| stored.id));
        self.refusal = None;
        let tab = self.tab();
        match (key, &mut self.typing) {
            (Key::Backspace, Some(text)) => drop(text.pop()),
            (Key::Escape, Some(_)) => self.typing = None,
            (Key::Enter, Some(text)) => {
                let name = Name::new(text);
                self.typing = None;
                self.change(StoreRequest::Rename(own_id?, name), logbook);
            }
            (_, Some(_)) => {}
            (Key::Escape, None) => return Some(BrowserExit::Close),
            (Key::Enter, None) if tab == Tab::Races => {
                return logbook
                    .race_times
                    .get(self.selected)
                    .map(|&(course, _)| BrowserExit::Race(course));
            }
            (Key::Enter, None) => {
                return Some(BrowserExit::Target(self.selected_entry()?.entry.clone().into()));
            }
            (RENAME_KEY, None) => self.typing = own_id.map(|_| String::new()),
            (ERASE_KEY, None) => self.change(StoreRequest::Erase(own_id?), logbook),
            (Key::Right | Key::Tab, None) => {
                *self = Self::at_tab((self.tab + 1) % tab_count, logbook)
            }
            (Key::Left | Key::BackTab, None) => {
                *self = Self::at_tab((self.tab + tab_count - 1) % tab_count, logbook)
            }
            (_, None) => {
                let key = if key == Key::Char(' ') { Key::Down } else { key };
                self.selected = move_selection(self.selected, key, self.length(logbook));
                self.read_if_near_the_edge(logbook);
            }
        }
        None
    }

    pub(super) fn on_store_reply(&mut self, reply: &StoreReply, logbook: &mut Logbook) {
        match reply {
            StoreReply::Page(page) if self.tab() == Tab::Entries(page.filter) => {
                self.selected = self.selected.min(page.total.saturating_sub(1));
                (self.page, self.is_reading) = (Some(page.clone()), false);
                self.read_if_near_the_edge(logbook);
            }
            StoreReply::Records(records) => self.records.clone_from(records),
            StoreReply::GivenNames(_) => self.read(logbook),
            StoreReply::Refused(reason) => self.refusal = Some(reason.clone()),
            _ => {}
        }
    }

    pub(super) fn list(&self, logbook: &Logbook, universe: &Universe) -> List {
        let page = self.page.as_ref();
        let (rows, detail) = match self.tab() {
            Tab::Entries(filter) => (
                page.iter()
                    .flat_map(|page| &page.entries)
                    .map(|stored| entry_row(stored, filter))
                    .collect(),
                self.selected_entry()
                    .map_or("Fly near a world, and it is logged here.".into(), details),
            ),
            Tab::Races => (
                logbook
                    .race_times
                    .iter()
                    .map(|&(course, time)| race_row(course, time, universe))
                    .collect(),
                logbook.race_times.get(self.selected).map_or(
                    "Your best times go here. Races are in the action list.".into(),
                    |&(course, _)| {
                        format!(
                            "Enter races it again. To share it: {}",
                            RacePlace::code(universe.seed(), course)
                        )
                    },
                ),
            ),
            Tab::Trail => (
                (0..self.length(logbook))
                    .map(|step| trail_row(step, logbook.trail_steps, universe))
                    .collect(),
                match universe.trail().steps.get(self.selected) {
                    Some(step) if self.selected < logbook.trail_steps => step.story.into(),
                    step => step.map(|step| step.clue.clone()).unwrap_or_default(),
                },
            ),
            Tab::Feats | Tab::Records => (
                Feat::VARIANTS.iter().map(|&feat| self.feat_row(feat, logbook)).collect(),
                format!("By hand. {}", Feat::VARIANTS[self.selected].rule()),
            ),
        };
        List {
            tabs: self.tabs.iter().map(|(title, _)| *title).collect(),
            tab: self.tab,
            first: page.map_or(0, |page| page.first),
            rows,
            length: self.length(logbook),
            selected: self.selected,
            detail: self.refusal.clone().unwrap_or(detail),
            typing: self.typing.clone(),
        }
    }

    /// The keys that do something now, each with what it does.
    pub(super) fn key_hints<'a>(&self, steering_keys: &'a str) -> Vec<(&'a str, &'static str)> {
        if self.is_typing() {
            return vec![("Enter", "name it"), ("Esc", "leave it")];
        }
        let own = self.selected_own_entry();
        let keys = [
            Some(("Esc", "close")),
            self.selected_entry().map(|_| ("Enter", "target")),
            own.filter(|stored| stored.entry.body.is_none() || stored.finder.is_none())
                .map(|_| ("n", "name")),
            own.filter(|stored| stored.entry.kind == EntryKind::Bookmark).map(|_| ("x", "erase")),
            Some((steering_keys, "pick")),
            Some(("Tab", "page")),
        ];
        keys.into_iter().flatten().collect()
    }

    /// Whether the key has a meaning of its own here, whatever it is bound to.
    pub(super) fn claims(&self, key: Key) -> bool {
        self.is_typing() || matches!(key, Key::Tab | Key::BackTab | RENAME_KEY | ERASE_KEY)
    }

    fn tab(&self) -> Tab {
        self.tabs[self.tab].1
    }

    fn length(&self, logbook: &Logbook) -> usize {
        match self.tab() {
            Tab::Races => logbook.race_times.len(),
            Tab::Trail => (logbook.trail_steps + 1).min(Trail::LENGTH),
            Tab::Entries(_) => self.page.as_ref().map_or(0, |page| page.total),
            Tab::Feats | Tab::Records => Feat::VARIANTS.len(),
        }
    }

    fn selected_entry(&self) -> Option<&StoredEntry> {
        let page = self.page.as_ref()?;
        page.entries.get(self.selected.checked_sub(page.first)?)
    }

    fn selected_own_entry(&self) -> Option<&StoredEntry> {
        self.selected_entry().filter(|_| self.tab() == Tab::Entries(EntryFilter::Own))
    }

    fn change(&mut self, request: StoreRequest, logbook: &mut Logbook) {
        logbook.queue_rate_limited(request);
        self.read(logbook);
    }

    /// Requests another page, unless this one holds a screenful on each side of the selected line.
    fn read_if_near_the_edge(&mut self, logbook: &mut Logbook) {
        let Self { selected, page: Some(page), is_reading: false, .. } = &*self else { return };
        let end = (selected + List::MAX_VISIBLE_ROWS).min(page.total);
        if selected.saturating_sub(List::MAX_VISIBLE_ROWS) < page.first
            || end > page.first + page.entries.len()
        {
            self.read(logbook);
        }
    }

    fn read(&mut self, logbook: &mut Logbook) {
        self.is_reading = true;
        logbook.replace_read(match self.tab() {
            Tab::Entries(filter) => {
                Some(StoreRequest::Read(filter, self.selected.saturating_sub(Page::LENGTH / 2)))
            }
            Tab::Records => Some(StoreRequest::ReadRecords),
            Tab::Feats | Tab::Races | Tab::Trail => None,
        });
    }

    fn feat_row(&self, feat: Feat, logbook: &Logbook) -> Row {
        let (score, holder) = match self.tab() {
            Tab::Records => self.records.get(&feat).cloned().unzip(),
            _ => (logbook.bests.get(&feat).copied(), None),
        };
        let best = score.map_or("not yet".into(), |score| feat.format_score(score));
        Row {
            cells: [feat.title().into(), best, holder.unwrap_or_default()],
            is_dim: score.is_none(),
        }
    }
}

fn race_row(course: CourseId, time: RaceTime, universe: &Universe) -> Row {
    let medal = time.medal().map_or("", |medal| medal.name());
    Row {
        cells: [course.title(universe), format_race_time(time.ticks), medal.into()],
        is_dim: false,
    }
}

fn trail_row(step: usize, solved: usize, universe: &Universe) -> Row {
    let site = universe.trail().steps.get(step).filter(|_| step < solved).map(|step| &step.site);
    let [what, place] = site.map_or(["open".into(), String::new()], |site| {
        [site.challenge.title().into(), universe.name_of(site.body)]
    });
    Row { cells: [format!("Signal {} of {}", step + 1, Trail::LENGTH), what, place], is_dim: false }
}

fn entry_row(StoredEntry { entry, time, pilot, .. }: &StoredEntry, filter: EntryFilter) -> Row {
    let what = match entry.kind {
        EntryKind::Reached | EntryKind::Species | EntryKind::Trail => &entry.category,
        kind => <&str>::from(kind),
    };
    let date_or_pilot = match filter {
        EntryFilter::Own => time.split('T').next().unwrap_or_default(),
        EntryFilter::Recent => pilot,
    };
    Row { cells: [&entry.name, what, date_or_pilot].map(String::from), is_dim: false }
}

fn details(StoredEntry { entry, finder, .. }: &StoredEntry) -> String {
    let finder = finder.as_ref().map(|finder| format!(" First reached by {finder}."));
    format!("{} Sector {}.{}", entry.facts, entry.spot.sector(), finder.unwrap_or_default())
}
