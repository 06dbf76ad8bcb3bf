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
            self.itinerary.novelty(sight) * if is_here { HOME_ADVANTAGE } else { 1.0 }
        };
        let Some((sight, spot)) = self.itinerary.best(1, weight, flight).pop() else {
            return script("camera orbit; wait 30");
        };
        let mut title = sight.title(&universe.name_of(sight.body));
        title[..1].make_ascii_uppercase();
        self.itinerary.add(sight);
        sim.apply(SimCommand::SetTarget(spot));
        let (leaving, arriving) =
            (self.rng.pick(&["orbit", "chase", "auto"]), self.rng.pick(&["chase", "target"]));
        let lingering = self.rng.pick(ways_to_linger(sight.kind));
        script(&format!(
            "camera {leaving}; warp auto; within 400000 camera {arriving}; autopilot go; warp 1; caption {title}; {lingering}"
        ))
    }
}

/// From the cockpit, the view closes in on whatever is best to see.
fn ways_to_linger(kind: SightKind) -> &'static [&'static str] {
    use SightKind::*;
    match kind {
        BlackHole | Pulsar => &[
            "camera look; wait 15; camera circle; zoom 1.4 30; wait 45",
            "camera chase; wait 12; camera circle; wait 45",
        ],
        Wonder(
            WonderKind::Monolith | WonderKind::Arch | WonderKind::GreatTree | WonderKind::Derelict,
        ) => &[
            "camera look; wait 8; camera circle; wait 40",
            "camera chase; wait 10; camera circle; zoom 1.3 25; wait 35",
        ],
        Wonder(WonderKind::TwinSuns) | Belt => &["camera chase; wait 14; camera orbit; wait 16"],
        Wonder(WonderKind::LoneWorld)
        | Rings
        | RingsEdgeOn
        | Transit
        | Crescent
        | Eclipse
        | Globe => &[
            "camera chase; wait 14; camera look; zoom 1.5 25; wait 28",
            "camera look; zoom 1.6; zoom 1 22; wait 26; camera chase; wait 12",
        ],
        Peak | Sunrise | Vista | Aurora | GiantInTheSky => &[
            "camera cockpit; wait 30; camera chase; wait 14",
            "camera chase; wait 16; camera cockpit; wait 28",
        ],
        Wonder(WonderKind::GlowingReef) | Reef | GiantAnimal | Volcano | Geysers => {
            &["camera cockpit; wait 50", "camera cockpit; wait 36; camera orbit; wait 12"]
        }
    }
}

fn script(lines: &str) -> Script {
    lines.replace(';', "\n").parse().expect("the wanderer writes only good lines")
}
