//! Spots scattered evenly over a sphere, found from the eye without keeping any.

use std::sync::Arc;

use glam::{IVec3, Mat3A, Vec3A};

use super::upright;
use crate::lanes::{LANES, Wide, Wide3};
use crate::raster::{Camera, Mesh};
use crate::scene::material::Material;
use crate::scene::model::Model;
use crate::scene::world::World;
use crate::universe::{CellHash, Ground, Terrain, ease};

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
    /// Whether things ride on the sea rather than stand on the ground.
    pub(super) floats: bool,
}

/// One spot.
pub(super) struct Plot {
    pub(super) hash: CellHash,
    pub(super) ground: Ground<f32, Vec3A>,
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

    /// The spots on which something may be in the picture.
    pub(super) fn plots(&self, world: &World, terrain: &Terrain, camera: &Camera) -> Vec<Plot> {
        let (radius, nadir, to_sector) =
            (world.body.radius as f32, world.eye.normalize(), world.to_local.transpose());
        let (shell, to_view) = (radius / self.cell, camera.view() * to_sector);
        let altitude = world.eye.length() * radius;
        // Until its ground is known a spot could be at any height, so only its bearing rules it out.
        let may_see = |up: Vec3A| {
            let level = up * altitude - world.eye * radius;
            let slack = self.tallest + self.sight() / 7.0;
            (-3..=3).any(|step| {
                camera.may_see(to_view * (level + up * (step as f32 * self.sight() / 3.5)), slack)
            })
        };
        let spots = self.cells(nadir, shell).filter_map(|cell| {
            let mut hash = CellHash::new(world.palette.salt.wrapping_add(self.salt), cell);
            let point = cell.as_vec3a() + 0.5 + hash.offset() * 0.5;
            let up = ((point.length() - shell).abs() < 0.5).then(|| point.normalize())?;
            (up.distance(nadir) * radius < self.sight() && may_see(up)).then_some((up, hash))
        });

        let mut plots = Vec::new();
        for spots in spots.collect::<Vec<_>>().chunks(LANES) {
            let ground =
                terrain.ground(&Wide3::gather(|lane| spots[lane % spots.len()].0), Wide::ZERO);
            plots.extend(spots.iter().enumerate().filter_map(|(lane, &(up, hash))| {
                let ground = ground.lane(lane);
                let depth =
                    if world.body.kind.has_sea() { -ground.height * radius } else { f32::MIN };
                let foot = (up * (1.0 + ground.height) - world.eye) * radius;
                let anchor = if self.floats { foot + up * depth } else { foot };
                let (sight, pixel_angle) = (self.sight(), camera.pixel_angle());
                (anchor.length() < sight && camera.may_see(to_view * anchor, self.tallest))
                    .then_some(Plot {
                        hash,
                        ground,
                        up,
                        depth,
                        foot,
                        to_sector,
                        sight,
                        pixel_angle,
                    })
            }));
        }
        plots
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
        ease(self.sight, 0.7 * self.sight, offset.length()).max(1e-3)
    }
}
