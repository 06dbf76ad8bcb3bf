//! Stand-ins for real terminals. Each reads the queries that it is sent, and answers as the real one does.
//!
//! The answers of xterm, VTE, Konsole, kitty and tmux were recorded. The others are from each terminal's
//! source, or from reports of what it sent.

use std::time::Duration;

use super::{Detector, Environment};
use crate::term::{Input, InputDecoder};

#[derive(Clone, Copy)]
pub(crate) struct StandIn {
    /// Its variables, of which the first is `TERM`.
    pub(crate) variables: &'static str,
    pub(crate) name: Option<&'static str>,
    pub(crate) secondary: &'static str,
    pub(crate) primary: &'static str,
    /// The answer to DECRQSS, once an RGB background has been set.
    pub(crate) color: Option<&'static str>,
    /// A cell's height and width.
    pub(crate) cell: Option<&'static str>,
    pub(crate) has_kitty_keyboard: bool,
    pub(crate) has_kitty_graphics: bool,
    /// Whether it would show a control string as text, or put it in a title.
    pub(crate) leaks_control_strings: bool,
    /// How many columns a rule and a braille cell take.
    pub(crate) widths: [u16; 2],
}

const PLAIN: StandIn = StandIn {
    variables: "TERM=xterm-256color",
    name: None,
    secondary: "",
    primary: "",
    color: None,
    cell: None,
    has_kitty_keyboard: false,
    has_kitty_graphics: false,
    leaks_control_strings: false,
    widths: [1, 1],
};

#[rustfmt::skip]
mod table {
    use super::{PLAIN, StandIn};

    pub(crate) const XTERM: StandIn = StandIn { variables: "TERM=xterm XTERM_VERSION=XTerm(379)", name: Some("XTerm(379)"),
        secondary: "41;379;0", primary: "64;1;2;6;9;15;16;17;18;21;22;28", color: Some("1$r0;48:2::1:2:3m"), ..PLAIN };
    pub(crate) const VS_CODE: StandIn = StandIn { variables: "TERM=xterm-256color TERM_PROGRAM=vscode COLORTERM=truecolor",
        name: Some("xterm.js(6.0.0)"), secondary: "0;276;0", primary: "1;2", color: Some("1$r0m"), ..PLAIN };
    pub(crate) const WINDOWS_TERMINAL: StandIn = StandIn { variables: "TERM=xterm-256color WT_SESSION=5720ee6d",
        secondary: "0;10;1", primary: "61;4;6;7;14;21;22;23;24;28;32;42", cell: Some("20;10"), ..PLAIN };
    pub(crate) const TERMINAL_APP: StandIn = StandIn { variables: "TERM=xterm-256color TERM_PROGRAM=Apple_Terminal",
        secondary: "1;95;0", primary: "1;2", leaks_control_strings: true, ..PLAIN };
    pub(crate) const ITERM2: StandIn = StandIn { variables: "TERM=xterm-256color TERM_PROGRAM=iTerm.app COLORTERM=truecolor",
        name: Some("iTerm2 3.6.1"), secondary: "64;2500;0", primary: "64;1;2;4;6;17;18;21;22", has_kitty_keyboard: true,
        has_kitty_graphics: true, ..PLAIN };
    pub(crate) const VTE: StandIn = StandIn { variables: "TERM=xterm-256color COLORTERM=truecolor VTE_VERSION=7006",
        secondary: "65;7006;1", primary: "65;1;9", color: Some("0$r"), ..PLAIN };
    pub(crate) const KONSOLE: StandIn = StandIn { variables: "TERM=xterm-256color COLORTERM=truecolor KONSOLE_VERSION=221203",
        name: Some("Konsole 22.12.3"), secondary: "1;115;0", primary: "62;1;4", cell: Some("21;10"), has_kitty_graphics: true,
        ..PLAIN };
    pub(crate) const ALACRITTY: StandIn = StandIn { variables: "TERM=xterm-256color COLORTERM=truecolor ALACRITTY_WINDOW_ID=7",
        secondary: "0;2402;1", primary: "6", has_kitty_keyboard: true, ..PLAIN };
    pub(crate) const WEZTERM: StandIn = StandIn { variables: "TERM=xterm-256color TERM_PROGRAM=WezTerm COLORTERM=truecolor",
        name: Some("WezTerm 20240203-110809-5046fc22"), secondary: "1;277;0", primary: "65;4;6;18;22", cell: Some("22;10"),
        has_kitty_graphics: true, ..PLAIN };
    pub(crate) const GHOSTTY: StandIn = StandIn { variables: "TERM=xterm-ghostty TERM_PROGRAM=ghostty COLORTERM=truecolor",
        name: Some("ghostty 1.3.1"), secondary: "1;10;0", primary: "62;22;52", color: Some("1$r0;48:2::1:2:3m"),
        cell: Some("21;10"), has_kitty_keyboard: true, has_kitty_graphics: true, ..PLAIN };
    pub(crate) const KITTY: StandIn = StandIn { variables: "TERM=xterm-kitty COLORTERM=truecolor", name: Some("kitty(0.26.5)"),
        secondary: "1;4000;26", primary: "62;", color: Some("1$r48:2:1:2:3m"), cell: Some("19;10"), has_kitty_keyboard: true,
        has_kitty_graphics: true, ..PLAIN };
    pub(crate) const FOOT: StandIn = StandIn { variables: "TERM=foot COLORTERM=truecolor", name: Some("foot(1.13.1)"),
        secondary: "1;011301;0", primary: "62;4;22", cell: Some("20;10"), has_kitty_keyboard: true, ..PLAIN };
    pub(crate) const PUTTY: StandIn = StandIn { variables: "TERM=xterm", secondary: "0;136;0", primary: "6", ..PLAIN };
    pub(crate) const TMUX: StandIn = StandIn { variables: "TERM=tmux-256color TMUX=/tmp/tmux-0/default,7,0 COLORTERM=truecolor",
        name: Some("tmux 3.3a"), secondary: "84;0;0", primary: "1;2", leaks_control_strings: true, ..PLAIN };
    pub(crate) const ZELLIJ: StandIn = StandIn { variables: "TERM=xterm-256color ZELLIJ=0 COLORTERM=truecolor",
        name: Some("Zellij(4500)"), secondary: "0;4500;1", primary: "62;4;52", has_kitty_keyboard: true, ..PLAIN };
    pub(crate) const LINUX_CONSOLE: StandIn = StandIn { variables: "TERM=linux", primary: "6", leaks_control_strings: true, ..PLAIN };
}
pub(crate) use table::*;

