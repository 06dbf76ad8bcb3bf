//! The trail: seven sources in a row, each of which tells a piece of one story and gives the clue to the next.
//!
//! Players keep their place on it, so its sites may never change: `tests/pins/trails.txt` pins them.

mod clues;
mod story;

use glam::DVec3;

use super::{Address, Body, RandomStream, Rng, Sector, SignalSource, System, Universe, WonderKind};
use crate::math::simd::LANES;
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
    pub(crate) const LENGTH: usize = CHAPTERS.len();
    /// What the first signal says.
    pub(crate) const OPENING: &str = story::OPENING;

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
        if setting == Setting::TallestPeak { tallest_peak(world) } else { DVec3::Y },
    ))
}

/// The direction of a world's highest ground. The highest points of an even grid are each climbed to their summit.
fn tallest_peak(world: &Body) -> DVec3 {
    const GRID_POINTS: usize = 8192;
    const CLIMBS: usize = 24;
    const STEPS: i32 = 24;
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let highest = |ups: [DVec3; LANES]| ups.into_iter().zip(world.ground_radii(ups));
    let on_spiral = |index: usize| {
        let (height, (sine, cosine)) = (
            1.0 - (2 * index + 1) as f64 / GRID_POINTS as f64,
            libm::sincos(GOLDEN_ANGLE * index as f64),
        );
        (DVec3::new(cosine, 0.0, sine) * (1.0 - height * height).sqrt()).with_y(height)
    };
    let mut grid: Vec<(DVec3, f64)> = (0..GRID_POINTS)
        .step_by(LANES)
        .flat_map(|first| highest(std::array::from_fn(|lane| on_spiral(first + lane))))
        .collect();
    grid.sort_by(|a, b| b.1.total_cmp(&a.1));
    let climb = |&start: &(DVec3, f64)| {
        (0..STEPS).fold(start, |best, step| {
            let ((east, north), reach) =
                (best.0.any_orthonormal_pair(), 0.02 * libm::pow(0.8, step.into()));
            let around = std::array::from_fn(|lane| {
                let (sine, cosine) = libm::sincos(GOLDEN_ANGLE * lane as f64);
                (best.0 + (east * cosine + north * sine) * reach).normalize()
            });
            highest(around).fold(best, |best, other| if other.1 > best.1 { other } else { best })
        })
    };
    grid[..CLIMBS]
        .iter()
        .map(climb)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(DVec3::Y, |(up, _)| up)
}
