//! What belongs to the player rather than to the ship, as the instruments are given it.

use glam::Vec2;

use super::{Dialog, Legend, List, Peer};
use crate::flight::{Autopilot, Forecast, Hold, Target};

pub(crate) struct Console<'a> {
    pub(crate) throttle: f64,
    /// The name of the aid that is working the thrusters.
    pub(crate) keep: Option<&'static str>,
    pub(crate) hold: Option<Hold>,
    pub(crate) warp: u32,
    pub(crate) is_paused: bool,
    pub(crate) autopilot: Option<&'a Autopilot>,
    pub(crate) target: Option<&'a Target>,
    pub(crate) mark: Option<&'a Target>,
    /// The time at which the autopilot will be done at the target.
    pub(crate) arrival: Option<f64>,
    pub(crate) route: Option<Route<'a>>,
    /// The other pilots, while the map is open.
    pub(crate) peers: &'a [Peer],
    /// Where the mouse is steering to, in half heights from the middle of the view.
    pub(crate) pointer: Option<Vec2>,
    pub(crate) caption: Option<&'a str>,
    pub(crate) is_recording: bool,
    pub(crate) is_unsaved: bool,
    /// Whether the game is on a server.
    pub(crate) is_shared: bool,
    pub(crate) hint: Hint,
    pub(crate) legend: &'a Legend,
    /// With what it shows, if that is a list or a code.
    pub(crate) dialog: Option<Dialog>,
    pub(crate) list: Option<List>,
    pub(crate) share_code: Option<String>,
    /// The names of the resolution, glyphs and colours in use.
    pub(crate) picture: [String; 3],
    pub(crate) glyphs: Repertoire,
}

#[derive(Clone, Copy)]
pub(crate) enum Route<'a> {
    Coasting(&'a Forecast),
    Autopilot(&'a Forecast),
}

/// The line under the view: news, then keys with what they do, the most useful first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hint {
    pub(crate) news: Option<String>,
    /// Something for a newcomer to try.
    pub(crate) prompt: Option<String>,
    pub(crate) keys: Vec<(String, String)>,
}

/// The finest glyphs that the terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repertoire {
    Braille,
    Blocks,
    Ascii,
}

impl Console<'_> {
    pub(super) fn is_ascii(&self) -> bool {
        self.glyphs == Repertoire::Ascii
    }
}
