//! The picture, in linear light, and its way to the display's tones.

use glam::{UVec2, Vec2, Vec3A};
use wide::f32x4;

use super::{Mark, Overlay};

/// Red, green and blue.
pub(crate) type Rgb = Vec3A;

/// Light above this is compressed, so that it nears white and never clips.
const SHOULDER: f32 = 0.6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Framebuffer {
    pub(crate) size: UVec2,
    /// Row by row from the top left.
    pub(crate) pixels: Vec<Pixel>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pixel {
    pub(crate) light: Rgb,
    /// The share of the light from behind everything, such as a star's, that reaches the eye.
    pub(crate) clarity: f32,
    /// One over the distance to the nearest surface, or 0 if there is none.
    pub(crate) nearness: f32,
}

/// The linear light of a colour written as `0xRRGGBB`.
///
/// Displays are taken to have a gamma of 2: near sRGB's, and one instruction to undo.
pub(crate) const fn rgb(hex: u32) -> Rgb {
    const fn channel(byte: u32) -> f32 {
        let tone = (byte & 0xff) as f32 / 255.0;
        tone * tone
    }
    Rgb::new(channel(hex >> 16), channel(hex >> 8), channel(hex))
}

/// How bright a colour looks.
#[inline]
pub(crate) fn luma(color: Rgb) -> f32 {
    color.dot(Rgb::new(0.3, 0.59, 0.11))
}

/// The tones that a display must be given to show this light. glam would take the roots one by one.
#[inline(always)]
pub(crate) fn tones(light: Rgb) -> Rgb {
    Rgb::from_vec4(f32x4::from_array(light.extend(0.0).to_array()).sqrt().to_array().into())
}

impl Framebuffer {
    /// The pixel that holds these coordinates, or the nearest one.
    pub(crate) fn pixel(&self, at: Vec2) -> &Pixel {
        let at = at.as_uvec2().min(self.size - 1);
        &self.pixels[(at.y * self.size.x + at.x) as usize]
    }

    /// Paints the pixels of an ellipse, each with its thickness there, which fades from 1 to nothing.
    pub(crate) fn blot(&mut self, centre: Vec2, reach: Vec2, paint: impl Fn(&mut Pixel, f32)) {
        let (first, end) =
            ((centre - reach).as_uvec2(), (centre + reach + 1.0).as_uvec2().min(self.size));
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let offset = (Vec2::new(x as f32, y as f32) + 0.5 - centre) / reach;
            let depth = (1.0 - offset.length_squared()).max(0.0);
            paint(&mut self.pixels[(y * self.size.x + x) as usize], depth * depth);
        }
    }

    /// A copy with the overlay's points added to the pixels under them.
    pub(crate) fn with_overlay(&self, overlay: &Overlay) -> Self {
        let mut frame = self.clone();
        for &(dot, Mark::Glow(light) | Mark::Ink(light)) in overlay.dots() {
            let at = (2 * dot + 1) * self.size / (2 * overlay.size());
            frame.pixels[(at.y * self.size.x + at.x) as usize].light += light / 2.0;
        }
        frame
    }

    /// Three bytes a pixel, as a display shows them.
    pub(crate) fn to_rgb8(&self) -> Vec<u8> {
        let bytes = |pixel: &Pixel| (pixel.tone() * 255.0 + 0.5).to_array().map(|tone| tone as u8);
        self.pixels.iter().flat_map(bytes).collect()
    }
}

impl Pixel {
    /// The display's tones, in `0..=1`.
    #[inline]
    pub(crate) fn tone(&self) -> Rgb {
        let light = self.light.max(Rgb::ZERO);
        let excess = (light - SHOULDER).max(Rgb::ZERO);
        tones(light - excess + excess / (excess * (1.0 / (1.0 - SHOULDER)) + 1.0))
    }
}
