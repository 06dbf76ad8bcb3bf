//! Bolts of lightning under thick cloud. A bolt lights only the cloud around it, and fades without flickering.

use glam::IVec3;

use super::canvas::{Canvas, Puff};
use crate::math::simd::splat;
use crate::math::smoothstep;
use crate::raster::{Rgb, rgb};
use crate::scene::world::{CLOUD_RADIUS, World};
use crate::universe::{CellHash, ScatterGrid};

/// There is at most one bolt in sight in each period.
const PERIOD_S: f32 = 2.5;
const FADE_S: f32 = 0.7;
const COLOR: Rgb = rgb(0xe0e4ff);

pub(super) fn draw(world: &World, canvas: &mut Canvas) {
    /// These lengths are in radii.
    const CELL: f32 = 0.07;
    const RANGE: f32 = 0.17;
    const GLOW_RADIUS: f32 = 0.022;
    const JAG: f32 = 0.004;
    const JOINTS: u8 = 9;
    const MIN_THICKNESS: f32 = 0.12;
    let globe = world.globe();
    let age_s = globe.phase(PERIOD_S) * PERIOD_S;
    let Some(clouds) =
        world.clouds().filter(|_| globe.palette.weather.has_lightning && age_s < FADE_S)
    else {
        return;
    };
    let seed = globe.body.scatter_seed.wrapping_add((globe.time / f64::from(PERIOD_S)) as u32);
    let points = ScatterGrid { seed, cell_m: CELL / globe.metre }.points(
        globe.body.radius,
        globe.eye.normalize(),
        RANGE / globe.metre,
    );
    let Some(strike) = points.iter().min_by_key(|point| { point.hash }.bits()) else { return };
    if clouds.thickness(globe, &splat(strike.up)).lane(0) < MIN_THICKNESS {
        return;
    }
    let (brightness, to_sector) =
        (smoothstep(FADE_S, 0.1, age_s), globe.to_sector() * (1.0 / globe.metre));
    let mut hash = CellHash::new(seed, IVec3::ZERO);
    let mut point = strike.up * CLOUD_RADIUS - globe.eye;
    canvas.puff(Puff {
        centre: to_sector * point,
        radius: GLOW_RADIUS / globe.metre,
        light: COLOR,
        opacity: 0.6 * brightness,
    });
    for _ in 0..JOINTS {
        let next =
            point - strike.up * ((CLOUD_RADIUS - 1.0) / f32::from(JOINTS)) + hash.offset() * JAG;
        canvas.line(to_sector * point, to_sector * next, COLOR * (3.0 * brightness));
        point = next;
    }
}
