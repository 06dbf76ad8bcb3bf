//! The map: one zoom from the ground under the ship out to the voids, seen from above a plane.
//! Places on it are in half heights from its middle, rightward and downward.

mod clouds;
mod labels;
mod painter;
mod projection;

use std::sync::Arc;

use glam::Vec2;

use crate::flight::{Conic, Fate, Flight, Target};
use crate::universe::{Address, Universe};
use clouds::Clouds;

/// Metres from the middle to the top, at the closest zoom and the widest; and the ratio of a step.
const HALF_HEIGHTS: (f64, f64) = (1.5e3, 3e9);
const STEP: f64 = 2.5;
/// The share of the way to a new zoom that each real tick goes.
const GLIDE: f64 = 0.12;

pub(crate) struct Map {
    universe: Arc<Universe>,
    /// Metres from the middle to the top: as shown, and as asked for.
    half_height: f64,
    wanted: f64,
    /// What it is centred on, if not the ship.
    focus: Option<Target>,
    clouds: Clouds,
    /// What was last drawn that can be picked, the most important first.
    features: Vec<Feature>,
    /// Where the target last was.
    cursor: Vec2,
    /// What the last drawing found to say of the route.
    verdict: Option<labels::Verdict>,
}

struct Feature {
    address: Address,
    /// Far stars go unnamed.
    name: Option<String>,
    at: Vec2,
    radius: f32,
}

impl Map {
    /// At the zoom that shows the target, or else the ship's orbit.
    pub(crate) fn fitted(flight: &Flight, target: Option<&Target>) -> Self {
        const MARGIN: f64 = 1.35;
        let (ship, reference) = (&flight.ship, flight.surroundings().reference);
        let orbit = reference.map_or(0.0, |fix| {
            let conic = Conic::new(ship, &fix);
            let apoapsis = conic.apoapsis().filter(|_| conic.fate(fix.body) != Fate::Escape);
            apoapsis.unwrap_or(0.0).max(fix.position.distance(ship.position))
        });
        let away =
            target.map_or(0.0, |target| target.pose(flight).position.distance(ship.position));
        let half_height = (orbit.max(away) * MARGIN).clamp(HALF_HEIGHTS.0, HALF_HEIGHTS.1);
        Self {
            universe: Arc::clone(flight.locale().universe()),
            half_height,
            wanted: half_height,
            focus: None,
            clouds: Clouds::default(),
            features: Vec::new(),
            cursor: Vec2::ZERO,
            verdict: None,
        }
    }

    pub(crate) fn zoom(&mut self, inward: bool) {
        let wanted = if inward { self.wanted / STEP } else { self.wanted * STEP };
        self.wanted = wanted.clamp(HALF_HEIGHTS.0, HALF_HEIGHTS.1);
    }

    /// Lets one real tick pass. A zoom glides, unless it is to be made `at_once`.
    pub(crate) fn settle(&mut self, at_once: bool) {
        let ratio = self.wanted / self.half_height;
        self.half_height = if at_once || ratio.ln().abs() < 0.01 {
            self.wanted
        } else {
            self.half_height * ratio.powf(GLIDE)
        };
    }

    /// Centres on the target, or back on the ship if it is there already.
    pub(crate) fn recentre(&mut self, target: Option<&Target>) {
        self.focus = target.filter(|&target| Some(target) != self.focus.as_ref()).cloned();
    }

    /// The next thing from the `present` target in a direction.
    pub(crate) fn beyond(&self, present: Option<&Target>, way: Vec2) -> Option<Target> {
        let present = present.and_then(Target::as_body).map(|body| body.address);
        self.pick(|feature| {
            let step = feature.at - self.cursor;
            let cosine = step.normalize_or(way).dot(way);
            (cosine > 0.2 && Some(feature.address) != present)
                .then(|| step.length() / (cosine * cosine))
        })
    }

    pub(crate) fn nearest_to(&self, at: Vec2) -> Option<Target> {
        self.pick(|feature| Some(feature.at.distance(at) - feature.radius))
    }

    fn pick(&self, cost: impl Fn(&Feature) -> Option<f32>) -> Option<Target> {
        let costed =
            self.features.iter().filter_map(|feature| Some((cost(feature)?, feature.address)));
        Target::body(&self.universe, costed.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }
}
