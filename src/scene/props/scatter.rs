//! Spots scattered evenly over a sphere, found from the eye without keeping any.

use std::sync::Arc;

use glam::{IVec3, Mat3A, Vec3A};

use super::upright;
use crate::curve::ease;
use crate::lanes::{LANES, Wide, Wide3};
use crate::raster::{Camera, Mesh};
use crate::scene::material::Material;
use crate::scene::model::Model;
use crate::scene::world::World;
use crate::universe::{CellHash, Ground, Terrain};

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
    /// The share of spots that are tried.
    pub(super) thickest: f32,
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
        let clearance = (world.height() - terrain.ground_under(nadir).height) * radius;
        // Until its ground is known a spot could be at any height, so only its bearing rules it out.
        let may_see = |column: Vec3A| {
            const STEPS: f32 = 4.0;
            let level = to_view * ((column.normalize() - nadir) * radius);
            let (step, slack) = (
                to_view * nadir * (self.sight() / STEPS),
                self.tallest + self.cell + 0.5 * self.sight() / STEPS,
            );
            [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0, -STEPS]
                .into_iter()
                .any(|steps| camera.may_see(level + step * steps, slack))
        };
        let columns =
            self.columns(nadir, shell).filter(|(middle, _)| may_see(middle.as_vec3a() + 0.5));
        let mut spots = Vec::new();
        for (middle, along) in columns.take_while(|_| clearance < 2.0 * self.sight()) {
            for cell in [-2, -1, 0, 1, 2].map(|step| middle + along * step) {
                let mut hash = CellHash::new(world.palette.salt.wrapping_add(self.salt), cell);
                let point = cell.as_vec3a() + 0.5 + hash.offset() * 0.5;
                if (point.length_squared() - shell * shell).abs() < shell
                    && hash.unit() < self.thickest
                {
                    spots.push((point.normalize(), hash));
                }
            }
        }

        let mut plots = Vec::new();
        for spots in spots.chunks(LANES) {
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

    /// The columns of cells around `nadir`, along the axis that is most nearly vertical there:
    /// the cell in which each meets sea level, and the step to the next.
    fn columns(&self, nadir: Vec3A, shell: f32) -> impl Iterator<Item = (IVec3, IVec3)> + use<> {
        let steep = nadir.abs().max_position();
        let [along, first, second] = [0, 1, 2].map(|turn| IVec3::AXES[(steep + turn) % 3]);
        let (home, range) = ((nadir * shell).floor().as_ivec3() * (1 - along), self.range + 1);
        let steps = (0..(2 * range + 1).pow(2)).map(move |n| {
            first * (n % (2 * range + 1) - range) + second * (n / (2 * range + 1) - range)
        });
        steps.filter(move |step| step.length_squared() <= range * range).map(move |step| {
            let across = ((home + step).as_vec3a() + 0.5) * (1 - along).as_vec3a();
            let surface = (shell * shell - across.length_squared()).max(0.0).sqrt() as i32;
            (home + step + along * if nadir[steep] > 0.0 { surface } else { -1 - surface }, along)
        })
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
