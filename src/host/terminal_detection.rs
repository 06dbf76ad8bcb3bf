//! Works out what a terminal can do from environment variables. The first frame is drawn with
//! these, because it does not wait for the terminal's own answers.
//!
//! Each function takes a `variable` lookup, which reads this process's environment in local play
//! and the client's on a server. An unset variable reads as an empty string.

use crate::settings::{Resolution, Settings};
use crate::term::{AckSource, ColorDepth, Glyphs, TerminalKind};

/// Substrings of `TERM` that identify terminals with RGB colour. They are needed because SSH passes
/// on `TERM` but not `COLORTERM`.
const TRUECOLOR_TERMS: [&str; 7] =
    ["direct", "truecolor", "kitty", "ghostty", "alacritty", "foot", "wezterm"];
const BASIC_TERMS: [&str; 7] =
    ["linux", "linux-16color", "wsvt25", "ansi", "cons25", "xterm-color", "xterm-16color"];
const CONSOLE_TERMS: [&str; 4] = ["linux", "linux-16color", "cons25", "wsvt25"];
const COLORLESS_TERMS: [&str; 4] = ["dumb", "vt100", "vt102", "vt220"];

/// Reads an environment variable of this process. Returns an empty string if it is not set.
pub(super) fn process_variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// The standard settings, with the glyphs and colours that the terminal supports.
pub(super) fn default_settings(variable: impl Fn(&str) -> String) -> Settings {
    Settings { glyphs: glyphs(&variable), colors: color_depth(&variable), ..Settings::STANDARD }
}

/// The same for live play, in which the resolution follows the window.
pub(super) fn live_settings(variable: impl Fn(&str) -> String) -> Settings {
    // If an SSH link drops while key releases are on, nothing can turn them off in the player's terminal.
    Settings {
        resolution: Resolution::Auto,
        key_releases: !is_remote(&variable),
        ..default_settings(variable)
    }
}

fn color_depth(variable: impl Fn(&str) -> String) -> ColorDepth {
    let term = variable("TERM");
    let claims_rgb = matches!(&variable("COLORTERM").to_lowercase()[..], "truecolor" | "24bit")
        || TRUECOLOR_TERMS.iter().any(|name| term.contains(name))
        || TerminalKind::named(&variable("XTERM_VERSION")) == TerminalKind::Truecolor
        || !variable("WT_SESSION").is_empty();
    if !variable("NO_COLOR").is_empty() || COLORLESS_TERMS.contains(&&term[..]) {
        ColorDepth::None
    } else if BASIC_TERMS.contains(&&term[..]) {
        ColorDepth::Basic
    } else if claims_rgb && variable("STY").is_empty() {
        // GNU screen, which sets `STY`, inherits these variables but cannot show RGB.
        ColorDepth::True
    } else {
        ColorDepth::Extended
    }
}

fn glyphs(variable: impl Fn(&str) -> String) -> Glyphs {
    let locale =
        ["LC_ALL", "LC_CTYPE", "LANG"].map(&variable).into_iter().find(|value| !value.is_empty());
    let is_utf8 = locale
        .map_or(cfg!(windows), |locale| locale.to_lowercase().replace('-', "").contains("utf8"));
    // The fonts of text consoles have no braille and few blocks, and only eight backgrounds.
    let is_console = CONSOLE_TERMS.contains(&&variable("TERM")[..]);
    if is_utf8 && !is_console { Glyphs::Braille } else { Glyphs::Ascii }
}

/// Whether the player is at another machine, and would not hear this one's speaker.
pub(super) fn is_remote(variable: impl Fn(&str) -> String) -> bool {
    is_any_set(&["SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"], variable)
}

/// Whether the output is being recorded, so that a viewer's terminal would obey any mode or query in it.
pub(super) fn is_recorded(variable: impl Fn(&str) -> String) -> bool {
    is_any_set(&["ASCIINEMA_REC", "ASCIINEMA_SESSION"], variable)
}

fn is_any_set(names: &[&str], variable: impl Fn(&str) -> String) -> bool {
    names.iter().any(|name| !variable(name).is_empty())
}

/// The default frame rate, in frames per second.
pub(super) fn frame_rate(variable: impl Fn(&str) -> String) -> f64 {
    if is_remote(variable) { 30.0 } else { 60.0 }
}

/// Says what would answer the status queries that pace the output: the terminal, a multiplexer in
/// between, or nothing because the output is being recorded.
pub(super) fn ack_source(variable: impl Fn(&str) -> String) -> AckSource {
    if is_recorded(&variable) {
        AckSource::None
    } else if is_any_set(&["TMUX", "STY", "ZELLIJ"], &variable)
        || ["screen", "tmux"].iter().any(|name| variable("TERM").starts_with(name))
    {
        AckSource::Relay
    } else {
        AckSource::Terminal
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn environment(text: &str) -> impl Fn(&str) -> String {
        move |name| {
            text.split(' ')
                .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
                .unwrap_or("")
                .into()
        }
    }

    #[test]
    fn colour_depth_is_256_unless_the_environment_says_otherwise() {
        let cases = [
            ("TERM=xterm", ColorDepth::Extended),
            ("TERM=xterm-kitty", ColorDepth::True),
            ("TERM=xterm-256color COLORTERM=truecolor", ColorDepth::True),
            ("TERM=screen COLORTERM=truecolor STY=1.pts", ColorDepth::Extended),
            ("TERM=xterm XTERM_VERSION=XTerm(379)", ColorDepth::True),
            ("TERM=xterm XTERM_VERSION=XTerm(297)", ColorDepth::Extended),
            ("TERM=linux", ColorDepth::Basic),
            ("TERM=xterm-kitty NO_COLOR=1", ColorDepth::None),
            ("TERM=xterm NO_COLOR=", ColorDepth::Extended),
        ];
        for (text, depth) in cases {
            assert_eq!(color_depth(environment(text)), depth, "{text}");
        }
    }

    #[test]
    fn braille_needs_utf8_in_the_locale_variable_that_takes_precedence() {
        assert_eq!(glyphs(environment("LANG=en_GB.utf8")), Glyphs::Braille);
        assert_eq!(glyphs(environment("LANG=en_GB.UTF-8 LC_ALL=C")), Glyphs::Ascii);
        assert_eq!(glyphs(environment("LANG=en_GB.UTF-8 TERM=linux")), Glyphs::Ascii);
    }
}
