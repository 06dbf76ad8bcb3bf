//! The faint band of the galaxy, which is a fixed background at infinite distance.

use glam::{Vec2, Vec3A};

use crate::math::simd::{F32x16, Vec3x16};
use crate::raster::{Rgb, rgb};
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::{Address, Octaves, RandomStream, Sector, Universe};

/// The number of texels along each side of the octahedral environment map.
const SIDE: usize = 80;

/// The sine of the galactic latitude beyond which the sky is black.
const MAX_LATITUDE: f32 = 0.44;

pub(in crate::scene) struct Galaxy {
    map: Vec<Rgb>,
    /// The unit normal of the galactic plane, in the sector's axes.
    pole: Vec3A,
    noise: Octaves<4>,
}

impl Galaxy {
    pub(in crate::scene) fn new(universe: &Universe) -> Self {
        const MAX_TILT_RAD: f64 = 1.5;
        const FREQUENCIES: [f32; 4] = [1.6, 3.5, 7.7, 17.0];
        let mut rng = universe.rng(Address::star(Sector::ORIGIN), RandomStream::Backdrop);
        let to_galactic = rng.tilt(MAX_TILT_RAD).as_quat();
        let noise = Octaves::new(FREQUENCIES, &mut rng);
        let texel = |index: usize| {
            let uv = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / (SIDE - 1) as f32;
            band_light(to_galactic * octahedral_decode(uv * 2.0 - 1.0), &noise)
        };
        Self {
            map: (0..SIDE * SIDE).map(texel).collect(),
            pole: to_galactic.inverse() * Vec3A::Y,
            noise,
        }
    }

    /// The light along rays in the sector's axes, filtered bilinearly from the map.
    #[inline(always)]
    pub(in crate::scene) fn shade(&self, ray: &Vec3x16) -> Vec3x16 {
        if !(MAX_LATITUDE - ray.dot(self.pole).abs()).any() {
            return Vec3x16::default();
        }
        let [x, y] = octahedral_encode(ray);
        let x = (x * 0.5 + 0.5).clamp(0.0, 1.0) * (SIDE as f32 - 1.001);
        let y = (y * 0.5 + 0.5).clamp(0.0, 1.0) * (SIDE as f32 - 1.001);
        let (corners, across, down) =
            (y.floor() * SIDE as f32 + x.floor(), (x - x.floor()).0, (y - y.floor()).0);
        Vec3x16::gather(|lane| {
            let texels = &self.map[corners.lane(lane) as i32 as usize..][..SIDE + 2];
            let row = |first: usize| texels[first].lerp(texels[first + 1], across[lane]);
            row(0).lerp(row(SIDE), down[lane])
        })
    }

    /// The noise that the band is made of, which also textures whatever has no noise of its own.
    pub(in crate::scene) fn noise(&self) -> &Octaves<4> {
        &self.noise
    }
}

/// The galaxy's light in a direction in galactic axes, which have the pole along Y and the core
/// along X.
fn band_light(ray: Vec3A, noise: &Octaves<4>) -> Rgb {
    const ARM_COLOR: Rgb = rgb(0x141a2e);
    const CORE_COLOR: Rgb = rgb(0x2a2028);
    const CORE_BY_COSINE: Ramp = ramp(0.2, 1.0);
    const NOISE_SCALE: f32 = 1.2;
    /// How far the middle of the band strays from the plane. This and the two ramps are in sines of
    /// latitude.
    const WARP: f32 = 0.08;
    const BAND: Ramp = ramp(MAX_LATITUDE - WARP, 0.0);
    const DUST_LANE: Ramp = ramp(0.1, 0.02);
    const DUST_OPACITY: f32 = 0.7;
    if ray.y.abs() > MAX_LATITUDE {
        return Rgb::ZERO;
    }
    let [coarse, medium, fine] = [&[1.0][..], &[0.0, 1.0], &[0.0, 0.0, 1.0]]
        .map(|weights| noise.value(ray * NOISE_SCALE, weights));
    let band = BAND.at_scalar((ray.y + WARP * coarse).abs());
    let dust = DUST_LANE.at_scalar((ray.y + 0.07 * medium + 0.04 * fine).abs());
    let clumps = (0.8 + 0.5 * medium + 0.3 * fine).max(0.0);
    let brightness = band * band * clumps * (1.0 - DUST_OPACITY * dust);
    ARM_COLOR.lerp(CORE_COLOR, CORE_BY_COSINE.at_scalar(ray.x)) * brightness
}

/// Maps a direction onto the square `-1..1`. Positive Z falls inside the diamond, and negative Z
/// outside.
#[inline(always)]
fn octahedral_encode(ray: &Vec3x16) -> [F32x16; 2] {
    let scale = 1.0 / (ray.x.abs() + ray.y.abs() + ray.z.abs());
    let (x, y, lower) = (ray.x * scale, ray.y * scale, (-ray.z).step(0.0));
    [x + ((1.0 - y.abs()).copysign(x) - x) * lower, y + ((1.0 - x.abs()).copysign(y) - y) * lower]
}

/// The inverse of [`octahedral_encode`].
fn octahedral_decode(uv: Vec2) -> Vec3A {
    let z = 1.0 - uv.abs().element_sum();
    let mirrored = (1.0 - Vec2::new(uv.y, uv.x).abs()).copysign(uv);
    Vec3A::from(if z >= 0.0 { uv } else { mirrored }.extend(z)).normalize()
}
