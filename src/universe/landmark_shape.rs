//! The shape of each kind of landmark, from which both its meshes and its solids are made.
//!
//! Each is about one unit high, with its foot at the origin and its front along Z. Each has a part
//! that glows, so that it can be found at night. The numbers here are the coordinates of the
//! models.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{DQuat, DVec3, IVec3, Mat3A, Vec3A};

use super::pieces::{Parts, Piece, Substance, block, circle, solids_of, sphere, swept_tube};
use super::{CellHash, Landmark, Solid, WonderKind};

const SLAB_CENTRE: Vec3A = Vec3A::new(0.0, 0.4, 0.0);
const SLAB_HALF_SIZE: Vec3A = Vec3A::new(2.0 / 9.0, 0.6, 0.5 / 9.0);

pub(crate) fn landmark_pieces(kind: WonderKind) -> Parts {
    let mut hash = CellHash::new(0, IVec3::ZERO);
    match kind {
        WonderKind::Monolith => monolith(),
        WonderKind::Arch => arch(&mut hash),
        WonderKind::GreatTree => great_tree(&mut hash),
        WonderKind::Derelict => derelict(&mut hash),
        WonderKind::TwinSuns | WonderKind::LoneWorld | WonderKind::GlowingReef => Vec::new(),
    }
}

impl Landmark {
    /// No solid is further than this from the landmark's centre, in units of its size.
    pub(crate) const BOUND: f64 = 1.5;

    /// One corner of the monolith's flat top, in metres and its own axes. The others mirror it.
    pub(crate) fn corner_of_top(&self) -> Option<DVec3> {
        (self.kind == WonderKind::Monolith)
            .then(|| (SLAB_CENTRE + SLAB_HALF_SIZE).as_dvec3() * self.size)
    }

    /// In the landmark's own axes, and in units of its size.
    pub(crate) fn solids(&self) -> &'static [Solid] {
        static SOLIDS: LazyLock<Vec<Vec<Solid>>> = LazyLock::new(|| {
            let solids_of = |&kind: &WonderKind| solids_of(&landmark_pieces(kind));
            <WonderKind as strum::VariantArray>::VARIANTS.iter().map(solids_of).collect()
        });
        &SOLIDS[self.kind as usize]
    }
}

/// A black slab with sides in the ratio 1:4:9 and a lit sign, in a ring of small slabs.
fn monolith() -> Parts {
    const SIGN: u32 = 0x70f0ff;
    let ring = |piece: fn() -> Piece| {
        (0..10).map(move |n| {
            piece().placed(Mat3A::from_rotation_y((n as f32 + 0.5) * TAU / 10.0), Vec3A::ZERO)
        })
    };
    let stones = ring(|| block(Vec3A::new(0.0, 0.0, 0.55), SLAB_HALF_SIZE * 0.17));
    let lamps = ring(|| sphere(Vec3A::new(0.0, 0.14, 0.55), 0.014));
    let sign = [SLAB_HALF_SIZE.z, -SLAB_HALF_SIZE.z].into_iter().flat_map(|face| {
        let halo = swept_tube(16, |t| (Vec3A::new(0.0, 0.76, face) + circle(t * TAU) * 0.1, 0.011));
        [halo, block(Vec3A::new(0.0, 0.38, face), Vec3A::new(0.009, 0.24, 0.004))]
    });
    vec![
        (Substance::Obsidian, stones.chain([block(SLAB_CENTRE, SLAB_HALF_SIZE)]).collect()),
        (Substance::Lamp(SIGN), lamps.chain(sign).collect()),
    ]
}

/// A span of red rock, with a smaller span behind it and amber crystals under it.
fn arch(hash: &mut CellHash) -> Parts {
    const AMBER: u32 = 0xffc060;
    let span = |foot: Vec3A, size: f32| {
        swept_tube(14, |t| {
            let way = circle(t * PI);
            let lean = 0.12 * way.y * way.y;
            let point = Vec3A::new(0.5 * way.x - lean, 1.05 * way.y - 0.2, 0.1 * way.x);
            (foot + point * size, size * (0.2 - 0.14 * way.y + 0.03 * way.x))
        })
    };
    let crystals = (0..9).map(|_| {
        let foot = hash.offset() * Vec3A::new(0.2, 0.0, 0.2) - Vec3A::Y * 0.05;
        let tip = foot + hash.offset() * 0.04 + Vec3A::Y * hash.range(0.1..0.2);
        Piece::Tube { sides: 4, joints: vec![(foot, 0.025), (tip, 0.0)] }
    });
    vec![
        (
            Substance::Sandstone,
            vec![span(Vec3A::ZERO, 1.0), span(Vec3A::new(0.25, 0.0, -0.9), 0.6)],
        ),
        (Substance::Lamp(AMBER), crystals.collect()),
    ]
}

