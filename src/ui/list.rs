//! A list with a selected row, drawn as the menu, the action list or the logbook.

use glam::UVec2;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout as Split, Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Row as TableRow, Table, Widget, Wrap};

use super::dialogs::{BORDER_COLUMNS, BORDER_ROWS, draw_border};
use super::theme::{ACCENT, DIM, LABEL, TARGET, TEXT};
use super::{Hud, Layout};

#[derive(Default)]
pub(crate) struct List {
    pub(crate) tabs: Vec<&'static str>,
    pub(crate) tab: usize,
    /// The part of the list that has been loaded.
    pub(crate) rows: Vec<Row>,
    /// The index in the whole list of the first loaded row.
    pub(crate) first: usize,
    /// The length of the whole list.
    pub(crate) length: usize,
    pub(crate) selected: usize,
    /// A sentence or two about the selected row.
    pub(crate) detail: String,
    /// The search, or the new name for the selected row, that is being typed.
    pub(crate) typing: Option<String>,
}

pub(crate) struct Row {
    pub(crate) cells: [String; 3],
    pub(crate) is_dim: bool,
}

impl List {
    pub(crate) const MAX_VISIBLE_ROWS: usize = 30;

    /// The menu is small and stays on the left, so that the player can see a setting's effect on the view.
    pub(crate) fn draw_as_menu(&self, title: &str, hud: &mut Hud) {
        const MIN_LABEL_WIDTH: u16 = 14;
        const VALUE_WIDTH: u16 = 11;
        /// The cursor and the gaps between columns.
        const SPACING: u16 = 3;
        const DETAIL_ROWS: u16 = 3;
        let label_width =
            self.rows.iter().map(|row| row.cells[0].len() as u16).fold(MIN_LABEL_WIDTH, u16::max);
        let detail_rows = if self.detail.is_empty() { 0 } else { 1 + DETAIL_ROWS };
        let area = Rect {
            x: hud.layout.hint.x,
            y: hud.layout.view.y,
            width: label_width + VALUE_WIDTH + SPACING + BORDER_COLUMNS,
            height: (self.length as u16 + detail_rows + BORDER_ROWS).min(hud.layout.view.height),
        };
        let inside = draw_border(hud, title.fg(TEXT), area);
        let [rows, detail] =
            Split::vertical([Constraint::Fill(1), Constraint::Length(detail_rows)]).areas(inside);
        self.draw_rows([Constraint::Length(label_width), Constraint::Fill(1)], rows, hud.buffer);
        let lines = vec![Line::default(), self.detail.as_str().fg(LABEL).into()];
        Paragraph::new(lines).wrap(Wrap { trim: true }).render(detail, hud.buffer);
    }

    /// The action list has the search at its top, and each action's own key beside it.
    pub(crate) fn draw_as_actions(&self, title: &str, hud: &mut Hud) {
        let [whole, search, rows, detail] = Self::action_areas(hud.layout);
        draw_border(hud, title.fg(TEXT), whole);
        let text = match self.typing.as_deref().unwrap_or_default() {
            "" => "type to search".fg(DIM),
            typed => format!("{typed}_").fg(TARGET),
        };
        let place = format!("{} of {}", (self.selected + 1).min(self.length), self.length);
        Line::from(place.fg(LABEL)).right_aligned().render(search, hud.buffer);
        Line::from_iter(["  ".into(), text]).render(search, hud.buffer);
        self.draw_rows([Constraint::Fill(1)], rows, hud.buffer);
        let first = self.first_shown(rows);
        for (row, area) in self
            .rows
            .iter()
            .skip(first)
            .zip(rows.rows())
            .filter(|(row, _)| !row.cells[1].is_empty())
        {
            Line::from(format!(" {}", row.cells[1]).fg(LABEL))
                .right_aligned()
                .render(area, hud.buffer);
        }
        Paragraph::new(self.detail.as_str().fg(LABEL))
            .wrap(Wrap { trim: true })
            .render(detail, hud.buffer);
    }

