//! The glyphs that pictures are drawn with, and how much of a cell each one covers.
//!
//! A "pattern" has one bit for each part of a cell, in row-major order: eight for braille dots, and
//! four for quadrants.

/// The fraction of a cell that all eight braille dots cover, in common fonts.
pub(super) const BRAILLE_INK: f32 = 0.3;

/// That fraction in one terminal. Smaller dots are made brighter, so that an edge has the same contrast everywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BrailleInk(f32);

impl BrailleInk {
    pub(super) const OF_FONTS: Self = Self(BRAILLE_INK);
    /// By their drawing code, the terminals that draw their own braille cover from 16% to 25%.
    pub(super) const OF_SMALL_DOTS: Self = Self(0.2);

    pub(super) fn share(self) -> f32 {
        self.0
    }

    /// The fraction to assume when dots make up a colour. It is on the low side, because dots that do too little leave the
    /// steps between backgrounds showing.
    pub(super) fn share_in_mixes(self) -> f32 {
        self.0 * 0.8
    }
}

impl Default for BrailleInk {
    fn default() -> Self {
        Self::OF_FONTS
    }
}

/// The quadrant glyphs, indexed by their pattern.
pub(super) const QUADRANTS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
/// The glyphs that fill so many eighths of a cell, from the bottom and from the left.
pub(super) const LOWER_EIGHTHS: [char; 8] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
pub(super) const LEFT_EIGHTHS: [char; 8] = [' ', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];
/// These two ramps list glyphs in order of rising density.
pub(super) const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];
pub(super) const ASCII_RAMP: [char; 10] = [' ', '.', ':', ';', 'c', 'x', 'X', '%', '#', '@'];

const FIRST_BRAILLE: u32 = 0x2800;
/// The bit that Unicode gives each dot of a pattern. It counts down each column, and the bottom row last.
const BRAILLE_BITS: [u32; 8] = [0, 3, 1, 4, 2, 5, 6, 7];

/// A glyph as eight patches, one for each braille dot.
#[derive(Clone, Copy)]
pub(super) struct GlyphShape {
    /// The fraction of each patch that lies within the glyph's outline.
    pub(super) coverage: [f32; 8],
    /// The fraction of the area within the outline that has the foreground colour.
    pub(super) ink: f32,
}

impl GlyphShape {
    #[inline(always)]
    pub(super) fn of(glyph: char) -> Self {
        static BRAILLE: [GlyphShape; 256] = {
            let (mut shapes, mut bit) =
                ([GlyphShape { coverage: [0.0; 8], ink: BRAILLE_INK }; 256], 0);
            while bit < 256 * 8 {
                shapes[bit / 8].coverage[bit % 8] = ((bit / 8) >> BRAILLE_BITS[bit % 8] & 1) as f32;
                bit += 1;
            }
            shapes
        };
        static BLOCKS: std::sync::LazyLock<[GlyphShape; 32]> = std::sync::LazyLock::new(|| {
            let mut glyphs = '▀'..='▟';
            std::array::from_fn(|_| {
                GlyphShape::derive(glyphs.next().expect("there are 32 block elements"))
            })
        });
        match glyph {
            ' ' => BRAILLE[0],
            '⠀'..='⣿' => BRAILLE[(u32::from(glyph) - FIRST_BRAILLE) as usize],
            '▀'..='▟' => BLOCKS[(u32::from(glyph) - u32::from('▀')) as usize],
            _ => Self::derive(glyph),
        }
    }

    /// Works out the shape of a glyph that is not braille.
    fn derive(glyph: char) -> Self {
        /// The ink of the densest ASCII character.
        const MAX_ASCII_INK: f32 = 0.35;
        let index_in = |glyphs: &[char]| glyphs.iter().position(|&other| other == glyph);
        let solid = |coverage: &dyn Fn(usize, usize) -> f32| Self {
            coverage: std::array::from_fn(|patch| coverage(patch % 2, patch / 2).clamp(0.0, 1.0)),
            ink: 1.0,
        };
        let even = |ink: f32| Self { coverage: [1.0; 8], ink };
        if let Some(pattern) = index_in(&QUADRANTS) {
            solid(&|column, row| (pattern >> (row / 2 * 2 + column) & 1) as f32)
        } else if let Some(eighths) = index_in(&LOWER_EIGHTHS) {
            solid(&|_, row| eighths as f32 / 2.0 - (3 - row) as f32)
        } else if let Some(eighths) = index_in(&LEFT_EIGHTHS) {
            solid(&|column, _| eighths as f32 / 4.0 - column as f32)
        } else if let Some(quarters) = index_in(&SHADES) {
            even(quarters as f32 / 4.0)
        } else {
            let step = index_in(&ASCII_RAMP).unwrap_or(2);
            even(MAX_ASCII_INK * step as f32 / (ASCII_RAMP.len() - 1) as f32)
        }
    }
}

/// The braille character for a pattern of dots. An empty pattern is a space.
#[inline(always)]
pub(super) fn braille(pattern: u8) -> char {
    static GLYPHS: [char; 256] = {
        let (mut glyphs, mut pattern) = ([' '; 256], 1);
        while pattern < 256 {
            let (mut code, mut dot) = (FIRST_BRAILLE, 0);
            while dot < 8 {
                code += (pattern as u32 >> dot & 1) << BRAILLE_BITS[dot];
                dot += 1;
            }
            glyphs[pattern] = char::from_u32(code).expect("the braille block has no gaps");
            pattern += 1;
        }
        glyphs
    };
    GLYPHS[usize::from(pattern)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_agree_with_the_unicode_names() {
        let cases = [
            ('⡀', [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0]), // dots-7
            ('⠊', [0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]), // dots-24
            ('▃', [0.0, 0.0, 0.0, 0.0, 0.5, 0.5, 1.0, 1.0]), // lower three eighths
            ('▊', [1.0, 0.5, 1.0, 0.5, 1.0, 0.5, 1.0, 0.5]), // left three quarters
            ('▞', [0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0]), // upper right and lower left
        ];
        for (glyph, coverage) in cases {
            assert_eq!(GlyphShape::of(glyph).coverage, coverage, "{glyph}");
        }
        for pattern in 0..=255 {
            let dots = std::array::from_fn(|dot| f32::from(pattern >> dot & 1));
            assert_eq!(GlyphShape::of(braille(pattern)).coverage, dots);
        }
    }
}
