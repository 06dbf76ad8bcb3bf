//! The mesh and paint of a ship as seen from outside. Lengths are in metres, in the ship's axes.

use std::sync::Arc;

use glam::{Mat3A, Vec3A};

use super::{Livery, ShipPose};
use crate::flight::HULL_RADIUS;
use crate::raster::{Mesh, Rgb, rgb};
use crate::scene::View;
use crate::scene::material::Material;
use crate::scene::model::Model;

/// One mesh for each entry of [`LIVERY`]. Every ship shares them.
pub(in crate::scene) struct Hull {
    meshes: [Arc<Mesh>; LIVERY.len()],
    legs: Arc<Mesh>,
    /// Each convex piece by itself, for a wreck.
    pieces: Vec<LoosePiece>,
}

struct LoosePiece {
    /// Its origin is at `centre`, so that it tumbles about that.
    mesh: Arc<Mesh>,
    centre: Vec3A,
    color: Rgb,
}

/// The corners, in any order, of a convex piece of the ship's right half.
type HullPiece = &'static [[f32; 3]];

/// The pieces that are painted one colour.
struct PaintGroup {
    pieces: &'static [HullPiece],
    color: Rgb,
    /// How much of a pilot's own colour it takes.
    tint: f32,
}

const LIVERY: [PaintGroup; 5] = [
    PaintGroup { pieces: &[BODY], color: rgb(0xe4e6ea), tint: 0.12 },
    PaintGroup { pieces: &[WING], color: rgb(0x8ca0c8), tint: 1.0 },
    PaintGroup { pieces: &[WING_TIP, FIN], color: rgb(0xf06828), tint: 1.0 },
    PaintGroup { pieces: &[CANOPY], color: rgb(0x1c5068), tint: 0.0 },
    PaintGroup { pieces: &[ENGINE], color: rgb(0x585c66), tint: 0.0 },
];

/// Where each leg joins the hull. They are out only while the ship stands on something.
const LEGS: [[f32; 3]; 3] = [[0.0, -0.2, -2.2], [1.4, -0.2, 1.8], [-1.4, -0.2, 1.8]];
const LEG_PAINT: PaintGroup = PaintGroup { pieces: &[], color: rgb(0x484c56), tint: 0.0 };

const BODY: HullPiece = &[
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
const WING: HullPiece =
    &[[0.6, -0.1, -1.7], [0.7, 0.1, 2.3], [0.7, -0.3, 2.3], [3.1, -0.42, 1.5], [3.1, -0.42, 2.7]];
const WING_TIP: HullPiece =
    &[[3.05, -0.32, 1.4], [3.05, -0.32, 2.7], [3.05, -0.52, 2.0], [3.9, 0.3, 2.6], [3.9, 0.3, 3.3]];
const FIN: HullPiece =
    &[[0.75, 0.3, 0.9], [0.62, 0.3, 2.7], [0.9, 0.3, 2.7], [1.4, 1.65, 2.6], [1.4, 1.65, 3.3]];
const CANOPY: HullPiece =
    &[[0.0, 0.25, -2.8], [0.0, 0.95, -1.1], [0.0, 0.6, 0.7], [0.48, 0.3, -1.0], [0.0, 0.2, -1.0]];
const ENGINE: HullPiece = &[
    [1.0, 0.0, 0.2],
    [0.45, 0.0, 3.1],
    [0.72, 0.45, 3.1],
    [1.28, 0.45, 3.1],
    [1.55, 0.0, 3.1],
    [1.28, -0.45, 3.1],
    [0.72, -0.45, 3.1],
];

impl Hull {
    pub(in crate::scene) fn new() -> Self {
        let halves = |group: &PaintGroup| {
            let half = |piece: HullPiece, side: f32| {
                Mesh::convex(piece.iter().map(|&[x, y, z]| Vec3A::new(x * side, y, z)).collect())
            };
            Vec::from_iter(
                group.pieces.iter().flat_map(|piece| [1.0, -1.0].map(|side| half(piece, side))),
            )
        };
        let loose = |mesh: Mesh, color| {
            let centre = mesh.points().iter().sum::<Vec3A>() / mesh.points().len() as f32;
            LoosePiece { mesh: Arc::new(mesh.warped(|point| point - centre)), centre, color }
        };
        Self {
            meshes: LIVERY.each_ref().map(|group| Arc::new(Mesh::joined(halves(group)))),
            legs: Arc::new(Mesh::joined(LEGS.map(leg))),
            pieces: LIVERY
                .iter()
                .flat_map(|group| halves(group).into_iter().map(|mesh| loose(mesh, group.color)))
                .collect(),
        }
    }

    pub(in crate::scene) fn models(&self, ship: &ShipPose, view: &View) -> Vec<Model> {
        /// The speed at which a crash throws the pieces, in m/s.
        const THROW_SPEED: f32 = 13.0;
        let (axes, offset) = (Mat3A::from_quat(ship.attitude), view.offset_to(ship.position));
        let Some(wreck) = ship.wreck else {
            let model = |(mesh, group): (&Arc<Mesh>, PaintGroup)| {
                Model::new(Arc::clone(mesh), axes, offset, paint(ship.livery, &group))
            };
            let legs = ship.is_landed.then_some((&self.legs, LEG_PAINT));
            return self.meshes.iter().zip(LIVERY).chain(legs).map(model).collect();
        };
        let model = |(number, piece): (i32, &LoosePiece)| {
            let fragment = wreck.fragment(number, THROW_SPEED, wreck.age_s);
            let (axes, offset) = (
                Mat3A::from_quat(fragment.tumble) * axes,
                offset + axes * piece.centre + fragment.offset,
            );
            Model::new(Arc::clone(&piece.mesh), axes, offset, Material::HullPaint(piece.color))
        };
        (0..).zip(&self.pieces).map(model).collect()
    }
}

fn leg(hip: [f32; 3]) -> Mesh {
    const SPLAY: f32 = 1.35;
    let (hip, ground) = (Vec3A::from(hip), -HULL_RADIUS as f32);
    let at_height = |height: f32| (hip * SPLAY).with_y(ground + height);
    Mesh::tube(5, &[(hip, 0.2), (at_height(0.25), 0.13), (at_height(-0.1), 0.5)])
}

fn paint(livery: Livery, &PaintGroup { color: standard, tint, .. }: &PaintGroup) -> Material {
    const GHOST: Rgb = rgb(0x60d8ff);
    match livery {
        Livery::Standard => Material::HullPaint(standard),
        Livery::Pilot(color) => Material::HullPaint(standard.lerp(color, tint)),
        Livery::Ghost => Material::Lamp(GHOST.lerp(standard, 0.15)),
    }
}
