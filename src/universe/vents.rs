//! The geysers and volcanoes that some worlds have.

use super::{Body, BodyKind, RandomStream, ScatterGrid, ScatterPoint, Site, Universe};

#[derive(Clone, Copy)]
pub(crate) struct Vents {
    pub(crate) kind: VentKind,
    pub(crate) grid: ScatterGrid,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum VentKind {
    Geyser,
    Volcano,
}

impl VentKind {
    pub(crate) fn label(self) -> &'static str {
        if self == Self::Geyser { "geyser" } else { "volcano" }
    }
}

impl Vents {
    pub(crate) fn of(universe: &Universe, body: &Body) -> Option<Self> {
        let (kind, chance) = match body.kind {
            BodyKind::Lava => (VentKind::Volcano, 0.9),
            BodyKind::Ice => (VentKind::Geyser, 0.7),
            BodyKind::Toxic => (VentKind::Geyser, 0.5),
            BodyKind::Barren | BodyKind::Desert => (VentKind::Geyser, 0.3),
            BodyKind::Temperate => (VentKind::Geyser, 0.12),
            BodyKind::Ocean => (VentKind::Volcano, 0.2),
            BodyKind::GasGiant | BodyKind::Star | BodyKind::BlackHole | BodyKind::Pulsar => {
                return None;
            }
        };
        let (mut rng, cell_m) = (
            universe.rng(body.address, RandomStream::Vents),
            if kind == VentKind::Geyser { 330.0 } else { 520.0 },
        );
        rng.chance(chance).then(|| Self { kind, grid: ScatterGrid { seed: rng.bits(), cell_m } })
    }

    /// The height of the tallest plume.
    pub(crate) fn plume_height_m(&self) -> f32 {
        if self.kind == VentKind::Geyser { 90.0 } else { 240.0 }
    }

    /// The vents at some points of [`Self::grid`]. Geysers are on level land, and volcanoes on high ground.
    pub(crate) fn sites_at(&self, body: &Body, points: &[ScatterPoint]) -> Vec<Site> {
        const MAX_GEYSER_STEEPNESS: f32 = 0.45;
        const MIN_VOLCANO_HEIGHT: f32 = 0.005;
        let mut sites = body.sites(points);
        sites.retain(|site| match self.kind {
            VentKind::Geyser => {
                site.depth_m < 0.0 && site.ground.slope.length() < MAX_GEYSER_STEEPNESS
            }
            VentKind::Volcano => site.ground.height > MIN_VOLCANO_HEIGHT,
        });
        sites
    }
}
