//! Boxes that open over the view.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Padding, Paragraph, Widget, Wrap};

use super::theme::{ACCENT, DANGER, DIM, LABEL, PAPER, TARGET, TEXT};
use super::{Console, Layout, Legend, Readout};
use crate::flight::{Autopilot, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialog {
    Controls,
    Menu,
    /// What the autopilot can do for the target, and why it cannot do the rest.
    Autopilot,
    Logbook,
    Share,
    Crash,
}

/// Two columns. An entry with no key is a heading.
const CONTROLS: [[(&str, &str); 20]; 2] = [
    [
        ("", "FLY"),
        ("arrows", "point the nose"),
        ("w s x", "throttle up, down, off"),
        ("Space", "brake, and hold still"),
        ("q e", "roll"),
        ("a d r f", "slide, climb and sink"),
        ("", ""),
        ("", "AIDS"),
        ("1 2", "face prograde, retrograde"),
        ("3 4", "face the target, level"),
        ("h", "hover"),
        ("b", "match the target's velocity"),
        ("z", "flight assist on, off"),
        ("j", "mouse steering"),
        ("", ""),
        ("", "IN THE VIEW"),
        ("white", "the nose"),
        ("blue o", "prograde: where you go"),
        ("blue x", "retrograde"),
        ("amber", "the target"),
    ],
    [
        ("", "TRAVEL"),
        ("Tab", "next target"),
        ("t", "target what you face"),
        ("c o l", "go to it, orbit, land"),
        ("Enter", "more autopilot"),
        ("m", "map; {+ -} zoom"),
        (". , p", "warp up, down; pause"),
        ("", ""),
        ("", "EXPLORE"),
        ("u", "scan for a wonder"),
        ("9 n", "logbook, bookmark"),
        ("/ ; y", "share, photo, record"),
        ("", ""),
        ("", "GAME"),
        ("i", "chase camera"),
        ("v g k", "pixels, glyphs, colours"),
        ("0", "mute"),
        ("Esc", "menu and settings"),
        ("Ctrl-C", "save and quit"),
        ("", ""),
    ],
];
/// Columns of the first, and of both.
const COLUMN: usize = 39;
const BOTH_COLUMNS: u16 = 72;

/// The same for a small window.
const BRIEF_CONTROLS: [(&str, &str); 10] = [
    ("arrows", "steer; {q e} roll"),
    ("w s x", "throttle; {Space} brake"),
    ("a d r f", "slide; {h} hover; {b} match"),
    ("1 2 3 4", "pro, retro, target, level"),
    ("Tab t m", "target: next, ahead, map"),
    ("c o l", "go, orbit, land; Enter more"),
    (". , p", "warp; pause; {z} assist"),
    ("u 9 n /", "scan, logbook, mark, share"),
    ("i ; y 0", "camera, photo, tape, mute"),
    ("Ctrl-C", "quit; Esc settings"),
];

const TASKS: [(&str, Task, &str); 6] = [
    ("c", Task::Go, "go there"),
    ("o", Task::Orbit, "orbit it"),
    ("l", Task::Land, "land on it"),
    ("5", Task::Skim(0.0), "skim its terrain"),
    ("6", Task::Reef, "dive to a reef"),
    ("7", Task::Asteroid, "visit an asteroid"),
];

const ASCII_BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

/// Columns and rows that the border and padding take.
pub(super) const FRAME: (u16, u16) = (4, 2);

impl Dialog {
    pub(super) fn draw(
        self,
        layout: &Layout,
        readout: &Readout,
        console: &Console,
        buffer: &mut Buffer,
    ) {
        let entry = |line| entry(line, console.legend);
        let (title, lines) = match (self, &console.list) {
            (Self::Menu, Some(list)) => return list.draw_as_menu(layout, console, buffer),
            (Self::Logbook, Some(list)) => return list.draw_as_logbook(layout, console, buffer),
            (Self::Menu | Self::Logbook, None) => return,
            (Self::Controls, _) => ("Controls".fg(TEXT), controls(buffer.area, console.legend)),
            (Self::Autopilot, _) => ("Autopilot".fg(TEXT), tasks(readout, console)),
            (Self::Share, _) => ("Share".fg(TEXT), share(buffer.area, console)),
            (Self::Crash, _) => {
                let reason = readout.wreck().unwrap_or_default();
                (
                    "Crashed".fg(DANGER),
                    vec![reason.into(), Line::default(), entry(("Enter", "fly again"))],
                )
            }
        };
        let longest = lines.iter().map(Line::width).max().unwrap_or(0) as u16;
        // A sliver of what is behind would only be litter.
        let is_nearly_full = longest + 3 * FRAME.0 > buffer.area.width;
        let width = if is_nearly_full { buffer.area.width } else { longest + FRAME.0 };
        let height = lines.len() as u16 + FRAME.1 + u16::from(width < longest + FRAME.0);
        let within = if width <= layout.view.width && height <= layout.view.height {
            layout.view
        } else {
            buffer.area
        };
        let area = within.centered(Constraint::Length(width), Constraint::Length(height));
        let inside = frame(title, area, console, buffer);
        Paragraph::new(lines).wrap(Wrap { trim: false }).render(inside, buffer);
    }
}

/// Draws an empty box, and gives the room inside it.
pub(super) fn frame(title: Span, area: Rect, console: &Console, buffer: &mut Buffer) -> Rect {
    let block = Block::bordered()
        .border_set(if console.is_ascii() { ASCII_BORDER } else { border::ROUNDED })
        .border_style(LABEL)
        .title(Line::from_iter([" ".into(), title, " ".into()]))
        .padding(Padding::horizontal(1))
        .style(Style::new().fg(TEXT).bg(PAPER));
    Clear.render(area, buffer);
    (&block).render(area, buffer);
    block.inner(area)
}

fn entry((keys, action): (&str, &'static str), legend: &Legend) -> Line<'static> {
    match keys {
        "" => action.fg(LABEL).into(),
        _ => Line::from_iter([
            format!("{:<8} ", legend.spell(keys)).fg(ACCENT),
            legend.fill(action).into(),
        ]),
    }
}

fn controls(window: Rect, legend: &Legend) -> Vec<Line<'static>> {
    let ([left, right], entry) = (CONTROLS, |line| entry(line, legend));
    if window.width < BOTH_COLUMNS + FRAME.0 || usize::from(window.height - FRAME.1) < left.len() {
        return BRIEF_CONTROLS.map(entry).into();
    }
    let rows = left.map(entry).into_iter().zip(right.map(entry));
    rows.map(|(mut line, rest)| {
        line.push_span(" ".repeat(COLUMN.saturating_sub(line.width()).max(1)));
        line.extend(rest);
        line
    })
    .collect()
}

fn share(window: Rect, console: &Console) -> Vec<Line<'static>> {
    let code = textwrap::wrap(
        console.share_code.as_deref().unwrap_or_default(),
        usize::from(window.width - FRAME.0),
    );
    let code = code.into_iter().map(|part| part.into_owned().fg(TARGET).into());
    let command = if console.is_shared { "ssh -t HOST" } else { "paledot --at" };
    let usage = [Line::default(), format!("{command} CODE opens this view.").into()];
    code.chain(usage).collect()
}

fn tasks(readout: &Readout, console: &Console) -> Vec<Line<'static>> {
    let entry = |line| entry(line, console.legend);
    let task = |(key, task, words): (&'static str, Task, &'static str)| match Autopilot::engage(
        task,
        console.target,
        readout.flight,
    ) {
        Ok(_) => entry((key, words)),
        Err(_) => format!("{:<8} {words}", console.legend.spell(key)).fg(DIM).into(),
    };
    let name = console.target.map_or("none", |target| target.name());
    let mut target = entry(("Tab", "target: "));
    target.push_span(format!("{name:<14}").fg(TARGET));
    let marks =
        [("u", "scan for a wonder"), ("n", "bookmark this spot"), ("8", "fly back to the mark")]
            .map(entry);
    [target].into_iter().chain(TASKS.map(task)).chain(marks).collect()
}
