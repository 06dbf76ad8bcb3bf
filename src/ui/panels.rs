//! The header, the two side panels and the hint line.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::readout::kind_of;
use super::theme::{ACCENT, DANGER, LABEL, RULE, TARGET, TEXT};
use super::{Console, Hint, Layout, Readout, units};

/// A few lines that are shown whole or not at all.
type Section = Vec<Line<'static>>;

pub(super) fn draw(layout: &Layout, readout: &Readout, console: &Console, buffer: &mut Buffer) {
    let padded = |area: Rect| area.inner(Margin::new(1, 0));
    let header = padded(layout.header);
    hint(&console.hint, padded(layout.hint).width).render(padded(layout.hint), buffer);
    let Some(left) = layout.left.map(padded) else {
        return summary(readout, console, header.width).render(header, buffer);
    };
    let warning = if readout.assist { "" } else { "  assist off" };
    let title = Line::from_iter([
        "paledot".fg(ACCENT),
        format!("  {}", readout.situation).fg(TEXT),
        warning.fg(DANGER),
    ]);
    let sector = Line::from_iter(["  sector ".fg(LABEL), readout.sector.to_string().fg(TEXT)]);
    let taken = title.width() as u16;
    title.render(header, buffer);
    sector.right_aligned().render(
        Rect { x: header.x + taken, width: header.width.saturating_sub(taken), ..header },
        buffer,
    );

    let panel = Panel { readout, console, width: left.width.into() };
    match layout.right.map(padded) {
        Some(right) => {
            stack([panel.nearest(), panel.motion(), panel.throttle(), panel.modes()], left, buffer);
            stack([panel.target(), panel.facts(), panel.picture()], right, buffer);
        }
        None => stack(
            [panel.nearest(), panel.motion(), panel.throttle(), panel.target(), panel.modes()],
            left,
            buffer,
        ),
    }
}

/// Draws as many sections as fit, with a blank line before each if there is room for that.
fn stack<const N: usize>(sections: [Section; N], area: Rect, buffer: &mut Buffer) {
    let height = usize::from(area.height);
    let roomy = sections.iter().map(|section| section.len() + 1).sum::<usize>() <= height;
    let mut lines = Vec::new();
    for section in sections.into_iter().filter(|section| !section.is_empty()) {
        if lines.len() + section.len() <= height {
            lines.extend(roomy.then(Line::default));
            lines.extend(section);
        }
    }
    lines
        .iter()
        .zip(area.rows())
        .for_each(|(line, row)| _ = buffer.set_line(row.x, row.y, line, row.width));
}

struct Panel<'a> {
    readout: &'a Readout<'a>,
    console: &'a Console<'a>,
    width: usize,
}

