//! Spends less on a game that nobody is touching. It is drawn less often, and on an overloaded host it stops.

use std::time::Duration;

use crate::scene::Detail;

/// A game rests after it has been calm for this long.
const CALM_TIME: Duration = Duration::from_secs(30);
/// It does so sooner on a host that has no more detail to shed.
const HURRIED_CALM_TIME: Duration = Duration::from_secs(5);
/// A game that has been calm for this long is drawn less often still.
const FORGOTTEN_TIME: Duration = Duration::from_secs(120);

#[derive(Clone, Copy)]
pub(super) enum Rest {
    Awake {
        calm_since: Duration,
    },
    Dozing {
        calm_since: Duration,
    },
    /// Nobody is likely to be looking at it.
    Forgotten,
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
            Self::Awake { calm_since } | Self::Dozing { calm_since } if detail == Detail::Full => {
                if now - calm_since < FORGOTTEN_TIME {
                    Self::Dozing { calm_since }
                } else {
                    Self::Forgotten
                }
            }
            Self::Forgotten if detail == Detail::Full => Self::Forgotten,
            _ => Self::Asleep,
        };
    }

    pub(super) fn is_asleep(self) -> bool {
        matches!(self, Self::Asleep)
    }

    pub(super) fn frame_interval(self) -> Option<Duration> {
        match self {
            Self::Awake { .. } => None,
            Self::Dozing { .. } => Some(Duration::from_secs(1) / 6),
            Self::Forgotten => Some(Duration::from_secs(1) / 2),
            Self::Asleep => Some(Duration::from_secs(60)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_calm_game_slows_in_steps_sleeps_only_under_load_and_wakes_at_once() {
        let mut rest = Rest::default();
        let mut frames_a_minute = |seconds, is_calm, detail| {
            rest.update(Duration::from_secs(seconds), is_calm, detail);
            rest.frame_interval().map(|interval| (60.0 / interval.as_secs_f64()).round())
        };
        let calm = [29, 31, 119, 121, 9000].map(|at| frames_a_minute(at, true, Detail::Full));
        assert_eq!(calm, [None, Some(360.0), Some(360.0), Some(120.0), Some(120.0)]);
        assert_eq!(frames_a_minute(9001, true, Detail::Plain), Some(1.0));
        assert_eq!(frames_a_minute(9002, false, Detail::Plain), None);
    }
}
