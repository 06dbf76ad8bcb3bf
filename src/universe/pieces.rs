//! The pieces that landmarks and stations are built of. Both meshes and solids are made from them.

use glam::{Mat3A, Vec2, Vec3A};

use super::Solid;

#[derive(Clone, Debug, PartialEq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Substance {
    Obsidian,
    Sandstone,
    Bark,
    Blossom,
    RustyMetal,
    /// Panels of this colour, written `0xRRGGBB`.
    Paint(u32),
    /// A light of this colour, written `0xRRGGBB`. Lights are too slight to be solid.
    Lamp(u32),
}

/// The pieces of one thing, grouped by what they are made of.
pub(crate) type Parts = Vec<(Substance, Vec<Piece>)>;

pub(super) fn solids_of(parts: &Parts) -> Vec<Solid> {
    let solid = parts.iter().filter(|(substance, _)| !matches!(substance, Substance::Lamp(_)));
    solid.flat_map(|(_, pieces)| pieces).flat_map(Piece::solids).collect()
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
    pub(super) fn placed(self, turn: Mat3A, shift: Vec3A) -> Self {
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

/// A tube with closed ends, along a path that gives a point and a radius for each `t` in `0..=1`.
pub(super) fn swept_tube(steps: u8, path: impl Fn(f32) -> (Vec3A, f32)) -> Piece {
    let cap = |t: f32| (path(t).0, 0.0);
    let joints = (0..=steps).map(|step| path(f32::from(step) / f32::from(steps)));
    Piece::Tube {
        sides: 7,
        joints: [cap(0.0)].into_iter().chain(joints).chain([cap(1.0)]).collect(),
    }
}

pub(super) fn block(centre: Vec3A, half_size: Vec3A) -> Piece {
    Piece::Block { centre, half_size, axes: Mat3A::IDENTITY }
}

pub(super) fn sphere(centre: Vec3A, radius: f32) -> Piece {
    Piece::Ellipsoid { centre, radii: Vec3A::splat(radius) }
}

/// A point on the unit circle in the XY plane.
pub(super) fn circle(angle: f32) -> Vec3A {
    Vec2::from_angle(angle).extend(0.0).into()
}
