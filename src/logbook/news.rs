//! What has happened on a server while a pilot was away.

use super::BoardTime;
use crate::universe::{Address, CourseId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NewsQuery {
    /// In seconds of Unix time. It is zero for a new pilot.
    pub(crate) since: i64,
    /// The daily courses.
    pub(crate) today: Option<CourseId>,
    pub(crate) yesterday: Option<CourseId>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct News {
    /// Those that concern the pilot most come first.
    pub(crate) items: Vec<NewsItem>,
    /// The best time on each daily course, of those that were set on its own day.
    pub(crate) leader_today: Option<(String, u32)>,
    pub(crate) winner_yesterday: Option<(String, u32)>,
    /// What was said to everyone. The latest is first.
    pub(crate) chat: Vec<KeptLine>,
}

/// `by` is a call sign.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NewsItem {
    Beaten {
        course: CourseId,
        time: BoardTime,
    },
    /// Another pilot has reached a world that this one named.
    Visited {
        by: String,
        world: Address,
    },
    Named {
        by: String,
        world: Address,
    },
    Timed {
        course: CourseId,
        time: BoardTime,
    },
    /// The latest few pilots to have flown, and how many others have.
    Came {
        call_signs: Vec<String>,
        others: u32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeptLine {
    /// What a mute applies to.
    pub(crate) speaker: String,
    pub(crate) call_sign: String,
    pub(crate) text: String,
    pub(crate) age_s: u32,
}
