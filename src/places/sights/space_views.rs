//! Chooses starting views in space. Each leaves the ship safe, in an orbit or at rest.

use std::sync::Arc;

use glam::{DQuat, DVec3, I64Vec3};

use super::viewing::{SEARCH_RADIUS, best, sunward};
use crate::flight::{HOLDING_POINT_M, Ship, facing};
use crate::math::simd::LANES;
use crate::universe::{
    Belt, BeltState, BodyKind, BodyState, Composition, Mineral, Neighbourhood, Port, SECTOR_SIZE,
    Sector, Universe,
};

/// A high orbit scores more than this if its nose points at land and a typical share of land is in view.
pub(super) const GOOD_ORBIT_SCORE: f64 = 0.22;

pub(in crate::places) struct ScoredView {
    pub(super) score: f64,
    pub(in crate::places) ship: Ship,
}

/// A view of the sector's star or starless world. Any other sector puts the ship in its middle.
pub(in crate::places) fn in_sector(neighbourhood: &Neighbourhood) -> Ship {
    let middle = DVec3::splat(SECTOR_SIZE / 2.0);
    match neighbourhood.system_in(neighbourhood.sector()).map(|placed| placed.primary()) {
        Some(star) if star.body.kind == BodyKind::Star => {
            facing_star(&star, middle - star.position)
        }
        Some(world) if !world.body.kind.is_remnant() => high_orbit(neighbourhood, &world, 0.0).ship,
        _ => Ship::new(middle, DVec3::ZERO, DQuat::IDENTITY),
    }
}

/// An orbit of a star, inside its first planet's, that starts on this `side` of it.
pub(in crate::places) fn facing_star(star: &BodyState, side: DVec3) -> Ship {
    /// Measured from the centre, in the star's radii.
    const DISTANCE: f64 = 7.0;
    const REMNANT_DISTANCE: f64 = 13.0;
    let distance = if star.body.kind.is_remnant() { REMNANT_DISTANCE } else { DISTANCE };
    let up = side.normalize_or(DVec3::X);
    let ahead = star.body.pole().cross(up).normalize_or(up.any_orthonormal_vector());
    in_circular_orbit(
        star,
        up * distance * star.body.radius,
        ahead,
        facing(ahead * 0.2 - up, star.body.pole()),
    )
}

/// An orbit that starts with this view of a body, from so many of its radii.
pub(super) fn composed(
    composition: Composition,
    home: &Neighbourhood,
    state: &BodyState,
    radii: f64,
    time: f64,
) -> Option<Ship> {
    let view = composition.of(home, state, radii, time)?;
    let ahead = state.body.orbital_axis().cross(view.side).try_normalize()?;
    Some(in_circular_orbit(
        state,
        view.side * radii * state.body.radius,
        ahead,
        facing(view.aim - view.side, view.up),
    ))
}

/// A low orbit in the plane of the body's own, heading into the morning, with the nose just over the limb.
pub(in crate::places) fn low_orbit(neighbourhood: &Neighbourhood, state: &BodyState) -> Ship {
    /// Radians round the orbit before noon.
    const MORNING: f64 = 1.1;
    /// Radians of the nose below the horizontal.
    const PITCH: f64 = 0.66;
    let axis = state.body.orbital_axis();
    let noon = sunward(neighbourhood, state)
        .reject_from_normalized(axis)
        .normalize_or(axis.any_orthonormal_vector());
    let up = DQuat::from_axis_angle(axis, -MORNING) * noon;
    let ahead = axis.cross(up);
    in_circular_orbit(
        state,
        up * state.body.low_orbit(),
        ahead,
        facing(ahead * libm::cos(PITCH) - up * libm::sin(PITCH), up),
    )
}

