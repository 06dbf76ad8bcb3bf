//! The dots in the sky: the stars of the surrounding sectors, and the worlds and belt of the
//! nearest one.

use std::sync::LazyLock;

use glam::{DVec3, Mat3A, Vec3A};

use super::remnants::{BlackHole, Remnant};
use crate::math::simd::{F32x16, LANES, Vec3x16, simd_dispatch, splat};
use crate::math::smoothstep;
use crate::raster::{Camera, Framebuffer, Mark, Overlay, Rgb, rgb};
use crate::scene::View;
use crate::scene::cache::Cache;
use crate::scene::lighting::star_color;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::{BodyKind, CellHash, PlacedSystem, SECTOR_SIZE, Sector, Star};

/// Stars fade out by this distance, so that none pops as its sector is loaded or dropped.
const RANGE_SECTORS: i64 = 8;
/// The share of that distance at which stars start to fade.
const FADE_START: f32 = 0.6;
/// The angular radius of a star that is drawn at full brightness.
const FULL_BRIGHTNESS_RAD: f32 = 1.05e-3;

const WORLD_COLOR: Rgb = rgb(0xa8c8f0);
const BELT_COLOR: Rgb = rgb(0x54483c);

/// The dots of a distant belt, in its radii and its own axes.
static BELT_DOTS: LazyLock<[Vec3A; 240]> = LazyLock::new(|| {
    /// Steps of this angle fill the ring evenly without looking regular.
    const GOLDEN_ANGLE: f32 = 2.399_963;
    const HALF_THICKNESS: f32 = 0.008;
    std::array::from_fn(|dot| {
        let (sin, cos) = (dot as f32 * GOLDEN_ANGLE).sin_cos();
        Vec3A::new(cos, (dot as f32 * 7.3).sin() * HALF_THICKNESS, sin)
    })
});

/// The directions and the light of the stars that show only near a remnant.
static FAR_STARS: LazyLock<Vec<(Vec3x16, Vec3x16)>> = LazyLock::new(|| {
    const COUNT: usize = 420;
    let mut batches = vec![(Vec3x16::default(), Vec3x16::default()); COUNT.div_ceil(LANES)];
    for star in 0..COUNT {
        let mut hash = CellHash::new(9, glam::IVec3::splat(star as i32));
        let (direction, light) = &mut batches[star / LANES];
        light.set(star % LANES, WORLD_COLOR * (0.12 + 0.8 * hash.unit().powi(3)));
        direction.set(star % LANES, hash.direction());
    }
    batches
});

#[derive(Default)]
pub(in crate::scene) struct Starfield {
    /// The star of each sector that has been in range lately, if it has one.
    cache: Cache<Sector, Option<Star>, 6000>,
    /// The sector whose coordinates `batches` is in.
    origin: Option<Sector>,
    batches: Vec<StarBatch>,
}

/// A star in each lane. Lengths are in sectors. An unused lane is black.
#[derive(Default)]
struct StarBatch {
    position: Vec3x16,
    radius: F32x16,
    color: Vec3x16,
}

impl Starfield {
    pub(in crate::scene) fn draw(
        &mut self,
        view: &View,
        remnant: Option<&Remnant>,
        frame: &Framebuffer,
        overlay: &mut Overlay,
    ) {
        simd_dispatch!({
            if self.origin != Some(view.neighbourhood.sector()) {
                self.load(view);
            }
            let dot_camera = view.camera.resized(overlay.size());
            let mut canvas = StarCanvas {
                dot_camera,
                lens: remnant.and_then(Remnant::black_hole),
                frame,
                overlay,
            };
            let eye = (view.eye / SECTOR_SIZE).as_vec3a();
            for batch in &self.batches {
                let offset = batch.position - eye;
                if remnant.is_some() || canvas.in_view(&offset).any() {
                    let distance = offset.length();
                    let size = (batch.radius / (distance * FULL_BRIGHTNESS_RAD)).at_most(1.0);
                    let fade = distance
                        .smoothstep(RANGE_SECTORS as f32, FADE_START * RANGE_SECTORS as f32);
                    canvas.stars(&offset, &(batch.color * (size * size.sqrt() * fade)));
                }
            }
            canvas.remnants(view);
            for system in view.nearby_systems() {
                canvas.worlds(view, system);
                canvas.belt(view, system);
            }
        })
    }

    /// Lists the stars around the view's sector.
    fn load(&mut self, view: &View) {
        const SATURATION: f32 = 0.85;
        const BRIGHTNESS: f32 = 1.2;
        let origin = view.neighbourhood.sector();
        // A sector counts if any point of it is within range of any point of the view's sector.
        let in_range = |sector: &Sector| {
            let gap = (origin.metres_to(*sector).abs() - SECTOR_SIZE).max(DVec3::ZERO);
            gap.length() < RANGE_SECTORS as f64 * SECTOR_SIZE
        };
        let stars = origin.cube(RANGE_SECTORS).filter(in_range).filter_map(|sector| {
            let star = self
                .cache
                .get_or_insert_with(sector, || view.neighbourhood.universe().star(sector))?;
            Some((origin.metres_to(sector) + star.position, star.radius))
        });
        let batch = |stars: &[(DVec3, f64)]| {
            let mut batch =
                StarBatch { position: splat(Vec3A::splat(-1.0)), ..StarBatch::default() };
            for (lane, &(position, radius)) in stars.iter().enumerate() {
                batch.position.set(lane, (position / SECTOR_SIZE).as_vec3a());
                batch.radius.0[lane] = (radius / SECTOR_SIZE) as f32;
                batch.color.set(lane, Rgb::ONE.lerp(star_color(radius), SATURATION) * BRIGHTNESS);
            }
            batch
        };
        self.batches = Vec::from_iter(stars).chunks(LANES).map(batch).collect();
        self.origin = Some(origin);
    }
}

