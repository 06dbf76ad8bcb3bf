//! The canopy's frame, and the fire that plays around it on a fast entry.

use std::sync::Arc;

use glam::{DVec3, Mat3A, Vec2, Vec3A};

use super::Eye;
use super::material::Material;
use super::model::Model;
use crate::curve::ease;
use crate::flight::Medium;
use crate::raster::{Camera, Framebuffer, Mesh, Rgb, rgb};

/// A corner as it falls in the picture, from -1 to 1 rightward and downward, and its depth.
type Corner = [f32; 3];

/// The right half of the frame. A low dash sweeps up into a sill; the middle is left open.
const PANELS: [[Corner; 4]; 5] = [
    [[0.0, 0.885, 1.2], [0.0, 1.02, 0.8], [0.44, 1.02, 0.8], [0.3, 0.885, 1.2]],
    [[0.3, 0.885, 1.2], [0.44, 1.02, 0.8], [0.62, 1.02, 0.85], [0.47, 0.955, 1.2]],
    [[0.47, 0.955, 1.2], [0.62, 1.02, 0.85], [0.86, 1.02, 0.8], [0.76, 0.93, 1.1]],
    [[0.76, 0.93, 1.1], [0.86, 1.02, 0.8], [1.02, 1.02, 0.7], [1.02, 0.62, 0.9]],
    [[0.78, -1.02, 1.0], [1.02, -0.78, 0.95], [1.02, -1.02, 0.75], [0.9, -1.02, 0.8]],
];
const LAMP: [Corner; 4] =
    [[0.0, 0.935, 0.7], [0.0, 0.96, 0.7], [0.22, 0.96, 0.7], [0.2, 0.935, 0.7]];

pub(super) struct Cockpit(Arc<Mesh>);

impl Cockpit {
    pub(super) fn new() -> Self {
        let mut mesh = Mesh::default();
        for quad in PANELS.iter().chain([&LAMP]) {
            let right: Vec<Vec3A> =
                quad.iter().map(|&[x, y, depth]| Vec3A::new(x, y, 1.0) * depth).collect();
            let left = right.iter().rev().map(|point| point.with_x(-point.x)).collect();
            for points in [right, left] {
                mesh.append(&Mesh::flat(points, vec![[0, 1, 2], [0, 2, 3]]));
            }
        }
        Self(Arc::new(mesh))
    }

    /// The frame, stretched to the edges of the camera's view.
    pub(super) fn model(&self, camera: &Camera) -> Model {
        /// It looks the same at any scale, and this near the eye no wave or leaf pokes through it.
        const NEARNESS: f32 = 0.2;
        const FACES_TO_A_PANEL: u16 = 4;
        let stretch = Mat3A::from_diagonal(camera.half_view.extend(1.0) * NEARNESS);
        let material = Material::Panel { first_lamp: PANELS.len() as u16 * FACES_TO_A_PANEL };
        Model::new(Arc::clone(&self.0), camera.world() * stretch, Vec3A::ZERO, material)
    }
}

/// Adds tongues of hot air, which stream outward from the direction of travel.
pub(super) fn add_entry_glow(eye: &Eye, airspeed: DVec3, medium: &Medium, frame: &mut Framebuffer) {
    /// In m/s through air of density 1: where the glow begins, and where it is fiercest.
    const HOT: std::ops::Range<f32> = 70.0..210.0;
    const EMBER: Rgb = rgb(0xe0481c);
    const FLAME: Rgb = rgb(0xffd890);
    let heat = ease(
        HOT.start,
        HOT.end,
        (airspeed.length() * libm::cbrt(medium.air_density.min(1.0))) as f32,
    );
    if heat == 0.0 {
        return;
    }
    let camera = &eye.camera;
    let ahead = camera.view() * airspeed.normalize().as_vec3a();
    let phase = (eye.time % 1e3) as f32;
    for (index, pixel) in (0..).zip(&mut frame.pixels) {
        let at = Vec2::new((index % camera.size.x) as f32, (index / camera.size.x) as f32) + 0.5;
        let off_axis = Vec3A::from(camera.unproject(at).extend(1.0)).normalize() - ahead;
        let bearing = off_axis.y.atan2(off_axis.x);
        let tongues = (bearing * 7.0 + phase * 3.1).sin() * (bearing * 12.0 - phase * 5.3).sin();
        let glow = heat * ease(0.75 - 0.55 * heat, 1.0, off_axis.length() + 0.09 * tongues);
        pixel.light = pixel.light.lerp(EMBER.lerp(FLAME, glow * glow) * 1.3, glow.min(0.85));
    }
}
