//! The skills that the game teaches. Each is suggested until the pilot has used it once, or has let the offer pass.

use strum::VariantArray;

use crate::flight::Status;
use crate::sim::Simulation;

/// Skills are suggested in this order. Their numbers are stored, so they must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub(crate) enum Skill {
    Turn = 0,
    Thrust = 1,
    Land = 2,
    Target = 3,
    Travel = 4,
    Logbook = 5,
    Scan = 6,
    /// This is offered once, instead of until it is done.
    SharperLook = 7,
    /// Each of these has a guided lesson, which is offered until it has been started.
    Orbit = 8,
    Transfer = 9,
    LandByHand = 10,
    Docking = 11,
    LowFlight = 12,
    /// It is learnt at the first finish.
    Race = 13,
    /// This is offered once.
    KeyReleases = 14,
    /// This is mentioned once.
    LargerWindow = 15,
}

/// The skills that a pilot has learnt, with one bit for each. The upper half of the bits has those that were declined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Skills(pub(crate) i64);

impl Skills {
    pub(super) fn with(self, skill: Skill) -> Self {
        Self(self.0 | 1 << skill as u32)
    }

    pub(super) fn declining(self, skill: Skill) -> Self {
        Self(self.0 | 1 << (i64::BITS / 2 + skill as u32))
    }

    /// Whether it has been neither learnt nor declined.
    pub(crate) fn is_worth_offering(self, skill: Skill) -> bool {
        !self.contains(skill) && self.declining(skill) != self
    }

    pub(crate) fn contains(self, skill: Skill) -> bool {
        self.with(skill) == self
    }

    pub(crate) fn has_landed_or_travelled(self) -> bool {
        self.contains(Skill::Land) || self.contains(Skill::Travel)
    }

    /// The first skill that is worth offering and can be used now. Once the signal is due, it comes before any other.
    pub(crate) fn next(self, sim: &Simulation, is_signal_due: bool) -> Option<Skill> {
        let (flight, target) = (sim.flight(), sim.target());
        let is_away = target.is_some_and(|target| !target.is_reached(flight));
        let has_ground =
            target.and_then(|target| target.as_body()).is_some_and(|body| body.is_solid());
        if is_signal_due && self.is_worth_offering(Skill::Scan) {
            return Some(Skill::Scan);
        }
        let is_possible = |skill: Skill| match skill {
            Skill::Thrust => {
                flight.nearest().is_some_and(|nearest| !nearest.body.kind.is_stellar())
            }
            Skill::Land => has_ground && !is_away && flight.status() == Status::Flying,
            Skill::Travel => is_away,
            Skill::Turn | Skill::Target | Skill::Logbook => true,
            _ => false,
        };
        Skill::VARIANTS
            .iter()
            .copied()
            .find(|&skill| self.is_worth_offering(skill) && is_possible(skill))
    }
}
