//! Rasterises triangles: clips them to the view, snaps them to a subpixel grid, and fills them with
//! edge functions.
//!
//! The edge functions are exact integers with a tie-breaking fill rule, so triangles that share an
//! edge cover each sample along it exactly once.

use glam::{IVec2, Vec3, Vec3A, Vec4};
use wide::{f32x4, i32x4};

use super::coverage::{PixelSamples, SAMPLE_X, SAMPLE_Y, SUBPIXELS};
use super::{Camera, Coverage, SurfaceTag};
use crate::math::simd::{F32x16, LANES, ROUNDING_BIAS, Vec3x16, simd_dispatch};

/// The distance to the near clipping plane, in metres.
const NEAR_PLANE: f32 = 0.1;

/// Triangles are clipped only where they extend past this multiple of the view, which few do. The
/// guard band bounds the edge functions, which fit an `i32` in pictures of up to 3.7 million
/// pixels.
const GUARD_BAND: f32 = 1.5;

/// A triangle at least this many pixels wide is filled by spans. For a narrower one, its whole
/// bounding box is tested.
const MIN_SPAN_WIDTH: i32 = 6;

/// The clipping planes are the near plane and the four sides of the guard band. They take the low
/// bits of an outcode, and the four sides of the view take the bits after them.
const CLIP_PLANES: usize = 5;
const MUST_CLIP: u16 = (1 << CLIP_PLANES) - 1;

/// A point in view space, projected once for all the triangles that share it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertex {
    view: Vec3,
    /// The position in subpixels. It is meaningless if the vertex must be clipped.
    screen: IVec2,
    inverse_depth: f32,
    /// A bit for each plane that the vertex is outside of.
    outcode: u16,
}

impl Vertex {
    /// Projects points in view space, one from each lane, for as many vertices as there are.
    #[inline(always)]
    pub(crate) fn project_all(camera: &Camera, view: &Vec3x16, vertices: &mut [Self]) {
        let (inverse_depth, scale) = (1.0 / view.z, camera.focal_length() * SUBPIXELS as f32);
        // A rounded float has its integer in its low bits.
        let screen_x = (view.x * inverse_depth + camera.tan_half_fov.x) * scale.x + ROUNDING_BIAS;
        let screen_y = (view.y * inverse_depth + camera.tan_half_fov.y) * scale.y + ROUNDING_BIAS;
        let integer = |rounded: f32| rounded.to_bits().wrapping_sub(ROUNDING_BIAS.to_bits()) as i32;
        let outcodes = F32x16::from(NEAR_PLANE).step(view.z)
            + sides_beyond(camera, view, GUARD_BAND) * 2.0
            + sides_beyond(camera, view, 1.0) * f32::from(MUST_CLIP + 1)
            + ROUNDING_BIAS;
        for (lane, vertex) in vertices.iter_mut().enumerate().take(LANES) {
            *vertex = Self {
                view: Vec3::new(view.x.lane(lane), view.y.lane(lane), view.z.lane(lane)),
                screen: IVec2::new(integer(screen_x.lane(lane)), integer(screen_y.lane(lane))),
                inverse_depth: inverse_depth.lane(lane),
                outcode: integer(outcodes.lane(lane)) as u16,
            };
        }
    }
}

/// A bit for each side of the view that a point is outside of, in the order of [`side_distances`].
#[inline(always)]
fn sides_beyond(camera: &Camera, view: &Vec3x16, band: f32) -> F32x16 {
    let depth = view.z * band;
    let (half_width, half_height) = (depth * camera.tan_half_fov.x, depth * camera.tan_half_fov.y);
    (-view.x).step(half_width)
        + view.x.step(half_width) * 2.0
        + (-view.y).step(half_height) * 4.0
        + view.y.step(half_height) * 8.0
}

/// How far a point is inside each of the four sides of the guard band.
#[inline]
fn side_distances(camera: &Camera, view: Vec3A) -> Vec4 {
    let half = camera.tan_half_fov * (GUARD_BAND * view.z);
    Vec4::new(half.x + view.x, half.x - view.x, half.y + view.y, half.y - view.y)
}

impl Coverage {
    /// Draws those triangles that face the eye, which is when their corners appear anticlockwise.
    /// Each face has the indices of its corners, and `tag` is given the index of a face.
    #[inline]
    pub(crate) fn triangles(
        &mut self,
        vertices: &[Vertex],
        faces: &[[u16; 3]],
        tag: impl Fn(u16) -> SurfaceTag,
    ) {
        let corners = |&[a, b, c]: &[u16; 3]| {
            [&vertices[usize::from(a)], &vertices[usize::from(b)], &vertices[usize::from(c)]]
        };
        simd_dispatch!({
            for (first, faces) in (0..).step_by(64).zip(faces.chunks(64)) {
                // About half of the faces are culled, in no pattern, so that is done without branches.
                let mut kept = 0_u64;
                for (bit, face) in faces.iter().enumerate() {
                    let [a, b, c] = corners(face);
                    let must_clip = (a.outcode | b.outcode | c.outcode) & MUST_CLIP != 0;
                    let is_outside = a.outcode & b.outcode & c.outcode != 0;
                    kept |=
                        u64::from(!is_outside & (must_clip | (signed_area([a, b, c]) > 0))) << bit;
                }
                while kept != 0 {
                    let bit = kept.trailing_zeros() as usize;
                    let ([a, b, c], tag) = (corners(&faces[bit]), tag((first + bit) as u16));
                    kept &= kept - 1;
                    if (a.outcode | b.outcode | c.outcode) & MUST_CLIP == 0 {
                        self.fill([a, b, c], tag);
                    } else {
                        self.clip_and_fill([a, b, c].map(|corner| corner.view.into()), tag);
                    }
                }
            }
        })
    }

