//! The open logbook: its tabs, the line that is picked, and the name that is being typed.
//! Only the page around that line is ever held, so its length makes no difference.

use std::collections::HashMap;

use strum::VariantArray;
use unicode_width::UnicodeWidthStr;

use super::{Deed, Entry, Errand, Feat, Filed, Logbook, Name, Page, Shelf};
use crate::game::menu;
use crate::term::Key;
use crate::ui::{List, Row};

#[derive(Default)]
pub(super) struct Browser {
    tab: usize,
    picked: usize,
    page: Option<Page>,
    is_reading: bool,
    pub(super) records: HashMap<Feat, (f64, String)>,
    typing: Option<String>,
    /// It takes the place of the detail until the next key.
    pub(super) notice: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Entries(Shelf),
    Feats,
    Records,
}

/// A logbook that is not shared has the first two.
const TABS: [(&str, Tab); 4] = [
    ("Finds", Tab::Entries(Shelf::Own)),
    ("Feats", Tab::Feats),
    ("All pilots", Tab::Entries(Shelf::Recent)),
    ("Records", Tab::Records),
];

/// What a key in the logbook asks of the game.
pub(in crate::game) enum Choice {
    Close,
    Target(Box<Entry>),
}

impl Browser {
    fn tab(&self) -> Tab {
        TABS[self.tab].1
    }

    fn length(&self) -> usize {
        match self.tab() {
            Tab::Entries(_) => self.page.as_ref().map_or(0, |page| page.total),
            Tab::Feats | Tab::Records => Feat::VARIANTS.len(),
        }
    }

    fn filed(&self) -> Option<&Filed> {
        let page = self.page.as_ref()?;
        page.entries.get(self.picked.checked_sub(page.first)?)
    }

    fn own(&self) -> Option<&Filed> {
        self.filed().filter(|_| self.tab() == Tab::Entries(Shelf::Own))
    }
}

impl Logbook {
    pub(in crate::game) fn open(&mut self) {
        self.open_at(0);
    }

    fn open_at(&mut self, tab: usize) {
        self.browser = Browser { tab, ..Browser::default() };
        self.read();
    }

    pub(in crate::game) fn is_typing(&self) -> bool {
        self.browser.typing.is_some()
    }

    pub(in crate::game) fn take_text(&mut self, glyph: char) {
        if let Some((text, width)) = self.browser.typing.as_mut().zip(Name::width_of(glyph))
            && text.width() + width <= Name::WIDEST
        {
            text.push(glyph);
        }
    }

    pub(in crate::game) fn take_key(&mut self, key: Key) -> Option<Choice> {
        let (tabs, browser) = (self.tabs().len(), &mut self.browser);
        let (tab, picked, own) = (browser.tab, browser.picked, browser.own().map(|filed| filed.id));
        browser.notice = None;
        match (key, &mut browser.typing) {
            (Key::Backspace, Some(text)) => drop(text.pop()),
            (Key::Escape, Some(_)) => browser.typing = None,
            (Key::Enter, Some(text)) => {
                let name = Name::new(text);
                browser.typing = None;
                self.change(Errand::Rename(own?, name));
            }
            (_, Some(_)) => {}
            (Key::Escape, None) => return Some(Choice::Close),
            (Key::Enter, None) => {
                return Some(Choice::Target(browser.filed()?.entry.clone().into()));
            }
            (Key::Char('n'), None) => browser.typing = own.map(|_| String::new()),
            (Key::Char('x'), None) => self.change(Errand::Erase(own?)),
            (Key::Right | Key::Tab, None) => self.open_at((tab + 1) % tabs),
            (Key::Left | Key::BackTab, None) => self.open_at((tab + tabs - 1) % tabs),
            (_, None) => {
                browser.picked = menu::moved(picked, key, browser.length());
                self.keep_up();
            }
        }
        None
    }

    pub(super) fn turn_to(&mut self, page: Page) {
        if self.browser.tab() == Tab::Entries(page.shelf) {
            self.browser.picked = self.browser.picked.min(page.total.saturating_sub(1));
            (self.browser.page, self.browser.is_reading) = (Some(page), false);
            self.keep_up();
        }
    }

