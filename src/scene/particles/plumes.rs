//! The steam of geysers and the smoke of volcanoes.

use glam::IVec3;

use super::canvas::{Canvas, Puff};
use crate::math::smoothstep;
use crate::raster::{Rgb, rgb};
use crate::scene::View;
use crate::scene::world::World;
use crate::universe::{CellHash, Site, VentKind, Vents};

/// A plume is seen from this many times its height.
const RANGE: f32 = 9.0;

struct PlumeLook {
    color: Rgb,
    /// The light that its foot emits.
    glow: Rgb,
    /// The time that a puff takes to reach the top.
    rise_s: f32,
    /// The radius of the top, as a share of the height.
    spread: f32,
    /// The share of its full height that it sinks to between eruptions.
    lull: f32,
}

const GEYSER: PlumeLook =
    PlumeLook { color: rgb(0xf8fcff), glow: Rgb::ZERO, rise_s: 5.0, spread: 0.24, lull: 0.45 };
const VOLCANO: PlumeLook =
    PlumeLook { color: rgb(0x6c6460), glow: rgb(0xff7018), rise_s: 22.0, spread: 0.34, lull: 1.0 };

pub(super) fn draw(world: &World, view: &View, canvas: &mut Canvas) {
    let globe = world.globe();
    let Some(vents) = Vents::of(view.neighbourhood.universe(), globe.body) else { return };
    let (look, height_m) =
        (if vents.kind == VentKind::Geyser { &GEYSER } else { &VOLCANO }, vents.plume_height_m());
    let points = vents.grid.points(globe.body.radius, globe.eye.normalize(), RANGE * height_m);
    for vent in vents.sites_at(globe.body, &points) {
        let offset = globe.to_sector() * globe.offset_to(vent.foot);
        let opacity = smoothstep(RANGE * height_m, 0.5 * RANGE * height_m, offset.length())
            * globe.relief_scale().powi(4);
        if opacity > 0.0
            && view.camera.may_see(view.camera.world_to_view() * offset, 1.5 * height_m)
        {
            draw_plume(world, vent, look, height_m, opacity, canvas);
        }
    }
}

fn draw_plume(
    world: &World,
    mut vent: Site,
    look: &PlumeLook,
    height_m: f32,
    opacity: f32,
    canvas: &mut Canvas,
) {
    const PUFFS: u8 = 18;
    const ERUPTION_PERIOD_S: f32 = 26.0;
    /// How far the wind carries the top, as a share of the height.
    const DRIFT: f32 = 0.35;
    let globe = world.globe();
    let eruption = 0.5
        + 0.5 * ((globe.phase(ERUPTION_PERIOD_S) + vent.hash.unit()) * std::f32::consts::TAU).cos();
    let height_m =
        height_m * vent.hash.range(0.7..1.0) * (look.lull + (1.0 - look.lull) * eruption);
    let wind = vent.up.cross(glam::Vec3A::Y) * (DRIFT * globe.body.pressure.map_or(0.0, |_| 1.0));
    let (light, salt) =
        (world.light_on_vapour(vent.foot * globe.metre) * look.color, vent.hash.bits() as u32);
    for index in 0..PUFFS {
        let mut hash = CellHash::new(salt, IVec3::splat(index.into()));
        let age = (globe.phase(look.rise_s) + f32::from(index) / f32::from(PUFFS)).fract();
        let width = look.spread * (0.2 + 0.8 * age * age.sqrt());
        let place = vent.up * age + wind * (age * age) + hash.offset() * (0.4 * width * age);
        canvas.puff(Puff {
            centre: globe.to_sector() * globe.offset_to(vent.foot + place * height_m),
            radius: width * height_m,
            light: light * hash.range(0.7..1.25) + look.glow * (1.5 * smoothstep(0.35, 0.0, age)),
            opacity: opacity * smoothstep(0.0, 0.04, age) * smoothstep(1.0, 0.5, age) * 0.85,
        });
    }
}
