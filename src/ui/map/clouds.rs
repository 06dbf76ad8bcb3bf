//! The stars near the map's plane, and how thick they lie, which is what shows the voids.

use fxhash::FxHashSet;
use glam::{DVec3, IVec2, Vec2};

use super::projection::Projection;
use crate::universe::{Dice, SECTOR_SIZE, Sector, Star, Universe};

/// Samples from the middle to the top, and the half heights that they cover each way.
const GRID: i32 = 20;
const SPAN: Vec2 = Vec2::new(2.4, 1.2);
/// Sectors: the least that is surveyed each way, and the depth of the slice on each side of the plane.
const LEAST: f64 = 3.0;
const DEPTH: f64 = 0.75;

/// A survey around the middle of one sector. It is kept until the map moves to another.
#[derive(Default)]
pub(super) struct Clouds {
    key: Option<(Sector, f64, [DVec3; 2])>,
    /// Metres between samples.
    pitch: f64,
    /// The chance of a star, row by row.
    thickness: Vec<f32>,
    pub(super) stars: Vec<(Sector, Star)>,
}

impl Clouds {
    const REACH: IVec2 = IVec2::new((GRID as f32 * SPAN.x) as i32, (GRID as f32 * SPAN.y) as i32);

    /// `home` is the sector whose coordinates the projection is in.
    pub(super) fn survey(
        &mut self,
        universe: &Universe,
        home: Sector,
        projection: &Projection,
        half_height: f64,
    ) {
        let middle = sector_at(home, projection.centre);
        let key = Some((middle, half_height, projection.axes));
        if self.key == key {
            return;
        }
        self.key = key;
        let sectors = (half_height / SECTOR_SIZE).max(LEAST);
        self.pitch = sectors * SECTOR_SIZE / f64::from(GRID);
        let origin = DVec3::splat(SECTOR_SIZE / 2.0);
        let (reach, [right, down]) = (Self::REACH, projection.axes);
        let points = (-reach.y..=reach.y).flat_map(|y| (-reach.x..=reach.x).map(move |x| (x, y)));
        let points: Vec<DVec3> = points
            .map(|(x, y)| origin + (right * f64::from(x) + down * f64::from(y)) * self.pitch)
            .collect();
        self.thickness = points
            .iter()
            .map(|&point| universe.star_chance(sector_at(middle, point)) as f32)
            .collect();

        // Far out there are more stars than dots, and a random few stand for the rest.
        let is_close = self.pitch < SECTOR_SIZE / 3.0;
        let (tries, chance) = if is_close { (4, 1.0) } else { (1, 0.3) };
        let (mut dice, mut seen) = (Dice::loose(0), FxHashSet::default());
        let spread = [
            right * self.pitch,
            down * self.pitch,
            projection.north() * (2.0 * DEPTH * SECTOR_SIZE),
        ];
        let slice = points.iter().cycle().take(tries * points.len()).filter_map(|&point| {
            let scatter: DVec3 = spread.iter().map(|&axis| axis * dice.range(-0.5..0.5)).sum();
            dice.chance(chance).then(|| sector_at(middle, point + scatter))
        });
        let sectors =
            middle.cube(1).filter(|_| is_close).chain(slice).filter(|&sector| seen.insert(sector));
        self.stars = sectors.filter_map(|sector| Some((sector, universe.star(sector)?))).collect();
    }

    /// The chance of a star at a point in the coordinates of `home`.
    pub(super) fn thickness(&self, home: Sector, point: DVec3) -> f32 {
        let Some((middle, _, axes)) = self.key else { return 0.0 };
        let offset = (point - home.metres_to(middle) - SECTOR_SIZE / 2.0) / self.pitch;
        let size = 2 * Self::REACH + 1;
        let at = Vec2::from_array(axes.map(|axis| offset.dot(axis) as f32)) + Self::REACH.as_vec2();
        let sample = |step: IVec2| {
            let at = (at.as_ivec2() + step).clamp(IVec2::ZERO, size - 1);
            self.thickness[(at.y * size.x + at.x) as usize]
        };
        let row = |y| {
            sample(IVec2::new(0, y)) * (1.0 - at.x.fract())
                + sample(IVec2::new(1, y)) * at.x.fract()
        };
        row(0) * (1.0 - at.y.fract()) + row(1) * at.y.fract()
    }
}

fn sector_at(home: Sector, point: DVec3) -> Sector {
    home.offset((point / SECTOR_SIZE).floor().as_i64vec3())
}
