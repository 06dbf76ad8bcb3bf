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
    /// The best times in ticks, each with its pilot's call sign. The record comes first.
    pub(crate) leaders: Vec<(String, u32)>,
    /// The record's run, if another pilot holds it.
    pub(crate) record_ghost: Option<Vec<u8>>,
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
