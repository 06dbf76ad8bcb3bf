//! The colours that a terminal has, and the nearest of them to a tone.

use wide::f32x4;

use super::Color;
use crate::raster::{Rgb, luma, rgb};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ColorDepth {
    None,
    #[value(name = "16")]
    Basic,
    #[value(name = "256")]
    Extended,
    #[value(name = "truecolor", alias = "truecolour")]
    True,
}

/// A colour that the terminal has, and the tone that it shows as.
#[derive(Clone, Copy, Debug)]
pub(super) struct Swatch {
    pub(super) color: Color,
    pub(super) tone: Rgb,
}

/// The levels of the 6x6x6 cube. The jump from the first to the second is why greys are tried too.
const LEVELS: [f32; 6] = [0.0, 95.0, 135.0, 175.0, 215.0, 255.0];
const FIRST_OF_CUBE: u8 = 16;
const FIRST_GREY: u8 = 232;

/// Themes change the 16 colours. These lie between xterm's and the common defaults.
const BASIC: [u32; 16] = [
    0x000000, 0xc41010, 0x10b810, 0xc8b410, 0x1030dc, 0xc018c4, 0x10b8c4, 0xd8d8d8, //
    0x747474, 0xf83030, 0x30f830, 0xfcfc30, 0x5474fc, 0xf840fc, 0x30fcfc, 0xffffff,
];

impl ColorDepth {
    /// The terminal's colour for a tone given as bytes.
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
            Self::Extended | Self::Basic => self.nearest_indexed(tone),
            Self::None => Swatch { color: Color::Default, tone },
        }
    }

    fn nearest_indexed(self, tone: Rgb) -> Swatch {
        match self {
            Self::Basic => closest(tone, self.around(tone)),
            _ => closest(tone, [cube(tone.to_array().map(nearest_level)), grey(luma(tone))]),
        }
    }

    /// The colours that are worth mixing to make a tone.
    pub(super) fn around(self, tone: Rgb) -> Vec<Swatch> {
        if self == Self::Basic {
            return (0..)
                .zip(BASIC)
                .map(|(index, hex)| Swatch { color: Color::Indexed(index), tone: rgb(hex).sqrt() })
                .collect();
        }
        let below = tone
            .to_array()
            .map(|part| LEVELS[1..5].iter().filter(|&&level| level <= part * 255.0).count());
        let corners =
            (0..8).map(|corner| cube([0, 1, 2].map(|axis| below[axis] + (corner >> axis & 1))));
        let greys = [0.0, -0.04, -0.08, -0.16].map(|darker| grey(luma(tone) + darker));
        corners.chain(greys).collect()
    }
}

impl Color {
    /// The tone that it shows as, which for the terminal's own colour is taken to be `plain`.
    #[inline]
    pub(super) fn tone(self, plain: Rgb) -> Rgb {
        match self {
            Self::Default => plain,
            Self::Rgb(levels) => Rgb::from_array(levels.map(f32::from)) * (1.0 / 255.0),
            Self::Indexed(index @ ..FIRST_OF_CUBE) => rgb(BASIC[usize::from(index)]).sqrt(),
            Self::Indexed(index @ FIRST_GREY..) => {
                Rgb::splat(f32::from(8 + 10 * (index - FIRST_GREY)) / 255.0)
            }
            Self::Indexed(index) => {
                let index = usize::from(index - FIRST_OF_CUBE);
                cube([index / 36, index / 6 % 6, index % 6]).tone
            }
        }
    }
}

/// How different two tones look. A wrong hue jars more than a wrong brightness.
#[inline]
pub(super) fn difference(a: Rgb, b: Rgb) -> f32 {
    const HUE: f32 = 0.7;
    let brightness = luma(a - b);
    brightness * brightness + HUE * (a - b - brightness).length_squared()
}

fn closest(tone: Rgb, swatches: impl IntoIterator<Item = Swatch>) -> Swatch {
    let nearer =
        |a: &Swatch, b: &Swatch| difference(a.tone, tone).total_cmp(&difference(b.tone, tone));
    swatches.into_iter().min_by(nearer).expect("every palette has colours")
}

fn nearest_level(tone: f32) -> usize {
    LEVELS.windows(2).filter(|pair| pair[0] + pair[1] < 2.0 * 255.0 * tone).count()
}

fn cube(levels: [usize; 3]) -> Swatch {
    let [red, green, blue] = levels.map(|level| level as u8);
    let tone = Rgb::from_array(levels.map(|level| LEVELS[level])) / 255.0;
    Swatch { color: Color::Indexed(FIRST_OF_CUBE + 36 * red + 6 * green + blue), tone }
}

/// The nearest of the 24 greys, which run from 8 to 238 in tens.
fn grey(tone: f32) -> Swatch {
    let color = Color::Indexed(FIRST_GREY + (((tone * 255.0 - 3.0) / 10.0) as u8).min(23));
    Swatch { color, tone: color.tone(Rgb::ZERO) }
}
