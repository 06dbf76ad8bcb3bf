//! Asks a terminal what it can do. Nothing waits for the replies, and silence means "unknown".
//!
//! There are two rounds. The first has only queries that every terminal answers or ignores. The second
//! would be printed as text by some, so it goes only to a terminal that has shown that it is modern.

use glam::UVec2;

use super::{Glyphs, ImageProtocol};

/// XTVERSION, the kitty keyboard flags, and the secondary and primary device attributes. Every terminal answers the last.
const FIRST_QUERIES: &[u8] = b"\x1b[>q\x1b[?u\x1b[>c\x1b[c";
/// Prints a rule, which the first frame then covers, and asks where that left the cursor.
const WIDTH_QUERY: &[u8] = "\x1b[H─\x1b[6n".as_bytes();
/// Sets an RGB background and reads it back with DECRQSS.
const COLOR_QUERY: &[u8] = b"\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m";
const KITTY_GRAPHICS_QUERY: &[u8] = b"\x1b_Ga=q,i=7065,s=1,v=1,f=24;AAAA\x1b\\";
/// Asks for 256 sixel colours, since xterm starts with 16, and then how many there are, and a cell's size.
const SIXEL_QUERIES: &[u8] = b"\x1b[?1;3;256S\x1b[?1;1S\x1b[16t";
/// The reply to this marks the end of the second round.
const LAST_QUERY: &[u8] = b"\x1b[>c";

const FIRST_TRUECOLOR_XTERM_PATCH: u32 = 331;
/// The sixel colours to assume if the terminal does not say.
const USUAL_SIXEL_COLORS: u16 = 256;

/// What a terminal is known to do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Capabilities {
    pub(crate) has_truecolor: bool,
    pub(crate) has_key_releases: bool,
    pub(crate) images: Option<ImageProtocol>,
    /// Whether characters of ambiguous width, such as rules and block elements, take two columns.
    pub(crate) has_wide_symbols: bool,
    /// The size of a cell in pixels.
    pub(crate) cell_size: Option<UVec2>,
}

/// A terminal's answer to one of the queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Version(TerminalKind),
    SecondaryAttributes {
        model: u16,
        version: u16,
    },
    /// The primary device attributes. A terminal answers in order, so this also shows that it has
    /// handled everything that was sent before the query.
    Attributes {
        has_sixel: bool,
    },
    /// The RGB background was read back unchanged.
    Truecolor,
    KittyKeyboard,
    KittyGraphics,
    SixelColors(u16),
    CellSize(UVec2),
    /// The cursor is in this column of the top row, counted from one.
    CursorColumn(u16),
}

/// What a terminal's name and version say about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TerminalKind {
    /// It answers for itself, and hides the terminal that the player sees.
    Multiplexer,
    /// It has truecolour, and its sixels work better than its kitty graphics.
    PrefersSixel,
    Truecolor,
    Unknown,
}

/// The conversation with one terminal.
#[derive(Default)]
pub(crate) struct CapabilityProbe {
    round: Round,
    kind: Option<TerminalKind>,
    found: Capabilities,
    outgoing: Vec<u8>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Round {
    #[default]
    Done,
    First,
    Second,
}

impl CapabilityProbe {
    /// Starts asking. A default probe asks nothing.
    pub(crate) fn start(glyphs: Glyphs) -> Self {
        let outgoing =
            [if glyphs == Glyphs::Ascii { &[] } else { WIDTH_QUERY }, FIRST_QUERIES].concat();
        Self { round: Round::First, outgoing, ..Self::default() }
    }

    /// The queries that are waiting to be sent.
    pub(crate) fn take_queries(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.outgoing)
    }

    /// The first round ends with a query for the primary device attributes.
    pub(crate) fn is_in_first_round(&self) -> bool {
        self.round == Round::First
    }

