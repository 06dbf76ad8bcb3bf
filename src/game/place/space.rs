//! Framing the views from space. Each leaves the ship in an orbit, or at rest, where it is safe.

use std::sync::Arc;

use glam::{DQuat, DVec3, I64Vec3};

use super::{SEARCH_RADIUS, best, sunward};
use crate::flight::{Ship, facing};
use crate::lanes::LANES;
use crate::universe::{Belt, BeltFix, Fix, Kind, Locale, Mineral, SECTOR_SIZE, Sector, Universe};

/// The merit of an orbit whose nose is on land, with about as much land in view as is typical.
pub(super) const FINE_VIEW: f64 = 0.22;

/// In sight of the sector's star or starless world; in its middle if it has neither.
pub(super) fn in_sector(locale: &Locale) -> Ship {
    let middle = DVec3::splat(SECTOR_SIZE / 2.0);
    match locale.site(locale.sector()).map(|site| site.hub()) {
        Some(star) if star.body.kind == Kind::Star => facing_star(&star, middle - star.position),
        Some(world) => high_orbit(locale, &world, 0.0).1,
        None => Ship::new(middle, DVec3::ZERO, DQuat::IDENTITY),
    }
}

/// In orbit inside the first planet, on this `side` of the star.
pub(super) fn facing_star(star: &Fix, side: DVec3) -> Ship {
    const DISTANCE: f64 = 7.0;
    let up = side.normalize_or(DVec3::X);
    let ahead = star.body.pole().cross(up).normalize_or(up.any_orthonormal_vector());
    circling(
        star,
        up * DISTANCE * star.body.radius,
        ahead,
        facing(ahead * 0.2 - up, star.body.pole()),
    )
}

/// In the plane of the body's own orbit, heading into the morning, with the nose just over the limb.
pub(super) fn low_orbit(locale: &Locale, fix: &Fix) -> Ship {
    /// Radians: from noon, and below the horizontal.
    const MORNING: f64 = 1.1;
    const PITCH: f64 = 0.66;
    let axis = fix.body.orbital_axis();
    let noon = sunward(locale, fix)
        .reject_from_normalized(axis)
        .normalize_or(axis.any_orthonormal_vector());
    let up = DQuat::from_axis_angle(axis, -MORNING) * noon;
    let ahead = axis.cross(up);
    circling(
        fix,
        up * fix.body.low_orbit(),
        ahead,
        facing(ahead * libm::cos(PITCH) - up * libm::sin(PITCH), up),
    )
}

/// A gibbous world with its lit limb across the view, and the nose on the best of its land.
/// It comes with its merit.
pub(super) fn high_orbit(locale: &Locale, fix: &Fix, time: f64) -> (f64, Ship) {
    /// Radii from the centre; radians from noon; and the tangents by which the nose is off centre.
    const DISTANCE: f64 = 1.95;
    const MORNING: f64 = 1.0;
    const AIM_AHEAD: f64 = 0.2;
    const AIM_ASIDE: f64 = 0.2;
    /// Radii from the coast that the nose should be, so that a first descent ends on dry land.
    const INLAND: f64 = 0.09;
    // A world with no star is lit by the galaxy, from along Y.
    let (body, sun) =
        (fix.body, if fix.body.orbit.is_some() { sunward(locale, fix) } else { DVec3::Y });
    let to_local = body.rotation(time).inverse();
    let land_share = |spots: &[DVec3]| {
        let on_land = |spots: &[DVec3]| {
            let radii = body.ground_radii(std::array::from_fn(|lane| {
                to_local * spots[lane % spots.len()].normalize()
            }));
            radii[..spots.len()].iter().filter(|&&radius| radius > body.radius).count()
        };
        spots.chunks(LANES).map(on_land).sum::<usize>() as f64 / spots.len() as f64
    };
    let typical_land = if body.kind == Kind::Ocean { 0.3 } else { 0.68 };
    let steadiest =
        body.orbital_axis().reject_from_normalized(sun).normalize_or(sun.any_orthonormal_vector());

    let views = (-8..=8).map(|step| {
        let axis = DQuat::from_axis_angle(sun, f64::from(step) * 0.08) * steadiest;
        let up = DQuat::from_axis_angle(axis, -MORNING) * sun;
        let ahead = axis.cross(up);
        let aim = ahead * AIM_AHEAD + axis * AIM_ASIDE;
        let around = (0..25)
            .map(|n| up + ahead * f64::from(n % 5 - 1) * 0.22 + axis * f64::from(n / 5 - 2) * 0.22);
        let land = land_share(&around.collect::<Vec<_>>());
        let beside_aim =
            [INLAND, -INLAND].map(|step| DVec3::AXES.map(|axis| up + aim + axis * step));
        let is_inland = land_share(beside_aim.as_flattened()) == 1.0;
        let attitude = facing(aim - up, axis + ahead * 0.35);
        (
            0.3 * f64::from(is_inland) - (land - typical_land).abs(),
            circling(fix, up * DISTANCE * body.radius, ahead, attitude),
        )
    });
    best(views.map(|view| (view.0, view))).expect("there are views to choose from")
}