    /// A conservative occlusion test. It returns false only if no triangle made from these vertices
    /// could pass the depth test, so skipping them changes nothing in the picture.
    pub(crate) fn may_show(&self, vertices: &[Vertex]) -> bool {
        let (mut low, mut high, mut nearest) = (IVec2::MAX, IVec2::MIN, 0.0_f32);
        let (mut outcode_union, mut outcode_intersection) = (0, u16::MAX);
        for vertex in vertices {
            (low, high, nearest) = (
                low.min(vertex.screen),
                high.max(vertex.screen),
                nearest.max(vertex.inverse_depth),
            );
            (outcode_union, outcode_intersection) =
                (outcode_union | vertex.outcode, outcode_intersection & vertex.outcode);
        }
        let (first, last) = self.pixels_between(low, high);
        let row = |y: i32| {
            &self.samples[((y as u32 - self.rows.start) * self.camera.size.x) as usize..]
                [first.x as usize..=last.x as usize]
        };
        let could_pass =
            |samples: &PixelSamples| samples.inverse_depth.simd_le(f32x4::splat(nearest)).any();
        outcode_intersection == 0
            && (outcode_union & MUST_CLIP != 0
                || first.x <= last.x && (first.y..=last.y).any(|y| row(y).iter().any(could_pass)))
    }

    /// The first and last pixel of the band within a box that is given in subpixels.
    #[inline]
    fn pixels_between(&self, low: IVec2, high: IVec2) -> (IVec2, IVec2) {
        let pixel = |screen: IVec2| screen >> SUBPIXELS.ilog2();
        let end = IVec2::new(self.camera.size.x as i32, self.rows.end as i32);
        (pixel(low).max(IVec2::new(0, self.rows.start as i32)), pixel(high).min(end - 1))
    }

    fn clip_and_fill(&mut self, corners: [Vec3A; 3], tag: SurfaceTag) {
        let camera = self.camera;
        let mut polygon = corners.to_vec();
        for plane in 0..CLIP_PLANES {
            polygon = clip(&polygon, |point| match plane {
                0 => point.z - NEAR_PLANE,
                side => side_distances(&camera, point)[side - 1],
            });
        }
        // Each plane adds at most one corner, so they all fit in the lanes.
        let mut vertices = [Vertex::default(); 3 + CLIP_PLANES];
        simd_dispatch!({
            let points = Vec3x16::gather(|lane| polygon.get(lane).copied().unwrap_or(Vec3A::Z));
            Vertex::project_all(&camera, &points, &mut vertices);
            for fan in 2..polygon.len().min(vertices.len()) {
                self.fill([&vertices[0], &vertices[fan - 1], &vertices[fan]], tag);
            }
        })
    }

    #[inline(always)]
    fn fill(&mut self, [a, b, c]: [&Vertex; 3], tag: SurfaceTag) {
        let area = signed_area([a, b, c]);
        if area <= 0 {
            return;
        }
        let (first, last) = self.pixels_between(
            a.screen.min(b.screen).min(c.screen),
            a.screen.max(b.screen).max(c.screen),
        );
        if first.cmpgt(last).any() {
            return;
        }
        let opposite_a = EdgeFunction::new(b.screen, c.screen, first);
        let opposite_b = EdgeFunction::new(c.screen, a.screen, first);
        let opposite_c = EdgeFunction::new(a.screen, b.screen, first);
        let slope_b = (b.inverse_depth - a.inverse_depth) / area as f32;
        let slope_c = (c.inverse_depth - a.inverse_depth) / area as f32;
        let base = a.inverse_depth + slope_b * opposite_b.bias + slope_c * opposite_c.bias;

        let edges = [opposite_a, opposite_b, opposite_c];
        let spans = (last.x - first.x >= MIN_SPAN_WIDTH).then(|| RowSpans::new(&edges));
        let mut row = [edges[0].values, edges[1].values, edges[2].values];
        for y in first.y..last.y + 1 {
            let (start, end) = spans.as_ref().map_or((0, i32::MAX), |spans| spans.at(y - first.y));
            let skipped =
                |edge: usize| row[edge] + i32x4::splat(edges[edge].step_x.wrapping_mul(start));
            let [mut from_a, mut from_b, mut from_c] = [skipped(0), skipped(1), skipped(2)];
            let columns =
                (first.x + start) as usize..(first.x + end.min(last.x - first.x) + 1) as usize;
            for samples in self.row_mut(y as u32).get_mut(columns).unwrap_or_default() {
                let covered = f32x4::from_bits(
                    (from_a | from_b | from_c).simd_gt(-i32x4::ONE).cast_unsigned(),
                );
                let inverse_depth =
                    from_b.round_float() * slope_b + from_c.round_float() * slope_c + base;
                samples.test_and_write(covered, inverse_depth, tag);
                (from_a, from_b, from_c) =
                    (from_a + edges[0].step_x, from_b + edges[1].step_x, from_c + edges[2].step_x);
            }
            row = [row[0] + edges[0].step_y, row[1] + edges[1].step_y, row[2] + edges[2].step_y];
        }
    }
}

