//! Jellyfish and motes that drift in the water, drawn as particles.

use glam::{Vec2, Vec3A};

use crate::curve::ease;
use crate::raster::{Camera, Framebuffer, Mark, Overlay, Rgb, rgb};
use crate::scene::world::World;
use crate::universe::{CellHash, Sector};

/// Metres to a cell of water, each with one particle, and the cells within which they show.
const CELL: f32 = 6.0;
const RANGE: i64 = 4;
const JELLYFISH_SHARE: f32 = 0.07;

const MOTE: Rgb = rgb(0x78a8b0);
const BELL: Rgb = rgb(0xffb0e8);

pub(in crate::scene) fn draw_plankton(
    world: &World,
    camera: &Camera,
    frame: &mut Framebuffer,
    overlay: &mut Overlay,
) {
    if !world.is_underwater() {
        return;
    }
    let shell = world.body.radius as f32 / CELL;
    let (viewer, to_sector) = (world.eye * shell, world.to_local.transpose());
    let up = to_sector * world.eye.normalize();
    let mut canvas = Canvas { camera, dots: camera.resized(overlay.size()), frame, overlay };
    for step in Sector::ORIGIN.cube(RANGE) {
        let cell = viewer.floor().as_ivec3() + step.0.as_ivec3();
        let mut hash = CellHash::new(world.palette.salt, cell);
        let (home, wander, phase) = (hash.offset(), hash.offset(), f64::from(hash.range(0.0..6.0)));
        let wave = |rate: f64| libm::sin(world.time * rate + phase) as f32;
        let place = cell.as_vec3a() + 0.5 + home * 0.4;
        if canvas.dots.locate(to_sector * (place - viewer)).is_none()
            && step.0.abs().max_element() > 1
        {
            continue;
        }
        let place = place + wander * (0.2 * wave(0.17));
        let way = to_sector * (place - viewer) * CELL;
        let presence = ease(RANGE as f32 * CELL, 2.0 * CELL, way.length())
            * ease(0.0, 0.4, shell - place.length());
        if hash.unit() < JELLYFISH_SHARE && world.body.kind.has_life() {
            canvas.jellyfish(way, up, wave(2.2), presence);
        } else {
            canvas.strand(way, way, MOTE * presence);
        }
    }
}

struct Canvas<'a> {
    camera: &'a Camera,
    /// The camera at the overlay's resolution.
    dots: Camera,
    frame: &'a mut Framebuffer,
    overlay: &'a mut Overlay,
}

impl Canvas<'_> {
    /// A glowing dome that squeezes with `pulse`, and its trailing arms.
    fn jellyfish(&mut self, way: Vec3A, up: Vec3A, pulse: f32, presence: f32) {
        const RADIUS: f32 = 0.55;
        let (width, height) = (RADIUS * (1.0 + 0.15 * pulse), RADIUS * (0.9 - 0.12 * pulse));
        let Some(centre) = self.camera.locate(way) else { return };
        let side = way.cross(up).normalize_or_zero();
        let reach = 1.6 * RADIUS / (way.length() * self.camera.pixel_angle());
        let (first, end) =
            ((centre - reach).as_uvec2(), (centre + reach + 1.0).as_uvec2().min(self.frame.size));
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let view = self.camera.unproject(Vec2::new(x as f32, y as f32) + 0.5).extend(1.0);
            let offset = (self.camera.world() * Vec3A::from(view)).normalize() * way.length() - way;
            let dome = Vec2::new(
                offset.dot(side) / width,
                offset.dot(side.cross(way).normalize_or_zero()) / height,
            );
            let pixel = &mut self.frame.pixels[(y * self.frame.size.x + x) as usize];
            if pixel.nearness * way.length() < 1.0 {
                let body = ease(1.15, 0.7, dome.length()) * ease(-0.35, 0.1, dome.y);
                pixel.light = pixel.light.lerp(BELL, 0.75 * body * presence);
            }
        }
        for arm in [-0.6, 0.0, 0.6] {
            let root = way + side * (arm * width);
            self.strand(
                root,
                root - up * (3.0 * RADIUS) + side * (0.2 * pulse),
                BELL * presence * 0.7,
            );
        }
    }

    fn strand(&mut self, from: Vec3A, to: Vec3A, light: Rgb) {
        let (Some(first), Some(last)) = (self.dots.locate(from), self.dots.locate(to)) else {
            return;
        };
        let to_pixels = self.frame.size.as_vec2() / self.dots.size.as_vec2();
        self.overlay.line(first, last, |dot, share| {
            let in_front = self.frame.pixel(dot * to_pixels).nearness * from.length() < 1.0;
            in_front.then_some(Mark::Glow(light * (1.0 - 0.7 * share)))
        });
    }
}
