//! What a logbook holds, and what passes between a game and whoever keeps it. All are plain data.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use strum::{EnumString, IntoStaticStr};
use unicode_width::UnicodeWidthChar;

use super::{Feat, Lessons};
use crate::game::{Code, Save};
use crate::universe::{Address, Names, Sector};

/// What a pilot did. The words are stored, and printed as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Deed {
    Reached,
    Landed,
    Dived,
    Life,
    Wonder,
    Bookmark,
}

/// One line of a logbook.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub(crate) deed: Deed,
    /// The body that it is about. Wonders and bookmarks have none, and have names of their own.
    pub(crate) body: Option<Address>,
    pub(crate) name: String,
    /// A few words for what it is, and a sentence or two.
    pub(crate) kind: String,
    pub(crate) facts: String,
    /// Where the ship was.
    pub(crate) spot: Code,
}

/// An entry as it has been stored.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Filed {
    pub(crate) id: i64,
    pub(crate) entry: Entry,
    /// In UTC, as `2026-12-31T23:59:59Z`.
    pub(crate) time: String,
    /// The call sign of its pilot.
    pub(crate) pilot: String,
    /// That of whoever reached its body first, if that was someone else.
    pub(crate) finder: Option<String>,
}

/// What a game asks to have done.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Errand {
    Save(Box<Save>),
    Log(Entry),
    /// With no name, a body goes back to the one that it was generated with.
    Rename(i64, Option<Name>),
    /// Only a bookmark can be.
    Erase(i64),
    Record(Feat, f64),
    Learn(Lessons),
    /// A page that begins so many entries from the newest.
    Read(Shelf, usize),
    ReadRecords,
    /// The text of the settings, for a pilot who has no file of it.
    Prefer(String),
    /// The game is over.
    Leave,
}

/// What a game is told, and only once it is so.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reply {
    /// The entry is new to this pilot.
    Logged(Box<Filed>),
    Recorded(Feat, f64),
    Page(Page),
    /// Each feat's best among all pilots, and whose it is.
    Records(HashMap<Feat, (f64, String)>),
    Names(Arc<Names>),
    /// An errand was not done, for this reason.
    Refused(String),
    /// Nothing more will outlast the process, for this reason.
    Unsaved(String),
    /// A newer game saves this pilot's flight now.
    Superseded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shelf {
    Own,
    /// The latest discoveries of all pilots.
    Recent,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Page {
    pub(crate) shelf: Shelf,
    /// How many entries are newer than its first, and how many there are in all.
    pub(crate) first: usize,
    pub(crate) total: usize,
    pub(crate) entries: Vec<Filed>,
}

/// What is kept of a pilot in one seed, but for the entries, which are read a page at a time.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Dossier {
    pub(crate) save: Option<Save>,
    pub(crate) names: Arc<Names>,
    /// Those whose wonders have been found.
    pub(crate) wonders: HashSet<Sector>,
    pub(crate) bests: HashMap<Feat, f64>,
    pub(crate) lessons: Lessons,
    /// From [`Errand::Prefer`].
    pub(crate) settings: String,
}

/// Someone's text that is safe on anyone's screen: short, not empty, and all of it visible.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name(String);

impl Page {
    pub(crate) const LENGTH: usize = 160;
}

impl Name {
    /// Columns.
    pub(crate) const WIDEST: usize = 24;

    /// As much of the text as can be a name.
    pub(crate) fn new(text: &str) -> Option<Self> {
        let visible: String =
            text.chars().filter(|&glyph| Self::width_of(glyph).is_some()).collect();
        let (words, mut room) =
            (visible.split_whitespace().collect::<Vec<_>>().join(" "), Self::WIDEST);
        let fits = |glyph: &char| {
            Self::width_of(*glyph)
                .and_then(|width| room.checked_sub(width))
                .map(|left| room = left)
                .is_some()
        };
        let name: String = words.chars().take_while(fits).collect();
        (!name.is_empty()).then(|| Self(name.trim_end().into()))
    }

    /// `None` for what would move the cursor, reorder the line or show as nothing.
    pub(super) fn width_of(glyph: char) -> Option<usize> {
        let is_break = glyph.is_whitespace() && glyph != ' ';
        glyph.width().filter(|width| (1..=2).contains(width) && !glyph.is_control() && !is_break)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}
