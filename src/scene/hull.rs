//! The ship as seen from outside, and the flames of its engines. Lengths are metres in its own axes.

use std::sync::Arc;

use glam::{Mat3A, Vec2, Vec3A};

use super::Eye;
use super::material::Material;
use super::model::Model;
use crate::curve::ease;
use crate::flight::Flight;
use crate::raster::{Framebuffer, Mesh, Rgb, rgb};

/// A convex piece of the ship's right half: its corners, in any order.
type Piece = &'static [[f32; 3]];

const BODY: Piece = &[
    [0.0, -0.15, -4.6],
    [0.0, 0.55, -1.2],
    [0.0, 0.62, 1.2],
    [0.0, 0.3, 2.9],
    [0.0, -0.35, 2.9],
    [0.0, -0.6, 0.0],
    [0.8, -0.1, -1.2],
    [0.6, 0.35, 1.0],
    [1.0, -0.1, 2.7],
];
const WING: Piece =
    &[[0.6, -0.1, -1.7], [0.7, 0.1, 2.3], [0.7, -0.3, 2.3], [3.1, -0.42, 1.5], [3.1, -0.42, 2.7]];
const WING_TIP: Piece =
    &[[3.05, -0.32, 1.4], [3.05, -0.32, 2.7], [3.05, -0.52, 2.0], [3.9, 0.3, 2.6], [3.9, 0.3, 3.3]];
const FIN: Piece =
    &[[0.75, 0.3, 0.9], [0.62, 0.3, 2.7], [0.9, 0.3, 2.7], [1.4, 1.65, 2.6], [1.4, 1.65, 3.3]];
const CANOPY: Piece =
    &[[0.0, 0.25, -2.8], [0.0, 0.95, -1.1], [0.0, 0.6, 0.7], [0.48, 0.3, -1.0], [0.0, 0.2, -1.0]];
const ENGINE: Piece = &[
    [1.0, 0.0, 0.2],
    [0.45, 0.0, 3.1],
    [0.72, 0.45, 3.1],
    [1.28, 0.45, 3.1],
    [1.55, 0.0, 3.1],
    [1.28, -0.45, 3.1],
    [0.72, -0.45, 3.1],
];
const NOZZLE: Vec3A = Vec3A::new(1.0, 0.0, 3.2);

const PAINT: [(&[Piece], Rgb); 5] = [
    (&[BODY], rgb(0xe4e6ea)),
    (&[WING], rgb(0x46587c)),
    (&[WING_TIP, FIN], rgb(0xf06828)),
    (&[CANOPY], rgb(0x1c5068)),
    (&[ENGINE], rgb(0x585c66)),
];

const FLAME_CORE: Rgb = rgb(0xd8f0ff);
const FLAME_EDGE: Rgb = rgb(0x3070ff);
const PUFF: Rgb = rgb(0x7890b0);

pub(super) struct Hull([Arc<Mesh>; PAINT.len()]);

impl Hull {
    pub(super) fn new() -> Self {
        Self(PAINT.map(|(pieces, _)| {
            let mut mesh = Mesh::default();
            for (piece, side) in pieces.iter().flat_map(|piece| [(piece, 1.0), (piece, -1.0)]) {
                mesh.append(&Mesh::convex(
                    piece.iter().map(|&[x, y, z]| Vec3A::new(x * side, y, z)).collect(),
                ));
            }
            Arc::new(mesh)
        }))
    }

    pub(super) fn models(&self, flight: &Flight, eye: &Eye) -> impl Iterator<Item = Model> {
        let (rotation, position) =
            (Mat3A::from_quat(flight.ship.attitude.as_quat()), eye.to(flight.ship.position));
        let parts = self.0.iter().zip(PAINT);
        parts.map(move |(mesh, (_, color))| {
            Model::new(Arc::clone(mesh), rotation, position, Material::Paint(color))
        })
    }
}

/// Adds the two main flames, which are never quite out, and the puffs of the thrusters.
pub(super) fn add_exhaust(flight: &Flight, eye: &Eye, frame: &mut Framebuffer) {
    /// A flame is a row of this many glows.
    const GLOWS: u8 = 9;
    /// Metres: the length of a full flame, and of one under cruise; the reach of a thruster's puff.
    const FLAME: f32 = 4.2;
    const CRUISE_FLAME: f32 = 6.5;
    const PUFF_LENGTH: f32 = 1.8;
    /// Where the thrusters are, on each side.
    const THRUSTERS: [Vec3A; 2] = [Vec3A::new(2.6, -0.4, 2.0), Vec3A::new(0.5, -0.2, -2.4)];
    let (burn, attitude) = (flight.burn().as_vec3a(), flight.ship.attitude.as_quat());
    let mut glow = |point: Vec3A, radius: f32, light: Rgb| {
        for side in [point, point.with_x(-point.x)] {
            add_glow(eye, eye.to(flight.ship.position) + attitude * side, radius, light, frame);
        }
    };
    let power = (-burn.z).max(0.0).sqrt();
    let length = power * if flight.is_cruising() { CRUISE_FLAME } else { FLAME };
    glow(NOZZLE, 0.55, FLAME_EDGE * 0.7);
    for step in 0..GLOWS {
        let along = f32::from(step) / f32::from(GLOWS);
        let flicker = 1.0 + 0.15 * ((eye.time % 1e3) as f32 * 47.0 - along * 9.0).sin();
        let light =
            FLAME_CORE.lerp(FLAME_EDGE, ease(0.0, 0.6, along)) * (power * (1.0 - along) * flicker);
        glow(NOZZLE + Vec3A::Z * (along * length), 0.62 - 0.4 * along, light * 0.8);
    }

    let jet = -burn.with_z(burn.z.max(0.0));
    for (thruster, along) in
        THRUSTERS.into_iter().flat_map(|at| [0.3, 0.65, 1.0].map(|along| (at, along)))
    {
        // Mirrored, a sideways jet would blow both ways, so only its size shows.
        let way = jet.with_x(0.0).normalize_or_zero() * (PUFF_LENGTH * along);
        glow(thruster + way, 0.3 + 0.25 * along, PUFF * (jet.length() * (1.3 - along)));
    }
}

/// A soft ball of light, hidden by whatever is well in front of it.
fn add_glow(eye: &Eye, centre: Vec3A, radius: f32, light: Rgb, frame: &mut Framebuffer) {
    let camera = &eye.camera;
    let view = camera.view() * centre;
    if view.z > radius {
        let reach = camera.project(view + Vec3A::from(Vec2::splat(radius).extend(0.0)))
            - camera.project(view);
        frame.blot(camera.project(view), reach, |pixel, thickness| {
            if pixel.nearness * (centre.length() - radius) < 1.0 {
                pixel.light += light * thickness;
            }
        });
    }
}
