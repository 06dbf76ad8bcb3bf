//! How pilots are identified.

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

/// One pilot in one seed. Every request to the store is made for an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Account {
    /// The id of the pilot's row.
    pub(super) pilot: i64,
    pub(crate) seed: u64,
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
