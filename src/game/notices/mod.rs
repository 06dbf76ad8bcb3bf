//! Everything that the game says, and the one ranking that decides what is heard first.

mod wording;

use std::collections::VecDeque;

use crate::flight::{Flight, TICKS_PER_SECOND};
use crate::settings::Setting;
use crate::universe::Address;
pub(crate) use wording::{describe_event, describe_outcome};

const REPLY_TICKS: u32 = 4 * TICKS_PER_SECOND;
const LONG_TICKS: u32 = 12 * TICKS_PER_SECOND;
const ANNOUNCEMENT_TICKS: u32 = 7 * TICKS_PER_SECOND / 2;
/// A caption stays for a base time, and longer for each character in it.
const CAPTION_BASE_TICKS: u32 = 3 * TICKS_PER_SECOND;
const CAPTION_TICKS_PER_CHAR: u32 = TICKS_PER_SECOND / 16;

/// The hint line has room for one message and one suggestion, and the view for one banner. Each goes to the
/// highest rank that wants it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// Something that the pilot might like to try.
    Tip,
    /// Something that suits where the ship is now.
    Advice,
    /// The next step of what the pilot has set out to do.
    Task,
    /// A state of the game that changes what the keys do.
    Status,
    /// Something that went wrong.
    Warning,
    /// What has just happened, or what a key has just done.
    Reply,
}

pub(crate) struct Ranked<T> {
    pub(crate) rank: Rank,
    pub(crate) item: T,
}

#[derive(Default)]
pub(crate) struct Notices {
    reply: Option<TimedText>,
    /// The setting that the reply offers to change.
    offer: Option<Setting>,
    /// The oldest is first. Only that one is shown, and it ages only while it is.
    warnings: VecDeque<TimedText>,
    /// A word from the server, across the top of the view. It too ages only while it is shown.
    server_notice: Option<TimedText>,
    caption: Option<Caption>,
    /// The finds and feats that wait for the caption to be free. The oldest is first.
    announcements: VecDeque<Caption>,
    /// What the last key in a list did. It takes the place of the list's detail.
    pub(crate) list_note: Option<String>,
    /// The chimes so far. The sound plays one whenever this rises.
    pub(crate) chime_count: u32,
}

struct TimedText {
    text: String,
    ticks_left: u32,
}

/// A line over the foot of the view. It ages only while the flight runs.
struct Caption {
    timed: TimedText,
    is_from_script: bool,
    /// The world that it is news of. It is dropped once the ship has left that.
    world: Option<Address>,
}

impl Rank {
    pub(crate) fn of<T>(self, item: T) -> Ranked<T> {
        Ranked { rank: self, item }
    }
}

/// Of two with one rank, the first wins.
pub(crate) fn highest<T>(candidates: impl Iterator<Item = Ranked<T>>) -> Option<T> {
    candidates.min_by_key(|candidate| std::cmp::Reverse(candidate.rank)).map(|winner| winner.item)
}

impl Notices {
    /// Shows a reply for a few seconds, in place of the last. An empty text only clears that.
    pub(crate) fn say(&mut self, text: &str) {
        self.reply = TimedText::new(text, REPLY_TICKS);
        self.offer = None;
    }

    /// Like [`Self::say`], for a text that the player may need time to act on.
    pub(crate) fn say_at_length(&mut self, text: &str) {
        self.reply = TimedText::new(text, LONG_TICKS);
        self.offer = None;
    }

    /// Says that one key would change a setting. The offer stands for as long as the text is shown.
    pub(crate) fn offer(&mut self, setting: Setting, text: &str) {
        self.say_at_length(text);
        self.offer = Some(setting);
    }

    pub(crate) fn offered_setting(&self) -> Option<Setting> {
        self.offer.filter(|_| self.reply.is_some())
    }

    /// Queues a text that must be seen. It waits for replies, dialogs and earlier warnings.
    pub(crate) fn warn(&mut self, text: &str) {
        if self.warnings.iter().all(|warning| warning.text != text) {
            self.warnings.extend(TimedText::new(text, LONG_TICKS));
        }
    }

