//! What a frame is drawn on, and how the view is fitted to that.

use glam::{UVec2, Vec2};

use super::viewport::{ImageFormat, Viewport};
use super::window::{Window, is_likely_cell};
use crate::cameras::Framing;
use crate::scene::Detail;
use crate::settings::{CELL_SHAPES, Resolution, Settings};
use crate::term::{
    BrailleInk, Capabilities, ColorDepth, Glyphs, ImageProtocol, is_rate_limiting, max_view_cells,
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
    /// Whether a view with no instruments may fill a window that is too small to fly in.
    pub(crate) may_be_tiny: bool,
    /// Whether frames are so rare that they should borrow their caches and buffers.
    pub(crate) is_seldom_drawn: bool,
}

impl Surface {
    /// A window with fewer rows shows the 64x64 picture, unless the player chooses otherwise.
    pub(crate) const MIN_NATIVE_ROWS: u16 = 30;

    pub(crate) fn new(window: Window, settings: Settings) -> Self {
        Self { window, limits: OutputLimits::default(), settings }
    }

    /// A recording has cells only, and is not limited by the player's link.
    pub(crate) fn for_recording(self) -> Self {
        Self {
            limits: OutputLimits {
                may_be_tiny: self.limits.may_be_tiny,
                ..OutputLimits::default()
            },
            ..self
        }
    }

    pub(crate) fn for_gif(self, pixels_per_cell: u32) -> Self {
        if self.settings.glyphs != Glyphs::Pixels {
            return self.for_recording();
        }
        let mut surface = Self { settings: self.settings, ..self.for_video(self.window) };
        surface.limits.max_image_pixels =
            pixels_per_cell * surface.layout().map_or(0, |layout| layout.view.area());
        surface
    }

    /// A video shows pixels as a terminal with the kitty protocol does, under the text, and at any size.
    pub(crate) fn for_video(self, window: Window) -> Self {
        let images = Some(ImageProtocol::Kitty);
        let limits = OutputLimits {
            terminal: Some(Capabilities { images, ..Capabilities::default() }),
            max_image_pixels: u32::MAX,
            ..self.for_recording().limits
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
            braille_ink: self.braille_ink(),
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

    /// The look that is really on the screen.
    pub(crate) fn shown_glyphs(&self) -> Glyphs {
        self.viewport().map_or(self.settings.glyphs, |viewport| viewport.glyphs)
    }

    pub(crate) fn layout(&self) -> Option<Layout> {
        self.layout_within(self.max_view_cells())
    }

    fn layout_within(&self, max_view_cells: Option<u32>) -> Option<Layout> {
        let rules = LayoutRules {
            cell_aspect: self.cell_aspect(),
            shape: if self.is_classic() { ViewShape::Square } else { ViewShape::Wide },
            hud: self.settings.hud,
            may_be_tiny: self.limits.may_be_tiny,
            max_view_cells,
            avoids_last_row: matches!(self.image_protocol(), Some(ImageProtocol::Sixel { .. })),
        };
        Layout::new(self.window.size, rules)
    }

    /// Whether the picture is 64x64.
    fn is_classic(&self) -> bool {
        match self.settings.resolution {
            Resolution::Auto => {
                self.window.size.height < Self::MIN_NATIVE_ROWS
                    && !matches!(self.settings.glyphs, Glyphs::Blocks | Glyphs::Pixels)
            }
            Resolution::Classic => true,
            Resolution::Native => false,
        }
    }

    fn cell_aspect(&self) -> f32 {
        self.cell_shape().0
    }

    /// A cell's height over its width, and how that is known.
    pub(crate) fn cell_shape(&self) -> (f32, &'static str) {
        const USUAL_SHAPE: f32 = 2.0;
        let reported = self
            .cell_size()
            .map(|size| size.y / size.x)
            .filter(|shape| CELL_SHAPES.contains(shape));
        match (self.settings.cell_shape, reported) {
            (Some(shape), _) => (shape, "your saved choice"),
            (None, Some(shape)) => (shape, "the terminal says so"),
            (None, None) => (USUAL_SHAPE, "a guess"),
        }
    }

    /// In pixels. The terminal's own answer comes first, since the window's size may include a border.
    fn cell_size(&self) -> Option<Vec2> {
        let answer = self.limits.terminal.and_then(|terminal| terminal.cell_size);
        answer.map(|size| size.as_vec2()).filter(is_likely_cell).or(self.window.cell_size)
    }

    pub(super) fn braille_ink(&self) -> BrailleInk {
        self.limits.terminal.unwrap_or_default().braille_ink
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
        let limits = &self.limits;
        let is_link_fast = limits.link_rate.is_none_or(|rate| rate >= MIN_IMAGE_RATE);
        let terminal =
            limits.terminal.filter(|_| self.settings.glyphs == Glyphs::Pixels && is_link_fast)?;
        Some(ImageFormat {
            protocol: terminal.images?,
            cell_size: self.cell_size().map_or(USUAL_CELL_SIZE, |size| size.as_uvec2()),
            max_pixels: limits.max_image_pixels,
        })
    }

    /// An image adapts by its resolution instead, so it has no such limit.
    fn max_view_cells(&self) -> Option<u32> {
        self.limits.link_rate.filter(|_| self.image_format().is_none()).map(max_view_cells)
    }
}
