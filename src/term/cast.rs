//! Screens to the lines of an asciicast, version 2, which every player knows. Each line stands
//! alone, so a recording that is cut short after any of them still plays.

use std::time::Duration;

use glam::UVec2;
use serde_json::json;

use super::{Budget, ColorDepth, Encoder, Quality, Screen};

/// Hides the cursor and turns autowrap off; and undoes that.
const OPENING: &str = "\x1b[?25l\x1b[?7l";
const CLOSING: &str = "\x1b[?7h\x1b[?25h";

/// The most bytes a second for each cell, in truecolour and otherwise. The busiest scenes reach it.
const TRUE_RATE: f64 = 190.0;
const INDEXED_RATE: f64 = 30.0;

pub(crate) struct Cast {
    encoder: Encoder,
    size: UVec2,
    frame_time: Duration,
}

impl Cast {
    /// A recording, and its first line. `started` is in seconds since 1970.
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
        let lines = format!("{header}\n{}", event(Duration::ZERO, "o", OPENING));
        (Self { encoder: Encoder::default(), size, frame_time }, lines)
    }

    /// The lines that show a screen at this time: none, if it has not changed enough.
    pub(crate) fn frame(&mut self, time: Duration, screen: &Screen, depth: ColorDepth) -> String {
        let mut lines = String::new();
        if std::mem::replace(&mut self.size, screen.size) != screen.size {
            lines += &event(time, "r", &format!("{}x{}", screen.size.x, screen.size.y));
        }
        let mut bytes = Vec::new();
        self.encoder.encode(screen, Self::budget(screen, depth, self.frame_time), &mut bytes);
        if !bytes.is_empty() {
            lines += &event(time, "o", &String::from_utf8_lossy(&bytes));
        }
        lines
    }

    pub(crate) fn budget(screen: &Screen, depth: ColorDepth, frame_time: Duration) -> Budget {
        let rate = if depth == ColorDepth::True { TRUE_RATE } else { INDEXED_RATE };
        let bytes = rate * screen.cells.len() as f64 * frame_time.as_secs_f64();
        Budget { bytes: bytes as usize, quality: Quality::Lean }
    }

    pub(crate) fn marker(time: Duration, label: &str) -> String {
        event(time, "m", label)
    }

    /// The last line, which leaves a terminal that plays the recording fit for use.
    pub(crate) fn end(&self, time: Duration) -> String {
        event(time, "o", &format!("\x1b[{};1H{CLOSING}", self.size.y))
    }
}

fn event(time: Duration, kind: &str, text: &str) -> String {
    format!("[{:.6}, {}, {}]\n", time.as_secs_f64(), json!(kind), json!(text))
}
