//! The buffers through which the view passes on its way from a scene to terminal cells or an image.

use glam::UVec2;

use super::grading::grade;
use super::viewport::Viewport;
use crate::cameras::{Framing, Viewpoint};
use crate::flight::Flight;
use crate::raster::{Bitmap, Camera, Framebuffer, Overlay};
use crate::scene::{Detail, Extras, Scene, View};
use crate::term::{Cell, CellFitter, CellRole, Color, ColorDepth, Glyphs, Image, Screen, ViewArea};

/// Everything here is a cache or a reused buffer, so no frame depends on the one before it.
#[derive(Default)]
pub(super) struct Picture {
    /// A scene belongs to the universe with this seed, and is made when it is first needed.
    scene: Option<(u64, Scene)>,
    pub(super) frame: Framebuffer,
    pub(super) overlay: Overlay,
    /// The framebuffer after tone mapping.
    pub(super) bitmap: Bitmap,
    fitter: Option<CellFitter>,
    /// The view alone, as the terminal is to show it.
    pub(super) cells: Screen,
}

/// What a picture is of.
#[derive(Clone, Copy)]
pub(super) struct Scenario<'a> {
    pub(super) flight: &'a Flight,
    pub(super) extras: &'a Extras,
    pub(super) viewpoint: Viewpoint,
    pub(super) is_time_warped: bool,
}

impl Picture {
    /// Empties the overlay, ready for a new frame.
    pub(super) fn begin(&mut self, viewport: &Viewport) {
        let size = viewport.overlay_size();
        self.overlay.reset(size);
        self.overlay.set_scale((size.y as f32 / viewport.dots().y as f32).max(1.0));
    }

    /// Draws the scene for a viewport, and returns the camera that it used.
    pub(super) fn render(
        &mut self,
        scenario: Scenario,
        viewport: &Viewport,
        is_motion_reduced: bool,
    ) -> Camera {
        let camera = viewport.camera(&scenario.viewpoint);
        self.draw_scene(
            scenario,
            camera,
            viewport.detail,
            Framing { smallness: viewport.smallness(), is_motion_reduced },
        );
        if viewport.is_classic && viewport.detail == Detail::Full {
            self.bitmap = self.bitmap.resized(viewport.picture_size());
        }
        camera
    }

    /// Every picture of the scene is drawn here.
    pub(super) fn draw_scene(
        &mut self,
        Scenario { flight, extras, viewpoint, is_time_warped }: Scenario,
        camera: Camera,
        detail: Detail,
        Framing { smallness, is_motion_reduced }: Framing,
    ) {
        let universe = flight.neighbourhood().universe();
        self.scene.take_if(|(seed, _)| *seed != universe.seed());
        let (_, scene) = self.scene.get_or_insert_with(|| (universe.seed(), Scene::new(universe)));
        let view = View::new(flight, viewpoint, camera, is_motion_reduced)
            .with_time_warped(is_time_warped)
            .with_detail(detail)
            .with_smallness(smallness)
            .with_extras(extras);
        scene.draw(&view, &extras.ships_with(flight), &mut self.frame, &mut self.overlay);
        self.frame.tone_map_into(&mut self.bitmap);
        grade(&mut self.bitmap, &self.frame, smallness, viewpoint.focus);
    }

    /// Converts the picture and the overlay to terminal cells, or to an image over blank cells. That uses up the picture.
    pub(super) fn fit_to_terminal(&mut self, viewport: &Viewport, depth: ColorDepth) {
        let (corner, size) = (viewport.corner(), viewport.cells());
        self.cells.view = Some(ViewArea { corner, size, glyphs: viewport.glyphs, colors: depth });
        self.cells.image = viewport.image.map(|format| {
            let (side, bitmap) = (self.overlay.size().y / self.bitmap.size.y, &mut self.bitmap);
            if side > 1 {
                *bitmap = bitmap.enlarged(side);
            }
            bitmap.draw_overlay(&self.overlay);
            Image {
                protocol: format.protocol,
                size: bitmap.size,
                pixels: bitmap.to_rgb8(),
                cell_size: format.cell_size,
            }
        });
        if viewport.glyphs == Glyphs::Pixels {
            let count = size.element_product() as usize;
            (self.cells.cells, self.cells.roles) =
                (vec![Cell::blank(Color::Default); count], vec![CellRole::Image; count]);
            return;
        }
        self.fitter.take_if(|fitter| !fitter.is_for(viewport.glyphs, depth, viewport.braille_ink));
        let fitter = self
            .fitter
            .get_or_insert_with(|| CellFitter::new(viewport.glyphs, depth, viewport.braille_ink));
        fitter.fit(&self.bitmap, &self.overlay, &mut self.cells);
    }

    /// The picture at this size, with the overlay drawn on it.
    pub(super) fn to_bitmap(&self, size: UVec2) -> Bitmap {
        let mut bitmap = self.bitmap.resized(size);
        bitmap.draw_overlay(&self.overlay);
        bitmap
    }
}
