//! Spends less on a game that nobody is touching. It is drawn less often, and on an overloaded host it stops.

use std::time::Duration;

use crate::scene::Detail;

/// A game rests after it has been calm for this long.
const CALM_TIME: Duration = Duration::from_secs(30);
/// It does so sooner on a host that has no more detail to shed.
const HURRIED_CALM_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub(super) enum Rest {
    Awake {
        calm_since: Duration,
    },
    Dozing,
    /// Its time stands still, until the player does something.
    Asleep,
}

impl Default for Rest {
    fn default() -> Self {
        Self::Awake { calm_since: Duration::ZERO }
    }
}

impl Rest {
    /// `detail` is what the host can afford.
    pub(super) fn update(&mut self, now: Duration, is_calm: bool, detail: Detail) {
        let calm_time = if detail == Detail::Minimal { HURRIED_CALM_TIME } else { CALM_TIME };
        *self = match *self {
            _ if !is_calm => Self::Awake { calm_since: now },
            Self::Awake { calm_since } if now - calm_since < calm_time => *self,
            Self::Awake { .. } | Self::Dozing if detail == Detail::Full => Self::Dozing,
            _ => Self::Asleep,
        };
    }

    pub(super) fn is_asleep(self) -> bool {
        matches!(self, Self::Asleep)
    }

    pub(super) fn frame_interval(self) -> Option<Duration> {
        match self {
            Self::Awake { .. } => None,
            Self::Dozing => Some(Duration::from_secs(1) / 6),
            Self::Asleep => Some(Duration::from_secs(60)),
        }
    }
}