    fn change(&mut self, errand: Errand) {
        self.ask(errand);
        self.read();
    }

    /// Asks for another page, if a screenful around the picked line is not all on this one.
    fn keep_up(&mut self) {
        let Browser { picked, page: Some(page), is_reading: false, .. } = &self.browser else {
            return;
        };
        let end = (picked + List::LONGEST).min(page.total);
        if picked.saturating_sub(List::LONGEST) < page.first
            || end > page.first + page.entries.len()
        {
            self.read();
        }
    }

    fn read(&mut self) {
        self.browser.is_reading = true;
        self.errands.retain(|errand| !matches!(errand, Errand::Read(..) | Errand::ReadRecords));
        self.errands.extend(match self.browser.tab() {
            Tab::Entries(shelf) => {
                Some(Errand::Read(shelf, self.browser.picked.saturating_sub(Page::LENGTH / 2)))
            }
            Tab::Records => Some(Errand::ReadRecords),
            Tab::Feats => None,
        });
    }

    fn tabs(&self) -> &'static [(&'static str, Tab)] {
        &TABS[..if self.is_shared { 4 } else { 2 }]
    }

    pub(in crate::game) fn list(&self) -> List {
        let (browser, page) = (&self.browser, self.browser.page.as_ref());
        let (rows, detail) = match browser.tab() {
            Tab::Entries(shelf) => (
                page.iter()
                    .flat_map(|page| &page.entries)
                    .map(|filed| entry_row(filed, shelf))
                    .collect(),
                browser.filed().map_or("Fly near a world, and it is logged here.".into(), facts),
            ),
            tab => (
                Feat::VARIANTS.iter().map(|&feat| self.feat_row(feat, tab)).collect(),
                format!("By hand. {}", Feat::VARIANTS[browser.picked].rule()),
            ),
        };
        List {
            tabs: self.tabs().iter().map(|(title, _)| *title).collect(),
            tab: browser.tab,
            first: page.map_or(0, |page| page.first),
            rows,
            length: browser.length(),
            picked: browser.picked,
            detail: browser.notice.clone().unwrap_or(detail),
            typing: browser.typing.clone(),
        }
    }

    /// The keys that do something now.
    pub(in crate::game) fn keys(&self) -> Vec<(&'static str, &'static str)> {
        if self.is_typing() {
            return vec![("Enter", "name it"), ("Esc", "leave it")];
        }
        let own = self.browser.own();
        let keys = [
            Some(("Esc", "close")),
            self.browser.filed().map(|_| ("Enter", "target")),
            own.map(|_| ("n", "name")),
            own.filter(|filed| filed.entry.deed == Deed::Bookmark).map(|_| ("x", "erase")),
            Some(("arrows", "pick, turn")),
        ];
        keys.into_iter().flatten().collect()
    }

    fn feat_row(&self, feat: Feat, tab: Tab) -> Row {
        let (score, holder) = match tab {
            Tab::Records => self.browser.records.get(&feat).cloned().unzip(),
            _ => (self.bests.get(&feat).copied(), None),
        };
        let best = score.map_or("not yet".into(), |score| feat.score(score));
        Row {
            cells: [feat.title().into(), best, holder.unwrap_or_default()],
            is_dim: score.is_none(),
        }
    }
}

fn entry_row(Filed { entry, time, pilot, .. }: &Filed, shelf: Shelf) -> Row {
    let what = match entry.deed {
        Deed::Reached => &entry.kind,
        deed => <&str>::from(deed),
    };
    let last = match shelf {
        Shelf::Own => time.split('T').next().unwrap_or_default(),
        Shelf::Recent => pilot,
    };
    Row { cells: [&entry.name, what, last].map(String::from), is_dim: false }
}

fn facts(Filed { entry, finder, .. }: &Filed) -> String {
    let finder = finder.as_ref().map(|finder| format!(" First reached by {finder}."));
    format!("{} Sector {}.{}", entry.facts, entry.spot.sector(), finder.unwrap_or_default())
}
