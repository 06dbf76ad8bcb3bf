//! The cockpit frame at the edges of the pilot's view.

use std::sync::Arc;

use glam::{Mat3A, Vec3A};

use crate::raster::{Camera, Mesh};
use crate::scene::material::Material;
use crate::scene::model::Model;

/// A corner's place in the picture, from -1 to 1 rightward and downward, followed by its depth.
type PanelCorner = [f32; 3];

/// The right half of the frame. A low dashboard sweeps up into a sill, and the middle is left open.
const PANELS: [[PanelCorner; 4]; 5] = [
    [[0.0, 0.885, 1.2], [0.0, 1.02, 0.8], [0.44, 1.02, 0.8], [0.3, 0.885, 1.2]],
    [[0.3, 0.885, 1.2], [0.44, 1.02, 0.8], [0.62, 1.02, 0.85], [0.47, 0.955, 1.2]],
    [[0.47, 0.955, 1.2], [0.62, 1.02, 0.85], [0.86, 1.02, 0.8], [0.76, 0.93, 1.1]],
    [[0.76, 0.93, 1.1], [0.86, 1.02, 0.8], [1.02, 1.02, 0.7], [1.02, 0.62, 0.9]],
    [[0.78, -1.02, 1.0], [1.02, -0.78, 0.95], [1.02, -1.02, 0.75], [0.9, -1.02, 0.8]],
];
const INDICATOR_LAMP: [PanelCorner; 4] =
    [[0.0, 0.935, 0.7], [0.0, 0.96, 0.7], [0.22, 0.96, 0.7], [0.2, 0.935, 0.7]];

pub(in crate::scene) struct Cockpit {
    mesh: Arc<Mesh>,
}

impl Cockpit {
    pub(in crate::scene) fn new() -> Self {
        let mut mesh = Mesh::default();
        for quad in PANELS.iter().chain([&INDICATOR_LAMP]) {
            let right: Vec<Vec3A> =
                quad.iter().map(|&[x, y, depth]| Vec3A::new(x, y, 1.0) * depth).collect();
            let left = right.iter().rev().map(|point| point.with_x(-point.x)).collect();
            for points in [right, left] {
                mesh.append(&Mesh::flat(points, vec![[0, 1, 2], [0, 2, 3]]));
            }
        }
        Self { mesh: Arc::new(mesh) }
    }

    /// The frame, stretched to the edges of the camera's view.
    pub(in crate::scene) fn model(&self, camera: &Camera) -> Model {
        /// The frame looks the same at any scale. This near the eye, no wave or leaf pokes through
        /// it.
        const SCALE_M: f32 = 0.2;
        const FACES_PER_PANEL: u16 = 4;
        let stretch = Mat3A::from_diagonal(camera.tan_half_fov.extend(1.0) * SCALE_M);
        let material = Material::Cockpit { first_lamp_face: PANELS.len() as u16 * FACES_PER_PANEL };
        Model::new(Arc::clone(&self.mesh), camera.view_to_world() * stretch, Vec3A::ZERO, material)
    }
}
