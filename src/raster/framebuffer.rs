//! The framebuffer of linear light, and the tone mapping from light to display values.

use glam::{UVec2, Vec2, Vec3A, Vec4};
use wide::f32x4;

use super::{Bitmap, map_rows};
use crate::math::simd::{F32x16, LANES, Vec3x16, simd_dispatch};

/// Red, green and blue: either linear light, or gamma-encoded "tones" in `0..=1`.
pub(crate) type Rgb = Vec3A;

/// The start of the tone curve's shoulder. Brighter light is compressed towards white, and never
/// clips.
const SHOULDER: f32 = 0.6;

/// The fields of its [`Pixel`]s are kept in two planes, each in row-major order from the top left. A large picture does not fit in
/// the processor's cache, and most passes over it need only one plane.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Framebuffer {
    pub(crate) size: UVec2,
    /// The light, with the transmittance in W.
    pub(crate) radiances: Vec<Vec4>,
    pub(crate) inverse_distances: Vec<f32>,
    /// Tone mapping first doubles the light this many times.
    pub(crate) exposure_stops: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pixel {
    pub(crate) light: Rgb,
    /// The fraction of light from behind everything drawn, such as a star's, that reaches the eye.
    pub(crate) transmittance: f32,
    /// The reciprocal of the distance along the ray to the nearest surface, or 0 if there is none.
    pub(crate) inverse_distance: f32,
}

/// Some whole rows of a framebuffer.
pub(super) struct Band<'a> {
    pub(super) radiances: &'a mut [Vec4],
    pub(super) inverse_distances: &'a mut [f32],
}

/// The linear light of a colour written as `0xRRGGBB`.
///
/// Displays are assumed to have a gamma of 2, which is close to sRGB and takes one square root to
/// encode.
pub(crate) const fn rgb(hex: u32) -> Rgb {
    const fn channel(byte: u32) -> f32 {
        let tone = (byte & 0xff) as f32 / 255.0;
        tone * tone
    }
    Rgb::new(channel(hex >> 16), channel(hex >> 8), channel(hex))
}

/// The share of each channel in the perceived brightness.
pub(crate) const LUMA_WEIGHTS: Rgb = Rgb::new(0.3, 0.59, 0.11);

/// The perceived brightness of a colour.
#[inline]
pub(crate) fn luma(color: Rgb) -> f32 {
    color.dot(LUMA_WEIGHTS)
}

/// Gamma-encodes linear light as display tones. This uses one SIMD square root, where glam would
/// take three scalar ones.
#[inline(always)]
pub(crate) fn gamma_encode(light: Rgb) -> Rgb {
    Rgb::from_vec4(f32x4::from_array(light.extend(0.0).to_array()).sqrt().to_array().into())
}

impl Framebuffer {
    /// Gives every pixel this light, with nothing behind it.
    pub(crate) fn clear(&mut self, size: UVec2, light: Rgb) {
        let count = size.element_product() as usize;
        (self.size, self.radiances, self.inverse_distances) =
            (size, vec![light.extend(0.0); count], vec![0.0; count]);
    }

    /// The pixel that contains these coordinates, or the nearest pixel if they are outside.
    #[inline]
    pub(crate) fn pixel(&self, at: Vec2) -> Pixel {
        let at = at.as_uvec2().min(self.size - 1);
        self.nth_pixel((at.y * self.size.x + at.x) as usize)
    }

    #[inline(always)]
    fn nth_pixel(&self, index: usize) -> Pixel {
        Pixel::new(self.radiances[index], self.inverse_distances[index])
    }

    /// Lets `paint` change the light and the transmittance of the pixel with this index.
    #[inline(always)]
    pub(crate) fn paint(&mut self, index: usize, paint: impl FnOnce(&mut Pixel)) {
        let mut pixel = self.nth_pixel(index);
        paint(&mut pixel);
        self.radiances[index] = pixel.light.extend(pixel.transmittance);
    }

