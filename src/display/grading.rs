//! The treatment that a small picture gets, so that what is in it can be made out: a soft backdrop behind a subject, and more
//! local contrast, most of all along outlines.
//!
//! Each pixel is changed by a smooth function of those around it, so nothing flickers as the view moves.

use glam::{UVec2, Vec4};

use crate::cameras::Focus;
use crate::math::smoothstep;
use crate::raster::{Bitmap, Framebuffer, Rgb, luma};

/// Anything nearer than the reciprocal of this, in metres, is the cockpit, which is left out.
const COCKPIT_INVERSE_DISTANCE: f32 = 1.0;

/// `picture` is `frame` after tone mapping.
pub(super) fn grade(
    picture: &mut Bitmap,
    frame: &Framebuffer,
    smallness: f32,
    focus: Option<Focus>,
) {
    if smallness == 0.0 {
        return;
    }
    raise_local_contrast(picture, frame, smallness);
    if let Some(focus) = focus {
        soften_backdrop(picture, frame, focus.range_m, smallness * focus.strength);
    }
}

/// An unsharp mask of the brightness, which is stronger where the depth jumps.
fn raise_local_contrast(picture: &mut Bitmap, frame: &Framebuffer, strength: f32) {
    const RADIUS: f32 = 1.0 / 14.0;
    const GAIN: f32 = 0.35;
    const OUTLINE_GAIN: f32 = 0.55;
    /// A difference in brightness beyond this is plain already, and more would only draw a halo.
    const PLAIN_DIFFERENCE: f32 = 0.14;
    let sample =
        |(tone, inverse_distance): (&Rgb, f32)| match inverse_distance < COCKPIT_INVERSE_DISTANCE {
            true => Vec4::new(luma(*tone), inverse_distance, 0.0, 1.0),
            false => Vec4::ZERO,
        };
    let depths = || frame.pixels.iter().map(|pixel| pixel.inverse_distance);
    let around = weighted_means(
        picture.tones.iter().zip(depths()).map(sample).collect(),
        picture.size,
        RADIUS,
    );
    for ((tone, inverse_distance), around) in picture.tones.iter_mut().zip(depths()).zip(around) {
        if inverse_distance < COCKPIT_INVERSE_DISTANCE {
            // Across flat ground the reciprocal of the distance changes evenly, so it equals its own mean.
            let jump = (inverse_distance - around.y).abs()
                / (inverse_distance + around.y + f32::MIN_POSITIVE);
            let (brightness, gain) =
                (luma(*tone), GAIN + OUTLINE_GAIN * smoothstep(0.03, 0.2, jump));
            let difference = brightness - around.x;
            let lift = strength * gain * difference
                / (1.0 + (difference / PLAIN_DIFFERENCE).powi(2)).sqrt();
            *tone = (*tone * (1.0 + lift / (brightness + 0.05))).clamp(Rgb::ZERO, Rgb::ONE);
        }
    }
}

/// Blurs what lies beyond `range_m`, as a long lens does.
fn soften_backdrop(picture: &mut Bitmap, frame: &Framebuffer, range_m: f32, strength: f32) {
    const RADIUS: f32 = 1.0 / 24.0;
    const MAX_SOFTNESS: f32 = 0.8;
    let farness =
        || frame.pixels.iter().map(|pixel| smoothstep(0.95, 0.6, pixel.inverse_distance * range_m));
    let samples =
        picture.tones.iter().zip(farness()).map(|(tone, farness)| tone.extend(1.0) * farness);
    let backdrop = weighted_means(samples.collect(), picture.size, RADIUS);
    for ((tone, farness), backdrop) in picture.tones.iter_mut().zip(farness()).zip(backdrop) {
        *tone = tone.lerp(Rgb::from_vec4(backdrop), MAX_SOFTNESS * strength * farness);
    }
}

/// Blurs values that have been multiplied by their weights, which are in W. `radius` is a share of the picture's size.
fn weighted_means(mut values: Vec<Vec4>, size: UVec2, radius: f32) -> Vec<Vec4> {
    let (width, height) = (size.x as usize, size.y as usize);
    let reach = (size.as_vec2() * radius).round().as_uvec2().max(UVec2::ONE);
    let mut spare = vec![Vec4::ZERO; values.len()];
    // Two box filters in a row make a tent, which has no hard edge to show.
    for _ in 0..2 {
        sum_along_rows_and_transpose(&values, width, reach.x as usize, &mut spare);
        sum_along_rows_and_transpose(&spare, height, reach.y as usize, &mut values);
    }
    for value in &mut values {
        *value /= value.w.max(1.0);
    }
    values
}

fn sum_along_rows_and_transpose(values: &[Vec4], width: usize, reach: usize, sums: &mut [Vec4]) {
    let height = values.len() / width;
    for (y, row) in values.chunks_exact(width).enumerate() {
        let at = |x: usize| row.get(x).copied().unwrap_or(Vec4::ZERO);
        let mut sum: Vec4 = (0..reach).map(at).sum();
        for x in 0..width {
            sum += at(x + reach);
            // Rounding must not leave a sum of zeros below zero.
            sums[x * height + y] = sum.max(Vec4::ZERO);
            sum -= at(x.wrapping_sub(reach));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Pixel;

    /// A dim square at 20 m, before a slightly brighter, striped wall at 200 m.
    fn graded(left: u32, focus: Option<Focus>) -> Bitmap {
        let size = UVec2::splat(64);
        let pixel = |index: u32| {
            let (x, y) = ((index % 64).wrapping_sub(left), index / 64);
            let (light, distance) = if x < 6 && (28..34).contains(&y) {
                (0.2, 20.0)
            } else {
                (0.25 + 0.04 * (y % 2) as f32, 200.0)
            };
            Pixel { light: Rgb::splat(light), transmittance: 0.0, inverse_distance: 1.0 / distance }
        };
        let frame =
            Framebuffer { size, pixels: (0..64 * 64).map(pixel).collect(), exposure_stops: 0.0 };
        let mut picture = Bitmap::default();
        frame.tone_map_into(&mut picture);
        grade(&mut picture, &frame, 1.0, focus);
        picture
    }

    fn brightness(picture: &Bitmap, x: u32, y: u32) -> f32 {
        luma(picture.tones[picture.index(UVec2::new(x, y))])
    }

    #[test]
    fn a_thing_stands_out_more_and_looks_the_same_wherever_it_is() {
        let ungraded = 0.25_f32.sqrt() - 0.2_f32.sqrt();
        let contrasts = Vec::from_iter((20..36).map(|left| {
            let picture = graded(left, None);
            brightness(&picture, left - 2, 30) - brightness(&picture, left + 3, 30)
        }));
        assert!(
            contrasts.iter().all(
                |contrast| *contrast > 1.4 * ungraded && (contrast - contrasts[0]).abs() < 1e-4
            ),
            "{contrasts:?}"
        );
    }

    #[test]
    fn focus_softens_the_backdrop_and_leaves_the_subject_alone() {
        let [plain, focused] =
            [None, Some(Focus { range_m: 25.0, strength: 1.0 })].map(|focus| graded(30, focus));
        let stripes = |picture| brightness(picture, 10, 11) - brightness(picture, 10, 10);
        assert!(stripes(&focused) < stripes(&plain) / 3.0);
        assert_eq!(brightness(&focused, 30, 30), brightness(&plain, 30, 30));
    }
}
