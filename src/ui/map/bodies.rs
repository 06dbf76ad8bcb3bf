//! Draws a body on the map, as a lit globe with its own continents or as a spot.

use glam::{DVec3, Mat3A, Vec2, Vec3A};

use super::feature_positions::{FeatureId, MapFeature};
use super::painter::{BELT, MapPainter, RING_DOT_SPACING};
use crate::math::simd::{LANES, Vec3x16};
use crate::math::smoothstep;
use crate::raster::{Mark, Rgb, rgb};
use crate::universe::{BodyKind, BodyState, MAX_RELIEF, SECTOR_SIZE};

impl MapPainter<'_> {
    /// Draws a body as a lit disc with its air and rings, or as a spot if it is small.
    pub(super) fn draw_body(&mut self, body_state: &BodyState, star: DVec3) {
        /// The brightness of the night side, and what full daylight adds to it.
        const NIGHT_LIGHT: f32 = 0.12;
        const DAYLIGHT: f32 = 0.8;
        /// The brightness of a star's limb, and what is added to it at the centre of the disc.
        const STAR_LIMB: f32 = 0.6;
        const STAR_CENTRE_BOOST: f32 = 0.5;
        /// The ground is looked up this many radii from the centre, which is a little past the edge.
        const GROUND_REACH: f32 = 1.1;
        const AIR_GLOW: f32 = 0.16;
        /// Half the width of a disc's anti-aliased edge, in dots.
        const EDGE_DOTS: f32 = 0.7;
        /// A body with a radius of fewer dots than this is drawn as a spot.
        const MIN_DISC_DOTS: f32 = 2.0;
        /// The radii of those spots, in dots.
        const MOON_SPOT_DOTS: f32 = 0.8;
        const PLANET_SPOT_DOTS: f32 = 1.5;
        const STAR_SPOT_DOTS: f32 = 2.4;
        let (body, at) = (body_state.body, self.projection.project(body_state.position));
        let (color, radius) =
            (body_color(body.kind), (body.radius / self.projection.half_height) as f32);
        if (at.abs() - self.half_extent).max_element() > radius {
            return;
        }
        let is_remote = self.projection.half_height > SECTOR_SIZE / 2.0;
        self.features.push(MapFeature {
            id: FeatureId::Body(body.address),
            name: Some(body.name.clone()),
            position: at,
            radius,
        });
        let sun = (star - body_state.position).normalize_or_zero();
        let sun = Vec3A::from(
            self.projection.project_vector(sun).extend(sun.dot(self.projection.normal()) as f32),
        );
        let (radius_dots, air_top) =
            (self.to_dots(body.radius), (body.clear_radius() / body.radius) as f32);
        if radius_dots < MIN_DISC_DOTS * self.overlay.scale() {
            let spot_radius = if body.address.is_moon() || is_remote {
                MOON_SPOT_DOTS
            } else if body.kind.is_stellar() {
                STAR_SPOT_DOTS
            } else {
                PLANET_SPOT_DOTS
            };
            return self.draw_spot(at, spot_radius, Mark::Marker(color));
        }
        let reach = radius * air_top.max(1.0) + 0.05;
        let mut points = Vec::new();
        self.shade(at, reach, |offset, under| {
            points.extend(Some(offset / radius).filter(|point| point.length() < GROUND_REACH));
            under
        });
        let mut grounds = self.ground_colors(body_state, &points, radius_dots).into_iter();
        self.shade(at, reach, |offset, under| {
            // These two are in units of the body's radius, as is `air_top`.
            let (offset, distance) = (offset / radius, (offset / radius).length());
            let ground = if distance < GROUND_REACH { grounds.next() } else { None };
            let normal = Vec3A::from(offset.extend((1.0 - distance * distance).max(0.0).sqrt()));
            let sun_cosine = normal.dot(sun);
            let brightness = match body.kind {
                kind if kind.is_stellar() => STAR_LIMB + STAR_CENTRE_BOOST * normal.z,
                _ => NIGHT_LIGHT + smoothstep(-0.06, 0.2, sun_cosine) * DAYLIGHT,
            };
            let has_air = body.pressure.is_some();
            let glow =
                if has_air { AIR_GLOW * smoothstep(air_top + 0.05, 0.9, distance) } else { 0.0 };
            let coverage = smoothstep(EDGE_DOTS, -EDGE_DOTS, (distance - 1.0) * radius_dots);
            (under + color * glow).lerp(ground.unwrap_or(color) * brightness, coverage)
        });
        if let Some(rings) = body.rings {
            let rotation = body.rotation(0.0);
            for radius in [rings.inner, rings.outer] {
                self.draw_dotted_ring(radius, RING_DOT_SPACING, BELT, |angle| {
                    body_state.position
                        + rotation * DVec3::new(angle.cos(), 0.0, angle.sin()) * radius
                });
            }
        }
    }

    /// The ground's colour at each point of a globe that is so many dots in radius. Points are in its radii from its centre.
    fn ground_colors(&self, state: &BodyState, points: &[Vec2], radius_dots: f32) -> Vec<Rgb> {
        let (body, [right, down]) = (state.body, self.projection.axes);
        let Some(terrain) = &body.terrain else { return vec![body_color(body.kind); points.len()] };
        let to_local = body.rotation(self.flight.time()).inverse();
        let [x, y, z] =
            [right, down, self.projection.normal()].map(|axis| (to_local * axis).as_vec3a());
        let up = |point: Vec2| {
            (Mat3A::from_cols(x, y, z)
                * Vec3A::from(point.extend((1.0 - point.length_squared()).max(0.0).sqrt())))
            .normalize()
        };
        let colors = points.chunks(LANES).flat_map(|points| {
            let ups = Vec3x16::gather(|lane| up(points[lane % points.len()]));
            let heights = terrain.ground(&ups, (1.0 / radius_dots).into()).height.0;
            heights.map(|height| ground_color(body.kind, height / MAX_RELIEF))
        });
        colors.take(points.len()).collect()
    }
}

/// `height` is a share of the highest that any ground can be. Seas are blue and lava is red on every world, and
/// high ground is pale.
fn ground_color(kind: BodyKind, height: f32) -> Rgb {
    const SHALLOWS: Rgb = rgb(0x3878d0);
    const DEEP: Rgb = rgb(0x1c4498);
    const PEAK: Rgb = rgb(0xf4f0e8);
    let land = match kind {
        _ if height < 0.0 && kind.has_sea() => {
            return SHALLOWS.lerp(DEEP, smoothstep(0.0, -0.2, height));
        }
        _ if height < 0.0 && kind.is_flooded() => return body_color(kind),
        BodyKind::Ocean => body_color(BodyKind::Temperate),
        BodyKind::Lava => body_color(BodyKind::Barren) * 0.4,
        _ => body_color(kind),
    };
    (land * (0.45 + 0.55 * smoothstep(-0.3, 0.25, height))).lerp(PEAK, smoothstep(0.3, 0.8, height))
}

fn body_color(kind: BodyKind) -> Rgb {
    rgb(match kind {
        BodyKind::Star => 0xffe2a0,
        BodyKind::Temperate => 0x6cb86c,
        BodyKind::Ocean => 0x4c90e8,
        BodyKind::Desert => 0xe0a868,
        BodyKind::Ice => 0xd4e8f4,
        BodyKind::Lava => 0xe86038,
        BodyKind::Barren => 0xa8a29a,
        BodyKind::Toxic => 0xb8c848,
        BodyKind::GasGiant => 0xc8a0d0,
        BodyKind::BlackHole => 0xb04818,
        BodyKind::Pulsar => 0x88c8ff,
    })
}
