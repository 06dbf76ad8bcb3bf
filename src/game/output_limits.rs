//! What the player's terminal and link can take, and how the view is fitted to that.

use glam::UVec2;

use super::Game;
use crate::flight::TICKS_PER_SECOND;
use crate::logbook::Skill;
use crate::scene::Detail;
use crate::settings::{Action, HudMode, Setting};
use crate::term::{
    Capabilities, ColorDepth, Glyphs, ImageProtocol, is_rate_limiting, max_view_cells,
};

/// Below this many bytes a second, cells make a better moving picture than pixels do.
const MIN_IMAGE_RATE: f64 = 200e3;

/// The default is for a recording: cells only, at any size.
#[derive(Clone, Copy, Default)]
pub(super) struct OutputLimits {
    /// What the terminal can do, once it has answered or has been given up on.
    terminal: Option<Capabilities>,
    /// The bytes a second that the link carries, if frames have been known to fill it.
    link_rate: Option<f64>,
    max_image_pixels: u32,
    pub(super) detail: Detail,
}

/// How the view is sent as real pixels.
#[derive(Clone, Copy)]
pub(super) struct ImageFormat {
    pub(super) protocol: ImageProtocol,
    /// The size of a cell in the terminal's pixels.
    pub(super) cell_size: UVec2,
    pub(super) max_pixels: u32,
}

impl OutputLimits {
    /// A video shows pixels as a terminal with the kitty protocol does, under the text, and at any size.
    pub(super) fn for_video() -> Self {
        let terminal =
            Capabilities { images: Some(ImageProtocol::Kitty), ..Capabilities::default() };
        Self { terminal: Some(terminal), max_image_pixels: u32::MAX, ..Self::default() }
    }
}

impl Game {
    /// `may_raise_colors` says that the colour depth is only a guess from the environment.
    pub(crate) fn set_capabilities(&mut self, found: Capabilities, may_raise_colors: bool) {
        self.host.output.terminal = Some(found);
        if found.has_truecolor && may_raise_colors && self.settings.colors == ColorDepth::Extended {
            self.settings.colors = ColorDepth::True;
        }
        if self.settings.glyphs == Glyphs::Pixels && found.images.is_none() {
            self.notify("This terminal cannot show pixels, so these are blocks");
        }
    }

    pub(crate) fn set_link_rate(&mut self, bytes_per_second: Option<f64>) {
        self.host.output.link_rate = bytes_per_second;
    }

    pub(crate) fn set_detail(&mut self, detail: Detail) {
        self.host.output.detail = detail;
    }

    pub(crate) fn set_max_image_pixels(&mut self, pixels: u32) {
        self.host.output.max_image_pixels = pixels;
    }

    /// Whether the link makes the view smaller or coarser than it would be.
    pub(crate) fn is_link_slow(&self) -> bool {
        self.host.output.link_rate.is_some_and(|rate| {
            let has_lost_pixels = self.settings.glyphs == Glyphs::Pixels
                && self.can_show_pixels()
                && rate < MIN_IMAGE_RATE;
            let full_cells = self.layout_within(None).map_or(0, |layout| layout.view.area());
            has_lost_pixels || is_rate_limiting(rate, full_cells, self.settings.colors)
        })
    }

    /// The protocol of the image that the view is shown as, if it is one.
    pub(crate) fn image_protocol(&self) -> Option<ImageProtocol> {
        self.image_format().map(|format| format.protocol)
    }

    pub(super) fn has_wide_symbols(&self) -> bool {
        self.host.output.terminal.is_some_and(|terminal| terminal.has_wide_symbols)
    }

    pub(super) fn can_show_pixels(&self) -> bool {
        self.host.output.terminal.is_some_and(|terminal| terminal.images.is_some())
    }

    pub(super) fn image_format(&self) -> Option<ImageFormat> {
        /// The cell of a VT340, which terminals that report no size usually imitate.
        const USUAL_CELL_SIZE: UVec2 = UVec2::new(10, 20);
        /// A reported size outside this range is not believed.
        const CELL_HEIGHTS: std::ops::RangeInclusive<u32> = 6..=96;
        let output = &self.host.output;
        let is_link_fast = output.link_rate.is_none_or(|rate| rate >= MIN_IMAGE_RATE);
        let terminal =
            output.terminal.filter(|_| self.settings.glyphs == Glyphs::Pixels && is_link_fast)?;
        let is_likely = |size: &UVec2| {
            CELL_HEIGHTS.contains(&size.y) && (size.y / 4..=size.y).contains(&size.x)
        };
        let cell_size =
            self.host.window.cell_size.into_iter().chain(terminal.cell_size).find(is_likely);
        Some(ImageFormat {
            protocol: terminal.images?,
            cell_size: cell_size.unwrap_or(USUAL_CELL_SIZE),
            max_pixels: output.max_image_pixels,
        })
    }

    /// An image adapts by its resolution instead, so it has no such limit.
    pub(super) fn max_view_cells(&self) -> Option<u32> {
        self.host.output.link_rate.filter(|_| self.image_format().is_none()).map(max_view_cells)
    }

    /// Tells a pilot about the sharpest look that their terminal has, once, when they have had time to settle in.
    pub(super) fn offer_sharper_look(&mut self) {
        const DELAY_TICKS: u64 = 20 * TICKS_PER_SECOND as u64;
        let is_good_moment = self.clock.ticks() > DELAY_TICKS
            && self.messages.toast().is_none()
            && self.mode.dialog.is_none()
            && self.mode.replay.is_none()
            && (self.sim.helm().throttle == 0.0 || self.sim.helm().autopilot().is_some())
            && self.settings.hud != HudMode::Off
            && self.settings.glyphs == Glyphs::Braille
            && self.settings.colors != ColorDepth::None
            && self.host.output.terminal.is_some()
            && (self.can_show_pixels() || !self.has_wide_symbols());
        if !is_good_moment
            || self
                .logbook
                .as_ref()
                .is_none_or(|logbook| logbook.skills.contains(Skill::SharperLook))
        {
            return;
        }
        let look = if self.can_show_pixels() { "real pixels" } else { "blocks" };
        let key = self.bindings.label(&[Action::Glyphs]);
        self.advise(&format!("Press {key} for a sharper picture, in {look}"));
        self.note_setting_seen(Setting::Glyphs);
    }

    /// A pilot who has found the glyphs need not be offered them.
    pub(super) fn note_setting_seen(&mut self, setting: Setting) {
        if let (Setting::Glyphs, Some(logbook)) = (setting, &mut self.logbook) {
            logbook.learn(Skill::SharperLook);
        }
    }
}
