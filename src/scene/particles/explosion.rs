//! The flash, fire, sparks and smoke of a crash.

use glam::{IVec3, Vec3A};

use super::canvas::{Canvas, Puff};
use crate::raster::{Framebuffer, Overlay, Rgb, rgb};
use crate::scene::ramp::{Ramp, ramp};
use crate::scene::ship::Wreck;
use crate::scene::world::World;
use crate::scene::{ShipPose, View};
use crate::universe::CellHash;

const WHITE_HOT: Rgb = rgb(0xfff4d0);
const FLAME: Rgb = rgb(0xff7818);
const SMOKE: Rgb = rgb(0x9c948c);

pub(in crate::scene) fn draw_wreck(
    ship: &ShipPose,
    wreck: Wreck,
    world: Option<&World>,
    view: &View,
    frame: &mut Framebuffer,
    overlay: &mut Overlay,
) {
    let (centre, mut canvas) =
        (view.offset_to(ship.position), Canvas::new(&view.camera, frame, overlay));
    let daylight = world
        .filter(|_| wreck.up != Vec3A::ZERO)
        .map_or(Rgb::ONE, |world| world.light_on_vapour(world.globe().eye));
    fireball(centre, wreck, SMOKE * daylight, &mut canvas);
    if wreck.up != Vec3A::ZERO {
        smoke_column(centre, wreck, view.flicker_time(), SMOKE * daylight, &mut canvas);
    }
    if !view.is_motion_reduced {
        flash(centre, wreck, &mut canvas);
        sparks(centre, wreck, &mut canvas);
    }
    canvas.finish();
}

/// One pulse of light, which fills only the middle of the view.
fn flash(centre: Vec3A, wreck: Wreck, canvas: &mut Canvas) {
    const BY_AGE: Ramp = ramp(0.35, 0.0);
    canvas.puff(Puff {
        centre,
        radius: 14.0,
        light: WHITE_HOT * 5.0,
        opacity: BY_AGE.at_scalar(wreck.age_s),
    });
}

/// Billows that swell, rise, and cool from white through flame to smoke.
fn fireball(centre: Vec3A, wreck: Wreck, smoke: Rgb, canvas: &mut Canvas) {
    const BILLOWS: i32 = 26;
    const SWELL_S: f32 = 0.35;
    const WHITE_BY_AGE: Ramp = ramp(0.7, 0.1);
    const FLAME_BY_AGE: Ramp = ramp(1.9, 0.6);
    const OPACITY_BY_AGE: Ramp = ramp(3.6, 1.2);
    for billow in 0..BILLOWS {
        let mut hash = CellHash::new(1, IVec3::splat(billow));
        let (way, age) = (hash.offset(), wreck.age_s * hash.range(0.7..1.5));
        let swell = 1.0 - (-wreck.age_s / SWELL_S).exp();
        let fire = (FLAME * 2.2).lerp(WHITE_HOT * 3.0, WHITE_BY_AGE.at_scalar(age));
        canvas.puff(Puff {
            centre: centre + way * 7.5 * swell + wreck.up * (3.0 * swell + 3.5 * age),
            radius: (1.0 + 3.5 * swell + 0.6 * age) * hash.range(0.7..1.2),
            light: smoke.lerp(fire, FLAME_BY_AGE.at_scalar(age)),
            opacity: 0.85 * OPACITY_BY_AGE.at_scalar(age),
        });
    }
}

/// A fire that goes on burning, under a column of smoke.
fn smoke_column(centre: Vec3A, wreck: Wreck, time: f32, smoke: Rgb, canvas: &mut Canvas) {
    const PUFFS: u8 = 36;
    const LIFE_S: f32 = 5.0;
    const FLAME_BY_AGE: Ramp = ramp(0.9, 0.1);
    let wind = wreck.up.any_orthonormal_vector();
    for puff in 0..PUFFS {
        let mut hash = CellHash::new(2, IVec3::splat(puff.into()));
        let life = (time / LIFE_S + f32::from(puff) / f32::from(PUFFS)).fract();
        let age = life * LIFE_S;
        if age < wreck.age_s {
            canvas.puff(Puff {
                centre: centre
                    + wreck.up * (5.5 * age - 1.0)
                    + hash.offset() * (1.2 + 0.6 * age)
                    + wind * 0.25 * age * age,
                radius: 1.8 + 0.9 * age,
                light: smoke.lerp(FLAME * 2.4, FLAME_BY_AGE.at_scalar(age)),
                opacity: 0.75 * (1.0 - life) * (12.0 * age).min(1.0),
            });
        }
    }
}

fn sparks(centre: Vec3A, wreck: Wreck, canvas: &mut Canvas) {
    const SPARKS: std::ops::Range<i32> = 100..140;
    const SPEED: f32 = 24.0;
    const TRAIL_S: f32 = 0.12;
    const BY_AGE: Ramp = ramp(2.4, 0.6);
    let light = FLAME.lerp(WHITE_HOT, 0.4) * 2.0 * BY_AGE.at_scalar(wreck.age_s);
    for spark in SPARKS.filter(|_| light != Rgb::ZERO) {
        let [head, tail] =
            [0.0, TRAIL_S].map(|ago| wreck.fragment(spark, SPEED, (wreck.age_s - ago).max(0.0)));
        if !head.has_landed {
            canvas.line(centre + head.offset, centre + tail.offset, light);
        }
    }
}
