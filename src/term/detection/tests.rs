use glam::UVec2;

use super::stand_ins::*;
use super::*;
use crate::term::ColorDepth::{self, Basic, Extended, True};
use crate::term::Glyphs::{Ascii, Blocks, Braille};
use crate::term::{BrailleInk, ImageProtocol};

const BY_KITTY: Option<ImageProtocol> = Some(ImageProtocol::Kitty);
const BY_SIXEL: Option<ImageProtocol> = Some(ImageProtocol::Sixel { colors: 256 });

fn by_environment(variables: &str) -> Findings {
    Detector::silent(environment(variables)).findings()
}

/// What tmux prints for clients that call themselves so, and have or lack RGB.
fn clients(attached: &[(&str, bool)]) -> TmuxClients {
    let (mut list, mut terminfo) = (String::new(), String::new());
    for (number, (name, has_rgb)) in attached.iter().enumerate() {
        let value = if *has_rgb { "(string) \\033[38:2:%p1%d:%p2%d:%p3%dm" } else { "[missing]" };
        list += &format!("Client /dev/pts/{number} {name}\n");
        terminfo += &format!(
            "Terminal {number}: xterm for /dev/pts/{number}, flags=0x2c:\n 213: setrgbf: {value}\n"
        );
    }
    let of_another_session =
        "Terminal 9: xterm for /dev/pts/90, flags=0x2c:\n 213: setrgbf: [missing]\n";
    TmuxClients::parse(&(list + of_another_session + &terminfo)).unwrap()
}

#[test]
fn each_terminal_gets_what_works_in_it_both_locally_and_over_ssh() {
    let cases = [
        (XTERM, "xterm", True, Braille, None, false),
        (StandIn { primary: "63;1;2;4;6", ..XTERM }, "xterm", True, Braille, BY_SIXEL, false),
        (VS_CODE, "VS Code", True, Blocks, None, false),
        (StandIn { name: None, ..VS_CODE }, "VS Code", True, Blocks, None, false),
        (WINDOWS_TERMINAL, "Windows Terminal", True, Braille, BY_SIXEL, false),
        (TERMINAL_APP, "Terminal.app", Extended, Braille, None, false),
        (ITERM2, "iTerm2", True, Braille, BY_KITTY, true),
        (StandIn { has_kitty_graphics: false, ..ITERM2 }, "iTerm2", True, Braille, None, true),
        (VTE, "VTE", True, Braille, None, false),
        (KONSOLE, "Konsole", True, Braille, BY_KITTY, false),
        (ALACRITTY, "Alacritty", True, Braille, None, true),
        (WEZTERM, "WezTerm", True, Braille, BY_SIXEL, false),
        (GHOSTTY, "Ghostty", True, Braille, BY_KITTY, true),
        (KITTY, "kitty", True, Braille, BY_KITTY, true),
        (FOOT, "foot", True, Braille, BY_SIXEL, true),
        (PUTTY, "PuTTY", True, Braille, None, false),
        (TMUX, "tmux", Extended, Braille, None, false),
        (LINUX_CONSOLE, "a text console", Basic, Ascii, None, false),
    ];
    for (terminal, name, colors, look, images, has_releases) in cases {
        for terminal in [terminal, terminal.over_ssh()] {
            let found = terminal.detected().take_news(Duration::ZERO).expect("the probe ends");
            assert_eq!(
                (found.terminal.value.name, found.colors.value, found.look.value),
                (name, colors, look)
            );
            assert_eq!(
                (found.images.value, found.has_key_releases.value),
                (images, has_releases),
                "{name}"
            );
        }
    }
}

#[test]
fn zellij_hides_pixels_and_releases_and_keeps_the_colours_and_look_of_the_terminal_around_it() {
    let found = ZELLIJ.detected().findings();
    assert_eq!((found.terminal.value.name, found.colors.value), ("Zellij", True));
    assert_eq!(found.capabilities(), Capabilities::default());
    assert_eq!(ZELLIJ.over_ssh().detected().findings().colors.value, Extended);
    let in_vs_code = StandIn { variables: "TERM=xterm ZELLIJ=0 TERM_PROGRAM=vscode", ..ZELLIJ };
    assert_eq!(in_vs_code.detected().findings().look.value, Blocks);
}

