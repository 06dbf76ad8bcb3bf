//! The replay's timeline, which lies just above the hint line.

use std::ops::Range;

use glam::UVec2;
use ratatui::layout::{Constraint, Layout as Split, Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Clear, Widget};

use super::theme::{ACCENT, BACKGROUND, DIM, LABEL, TARGET, TEXT};
use super::{Hud, Layout};

/// Times are in seconds from the start of the track.
pub(crate) struct Timeline {
    pub(crate) length: f64,
    pub(crate) playhead: f64,
    pub(crate) clip: Range<f64>,
    pub(crate) speed: f64,
    pub(crate) camera: &'static str,
}

impl Timeline {
    pub(crate) fn draw(&self, hud: &mut Hud) {
        let areas @ [time, bar, status] = areas(hud.layout);
        for area in areas {
            Clear.render(area, hud.buffer);
            hud.buffer.set_style(area, Style::new().bg(BACKGROUND));
        }
        Line::from(format!("{} ", Self::format(self.playhead)).fg(TEXT))
            .right_aligned()
            .render(time, hud.buffer);

        let column =
            |seconds: f64| (seconds / self.length * f64::from(bar.width - 1)).round() as u16;
        let [outside, inside, playhead] =
            if hud.is_ascii() { ["-", "=", "O"] } else { ["─", "━", "●"] };
        let clip = column(self.clip.start)..=column(self.clip.end);
        let glyphs = (0..bar.width).map(|x| match x {
            _ if x == column(self.playhead) => playhead.fg(TEXT),
            _ if clip.contains(&x) => inside.fg(TARGET),
            _ => outside.fg(DIM),
        });
        Line::from_iter(glyphs).render(bar, hud.buffer);

        let speed = if self.speed < 1.0 && (1.0 / self.speed).fract() == 0.0 {
            format!("1/{}", 1.0 / self.speed)
        } else {
            self.speed.to_string()
        };
        Line::from_iter([
            format!(" {}", Self::format(self.length)).fg(LABEL),
            format!(" {speed}x").fg(if self.speed == 1.0 { LABEL } else { TARGET }),
            format!(" {}", self.camera).fg(ACCENT),
        ])
        .render(status, hud.buffer);
    }

    /// How far along the bar a cell of the screen is, if it is on the bar.
    pub(crate) fn fraction_at(layout: Layout, cell: UVec2) -> Option<f64> {
        let ([_, bar, _], cell) = (areas(layout), cell.as_u16vec2());
        bar.contains(Position::new(cell.x, cell.y))
            .then(|| f64::from(cell.x - bar.x) / f64::from(bar.width - 1))
    }

    /// Minutes and seconds, such as 1:05.
    pub(crate) fn format(seconds: f64) -> String {
        let seconds = seconds as u64;
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }
}

/// The places of the playhead's time, the bar and the status.
fn areas(layout: Layout) -> [Rect; 3] {
    const TIME_COLUMNS: u16 = 7;
    const STATUS_COLUMNS: u16 = 19;
    let row = Rect { y: layout.hint.y - 1, ..layout.hint };
    Split::horizontal([
        Constraint::Length(TIME_COLUMNS),
        Constraint::Fill(1),
        Constraint::Length(STATUS_COLUMNS),
    ])
    .areas(row)
}
