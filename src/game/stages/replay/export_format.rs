//! What a clip can be saved as.

use ratatui::layout::Size;

use crate::display::{Surface, Window};
use crate::settings::{HudMode, Settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum ExportFormat {
    Gif,
    Video720,
    Video1080,
    Cast,
    Frames,
    Wav,
    Track,
}

impl ExportFormat {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Gif => "Save GIF",
            Self::Video720 => "Save video 720p",
            Self::Video1080 => "Save video 1080p",
            Self::Cast => "Save asciicast",
            Self::Frames => "Save PNG frames",
            Self::Wav => "Save sound",
            Self::Track => "Save track",
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Gif => "What you see, in at most 8 MB.",
            Self::Video720 | Self::Video1080 => {
                "Real pixels and sound, in at most 8 MB. It needs ffmpeg."
            }
            Self::Cast => "A recording for asciinema, in at most 8 MB.",
            Self::Frames => "A folder of numbered pictures, 1280x720.",
            Self::Wav => "A WAV file.",
            Self::Track => "The flight itself, for `paledot replay FILE`.",
        }
    }

    /// What the clip is drawn on, for a player who has this surface.
    pub(crate) fn surface(self, player: &Surface, has_instruments: bool) -> Surface {
        /// A larger GIF would be no sharper within its limit of bytes.
        const MAX_GIF_CELLS: Size = Size::new(100, 30);
        let hud = match player.settings.hud {
            _ if !has_instruments => HudMode::Off,
            HudMode::Off => HudMode::Full,
            shown => shown,
        };
        let settings = Settings {
            hud,
            glyphs: player.shown_glyphs(),
            mute: false,
            volume: Settings::STANDARD.volume,
            ..player.settings
        };
        match self {
            Self::Gif => {
                let window = Window::new(player.window.size, None).within(MAX_GIF_CELLS);
                Surface::new(window, Settings { cell_shape: None, ..settings })
            }
            _ => Surface::new(player.window, settings),
        }
    }
}
