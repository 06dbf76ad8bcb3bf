//! Combines the instruments' text with the view's cells into one screen.

use glam::UVec2;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color as UiColor;
use unicode_width::UnicodeWidthChar;

use crate::settings::Settings;
use crate::term::{Cell, Color, ColorDepth, Glyphs, Screen};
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

    /// Lays the text over the cells of the `view`, which fill `view_area`.
    pub(super) fn compose(
        &mut self,
        view: &Screen,
        view_area: Rect,
        settings: &Settings,
    ) -> &Screen {
        let (area, depth) = (self.text.area, settings.colors);
        let (background, black) = (terminal_color(ui::BACKGROUND, depth), depth.color([0; 3]));
        self.screen.size = UVec2::new(area.width.into(), area.height.into());
        self.screen.cells.clear();
        self.screen.text.clear();
        let mut follows_wide_glyph = false;
        for (at, cell) in area.positions().zip(&self.text.content) {
            let is_text =
                follows_wide_glyph || cell.bg != UiColor::Reset || !view_area.contains(at);
            let glyph = cell.symbol().chars().next().unwrap_or(' ');
            // Captions and names may be in any script, which an ASCII terminal cannot show.
            let glyph =
                if glyph.is_ascii() || settings.glyphs != Glyphs::Ascii { glyph } else { '?' };
            self.screen.text.push(is_text);
            self.screen.cells.push(if follows_wide_glyph {
                Cell::new(Cell::WIDE_TAIL, Color::Default, background)
            } else if !is_text {
                let index = usize::from(at.y - view_area.y) * usize::from(view_area.width)
                    + usize::from(at.x - view_area.x);
                let cell = view.cells[index];
                // The terminal's default background may be light, and space must be black.
                if cell.background == Color::Default {
                    Cell { background: black, ..cell }
                } else {
                    cell
                }
            } else if glyph == ' ' {
                Cell::blank(background)
            } else {
                Cell::new(glyph, terminal_color(cell.fg, depth), background)
            });
            follows_wide_glyph =
                !follows_wide_glyph && !glyph.is_ascii() && glyph.width() == Some(2);
        }
        &self.screen
    }
}

fn terminal_color(color: UiColor, depth: ColorDepth) -> Color {
    match (color, depth) {
        (_, ColorDepth::Basic) => Color::Indexed(ui::basic_color(color)),
        (UiColor::Rgb(red, green, blue), _) => depth.color([red, green, blue]),
        _ => Color::Default,
    }
}
