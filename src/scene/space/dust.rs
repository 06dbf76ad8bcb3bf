//! Space dust, which is how speed is felt where nothing else is near.
//!
//! Each layer is a box of specks that repeats through space, and each is six times the size of the
//! last. Only the few that suit the ship's speed are drawn, so the cost is fixed and the dust looks
//! alive from a crawl to full cruise.

use glam::{DVec3, IVec3, Vec3A};

use crate::curve::ease;
use crate::flight::Medium;
use crate::raster::{Camera, Framebuffer, Mark, Overlay, Rgb, rgb};
use crate::scene::Eye;
use crate::universe::CellHash;

/// Metres across the smallest box, the ratio to the next, and how many there are.
const SMALLEST: f64 = 30.0;
const RATIO: f64 = 6.0;
const LAYERS: i32 = 11;
const SPECKS: i32 = 640;
/// Every so many specks is a soft wisp of haze instead.
const WISP_EVERY: i32 = 80;

/// Seconds of travel that a trail shows.
const EXPOSURE: f32 = 0.075;
/// Powers of ten of the speed in m/s between which dust appears.
const STIRRING: std::ops::Range<f32> = 2.1..3.4;

const SPECK: Rgb = rgb(0xb4c6e6);
const WISP: Rgb = rgb(0x161c30);

#[derive(Default)]
pub(in crate::scene) struct Dust {
    /// Metres travelled through the dust, modulo the largest box.
    travel: DVec3,
    time: f64,
}

impl Dust {
    pub(in crate::scene) fn draw(
        &mut self,
        eye: &Eye,
        velocity: DVec3,
        medium: &Medium,
        frame: &mut Framebuffer,
        overlay: &mut Overlay,
    ) {
        let largest = DVec3::splat(SMALLEST * RATIO.powi(LAYERS - 1));
        self.travel = (self.travel + velocity * (eye.time - self.time)).rem_euclid(largest);
        self.time = eye.time;
        let speed = velocity.length();
        let stirred = ease(STIRRING.start, STIRRING.end, speed.max(1.0).log10() as f32);
        let strength = stirred * ease(0.05, 0.0, medium.air_density as f32);

        for layer in 0..LAYERS {
            let side = SMALLEST * RATIO.powi(layer);
            // Boxes that take between about a third of a second and a minute to cross.
            let crossing = (side / speed.max(1.0)).log(RATIO) as f32;
            let presence = strength * ease(-0.7, 0.0, crossing) * ease(2.0, 0.4, crossing);
            let shift = (self.travel / side).fract_gl().as_vec3a();
            for speck in (0..SPECKS).take_while(|_| presence > 0.02) {
                let mut hash = CellHash::new(layer as u32, IVec3::splat(speck));
                let place = hash.offset().abs() - shift;
                let place = place
                    + Vec3A::select(
                        place.cmplt(Vec3A::ZERO),
                        Vec3A::splat(0.5),
                        Vec3A::splat(-0.5),
                    );
                if speck % WISP_EVERY != 0 && eye.camera.locate(place).is_none() {
                    continue;
                }
                let twinkle =
                    libm::sin(eye.time * f64::from(hash.range(0.4..1.3)) + f64::from(speck)) as f32;
                let light = presence * ease(0.5, 0.3, place.length()) * ease(-0.7, 0.3, twinkle);
                if speck % WISP_EVERY == 0 {
                    wisp(&eye.camera, place, WISP * light * stirred, frame);
                } else if light > 0.01 {
                    let trail = (velocity / side).as_vec3a() * EXPOSURE;
                    streak(
                        &eye.camera,
                        [place, place + trail].map(|end| end * side as f32),
                        SPECK * light,
                        frame,
                        overlay,
                    );
                }
            }
        }
    }
}

/// A speck and its fading trail, hidden wherever something solid is in the way.
fn streak(
    camera: &Camera,
    [head, tail]: [Vec3A; 2],
    light: Rgb,
    frame: &Framebuffer,
    overlay: &mut Overlay,
) {
    let dots = camera.resized(overlay.size());
    let (Some(from), Some(to)) = (dots.locate(head), dots.locate(tail)) else { return };
    let to_pixels = frame.size.as_vec2() / dots.size.as_vec2();
    overlay.line(from, to, |dot, share| {
        let hidden = frame.pixel(dot * to_pixels).nearness > 0.0;
        (!hidden).then_some(Mark::Glow(light * (1.0 - 0.85 * share)))
    });
}

/// A soft blot at `place`, in boxes from the eye.
fn wisp(camera: &Camera, place: Vec3A, light: Rgb, frame: &mut Framebuffer) {
    const RADIUS: f32 = 0.1;
    let view = camera.view() * place;
    if view.z < RADIUS || !camera.may_see(view, RADIUS) {
        return;
    }
    let (centre, light) = (camera.project(view), light * ease(RADIUS, 2.5 * RADIUS, view.z));
    let reach = camera.project(view + Vec3A::new(RADIUS, RADIUS, 0.0)) - centre;
    frame
        .blot(centre, reach, |pixel, thickness| pixel.light += light * (thickness * pixel.clarity));
}
