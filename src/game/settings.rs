//! How the picture is shown.

use clap::ValueEnum;

use crate::term::{ColorDepth, Glyphs};
use crate::ui::Repertoire;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub(crate) resolution: Resolution,
    pub(crate) glyphs: Glyphs,
    pub(crate) colors: ColorDepth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Resolution {
    /// A square view of 64x64 pixels
    #[value(name = "64")]
    Classic,
    /// A wide view, with a pixel for each braille dot
    Native,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Resolution,
    Glyphs,
    Colors,
}

impl Settings {
    /// Moves one setting on to its next value, or from its last to its first.
    pub(super) fn cycle(&mut self, setting: Setting) {
        match setting {
            Setting::Resolution => self.resolution = after(self.resolution),
            Setting::Glyphs => self.glyphs = after(self.glyphs),
            Setting::Colors => self.colors = after(self.colors),
        }
    }

    /// In the order of [`Setting`].
    pub(super) fn names(&self) -> [&'static str; 3] {
        [
            match self.resolution {
                Resolution::Classic => "64x64",
                Resolution::Native => "native",
            },
            match self.glyphs {
                Glyphs::Braille => "braille",
                Glyphs::Dots => "dots",
                Glyphs::Blocks => "blocks",
                Glyphs::Ascii => "ascii",
            },
            match self.colors {
                ColorDepth::True => "truecolour",
                ColorDepth::Extended => "256 colours",
                ColorDepth::Basic => "16 colours",
                ColorDepth::None => "no colour",
            },
        ]
    }

    /// What the instruments may be drawn with.
    pub(super) fn repertoire(&self) -> Repertoire {
        match self.glyphs {
            Glyphs::Braille | Glyphs::Dots => Repertoire::Braille,
            Glyphs::Blocks => Repertoire::Blocks,
            Glyphs::Ascii => Repertoire::Ascii,
        }
    }
}

fn after<T: ValueEnum + Copy + PartialEq>(value: T) -> T {
    T::value_variants()
        .iter()
        .copied()
        .cycle()
        .skip_while(|other| *other != value)
        .nth(1)
        .unwrap_or(value)
}
