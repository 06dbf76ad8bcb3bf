//! Jellyfish and motes that drift in the sea, drawn as particles.

use glam::{Vec2, Vec3A};

use super::canvas::Canvas;
use crate::raster::{Rgb, rgb};
use crate::scene::ramp::{Ramp, ramp};
use crate::scene::world::Globe;
use crate::universe::{CellHash, Sector};

/// The water is divided into cubic cells, each with one particle.
const CELL_M: f32 = 6.0;
const RANGE_CELLS: i64 = 4;
const JELLYFISH_CHANCE: f32 = 0.07;

/// How far a particle's home is from the middle of its cell, and how far it sways about that, in
/// cells.
const JITTER: f32 = 0.4;
const SWAY: f32 = 0.2;
const SWAY_RAD_PER_S: f64 = 0.17;
const PULSE_RAD_PER_S: f64 = 2.2;
const PHASE_RAD: std::ops::Range<f32> = 0.0..6.0;

const FADE_BY_DISTANCE_M: Ramp = ramp(RANGE_CELLS as f32 * CELL_M, 2.0 * CELL_M);
const FADE_BY_DEPTH_CELLS: Ramp = ramp(0.0, 0.4);

const MOTE_COLOR: Rgb = rgb(0x78a8b0);
const JELLYFISH_COLOR: Rgb = rgb(0xffb0e8);

pub(super) fn draw(globe: &Globe, canvas: &mut Canvas) {
    let radius_cells = globe.body.radius as f32 / CELL_M;
    let (eye, to_sector) = (globe.eye * radius_cells, globe.to_sector());
    let up = to_sector * globe.eye.normalize();
    // The cube of sectors serves only to list the integer steps around the eye's cell.
    for step in Sector::ORIGIN.cube(RANGE_CELLS) {
        let cell = eye.floor().as_ivec3() + step.0.as_ivec3();
        let mut hash = CellHash::new(globe.body.scatter_seed, cell);
        let (jitter, sway, phase) =
            (hash.offset(), hash.offset(), f64::from(hash.range(PHASE_RAD)));
        let wave = |rad_per_s: f64| libm::sin(globe.time * rad_per_s + phase) as f32;
        let home = cell.as_vec3a() + 0.5 + jitter * JITTER;
        // A particle next to the eye may sway into view even though its home is outside it.
        let is_next_to_eye = step.0.abs().max_element() <= 1;
        if canvas.dot_camera.project_visible(to_sector * (home - eye)).is_none() && !is_next_to_eye
        {
            continue;
        }
        let position = home + sway * (SWAY * wave(SWAY_RAD_PER_S));
        let offset = to_sector * (position - eye) * CELL_M;
        let fade = FADE_BY_DISTANCE_M.at_scalar(offset.length())
            * FADE_BY_DEPTH_CELLS.at_scalar(radius_cells - position.length());
        if hash.unit() < JELLYFISH_CHANCE && globe.body.kind.has_life() {
            canvas.jellyfish(offset, up, wave(PULSE_RAD_PER_S), fade);
        } else {
            canvas.line(offset, offset, MOTE_COLOR * fade);
        }
    }
}

impl Canvas<'_> {
    /// Draws a glowing bell that squeezes with `pulse`, which is in `-1..=1`, and its trailing
    /// tentacles.
    fn jellyfish(&mut self, offset: Vec3A, up: Vec3A, pulse: f32, fade: f32) {
        const RADIUS_M: f32 = 0.55;
        const BOUND_M: f32 = 1.6 * RADIUS_M;
        /// The bell is the upper half of a soft ellipse. These ramps take coordinates in its radii.
        const BELL_BY_RADIUS: Ramp = ramp(1.15, 0.7);
        const BELL_BY_HEIGHT: Ramp = ramp(-0.35, 0.1);
        const BELL_OPACITY: f32 = 0.75;
        /// Where the tentacles hang from, in half widths of the bell.
        const TENTACLE_ROOTS: [f32; 3] = [-0.6, 0.0, 0.6];
        const TENTACLE_LENGTH_M: f32 = 3.0 * RADIUS_M;
        const TENTACLE_SWING_M: f32 = 0.2;
        const TENTACLE_BRIGHTNESS: f32 = 0.7;

        let half_width = RADIUS_M * (1.0 + 0.15 * pulse);
        let height = RADIUS_M * (0.9 - 0.12 * pulse);
        let Some(centre) = self.camera.project_visible(offset) else { return };
        let (distance, side) = (offset.length(), offset.cross(up).normalize_or_zero());
        let top = side.cross(offset).normalize_or_zero();
        let bound = BOUND_M / (distance * self.camera.pixel_angle());
        let (first, end) =
            ((centre - bound).as_uvec2(), (centre + bound + 1.0).as_uvec2().min(self.frame.size));
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let in_view = self.camera.unproject(Vec2::new(x as f32, y as f32) + 0.5).extend(1.0);
            let from_centre = (self.camera.view_to_world() * Vec3A::from(in_view)).normalize()
                * distance
                - offset;
            let in_bell =
                Vec2::new(from_centre.dot(side) / half_width, from_centre.dot(top) / height);
            self.frame.paint((y * self.frame.size.x + x) as usize, |pixel| {
                if pixel.inverse_distance * distance < 1.0 {
                    let bell = BELL_BY_RADIUS.at_scalar(in_bell.length())
                        * BELL_BY_HEIGHT.at_scalar(in_bell.y);
                    pixel.light = pixel.light.lerp(JELLYFISH_COLOR, BELL_OPACITY * bell * fade);
                }
            });
        }
        for across in TENTACLE_ROOTS {
            let root = offset + side * (across * half_width);
            let tip = root - up * TENTACLE_LENGTH_M + side * (TENTACLE_SWING_M * pulse);
            self.line(root, tip, JELLYFISH_COLOR * fade * TENTACLE_BRIGHTNESS);
        }
    }
}
