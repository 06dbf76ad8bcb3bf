//! Where things are on the map at one moment. Labels are placed from this, and targets are picked from it.

use std::sync::Arc;

use glam::{DVec3, Vec2};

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
    pub(super) target: Option<FeatureId>,
    /// Points of the coasting path, each with its flight time.
    pub(super) path: Vec<(Vec2, f64)>,
    /// The directions in space that lead to the right and down.
    pub(super) axes: [DVec3; 2],
    pub(super) ship_position: Vec2,
    pub(super) ship_nose: Vec2,
    /// The call sign and position of each other pilot.
    pub(super) peers: Vec<(String, Vec2)>,
    pub(super) scale_caption: String,
    pub(super) coast_outcome: Option<CoastOutcome>,
}

/// A body or a station that is drawn on the map. Its position and radius are in map coordinates.
pub(super) struct MapFeature {
    pub(super) id: FeatureId,
    /// Distant stars have no name on the map.
    pub(super) name: Option<String>,
    pub(super) position: Vec2,
    pub(super) radius: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FeatureId {
    Body(Address),
    /// The station of this planet.
    Station(Address),
}

/// What a click on the map means.
pub(crate) enum MapPick {
    Target(Target),
    /// The point of a world's surface that lies in this direction from its centre.
    Site(Address, DVec3),
    /// The point of the ship's path at this flight time.
    Path(f64),
}

impl FeatureId {
    pub(super) fn of(target: &Target) -> Option<Self> {
        let station = target.as_station().map(|station| Self::Station(station.world));
        station.or(target.as_body().map(|body| Self::Body(body.address)))
    }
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
            (cosine > MIN_COSINE && Some(feature.id) != self.target)
                .then(|| step.length() / (cosine * cosine))
        })
    }

    /// A click on a large globe picks a site on it. One that is nearer to the path than to any body picks that point.
    pub(crate) fn pick_at(&self, position: Vec2) -> Option<MapPick> {
        /// In map units.
        const MIN_GLOBE_RADIUS: f32 = 0.2;
        const PATH_TOLERANCE: f32 = 0.08;
        let gap = |feature: &MapFeature| feature.position.distance(position) - feature.radius;
        let nearest = self.features.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let path = self.path.iter().map(|&(point, time)| (point.distance(position), time));
        let on_path = path.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(distance, _)| {
            distance < PATH_TOLERANCE
                && nearest.is_none_or(|feature| gap(feature) > PATH_TOLERANCE.max(distance))
        });
        match (on_path, nearest) {
            (Some((_, time)), _) => Some(MapPick::Path(time)),
            (_, Some(globe @ &MapFeature { id: FeatureId::Body(world), radius, .. }))
                if radius > MIN_GLOBE_RADIUS && gap(globe) < 0.0 =>
            {
                let point = (position - globe.position) / radius;
                let height = f64::from((1.0 - point.length_squared()).max(0.0).sqrt());
                Some(MapPick::Site(
                    world,
                    self.direction_of(point) + self.axes[1].cross(self.axes[0]) * height,
                ))
            }
            _ => self.pick(|feature| Some(gap(feature))).map(MapPick::Target),
        }
    }

    /// The vector in space that a step on the map stands for.
    pub(crate) fn direction_of(&self, step: Vec2) -> DVec3 {
        self.axes[0] * f64::from(step.x) + self.axes[1] * f64::from(step.y)
    }

    /// The body with the lowest cost. A body whose cost is `None` is left out.
    fn pick(&self, cost: impl Fn(&MapFeature) -> Option<f32>) -> Option<Target> {
        let costed = self.features.iter().filter_map(|feature| Some((cost(feature)?, feature.id)));
        match costed.min_by(|a, b| a.0.total_cmp(&b.0))?.1 {
            FeatureId::Body(body) => Target::body(&self.universe, body),
            FeatureId::Station(planet) => Target::station(&self.universe, planet),
        }
    }
}
