//! Chat over the foot of the view: the latest lines, and the one that is being typed.

use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::Hud;
use super::theme::{ACCENT, BACKGROUND, PEER, TEXT, pilot_color};

#[derive(Clone)]
pub(crate) struct ChatLine {
    /// The words before the text, and their colour in sRGB. The game's own notices have none.
    pub(crate) speaker: Option<(String, u32)>,
    pub(crate) text: String,
}

/// A line that is being typed.
#[derive(Clone)]
pub(crate) struct Draft {
    pub(crate) audience: &'static str,
    /// With its cursor.
    pub(crate) text: String,
}

/// `lines` has the latest first.
pub(crate) fn draw_chat(hud: &mut Hud, lines: &[&ChatLine], typing: Option<&Draft>) {
    /// The view's last rows are left to captions.
    const CAPTION_ROWS: u16 = 2;
    let view = hud.layout.view;
    let width = usize::from(view.width).min(70) - 2;
    let typed = typing
        .map(|Draft { audience, text }| wrapped(format!("to {audience}:").fg(ACCENT), text, width));
    let said = lines.iter().map(|line| match &line.speaker {
        Some((speaker, color)) => {
            wrapped(format!("{speaker}:").fg(pilot_color(*color)), &line.text, width)
        }
        None => textwrap::wrap(&line.text, width)
            .iter()
            .map(|row| format!(" {row} ").fg(PEER).into())
            .collect(),
    });
    let (bottom, max_rows) = match typing {
        Some(_) => (view.bottom().min(hud.layout.hint.y), view.height / 2),
        None => (view.bottom() - CAPTION_ROWS, (view.height / 4).max(4)),
    };
    let rows = typed.into_iter().chain(said).flat_map(|rows| rows.into_iter().rev());
    for (row, y) in rows.take(max_rows.into()).zip((view.top()..bottom).rev()) {
        // While a line is being typed, the rows cover any caption.
        let width =
            if typing.is_some() { view.width } else { (row.width() as u16).min(view.width) };
        let area = Rect { y, height: 1, width, ..view };
        Clear.render(area, hud.buffer);
        row.bg(BACKGROUND).render(area, hud.buffer);
    }
}

/// Later rows are indented, so that no text can pass for another pilot's line.
fn wrapped(speaker: Span<'static>, text: &str, width: usize) -> Vec<Line<'static>> {
    let room = " ".repeat(speaker.content.width() + 1);
    let options = textwrap::Options::new(width).initial_indent(&room).subsequent_indent("  ");
    let mut rows = textwrap::wrap(text, options).into_iter();
    let first = rows.next().map_or(String::new(), |row| format!(" {} ", row.trim_start()));
    let first = Line::from_iter([" ".into(), speaker, first.fg(TEXT)]);
    [first].into_iter().chain(rows.map(|row| format!(" {row} ").fg(TEXT).into())).collect()
}
