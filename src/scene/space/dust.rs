//! Streaks of space dust, which show the ship's speed where nothing else is near.
//!
//! Each layer is a box of specks that repeats through space, and each box is six times the size of
//! the last. Only the few layers that suit the speed are drawn, so the cost is fixed and the dust
//! moves visibly at anything from a crawl to full cruise.
//!
//! Dust must stand still for a ship that is at rest, which near a planet means moving with the
//! planet. So open space, each world and each belt carry dust fields of their own, and these fade
//! into each other. Where the eye is in a field follows from its position alone, so nothing is kept
//! between frames.

use std::sync::OnceLock;

use glam::{DQuat, DVec3, IVec3, Mat3A, Vec3A};

use crate::flight::Surroundings;
use crate::math::simd::{F32x16, LANES, Vec3x16, gather, simd_dispatch};
use crate::raster::{Camera, Framebuffer, Mark, Overlay, Rgb, rgb};
use crate::scene::View;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::{Address, CellHash, SECTOR_SIZE};

const SMALLEST_BOX_M: f64 = 30.0;
const BOX_RATIO: f64 = 6.0;
const LAYER_COUNT: i32 = 11;
const SPECKS_PER_BOX: i32 = 640;
/// One speck in this many is a soft wisp of haze instead.
const WISP_EVERY: i32 = 80;

/// Dust appears by the base-10 logarithm of the speed in m/s, and vanishes in air.
const DUST_BY_LOG_SPEED: Ramp = ramp(2.1, 3.4);
const DUST_BY_AIR_DENSITY: Ramp = ramp(0.05, 0.0);
/// A layer shows if its box takes between about a third of a second and half a minute to cross.
/// These ramps take the logarithm of that time in seconds, to the base [`BOX_RATIO`].
const NOT_TOO_FAST: Ramp = ramp(-0.7, 0.0);
const NOT_TOO_SLOW: Ramp = ramp(2.0, 0.4);
const MIN_LAYER_BRIGHTNESS: f32 = 0.02;

/// Dust that moves as one: with a world, with a belt, or not at all.
struct DustField {
    /// The eye's position in the field's own coordinates, in metres.
    eye: DVec3,
    /// Turns the field's axes into the sector's.
    to_sector: DQuat,
    /// The eye's velocity through the field, in m/s and the sector's axes.
    velocity: DVec3,
    /// The weights of all the fields around the eye add up to 1.
    weight: f32,
}

/// One repeating box of specks, as the eye sees it.
struct DustLayer {
    index: i32,
    side_m: f32,
    /// The eye's position within the box, with each coordinate in `0..1`.
    eye: Vec3A,
    /// Turns the box's axes into the sector's.
    to_sector: Mat3A,
    /// The eye's velocity through the dust, in boxes a second and the sector's axes.
    velocity: Vec3A,
    speck_brightness: f32,
    wisp_brightness: f32,
}

/// Sixteen specks of a layer.
struct Specks {
    /// Each coordinate is in `0..1`.
    positions: Vec3x16,
    /// This is 1 for a wisp, which shows even when its centre is out of the picture, and otherwise 0.
    is_wisp: F32x16,
}

static SPECKS: [OnceLock<Vec<Specks>>; LAYER_COUNT as usize] = [const { OnceLock::new() }; _];

