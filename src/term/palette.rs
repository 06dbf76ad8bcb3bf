//! Terminal colour palettes, and the search for the palette entry that is nearest to a tone.

use wide::{f32x4, i32x4};

use super::Color;
use crate::raster::{Rgb, luma};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum ColorDepth {
    None,
    #[value(name = "16")]
    Basic,
    #[value(name = "256")]
    Extended,
    #[value(name = "truecolor", alias = "truecolour")]
    True,
}

/// A terminal colour, with the tone that it is displayed as.
#[derive(Clone, Copy, Debug)]
pub(super) struct Swatch {
    pub(super) color: Color,
    pub(super) tone: Rgb,
}

/// The channel levels of the 6x6x6 colour cube. The gap between the first two is so wide that
/// searches try the grey ramp as well.
const CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
const FIRST_CUBE_INDEX: u8 = 16;
const FIRST_GREY_INDEX: u8 = 232;

/// The 16 ANSI colours. Themes change them, so these are a compromise between xterm's values and
/// other common defaults.
const ANSI_COLORS: [u32; 16] = [
    0x000000, 0xc41010, 0x10b810, 0xc8b410, 0x1030dc, 0xc018c4, 0x10b8c4, 0xd8d8d8, //
    0x747474, 0xf83030, 0x30f830, 0xfcfc30, 0x5474fc, 0xf840fc, 0x30fcfc, 0xffffff,
];

/// The 256-colour palette: the 16 ANSI colours, the cube, and greys from 8 to 238 in steps of 10.
static PALETTE_256: [[u8; 3]; 256] = {
    let (mut table, mut index) = ([[0; 3]; 256], 0);
    while index < 256 {
        table[index] = match (
            index.checked_sub(FIRST_CUBE_INDEX as usize),
            index.checked_sub(FIRST_GREY_INDEX as usize),
        ) {
            (_, Some(grey)) => [8 + 10 * grey as u8; 3],
            (Some(cell), _) => {
                [CUBE_LEVELS[cell / 36], CUBE_LEVELS[cell / 6 % 6], CUBE_LEVELS[cell % 6]]
            }
            _ => [
                (ANSI_COLORS[index] >> 16) as u8,
                (ANSI_COLORS[index] >> 8) as u8,
                ANSI_COLORS[index] as u8,
            ],
        };
        index += 1;
    }
    table
};

impl ColorDepth {
    /// The nearest terminal colour to an 8-bit RGB colour.
    pub(crate) fn color(self, bytes: [u8; 3]) -> Color {
        self.nearest(Rgb::from_array(bytes.map(f32::from)) / 255.0).color
    }

    #[inline(always)]
    pub(super) fn nearest(self, tone: Rgb) -> Swatch {
        let tone = tone.max(Rgb::ZERO).min(Rgb::ONE);
        match self {
            Self::True => {
                let levels = f32x4::from_array((tone * 255.0).extend(0.0).to_array())
                    .fast_round_int()
                    .to_array();
                let bytes = [0, 1, 2].map(|channel| levels[channel] as u8);
                Swatch { color: Color::Rgb(bytes), tone }
            }
            Self::Extended => nearest_extended(tone),
            Self::Basic => nearest_basic(tone),
            Self::None => Swatch { color: Color::Default, tone },
        }
    }

    /// The palette entries that are worth mixing to approximate a tone.
    pub(super) fn mix_candidates(self, tone: Rgb) -> Vec<Swatch> {
        if self == Self::Basic {
            return ansi_swatches().collect();
        }
        let below = tone.to_array().map(|channel| {
            CUBE_LEVELS[1..5].iter().filter(|&&level| f32::from(level) <= channel * 255.0).count()
        });
        let corners =
            (0..8).map(|corner| cube([0, 1, 2].map(|axis| below[axis] + (corner >> axis & 1))));
        let greys = [0.0, -0.04, -0.08, -0.16].map(|darker| grey(luma(tone) + darker));
        corners.chain(greys).collect()
    }
}

