//! The tumbling ice that rings are made of, seen from close by. It is laid out in circular lanes, each of which
//! turns at the speed of its own orbit. A ship passes through it.

use std::f64::consts::TAU;

use glam::{IVec3, Mat3A, Quat, Vec3A};

use super::lumps;
use super::prop_list::PropList;
use crate::math::compass;
use crate::math::simd::gather;
use crate::scene::material::Material;
use crate::scene::world::World;
use crate::universe::{CellHash, Mineral};

/// The width of the lanes of each size of ice, in radii. A lane has square cells, each with one block.
const LANE_WIDTHS: [f32; 3] = [0.002, 0.0055, 0.015];
const RANGE_LANES: i32 = 8;

pub(super) fn add_to(list: &mut PropList, world: &World) {
    const RADII_CELLS: std::ops::Range<f32> = 0.04..0.2;
    /// How far a block may be from the middle of its cell: across the lane, out of the plane, and along the lane.
    const JITTER_CELLS: Vec3A = Vec3A::new(0.4, 0.55, 0.4);
    const TUMBLE_PERIOD_S: std::ops::Range<f32> = 8.0..40.0;
    let (globe, body) = (list.globe, list.globe.body);
    let (eye, radius_m) = (globe.eye, body.radius as f32);
    for (salt, width) in (0..)
        .zip(LANE_WIDTHS)
        .filter(|(_, width)| body.rings.is_some() && eye.y.abs() < RANGE_LANES as f32 * width)
    {
        let (first_lane, range_m) = (
            (eye.x.hypot(eye.z) / width).round() as i32 - RANGE_LANES,
            (RANGE_LANES - 1) as f32 * width * radius_m,
        );
        let opacities =
            world.ring_opacity(gather(|step| (first_lane + step as i32) as f32 * width));
        for (lane, opacity) in (first_lane..).zip(opacities.0).filter(|&(_, opacity)| opacity > 0.0)
        {
            let (radius, cells) =
                (f64::from(lane) * f64::from(width) * body.radius, (f64::from(lane) * TAU).round());
            // The world's axes turn with it, and angles in them grow against its spin.
            let rate = body.angular_velocity().length() - (body.mu / radius.powi(3)).sqrt();
            let turned = (rate * globe.time / TAU).fract();
            let nearest =
                ((f64::from(eye.z).atan2(eye.x.into()) / TAU - turned) * cells).round() as i32;
            for cell in nearest - RANGE_LANES..=nearest + RANGE_LANES {
                let mut hash = CellHash::new(
                    body.scatter_seed,
                    IVec3::new(lane, cell.rem_euclid(cells as i32), salt),
                );
                let (outward, jitter) = (
                    compass((f64::from(cell) / cells + turned).fract() as f32),
                    hash.offset() * JITTER_CELLS * (width * radius_m),
                );
                let centre = outward * (radius as f32 + jitter.x)
                    + Vec3A::Y * jitter.y
                    + outward.cross(Vec3A::Y) * jitter.z;
                let Some(scale) = list.scale_at(centre, range_m).filter(|_| hash.unit() < opacity)
                else {
                    continue;
                };
                let size = (RADII_CELLS.start
                    + (RADII_CELLS.end - RADII_CELLS.start) * hash.unit().powi(2))
                    * width
                    * radius_m;
                // A block shrinks away from the eye, so that passing through one does not flash.
                let size = size
                    * scale
                    * (1.0 - list.scale_at(centre, 4.0 * size).unwrap_or(0.0)).max(0.01);
                let Some(detail) = list.detail(centre, 1.4 * size) else { continue };
                let tumble = Quat::from_axis_angle(
                    hash.direction().into(),
                    globe.phase(hash.range(TUMBLE_PERIOD_S)) * TAU as f32,
                );
                let axes = Mat3A::from_quat(tumble)
                    * Mat3A::from_diagonal([size, 0.65 * size, 0.85 * size].into());
                list.add(
                    lumps::rock(detail.min(1), &mut hash),
                    Material::Asteroid(Mineral::Ice),
                    axes,
                    centre,
                );
            }
        }
    }
}