pub(in crate::scene) fn draw_dust(view: &View, frame: &mut Framebuffer, overlay: &mut Overlay) {
    let speed = view.velocity.distance(view.rest_velocity).max(1.0);
    let by_speed = DUST_BY_LOG_SPEED.at_scalar(speed.log10() as f32);
    let strength = by_speed * DUST_BY_AIR_DENSITY.at_scalar(view.medium.air_density as f32);
    if strength <= MIN_LAYER_BRIGHTNESS {
        return;
    }
    for field in DustField::around(view) {
        for index in 0..LAYER_COUNT {
            let side_m = box_side_m(index);
            let log_crossing_time =
                (side_m / field.velocity.length().max(1.0)).log(BOX_RATIO) as f32;
            let brightness = strength
                * field.weight
                * NOT_TOO_FAST.at_scalar(log_crossing_time)
                * NOT_TOO_SLOW.at_scalar(log_crossing_time);
            if brightness > MIN_LAYER_BRIGHTNESS {
                let layer = DustLayer {
                    index,
                    side_m: side_m as f32,
                    eye: (field.eye / side_m).fract_gl().as_vec3a(),
                    to_sector: Mat3A::from_quat(field.to_sector.as_quat()),
                    velocity: (field.velocity / side_m).as_vec3a(),
                    speck_brightness: brightness,
                    wisp_brightness: brightness * by_speed,
                };
                layer.draw(view, frame, overlay);
            }
        }
    }
}

fn box_side_m(layer: i32) -> f64 {
    SMALLEST_BOX_M * BOX_RATIO.powi(layer)
}

impl Specks {
    fn scatter(layer: i32) -> Vec<Self> {
        let batch = |first: i32| Self {
            positions: Vec3x16::gather(|lane| place_speck(layer, first + lane as i32).0),
            is_wisp: gather(|lane| f32::from((first + lane as i32) % WISP_EVERY == 0)),
        };
        (0..SPECKS_PER_BOX).step_by(LANES).map(batch).collect()
    }
}

/// A speck's position in its box, and the source of its other random numbers.
fn place_speck(layer: i32, speck: i32) -> (Vec3A, CellHash) {
    let mut hash = CellHash::new(layer as u32, IVec3::splat(speck));
    (hash.offset().abs(), hash)
}

impl DustField {
    /// The fields around the eye, from the outermost in. Each takes over from those outside it over
    /// the same stretch as the flight's rest velocity does.
    fn around(view: &View) -> Vec<Self> {
        const BELT_BY_METRES_OUTSIDE: Ramp = ramp(1e5, 0.0);
        let mut fields = vec![Self::of_open_space(view)];
        let mut add = |inner: Self| {
            fields.iter_mut().for_each(|outer| outer.weight *= 1.0 - inner.weight);
            fields.push(inner);
        };
        let surroundings = Surroundings::at(view.neighbourhood, view.eye, view.time);
        let reference = surroundings.reference;
        let parent = reference.filter(|world| world.body.address.is_moon()).and_then(|moon| {
            view.neighbourhood.body_state(Address { moon: 0, ..moon.body.address }, view.time)
        });
        // A body with no orbit stands still, like the dust of open space.
        for world in parent.into_iter().chain(reference).filter(|world| world.body.orbit.is_some())
        {
            add(Self {
                eye: view.eye - world.position,
                to_sector: DQuat::IDENTITY,
                velocity: view.velocity - world.velocity,
                weight: world.body.influence(world.position.distance(view.eye)) as f32,
            });
        }
        if let Some(belt) = surroundings.belt {
            add(Self {
                eye: belt.to_local(view.eye),
                to_sector: belt.rotation,
                velocity: view.velocity - belt.velocity_at(view.eye),
                weight: BELT_BY_METRES_OUTSIDE.at_scalar(belt.gap_to(view.eye) as f32),
            });
        }
        fields
    }

    /// The field that stands still, and runs unbroken from one sector into the next.
    fn of_open_space(view: &View) -> Self {
        // Every box divides the largest, so the sector's corner can be wrapped into that, exactly.
        let period_m = box_side_m(LAYER_COUNT - 1) as i128;
        let wrap =
            |sectors: i64| (i128::from(sectors) * SECTOR_SIZE as i128).rem_euclid(period_m) as f64;
        let corner = DVec3::from_array(view.neighbourhood.sector().0.to_array().map(wrap));
        Self {
            eye: corner + view.eye,
            to_sector: DQuat::IDENTITY,
            velocity: view.velocity,
            weight: 1.0,
        }
    }
}

