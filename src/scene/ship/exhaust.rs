//! The flames of a ship's engines, the puffs of its thrusters and its lights, drawn as soft glows.
//!
//! Positions are in metres in the ship's axes. They give the right side, and are mirrored to the
//! left.

use glam::{Vec2, Vec3A};

use super::{Livery, ShipPose};
use crate::raster::{Camera, Framebuffer, Rgb, rgb};
use crate::scene::View;
use crate::scene::ramp::{Ramp, ramp};

/// A soft ball of light.
struct Glow {
    centre: Vec3A,
    radius: f32,
    light: Rgb,
}

pub(in crate::scene) fn draw_exhaust(ship: &ShipPose, view: &View, frame: &mut Framebuffer) {
    let ship_offset = view.offset_to(ship.position);
    for glow in engine_flame(ship, view.flicker_time()).chain(thruster_puffs(ship)) {
        for side in [glow.centre, glow.centre.with_x(-glow.centre.x)] {
            Glow { centre: ship_offset + ship.attitude * side, ..glow }.draw(&view.camera, frame);
        }
    }
    for light in navigation_lights(ship) {
        let centre = ship_offset + ship.attitude * light.centre;
        // A light never gets smaller than a pixel, so a ship shows at night from far away.
        let radius = light.radius.max(0.7 * view.camera.pixel_angle() * centre.length());
        Glow { centre, radius, ..light }.draw(&view.camera, frame);
    }
}

/// Red on the left wing tip, green on the right, and the pilot's own colour between the fins.
fn navigation_lights(ship: &ShipPose) -> impl Iterator<Item = Glow> {
    const RIGHT_TIP: Vec3A = Vec3A::new(4.0, 0.45, 3.2);
    const TAIL: Vec3A = Vec3A::new(0.0, 1.3, 2.9);
    let own = if let Livery::Pilot(color) = ship.livery { Some(color) } else { None };
    own.into_iter()
        .flat_map(|own| {
            [
                (RIGHT_TIP.with_x(-RIGHT_TIP.x), rgb(0xff3020)),
                (RIGHT_TIP, rgb(0x20ff50)),
                (TAIL, own),
            ]
        })
        .map(|(centre, light)| Glow { centre, radius: 0.4, light })
}

/// The main engine's flame, and the glow in its nozzle that never goes out.
fn engine_flame(ship: &ShipPose, time: f32) -> impl Iterator<Item = Glow> {
    const NOZZLE: Vec3A = Vec3A::new(1.0, 0.0, 3.2);
    const GLOW_COUNT: u8 = 9;
    const LENGTH_M: f32 = 4.2;
    const CRUISE_LENGTH_M: f32 = 6.5;
    const ROOT_RADIUS_M: f32 = 0.62;
    const TAPER_M: f32 = 0.4;
    const ROOT_COLOR: Rgb = rgb(0xd8f0ff);
    const TIP_COLOR: Rgb = rgb(0x3070ff);
    const TIP_COLOR_ALONG_FLAME: Ramp = ramp(0.0, 0.6);
    const BRIGHTNESS: f32 = 0.8;
    /// The flicker is a wave that runs down the flame.
    const FLICKER_DEPTH: f32 = 0.15;
    const FLICKER_RAD_PER_S: f32 = 47.0;
    const FLICKER_RAD_PER_FLAME: f32 = 9.0;

    let power = (-ship.thrust.z).max(0.0).sqrt();
    let length = power * if ship.is_cruising { CRUISE_LENGTH_M } else { LENGTH_M };
    let idle = Glow { centre: NOZZLE, radius: 0.55, light: TIP_COLOR * 0.7 };
    std::iter::once(idle).chain((0..GLOW_COUNT).map(move |step| {
        let along = f32::from(step) / f32::from(GLOW_COUNT);
        let flicker =
            1.0 + FLICKER_DEPTH * (time * FLICKER_RAD_PER_S - along * FLICKER_RAD_PER_FLAME).sin();
        let color = ROOT_COLOR.lerp(TIP_COLOR, TIP_COLOR_ALONG_FLAME.at_scalar(along));
        Glow {
            centre: NOZZLE + Vec3A::Z * (along * length),
            radius: ROOT_RADIUS_M - TAPER_M * along,
            light: color * (power * (1.0 - along) * flicker) * BRIGHTNESS,
        }
    }))
}

fn thruster_puffs(ship: &ShipPose) -> impl Iterator<Item = Glow> {
    const THRUSTERS: [Vec3A; 2] = [Vec3A::new(2.6, -0.4, 2.0), Vec3A::new(0.5, -0.2, -2.4)];
    const LENGTH_M: f32 = 1.8;
    const ROOT_RADIUS_M: f32 = 0.3;
    const SPREAD_M: f32 = 0.25;
    const COLOR: Rgb = rgb(0x7890b0);
    /// Where each glow is along the puff, and where the light would fade out, in lengths of the
    /// puff.
    const GLOWS_AT: [f32; 3] = [0.3, 0.65, 1.0];
    const FADED_AT: f32 = 1.3;

    let jet = -ship.thrust.with_z(ship.thrust.z.max(0.0));
    // A sideways jet would blow both ways once mirrored, so it adds only to the brightness.
    let direction = jet.with_x(0.0).normalize_or_zero();
    THRUSTERS.into_iter().flat_map(move |thruster| {
        GLOWS_AT.map(|along| Glow {
            centre: thruster + direction * (LENGTH_M * along),
            radius: ROOT_RADIUS_M + SPREAD_M * along,
            light: COLOR * (jet.length() * (FADED_AT - along)),
        })
    })
}

impl Glow {
    /// Adds the light wherever nothing is in front of the whole ball. `centre` must be relative to
    /// the eye, in the sector's axes.
    fn draw(&self, camera: &Camera, frame: &mut Framebuffer) {
        let Self { centre, radius, light } = *self;
        let in_view = camera.world_to_view() * centre;
        if in_view.z <= radius || light == Rgb::ZERO {
            return;
        }
        let corner = in_view + Vec3A::from(Vec2::splat(radius).extend(0.0));
        let pixel_radii = camera.project(corner) - camera.project(in_view);
        let front = centre.length() - radius;
        frame.splat(camera.project(in_view), pixel_radii, |pixel, weight| {
            if pixel.inverse_distance * front < 1.0 {
                pixel.light += light * weight;
            }
        });
    }
}
