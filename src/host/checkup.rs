//! The report of `doctor`: what was found of a terminal and why, a test card, and the one change that would help most.

use super::terminal_fit::{Choice, TerminalFit};
use crate::display::{Surface, Window, test_card};
use crate::settings::{Action, KeyBindings, Setting, Settings, SettingsFile};
use crate::term::{ColorDepth, Findings, Glyphs, ImageProtocol};

pub(super) struct Checkup<'a> {
    findings: Findings,
    fit: TerminalFit,
    /// The settings that a game would have here.
    settings: Settings,
    bindings: &'a KeyBindings,
    /// `None` if the report is not going to a terminal.
    window: Option<Window>,
}

impl<'a> Checkup<'a> {
    pub(super) fn new(
        findings: Findings,
        fit: TerminalFit,
        file: &'a SettingsFile,
        window: Option<Window>,
    ) -> Self {
        let mut fit = fit.with_saved(file);
        let (glyphs, colors) = fit.refit(&findings);
        Self {
            findings,
            fit,
            settings: Settings { glyphs, colors, ..file.settings },
            bindings: &file.bindings,
            window,
        }
    }

    pub(super) fn report(&self) -> String {
        const WIDTH: usize = 79;
        let surface = self.window.map(|window| {
            let mut surface = Surface::new(window, self.settings);
            surface.limits.terminal = Some(self.findings.capabilities());
            surface
        });
        let rows = self.rows(surface.as_ref()).into_iter().map(|(label, text)| {
            let label = format!("{label:10}");
            textwrap::fill(
                &text,
                textwrap::Options::new(WIDTH)
                    .initial_indent(&label)
                    .subsequent_indent("          "),
            )
        });
        let card = surface.as_ref().map_or(String::new(), test_card);
        let advice = textwrap::fill(&format!("Best change: {}", self.advice()), WIDTH);
        format!("{}\n\n{card}{advice}\n", Vec::from_iter(rows).join("\n"))
    }

    fn rows(&self, surface: Option<&Surface>) -> Vec<(&'static str, String)> {
        let Self { findings, fit, settings, .. } = self;
        let (profile, reason) = (findings.terminal.value, &findings.terminal.reason);
        let around = if profile.is_multiplexer {
            format!(", in {}", findings.outer.name)
        } else {
            String::new()
        };
        let setting = |setting, is_saved, reason: &str| {
            let (value, detected) =
                (settings.display_value(setting), fit.detected.display_value(setting));
            match (value == detected, is_saved) {
                (false, _) => {
                    format!("{value}: your saved choice. It would be {detected}: {reason}")
                }
                (true, true) => format!("{value}: {reason}. Your saved choice would garble it"),
                (true, false) => format!("{value}: {reason}"),
            }
        };
        let has_other_look = matches!(fit.look, Choice::Saved(look) if look != settings.glyphs);
        let has_other_colors =
            matches!(fit.colors, Choice::Saved(colors) if colors != settings.colors);
        let images = match findings.images.value {
            Some(ImageProtocol::Kitty) => "kitty graphics",
            Some(ImageProtocol::Sixel { .. }) => "sixel",
            None => "none",
        };
        let keys = match (findings.has_key_releases.value, settings.key_releases) {
            (true, true) => "presses and releases",
            (true, false) => "releases are turned off",
            (false, _) => "presses only",
        };
        let mut rows = vec![
            ("Terminal", format!("{}{around}: {reason}", profile.name)),
            ("Colours", setting(Setting::Color, has_other_colors, &findings.colors.reason)),
            ("Look", setting(Setting::Glyphs, has_other_look, &findings.look.reason)),
        ];
        if let Some(surface) = surface {
            let (size, (shape, source)) = (surface.window.size, surface.cell_shape());
            let window = format!(
                "{}x{}, with cells {shape:.2} times as tall as wide: {source}",
                size.width, size.height
            );
            rows.extend([
                ("Pixels", format!("{images}: {}", findings.images.reason)),
                ("Keys", format!("{keys}: {}", findings.has_key_releases.reason)),
                ("Window", window),
            ]);
        }
        rows
    }

    fn advice(&self) -> String {
        let Self { findings, settings, bindings, .. } = self;
        let Some(window) = self.window else {
            return "Run this in a terminal, with no pipe, so that the terminal can be asked."
                .into();
        };
        let key = |action| bindings.label(&[action]);
        let is_small = window.size.width < Window::STANDARD.width
            || window.size.height + 1 < Window::STANDARD.height;
        match findings.remedy() {
            _ if is_small => "Make the window at least 80x24.".into(),
            _ if settings.colors < findings.colors.value => format!("Press {} in the game, for more colours.", key(Action::Color)),
            Some(remedy) => remedy.into(),
            None if settings.colors == ColorDepth::Extended && !findings.garbles_more_colors => {
                format!("Press {} in the game for truecolour, and again if that garbles it.", key(Action::Color))
            }
            None if findings.images.value.is_some() && settings.glyphs != Glyphs::Pixels => {
                format!("Press {} in the game, for real pixels.", key(Action::Glyphs))
            }
            None if !findings.has_key_releases.value => {
                "A terminal that reports key releases, such as kitty, Ghostty, foot or Alacritty, steers more exactly.".into()
            }
            None if !settings.key_releases => "Turn on Key releases in the Esc menu, for exact steering.".into(),
            None => "None is needed.".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;
    use ratatui::layout::Size;

    use super::*;
    use crate::term::encoder::tests::Emulator;
    use crate::term::stand_ins::*;

    /// The screen of an 80x24 terminal, after the command and its report.
    fn shown(terminal: StandIn, saved: &str) -> String {
        let findings = terminal.detected().findings();
        let fit = TerminalFit::new(&findings, false);
        let file = SettingsFile::read(saved, fit.detected).unwrap();
        let window = Window::new(Window::STANDARD, Some(Size::new(640, 480)));
        let report = Checkup::new(findings, fit, &file, Some(window)).report();
        let mut emulator = Emulator::new(UVec2::new(80, 24));
        emulator.feed(format!("$ paledot doctor\n{report}$").replace('\n', "\r\n").as_bytes());
        emulator.text()
    }

    #[test]
    fn the_report_fits_the_screen_and_gives_reasons_and_one_change() {
        for (terminal, saved, finding, advice) in [
            (XTERM, "", "xterm: it calls itself XTerm(379)", "xterm -ti 340"),
            (VS_CODE, "", "blocks: it forces the dots", "minimumContrastRatio"),
            (TMUX, "", "256 colours: tmux cannot be asked", "Press k"),
            (WINDOWS_TERMINAL, "", "2.00 times as tall as wide: the terminal says so", "Press g"),
            (KITTY, "glyphs = 'pixels'", "pixels: your saved choice", "None is needed"),
            (KITTY, "color = 16", "It would be truecolour", "Press k"),
            (WEZTERM, "", "sixel: its kitty graphics have faults", "enable_kitty_keyboard"),
            (
                LINUX_CONSOLE,
                "glyphs = 'blocks'",
                "Your saved choice would garble it",
                "in a window",
            ),
        ] {
            let text = shown(terminal, saved);
            let (findings, change) = text.split_once("Best change").unwrap();
            assert!(
                text.starts_with("$ paledot")
                    && findings.contains(finding)
                    && change.contains(advice),
                "{text}"
            );
        }
        assert!(shown(LINUX_CONSOLE, "").is_ascii());
    }
}
