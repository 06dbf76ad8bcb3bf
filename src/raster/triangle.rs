//! Rasterises triangles: clips them to the view, snaps them to a subpixel grid, and fills them with
//! edge functions.
//!
//! The edge functions are exact integers with a tie-breaking fill rule, so triangles that share an
//! edge cover each sample along it exactly once. Most triangles cover only a few pixels, so they are
//! culled and set up sixteen at a time.

use glam::{IVec2, Vec3A};
use wide::{f32x4, i32x4};

use super::coverage::{RUN_PIXELS, SAMPLE_X, SAMPLE_Y, SUBPIXELS};
use super::vertex::{MUST_CLIP, Projection, clip_triangle};
use super::{Coverage, SurfaceTag, Vertex};
use crate::math::simd::{F32x16, LANES, Vec3x16, simd_dispatch, untranspose};

/// A triangle at least this many pixels wide is filled by spans. For a narrower one, its whole
/// bounding box is tested.
const MIN_SPAN_WIDTH: i32 = 12;

/// What it takes to fill a triangle.
#[derive(Clone, Copy, Default)]
struct Triangle {
    /// The corners of the box of pixels that it may cover.
    first: IVec2,
    last: IVec2,
    edges: [EdgeFunction; 3],
    /// The inverse depth is `base`, plus the second and third edge functions multiplied by these slopes.
    slopes: [f32; 2],
    base: f32,
}

/// The edge function of one side of a triangle: twice the signed area between the edge and a
/// sample. It is zero or positive on the inner side.
#[derive(Clone, Copy, Default)]
struct EdgeFunction {
    /// The value at the top left of the triangle's first pixel.
    at_corner: i32,
    /// The change in value for one subpixel to the right, and for one down.
    inward: IVec2,
}

/// A [`Triangle`] in each lane.
#[derive(Default)]
struct TriangleBatch {
    bounds: [[i32; LANES]; 4],
    edges: [[[i32; LANES]; 3]; 3],
    depth: [F32x16; 3],
    /// These are 1 for a triangle that is to be filled as it is, and for one that is to be clipped first.
    is_filled: F32x16,
    is_clipped: F32x16,
}

impl Coverage {
    /// Draws those triangles that face the eye, which is when their corners appear anticlockwise.
    /// Each face has the indices of its corners. Its samples are tagged with `surface` and the face's own index.
    pub(crate) fn triangles(&mut self, vertices: &[Vertex], faces: &[[u16; 3]], surface: u16) {
        self.tagged_triangles(vertices, faces, surface, u16::MAX);
    }

    /// The same for a surface whose shading does not depend on the face, so that all of it counts as one.
    pub(crate) fn smooth_triangles(
        &mut self,
        vertices: &[Vertex],
        faces: &[[u16; 3]],
        surface: u16,
    ) {
        self.tagged_triangles(vertices, faces, surface, 0);
    }

    fn tagged_triangles(
        &mut self,
        vertices: &[Vertex],
        faces: &[[u16; 3]],
        surface: u16,
        face_mask: u16,
    ) {
        simd_dispatch!({
            let mut batch = TriangleBatch::default();
            for (first, faces) in (0..).step_by(LANES).zip(faces.chunks(LANES)) {
                self.set_up(vertices, faces, &mut batch);
                let tag =
                    |lane: usize| SurfaceTag { surface, face: (first + lane) as u16 & face_mask };
                for lane in batch.is_filled.lanes_above_zero() {
                    self.fill(&batch.lane(lane), tag(lane));
                }
                for lane in batch.is_clipped.lanes_above_zero() {
                    let corners = faces[lane].map(|index| vertices[usize::from(index)].view);
                    self.clip_and_fill(corners, tag(lane));
                }
            }
        })
    }

