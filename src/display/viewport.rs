//! The geometry of the view: its cells on the screen, and the camera that fills them.

use glam::{DVec3, UVec2, Vec2};
use ratatui::layout::{Position, Rect};

use crate::cameras::{TAN_HALF_FOV, Viewpoint};
use crate::math::smoothstep;
use crate::raster::Camera;
use crate::scene::Detail;
use crate::term::{BrailleInk, DOTS_PER_CELL, Glyphs, ImageProtocol};

const CLASSIC_SIZE: UVec2 = UVec2::splat(64);
/// Supersampling stops at this many pixels, so a large window has none.
const MAX_SUPERSAMPLED_PIXELS: f32 = 44e3;

/// A point of the view is given in half heights of the view, rightward and downward from its middle.
#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    pub(super) area: Rect,
    /// A cell's height over its width.
    pub(super) cell_aspect: f32,
    /// Whether the picture is 64x64, whatever the view's size.
    pub(super) is_classic: bool,
    pub(super) detail: Detail,
    /// Whether the view may be changing fast: the ship is being flown, or a camera is filming it.
    pub(super) is_moving: bool,
    /// The glyphs that really draw the view. They are pixels only if there is an image.
    pub(super) glyphs: Glyphs,
    pub(super) braille_ink: BrailleInk,
    pub(super) image: Option<ImageFormat>,
}

/// How the view is sent as real pixels.
#[derive(Clone, Copy)]
pub(super) struct ImageFormat {
    pub(super) protocol: ImageProtocol,
    /// The size of a cell in the terminal's pixels.
    pub(super) cell_size: UVec2,
    pub(super) max_pixels: u32,
}

impl Viewport {
    /// The view's size in braille dots.
    pub(crate) fn dots(&self) -> UVec2 {
        self.cells() * DOTS_PER_CELL
    }

    /// The view's width over its height, as it looks on the screen.
    pub(crate) fn aspect(&self) -> f32 {
        f32::from(self.area.width) / (f32::from(self.area.height) * self.cell_aspect)
    }

    /// From 0 for a picture with room for any detail, to 1 for one as coarse as 64x64 in braille.
    pub(super) fn smallness(&self) -> f32 {
        const ROWS: std::ops::Range<f32> = 22.0..56.0;
        match self.image {
            _ if self.is_classic => 1.0,
            Some(_) => 0.0,
            None => smoothstep(ROWS.end, ROWS.start, self.area.height.into()),
        }
    }

    /// The size of the finished picture, before it is fitted to the terminal.
    pub(super) fn picture_size(&self) -> UVec2 {
        match self.image {
            _ if self.is_classic => CLASSIC_SIZE,
            Some(format) => self.image_size(format),
            None => self.dots(),
        }
    }

    /// The resolution of stars and markers, and of the map.
    pub(super) fn overlay_size(&self) -> UVec2 {
        /// A terminal would blur a smaller image as it scales it, so each classic pixel is sent as a square.
        const CLASSIC_PIXEL_SIDE: u32 = 6;
        match self.image {
            Some(_) if self.is_classic => CLASSIC_SIZE * CLASSIC_PIXEL_SIDE,
            Some(format) => self.image_size(format),
            None => self.dots(),
        }
    }