/// A view of a gibbous world with its lit limb across the picture, and the nose pointing at land.
pub(in crate::places) fn high_orbit(
    neighbourhood: &Neighbourhood,
    state: &BodyState,
    time: f64,
) -> ScoredView {
    /// Measured from the centre, in the world's radii.
    const DISTANCE: f64 = 1.95;
    /// Radians round the orbit before noon.
    const MORNING: f64 = 1.0;
    /// The tangents of the angles by which the nose misses the world's centre.
    const AIM_AHEAD: f64 = 0.2;
    const AIM_ASIDE: f64 = 0.2;
    /// The nose should point this many radii from any coast, so that a first descent ends on dry land.
    const INLAND: f64 = 0.09;
    const INLAND_REWARD: f64 = 0.3;
    /// Radians between the planes of the orbits that are tried.
    const TILT_STEP: f64 = 0.08;
    /// The land in view is sampled on a grid of five by five, with this spacing in radii.
    const GRID_STEP: f64 = 0.22;
    // A world with no star is lit by the galaxy, from along Y.
    let (body, sun) = (
        state.body,
        if state.body.orbit.is_some() { sunward(neighbourhood, state) } else { DVec3::Y },
    );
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
    let typical_land = if body.kind == BodyKind::Ocean { 0.3 } else { 0.68 };
    let most_stable_axis =
        body.orbital_axis().reject_from_normalized(sun).normalize_or(sun.any_orthonormal_vector());

    let views = (-8..=8).map(|step| {
        let axis = DQuat::from_axis_angle(sun, f64::from(step) * TILT_STEP) * most_stable_axis;
        let up = DQuat::from_axis_angle(axis, -MORNING) * sun;
        let ahead = axis.cross(up);
        let aim = ahead * AIM_AHEAD + axis * AIM_ASIDE;
        let around = (0..25).map(|n| {
            up + ahead * f64::from(n % 5 - 1) * GRID_STEP + axis * f64::from(n / 5 - 2) * GRID_STEP
        });
        let land = land_share(&around.collect::<Vec<_>>());
        let beside_aim =
            [INLAND, -INLAND].map(|step| DVec3::AXES.map(|axis| up + aim + axis * step));
        let is_inland = land_share(beside_aim.as_flattened()) == 1.0;
        let attitude = facing(aim - up, axis + ahead * 0.35);
        ScoredView {
            score: INLAND_REWARD * f64::from(is_inland) - (land - typical_land).abs(),
            ship: in_circular_orbit(state, up * DISTANCE * body.radius, ahead, attitude),
        }
    });
    best(views.map(|view| (view.score, view))).expect("there are views to choose from")
}

/// A view from above the lit face of the rings, with the planet's shadow lying across them.
pub(in crate::places) fn over_rings(
    neighbourhood: &Neighbourhood,
    state: &BodyState,
) -> Option<Ship> {
    /// Radians round the planet from the sun.
    const PHASE: f64 = 0.95;
    /// The tangent of the ship's elevation over the rings.
    const ELEVATION: f64 = 0.36;
    /// The rings are too dim if the sine of the sun's elevation over them is less than this.
    const MIN_SUN_HEIGHT: f64 = 0.12;
    /// The tangent of the ship's roll.
    const LEAN: f64 = 0.45;
    /// In multiples of the rings' outer radius. Any nearer would crop them, and moons orbit further out.
    const DISTANCE: f64 = 1.6;
    let sun = sunward(neighbourhood, state);
    let sun_height = sun.dot(state.body.pole());
    let north = state.body.pole() * sun_height.signum();
    let side =
        DQuat::from_axis_angle(north, -PHASE) * sun.reject_from_normalized(north).normalize();
    let up = (side + north * ELEVATION).normalize();
    let ahead = north.cross(up).normalize();
    let ship = in_circular_orbit(
        state,
        up * DISTANCE * state.body.rings?.outer,
        ahead,
        facing(-up, north + ahead * LEAN),
    );
    (sun_height.abs() > MIN_SUN_HEIGHT).then_some(ship)
}

