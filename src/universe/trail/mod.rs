//! The trail: seven sources in a row, each of which tells a piece of one story and gives the clue to the next.
//!
//! Players keep their place on it, so its sites may never change: `tests/pins/trails.txt` pins them.

mod clues;
mod story;

use glam::DVec3;

use super::{Address, Body, RandomStream, Rng, Sector, SignalSource, System, Universe, WonderKind};
use story::{CHAPTERS, Setting};

/// No search goes further than this many sectors. A site is nearly always found within six.
const MAX_SECTORS: i64 = 40;

pub(crate) struct Trail {
    pub(crate) steps: Vec<TrailStep>,
}

pub(crate) struct TrailStep {
    pub(crate) site: SignalSource,
    /// What leads to the site, once its signal has led to its system.
    pub(crate) clue: String,
    /// What the site tells.
    pub(crate) story: &'static str,
}

impl Trail {
    /// Whether one of the first so many steps is at a wonder of this kind.
    pub(crate) fn has_shown(kind: WonderKind, steps: usize) -> bool {
        CHAPTERS.iter().take(steps).any(|chapter| chapter.setting == Setting::Wonder(kind))
    }

    pub(crate) const LENGTH: usize = CHAPTERS.len();
    /// What the first signal says.
    pub(crate) const OPENING: &str = story::OPENING;
    /// What a pilot finds at the pale dot.
    pub(crate) const EPILOGUE: &str = story::EPILOGUE;

    pub(super) fn generate(universe: &Universe) -> Self {
        let mut steps: Vec<TrailStep> = Vec::new();
        for chapter in &CHAPTERS {
            let from = steps.last().map_or(Sector::ORIGIN, |step| step.site.sector());
            let is_new =
                |system: &System| steps.iter().all(|step| step.site.sector() != system.sector);
            let found = match chapter.setting {
                Setting::Wonder(kind) => wonder_site(universe, kind, from),
                setting => {
                    let mut systems = from
                        .outward(MAX_SECTORS)
                        .map(|sector| universe.system(sector))
                        .filter(is_new);
                    systems
                        .find_map(|system| Some((beacon_site(universe, setting, &system)?, system)))
                }
            };
            let Some((site, system)) = found else { break };
            let world = clues::describe(site.body, &system, &mut trail_rng(universe, &system));
            steps.push(TrailStep {
                site,
                clue: chapter.clue.replace("{world}", &world),
                story: chapter.story,
            });
        }
        Self { steps }
    }
}

fn trail_rng(universe: &Universe, system: &System) -> Rng {
    universe.rng(Address::star(system.sector), RandomStream::Trail)
}

fn wonder_site(
    universe: &Universe,
    kind: WonderKind,
    from: Sector,
) -> Option<(SignalSource, System)> {
    let system = universe.system(universe.nearest_wonder(kind, from, MAX_SECTORS)?);
    Some((SignalSource::of_wonder(universe, &system)?, system))
}

/// A beacon stands only in a system with enough planets for its clue to matter.
fn beacon_site(universe: &Universe, setting: Setting, system: &System) -> Option<SignalSource> {
    const MIN_PLANETS: usize = 3;
    let suits = |body: &&Body| match setting {
        Setting::TallestPeak => body.is_solid() && !body.address.is_moon(),
        _ => body.address.is_moon() && !body.kind.has_sea(),
    };
    let worlds: Vec<&Body> = system.bodies.iter().filter(suits).collect();
    let world = worlds
        .get(trail_rng(universe, system).below(worlds.len()))
        .filter(|_| clues::planets(system).len() >= MIN_PLANETS)?;
    Some(SignalSource::beacon(
        world,
        if setting == Setting::TallestPeak { world.tallest_peak() } else { DVec3::Y },
    ))
}
