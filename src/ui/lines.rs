//! The line above the view and the line below it, and the alarm and captions that cross it.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::theme::{ACCENT, DANGER, LABEL, PAPER, TARGET, TEXT};
use super::{Console, Layout, Readout, units};

pub(super) fn draw(layout: &Layout, readout: &Readout, console: &Console, buffer: &mut Buffer) {
    let padded = |area: Rect| area.inner(Margin::new(1, 0));
    let (header, footer) = (padded(layout.header), padded(layout.hint));
    hint(console, footer.width).render(footer, buffer);
    if let Some(text) = console.caption {
        caption(text, layout.view, buffer);
    }
    if let Some(seconds) = readout.brake_in {
        alarm(seconds, console, layout.view, buffer);
    }
    if layout.left.is_none() {
        return summary(readout, console, header.width).render(header, buffer);
    }
    let state = match console.autopilot {
        Some(autopilot) => format!("  autopilot: {}", autopilot.describe(readout.flight)),
        None => format!("  {}", readout.situation()),
    };
    let title = Line::from_iter(
        ["paledot".fg(ACCENT), state.fg(TEXT)].into_iter().chain(flags(readout, console)),
    );
    let sector =
        Line::from_iter(["  sector ".fg(LABEL), readout.flight.sector().to_string().fg(TEXT)]);
    if title.width() + sector.width() <= header.width.into() {
        sector.right_aligned().render(header, buffer);
    }
    title.render(header, buffer);
}

/// Whatever makes the ship behave other than a newcomer would expect.
fn flags(readout: &Readout, console: &Console) -> impl Iterator<Item = Span<'static>> {
    let flags = [
        console.is_recording.then(|| "  rec".fg(DANGER)),
        console.is_unsaved.then(|| "  not saving".fg(DANGER)),
        console.is_paused.then(|| "  paused".fg(TARGET)),
        (console.warp > 1).then(|| format!("  warp {}x", console.warp).fg(TARGET)),
        (!readout.flight.assist).then(|| "  assist off".fg(DANGER)),
    ];
    flags.into_iter().flatten()
}

/// The essentials in one line, for a window with no room for a panel.
fn summary(readout: &Readout, console: &Console, width: u16) -> Line<'static> {
    let figures = [
        readout.nearest.map_or("void".into(), |fix| fix.body.name.clone()).fg(TEXT),
        readout
            .altitude
            .map_or(String::new(), |metres| format!(" {}", units::distance(metres)))
            .fg(TEXT),
        format!("  {}", units::speed(readout.velocity.length())).fg(TEXT),
        format!("  {}", units::percent(console.throttle)).fg(ACCENT),
    ];
    let autopilot = console.autopilot.map(|_| "  auto".fg(ACCENT));
    let sector = format!("  {}", readout.flight.sector()).fg(LABEL);
    let parts = figures.into_iter().chain(autopilot).chain(flags(readout, console)).chain([sector]);
    fitting(parts.map(|part| vec![part]), width.into())
}

/// A subtitle, whose lines end on the view's last row.
fn caption(text: &str, view: Rect, buffer: &mut Buffer) {
    let lines = textwrap::wrap(text, usize::from(view.width) - 2);
    for (line, y) in lines.iter().rev().zip((view.top()..view.bottom()).rev()) {
        let line = format!(" {line} ").fg(TEXT).bg(PAPER);
        let row = Rect { y, height: 1, ..view };
        line.clone()
            .render(row.centered_horizontally(Constraint::Length(line.width() as u16)), buffer);
    }
}

fn alarm(seconds: f64, console: &Console, view: Rect, buffer: &mut Buffer) {
    /// Seconds that a pilot is given to get to the key.
    const REACTION: f64 = 1.5;
    let text = match (seconds - REACTION).ceil() {
        ..=0.0 => console.legend.fill(" BRAKE NOW: {Space} ").fg(DANGER),
        left => format!(" brake in {left:.0} s ").fg(TARGET),
    };
    let row = Rect { y: view.y + view.height / 4, height: 1, ..view };
    let area = row.centered_horizontally(Constraint::Length(text.width() as u16));
    text.bg(PAPER).render(area, buffer);
}

/// As much of the hint as fits, and always the way to help.
fn hint(console: &Console, width: u16) -> Line<'static> {
    const GAP: &str = "   ";
    let key =
        |key: &str, action: &str| vec![key.to_owned().fg(ACCENT), format!(" {action}").fg(TEXT)];
    let (hint, help) = (&console.hint, key(&console.legend.spell("?"), "help"));
    let room = usize::from(width) - help.iter().map(Span::width).sum::<usize>();
    let news = hint
        .news
        .iter()
        .chain(&hint.prompt)
        .map(|news| vec![news.chars().take(room - GAP.len()).collect::<String>().fg(TARGET)]);
    let parts = news.chain(hint.keys.iter().map(|(name, action)| key(name, action)));
    let mut line = fitting(parts.map(|part| [part, vec![GAP.into()]].concat()), room);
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