impl Panel<'_> {
    fn nearest(&self) -> Section {
        let (name, kind) =
            self.readout.nearest.map_or(("nothing".into(), "deep void".into()), |body| {
                (body.name.clone(), kind_of(body))
            });
        vec![self.heading("NEAREST"), name.fg(TEXT).into(), kind.fg(LABEL).into()]
    }

    fn motion(&self) -> Section {
        let Readout { altitude, depth, velocity, climb, .. } = *self.readout;
        let pitch = self.readout.pitch.map(|degrees| format!("{} deg", degrees.round() as i32));
        let or_dash = |figure: Option<String>| figure.unwrap_or_else(|| "-".into());
        vec![
            self.row("Alt", or_dash(altitude.map(units::distance)), TEXT),
            self.row("Speed", units::speed(velocity.length()), TEXT),
            match depth {
                Some(depth) => self.row("Depth", units::distance(depth), TEXT),
                None => self.row(
                    "Climb",
                    or_dash(climb.filter(|_| !self.readout.cruising).map(units::speed)),
                    TEXT,
                ),
            },
            self.row("Pitch", or_dash(pitch), TEXT),
        ]
    }

    fn throttle(&self) -> Section {
        let (full, empty) = if self.console.ascii { ("#", "-") } else { ("━", "─") };
        let filled = (self.console.throttle * self.width as f64).ceil() as usize;
        let bar = [full.repeat(filled).fg(ACCENT), empty.repeat(self.width - filled).fg(RULE)];
        vec![self.row("Throttle", percent(self.console.throttle), TEXT), Line::from_iter(bar)]
    }

    fn modes(&self) -> Section {
        let mode = |label, on| {
            self.row(label, if on { "on" } else { "off" }.into(), if on { ACCENT } else { LABEL })
        };
        vec![
            mode("Assist", self.readout.assist),
            mode("Cruise", self.readout.cruising),
            mode("Brake", self.console.braking),
        ]
    }

    fn target(&self) -> Section {
        let Some(target) = self.console.target else { return Vec::new() };
        let (body, nearest) = (target.body, self.readout.nearest.map(|body| body.address));
        let is_foreign = nearest.is_none_or(|nearest| nearest.sector != body.address.sector);
        let range = self
            .readout
            .altitude
            .filter(|_| nearest == Some(body.address))
            .unwrap_or(target.way.length() - body.radius);
        vec![
            self.heading(&format!("TARGET {}/{}", target.rank.0, target.rank.1)),
            body.name.clone().fg(TARGET).into(),
            format!("{}{}", if is_foreign { "distant " } else { "" }, kind_of(body))
                .fg(LABEL)
                .into(),
            self.row("Range", units::distance(range), TEXT),
        ]
    }

    fn facts(&self) -> Section {
        let Some(body) = self.console.target.map(|target| target.body) else { return Vec::new() };
        vec![
            self.row("Radius", units::distance(body.radius), TEXT),
            self.row(
                "Gravity",
                format!("{:.2} g", body.mu / (body.radius * body.radius) / 9.81),
                TEXT,
            ),
            self.row("Air", if body.pressure.is_some() { "yes" } else { "none" }.into(), TEXT),
        ]
    }

    fn picture(&self) -> Section {
        let settings = ["v", "g", "k"].into_iter().zip(&self.console.picture);
        let lines = settings
            .map(|(key, name)| Line::from_iter([key.fg(ACCENT), format!("  {name}").fg(LABEL)]));
        [self.heading("PICTURE")].into_iter().chain(lines).collect()
    }

    fn heading(&self, title: &str) -> Line<'static> {
        let rule = if self.console.ascii { "-" } else { "─" }.repeat(self.width - title.len() - 1);
        Line::from_iter([title.to_owned().fg(LABEL), " ".into(), rule.fg(RULE)])
    }

    fn row(&self, label: &'static str, figure: String, color: Color) -> Line<'static> {
        let width = self.width - label.len();
        Line::from_iter([label.fg(LABEL), format!("{figure:>width$}").fg(color)])
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// The essentials in one line, for a window with no room for a panel.
fn summary(readout: &Readout, console: &Console, width: u16) -> Line<'static> {
    let figures = [
        readout.nearest.map_or("void".into(), |body| body.name.clone()).fg(TEXT),
        readout
            .altitude
            .map_or(String::new(), |metres| format!(" {}", units::distance(metres)))
            .fg(TEXT),
        format!("  {}", units::speed(readout.velocity.length())).fg(TEXT),
        format!("  {}", percent(console.throttle)).fg(ACCENT),
        if readout.assist { "" } else { "  assist off" }.fg(DANGER),
        format!("  {}", readout.sector).fg(LABEL),
    ];
    fitting(figures.into_iter().map(|figure| vec![figure]), width.into())
}

/// As much of the hint as fits, and always the way to help.
fn hint(hint: &Hint, width: u16) -> Line<'static> {
    let key = |key: &'static str, action: &str| vec![key.fg(ACCENT), format!(" {action}").fg(TEXT)];
    let help = key("?", "help");
    let news = hint.news.iter().map(|news| vec![news.clone().fg(TARGET)]);
    let parts = news.chain(hint.keys.iter().map(|(name, action)| key(name, action)));
    let spaced = parts.map(|part| [part, vec!["   ".into()]].concat());
    let mut line =
        fitting(spaced, usize::from(width) - help.iter().map(Span::width).sum::<usize>());
    line.extend(help);
    line.centered()
}

/// Those of the parts, in order, that there is room for.
fn fitting(parts: impl Iterator<Item = Vec<Span<'static>>>, width: usize) -> Line<'static> {
    parts.fold(Line::default(), |mut line, part| {
        if line.width() + part.iter().map(Span::width).sum::<usize>() <= width {
            line.extend(part);
        }
        line
    })
}
