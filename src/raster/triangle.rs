//! Rasterises triangles: clips them to the view, snaps them to a subpixel grid, and fills them with
//! edge functions.
//!
//! The edge functions are exact integers with a tie-breaking fill rule, so triangles that share an
//! edge cover each sample along it exactly once.

use glam::{IVec2, Vec3A, Vec4};
use wide::{f32x4, i32x4};

use super::coverage::{PixelSamples, SAMPLE_X, SAMPLE_Y, SUBPIXELS, sample_offsets};
use super::{Camera, Coverage, SurfaceTag};
use crate::math::simd::simd_dispatch;

/// The distance to the near clipping plane, in metres.
const NEAR_PLANE: f32 = 0.1;

/// Triangles are clipped only where they extend past this multiple of the view, which few do. The
/// guard band bounds the edge functions, which fit an `i32` in pictures of up to 1,200 pixels a
/// side.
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
    view: Vec3A,
    /// The position in subpixels. It is meaningless if the vertex must be clipped.
    screen: IVec2,
    inverse_depth: f32,
    /// A bit for each plane that the vertex is outside of.
    outcode: u16,
}

impl Vertex {
    #[inline(always)]
    pub(crate) fn new(camera: &Camera, view: Vec3A) -> Self {
        let beyond =
            |band: f32| side_distances(camera, view, band).cmplt(Vec4::ZERO).bitmask() as u16;
        let (inverse_depth, scale) = (1.0 / view.z, camera.focal_length() * SUBPIXELS as f32);
        let screen = (view * inverse_depth + Vec3A::from(camera.tan_half_fov.extend(0.0)))
            * Vec3A::from(scale.extend(0.0));
        let [x, y, ..] =
            f32x4::from_array(screen.extend(0.0).to_array()).fast_round_int().to_array();
        let outcode =
            u16::from(view.z < NEAR_PLANE) | beyond(GUARD_BAND) << 1 | beyond(1.0) << CLIP_PLANES;
        Self { view, screen: IVec2::new(x, y), inverse_depth, outcode }
    }
}

/// How far a point is inside each of the four sides of the view, after widening the view by the
/// factor `band`.
#[inline]
fn side_distances(camera: &Camera, view: Vec3A, band: f32) -> Vec4 {
    let half = camera.tan_half_fov * (band * view.z);
    Vec4::new(half.x + view.x, half.x - view.x, half.y + view.y, half.y - view.y)
}

impl Coverage {
    /// Draws those triangles that face the eye, which is when their corners appear anticlockwise.
    #[inline]
    pub(crate) fn triangles<'a>(
        &mut self,
        triangles: impl Iterator<Item = ([&'a Vertex; 3], SurfaceTag)>,
    ) {
        simd_dispatch!({
            for ([a, b, c], tag) in triangles {
                if a.outcode & b.outcode & c.outcode != 0 {
                    continue;
                }
                if (a.outcode | b.outcode | c.outcode) & MUST_CLIP == 0 {
                    self.fill([a, b, c], tag);
                } else {
                    self.clip_and_fill([a.view, b.view, c.view], tag);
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
            &self.samples[(y * self.camera.size.x as i32) as usize..]
                [first.x as usize..=last.x as usize]
        };
        let could_pass =
            |samples: &PixelSamples| samples.inverse_depth.simd_le(f32x4::splat(nearest)).any();
        outcode_intersection == 0
            && (outcode_union & MUST_CLIP != 0
                || first.x <= last.x && (first.y..=last.y).any(|y| row(y).iter().any(could_pass)))
    }

    /// The first and last pixel of the picture within a box that is given in subpixels.
    #[inline]
    fn pixels_between(&self, low: IVec2, high: IVec2) -> (IVec2, IVec2) {
        let pixel = |screen: IVec2| screen >> SUBPIXELS.ilog2();
        (pixel(low).max(IVec2::ZERO), pixel(high).min(self.camera.size.as_ivec2() - 1))
    }

    fn clip_and_fill(&mut self, corners: [Vec3A; 3], tag: SurfaceTag) {
        let camera = self.camera;
        let mut polygon = corners.to_vec();
        for plane in 0..CLIP_PLANES {
            polygon = clip(&polygon, |point| match plane {
                0 => point.z - NEAR_PLANE,
                side => side_distances(&camera, point, GUARD_BAND)[side - 1],
            });
        }
        let vertices: Vec<Vertex> =
            polygon.iter().map(|&view| Vertex::new(&camera, view)).collect();
        simd_dispatch!({
            for fan in 2..vertices.len() {
                self.fill([&vertices[0], &vertices[fan - 1], &vertices[fan]], tag);
            }
        })
    }

    #[inline(always)]
    fn fill(&mut self, [a, b, c]: [&Vertex; 3], tag: SurfaceTag) {
        // Y runs down the picture, so anticlockwise corners have a negative cross product.
        let area = (c.screen - a.screen).perp_dot(b.screen - a.screen);
        if area <= 0 {
            return;
        }
        let size = self.camera.size.as_ivec2();
        let (first, last) = self.pixels_between(
            a.screen.min(b.screen).min(c.screen),
            a.screen.max(b.screen).max(c.screen),
        );
        let [opposite_a, opposite_b, opposite_c] = [(b, c), (c, a), (a, b)]
            .map(|(from, to)| EdgeFunction::new(from.screen, to.screen, first));
        let [slope_b, slope_c] =
            [b, c].map(|corner| (corner.inverse_depth - a.inverse_depth) / area as f32);
        let base = a.inverse_depth + slope_b * opposite_b.bias + slope_c * opposite_c.bias;

        let edges = [opposite_a, opposite_b, opposite_c];
        let spans = (last.x - first.x >= MIN_SPAN_WIDTH).then(|| RowSpans::new(&edges));
        let mut row = [edges[0].values, edges[1].values, edges[2].values];
        for y in first.y..last.y + 1 {
            let (start, end) = spans.as_ref().map_or((0, i32::MAX), |spans| spans.at(y - first.y));
            let skipped =
                |edge: usize| row[edge] + i32x4::splat(edges[edge].step_x.wrapping_mul(start));
            let [mut from_a, mut from_b, mut from_c] = [skipped(0), skipped(1), skipped(2)];
            for x in first.x + start..first.x + end.min(last.x - first.x) + 1 {
                let covered = f32x4::from_bits(
                    (from_a | from_b | from_c).simd_gt(-i32x4::ONE).cast_unsigned(),
                );
                let inverse_depth =
                    from_b.round_float() * slope_b + from_c.round_float() * slope_c + base;
                self.samples[(y * size.x + x) as usize].test_and_write(covered, inverse_depth, tag);
                (from_a, from_b, from_c) =
                    (from_a + edges[0].step_x, from_b + edges[1].step_x, from_c + edges[2].step_x);
            }
            row = [row[0] + edges[0].step_y, row[1] + edges[1].step_y, row[2] + edges[2].step_y];
        }
    }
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
        let inward = -(to - from).perp();
        let bias = i32::from((inward.x < 0) | (inward.x == 0) & (inward.y < 0));
        let corner = inward.dot(pixel * SUBPIXELS - from) - bias;
        // These products are small enough to be exact in floats, which multiply faster.
        let within = (sample_offsets(SAMPLE_X) * inward.x as f32
            + sample_offsets(SAMPLE_Y) * inward.y as f32)
            * SUBPIXELS as f32;
        let [step_x, step_y] = (inward * SUBPIXELS).to_array();
        Self { values: within.fast_round_int() + corner, step_x, step_y, bias: bias as f32 }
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
