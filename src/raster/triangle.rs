//! Triangles: clipped to the view, snapped to a fixed grid, and filled by edge functions.
//!
//! The edge functions are exact integers with a rule for ties, so triangles that share an edge
//! cover each sample along it exactly once.

use glam::{IVec2, Vec3A, Vec4};
use wide::{f32x4, i32x4};

use super::coverage::{SAMPLE_X, SAMPLE_Y, SUBPIXELS, Samples, offsets};
use super::{Camera, Coverage, Tag};
use crate::lanes::widest;

/// Metres: nothing nearer is drawn.
const NEAR: f32 = 0.1;

/// Triangles are cut only where they pass this multiple of the view, which few do.
/// It bounds the edge functions, which fit an `i32` in pictures of up to 1,200 pixels a side.
const GUARD_BAND: f32 = 1.5;

/// Pixels: a triangle this broad is filled by spans, and a narrower one by its whole box.
const BROAD: i32 = 6;

/// The near plane and the four sides of the guard band; in `outside`, the view's own sides follow.
const PLANES: usize = 5;
const MUST_CLIP: u16 = (1 << PLANES) - 1;

/// A point in view space, projected once for all the triangles that share it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertex {
    view: Vec3A,
    /// In sixteenths of a pixel; meaningless if the vertex must be clipped.
    screen: IVec2,
    nearness: f32,
    /// A bit for each plane that the vertex is outside of.
    outside: u16,
}

impl Vertex {
    #[inline(always)]
    pub(crate) fn new(camera: &Camera, view: Vec3A) -> Self {
        let beyond = |band: f32| sides(camera, view, band).cmplt(Vec4::ZERO).bitmask() as u16;
        let (nearness, scale) = (1.0 / view.z, camera.focal() * SUBPIXELS as f32);
        let screen = (view * nearness + Vec3A::from(camera.half_view.extend(0.0)))
            * Vec3A::from(scale.extend(0.0));
        let [x, y, ..] =
            f32x4::from_array(screen.extend(0.0).to_array()).fast_round_int().to_array();
        let outside = u16::from(view.z < NEAR) | beyond(GUARD_BAND) << 1 | beyond(1.0) << PLANES;
        Self { view, screen: IVec2::new(x, y), nearness, outside }
    }
}

/// How far inside each of the four sides a point is, with the view widened by `band`.
#[inline]
fn sides(camera: &Camera, view: Vec3A, band: f32) -> Vec4 {
    let half = camera.half_view * (band * view.z);
    Vec4::new(half.x + view.x, half.x - view.x, half.y + view.y, half.y - view.y)
}

impl Coverage {
    /// Draws a triangle if its corners run anticlockwise as the eye sees them.
    #[inline]
    pub(crate) fn triangle(&mut self, [a, b, c]: [&Vertex; 3], tag: Tag) {
        if a.outside & b.outside & c.outside != 0 {
            return;
        }
        if (a.outside | b.outside | c.outside) & MUST_CLIP == 0 {
            self.fill([a, b, c], tag);
        } else {
            self.clip_and_fill([a.view, b.view, c.view], tag);
        }
    }

    /// False if nothing made from these vertices could pass the depth test. It saves only time.
    pub(crate) fn may_show(&self, vertices: &[Vertex]) -> bool {
        let (mut low, mut high, mut nearest) = (IVec2::MAX, IVec2::MIN, 0.0_f32);
        let (mut outside_any, mut outside_all) = (0, u16::MAX);
        for vertex in vertices {
            (low, high, nearest) =
                (low.min(vertex.screen), high.max(vertex.screen), nearest.max(vertex.nearness));
            (outside_any, outside_all) =
                (outside_any | vertex.outside, outside_all & vertex.outside);
        }
        let (first, last) = self.pixels_between(low, high);
        let row = |y: i32| {
            &self.samples[(y * self.camera.size.x as i32) as usize..]
                [first.x as usize..=last.x as usize]
        };
        let is_open = |samples: &Samples| samples.nearness.simd_le(f32x4::splat(nearest)).any();
        outside_all == 0
            && (outside_any & MUST_CLIP != 0
                || first.x <= last.x && (first.y..=last.y).any(|y| row(y).iter().any(is_open)))
    }

    /// The first and last pixel of the picture within a box given in sixteenths.
    #[inline]
    fn pixels_between(&self, low: IVec2, high: IVec2) -> (IVec2, IVec2) {
        let pixel = |screen: IVec2| screen >> SUBPIXELS.ilog2();
        (pixel(low).max(IVec2::ZERO), pixel(high).min(self.camera.size.as_ivec2() - 1))
    }

    fn clip_and_fill(&mut self, corners: [Vec3A; 3], tag: Tag) {
        let camera = self.camera;
        let mut polygon = corners.to_vec();
        for plane in 0..PLANES {
            polygon = clip(&polygon, |point| match plane {
                0 => point.z - NEAR,
                side => sides(&camera, point, GUARD_BAND)[side - 1],
            });
        }
        let vertices: Vec<Vertex> =
            polygon.iter().map(|&view| Vertex::new(&camera, view)).collect();
        for fan in 2..vertices.len() {
            self.fill([&vertices[0], &vertices[fan - 1], &vertices[fan]], tag);
        }
    }

