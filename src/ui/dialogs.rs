//! The small dialogs that open over the view, and the border that all dialogs share.

use ratatui::layout::{Constraint, Flex, Layout as Split, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Clear, Padding, Paragraph, Widget, Wrap};

use super::Hud;
use super::theme::{ACCENT, BACKGROUND, LABEL, PLAN, TARGET, TEXT};

/// The room that a dialog's border and padding take.
pub(super) const BORDER_COLUMNS: u16 = 4;
pub(super) const BORDER_ROWS: u16 = 2;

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

/// Shows a text to read, and any afterword in another colour.
pub(super) fn draw_page(hud: &mut Hud, title: &str, text: &str, afterword: Option<&str>) {
    let width = usize::from(hud.layout.view.width.clamp(40, 60) - BORDER_COLUMNS);
    let wrapped = |text: &str, color| {
        Vec::from_iter(
            textwrap::wrap(text, width)
                .into_iter()
                .map(|line| Line::from(line.into_owned().fg(color))),
        )
    };
    let afterword = afterword.map(|text| [vec![Line::default()], wrapped(text, PLAN)].concat());
    draw_dialog(hud, title.fg(PLAN), [wrapped(text, TEXT), afterword.unwrap_or_default()].concat());
}

pub(super) fn draw_share_code(hud: &mut Hud, code: &str) {
    let parts = textwrap::wrap(code, usize::from(hud.buffer.area.width - BORDER_COLUMNS));
    let mut lines: Vec<Line> =
        parts.into_iter().map(|part| part.into_owned().fg(TARGET).into()).collect();
    lines.extend([Line::default(), "paledot --at CODE opens this view.".into()]);
    draw_dialog(hud, "Share".fg(TEXT), lines);
}

/// Shows the commands that bring a friend to this view, and to the pilot with this name for `join`. The boxes have no
/// sides, and every line break is inside the quotes, so that the rows can be selected whole and pasted into a shell.
pub(super) fn draw_invitation(hud: &mut Hud, ssh_command: &str, code: &str, name: Option<&str>) {
    let (window, quoted_code) = (hud.buffer.area, format!("{code}'"));
    let parts = textwrap::wrap(&quoted_code, usize::from(window.width - BORDER_COLUMNS));
    let view = [format!("{ssh_command} '")].into_iter().chain(parts.into_iter().map(String::from));
    let join = name
        .map(|name| ("A friend joins you with this", vec![format!("{ssh_command} join {name}")]));
    let boxes = Vec::from_iter(
        join.into_iter().chain([("Share: this command opens this view", view.collect())]),
    );
    let heights =
        boxes.iter().map(|(_, lines)| Constraint::Length(lines.len() as u16 + BORDER_ROWS));
    let areas = Split::vertical(heights).flex(Flex::Center).split(window);
    for ((title, lines), &area) in boxes.into_iter().zip(areas.iter()) {
        let block = bordered_block(hud, title.fg(TEXT)).borders(Borders::TOP | Borders::BOTTOM);
        Clear.render(area, hud.buffer);
        Paragraph::new(Vec::from_iter(lines.into_iter().map(|line| Line::from(line.fg(TARGET)))))
            .block(block)
            .render(area, hud.buffer);
    }
}

/// Draws lines in a box. It is centred on the view if it fits there, and on the window if not.
pub(super) fn draw_dialog(hud: &mut Hud, title: Span, lines: Vec<Line>) {
    let (window, view) = (hud.buffer.area, hud.layout.view);
    let longest = lines.iter().map(Line::width).max().unwrap_or(0) as u16;
    // A box that would leave only a sliver of the instruments showing takes the full width.
    let is_nearly_full = longest + 3 * BORDER_COLUMNS > window.width;
    let width = if is_nearly_full { window.width } else { longest + BORDER_COLUMNS };
    let is_wrapped = width < longest + BORDER_COLUMNS;
    let height = lines.len() as u16 + BORDER_ROWS + u16::from(is_wrapped);
    let within = if width <= view.width && height <= view.height { view } else { window };
    let inside = draw_border(
        hud,
        title,
        within.centered(Constraint::Length(width), Constraint::Length(height)),
    );
    Paragraph::new(lines).wrap(Wrap { trim: false }).render(inside, hud.buffer);
}

/// Draws an empty box, and returns the area inside it.
pub(super) fn draw_border(hud: &mut Hud, title: Span, area: Rect) -> Rect {
    let block = bordered_block(hud, title);
    // The ends of words that are cut off would only puzzle.
    for panel in [hud.layout.left, hud.layout.right]
        .into_iter()
        .flatten()
        .filter(|panel| panel.intersects(area))
    {
        Clear.render(Rect { y: area.y, height: area.height, ..panel }, hud.buffer);
    }
    Clear.render(area, hud.buffer);
    (&block).render(area, hud.buffer);
    block.inner(area)
}

fn bordered_block<'a>(hud: &Hud, title: Span<'a>) -> Block<'a> {
    Block::bordered()
        .border_set(if hud.is_ascii() { ASCII_BORDER } else { border::ROUNDED })
        .border_style(LABEL)
        .title(Line::from_iter([" ".into(), title, " ".into()]))
        .padding(Padding::horizontal(1))
        .style(Style::new().fg(TEXT).bg(BACKGROUND))
}

/// A line with keys in one column and their effect in the next.
pub(super) fn key_line(keys: &str, effect: &str) -> Line<'static> {
    Line::from_iter([format!("{keys:<9} ").fg(ACCENT), effect.to_owned().into()])
}
