//! The treatment that a small picture gets, so that what is in it can be made out: a soft backdrop behind a subject, and more
//! local contrast, most of all along outlines.
//!
//! Each pixel is changed by a smooth function of those around it, so nothing flickers as the view moves.

use glam::{UVec2, Vec4};

use crate::cameras::Focus;
use crate::math::simd::{F32x16, LANES, Vec3x16, simd_dispatch};
use crate::math::smoothstep;
use crate::raster::{Bitmap, Framebuffer, LUMA_WEIGHTS, Rgb, luma};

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
    let depths = || frame.inverse_distances.iter().copied();
    let around = weighted_means(
        picture.tones.iter().zip(depths()).map(sample).collect(),
        picture.size,
        RADIUS,
    );
    let runs = picture.tones.chunks_mut(LANES).zip(frame.inverse_distances.chunks(LANES));
    simd_dispatch!({
        for ((tones, inverse_distances), around) in runs.zip(around.chunks(LANES)) {
            let last = tones.len() - 1;
            let tone = Vec3x16::gather(|lane| tones[lane.min(last)]);
            let around = Vec3x16::gather(|lane| Rgb::from_vec4(around[lane.min(last)]));
            let inverse_distance = F32x16::padded(inverse_distances);
            // Across flat ground the reciprocal of the distance changes evenly, so it equals its own mean.
            let jump = (inverse_distance - around.y).abs()
                / (inverse_distance + around.y + f32::MIN_POSITIVE);
            let gain = (GAIN + OUTLINE_GAIN * jump.smoothstep(0.03, 0.2))
                * (1.0 - inverse_distance.step(COCKPIT_INVERSE_DISTANCE));
            let brightness = tone.dot(LUMA_WEIGHTS);
            let difference = brightness - around.x;
            let lift = strength * gain * difference
                / (1.0 + (difference * (1.0 / PLAIN_DIFFERENCE)).squared()).sqrt();
            let lifted = tone * (1.0 + lift / (brightness + 0.05));
            tones.copy_from_slice(
                &lifted.at_least(0.0.into()).at_most(1.0.into()).to_array()[..=last],
            );
        }
    })
}

/// Blurs what lies beyond `range_m`, as a long lens does.
fn soften_backdrop(picture: &mut Bitmap, frame: &Framebuffer, range_m: f32, strength: f32) {
    const RADIUS: f32 = 1.0 / 24.0;
    const MAX_SOFTNESS: f32 = 0.8;
    let farness =
        || frame.inverse_distances.iter().map(|nearness| smoothstep(0.95, 0.6, nearness * range_m));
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
    for (width, reach) in [(width, reach.y as usize), (height, reach.x as usize)] {
        // Two box filters in a row make a tent, which has no hard edge to show.
        sum_down_columns(&values, width, reach, &mut spare);
        sum_down_columns(&spare, width, reach, &mut values);
        let height = values.len() / width;
        for (x, column) in spare.chunks_exact_mut(height).enumerate() {
            column.iter_mut().zip(values.chunks_exact(width)).for_each(|(to, row)| *to = row[x]);
        }
        std::mem::swap(&mut values, &mut spare);
    }
    for value in &mut values {
        *value /= value.w.max(1.0);
    }
    values
}

fn sum_down_columns(values: &[Vec4], width: usize, reach: usize, sums: &mut [Vec4]) {
    // As plain floats, several pixels fit in one register.
    let (values, sums): (&[f32], &mut [f32]) =
        (bytemuck::cast_slice(values), bytemuck::cast_slice_mut(sums));
    let (zeros, mut running) = (vec![0.0; 4 * width], vec![0.0_f32; 4 * width]);
    let row = |y: usize| values.chunks_exact(4 * width).nth(y).unwrap_or(&zeros);
    simd_dispatch!({
        for y in 0..reach {
            running.iter_mut().zip(row(y)).for_each(|(sum, value)| *sum += value);
        }
        for (y, sums) in sums.chunks_exact_mut(4 * width).enumerate() {
            let changes = row(y + reach).iter().zip(y.checked_sub(reach).map_or(&zeros[..], row));
            for ((sum, running), (entering, leaving)) in
                sums.iter_mut().zip(&mut running).zip(changes)
            {
                *running += entering;
                // Rounding must not leave a sum of zeros below zero.
                *sum = running.max(0.0);
                *running -= leaving;
            }
        }
    })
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
        let frame = Framebuffer::from_pixels(size, (0..64 * 64).map(pixel));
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
