//! What names a course, and how the course of the day and those near a ship are chosen.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};
use time::Date;

use super::Course;
use crate::universe::{Address, Body, BodyKind, RandomStream, Sector, System, Universe};

/// Its text form, such as `canyon:3,-1,0/2:1`, is stored. Tracks store these fields by their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct CourseId {
    pub(crate) kind: CourseKind,
    /// The planet, or the star of the belt.
    pub(crate) place: Address,
    /// Each place has any number of courses. That of a daily course is its date's Julian day.
    pub(crate) number: u32,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum CourseKind {
    Canyon = 0,
    Reef = 1,
    Belt = 2,
    /// A canyon course that starts between walls, and bends gently.
    Gorge = 3,
}

impl CourseKind {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// Whether a body of a system may have courses of this kind.
    pub(super) fn suits(self, body: &Body, system: &System) -> bool {
        match self {
            Self::Canyon | Self::Gorge => {
                body.is_planet()
                    && body.is_solid()
                    && body.pressure.is_some()
                    && body.kind != BodyKind::Ocean
            }
            Self::Reef => body.is_planet() && body.kind.has_life(),
            Self::Belt => body.kind == BodyKind::Star && system.belt.is_some(),
        }
    }

    pub(crate) fn places(self, system: &System) -> Vec<Address> {
        system
            .bodies
            .iter()
            .filter(|body| self.suits(body, system))
            .map(|body| body.address)
            .collect()
    }
}

impl Course {
    /// The first course of a kind that is found by searching outward from a sector.
    pub(crate) fn near(universe: &Universe, sector: Sector, kind: CourseKind) -> Option<Self> {
        const MAX_SECTORS: i64 = 20;
        let mut places =
            sector.outward(MAX_SECTORS).flat_map(|sector| kind.places(&universe.system(sector)));
        places.find_map(|place| Self::generate(universe, CourseId { kind, place, number: 1 }))
    }

    /// The course of a day, which is the same for everyone in a seed.
    pub(crate) fn daily(universe: &Universe, date: Date) -> Option<Self> {
        const KINDS: [CourseKind; 5] = [
            CourseKind::Canyon,
            CourseKind::Belt,
            CourseKind::Canyon,
            CourseKind::Reef,
            CourseKind::Canyon,
        ];
        const MAX_SECTORS: f64 = 12.0;
        const TRIES: usize = 2000;
        let number = date.to_julian_day().unsigned_abs();
        let kind = KINDS[number as usize % KINDS.len()];
        let mut rng = universe
            .rng(Address::star(Sector::ORIGIN), RandomStream::DailyCourse)
            .numbered(number.into());
        (0..TRIES).find_map(|_| {
            let places = kind.places(
                &universe
                    .system(Sector(rng.in_cube(-MAX_SECTORS..MAX_SECTORS).floor().as_i64vec3())),
            );
            let place = *places.get(rng.below(places.len()))?;
            Self::generate(universe, CourseId { kind, place, number })
        })
    }
}

impl CourseId {
    /// The date of a daily course.
    pub(crate) fn date(self) -> Option<Date> {
        /// The Julian day of 1 January 2000.
        const FIRST_DAY: u32 = 2_451_545;
        Date::from_julian_day(self.number.try_into().ok()?)
            .ok()
            .filter(|_| self.number >= FIRST_DAY)
    }

    pub(crate) fn title(self, universe: &Universe) -> String {
        match self.date() {
            Some(date) => format!("Daily {date}"),
            None => {
                format!("{} {} {}", universe.name_of(self.place), self.kind.name(), self.number)
            }
        }
    }
}

impl fmt::Display for CourseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.kind.name(), self.place, self.number)
    }
}

impl FromStr for CourseId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let [kind, place, number] = text.split(':').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err(());
        };
        Ok(Self {
            kind: kind.parse().map_err(drop)?,
            place: place.parse().map_err(drop)?,
            number: number.parse().map_err(drop)?,
        })
    }
}
