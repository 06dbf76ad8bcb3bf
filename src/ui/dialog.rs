//! Boxes that open over the view.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::symbols::border;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Padding, Paragraph, Widget, Wrap};

use super::theme::{ACCENT, DANGER, DIM, LABEL, PAPER, TARGET, TEXT};
use super::{Console, Layout, Readout};
use crate::flight::{Autopilot, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialog {
    Controls,
    Menu,
    /// What the autopilot can do for the target, and why it cannot do the rest.
    Autopilot,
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
        ("m", "map; + - zoom"),
        ("", ""),
        ("", "TIME"),
        (". ,", "warp faster, slower"),
        ("p", "pause"),
        ("", ""),
        ("", "PICTURE"),
        ("i", "chase camera"),
        ("v g k", "pixels, glyphs, colours"),
        ("", ""),
        ("", "GAME"),
        ("y", "record an asciicast"),
        ("Esc", "menu"),
        ("Ctrl-C", "quit"),
        ("", ""),
    ],
];
/// Columns of the first, and of both.
const COLUMN: usize = 39;
const BOTH_COLUMNS: u16 = 72;

/// The same for a small window.
const BRIEF_CONTROLS: [(&str, &str); 10] = [
    ("arrows", "steer; q e roll"),
    ("w s x", "throttle; Space brake"),
    ("a d r f", "slide; h hover; b match"),
    ("1 2 3 4", "pro, retro, target, level"),
    ("Tab t m", "target: next, ahead, map"),
    ("c o l", "go, orbit, land; Enter more"),
    (". , p", "warp; pause"),
    ("z j i y", "assist, mouse, camera, tape"),
    ("v g k", "pixels, glyphs, colours"),
    ("Ctrl-C", "quit; Esc menu"),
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
const FRAME: (u16, u16) = (4, 2);

impl Dialog {
    pub(super) fn draw(
        self,
        layout: &Layout,
        readout: &Readout,
        console: &Console,
        buffer: &mut Buffer,
    ) {
        let (title, color, lines) = self.content(buffer.area, readout, console);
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

        let block = Block::bordered()
            .border_set(if console.is_ascii() { ASCII_BORDER } else { border::ROUNDED })
            .border_style(LABEL)
            .title(format!(" {title} ").fg(color))
            .padding(Padding::horizontal(1));
        Clear.render(area, buffer);
        let text = Paragraph::new(lines).wrap(Wrap { trim: false }).block(block);
        text.style(Style::new().fg(TEXT).bg(PAPER)).render(area, buffer);
    }

    fn content(
        self,
        window: Rect,
        readout: &Readout,
        console: &Console,
    ) -> (&'static str, Color, Vec<Line<'static>>) {
        match self {
            Self::Controls => ("Controls", TEXT, controls(window)),
            Self::Autopilot => ("Autopilot", TEXT, tasks(readout, console)),
            Self::Menu => {
                let [resolution, glyphs, colors] = &console.picture;
                let entries = [
                    ("Esc", "fly on"),
                    ("v", &format!("resolution: {resolution}")),
                    ("g", &format!("glyphs: {glyphs}")),
                    ("k", &format!("colours: {colors:<11}")),
                    ("?", "help"),
                    ("Ctrl-C", "quit"),
                ];
                ("Paused", TEXT, entries.map(entry).into())
            }
            Self::Crash => {
                let reason = readout.wreck().unwrap_or_default();
                (
                    "Crashed",
                    DANGER,
                    vec![reason.into(), Line::default(), entry(("Enter", "fly again"))],
                )
            }
        }
    }
}

fn entry((key, action): (&str, &str)) -> Line<'static> {
    match key {
        "" => action.to_owned().fg(LABEL).into(),
        _ => Line::from_iter([format!("{key:<9}").fg(ACCENT), action.to_owned().into()]),
    }
}

fn controls(window: Rect) -> Vec<Line<'static>> {
    let [left, right] = CONTROLS;
    if window.width < BOTH_COLUMNS + FRAME.0 || usize::from(window.height - FRAME.1) < left.len() {
        return BRIEF_CONTROLS.map(entry).into();
    }
    let rows = left.map(entry).into_iter().zip(right.map(entry));
    rows.map(|(mut line, rest)| {
        line.push_span(" ".repeat(COLUMN - line.width()));
        line.extend(rest);
        line
    })
    .collect()
}

fn tasks(readout: &Readout, console: &Console) -> Vec<Line<'static>> {
    let task = |(key, task, words): (&str, Task, &str)| match Autopilot::engage(
        task,
        console.target,
        readout.flight,
    ) {
        Ok(_) => entry((key, words)),
        Err(_) => format!("{key:<9}{words}").fg(DIM).into(),
    };
    let name = console.target.map_or("none", |target| target.name());
    let mut target = entry(("Tab", "target: "));
    target.push_span(format!("{name:<14}").fg(TARGET));
    let marks = [("n", "mark this spot"), ("8", "fly back to the mark")].map(entry);
    [target, Line::default()].into_iter().chain(TASKS.map(task)).chain(marks).collect()
}
