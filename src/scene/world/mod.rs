//! Draws a planet or moon, from a dot in the sky down to the sea bed.
//!
//! A world is shaded by direction from its centre, whether a sphere or a terrain chunk covered the
//! pixel, so the continent seen from orbit is the one landed on. Unless a name says otherwise,
//! lengths in this module are in the world's radii, and vectors are in its own rotating axes, with
//! the pole along Y.

mod adaptation;
mod air_shell;
mod atmosphere;
mod aurora;
mod caustics;
mod clouds;
mod daylight;
mod eclipse;
mod fog;
mod gas_giant;
mod globe;
mod land;
mod ocean;
mod palette;
mod reflections;
mod rings;
mod shadow_map;
mod ship_lamp_and_shadow;
mod stripes;
mod style;
mod terrain_mesh;
mod terrain_shadows;
mod weather;

use std::sync::Arc;

use glam::Vec3A;

use super::cache::Cache;
use super::lighting::{Lighting, STARLIGHT, Sunlight};
use super::ramp::{Ramp, ramp};
use super::{Detail, ShipPose, View};
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::raster::{Camera, Coverage, Fragments, Framebuffer, Radiance, Rgb, SurfaceTag};
use crate::universe::{Address, BodyState, Terrain};
pub(super) use adaptation::{exposure_stops, night};
use atmosphere::Atmosphere;
pub(super) use clouds::{CloudLayer, SHELL_RADIUS as CLOUD_RADIUS};
use daylight::Daylight;
use eclipse::Occluder;
use fog::Fog;
pub(super) use globe::Globe;
use globe::RayHit;
use land::Land;
use ocean::Ocean;
pub(super) use palette::WorldPalette;
use rings::PlanetRings;
pub(super) use shadow_map::{Caster, ShadowMap};
use ship_lamp_and_shadow::ShipLights;
pub(super) use style::Precipitation;
use terrain_mesh::{TerrainMesh, VisibleTerrain};
use terrain_shadows::{HeightTiles, TerrainShadows};

/// How far the light of open space replaces a world's own, by the height in radii.
const SPACE_LIGHT_BY_HEIGHT: Ramp = ramp(0.1, 0.3);

/// A world in one frame. It combines the parts that shade its surface and what lies above that.
pub(super) struct World<'a> {
    globe: Globe<'a>,
    daylight: Daylight,
    ship_lights: ShipLights,
    terrain: Option<VisibleTerrain<'a>>,
    terrain_shadows: Option<TerrainShadows>,
    shadow_maps: Vec<&'a ShadowMap>,
    fog: Option<Fog>,
    ocean: Option<Ocean>,
    atmosphere: Option<Atmosphere>,
    clouds: Option<CloudLayer>,
    /// The colours of its aurora, if any of that may show.
    aurora: Option<[Rgb; 2]>,
    rings: Option<PlanetRings>,
    /// A unit vector from the eye to the world's centre, in the sector's axes.
    to_centre: Vec3A,
    /// A ray whose cosine with `to_centre` is below this misses the air and the rings.
    media_cosine: f32,
}

/// What is cached of all worlds between frames.
#[derive(Default)]
pub(super) struct Worlds {
    palettes: Cache<Address, Arc<WorldPalette>, 32>,
    terrain: TerrainMesh,
    height_tiles: HeightTiles,
}

impl Worlds {
    /// The worlds that are more than a dot, sorted from far to near.
    pub(super) fn in_sight<'a>(
        &'a mut self,
        view: &View<'a>,
        ships: &[ShipPose],
    ) -> Vec<World<'a>> {
        /// A world with a smaller radius than this is left to the starfield.
        const MIN_PIXELS: f32 = 0.15;
        let mut worlds = Vec::new();
        for system in view.nearby_systems() {
            let states: Vec<BodyState> = view.worlds_of(system).collect();
            for state in &states {
                if view.spans_more_than(MIN_PIXELS, state.body.radius as f32, state.position) {
                    let palette = self.palettes.get_or_insert_with(state.body.address, || {
                        Arc::new(WorldPalette::generate(view.neighbourhood.universe(), state.body))
                    });
                    worlds.push(World::new(view, ships, state, palette, &states));
                }
            }
        }
        let height_m = |world: &World| world.globe.eye_height() / world.globe.metre;
        worlds.sort_by(|a, b| height_m(b).total_cmp(&height_m(a)));
        if let Some(World { globe, terrain_shadows, .. }) =
            worlds.last_mut().filter(|_| view.detail == Detail::Full)
        {
            *terrain_shadows =
                globe.body.terrain.as_ref().and_then(|terrain| {
                    TerrainShadows::new(globe, terrain, &mut self.height_tiles)
                });
        }
        if let Some(World { globe, terrain, .. }) =
            worlds.iter_mut().rfind(|world| world.globe.shows_relief())
        {
            *terrain = self.terrain.in_sight(globe, &view.camera);
        }
        worlds
    }
}