    /// The index of the row of the action list that is drawn at a screen cell.
    pub(crate) fn action_at(&self, layout: Layout, cell: UVec2) -> Option<usize> {
        let [_, _, rows, _] = Self::action_areas(layout);
        let cell = cell.as_u16vec2();
        let index = self.first_shown(rows) + usize::from(cell.y.checked_sub(rows.y)?);
        (rows.contains((cell.x, cell.y).into()) && index < self.length).then_some(index)
    }

    /// The whole box, and its search, its rows and its detail.
    fn action_areas(layout: Layout) -> [Rect; 4] {
        const MAX_SIZE: (u16, u16) = (44, 26);
        const DETAIL_ROWS: u16 = 2;
        let within = if layout.view.width < MAX_SIZE.0 {
            layout.view.union(Rect { y: layout.view.y, ..layout.hint })
        } else {
            layout.view
        };
        let whole = within.centered(Constraint::Max(MAX_SIZE.0), Constraint::Max(MAX_SIZE.1));
        let inside = whole.inner(Margin::new(BORDER_COLUMNS / 2, BORDER_ROWS / 2));
        let [search, rows, detail] = Split::vertical([
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(DETAIL_ROWS),
        ])
        .areas(inside);
        [whole, search, rows, detail]
    }

    pub(crate) fn draw_as_logbook(&self, hud: &mut Hud) {
        const MAX_WIDTH: u16 = 80;
        const TAB_ROWS: u16 = 1;
        const DETAIL_ROWS: u16 = 3;
        /// With this many rows inside the border, a blank row separates the list from the tabs and the detail.
        const MIN_ROWS_FOR_GAPS: u16 = 14;
        let tallest = Self::MAX_VISIBLE_ROWS as u16 + BORDER_ROWS + TAB_ROWS + DETAIL_ROWS + 2;
        let area = Rect { x: 0, width: hud.buffer.area.width, ..hud.layout.view }
            .centered(Constraint::Max(MAX_WIDTH), Constraint::Max(tallest));
        let inside = draw_border(hud, "Logbook".fg(TEXT), area);
        let buffer = &mut *hud.buffer;
        let gap = u16::from(inside.height >= MIN_ROWS_FOR_GAPS);
        let [above, below] = [TAB_ROWS + gap, DETAIL_ROWS + gap].map(Constraint::Length);
        let [tabs, rows, mut detail] =
            Split::vertical([above, Constraint::Fill(1), below]).areas(inside);

        let place = format!("{} of {}", (self.selected + 1).min(self.length), self.length);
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

        (detail.y, detail.height) = (detail.y + gap, DETAIL_ROWS);
        let text = match &self.typing {
            Some(name) => Line::from_iter(["New name: ".fg(LABEL), format!("{name}_").fg(TARGET)]),
            None => self.detail.as_str().fg(TEXT).into(),
        };
        Paragraph::new(text).wrap(Wrap { trim: true }).render(detail, buffer);
    }

    fn first_shown(&self, area: Rect) -> usize {
        let height = usize::from(area.height).clamp(1, Self::MAX_VISIBLE_ROWS);
        self.selected / height * height
    }

    /// Draws the screenful of rows that contains the selected one.
    fn draw_rows<const N: usize>(&self, widths: [Constraint; N], area: Rect, buffer: &mut Buffer) {
        let rows = (self.first_shown(area)..)
            .take(Self::MAX_VISIBLE_ROWS.min(area.height.into()))
            .map(|index| {
                let Some(row) =
                    index.checked_sub(self.first).and_then(|index| self.rows.get(index))
                else {
                    return TableRow::default();
                };
                let (cursor, colors) = match (index == self.selected, row.is_dim) {
                    (true, _) => (">", [ACCENT; 2]),
                    (false, true) => (" ", [LABEL, DIM]),
                    (false, false) => (" ", [TEXT, LABEL]),
                };
                let cells = row
                    .cells
                    .iter()
                    .take(N)
                    .enumerate()
                    .map(|(column, text)| text.as_str().fg(colors[column.min(1)]));
                TableRow::new([cursor.fg(ACCENT)].into_iter().chain(cells))
            });
        Table::new(rows, [Constraint::Length(1)].into_iter().chain(widths)).render(area, buffer);
    }
}
