//! Combines the instruments' text with the view's cells into one screen.

use glam::UVec2;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color as UiColor;
use unicode_width::UnicodeWidthChar;

use super::text_cells::{Repertoire, split_clusters};
use crate::settings::Settings;
use crate::term::{Cell, CellRole, Color, ColorDepth, Glyphs, Screen};
use crate::ui;

#[derive(Default)]
pub(super) struct Compositor {
    /// The instruments draw here. The view shows through any of its cells that have no background.
    pub(super) text: Buffer,
    screen: Screen,
}

impl Compositor {
    /// Starts a new frame in a window of this size.
    pub(super) fn clear(&mut self, size: Size) {
        self.text.resize(Rect::from((Default::default(), size)));
        self.text.reset();
    }

    /// The last screen that was composed.
    pub(super) fn screen(&self) -> &Screen {
        &self.screen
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
        screen.combining_marks = split_clusters(&mut self.text);
        screen.combining_marks.retain(|_| repertoire != Repertoire::Ascii);
        screen.cells.clear();
        screen.roles.clear();
        let (mut follows_wide_glyph, mut pen) = (false, None);
        for (at, text) in area.positions().zip(&self.text.content) {
            let in_view =
                view.view.and_then(|view| view.index_of(UVec2::new(at.x.into(), at.y.into())));
            let glyph = repertoire.substitute(text.symbol().chars().next().unwrap_or(' '));
            let (cell, role) = match in_view.filter(|_| text.bg == UiColor::Reset) {
                _ if follows_wide_glyph => {
                    (Cell::new(Cell::WIDE_TAIL, Color::Default, background), CellRole::Text)
                }
                None if glyph == ' ' => (Cell::blank(background), CellRole::Text),
                None => {
                    // Text comes in runs of one colour, which is looked up once for each run.
                    pen.take_if(|(color, _)| *color != text.fg);
                    let (_, color) =
                        *pen.get_or_insert_with(|| (text.fg, terminal_color(text.fg, depth)));
                    (Cell::new(glyph, color, background), CellRole::Text)
                }
                Some(index) => match (view.cells[index], view.roles[index]) {
                    // The terminal's default background may be light, and space must be black.
                    (cell @ Cell { background: Color::Default, .. }, role) => {
                        (Cell { background: black, ..cell }, role)
                    }
                    cell_and_role => cell_and_role,
                },
            };
            screen.cells.push(cell);
            screen.roles.push(role);
            follows_wide_glyph =
                !follows_wide_glyph && !glyph.is_ascii() && glyph.width() == Some(2);
        }
        screen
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
