//! The surfaces of one frame. They are rasterised in the order in which they were added, and then shaded.

use glam::Vec3A;

use super::View;
use super::lighting::{Lighting, Sunlight};
use super::material::{self, Surfaces, TexturePoint, TextureSample};
use super::model::Model;
use super::space::{AsteroidSprite, BeltHaze, DeepSky, Galaxy, Remnant, Sun};
use super::world::{Globe, ShadowMap, World};
use crate::math::simd::{LANES, Vec3x16, gather, simd_dispatch, splat};
use crate::raster::{Camera, Coverage, Fragments, Framebuffer, Radiance, Rgb, SurfaceTag};

pub(super) struct DrawList<'a> {
    camera: Camera,
    galaxy: &'a Galaxy,
    deep_sky: Option<DeepSky>,
    remnant: Option<Remnant>,
    suns: Vec<Sun>,
    /// Sorted from far to near, which is the order in which their air and rings are composited.
    worlds: Vec<World<'a>>,
    belt_haze: Option<BeltHaze>,
    /// The sunlight at the eye, in the sector's axes, before any world shades or colours it.
    sunlight: Sunlight,
    /// The colour of the glare around a sun, if the eye is in an atmosphere.
    glare_color: Option<Rgb>,
    pixel_angle: f32,
    /// The distinct shaders in use. Fragments are batched by their index in this list.
    shaders: Vec<Shader>,
    /// For each surface, the index of its shader.
    shader_indices: Vec<usize>,
    /// For each surface, the solid that it belongs to, if it is not the sky, a sun or a world.
    solids: Vec<Option<Solid>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shader {
    Sky,
    /// The disc of the sun with this index.
    Sun(usize),
    /// The ground, sea or cloud tops of the world with this index.
    World(usize),
    /// Any mesh or sprite. If it is part of a ship, `ship` is that ship's index in the frame's
    /// list.
    Solid {
        ship: Option<usize>,
    },
}

enum Solid {
    Model(Model),
    Sprite(AsteroidSprite),
}

impl<'a> DrawList<'a> {
    /// A list that holds only the sky, which is surface 0.
    pub(super) fn new(
        view: &View,
        galaxy: &'a Galaxy,
        deep_sky: Option<DeepSky>,
        worlds: Vec<World<'a>>,
    ) -> Self {
        let sunlight = Sunlight::at(view.neighbourhood, view.eye);
        Self {
            camera: view.camera,
            galaxy,
            deep_sky,
            remnant: Remnant::in_sight(view),
            suns: Sun::in_sight(view),
            glare_color: worlds.last().and_then(|world| world.glare_color(sunlight)),
            worlds,
            belt_haze: None,
            sunlight,
            pixel_angle: view.camera.detail_angle(),
            shaders: vec![Shader::Sky],
            shader_indices: vec![0],
            solids: vec![None],
        }
    }

