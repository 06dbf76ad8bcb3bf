//! The hot air around the edges of the picture during a fast entry into an atmosphere.

use glam::{Vec2, Vec3A};

use crate::math::smoothstep;
use crate::raster::{Framebuffer, Rgb, rgb};
use crate::scene::View;
use crate::scene::ramp::{Ramp, ramp};

/// The heat by the airspeed in m/s, in air of density 1.
const HEAT_BY_AIRSPEED: Ramp = ramp(70.0, 210.0);
/// The share of it that shows, by the cosine of the angle between the view and the course.
const HEAT_BY_COSINE_OF_COURSE: Ramp = ramp(0.7, 0.92);
const EMBER: Rgb = rgb(0xe0481c);
const FLAME: Rgb = rgb(0xffd890);
const BRIGHTNESS: f32 = 1.3;
const MAX_OPACITY: f32 = 0.85;

/// The radius of the clear patch ahead, how far full heat shrinks it, and how far the tongues of
/// flame reach into it. All three are chords on the unit sphere of directions.
const CLEAR_RADIUS: f32 = 0.75;
const CLEAR_RADIUS_LOSS: f32 = 0.55;
const TONGUE_LENGTH: f32 = 0.09;

/// Draws tongues of flame that stream outward from the direction of travel.
pub(in crate::scene) fn draw_entry_glow(view: &View, frame: &mut Framebuffer) {
    let airspeed = view.velocity - view.medium.velocity;
    let equivalent_speed = airspeed.length() * libm::cbrt(view.medium.air_density.min(1.0));
    let heat = HEAT_BY_AIRSPEED.at_scalar(equivalent_speed as f32);
    if heat == 0.0 {
        return;
    }
    let (camera, time) = (&view.camera, view.flicker_time());
    let ahead = camera.world_to_view() * airspeed.normalize().as_vec3a();
    // From outside, a camera that looks back would otherwise show nothing but flame.
    let heat =
        if view.has_cockpit { heat } else { heat * HEAT_BY_COSINE_OF_COURSE.at_scalar(ahead.z) };
    for (index, pixel) in (0..).zip(&mut frame.pixels) {
        let at = Vec2::new((index % camera.size.x) as f32, (index / camera.size.x) as f32) + 0.5;
        let off_axis = Vec3A::from(camera.unproject(at).extend(1.0)).normalize() - ahead;
        let radius =
            off_axis.length() + TONGUE_LENGTH * tongues(off_axis.y.atan2(off_axis.x), time);
        let glow = heat * smoothstep(CLEAR_RADIUS - CLEAR_RADIUS_LOSS * heat, 1.0, radius);
        let color = EMBER.lerp(FLAME, glow * glow) * BRIGHTNESS;
        pixel.light = pixel.light.lerp(color, glow.min(MAX_OPACITY));
    }
}

/// A pattern in `-1..=1`: the product of two waves that circle the direction of travel opposite
/// ways.
fn tongues(bearing: f32, time: f32) -> f32 {
    let wave =
        |lobes: f32, radians_per_second: f32| (bearing * lobes + time * radians_per_second).sin();
    wave(7.0, 3.1) * wave(12.0, -5.3)
}
