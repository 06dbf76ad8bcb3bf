//! A copy of one moment of a flight, which another thread can render at any size.

use glam::{UVec2, Vec2};

use super::viewport::TAN_HALF_FOV;
use crate::cameras::Viewpoint;
use crate::flight::Flight;
use crate::raster::{Bitmap, Camera, Framebuffer, Overlay};
use crate::scene::{Extras, Scene, View};

pub(crate) struct Photo {
    flight: Flight,
    extras: Extras,
    viewpoint: Viewpoint,
    /// The width of the view on the screen, over its height.
    framed_aspect: f32,
}

impl Photo {
    /// A photo leaves out the cockpit's frame.
    pub(super) fn new(
        flight: &Flight,
        extras: Extras,
        mut viewpoint: Viewpoint,
        framed_aspect: f32,
    ) -> Self {
        viewpoint.has_cockpit = false;
        Self { flight: flight.clone(), extras, viewpoint, framed_aspect }
    }

    /// The picture has all that was framed, and more at two sides if its shape differs.
    pub(crate) fn render(&self, size: UVec2) -> Bitmap {
        let framed = Vec2::new(self.framed_aspect, 1.0) * TAN_HALF_FOV / self.viewpoint.zoom as f32;
        let tan_half_fov = size.as_vec2() * (framed / size.as_vec2()).max_element();
        let camera = Camera::new(self.viewpoint.attitude.as_quat(), size, tan_half_fov);
        let (mut frame, mut overlay) = (Framebuffer::default(), Overlay::default());
        overlay.reset(size);
        let mut scene = Scene::new(self.flight.neighbourhood().universe());
        let view =
            View::new(&self.flight, self.viewpoint, camera, false).with_sites(&self.extras.sites);
        scene.draw(&view, &self.extras.ships_with(&self.flight), &mut frame, &mut overlay);
        let mut picture = frame.to_bitmap();
        picture.draw_overlay(&overlay);
        picture
    }
}
