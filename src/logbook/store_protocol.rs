//! The requests that a game sends to the store, and the store's replies.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Board, Entry, EntryQuery, Feat, Finds, News, NewsQuery, Page, RaceTime, Run, Skills,
    StoredEntry,
};
use crate::multiplayer::WingPlace;
use crate::sim::SavedFlight;
use crate::text::Name;
use crate::universe::{Address, CourseId, GivenNames, Sector};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StoreRequest {
    /// Makes this game the one that saves the pilot's flight, in place of any other.
    ClaimFlight,
    /// Does the same, unless another game has since saved a flight other than this one.
    ClaimFlightIfStill(Box<SavedFlight>),
    /// Claims the flight, and keeps the one that the next save replaces, so that the move can be undone.
    MoveHome,
    Save(Box<SavedFlight>),
    Log(Entry),
    /// Renames the entry with this id. With no name, a body gets its generated name back.
    Rename(i64, Option<Name>),
    /// The same, for the entry that says that this world was reached.
    NameWorld(Address, Name),
    /// Erases the entry with this id, which must be a bookmark.
    Erase(i64),
    /// Stores the pilot's new best score in a feat.
    Record(Feat, f64),
    Learn(Skills),
    /// Reads the page of the matching entries that starts at this index.
    Read(EntryQuery, usize),
    ReadRecords,
    RecordRun(Run),
    ReadBoard(CourseId),
    ReadNews(NewsQuery),
    /// Keeps a line that the pilot has said to everyone.
    KeepChat(Name),
    Interrupt(Box<Interruption>),
    /// Stores the text of the settings, for a pilot on a server, who has no settings file.
    SaveSettings(String),
    /// Stores whether the pilot is left out of a server's list.
    SetHidden(bool),
    /// Stores whether the pilot with this key is muted.
    SetMuted(String, bool),
    /// Gives a pilot with a key another call sign.
    SetCallSign(Name),
    /// Stores more of the game's track, for a pilot with a key.
    AppendTrack(TrackPart),
    /// Says that the game has ended.
    Leave,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TrackPart {
    /// On the clock of the game's track.
    pub(crate) ticks: Range<u64>,
    /// As they are in a track file.
    pub(crate) blocks: Vec<u8>,
    /// The parts that end by this tick are too old to keep.
    pub(crate) kept_from: u64,
}

/// What a pilot was doing when the server closed, beyond what their saved flight says. It is stored as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Interruption {
    pub(crate) visit: Option<Visit>,
    pub(crate) wing: Option<WingPlace>,
    pub(crate) is_following: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Visit {
    Flight(Box<SavedFlight>),
    /// A run cannot be taken up again, so this starts another.
    Race(CourseId),
}

/// The flight that was the pilot's own until they last chose another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FormerHome {
    Flight(Box<SavedFlight>),
    /// It is still saved in that other seed.
    InSeed(u64),
}

impl StoreRequest {
    pub(crate) fn is_read(&self) -> bool {
        matches!(self, Self::Read(..) | Self::ReadRecords | Self::ReadBoard(_) | Self::ReadNews(_))
    }
}

/// The store replies to a change only after it has committed it, unless the reply says otherwise.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StoreReply {
    /// An entry was stored, and is new to this pilot.
    Logged(Box<StoredEntry>),
    Recorded(Feat, f64),
    Page(Page),
    Board(Board),
    News(Box<News>),
    /// The best score in each feat among all pilots, with the call sign of the pilot who holds it.
    Records(HashMap<Feat, (f64, String)>),
    /// The names that pilots have given to bodies have changed.
    GivenNames(Arc<GivenNames>),
    /// The pilot's call sign, which may have changed.
    CallSign(Name),
    FormerHome(Option<FormerHome>),
    /// A request was refused, for this reason.
    Refused(String),
    /// An entry that is not about a body has been given this name. The entry has its old one.
    SpotRenamed(Box<Entry>, String),
    /// The store cannot write to its file, for this reason. It keeps the changes, and goes on trying.
    Unsaved(String),
    /// An entry is among the changes that are being kept.
    Waiting(Box<Entry>),
    /// The changes that were being kept have been written. There was no room to keep this many others.
    SavingAgain {
        lost_changes: usize,
    },
    /// The pilot has started another game, which now saves their flight.
    Superseded,
    /// The operator has banned the pilot.
    Banned,
}

/// What the store holds for one pilot in one seed. Entries are read separately, a page at a time.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PilotData {
    pub(crate) admission: Admission,
    pub(crate) call_sign: Name,
    /// The call sign that a new key asked for, if another key owns it.
    pub(crate) taken_call_sign: Option<Name>,
    /// The seed of the flight that was saved last, which is the pilot's home.
    pub(crate) last_seed: Option<u64>,
    pub(crate) former_home: Option<FormerHome>,
    /// Whether a saved flight could not be read, and has been set aside.
    pub(crate) was_flight_damaged: bool,
    pub(crate) save: Option<SavedFlight>,
    pub(crate) names: Arc<GivenNames>,
    /// The sectors whose wonders the pilot has found.
    pub(crate) wonders: HashSet<Sector>,
    /// The bodies that the pilot has been to.
    pub(crate) reached: Arc<HashSet<Address>>,
    pub(crate) finds: Finds,
    pub(crate) bests: HashMap<Feat, f64>,
    pub(crate) skills: Skills,
    /// From the latest back.
    pub(crate) race_times: Vec<(CourseId, RaceTime)>,
    pub(crate) trail_steps: usize,
    pub(crate) is_hidden: bool,
    /// When they last flew, in seconds of Unix time.
    pub(crate) flown_at: i64,
    pub(crate) interruption: Option<Interruption>,
    /// The keys of the pilots whom this one has muted.
    pub(crate) muted: HashSet<String>,
    /// The text from the latest [`StoreRequest::SaveSettings`].
    pub(crate) settings: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Admission {
    #[default]
    Full,
    /// The server has no room for another pilot, so this key plays as a guest.
    AsGuest,
    Banned,
}
