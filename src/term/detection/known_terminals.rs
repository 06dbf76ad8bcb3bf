//! All that the game knows of particular terminals. A new terminal is one row.

use std::ops::Range;

use super::environment::Environment;
use super::probe::Answers;
use crate::term::{BrailleInk, ColorDepth, Glyphs};
use Sign::{AtLeast, Model, Name, Term, Variable, WholeTerm};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Profile {
    pub(crate) name: &'static str,
    /// Any one of these is enough.
    signs: &'static [Sign],
    /// Whether it answers for itself, and hides the terminal that the player sees. It passes on no key releases, even if it
    /// speaks part of the kitty keyboard protocol.
    pub(crate) is_multiplexer: bool,
    pub(super) colors: Colors,
    /// The look to start in and the reason, if that is not braille.
    pub(super) look: Option<(Glyphs, &'static str)>,
    pub(super) images: Images,
    pub(super) braille_ink: BrailleInk,
    /// A change to the terminal itself that would improve the game.
    pub(super) remedy: Option<Remedy>,
}

/// Something that gives a terminal away. An SSH client passes on `TERM` and the answers, but hardly any other variable.
#[derive(Clone, Debug, PartialEq)]
enum Sign {
    /// `TERM` is one of these. That asks programs for less than the terminal may have.
    WholeTerm(&'static [&'static str]),
    /// The answer to XTVERSION starts with this, in any case.
    Name(&'static str),
    /// The secondary device attributes have one of these models, and a version in this range.
    Model(&'static [u16], Range<u16>),
    /// `TERM` contains this.
    Term(&'static str),
    /// The variable is set, and starts with this.
    Variable(&'static str, &'static str),
    /// The variable holds a version number of at least this.
    AtLeast(&'static str, u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Colors {
    Always(ColorDepth),
    /// 256, unless the environment or the terminal claims truecolour.
    AsClaimed,
    /// The same, and without that claim truecolour would be garbled.
    OnlyIfClaimed,
    /// Truecolour if it reaches every terminal that is attached. If not, it would be rounded to greys.
    OfClients,
}

/// Which of the image protocols that a terminal offers may be used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Images {
    KittyOrSixel,
    /// Its kitty graphics have faults.
    SixelOrKitty,
    /// Its sixels erase the text under them.
    KittyOnly,
    Neither,
}

/// What to do, for a player who lacks something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Remedy {
    Braille(&'static str),
    Pixels(&'static str),
    Releases(&'static str),
}

pub(super) const UNKNOWN: Profile = Profile {
    name: "an unknown terminal",
    signs: &[],
    is_multiplexer: false,
    colors: Colors::AsClaimed,
    look: None,
    images: Images::KittyOrSixel,
    braille_ink: BrailleInk::OF_FONTS,
    remedy: None,
};
const MODERN: Profile = Profile { colors: Colors::Always(ColorDepth::True), ..UNKNOWN };
/// These draw braille themselves, in smaller dots than a font has.
const OWN_BRAILLE: Profile = Profile { braille_ink: BrailleInk::OF_SMALL_DOTS, ..MODERN };
const MULTIPLEXER: Profile = Profile { is_multiplexer: true, images: Images::Neither, ..UNKNOWN };

/// Where two rows have equally strong signs, the first wins. So a program comes before those that it may run inside.
#[rustfmt::skip]
const PROFILES: &[Profile] = &[
    Profile { name: "a text console", signs: &[WholeTerm(&["linux", "linux-16color", "cons25", "wsvt25"])],
        colors: Colors::Always(ColorDepth::Basic), look: Some((Glyphs::Ascii, "its font has no braille")), ..UNKNOWN },
    Profile { name: "a terminal of 16 colours", signs: &[WholeTerm(&["ansi", "xterm-color", "xterm-16color"])],
        colors: Colors::Always(ColorDepth::Basic), ..UNKNOWN },
    Profile { name: "a terminal with no colour", signs: &[WholeTerm(&["dumb", "vt100", "vt102", "vt220"])],
        colors: Colors::Always(ColorDepth::None), ..UNKNOWN },

    Profile { name: "tmux", signs: &[Name("tmux"), Model(&[84], 0..1), Variable("TMUX", ""), Term("tmux")],
        colors: Colors::OfClients, ..MULTIPLEXER },
    Profile { name: "Zellij", signs: &[Name("zellij"), Variable("ZELLIJ", "")], ..MULTIPLEXER },
    Profile { name: "GNU screen", signs: &[Name("screen"), Model(&[83], 0..u16::MAX), Variable("STY", ""), Term("screen")],
        colors: Colors::Always(ColorDepth::Extended), ..MULTIPLEXER },

    // Over SSH, VS Code cannot be told from any other program that is built on xterm.js.
    Profile { name: "VS Code", signs: &[Name("xterm.js"), Model(&[0], 276..277), Variable("TERM_PROGRAM", "vscode")],
        look: Some((Glyphs::Blocks, "it forces the dots of braille to black or white")),
        remedy: Some(Remedy::Braille("Set terminal.integrated.minimumContrastRatio to 1, and braille will work too.")),
        ..OWN_BRAILLE },
    Profile { name: "kitty", signs: &[Name("kitty"), Term("kitty")], ..OWN_BRAILLE },
    Profile { name: "Ghostty", signs: &[Name("ghostty"), Term("ghostty")], ..OWN_BRAILLE },
    Profile { name: "foot", signs: &[Name("foot"), Term("foot")], ..OWN_BRAILLE },
    Profile { name: "WezTerm", signs: &[Name("wezterm"), Term("wezterm"), Variable("TERM_PROGRAM", "wezterm")],
        images: Images::SixelOrKitty,
        remedy: Some(Remedy::Releases("Set enable_kitty_keyboard = true in wezterm.lua, for exact steering.")),
        ..OWN_BRAILLE },
    Profile { name: "Alacritty", signs: &[Model(&[0], 500..10_000), Term("alacritty"), Variable("ALACRITTY_WINDOW_ID", "")],
        ..MODERN },
    Profile { name: "iTerm2", signs: &[Name("iterm2"), Variable("TERM_PROGRAM", "iterm.app")],
        images: Images::KittyOnly, remedy: Some(Remedy::Pixels("Update to iTerm2 3.6, for real pixels.")), ..MODERN },
    Profile { name: "Terminal.app", signs: &[Model(&[1], 95..96), Variable("TERM_PROGRAM", "apple_terminal")],
        colors: Colors::OnlyIfClaimed, ..UNKNOWN },
    Profile { name: "Konsole", signs: &[Name("konsole"), Model(&[0, 1], 115..116), Variable("KONSOLE_VERSION", "")],
        images: Images::KittyOnly, ..MODERN },
    Profile { name: "VTE", signs: &[Name("vte"), Model(&[1, 61, 65], 3600..10_000), AtLeast("VTE_VERSION", 3600)],
        ..MODERN },
    Profile { name: "xterm", signs: &[Name("xterm("), AtLeast("XTERM_VERSION", 331)],
        remedy: Some(Remedy::Pixels("Start xterm as `xterm -ti 340`, for real pixels.")), ..MODERN },
    Profile { name: "PuTTY", signs: &[Model(&[0], 136..137), Term("putty")], ..MODERN },
    Profile { name: "mintty", signs: &[Name("mintty"), Variable("TERM_PROGRAM", "mintty")], ..MODERN },
    Profile { name: "Contour", signs: &[Name("contour"), Term("contour")], ..MODERN },
    Profile { name: "Windows Terminal", signs: &[Model(&[0], 10..11), Variable("WT_SESSION", "")], ..MODERN },
    // A shell that is handed to Windows Terminal has no `WT_SESSION`. Every console since Windows 10 has truecolour.
    Profile { name: "a Windows console", signs: &[Variable("OS", "windows_nt")], ..MODERN },
];

/// The terminal that the signs point to, and the sign in words. Only the rows that are `wanted` are tried.
///
/// An answer comes from the terminal itself, so it outranks a variable, which may be left over from another.
pub(super) fn recognise(
    environment: &Environment,
    answers: &Answers,
    wanted: impl Fn(&Profile) -> bool,
) -> Option<(&'static Profile, String)> {
    let signs = (PROFILES.iter().filter(|profile| wanted(profile)))
        .flat_map(|profile| profile.signs.iter().map(move |sign| (profile, sign)));
    signs
        .filter_map(|(profile, sign)| {
            Some((sign.rank(), profile, sign.find(environment, answers)?))
        })
        .min_by_key(|(rank, ..)| *rank)
        .map(|(_, profile, words)| (profile, words))
}

/// Whether the terminal that gave these answers is a multiplexer.
pub(super) fn is_multiplexer(answers: &Answers) -> bool {
    recognise(&Environment::default(), answers, |_| true)
        .is_some_and(|(profile, _)| profile.is_multiplexer)
}

impl Sign {
    /// The strongest sign has the lowest rank.
    fn rank(&self) -> u8 {
        match self {
            WholeTerm(_) => 0,
            Name(_) => 1,
            Model(..) => 2,
            Term(_) | Variable(..) | AtLeast(..) => 3,
        }
    }

    /// Says where the sign was found, if it was.
    fn find(&self, environment: &Environment, answers: &Answers) -> Option<String> {
        let variable = |name: &str, matches: &dyn Fn(&str) -> bool| {
            let value = environment.get(name)?.to_lowercase();
            matches(&value).then(|| format!("by {name}"))
        };
        match self {
            WholeTerm(names) => variable("TERM", &|term| names.contains(&term)),
            Name(start) => (answers.name.filter(|name| name.to_lowercase().starts_with(start)))
                .map(|name| format!("it calls itself {name}")),
            // A terminal with a name of its own only imitates the model that it claims.
            _ if answers.name.is_some() => None,
            Model(models, versions) => (answers.model)
                .filter(|(model, version)| models.contains(model) && versions.contains(version))
                .map(|(model, version)| format!("it answers as model {model}, version {version}")),
            Term(part) => variable("TERM", &|term| term.contains(part)),
            Variable(name, start) => variable(name, &|value| value.starts_with(start)),
            AtLeast(name, least) => variable(name, &|value| {
                value.trim_matches(|glyph: char| !glyph.is_ascii_digit()).parse().ok()
                    >= Some(*least)
            }),
        }
    }
}
