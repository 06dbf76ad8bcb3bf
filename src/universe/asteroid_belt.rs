//! An asteroid belt, which rotates around its star as one rigid piece, and the asteroids in it.

use glam::{DQuat, DVec3, IVec3, Vec3A};

use super::orbit_slots::OrbitSlot;
use super::{CellHash, Sector};
use crate::math::smoothstep64;

/// The cell size of the finest grid. Each coarser grid has cells three times as large, so cells
/// nest.
const FINEST_CELL_M: f64 = 75.0;
/// An asteroid's bounding radius, as a fraction of its cell's width.
const RADIUS_FRACTION: std::ops::Range<f32> = 0.07..0.14;
/// The fraction of cells that hold an asteroid, for each size class.
const OCCUPANCY: [f32; Belt::SIZES] = [0.1, 0.2, 0.3, 0.35, 0.4];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Belt {
    /// The distance from the star to the belt's centre line, in metres.
    pub(crate) radius: f64,
    plane: DQuat,
    /// The angular speed in radians a second, which equals that of a free orbit on the centre line.
    angular_speed: f64,
    salt: u32,
}

/// One asteroid of a belt, in the belt's own axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Asteroid {
    pub(crate) centre: DVec3,
    /// The bounding radius, in metres.
    pub(crate) radius: f32,
    pub(crate) mineral: Mineral,
    /// Identifies the asteroid, and determines its shape and its tumble.
    pub(crate) hash: CellHash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mineral {
    Metallic,
    Carbonic,
    Ice,
}

impl Belt {
    /// The distance from the belt's centre line to its edge, in metres.
    pub(crate) const HALF_WIDTH_M: f64 = 30e3;
    /// The number of size classes of asteroid. Each class has its own grid.
    pub(crate) const SIZES: usize = 5;

    pub(super) fn new(slot: OrbitSlot, star_mu: f64, salt: u32) -> Self {
        let angular_speed = (star_mu / slot.radius).sqrt() / slot.radius;
        Self { radius: slot.radius, plane: slot.plane, angular_speed, salt }
    }

    pub(super) fn rotation(&self, time: f64) -> DQuat {
        self.plane * DQuat::from_rotation_y(self.angular_speed * time)
    }

    pub(crate) fn angular_velocity(&self) -> DVec3 {
        self.plane * DVec3::Y * self.angular_speed
    }

    /// The distance from the belt's edge to a point in the belt's own axes. It is negative inside.
    pub(crate) fn gap_to(&self, point: DVec3) -> f64 {
        let outward = point.with_y(0.0).length() - self.radius;
        (outward * outward + point.y * point.y).sqrt() - Self::HALF_WIDTH_M
    }

    /// [`Self::gap_to`] for a point given relative to the star in the sector's axes. The belt is
    /// symmetric about its axis, so the answer does not depend on time.
    pub(super) fn gap_from_star(&self, point: DVec3) -> f64 {
        self.gap_to(self.plane.inverse() * point)
    }

    /// The relative density of asteroids at a point in the belt's own axes: 1 deep inside, and 0 at
    /// the edge.
    pub(crate) fn density(&self, point: DVec3) -> f32 {
        smoothstep64(0.0, -Self::HALF_WIDTH_M / 2.0, self.gap_to(point)) as f32
    }

    /// The width in metres of a cell in the grid of one size class.
    pub(crate) fn cell_size(size_class: usize) -> f64 {
        FINEST_CELL_M * f64::from(3_u32.pow(size_class as u32))
    }

    pub(crate) fn cell_of(size_class: usize, point: DVec3) -> IVec3 {
        (point / Self::cell_size(size_class)).floor().as_ivec3()
    }

    /// Returns the asteroid in one cell of one grid, if there is one. It lies wholly within the
    /// cell, and touches no other asteroid.
    pub(crate) fn asteroid(&self, size_class: usize, cell: IVec3) -> Option<Asteroid> {
        let asteroid = self.candidate(size_class, cell)?;
        let mut larger = (size_class + 1..Self::SIZES).filter_map(|size_class| {
            self.candidate(size_class, Self::cell_of(size_class, asteroid.centre))
        });
        let touches = |other: Asteroid| {
            other.centre.distance(asteroid.centre) < f64::from(other.radius + asteroid.radius)
        };
        (!larger.any(touches)).then_some(asteroid)
    }

    /// Returns the asteroids whose cells contain `point`. No others can touch that point.
    pub(crate) fn asteroids_at(&self, point: DVec3) -> impl Iterator<Item = Asteroid> {
        (0..Self::SIZES).filter_map(move |size_class| {
            self.asteroid(size_class, Self::cell_of(size_class, point))
        })
    }