/// Twice a triangle's area in square subpixels, which is positive if its corners run anticlockwise. It is
/// meaningless if the triangle must be clipped.
#[inline(always)]
fn signed_area([a, b, c]: [&Vertex; 3]) -> i32 {
    let (to_b, to_c) = (b.screen.wrapping_sub(a.screen), c.screen.wrapping_sub(a.screen));
    to_c.x.wrapping_mul(to_b.y).wrapping_sub(to_c.y.wrapping_mul(to_b.x))
}

/// Gives, for each row of a triangle's bounding box, the range of columns that can be covered. Each
/// lane holds one edge: the column where it crosses the first row, and its change for each row.
struct RowSpans {
    left: f32x4,
    right: f32x4,
    slope: f32x4,
}

impl RowSpans {
    #[inline(always)]
    fn new([a, b, c]: &[EdgeFunction; 3]) -> Self {
        /// A margin for rounding errors, in pixels.
        const MARGIN: f32 = 0.01;
        let lanes = |of: fn(&EdgeFunction) -> i32| {
            i32x4::from_array([of(a), of(b), of(c), 0]).round_float()
        };
        let (step_x, largest) = (lanes(|edge| edge.step_x), lanes(|edge| edge.values.reduce_max()));
        let run = step_x.simd_eq(f32x4::ZERO).select(f32x4::ZERO, -1.0 / step_x);
        Self {
            left: step_x
                .simd_gt(f32x4::ZERO)
                .select(largest * run + (1.0 - MARGIN), f32x4::splat(f32::MIN)),
            right: step_x
                .simd_lt(f32x4::ZERO)
                .select(largest * run + MARGIN, f32x4::splat(f32::MAX)),
            slope: lanes(|edge| edge.step_y) * run,
        }
    }

    #[inline(always)]
    fn at(&self, row: i32) -> (i32, i32) {
        const MAX_COLUMN: f32 = 1e4;
        let shift = self.slope * row as f32;
        let (left, right) = ((self.left + shift).reduce_max(), (self.right + shift).reduce_min());
        (left.clamp(0.0, MAX_COLUMN) as i32, right.clamp(0.0, MAX_COLUMN) as i32)
    }
}

/// The edge function of one side of a triangle: twice the signed area between the edge and a
/// sample. It is zero or positive on the inner side.
struct EdgeFunction {
    /// The values at the four samples of the first pixel.
    values: i32x4,
    /// The change in value for one pixel to the right, and for one pixel down.
    step_x: i32,
    step_y: i32,
    /// The fill rule's bias, already subtracted from `values`. It is 1 if samples exactly on the
    /// edge belong to the neighbouring triangle, and otherwise 0.
    bias: f32,
}

impl EdgeFunction {
    #[inline(always)]
    fn new(from: IVec2, to: IVec2, pixel: IVec2) -> Self {
        let (inward_x, inward_y) = (to.y - from.y, from.x - to.x);
        let bias = i32::from((inward_x < 0) | (inward_x == 0) & (inward_y < 0));
        let corner = pixel * SUBPIXELS - from;
        let values = (i32x4::from_array(SAMPLE_X) + corner.x) * inward_x
            + (i32x4::from_array(SAMPLE_Y) + corner.y) * inward_y
            - bias;
        Self {
            values,
            step_x: inward_x * SUBPIXELS,
            step_y: inward_y * SUBPIXELS,
            bias: bias as f32,
        }
    }
}

/// Clips a convex polygon to the region where `distance` is not negative.
fn clip(polygon: &[Vec3A], distance: impl Fn(Vec3A) -> f32) -> Vec<Vec3A> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        if distance(from) >= 0.0 {
            kept.push(from);
        }
        if (distance(from) >= 0.0) != (distance(to) >= 0.0) {
            // Start from the inner end, so that both triangles on this edge get the same point.
            let (inner, outer) = if distance(from) >= 0.0 { (from, to) } else { (to, from) };
            let fraction = distance(inner) / (distance(inner) - distance(outer));
            kept.push(inner + (outer - inner) * fraction);
        }
    }
    kept
}
