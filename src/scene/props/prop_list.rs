//! The props of one frame. Positions are in metres from the world's centre, in its own axes.

use std::sync::Arc;

use glam::{Mat3A, Vec3A};

use crate::math::smoothstep;
use crate::raster::{Camera, Mesh};
use crate::scene::material::Material;
use crate::scene::model::Model;
use crate::scene::world::{Caster, Globe, ShadowMap};

/// Props cast shadows within this distance of a point of the ground ahead of the eye.
const SHADOW_RANGE_M: f32 = 135.0;

pub(in crate::scene) struct PropList<'a> {
    pub(super) globe: &'a Globe<'a>,
    /// The height of the eye over the ground or the sea bed, or over the cloud tops of a gas giant.
    pub(super) altitude_m: f32,
    camera: Camera,
    to_sector: Mat3A,
    to_view: Mat3A,
    eye: Vec3A,
    /// Metres from the eye to the middle of the shadows.
    shadow_centre: Vec3A,
    models: Vec<Model>,
    casters: Vec<Caster>,
}

impl<'a> PropList<'a> {
    pub(super) fn new(globe: &'a Globe<'a>, camera: Camera) -> Self {
        let ground = globe
            .body
            .terrain
            .as_ref()
            .map_or(0.0, |terrain| terrain.ground_under(globe.eye.normalize()).height);
        let (altitude_m, up) = ((globe.eye_height() - ground) / globe.metre, globe.eye.normalize());
        let ahead = (globe.to_local * camera.view_to_world().z_axis).reject_from_normalized(up);
        Self {
            globe,
            altitude_m,
            shadow_centre: ahead * (0.7 * SHADOW_RANGE_M) - up * altitude_m,
            camera,
            to_sector: globe.to_sector(),
            to_view: camera.world_to_view() * globe.to_sector(),
            eye: globe.eye / globe.metre,
            models: Vec::new(),
            casters: Vec::new(),
        }
    }

    /// The models to draw. If they cast shadows and there is a `map`, those are drawn in it.
    pub(in crate::scene) fn finish(
        self,
        map: Option<&mut ShadowMap>,
    ) -> (Vec<Model>, Option<&ShadowMap>) {
        let shadows = map.filter(|_| !self.casters.is_empty()).map(|map| {
            map.redraw(self.globe.sun.direction, self.shadow_centre, SHADOW_RANGE_M, &self.casters)
        });
        (self.models, shadows)
    }

    /// The share of its size at which to draw something that is seen out to `range_m`. Props shrink away
    /// towards the edge of their range, so that none pops into view. `None` if it is out of range.
    pub(super) fn scale_at(&self, position: Vec3A, range_m: f32) -> Option<f32> {
        const FULL_SIZE_WITHIN: f32 = 0.7;
        /// A model's transform must stay invertible.
        const MIN_SCALE: f32 = 0.01;
        let squared_distance = Some(position.distance_squared(self.eye))
            .filter(|&squared| squared < range_m * range_m)?;
        let scale = smoothstep(range_m, FULL_SIZE_WITHIN * range_m, squared_distance.sqrt());
        (scale > MIN_SCALE).then_some(scale)
    }

    /// The level of detail, from 0 to 2, for a sphere. `None` if none of it is in the picture.
    pub(super) fn detail(&self, centre: Vec3A, radius_m: f32) -> Option<usize> {
        const FINER_FROM_PIXELS: [f32; 2] = [4.5, 14.0];
        let offset = centre - self.eye;
        let pixels = radius_m / (offset.length() * self.camera.pixel_angle());
        let detail = FINER_FROM_PIXELS.iter().filter(|&&least| pixels > least).count();
        self.camera.may_see(self.to_view * offset, radius_m).then_some(detail)
    }

    /// How many times further than in the classic picture small things are worth drawing.
    pub(super) fn range_factor(&self) -> f32 {
        const CLASSIC_ROWS: f32 = 80.0;
        (self.camera.size.y as f32 / CLASSIC_ROWS).sqrt().clamp(0.6, 1.7)
    }

    /// `axes` turns and scales the mesh.
    pub(super) fn add(
        &mut self,
        mesh: Arc<Mesh>,
        material: Material,
        axes: Mat3A,
        position: Vec3A,
    ) {
        self.models.push(Model::new(
            mesh,
            self.to_sector * axes,
            self.to_sector * (position - self.eye),
            material,
        ));
    }

    /// Adds the shadow of a rod with rounded ends.
    pub(super) fn add_shadow(&mut self, ends: [Vec3A; 2], radii: [f32; 2]) {
        /// Shadows thin away over this share of their range.
        const FADE: f32 = 0.25;
        let ends = ends.map(|end| end - self.eye);
        let range_m = 1.25 * SHADOW_RANGE_M + 8.0 * radii[0];
        let scale =
            smoothstep(range_m, (1.0 - FADE) * range_m, ends[0].distance(self.shadow_centre));
        if scale > 0.0 && !self.globe.is_eye_underwater() {
            self.casters.push(Caster { ends, radii: radii.map(|radius| radius * scale) });
        }
    }
}
