//! Spots scattered evenly over a sphere, found from the eye without keeping any.

use std::sync::Arc;

use glam::{IVec3, Mat3A, Vec3A};

use super::upright;
use crate::raster::{Camera, Mesh};
use crate::scene::model::{Material, Model};
use crate::scene::world::World;
use crate::universe::{CellHash, Ground, ease};

/// A cubic grid through the world. Each cell has one random point, which counts if it lies within
/// half a cell of sea level; so the spots are equally thick whichever way the surface faces.
pub(super) struct Grid {
    pub(super) salt: u32,
    /// Metres.
    pub(super) cell: f32,
    /// Cells.
    pub(super) range: i32,
    /// Metres that a thing may reach from its spot.
    pub(super) tallest: f32,
}

/// One spot.
pub(super) struct Plot {
    pub(super) hash: CellHash,
    pub(super) ground: Ground,
    /// In the world's own axes.
    pub(super) up: Vec3A,
    /// Metres of sea over the ground; negative on land.
    pub(super) depth: f32,
    /// Metres from the eye to the ground, in the world's own axes.
    pub(super) foot: Vec3A,
    /// From the world's axes into the sector's.
    pub(super) to_sector: Mat3A,
    /// Metres within which things are seen.
    sight: f32,
    pixel_angle: f32,
}

impl Grid {
    /// Metres.
    pub(super) const fn sight(&self) -> f32 {
        self.cell * self.range as f32
    }

    /// The spots whose column, from sea bed to sky, may be in the picture.
    pub(super) fn plots<'a>(
        &'a self,
        world: &'a World,
        camera: &'a Camera,
    ) -> impl Iterator<Item = Plot> + 'a {
        let radius = world.body.radius as f32;
        let shell = radius / self.cell;
        let nadir = world.eye.normalize();
        let to_sector = world.to_local.transpose();
        let to_view = camera.view() * to_sector;

        self.cells(nadir, shell).filter_map(move |cell| {
            let mut hash = CellHash::new(world.palette.salt.wrapping_add(self.salt), cell);
            let point = cell.as_vec3a() + 0.5 + hash.offset() * 0.5;
            let up = point.normalize();
            let level = (up - nadir) * radius;
            if (point.length() - shell).abs() > 0.5 || level.length() > self.sight() {
                return None;
            }
            let ground = world.body.terrain.as_ref()?.ground(up, 0.0);
            let foot = (up * (1.0 + ground.height) - world.eye) * radius;
            let depth = if world.body.kind.has_sea() { -ground.height * radius } else { f32::MIN };
            let column = if self.tallest == 0.0 { depth.max(0.0) } else { 0.0 };
            camera.may_see(to_view * foot, self.tallest + column + 3.0).then_some(Plot {
                hash,
                ground,
                up,
                depth,
                foot,
                to_sector,
                sight: self.sight(),
                pixel_angle: camera.pixel_angle(),
            })
        })
    }

    /// The cells near the surface around `nadir`: a few for each column along its steepest axis.
    fn cells(&self, nadir: Vec3A, shell: f32) -> impl Iterator<Item = IVec3> + use<> {
        let steep = nadir.abs().max_position();
        let (home, range) = ((nadir * shell).floor().as_ivec3(), self.range);
        let columns = (-range..=range).flat_map(move |a| (-range..=range).map(move |b| (a, b)));
        columns.filter(move |(a, b)| a * a + b * b <= (range + 1) * (range + 1)).flat_map(
            move |(a, b)| {
                let mut cell = home;
                cell[(steep + 1) % 3] += a;
                cell[(steep + 2) % 3] += b;
                let mut across = cell.as_vec3a() + 0.5;
                across[steep] = 0.0;
                let surface = (shell * shell - across.length_squared())
                    .max(0.0)
                    .sqrt()
                    .copysign(nadir[steep]);
                (-2..=2).map(move |step| {
                    cell[steep] = surface.floor() as i32 + step;
                    cell
                })
            },
        )
    }
}

impl Plot {
    /// A mesh standing `lift` metres over the spot, facing any way.
    pub(super) fn model(
        &mut self,
        mesh: Arc<Mesh>,
        size: Vec3A,
        lift: f32,
        material: Material,
    ) -> Model {
        let axes = upright(self.up, self.hash.range(0.0..std::f32::consts::TAU));
        let growth = self.growth(self.foot);
        self.place(
            mesh,
            axes * Mat3A::from_diagonal(size.into()),
            self.foot + self.up * (lift * growth),
            material,
        )
    }

    /// A mesh with these axes, `offset` metres from the eye in the world's own axes.
    pub(super) fn place(
        &self,
        mesh: Arc<Mesh>,
        axes: Mat3A,
        offset: Vec3A,
        material: Material,
    ) -> Model {
        Model::new(
            mesh,
            self.to_sector * axes * self.growth(offset),
            self.to_sector * offset,
            material,
        )
    }

    /// The radius in pixels of a ball of this many metres on the spot.
    pub(super) fn pixels(&self, metres: f32) -> f32 {
        metres / (self.foot.length() * self.pixel_angle)
    }

    /// Things grow from nothing at the edge of sight, so that none pops up.
    fn growth(&self, offset: Vec3A) -> f32 {
        ease(self.sight, 0.6 * self.sight, offset.length()).max(1e-3)
    }
}
