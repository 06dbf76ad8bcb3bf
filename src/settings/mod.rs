//! The player's settings and key bindings. The menu, the flags and the settings file all use these values.

mod file;
mod key_bindings;

use clap::ValueEnum;
use strum::{IntoStaticStr, VariantArray};

use crate::term::{ColorDepth, Glyphs};
use crate::text::{quoted, unknown};
pub(crate) use file::{SettingsChange, SettingsError, SettingsFile};
pub(crate) use key_bindings::{Action, KeyBindings, Rebinding};

/// The range of a cell's height over its width, in any likely font.
pub(crate) const CELL_SHAPES: std::ops::RangeInclusive<f32> = 1.5..=2.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub(crate) resolution: Resolution,
    pub(crate) glyphs: Glyphs,
    pub(crate) colors: ColorDepth,
    pub(crate) hud: HudMode,
    /// Whether the panels show every reading, and not only those that matter now.
    pub(crate) all_readings: bool,
    /// A cell's height over its width, if the player overrides what the terminal reports.
    pub(crate) cell_shape: Option<f32>,
    pub(crate) invert_pitch: bool,
    pub(crate) mouse: bool,
    /// Whether the terminal is asked to report key releases, which makes held keys exact.
    pub(crate) key_releases: bool,
    /// From 0 to 100.
    pub(crate) volume: u8,
    pub(crate) mute: bool,
    pub(crate) reduced_motion: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Resolution {
    /// 64 for braille in a window of under 30 rows, and otherwise native
    Auto,
    /// A wide view, with a pixel for each braille dot
    Native,
    /// A square view of 64x64 pixels
    #[value(name = "64")]
    Classic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum HudMode {
    /// Panels beside the view
    Full,
    /// One line above the view and one below it
    Minimal,
    /// The view fills the window
    Off,
}

/// The variants' names, in kebab case, are the keys of the settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Setting {
    Glyphs,
    Resolution,
    Color,
    Hud,
    AllReadings,
    CellShape,
    InvertPitch,
    Mouse,
    KeyReleases,
    Volume,
    Mute,
    ReducedMotion,
}

impl Settings {
    /// The defaults for headless runs, if the terminal has braille and truecolour.
    pub(crate) const STANDARD: Self = Self {
        resolution: Resolution::Classic,
        glyphs: Glyphs::Braille,
        colors: ColorDepth::True,
        hud: HudMode::Full,
        all_readings: false,
        cell_shape: None,
        invert_pitch: false,
        mouse: false,
        key_releases: true,
        volume: 50,
        mute: false,
        reduced_motion: false,
    };

    /// A setting's value as the settings file spells it. [`Self::set`] parses the same spelling.
    pub(crate) fn get(&self, setting: Setting) -> String {
        match setting {
            Setting::Resolution => spelling(&self.resolution),
            Setting::Glyphs => spelling(&self.glyphs),
            Setting::Color => spelling(&self.colors),
            Setting::Hud => spelling(&self.hud),
            Setting::CellShape => {
                self.cell_shape.map_or("auto".into(), |shape| format!("{shape:?}"))
            }
            Setting::AllReadings => self.all_readings.to_string(),
            Setting::InvertPitch => self.invert_pitch.to_string(),
            Setting::Mouse => self.mouse.to_string(),
            Setting::KeyReleases => self.key_releases.to_string(),
            Setting::Volume => self.volume.to_string(),
            Setting::Mute => self.mute.to_string(),
            Setting::ReducedMotion => self.reduced_motion.to_string(),
        }
    }

    pub(crate) fn set(&mut self, setting: Setting, value: &str) -> Result<(), String> {
        let value = &value.trim().to_lowercase();
        let switch = || match &value[..] {
            "true" | "on" => Ok(true),
            "false" | "off" => Ok(false),
            _ => Err(unknown("value", value, &["true", "false"])),
        };
        let wrong = |wanted: &str| format!("{} is not {wanted}", quoted(value));
        match setting {
            Setting::Resolution => self.resolution = parse(value)?,
            Setting::Glyphs => self.glyphs = parse(value)?,
            Setting::Color => self.colors = parse(value)?,
            Setting::Hud => self.hud = parse(value)?,
            Setting::CellShape if value == "auto" => self.cell_shape = None,
            Setting::CellShape => {
                let shape = value.parse().ok().filter(|shape| CELL_SHAPES.contains(shape));
                self.cell_shape =
                    Some(shape.ok_or_else(|| wrong("\"auto\" or a number from 1.5 to 2.8"))?);
            }
            Setting::AllReadings => self.all_readings = switch()?,
            Setting::InvertPitch => self.invert_pitch = switch()?,
            Setting::Mouse => self.mouse = switch()?,
            Setting::KeyReleases => self.key_releases = switch()?,
            Setting::Volume => {
                let volume = value.parse().ok().filter(|&volume| volume <= 100);
                self.volume = volume.ok_or_else(|| wrong("a whole number from 0 to 100"))?;
            }
            Setting::Mute => self.mute = switch()?,
            Setting::ReducedMotion => self.reduced_motion = switch()?,
        }
        Ok(())
    }

