//! Rain, snow, blown dust and embers: a box of streaks that repeats through the air and moves with the wind.

use glam::{IVec3, Vec3A};

use super::canvas::Canvas;
use crate::raster::{Rgb, rgb};
use crate::scene::View;
use crate::scene::world::{Precipitation, World};
use crate::universe::CellHash;

const BOX_M: f32 = 44.0;
const MAX_COUNT: f32 = 900.0;
/// A streak is as long as its path in this time, up to a length in metres.
const EXPOSURE_S: f32 = 0.05;
const MAX_STREAK_M: f32 = 2.5;

pub(super) fn draw(world: &World, view: &View, canvas: &mut Canvas) {
    /// Each particle lives for this long, so that its path stays short however old the flight is.
    const LIFE_S: f32 = 4.0;
    let globe = world.globe();
    let Some(kind) = globe.palette.weather.precipitation.filter(|_| world.storm() > 0.0) else {
        return;
    };
    let light = world.light_on_vapour(globe.eye);
    let (fall, wind, color): (f32, f32, Rgb) = match kind {
        Precipitation::Rain => (22.0, 4.0, rgb(0x98a8c0) * light),
        Precipitation::Snow => (2.2, 2.0, light),
        Precipitation::Dust => (0.5, 26.0, globe.palette.ground.dry * light * 0.6),
        Precipitation::Embers => (-1.2, 3.0, rgb(0xff8828)),
    };
    let (up, to_sector) = (globe.eye.normalize(), globe.to_sector());
    let velocity = up.cross(Vec3A::Y).normalize_or_zero() * wind - up * fall;
    let past_eye = to_sector * velocity - (view.velocity - view.rest_velocity).as_vec3a();
    let streak = (past_eye * EXPOSURE_S).clamp_length_max(MAX_STREAK_M);
    for index in 0..(MAX_COUNT * world.storm()) as i32 {
        let mut hash = CellHash::new(0, IVec3::splat(index));
        let age = (globe.phase(LIFE_S) + hash.unit()).fract();
        let position = hash.offset() * BOX_M + (velocity + hash.offset() * 0.6) * (age * LIFE_S);
        let offset = to_sector * (((globe.offset_to(position) / BOX_M).fract_gl() - 0.5) * BOX_M);
        let fade = (1.0 - offset.length_squared() / (0.25 * BOX_M * BOX_M))
            * (8.0 * age * (1.0 - age)).min(1.0);
        if fade > 0.0 {
            canvas.line(offset, offset - streak, color * fade);
        }
    }
}
