//! The entries of a logbook, as plain data.

use strum::{EnumString, IntoStaticStr};

use crate::places::ShareCode;
use crate::universe::Address;

/// One line of a logbook.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub(crate) kind: EntryKind,
    /// The body that the entry is about. Only a visit to a body has one.
    pub(crate) body: Option<Address>,
    pub(crate) name: String,
    /// What was found, in a few words, such as "ice moon".
    pub(crate) category: String,
    /// A sentence or two about it.
    pub(crate) facts: String,
    /// Where the ship was.
    pub(crate) spot: ShareCode,
}

impl Entry {
    /// The words that announce it, if it is worth announcing. `finder` is the pilot who reached its body first.
    pub(crate) fn announcement(&self, finder: Option<&str>) -> Option<String> {
        let Self { kind, name, category, .. } = self;
        Some(match (kind, finder) {
            (EntryKind::Reached, Some(finder)) => {
                format!("Logged {name}, first reached by {finder}")
            }
            (EntryKind::Reached, None) => format!("Discovered {name}: {category}"),
            (EntryKind::Landed, _) => format!("Logged: a landing on {name}"),
            (EntryKind::Dived, _) => format!("Logged: a dive on {name}"),
            (EntryKind::Life, _) => format!("Discovered life in the sea of {name}"),
            (EntryKind::Wonder, _) => format!("Discovered a wonder: {name}"),
            (EntryKind::Species, _) => format!("New species: {name}, a {category}"),
            (EntryKind::Landmark, _) => format!("Found: {name}"),
            (EntryKind::Bookmark | EntryKind::Sight | EntryKind::Trail | EntryKind::Woken, _) => {
                return None;
            }
        })
    }
}

/// What a pilot did. The variants' names are stored, and printed as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum EntryKind {
    Reached,
    Landed,
    Dived,
    Life,
    Wonder,
    Bookmark,
    Species,
    /// Solved a step of the trail.
    Trail,
    /// Made a wonder answer.
    Woken,
    /// Found a part of a world's survey that is not alive, such as its highest peak.
    Landmark,
    /// Went to see a sight.
    Sight,
}

impl EntryKind {
    /// Whether the entry is known by its generated name and its sector.
    pub(crate) fn is_find(self) -> bool {
        matches!(self, Self::Species | Self::Landmark | Self::Sight)
    }
}

/// An entry with what the store adds to it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredEntry {
    pub(crate) id: i64,
    pub(crate) entry: Entry,
    /// When it was stored, in UTC, as `2026-12-31T23:59:59Z`.
    pub(crate) time: String,
    /// The call sign of the pilot who made the entry.
    pub(crate) pilot: String,
    /// The call sign of the pilot who first reached the body, if that was someone else.
    pub(crate) finder: Option<String>,
}

/// Whose entries a list shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntryFilter {
    Own,
    /// The latest discoveries of all pilots.
    Recent,
}

/// Which entries a list shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EntryQuery {
    pub(crate) filter: EntryFilter,
    /// What the pilot has typed. An empty search matches every entry.
    pub(crate) search: String,
}

/// Part of a list of entries, which runs from the newest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Page {
    pub(crate) query: EntryQuery,
    /// The index in the whole list of this page's first entry.
    pub(crate) first: usize,
    /// The length of the whole list.
    pub(crate) total: usize,
    pub(crate) entries: Vec<StoredEntry>,
}

impl Page {
    pub(crate) const LENGTH: usize = 160;
}