    /// A conservative occlusion test. It returns false only if no triangle made from these vertices
    /// could pass the depth test, so skipping them changes nothing in the picture.
    #[inline(always)]
    pub(crate) fn may_show(&self, vertices: &[Vertex]) -> bool {
        // Positive floats are in the same order as their bits.
        let (mut low, mut high) = (i32x4::splat(i32::MAX), i32x4::splat(i32::MIN));
        let (mut union, mut intersection) = (i32x4::ZERO, !i32x4::ZERO);
        for &Vertex { packed, .. } in vertices {
            (low, high) = (low.min(packed), high.max(packed));
            (union, intersection) = (union | packed, intersection & packed);
        }
        let unpack = |packed: i32x4| Projection::unpack(packed.to_array());
        let (first, last) = self.pixels_between(unpack(low).screen, unpack(high).screen);
        if unpack(intersection).outcode != 0 {
            return false;
        }
        if unpack(union).outcode & MUST_CLIP != 0 {
            return true;
        }
        let Ok(count @ 1..) = usize::try_from(last.x + 1 - first.x) else { return false };
        for y in first.y..last.y + 1 {
            let index = self.index(first.x as u32, y as u32);
            if self.has_any_beyond(index, count, unpack(high).inverse_depth) {
                return true;
            }
        }
        false
    }

    /// The first and last pixel of the band with samples in a box that is given in subpixels.
    #[inline(always)]
    fn pixels_between(&self, low: IVec2, high: IVec2) -> (IVec2, IVec2) {
        /// No sample is nearer than this to a side of its pixel.
        const INSET: i32 = 2;
        let pixel = |screen: IVec2, shift: i32| {
            screen.wrapping_add(IVec2::splat(shift)) >> SUBPIXELS.ilog2()
        };
        let end = IVec2::new(self.camera.size.x as i32, self.rows.end as i32);
        (
            pixel(low, INSET - 1).max(IVec2::new(0, self.rows.start as i32)),
            pixel(high, -INSET).min(end - 1),
        )
    }

    /// Culls up to sixteen faces, and works out how to fill the rest.
    #[inline(always)]
    fn set_up(&self, vertices: &[Vertex], faces: &[[u16; 3]], batch: &mut TriangleBatch) {
        // An unused lane gets a triangle with no area.
        let mut packed = [[f32x4::ZERO; LANES]; 3];
        for (lane, face) in faces.iter().enumerate().take(LANES) {
            for corner in 0..3 {
                packed[corner][lane] = bytemuck::cast(vertices[usize::from(face[corner])].packed);
            }
        }
        let fields = [untranspose(packed[0]), untranspose(packed[1]), untranspose(packed[2])];
        for lane in 0..LANES {
            let corner = |[x, y, depth, outcode]: &[F32x16; 4]| {
                let bits = |field: &F32x16| field.lane(lane).to_bits() as i32;
                Projection::unpack([bits(x), bits(y), bits(depth), bits(outcode)])
            };
            let (a, b, c) = (corner(&fields[0]), corner(&fields[1]), corner(&fields[2]));
            let (first, last) = self.pixels_between(
                a.screen.min(b.screen).min(c.screen),
                a.screen.max(b.screen).max(c.screen),
            );
            let area = cross(c.screen.wrapping_sub(a.screen), b.screen.wrapping_sub(a.screen));
            let is_inside = a.outcode & b.outcode & c.outcode == 0;
            let must_clip = (a.outcode | b.outcode | c.outcode) & MUST_CLIP != 0;
            let has_pixels = (area > 0) & (first.x <= last.x) & (first.y <= last.y);
            batch.is_filled.0[lane] = f32::from(is_inside & !must_clip & has_pixels);
            batch.is_clipped.0[lane] = f32::from(is_inside & must_clip);
            batch.set(lane, &Triangle::new([a, b, c], area, first, last));
        }
    }

