//! What pilots say to each other, and how often they may.

use std::sync::Arc;

use super::Badge;
use crate::flight::SavedTarget;
use crate::math::RateLimiter;
use crate::text::Name;

pub(crate) const MAX_LINE_COLUMNS: usize = 120;
/// A pilot may say five things at once, and then one every two seconds.
pub(super) const PILOT_SPEECH_LIMIT: RateLimiter = RateLimiter::new(0.5, 10.0);
/// All the pilots of one network share this, so connecting again, or many times, does not get round it.
pub(super) const NETWORK_SPEECH_LIMIT: RateLimiter = RateLimiter::new(2.0, 7.5);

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

impl Audience {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wing => "wing",
            Self::Nearby => "nearby",
            Self::All => "all",
        }
    }
}
