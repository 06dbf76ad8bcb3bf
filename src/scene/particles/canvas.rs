//! Draws particles over the shaded picture. Points are in metres from the eye, in the sector's axes.

use glam::{Vec2, Vec3A};

use crate::math::smoothstep;
use crate::raster::{Camera, Framebuffer, Mark, Overlay, Rgb};

pub(in crate::scene) struct Canvas<'a> {
    pub(super) camera: &'a Camera,
    /// The camera at the overlay's resolution.
    pub(super) dot_camera: Camera,
    pub(super) frame: &'a mut Framebuffer,
    overlay: &'a mut Overlay,
    puffs: Vec<Puff>,
}

/// A soft ball of smoke, spray or cloud.
#[derive(Clone, Copy)]
pub(in crate::scene) struct Puff {
    pub(in crate::scene) centre: Vec3A,
    pub(in crate::scene) radius: f32,
    pub(in crate::scene) light: Rgb,
    pub(in crate::scene) opacity: f32,
}

impl<'a> Canvas<'a> {
    pub(in crate::scene) fn new(
        camera: &'a Camera,
        frame: &'a mut Framebuffer,
        overlay: &'a mut Overlay,
    ) -> Self {
        Self {
            camera,
            dot_camera: camera.resized(overlay.size()),
            frame,
            overlay,
            puffs: Vec::new(),
        }
    }

    /// Puffs are drawn by [`Self::finish`].
    pub(in crate::scene) fn puff(&mut self, puff: Puff) {
        // A puff fades near the eye, so that passing through it does not flash.
        let in_view = self.camera.world_to_view() * puff.centre;
        let opacity = puff.opacity * smoothstep(0.8 * puff.radius, 2.5 * puff.radius, in_view.z);
        if opacity > 0.0 && self.camera.may_see(in_view, puff.radius) {
            self.puffs.push(Puff { centre: in_view, opacity, ..puff });
        }
    }

    /// Blends the puffs from far to near. Each fades where it meets a surface.
    pub(in crate::scene) fn finish(mut self) {
        /// The middle of a puff is this many times as opaque as a plain falloff would make it.
        const FULLNESS: f32 = 1.5;
        self.puffs.sort_by(|a, b| b.centre.z.total_cmp(&a.centre.z));
        for Puff { centre, radius, light, opacity } in self.puffs {
            let (middle, distance) = (self.camera.project(centre), centre.length());
            let radii =
                self.camera.project(centre + Vec3A::from(Vec2::splat(radius).extend(0.0))) - middle;
            self.frame.splat(middle, radii, |pixel, weight| {
                let in_front =
                    (0.6 + (1.0 / pixel.inverse_distance - distance) / radius).clamp(0.0, 1.0);
                let share = (weight * FULLNESS).min(1.0) * opacity * in_front;
                pixel.light += (light - pixel.light) * share;
                pixel.transmittance *= 1.0 - share;
            });
        }
    }

    /// Draws a line of dots that fades towards its end, and is hidden behind nearer surfaces.
    pub(in crate::scene) fn line(&mut self, from: Vec3A, to: Vec3A, light: Rgb) {
        const FADE_AT_END: f32 = 0.7;
        let (Some(first), Some(last)) =
            (self.dot_camera.project_visible(from), self.dot_camera.project_visible(to))
        else {
            return;
        };
        let pixels_per_dot = self.frame.size.as_vec2() / self.dot_camera.size.as_vec2();
        self.overlay.line(first, last, |dot, along| {
            let is_in_front =
                self.frame.pixel(dot * pixels_per_dot).inverse_distance * from.length() < 1.0;
            is_in_front.then_some(Mark::Glow(light * (1.0 - FADE_AT_END * along)))
        });
    }
}