impl<'a> World<'a> {
    /// `system` lists all the worlds of the same system, which may eclipse this one.
    fn new(
        view: &View,
        ships: &[ShipPose],
        state: &BodyState<'a>,
        palette: Arc<WorldPalette>,
        system: &[BodyState],
    ) -> Self {
        /// No cosine is below this, so every ray is tested against the media.
        const INSIDE_MEDIA: f32 = -2.0;
        let (body, globe) = (state.body, Globe::new(view, state, palette));
        let rings = body.rings.map(|rings| PlanetRings::new(&globe, rings));
        let eclipsers = Occluder::eclipsing(state, system, view.time, &globe.sun);

        let air_top = if body.pressure.is_some() { body.atmosphere_radius() } else { 0.0 };
        let media_radius = (body.rings.map_or(air_top, |rings| rings.outer) / body.radius) as f32;
        let sine = media_radius / globe.eye.length();
        let (daylight, clouds) = (Daylight::new(&globe, eclipsers, rings), CloudLayer::new(&globe));
        Self {
            fog: clouds.as_ref().and_then(|clouds| Fog::around_eye(&globe, &daylight, clouds)),
            daylight,
            terrain: None,
            terrain_shadows: None,
            shadow_maps: Vec::new(),
            ship_lights: ShipLights::new(&globe, view, ships),
            ocean: Ocean::new(&globe),
            atmosphere: Atmosphere::new(body, globe.eye.length()),
            aurora: globe
                .palette
                .weather
                .aurora
                .filter(|_| clouds.is_some() && aurora::may_show(&globe)),
            clouds,
            rings,
            to_centre: view.offset_to(state.position).normalize_or_zero(),
            media_cosine: if sine < 1.0 { (1.0 - sine * sine).sqrt() } else { INSIDE_MEDIA },
            globe,
        }
    }

