//! What the sources of signals show: a beacon's light, and the answer of one that has been woken.

use std::f32::consts::TAU;

use glam::{DVec3, IVec3, Vec3A};

use super::View;
use super::particles::{Canvas, Puff};
use super::ramp::{Ramp, ramp};
use crate::raster::{Framebuffer, Overlay, Rgb, rgb};
use crate::universe::{CellHash, Challenge, SignalSource};

/// A source as the eye sees it. Vectors are in metres from the eye, in the sector's axes.
struct Site {
    centre: Vec3A,
    /// The way up, and two level directions.
    axes: [Vec3A; 3],
    color: Rgb,
    /// The size of what stands there.
    size: f32,
}

pub(super) fn draw(view: &View, frame: &mut Framebuffer, overlay: &mut Overlay) {
    const MAX_RANGE_M: f32 = 2e4;
    let mut canvas = Canvas::new(&view.camera, frame, overlay);
    for shown in view.sites {
        let Some(site) =
            Site::new(&shown.source, view).filter(|site| site.centre.length() < MAX_RANGE_M)
        else {
            continue;
        };
        if matches!(
            shown.source.challenge,
            Challenge::LandAtBeacon | Challenge::LandOnLoneWorld | Challenge::DiveToHeartByNight
        ) {
            site.draw_lamp(view.flicker_time(), &mut canvas);
        }
        match shown.answered_at.map(|time| (view.time - time) as f32).filter(|&age| age >= 0.0) {
            Some(age) if shown.source.challenge == Challenge::LandUnderTree => {
                site.draw_lanterns(age, &mut canvas)
            }
            Some(age) => site.draw_answer(age, &mut canvas),
            None => {}
        }
    }
    canvas.finish();
}

impl Site {
    fn new(source: &SignalSource, view: &View) -> Option<Self> {
        let (position, world) = (
            source.position(view.neighbourhood, view.time)?,
            view.neighbourhood.body_state(source.body, view.time)?,
        );
        let up = (position - world.position).try_normalize()?;
        let east = (world.body.rotation(view.time) * DVec3::X).cross(up).try_normalize()?;
        let (color, size) = match source.challenge {
            Challenge::LandOnMonolith => (0x70f0ff, 70.0),
            Challenge::ThreadArch => (0xffb040, 70.0),
            Challenge::DockWithDerelict => (0xff7050, 150.0),
            Challenge::DiveToHeartByNight => (0x50ffd0, 5.0),
            Challenge::LandUnderTree => (0xffc860, 75.0),
            Challenge::LandAtBeacon | Challenge::LandOnLoneWorld | Challenge::GrazeTwinSun => {
                (0xffe0a0, 24.0)
            }
        };
        Some(Self {
            centre: view.offset_to(position),
            axes: [up, east, up.cross(east)].map(|axis| axis.as_vec3a()),
            color: rgb(color),
            size,
        })
    }

    /// The point at a height and a distance from the site, both in its sizes, and an angle round it.
    fn at(&self, height: f32, distance: f32, angle: f32) -> Vec3A {
        let ([up, east, north], (sine, cosine)) = (self.axes, angle.sin_cos());
        self.centre + (up * height + (east * cosine + north * sine) * distance) * self.size
    }

    /// A point of light, which never shrinks to less than can be seen.
    fn glow(&self, centre: Vec3A, radius: f32, color: Rgb, opacity: f32, canvas: &mut Canvas) {
        const MIN_ANGLE: f32 = 0.012;
        canvas.puff(Puff {
            centre,
            radius: radius.max(MIN_ANGLE * centre.length()),
            light: color * 3.0,
            opacity,
        });
    }

    /// A lamp that slowly swells and fades, over a column of smaller ones.
    fn draw_lamp(&self, time: f32, canvas: &mut Canvas) {
        const PERIOD_S: f32 = 2.5;
        const BY_RANGE_M: Ramp = ramp(2500.0, 1200.0);
        let (pulse, opacity) =
            (0.8 + 0.2 * (TAU * time / PERIOD_S).sin(), BY_RANGE_M.at_scalar(self.centre.length()));
        self.glow(self.at(1.0, 0.0, 0.0), 0.3 * self.size * pulse, self.color, opacity, canvas);
        for step in 0..8_u8 {
            self.glow(
                self.at(f32::from(step) / 9.0, 0.0, 0.0),
                0.04 * self.size,
                self.color * 0.4,
                opacity,
                canvas,
            );
        }
    }

    /// Rings that spread outward, and a double spiral of lights that climbs into the sky.
    fn draw_answer(&self, age: f32, canvas: &mut Canvas) {
        const LIGHTS: u8 = 90;
        const CLIMB_S: f32 = 7.0;
        const RING_LIGHTS: u8 = 40;
        const RING_BY_AGE: Ramp = ramp(4.0, 1.5);
        const BY_AGE: Ramp = ramp(90.0, 60.0);
        for light in 0..LIGHTS {
            let flown = age / CLIMB_S - f32::from(light) / f32::from(LIGHTS);
            let (life, side) = (flown.fract(), f32::from(light % 2) * TAU / 2.0);
            let centre =
                self.at(9.0 * life * life, 0.25 + 0.6 * life, side + 9.0 * life + 0.4 * age);
            let opacity = BY_AGE.at_scalar(age) * (1.0 - life * life) * f32::from(flown > 0.0);
            self.glow(centre, 0.07 * self.size, self.color, opacity, canvas);
        }
        for (ring, light) in
            (0..3_u8).flat_map(|ring| (0..RING_LIGHTS).map(move |light| (ring, light)))
        {
            let age = age - 0.8 * f32::from(ring);
            let centre = self.at(0.5, 1.3 * age, TAU * f32::from(light) / f32::from(RING_LIGHTS));
            self.glow(
                centre,
                0.05 * self.size,
                self.color,
                RING_BY_AGE.at_scalar(age) * f32::from(age > 0.0),
                canvas,
            );
        }
    }

    /// Four hundred lanterns leave the crown one after another, and gather over it as a slowly turning galaxy.
    fn draw_lanterns(&self, age: f32, canvas: &mut Canvas) {
        const LANTERNS: i32 = 400;
        const LEAVING_S: f32 = 9.0;
        const RISE_BY_AGE: Ramp = ramp(0.0, 16.0);
        const ARMS: i32 = 3;
        const COLORS: [Rgb; 3] = [rgb(0xffc860), rgb(0xff9048), rgb(0xffb0d0)];
        for lantern in 0..LANTERNS {
            let mut hash = CellHash::new(4, IVec3::splat(lantern));
            let (along, scatter, flown) =
                (hash.unit().sqrt(), hash.offset(), age - LEAVING_S * hash.unit());
            let rise = RISE_BY_AGE.at_scalar(flown);
            let arm = TAU * (lantern % ARMS) as f32 / ARMS as f32;
            let angle = arm + 4.0 * along + 0.3 * scatter.x + 0.05 * age + 2.0 * rise;
            let height = 0.15
                + 0.15 * scatter.y
                + rise * rise * (2.6 - 1.7 * along * along + 0.15 * scatter.z);
            let centre = self.at(height, along * (1.0 + 2.4 * rise.sqrt()), angle);
            self.glow(
                centre,
                0.028 * self.size,
                COLORS[(hash.bits() % 3) as usize],
                flown.clamp(0.0, 1.0),
                canvas,
            );
        }
    }
}
