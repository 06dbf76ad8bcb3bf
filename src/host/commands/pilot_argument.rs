//! Whom an operator means by the `PILOT` of a command.

use std::net::{IpAddr, SocketAddr};

use anyhow::Context;
use russh::keys::ssh_key::Fingerprint;

use crate::host::server::{PilotStatus, network_of};
use crate::multiplayer::GUEST_MARK;
use crate::text::Name;

pub(super) enum PilotArgument {
    /// A fingerprint.
    Key(String),
    Network(IpAddr),
    CallSign(Name),
}

impl PilotArgument {
    pub(super) fn parse(text: &str) -> anyhow::Result<Self> {
        let text = text.trim();
        let address = text.parse::<SocketAddr>().map(|from| from.ip()).or_else(|_| text.parse());
        Ok(match (text.parse::<Fingerprint>(), address) {
            (Ok(fingerprint), _) => Self::Key(fingerprint.to_string()),
            (_, Ok(address)) => Self::Network(network_of(address)),
            _ => Self::CallSign(as_typed(text).context("a call sign cannot be blank")?),
        })
    }

    /// The connections that it means. A guest's mark may be left out, unless a key with that call sign is here too.
    pub(super) fn among<'a>(&self, pilots: &'a [PilotStatus]) -> Vec<&'a PilotStatus> {
        let is_meant = |pilot: &&PilotStatus| match self {
            Self::Key(key) => pilot.key.as_ref() == Some(key),
            Self::Network(network) => network_of(pilot.address) == *network,
            Self::CallSign(_) => self.is_call_sign(&pilot.call_sign),
        };
        let meant = Vec::from_iter(pilots.iter().filter(is_meant));
        let guests = pilots.iter().filter(|pilot| self.is_guest_unmarked(&pilot.call_sign));
        if meant.is_empty() { guests.collect() } else { meant }
    }

    pub(super) fn is_call_sign(&self, call_sign: &str) -> bool {
        matches!(self, Self::CallSign(name) if as_typed(call_sign).is_some_and(|other| other.folded() == name.folded()))
    }

    pub(super) fn is_guest_unmarked(&self, call_sign: &str) -> bool {
        call_sign.strip_prefix(GUEST_MARK).is_some_and(|name| self.is_call_sign(name))
    }
}

/// There is room for a guest's mark.
fn as_typed(text: &str) -> Option<Name> {
    Name::within(Name::MAX_COLUMNS + 1, text)
}