    pub(super) fn globe(&self) -> &Globe<'a> {
        &self.globe
    }

    pub(super) fn clouds(&self) -> Option<&CloudLayer> {
        self.clouds.as_ref()
    }

    /// How stormy it is at the eye, in `0..=1`.
    pub(super) fn storm(&self) -> f32 {
        self.fog.as_ref().map_or(0.0, |fog| fog.storm)
    }

    /// The opacity of the rings at each radius. It is zero outside them.
    pub(super) fn ring_opacity(&self, radius: F32x16) -> F32x16 {
        self.rings.map_or(F32x16::ZERO, |rings| rings.opacity(&self.globe, radius))
    }

    /// The colour of a gas giant's belts under each unit vector.
    pub(super) fn belt_color(&self, up: Vec3x16) -> Vec3x16 {
        const FOOTPRINT: f32 = 0.004;
        let hit =
            RayHit { ray: up, distance: F32x16::ZERO, point: up, up, footprint: FOOTPRINT.into() };
        gas_giant::cloud_tops(&self.globe, &hit).0
    }

    /// The natural light on smoke, spray or cloud at a point.
    pub(super) fn light_on_vapour(&self, point: Vec3A) -> Rgb {
        const SUNLIGHT_SHARE: f32 = 0.65;
        let light = self.daylight.at(&self.globe, &splat(point), &splat(point.normalize()));
        (light.sun * SUNLIGHT_SHARE + light.ambient).lane(0) + light.moon.color * SUNLIGHT_SHARE
    }

    /// The share of the sun that the terrain hides from a point, in metres from the eye and the sector's axes.
    #[cfg(test)]
    pub(super) fn terrain_shadow_at(&self, point: Vec3A) -> f32 {
        let hit = self.globe.hit(&splat(point.normalize()), point.length().into());
        self.terrain_shadows.as_ref().map_or(0.0, |shadows| shadows.at(&hit).lane(0))
    }

    pub(super) fn add_shadows(&mut self, map: &'a ShadowMap) {
        self.shadow_maps.push(map);
    }

    /// Rasterises the world as a sphere or, from near by, as terrain that rises out of a sphere of sea.
    pub(super) fn rasterise(&self, coverage: &mut Coverage, tag: SurfaceTag) {
        if let Some(terrain) = &self.terrain {
            terrain.rasterise(coverage, tag.surface);
        }
        if self.terrain.is_none() || self.globe.body.kind.has_sea() {
            coverage.sphere(&self.globe.sphere, tag);
        }
    }

    /// Mirrors the shaded picture in the sea.
    pub(super) fn draw_reflections(&self, camera: &Camera, frame: &mut Framebuffer) {
        if let Some(ocean) = &self.ocean {
            reflections::draw(&self.globe, ocean, camera, frame);
        }
    }

    /// The light that leaves the surface, `distance` metres along rays in the sector's axes.
    pub(super) fn shade(&self, ray: &Vec3x16, distance: F32x16) -> Vec3x16 {
        simd_dispatch!({
            let (globe, hit) = (&self.globe, self.globe.hit(ray, distance));
            match (&globe.body.terrain, self.ocean_around_eye()) {
                (None, _) => {
                    gas_giant::shade(globe, &hit, &self.daylight.at(globe, &hit.point, &hit.up))
                }
                (Some(terrain), Some(ocean)) => self.shade_underwater(terrain, ocean, &hit),
                (Some(terrain), None) => self.shade_from_above(terrain, &hit),
            }
        })
    }

    /// Shades the ground, the sea, or the coast between them.
    #[inline(always)]
    fn shade_from_above(&self, terrain: &Terrain, hit: &RayHit) -> Vec3x16 {
        let ground = terrain.ground_in_pixels(&hit.up, hit.footprint);
        let open = self.daylight.at(&self.globe, &hit.point, &hit.up);
        let lighting = self.shadowed(open, hit, None);
        let land = Land::new(&self.globe, &ground, hit);
        let water = land.open_water();
        let mut light = Vec3x16::default();
        if (1.0 - water).any() {
            light = land.shade(&lighting);
        }
        if let Some(ocean) = &self.ocean
            && water.any()
        {
            // Light spreads through water, so a shadow on it is faint.
            let lighting = Lighting { sun: lighting.sun.lerp(open.sun, 0.5), ..lighting };
            light = light.lerp(ocean.shade_from_above(&self.globe, &ground, hit, &lighting), water);
        }
        light
    }

    /// Shades the sea bed, or the underside of the sea's surface.
    fn shade_underwater(&self, terrain: &Terrain, ocean: &Ocean, hit: &RayHit) -> Vec3x16 {
        simd_dispatch!({
            let globe = &self.globe;
            let is_surface = ocean::is_surface_from_below(globe, hit);
            let mut light = Vec3x16::default();
            if (1.0 - is_surface).any() {
                let ground = terrain.ground_in_pixels(&hit.up, hit.footprint);
                light = land::shade_sea_bed(globe, &ground, hit, &self.lighting(hit, None));
            }
            if is_surface.any() {
                let daylight = self.daylight.at(globe, &hit.point, &hit.up);
                light = light.lerp(ocean.shade_from_below(globe, hit, &daylight), is_surface);
            }
            light
        })
    }

    /// Composites the water, air, clouds and rings that lie in the first `distance` metres of rays
    /// in the sector's axes.
    #[inline(always)]
    pub(super) fn apply_media(&self, radiance: &mut Radiance, ray: &Vec3x16, distance: F32x16) {
        if (ray.dot(self.to_centre) - self.media_cosine).any() {
            self.composite_media(radiance, ray, distance);
        }
    }

    fn composite_media(&self, radiance: &mut Radiance, ray: &Vec3x16, distance: F32x16) {
        simd_dispatch!({
            let globe = &self.globe;
            let (ray, distance) = (ray.transformed(globe.to_local), distance * globe.metre);
            if let Some(ocean) = self.ocean_around_eye() {
                return ocean.apply(globe, radiance, &ray, distance);
            }
            let ring = match &self.rings {
                Some(rings) => rings.crossing(globe, &ray, distance),
                None => None,
            };
            if let Some(ring) = &ring {
                radiance.blend_over(ring.light, ring.opacity * ring.is_behind);
            }
            if let Some(atmosphere) = &self.atmosphere {
                if let Some(colors) = self.aurora {
                    radiance.light = radiance.light + aurora::glow(globe, colors, &ray, distance);
                }
                atmosphere.apply(
                    globe,
                    &self.daylight,
                    self.clouds.as_ref(),
                    radiance,
                    &ray,
                    distance,
                );
            }
            if let Some(ring) = &ring {
                radiance.blend_over(ring.light, ring.opacity * (1.0 - ring.is_behind));
            }
            if let Some(fog) = &self.fog {
                fog.apply(globe, radiance, &ray, distance);
            }
        })
    }

    /// The colour of the glare around the sun, if the eye is in this world's air. `in_space` is the
    /// sunlight that would reach the eye if the world were not there.
    pub(super) fn glare_color(&self, in_space: Sunlight) -> Option<Rgb> {
        /// The share of the sunlight's red that is added as white, so that a setting sun has a pale
        /// core.
        const WHITENING: f32 = 0.06;
        let immersion = self.atmosphere.as_ref()?.immersion;
        if immersion == 0.0 || self.globe.is_eye_underwater() {
            return None;
        }
        let sun = self.lighting_at_eye(in_space).sun.lane(0);
        Some((sun + sun.x * WHITENING) * immersion * (1.0 - self.storm()))
    }

    /// The light on any mesh or sprite, in the sector's axes. It is this world's light near the
    /// surface, and blends into the sunlight `in_space` higher up. `ship` is the index of the ship
    /// that the solids are part of, if any.
    pub(super) fn lighting_of_solids(
        &self,
        fragments: &Fragments,
        in_space: Sunlight,
        ship: Option<usize>,
    ) -> Lighting {
        simd_dispatch!({
            let hit = self.globe.hit(&fragments.ray, fragments.distance);
            let space_share = SPACE_LIGHT_BY_HEIGHT.at(hit.point.length() - 1.0);
            let near_surface = if (1.0 - space_share).any() {
                self.lighting(&hit, ship)
            } else {
                Lighting { up: hit.up, ..Lighting::in_space(self.globe.sun) }
            };
            self.blend_into_space(near_surface, &hit.point, space_share, in_space)
        })
    }

    /// The light at the eye, leaving out the sea and the ships, in the sector's axes.
    fn lighting_at_eye(&self, in_space: Sunlight) -> Lighting {
        let eye = splat(self.globe.eye);
        let daylight = self.daylight.at(&self.globe, &eye, &eye.normalize());
        let space_share = SPACE_LIGHT_BY_HEIGHT.at_scalar(self.globe.eye_height());
        self.blend_into_space(daylight, &eye, space_share.into(), in_space)
    }

    /// Mixes lighting in the world's axes with the sunlight `in_space`, and turns it into the
    /// sector's.
    #[inline(always)]
    fn blend_into_space(
        &self,
        mut lighting: Lighting,
        point: &Vec3x16,
        space_share: F32x16,
        in_space: Sunlight,
    ) -> Lighting {
        let (globe, to_sector) = (&self.globe, self.globe.to_sector());
        if space_share.any() {
            let sun =
                splat(in_space.color) * Occluder::THIS_WORLD.sun_visibility(&globe.sun, point);
            lighting.sun = lighting.sun.lerp(sun, space_share);
            lighting.ambient = lighting.ambient.lerp(STARLIGHT, space_share);
        }
        // All lanes share one direction, so it follows the height of the eye rather than their own.
        let eye_share = SPACE_LIGHT_BY_HEIGHT.at_scalar(globe.eye_height());
        lighting.to_sun = (to_sector * lighting.to_sun).lerp(in_space.direction, eye_share);
        lighting.moon.direction = to_sector * lighting.moon.direction;
        lighting.up = lighting.up.transformed(to_sector);
        lighting
    }

    /// The light on or near the surface.
    fn lighting(&self, hit: &RayHit, except_ship: Option<usize>) -> Lighting {
        self.shadowed(self.daylight.at(&self.globe, &hit.point, &hit.up), hit, except_ship)
    }

    /// Filters the light of open ground through the sea, or past the clouds and whatever casts a shadow, and
    /// adds the ships' lamps.
    fn shadowed(
        &self,
        mut lighting: Lighting,
        hit: &RayHit,
        except_ship: Option<usize>,
    ) -> Lighting {
        /// Sunlit ground near by keeps a shadow from being black.
        const SHADOW_DARKNESS: f32 = 0.8;
        simd_dispatch!({
            let globe = &self.globe;
            if let Some(ocean) = self.ocean_around_eye() {
                ocean.filter_light(globe, hit, &mut lighting);
            }
            let natural_light = lighting.sun.y + lighting.ambient.y;
            if lighting.sun.x.any() && !globe.is_eye_underwater() {
                let mut shadow = match &self.terrain_shadows {
                    Some(shadows) => shadows.at(hit),
                    None => F32x16::ZERO,
                };
                for map in &self.shadow_maps {
                    shadow = shadow.at_least(map.at(&(hit.ray * globe.metres(hit.distance))));
                }
                let mut share = 1.0 - SHADOW_DARKNESS * shadow;
                if let Some(clouds) = &self.clouds {
                    share *= clouds.sun_transmittance(globe, hit);
                }
                lighting.sun = lighting.sun * share;
            }
            self.ship_lights.apply(globe, hit, except_ship, natural_light, &mut lighting);
            lighting
        })
    }

    #[inline(always)]
    fn ocean_around_eye(&self) -> Option<&Ocean> {
        self.ocean.as_ref().filter(|_| self.globe.is_eye_underwater())
    }
}
