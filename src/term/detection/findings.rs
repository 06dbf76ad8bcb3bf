//! Decides what a terminal gets, from its environment, its answers and the table of known terminals. Each decision has its
//! reason, for `paledot doctor`.

use glam::UVec2;

use super::environment::Environment;
use super::known_terminals::{Colors, Images, Profile, Remedy, UNKNOWN, recognise};
use super::probe::Answers;
use super::tmux_clients::TmuxClients;
use crate::term::{BrailleInk, ColorDepth, Glyphs, ImageProtocol};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Findings {
    pub(crate) terminal: Finding<&'static Profile>,
    pub(crate) colors: Finding<ColorDepth>,
    pub(crate) look: Finding<Glyphs>,
    pub(crate) images: Finding<Option<ImageProtocol>>,
    pub(crate) has_key_releases: Finding<bool>,
    /// Whether more colours than were found would garble the screen, and whether any other look would.
    pub(crate) garbles_more_colors: bool,
    pub(crate) garbles_other_looks: bool,
    /// The terminal that draws the glyphs. It is another only behind a multiplexer.
    pub(crate) outer: &'static Profile,
    is_rounded_by_tmux: bool,
    answers: Answers,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finding<T> {
    pub(crate) value: T,
    pub(crate) reason: String,
}

/// What drawing and steering need to know of a terminal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Capabilities {
    pub(crate) has_key_releases: bool,
    pub(crate) images: Option<ImageProtocol>,
    /// Whether characters of ambiguous width, such as rules and block elements, take two columns.
    pub(crate) has_wide_symbols: bool,
    /// The size of a cell in pixels.
    pub(crate) cell_size: Option<UVec2>,
    pub(crate) braille_ink: BrailleInk,
}

fn because<T>(value: T, reason: impl Into<String>) -> Finding<T> {
    Finding { value, reason: reason.into() }
}

impl Findings {
    pub(super) fn new(
        environment: &Environment,
        answers: Answers,
        clients: Option<&TmuxClients>,
    ) -> Self {
        let terminal = match (recognise(environment, &answers, |_| true), answers.name) {
            (Some((profile, sign)), _) => because(profile, sign),
            (None, Some(name)) => because(&UNKNOWN, format!("it calls itself {name}")),
            (None, None) => because(&UNKNOWN, "it gave no sign that the game knows"),
        };
        let profile = terminal.value;
        let outer =
            if profile.is_multiplexer { outer_terminal(environment, clients) } else { profile };
        // A terminal that gives its name is modern, whatever `TERM` says.
        let may_be_old = answers.name.is_none();
        let is_console = matches!(outer.look, Some((Glyphs::Ascii, _)));
        Self {
            colors: colors(profile, environment, &answers, clients),
            look: look(outer, environment, &answers),
            images: images(profile, &answers),
            has_key_releases: match (profile.is_multiplexer, answers.has_kitty_keyboard) {
                (true, _) => because(false, "it passes on no releases"),
                (false, true) => because(true, "it has the kitty keyboard protocol"),
                (false, false) => because(false, "it offered no kitty keyboard protocol"),
            },
            garbles_more_colors: may_be_old
                && matches!(profile.colors, Colors::Always(_) | Colors::OnlyIfClaimed),
            garbles_other_looks: answers.lacks_utf8 || (may_be_old && is_console),
            is_rounded_by_tmux: profile.colors == Colors::OfClients
                && clients.is_some_and(|clients| !clients.pass_rgb),
            terminal,
            outer,
            answers,
        }
    }

    pub(crate) fn capabilities(&self) -> Capabilities {
        Capabilities {
            has_key_releases: self.has_key_releases.value,
            images: self.images.value,
            has_wide_symbols: self.answers.has_wide_symbols,
            cell_size: self.answers.cell_size,
            braille_ink: self.outer.braille_ink,
        }
    }

    /// Whether the terminal might have printed a query, or misplaced the cells that were sent before it answered.
    pub(crate) fn needs_repaint(&self) -> bool {
        let is_unknown = self.answers.name.is_some() && *self.terminal.value == UNKNOWN;
        is_unknown || self.answers.has_wide_symbols || self.answers.lacks_utf8
    }

