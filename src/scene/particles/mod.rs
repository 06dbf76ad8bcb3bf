//! What is drawn over the shaded picture near a world, as soft puffs and as lines of dots. Every particle's
//! place is a function of the time, so nothing is kept between frames.

mod canvas;
mod cloud_puffs;
mod explosion;
mod lightning;
mod plankton;
mod plumes;
mod precipitation;
mod ship_wash;
mod slipstream;

use super::world::World;
use super::{Detail, ShipPose, View};
use crate::raster::{Framebuffer, Overlay};
pub(super) use canvas::{Canvas, Puff};
pub(super) use explosion::draw_wreck;

pub(super) fn draw(
    world: &World,
    view: &View,
    ships: &[ShipPose],
    frame: &mut Framebuffer,
    overlay: &mut Overlay,
) {
    /// Nothing here shows from higher than this, in radii.
    const MAX_EYE_HEIGHT: f32 = 0.3;
    let (globe, mut canvas) = (world.globe(), Canvas::new(&view.camera, frame, overlay));
    if !globe.body.is_solid() || globe.eye_height() > MAX_EYE_HEIGHT {
        return;
    }
    if !globe.is_eye_underwater() {
        plumes::draw(world, view, &mut canvas);
        cloud_puffs::draw(world, &mut canvas);
    }
    if !view.is_motion_reduced && view.detail != Detail::Minimal {
        ships.iter().for_each(|ship| ship_wash::draw(world, view, ship, &mut canvas));
        slipstream::draw(world, view, ships, &mut canvas);
        if globe.is_eye_underwater() {
            plankton::draw(globe, &mut canvas);
        } else if !view.is_time_warped {
            precipitation::draw(world, view, &mut canvas);
            lightning::draw(world, &mut canvas);
        }
    }
    canvas.finish();
}
