//! Lines to pick from: the menu, and the logbook.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout as Split, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Row as TableRow, Table, Widget, Wrap};

use super::dialog::{FRAME, frame};
use super::theme::{ACCENT, DIM, LABEL, TARGET, TEXT};
use super::{Console, Layout};

#[derive(Default)]
pub(crate) struct List {
    pub(crate) tabs: Vec<&'static str>,
    pub(crate) tab: usize,
    /// The rows that are to hand, from this one of so many.
    pub(crate) rows: Vec<Row>,
    pub(crate) first: usize,
    pub(crate) length: usize,
    pub(crate) picked: usize,
    /// More about the picked row.
    pub(crate) detail: String,
    /// Its new name, so far.
    pub(crate) typing: Option<String>,
}

pub(crate) struct Row {
    pub(crate) cells: [String; 3],
    pub(crate) is_dim: bool,
}

impl List {
    /// The most rows that are ever shown at once.
    pub(crate) const LONGEST: usize = 30;

    /// Down the left of the window, which leaves the view to show what a setting does.
    pub(super) fn draw_as_menu(&self, layout: &Layout, console: &Console, buffer: &mut Buffer) {
        const COLUMNS: [u16; 2] = [15, 11];
        let width = COLUMNS[0] + COLUMNS[1] + 3 + FRAME.0;
        let area = Rect { x: layout.hint.x, width, ..layout.view };
        let inside = frame("Paused".fg(TEXT), area, console, buffer);
        self.draw_rows([Constraint::Length(COLUMNS[0]), Constraint::Fill(1)], inside, buffer);
    }

    pub(super) fn draw_as_logbook(&self, layout: &Layout, console: &Console, buffer: &mut Buffer) {
        const WIDEST: u16 = 80;
        /// Rows for the tabs and for the detail: in a window with room, and in one without.
        const TRIM: [[u16; 2]; 2] = [[2, 4], [1, 3]];
        let tallest = Self::LONGEST as u16 + FRAME.1 + TRIM[0][0] + TRIM[0][1];
        let area = Rect { x: 0, width: buffer.area.width, ..layout.view }
            .centered(Constraint::Max(WIDEST), Constraint::Max(tallest));
        let inside = frame("Logbook".fg(TEXT), area, console, buffer);
        let is_cramped = inside.height < 14;
        let [above, below] = TRIM[usize::from(is_cramped)].map(Constraint::Length);
        let [tabs, rows, mut detail] =
            Split::vertical([above, Constraint::Fill(1), below]).areas(inside);

        let place = format!("{} of {}", (self.picked + 1).min(self.length), self.length);
        Line::from(place.fg(LABEL)).right_aligned().render(tabs, buffer);
        let tab = |(index, title)| {
            format!("{title}  ").fg(if index == self.tab { ACCENT } else { LABEL })
        };
        Line::from_iter(self.tabs.iter().enumerate().map(tab)).render(tabs, buffer);
        self.draw_rows(
            [Constraint::Fill(5), Constraint::Fill(4), Constraint::Fill(3)],
            rows,
            buffer,
        );

        (detail.y, detail.height) = (detail.y + u16::from(!is_cramped), TRIM[1][1]);
        let text = match &self.typing {
            Some(name) => Line::from_iter(["New name: ".fg(LABEL), format!("{name}_").fg(TARGET)]),
            None => self.detail.as_str().fg(TEXT).into(),
        };
        Paragraph::new(text).wrap(Wrap { trim: true }).render(detail, buffer);
    }

    /// The screenful that has the picked row in it.
    fn draw_rows<const N: usize>(&self, widths: [Constraint; N], area: Rect, buffer: &mut Buffer) {
        let height = usize::from(area.height).clamp(1, Self::LONGEST);
        let rows = (self.picked / height * height..).take(height).map(|index| {
            let Some(row) = index.checked_sub(self.first).and_then(|index| self.rows.get(index))
            else {
                return TableRow::default();
            };
            let (cursor, colors) = match (index == self.picked, row.is_dim) {
                (true, _) => (">", [ACCENT; 2]),
                (false, true) => (" ", [LABEL, DIM]),
                (false, false) => (" ", [TEXT, LABEL]),
            };
            let cells = row
                .cells
                .iter()
                .enumerate()
                .map(|(column, text)| text.as_str().fg(colors[column.min(1)]));
            TableRow::new([cursor.fg(ACCENT)].into_iter().chain(cells))
        });
        Table::new(rows, [Constraint::Length(1)].into_iter().chain(widths)).render(area, buffer);
    }
}
