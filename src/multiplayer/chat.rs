//! What pilots say to each other, and how often they may.

use std::sync::Arc;

use super::Badge;
use crate::flight::SavedTarget;
use crate::logbook::Name;

pub(crate) const MAX_LINE_COLUMNS: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    Wing,
    /// The wing, and the pilots at the same world, or in the same belt or sector of open space.
    Nearby,
    All,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Speech {
    Line(Name),
    /// Points out a spot.
    Ping(SavedTarget),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Message {
    Spoken {
        from: Arc<Badge>,
        to: Audience,
        speech: Speech,
    },
    /// Why the pilot's own speech was not passed on.
    Refused(&'static str),
}

/// A limit on the rate of speech, which allows a short burst.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    seconds_each: f64,
    burst: f64,
}

impl Pace {
    pub(super) const OF_A_PILOT: Self = Self { seconds_each: 2.0, burst: 5.0 };
    /// Connecting again, or many times, does not get round this one.
    pub(super) const OF_A_NETWORK: Self = Self { seconds_each: 0.5, burst: 15.0 };

    /// `paid_at` is when all that has been said will have been earned. Returns the same with one more message, if
    /// that is allowed now.
    pub(super) fn spend(self, paid_at: f64, server_time: f64) -> Option<f64> {
        let owed = (paid_at - server_time).max(0.0) + self.seconds_each;
        (owed <= self.burst * self.seconds_each).then_some(server_time + owed)
    }
}

impl Audience {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wing => "wing",
            Self::Nearby => "nearby",
            Self::All => "all",
        }
    }
}
