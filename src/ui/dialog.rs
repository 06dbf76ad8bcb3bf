//! Boxes that open over the view.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::symbols::border;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Padding, Paragraph, Widget, Wrap};

use super::theme::{ACCENT, DANGER, LABEL, PAPER, TEXT};
use super::{Console, Layout, Readout};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialog {
    Controls,
    Menu,
    Crash,
}

const CONTROLS: [(&str, &str); 20] = [
    ("arrows", "point the nose; a tap is 3 deg"),
    ("w s", "throttle up, down; it stays"),
    ("Space", "brake, and hold still"),
    ("x", "close the throttle"),
    ("q e", "roll left, right"),
    ("a d r f", "slide left, right, up, down"),
    ("Tab", "next target; Shift goes back"),
    ("c", "cruise to the target, or stop"),
    ("z", "flight assist on, off"),
    ("v g k", "resolution, glyphs, colours"),
    ("Esc", "pause and menu"),
    ("Ctrl-C", "quit"),
    ("", ""),
    ("To land", "point at the ground, press w"),
    ("To skim", "fly low with the nose level"),
    ("To leave", "point up, press w; or press c"),
    ("", ""),
    ("white", "dots: the nose"),
    ("blue", "ring: where you are going"),
    ("amber", "corners or arrow: the target"),
];

/// The same for a small window.
const BRIEF_CONTROLS: [(&str, &str); 10] = [
    ("arrows", "point the nose"),
    ("w s x", "throttle up, down, off"),
    ("Space", "brake"),
    ("q e", "roll"),
    ("a d r f", "slide"),
    ("Tab c", "pick a target, cruise"),
    ("z", "flight assist"),
    ("v g k", "pixels, glyphs, colours"),
    ("Esc", "menu"),
    ("Ctrl-C", "quit"),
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
        let width = (longest + FRAME.0).min(buffer.area.width);
        let height = lines.len() as u16 + FRAME.1 + u16::from(width < longest + FRAME.0);
        let within = if width <= layout.view.width && height <= layout.view.height {
            layout.view
        } else {
            buffer.area
        };
        let area = within.centered(Constraint::Length(width), Constraint::Length(height));

        let block = Block::bordered()
            .border_set(if console.ascii { ASCII_BORDER } else { border::ROUNDED })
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
        let entry = |(key, action): (&str, &str)| {
            Line::from_iter([format!("{key:<10}").fg(ACCENT), action.to_owned().into()])
        };
        match self {
            Self::Controls => {
                let roomy =
                    window.width >= 46 && usize::from(window.height - FRAME.1) >= CONTROLS.len();
                let controls: &[_] = if roomy { &CONTROLS } else { &BRIEF_CONTROLS };
                ("Controls", TEXT, controls.iter().copied().map(entry).collect())
            }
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
                let reason = readout.wreck.clone().unwrap_or_default();
                (
                    "Crashed",
                    DANGER,
                    vec![reason.into(), Line::default(), entry(("Enter", "fly again"))],
                )
            }
        }
    }
}
