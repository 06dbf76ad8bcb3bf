//! Framing the view of a wonder.

use glam::DVec3;

use super::{ground, space};
use crate::flight::{Ship, Surroundings, facing};
use crate::universe::{Fix, Locale, Wonder};

/// A ship at time zero in sight of the wonder of the locale's own sector. A glowing reef is seen at
/// a spot where it will be `night` so many seconds later.
pub(in crate::game) fn vantage(locale: &Locale, night: f64) -> Option<Ship> {
    let site = locale.site(locale.sector())?;
    match site.system.wonder? {
        Wonder::TwinSuns(twin) => Some(between_suns(&site.hub(), twin)),
        Wonder::LoneWorld(_) => Some(space::high_orbit(locale, &site.hub(), 0.0).1),
        Wonder::GlowingReef(world) => {
            let (fix, later) = (locale.fix(world, 0.0)?, locale.fix(world, night)?);
            let turn_back = fix.body.rotation(0.0) * fix.body.rotation(night).inverse();
            ground::reef(&fix, turn_back * (later.position - site.centre).normalize())
        }
        Wonder::Adrift(_) | Wonder::Standing(..) => {
            let landmark = locale.landmark(locale.sector(), 0.0)?;
            let eye = landmark.vantage();
            let attitude = facing(landmark.middle() - eye, landmark.axes * DVec3::Y);
            Some(Ship::new(eye, Surroundings::at(locale, eye, 0.0).rest_velocity, attitude))
        }
    }
}

/// So far from the nearer star that both are discs, with the further one beside it.
fn between_suns(star: &Fix, twin: DVec3) -> Ship {
    /// In the nearer star's radii; and the tangent of the angle between the two.
    const DISTANCE: f64 = 9.0;
    const APART: f64 = 0.5;
    let way = twin.normalize();
    let aside = way.cross(star.body.pole()).normalize_or(way.any_orthonormal_vector());
    let outward = (aside * APART - way).normalize();
    let up = aside.cross(way);
    space::circling(
        star,
        outward * DISTANCE * star.body.radius,
        up,
        facing(way - outward, up + aside * 0.3),
    )
}