    fn clip_and_fill(&mut self, corners: [Vec3A; 3], tag: SurfaceTag) {
        /// Each plane adds at most one corner.
        const FAN: [[u16; 3]; 6] =
            [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 5], [0, 5, 6], [0, 6, 7]];
        let polygon = clip_triangle(&self.camera, corners);
        simd_dispatch!({
            let points = Vec3x16::gather(|lane| polygon.get(lane).copied().unwrap_or(Vec3A::Z));
            let mut vertices = Vertex::project_all(&self.camera, &points);
            // Rounding may leave a corner just outside the plane that it was clipped to.
            vertices
                .iter_mut()
                .for_each(|vertex| vertex.packed &= i32x4::from_array([!0, !0, !0, 0]));
            let mut batch = TriangleBatch::default();
            self.set_up(
                &vertices,
                &FAN[..polygon.len().saturating_sub(2).min(FAN.len())],
                &mut batch,
            );
            for lane in batch.is_filled.lanes_above_zero() {
                self.fill(&batch.lane(lane), tag);
            }
        })
    }

    #[inline(always)]
    fn fill(&mut self, triangle: &Triangle, tag: SurfaceTag) {
        let (size, run) = (triangle.last - triangle.first + 1, RUN_PIXELS as i32);
        if size.x < MIN_SPAN_WIDTH {
            for x in (0..size.x).step_by(RUN_PIXELS) {
                self.fill_runs(triangle, IVec2::new(x, 0), IVec2::Y, size.y, tag);
            }
            return;
        }
        let spans = RowSpans::new(&triangle.edges);
        for y in 0..size.y {
            let (start, end) = spans.at(y);
            let count = (end.min(size.x - 1) - start + run) / run;
            self.fill_runs(triangle, IVec2::new(start, y), IVec2::X * run, count, tag);
        }
    }

    /// Draws a line of runs. The first is at `start` in the triangle's box, and each is `step` pixels from the last.
    #[inline(always)]
    fn fill_runs(
        &mut self,
        triangle: &Triangle,
        start: IVec2,
        step: IVec2,
        count: i32,
        tag: SurfaceTag,
    ) {
        let (Triangle { edges, slopes, base, .. }, first) =
            (triangle, (triangle.first + start).as_uvec2());
        let [mut a, mut b, mut c] =
            [edges[0].in_run(start), edges[1].in_run(start), edges[2].in_run(start)];
        let changes = [edges[0].change(step), edges[1].change(step), edges[2].change(step)];
        let (mut index, stride) =
            (self.index(first.x, first.y), step.y as usize * self.stride + step.x as usize);
        let mut samples = self.samples_mut();
        for _ in 0..count {
            let mut inverse_depth = F32x16::ZERO;
            for lane in 0..LANES {
                let on_plane = b[lane] as f32 * slopes[0] + c[lane] as f32 * slopes[1] + base;
                // Outside any edge, the sign bit makes the inverse depth negative.
                let sign = (a[lane] | b[lane] | c[lane]) & i32::MIN;
                inverse_depth.0[lane] = f32::from_bits(on_plane.to_bits() | sign as u32);
                a[lane] = a[lane].wrapping_add(changes[0]);
                b[lane] = b[lane].wrapping_add(changes[1]);
                c[lane] = c[lane].wrapping_add(changes[2]);
            }
            samples.test_and_write(index, inverse_depth, tag);
            index += stride;
        }
    }
}

/// The Z of the cross product. It may wrap for a triangle that must be clipped.
#[inline(always)]
fn cross(a: IVec2, b: IVec2) -> i32 {
    a.x.wrapping_mul(b.y).wrapping_sub(a.y.wrapping_mul(b.x))
}

impl Triangle {
    /// `area` is twice the triangle's, in square subpixels.
    #[inline(always)]
    fn new([a, b, c]: [Projection; 3], area: i32, first: IVec2, last: IVec2) -> Self {
        let edges = [
            EdgeFunction::new(b.screen, c.screen, first),
            EdgeFunction::new(c.screen, a.screen, first),
            EdgeFunction::new(a.screen, b.screen, first),
        ];
        let slopes = [
            (b.inverse_depth - a.inverse_depth) / area as f32,
            (c.inverse_depth - a.inverse_depth) / area as f32,
        ];
        let bias = |edge: usize| fill_rule_bias(edges[edge].inward) as f32;
        let base = a.inverse_depth + slopes[0] * bias(1) + slopes[1] * bias(2);
        Self { first, last, edges, slopes, base }
    }
}

