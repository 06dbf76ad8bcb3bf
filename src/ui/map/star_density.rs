//! Samples the stars near the map's plane, and their density, which shows where the voids are.

use fxhash::FxHashSet;
use glam::{DVec3, IVec2, Vec2};

use super::projection::MapProjection;
use crate::universe::{Rng, SECTOR_SIZE, Sector, Star, Universe};

/// The number of grid samples in one map unit.
const SAMPLES_PER_UNIT: i32 = 20;
/// How far the grid extends from its centre along each axis, in map units.
const GRID_EXTENT: Vec2 = Vec2::new(2.4, 1.2);
/// The grid is never finer than it is for a map unit of this many sectors.
const MIN_UNIT_SECTORS: f64 = 3.0;
/// Stars are sampled up to this many sectors from the plane, on each side.
const SLICE_HALF_DEPTH: f64 = 0.75;

/// A grid of samples around the centre of one sector. It is cached until the map moves to another
/// sector, or its zoom or plane changes.
#[derive(Default)]
pub(super) struct StarDensity {
    placement: Option<GridPlacement>,
    /// The distance between samples, in metres.
    spacing: f64,
    /// The probability that a sector has a star at each sample, in row-major order.
    densities: Vec<f32>,
    pub(super) stars: Vec<(Sector, Star)>,
}

#[derive(Clone, Copy, PartialEq)]
struct GridPlacement {
    centre_sector: Sector,
    half_height: f64,
    axes: [DVec3; 2],
}

impl StarDensity {
    /// The number of samples on each side of the grid's centre.
    const HALF_SIZE: IVec2 = IVec2::new(
        (SAMPLES_PER_UNIT as f32 * GRID_EXTENT.x) as i32,
        (SAMPLES_PER_UNIT as f32 * GRID_EXTENT.y) as i32,
    );

    /// Resamples the grid if the map has moved. `home` is the sector whose coordinates the
    /// projection uses.
    pub(super) fn update(
        &mut self,
        universe: &Universe,
        home: Sector,
        projection: &MapProjection,
        half_height: f64,
    ) {
        let centre_sector = sector_at(home, projection.centre);
        let placement = Some(GridPlacement { centre_sector, half_height, axes: projection.axes });
        if self.placement == placement {
            return;
        }
        self.placement = placement;
        let sectors = (half_height / SECTOR_SIZE).max(MIN_UNIT_SECTORS);
        self.spacing = sectors * SECTOR_SIZE / f64::from(SAMPLES_PER_UNIT);
        let origin = DVec3::splat(SECTOR_SIZE / 2.0);
        let (reach, [right, down]) = (Self::HALF_SIZE, projection.axes);
        let points = (-reach.y..=reach.y).flat_map(|y| (-reach.x..=reach.x).map(move |x| (x, y)));
        let points: Vec<DVec3> = points
            .map(|(x, y)| origin + (right * f64::from(x) + down * f64::from(y)) * self.spacing)
            .collect();
        self.densities = points
            .iter()
            .map(|&point| universe.star_chance(sector_at(centre_sector, point)) as f32)
            .collect();

        // When zoomed out there are more stars than dots, so only a random sample is shown.
        let is_close = self.spacing < SECTOR_SIZE / 3.0;
        let (tries, chance) = if is_close { (4, 1.0) } else { (1, 0.3) };
        let (mut rng, mut seen) = (Rng::from_seed(0), FxHashSet::default());
        let spread = [
            right * self.spacing,
            down * self.spacing,
            projection.normal() * (2.0 * SLICE_HALF_DEPTH * SECTOR_SIZE),
        ];
        let slice = points.iter().cycle().take(tries * points.len()).filter_map(|&point| {
            let jitter: DVec3 = spread.iter().map(|&axis| axis * rng.range(-0.5..0.5)).sum();
            rng.chance(chance).then(|| sector_at(centre_sector, point + jitter))
        });
        let sectors = centre_sector
            .cube(1)
            .filter(|_| is_close)
            .chain(slice)
            .filter(|&sector| seen.insert(sector));
        self.stars = sectors.filter_map(|sector| Some((sector, universe.star(sector)?))).collect();
    }

    /// The probability of a star at a point in the coordinates of `home`, interpolated bilinearly.
    pub(super) fn at(&self, home: Sector, point: DVec3) -> f32 {
        let Some(GridPlacement { centre_sector, axes, .. }) = self.placement else { return 0.0 };
        let offset = (point - home.metres_to(centre_sector) - SECTOR_SIZE / 2.0) / self.spacing;
        let size = 2 * Self::HALF_SIZE + 1;
        let at =
            Vec2::from_array(axes.map(|axis| offset.dot(axis) as f32)) + Self::HALF_SIZE.as_vec2();
        let sample = |step: IVec2| {
            let at = (at.as_ivec2() + step).clamp(IVec2::ZERO, size - 1);
            self.densities[(at.y * size.x + at.x) as usize]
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
