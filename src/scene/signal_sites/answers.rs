//! How each site answers. `age` is the seconds since it began to.

use std::f32::consts::TAU;

use glam::IVec3;

use super::Site;
use crate::raster::{Rgb, rgb};
use crate::scene::particles::Canvas;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::CellHash;

/// Every answer but the tree's dies away.
pub(super) const BY_AGE: Ramp = ramp(90.0, 60.0);

impl Site<'_> {
    /// Rings that spread outward, and a double spiral of lights that climbs into the sky.
    pub(super) fn draw_flare(&self, age: f32, canvas: &mut Canvas) {
        const LIGHTS: u8 = 90;
        const CLIMB_S: f32 = 7.0;
        const RING_LIGHTS: u8 = 40;
        const RING_BY_AGE: Ramp = ramp(4.0, 1.5);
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
    pub(super) fn draw_lanterns(&self, age: f32, canvas: &mut Canvas) {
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

    /// At the pole of the small moon, little lights set off hand in hand, and skip to the horizon.
    pub(super) fn draw_walkers(&self, age: f32, canvas: &mut Canvas) {
        const LINES: u8 = 7;
        const CHILDREN: u8 = 9;
        const COLORS: [Rgb; 3] = [rgb(0xff9070), rgb(0x90e0ff), rgb(0xc0ff90)];
        for (line, child) in
            (0..LINES).flat_map(|line| (0..CHILDREN).map(move |child| (line, child)))
        {
            let walked = 0.9 * age - 0.55 * f32::from(child);
            let (skip, angle) = (
                (4.0 * walked).sin().abs(),
                TAU * f32::from(line) / f32::from(LINES) + 0.12 * walked,
            );
            let centre = self.on_the_ground(2.0 + 5.0 * skip, walked, angle);
            self.glow(
                centre,
                1.6,
                COLORS[usize::from(line) % 3],
                BY_AGE.at_scalar(age) * walked.clamp(0.0, 1.0),
                canvas,
            );
        }
    }

    /// The monolith's outline is drawn in light, as a door's is, and then a beam goes up from it.
    pub(super) fn draw_doorway(&self, age: f32, canvas: &mut Canvas) {
        const LIGHTS: u8 = 26;
        const HALF_WIDTH: f32 = 0.52;
        for (share, side) in (0..=LIGHTS).flat_map(|light| {
            [0.0, TAU / 2.0].map(|side| (f32::from(light) / f32::from(LIGHTS), side))
        }) {
            let opacity = |from: f32| BY_AGE.at_scalar(age) * (2.0 * (age - from)).clamp(0.0, 1.0);
            self.glow(
                self.at(2.05 * share - 0.9, HALF_WIDTH, side),
                0.05 * self.size,
                self.color,
                opacity(1.5 * share),
                canvas,
            );
            self.glow(
                self.at(1.15, HALF_WIDTH * share, side),
                0.05 * self.size,
                self.color,
                opacity(2.0 - 0.5 * share),
                canvas,
            );
            let height = 1.2 + 7.0 * (share + side / TAU / f32::from(LIGHTS));
            self.glow(
                self.at(height, 0.0, 0.0),
                0.16 * self.size,
                self.color,
                opacity(2.0 + share),
                canvas,
            );
        }
    }

    /// Upright rings leave the arch's eye both ways, as sound leaves a bell.
    pub(super) fn draw_ringing(&self, age: f32, canvas: &mut Canvas) {
        const RINGS: u8 = 6;
        const LIGHTS: u8 = 30;
        const FLIGHT_S: f32 = 5.0;
        let [up, across, through] = self.axes;
        for (ring, light) in (0..RINGS).flat_map(|ring| (0..LIGHTS).map(move |light| (ring, light)))
        {
            let flown = age / FLIGHT_S - f32::from(ring / 2) / f32::from(RINGS / 2);
            let (life, (sine, cosine)) =
                (flown.fract(), (TAU * f32::from(light) / f32::from(LIGHTS)).sin_cos());
            let offset = (up * sine + across * cosine) * (0.5 + 0.9 * life)
                + through * (if ring % 2 == 0 { 4.0 } else { -4.0 } * life);
            let opacity = BY_AGE.at_scalar(age) * (1.0 - life) * f32::from(flown > 0.0);
            self.glow(
                self.centre + offset * self.size,
                0.05 * self.size,
                self.color,
                opacity,
                canvas,
            );
        }
    }

    /// The derelict's windows come on from one end to the other, and a wave then runs along them.
    pub(super) fn draw_running_lights(&self, age: f32, canvas: &mut Canvas) {
        const FRAMES: u8 = 18;
        const WINDOWS: u8 = 6;
        let [up, along, across] = self.axes;
        for (frame, window) in
            (0..FRAMES).flat_map(|frame| (0..WINDOWS).map(move |window| (frame, window)))
        {
            let share = f32::from(frame) / f32::from(FRAMES - 1);
            let (sine, cosine) = (TAU * f32::from(window) / f32::from(WINDOWS)).sin_cos();
            let offset = along * (2.6 * share - 1.3) + (up * sine + across * cosine) * 0.26;
            let wave = 0.65 + 0.35 * (TAU * (age / 3.0 - share)).cos();
            let opacity = BY_AGE.at_scalar(age) * (age - 3.0 * share).clamp(0.0, 1.0) * wave;
            self.glow(
                self.centre + offset * self.size,
                0.035 * self.size,
                self.color,
                opacity,
                canvas,
            );
        }
    }

    /// A wave of light spreads over the sea bed, and leaves motes rising behind it.
    pub(super) fn draw_bloom(&self, age: f32, canvas: &mut Canvas) {
        const MOTES: i32 = 160;
        const COLORS: [Rgb; 3] = [rgb(0x50ffd0), rgb(0x60a0ff), rgb(0xff80e0)];
        for mote in 0..MOTES {
            let mut hash = CellHash::new(5, IVec3::splat(mote));
            let (distance, angle) = (7.0 * hash.unit().sqrt(), TAU * hash.unit());
            let risen = (age - 0.5 * distance) / hash.range(6.0..11.0);
            let opacity = BY_AGE.at_scalar(age) * (1.0 - risen.fract()) * f32::from(risen > 0.0);
            self.glow(
                self.on_the_ground(1.0 + 16.0 * risen.fract(), distance, angle),
                0.3,
                COLORS[mote as usize % 3],
                opacity,
                canvas,
            );
        }
    }

    /// Windows light up one by one, along lanes that wind out from the tree.
    pub(super) fn draw_settlement(&self, age: f32, canvas: &mut Canvas) {
        const WINDOWS: i32 = 150;
        const LANES: i32 = 9;
        const WAKING_S: f32 = 9.0;
        for window in 0..WINDOWS {
            let mut hash = CellHash::new(6, IVec3::splat(window));
            let along = hash.unit();
            let angle = TAU * (window % LANES) as f32 / LANES as f32
                + 0.9 * along
                + hash.range(-0.07..0.07);
            let centre = self.on_the_ground(hash.range(6.0..20.0), 1.0 + 3.2 * along, angle);
            self.glow(
                centre,
                1.5,
                rgb(0xffa850) * 0.7,
                (age - 1.0 - WAKING_S * along).clamp(0.0, 1.0),
                canvas,
            );
        }
    }
}
