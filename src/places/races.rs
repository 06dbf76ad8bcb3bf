//! The places that are the starts of races: `race`, `race:KIND`, `daily`, and the code of any course.

use std::sync::Arc;

use strum::VariantArray;
use time::Date;
use time::format_description::well_known::Iso8601;

use super::PlaceError;
use crate::flight::{Flight, Race};
use crate::text::look_up;
use crate::universe::{Course, CourseId, CourseKind, Sector, Universe};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RacePlace {
    Near(Sector, CourseKind),
    /// Only a host knows today's date, so it is `None` until one supplies it.
    Daily(Option<Date>),
    Course {
        seed: u64,
        id: CourseId,
    },
}

impl RacePlace {
    /// The place that opens a course in any game.
    pub(crate) fn code(seed: u64, id: CourseId) -> String {
        format!("race:{id}@{seed}")
    }

    /// Parses what follows `race:`.
    pub(super) fn parse(text: &str) -> Result<Self, PlaceError> {
        if !text.contains([':', '@']) {
            // Gorges are the best of the canyons.
            let best = |kind| if kind == CourseKind::Canyon { CourseKind::Gorge } else { kind };
            let kinds =
                Vec::from_iter(CourseKind::VARIANTS.iter().map(|&kind| (kind.name(), best(kind))));
            return look_up("kind of course", text, &kinds)
                .map(|kind| Self::Near(Sector::ORIGIN, kind))
                .map_err(PlaceError::BadName);
        }
        let course = text.split_once('@').and_then(|(id, seed)| {
            Some(Self::Course { seed: seed.trim().parse().ok()?, id: id.parse().ok()? })
        });
        course.ok_or_else(|| {
            PlaceError::BadName(
                "a course's code looks like race:gorge:0,0,0/2:1@42; copy all of it again".into(),
            )
        })
    }

    /// Parses what follows `daily:`.
    pub(super) fn parse_date(text: &str) -> Result<Self, PlaceError> {
        let date = Date::parse(text.trim(), &Iso8601::DATE).ok().filter(|date| date.year() >= 2000);
        date.map(|date| Self::Daily(Some(date))).ok_or_else(|| {
            PlaceError::BadName("a date looks like daily:2027-01-31, from the year 2000 on".into())
        })
    }

    pub(crate) fn course(self, universe: &Universe) -> Result<Course, PlaceError> {
        let course = match self {
            Self::Near(sector, kind) => Course::near(universe, sector, kind),
            Self::Daily(date) => Course::daily(universe, date.ok_or(PlaceError::NoDate)?),
            Self::Course { id, .. } => {
                Some(Course::generate(universe, id).ok_or(PlaceError::NoCourse(id))?)
            }
        };
        course.ok_or(PlaceError::NotFound(universe.seed()))
    }

    pub(super) fn start(self, universe: Arc<Universe>) -> Result<Flight, PlaceError> {
        let course = Arc::new(self.course(&universe)?);
        Ok(Flight::at_start(universe, course, Race::START_TICK))
    }
}
