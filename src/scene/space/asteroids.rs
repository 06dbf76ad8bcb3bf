//! The asteroids of a belt: meshes near the eye, and sprites further away.

use std::sync::Arc;

use glam::{DVec3, IVec3, Mat3A};

use super::asteroid_sprites::SpriteAtlas;
use crate::math::smoothstep;
use crate::raster::{Camera, Mesh};
use crate::scene::View;
use crate::scene::cache::Cache;
use crate::scene::draw_list::DrawList;
use crate::scene::material::Material;
use crate::scene::model::Model;
use crate::universe::{Asteroid, Belt, BeltState, CellHash, Mineral};

/// How far each size class of asteroid is drawn, in cells of its own grid.
const RANGE_CELLS: [i32; Belt::SIZES] = [3, 3, 4, 5, 7];
/// Beyond this share of its range an asteroid shrinks away, so that none pops into view.
const FULL_SIZE_WITHIN: f32 = 0.7;

/// The radius in pixels from which each level of detail is used. A smaller asteroid is a sprite.
const DETAIL_FROM_PIXELS: [f32; 3] = [2.0, 4.5, 14.0];

#[derive(Default)]
pub(in crate::scene) struct Asteroids {
    /// The key is an asteroid's hash and a level of detail.
    meshes: Cache<(CellHash, usize), Arc<Mesh>, 200>,
    /// These are made when a belt is first seen.
    templates: Option<AsteroidTemplates>,
}

struct AsteroidTemplates {
    /// A unit sphere for each level of detail.
    spheres: [Mesh; DETAIL_FROM_PIXELS.len()],
    sprites: SpriteAtlas,
}

/// The belt that is near enough to be drawn as asteroids and haze, if there is one.
pub(in crate::scene) fn belt_in_sight<'a>(view: &View<'a>) -> Option<BeltState<'a>> {
    const MAX_METRES_OUTSIDE: f64 = 2e5;
    let belt = view.neighbourhood.belt_near(view.eye, view.time)?;
    (belt.gap_to(view.eye) <= MAX_METRES_OUTSIDE).then_some(belt)
}

impl Asteroids {
    pub(in crate::scene) fn draw(&mut self, belt: &BeltState, view: &View, list: &mut DrawList) {
        let AsteroidTemplates { spheres, sprites } = self.templates.get_or_insert_with(|| {
            let spheres = [1, 2, 3].map(Mesh::icosphere);
            let sprites = SpriteAtlas::new(|asteroid| mesh(asteroid, &spheres[1]));
            AsteroidTemplates { spheres, sprites }
        });
        let (eye, camera) = (belt.to_local(view.eye), &view.camera);
        let to_sector = Mat3A::from_quat(belt.rotation.as_quat());
        let metres_outside = belt.gap_to(view.eye);

        for (class, range) in RANGE_CELLS.into_iter().enumerate() {
            let range_m = range as f32 * Belt::cell_size(class) as f32;
            if metres_outside > f64::from(range_m) {
                continue;
            }
            for cell in
                cells_in_view(class, range, eye, camera.world_to_view() * to_sector, *camera)
            {
                let Some(asteroid) = belt.belt.asteroid(class, cell) else { continue };
                let centre = to_sector * (asteroid.centre - eye).as_vec3a();
                let radius = asteroid.radius
                    * smoothstep(range_m, FULL_SIZE_WITHIN * range_m, centre.length());
                if radius == 0.0 || !camera.may_see(camera.world_to_view() * centre, radius) {
                    continue;
                }
                let pixels = radius / (centre.length() * camera.detail_angle());
                let Some(detail) = DETAIL_FROM_PIXELS.iter().rposition(|&from| pixels >= from)
                else {
                    // The drift dies away as a sprite grows, so that the mesh takes over in place.
                    let drift = smoothstep(DETAIL_FROM_PIXELS[0], 0.0, pixels);
                    list.add_sprite(sprites.sprite(&asteroid, centre, radius, drift, view.time));
                    continue;
                };
                let mesh = self.meshes.get_or_insert_with((asteroid.hash, detail), || {
                    Arc::new(mesh(&asteroid, &spheres[detail]))
                });
                let axes = to_sector * Mat3A::from_quat(asteroid.tumble(view.time).as_quat());
                list.add_model(Model::new(
                    mesh,
                    axes * radius,
                    centre,
                    Material::Asteroid(asteroid.mineral),
                ));
            }
        }
    }
}

/// The cells of one size class's grid that are within `range` cells and may be in the picture.
/// `eye` is in the belt's own axes, and `to_view` turns those into view space.
fn cells_in_view(
    class: usize,
    range: i32,
    eye: DVec3,
    to_view: Mat3A,
    camera: Camera,
) -> impl Iterator<Item = IVec3> {
    /// The furthest that any part of an asteroid is from the middle of its cell, in cells.
    const CELL_BOUND: f32 = 0.8;
    let eye_cell = Belt::cell_of(class, eye);
    let eye_in_cell = (eye / Belt::cell_size(class) - eye_cell.as_dvec3() - 0.5).as_vec3a();
    let span = move || -range..=range;
    let steps = span()
        .flat_map(move |x| span().flat_map(move |y| span().map(move |z| IVec3::new(x, y, z))));
    steps
        .filter(move |step| step.length_squared() <= (range + 1) * (range + 1))
        .filter(move |step| camera.may_see(to_view * (step.as_vec3a() - eye_in_cell), CELL_BOUND))
        .map(move |step| eye_cell + step)
}

/// Deforms a unit sphere into an asteroid's shape. Ice is left faceted.
fn mesh(asteroid: &Asteroid, sphere: &Mesh) -> Mesh {
    let radius_along = asteroid.shape();
    let mesh = sphere.warped(|direction| direction * radius_along(direction));
    if asteroid.mineral == Mineral::Ice { mesh } else { mesh.smoothed() }
}