    /// The asteroids of one size class within so many `cells` of the cell of `point`, along each axis.
    pub(crate) fn asteroids_around(
        &self,
        size_class: usize,
        point: DVec3,
        cells: i64,
    ) -> impl Iterator<Item = Asteroid> {
        let middle = Self::cell_of(size_class, point);
        let steps = Sector::ORIGIN.cube(cells);
        steps.filter_map(move |step| self.asteroid(size_class, middle + step.0.as_ivec3()))
    }

    /// The asteroid that a cell would hold if no larger asteroid were in the way.
    fn candidate(&self, size_class: usize, cell: IVec3) -> Option<Asteroid> {
        let mut hash = CellHash::new(self.salt.wrapping_add(size_class as u32), cell);
        let roll = hash.unit() / OCCUPANCY[size_class];
        if roll >= 1.0 {
            return None;
        }
        let radius_fraction = hash.range(RADIUS_FRACTION);
        // The margin leaves room for a ship, so that one outside the cell cannot touch the
        // asteroid.
        let jitter = hash.offset() * (0.45 - radius_fraction);
        let centre = (cell.as_dvec3() + 0.5 + jitter.as_dvec3()) * Self::cell_size(size_class);
        let mineral =
            [Mineral::Metallic, Mineral::Carbonic, Mineral::Ice][(hash.bits() % 3) as usize];
        let radius = radius_fraction * Self::cell_size(size_class) as f32;
        (roll < self.density(centre)).then_some(Asteroid { centre, radius, mineral, hash })
    }
}

impl Asteroid {
    /// Rotates the asteroid's own axes into the belt's. Small asteroids tumble faster.
    pub(crate) fn tumble(&self, time: f64) -> DQuat {
        /// The angular speed of an asteroid one metre in radius, in radians a second.
        const TUMBLE_RATE: std::ops::Range<f32> = 0.4..1.1;
        let mut hash = self.hash;
        let axis = hash.direction().as_dvec3().normalize();
        let angular_speed = f64::from(hash.range(TUMBLE_RATE) / self.radius.sqrt());
        DQuat::from_axis_angle(axis, angular_speed * time + f64::from(hash.range(0.0..6.0)))
    }

    /// Returns a function from a direction in the asteroid's own axes to the distance of its
    /// surface, as a fraction of `radius`. Rendering and collision both use it.
    pub(crate) fn shape(&self) -> impl Fn(Vec3A) -> f32 + use<> {
        let mut hash = self.hash;
        let features: [(Vec3A, f32); 14] = std::array::from_fn(|_| (hash.direction(), hash.unit()));
        let mineral = self.mineral;
        move |direction| match mineral {
            Mineral::Metallic => pitted(&features, direction),
            Mineral::Carbonic => lumpy(&features[..7], direction),
            Mineral::Ice => faceted(&features, direction),
        }
    }
}

/// The shape of a sphere with pits scooped out of it.
fn pitted(pits: &[(Vec3A, f32)], direction: Vec3A) -> f32 {
    let pit_floor = |&(axis, size): &(Vec3A, f32)| {
        let (width, depth) = (0.05 + 0.3 * size * size, 0.2 + 0.38 * size);
        let off_centre = (1.0 - direction.dot(axis)) / width;
        1.0 - depth * (1.0 - off_centre).max(0.0)
    };
    pits.iter().map(pit_floor).fold(1.0, f32::min)
}

/// The shape of several spheres merged around a core.
fn lumpy(lumps: &[(Vec3A, f32)], direction: Vec3A) -> f32 {
    const CORE: f32 = 0.45;
    let far_side = |&(axis, size): &(Vec3A, f32)| {
        let radius = 0.46 + 0.12 * size;
        let offset = (1.0 - radius).min(radius);
        let along = direction.dot(axis) * offset;
        along + (along * along + radius * radius - offset * offset).sqrt()
    };
    lumps.iter().map(far_side).fold(CORE, f32::max)
}

/// The shape of a long crystal, made by cutting a sphere with planes.
fn faceted(cuts: &[(Vec3A, f32)], direction: Vec3A) -> f32 {
    let long_axis = cuts[0].0;
    let distance_to_plane = |&(normal, size): &(Vec3A, f32)| {
        let tilted = normal - long_axis * (0.62 * normal.dot(long_axis));
        // `Vec3A::normalize` rounds differently on ARM.
        let normal = tilted / tilted.length();
        (0.36 + 0.14 * size) / direction.dot(normal).abs().max(1e-3)
    };
    cuts[1..7].iter().map(distance_to_plane).fold(1.0, f32::min)
}
