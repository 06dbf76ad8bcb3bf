//! Triangles: clipped to the view, snapped to a fixed grid, and filled by edge functions.
//!
//! The edge functions are exact integers with a rule for ties, so triangles that share an edge
//! cover each sample along it exactly once.

use glam::{BVec4A, IVec2, IVec4, Vec2, Vec3A, Vec4};

use super::coverage::{SAMPLE_X, SAMPLE_Y, SUBPIXELS};
use super::{Camera, Coverage, Tag};

/// Metres: nothing nearer is drawn.
const NEAR: f32 = 0.1;

/// Triangles are cut only where they pass this multiple of the view, which few do.
/// It bounds the edge functions, which fit an `i32` in pictures of up to 1,200 pixels a side.
const GUARD_BAND: f32 = 1.5;

/// The near plane and the four sides of the guard band; in `outside`, the view's own sides follow.
const PLANES: usize = 5;
const MUST_CLIP: u16 = (1 << PLANES) - 1;

/// A point in view space, projected once for all the triangles that share it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    view: Vec3A,
    /// In sixteenths of a pixel; meaningless if the vertex must be clipped.
    screen: IVec2,
    nearness: f32,
    /// A bit for each plane that the vertex is outside of.
    outside: u16,
}

impl Vertex {
    #[inline]
    pub(crate) fn new(camera: &Camera, view: Vec3A) -> Self {
        let beyond = |band: f32| sides(camera, view, band).cmplt(Vec4::ZERO).bitmask() as u16;
        Self {
            view,
            screen: (camera.project(view) * SUBPIXELS as f32 + Vec2::splat(0.5)).as_ivec2(),
            nearness: 1.0 / view.z,
            outside: u16::from(view.z < NEAR) | beyond(GUARD_BAND) << 1 | beyond(1.0) << PLANES,
        }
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

    #[inline]
    fn fill(&mut self, [a, b, c]: [&Vertex; 3], tag: Tag) {
        // Y runs down the picture, so anticlockwise corners have a negative cross product.
        let area = (c.screen - a.screen).perp_dot(b.screen - a.screen);
        if area <= 0 {
            return;
        }
        let size = self.camera.size.as_ivec2();
        let pixel = |screen: IVec2| screen >> SUBPIXELS.ilog2();
        let first = pixel(a.screen.min(b.screen).min(c.screen)).max(IVec2::ZERO);
        let last = pixel(a.screen.max(b.screen).max(c.screen)).min(size - 1);
        let mut edges =
            [(b, c), (c, a), (a, b)].map(|(from, to)| Edge::new(from.screen, to.screen, first));
        let [toward_b, toward_c] =
            [b, c].map(|corner| (corner.nearness - a.nearness) / area as f32);

        for y in first.y..=last.y {
            let mut inside = edges.map(|edge| edge.inside);
            for x in first.x..=last.x {
                let signs = (inside[0] | inside[1] | inside[2]).as_vec4();
                let covered: BVec4A = signs.cmpge(Vec4::ZERO);
                if covered.any() {
                    let weight = |edge: usize| (inside[edge] + edges[edge].tie).as_vec4();
                    let nearness = weight(1) * toward_b + weight(2) * toward_c + a.nearness;
                    self.samples[(y * size.x + x) as usize].claim(covered, nearness, tag);
                }
                inside = [0, 1, 2].map(|edge| inside[edge] + edges[edge].step.x);
            }
            for edge in &mut edges {
                edge.inside += edge.step.y;
            }
        }
    }
}

/// Twice the area between an edge and each sample of a pixel: not negative on the inner side.
#[derive(Clone, Copy)]
struct Edge {
    inside: IVec4,
    /// The change for a pixel across, and down.
    step: IVec2,
    /// 1 if samples exactly on the edge belong to the neighbour, and has been subtracted.
    tie: i32,
}

impl Edge {
    #[inline]
    fn new(from: IVec2, to: IVec2, pixel: IVec2) -> Self {
        let inward = -(to - from).perp();
        let tie = i32::from(inward.to_array() < [0, 0]);
        let corner = inward.dot(pixel * SUBPIXELS - from) - tie;
        let inside = IVec4::from_array(SAMPLE_X) * inward.x
            + IVec4::from_array(SAMPLE_Y) * inward.y
            + corner;
        Self { inside, step: inward * SUBPIXELS, tie }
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