    /// Blends a colour from each lane over a run of pixels, which starts at `x` and `y` and stops at the end of the row.
    #[inline(always)]
    pub(crate) fn blend_run(&mut self, x: usize, y: usize, colors: Vec3x16, opacity: F32x16) {
        let (width, colors) = (self.size.x as usize, colors.to_array());
        let row = &mut self.radiances[y * width..][x..width];
        for (lane, radiance) in row.iter_mut().take(LANES).enumerate() {
            *radiance = radiance.lerp(colors[lane].extend(radiance.w), opacity.lane(lane));
        }
    }

    /// Calls `paint` for each pixel of an ellipse, with a weight that falls smoothly
    /// from 1 at the centre to 0 at the rim. `centre` and `radii` are in pixels.
    pub(crate) fn splat(&mut self, centre: Vec2, radii: Vec2, paint: impl Fn(&mut Pixel, f32)) {
        let (first, end) =
            ((centre - radii).as_uvec2(), (centre + radii + 1.0).as_uvec2().min(self.size));
        for y in first.y..end.y {
            let down = ((y as f32 + 0.5 - centre.y) / radii.y).powi(2);
            let half_width = radii.x * (1.0 - down).max(0.0).sqrt();
            let (left, right) =
                ((centre.x - half_width) as usize, (centre.x + half_width + 1.0) as usize);
            for x in left..right.min(end.x as usize) {
                let across = (x as i32 as f32 + 0.5 - centre.x) * (1.0 / radii.x);
                let falloff = 1.0 - across * across - down;
                if falloff > 0.0 {
                    self.paint((y * self.size.x) as usize + x, |pixel| {
                        paint(pixel, falloff * falloff)
                    });
                }
            }
        }
    }

    /// Replaces `bitmap` with the tone-mapped picture.
    pub(crate) fn tone_map_into(&self, bitmap: &mut Bitmap) {
        const JOB_PIXELS: usize = 4096;
        let (tones, gain) = (bitmap.overwrite(self.size), self.exposure_stops.exp2());
        let jobs = tones.chunks_mut(JOB_PIXELS).zip(self.radiances.chunks(JOB_PIXELS));
        map_rows(self.radiances.len(), jobs, |(tones, radiances)| {
            // As plain floats, several pixels fit in one register.
            let (tones, lights): (&mut [f32], &[f32]) =
                (bytemuck::cast_slice_mut(tones), bytemuck::cast_slice(radiances));
            simd_dispatch!({
                for (tone, light) in tones.iter_mut().zip(lights) {
                    *tone = tone_map(light * gain);
                }
            })
        });
    }
}

impl Pixel {
    #[inline(always)]
    fn new(radiance: Vec4, inverse_distance: f32) -> Self {
        Self { light: Rgb::from_vec4(radiance), transmittance: radiance.w, inverse_distance }
    }
}

#[cfg(test)]
impl Framebuffer {
    pub(crate) fn from_pixels(size: UVec2, pixels: impl Iterator<Item = Pixel>) -> Self {
        let (radiances, inverse_distances) = pixels
            .map(|pixel| (pixel.light.extend(pixel.transmittance), pixel.inverse_distance))
            .unzip();
        Self { size, radiances, inverse_distances, exposure_stops: 0.0 }
    }

    pub(crate) fn pixels(&self) -> impl Iterator<Item = Pixel> {
        (0..self.radiances.len()).map(|index| self.nth_pixel(index))
    }
}

#[cfg(test)]
impl Pixel {
    pub(crate) fn tone(&self) -> Rgb {
        self.light.map(tone_map)
    }
}

/// The display tone in `0..=1` of one channel of light, after tone mapping and gamma encoding.
#[inline(always)]
fn tone_map(light: f32) -> f32 {
    let (light, excess) = (light.max(0.0), (light - SHOULDER).max(0.0));
    let compressed = light - excess + excess / (excess * (1.0 / (1.0 - SHOULDER)) + 1.0);
    compressed.sqrt().min(1.0)
}
