//! The prompts of a first flight. Each shows until the player has done what it says, and never again.

use strum::VariantArray;

use crate::flight::{Flight, Status, Target};
use crate::universe::Kind;

/// In the order in which they are offered. The numbers are stored: add to them, and never change them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(in crate::game) enum Lesson {
    Turn = 0,
    Thrust = 1,
    Land = 2,
    Target = 3,
    Travel = 4,
    Logbook = 5,
    Scan = 6,
}

/// A bit for each that has been learnt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lessons(pub(crate) u32);

impl Lessons {
    pub(super) fn with(self, lesson: Lesson) -> Self {
        Self(self.0 | 1 << lesson as u32)
    }

    /// The first that is still to learn and can be done now, with its keys in braces.
    pub(super) fn prompt(self, flight: &Flight, target: Option<&Target>) -> Option<&'static str> {
        let is_away = target.is_some_and(|target| !target.is_reached(flight));
        let has_ground = target.and_then(Target::as_body).is_some_and(|body| body.is_solid());
        let is_by_a_world = flight.nearest().is_some_and(|fix| fix.body.kind != Kind::Star);
        let prompt = |lesson: &Lesson| match lesson {
            _ if self.with(*lesson) == self => None,
            Lesson::Turn => Some("Look around with the {arrows}"),
            Lesson::Thrust => is_by_a_world.then_some("Press {w} a few times to fly"),
            Lesson::Land => (has_ground && !is_away && flight.status() == Status::Flying)
                .then_some("Press {l} to land on this world"),
            Lesson::Target => Some("Press {Tab} to pick another world"),
            Lesson::Travel => is_away.then_some("Press {c} to travel there"),
            Lesson::Logbook => Some("Press {9} to see and name your finds"),
            Lesson::Scan => Some("Press {u} to scan for a wonder"),
        };
        Lesson::VARIANTS.iter().find_map(prompt)
    }
}