/// Draws points of light into the overlay.
struct StarCanvas<'a> {
    /// The camera at the overlay's resolution.
    dot_camera: Camera,
    lens: Option<&'a BlackHole>,
    frame: &'a Framebuffer,
    overlay: &'a mut Overlay,
}

impl StarCanvas<'_> {
    /// Is positive for the offsets that are in the picture.
    #[inline(always)]
    fn in_view(&self, offset: &Vec3x16) -> F32x16 {
        let (point, slopes) =
            (offset.transformed(self.dot_camera.world_to_view()), self.dot_camera.tan_half_fov);
        (point.z * slopes.x - point.x.abs()).at_most(point.z * slopes.y - point.y.abs())
    }

    /// Near a black hole, each star is seen twice, and neither time where it is.
    fn stars(&mut self, offset: &Vec3x16, light: &Vec3x16) {
        simd_dispatch!({
            let lensed = match self.lens {
                Some(lens) => &lens.images_of(&offset.normalize())[..],
                None => &[(*offset, F32x16::ONE)],
            };
            for (offset, gain) in lensed {
                let light = *light * *gain;
                for lane in self.in_view(offset).at_most(light.y).lanes_above_zero() {
                    self.dot(offset.lane(lane), light.lane(lane));
                }
            }
        })
    }

    /// From afar a remnant is a dot. Near one, the far stars come out that the void's nebulae hide elsewhere.
    fn remnants(&mut self, view: &View) {
        const FAR_STARS_BY_RADII: Ramp = ramp(900.0, 60.0);
        const DOT_BY_RADII: Ramp = ramp(150.0, 400.0);
        for placed in view.neighbourhood.systems() {
            let Some(body) = placed.system.remnant() else { continue };
            let offset = view.offset_to(placed.centre);
            let (radii, color) = (
                offset.length() / body.radius as f32,
                if body.kind == BodyKind::Pulsar { 0xa0d0ff } else { 0xffa050 },
            );
            if let Some(dot) =
                self.dot_camera.project_visible(offset).filter(|_| radii > DOT_BY_RADII.zero_at)
            {
                self.overlay
                    .point(dot.as_ivec2(), Mark::Glow(rgb(color) * DOT_BY_RADII.at_scalar(radii)));
            }
            for (direction, light) in
                FAR_STARS.iter().filter(|_| radii < FAR_STARS_BY_RADII.zero_at)
            {
                self.stars(direction, &(*light * FAR_STARS_BY_RADII.at_scalar(radii)));
            }
        }
    }

    /// Draws a point of light at `offset` from the eye, dimmed by whatever was drawn in front of
    /// it.
    fn dot(&mut self, offset: Vec3A, light: Rgb) {
        const VISIBILITY_BY_TRANSMITTANCE: Ramp = ramp(0.3, 1.0);
        let Some(dot) = self.dot_camera.project_visible(offset) else { return };
        let transmittance = self
            .frame
            .pixel(dot / self.dot_camera.size.as_vec2() * self.frame.size.as_vec2())
            .transmittance;
        let visible = VISIBILITY_BY_TRANSMITTANCE.at_scalar(transmittance);
        if visible > 0.0 {
            self.overlay.point(dot.as_ivec2(), Mark::Glow(light * visible));
        }
    }

    /// Each world is a pale dot until it is large enough to cover its own pixel.
    fn worlds(&mut self, view: &View, system: &PlacedSystem) {
        const BRIGHTNESS_BY_ANGULAR_RADIUS: Ramp = ramp(2e-4, 2.5e-3);
        for world in view.worlds_of(system) {
            let offset = view.offset_to(world.position);
            let size = world.body.radius as f32 / offset.length();
            let approach_fade =
                system.primary().body.influence(system.centre.distance(view.eye)) as f32;
            self.dot(
                offset,
                WORLD_COLOR * BRIGHTNESS_BY_ANGULAR_RADIUS.at_scalar(size).sqrt() * approach_fade,
            );
        }
    }

    /// A belt shows from afar as a faint dotted ring.
    fn belt(&mut self, view: &View, system: &PlacedSystem) {
        let Some(state) = system.belt_within(f64::MAX, view.eye, view.time) else { return };
        let radius = state.belt.radius as f32;
        let (centre, rotation) =
            (view.offset_to(state.centre), Mat3A::from_quat(state.rotation.as_quat()));
        // The ring fades in as the eye comes within three of its radii.
        let approach_fade = smoothstep(3.0 * radius, 1.2 * radius, centre.length());
        for &dot in BELT_DOTS.iter().take_while(|_| approach_fade > 0.0) {
            let offset = centre + rotation * dot * radius;
            // The nearest dots fade out, because the real asteroids take over there.
            let near_fade = smoothstep(0.02 * radius, 0.1 * radius, offset.length());
            self.dot(offset, BELT_COLOR * approach_fade * near_fade);
        }
    }
}
