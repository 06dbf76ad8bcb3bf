//! The meshes and materials of each kind of landmark.
//!
//! Each is about one unit high, with its foot at the origin and its front along Z. Each has a part
//! that glows, so that it can be found at night. The numbers here are the coordinates of the
//! models.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{IVec3, Mat3A, Vec3A};

use super::LandmarkPart;
use crate::raster::{Mesh, Rgb, rgb};
use crate::scene::material::Material;
use crate::universe::{CellHash, WonderKind};

pub(super) fn parts(kind: WonderKind) -> Vec<LandmarkPart> {
    let mut hash = CellHash::new(0, IVec3::ZERO);
    match kind {
        WonderKind::Monolith => monolith(),
        WonderKind::Arch => arch(&mut hash),
        WonderKind::GreatTree => great_tree(&mut hash),
        WonderKind::Derelict => derelict(&mut hash),
        WonderKind::TwinSuns | WonderKind::LoneWorld | WonderKind::GlowingReef => Vec::new(),
    }
}

/// A black slab with sides in the ratio 1:4:9 and a lit sign, in a ring of small slabs.
fn monolith() -> Vec<LandmarkPart> {
    const SLAB_HALF_SIZE: Vec3A = Vec3A::new(2.0 / 9.0, 0.6, 0.5 / 9.0);
    const SIGN: Rgb = rgb(0x70f0ff);
    let ring = || (0..10).map(|n| Mat3A::from_rotation_y((n as f32 + 0.5) * TAU / 10.0));
    let around = |mesh: Mesh| ring().map(move |turn| mesh.warped(|point| turn * point));
    let stones = around(block(Vec3A::new(0.0, 0.0, 0.55), SLAB_HALF_SIZE * 0.17));
    let lamps = around(sphere(Vec3A::new(0.0, 0.14, 0.55), 0.014));
    let sign = [SLAB_HALF_SIZE.z, -SLAB_HALF_SIZE.z].map(|face| {
        let halo = swept_tube(16, |t| (Vec3A::new(0.0, 0.76, face) + circle(t * TAU) * 0.1, 0.011));
        joined([halo, block(Vec3A::new(0.0, 0.38, face), Vec3A::new(0.009, 0.24, 0.004))])
    });
    vec![
        part(joined(stones.chain([block(Vec3A::Y * 0.4, SLAB_HALF_SIZE)])), Material::Obsidian),
        part(joined(lamps.chain(sign)), Material::Lamp(SIGN)),
    ]
}

/// A span of red rock, with a smaller span behind it and amber crystals under it.
fn arch(hash: &mut CellHash) -> Vec<LandmarkPart> {
    const SANDSTONE: Material =
        Material::Mottled { base: rgb(0xd8602c), spots: rgb(0xf8b070), scale: 5.0 };
    const AMBER: Rgb = rgb(0xffc060);
    let mut span = |foot: Vec3A, size: f32| {
        let rock = swept_tube(14, |t| {
            let way = circle(t * PI);
            let lean = 0.12 * way.y * way.y;
            let point = Vec3A::new(0.5 * way.x - lean, 1.05 * way.y - 0.2, 0.1 * way.x);
            (foot + point * size, size * (0.2 - 0.14 * way.y + 0.03 * way.x))
        });
        let roughened: Vec<Vec3A> =
            rock.points.iter().map(|&point| point + hash.offset() * (0.02 * size)).collect();
        Mesh::flat(roughened, rock.faces)
    };
    let spans = [span(Vec3A::ZERO, 1.0), span(Vec3A::new(0.25, 0.0, -0.9), 0.6)];
    let crystals = (0..9).map(|_| {
        let foot = hash.offset() * Vec3A::new(0.2, 0.0, 0.2) - Vec3A::Y * 0.05;
        let tip = foot + hash.offset() * 0.04 + Vec3A::Y * hash.range(0.1..0.2);
        Mesh::tube(4, &[(foot, 0.025), (tip, 0.0)])
    });
    vec![part(joined(spans), SANDSTONE), part(joined(crystals), Material::Lamp(AMBER))]
}

/// A tree in blossom, hung with lanterns.
fn great_tree(hash: &mut CellHash) -> Vec<LandmarkPart> {
    const BARK: Material =
        Material::Mottled { base: rgb(0x805838), spots: rgb(0xb08860), scale: 9.0 };
    const BLOSSOM: Material =
        Material::Mottled { base: rgb(0xf070a8), spots: rgb(0xffd8e8), scale: 9.0 };
    const LANTERN: Rgb = rgb(0xffe890);
    const BOUGHS: u8 = 9;
    let trunk = swept_tube(8, |t| {
        let flare = (1.0 - t).powi(4);
        (Vec3A::new(0.04 * (5.0 * t).sin(), 0.95 * t - 0.15, 0.0), 0.07 - 0.04 * t + 0.16 * flare)
    });
    let (mut wood, mut crown, mut lanterns) = (vec![trunk], Vec::new(), Vec::new());
    for bough in 0..=BOUGHS {
        // Each bough is turned a golden angle from the last, and is higher and shorter.
        let (outward, rise) = (
            Mat3A::from_rotation_y(2.4 * f32::from(bough)).x_axis,
            f32::from(bough) / f32::from(BOUGHS),
        );
        let fork = Vec3A::Y * (0.25 + 0.3 * rise);
        let tip = outward * 0.5 * (1.0 - rise * rise).sqrt() + Vec3A::Y * (0.58 + 0.32 * rise);
        wood.push(swept_tube(4, |t| {
            (fork.lerp(tip, t) + Vec3A::Y * 0.15 * t * (1.0 - t), 0.035 - 0.022 * t)
        }));
        for _ in 0..3 {
            let (centre, size) =
                (tip + hash.offset() * Vec3A::new(0.12, 0.04, 0.12), hash.range(0.1..0.16));
            crown.push(
                Mesh::icosphere(1)
                    .warped(|point| centre + point * Vec3A::new(1.0, 0.6, 1.0) * size),
            );
            lanterns.push(sphere(centre - Vec3A::Y * hash.range(0.11..0.22), 0.012));
        }
    }
    vec![
        part(joined(wood).smoothed(), BARK),
        part(joined(crown).smoothed(), BLOSSOM),
        part(joined(lanterns), Material::Lamp(LANTERN)),
    ]
}