#[test]
fn the_environment_alone_gives_the_first_frame_its_colours_and_look() {
    let cases = [
        ("TERM=xterm", Extended, Braille),
        ("TERM=xterm-kitty", True, Braille),
        ("TERM=xterm-direct", True, Braille),
        ("TERM=xterm-256color COLORTERM=TrueColor", True, Braille),
        ("TERM=screen COLORTERM=truecolor STY=1.pts", Extended, Braille),
        ("TERM=xterm XTERM_VERSION=XTerm(379)", True, Braille),
        ("TERM=xterm XTERM_VERSION=XTerm(297)", Extended, Braille),
        ("TERM=xterm TERM_PROGRAM=Apple_Terminal COLORTERM=truecolor", True, Braille),
        ("OS=Windows_NT", True, Braille),
        ("OS=Windows_NT WT_SESSION=1 TERM_PROGRAM=vscode", True, Blocks),
        ("TERM=linux", Basic, Ascii),
        ("TERM=xterm-kitty NO_COLOR=1", ColorDepth::None, Braille),
        ("TERM=xterm NO_COLOR= LANG=en_GB.utf8", Extended, Braille),
        ("TERM=xterm LC_ALL=C", Extended, Ascii),
    ];
    for (variables, colors, look) in cases {
        let found = by_environment(variables);
        assert_eq!((found.colors.value, found.look.value), (colors, look), "{variables}");
    }
}

#[test]
fn an_answer_outranks_variables_that_are_left_over_from_another_terminal() {
    let variables = "TERM=xterm TERM_PROGRAM=vscode TMUX=/tmp/gone,1,0";
    for (terminal, name) in [(XTERM, "xterm"), (VTE, "VTE")] {
        let found = StandIn { variables, ..terminal }.detected().findings();
        assert_eq!((found.terminal.value.name, found.look.value), (name, Braille));
    }
}

#[test]
fn a_stranger_is_judged_by_its_answers_and_its_name_stays_text() {
    let stranger = StandIn { name: Some("novel\u{9b}2J\u{202e} 1"), ..XTERM.over_ssh() };
    let found = stranger.detected().findings();
    assert_eq!((found.colors.value, &*found.terminal.reason), (True, "it calls itself novel2J 1"));
    let rounding = StandIn { color: Some("1$r0;48;5;16m"), ..stranger };
    assert_eq!(rounding.detected().findings().colors.value, Extended);
    assert_eq!(StandIn { widths: [1, 3], ..stranger }.detected().findings().look.value, Ascii);
    assert!(
        StandIn { widths: [2, 1], ..stranger }
            .detected()
            .findings()
            .capabilities()
            .has_wide_symbols
    );
}

#[test]
fn tmux_follows_the_terminals_that_are_attached() {
    let mut detector = TMUX.detected();
    let mut attach = |attached| {
        detector.set_tmux_clients(clients(attached));
        let found = detector.take_news(Duration::ZERO)?;
        Some((found.colors.value, found.look.value, found.capabilities().braille_ink))
    };
    let (font, small) = (BrailleInk::OF_FONTS, BrailleInk::OF_SMALL_DOTS);
    assert_eq!(attach(&[("XTerm(379)", false)]), Some((Extended, Braille, font)));
    assert_eq!(attach(&[("kitty(0.26.5)", true)]), Some((True, Braille, small)));
    assert_eq!(attach(&[("kitty(0.26.5)", true)]), None);
    assert_eq!(attach(&[("xterm.js(6.0.0)", true), ("", false)]), Some((Extended, Blocks, small)));
    assert_eq!(TmuxClients::parse(""), None);
}

#[test]
fn what_was_found_holds_until_a_new_probe_has_ended() {
    let mut detector = KITTY.over_ssh().detected();
    detector.take_news(Duration::ZERO).unwrap();
    detector.ask_again();
    let first_round = detector.take_queries();
    detector.ask_again();
    assert!(
        detector.take_queries().is_empty() && detector.take_news(Duration::from_secs(60)).is_none()
    );
    for input in FOOT.answer(&first_round) {
        assert_eq!(detector.findings().images.value, BY_KITTY);
        detector.on_input(input);
    }
    // The second resize came during the probe, and so is asked about after it.
    StandIn { cell: Some("40;18"), ..FOOT }.converse(&mut detector);
    let found = detector.take_news(Duration::ZERO).unwrap().capabilities();
    assert_eq!((found.images, found.cell_size), (BY_SIXEL, Some(UVec2::new(18, 40))));
}

#[test]
fn a_silent_terminal_is_asked_once_and_a_late_answer_still_counts() {
    let mut detector = Detector::asking(environment("TERM=xterm"));
    let queries = detector.take_queries();
    assert!(detector.take_news(ANSWER_TIMEOUT / 2).is_none());
    assert_eq!(detector.take_news(ANSWER_TIMEOUT).unwrap().colors.value, Extended);
    detector.ask_again();
    assert!(detector.take_queries().is_empty());
    for input in VTE.answer(&queries) {
        detector.on_input(input);
    }
    assert_eq!(detector.take_news(ANSWER_TIMEOUT).unwrap().colors.value, True);
}