    /// Returns what the terminal can do, if this reply is the last.
    pub(crate) fn on_reply(&mut self, reply: Reply) -> Option<Capabilities> {
        match (self.round, reply) {
            (Round::First, Reply::Version(kind)) => {
                self.kind = Some(kind);
                self.found.has_truecolor |=
                    matches!(kind, TerminalKind::Truecolor | TerminalKind::PrefersSixel);
            }
            (Round::First, Reply::SecondaryAttributes { model, version }) => {
                // These have truecolour, and may not answer XTVERSION.
                let is_vte = matches!((model, version), (1 | 61 | 65, 3600..10_000));
                let is_windows_terminal = (model, version) == (0, 10);
                self.found.has_truecolor |= is_vte || is_windows_terminal;
            }
            (Round::First, Reply::Attributes { has_sixel }) => {
                return self.end_first_round(has_sixel);
            }
            // A multiplexer may speak part of the protocol, but passes on no releases.
            (Round::First, Reply::KittyKeyboard) => {
                self.found.has_key_releases = self.kind != Some(TerminalKind::Multiplexer);
            }
            (Round::First, Reply::CursorColumn(column)) => {
                self.found.has_wide_symbols = column == 3
            }
            (Round::Second, Reply::Truecolor) => self.found.has_truecolor = true,
            (Round::Second, Reply::KittyGraphics) => {
                let prefers_sixel =
                    self.kind == Some(TerminalKind::PrefersSixel) && self.found.images.is_some();
                self.found.images =
                    if prefers_sixel { self.found.images } else { Some(ImageProtocol::Kitty) };
            }
            (Round::Second, Reply::SixelColors(count @ 2..)) => {
                if let Some(ImageProtocol::Sixel { colors }) = &mut self.found.images {
                    *colors = count;
                }
            }
            (Round::Second, Reply::CellSize(size)) => self.found.cell_size = Some(size),
            (Round::Second, Reply::SecondaryAttributes { .. }) => {
                self.round = Round::Done;
                return Some(self.found);
            }
            _ => {}
        }
        None
    }

    /// What has been found so far.
    pub(crate) fn found(&self) -> Capabilities {
        self.found
    }

    /// Whether the terminal might have printed a query, or misplaced the first frames' cells.
    pub(crate) fn needs_repaint(&self) -> bool {
        self.kind == Some(TerminalKind::Unknown) || self.found.has_wide_symbols
    }

    fn end_first_round(&mut self, has_sixel: bool) -> Option<Capabilities> {
        // A terminal that answers XTVERSION skips the control strings that it does not understand.
        let is_modern = self.kind.is_some();
        if self.kind == Some(TerminalKind::Multiplexer) || !(is_modern || has_sixel) {
            self.round = Round::Done;
            return Some(self.found);
        }
        if is_modern {
            self.outgoing.extend(COLOR_QUERY.iter().chain(KITTY_GRAPHICS_QUERY));
        }
        if has_sixel {
            self.found.images = Some(ImageProtocol::Sixel { colors: USUAL_SIXEL_COLORS });
            self.outgoing.extend(SIXEL_QUERIES);
        }
        self.outgoing.extend(LAST_QUERY);
        self.round = Round::Second;
        None
    }
}

impl Reply {
    /// Interprets the text of a device control string or an application program command, including the
    /// `P` or `_` that introduces it.
    pub(super) fn from_control_string(text: &str) -> Option<Self> {
        if let Some(name) = text.strip_prefix("P>|") {
            return Some(Self::Version(TerminalKind::named(name)));
        }
        // The colour's parts may be separated by colons, with or without an empty colour space.
        let is_color = text.starts_with("P1$r") && text.replace(':', ";").ends_with(";1;2;3m");
        let is_graphics = text.starts_with("_G") && text.ends_with(";OK");
        is_color.then_some(Self::Truecolor).or(is_graphics.then_some(Self::KittyGraphics))
    }
}

