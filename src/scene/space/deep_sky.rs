//! The nebulae and the other galaxies that show in a void, where no near star dazzles the eye.

use std::f64::consts::TAU;

use glam::{Mat3A, Vec3A};

use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::raster::{Rgb, rgb};
use crate::scene::View;
use crate::scene::cache::Cache;
use crate::scene::hue::from_hue;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::{Address, Octaves, RandomStream, SECTOR_SIZE, Sector};

/// The chance of a star in each of the sectors that the eye has lately been near.
pub(in crate::scene) type StarChances = Cache<Sector, f64, 16>;

pub(in crate::scene) struct DeepSky {
    brightness: f32,
    /// Where the eye is in the nebulae's noise. They slide past as it crosses many sectors.
    place: Vec3A,
    colors: [Rgb; 2],
    spirals: [Spiral; 5],
}

/// A far galaxy.
struct Spiral {
    /// A unit vector in the sector's axes.
    direction: Vec3A,
    /// Takes a ray to the galaxy's own plane, where its radius is 1.
    to_disc: Mat3A,
    /// The turns that an arm makes on its way out.
    winding: f32,
}

impl DeepSky {
    /// `None` outside a void.
    pub(in crate::scene) fn new(view: &View, chances: &mut StarChances) -> Option<Self> {
        const BRIGHTNESS_BY_STAR_CHANCE: Ramp = ramp(0.2, 0.02);
        /// The nebulae repeat after this many sectors along each axis, and the eye moves this far through their noise.
        const PERIOD_SECTORS: i64 = 256;
        const SWING: f32 = 6.0;
        const SPIRAL_RADII_RAD: std::ops::Range<f32> = 0.16..0.34;
        let (universe, sector, within) =
            (view.neighbourhood.universe(), view.neighbourhood.sector(), view.eye / SECTOR_SIZE);
        // The chance of a star is interpolated between the middles of the eight nearest sectors.
        let weight = |step: Sector| {
            (1.0 - (step.0.as_dvec3() + 0.5 - within).abs())
                .max(glam::DVec3::ZERO)
                .element_product()
        };
        let near = Sector::ORIGIN.cube(1).filter(|&step| weight(step) > 0.0);
        let mut chance_in =
            |sector| chances.get_or_insert_with(sector, || universe.star_chance(sector));
        let star_chance: f64 =
            near.map(|step| weight(step) * chance_in(sector.offset(step.0))).sum();
        let brightness = BRIGHTNESS_BY_STAR_CHANCE.at_scalar(star_chance as f32);
        if brightness == 0.0 {
            return None;
        }
        let turns = ((sector.0 % PERIOD_SECTORS).as_dvec3() + within) / PERIOD_SECTORS as f64;
        let place = turns.map(|turns| libm::sin(turns * TAU)).as_vec3a() * SWING;
        let mut rng = universe.rng(Address::star(Sector::ORIGIN), RandomStream::DeepSky);
        // Hues run from cyan through blue to red, which leaves out the greens.
        let hue = 0.66 + 0.14 * (rng.range32(0.0..6.0) + place.element_sum()).sin();
        let spirals = [(); 5].map(|()| {
            let direction = rng.direction().as_vec3a();
            let (across, radius) = (
                direction.cross(rng.direction().as_vec3a()).normalize(),
                rng.range32(SPIRAL_RADII_RAD),
            );
            let axes = Mat3A::from_cols(
                across,
                direction.cross(across) * rng.range32(1.1..2.4),
                Vec3A::ZERO,
            );
            Spiral {
                direction,
                to_disc: axes.transpose() * (1.0 / radius),
                winding: rng.range32(1.6..2.8),
            }
        });
        Some(Self {
            brightness,
            place,
            colors: [from_hue(hue, 0.3), from_hue(hue + 0.27, 0.4)],
            spirals,
        })
    }

    /// The light along rays in the sector's axes.
    pub(in crate::scene) fn shade(&self, ray: &Vec3x16, noise: &Octaves<4>) -> Vec3x16 {
        const SCALE: f32 = 0.55;
        const GAS_BY_NOISE: Ramp = ramp(-0.6, 0.95);
        const NEBULA_BRIGHTNESS: f32 = 0.36;
        simd_dispatch!({
            let point = *ray * SCALE + self.place;
            let coarse = noise.values(&point, F32x16::ZERO, &[0.75, 0.35]);
            let fine = noise.values(&(point * 2.3), F32x16::ZERO, &[0.5, 0.3, 0.22, 0.14]);
            let gas = GAS_BY_NOISE.at(coarse + 0.45 * fine).squared();
            let mut light = splat(self.colors[0])
                .lerp(self.colors[1], (coarse - fine).smoothstep(-0.1, 0.7))
                * (gas * NEBULA_BRIGHTNESS);
            for spiral in &self.spirals {
                light = light + spiral.shade(ray, fine);
            }
            light * self.brightness
        })
    }
}

impl Spiral {
    #[inline(always)]
    fn shade(&self, ray: &Vec3x16, clumps: F32x16) -> Vec3x16 {
        const CORE: Rgb = rgb(0xffe0b0);
        const ARMS: Rgb = rgb(0x7890d0);
        let Vec3x16 { x, y, .. } = ray.transformed(self.to_disc);
        let squared = (x * x + y * y).at_least(1e-6);
        let disc = (1.0 - squared).at_least(0.0).squared() * ray.dot(self.direction).step(0.0);
        if !disc.any() {
            return Vec3x16::default();
        }
        // This is cos(2θ - twist), expanded so that the angle θ itself is not needed.
        let twist = squared.sqrt().sqrt() * self.winding;
        let arm = ((x * x - y * y) * twist.wave() + 2.0 * x * y * (twist - 0.25).wave()) / squared;
        let arms = (0.12 + arm.smoothstep(-0.2, 1.0)) * (0.6 + 0.5 * clumps);
        (splat(ARMS) * arms + splat(CORE) * (0.9 / (1.0 + 70.0 * squared))) * disc
    }
}
