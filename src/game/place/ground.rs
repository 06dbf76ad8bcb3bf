//! Framing the views from near the ground, by trying many spots and scoring what each would show.
//! The ship is left standing still, so that assist hovers it.

use glam::{DQuat, DVec3};

use super::{best, sunward};
use crate::flight::{Flight, Ship, facing};
use crate::lanes::LANES;
use crate::universe::{Dice, Fix, Kind, Locale};

const TRIES: usize = 1200;

/// Over water or low ground, facing a sun that has just cleared the horizon between hills.
pub(super) fn sunrise(locale: &Locale, fix: &Fix) -> Option<Ship> {
    /// In radii; the sine of the sun's height; and radians of the sun from the nose.
    const HEIGHT: f64 = 0.016;
    const SUN_HEIGHT: f64 = -0.07;
    const SUN_ASIDE: f64 = 0.2;
    let (sun, mut dice) = (sunward(locale, fix), Dice::loose(0));
    let spots = (0..TRIES).map(|_| at_sun_height(sun, SUN_HEIGHT, &mut dice));
    let dawning = spots.filter(|&up| fix.body.pole().cross(up).dot(sun) > 0.6);
    let views = dawning.map(|up| {
        let east = sun.reject_from_normalized(up).normalize();
        let view = View::new(fix, up, DQuat::from_axis_angle(up, SUN_ASIDE) * east, HEIGHT);
        let hidden = (view.skyline(-SUN_ASIDE).0 - (SUN_HEIGHT - 0.04)).max(0.0);
        let hills = view.skyline(0.15).0.max(view.skyline(0.35).0).min(0.08)
            + view.skyline(-0.55).0.min(0.0);
        (hills - 10.0 * hidden + 0.3 * view.water(-SUN_ASIDE) - view.height(), view)
    });
    Some(best(views)?.ship(0.0))
}

/// In slanting light, with low ground in front and a mountain range behind it.
pub(super) fn vista(locale: &Locale, fix: &Fix) -> Option<Ship> {
    /// Radians of the sun from the nose: to one side and a little behind.
    const SUN_ASIDE: f64 = 1.85;
    /// The sine of the height of an ideal peak, and its distance in radii.
    const PEAK: (f64, f64) = (0.26, 0.11);
    let (sun, mut dice) = (sunward(locale, fix), Dice::loose(0));
    // What shows each kind best: a height in radii, the sine of the sun's height, the share of low
    // ground in front, and the tangent of the nose's pitch.
    let (height, sun_height, lowland, pitch) = match fix.body.kind {
        Kind::GasGiant => (0.07, 0.7, 1.0, -0.6),
        Kind::Barren => (0.035, 0.3, 0.0, -0.45),
        Kind::Ocean => (0.012, 0.7, 0.62, -0.2),
        Kind::Temperate => (0.006, 0.52, 0.0, -0.02),
        _ => (0.008, 0.52, 0.3, -0.13),
    };
    let views = (0..TRIES).map(|_| {
        let up = at_sun_height(sun, sun_height, &mut dice);
        let turn = DQuat::from_axis_angle(up, dice.pick(&[SUN_ASIDE, -SUN_ASIDE]));
        let view = View::new(fix, up, turn * sun.reject_from_normalized(up).normalize(), height);
        let [left, middle, right] = [0.4, 0.0, -0.4].map(|bearing| view.skyline(bearing));
        let peak = if left.0 > middle.0.max(right.0) {
            left
        } else if middle.0 > right.0 {
            middle
        } else {
            right
        };
        let open = left.1.min(middle.1).min(right.1).min(PEAK.1);
        let shore = 0.25 * (1.0 + 4.0 * lowland) * (view.water(0.0) - lowland).abs();
        let polar = (up.dot(fix.body.pole()).abs() - 0.6).max(0.0);
        (
            open - (peak.0 - PEAK.0).abs() - shore - polar - 4.0 * (view.height() - height).abs(),
            view,
        )
    });
    Some(best(views)?.ship(pitch))
}

/// A few metres over a gentle sea bed at the depth where coral grows, on the side that faces `sun`.
pub(super) fn reef(fix: &Fix, sun: DVec3) -> Option<Ship> {
    /// Metres.
    const DEPTH: f64 = 16.0;
    const CLEARANCE: f64 = 5.2;
    const SUN_HEIGHT: f64 = 0.85;
    let (body, mut dice) = (fix.body, Dice::loose(0));
    let views = (0..2 * TRIES).filter_map(|_| {
        let up = at_sun_height(sun, dice.range(SUN_HEIGHT - 0.1..SUN_HEIGHT + 0.1), &mut dice);
        let ahead = up.cross(sun).normalize();
        let depth = |metres: f64| body.radius - ground(fix, up + ahead * (metres / body.radius));
        if (depth(0.0) - DEPTH).abs() > CLEARANCE {
            return None;
        }
        let unevenness: f64 =
            [0.0, 12.0, 25.0, 45.0].map(|metres| (depth(metres) - DEPTH).abs()).iter().sum();
        // Coral is thickest where the ground's grain is high.
        let spot = |metres: f64| {
            (body.rotation(0.0).inverse() * (up + ahead * (metres / body.radius)))
                .normalize()
                .as_vec3a()
        };
        let terrain = body.terrain.as_ref()?;
        let coral: f32 = [9.0, 13.0, 18.0, 24.0]
            .map(|metres| terrain.ground_under(spot(metres)).grain.min(0.1))
            .iter()
            .sum();
        Some((
            12.0 * f64::from(coral) - unevenness,
            View { fix, up, ahead, radius: body.radius - depth(0.0) + CLEARANCE },
        ))
    });
    Some(best(views)?.ship(-0.14))
}

