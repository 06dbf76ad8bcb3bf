//! The simple convex shapes that a ship collides with.

use glam::{Mat3A, Vec3A};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Solid {
    /// A segment with rounded ends, whose radius changes evenly from one end to the other.
    Rod {
        ends: [Vec3A; 2],
        radii: [f32; 2],
    },
    Block {
        centre: Vec3A,
        half_size: Vec3A,
        axes: Mat3A,
    },
    /// A sphere that is stretched along the axes.
    Ellipsoid {
        centre: Vec3A,
        radii: Vec3A,
    },
}

/// How a point lies to a solid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// It is negative inside.
    pub(crate) distance: f32,
    /// The unit vector that leads away from the solid.
    pub(crate) normal: Vec3A,
}

impl Solid {
    /// The distance is exact for a block, and close for the others.
    pub(crate) fn gap_to(&self, point: Vec3A) -> Gap {
        let gap = |outward: Vec3A, radius: f32| {
            let length = outward.length();
            Gap {
                distance: length - radius,
                normal: if length > 0.0 { outward / length } else { Vec3A::X },
            }
        };
        match *self {
            Self::Rod { ends: [from, to], radii } => {
                let along = ((point - from).dot(to - from)
                    / from.distance_squared(to).max(f32::MIN_POSITIVE))
                .clamp(0.0, 1.0);
                gap(point - from - (to - from) * along, radii[0] + (radii[1] - radii[0]) * along)
            }
            Self::Block { centre, half_size, axes } => {
                let local = axes.transpose_mul_vec3a(point - centre);
                let beyond = local.abs() - half_size;
                if beyond.max_element() > 0.0 {
                    return gap(axes * beyond.max(Vec3A::ZERO).copysign(local), 0.0);
                }
                let face = beyond.max_position();
                Gap { distance: beyond[face], normal: axes.col(face) * local[face].signum() }
            }
            Self::Ellipsoid { centre, radii } => {
                let scaled = (point - centre) / radii;
                let (reach, Gap { distance: steepness, normal }) =
                    (scaled.length(), gap(scaled / radii, 0.0));
                let distance = if steepness > 0.0 {
                    reach * (reach - 1.0) / steepness
                } else {
                    -radii.min_element()
                };
                Gap { distance, normal }
            }
        }
    }
}
