//! The wonders that are one huge object, such as an arch or a derelict. A ship passes through them.

mod meshes;

use std::sync::Arc;

use glam::Mat3A;

use super::View;
use super::material::Material;
use super::model::Model;
use super::world::Globe;
use crate::raster::Mesh;
use crate::universe::{Landmark, Wonder, WonderKind};

#[derive(Default)]
pub(super) struct Landmarks {
    /// The kind of landmark that was seen last, and its parts.
    cached: Option<(WonderKind, Vec<LandmarkPart>)>,
}

/// All of a landmark that is made of one material.
struct LandmarkPart {
    mesh: Arc<Mesh>,
    material: Material,
}

impl Landmarks {
    /// The parts of the landmark that is large enough to see, if there is one.
    pub(super) fn in_sight(&mut self, view: &View, nearest: Option<&Globe>) -> Vec<Model> {
        const MIN_PIXELS: f32 = 0.5;
        let is_visible = |landmark: &Landmark| {
            view.spans_more_than(MIN_PIXELS, landmark.size as f32, landmark.base)
        };
        let visible = view.nearby_systems().find_map(|placed| {
            let landmark =
                view.neighbourhood.landmark(placed.system.sector, view.time).filter(is_visible)?;
            Some((landmark, ground_drop_m(placed.system.wonder?, nearest)?))
        });
        let Some((Landmark { kind, base: foot, size, axes }, drop_m)) = visible else {
            return Vec::new();
        };
        self.cached.take_if(|(cached_kind, _)| *cached_kind != kind);
        let (_, parts) = self.cached.get_or_insert_with(|| (kind, meshes::parts(kind)));

        let axes = Mat3A::from_quat(axes.as_quat());
        let offset = view.offset_to(foot) - axes.y_axis * drop_m;
        let model = |part: &LandmarkPart| {
            Model::new(Arc::clone(&part.mesh), axes * size as f32, offset, part.material)
        };
        parts.iter().map(model).collect()
    }
}

/// How far the ground under a landmark is drawn below its true height, because a world's relief is
/// flattened from high up. `None` if the landmark stands on a world other than the nearest.
fn ground_drop_m(wonder: Wonder, nearest: Option<&Globe>) -> Option<f32> {
    let Wonder::Standing(address, landmark) = wonder else { return Some(0.0) };
    let globe = nearest.filter(|globe| globe.body.address == address)?;
    Some((landmark.base.length() - globe.body.radius) as f32 * (1.0 - globe.relief_scale()))
}
