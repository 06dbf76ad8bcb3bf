//! A star near enough to have a disc or a glow.

use glam::Vec3A;

use crate::curve::ease;
use crate::lanes::{Wide, Wide3, splat, widest};
use crate::raster::{Fragments, Rgb, Sphere};
use crate::scene::Eye;
use crate::scene::light::star_color;
use crate::universe::Octaves;

/// Angular radii between which a star's glow appears around its dot.
const GLOWING: std::ops::Range<f32> = 0.0025..0.012;

pub(in crate::scene) struct Sun {
    pub(in crate::scene) sphere: Sphere,
    direction: Vec3A,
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
        fragments: &Fragments,
        pixel_angle: f32,
        grain: &Octaves<4>,
    ) -> Wide3 {
        /// Cells of the noise to a radius, and the weights of its octaves.
        const GRANULES: f32 = 2.2;
        const BOILING: [f32; 4] = [0.35, 0.4, 0.35, 0.3];
        widest!({
            let normal = (fragments.ray * fragments.distance - self.sphere.centre)
                * (1.0 / self.sphere.radius);
            let footprint = fragments.distance * (pixel_angle * GRANULES / self.sphere.radius);
            let granules =
                grain.blend(&(normal * GRANULES + self.phase), footprint, &BOILING).value;
            let heat = (-normal.dot(fragments.ray)).at_least(0.0) * (1.0 + granules);
            let near =
                splat(self.color * self.color * 1.1).lerp(self.color * 2.2 + 0.4, heat.squared());
            near.lerp(self.color * 9.0 + 3.0, ease(0.2, 0.04, self.size))
        })
    }

    /// Adds the glow around the disc, which is behind everything else.
    #[inline(always)]
    pub(in crate::scene) fn add_corona(&self, ray: &Wide3, light: &mut Wide3) {
        /// Radians: even a far star's glow is this wide. And the widths at which it ends.
        const LEAST_WIDTH: f32 = 0.014;
        const EXTENT: f32 = 24.0;
        let width = LEAST_WIDTH + 0.3 * self.size / (1.0 + self.size);
        let reach = self.size + EXTENT * width;
        if !(reach * reach - (*ray - self.direction).length_squared()).anywhere() {
            return;
        }
        let beyond = self.beyond_limb(ray).at_least(0.0) * (1.0 / width);
        let falloff = 1.0 / (1.0 + beyond * 0.55);
        let glow = falloff.squared() * falloff * beyond.ease(EXTENT, 5.0) * (self.presence * 1.1);
        *light = *light + splat(self.color * self.color).lerp(self.color, falloff) * glow;
    }

    /// The dazzle of looking at the sun through air, as a multiple of the light that it gives.
    #[inline(always)]
    pub(in crate::scene) fn glare(&self, ray: &Wide3) -> Wide {
        /// Radians.
        const WIDEST: f32 = 0.25;
        let beyond = self.beyond_limb(ray);
        let halo = beyond.ease(WIDEST, -WIDEST);
        (5.0 * beyond.ease(0.014, -0.006) + 3.0 * halo.squared() * halo) * self.presence
    }

    #[inline(always)]
    fn beyond_limb(&self, ray: &Wide3) -> Wide {
        (*ray - self.direction).length() - self.size
    }
}
