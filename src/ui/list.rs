//! A list with a selected row and a search, drawn as a menu, the action list or the logbook.

use glam::UVec2;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout as Split, Margin, Position, Rect, Size};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Row as TableRow, Table, Widget, Wrap};
use unicode_width::UnicodeWidthStr;

use super::dialogs::{BORDER_COLUMNS, BORDER_ROWS, draw_border};
use super::theme::{ACCENT, DIM, LABEL, TARGET, TEXT};
use super::{Hud, Layout};

/// The columns between one tab's title and the next.
const TAB_GAP: usize = 2;

#[derive(Clone, Default)]
pub(crate) struct List {
    pub(crate) style: ListStyle,
    pub(crate) title: &'static str,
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
    /// With its cursor. It is `None` until a search has begun.
    pub(crate) search: Option<String>,
    /// The new name for the selected row, with its cursor, while it is being typed.
    pub(crate) new_name: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ListStyle {
    /// Small, and on the left, so that the player can see a setting's effect on the view.
    #[default]
    Menu,
    /// Over the view, with the search at its top and each row's own key beside it.
    Actions,
    /// Wide, with tabs and three columns.
    Logbook,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub(crate) cells: [String; 3],
    pub(crate) is_dim: bool,
}

/// What is drawn at a cell of the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListPart {
    /// Its index in the whole list.
    Row(usize),
    Tab(usize),
    Frame,
    Outside,
}

struct Areas {
    whole: Rect,
    /// The line above the rows. A menu has none.
    header: Rect,
    rows: Rect,
    detail: Rect,
}

impl List {
    pub(crate) const MAX_VISIBLE_ROWS: usize = 30;

    pub(super) fn draw(&self, hud: &mut Hud) {
        let Areas { whole, header, rows, detail } =
            self.areas(hud.layout, hud.buffer.area.as_size());
        draw_border(hud, self.title.fg(TEXT), whole);
        let buffer = &mut *hud.buffer;
        let place = format!("{} of {}", (self.selected + 1).min(self.length), self.length);
        Line::from(place.fg(LABEL)).right_aligned().render(header, buffer);
        let mut text = Line::from(self.detail.as_str().fg(LABEL));
        match self.style {
            ListStyle::Menu => {
                self.draw_rows(
                    [Constraint::Length(self.label_width()), Constraint::Fill(1)],
                    rows,
                    buffer,
                );
                self.draw_search_in_border("type to search", whole, buffer);
            }
            ListStyle::Actions => {
                Line::from_iter(["  ".into(), self.search_or("type to search")])
                    .render(header, buffer);
                self.draw_rows([Constraint::Fill(1)], rows, buffer);
                self.draw_keys(rows, buffer);
            }
            ListStyle::Logbook => {
                let tab = |(index, title)| {
                    format!("{title}{:TAB_GAP$}", "").fg(if index == self.tab {
                        ACCENT
                    } else {
                        LABEL
                    })
                };
                Line::from_iter(self.tabs.iter().enumerate().map(tab)).render(header, buffer);
                self.draw_rows([5, 4, 3].map(Constraint::Fill), rows, buffer);
                self.draw_search_in_border("/ to search", whole, buffer);
                text = match &self.new_name {
                    Some(name) => {
                        Line::from_iter(["New name: ".fg(LABEL), name.as_str().fg(TARGET)])
                    }
                    None => self.detail.as_str().fg(TEXT).into(),
                };
            }
        }
        Paragraph::new(text).wrap(Wrap { trim: true }).render(detail, buffer);
    }

    pub(crate) fn part_at(&self, layout: Layout, window: Size, cell: UVec2) -> ListPart {
        let Areas { whole, header, rows, .. } = self.areas(layout, window);
        let at = Position::new(cell.x as u16, cell.y as u16);
        let part = if rows.contains(at) {
            let index = self.first_shown(rows) + usize::from(at.y - rows.y);
            (index < self.length).then_some(ListPart::Row(index))
        } else if header.contains(at) {
            let mut end = usize::from(header.x);
            let is_there = |title: &&str| {
                end += title.len() + TAB_GAP;
                usize::from(at.x) < end
            };
            self.tabs.iter().position(is_there).map(ListPart::Tab)
        } else {
            None
        };
        part.unwrap_or(if whole.contains(at) { ListPart::Frame } else { ListPart::Outside })
    }

