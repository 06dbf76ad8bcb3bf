//! The buffers through which the view passes on its way from a scene to terminal cells.

use super::viewport::Viewport;
use crate::flight::Flight;
use crate::raster::{Camera, Framebuffer, Overlay};
use crate::scene::{Scene, ShipPose, View, Viewpoint};
use crate::settings::Settings;
use crate::term::{CellFitter, ColorDepth, DotGrid, Screen};

/// Everything here is a cache or a reused buffer, so no frame depends on the one before it.
pub(super) struct Picture {
    /// A scene belongs to one universe, and is made when it is first needed.
    scene: Option<Scene>,
    pub(super) frame: Framebuffer,
    pub(super) overlay: Overlay,
    dots: DotGrid,
    colors: ColorDepth,
    fitter: CellFitter,
    pub(super) cells: Screen,
}

impl Picture {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            scene: None,
            frame: Framebuffer::default(),
            overlay: Overlay::default(),
            dots: DotGrid::default(),
            colors: settings.colors,
            fitter: CellFitter::new(settings.glyphs, settings.colors),
            cells: Screen::default(),
        }
    }

    pub(super) fn configure(&mut self, settings: &Settings) {
        (self.colors, self.fitter) =
            (settings.colors, CellFitter::new(settings.glyphs, settings.colors));
    }

    /// Call this when the next frame may be of another universe.
    pub(super) fn forget_scene(&mut self) {
        self.scene = None;
    }

    /// Draws the scene into the framebuffer and the overlay. Returns the camera that it used.
    pub(super) fn render(
        &mut self,
        flight: &Flight,
        viewpoint: Viewpoint,
        viewport: &Viewport,
        is_motion_reduced: bool,
    ) -> Camera {
        let camera = viewport.camera(&viewpoint);
        self.overlay.reset(viewport.dots());
        let scene = self.scene.get_or_insert_with(|| Scene::new(flight.neighbourhood().universe()));
        let view = View::new(flight, viewpoint, camera, is_motion_reduced);
        scene.draw(&view, &[ShipPose::of(flight)], &mut self.frame, &mut self.overlay);
        camera
    }

    /// Converts the framebuffer and the overlay to terminal cells.
    pub(super) fn fit_cells(&mut self) {
        self.dots.compose(&self.frame, &self.overlay);
        self.dots.compensate_for(self.colors);
        self.fitter.fit(&self.dots, &mut self.cells);
    }
}
