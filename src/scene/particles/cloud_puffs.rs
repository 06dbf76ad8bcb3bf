//! The clouds around an eye that is at about their height, where their thin shell would not show.

use super::canvas::{Canvas, Puff};
use crate::math::simd::{LANES, Vec3x16};
use crate::scene::ramp::{Ramp, ramp};
use crate::scene::world::{CLOUD_RADIUS, World};
use crate::universe::ScatterGrid;

/// These lengths are in radii.
const CELL: f32 = 0.02;
const FADE_BY_DISTANCE: Ramp = ramp(0.16, 0.09);
const FADE_BY_GAP: Ramp = ramp(0.04, 0.015);
const PUFF_RADII: std::ops::Range<f32> = 0.009..0.017;
const SIZE_BY_THICKNESS: Ramp = ramp(-0.04, 0.15);

pub(super) fn draw(world: &World, canvas: &mut Canvas) {
    /// Each puff has a sunlit crown over a shaded base. These are the heights, sizes and brightnesses of the two.
    const LAYERS: [(f32, f32, f32); 2] = [(-0.1, 1.0, 0.7), (0.3, 0.72, 1.15)];
    let globe = world.globe();
    let strength = FADE_BY_GAP.at_scalar((globe.eye.length() - CLOUD_RADIUS).abs());
    let Some(clouds) = world.clouds().filter(|_| strength > 0.0) else { return };
    let (to_world, to_sector) = (clouds.to_world_axes(), globe.to_sector() * (1.0 / globe.metre));
    let grid = ScatterGrid { seed: globe.body.scatter_seed, cell_m: CELL / globe.metre };
    let mut points = grid.points(
        globe.body.radius,
        to_world.transpose() * globe.eye.normalize(),
        FADE_BY_DISTANCE.zero_at / globe.metre,
    );
    let light = world.light_on_vapour(globe.eye) * globe.palette.sky.cloud;
    for batch in points.chunks_mut(LANES) {
        let ups = Vec3x16::gather(|lane| to_world * batch[lane % batch.len()].up);
        let sizes = SIZE_BY_THICKNESS.at(clouds.thickness(globe, &ups));
        for (lane, point) in
            batch.iter_mut().enumerate().filter(|&(lane, _)| sizes.lane(lane) > 0.0)
        {
            let (up, radius) =
                (ups.lane(lane), point.hash.range(PUFF_RADII) * sizes.lane(lane).sqrt());
            let offset = up * (CLOUD_RADIUS + radius * point.hash.range(-0.4..0.4)) - globe.eye;
            let opacity = 0.85 * strength * FADE_BY_DISTANCE.at_scalar(offset.length());
            for (height, size, brightness) in LAYERS {
                let centre =
                    to_sector * (offset + (up + globe.sun.direction * 0.5) * (height * radius));
                canvas.puff(Puff {
                    centre,
                    radius: size * radius / globe.metre,
                    light: light * brightness,
                    opacity,
                });
            }
        }
    }
}
