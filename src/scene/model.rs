//! A mesh placed in the scene, with a material.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3A};

use super::material::{Material, Surface, TexturePoint, TextureSample};
use crate::raster::{Coverage, Mesh};

/// The points that its methods take are in metres from the eye, in the sector's axes.
pub(super) struct Model {
    mesh: Arc<Mesh>,
    /// Takes the mesh's coordinates to metres from the eye, in the sector's axes.
    to_scene: Affine3A,
    to_mesh: Affine3A,
    material: Material,
}

impl Model {
    /// `axes` rotates and scales the mesh, and `offset` is where its origin lies from the eye.
    pub(super) fn new(mesh: Arc<Mesh>, axes: Mat3A, offset: Vec3A, material: Material) -> Self {
        let to_scene = Affine3A { matrix3: axes, translation: offset };
        Self { mesh, to_scene, to_mesh: to_scene.inverse(), material }
    }

    pub(super) fn rasterise(&self, coverage: &mut Coverage, surface: u16) {
        coverage.mesh(&self.mesh, self.to_scene, surface);
    }

    #[inline(always)]
    pub(super) fn texture_point(&self, point: Vec3A) -> Option<TexturePoint> {
        self.material.texture_scale().map(|scale| TexturePoint {
            position: self.to_mesh.transform_point3a(point) * scale,
            scale: self.to_mesh.matrix3.x_axis.length() * scale,
        })
    }

    /// The surface at a point on one face, with its normal in the sector's axes.
    #[inline(always)]
    pub(super) fn surface(&self, face: u16, point: Vec3A, texture: TextureSample) -> Surface {
        let local = self.to_mesh.transform_point3a(point);
        let normal = self.mesh.normal_at(face, local).normalize_or(Vec3A::Y);
        let mut surface = self.material.surface(face, local, normal, texture);
        surface.normal = self.to_mesh.matrix3.transpose_mul_vec3a(surface.normal);
        surface
    }
}