impl TerminalKind {
    /// `name` is an XTVERSION reply such as `kitty(0.26.5)`, or the like from the environment.
    pub(crate) fn named(name: &str) -> Self {
        let name = name.to_lowercase();
        let is_any = |names: &[&str]| names.iter().any(|known| name.starts_with(known));
        let xterm_patch =
            name.strip_prefix("xterm(").and_then(|rest| rest.strip_suffix(')')?.parse().ok());
        if is_any(&["tmux", "screen", "zellij"]) {
            Self::Multiplexer
        } else if is_any(&["wezterm", "konsole", "iterm2"]) {
            Self::PrefersSixel
        } else if is_any(&["kitty", "ghostty", "foot", "vte", "xterm.js", "mintty", "contour"])
            || xterm_patch >= Some(FIRST_TRUECOLOR_XTERM_PATCH)
        {
            Self::Truecolor
        } else {
            Self::Unknown
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::term::{Input, InputDecoder};

    /// Plays a terminal that gives these replies to the two rounds. Returns the second round's queries too.
    fn converse(first: &str, second: &str) -> (Capabilities, String) {
        let (mut probe, mut decoder) =
            (CapabilityProbe::start(Glyphs::Braille), InputDecoder::default());
        let (mut found, mut queries) = (None, Vec::new());
        for replies in [first, second] {
            queries = probe.take_queries();
            for input in decoder.feed(replies.as_bytes(), Duration::ZERO) {
                let Input::Reply(reply) = input else {
                    panic!("{replies:?} was read as {input:?}")
                };
                found = found.or(probe.on_reply(reply));
            }
        }
        (found.expect("the conversation ends"), String::from_utf8(queries).unwrap())
    }

    #[test]
    fn each_terminal_is_offered_what_it_has() {
        let sixel = |colors| Some(ImageProtocol::Sixel { colors });
        let cases = [
            (
                "\x1bP>|kitty(0.26.5)\x1b\\\x1b[>1;4000;26c\x1b[?62;c",
                "\x1bP1$r48:2:1:2:3m\x1b\\\x1b_Gi=7065;OK\x1b\\",
                true,
                Some(ImageProtocol::Kitty),
            ),
            (
                "\x1bP>|XTerm(379)\x1b\\\x1b[>19;379;0c\x1b[?63;1;2;4;6c",
                "\x1b[?1;0;16S\x1b[6;19;10t",
                true,
                sixel(16),
            ),
            ("\x1bP>|XTerm(379)\x1b\\\x1b[>41;379;0c\x1b[?64;1;2;6c", "", true, None),
            ("\x1bP>|WezTerm 2024\x1b\\\x1b[?65;4;6c", "\x1b_Gi=7065;OK\x1b\\", true, sixel(256)),
            (
                "\x1bP>|novel 1\x1b\\\x1b[?62c",
                "\x1bP1$r0;48;2;1;2;3m\x1b\\\x1b_Gi=7065;ENOTSUP\x1b\\",
                true,
                None,
            ),
            ("\x1bP>|novel 1\x1b\\\x1b[?62c", "\x1bP1$r0;48;5;16m\x1b\\", false, None),
            ("\x1b[>0;10;1c\x1b[?61;4;6c", "", true, sixel(256)),
            ("\x1b[>65;7006;1c\x1b[?65;1;9c", "", true, None),
        ];
        for (first, second, has_truecolor, images) in cases {
            let (found, _) = converse(first, &format!("{second}\x1b[>0;0;0c"));
            assert_eq!((found.has_truecolor, found.images), (has_truecolor, images), "{first:?}");
        }
    }

    #[test]
    fn releases_are_expected_of_a_terminal_that_reports_its_keyboard_flags() {
        for (first, has_key_releases) in [
            ("\x1b[?0u\x1b[?6c", true),
            ("\x1b[?6c", false),
            ("\x1bP>|Zellij(4100)\x1b\\\x1b[?1u\x1b[?62;4c", false),
        ] {
            assert_eq!(converse(first, "").0.has_key_releases, has_key_releases, "{first:?}");
        }
    }

    #[test]
    fn a_terminal_that_would_print_the_second_round_is_not_sent_it() {
        let (apple, linux) = ("\x1b[>1;95;0c\x1b[?1;2c", "\x1b[?6c");
        let tmux = "\x1bP>|tmux 3.4\x1b\\\x1b[>84;0;0c\x1b[?1;2;4c";
        for replies in [apple, linux, tmux] {
            assert_eq!(converse(replies, ""), (Capabilities::default(), String::new()));
        }
    }
}
