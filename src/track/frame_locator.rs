//! Locates the frames that a track names, wherever they are in a universe.

use std::sync::Arc;

use crate::flight::{FrameAxes, ReferenceFrame};
use crate::universe::{Neighbourhood, Sector, Universe};

pub(super) struct FrameLocator {
    universe: Arc<Universe>,
    /// The sectors that were loaded last, oldest first.
    sectors: Vec<Neighbourhood>,
}

impl FrameLocator {
    pub(super) fn new(universe: Arc<Universe>) -> Self {
        Self { universe, sectors: Vec::new() }
    }

    pub(super) fn universe(&self) -> &Arc<Universe> {
        &self.universe
    }

    /// Locates a frame in the coordinates of any sector.
    pub(super) fn axes(
        &mut self,
        frame: ReferenceFrame,
        seen_from: Sector,
        time: f64,
    ) -> FrameAxes {
        const MAX_SECTORS: usize = 8;
        let corner = frame.corner_from(seen_from);
        if frame.is_open_space() {
            return corner;
        }
        let index = self.sectors.iter().position(|loaded| loaded.sector() == frame.sector);
        let index = index.unwrap_or_else(|| {
            self.sectors.drain(..self.sectors.len().saturating_sub(MAX_SECTORS - 1));
            self.sectors
                .push(Neighbourhood::single_sector(Arc::clone(&self.universe), frame.sector));
            self.sectors.len() - 1
        });
        let axes = frame.axes(&self.sectors[index], time);
        FrameAxes { origin: corner.origin + axes.origin, ..axes }
    }
}