impl DustLayer {
    fn draw(&self, view: &View, frame: &mut Framebuffer, overlay: &mut Overlay) {
        const SPECK_COLOR: Rgb = rgb(0xb4c6e6);
        const WISP_COLOR: Rgb = rgb(0x161c30);
        /// A speck fades before it reaches the side of the box, where it wraps around.
        const FADE_BY_BOXES_AWAY: Ramp = ramp(0.5, 0.3);
        const TWINKLE_RAD_PER_S: std::ops::Range<f32> = 0.4..1.3;
        const TWINKLE_BY_SINE: Ramp = ramp(-0.7, 0.3);
        const MIN_SPECK_BRIGHTNESS: f32 = 0.01;
        /// A streak is as long as this much travel.
        const EXPOSURE_S: f32 = 0.075;

        let specks = SPECKS[self.index as usize].get_or_init(|| Specks::scatter(self.index));
        let (camera, to_view) = (&view.camera, view.camera.world_to_view() * self.to_sector);
        let mut shown = Vec::with_capacity(SPECKS_PER_BOX as usize / 4);
        simd_dispatch!({
            for (first, &Specks { positions, is_wisp }) in (0..).step_by(LANES).zip(specks) {
                // Wrap each speck into the box that is centred on the eye.
                let wrap = |along: F32x16| along - F32x16::from(0.5).copysign(along);
                let Vec3x16 { x, y, z } = positions - self.eye;
                let offsets = Vec3x16 { x: wrap(x), y: wrap(y), z: wrap(z) };
                let Vec3x16 { x, y, z } = offsets.transformed(to_view);
                let inside = (z * camera.tan_half_fov.x - x.abs())
                    .at_most(z * camera.tan_half_fov.y - y.abs());
                let is_near = FADE_BY_BOXES_AWAY.zero_at.powi(2) - offsets.length_squared();
                for lane in inside.at_least(is_wisp * 2.0 - 1.0).at_most(is_near).lanes_above_zero()
                {
                    shown.push((first + lane as i32, self.to_sector * offsets.lane(lane)));
                }
            }
        });
        for (speck, offset) in shown {
            let (is_wisp, (_, mut hash)) =
                (speck % WISP_EVERY == 0, place_speck(self.index, speck));
            let phase = view.time * f64::from(hash.range(TWINKLE_RAD_PER_S)) + f64::from(speck);
            let fade = FADE_BY_BOXES_AWAY.at_scalar(offset.length())
                * TWINKLE_BY_SINE.at_scalar(libm::sin(phase) as f32);
            if is_wisp {
                draw_wisp(&view.camera, offset, WISP_COLOR * (self.wisp_brightness * fade), frame);
            } else if self.speck_brightness * fade > MIN_SPECK_BRIGHTNESS {
                let ends =
                    [offset, offset + self.velocity * EXPOSURE_S].map(|end| end * self.side_m);
                let light = SPECK_COLOR * (self.speck_brightness * fade);
                draw_streak(&view.camera, ends, light, frame, overlay);
            }
        }
    }
}

/// Draws a speck and its fading trail, except over pixels that show something solid.
fn draw_streak(
    camera: &Camera,
    [head, tail]: [Vec3A; 2],
    light: Rgb,
    frame: &Framebuffer,
    overlay: &mut Overlay,
) {
    const FADE_AT_TAIL: f32 = 0.85;
    let dot_camera = camera.resized(overlay.size());
    let (Some(from), Some(to)) =
        (dot_camera.project_visible(head), dot_camera.project_visible(tail))
    else {
        return;
    };
    let pixels_per_dot = frame.size.as_vec2() / dot_camera.size.as_vec2();
    overlay.line(from, to, |dot, along| {
        let is_hidden = frame.pixel(dot * pixels_per_dot).inverse_distance > 0.0;
        (!is_hidden).then_some(Mark::Glow(light * (1.0 - FADE_AT_TAIL * along)))
    });
}

