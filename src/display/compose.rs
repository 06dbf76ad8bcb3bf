//! Combines the instruments' text with the view's cells into one screen.

use glam::UVec2;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color as UiColor;
use unicode_width::UnicodeWidthChar;

use super::text_cells::{Repertoire, split_clusters};
use crate::flight::TICKS_PER_SECOND;
use crate::settings::Settings;
use crate::term::{Cell, CellRole, Color, ColorDepth, Glyphs, Screen, ViewArea};
use crate::ui::{self, Layout};

#[derive(Default)]
pub(super) struct Compositor {
    /// The instruments draw here. The view shows through any of its cells that have no background.
    pub(super) text: Buffer,
    screen: Screen,
    /// What `text` was drawn for, if it may be shown again, and the real tick at which it was.
    held: Option<(TextContext, u64)>,
}

/// What must stay the same for the instruments' text to be shown again.
#[derive(PartialEq)]
pub(super) struct TextContext {
    pub(super) size: Size,
    pub(super) layout: Layout,
    pub(super) notice: Option<String>,
}

impl Compositor {
    /// Starts a new frame in a window of this size.
    pub(super) fn clear(&mut self, size: Size) {
        self.text.resize(Rect::from((Default::default(), size)));
        self.text.reset();
        self.screen.combining_marks.clear();
        self.held = None;
    }

    /// Starts a frame that keeps the last one's text, if that is recent and had the same context. Returns
    /// whether it does.
    pub(super) fn keep_text_or_clear(&mut self, context: TextContext, tick: u64) -> bool {
        const MAX_AGE_TICKS: u64 = TICKS_PER_SECOND as u64 / 8;
        let is_kept = (self.held.as_ref())
            .is_some_and(|(old, drawn_at)| *old == context && tick - drawn_at < MAX_AGE_TICKS);
        if !is_kept {
            self.clear(context.size);
            self.held = Some((context, tick));
        }
        is_kept
    }

    /// Lays the text over the view, whose `view` field says where it goes.
    pub(super) fn compose(
        &mut self,
        view: &mut Screen,
        settings: &Settings,
        has_wide_symbols: bool,
    ) -> &Screen {
        let (area, depth) = (self.text.area, settings.colors);
        let (background, black) = (terminal_color(ui::BACKGROUND, depth), depth.color([0; 3]));
        let screen = &mut self.screen;
        screen.size = UVec2::new(area.width.into(), area.height.into());
        (screen.view, screen.image) = (view.view, view.image.take());
        let repertoire = match settings.glyphs {
            Glyphs::Ascii => Repertoire::Ascii,
            _ if has_wide_symbols => Repertoire::Unambiguous,
            _ => Repertoire::Unicode,
        };
        screen.combining_marks.extend(split_clusters(&mut self.text));
        screen.combining_marks.retain(|_| repertoire != Repertoire::Ascii);
        screen.cells.clear();
        screen.cells.resize(self.text.content.len(), Cell::blank(background));
        screen.roles.clear();
        screen.roles.resize(self.text.content.len(), CellRole::Text);
        if let Some(area) = view.view {
            show_view(view, area, black, screen);
        }
        let (mut follows_wide_glyph, mut pen) = (false, None);
        for ((text, cell), role) in
            self.text.content.iter().zip(&mut screen.cells).zip(&mut screen.roles)
        {
            if std::mem::take(&mut follows_wide_glyph) {
                (*cell, *role) =
                    (Cell::new(Cell::WIDE_TAIL, Color::Default, background), CellRole::Text);
            } else if text.bg != UiColor::Reset || *role == CellRole::Text {
                let glyph = repertoire.substitute(text.symbol().chars().next().unwrap_or(' '));
                // Text comes in runs of one colour, which is looked up once for each run.
                pen.take_if(|(color, _)| *color != text.fg && glyph != ' ');
                let (_, color) =
                    *pen.get_or_insert_with(|| (text.fg, terminal_color(text.fg, depth)));
                (*cell, *role) = (Cell::new(glyph, color, background), CellRole::Text);
                follows_wide_glyph = !glyph.is_ascii() && glyph.width() == Some(2);
            }
        }
        screen
    }
}

/// Copies the view's cells to their area of the screen.
fn show_view(view: &Screen, area: ViewArea, black: Color, screen: &mut Screen) {
    let width = area.size.x as usize;
    for (y, (cells, roles)) in
        (area.corner.y..).zip(view.cells.chunks(width).zip(view.roles.chunks(width)))
    {
        let first = (y * screen.size.x + area.corner.x) as usize;
        screen.roles[first..][..width].copy_from_slice(roles);
        for (shown, &cell) in screen.cells[first..][..width].iter_mut().zip(cells) {
            // The terminal's default background may be light, and space must be black.
            *shown = if matches!(cell.background, Color::Default) {
                Cell { background: black, ..cell }
            } else {
                cell
            };
        }
    }
}

/// Text keeps to the 256-colour palette even in truecolour, because its codes are half as long.
#[inline]
fn terminal_color(color: UiColor, depth: ColorDepth) -> Color {
    match (color, depth) {
        (_, ColorDepth::Basic) => Color::Indexed(ui::basic_color(color)),
        (UiColor::Rgb(red, green, blue), ColorDepth::True | ColorDepth::Extended) => {
            ColorDepth::Extended.color([red, green, blue])
        }
        _ => Color::Default,
    }
}
