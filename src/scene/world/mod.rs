//! A planet or moon, from a dot in the sky to the sea bed.
//!
//! A world is shaded by direction from its centre, whether a sphere or a terrain chunk covered the
//! pixel, so the continent seen from orbit is the one landed on. Within this module lengths are in
//! the world's radii and vectors are in its own turning axes, with the pole along Y.

mod air;
mod bands;
mod caustics;
mod chunks;
mod clouds;
mod daylight;
mod land;
mod palette;
mod rings;
mod sea;

use std::sync::Arc;

use glam::{DVec3, Mat3A, Vec3A};

use super::Eye;
use super::cache::Cache;
use super::light::Sunlight;
use crate::curve::ease;
use crate::lanes::{Wide, Wide3, widest};
use crate::raster::{Coverage, Seen, Sphere, Tag};
use crate::universe::{Address, Body, Fix, Kind, MAX_RELIEF, Wonder};
use air::Air;
use chunks::Chunks;
pub(super) use palette::Palette;

/// A world that spans less of a pixel than this is left to be a dot.
const SMALLEST: f32 = 0.15;

/// Heights in radii between which the mountains rise out of the sphere.
const RISING: std::ops::Range<f32> = 0.2..0.38;

/// What is kept of worlds between frames.
#[derive(Default)]
pub(super) struct Worlds {
    palettes: Cache<Address, Arc<Palette>, 32>,
    chunks: Chunks,
}

/// A world in one frame.
pub(super) struct World<'a> {
    pub(super) body: &'a Body,
    pub(super) palette: Arc<Palette>,
    /// Whether its reefs glow.
    pub(super) is_luminous: bool,
    /// From the sector's axes into the world's.
    pub(super) to_local: Mat3A,
    pub(super) eye: Vec3A,
    /// Seconds.
    pub(super) time: f64,
    /// At sea level, in metres from the eye and the sector's axes.
    sphere: Sphere,
    /// One metre, in radii.
    metre: f32,
    pixel_angle: f32,
    /// From the ship's view space into the world's axes.
    ship: Mat3A,
    sun: Sunlight,
    /// The centre and radius of each body that may eclipse it.
    eclipsers: Vec<(Vec3A, f32)>,
    air: Option<Air>,
    /// Turns the world's axes into those of its drifting clouds.
    wind: Mat3A,
    /// A ray at less than this cosine from the centre misses its air and rings.
    veil_cosine: f32,
    inward: Vec3A,
}

impl Worlds {
    /// The worlds that are more than a dot, the nearest last.
    pub(super) fn in_sight<'a>(&mut self, eye: &Eye<'a>) -> Vec<World<'a>> {
        let mut worlds = Vec::new();
        for site in eye.locale.sites_around(eye.position) {
            let all: Vec<Fix> =
                site.locate_all(eye.time).filter(|fix| fix.body.kind != Kind::Star).collect();
            for fix in &all {
                if fix.body.radius as f32
                    > SMALLEST * eye.camera.pixel_angle() * eye.to(fix.position).length()
                {
                    let make = || Arc::new(Palette::generate(eye.locale.universe(), fix.body));
                    worlds.push(World::new(
                        eye,
                        fix,
                        self.palettes.get_or(fix.body.address, make),
                        &all,
                    ));
                }
            }
        }
        let metres_up = |world: &World| world.height() / world.metre;
        worlds.sort_by(|a, b| metres_up(b).total_cmp(&metres_up(a)));
        worlds
    }

    /// Draws the world as a sphere, and from near by as terrain over a sphere of sea.
    pub(super) fn draw(&mut self, world: &World, coverage: &mut Coverage, tag: Tag) {
        let relief = world.relief();
        match &world.body.terrain {
            Some(terrain) if relief > 0.0 => {
                self.chunks.draw(world, terrain, relief, coverage, tag);
                if world.body.kind.has_sea() {
                    coverage.sphere(&world.sphere, tag);
                }
            }
            _ => coverage.sphere(&world.sphere, tag),
        }
    }
}

