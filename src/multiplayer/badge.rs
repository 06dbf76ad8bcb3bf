//! How a pilot is known to the others for as long as they are connected.

use std::collections::HashSet;

use super::WingPlace;
use crate::text::Name;

/// A guest's call sign starts with this, and no other does.
pub(crate) const GUEST_MARK: char = '~';
/// The paints of ships, in sRGB. They differ from each other in 256 colours too.
const COLORS: [u32; 8] =
    [0xff5f5f, 0x5fd75f, 0xffd700, 0x5fafff, 0xff87d7, 0x00d7af, 0xff8700, 0xaf87ff];

/// It lasts from a pilot's arrival until they leave, however often they reconnect meanwhile. Later pilots have higher ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PilotId(pub(crate) u64);

/// Who asks for a badge.
pub(crate) struct Applicant {
    pub(crate) call_sign: Name,
    /// The fingerprint of their key, unless they are a guest.
    pub(crate) key: Option<String>,
    pub(crate) network: String,
    pub(crate) is_hidden: bool,
    /// Whether the game is only to watch another pilot, so that it does not take the place of the same key's other game.
    pub(crate) is_watching: bool,
    /// The wing that they were in when the server last closed.
    pub(crate) former_wing: Option<WingPlace>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Badge {
    pub(crate) id: PilotId,
    /// No other pilot has it, or one that looks like it.
    pub(crate) call_sign: String,
    /// What a mute applies to, so that it outlasts a connection: the key, or a guest's network and name.
    pub(crate) speaker: String,
    /// In sRGB.
    pub(crate) color: u32,
}

impl Badge {
    /// The colour is the pilot's usual one, unless that is in more use.
    pub(super) fn issue(id: PilotId, applicant: &Applicant, others: &[&Self]) -> Self {
        let name = applicant.call_sign.as_str();
        let call_sign = free_call_sign(&applicant.call_sign, applicant.key.is_none(), others);
        let colors = COLORS.into_iter().cycle().skip(usual_color_index(name)).take(COLORS.len());
        let color =
            colors.min_by_key(|&color| others.iter().filter(|other| other.color == color).count());
        let speaker = speaker_of(applicant.key.as_deref(), &applicant.network, name);
        Self { id, call_sign, speaker, color: color.unwrap_or_default() }
    }

    /// That on the ship of a key whose pilot is away.
    pub(super) fn of_absent(id: PilotId, key: String, call_sign: &Name) -> Self {
        Self {
            id,
            call_sign: call_sign.as_str().into(),
            speaker: key,
            color: usual_color(call_sign.as_str()),
        }
    }

    pub(super) fn renamed(&self, name: &Name, others: &[&Self]) -> Self {
        Self { call_sign: free_call_sign(name, self.is_guest(), others), ..self.clone() }
    }

    pub(crate) fn is_guest(&self) -> bool {
        self.call_sign.starts_with(GUEST_MARK)
    }

    /// What to put after `join` in a command for any shell. A call sign that a shell might act on is left out.
    pub(crate) fn shell_word(&self) -> String {
        let is_plain = self
            .call_sign
            .trim_start_matches(GUEST_MARK)
            .chars()
            .all(|glyph| glyph.is_ascii_alphanumeric() || "-_.".contains(glyph));
        match (is_plain, self.is_guest()) {
            (true, false) => self.call_sign.clone(),
            (true, true) => format!("\"{}\"", self.call_sign),
            (false, _) => format!("+{}", self.id.0),
        }
    }

    /// How well a typed name fits: 0 if exactly, and 1 if it lacks only a guest's mark.
    pub(super) fn match_rank(&self, typed: &str) -> Option<u8> {
        let (own, typed) = (folded(&self.call_sign), folded(typed));
        let is_exact = own == typed || typed == format!("+{}", self.id.0);
        (is_exact || own.trim_start_matches(GUEST_MARK) == typed).then_some(u8::from(!is_exact))
    }
}

/// The [`Badge::speaker`] of a pilot with this key, or of a guest if there is none.
pub(crate) fn speaker_of(key: Option<&str>, network: &str, call_sign: &str) -> String {
    key.map_or_else(|| format!("{network} {call_sign}"), String::from)
}

/// In sRGB.
pub(crate) fn usual_color(call_sign: &str) -> u32 {
    COLORS[usual_color_index(call_sign.trim_start_matches(GUEST_MARK))]
}

fn usual_color_index(name: &str) -> usize {
    (fxhash::hash32(name) >> 16) as usize % COLORS.len()
}

/// The store has made sure that a key's call sign is its own. A guest's gets a number if another guest has it.
fn free_call_sign(name: &Name, is_guest: bool, others: &[&Badge]) -> String {
    if !is_guest {
        return name.as_str().into();
    }
    let guests =
        others.iter().filter_map(|other| Name::new(other.call_sign.strip_prefix(GUEST_MARK)?));
    let taken: HashSet<String> = guests.flat_map(|guest| guest.looks()).collect();
    let is_free = |name: &Name| name.looks().iter().all(|look| !taken.contains(look));
    let free = (1..)
        .map(|number| name.numbered(number))
        .find(is_free)
        .expect("the range of numbers is endless");
    format!("{GUEST_MARK}{}", free.as_str())
}

fn folded(text: &str) -> String {
    Name::within(2 * Name::MAX_COLUMNS, text).map(|name| name.folded()).unwrap_or_default()
}
