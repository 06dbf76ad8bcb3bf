//! How pilots are identified.

use crate::text::Name;

/// Who a pilot is, as far as that can be proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Identity {
    /// Whoever plays at this machine.
    Local,
    /// The holder of the SSH key with this fingerprint.
    Key(String),
    /// A player with no key, who is a new pilot on every visit.
    Guest,
}

/// Who asks to play, and where.
#[derive(Clone)]
pub(crate) struct Login {
    pub(crate) identity: Identity,
    /// A key that the store knows keeps its own.
    pub(crate) call_sign: Name,
    /// On a server, the address of the network that the pilot connects from.
    pub(crate) network: Option<String>,
    pub(crate) seed: u64,
    /// Whether a new key becomes a pilot. One that only watches the tour does not, and so takes no call sign.
    pub(crate) may_register: bool,
    /// The most pilots with keys that the database may hold. Past that, a new key plays as a guest.
    pub(crate) max_pilots: usize,
}

/// One pilot in one seed. Every request to the store is made for an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Account {
    /// The id of the pilot's row.
    pub(super) pilot: i64,
    pub(crate) seed: u64,
    /// Tells this game from the pilot's others, so that only one of them saves a flight.
    pub(super) game: i64,
    /// The local pilot shares nothing with those of a server.
    pub(super) is_local: bool,
}

impl Account {
    /// One that reads what any visitor to a server may know.
    pub(super) fn stranger(seed: u64) -> Self {
        Self { pilot: -1, seed, game: 0, is_local: false }
    }
}

impl Login {
    pub(crate) fn local(seed: u64) -> Self {
        let call_sign = Name::call_sign("local");
        Self {
            identity: Identity::Local,
            call_sign,
            network: None,
            seed,
            may_register: true,
            max_pilots: usize::MAX,
        }
    }
}

impl Identity {
    /// The value of the `pilots.identity` column.
    pub(super) fn column_value(&self) -> Option<&str> {
        match self {
            Self::Local => Some("local"),
            Self::Key(fingerprint) => Some(fingerprint),
            Self::Guest => None,
        }
    }
}