    fn areas(&self, layout: Layout, window: Size) -> Areas {
        let view = layout.view;
        // Each style gives its box, and the rows of its header, of the gap under that, of the gap over its detail,
        // and of its detail.
        let (whole, [header, upper_gap, lower_gap, detail]) = match self.style {
            ListStyle::Menu => {
                const VALUE_WIDTH: u16 = 11;
                /// The cursor and the gaps between columns.
                const SPACING: u16 = 3;
                let [gap, detail] = if self.detail.is_empty() { [0, 0] } else { [1, 3] };
                let width = self.label_width() + VALUE_WIDTH + SPACING + BORDER_COLUMNS;
                let height = (self.length as u16 + gap + detail + BORDER_ROWS).min(view.height);
                (Rect { x: layout.hint.x, y: view.y, width, height }, [0, 0, gap, detail])
            }
            ListStyle::Actions => {
                const USUAL_WIDTH: u16 = 44;
                const ROWS: u16 = 14;
                /// The cursor and its gap, the header and the detail.
                const MARGIN: Size = Size::new(2 + BORDER_COLUMNS, 3 + BORDER_ROWS);
                let widest = self
                    .rows
                    .iter()
                    .map(|row| row.cells[0].width() + 1 + row.cells[1].width())
                    .max();
                let width = USUAL_WIDTH.max(widest.unwrap_or(0) as u16 + MARGIN.width);
                let height = ROWS + MARGIN.height;
                let is_narrow = view.width < width;
                let within =
                    if is_narrow { view.union(Rect { y: view.y, ..layout.hint }) } else { view };
                (within.centered(Constraint::Max(width), Constraint::Max(height)), [1, 0, 0, 2])
            }
            ListStyle::Logbook => {
                const MAX_SIZE: Size = Size::new(80, List::MAX_VISIBLE_ROWS as u16 + 8);
                const MIN_HEIGHT_FOR_GAPS: u16 = 16;
                let whole = Rect { x: 0, width: window.width, ..view }
                    .centered(Constraint::Max(MAX_SIZE.width), Constraint::Max(MAX_SIZE.height));
                let gap = u16::from(whole.height >= MIN_HEIGHT_FOR_GAPS);
                (whole, [1, gap, gap, 3])
            }
        };
        let inside = whole.inner(Margin::new(BORDER_COLUMNS / 2, BORDER_ROWS / 2));
        let [header, upper_gap, lower_gap, detail] =
            [header, upper_gap, lower_gap, detail].map(Constraint::Length);
        let [header, _, rows, _, detail] =
            Split::vertical([header, upper_gap, Constraint::Fill(1), lower_gap, detail])
                .areas(inside);
        Areas { whole, header, rows, detail }
    }

    fn label_width(&self) -> u16 {
        const MIN_WIDTH: u16 = 14;
        self.rows.iter().map(|row| row.cells[0].width() as u16).fold(MIN_WIDTH, u16::max)
    }

    fn search_or(&self, invitation: &'static str) -> Span<'static> {
        self.search.as_ref().map_or(invitation.fg(DIM), |typed| typed.clone().fg(TARGET))
    }

    fn draw_search_in_border(&self, invitation: &'static str, whole: Rect, buffer: &mut Buffer) {
        let border = Rect { y: whole.bottom() - 1, height: 1, ..whole }.inner(Margin::new(1, 0));
        Line::from_iter([" ".into(), self.search_or(invitation), " ".into()])
            .render(border, buffer);
    }

    /// Draws each row's second cell at its right end.
    fn draw_keys(&self, area: Rect, buffer: &mut Buffer) {
        for (row, line) in self.rows.iter().skip(self.first_shown(area)).zip(area.rows()) {
            if !row.cells[1].is_empty() {
                Line::from(format!(" {}", row.cells[1]).fg(LABEL))
                    .right_aligned()
                    .render(line, buffer);
            }
        }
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
