//! The lessons of a first flight. Each is suggested until the player has done it once.

use strum::VariantArray;

use crate::flight::Status;
use crate::sim::Simulation;
use crate::universe::BodyKind;

/// Lessons are suggested in this order. Their numbers are stored, so they must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(crate) enum Lesson {
    Turn = 0,
    Thrust = 1,
    Land = 2,
    Target = 3,
    Travel = 4,
    Logbook = 5,
    Scan = 6,
    /// This is offered once, instead of until it is done.
    SharperLook = 7,
    /// These are guided lessons, each of which is offered until it has been started.
    Orbit = 8,
    Transfer = 9,
    LandByHand = 10,
    Docking = 11,
    LowFlight = 12,
}

/// The set of lessons that a pilot has learnt, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lessons(pub(crate) u32);

impl Lessons {
    pub(super) fn with(self, lesson: Lesson) -> Self {
        Self(self.0 | 1 << lesson as u32)
    }

    pub(crate) fn contains(self, lesson: Lesson) -> bool {
        self.with(lesson) == self
    }

    /// The first lesson that has not been learnt and can be done now.
    pub(crate) fn next(self, sim: &Simulation) -> Option<Lesson> {
        /// From this long into a flight, the first signal comes before any other lesson.
        const SIGNAL_AFTER_S: f64 = 150.0;
        let (flight, target) = (sim.flight(), sim.target());
        let is_away = target.is_some_and(|target| !target.is_reached(flight));
        let has_ground =
            target.and_then(|target| target.as_body()).is_some_and(|body| body.is_solid());
        if flight.time() > SIGNAL_AFTER_S && !self.contains(Lesson::Scan) {
            return Some(Lesson::Scan);
        }
        let is_possible = |lesson: Lesson| match lesson {
            Lesson::Thrust => {
                flight.nearest().is_some_and(|nearest| nearest.body.kind != BodyKind::Star)
            }
            Lesson::Land => has_ground && !is_away && flight.status() == Status::Flying,
            Lesson::Travel => is_away,
            Lesson::Turn | Lesson::Target | Lesson::Logbook | Lesson::Scan => true,
            _ => false,
        };
        Lesson::VARIANTS
            .iter()
            .copied()
            .find(|&lesson| !self.contains(lesson) && is_possible(lesson))
    }
}
