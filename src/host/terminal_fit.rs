//! Fits the look and the colours to the terminal, and leaves alone what the player has chosen.

use crate::settings::{Resolution, Setting, Settings, SettingsFile};
use crate::term::{ColorDepth, Findings, Glyphs};

#[derive(Clone, Copy)]
pub(super) struct TerminalFit {
    /// The settings that suit the terminal. One that has this value is left out of the settings file.
    pub(super) detected: Settings,
    pub(super) look: Choice<Glyphs>,
    pub(super) colors: Choice<ColorDepth>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice<T> {
    None,
    /// It may have been made in another terminal, so it gives way where it would garble the screen.
    Saved(T),
    /// It was made for this terminal, with a flag or a key.
    Present(T),
}

impl TerminalFit {
    /// The fit of a player who has chosen nothing.
    pub(super) fn new(findings: &Findings, is_remote: bool) -> Self {
        let detected = Settings {
            resolution: Resolution::Auto,
            glyphs: findings.look.value,
            colors: findings.colors.value,
            // If an SSH link drops while key releases are on, nothing can turn them off in the player's terminal.
            key_releases: !is_remote,
            ..Settings::STANDARD
        };
        Self { detected, look: Choice::None, colors: Choice::None }
    }

    pub(super) fn with_saved(self, file: &SettingsFile) -> Self {
        Self {
            look: file
                .given(Setting::Glyphs)
                .map_or(Choice::None, |saved| Choice::Saved(saved.glyphs)),
            colors: file
                .given(Setting::Color)
                .map_or(Choice::None, |saved| Choice::Saved(saved.colors)),
            ..self
        }
    }

    pub(super) fn with_flags(self, look: Option<Glyphs>, colors: Option<ColorDepth>) -> Self {
        Self {
            look: look.map_or(self.look, Choice::Present),
            colors: colors.map_or(self.colors, Choice::Present),
            ..self
        }
    }

    /// The player has changed a setting. Going back to the detected value follows the terminal again.
    pub(super) fn on_change(&mut self, setting: Setting, now: &Settings) {
        match setting {
            Setting::Glyphs => self.look = Choice::made(now.glyphs, self.detected.glyphs),
            Setting::Color => self.colors = Choice::made(now.colors, self.detected.colors),
            _ => {}
        }
    }

    /// The look and the colours for a terminal with these findings.
    pub(super) fn refit(&mut self, findings: &Findings) -> (Glyphs, ColorDepth) {
        let (look, colors) = (findings.look.value, findings.colors.value);
        (self.detected.glyphs, self.detected.colors) = (look, colors);
        (
            self.look.or(look, |_| findings.garbles_other_looks),
            self.colors.or(colors, |saved| findings.garbles_more_colors && saved > colors),
        )
    }
}

impl<T: Copy + PartialEq> Choice<T> {
    fn made(value: T, detected: T) -> Self {
        if value == detected { Self::None } else { Self::Present(value) }
    }

    fn or(self, detected: T, would_garble: impl FnOnce(T) -> bool) -> T {
        match self {
            Self::Saved(saved) if !would_garble(saved) => saved,
            Self::Present(value) => value,
            Self::None | Self::Saved(_) => detected,
        }
    }
}

#[cfg(test)]
mod tests {
    use ColorDepth::{Basic, Extended, True};
    use Glyphs::{Ascii, Blocks, Braille, Dots};

    use super::*;
    use crate::term::stand_ins::*;

    fn fit_with(terminal: StandIn, saved: &str) -> (TerminalFit, Findings) {
        let findings = terminal.detected().findings();
        let fit = TerminalFit::new(&findings, false);
        (fit.with_saved(&SettingsFile::read(saved, fit.detected).unwrap()), findings)
    }

    #[test]
    fn a_saved_choice_wins_unless_it_would_garble_this_terminal_and_a_flag_always_wins() {
        let saved = "glyphs = 'braille'\ncolor = 'truecolor'";
        for (terminal, expected) in [
            (VS_CODE, (Braille, True)),
            (TMUX, (Braille, True)),
            (TERMINAL_APP, (Braille, Extended)),
            (LINUX_CONSOLE, (Ascii, Basic)),
            (StandIn { widths: [1, 3], ..XTERM }, (Ascii, True)),
            (StandIn { variables: "TERM=vt100 LANG=C", ..XTERM }, (Braille, True)),
        ] {
            let (mut fit, findings) = fit_with(terminal, saved);
            assert_eq!(fit.refit(&findings), expected, "{}", terminal.variables);
            assert_eq!(fit.with_flags(Some(Dots), Some(True)).refit(&findings), (Dots, True));
        }
        let (mut fit, findings) = fit_with(TERMINAL_APP, "color = 16");
        assert_eq!(fit.refit(&findings).1, Basic);
    }

    #[test]
    fn a_choice_made_in_play_outlasts_a_change_of_terminal_until_it_is_undone() {
        let (mut fit, in_xterm) = fit_with(XTERM, "");
        let in_vs_code = VS_CODE.detected().findings();
        fit.on_change(Setting::Glyphs, &Settings { glyphs: Dots, ..Settings::STANDARD });
        assert_eq!([fit.refit(&in_vs_code).0, fit.refit(&in_xterm).0], [Dots; 2]);
        fit.on_change(Setting::Glyphs, &Settings::STANDARD);
        assert_eq!(fit.refit(&in_vs_code).0, Blocks);
    }
}
