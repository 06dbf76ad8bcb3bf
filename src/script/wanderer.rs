//! Writes an endless script, one sight at a time.

use super::Script;
use crate::places::{Itinerary, Sight, SightKind};
use crate::sim::{SimCommand, Simulation};
use crate::universe::{Rng, SECTOR_SIZE, WonderKind};

pub(super) struct Wanderer {
    itinerary: Itinerary,
    rng: Rng,
}

impl Wanderer {
    pub(super) fn new(seed: u64) -> Self {
        Self { itinerary: Itinerary::default(), rng: Rng::from_seed(seed) }
    }

    pub(super) fn opening(seed: u64) -> Script {
        script(&format!("camera chase; caption Seed {seed}; wait 6"))
    }

    /// Targets the next sight, and returns the lines that fly there and linger.
    pub(super) fn next_leg(&mut self, sim: &mut Simulation) -> Script {
        /// The way between stars has little to show, so a sight in another system has to be this much better.
        const HOME_ADVANTAGE: f64 = 2.5;
        let (flight, universe) = (sim.flight(), sim.flight().neighbourhood().universe());
        let here = flight.nearest().map_or(flight.sector(), |world| world.body.address.sector);
        let weight = |sight: Sight| {
            let is_here = here.metres_to(sight.body.sector).length() < SECTOR_SIZE;
            self.itinerary.novelty(sight)
                * appeal(sight.kind)
                * if is_here { HOME_ADVANTAGE } else { 1.0 }
        };
        let Some((sight, spot)) = self.itinerary.best(1, weight, flight).pop() else {
            return script("camera orbit; wait 30");
        };
        let mut title = sight.title(&universe.name_of(sight.body));
        title[..1].make_ascii_uppercase();
        self.itinerary.add(sight);
        sim.apply(SimCommand::SetTarget(spot));
        let lingering = self.rng.pick(ways_to_linger(sight.kind));
        script(&format!(
            "camera orbit; warp auto 6; within 120000 camera chase; autopilot go; warp 1; caption {title}; {lingering}"
        ))
    }
}

/// Dim sights, cluttered ones, and wide ones with no subject show poorly in a small picture.
fn appeal(kind: SightKind) -> f64 {
    match kind {
        SightKind::Wonder(WonderKind::LoneWorld) | SightKind::Geysers => 0.0,
        SightKind::Peak | SightKind::Vista | SightKind::GiantAnimal => 0.3,
        SightKind::Wonder(WonderKind::Monolith) | SightKind::Pulsar => 0.4,
        SightKind::Crescent | SightKind::Transit | SightKind::Reef => 0.5,
        _ => 1.0,
    }
}

/// From the cockpit, the view closes in on whatever is best to see.
fn ways_to_linger(kind: SightKind) -> &'static [&'static str] {
    use SightKind::*;
    match kind {
        BlackHole | Pulsar => &[
            "camera look; wait 20; camera circle; zoom 1.4 40; wait 65",
            "camera chase; wait 15; camera circle; zoom 1.5; zoom 1 50; wait 65",
        ],
        Wonder(WonderKind::Monolith | WonderKind::Arch | WonderKind::GreatTree) => &[
            "camera look; wait 15; camera circle; wait 63",
            "camera chase; wait 15; camera circle; zoom 1.3 40; wait 63",
        ],
        Wonder(WonderKind::TwinSuns) | Belt => &["camera chase; wait 30; camera orbit; wait 35"],
        GiantAnimal => &["camera cockpit; wait 55"],
        Aurora => &["camera chase; wait 35; zoom 0.8 30; wait 35"],
        Wonder(WonderKind::GlowingReef) | Reef => {
            &["camera chase; wait 12; camera cockpit; wait 55"]
        }
        GiantInTheSky => &["camera look; wait 25; camera cockpit; wait 40"],
        _ => &[
            "camera chase; wait 25; camera look; zoom 1.4 50; wait 55",
            "camera look; zoom 1.5; zoom 1.1 50; wait 55; camera chase; wait 25",
        ],
    }
}

fn script(lines: &str) -> Script {
    lines.replace(';', "\n").parse().expect("the wanderer writes only good lines")
}
