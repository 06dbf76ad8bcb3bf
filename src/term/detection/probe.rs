//! Asks a terminal about itself. Nothing waits for the replies, and silence means "unknown".
//!
//! There are two rounds. The first has only queries that every terminal answers or ignores. The second
//! would be printed as text by some, so it goes only to a terminal that has shown that it is modern.

use arrayvec::ArrayString;
use glam::UVec2;

/// Prints a rule on the first row and a braille cell on the second, which the next frame covers, and asks where each left
/// the cursor.
const WIDTH_QUERIES: &[u8] = "\x1b[H─\x1b[6n\x1b[2H⣿\x1b[6n".as_bytes();
pub(super) const CELL_SIZE_QUERY: &[u8] = b"\x1b[16t";
/// XTVERSION, the kitty keyboard flags, and the secondary and primary device attributes. Every terminal answers the last.
const FIRST_QUERIES: &[u8] = b"\x1b[>q\x1b[?u\x1b[>c\x1b[c";
/// Sets an RGB background and reads it back with DECRQSS.
const COLOR_QUERY: &[u8] = b"\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m";
const KITTY_GRAPHICS_QUERY: &[u8] = b"\x1b_Ga=q,i=7065,s=1,v=1,f=24;AAAA\x1b\\";
/// Asks for 256 sixel colours, since xterm starts with 16, and then how many there are.
const SIXEL_QUERIES: &[u8] = b"\x1b[?1;3;256S\x1b[?1;1S";
/// The reply to this marks the end of the second round.
const LAST_QUERY: &[u8] = b"\x1b[>c";

/// The sixel colours to assume if the terminal does not say.
const USUAL_SIXEL_COLORS: u16 = 256;

/// The start of a terminal's name and version, such as `kitty(0.26.5)`. It is printable ASCII.
pub(crate) type TerminalName = ArrayString<24>;

/// A terminal's answer to one of the queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Name(TerminalName),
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
    /// Rows and columns are counted from one.
    Cursor {
        row: u16,
        column: u16,
    },
}

/// What a terminal has said of itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Answers {
    pub(super) name: Option<TerminalName>,
    /// The model and the version in its secondary device attributes.
    pub(super) model: Option<(u16, u16)>,
    pub(super) has_kept_rgb: bool,
    pub(super) has_kitty_keyboard: bool,
    pub(super) has_kitty_graphics: bool,
    pub(super) sixel_colors: Option<u16>,
    pub(super) cell_size: Option<UVec2>,
    pub(super) has_wide_symbols: bool,
    /// Whether it printed one character's bytes as several characters.
    pub(super) lacks_utf8: bool,
}

/// One conversation with a terminal.
pub(super) struct Probe {
    pub(super) round: Round,
    pub(super) answers: Answers,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Round {
    First,
    Second,
    Done,
}

impl Probe {
    /// Appends the first queries to `out`.
    pub(super) fn start(may_send_utf8: bool, out: &mut Vec<u8>) -> Self {
        let widths = if may_send_utf8 { WIDTH_QUERIES } else { &[] };
        out.extend([widths, CELL_SIZE_QUERY, FIRST_QUERIES].concat());
        Self { round: Round::First, answers: Answers::default() }
    }

    /// Appends any further queries to `out`. A multiplexer is sent none, since it would answer for itself or leak them.
    pub(super) fn on_reply(
        &mut self,
        reply: Reply,
        is_multiplexer: impl FnOnce(&Answers) -> bool,
        out: &mut Vec<u8>,
    ) {
        let answers = &mut self.answers;
        match (self.round, reply) {
            (_, Reply::CellSize(size)) => answers.cell_size = Some(size),
            (Round::First, Reply::Name(name)) => answers.name = Some(name),
            (Round::First, Reply::SecondaryAttributes { model, version }) => {
                answers.model = Some((model, version))
            }
            (Round::First, Reply::KittyKeyboard) => answers.has_kitty_keyboard = true,
            (Round::First, Reply::Cursor { row: 1, column }) => {
                answers.has_wide_symbols = column == 3
            }
            (Round::First, Reply::Cursor { column, .. }) => answers.lacks_utf8 = column > 3,
            (Round::First, Reply::Attributes { has_sixel }) => {
                answers.sixel_colors = has_sixel.then_some(USUAL_SIXEL_COLORS);
                // A terminal that gives its name skips the control strings that it does not understand.
                let is_modern = answers.name.is_some();
                if is_multiplexer(answers) || !(is_modern || has_sixel) {
                    return self.round = Round::Done;
                }
                if is_modern {
                    out.extend(COLOR_QUERY.iter().chain(KITTY_GRAPHICS_QUERY));
                }
                if has_sixel {
                    out.extend(SIXEL_QUERIES);
                }
                out.extend(LAST_QUERY);
                self.round = Round::Second;
            }
            (Round::Second, Reply::Truecolor) => answers.has_kept_rgb = true,
            (Round::Second, Reply::KittyGraphics) => answers.has_kitty_graphics = true,
            (Round::Second, Reply::SixelColors(count @ 2..)) => {
                answers.sixel_colors = answers.sixel_colors.and(Some(count))
            }
            (Round::Second, Reply::SecondaryAttributes { .. }) => self.round = Round::Done,
            _ => {}
        }
    }
}

impl Reply {
    /// Interprets the text of a device control string or an application program command, including the
    /// `P` or `_` that introduces it.
    pub(in crate::term) fn from_control_string(text: &str) -> Option<Self> {
        if let Some(name) = text.strip_prefix("P>|") {
            return Some(Self::Name(terminal_name(name)));
        }
        // The colour's parts may be separated by colons, with or without an empty colour space.
        let is_color = text.starts_with("P1$r") && text.replace(':', ";").ends_with(";1;2;3m");
        let is_graphics = text.starts_with("_G") && text.ends_with(";OK");
        is_color.then_some(Self::Truecolor).or(is_graphics.then_some(Self::KittyGraphics))
    }
}

pub(super) fn terminal_name(text: &str) -> TerminalName {
    let mut name = TerminalName::new();
    let printable = text.chars().filter(|glyph| matches!(glyph, ' '..='~'));
    printable.take(name.capacity()).for_each(|glyph| name.push(glyph));
    name
}