impl<'a> World<'a> {
    fn new(eye: &Eye, fix: &Fix<'a>, palette: Arc<Palette>, neighbours: &[Fix]) -> Self {
        let body = fix.body;
        let rotation = body.rotation(eye.time).inverse();
        let localise = |point: DVec3| (rotation * (point - fix.position) / body.radius).as_vec3a();
        let to_local = Mat3A::from_quat(rotation.as_quat());
        let viewer = localise(eye.position);
        let sun = Sunlight::at(eye.locale, fix.position);
        let sun = Sunlight { direction: to_local * sun.direction, ..sun };

        let others = neighbours.iter().filter(|other| other.body.address != body.address);
        let balls = others
            .map(|other| (localise(other.position), (other.body.radius / body.radius) as f32));
        let air_top = if body.pressure.is_some() { body.air_top() } else { 0.0 };
        let veil = (body.rings.map_or(air_top, |rings| rings.outer) / body.radius) as f32
            / viewer.length();
        let wonder = eye.locale.site(body.address.sector).and_then(|site| site.system.wonder);
        Self {
            body,
            is_luminous: wonder == Some(Wonder::GlowingReef(body.address)),
            to_local,
            eye: viewer,
            time: eye.time,
            sphere: Sphere::new(fix.position - eye.position, body.radius),
            metre: 1.0 / body.radius as f32,
            pixel_angle: eye.camera.pixel_angle(),
            ship: to_local * eye.camera.world(),
            sun,
            eclipsers: balls.filter(|&ball| daylight::may_eclipse(ball, &sun)).collect(),
            air: Air::new(body, viewer.length()),
            wind: clouds::wind(eye.time),
            veil_cosine: if veil < 1.0 { (1.0 - veil * veil).sqrt() } else { -2.0 },
            inward: eye.to(fix.position).normalize_or_zero(),
            palette,
        }
    }

    /// The eye's height above sea level, in radii.
    pub(super) fn height(&self) -> f32 {
        self.eye.length() - 1.0
    }

    /// The share of their height at which its mountains are drawn.
    pub(super) fn relief(&self) -> f32 {
        ease(RISING.end, RISING.start, self.height())
    }

    pub(super) fn is_underwater(&self) -> bool {
        self.body.kind.has_sea() && self.sphere.holds_eye()
    }

    /// Whether any ground is within `metres` of the eye.
    pub(super) fn may_be_within(&self, metres: f32) -> bool {
        self.height() < MAX_RELIEF + metres * self.metre
    }

    /// How much the eye is under an open sky: 0 in space or under the sea, 1 on the ground.
    pub(super) fn air_around_eye(&self) -> f32 {
        self.air.as_ref().filter(|_| !self.is_underwater()).map_or(0.0, |air| air.immersion)
    }

    /// The light from the surface, `distance` metres along rays in the sector's axes.
    pub(super) fn shade(&self, ray: &Wide3, distance: Wide) -> Wide3 {
        widest!({
            let spot = self.spot(ray, distance);
            match &self.body.terrain {
                None => self.cloud_deck(&spot),
                Some(terrain) if self.is_underwater() => self.under_the_sea(terrain, &spot),
                Some(terrain) => self.land_or_sea(terrain, &spot),
            }
        })
    }

    /// Lays on whatever of the world lies in the first `distance` metres of rays: sea, air, rings.
    pub(super) fn veil(&self, seen: &mut Seen, ray: &Wide3, distance: Wide) {
        widest!({
            if !(ray.dot(self.inward) - self.veil_cosine).anywhere() {
                return;
            }
            let (ray, distance) = (ray.turned(self.to_local), distance * self.metre);
            if self.is_underwater() {
                return self.veil_with_water(seen, &ray, distance);
            }
            let ring = self.ring_crossing(&ray, distance);
            if let Some(ring) = &ring {
                seen.cover(ring.light, ring.opacity * ring.is_behind);
            }
            if let Some(air) = &self.air {
                self.veil_with_air(air, seen, &ray, distance);
            }
            if let Some(ring) = &ring {
                seen.cover(ring.light, ring.opacity * (1.0 - ring.is_behind));
            }
        })
    }

    #[inline(always)]
    fn spot(&self, ray: &Wide3, distance: Wide) -> Spot {
        let (ray, distance) = (ray.turned(self.to_local), distance * self.metre);
        let point = ray * distance + self.eye;
        let up = point.normalize();
        Spot { ray, distance, point, up, footprint: self.footprint(distance, ray.dot(up).abs()) }
    }

    /// The size of a pixel on a surface that it meets at this sine.
    #[inline(always)]
    fn footprint(&self, distance: Wide, slant: Wide) -> Wide {
        /// A slanting pixel covers a long strip. Blurring by all of it would smear the ground.
        const MOST_SLANT: f32 = 0.15;
        distance * self.pixel_angle / slant.at_least(MOST_SLANT).sqrt()
    }
}

/// Where a ray meets the surface, in each lane.
struct Spot {
    ray: Wide3,
    distance: Wide,
    point: Wide3,
    up: Wide3,
    /// The size of a pixel there.
    footprint: Wide,
}
