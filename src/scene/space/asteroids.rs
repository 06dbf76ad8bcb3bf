//! A belt from within: meshes near, sprites behind them, and dust behind those.

use std::sync::Arc;

use glam::{DVec3, IVec3, Mat3A, Vec3A};

use super::sprite::Atlas;
use crate::curve::ease;
use crate::lanes::{Wide, Wide3, splat};
use crate::raster::{Coverage, Mesh, Rgb, Seen, rgb};
use crate::scene::Eye;
use crate::scene::cache::Cache;
use crate::scene::light::Sunlight;
use crate::scene::material::Material;
use crate::scene::model::Model;
use crate::scene::stage::Stage;
use crate::universe::{Asteroid, Belt, BeltFix, CellHash, Mineral};

/// Cells to which each size of asteroid is drawn. The larger ones make the layers of the far field.
const RANGES: [i32; Belt::SIZES] = [3, 3, 4, 5, 7];

/// The radius in pixels from which an asteroid is a mesh, and from which that is split once more.
const DETAIL_FROM: [f32; 3] = [2.0, 4.5, 14.0];

/// Metres from a belt's edge within which any of it is drawn.
const SIGHT: f64 = 2e5;

#[derive(Default)]
pub(in crate::scene) struct Asteroids {
    meshes: Cache<(CellHash, usize), Arc<Mesh>, 200>,
    /// Made on first sight of a belt: a ball for each level of detail, and the sprites.
    stock: Option<([Mesh; DETAIL_FROM.len()], Arc<Atlas>)>,
}

impl Asteroids {
    pub(in crate::scene) fn draw(
        &mut self,
        belt: &BeltFix,
        eye: &Eye,
        stage: &mut Stage,
        coverage: &mut Coverage,
    ) {
        let gap = belt.gap_to(eye.position);
        if gap > SIGHT {
            return;
        }
        stage.haze = Some(BeltHaze::new(belt, eye, stage.sunlight()));
        let (balls, atlas) = self.stock.get_or_insert_with(|| {
            let balls = [1, 2, 3].map(Mesh::icosphere);
            let atlas = Atlas::new(|rock| mesh(rock, &balls[1]));
            (balls, Arc::new(atlas))
        });
        let (viewer, camera) = (belt.localise(eye.position), &eye.camera);
        let to_world = Mat3A::from_quat(belt.rotation.as_quat());

        for (size, range) in RANGES.into_iter().enumerate() {
            let cell_size = Belt::cell_size(size) as f32;
            let sight = range as f32 * cell_size;
            if gap > f64::from(sight) {
                continue;
            }
            for cell in cells_in_view(size, range, viewer, camera.view() * to_world, eye) {
                let Some(rock) = belt.belt.asteroid(size, cell) else { continue };
                let centre = to_world * (rock.centre - viewer).as_vec3a();
                // It grows from nothing at the edge of sight, where it is smaller than a pixel.
                let radius = rock.radius * ease(sight, 0.7 * sight, centre.length());
                if radius == 0.0 || !camera.may_see(camera.view() * centre, radius) {
                    continue;
                }
                let pixels = radius / (centre.length() * camera.pixel_angle());
                let Some(detail) = DETAIL_FROM.iter().rposition(|&least| pixels >= least) else {
                    let farness = ease(DETAIL_FROM[0], 0.0, pixels);
                    stage.add_sprite(atlas.sprite(&rock, centre, radius, farness, eye), coverage);
                    continue;
                };
                let mesh = self
                    .meshes
                    .get_or((rock.hash, detail), || Arc::new(mesh(&rock, &balls[detail])));
                let turn = to_world * Mat3A::from_quat(rock.tumble(eye.time).as_quat());
                stage.add_model(
                    Model::new(mesh, turn * radius, centre, Material::Asteroid(rock.mineral)),
                    coverage,
                );
            }
        }
    }
}

/// The cells of one grid, within `range` of the viewer, that may be in the picture.
fn cells_in_view(
    size: usize,
    range: i32,
    viewer: DVec3,
    to_view: Mat3A,
    eye: &Eye,
) -> impl Iterator<Item = IVec3> {
    /// Cells: the furthest that any part of an asteroid is from the middle of its own.
    const BULK: f32 = 0.8;
    let home = Belt::cell_of(size, viewer);
    let within = (viewer / Belt::cell_size(size) - home.as_dvec3() - 0.5).as_vec3a();
    let span = move || -range..=range;
    let camera = eye.camera;
    let steps = span()
        .flat_map(move |x| span().flat_map(move |y| span().map(move |z| IVec3::new(x, y, z))));
    steps
        .filter(move |step| step.length_squared() <= (range + 1) * (range + 1))
        .filter(move |step| camera.may_see(to_view * (step.as_vec3a() - within), BULK))
        .map(move |step| home + step)
}

fn mesh(rock: &Asteroid, ball: &Mesh) -> Mesh {
    let shape = rock.shape();
    let mesh = ball.warped(|direction| direction * shape(direction));
    if rock.mineral == Mineral::Ice { mesh } else { mesh.smoothed() }
}

/// The fine dust of a belt, which glows along its plane and most towards the star.
pub(in crate::scene) struct BeltHaze {
    axis: Vec3A,
    sun: Sunlight,
    thickness: f32,
}

impl BeltHaze {
    fn new(belt: &BeltFix, eye: &Eye, sun: Sunlight) -> Self {
        let thickness = ease(SIGHT as f32 / 4.0, -1e4, belt.gap_to(eye.position) as f32);
        Self { axis: (belt.rotation * DVec3::Y).as_vec3a(), sun, thickness }
    }

    #[inline(always)]
    pub(in crate::scene) fn veil(&self, seen: &mut Seen, ray: &Wide3, distance: Wide) {
        const DUST: Rgb = rgb(0x382c2c);
        /// Metres of dust that hide half of what they can.
        const HALF_DEPTH: f32 = 2.5e4;
        let level = ray.dot(self.axis).abs().ease(0.75, -0.1);
        let sunward = 0.5 + 0.5 * ray.dot(self.sun.direction);
        let opacity = self.thickness * 0.7 * level * level / (1.0 + HALF_DEPTH / distance);
        seen.cover(splat(DUST * self.sun.color) * (0.5 + 1.2 * sunward * sunward), opacity);
    }
}
