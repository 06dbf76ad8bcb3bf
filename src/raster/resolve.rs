//! Shades the samples of a coverage buffer and resolves them to pixels.
//!
//! Each surface that is visible in a pixel is shaded once, and the results are blended by the
//! number of samples that each covers. Fragments that use the same shader are shaded together in
//! SIMD batches. Most tiles of 4x4 pixels show one surface alone, and each of those is a batch by itself.

use glam::{UVec2, Vec2, Vec4};
use wide::{f32x4, u32x4};

use super::coverage::max_depth_ratio;
use super::fragments::{
    FragmentBatch, FragmentPlaces, Fragments, Radiance, SampleGroup, TILE_SIDE,
};
use super::framebuffer::Band;
use super::lattice::{self, BLOCK_SIDE, LATTICE, Lattice};
use super::parallel::MIN_PARALLEL_PIXELS;
use super::{Camera, Coverage, Framebuffer, SurfaceTag, map_rows};
use crate::math::simd::{F32x16, LANES, simd_dispatch};

/// A band is about this many pixels, in whole rows, and is the unit of work for a thread. The bands
/// do not depend on the number of threads, so neither does the picture.
const BAND_PIXELS: usize = 3600;
/// A mesh is projected once for each band that it touches, so bands are not made thinner than this. The samples of a
/// thicker one would not fit in a core's cache.
const MIN_BAND_ROWS: usize = 24;
/// The corners of the four tiles of a block.
const QUARTERS: [UVec2; 4] = {
    const SIDE: u32 = TILE_SIDE as u32;
    [UVec2::ZERO, UVec2::new(SIDE, 0), UVec2::new(0, SIDE), UVec2::splat(SIDE)]
};

/// A tile in which each pixel is one fragment of the same surface.
#[derive(Clone, Copy)]
struct WholeTile {
    /// The tag of all its samples, if they show one face.
    face: Option<SurfaceTag>,
    /// In row-major order.
    inverse_depths: [f32x4; TILE_SIDE],
}

impl Framebuffer {
    /// Draws a picture in bands of rows, which may be on several threads. `rasterise` is called for each band,
    /// and draws every surface. `shaders` maps each surface to a shader number. `shade` is called with a
    /// shader number and a batch of fragments that all use that shader.
    pub(crate) fn render(
        &mut self,
        camera: &Camera,
        rasterise: impl Fn(&mut Coverage) + Sync,
        shaders: &[usize],
        shade: impl Fn(usize, &Fragments) -> Radiance + Sync,
    ) {
        let (width, count) = (camera.size.x as usize, camera.size.element_product() as usize);
        self.size = camera.size;
        self.radiances.resize(count, Vec4::ZERO);
        self.inverse_distances.resize(count, 0.0);
        let band_pixels = if count < MIN_PARALLEL_PIXELS { count } else { BAND_PIXELS };
        let rows = band_pixels.div_ceil(width).max(MIN_BAND_ROWS).next_multiple_of(BLOCK_SIDE);
        let gain = self.exposure_stops.exp2();
        let bands = (self.radiances.chunks_mut(rows * width))
            .zip(self.inverse_distances.chunks_mut(rows * width))
            .map(|(radiances, inverse_distances)| Band { radiances, inverse_distances });
        map_rows(count, (0..).step_by(rows).zip(bands), |(top, mut band): (u32, Band)| {
            let end = top + (band.radiances.len() / width) as u32;
            let mut coverage = Coverage::new(*camera, top..end);
            rasterise(&mut coverage);
            coverage.resolve(&mut band, gain, shaders, &shade);
        });
    }
}

