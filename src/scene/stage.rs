//! Everything in one frame, and the colour of any ray into it: a surface, then the veils before it.

use glam::Vec3A;

use super::Eye;
use super::light::{Lighting, Sunlight};
use super::material::{self, Material, Texels};
use super::model::Model;
use super::space::{Backdrop, BeltHaze, Sprite, Sun};
use super::world::{World, Worlds};
use crate::lanes::{LANES, Wide3, gather, widest};
use crate::raster::{Coverage, Fragments, Framebuffer, Seen, Tag};

pub(super) struct Stage<'a> {
    backdrop: &'a Backdrop,
    suns: Vec<Sun>,
    /// The furthest first, which is the order in which their air and rings are laid on.
    worlds: Vec<World<'a>>,
    pub(super) haze: Option<BeltHaze>,
    /// At the eye, in the sector's axes.
    lighting: Lighting,
    sunlight: Sunlight,
    pixel_angle: f32,
    shaders: Vec<Shader>,
    /// For each surface, its place in `shaders` and the object that it belongs to.
    shader_of: Vec<usize>,
    objects: Vec<Option<Object>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shader {
    Sky,
    Sun(usize),
    World(usize),
    Ship,
    Asteroids,
    Props,
}

enum Object {
    Model(Model),
    Sprite(Sprite),
}

impl<'a> Stage<'a> {
    pub(super) fn new(eye: &Eye, backdrop: &'a Backdrop, worlds: Vec<World<'a>>) -> Self {
        let sunlight = Sunlight::at(eye.locale, eye.position);
        Self {
            backdrop,
            suns: Sun::in_sight(eye),
            haze: None,
            lighting: worlds.last().map_or_else(
                || Lighting::in_space(sunlight),
                |world| world.lighting_at_eye(sunlight),
            ),
            sunlight,
            worlds,
            pixel_angle: eye.camera.pixel_angle(),
            shaders: vec![Shader::Sky],
            shader_of: vec![0],
            objects: vec![None],
        }
    }

    pub(super) fn nearest_world(&self) -> Option<&World<'a>> {
        self.worlds.last()
    }

    pub(super) fn sunlight(&self) -> Sunlight {
        self.sunlight
    }

    pub(super) fn draw_bodies(&mut self, worlds: &mut Worlds, coverage: &mut Coverage) {
        for index in 0..self.suns.len() {
            let tag = self.enlist(Shader::Sun(index), None);
            coverage.sphere(&self.suns[index].sphere, tag);
        }
        for index in 0..self.worlds.len() {
            let tag = self.enlist(Shader::World(index), None);
            worlds.draw(&self.worlds[index], coverage, tag);
        }
    }

    pub(super) fn add_model(&mut self, model: Model, coverage: &mut Coverage) {
        let shader = match model.material {
            Material::Panel { .. } | Material::Paint(_) => Shader::Ship,
            Material::Asteroid(_) | Material::Plating | Material::Lamp(_) => Shader::Asteroids,
            Material::Mottled { .. }
            | Material::Hide { .. }
            | Material::Obsidian
            | Material::Luminous(_) => Shader::Props,
        };
        model.draw(coverage, self.objects.len() as u16);
        self.enlist(shader, Some(Object::Model(model)));
    }

    pub(super) fn add_sprite(&mut self, sprite: Sprite, coverage: &mut Coverage) {
        sprite.draw(coverage, self.objects.len() as u16);
        self.enlist(Shader::Asteroids, Some(Object::Sprite(sprite)));
    }

    fn enlist(&mut self, shader: Shader, object: Option<Object>) -> Tag {
        let known = self.shaders.iter().position(|&other| other == shader);
        self.shader_of.push(known.unwrap_or(self.shaders.len()));
        self.shaders.extend(known.is_none().then_some(shader));
        self.objects.push(object);
        Tag { surface: self.objects.len() as u16 - 1, face: 0 }
    }

    pub(super) fn shade(&self, coverage: &Coverage, frame: &mut Framebuffer) {
        coverage.resolve(frame, &self.shader_of, |shader, fragments| {
            self.see(self.shaders[shader], fragments)
        });
    }

    fn see(&self, shader: Shader, fragments: &Fragments) -> Seen {
        widest!({
            let Fragments { ray, distance, .. } = fragments;
            let mut seen = match (shader, self.nearest_world()) {
                (Shader::Sky, _) => Seen { light: self.sky(ray), clarity: 1.0.into() },
                (Shader::Sun(index), _) => Seen::opaque(self.suns[index].shade(
                    fragments,
                    self.pixel_angle,
                    self.backdrop.grain(),
                )),
                (Shader::World(index), _) => Seen::opaque(self.worlds[index].shade(ray, *distance)),
                (Shader::Props, Some(world)) => {
                    self.objects(fragments, &world.lighting_near(ray, *distance))
                }
                (Shader::Asteroids | Shader::Props, _) => self.objects(fragments, &self.lighting),
                // Nothing comes between the eye and the ship.
                (Shader::Ship, _) => return self.objects(fragments, &self.lighting),
            };
            if let Some(haze) = &self.haze {
                haze.veil(&mut seen, ray, *distance);
            }
            for world in &self.worlds {
                world.veil(&mut seen, ray, *distance);
            }
            let immersion = self.nearest_world().map_or(0.0, World::air_around_eye);
            if shader == Shader::Sky || matches!(shader, Shader::Sun(_)) {
                for sun in self.suns.iter().filter(|_| immersion > 0.0) {
                    seen.light = seen.light
                        + (self.lighting.sun + self.lighting.sun.x * 0.06)
                            * (sun.glare(ray) * immersion);
                }
            }
            seen
        })
    }

    #[inline(always)]
    fn sky(&self, ray: &Wide3) -> Wide3 {
        let mut light = self.backdrop.light(ray);
        for sun in &self.suns {
            sun.add_corona(ray, &mut light);
        }
        light
    }

    /// Asks each lane's object where the ray met it and what it is made of, and lights them together.
    fn objects(&self, fragments: &Fragments, lighting: &Lighting) -> Seen {
        widest!({
            let points = fragments.ray * fragments.distance;
            let object = |lane: usize| {
                let tag = fragments.tags.get(lane)?;
                Some((self.objects[usize::from(tag.surface)].as_ref()?, tag.face))
            };
            let spots: [(Vec3A, f32); LANES] = std::array::from_fn(|lane| match object(lane) {
                Some((Object::Model(model), _)) => model.texture_space(points.lane(lane)),
                _ => (Vec3A::ZERO, material::UNTEXTURED),
            });
            let footprint = fragments.distance * self.pixel_angle * gather(|lane| spots[lane].1);
            let noise = self.backdrop.grain().blend(
                &Wide3::gather(|lane| spots[lane].0),
                footprint,
                &material::GRAIN,
            );

            let mut texels = Texels::default();
            for lane in 0..fragments.tags.len() {
                let grain = (noise.value.lane(lane), noise.gradient.lane(lane));
                match object(lane) {
                    Some((Object::Model(model), face)) => {
                        texels.set(lane, &model.texel(face, points.lane(lane), grain))
                    }
                    Some((Object::Sprite(sprite), _)) => {
                        texels.set(lane, &sprite.texel(points.lane(lane)))
                    }
                    None => {}
                }
            }
            Seen::opaque(texels.light(&fragments.ray, lighting))
        })
    }
}
