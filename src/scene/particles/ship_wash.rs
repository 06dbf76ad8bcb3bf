//! What a low ship throws up: dust from the ground, spray and a wake from the sea, and a splash as it goes in.
//! Each puff left the surface under where the ship was, if the ship has kept its velocity since.

use glam::{IVec3, Vec3A};

use super::canvas::{Canvas, Puff};
use crate::math::simd::{F32x16, LANES, gather, splat};
use crate::raster::Rgb;
use crate::scene::ramp::{Ramp, ramp};
use crate::scene::world::{Globe, World};
use crate::scene::{Livery, ShipPose, View};
use crate::universe::{CellHash, ScatterPoint};

const PUFFS: u8 = 64;
const LIFE_S: f32 = 1.6;
const WASH_BY_HEIGHT_M: Ramp = ramp(34.0, 6.0);

pub(super) fn draw(world: &World, view: &View, ship: &ShipPose, canvas: &mut Canvas) {
    /// A ship that is this far under the surface has left its splash behind.
    const SPLASH_BY_DEPTH_M: Ramp = ramp(16.0, 1.0);
    const SPLASH_BY_SPEED: Ramp = ramp(1.0, 8.0);
    let globe = world.globe();
    let position = globe.to_local * view.offset_to(ship.position) + globe.eye / globe.metre;
    if ship.is_landed
        || ship.livery == Livery::Ghost
        || !globe.may_have_ground_within(
            view.offset_to(ship.position).length() + WASH_BY_HEIGHT_M.zero_at,
        )
    {
        return;
    }
    let (velocity, up) = (globe.to_local * ship.ground_velocity, position.normalize());
    let age = |index: u8| (globe.phase(LIFE_S) + f32::from(index) / f32::from(PUFFS)).fract();
    let source = |index: u8| position - velocity * (age(index) * LIFE_S);
    if !may_skim(globe, position, velocity * LIFE_S) {
        return;
    }
    let points: Vec<_> = (0..PUFFS)
        .map(|index| ScatterPoint {
            up: source(index).normalize(),
            hash: CellHash::new(0, IVec3::splat(index.into())),
        })
        .collect();
    let (light, colors) = (world.light_on_vapour(position * globe.metre), &globe.palette.ground);
    let side = up.cross(velocity).normalize_or_zero()
        * (velocity.reject_from_normalized(up).length() / 20.0).min(1.0);

    for (index, mut site) in (0..).zip(globe.body.sites(&points)) {
        let (age, is_sea) = (age(index), site.depth_m > 0.0);
        let surface = site.foot + site.up * site.depth_m.max(0.0);
        let height_m = (source(index) - surface).dot(site.up);
        let splash = if is_sea {
            SPLASH_BY_DEPTH_M.at_scalar((height_m + 3.0).abs())
                * SPLASH_BY_SPEED.at_scalar(velocity.dot(up).abs())
        } else {
            0.0
        };
        let strength =
            (WASH_BY_HEIGHT_M.at_scalar(height_m.abs()) * f32::from(height_m > -2.0)).max(splash);
        // A hovering ship blows a ring outward, and a fast one leaves two trails that spread.
        let around = site.hash.direction().reject_from_normalized(site.up).normalize_or_zero()
            * (1.0 - 0.8 * side.length());
        let outward: Vec3A = around + side * if index % 2 == 0 { 0.7 } else { -0.7 };
        let rise_m = if is_sea {
            (1.5 + 12.0 * splash * site.hash.unit()) * 4.0 * age * (1.0 - age)
        } else {
            3.0 * age
        };
        let color = if is_sea { Rgb::splat(1.2) } else { colors.dry.lerp(Rgb::ONE, 0.3) * 1.3 };
        canvas.puff(Puff {
            centre: globe.to_sector()
                * globe.offset_to(
                    surface
                        + outward * (2.0 + site.hash.range(3.0..12.0) * age.sqrt())
                        + site.up * rise_m,
                ),
            radius: (1.0 + 2.8 * age) * site.hash.range(0.5..1.2),
            light: color * light,
            opacity: strength * (1.0 - age) * (8.0 * age).min(1.0) * 0.42,
        });
    }
}

/// Whether a ship may have been low enough to throw anything up, on its way along `path` to `position`.
/// Ground that is steeper than about 60 degrees can be missed between the points that are tried.
fn may_skim(globe: &Globe, position: Vec3A, path: Vec3A) -> bool {
    let Some(terrain) = &globe.body.terrain else { return false };
    let points = splat(position) - splat(path) * gather(|lane| lane as f32 / (LANES - 1) as f32);
    let mut surface = terrain.ground(&points.normalize(), F32x16::ZERO).height;
    if globe.body.kind.has_sea() {
        surface = surface.at_least(0.0);
    }
    let heights_m = points.length() - (1.0 + surface) / globe.metre;
    (WASH_BY_HEIGHT_M.zero_at + path.length() / LANES as f32 - heights_m.abs()).any()
}