/// Parses `NAME=value` words. The locale is UTF-8 unless they say otherwise.
pub(crate) fn environment(variables: &str) -> Environment {
    let given = variables.split(' ').filter_map(|pair| pair.split_once('='));
    [("LANG", "C.UTF-8")].into_iter().chain(given).collect()
}

impl StandIn {
    /// The same terminal, as a server sees it.
    pub(crate) fn over_ssh(self) -> Self {
        Self { variables: self.variables.split(' ').next().unwrap(), ..self }
    }

    /// A detector that has had all of this terminal's answers.
    pub(crate) fn detected(&self) -> Detector {
        let mut detector = Detector::asking(environment(self.variables));
        self.converse(&mut detector);
        detector
    }

    /// Answers until there are no more queries.
    pub(crate) fn converse(&self, detector: &mut Detector) {
        while let queries @ [_, ..] = &detector.take_queries()[..] {
            for input in self.answer(queries) {
                assert!(matches!(input, Input::Reply(_)), "an answer was read as {input:?}");
                detector.on_input(input);
            }
        }
    }

    pub(crate) fn answer(&self, output: &[u8]) -> Vec<Input> {
        let (mut answers, mut cursor) = (String::new(), (1, 1));
        for sequence in String::from_utf8_lossy(output).split('\x1b') {
            assert!(
                !(self.leaks_control_strings && sequence.starts_with(['P', '_'])),
                "{sequence:?} leaked"
            );
            cursor = match sequence {
                "[H─" => (1, 1 + self.widths[0]),
                "[2H⣿" => (2, 1 + self.widths[1]),
                _ => cursor,
            };
            let answer = match sequence {
                "[6n" => Some(format!("[{};{}R", cursor.0, cursor.1)),
                "[16t" => self.cell.map(|cell| format!("[6;{cell}t")),
                "[>q" => self.name.map(|name| format!("P>|{name}\x1b\\")),
                "[?u" => self.has_kitty_keyboard.then(|| "[?0u".into()),
                "[>c" => (!self.secondary.is_empty()).then(|| format!("[>{}c", self.secondary)),
                "[c" => Some(format!("[?{}c", self.primary)),
                "[5n" => Some("[0n".into()),
                "P$qm" => self.color.map(|color| format!("P{color}\x1b\\")),
                _ if sequence.starts_with("_Ga=q") => {
                    self.has_kitty_graphics.then(|| "_Gi=7065;OK\x1b\\".into())
                }
                _ => None,
            };
            answers.extend(answer.map(|answer| format!("\x1b{answer}")));
        }
        InputDecoder::default().feed(answers.as_bytes(), Duration::ZERO)
    }
}
