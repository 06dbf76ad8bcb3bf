//! The geometry of the view: its cells on the screen, and the camera that fills them.

use glam::{DVec3, UVec2, Vec2};
use ratatui::layout::{Position, Rect};

use crate::raster::Camera;
use crate::scene::Viewpoint;
use crate::settings::Resolution;
use crate::term::DOTS_PER_CELL;

const CLASSIC_SIZE: UVec2 = UVec2::splat(64);
/// The tangent of half the vertical field of view, which is 70 degrees.
pub(super) const TAN_HALF_FOV: f32 = 0.7;

/// A point of the view is given in half heights of the view, rightward and downward from its middle.
#[derive(Clone, Copy)]
pub(super) struct Viewport {
    pub(super) area: Rect,
    /// A cell's height over its width.
    pub(super) cell_aspect: f32,
    pub(super) resolution: Resolution,
}

impl Viewport {
    /// The view's size in braille dots.
    pub(super) fn dots(&self) -> UVec2 {
        self.cells() * DOTS_PER_CELL
    }

    /// The view's width over its height, as it looks on the screen.
    pub(super) fn aspect(&self) -> f32 {
        f32::from(self.area.width) / (f32::from(self.area.height) * self.cell_aspect)
    }

    pub(super) fn camera(&self, viewpoint: &Viewpoint) -> Camera {
        let pixels = match self.resolution {
            Resolution::Classic => CLASSIC_SIZE,
            Resolution::Native => self.dots(),
        };
        Camera::new(
            viewpoint.attitude.as_quat(),
            pixels,
            Vec2::new(self.aspect(), 1.0) * TAN_HALF_FOV,
        )
    }

    /// The point of the view at the middle of a screen cell, or `None` if the cell is outside the view.
    pub(super) fn point_at(&self, cell: UVec2) -> Option<Vec2> {
        let cell = cell.as_u16vec2();
        let corner = Vec2::new(self.area.x.into(), self.area.y.into());
        let point = (cell.as_vec2() + 0.5 - corner) / self.cells().as_vec2() * 2.0 - 1.0;
        self.area
            .contains(Position::new(cell.x, cell.y))
            .then(|| point * Vec2::new(self.aspect(), 1.0))
    }

    /// The direction in space that a point of the view shows.
    pub(super) fn direction_of(&self, point: Vec2, viewpoint: &Viewpoint) -> DVec3 {
        (self.camera(viewpoint).view_to_world() * (point * TAN_HALF_FOV).extend(1.0)).as_dvec3()
    }

    fn cells(&self) -> UVec2 {
        UVec2::new(self.area.width.into(), self.area.height.into())
    }
}