impl Coverage {
    fn resolve(
        &self,
        band: &mut Band,
        gain: f32,
        shaders: &[usize],
        shade: &impl Fn(usize, &Fragments) -> Radiance,
    ) {
        simd_dispatch!({
            let groups: [SampleGroup; 16] = std::array::from_fn(SampleGroup::new);
            let mut batches =
                vec![FragmentBatch::default(); shaders.iter().max().map_or(0, |last| last + 1)];
            let is_large = self.camera.size.element_product() as usize >= lattice::MIN_PIXELS;
            for top in self.rows.clone().step_by(BLOCK_SIDE) {
                for left in (0..self.camera.size.x).step_by(BLOCK_SIDE) {
                    let corners = QUARTERS.map(|step| UVec2::new(left, top) + step);
                    let mut tiles = [None; 4];
                    for (tile, &corner) in tiles.iter_mut().zip(&corners) {
                        *tile = self.whole_tile(corner);
                    }
                    let mut lattice = None;
                    if is_large && let Some((tag, places)) = lattice_of(corners[0], &tiles) {
                        let tags = [tag; LANES];
                        let (fragments, _) = places.fragments(&self.camera, &tags);
                        let radiance = shade(shaders[usize::from(tag.surface)], &fragments);
                        lattice = Some(Lattice::new(radiance, gain));
                    }
                    for (quarter, (tile, &corner)) in tiles.iter().zip(&corners).enumerate() {
                        let Some(tile) = tile else {
                            self.split_tile(corner, &groups, band, shaders, &mut batches, shade);
                            continue;
                        };
                        let tags = match tile.face {
                            Some(tag) => [tag; LANES],
                            None => self.tags_of_tile(corner),
                        };
                        let (fragments, inverse_distance) =
                            tile.places(corner).fragments(&self.camera, &tags);
                        let radiance = if let Some(lattice) = &lattice
                            && let Some(radiance) = lattice.interpolate(quarter)
                        {
                            radiance
                        } else {
                            shade(shaders[usize::from(tags[0].surface)], &fragments)
                        };
                        self.write_tile(corner, radiance, inverse_distance, band);
                    }
                }
            }
            for (shader, batch) in
                batches.iter_mut().enumerate().filter(|(_, batch)| batch.count > 0)
            {
                batch.flush(&self.camera, band, |fragments| shade(shader, fragments));
            }
        })
    }

    /// The tile with this corner, if all of it is in the band and each of its pixels is one fragment of the same surface.
    #[inline(always)]
    fn whole_tile(&self, corner: UVec2) -> Option<WholeTile> {
        let end = corner + TILE_SIDE as u32;
        if end.x > self.camera.size.x || end.y > self.rows.end {
            return None;
        }
        let [first] = self.pixels(self.index(corner.x, corner.y));
        let first_tags = u32x4::splat(first.tags.as_array()[0]);
        let (mut changed_tags, mut has_step) = (u32x4::ZERO, f32x4::ZERO);
        let mut inverse_depths = [f32x4::ZERO; TILE_SIDE];
        for (y, means) in (corner.y..).zip(&mut inverse_depths) {
            let samples: [_; TILE_SIDE] = self.pixels(self.index(corner.x, y));
            for pixel in &samples {
                changed_tags |= pixel.tags ^ first_tags;
            }
            let [a, b, c, d] = f32x4::transpose([
                samples[0].inverse_depth,
                samples[1].inverse_depth,
                samples[2].inverse_depth,
                samples[3].inverse_depth,
            ]);
            let (nearest, farthest) =
                (a.fast_max(b).fast_max(c.fast_max(d)), a.fast_min(b).fast_min(c.fast_min(d)));
            has_step |= nearest.simd_gt(farthest * max_depth_ratio(&self.camera));
            *means = ((a + b) + (c + d)) * 0.25;
        }
        if has_step.any() || changed_tags >> 16_u32 != u32x4::ZERO {
            return None;
        }
        Some(WholeTile {
            face: (changed_tags == u32x4::ZERO).then(|| first.tag(0)),
            inverse_depths,
        })
    }

    #[inline(always)]
    fn tags_of_tile(&self, corner: UVec2) -> [SurfaceTag; LANES] {
        let mut tags = [SurfaceTag::default(); LANES];
        for (y, row) in (corner.y..).zip(tags.as_chunks_mut::<TILE_SIDE>().0) {
            for (tag, pixel) in
                row.iter_mut().zip(self.pixels::<TILE_SIDE>(self.index(corner.x, y)))
            {
                *tag = pixel.tag(0);
            }
        }
        tags
    }