    /// Moves a setting to its next value, or its previous one. Most wrap around.
    pub(crate) fn step(&mut self, setting: Setting, is_forward: bool) {
        const VOLUME_STEP: u8 = 10;
        const SHAPES: [f32; 7] = [1.6, 1.8, 2.0, 2.1, 2.2, 2.4, 2.6];
        match setting {
            Setting::Resolution => {
                cycle(&mut self.resolution, Resolution::value_variants(), is_forward)
            }
            Setting::Glyphs => cycle(&mut self.glyphs, Glyphs::value_variants(), is_forward),
            // Wrapping round would take a player who tries the next depth from the best to none at all.
            Setting::Color if is_forward && self.colors == ColorDepth::True => {
                self.colors = ColorDepth::Extended
            }
            Setting::Color => cycle(&mut self.colors, ColorDepth::value_variants(), is_forward),
            Setting::Hud => cycle(&mut self.hud, HudMode::value_variants(), is_forward),
            Setting::CellShape => {
                let (old, mut shapes) = (self.cell_shape, SHAPES.into_iter());
                self.cell_shape = match is_forward {
                    true => shapes.find(|&shape| old.is_none_or(|old| shape > old)),
                    false => shapes.rfind(|&shape| old.is_none_or(|old| shape < old)),
                }
            }
            Setting::AllReadings => self.all_readings ^= true,
            Setting::InvertPitch => self.invert_pitch ^= true,
            Setting::Mouse => self.mouse ^= true,
            Setting::KeyReleases => self.key_releases ^= true,
            Setting::Volume if is_forward => self.volume = (self.volume + VOLUME_STEP).min(100),
            Setting::Volume => self.volume = self.volume.saturating_sub(VOLUME_STEP),
            Setting::Mute => self.mute ^= true,
            Setting::ReducedMotion => self.reduced_motion ^= true,
        }
    }

    /// A setting's value as the menu shows it.
    pub(crate) fn display_value(&self, setting: Setting) -> String {
        match (setting, &self.get(setting)[..]) {
            (_, "true") => "on".into(),
            (_, "false") => "off".into(),
            (Setting::Resolution, "64") => "64x64".into(),
            (Setting::Color, "truecolor") => "truecolour".into(),
            (Setting::Color, "none") => "no colour".into(),
            (Setting::Color, count) => format!("{count} colours"),
            (Setting::Volume, percent) => format!("{percent}%"),
            (_, word) => word.into(),
        }
    }
}

impl Setting {
    /// Whether the setting is in the picture menu.
    pub(crate) fn is_of_picture(self) -> bool {
        matches!(
            self,
            Self::Glyphs
                | Self::Resolution
                | Self::Color
                | Self::Hud
                | Self::AllReadings
                | Self::CellShape
        )
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Resolution => "Resolution",
            Self::Glyphs => "Look",
            Self::Color => "Colour",
            Self::Hud => "Instruments",
            Self::AllReadings => "All readings",
            Self::CellShape => "Cell shape",
            Self::InvertPitch => "Invert pitch",
            Self::Mouse => "Mouse steering",
            Self::KeyReleases => "Key releases",
            Self::Volume => "Volume",
            Self::Mute => "Mute",
            Self::ReducedMotion => "Reduced motion",
        }
    }
}

fn spelling(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

fn parse<T: ValueEnum>(text: &str) -> Result<T, String> {
    let words: Vec<String> = T::value_variants().iter().map(spelling).collect();
    T::from_str(text, true)
        .map_err(|_| unknown("value", text, &words.iter().map(String::as_str).collect::<Vec<_>>()))
}

fn cycle<T: Copy + PartialEq>(value: &mut T, choices: &[T], is_forward: bool) {
    let index = choices.iter().position(|choice| choice == value).unwrap_or(0);
    *value = choices[(index + if is_forward { 1 } else { choices.len() - 1 }) % choices.len()];
}
