//! Where things are on the map at one moment. Labels are placed from this, and targets are picked from it.

use std::sync::Arc;

use glam::Vec2;

use super::labels::CoastOutcome;
use crate::flight::Target;
use crate::universe::{Address, Universe};

/// All positions are in map coordinates.
pub(crate) struct MapLayout {
    pub(super) universe: Arc<Universe>,
    /// The map's width over its height.
    pub(super) aspect_ratio: f32,
    /// The selectable bodies, with the most important first.
    pub(super) features: Vec<MapFeature>,
    /// Where the target is, or the centre if there is none.
    pub(super) cursor: Vec2,
    pub(super) target_body: Option<Address>,
    pub(super) ship_position: Vec2,
    pub(super) ship_nose: Vec2,
    /// The call sign and position of each other pilot.
    pub(super) peers: Vec<(String, Vec2)>,
    pub(super) scale_caption: String,
    pub(super) coast_outcome: Option<CoastOutcome>,
}

/// A body that is drawn on the map. Its position and radius are in map coordinates.
pub(super) struct MapFeature {
    pub(super) address: Address,
    /// Distant stars have no name on the map.
    pub(super) name: Option<String>,
    pub(super) position: Vec2,
    pub(super) radius: f32,
}

impl MapLayout {
    /// The next body from the target in a direction on the map. Bodies that are closer,
    /// and more nearly in that direction, are preferred.
    pub(crate) fn next_target_towards(&self, direction: Vec2) -> Option<Target> {
        /// Bodies more than about 78° from the direction are ignored.
        const MIN_COSINE: f32 = 0.2;
        self.pick(|feature| {
            let step = feature.position - self.cursor;
            let cosine = step.normalize_or(direction).dot(direction);
            (cosine > MIN_COSINE && Some(feature.address) != self.target_body)
                .then(|| step.length() / (cosine * cosine))
        })
    }

    pub(crate) fn nearest_to(&self, position: Vec2) -> Option<Target> {
        self.pick(|feature| Some(feature.position.distance(position) - feature.radius))
    }

    /// The body with the lowest cost. A body whose cost is `None` is left out.
    fn pick(&self, cost: impl Fn(&MapFeature) -> Option<f32>) -> Option<Target> {
        let costed =
            self.features.iter().filter_map(|feature| Some((cost(feature)?, feature.address)));
        Target::body(&self.universe, costed.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }
}