    fn fill(&mut self, [a, b, c]: [&Vertex; 3], tag: Tag) {
        widest!({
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
            let [opposite_a, opposite_b, opposite_c] =
                [(b, c), (c, a), (a, b)].map(|(from, to)| Edge::new(from.screen, to.screen, first));
            let [toward_b, toward_c] =
                [b, c].map(|corner| (corner.nearness - a.nearness) / area as f32);
            let at_a = a.nearness + toward_b * opposite_b.tie + toward_c * opposite_c.tie;

            let edges = [opposite_a, opposite_b, opposite_c];
            let spans = (last.x - first.x >= BROAD).then(|| Spans::new(&edges));
            let mut row = [edges[0].inside, edges[1].inside, edges[2].inside];
            for y in first.y..last.y + 1 {
                let (start, end) =
                    spans.as_ref().map_or((0, i32::MAX), |spans| spans.at(y - first.y));
                let skipped =
                    |edge: usize| row[edge] + i32x4::splat(edges[edge].across.wrapping_mul(start));
                let [mut from_a, mut from_b, mut from_c] = [skipped(0), skipped(1), skipped(2)];
                for x in first.x + start..first.x + end.min(last.x - first.x) + 1 {
                    let covered = f32x4::from_bits(
                        (from_a | from_b | from_c).simd_gt(-i32x4::ONE).cast_unsigned(),
                    );
                    let nearness =
                        from_b.round_float() * toward_b + from_c.round_float() * toward_c + at_a;
                    self.samples[(y * size.x + x) as usize].claim(covered, nearness, tag);
                    (from_a, from_b, from_c) = (
                        from_a + edges[0].across,
                        from_b + edges[1].across,
                        from_c + edges[2].across,
                    );
                }
                row = [row[0] + edges[0].down, row[1] + edges[1].down, row[2] + edges[2].down];
            }
        })
    }
}

/// For each row of a triangle's box, the columns outside which no sample can be covered.
/// Each lane is an edge: where it crosses the first row, and how far it moves with each.
struct Spans {
    left: f32x4,
    right: f32x4,
    slope: f32x4,
}

impl Spans {
    #[inline(always)]
    fn new([a, b, c]: &[Edge; 3]) -> Self {
        /// Pixels, for rounding.
        const SLACK: f32 = 0.01;
        let lanes =
            |of: fn(&Edge) -> i32| i32x4::from_array([of(a), of(b), of(c), 0]).round_float();
        let (across, most) = (lanes(|edge| edge.across), lanes(|edge| edge.inside.reduce_max()));
        let run = across.simd_eq(f32x4::ZERO).select(f32x4::ZERO, -1.0 / across);
        Self {
            left: across
                .simd_gt(f32x4::ZERO)
                .select(most * run + (1.0 - SLACK), f32x4::splat(f32::MIN)),
            right: across.simd_lt(f32x4::ZERO).select(most * run + SLACK, f32x4::splat(f32::MAX)),
            slope: lanes(|edge| edge.down) * run,
        }
    }

    #[inline(always)]
    fn at(&self, row: i32) -> (i32, i32) {
        const FAR: f32 = 1e4;
        let shift = self.slope * row as f32;
        let (left, right) = ((self.left + shift).reduce_max(), (self.right + shift).reduce_min());
        (left.clamp(0.0, FAR) as i32, right.clamp(0.0, FAR) as i32)
    }
}

/// Twice the area between an edge and each sample of a pixel: not negative on the inner side.
struct Edge {
    inside: i32x4,
    /// The change for a pixel across, and down.
    across: i32,
    down: i32,
    /// 1 if samples exactly on the edge belong to the neighbour, and has been subtracted.
    tie: f32,
}

impl Edge {
    #[inline(always)]
    fn new(from: IVec2, to: IVec2, pixel: IVec2) -> Self {
        let inward = -(to - from).perp();
        let tie = i32::from((inward.x < 0) | (inward.x == 0) & (inward.y < 0));
        let corner = inward.dot(pixel * SUBPIXELS - from) - tie;
        // These products are small enough to be exact in floats, which multiply faster.
        let within = (offsets(SAMPLE_X) * inward.x as f32 + offsets(SAMPLE_Y) * inward.y as f32)
            * SUBPIXELS as f32;
        let [across, down] = (inward * SUBPIXELS).to_array();
        Self { inside: within.fast_round_int() + corner, across, down, tie: tie as f32 }
    }
}

/// The part of a convex polygon where `inside` is not negative.
fn clip(polygon: &[Vec3A], inside: impl Fn(Vec3A) -> f32) -> Vec<Vec3A> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        if inside(from) >= 0.0 {
            kept.push(from);
        }
        if (inside(from) >= 0.0) != (inside(to) >= 0.0) {
            // Always from the inner end, so that both triangles on this edge get the same point.
            let (inner, outer) = if inside(from) >= 0.0 { (from, to) } else { (to, from) };
            kept.push(inner + (outer - inner) * (inside(inner) / (inside(inner) - inside(outer))));
        }
    }
    kept
}
