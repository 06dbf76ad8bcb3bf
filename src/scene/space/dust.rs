//! Streaks of space dust, which show the ship's speed where nothing else is near.
//!
//! Each layer is a box of specks that repeats through space, and each box is six times the size of
//! the last. Only the few layers that suit the speed are drawn, so the cost is fixed and the dust
//! moves visibly at anything from a crawl to full cruise.

use glam::{DVec3, IVec3, Vec3A};

use crate::raster::{Camera, Framebuffer, Mark, Overlay, Rgb, rgb};
use crate::scene::View;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::CellHash;

const SMALLEST_BOX_M: f64 = 30.0;
const BOX_RATIO: f64 = 6.0;
const LAYER_COUNT: i32 = 11;
const SPECKS_PER_BOX: i32 = 640;
/// One speck in this many is a soft wisp of haze instead.
const WISP_EVERY: i32 = 80;

/// Dust appears by the base-10 logarithm of the speed in m/s, and vanishes in air.
const DUST_BY_LOG_SPEED: Ramp = ramp(2.1, 3.4);
const DUST_BY_AIR_DENSITY: Ramp = ramp(0.05, 0.0);
/// A layer shows if its box takes between about a third of a second and half a minute to cross.
/// These ramps take the logarithm of that time in seconds, to the base [`BOX_RATIO`].
const NOT_TOO_FAST: Ramp = ramp(-0.7, 0.0);
const NOT_TOO_SLOW: Ramp = ramp(2.0, 0.4);
const MIN_LAYER_BRIGHTNESS: f32 = 0.02;

#[derive(Default)]
pub(in crate::scene) struct Dust {
    /// Metres travelled through the dust, modulo the largest box.
    travel: DVec3,
    time: f64,
}

/// One repeating box of specks, as the eye sees it.
struct DustLayer {
    index: i32,
    side_m: f32,
    /// The eye's position within the box, with each coordinate in `0..1`.
    eye: Vec3A,
    /// The eye's velocity through the dust, in boxes a second.
    velocity: Vec3A,
    speck_brightness: f32,
    wisp_brightness: f32,
}

impl Dust {
    pub(in crate::scene) fn draw(
        &mut self,
        view: &View,
        frame: &mut Framebuffer,
        overlay: &mut Overlay,
    ) {
        let velocity = view.velocity - view.rest_velocity;
        let largest = DVec3::splat(SMALLEST_BOX_M * BOX_RATIO.powi(LAYER_COUNT - 1));
        self.travel = (self.travel + velocity * (view.time - self.time)).rem_euclid(largest);
        self.time = view.time;
        let speed = velocity.length().max(1.0);
        let by_speed = DUST_BY_LOG_SPEED.at_scalar(speed.log10() as f32);
        let strength = by_speed * DUST_BY_AIR_DENSITY.at_scalar(view.medium.air_density as f32);

        for index in 0..LAYER_COUNT {
            let side_m = SMALLEST_BOX_M * BOX_RATIO.powi(index);
            let log_crossing_time = (side_m / speed).log(BOX_RATIO) as f32;
            let brightness = strength
                * NOT_TOO_FAST.at_scalar(log_crossing_time)
                * NOT_TOO_SLOW.at_scalar(log_crossing_time);
            if brightness > MIN_LAYER_BRIGHTNESS {
                let layer = DustLayer {
                    index,
                    side_m: side_m as f32,
                    eye: (self.travel / side_m).fract_gl().as_vec3a(),
                    velocity: (velocity / side_m).as_vec3a(),
                    speck_brightness: brightness,
                    wisp_brightness: brightness * by_speed,
                };
                layer.draw(view, frame, overlay);
            }
        }
    }
}

impl DustLayer {
    fn draw(&self, view: &View, frame: &mut Framebuffer, overlay: &mut Overlay) {
        const SPECK_COLOR: Rgb = rgb(0xb4c6e6);
        const WISP_COLOR: Rgb = rgb(0x161c30);
        /// A speck fades before it reaches the side of the box, where it wraps around.
        const FADE_BY_BOXES_AWAY: Ramp = ramp(0.5, 0.3);
        const TWINKLE_RAD_PER_S: std::ops::Range<f32> = 0.4..1.3;
        const TWINKLE_BY_SINE: Ramp = ramp(-0.7, 0.3);
        const MIN_SPECK_BRIGHTNESS: f32 = 0.01;
        /// A streak is as long as this much travel.
        const EXPOSURE_S: f32 = 0.075;

        for speck in 0..SPECKS_PER_BOX {
            let mut hash = CellHash::new(self.index as u32, IVec3::splat(speck));
            // Wrap the speck into the box that is centred on the eye.
            let offset = hash.offset().abs() - self.eye;
            let offset = offset
                + Vec3A::select(offset.cmplt(Vec3A::ZERO), Vec3A::splat(0.5), Vec3A::splat(-0.5));
            let is_wisp = speck % WISP_EVERY == 0;
            if !is_wisp && view.camera.locate(offset).is_none() {
                continue;
            }
            let phase = view.time * f64::from(hash.range(TWINKLE_RAD_PER_S)) + f64::from(speck);
            let fade = FADE_BY_BOXES_AWAY.at_scalar(offset.length())
                * TWINKLE_BY_SINE.at_scalar(libm::sin(phase) as f32);
            if is_wisp {
                draw_wisp(&view.camera, offset, WISP_COLOR * (self.wisp_brightness * fade), frame);
            } else if self.speck_brightness * fade > MIN_SPECK_BRIGHTNESS {
                let ends =
                    [offset, offset + self.velocity * EXPOSURE_S].map(|end| end * self.side_m);
                let light = SPECK_COLOR * (self.speck_brightness * fade);
                draw_streak(&view.camera, ends, light, frame, overlay);
            }
        }
    }
}

/// Draws a speck and its fading trail, except over pixels that show something solid.
fn draw_streak(
    camera: &Camera,
    [head, tail]: [Vec3A; 2],
    light: Rgb,
    frame: &Framebuffer,
    overlay: &mut Overlay,
) {
    const FADE_AT_TAIL: f32 = 0.85;
    let dot_camera = camera.resized(overlay.size());
    let (Some(from), Some(to)) = (dot_camera.locate(head), dot_camera.locate(tail)) else { return };
    let pixels_per_dot = frame.size.as_vec2() / dot_camera.size.as_vec2();
    overlay.line(from, to, |dot, along| {
        let is_hidden = frame.pixel(dot * pixels_per_dot).nearness > 0.0;
        (!is_hidden).then_some(Mark::Glow(light * (1.0 - FADE_AT_TAIL * along)))
    });
}

/// Draws a soft patch of haze at `offset`, which is in boxes from the eye.
fn draw_wisp(camera: &Camera, offset: Vec3A, light: Rgb, frame: &mut Framebuffer) {
    const RADIUS: f32 = 0.1;
    const FADE_BY_DEPTH: Ramp = ramp(RADIUS, 2.5 * RADIUS);
    let in_view = camera.view() * offset;
    if in_view.z < RADIUS || !camera.may_see(in_view, RADIUS) {
        return;
    }
    let (centre, light) = (camera.project(in_view), light * FADE_BY_DEPTH.at_scalar(in_view.z));
    let radii = camera.project(in_view + Vec3A::new(RADIUS, RADIUS, 0.0)) - centre;
    frame.blot(centre, radii, |pixel, weight| pixel.light += light * (weight * pixel.clarity));
}