/// Draws a soft patch of haze at `offset`, which is in boxes from the eye.
fn draw_wisp(camera: &Camera, offset: Vec3A, light: Rgb, frame: &mut Framebuffer) {
    const RADIUS: f32 = 0.1;
    const FADE_BY_DEPTH: Ramp = ramp(RADIUS, 2.5 * RADIUS);
    let in_view = camera.world_to_view() * offset;
    if in_view.z < RADIUS || !camera.may_see(in_view, RADIUS) {
        return;
    }
    let (centre, light) = (camera.project(in_view), light * FADE_BY_DEPTH.at_scalar(in_view.z));
    let radii = camera.project(in_view + Vec3A::new(RADIUS, RADIUS, 0.0)) - centre;
    frame.splat(centre, radii, |pixel, weight| {
        pixel.light += light * (weight * pixel.transmittance)
    });
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::{I64Vec3, UVec2, Vec2};

    use super::*;
    use crate::cameras::Viewpoint;
    use crate::flight::{Controls, Flight, Ship, TICK};
    use crate::universe::{Neighbourhood, Sector, Universe};

    /// The strongest field around a flight's ship.
    fn main_field(flight: &Flight) -> DustField {
        let camera = Camera::new(glam::Quat::IDENTITY, UVec2::ONE, Vec2::ONE);
        let fields =
            DustField::around(&View::new(flight, Viewpoint::cockpit(flight), camera, false));
        fields.into_iter().max_by(|a, b| a.weight.total_cmp(&b.weight)).unwrap()
    }

    /// Checks that a ship at `position` passes through the dust at its velocity relative to rest.
    fn assert_dust_is_at_rest(neighbourhood: &Neighbourhood, position: DVec3) {
        const VELOCITY: DVec3 = DVec3::new(900.0, 0.0, 0.0);
        let rest = Surroundings::at(neighbourhood, position, 0.0).rest_velocity;
        let mut flight = Flight::new(
            neighbourhood.clone(),
            Ship::new(position, rest + VELOCITY, DQuat::IDENTITY),
        );
        flight.assist = crate::flight::Assist::Off;
        let before = main_field(&flight);
        flight.tick(Controls::IDLE);
        let moved = before.to_sector * (main_field(&flight).eye - before.eye) / TICK;
        assert!(moved.distance(VELOCITY) < 1.0, "the eye moves through the dust at {moved}");
        assert!(
            before.velocity.distance(VELOCITY) < 1.0,
            "the streaks point along {}",
            before.velocity
        );
    }

    #[test]
    fn dust_moves_with_planets_moons_and_belts() {
        let universe = Arc::new(Universe::new(42));
        let system = (Sector::ORIGIN.outward(9).map(|sector| universe.system(sector)))
            .find(|system| {
                system.belt.is_some() && system.bodies.iter().any(|body| body.address.is_moon())
            })
            .unwrap();
        let neighbourhood = Neighbourhood::new(universe, system.sector);
        for body in &system.bodies[1..] {
            let world = neighbourhood.body_state(body.address, 0.0).unwrap();
            assert_dust_is_at_rest(&neighbourhood, world.position + DVec3::Y * body.low_orbit());
        }
        let belt = neighbourhood.belt_near(system.centre, 0.0).unwrap();
        assert_dust_is_at_rest(
            &neighbourhood,
            belt.centre + belt.rotation * DVec3::X * belt.belt.radius,
        );
    }

    #[test]
    fn dust_does_not_jump_at_the_edge_of_a_far_sector() {
        let sector = Sector(I64Vec3::splat(10_i64.pow(15)));
        let neighbourhood = Neighbourhood::new(Arc::new(Universe::new(42)), sector);
        assert_dust_is_at_rest(&neighbourhood, DVec3::new(SECTOR_SIZE - 1.0, 1e3, 1e3));
    }
}