    #[inline(always)]
    fn write_tile(
        &self,
        corner: UVec2,
        radiance: Radiance,
        inverse_distance: F32x16,
        band: &mut Band,
    ) {
        let (radiances, width) = (radiance.to_array(), self.camera.size.x as usize);
        // Without the barrier, the compiler would work out each row apart, in narrow registers.
        let inverse_distance = std::hint::black_box(inverse_distance);
        let first = (corner.y - self.rows.start) as usize * width + corner.x as usize;
        for row in 0..TILE_SIDE {
            let (start, lanes) = (first + row * width, row * TILE_SIDE..(row + 1) * TILE_SIDE);
            band.radiances[start..][..TILE_SIDE].copy_from_slice(&radiances[lanes.clone()]);
            band.inverse_distances[start..][..TILE_SIDE]
                .copy_from_slice(&inverse_distance.0[lanes]);
        }
    }

    /// Adds each fragment of a tile to its shader's batch, and shades the batches that this fills.
    #[inline(always)]
    fn split_tile(
        &self,
        corner: UVec2,
        groups: &[SampleGroup; 16],
        band: &mut Band,
        shaders: &[usize],
        batches: &mut [FragmentBatch],
        shade: &impl Fn(usize, &Fragments) -> Radiance,
    ) {
        const ALL_SAMPLES: u32 = 0b1111;
        let (width, max_depth_ratio) = (self.camera.size.x, max_depth_ratio(&self.camera));
        let end = (corner + TILE_SIDE as u32).min(UVec2::new(width, self.rows.end));
        for y in corner.y..end.y {
            for x in corner.x..end.x {
                let index = ((y - self.rows.start) * width + x) as usize;
                let [samples] = self.pixels(self.index(x, y));
                let corner = Vec2::new(x as i32 as f32, y as i32 as f32);
                (band.radiances[index], band.inverse_distances[index]) = (Vec4::ZERO, 0.0);
                // Only a pixel on an edge needs more than one iteration.
                let mut remaining = ALL_SAMPLES;
                while remaining != 0 {
                    let first = remaining.trailing_zeros() as usize % 4;
                    let members = samples.shading_group(first, max_depth_ratio) & remaining;
                    let (group, tag) = (&groups[members as usize % 16], samples.tag(first));
                    let shader = shaders[usize::from(tag.surface)];
                    let inverse_depths = samples.inverse_depth * group.weights;
                    let (batch, centroid) = (&mut batches[shader], corner + group.centroid);
                    if batch.push(index, group.coverage, tag, centroid, inverse_depths) {
                        batch.flush(&self.camera, band, |fragments| shade(shader, fragments));
                    }
                    remaining &= !members;
                }
            }
        }
    }
}

impl WholeTile {
    #[inline(always)]
    fn places(&self, corner: UVec2) -> FragmentPlaces {
        FragmentPlaces::on_grid(corner, [0, 1, 2, 3], self.inverse_depths)
    }
}

/// The face and the lattice of a block with these four tiles, if all of it shows one face.
#[inline(always)]
fn lattice_of(
    corner: UVec2,
    tiles: &[Option<WholeTile>; 4],
) -> Option<(SurfaceTag, FragmentPlaces)> {
    let [Some(a), Some(b), Some(c), Some(d)] = tiles else { return None };
    let face = a.face.filter(|_| [b.face, c.face, d.face] == [a.face; 3])?;
    let [first, second, third, fourth] = LATTICE.map(|line| line % TILE_SIDE);
    let row = |left: &WholeTile, right: &WholeTile, row: usize| {
        let (left, right) =
            (left.inverse_depths[row].to_array(), right.inverse_depths[row].to_array());
        f32x4::from_array([left[first], left[second], right[third], right[fourth]])
    };
    let inverse_depths = [row(a, b, first), row(a, b, second), row(c, d, third), row(c, d, fourth)];
    Some((face, FragmentPlaces::on_grid(corner, LATTICE, inverse_depths)))
}
