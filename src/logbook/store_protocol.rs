//! The requests that a game sends to the store, and the store's replies.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Entry, EntryFilter, Feat, Lessons, Name, Page, StoredEntry};
use crate::sim::SavedFlight;
use crate::universe::{GivenNames, Sector};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StoreRequest {
    Save(Box<SavedFlight>),
    Log(Entry),
    /// Renames the entry with this id. With no name, a body gets its generated name back.
    Rename(i64, Option<Name>),
    /// Erases the entry with this id, which must be a bookmark.
    Erase(i64),
    /// Stores the pilot's new best score in a feat.
    Record(Feat, f64),
    Learn(Lessons),
    /// Reads the page that starts at this index.
    Read(EntryFilter, usize),
    ReadRecords,
    /// Stores the text of the settings, for a pilot on a server, who has no settings file.
    SaveSettings(String),
    /// Says that the game has ended.
    Leave,
}

/// The store replies only after it has committed the change.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StoreReply {
    /// An entry was stored, and is new to this pilot.
    Logged(Box<StoredEntry>),
    Recorded(Feat, f64),
    Page(Page),
    /// The best score in each feat among all pilots, with the call sign of the pilot who holds it.
    Records(HashMap<Feat, (f64, String)>),
    /// The names that pilots have given to bodies have changed.
    GivenNames(Arc<GivenNames>),
    /// A request was refused, for this reason.
    Refused(String),
    /// The store cannot write to its file, for this reason, so further changes will be lost at exit.
    Unsaved(String),
    /// The pilot has started another game, which now saves their flight.
    Superseded,
}

/// What the store holds for one pilot in one seed. Entries are read separately, a page at a time.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PilotData {
    pub(crate) save: Option<SavedFlight>,
    pub(crate) names: Arc<GivenNames>,
    /// The sectors whose wonders the pilot has found.
    pub(crate) wonders: HashSet<Sector>,
    pub(crate) bests: HashMap<Feat, f64>,
    pub(crate) lessons: Lessons,
    /// The text from the latest [`StoreRequest::SaveSettings`].
    pub(crate) settings: String,
}
