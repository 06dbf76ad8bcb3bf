//! Everything in one frame, and the colour of any ray into it: a surface, then the veils before it.

use glam::Vec3A;

use super::Eye;
use super::light::{Lighting, Sunlight};
use super::model::Model;
use super::space::{Backdrop, BeltHaze, Sprite, Sun};
use super::world::{World, Worlds};
use crate::raster::{Coverage, Fragment, Rgb, Tag};

pub(super) struct Stage<'a> {
    backdrop: &'a Backdrop,
    suns: Vec<Sun>,
    /// The furthest first, which is the order in which their air and rings are laid on.
    worlds: Vec<World<'a>>,
    /// What each tag stands for.
    surfaces: Vec<Surface>,
    /// At the eye, in the sector's axes.
    lighting: Lighting,
    pub(super) haze: Option<BeltHaze>,
    pixel_angle: f32,
}

enum Surface {
    Sun(usize),
    World(usize),
    Model(Model),
    Sprite(Sprite),
}

impl<'a> Stage<'a> {
    pub(super) fn new(eye: &Eye, backdrop: &'a Backdrop, worlds: Vec<World<'a>>) -> Self {
        let lighting = match worlds.last() {
            Some(world) => world.lighting_at_eye(Sunlight::at(eye.locale, eye.position)),
            None => Lighting::in_space(Sunlight::at(eye.locale, eye.position)),
        };
        let suns = Sun::in_sight(eye);
        Self {
            backdrop,
            suns,
            worlds,
            surfaces: Vec::new(),
            lighting,
            haze: None,
            pixel_angle: eye.camera.pixel_angle(),
        }
    }

    pub(super) fn nearest_world(&self) -> Option<&World<'a>> {
        self.worlds.last()
    }

    pub(super) fn sunlight(&self) -> Sunlight {
        self.lighting.sun
    }

    pub(super) fn draw_bodies(&mut self, worlds: &mut Worlds, coverage: &mut Coverage) {
        for index in 0..self.suns.len() {
            let tag = self.enlist(Surface::Sun(index));
            coverage.sphere(&self.suns[index].sphere, tag);
        }
        for index in 0..self.worlds.len() {
            let tag = self.enlist(Surface::World(index));
            worlds.draw(&self.worlds[index], coverage, tag);
        }
    }

    pub(super) fn add_model(&mut self, model: Model, coverage: &mut Coverage) {
        model.draw(coverage, self.surfaces.len() as u16);
        self.enlist(Surface::Model(model));
    }

    pub(super) fn add_sprite(&mut self, sprite: Sprite, coverage: &mut Coverage) {
        sprite.draw(coverage, self.surfaces.len() as u16);
        self.enlist(Surface::Sprite(sprite));
    }

    fn enlist(&mut self, surface: Surface) -> Tag {
        self.surfaces.push(surface);
        Tag { surface: self.surfaces.len() as u16 - 1, face: 0 }
    }

    /// The light that arrives along a fragment's ray, and how clearly a star would show there.
    pub(super) fn shade(&self, fragment: Fragment) -> (Rgb, f32) {
        let Fragment { ray, distance, .. } = fragment;
        let mut seen = match fragment.tag {
            None => Seen { light: self.sky(ray), clarity: 1.0 },
            Some(tag) => Seen { light: self.surface(tag, ray, distance), clarity: 0.0 },
        };
        if let Some(haze) = &self.haze {
            haze.veil(&mut seen, ray, distance);
        }
        for world in &self.worlds {
            world.veil(&mut seen, ray, distance);
        }
        for sun in &self.suns {
            seen.light += sun.glare(ray, distance, &self.lighting, self.nearest_world());
        }
        (seen.light, seen.clarity)
    }

    fn sky(&self, ray: Vec3A) -> Rgb {
        self.suns.iter().fold(self.backdrop.light(ray), |light, sun| light + sun.corona(ray))
    }

    fn surface(&self, tag: Tag, ray: Vec3A, distance: f32) -> Rgb {
        let footprint = distance * self.pixel_angle;
        match &self.surfaces[usize::from(tag.surface)] {
            Surface::Sun(index) => self.suns[*index].shade(ray, distance, footprint, self.backdrop),
            Surface::World(index) => self.worlds[*index].shade(ray, distance),
            Surface::Sprite(sprite) => sprite.shade(ray * distance, &self.lighting),
            Surface::Model(model) => {
                let lighting = match self.nearest_world().filter(|_| model.is_outdoors()) {
                    Some(world) => world.lighting_near(ray, distance),
                    None => self.lighting,
                };
                model.shade(tag.face, ray, distance, footprint, &lighting, self.backdrop.grain())
            }
        }
    }
}

/// The light on its way to the eye.
pub(super) struct Seen {
    pub(super) light: Rgb,
    pub(super) clarity: f32,
}

impl Seen {
    /// Lays a veil of this colour over it.
    #[inline]
    pub(super) fn cover(&mut self, color: Rgb, opacity: f32) {
        self.light += (color - self.light) * opacity;
        self.clarity *= 1.0 - opacity;
    }
}