impl Color {
    /// The tone that this colour is displayed as. The terminal's default colour is assumed to be
    /// `default_tone`.
    #[inline(always)]
    pub(super) fn tone(self, default_tone: Rgb) -> Rgb {
        let [red, green, blue] = match self {
            Self::Default => return default_tone,
            Self::Rgb(levels) => levels,
            Self::Indexed(index) => PALETTE_256[usize::from(index)],
        };
        let levels = i32x4::from_array([red, green, blue, 0].map(i32::from)).round_float();
        Rgb::from_vec4(levels.to_array().into()) * (1.0 / 255.0)
    }
}

/// The squared perceptual distance between two tones. An error of hue is more noticeable than an
/// error of brightness, so it has a term of its own.
#[inline]
pub(super) fn perceptual_distance(a: Rgb, b: Rgb) -> f32 {
    const CHROMA_WEIGHT: f32 = 0.7;
    let brightness = luma(a - b);
    brightness * brightness + CHROMA_WEIGHT * (a - b - brightness).length_squared()
}

fn ansi_swatches() -> impl Iterator<Item = Swatch> {
    (0..FIRST_CUBE_INDEX).map(indexed)
}

fn nearest_basic(tone: Rgb) -> Swatch {
    let nearer = |a: &Swatch, b: &Swatch| {
        perceptual_distance(a.tone, tone).total_cmp(&perceptual_distance(b.tone, tone))
    };
    ansi_swatches().min_by(nearer).expect("the basic palette is not empty")
}

#[inline(always)]
fn nearest_extended(tone: Rgb) -> Swatch {
    let [dark, first, second] = [0, 1, 2].map(|level| f32::from(CUBE_LEVELS[level]));
    // All the levels but the first are evenly spaced.
    let levels = f32x4::from_array((tone * 255.0).extend(0.0).to_array());
    let steps = ((levels - first) * (1.0 / (second - first)) + 1.0).fast_max(f32x4::ONE)
        & levels.simd_gt(f32x4::splat(dark.midpoint(first)));
    let [red, green, blue, _] = steps.fast_round_int().to_array();
    let pair = [cube([red, green, blue].map(|step| step as usize)), grey(luma(tone))];
    pair[usize::from(
        perceptual_distance(pair[1].tone, tone) < perceptual_distance(pair[0].tone, tone),
    )]
}

#[inline(always)]
fn cube([red, green, blue]: [usize; 3]) -> Swatch {
    indexed(FIRST_CUBE_INDEX + (36 * red + 6 * green + blue) as u8)
}

/// The entry of the 24-step grey ramp that is nearest to a brightness in `0..=1`.
#[inline(always)]
fn grey(tone: f32) -> Swatch {
    indexed(FIRST_GREY_INDEX + (((tone * 255.0 - 3.0) * 0.1) as u8).min(23))
}

#[inline(always)]
fn indexed(index: u8) -> Swatch {
    Swatch { color: Color::Indexed(index), tone: Color::Indexed(index).tone(Rgb::ZERO) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Rng;

    #[test]
    fn the_nearest_of_256_colours_matches_an_exhaustive_search() {
        let mut rng = Rng::from_seed(1);
        for tone in (0..5000).map(|_| rng.in_cube(0.0..1.0).as_vec3a()) {
            let by_levels = (FIRST_CUBE_INDEX..FIRST_GREY_INDEX)
                .map(indexed)
                .min_by_key(|swatch| swatch.tone.distance_squared(tone).to_bits());
            let errors = (FIRST_GREY_INDEX..=255)
                .map(indexed)
                .chain(by_levels)
                .map(|swatch| perceptual_distance(swatch.tone, tone));
            assert!(
                perceptual_distance(ColorDepth::Extended.nearest(tone).tone, tone)
                    < errors.fold(1.0, f32::min) + 1e-4
            );
        }
    }
}