/// A ship at rest among the asteroids on the part of the belt `near` a point, with several in full view.
pub(in crate::places) fn among_asteroids(state: &BeltState, near: DVec3) -> Option<Ship> {
    /// Metres of empty space that the ship needs around it.
    const ROOM: f64 = 30.0;
    /// The size class of the asteroid in the foreground.
    const FOREGROUND_SIZE: usize = 3;
    /// Asteroids count as in view within this many radians of the nose.
    const IN_VIEW: f64 = 0.55;
    /// Where the foreground asteroid lies, in the ship's axes and in multiples of its own radius.
    const FOREGROUND_OFFSET: DVec3 = DVec3::new(0.9, -0.45, -3.0);
    let belt = state.belt;
    let outward = state.to_local(near).with_y(0.0).normalize_or(DVec3::X);
    let ahead = (outward * 0.7 + outward.cross(DVec3::Y)).normalize();
    let (middle, up) = (outward * belt.radius, (DVec3::Y + outward * 0.3).normalize());
    let attitude = facing(ahead, up);
    let candidates = belt.asteroids_around(FOREGROUND_SIZE, middle, 3);
    let views = candidates.filter_map(|foreground| {
        let eye = foreground.centre - attitude * FOREGROUND_OFFSET * f64::from(foreground.radius);
        let mut by_mineral = [0.0_f64; 3];
        for size in 0..Belt::SIZES {
            for rock in belt.asteroids_around(size, eye, 1) {
                let (offset, radius) = (rock.centre - eye, f64::from(rock.radius));
                if offset.length() < 2.5 * radius + ROOM {
                    return None;
                }
                let shown = if offset.angle_between(ahead) < IN_VIEW {
                    radius / offset.length()
                } else {
                    0.0
                };
                by_mineral[rock.mineral as usize] = by_mineral[rock.mineral as usize].max(shown);
            }
        }
        // The best view shows every mineral, and metal most of all.
        Some((
            by_mineral.map(f64::sqrt).iter().sum::<f64>() + by_mineral[Mineral::Metallic as usize],
            eye,
        ))
    });
    let position = state.centre + state.rotation * best(views)?;
    Some(Ship::new(position, state.velocity_at(position), state.rotation * attitude))
}

/// A ship that keeps pace with a station, in front of its port and facing it.
pub(in crate::places) fn off_port(port: &Port) -> Ship {
    let position = port.berth + port.axes * HOLDING_POINT_M;
    Ship::new(
        position,
        port.velocity_at(position),
        facing(port.berth - position, port.axes * DVec3::Y),
    )
}

/// A view from well inside the nearest void, towards the stars at its edge.
pub(in crate::places) fn void(universe: &Arc<Universe>) -> Option<(Neighbourhood, Ship)> {
    /// Voids are large, so only one sector in this many is tried along each axis.
    const STRIDE: i64 = 3;
    let is_deep = |sector: &Sector| {
        sector.cube(2).all(|near| universe.is_void(near))
            && sector.cube(1).all(|near| universe.system(near).ordinary_bodies().is_empty())
    };
    let sector =
        Sector::ORIGIN.outward(SEARCH_RADIUS).map(|step| Sector(step.0 * STRIDE)).find(is_deep)?;
    let stars = sector.cube(5).filter(|&near| universe.star(near).is_some());
    let towards_stars: I64Vec3 = stars.map(|star| star.0 - sector.0).sum();
    let attitude = facing(towards_stars.as_dvec3().normalize_or(DVec3::X), DVec3::Y);
    Some((
        Neighbourhood::new(Arc::clone(universe), sector),
        Ship::new(DVec3::splat(SECTOR_SIZE / 2.0), DVec3::ZERO, attitude),
    ))
}

/// A ship in a circular orbit, `outward` from the body's centre and moving along `ahead`.
pub(super) fn in_circular_orbit(
    state: &BodyState,
    outward: DVec3,
    ahead: DVec3,
    attitude: DQuat,
) -> Ship {
    let speed = (state.body.mu / outward.length()).sqrt();
    Ship::new(state.position + outward, state.velocity + ahead * speed, attitude)
}
