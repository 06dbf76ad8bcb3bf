//! A copy of one moment of a flight, which another thread can render at any size.

use glam::{UVec2, Vec2};

use super::picture::{Picture, Scenario};
use super::shot::Shot;
use super::surface::Surface;
use crate::cameras::{Framing, TAN_HALF_FOV, Viewpoint};
use crate::flight::Flight;
use crate::raster::{Bitmap, Camera};
use crate::scene::{Detail, Extras};

pub(crate) struct Photo {
    flight: Flight,
    extras: Extras,
    viewpoint: Viewpoint,
    /// The width of the view on the screen, over its height.
    framed_aspect: f32,
}

impl Photo {
    /// A photo leaves out the cockpit's frame.
    pub(crate) fn new(surface: &Surface, shot: Shot) -> Self {
        let mut viewpoint = shot.viewpoint;
        viewpoint.has_cockpit = false;
        let framed_aspect = surface.viewport().map_or(1.0, |viewport| viewport.aspect());
        Self { flight: shot.sim.flight().clone(), extras: shot.extras, viewpoint, framed_aspect }
    }

    /// The picture has all that was framed, and more at two sides if its shape differs.
    pub(crate) fn render(&self, size: UVec2) -> Bitmap {
        let framed = Vec2::new(self.framed_aspect, 1.0) * TAN_HALF_FOV / self.viewpoint.zoom as f32;
        let tan_half_fov = size.as_vec2() * (framed / size.as_vec2()).max_element();
        let camera = Camera::new(self.viewpoint.attitude.as_quat(), size, tan_half_fov);
        let Self { flight, extras, viewpoint, .. } = self;
        let scenario = Scenario { flight, extras, viewpoint: *viewpoint, is_time_warped: false };
        let mut picture = Picture::default();
        picture.overlay.reset(size);
        picture.draw_scene(scenario, camera, Detail::Full, Framing::default());
        picture.bitmap.draw_overlay(&picture.overlay);
        picture.bitmap
    }
}
