//! Turns the pieces of a landmark or a station into meshes and materials.

use std::sync::Arc;

use glam::{IVec3, Mat3A, Vec3A};

use super::model::Model;
use crate::raster::{Mesh, luma, rgb};
use crate::scene::material::Material;
use crate::universe::{CellHash, Parts, Piece, Substance};

/// All of a thing that is made of one material.
pub(super) struct MeshPart {
    mesh: Arc<Mesh>,
    material: Material,
}

impl MeshPart {
    pub(super) fn placed(&self, axes: Mat3A, offset: Vec3A) -> Model {
        Model::new(Arc::clone(&self.mesh), axes, offset, self.material)
    }
}

pub(super) fn mesh_parts(parts: &Parts) -> Vec<MeshPart> {
    /// How far the points of a rock are moved at random.
    const ROCK_ROUGHNESS: f32 = 0.018;
    /// Anything darker would be lost against space.
    const DARKEST_PAINT: f32 = 0.2;
    let part = |(substance, pieces): &(Substance, Vec<Piece>)| {
        let mesh = Mesh::joined(pieces.iter().map(mesh_of));
        let (mesh, material) = match *substance {
            Substance::Paint(color) => (
                mesh,
                Material::HullPaint(rgb(color) * (DARKEST_PAINT / luma(rgb(color))).max(1.0)),
            ),
            Substance::Obsidian => (mesh, Material::Obsidian),
            Substance::RustyMetal => (mesh, Material::RustyMetal),
            Substance::Lamp(color) => (mesh, Material::Lamp(rgb(color))),
            Substance::Bark => (
                mesh.smoothed(),
                Material::Mottled { base: rgb(0x805838), spots: rgb(0xb08860), scale: 9.0 },
            ),
            Substance::Blossom => (
                mesh.smoothed(),
                Material::Mottled { base: rgb(0xf070a8), spots: rgb(0xffd8e8), scale: 9.0 },
            ),
            Substance::Sandstone => {
                let mut hash = CellHash::new(0, IVec3::ZERO);
                let points = mesh
                    .points()
                    .iter()
                    .map(|&point| point + hash.offset() * ROCK_ROUGHNESS)
                    .collect();
                (
                    Mesh::flat(points, mesh.faces),
                    Material::Mottled { base: rgb(0xd8602c), spots: rgb(0xf8b070), scale: 5.0 },
                )
            }
        };
        MeshPart { mesh: Arc::new(mesh), material }
    };
    parts.iter().map(part).collect()
}

fn mesh_of(piece: &Piece) -> Mesh {
    /// A smaller ellipsoid has fewer faces.
    const ROUND_FROM_RADIUS: f32 = 0.05;
    match *piece {
        Piece::Tube { sides, ref joints } => Mesh::tube(sides, joints),
        Piece::Block { centre, half_size, axes } => {
            let profile = [(-1.0, 0.0), (-1.0, 1.0), (1.0, 1.0), (1.0, 0.0)];
            let prism = Mesh::tube(4, &profile.map(|(height, radius)| (Vec3A::Y * height, radius)));
            prism.warped(|point| {
                centre
                    + axes * (Vec3A::new(point.x + point.z, point.y, point.z - point.x) * half_size)
            })
        }
        Piece::Ellipsoid { centre, radii } => {
            Mesh::icosphere(u32::from(radii.x > ROUND_FROM_RADIUS))
                .warped(|point| centre + point * radii)
        }
    }
}
