//! A star that is near enough to show a disc, a corona or glare.

use glam::Vec3A;

use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::raster::{Fragments, Rgb, Sphere};
use crate::scene::View;
use crate::scene::lighting::star_color;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::Octaves;

/// Angles here are measured as chords on the unit sphere of directions. Small chords equal radians.
pub(in crate::scene) struct Sun {
    pub(in crate::scene) sphere: Sphere,
    /// A unit vector from the eye, in the sector's axes.
    direction: Vec3A,
    angular_radius: f32,
    color: Rgb,
    /// The strength of the corona and the glare, which fade in around the dot of a far star.
    glow: f32,
    /// An offset into the noise, which makes the granules churn.
    granule_shift: f32,
}

impl Sun {
    pub(in crate::scene) fn in_sight(view: &View) -> Vec<Self> {
        /// This takes the sine of the star's angular radius.
        const GLOW_BY_SIZE: Ramp = ramp(0.0025, 0.012);
        const CHURN_S_PER_RAD: f64 = 200.0;
        const CHURN_CELLS: f32 = 3.0;
        let suns = view.neighbourhood.systems().iter().filter_map(|placed| {
            let star = placed.system.star()?;
            let sphere = Sphere::new(placed.centre - view.eye, star.radius);
            let distance = sphere.centre.length();
            let sine = (sphere.radius / distance).min(1.0);
            (sine > GLOW_BY_SIZE.zero_at).then(|| Self {
                sphere,
                direction: sphere.centre / distance,
                angular_radius: 2.0 * (sine.asin() / 2.0).sin(),
                color: star_color(star.radius),
                glow: GLOW_BY_SIZE.at_scalar(sine),
                granule_shift: libm::sin(view.time / CHURN_S_PER_RAD) as f32 * CHURN_CELLS,
            })
        });
        suns.collect()
    }

    /// Shades the disc. It is white hot from afar, and has granules and a darker limb from near by.
    pub(in crate::scene) fn shade(
        &self,
        fragments: &Fragments,
        pixel_angle: f32,
        noise: &Octaves<4>,
    ) -> Vec3x16 {
        const CELLS_PER_RADIUS: f32 = 2.2;
        const OCTAVE_WEIGHTS: [f32; 4] = [0.35, 0.4, 0.35, 0.3];
        const DAZZLE_BY_SIZE: Ramp = ramp(0.2, 0.04);
        simd_dispatch!({
            let limb_color = self.color * self.color * 1.1;
            let centre_color = self.color * 2.2 + 0.4;
            let dazzling_color = self.color * 9.0 + 3.0;

            let normal = (fragments.ray * fragments.distance - self.sphere.centre)
                * (1.0 / self.sphere.radius);
            let footprint =
                fragments.distance * (pixel_angle * CELLS_PER_RADIUS / self.sphere.radius);
            let in_noise = normal * CELLS_PER_RADIUS + self.granule_shift;
            let granules = noise.values(&in_noise, footprint, &OCTAVE_WEIGHTS);
            let heat = (-normal.dot(fragments.ray)).at_least(0.0) * (1.0 + granules);
            splat(limb_color)
                .lerp(centre_color, heat.squared())
                .lerp(dazzling_color, DAZZLE_BY_SIZE.at_scalar(self.angular_radius))
        })
    }

    /// Adds the glow around the disc, which is behind everything else.
    #[inline(always)]
    pub(in crate::scene) fn add_corona(&self, ray: &Vec3x16, light: &mut Vec3x16) {
        /// The corona's width is a fixed angle, plus a share of the disc's radius.
        const MIN_WIDTH: f32 = 0.014;
        const WIDTH_PER_RADIUS: f32 = 0.3;
        const FALLOFF_PER_WIDTH: f32 = 0.55;
        const CUTOFF_BY_WIDTHS: Ramp = ramp(24.0, 5.0);
        const BRIGHTNESS: f32 = 1.1;
        let width =
            MIN_WIDTH + WIDTH_PER_RADIUS * self.angular_radius / (1.0 + self.angular_radius);
        let extent = self.angular_radius + CUTOFF_BY_WIDTHS.zero_at * width;
        if !(extent * extent - (*ray - self.direction).length_squared()).any() {
            return;
        }
        let widths = self.angle_past_limb(ray).at_least(0.0) * (1.0 / width);
        let falloff = 1.0 / (1.0 + widths * FALLOFF_PER_WIDTH);
        let glow =
            falloff.squared() * falloff * CUTOFF_BY_WIDTHS.at(widths) * (self.glow * BRIGHTNESS);
        *light = *light + splat(self.color * self.color).lerp(self.color, falloff) * glow;
    }

    /// The glare of the sun seen through air, as a multiple of the sunlight at the eye.
    #[inline(always)]
    pub(in crate::scene) fn glare(&self, ray: &Vec3x16) -> F32x16 {
        const CORE_BY_ANGLE: Ramp = ramp(0.014, -0.006);
        const CORE_BRIGHTNESS: f32 = 5.0;
        const HALO_BY_ANGLE: Ramp = ramp(0.25, -0.25);
        const HALO_BRIGHTNESS: f32 = 3.0;
        let angle = self.angle_past_limb(ray);
        let halo = HALO_BY_ANGLE.at(angle);
        (CORE_BRIGHTNESS * CORE_BY_ANGLE.at(angle) + HALO_BRIGHTNESS * halo.squared() * halo)
            * self.glow
    }

    #[inline(always)]
    fn angle_past_limb(&self, ray: &Vec3x16) -> F32x16 {
        (*ray - self.direction).length() - self.angular_radius
    }
}
