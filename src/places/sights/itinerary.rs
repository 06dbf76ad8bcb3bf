//! Chooses the next sights for a flight, so that one is never like the last.

use std::collections::VecDeque;

use super::{Sight, SightKind, best_near};
use crate::flight::{Flight, Target};

/// The sights that a flight has been sent to. The latest is first.
#[derive(Default)]
pub(crate) struct Itinerary(VecDeque<Sight>);

impl Itinerary {
    pub(crate) fn add(&mut self, sight: Sight) {
        const REMEMBERED: usize = 1000;
        self.0.push_front(sight);
        self.0.truncate(REMEMBERED);
    }

    /// From 0 for a sight that is like one of the last four, to 1 for one that is like none of the last sixteen.
    pub(crate) fn novelty(&self, sight: Sight) -> f64 {
        const REPEAT: f64 = 0.25;
        let is_wonder = |sight: &Sight| matches!(sight.kind, SightKind::Wonder(_));
        let is_alike = |other: &&Sight| other.kind == sight.kind || other.body == sight.body;
        let alike = |last| self.0.iter().take(last).filter(is_alike).count();
        // Wonders would otherwise all come before anything else.
        let wonders = self.0.iter().take(3).filter(|other| is_wonder(other) && is_wonder(&sight));
        if alike(4) > 0 { 0.0 } else { REPEAT.powi((alike(16) + wonders.count()) as i32) }
    }

    /// Up to `count` new sights of different kinds, each with the spot to see it from. `weight` is as for [`best_near`].
    pub(crate) fn best(
        &self,
        count: usize,
        weight: impl Fn(Sight) -> f64,
        flight: &Flight,
    ) -> Vec<(Sight, Target)> {
        /// The search widens through these, in sectors, until it has found enough.
        const RADII: [i64; 4] = [2, 5, 10, 20];
        /// A ship that is nearer than this to a sight has it in view already.
        const MIN_TRIP_M: f64 = 1e3;
        let (universe, kinds) = (flight.neighbourhood().universe(), SightKind::all());
        let sights = RADII
            .into_iter()
            .flat_map(|radius| best_near(universe, flight.sector(), radius, &kinds, &weight));
        let mut found: Vec<(Sight, Target)> = Vec::new();
        for sight in sights.filter(|sight| !self.0.contains(sight)) {
            if found.iter().all(|(other, _)| other.kind != sight.kind) {
                let spot = sight.target(flight).filter(|spot| spot.range(flight) > MIN_TRIP_M);
                found.extend(spot.map(|spot| (sight, spot)));
            }
            if found.len() == count {
                break;
            }
        }
        found
    }
}
