//! A copy of one moment of a flight, which another thread can render at any size.

use glam::UVec2;

use super::viewport::TAN_HALF_FOV;
use crate::flight::Flight;
use crate::raster::{Bitmap, Camera, Framebuffer, Overlay};
use crate::scene::{Scene, ShipPose, View, Viewpoint};

pub(crate) struct Photo {
    flight: Flight,
    viewpoint: Viewpoint,
}

impl Photo {
    /// A photo leaves out the cockpit's frame.
    pub(super) fn new(flight: &Flight, mut viewpoint: Viewpoint) -> Self {
        viewpoint.has_cockpit = false;
        Self { flight: flight.clone(), viewpoint }
    }

    pub(crate) fn render(&self, size: UVec2) -> Bitmap {
        let tan_half_fov = size.as_vec2() * (TAN_HALF_FOV / size.y as f32);
        let camera = Camera::new(self.viewpoint.attitude.as_quat(), size, tan_half_fov);
        let (mut frame, mut overlay) = (Framebuffer::default(), Overlay::default());
        overlay.reset(size);
        let mut scene = Scene::new(self.flight.neighbourhood().universe());
        let view = View::new(&self.flight, self.viewpoint, camera, false);
        scene.draw(&view, &[ShipPose::of(&self.flight)], &mut frame, &mut overlay);
        let mut picture = frame.to_bitmap();
        picture.draw_overlay(&overlay);
        picture
    }
}
