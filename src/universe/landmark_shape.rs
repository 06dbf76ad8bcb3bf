//! The shape of each kind of landmark, from which both its meshes and its solids are made.
//!
//! Each is about one unit high, with its foot at the origin and its front along Z. Each has a part
//! that glows, so that it can be found at night. The numbers here are the coordinates of the
//! models.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{IVec3, Mat3A, Vec2, Vec3A};

use super::{CellHash, Landmark, Solid, WonderKind};

pub(crate) enum Piece {
    /// A tube with so many sides, through joints that are each a centre and a radius.
    Tube {
        sides: u16,
        joints: Vec<(Vec3A, f32)>,
    },
    Block {
        centre: Vec3A,
        half_size: Vec3A,
        axes: Mat3A,
    },
    Ellipsoid {
        centre: Vec3A,
        radii: Vec3A,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Substance {
    Obsidian,
    Sandstone,
    Bark,
    Blossom,
    RustyMetal,
    /// A light of this colour, written `0xRRGGBB`. Lights are too slight to be solid.
    Lamp(u32),
}

type Parts = Vec<(Substance, Vec<Piece>)>;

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

    /// In the landmark's own axes, and in units of its size.
    pub(crate) fn solids(&self) -> &'static [Solid] {
        static SOLIDS: LazyLock<Vec<Vec<Solid>>> = LazyLock::new(|| {
            let solids_of = |&kind: &WonderKind| {
                let parts = landmark_pieces(kind)
                    .into_iter()
                    .filter(|(substance, _)| !matches!(substance, Substance::Lamp(_)));
                parts.flat_map(|(_, pieces)| pieces).flat_map(|piece| piece.solids()).collect()
            };
            <WonderKind as strum::VariantArray>::VARIANTS.iter().map(solids_of).collect()
        });
        &SOLIDS[self.kind as usize]
    }
}

impl Piece {
    fn solids(&self) -> Vec<Solid> {
        match *self {
            Self::Tube { ref joints, .. } => (joints
                .windows(2)
                .filter(|pair| pair[0].0 != pair[1].0))
            .map(|pair| Solid::Rod { ends: [pair[0].0, pair[1].0], radii: [pair[0].1, pair[1].1] })
            .collect(),
            Self::Block { centre, half_size, axes } => {
                vec![Solid::Block { centre, half_size, axes }]
            }
            Self::Ellipsoid { centre, radii } => vec![Solid::Ellipsoid { centre, radii }],
        }
    }

    /// The piece turned about the origin, and then moved. An ellipsoid keeps its own axes.
    fn placed(self, turn: Mat3A, shift: Vec3A) -> Self {
        let place = |point: Vec3A| turn * point + shift;
        match self {
            Self::Tube { sides, joints } => Self::Tube {
                sides,
                joints: joints.into_iter().map(|(point, radius)| (place(point), radius)).collect(),
            },
            Self::Block { centre, half_size, axes } => {
                Self::Block { centre: place(centre), half_size, axes: turn * axes }
            }
            Self::Ellipsoid { centre, radii } => Self::Ellipsoid { centre: place(centre), radii },
        }
    }
}

/// A black slab with sides in the ratio 1:4:9 and a lit sign, in a ring of small slabs.
fn monolith() -> Parts {
    const SLAB_HALF_SIZE: Vec3A = Vec3A::new(2.0 / 9.0, 0.6, 0.5 / 9.0);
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
        (Substance::Obsidian, stones.chain([block(Vec3A::Y * 0.4, SLAB_HALF_SIZE)]).collect()),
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
        (0.68, 0.0),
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
    let beacons = [rim(0.0), rim(1.0), Vec3A::Z * 0.68, Vec3A::new(0.0, 0.38, -0.5)]
        .map(|at| sphere(at, 0.022));
    let windows =
        [0.31, 0.37, 0.46].map(|along| block(Vec3A::Z * along, Vec3A::new(0.112, 0.012, 0.014)));

    let tilt = Mat3A::from_rotation_z(0.3) * Mat3A::from_rotation_y(-0.95);
    let tilted = |pieces: Vec<Piece>| {
        pieces.into_iter().map(|piece| piece.placed(tilt, Vec3A::Y * 0.45)).collect()
    };
    vec![
        (Substance::RustyMetal, tilted(hull)),
        (Substance::Lamp(BEACON), tilted(beacons.into())),
        (Substance::Lamp(WINDOW), tilted(windows.into())),
    ]
}

/// A tube with closed ends, along a path that gives a point and a radius for each `t` in `0..=1`.
fn swept_tube(steps: u8, path: impl Fn(f32) -> (Vec3A, f32)) -> Piece {
    let cap = |t: f32| (path(t).0, 0.0);
    let joints = (0..=steps).map(|step| path(f32::from(step) / f32::from(steps)));
    Piece::Tube {
        sides: 7,
        joints: [cap(0.0)].into_iter().chain(joints).chain([cap(1.0)]).collect(),
    }
}

fn block(centre: Vec3A, half_size: Vec3A) -> Piece {
    Piece::Block { centre, half_size, axes: Mat3A::IDENTITY }
}

fn sphere(centre: Vec3A, radius: f32) -> Piece {
    Piece::Ellipsoid { centre, radii: Vec3A::splat(radius) }
}

/// A point on the unit circle in the XY plane.
fn circle(angle: f32) -> Vec3A {
    Vec2::from_angle(angle).extend(0.0).into()
}
