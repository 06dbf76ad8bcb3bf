//! The hot air around the edges of the picture during a fast entry into an atmosphere.

use glam::Vec2;

use crate::math::simd::{F32x16, LANES, Vec3x16, gather, simd_dispatch, splat};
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
const TONGUE_RAD_PER_S: [f32; 2] = [3.1, -5.3];

/// Draws tongues of flame that stream outward from the direction of travel.
pub(in crate::scene) fn draw_entry_glow(view: &View, frame: &mut Framebuffer) {
    let airspeed = view.velocity - view.medium.velocity;
    let equivalent_speed = airspeed.length() * libm::cbrt(view.medium.air_density.min(1.0));
    let heat = HEAT_BY_AIRSPEED.at_scalar(equivalent_speed as f32);
    let (camera, time) = (&view.camera, view.flicker_time());
    let ahead = camera.world_to_view() * airspeed.normalize_or_zero().as_vec3a();
    // From outside, a camera that looks back would otherwise show nothing but flame.
    let heat =
        if view.has_cockpit { heat } else { heat * HEAT_BY_COSINE_OF_COURSE.at_scalar(ahead.z) };
    if heat == 0.0 {
        return;
    }
    let pitch = camera.pixel_pitch().x;
    let phases = TONGUE_RAD_PER_S.map(|speed| Vec2::from_angle(time * speed));
    simd_dispatch!({
        for y in 0..camera.size.y as usize {
            for x in (0..camera.size.x as usize).step_by(LANES) {
                let first = camera.unproject(Vec2::new(x as f32, y as f32) + 0.5);
                let across = gather(|lane| first.x + lane as f32 * pitch);
                let off_axis =
                    Vec3x16 { x: across, y: first.y.into(), z: F32x16::ONE }.normalize() - ahead;
                let radius = off_axis.length() + TONGUE_LENGTH * tongues(off_axis, phases);
                let glow = heat * radius.smoothstep(CLEAR_RADIUS - CLEAR_RADIUS_LOSS * heat, 1.0);
                let colors = splat(EMBER).lerp(FLAME, glow * glow) * BRIGHTNESS;
                frame.blend_run(x, y, colors, glow.at_most(MAX_OPACITY));
            }
        }
    })
}

/// A pattern in `-1..=1`: the product of two waves, of 7 and 12 lobes, that circle the direction of travel
/// opposite ways. Each of the `phases` is a unit vector.
#[inline(always)]
fn tongues(off_axis: Vec3x16, phases: [Vec2; 2]) -> F32x16 {
    // Multiplying complex numbers adds their angles, so no trigonometry is needed.
    let Vec3x16 { x, y, .. } = Vec3x16 { z: F32x16::ZERO, ..off_axis }.normalize();
    let twice = complex_product([x, y], [x, y]);
    let five_times = complex_product(complex_product(twice, twice), [x, y]);
    let seven_times = complex_product(five_times, twice);
    let twelve_times = complex_product(seven_times, five_times);
    (seven_times[0] * phases[0].y + seven_times[1] * phases[0].x)
        * (twelve_times[0] * phases[1].y + twelve_times[1] * phases[1].x)
}

#[inline(always)]
fn complex_product([a, b]: [F32x16; 2], [c, d]: [F32x16; 2]) -> [F32x16; 2] {
    [a * c - b * d, a * d + b * c]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Rng;

    #[test]
    fn the_tongues_are_a_product_of_sines() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..100 {
            let (off_axis, phases) =
                (rng.direction().as_vec3a(), [rng.angle() as f32, rng.angle() as f32]);
            let bearing = off_axis.y.atan2(off_axis.x);
            let expected = (7.0 * bearing + phases[0]).sin() * (12.0 * bearing + phases[1]).sin();
            assert!(
                (tongues(splat(off_axis), phases.map(Vec2::from_angle)).lane(0) - expected).abs()
                    < 1e-4
            );
        }
    }
}
