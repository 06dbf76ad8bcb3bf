//! The rocks that lie on every solid world.

use super::{Body, ScatterGrid, ScatterPoint, Site, Solid};

#[derive(Clone, Copy)]
pub(crate) struct Boulder {
    pub(crate) site: Site,
    pub(crate) radius_m: f32,
}

impl Boulder {
    pub(crate) const MAX_RADIUS_M: f32 = 4.4;
    /// The height of a boulder's centre over the ground, in its radii.
    pub(crate) const LIFT: f32 = 0.2;

    pub(crate) fn grid(body: &Body) -> ScatterGrid {
        ScatterGrid { seed: body.scatter_seed.wrapping_add(1), cell_m: 30.0 }
    }

    /// The boulders at some points of [`Self::grid`].
    pub(crate) fn at(body: &Body, points: &[ScatterPoint]) -> Vec<Self> {
        const MIN_RADIUS_M: f32 = 0.8;
        /// Rocks are commoner where the climate is dry.
        const CHANCE: f32 = 0.4;
        const CHANCE_PER_DRYNESS: f32 = 0.5;
        let boulder = |mut site: Site| {
            let size = site.hash.unit();
            let radius_m = MIN_RADIUS_M + (Self::MAX_RADIUS_M - MIN_RADIUS_M) * size * size * size;
            let can_lie = site.is_dry(body) || site.depth_m > 0.0;
            (can_lie && site.hash.unit() < CHANCE + CHANCE_PER_DRYNESS * site.ground.climate)
                .then_some(Self { site, radius_m })
        };
        body.sites(points).into_iter().filter_map(boulder).collect()
    }

    /// In metres and the world's axes. Small rocks, and those under the sea, are not solid.
    pub(crate) fn solid(&self) -> Option<Solid> {
        const MIN_SOLID_RADIUS_M: f32 = 2.0;
        /// The rock is lumpy, and the sphere lies within it.
        const CORE: f32 = 0.75;
        let centre = self.site.foot + self.site.up * (Self::LIFT * self.radius_m);
        (self.radius_m > MIN_SOLID_RADIUS_M && self.site.depth_m < 0.0)
            .then_some(Solid::Rod { ends: [centre; 2], radii: [CORE * self.radius_m; 2] })
    }
}