    /// Takes back a warning that is no longer true.
    pub(crate) fn withdraw(&mut self, text: &str) {
        self.warnings.retain(|warning| warning.text != text);
    }

    /// The reply, or else the oldest warning.
    pub(crate) fn message(&self) -> Option<Ranked<&str>> {
        let reply = self.reply.as_ref().map(|reply| Rank::Reply.of(reply.text.as_str()));
        reply.or_else(|| Some(Rank::Warning.of(self.warnings.front()?.text.as_str())))
    }

    pub(crate) fn show_server_notice(&mut self, text: &str) {
        self.server_notice = TimedText::new(text, LONG_TICKS);
    }

    pub(crate) fn server_notice(&self) -> Option<&str> {
        Some(&self.server_notice.as_ref()?.text)
    }

    /// Lets one real tick pass for the message, and for any word from the server.
    pub(crate) fn age_message(&mut self, is_visible: bool) {
        if is_visible {
            self.server_notice.take_if(TimedText::age);
        }
        if self.reply.is_some() {
            self.reply.take_if(TimedText::age);
        } else if is_visible && self.warnings.front_mut().is_some_and(TimedText::age) {
            self.warnings.pop_front();
        }
    }

    pub(crate) fn caption(&self) -> Option<&str> {
        Some(&self.caption.as_ref()?.timed.text)
    }

    /// Only a script's captions are part of a track or a recording.
    pub(crate) fn script_caption(&self) -> Option<&str> {
        self.caption()
            .filter(|_| self.caption.as_ref().is_some_and(|caption| caption.is_from_script))
    }

    /// An empty text clears the caption.
    pub(crate) fn show_script_caption(&mut self, text: &str) {
        self.caption =
            Caption::for_reading(text).map(|caption| Caption { is_from_script: true, ..caption });
    }

    pub(crate) fn clear_caption(&mut self) {
        self.caption = None;
    }

    /// Shows a caption at once, with a chime.
    pub(crate) fn announce(&mut self, text: &str) {
        self.caption = Caption::for_reading(text);
        self.chime_count += 1;
    }

    /// Queues the news of a find or a feat, to be shown with a chime when the caption is free.
    pub(crate) fn announce_in_turn(&mut self, text: &str, world: Option<Address>) {
        let timed = TimedText::new(text, ANNOUNCEMENT_TICKS);
        self.announcements.extend(timed.map(|timed| Caption {
            timed,
            is_from_script: false,
            world,
        }));
    }

    /// Lets one real tick of this flight pass for the captions. The next one waits unless it `may_start`.
    pub(crate) fn age_captions(&mut self, flight: &Flight, may_start: bool) {
        self.announcements.retain(|caption| !caption.is_stale(flight));
        self.caption.take_if(|caption| caption.timed.age() || caption.is_stale(flight));
        if self.caption.is_none() && may_start {
            self.caption = self.announcements.pop_front();
            self.chime_count += u32::from(self.caption.is_some());
        }
    }
}

impl TimedText {
    fn new(text: &str, ticks_left: u32) -> Option<Self> {
        (!text.is_empty()).then(|| Self { text: text.into(), ticks_left })
    }

    /// Returns whether its time is up.
    fn age(&mut self) -> bool {
        self.ticks_left -= 1;
        self.ticks_left == 0
    }
}

impl Caption {
    fn for_reading(text: &str) -> Option<Self> {
        let ticks = CAPTION_BASE_TICKS + CAPTION_TICKS_PER_CHAR * text.chars().count() as u32;
        Some(Self { timed: TimedText::new(text, ticks)?, is_from_script: false, world: None })
    }

    fn is_stale(&self, flight: &Flight) -> bool {
        /// A world is reached from nearly this many of its radii, when another may still be nearer.
        const NEAR_RADII: f64 = 4.0;
        let Some(world) = self.world else { return false };
        let is_nearest = flight.nearest().is_some_and(|nearest| nearest.body.address == world);
        let state = flight.neighbourhood().body_state(world, flight.time());
        !is_nearest
            && state.is_none_or(|state| {
                state.height_of(flight.ship.position) > NEAR_RADII * state.body.radius
            })
    }
}
