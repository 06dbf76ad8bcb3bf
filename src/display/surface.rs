//! What a frame is drawn on, and how the view is fitted to that.

use glam::UVec2;

use super::viewport::{ImageFormat, Viewport};
use super::window::Window;
use crate::cameras::Framing;
use crate::scene::Detail;
use crate::settings::{Resolution, Settings};
use crate::term::{
    Capabilities, ColorDepth, Glyphs, ImageProtocol, is_rate_limiting, max_view_cells,
    target_frame_bytes,
};
use crate::ui::{Layout, LayoutRules, ViewShape};

/// Below this many bytes a second, cells make a better moving picture than pixels do.
const MIN_IMAGE_RATE: f64 = 200e3;

#[derive(Clone, Copy)]
pub(crate) struct Surface {
    pub(crate) window: Window,
    pub(crate) limits: OutputLimits,
    pub(crate) settings: Settings,
}

/// What the terminal and the link to it can take. The default is cells only, at any size.
#[derive(Clone, Copy, Default)]
pub(crate) struct OutputLimits {
    /// What the terminal can do, once it has answered or has been given up on.
    pub(crate) terminal: Option<Capabilities>,
    /// The bytes a second that the link carries, if frames have been known to fill it.
    pub(crate) link_rate: Option<f64>,
    pub(crate) max_image_pixels: u32,
    pub(crate) detail: Detail,
}

impl Surface {
    pub(crate) fn new(window: Window, settings: Settings) -> Self {
        Self { window, limits: OutputLimits::default(), settings }
    }

    /// A recording has cells only, and is not limited by the player's link.
    pub(crate) fn for_recording(self) -> Self {
        Self::new(self.window, self.settings)
    }

    /// A video shows pixels as a terminal with the kitty protocol does, under the text, and at any size.
    pub(crate) fn for_video(self, window: Window) -> Self {
        let images = Some(ImageProtocol::Kitty);
        let limits = OutputLimits {
            terminal: Some(Capabilities { images, ..Capabilities::default() }),
            max_image_pixels: u32::MAX,
            ..OutputLimits::default()
        };
        let settings = Settings {
            glyphs: Glyphs::Pixels,
            resolution: Resolution::Native,
            colors: ColorDepth::True,
            cell_shape: None,
            ..self.settings
        };
        Self { window, limits, settings }
    }

    /// Returns `None` if the window is too small.
    pub(crate) fn viewport(&self) -> Option<Viewport> {
        let image = self.image_format();
        Some(Viewport {
            area: self.layout()?.view,
            cell_aspect: self.cell_aspect(),
            is_classic: self.is_classic(),
            is_moving: false,
            detail: match self.limits.detail {
                // An image is made smaller instead.
                Detail::Coarse | Detail::Minimal if image.is_some() => Detail::Plain,
                detail => detail,
            },
            glyphs: match self.settings.glyphs {
                // The block characters are among those of ambiguous width.
                Glyphs::Pixels | Glyphs::Blocks if image.is_none() && self.has_wide_symbols() => {
                    Glyphs::Braille
                }
                Glyphs::Pixels if image.is_none() => Glyphs::Blocks,
                glyphs => glyphs,
            },
            image,
        })
    }

    pub(crate) fn framing(&self) -> Framing {
        let smallness = self.viewport().map_or(1.0, |viewport| viewport.smallness());
        Framing { smallness, is_motion_reduced: self.settings.reduced_motion }
    }

    /// The looks that the look key goes round: braille, and then those that this terminal can show, from the sharpest.
    pub(crate) fn looks(&self) -> Vec<Glyphs> {
        let has_blocks = !self.has_wide_symbols();
        let looks = [
            (Glyphs::Braille, true),
            (Glyphs::Pixels, self.can_show_pixels()),
            (Glyphs::Blocks, has_blocks),
        ];
        looks.into_iter().filter_map(|(look, works)| works.then_some(look)).collect()
    }

    pub(crate) fn layout(&self) -> Option<Layout> {
        self.layout_within(self.max_view_cells())
    }

    fn layout_within(&self, max_view_cells: Option<u32>) -> Option<Layout> {
        let rules = LayoutRules {
            cell_aspect: self.cell_aspect(),
            shape: if self.is_classic() { ViewShape::Square } else { ViewShape::Wide },
            hud: self.settings.hud,
            max_view_cells,
            avoids_last_row: matches!(self.image_protocol(), Some(ImageProtocol::Sixel { .. })),
        };
        Layout::new(self.window.size, rules)
    }

    /// Whether the picture is 64x64.
    fn is_classic(&self) -> bool {
        const MIN_NATIVE_ROWS: u16 = 30;
        match self.settings.resolution {
            Resolution::Auto => {
                self.window.size.height < MIN_NATIVE_ROWS
                    && !matches!(self.settings.glyphs, Glyphs::Blocks | Glyphs::Pixels)
            }
            Resolution::Classic => true,
            Resolution::Native => false,
        }
    }

    fn cell_aspect(&self) -> f32 {
        self.settings.cell_shape.unwrap_or(self.window.cell_aspect)
    }

    /// The bytes that a frame needs to look good, at this size and colour depth.
    pub(crate) fn target_bytes(&self) -> f64 {
        /// A noisy picture takes about this much as an image.
        const IMAGE_BYTES_PER_PIXEL: f64 = 2.0;
        match self.viewport() {
            Some(viewport) if viewport.image.is_some() => {
                IMAGE_BYTES_PER_PIXEL * f64::from(viewport.overlay_size().element_product())
            }
            viewport => target_frame_bytes(
                viewport.map_or(1, |viewport| viewport.area.area()),
                self.settings.colors,
            ),
        }
    }

    /// Whether the link makes the view smaller or coarser than it would be.
    pub(crate) fn is_link_slow(&self) -> bool {
        self.limits.link_rate.is_some_and(|rate| {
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

    pub(crate) fn has_wide_symbols(&self) -> bool {
        self.limits.terminal.is_some_and(|terminal| terminal.has_wide_symbols)
    }

    pub(crate) fn can_show_pixels(&self) -> bool {
        self.limits.terminal.is_some_and(|terminal| terminal.images.is_some())
    }

    fn image_format(&self) -> Option<ImageFormat> {
        /// The cell of a VT340, which terminals that report no size usually imitate.
        const USUAL_CELL_SIZE: UVec2 = UVec2::new(10, 20);
        /// A reported size outside this range is not believed.
        const CELL_HEIGHTS: std::ops::RangeInclusive<u32> = 6..=96;
        let limits = &self.limits;
        let is_link_fast = limits.link_rate.is_none_or(|rate| rate >= MIN_IMAGE_RATE);
        let terminal =
            limits.terminal.filter(|_| self.settings.glyphs == Glyphs::Pixels && is_link_fast)?;
        let is_likely = |size: &UVec2| {
            CELL_HEIGHTS.contains(&size.y) && (size.y / 4..=size.y).contains(&size.x)
        };
        let cell_size = self.window.cell_size.into_iter().chain(terminal.cell_size).find(is_likely);
        Some(ImageFormat {
            protocol: terminal.images?,
            cell_size: cell_size.unwrap_or(USUAL_CELL_SIZE),
            max_pixels: limits.max_image_pixels,
        })
    }

    /// An image adapts by its resolution instead, so it has no such limit.
    fn max_view_cells(&self) -> Option<u32> {
        self.limits.link_rate.filter(|_| self.image_format().is_none()).map(max_view_cells)
    }
}
