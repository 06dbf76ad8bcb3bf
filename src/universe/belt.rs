//! A ring of asteroids, which turns around its star as one piece.

use glam::{DQuat, DVec3, IVec3, Vec3A};

use super::CellHash;
use super::system::Lane;
use crate::curve::ease64;

/// Metres to a cell of the finest grid. Each coarser grid is three times as large, so cells nest.
const FINEST_CELL: f64 = 75.0;
/// An asteroid's outer radius as a share of its cell, and the share of cells that hold one.
const FILL: std::ops::Range<f32> = 0.07..0.14;
const OCCUPANCY: [f32; Belt::SIZES] = [0.1, 0.2, 0.3, 0.35, 0.4];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Belt {
    /// Metres from the star to the centre line.
    pub(crate) radius: f64,
    plane: DQuat,
    /// Radians a second: that of a free orbit on the centre line.
    rate: f64,
    salt: u32,
}

/// One rock of a belt, in the belt's own axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Asteroid {
    pub(crate) centre: DVec3,
    /// Metres: no part of it is further than this from its centre.
    pub(crate) radius: f32,
    pub(crate) mineral: Mineral,
    /// Its identity, from which its shape and tumble follow.
    pub(crate) hash: CellHash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mineral {
    Metallic,
    Carbonic,
    Ice,
}

impl Belt {
    /// Metres from the belt's centre line to its edge.
    pub(crate) const GIRTH: f64 = 30e3;
    /// How many grids, and so sizes of asteroid, there are.
    pub(crate) const SIZES: usize = 5;

    pub(super) fn new(lane: Lane, star_mu: f64, salt: u32) -> Self {
        let rate = (star_mu / lane.radius).sqrt() / lane.radius;
        Self { radius: lane.radius, plane: lane.plane, rate, salt }
    }

    pub(super) fn rotation(&self, time: f64) -> DQuat {
        self.plane * DQuat::from_rotation_y(self.rate * time)
    }

    pub(crate) fn angular_velocity(&self) -> DVec3 {
        self.plane * DVec3::Y * self.rate
    }

    /// The distance from the belt's edge to a point in its own axes; negative inside.
    pub(crate) fn gap_to(&self, point: DVec3) -> f64 {
        let outward = point.with_y(0.0).length() - self.radius;
        (outward * outward + point.y * point.y).sqrt() - Self::GIRTH
    }

    /// The same for a point given from the star in the sector's axes, which is so at any time.
    pub(super) fn gap_from_star(&self, point: DVec3) -> f64 {
        self.gap_to(self.plane.inverse() * point)
    }

    /// How thick the belt is at a point in its own axes: 1 within, 0 at its edge.
    pub(crate) fn thickness(&self, point: DVec3) -> f32 {
        ease64(0.0, -Self::GIRTH / 2.0, self.gap_to(point)) as f32
    }

    /// Metres to a cell of the grid that holds asteroids of one size.
    pub(crate) fn cell_size(size: usize) -> f64 {
        FINEST_CELL * f64::from(3_u32.pow(size as u32))
    }

    pub(crate) fn cell_of(size: usize, point: DVec3) -> IVec3 {
        (point / Self::cell_size(size)).floor().as_ivec3()
    }

    /// The asteroid in one cell of one grid. It lies wholly within the cell, and touches no other.
    pub(crate) fn asteroid(&self, size: usize, cell: IVec3) -> Option<Asteroid> {
        let rock = self.candidate(size, cell)?;
        let mut larger = (size + 1..Self::SIZES)
            .filter_map(|size| self.candidate(size, Self::cell_of(size, rock.centre)));
        let touches = |other: Asteroid| {
            other.centre.distance(rock.centre) < f64::from(other.radius + rock.radius)
        };
        (!larger.any(touches)).then_some(rock)
    }