    /// The change to the terminal or its environment that would do the most good, if one is known.
    pub(crate) fn remedy(&self) -> Option<&'static str> {
        let (profile, colors) = (self.terminal.value, self.colors.value);
        match profile.remedy.or(self.outer.remedy) {
            _ if self.answers.lacks_utf8 => Some("Set this terminal to UTF-8, for braille."),
            _ if self.garbles_other_looks => {
                Some("Use a terminal in a window, for braille and colour.")
            }
            _ if self.look.value == Glyphs::Ascii => Some("Set LANG to C.UTF-8, for braille."),
            _ if colors == ColorDepth::None || colors == ColorDepth::Basic => {
                Some("Set TERM to xterm-256color and unset NO_COLOR, for full colour.")
            }
            _ if self.answers.has_wide_symbols => {
                Some("Have this terminal draw symbols of ambiguous width in one column.")
            }
            _ if self.is_rounded_by_tmux => Some(
                "If the terminal around tmux has truecolour, add this to tmux.conf, and attach again: \
                 set -as terminal-features ',*:RGB'",
            ),
            Some(Remedy::Braille(remedy)) => Some(remedy),
            // Whether more colours would get through is not known, and a key tries that.
            _ if profile.is_multiplexer
                && colors == ColorDepth::Extended
                && !self.garbles_more_colors =>
            {
                None
            }
            _ if profile.is_multiplexer => {
                Some("Play outside the multiplexer, which hides pixels and key releases.")
            }
            Some(Remedy::Pixels(remedy)) if self.images.value.is_none() => Some(remedy),
            Some(Remedy::Releases(remedy)) if !self.has_key_releases.value => Some(remedy),
            _ => None,
        }
    }
}

/// The terminal around a multiplexer. Its variables may be from a terminal that has gone, so tmux's word comes first.
fn outer_terminal(environment: &Environment, clients: Option<&TmuxClients>) -> &'static Profile {
    let answers = Answers { name: clients.and_then(|clients| clients.name), ..Answers::default() };
    let environment = if clients.is_some() { &Environment::default() } else { environment };
    recognise(environment, &answers, |profile| !profile.is_multiplexer)
        .map_or(&UNKNOWN, |(profile, _)| profile)
}

fn colors(
    profile: &Profile,
    environment: &Environment,
    answers: &Answers,
    clients: Option<&TmuxClients>,
) -> Finding<ColorDepth> {
    use ColorDepth::{Extended, True};
    match (profile.colors, environment.truecolor_claim()) {
        _ if environment.get("NO_COLOR").is_some() => because(ColorDepth::None, "NO_COLOR is set"),
        (Colors::Always(depth), _) => because(depth, format!("as {} always has", profile.name)),
        (Colors::OfClients, _) => match clients.map(|clients| clients.pass_rgb) {
            Some(true) => because(True, "tmux passes it on"),
            Some(false) => because(Extended, "tmux would round truecolour to greys"),
            None => because(Extended, "tmux cannot be asked what it passes on"),
        },
        _ if answers.has_kept_rgb => because(True, "it read back a colour that it was given"),
        (_, Some(variable)) => because(True, format!("{variable} says so")),
        (colors, None) if environment.is_recorded() && colors != Colors::OnlyIfClaimed => {
            because(True, "a recording cannot be asked, and its players have it")
        }
        (_, None) => because(Extended, "nothing says that it has more"),
    }
}

fn look(outer: &Profile, environment: &Environment, answers: &Answers) -> Finding<Glyphs> {
    match outer.look {
        _ if answers.lacks_utf8 => because(Glyphs::Ascii, "it does not read UTF-8"),
        _ if !environment.has_utf8_locale() => because(Glyphs::Ascii, "the locale is not UTF-8"),
        Some((glyphs, reason)) => because(glyphs, reason),
        None => because(Glyphs::Braille, "the usual look"),
    }
}

fn images(profile: &Profile, answers: &Answers) -> Finding<Option<ImageProtocol>> {
    let kitty = answers.has_kitty_graphics.then_some(ImageProtocol::Kitty);
    let sixel = answers.sixel_colors.map(|colors| ImageProtocol::Sixel { colors });
    match (profile.images, kitty, sixel) {
        (Images::Neither, ..) => because(None, "it passes on no pictures"),
        (_, None, None) => because(None, "it offered neither kitty graphics nor sixel"),
        (Images::KittyOnly, _, Some(_)) => because(kitty, "its sixels would erase the text"),
        (Images::SixelOrKitty, Some(_), Some(_)) => {
            because(sixel, "its kitty graphics have faults")
        }
        _ => because(kitty.or(sixel), "it offered that"),
    }
}
