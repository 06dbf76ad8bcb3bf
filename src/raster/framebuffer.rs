//! The framebuffer of linear light, and the tone mapping from light to display values.

use glam::{UVec2, Vec2, Vec3A};
use wide::f32x4;

use super::{Bitmap, map_rows};
use crate::math::simd::{F32x16, simd_dispatch};

/// Red, green and blue: either linear light, or gamma-encoded "tones" in `0..=1`.
pub(crate) type Rgb = Vec3A;

/// The start of the tone curve's shoulder. Brighter light is compressed towards white, and never
/// clips.
const SHOULDER: f32 = 0.6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Framebuffer {
    pub(crate) size: UVec2,
    /// The pixels in row-major order, from the top left.
    pub(crate) pixels: Vec<Pixel>,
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
    /// The pixel that contains these coordinates, or the nearest pixel if they are outside.
    pub(crate) fn pixel(&self, at: Vec2) -> &Pixel {
        let at = at.as_uvec2().min(self.size - 1);
        &self.pixels[(at.y * self.size.x + at.x) as usize]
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
            let row = &mut self.pixels[(y * self.size.x) as usize..][..right.min(end.x as usize)];
            for (x, pixel) in
                (left.min(row.len()) as i32..).zip(row.get_mut(left..).unwrap_or_default())
            {
                let across = (x as f32 + 0.5 - centre.x) * (1.0 / radii.x);
                let falloff = 1.0 - across * across - down;
                if falloff > 0.0 {
                    paint(pixel, falloff * falloff);
                }
            }
        }
    }

    /// Replaces `bitmap` with the tone-mapped picture.
    pub(crate) fn tone_map_into(&self, bitmap: &mut Bitmap) {
        const JOB_PIXELS: usize = 4096;
        let (tones, gain) = (bitmap.overwrite(self.size), self.exposure_stops.exp2());
        let jobs = tones.chunks_mut(JOB_PIXELS).zip(self.pixels.chunks(JOB_PIXELS));
        map_rows(self.pixels.len(), jobs, |(tones, pixels)| {
            simd_dispatch!({
                let ((tones, last_tones), (pixels, last_pixels)) =
                    (tones.as_chunks_mut(), pixels.as_chunks());
                for (tones, [a, b, c, d]) in tones.iter_mut().zip(pixels) {
                    *tones = tone_map([a.light, b.light, c.light, d.light], gain);
                }
                for (tone, pixel) in last_tones.iter_mut().zip(last_pixels) {
                    [*tone, ..] = tone_map([pixel.light; 4], gain);
                }
            })
        });
    }
}

#[cfg(test)]
impl Pixel {
    pub(crate) fn tone(&self) -> Rgb {
        tone_map([self.light; 4], 1.0)[0]
    }
}

/// The display tones in `0..=1` of four pixels, after tone mapping and gamma encoding.
#[inline(always)]
fn tone_map(lights: [Rgb; 4], gain: f32) -> [Rgb; 4] {
    let light = F32x16(bytemuck::cast(lights)).at_least(0.0) * gain;
    let excess = (light - SHOULDER).at_least(0.0);
    let compressed = light - excess + excess / (excess * (1.0 / (1.0 - SHOULDER)) + 1.0);
    bytemuck::cast(compressed.sqrt().at_most(1.0).0)
}
