//! The light that falls on a world: day and dusk, eclipses, and the ship's own shadow and lamp.

use glam::Vec3A;

use super::{Spot, World};
use crate::curve::ease;
use crate::lanes::{Wide, Wide3, splat, widest};
use crate::raster::{Rgb, rgb};
use crate::scene::light::{Lighting, Sunlight};

/// The sine of the sun's height between which day comes, and above which dusk has no colour.
const DAWN: std::ops::Range<f32> = -0.1..0.1;
const FULL_DAY: f32 = 0.42;

/// Whether a ball's shadow can touch the world.
pub(super) fn may_eclipse((centre, radius): (Vec3A, f32), sun: &Sunlight) -> bool {
    /// The share of the sun's width that a ball must span to dim it noticeably.
    const NOTICEABLE: f32 = 0.12;
    let along = centre.dot(sun.direction);
    let penumbra = along * sun.angular_radius;
    along > 0.0
        && radius > NOTICEABLE * penumbra
        && centre.cross(sun.direction).length() < 1.3 + radius + penumbra
}

impl World<'_> {
    /// The light at points in the open, on or above the ground.
    pub(super) fn daylight(&self, point: &Wide3, up: &Wide3) -> Lighting {
        widest!({
            let sun_height = self.sun_height(point, up);
            let unshaded = self.sun_past_others(point);
            let direct =
                sun_height.ease(DAWN.start, DAWN.end) * unshaded * self.sun_past_rings(point);
            let sky = &self.palette.sky;
            let (dusk, skylight) = match self.air {
                Some(_) => (sky.dusk * 1.2 + 0.14, sky.zenith * 0.22 + 0.04),
                None => (Rgb::ONE, Rgb::splat(0.022)),
            };
            Lighting {
                sunward: self.sun.direction,
                sun: splat(self.sun.color)
                    .lerp(self.sun.color * dusk, sun_height.ease(FULL_DAY, 0.0))
                    * direct,
                ambient: splat(skylight * self.sun.color)
                    * (sun_height.ease(-0.3, 0.15) * unshaded)
                    + Lighting::STARLIGHT,
                up: *up,
            }
        })
    }

    /// The sine of the sun's height over the horizon, which is lower seen from high up.
    #[inline(always)]
    pub(super) fn sun_height(&self, point: &Wide3, up: &Wide3) -> Wide {
        const DIP: f32 = 3.0;
        up.dot(self.sun.direction) + DIP * (point.dot(*up) - 1.0).within(0.0, 0.06)
    }

    /// The light on the ground or on something that stands there, the ship's part in it included.
    pub(super) fn lighting(&self, spot: &Spot) -> Lighting {
        /// Metres within which the ship's shadow and lamp matter.
        const NEAR: f32 = 400.0;
        widest!({
            let mut lighting = self.daylight(&spot.point, &spot.up);
            let metres = spot.distance * (1.0 / self.metre);
            if self.is_underwater() {
                self.filter_through_sea(&mut lighting, spot);
            }
            if (NEAR - metres).anywhere() {
                let darkness = (lighting.sun.y + lighting.ambient.y).ease(0.05, 0.015);
                let nearness = metres.ease(NEAR, 0.0);
                lighting.sun =
                    lighting.sun * (1.0 - self.ship_shadow(spot.ray * metres) * nearness);
                if darkness.anywhere() {
                    lighting.ambient = lighting.ambient
                        + self.lamp(&spot.ray) * (darkness * nearness / (1.0 + metres / 40.0));
                }
            }
            lighting
        })
    }

    /// The same in the sector's axes, for props `distance` metres along rays.
    #[inline(always)]
    pub(in crate::scene) fn lighting_near(&self, ray: &Wide3, distance: Wide) -> Lighting {
        self.in_sector_axes(self.lighting(&self.spot(ray, distance)))
    }

    /// The light on the cockpit: the world's near it, and `open` space's further out.
    pub(in crate::scene) fn lighting_at_eye(&self, open: Sunlight) -> Lighting {
        let eye = splat(self.eye);
        let near = self.in_sector_axes(self.daylight(&eye, &eye.normalize()));
        let share = ease(0.3, 0.1, self.height());
        Lighting {
            sunward: open.direction,
            sun: (splat(open.color) * self.sun_past((Vec3A::ZERO, 1.0), &eye))
                .lerp(near.sun, share),
            ambient: splat(Lighting::STARLIGHT).lerp(near.ambient, share),
            up: near.up,
        }
    }

    #[inline(always)]
    fn in_sector_axes(&self, lighting: Lighting) -> Lighting {
        let to_sector = self.to_local.transpose();
        Lighting {
            sunward: to_sector * lighting.sunward,
            up: lighting.up.turned(to_sector),
            ..lighting
        }
    }

    /// The share of the sun that other bodies leave uncovered at `point`.
    #[inline(always)]
    pub(super) fn sun_past_others(&self, point: &Wide3) -> Wide {
        let mut share = Wide::ONE;
        for &ball in &self.eclipsers {
            share *= self.sun_past(ball, point);
        }
        share
    }

    /// The share of the sun that one ball leaves uncovered: an umbra inside a penumbra.
    pub(super) fn sun_past(&self, (centre, radius): (Vec3A, f32), point: &Wide3) -> Wide {
        widest!({
            let way = splat(centre) - *point;
            let (along, miss) =
                (way.dot(self.sun.direction), way.across(self.sun.direction).length());
            let sun = (along * self.sun.angular_radius).at_least(0.02 * radius);
            let deepest = (radius / sun).squared().at_most(1.0) * along.above(0.0);
            1.0 - deepest * miss.ease_by(radius + sun, (radius - sun).abs())
        })
    }

    /// The depth of the ship's shadow at points `offset` metres from it. The ship is a flat dart.
    #[inline(always)]
    fn ship_shadow(&self, offset: Wide3) -> Wide {
        /// Metres: from the middle to the nose, to a wing tip, and to the roof.
        const LENGTH: f32 = 4.5;
        const SPAN: f32 = 4.0;
        const HEIGHT: f32 = 1.5;
        let (along, miss) = (-offset.dot(self.sun.direction), offset.across(self.sun.direction));
        let penumbra = 0.3 + along.at_least(0.0) * self.sun.angular_radius;
        if !((penumbra + 2.0 * LENGTH).squared() - miss.length_squared()).anywhere() {
            return Wide::ZERO;
        }
        // Each sunbeam is followed to the plane of the wings, unless it runs nearly along it.
        let (sun, miss) =
            (self.ship.transpose() * self.sun.direction, miss.turned(self.ship.transpose()));
        let flat = miss - splat(sun) * (miss.y * (sun.y / (sun.y * sun.y + 0.1)));
        let past_wing = flat.x.abs() * (2.0 * LENGTH / SPAN) + flat.z - LENGTH;
        let outside = past_wing.at_least(-flat.z - LENGTH).at_least(flat.y.abs() - HEIGHT);
        outside.ease_by(penumbra, -penumbra) * (SPAN / penumbra).at_most(0.85) * along.above(0.0)
    }

    /// The landing light, which points a little below the nose.
    #[inline(always)]
    fn lamp(&self, ray: &Wide3) -> Wide3 {
        const LAMP: Rgb = rgb(0xfff0d8);
        splat(LAMP) * ray.dot(self.ship * Vec3A::new(0.0, 0.2, 0.98)).ease(0.8, 1.0)
    }
}