/// A long ship with a broken wheel, whose beacons and a few windows still burn. It is built along
/// Z.
fn derelict(hash: &mut CellHash) -> Vec<LandmarkPart> {
    const WHEEL_RADIUS: f32 = 0.36;
    const BEACON: Rgb = rgb(0xff5040);
    const WINDOW: Rgb = rgb(0x90f0ff);
    /// Distances along the keel, and the hull's radius at each: from the engine's bell to the bow.
    const HULL_PROFILE: [(f32, f32); 10] = [
        (-0.7, 0.0),
        (-0.8, 0.13),
        (-0.66, 0.06),
        (-0.62, 0.13),
        (-0.38, 0.13),
        (-0.33, 0.04),
        (0.22, 0.04),
        (0.28, 0.11),
        (0.5, 0.1),
        (0.68, 0.0),
    ];
    let mut hull =
        vec![Mesh::tube(8, &HULL_PROFILE.map(|(along, radius)| (Vec3A::Z * along, radius)))];
    let rim = |t: f32| circle(1.2 + t * 0.78 * TAU) * WHEEL_RADIUS + Vec3A::Z * 0.12 * t.powi(6);
    hull.push(swept_tube(20, |t| (rim(t), 0.045)));
    hull.extend([0.1, 0.42, 0.74].map(|t| Mesh::tube(4, &[(Vec3A::ZERO, 0.02), (rim(t), 0.02)])));
    hull.extend(
        [-0.24, 0.24].map(|up| block(Vec3A::new(0.0, up, -0.5), Vec3A::new(0.006, 0.13, 0.08))),
    );
    hull.extend((0..7).map(|_| {
        let shard = circle(0.5) * WHEEL_RADIUS * 1.2 + hash.offset() * 0.16;
        Mesh::tube(3, &[(shard, 0.02), (shard + hash.offset() * 0.07, 0.004)])
    }));
    let beacons = [rim(0.0), rim(1.0), Vec3A::Z * 0.68, Vec3A::new(0.0, 0.38, -0.5)]
        .map(|at| sphere(at, 0.022));
    let windows =
        [0.31, 0.37, 0.46].map(|along| block(Vec3A::Z * along, Vec3A::new(0.112, 0.012, 0.014)));

    let tilt = Mat3A::from_rotation_z(0.3) * Mat3A::from_rotation_y(-0.95);
    let tilted = |mesh: Mesh| mesh.warped(|point| tilt * point + Vec3A::Y * 0.45);
    vec![
        part(tilted(joined(hull)), Material::RustyMetal),
        part(tilted(joined(beacons)), Material::Lamp(BEACON)),
        part(tilted(joined(windows)), Material::Lamp(WINDOW)),
    ]
}

fn part(mesh: Mesh, material: Material) -> LandmarkPart {
    LandmarkPart { mesh: Arc::new(mesh), material }
}

fn joined(meshes: impl IntoIterator<Item = Mesh>) -> Mesh {
    meshes.into_iter().fold(Mesh::default(), |mut whole, mesh| {
        whole.append(&mesh);
        whole
    })
}

/// A tube with closed ends, along a path that gives a point and a radius for each `t` in `0..=1`.
fn swept_tube(steps: u8, path: impl Fn(f32) -> (Vec3A, f32)) -> Mesh {
    const SIDES: u16 = 7;
    let cap = |t: f32| (path(t).0, 0.0);
    let joints = (0..=steps).map(|step| path(f32::from(step) / f32::from(steps)));
    Mesh::tube(SIDES, &[cap(0.0)].into_iter().chain(joints).chain([cap(1.0)]).collect::<Vec<_>>())
}

/// A box, given its centre and half the lengths of its sides.
fn block(centre: Vec3A, half: Vec3A) -> Mesh {
    let profile = [(-1.0, 0.0), (-1.0, 1.0), (1.0, 1.0), (1.0, 0.0)];
    let prism = Mesh::tube(4, &profile.map(|(height, radius)| (Vec3A::Y * height, radius)));
    prism.warped(|point| centre + Vec3A::new(point.x + point.z, point.y, point.z - point.x) * half)
}

fn sphere(centre: Vec3A, radius: f32) -> Mesh {
    Mesh::icosphere(0).warped(|point| centre + point * radius)
}

/// A point on the unit circle in the XY plane.
fn circle(angle: f32) -> Vec3A {
    Vec3A::new(angle.cos(), angle.sin(), 0.0)
}
