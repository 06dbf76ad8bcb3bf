//! A mesh in a pose, wearing a material.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3A};

use super::material::{Material, Texel};
use crate::raster::{Coverage, Mesh};

pub(super) struct Model {
    mesh: Arc<Mesh>,
    /// Into metres from the eye, in the sector's axes.
    pose: Affine3A,
    to_local: Affine3A,
    pub(super) material: Material,
}

impl Model {
    pub(super) fn new(
        mesh: Arc<Mesh>,
        matrix3: Mat3A,
        translation: Vec3A,
        material: Material,
    ) -> Self {
        let pose = Affine3A { matrix3, translation };
        Self { mesh, pose, to_local: pose.inverse(), material }
    }

    pub(super) fn draw(&self, coverage: &mut Coverage, surface: u16) {
        coverage.mesh(&self.mesh, self.pose, surface);
    }

    /// Where a point lies in the material's noise, and the size of a metre there.
    pub(super) fn texture_space(&self, point: Vec3A) -> (Vec3A, f32) {
        let scale = self.material.texture_scale();
        (
            self.to_local.transform_point3a(point) * scale,
            self.to_local.matrix3.x_axis.length() * scale,
        )
    }

    /// The surface at a point on one face, given the value and gradient of the noise there.
    pub(super) fn texel(&self, face: u16, point: Vec3A, noise: (f32, Vec3A)) -> Texel {
        let local = self.to_local.transform_point3a(point);
        let mut texel = self.material.texel(
            face,
            local,
            self.mesh.normal_at(face, local).normalize_or(Vec3A::Y),
            noise,
        );
        texel.normal = self.to_local.matrix3.transpose_mul_vec3a(texel.normal);
        texel
    }
}