    /// The asteroids whose cells contain `point`: the only ones that can touch it.
    pub(crate) fn asteroids_at(&self, point: DVec3) -> impl Iterator<Item = Asteroid> {
        (0..Self::SIZES).filter_map(move |size| self.asteroid(size, Self::cell_of(size, point)))
    }

    fn candidate(&self, size: usize, cell: IVec3) -> Option<Asteroid> {
        let mut hash = CellHash::new(self.salt.wrapping_add(size as u32), cell);
        let roll = hash.unit() / OCCUPANCY[size];
        if roll >= 1.0 {
            return None;
        }
        let fill = hash.range(FILL);
        // The margin leaves room for a ship, so that one outside the cell cannot touch the rock.
        let play = hash.offset() * (0.45 - fill);
        let centre = (cell.as_dvec3() + 0.5 + play.as_dvec3()) * Self::cell_size(size);
        let mineral =
            [Mineral::Metallic, Mineral::Carbonic, Mineral::Ice][(hash.bits() % 3) as usize];
        let radius = fill * Self::cell_size(size) as f32;
        (roll < self.thickness(centre)).then_some(Asteroid { centre, radius, mineral, hash })
    }
}

impl Asteroid {
    /// Turns the asteroid's own axes into the belt's. Small ones tumble faster.
    pub(crate) fn tumble(&self, time: f64) -> DQuat {
        /// Radians a second for an asteroid one metre in radius.
        const RATE: std::ops::Range<f32> = 0.4..1.1;
        let mut hash = self.hash;
        let axis = hash.direction().as_dvec3().normalize();
        let rate = f64::from(hash.range(RATE) / self.radius.sqrt());
        DQuat::from_axis_angle(axis, rate * time + f64::from(hash.range(0.0..6.0)))
    }

    /// The shape: a function from a direction in the asteroid's own axes to the distance of its
    /// surface, as a share of `radius`. Picture and collision both ask it.
    pub(crate) fn shape(&self) -> impl Fn(Vec3A) -> f32 + use<> {
        let mut hash = self.hash;
        let marks: [(Vec3A, f32); 14] = std::array::from_fn(|_| (hash.direction(), hash.unit()));
        let mineral = self.mineral;
        move |direction| match mineral {
            Mineral::Metallic => pitted(&marks, direction),
            Mineral::Carbonic => lumpy(&marks[..7], direction),
            Mineral::Ice => faceted(&marks, direction),
        }
    }
}

/// A ball with scoops taken out of it.
fn pitted(pits: &[(Vec3A, f32)], direction: Vec3A) -> f32 {
    let floor = |&(axis, size): &(Vec3A, f32)| {
        let (width, depth) = (0.05 + 0.3 * size * size, 0.2 + 0.38 * size);
        let off_centre = (1.0 - direction.dot(axis)) / width;
        1.0 - depth * (1.0 - off_centre).max(0.0)
    };
    pits.iter().map(floor).fold(1.0, f32::min)
}

/// Balls merged around a core.
fn lumpy(lumps: &[(Vec3A, f32)], direction: Vec3A) -> f32 {
    const CORE: f32 = 0.45;
    let far_side = |&(axis, size): &(Vec3A, f32)| {
        let radius = 0.46 + 0.12 * size;
        let away = (1.0 - radius).min(radius);
        let along = direction.dot(axis) * away;
        along + (along * along + radius * radius - away * away).sqrt()
    };
    lumps.iter().map(far_side).fold(CORE, f32::max)
}

/// A long crystal: what is left of a ball after it is cut by planes.
fn faceted(cuts: &[(Vec3A, f32)], direction: Vec3A) -> f32 {
    let length = cuts[0].0;
    let reach = |&(normal, size): &(Vec3A, f32)| {
        let normal = (normal - length * (0.62 * normal.dot(length))).normalize();
        (0.36 + 0.14 * size) / direction.dot(normal).abs().max(1e-3)
    };
    cuts[1..7].iter().map(reach).fold(1.0, f32::min)
}
