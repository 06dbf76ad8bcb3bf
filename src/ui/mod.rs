//! The instruments, dialogs and map. Each widget is given what it shows, and changes nothing.

mod chat;
mod dialog_view;
mod dialogs;
mod help;
mod layout;
mod list;
mod map;
mod markers;
mod panels;
mod peer;
mod race;
mod readout;
mod status_lines;
mod theme;
mod timeline;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use crate::settings::KeyBindings;
use crate::term::Glyphs;
pub(crate) use chat::{ChatLine, Draft, draw_chat};
pub(crate) use dialog_view::DialogView;
pub(crate) use layout::{Layout, LayoutRules, SMALLEST, SMALLEST_VIEW, ViewShape};
pub(crate) use list::{List, ListPart, ListStyle, Row};
pub(crate) use map::{Map, MapLayout, MapPick};
pub(crate) use markers::draw_markers;
pub(crate) use panels::{BurnField, draw_panels};
pub(crate) use peer::{
    NameTag, Peer, PeerKind, draw_name_tags, draw_peers, draw_ping, tag_of_next_gate,
};
pub(crate) use race::{Lag, RaceStandings, draw_ghost_marker, format_lag, format_race_time};
pub(crate) use readout::Readout;
pub(crate) use status_lines::{
    HeaderFlags, Hint, KeyHint, draw_brake_alarm, draw_caption, draw_crash_cause, draw_header,
    draw_hint, draw_instruction, draw_notices_alone,
};
pub(crate) use theme::{BACKGROUND, basic_color};
pub(crate) use timeline::Timeline;

/// Where and how the widgets draw. A widget that covers the view must give its cells a background.
pub(crate) struct Hud<'a> {
    pub(crate) layout: Layout,
    pub(crate) glyphs: Glyphs,
    pub(crate) bindings: &'a KeyBindings,
    pub(crate) buffer: &'a mut Buffer,
}

impl Hud<'_> {
    /// Blends all that has been drawn outside the view into the background, by a share from 0 to 1.
    pub(crate) fn fade_around_view(&mut self, share: f32) {
        if share <= 0.0 {
            return;
        }
        let view = self.layout.view;
        for at in self.buffer.area.positions().filter(|&at| !view.contains(at)) {
            let cell = &mut self.buffer[at];
            if let (Color::Rgb(red, green, blue), Color::Rgb(dark, ..), true) =
                (cell.fg, BACKGROUND, share < 1.0)
            {
                let faded = |level: u8| {
                    (f32::from(level) + (f32::from(dark) - f32::from(level)) * share) as u8
                };
                cell.fg = Color::Rgb(faded(red), faded(green), faded(blue));
            } else {
                cell.set_char(' ');
            }
        }
    }

    fn is_ascii(&self) -> bool {
        self.glyphs == Glyphs::Ascii
    }
}

/// Tells the player that the window is too small to fly in.
pub(crate) fn draw_too_small(buffer: &mut Buffer) {
    let Rect { width, height, .. } = buffer.area;
    let notice = format!(
        "Too small: {width}x{height}. Enlarge the window to {}x{}.",
        SMALLEST.width, SMALLEST.height
    );
    let paragraph = Paragraph::new(Line::from(notice)).wrap(Wrap { trim: true });
    paragraph.style(Style::new().fg(theme::TEXT).bg(BACKGROUND)).render(buffer.area, buffer);
}