/// Above the lit face of the rings, with the planet's shadow lying across them.
pub(super) fn over_rings(locale: &Locale, fix: &Fix) -> Option<Ship> {
    /// Radians round from the sun; the tangent of the height over the rings; and that of the lean.
    const PHASE: f64 = 0.95;
    const ELEVATION: f64 = 0.36;
    const LEAN: f64 = 0.45;
    /// In outer radii of the rings. Any nearer would crop them, and any further is a moon's.
    const DISTANCE: f64 = 1.6;
    let sun = sunward(locale, fix);
    let sun_height = sun.dot(fix.body.pole());
    let north = fix.body.pole() * sun_height.signum();
    let side =
        DQuat::from_axis_angle(north, -PHASE) * sun.reject_from_normalized(north).normalize();
    let up = (side + north * ELEVATION).normalize();
    let ahead = north.cross(up).normalize();
    let ship = circling(
        fix,
        up * DISTANCE * fix.body.rings?.outer,
        ahead,
        facing(-up, north + ahead * LEAN),
    );
    (sun_height.abs() > 0.12).then_some(ship)
}

/// At rest among the asteroids on the part of the belt `near` a point, with several in full view.
pub(super) fn among_asteroids(fix: &BeltFix, near: DVec3) -> Option<Ship> {
    /// Metres of empty space that the ship needs around it.
    const ROOM: f64 = 30.0;
    /// The size of the asteroid in the foreground, and where it lies from the ship, in its radii.
    const HERO_SIZE: usize = 3;
    const HERO_PLACE: DVec3 = DVec3::new(0.9, -0.45, -3.0);
    let belt = fix.belt;
    let outward = fix.localise(near).with_y(0.0).normalize_or(DVec3::X);
    let ahead = (outward * 0.7 + outward.cross(DVec3::Y)).normalize();
    let (middle, up) = (outward * belt.radius, (DVec3::Y + outward * 0.3).normalize());
    let attitude = facing(ahead, up);
    let heroes = Sector::ORIGIN.cube(3).filter_map(|step| {
        belt.asteroid(HERO_SIZE, Belt::cell_of(HERO_SIZE, middle) + step.0.as_ivec3())
    });
    let views = heroes.filter_map(|hero| {
        let eye = hero.centre - attitude * HERO_PLACE * f64::from(hero.radius);
        let mut by_mineral = [0.0_f64; 3];
        for size in 0..Belt::SIZES {
            for step in Sector::ORIGIN.cube(1) {
                let Some(rock) = belt.asteroid(size, Belt::cell_of(size, eye) + step.0.as_ivec3())
                else {
                    continue;
                };
                let (way, radius) = (rock.centre - eye, f64::from(rock.radius));
                if way.length() < 2.5 * radius + ROOM {
                    return None;
                }
                let shown =
                    if way.angle_between(ahead) < 0.55 { radius / way.length() } else { 0.0 };
                by_mineral[rock.mineral as usize] = by_mineral[rock.mineral as usize].max(shown);
            }
        }
        Some((
            by_mineral.map(f64::sqrt).iter().sum::<f64>() + by_mineral[Mineral::Metallic as usize],
            eye,
        ))
    });
    let position = fix.centre + fix.rotation * best(views)?;
    Some(Ship::new(position, fix.velocity_at(position), fix.rotation * attitude))
}

/// Well inside the nearest void, looking back at the stars on its shore.
pub(super) fn void(universe: &Arc<Universe>) -> Option<(Locale, Ship)> {
    const STRIDE: i64 = 3;
    let is_deep = |sector: &Sector| {
        sector.cube(2).all(|near| universe.is_void(near))
            && sector.cube(1).all(|near| universe.system(near).bodies.is_empty())
    };
    let sector =
        Sector::ORIGIN.outward(SEARCH_RADIUS).map(|step| Sector(step.0 * STRIDE)).find(is_deep)?;
    let stars = sector.cube(5).filter(|&near| universe.star(near).is_some());
    let shore: I64Vec3 = stars.map(|star| star.0 - sector.0).sum();
    let attitude = facing(shore.as_dvec3().normalize_or(DVec3::X), DVec3::Y);
    Some((
        Locale::new(Arc::clone(universe), sector),
        Ship::new(DVec3::splat(SECTOR_SIZE / 2.0), DVec3::ZERO, attitude),
    ))
}

/// A ship in a circular orbit, `outward` from the body's centre and moving along `ahead`.
pub(super) fn circling(fix: &Fix, outward: DVec3, ahead: DVec3, attitude: DQuat) -> Ship {
    let speed = (fix.body.mu / outward.length()).sqrt();
    Ship::new(fix.position + outward, fix.velocity + ahead * speed, attitude)
}
