//! The light that falls on a world: day and dusk, eclipses, and the ship's own shadow and lamp.

use glam::Vec3A;

use super::{Spot, World};
use crate::raster::{Rgb, luma, rgb};
use crate::scene::light::{Lighting, Sunlight};
use crate::universe::ease;

/// The sine of the sun's height between which day comes, and above which dusk has no colour.
const DAWN: std::ops::Range<f32> = -0.1..0.1;
const FULL_DAY: f32 = 0.42;

/// Whether a ball's shadow can touch the world.
pub(super) fn may_eclipse((centre, radius): (Vec3A, f32), sun: &Sunlight) -> bool {
    let along = centre.dot(sun.direction);
    along > 0.0 && centre.cross(sun.direction).length() < 1.3 + radius + along * sun.angular_radius
}

impl World<'_> {
    /// The light at a point in the open, on or above the ground.
    #[inline]
    pub(super) fn daylight(&self, point: Vec3A, up: Vec3A) -> Lighting {
        let sun_height = self.sun_height(point, up);
        let unshaded = self.sun_past_others(point);
        let direct = ease(DAWN.start, DAWN.end, sun_height) * unshaded * self.sun_past_rings(point);
        let day = self.sun.color * (ease(-0.3, 0.3, sun_height) * unshaded);
        let (tint, sky) = match self.air {
            Some(_) => {
                let sky = &self.palette.sky;
                (
                    Rgb::ONE.lerp(sky.dusk * 1.3 + 0.06, 0.9 * ease(FULL_DAY, 0.0, sun_height)),
                    sky.zenith * 0.26 + 0.045,
                )
            }
            None => (Rgb::ONE, Rgb::splat(0.022)),
        };
        let sun = Sunlight { color: self.sun.color * tint * direct, ..self.sun };
        Lighting { sun, ambient: Lighting::STARLIGHT + sky * day, up }
    }

    /// The sine of the sun's height over the horizon, which is lower seen from high up.
    #[inline]
    pub(super) fn sun_height(&self, point: Vec3A, up: Vec3A) -> f32 {
        const DIP: f32 = 3.0;
        up.dot(self.sun.direction) + DIP * (point.dot(up) - 1.0).clamp(0.0, 0.1)
    }

    /// The light on the ground or on something that stands there, the ship's part in it included.
    #[inline]
    pub(super) fn lighting(&self, spot: &Spot) -> Lighting {
        /// Metres within which the ship's shadow and lamp matter.
        const NEAR: f32 = 400.0;
        let mut lighting = self.daylight(spot.point, spot.up);
        let metres = spot.distance / self.metre;
        if self.is_underwater() {
            self.filter_through_sea(&mut lighting, spot);
        }
        if metres < NEAR {
            let darkness = ease(0.12, 0.0, luma(lighting.sun.color + lighting.ambient));
            lighting.sun.color *= self.sun_past_ship(spot.ray * metres);
            lighting.ambient +=
                self.lamp(spot.ray) * (darkness * ease(NEAR, 0.0, metres) / (1.0 + metres / 40.0));
        }
        lighting
    }

    /// The same in the sector's axes, for a prop `distance` metres along a ray.
    pub(in crate::scene) fn lighting_near(&self, ray: Vec3A, distance: f32) -> Lighting {
        self.in_sector_axes(self.lighting(&self.spot(ray, distance)))
    }

    /// The light on the cockpit: the world's near it, and `open` space's further out.
    pub(in crate::scene) fn lighting_at_eye(&self, open: Sunlight) -> Lighting {
        let near = self.in_sector_axes(self.daylight(self.eye, self.eye.normalize_or(Vec3A::Y)));
        let share = ease(0.3, 0.1, self.height());
        let color =
            (open.color * self.sun_past((Vec3A::ZERO, 1.0), self.eye)).lerp(near.sun.color, share);
        Lighting {
            sun: Sunlight { color, ..open },
            ambient: Lighting::STARLIGHT.lerp(near.ambient, share),
            ..near
        }
    }

    fn in_sector_axes(&self, lighting: Lighting) -> Lighting {
        let turn = |local| self.to_local.transpose_mul_vec3a(local);
        let sun = Sunlight { direction: turn(lighting.sun.direction), ..lighting.sun };
        Lighting { sun, up: turn(lighting.up), ..lighting }
    }

    /// The share of the sun that other bodies leave uncovered at `point`.
    #[inline]
    pub(super) fn sun_past_others(&self, point: Vec3A) -> f32 {
        self.eclipsers.iter().map(|&ball| self.sun_past(ball, point)).product()
    }

    /// The share of the sun that one ball leaves uncovered: an umbra inside a penumbra.
    pub(super) fn sun_past(&self, (centre, radius): (Vec3A, f32), point: Vec3A) -> f32 {
        let along = (centre - point).dot(self.sun.direction);
        if along <= 0.0 {
            return 1.0;
        }
        let miss = (centre - point).cross(self.sun.direction).length();
        let sun = (along * self.sun.angular_radius).max(0.02 * radius);
        1.0 - (radius / sun).powi(2).min(1.0) * ease(radius + sun, (radius - sun).abs(), miss)
    }

    /// The share of sunlight at a point `offset` metres from the ship, which is a flat dart.
    fn sun_past_ship(&self, offset: Vec3A) -> f32 {
        /// Metres: from the middle to the nose, and to a wing tip.
        const LENGTH: f32 = 4.5;
        const SPAN: f32 = 4.0;
        let [sun, offset] =
            [self.sun.direction, offset].map(|local| self.ship.transpose_mul_vec3a(local));
        let along = -offset.dot(sun);
        if along <= 0.0 {
            return 1.0;
        }
        // Flattening along the sun's own slant keeps some thickness when it is edge on.
        let miss = offset + sun * along;
        let flat = miss - sun * (miss.y * sun.y / (sun.y * sun.y + 0.1));
        let outside = (flat.x.abs() * LENGTH / SPAN * 2.0 + flat.z - LENGTH)
            .max(-flat.z - LENGTH)
            .max(flat.y.abs() - 1.5);
        let penumbra = 0.3 + along * self.sun.angular_radius;
        1.0 - ease(penumbra, -penumbra, outside) * (SPAN / penumbra).min(0.85)
    }

    /// The landing light, which points a little below the nose.
    fn lamp(&self, ray: Vec3A) -> Rgb {
        const LAMP: Rgb = rgb(0xfff0d8);
        LAMP * ease(0.8, 1.0, ray.dot(self.ship * Vec3A::new(0.0, 0.2, 0.98)))
    }
}