/// A tree in blossom, hung with lanterns.
fn great_tree(hash: &mut CellHash) -> Parts {
    const LANTERN: u32 = 0xffe890;
    const BOUGHS: u8 = 9;
    let trunk = swept_tube(8, |t| {
        let flare = (1.0 - t) * (1.0 - t) * (1.0 - t) * (1.0 - t);
        (
            Vec3A::new(0.04 * libm::sinf(5.0 * t), 0.95 * t - 0.15, 0.0),
            0.07 - 0.04 * t + 0.16 * flare,
        )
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
            crown.push(Piece::Ellipsoid { centre, radii: Vec3A::new(1.0, 0.6, 1.0) * size });
            lanterns.push(sphere(centre - Vec3A::Y * hash.range(0.11..0.22), 0.012));
        }
    }
    vec![(Substance::Bark, wood), (Substance::Blossom, crown), (Substance::Lamp(LANTERN), lanterns)]
}

const DERELICT_BOW: f32 = 0.68;
const DERELICT_KEEL_HEIGHT: f32 = 0.45;

fn derelict_tilt() -> DQuat {
    DQuat::from_rotation_z(0.3) * DQuat::from_rotation_y(-0.95)
}

/// The tip of the derelict's bow, and axes whose Z leads straight out from it.
pub(super) fn derelict_bow() -> (DVec3, DQuat) {
    let tip = derelict_tilt() * DVec3::Z * f64::from(DERELICT_BOW);
    (tip + DVec3::Y * f64::from(DERELICT_KEEL_HEIGHT), derelict_tilt())
}

/// A long ship with a broken wheel, whose beacons and a few windows still burn. It is built along
/// Z.
fn derelict(hash: &mut CellHash) -> Parts {
    const WHEEL_RADIUS: f32 = 0.36;
    const BEACON: u32 = 0xff5040;
    const WINDOW: u32 = 0x90f0ff;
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
        (DERELICT_BOW, 0.0),
    ];
    let mut hull = vec![Piece::Tube {
        sides: 8,
        joints: HULL_PROFILE.map(|(along, radius)| (Vec3A::Z * along, radius)).into(),
    }];
    let rim =
        |t: f32| circle(1.2 + t * 0.78 * TAU) * WHEEL_RADIUS + Vec3A::Z * 0.12 * libm::powf(t, 6.0);
    hull.push(swept_tube(20, |t| (rim(t), 0.045)));
    hull.extend(
        [0.1, 0.42, 0.74]
            .map(|t| Piece::Tube { sides: 4, joints: vec![(Vec3A::ZERO, 0.02), (rim(t), 0.02)] }),
    );
    hull.extend(
        [-0.24, 0.24].map(|up| block(Vec3A::new(0.0, up, -0.5), Vec3A::new(0.006, 0.13, 0.08))),
    );
    hull.extend((0..7).map(|_| {
        let shard = circle(0.5) * WHEEL_RADIUS * 1.2 + hash.offset() * 0.16;
        Piece::Tube { sides: 3, joints: vec![(shard, 0.02), (shard + hash.offset() * 0.07, 0.004)] }
    }));
    let beacons = [rim(0.0), rim(1.0), Vec3A::new(0.0, 0.38, -0.5)].map(|at| sphere(at, 0.022));
    let windows =
        [0.31, 0.37, 0.46].map(|along| block(Vec3A::Z * along, Vec3A::new(0.112, 0.012, 0.014)));

    let tilt = Mat3A::from_quat(derelict_tilt().as_quat());
    let tilted = |pieces: Vec<Piece>| {
        pieces
            .into_iter()
            .map(|piece| piece.placed(tilt, Vec3A::Y * DERELICT_KEEL_HEIGHT))
            .collect()
    };
    vec![
        (Substance::RustyMetal, tilted(hull)),
        (Substance::Lamp(BEACON), tilted(beacons.into())),
        (Substance::Lamp(WINDOW), tilted(windows.into())),
    ]
}