    /// The camera that shades the picture.
    ///
    /// A cell's shapes are finer than its dots, and a pixel that is shaded only once must leave out all
    /// detail that could shimmer. So a small picture is shaded at a higher resolution and filtered down.
    pub(super) fn camera(&self, viewpoint: &Viewpoint) -> Camera {
        /// The filtering averages away enough aliasing to allow detail that is finer again.
        const DETAIL_PER_FACTOR: f32 = 3.0;
        const MAX_DETAIL: f32 = 3.0;
        /// This leaves the classic view one pixel for each half of a cell.
        const COARSE_FACTOR: f32 = 44.0 / 64.0;
        const MINIMAL_FACTOR: f32 = 0.5;
        let size = self.picture_size();
        let wanted = match self.glyphs {
            Glyphs::Pixels if !self.is_classic => 1.0,
            Glyphs::Blocks if !self.is_classic => 2.0,
            _ if self.is_classic => 1.25,
            _ => 1.5,
        };
        let factor = match self.detail {
            Detail::Full => {
                (MAX_SUPERSAMPLED_PIXELS / size.element_product() as f32).sqrt().clamp(1.0, wanted)
            }
            Detail::Plain => 1.0,
            Detail::Coarse => COARSE_FACTOR,
            Detail::Minimal => MINIMAL_FACTOR,
        };
        let tan_half_fov = Vec2::new(self.aspect(), 1.0) * TAN_HALF_FOV / viewpoint.zoom as f32;
        let factors = Vec2::new(self.column_factor(factor), factor);
        Camera::new(
            viewpoint.attitude.as_quat(),
            (size.as_vec2() * factors).round().as_uvec2(),
            tan_half_fov,
        )
        .with_detail((1.0 + (factor - 1.0) * DETAIL_PER_FACTOR).clamp(1.0, MAX_DETAIL))
    }

    /// How many columns are shaded for each column of the picture. `row_factor` is the same for rows.
    ///
    /// A braille cell is two dots wide and has two colours, so columns beyond one and a half for each cell
    /// add very little. The classic picture has about that many already, and a large one falls to it while it moves.
    fn column_factor(&self, row_factor: f32) -> f32 {
        const LEAST: f32 = 0.75;
        let pixels = self.picture_size().element_product() as f32;
        match self.glyphs {
            Glyphs::Braille if self.is_classic => row_factor.min(1.0),
            Glyphs::Braille if self.is_moving && row_factor == 1.0 => {
                (MAX_SUPERSAMPLED_PIXELS / pixels).clamp(LEAST, 1.0)
            }
            _ => row_factor,
        }
    }

    /// The largest size within the format's limit that suits its protocol.
    fn image_size(&self, format: ImageFormat) -> UVec2 {
        let on_screen = self.cells() * format.cell_size;
        let reduction = (on_screen.as_vec2().element_product() / format.max_pixels.max(1) as f32)
            .sqrt()
            .max(1.0);
        let reduction = match format.protocol {
            ImageProtocol::Kitty => reduction,
            // Sixels are scaled by repeating pixels, which looks even only by a whole factor.
            ImageProtocol::Sixel { .. } => reduction.ceil(),
        };
        (on_screen.as_vec2() / reduction).ceil().as_uvec2()
    }

    /// The point of the view at the middle of a screen cell, or `None` if the cell is outside the view.
    pub(crate) fn point_at(&self, cell: UVec2) -> Option<Vec2> {
        let cell = cell.as_u16vec2();
        let point =
            (cell.as_vec2() + 0.5 - self.corner().as_vec2()) / self.cells().as_vec2() * 2.0 - 1.0;
        self.area
            .contains(Position::new(cell.x, cell.y))
            .then(|| point * Vec2::new(self.aspect(), 1.0))
    }

    /// The cell of the view that is nearest to any cell of the screen.
    pub(crate) fn nearest_cell(&self, cell: UVec2) -> UVec2 {
        cell.clamp(self.corner(), self.corner() + self.cells() - 1)
    }

    /// The screen cell that is nearest to a point of the view.
    #[cfg(test)]
    pub(crate) fn cell_at(&self, point: Vec2) -> UVec2 {
        let within = (point / Vec2::new(self.aspect(), 1.0) + 1.0) / 2.0 * self.cells().as_vec2();
        self.corner() + within.as_uvec2().min(self.cells() - 1)
    }

    /// The direction in space that a point of the view shows.
    pub(crate) fn direction_of(&self, point: Vec2, viewpoint: &Viewpoint) -> DVec3 {
        let camera = self.camera(viewpoint);
        (camera.view_to_world() * (point * camera.tan_half_fov.y).extend(1.0)).as_dvec3()
    }

    /// The view's top left cell.
    pub(super) fn corner(&self) -> UVec2 {
        UVec2::new(self.area.x.into(), self.area.y.into())
    }

    /// The view's columns and rows.
    pub(super) fn cells(&self) -> UVec2 {
        UVec2::new(self.area.width.into(), self.area.height.into())
    }
}