/// Level, over where the ship lies, and facing the way that it did.
pub(super) fn over_the_wreck(flight: &Flight, fix: &Fix) -> Ship {
    /// In radii.
    const HEIGHT: f64 = 0.03;
    let outward = flight.ship.position - fix.position;
    let up = outward.normalize();
    let position =
        fix.position + up * (outward.length().max(fix.body.radius) + HEIGHT * fix.body.radius);
    let ahead =
        flight.ship.nose().reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
    Ship::new(position, fix.ground_velocity(position), facing(ahead, up))
}

/// A random spot on the sphere from which the sun's height has this sine.
fn at_sun_height(sun: DVec3, sine: f64, dice: &mut Dice) -> DVec3 {
    sun * sine
        + dice.direction().reject_from_normalized(sun).normalize() * (1.0 - sine * sine).sqrt()
}

/// Metres from the centre to the ground in a direction of the sector's axes, at time zero.
fn ground(fix: &Fix, direction: DVec3) -> f64 {
    fix.body.ground_radius(fix.body.rotation(0.0).inverse() * direction.normalize())
}

/// A level look along `ahead`, from `radius` metres along `up`.
struct View<'a> {
    fix: &'a Fix<'a>,
    up: DVec3,
    ahead: DVec3,
    radius: f64,
}

impl<'a> View<'a> {
    /// Radii along the ground at which it is sampled.
    const RANGES: [f64; LANES] = [
        0.008, 0.015, 0.025, 0.035, 0.05, 0.065, 0.08, 0.095, 0.11, 0.13, 0.15, 0.17, 0.2, 0.23,
        0.26, 0.3,
    ];

    /// A view from `height` radii over the ground or the sea.
    fn new(fix: &'a Fix<'a>, up: DVec3, ahead: DVec3, height: f64) -> Self {
        let mut view = Self { fix, up, ahead, radius: 0.0 };
        view.radius = view.surface(ground(fix, up)) + height * fix.body.radius;
        view
    }

    /// Metres from the centre to whichever is higher, this ground or the sea.
    fn surface(&self, ground: f64) -> f64 {
        if self.fix.body.kind.has_sea() { ground.max(self.fix.body.radius) } else { ground }
    }

    /// Over sea level, in radii.
    fn height(&self) -> f64 {
        (self.radius / self.fix.body.radius - 1.0).abs()
    }

    /// Along a bearing to the left: each sample's range, its direction, and the radius of its ground.
    fn profile(&self, bearing: f64) -> impl Iterator<Item = (f64, DVec3, f64)> {
        let heading = DQuat::from_axis_angle(self.up, bearing) * self.ahead;
        let (body, spots) =
            (self.fix.body, Self::RANGES.map(|range| (self.up + heading * range).normalize()));
        let to_local = body.rotation(0.0).inverse();
        let radii = body.ground_radii(spots.map(|spot| to_local * spot));
        (0..LANES).map(move |sample| (Self::RANGES[sample], spots[sample], radii[sample]))
    }

    /// The sine of the skyline's height at a bearing, and its range.
    fn skyline(&self, bearing: f64) -> (f64, f64) {
        let rise = |spot: DVec3, ground| {
            (spot * self.surface(ground) - self.up * self.radius).normalize().dot(self.up)
        };
        let rises = self.profile(bearing).map(|(range, spot, ground)| (rise(spot, ground), range));
        rises.fold((-1.0, 0.0), |highest, next| if next.0 > highest.0 { next } else { highest })
    }

    /// The share of the way along a bearing that is sea, or whatever fills the low ground, before a shore.
    fn water(&self, bearing: f64) -> f64 {
        self.profile(bearing)
            .take_while(|&(.., ground)| ground < self.fix.body.radius + 0.5)
            .count() as f64
            / LANES as f64
    }

    /// The ship, with its nose raised by this tangent.
    fn ship(&self, pitch: f64) -> Ship {
        let position = self.fix.position + self.up * self.radius;
        Ship::new(
            position,
            self.fix.ground_velocity(position),
            facing(self.ahead + self.up * pitch, self.up),
        )
    }
}