    pub(super) fn nearest_globe(&self) -> Option<&Globe<'a>> {
        self.worlds.last().map(World::globe)
    }

    pub(super) fn nearest_world(&self) -> Option<&World<'a>> {
        self.worlds.last()
    }

    /// Adds shadows that fall on the nearest world.
    pub(super) fn add_shadows(&mut self, map: &'a ShadowMap) {
        if let Some(world) = self.worlds.last_mut() {
            world.add_shadows(map);
        }
    }

    pub(super) fn remnant(&self) -> Option<&Remnant> {
        self.remnant.as_ref()
    }

    pub(super) fn sunlight(&self) -> Sunlight {
        self.sunlight
    }

    pub(super) fn set_belt_haze(&mut self, haze: Option<BeltHaze>) {
        self.belt_haze = haze;
    }

    pub(super) fn add_suns_and_worlds(&mut self) {
        (0..self.suns.len()).for_each(|index| self.add_surface(Shader::Sun(index), None));
        (0..self.worlds.len()).for_each(|index| self.add_surface(Shader::World(index), None));
    }

    pub(super) fn add_model(&mut self, model: Model) {
        self.add_surface(Shader::Solid { ship: None }, Some(Solid::Model(model)));
    }

    /// Adds a model that is spared the shadow and the lamp of the ship with this index.
    pub(super) fn add_ship_part(&mut self, model: Model, ship: Option<usize>) {
        self.add_surface(Shader::Solid { ship }, Some(Solid::Model(model)));
    }

    pub(super) fn add_sprite(&mut self, sprite: AsteroidSprite) {
        self.add_surface(Shader::Solid { ship: None }, Some(Solid::Sprite(sprite)));
    }

    fn add_surface(&mut self, shader: Shader, solid: Option<Solid>) {
        let index = self.shaders.iter().position(|&other| other == shader);
        self.shader_indices.push(index.unwrap_or(self.shaders.len()));
        if index.is_none() {
            self.shaders.push(shader);
        }
        self.solids.push(solid);
    }

    /// Rasterises and shades every surface into the frame.
    pub(super) fn draw(&self, frame: &mut Framebuffer) {
        frame.render(
            &self.camera,
            |coverage| self.rasterise(coverage),
            &self.shader_indices,
            |index, fragments| self.radiance(self.shaders[index], fragments),
        );
    }

    fn rasterise(&self, coverage: &mut Coverage) {
        for (surface, (solid, &index)) in (0..).zip(self.solids.iter().zip(&self.shader_indices)) {
            let tag = SurfaceTag { surface, face: 0 };
            match (solid, self.shaders[index]) {
                (Some(Solid::Model(model)), _) => model.rasterise(coverage, surface),
                (Some(Solid::Sprite(sprite)), _) => sprite.rasterise(coverage, surface),
                (None, Shader::Sun(sun)) => coverage.sphere(&self.suns[sun].sphere, tag),
                (None, Shader::World(world)) => self.worlds[world].rasterise(coverage, tag),
                (None, Shader::Sky | Shader::Solid { .. }) => {}
            }
        }
    }

    /// The light that reaches the eye: that which leaves a surface, through the media in front of
    /// it.
    fn radiance(&self, shader: Shader, fragments: &Fragments) -> Radiance {
        simd_dispatch!({
            let Fragments { ray, distance, .. } = fragments;
            let mut radiance = match shader {
                Shader::Sky => match &self.remnant {
                    Some(remnant) => {
                        remnant.shade(ray, self.galaxy.noise(), |ray| self.shade_sky(ray))
                    }
                    None => Radiance { light: self.shade_sky(ray), transmittance: 1.0.into() },
                },
                Shader::Sun(index) => Radiance::opaque(self.suns[index].shade(
                    fragments,
                    self.pixel_angle,
                    self.galaxy.noise(),
                )),
                Shader::World(index) => Radiance::opaque(self.worlds[index].shade(ray, *distance)),
                Shader::Solid { ship } => {
                    Radiance::opaque(self.shade_solids(fragments, &self.lighting(fragments, ship)))
                }
            };
            if let Some(haze) = &self.belt_haze {
                haze.apply(&mut radiance, ray, *distance);
            }
            for world in &self.worlds {
                world.apply_media(&mut radiance, ray, *distance);
            }
            if matches!(shader, Shader::Sky | Shader::Sun(_)) {
                self.add_sun_glare(ray, &mut radiance.light);
            }
            radiance
        })
    }

    #[inline(always)]
    fn shade_sky(&self, ray: &Vec3x16) -> Vec3x16 {
        let mut light = self.galaxy.shade(ray);
        if let Some(deep_sky) = &self.deep_sky {
            light = light + deep_sky.shade(ray, self.galaxy.noise());
        }
        for sun in &self.suns {
            sun.add_corona(ray, &mut light);
        }
        light
    }

    #[inline(always)]
    fn add_sun_glare(&self, ray: &Vec3x16, light: &mut Vec3x16) {
        let Some(color) = self.glare_color else { return };
        for sun in &self.suns {
            *light = *light + splat(color) * sun.glare(ray);
        }
    }

    /// The light that falls on the points that the fragments show, in the sector's axes.
    #[inline(always)]
    fn lighting(&self, fragments: &Fragments, ship: Option<usize>) -> Lighting {
        match self.worlds.last() {
            Some(world) => world.lighting_of_solids(fragments, self.sunlight, ship),
            None => Lighting::in_space(self.sunlight),
        }
    }

    /// Looks up the surface under each fragment one lane at a time, and then lights them all
    /// together.
    fn shade_solids(&self, fragments: &Fragments, lighting: &Lighting) -> Vec3x16 {
        simd_dispatch!({
            let points = (fragments.ray * fragments.distance).to_array();
            let solid_and_face = |lane: usize| {
                let tag = fragments.tags.get(lane)?;
                Some((self.solids[usize::from(tag.surface)].as_ref()?, tag.face))
            };
            let mut texture_points =
                [TexturePoint { position: Vec3A::ZERO, scale: material::UNTEXTURED }; LANES];
            for (lane, texture_point) in texture_points.iter_mut().enumerate() {
                if let Some((Solid::Model(model), _)) = solid_and_face(lane)
                    && let Some(point) = model.texture_point(points[lane])
                {
                    *texture_point = point;
                }
            }
            let noise = self.galaxy.noise().weighted_sum(
                &Vec3x16::gather(|lane| texture_points[lane].position),
                fragments.distance * self.pixel_angle * gather(|lane| texture_points[lane].scale),
                &material::OCTAVE_WEIGHTS,
            );

            let mut surfaces = Surfaces::default();
            for (lane, &point) in points.iter().enumerate().take(fragments.tags.len()) {
                let texture = TextureSample {
                    value: noise.value.lane(lane),
                    gradient: noise.gradient.lane(lane),
                };
                match solid_and_face(lane) {
                    Some((Solid::Model(model), face)) => {
                        surfaces.set(lane, &model.surface(face, point, texture));
                    }
                    Some((Solid::Sprite(sprite), _)) => {
                        surfaces.set(lane, &sprite.surface(point));
                    }
                    None => {}
                }
            }
            surfaces.shade(&fragments.ray, lighting)
        })
    }
}
