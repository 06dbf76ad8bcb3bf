//! The colours that a terminal has, and the nearest of them to a tone.

use wide::f32x4;

use super::Color;
use crate::raster::{Rgb, luma};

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
const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
const FIRST_OF_CUBE: u8 = 16;
const FIRST_GREY: u8 = 232;

/// Themes change the 16 colours. These lie between xterm's and the common defaults.
const BASIC: [u32; 16] = [
    0x000000, 0xc41010, 0x10b810, 0xc8b410, 0x1030dc, 0xc018c4, 0x10b8c4, 0xd8d8d8, //
    0x747474, 0xf83030, 0x30f830, 0xfcfc30, 0x5474fc, 0xf840fc, 0x30fcfc, 0xffffff,
];

/// All 256: those, the cube, and greys that run from 8 to 238 in tens.
static INDEXED: [[u8; 3]; 256] = {
    let (mut table, mut index) = ([[0; 3]; 256], 0);
    while index < 256 {
        table[index] = match (
            index.checked_sub(FIRST_OF_CUBE as usize),
            index.checked_sub(FIRST_GREY as usize),
        ) {
            (_, Some(grey)) => [8 + 10 * grey as u8; 3],
            (Some(cell), _) => [LEVELS[cell / 36], LEVELS[cell / 6 % 6], LEVELS[cell % 6]],
            _ => [(BASIC[index] >> 16) as u8, (BASIC[index] >> 8) as u8, BASIC[index] as u8],
        };
        index += 1;
    }
    table
};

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
            Self::Extended => nearest_extended(tone),
            Self::Basic => nearest_basic(tone),
            Self::None => Swatch { color: Color::Default, tone },
        }
    }

    /// The colours that are worth mixing to make a tone.
    pub(super) fn around(self, tone: Rgb) -> Vec<Swatch> {
        if self == Self::Basic {
            return basic().collect();
        }
        let below = tone.to_array().map(|part| {
            LEVELS[1..5].iter().filter(|&&level| f32::from(level) <= part * 255.0).count()
        });
        let corners =
            (0..8).map(|corner| cube([0, 1, 2].map(|axis| below[axis] + (corner >> axis & 1))));
        let greys = [0.0, -0.04, -0.08, -0.16].map(|darker| grey(luma(tone) + darker));
        corners.chain(greys).collect()
    }
}

impl Color {
    /// The tone that it shows as, which for the terminal's own colour is taken to be `plain`.
    #[inline(always)]
    pub(super) fn tone(self, plain: Rgb) -> Rgb {
        let [red, green, blue] = match self {
            Self::Default => return plain,
            Self::Rgb(levels) => levels,
            Self::Indexed(index) => INDEXED[usize::from(index)],
        };
        Rgb::new(red.into(), green.into(), blue.into()) * (1.0 / 255.0)
    }
}

/// How different two tones look. A wrong hue jars more than a wrong brightness.
#[inline]
pub(super) fn difference(a: Rgb, b: Rgb) -> f32 {
    const HUE: f32 = 0.7;
    let brightness = luma(a - b);
    brightness * brightness + HUE * (a - b - brightness).length_squared()
}

fn basic() -> impl Iterator<Item = Swatch> {
    (0..FIRST_OF_CUBE).map(indexed)
}

fn nearest_basic(tone: Rgb) -> Swatch {
    let nearer =
        |a: &Swatch, b: &Swatch| difference(a.tone, tone).total_cmp(&difference(b.tone, tone));
    basic().min_by(nearer).expect("there are sixteen")
}

#[inline(always)]
fn nearest_extended(tone: Rgb) -> Swatch {
    let [dark, first, second] = [0, 1, 2].map(|level| f32::from(LEVELS[level]));
    // All the levels but the first are evenly spaced.
    let levels = f32x4::from_array((tone * 255.0).extend(0.0).to_array());
    let steps = ((levels - first) * (1.0 / (second - first)) + 1.0).fast_max(f32x4::ONE)
        & levels.simd_gt(f32x4::splat(dark.midpoint(first)));
    let [red, green, blue, _] = steps.fast_round_int().to_array();
    let pair = [cube([red, green, blue].map(|step| step as usize)), grey(luma(tone))];
    pair[usize::from(difference(pair[1].tone, tone) < difference(pair[0].tone, tone))]
}

#[inline(always)]
fn cube([red, green, blue]: [usize; 3]) -> Swatch {
    indexed(FIRST_OF_CUBE + (36 * red + 6 * green + blue) as u8)
}

/// The nearest of the 24 greys.
#[inline(always)]
fn grey(tone: f32) -> Swatch {
    indexed(FIRST_GREY + (((tone * 255.0 - 3.0) * 0.1) as u8).min(23))
}

#[inline(always)]
fn indexed(index: u8) -> Swatch {
    Swatch { color: Color::Indexed(index), tone: Color::Indexed(index).tone(Rgb::ZERO) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Dice;

    #[test]
    fn no_level_of_the_cube_and_no_grey_is_nearer_than_the_nearest() {
        let mut dice = Dice::loose(1);
        for tone in (0..5000).map(|_| dice.in_cube(0.0..1.0).as_vec3a()) {
            let by_levels = (FIRST_OF_CUBE..FIRST_GREY)
                .map(indexed)
                .min_by_key(|swatch| swatch.tone.distance_squared(tone).to_bits());
            let errors = (FIRST_GREY..=255)
                .map(indexed)
                .chain(by_levels)
                .map(|swatch| difference(swatch.tone, tone));
            assert!(
                difference(ColorDepth::Extended.nearest(tone).tone, tone)
                    < errors.fold(1.0, f32::min) + 1e-4
            );
        }
    }
}