impl TriangleBatch {
    #[inline(always)]
    fn set(&mut self, lane: usize, triangle: &Triangle) {
        let Triangle { first, last, edges, slopes, base } = *triangle;
        let [left, top, right, bottom] = &mut self.bounds;
        [left[lane], top[lane], right[lane], bottom[lane]] = [first.x, first.y, last.x, last.y];
        for ([at_corner, x, y], edge) in self.edges.iter_mut().zip(&edges) {
            [at_corner[lane], x[lane], y[lane]] = [edge.at_corner, edge.inward.x, edge.inward.y];
        }
        [self.depth[0].0[lane], self.depth[1].0[lane], self.depth[2].0[lane]] =
            [slopes[0], slopes[1], base];
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Triangle {
        let [left, top, right, bottom] = &self.bounds;
        let edge = |[at_corner, x, y]: &[[i32; LANES]; 3]| EdgeFunction {
            at_corner: at_corner[lane],
            inward: IVec2::new(x[lane], y[lane]),
        };
        Triangle {
            first: IVec2::new(left[lane], top[lane]),
            last: IVec2::new(right[lane], bottom[lane]),
            edges: [edge(&self.edges[0]), edge(&self.edges[1]), edge(&self.edges[2])],
            slopes: [self.depth[0].lane(lane), self.depth[1].lane(lane)],
            base: self.depth[2].lane(lane),
        }
    }
}

impl EdgeFunction {
    #[inline(always)]
    fn new(from: IVec2, to: IVec2, pixel: IVec2) -> Self {
        let along = to.wrapping_sub(from);
        let corner = pixel.wrapping_mul(IVec2::splat(SUBPIXELS)).wrapping_sub(from);
        let inward = IVec2::new(along.y, along.x.wrapping_neg());
        Self { at_corner: cross(corner, along).wrapping_sub(fill_rule_bias(inward)), inward }
    }

    /// The values at the samples of the run that is `offset` pixels from the first.
    #[inline(always)]
    fn in_run(&self, offset: IVec2) -> [i32; LANES] {
        let (first, step) = (self.in_first_pixel() + self.change(offset), self.change(IVec2::X));
        bytemuck::cast([first, first + step, first + step + step, first + step + step + step])
    }

    #[inline(always)]
    fn in_first_pixel(&self) -> i32x4 {
        i32x4::from_array(SAMPLE_X) * self.inward.x
            + i32x4::from_array(SAMPLE_Y) * self.inward.y
            + self.at_corner
    }

    /// The change in value over so many pixels.
    #[inline(always)]
    fn change(&self, pixels: IVec2) -> i32 {
        let [across, down] = (self.inward * SUBPIXELS).wrapping_mul(pixels).to_array();
        across.wrapping_add(down)
    }
}

/// 1 if samples exactly on an edge belong to the neighbouring triangle, and otherwise 0. It is subtracted from the edge function.
#[inline(always)]
fn fill_rule_bias(inward: IVec2) -> i32 {
    i32::from((inward.x < 0) | (inward.x == 0) & (inward.y < 0))
}

/// Gives, for each row of a triangle's bounding box, the range of columns that can be covered. For each
/// edge it has the column where that crosses the first row, and the change for each row.
struct RowSpans {
    left: [f32; 3],
    right: [f32; 3],
    slopes: [f32; 3],
}

impl RowSpans {
    #[inline(always)]
    fn new(edges: &[EdgeFunction; 3]) -> Self {
        /// A margin for rounding errors, in pixels.
        const MARGIN: f32 = 0.01;
        let mut spans = Self { left: [f32::MIN; 3], right: [f32::MAX; 3], slopes: [0.0; 3] };
        for (index, edge) in edges.iter().enumerate().filter(|(_, edge)| edge.inward.x != 0) {
            let largest = edge.in_first_pixel().to_array().into_iter().fold(i32::MIN, i32::max);
            let run = -1.0 / edge.change(IVec2::X) as f32;
            spans.slopes[index] = edge.change(IVec2::Y) as f32 * run;
            if edge.inward.x > 0 {
                spans.left[index] = largest as f32 * run + (1.0 - MARGIN);
            } else {
                spans.right[index] = largest as f32 * run + MARGIN;
            }
        }
        spans
    }

    #[inline(always)]
    fn at(&self, row: i32) -> (i32, i32) {
        const MAX_COLUMN: f32 = 1e4;
        let (mut left, mut right) = (0.0_f32, MAX_COLUMN);
        for edge in 0..3 {
            let shift = self.slopes[edge] * row as f32;
            left = if self.left[edge] + shift > left { self.left[edge] + shift } else { left };
            right = if self.right[edge] + shift < right { self.right[edge] + shift } else { right };
        }
        (left.min(MAX_COLUMN) as i32, right.max(-1.0) as i32)
    }
}
