//! The wonders that are one huge thing. Like other props, they are scenery that the ship does not touch.

mod designs;

use std::sync::Arc;

use glam::Mat3A;

use super::Eye;
use super::material::Material;
use super::model::Model;
use super::world::World;
use crate::raster::Mesh;
use crate::universe::{Landmark, Marvel, Wonder};

/// One that spans less of a pixel than this is left out.
const SMALLEST: f32 = 0.5;

type Part = (Arc<Mesh>, Material);

/// The parts of the last one that was seen.
#[derive(Default)]
pub(super) struct Landmarks(Option<(Marvel, Vec<Part>)>);

impl Landmarks {
    pub(super) fn in_sight(&mut self, eye: &Eye, world: Option<&World>) -> Vec<Model> {
        let is_seen = |landmark: &Landmark| {
            landmark.size as f32
                > SMALLEST * eye.camera.pixel_angle() * eye.to(landmark.foot).length()
        };
        let seen = eye.locale.sites_around(eye.position).find_map(|site| {
            let landmark = eye.locale.landmark(site.system.sector, eye.time).filter(is_seen)?;
            Some((landmark, sinking(site.system.wonder?, world)?))
        });
        let Some((Landmark { marvel, foot, size, axes }, sinking)) = seen else {
            return Vec::new();
        };
        self.0.take_if(|(built, _)| *built != marvel);
        let (_, parts) = self.0.get_or_insert_with(|| (marvel, designs::parts(marvel)));

        let axes = Mat3A::from_quat(axes.as_quat());
        let foot = eye.to(foot) - axes.y_axis * sinking;
        let model = |(mesh, material): &Part| {
            Model::new(Arc::clone(mesh), axes * size as f32, foot, *material)
        };
        parts.iter().map(model).collect()
    }
}

/// Metres by which the ground under it is drawn too low, since from high up a world is a sphere.
fn sinking(wonder: Wonder, nearest: Option<&World>) -> Option<f32> {
    let Wonder::Standing(address, landmark) = wonder else { return Some(0.0) };
    let world = nearest.filter(|world| world.body.address == address)?;
    Some((landmark.foot.length() - world.body.radius) as f32 * (1.0 - world.relief()))
}
