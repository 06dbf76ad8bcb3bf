//! A world's animals: its species, and the home of each flock, herd and school.

use std::ops::Range;

use super::{
    Body, BodyKind, RandomStream, Rng, ScatterGrid, ScatterPoint, Site, Universe, sea_habitat,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Animal {
    pub(crate) locomotion: Locomotion,
    pub(crate) is_giant: bool,
    /// From nose to tail.
    pub(crate) length_m: f32,
    /// How many live together, which is at most 16.
    pub(crate) group_size: usize,
    /// Each point of it may be the home of one group.
    pub(crate) grid: ScatterGrid,
    /// This decides its body and its colours.
    pub(crate) seed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Locomotion {
    Flies,
    Walks,
    Swims,
}

/// A way of life that a species may fill.
struct Niche {
    locomotion: Locomotion,
    is_giant: bool,
    length_m: Range<f32>,
    group_size: Range<usize>,
    cell_m: f32,
}

const FLOCK: Niche = Niche {
    locomotion: Locomotion::Flies,
    is_giant: false,
    length_m: 3.5..6.0,
    group_size: 6..13,
    cell_m: 230.0,
};
const HERD: Niche = Niche {
    locomotion: Locomotion::Walks,
    is_giant: false,
    length_m: 5.5..9.0,
    group_size: 5..11,
    cell_m: 170.0,
};
const SCHOOL: Niche = Niche {
    locomotion: Locomotion::Swims,
    is_giant: false,
    length_m: 0.9..1.6,
    group_size: 9..17,
    cell_m: 30.0,
};
const LARGE_SWIMMER: Niche = Niche {
    locomotion: Locomotion::Swims,
    is_giant: false,
    length_m: 3.5..6.5,
    group_size: 1..4,
    cell_m: 36.0,
};
const GIANTS: [Niche; 3] = [
    Niche {
        locomotion: Locomotion::Flies,
        is_giant: true,
        length_m: 50.0..85.0,
        group_size: 1..3,
        cell_m: 900.0,
    },
    Niche {
        locomotion: Locomotion::Walks,
        is_giant: true,
        length_m: 38.0..60.0,
        group_size: 1..3,
        cell_m: 600.0,
    },
    Niche {
        locomotion: Locomotion::Swims,
        is_giant: true,
        length_m: 18.0..28.0,
        group_size: 1..3,
        cell_m: 130.0,
    },
];

impl Animal {
    /// The species of a world. Only a world with air has any.
    pub(crate) fn all_of(universe: &Universe, body: &Body) -> Vec<Self> {
        const GIANT_CHANCE: f64 = 0.22;
        let (flock_chance, herd_chance) = match body.kind {
            BodyKind::Temperate | BodyKind::Ocean => (1.0, 1.0),
            BodyKind::Toxic => (0.8, 0.8),
            BodyKind::Desert | BodyKind::Ice if body.pressure.is_some() => (0.6, 0.8),
            _ => return Vec::new(),
        };
        let (mut rng, sea_chance) =
            (universe.rng(body.address, RandomStream::Fauna), f64::from(body.kind.has_life()));
        let [flyer, walker, swimmer] = &GIANTS;
        let niches = [
            (&FLOCK, flock_chance),
            (&HERD, herd_chance),
            (&SCHOOL, sea_chance),
            (&LARGE_SWIMMER, sea_chance),
            (flyer, GIANT_CHANCE),
            (walker, GIANT_CHANCE),
            (swimmer, 2.0 * GIANT_CHANCE * sea_chance),
        ];
        niches
            .into_iter()
            .filter_map(|(niche, chance)| {
                Some(niche).filter(|_| rng.chance(chance)).map(|niche| Self::new(niche, &mut rng))
            })
            .collect()
    }

    fn new(niche: &Niche, rng: &mut Rng) -> Self {
        Self {
            locomotion: niche.locomotion,
            is_giant: niche.is_giant,
            length_m: rng.range32(niche.length_m.clone()),
            group_size: niche.group_size.start + rng.below(niche.group_size.len()),
            grid: ScatterGrid { seed: rng.bits(), cell_m: niche.cell_m },
            seed: rng.bits(),
        }
    }

    /// The homes of the groups at some points of [`Self::grid`].
    pub(crate) fn homes_at(&self, body: &Body, points: &[ScatterPoint]) -> Vec<Site> {
        const MAX_GRAZING_STEEPNESS: f32 = 0.35;
        const MIN_GRAZING_HEIGHT_M: f32 = 3.0;
        /// A giant needs water as deep as this share of its length.
        const GIANT_DEPTH: f32 = 0.7;
        let mut homes = body.sites(points);
        homes.retain(|home| match self.locomotion {
            Locomotion::Flies => true,
            Locomotion::Walks => {
                home.depth_m < -MIN_GRAZING_HEIGHT_M
                    && home.ground.slope.length() < MAX_GRAZING_STEEPNESS
            }
            Locomotion::Swims => {
                sea_habitat::suits_swimmers(home.depth_m)
                    && home.depth_m > GIANT_DEPTH * self.length_m
            }
        });
        homes
    }

    /// How high over the ground at its home a group keeps. Flyers keep above the sea, however deep it is.
    pub(crate) fn height_over(&self, home: &Site) -> f32 {
        self.height_m()
            + if self.locomotion == Locomotion::Flies { home.depth_m.max(0.0) } else { 0.0 }
    }

    /// The height that it keeps over the ground, the sea or the sea bed.
    pub(crate) fn height_m(&self) -> f32 {
        match (self.locomotion, self.is_giant) {
            (Locomotion::Flies, false) => 34.0,
            (Locomotion::Flies, true) => 95.0,
            (Locomotion::Walks, _) => 0.0,
            (Locomotion::Swims, false) => 4.0 + 0.6 * self.length_m,
            (Locomotion::Swims, true) => 10.0,
        }
    }

    pub(crate) fn is_schooling(&self) -> bool {
        self.locomotion == Locomotion::Swims && self.group_size >= SCHOOL.group_size.start
    }

    pub(crate) fn label(&self) -> &'static str {
        match (self.locomotion, self.is_giant) {
            (Locomotion::Flies, false) => "flocking flyer",
            (Locomotion::Flies, true) => "giant flyer",
            (Locomotion::Walks, false) => "herding grazer",
            (Locomotion::Walks, true) => "giant walker",
            (Locomotion::Swims, false) if self.is_schooling() => "schooling fish",
            (Locomotion::Swims, false) => "large swimmer",
            (Locomotion::Swims, true) => "giant swimmer",
        }
    }
}
