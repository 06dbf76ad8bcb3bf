//! A star near enough to have a disc or a glow.

use glam::Vec3A;

use super::Backdrop;
use crate::raster::{Rgb, Sphere};
use crate::scene::Eye;
use crate::scene::light::{Lighting, star_color};
use crate::scene::world::World;
use crate::universe::ease;

/// Angular radii between which a star's glow appears around its dot.
const GLOWING: std::ops::Range<f32> = 0.0025..0.012;

pub(in crate::scene) struct Sun {
    pub(in crate::scene) sphere: Sphere,
    direction: Vec3A,
    distance: f32,
    /// The chord of its angular radius, on the sphere of directions.
    size: f32,
    color: Rgb,
    presence: f32,
    /// Moves the granules.
    phase: f32,
}

impl Sun {
    pub(in crate::scene) fn in_sight(eye: &Eye) -> Vec<Self> {
        let suns = eye.locale.sites().iter().filter_map(|site| {
            let star = site.system.star()?;
            let sphere = Sphere::new(site.centre - eye.position, star.radius);
            let distance = sphere.centre.length();
            let sine = (sphere.radius / distance).min(1.0);
            (sine > GLOWING.start).then(|| Self {
                sphere,
                direction: sphere.centre / distance,
                distance,
                size: 2.0 * (sine.asin() / 2.0).sin(),
                color: star_color(star.radius),
                presence: ease(GLOWING.start, GLOWING.end, sine),
                phase: libm::sin(eye.time / 200.0) as f32 * 3.0,
            })
        });
        suns.collect()
    }

    /// The disc: white hot from afar, and a boiling surface with a darker limb from near.
    pub(in crate::scene) fn shade(
        &self,
        ray: Vec3A,
        distance: f32,
        footprint: f32,
        backdrop: &Backdrop,
    ) -> Rgb {
        const GRANULES: f32 = 2.2;
        let normal = (ray * distance - self.sphere.centre) / self.sphere.radius;
        let noise = backdrop
            .grain()
            .at(normal * GRANULES + self.phase, footprint / self.sphere.radius * GRANULES);
        let heat =
            (-normal.dot(ray)).max(0.0) * (1.0 + noise.blend(&[0.35, 0.4, 0.35, 0.3]).value());
        let near = (self.color * self.color * 1.1).lerp(self.color * 2.2 + 0.4, heat * heat);
        near.lerp(self.color * 9.0 + 3.0, ease(0.2, 0.04, self.size))
    }

    /// The glow around the disc, which is behind everything else.
    #[inline]
    pub(in crate::scene) fn corona(&self, ray: Vec3A) -> Rgb {
        /// Radians: even a far star's glow is this wide.
        const LEAST_WIDTH: f32 = 0.014;
        let width = LEAST_WIDTH + 0.3 * self.size / (1.0 + self.size);
        let beyond = (ray.distance(self.direction) - self.size).max(0.0) / width;
        let falloff = 1.0 / (1.0 + beyond * 0.55);
        let glow = falloff * falloff * falloff * ease(28.0, 6.0, beyond) * self.presence;
        (self.color * self.color).lerp(self.color, falloff) * (glow * 1.1)
    }

    /// The dazzle of looking at the sun through air, which outshines the sky in front of it.
    #[inline]
    pub(in crate::scene) fn glare(
        &self,
        ray: Vec3A,
        distance: f32,
        lighting: &Lighting,
        world: Option<&World>,
    ) -> Rgb {
        const WIDEST: f32 = 0.25;
        let beyond = ray.distance(self.direction) - self.size;
        let immersion = world.map_or(0.0, World::air_around_eye);
        if beyond > WIDEST || immersion == 0.0 || distance < self.distance / 2.0 {
            return Rgb::ZERO;
        }
        let halo = ease(WIDEST, -WIDEST, beyond);
        let dazzle = 5.0 * ease(0.014, -0.006, beyond) + 3.0 * halo * halo * halo;
        (lighting.sun.color + 0.05 * lighting.sun.color.x) * (dazzle * immersion * self.presence)
    }
}
