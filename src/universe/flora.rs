//! A world's land plants: its species, the biomes that they grow in, and where each plant stands.

use std::ops::Range;

use super::{Body, BodyKind, Ground, Rng, ScatterGrid, ScatterPoint, Site, Solid};
use crate::math::simd::{F32x16, Vec3x16};

/// On a world where nothing can live, the "plants" are crystals.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Flora {
    /// One for each [`Habitat`], in the same order.
    pub(crate) species: [PlantSpecies; 3],
    pub(crate) grid: ScatterGrid,
    /// The share of the sites in a forest that have a plant.
    pub(crate) lushness: f32,
    /// Forests grow where the climate is wetter, which is lower, than this.
    forest_edge: f32,
    /// The height in radii at which plants end at the equator.
    tree_line: f32,
    has_sea: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlantSpecies {
    pub(crate) form: PlantForm,
    /// The height of the tallest.
    pub(crate) height_m: f32,
    /// The radius of the crown, as a share of the height.
    pub(crate) spread: f32,
    /// This decides the rest of its shape.
    pub(crate) seed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Habitat {
    Forest,
    /// The shore of a sea, and open country.
    Lowland,
    Highland,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlantForm {
    Conifer,
    Broadleaf,
    Palm,
    Mushroom,
    Pagoda,
    Lantern,
    Tendril,
    Cactus,
    Crystal,
}

#[derive(Clone, Copy)]
pub(crate) struct Plant {
    pub(crate) site: Site,
    pub(crate) habitat: Habitat,
    pub(crate) height_m: f32,
    /// The radius of its crown.
    pub(crate) radius_m: f32,
}

impl Habitat {
    pub(crate) const ALL: [Self; 3] = [Self::Forest, Self::Lowland, Self::Highland];
}

impl Flora {
    pub(super) fn generate(kind: BodyKind, has_air: bool, rng: &mut Rng) -> Option<Self> {
        use PlantForm::{
            Broadleaf, Cactus, Conifer, Crystal, Lantern, Mushroom, Pagoda, Palm, Tendril,
        };
        const HEIGHT_M: Range<f32> = 11.0..20.0;
        const DRYLAND_HEIGHT_M: Range<f32> = 8.0..14.0;
        let (forms, lushness, heights): (&[PlantForm], Range<f32>, _) = match kind {
            BodyKind::Temperate => (
                &[Conifer, Conifer, Broadleaf, Broadleaf, Pagoda, Mushroom, Palm, Lantern],
                0.75..1.0,
                HEIGHT_M,
            ),
            BodyKind::Ocean => {
                (&[Palm, Palm, Broadleaf, Pagoda, Lantern, Mushroom], 0.65..1.0, HEIGHT_M)
            }
            BodyKind::Toxic => {
                (&[Mushroom, Mushroom, Lantern, Tendril, Tendril, Pagoda], 0.45..0.9, HEIGHT_M)
            }
            BodyKind::Desert if has_air => {
                (&[Cactus, Cactus, Lantern, Tendril, Pagoda, Palm], 0.12..0.3, DRYLAND_HEIGHT_M)
            }
            BodyKind::Ice if has_air && rng.chance(0.6) => {
                (&[Conifer, Pagoda, Crystal, Lantern], 0.2..0.45, HEIGHT_M)
            }
            BodyKind::Ice | BodyKind::Lava => (&[Crystal], 0.08..0.25, HEIGHT_M),
            BodyKind::Desert | BodyKind::Barren if rng.chance(0.5) => {
                (&[Crystal], 0.04..0.12, DRYLAND_HEIGHT_M)
            }
            _ => return None,
        };
        let mut last_form = None;
        let species = Habitat::ALL.map(|_| {
            let others: Vec<_> =
                forms.iter().copied().filter(|&form| Some(form) != last_form).collect();
            let form = rng.pick(if others.is_empty() { forms } else { &others });
            last_form = Some(form);
            PlantSpecies {
                form,
                height_m: rng.range32(heights.clone()),
                spread: rng.range32(form.spreads()),
                seed: rng.bits(),
            }
        });
        Some(Self {
            species,
            grid: ScatterGrid { seed: rng.bits(), cell_m: 14.0 },
            lushness: rng.range32(lushness),
            forest_edge: rng.range32(0.0..0.45),
            tree_line: rng.range32(0.02..0.03),
            has_sea: kind.has_sea(),
        })
    }

    pub(crate) fn max_height_m(&self) -> f32 {
        self.species.iter().map(|species| species.height_m).fold(0.0, f32::max)
    }

    /// The height in radii above which nothing grows.
    pub(crate) fn tree_line(&self) -> f32 {
        self.tree_line
    }

    /// How thickly each habitat's species grows, where 1 is a full forest. Biomes follow the climate, the
    /// height, the slope, the latitude and the coast.
    #[inline(always)]
    pub(crate) fn cover(&self, up: &Vec3x16, ground: &Ground) -> [F32x16; 3] {
        /// These heights are in radii.
        const BEACH: Range<f32> = 0.0005..0.0009;
        const SHORE: Range<f32> = 0.0012..0.0022;
        /// The cold grows with the latitude, and reaches 1 at the tree line.
        const COLD_AT_POLES: f32 = 0.55;
        const HIGHLAND_COLD: Range<f32> = 0.35..0.6;
        const LAST_TREES_COLD: f32 = 0.75;
        const POLAR_LATITUDE_SINE: Range<f32> = 0.78..0.86;
        const TOO_STEEP: Range<f32> = 0.55..0.85;
        const FOREST_EDGE_WIDTH: f32 = 0.14;
        /// Fine noise makes the edge of a forest ragged.
        const CLIMATE_PER_GRAIN: f32 = 0.2;
        const SHORE_COVER: f32 = 0.4;
        const OPEN_COUNTRY_COVER: f32 = 0.06;
        const HIGHLAND_COVER: f32 = 0.75;

        let cold = ground.height / self.tree_line + COLD_AT_POLES * up.y.squared();
        let mut fertile = cold.smoothstep(1.0, LAST_TREES_COLD)
            * ground.slope.length().smoothstep(TOO_STEEP.end, TOO_STEEP.start);
        let mut shore = F32x16::ZERO;
        if self.has_sea {
            fertile *= ground.height.smoothstep(BEACH.start, BEACH.end)
                * up.y.abs().smoothstep(POLAR_LATITUDE_SINE.end, POLAR_LATITUDE_SINE.start);
            shore = ground.height.smoothstep(SHORE.end, SHORE.start);
        }
        let wet = (ground.climate + CLIMATE_PER_GRAIN * ground.grain - self.forest_edge)
            .smoothstep(FOREST_EDGE_WIDTH, -FOREST_EDGE_WIDTH);
        let (highland, woods) =
            (cold.smoothstep(HIGHLAND_COLD.start, HIGHLAND_COLD.end), wet * (1.0 - shore));
        let lowland = SHORE_COVER * shore + OPEN_COUNTRY_COVER * (1.0 - shore - woods);
        [
            woods * (1.0 - highland) * fertile,
            lowland * fertile,
            woods * highland * fertile * HIGHLAND_COVER,
        ]
    }

    /// The plants at some points of [`Self::grid`].
    pub(crate) fn plants_at(&self, body: &Body, points: &[ScatterPoint]) -> Vec<Plant> {
        const SIZES: Range<f32> = 0.55..1.0;
        let mut plants = Vec::new();
        body.for_each_batch(points, |sites, ups, grounds| {
            let cover = self.cover(ups, grounds);
            for (lane, mut site) in
                sites.iter().copied().enumerate().filter(|(_, site)| site.is_dry(body))
            {
                let mut draw = site.hash.unit() / self.lushness;
                let habitat = Habitat::ALL.into_iter().find(|&habitat| {
                    draw -= cover[habitat as usize].lane(lane);
                    draw < 0.0
                });
                let Some(habitat) = habitat else { continue };
                let species = &self.species[habitat as usize];
                let height_m = species.height_m * site.hash.range(SIZES);
                plants.push(Plant { site, habitat, height_m, radius_m: height_m * species.spread });
            }
        });
        plants
    }
}

impl PlantForm {
    fn spreads(self) -> Range<f32> {
        match self {
            Self::Conifer => 0.2..0.34,
            Self::Broadleaf | Self::Mushroom => 0.34..0.52,
            Self::Palm | Self::Pagoda => 0.32..0.45,
            Self::Lantern | Self::Tendril | Self::Cactus | Self::Crystal => 0.2..0.3,
        }
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Conifer => "conifer",
            Self::Broadleaf => "broadleaf tree",
            Self::Palm => "palm",
            Self::Mushroom => "giant fungus",
            Self::Pagoda => "tiered tree",
            Self::Lantern => "lantern plant",
            Self::Tendril => "tendril plant",
            Self::Cactus => "cactus",
            Self::Crystal => "crystal",
        }
    }
}

impl Plant {
    /// No plant's solid is wider than this.
    pub(crate) const MAX_SOLID_RADIUS_M: f32 = 3.0;

    /// The stem and the heart of the crown, in metres and the world's axes. The outer leaves give way.
    pub(crate) fn solid(&self) -> Solid {
        const STEM_RADIUS_M: f32 = 0.6;
        const HEART: f32 = 0.4;
        let radius = (HEART * self.radius_m).min(Self::MAX_SOLID_RADIUS_M);
        let top = self.site.foot + self.site.up * (self.height_m - radius);
        Solid::Rod { ends: [self.site.foot, top], radii: [STEM_RADIUS_M, radius] }
    }
}
