//! Encodes screens as the lines of an asciicast recording.
//!
//! The format is version 2, which every player supports. Each line is a complete event, so a
//! recording that is cut short after any line still plays.

use std::time::Duration;

use glam::UVec2;
use serde_json::json;

use super::{Budget, ColorDepth, Encoder, Quality, Screen};

const HIDE_CURSOR: &str = "\x1b[?25l";
const SHOW_CURSOR: &str = "\x1b[?25h";
/// Autowrap is off only within a frame, since playback may be interrupted after any of them.
const WRAP_OFF: &str = "\x1b[?7l";
const WRAP_ON: &str = "\x1b[?7h";

/// Rate limits in bytes a second for each cell. The busiest scenes reach them.
const MAX_TRUECOLOR_RATE: f64 = 190.0;
const MAX_INDEXED_RATE: f64 = 28.0;

pub(crate) struct AsciicastEncoder {
    encoder: Encoder,
    size: UVec2,
    frame_time: Duration,
}

impl AsciicastEncoder {
    /// Starts a recording, and returns the encoder with the header lines. `started` is a Unix time
    /// in seconds.
    pub(crate) fn new(size: UVec2, frame_time: Duration, started: Option<u64>) -> (Self, String) {
        let mut header = json!({
            "version": 2,
            "width": size.x,
            "height": size.y,
            "title": "paledot",
            "env": { "TERM": "xterm-256color" },
        });
        if let Some(started) = started {
            header["timestamp"] = started.into();
        }
        let lines = format!("{header}\n{}", event(Duration::ZERO, "o", HIDE_CURSOR));
        (Self { encoder: Encoder::default(), size, frame_time }, lines)
    }

    /// Returns the lines that show `screen` at `time`. There are none if it has changed too little. The picture
    /// gives way to keep what the terminal is sent within `max_bytes`.
    pub(crate) fn frame(
        &mut self,
        time: Duration,
        screen: &Screen,
        depth: ColorDepth,
        max_bytes: usize,
    ) -> String {
        let mut lines = String::new();
        if std::mem::replace(&mut self.size, screen.size) != screen.size {
            lines += &event(time, "r", &format!("{}x{}", screen.size.x, screen.size.y));
        }
        let mut bytes = Vec::with_capacity(4 * screen.cells.len());
        let budget = Self::budget(screen, depth, self.frame_time);
        self.encoder.encode(
            screen,
            Budget { bytes: budget.bytes.min(max_bytes), ..budget },
            &mut bytes,
        );
        if !bytes.is_empty() {
            let frame = str::from_utf8(&bytes).expect("the encoder writes UTF-8");
            lines += &event(time, "o", &format!("{WRAP_OFF}{frame}{WRAP_ON}"));
        }
        lines
    }

    pub(crate) fn budget(screen: &Screen, depth: ColorDepth, frame_time: Duration) -> Budget {
        let rate = if depth == ColorDepth::True { MAX_TRUECOLOR_RATE } else { MAX_INDEXED_RATE };
        let bytes = rate * screen.cells.len() as f64 * frame_time.as_secs_f64();
        Budget { bytes: bytes as usize, quality: Quality::Lean }
    }

    pub(crate) fn marker(time: Duration, label: &str) -> String {
        event(time, "m", label)
    }

    /// Returns the last line, which restores the modes of the terminal that plays the recording.
    pub(crate) fn end(&self, time: Duration) -> String {
        event(time, "o", &format!("\x1b[{};1H{SHOW_CURSOR}", self.size.y))
    }
}

/// Formats one event line. `kind` is "o" for output, "r" for a resize or "m" for a marker.
fn event(time: Duration, kind: &str, text: &str) -> String {
    let text = serde_json::to_string(text).expect("any string can be JSON");
    format!("[{:.6}, \"{kind}\", {text}]\n", time.as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::encoder::tests::Emulator;
    use crate::term::{Cell, CellRole, Color};

    #[test]
    fn a_shell_wraps_its_lines_after_playback_that_was_interrupted() {
        let (size, cell) = (UVec2::new(4, 2), Cell::new('x', Color::Default, Color::Default));
        let screen = Screen {
            size,
            cells: vec![cell; 8],
            roles: vec![CellRole::Text; 8],
            ..Screen::default()
        };
        let (mut encoder, header) = AsciicastEncoder::new(size, Duration::from_secs(1), None);
        let mut terminal = Emulator::new(size);
        for line in (header + &encoder.frame(Duration::ZERO, &screen, ColorDepth::True, usize::MAX))
            .lines()
            .skip(1)
        {
            terminal
                .feed(serde_json::from_str::<(f64, String, String)>(line).unwrap().2.as_bytes());
        }
        assert_eq!(terminal.text(), "xxxx\nxxxx\n");
        terminal.feed(b"\x1b[Habcdef");
        assert_eq!(terminal.text(), "abcd\nefxx\n");
    }
}
