//! What shows a ship's speed in sport flight: streaks in the air that rush past the eye.

use glam::{IVec3, Vec3A};

use super::canvas::Canvas;
use crate::scene::ramp::{Ramp, ramp};
use crate::scene::world::World;
use crate::scene::{ShipPose, View};
use crate::universe::CellHash;

/// The specks stand still over the ground, in a box of this side that repeats.
const BOX_M: f32 = 90.0;
const SPECKS: i32 = 150;
/// A streak is as long as this much travel.
const EXPOSURE_S: f32 = 0.07;
/// A streak with less light than this is not drawn.
const FAINTEST: f32 = 0.02;
const BY_SPEED: Ramp = ramp(55.0, 150.0);
const BY_DISTANCE: Ramp = ramp(0.5 * BOX_M, 0.3 * BOX_M);
/// The middle of the view is left clear, by the sine of a speck's angle from the path.
const BY_ANGLE: Ramp = ramp(0.25, 0.5);

pub(super) fn draw(world: &World, view: &View, ships: &[ShipPose], canvas: &mut Canvas) {
    let is_followed = |ship: &&ShipPose| {
        ship.is_in_sport_flight && view.offset_to(ship.position).length() < BOX_M
    };
    let Some(velocity) = ships.iter().find(is_followed).map(|ship| ship.ground_velocity) else {
        return;
    };
    let (globe, air) = (world.globe(), view.medium.air_density.min(1.0).sqrt() as f32);
    let light =
        world.light_on_vapour(globe.eye) * (0.7 * air * BY_SPEED.at_scalar(velocity.length()));
    if light.max_element() <= FAINTEST {
        return;
    }
    let eye = globe.eye / (globe.metre * BOX_M);
    for speck in 0..SPECKS {
        let in_box = CellHash::new(3, IVec3::splat(speck)).offset() - eye;
        let offset: Vec3A = globe.to_sector() * (in_box - in_box.round()) * BOX_M;
        let sine = offset.normalize().cross(velocity.normalize_or_zero()).length();
        let streak = light * BY_DISTANCE.at_scalar(offset.length()) * BY_ANGLE.at_scalar(sine);
        if streak.max_element() > FAINTEST {
            canvas.line(offset, offset + velocity * EXPOSURE_S, streak);
        }
    }
}
