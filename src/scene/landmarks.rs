//! The wonders that are one huge object, such as an arch or a derelict.

use glam::{Mat3A, Vec3A};

use super::View;
use super::model::Model;
use super::piece_meshes::{MeshPart, mesh_parts};
use super::world::{Caster, Globe, ShadowMap};

use crate::universe::{Landmark, Solid, Wonder, WonderKind, landmark_pieces};

#[derive(Default)]
pub(super) struct Landmarks {
    /// The kind of landmark that was seen last, and its parts.
    cached: Option<(WonderKind, Vec<MeshPart>)>,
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
        let (_, parts) =
            self.cached.get_or_insert_with(|| (kind, mesh_parts(&landmark_pieces(kind))));

        let axes = Mat3A::from_quat(axes.as_quat());
        let offset = view.offset_to(foot) - axes.y_axis * drop_m;
        parts.iter().map(|part| part.placed(axes * size as f32, offset)).collect()
    }
}

/// Draws the shadow of the landmark that stands on a world in `map`, if the eye is low enough to see it.
pub(super) fn shadow<'m>(
    view: &View,
    globe: &Globe,
    map: &'m mut ShadowMap,
) -> Option<&'m ShadowMap> {
    /// The shadow is left out once the landmark spans fewer pixels than this.
    const MIN_PIXELS: f32 = 2.0;
    let landmark = view.neighbourhood.landmark(globe.body.address.sector, view.time)?;
    if globe.relief_scale() == 0.0
        || globe.is_eye_underwater()
        || !view.spans_more_than(MIN_PIXELS, landmark.size as f32, landmark.base)
    {
        return None;
    }
    let (size, base) = (landmark.size as f32, globe.to_local * view.offset_to(landmark.base));
    let axes = globe.to_local * Mat3A::from_quat(landmark.axes.as_quat()) * size;
    let rods = landmark.solids().iter().flat_map(as_rods);
    let casters: Vec<_> = rods
        .map(|rod| Caster {
            ends: rod.ends.map(|end| base + axes * end),
            radii: rod.radii.map(|radius| radius * size),
        })
        .collect();
    let centre = globe.to_local * view.offset_to(landmark.centre());
    Some(map.redraw(globe.sun.direction, centre, Landmark::BOUND as f32 * size, &casters))
}

/// Rods that cast about the same shadow as a solid.
fn as_rods(solid: &Solid) -> Vec<Caster> {
    match *solid {
        Solid::Rod { ends, radii } => vec![Caster { ends, radii }],
        Solid::Ellipsoid { centre, radii } => {
            vec![Caster { ends: [centre; 2], radii: [0.9 * radii.element_sum() / 3.0; 2] }]
        }
        Solid::Block { centre, half_size, axes } => {
            const RODS: i8 = 4;
            let mut order = [0, 1, 2];
            order.sort_by(|&a, &b| half_size[a].total_cmp(&half_size[b]));
            let radius = half_size[order[0]];
            let [_, across, along]: [Vec3A; 3] =
                order.map(|axis| axes.col(axis) * (half_size[axis] - radius));
            let rod = |step: i8| centre + across * (f32::from(step) / f32::from(RODS));
            (-RODS..=RODS)
                .map(rod)
                .map(|middle| Caster { ends: [middle - along, middle + along], radii: [radius; 2] })
                .collect()
        }
    }
}

/// How far the ground under a landmark is drawn below its true height, because a world's relief is
/// flattened from high up. `None` if the landmark stands on a world other than the nearest.
fn ground_drop_m(wonder: Wonder, nearest: Option<&Globe>) -> Option<f32> {
    let Wonder::Standing(address, landmark) = wonder else { return Some(0.0) };
    let globe = nearest.filter(|globe| globe.body.address == address)?;
    Some((landmark.base.length() - globe.body.radius) as f32 * (1.0 - globe.relief_scale()))
}
