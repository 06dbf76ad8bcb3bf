//! Race times and medals, as plain data.

use crate::universe::CourseId;

/// A time, beside the pace ship's on the same course. Both are in ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RaceTime {
    pub(crate) ticks: u32,
    pub(crate) pace_ticks: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Medal {
    Gold,
    Silver,
    Bronze,
}

/// A pilot's best run on a course.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub(crate) course: CourseId,
    pub(crate) time: RaceTime,
    /// The run as a track file.
    pub(crate) ghost: Vec<u8>,
}

/// What the store has of one course.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Board {
    pub(crate) course: CourseId,
    pub(crate) own_ghost: Option<Vec<u8>>,
    /// The record comes first.
    pub(crate) leaders: Vec<BoardTime>,
    /// The best few runs of other pilots, each with a call sign. The fastest is first.
    pub(crate) ghosts: Vec<(String, Vec<u8>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BoardTime {
    pub(crate) call_sign: String,
    pub(crate) ticks: u32,
    /// In UTC, as `2026-12-31 23:59`.
    pub(crate) set_at: String,
}

impl Medal {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// The longest time that earns it.
    pub(crate) fn limit(self, pace_ticks: u32) -> u32 {
        let percent = match self {
            Self::Gold => 100,
            Self::Silver => 120,
            Self::Bronze => 150,
        };
        pace_ticks.saturating_mul(percent) / 100
    }
}

impl RaceTime {
    pub(crate) fn medal(self) -> Option<Medal> {
        [Medal::Gold, Medal::Silver, Medal::Bronze]
            .into_iter()
            .find(|medal| self.ticks <= medal.limit(self.pace_ticks))
    }

    /// The next medal to try for.
    pub(crate) fn next_medal(self) -> Option<Medal> {
        [Medal::Bronze, Medal::Silver, Medal::Gold]
            .into_iter()
            .find(|medal| self.ticks > medal.limit(self.pace_ticks))
    }
}
