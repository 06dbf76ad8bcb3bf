//! Terrain as triangles: a quadtree on each face of a cube, refined towards the eye.
//!
//! A chunk splits when its quads would span too many pixels. Before it is replaced by its parent,
//! its odd vertices slide onto the parent's surface, by an amount that depends only on where each
//! vertex is. So nothing pops, and neighbours agree along their shared edge without knowing of
//! each other.

use std::sync::Arc;

use glam::{Mat3A, Vec2, Vec3A};

use super::World;
use crate::curve::ease;
use crate::lanes::{LANES, Wide, Wide3, widest};
use crate::raster::{Camera, Coverage, Tag, Vertex};
use crate::scene::cache::Cache;
use crate::universe::{Address, MAX_RELIEF, Terrain};

/// Quads, and vertices, along a chunk's side.
const QUADS: usize = 4;
const SIDE: usize = QUADS + 1;

/// The most pixels that a quad may span, in a picture of this height. In a taller one they are
/// finer on the ground and coarser in pixels, since shading carries the detail within them.
const QUAD_PIXELS: (f32, f32) = (5.0, 64.0);
/// Chunks split within at least this many of their own widths, or a neighbour could be two levels
/// coarser, or still sliding where they meet.
const LEAST_SPLIT: f32 = 2.3;
/// The share of its parent's splitting distance at which a vertex starts to slide.
const SLIDE_FROM: f32 = 0.82;
/// Metres across the finest quad.
const FINEST: f32 = 2.5;

#[derive(Default)]
pub(super) struct Chunks(Cache<(Address, Node), Arc<Chunk>, 3000>);

/// A square of one cube face.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    face: u8,
    level: u8,
    x: u16,
    y: u16,
}

/// It never changes once made, so it can be shared.
struct Chunk {
    /// Unit vectors, each with the height of the ground under it.
    vertices: [(Vec3A, f32); SIDE * SIDE],
    middle: Vec3A,
    /// The longest chord from the middle to a vertex.
    spread: f32,
    /// Bounds on the height of its own vertices and of any finer ones.
    low: f32,
    high: f32,
}

/// One world's terrain in one frame.
struct Survey<'a> {
    world: &'a World<'a>,
    terrain: &'a Terrain,
    camera: Camera,
    /// From radii in the world's axes to metres in view space.
    to_view: Mat3A,
    /// The unit vector under the eye, and the eye's height over the ground there.
    nadir: Vec3A,
    clearance: f32,
    /// The share of their height to which the mountains have risen.
    relief: f32,
    split: f32,
    tag: Tag,
}

impl Chunks {
    pub(super) fn draw(
        &mut self,
        world: &World,
        terrain: &Terrain,
        relief: f32,
        coverage: &mut Coverage,
        tag: Tag,
    ) {
        let (camera, nadir) = (*coverage.camera(), world.eye.normalize());
        let quad = QUAD_PIXELS.0 * (camera.size.y as f32 / QUAD_PIXELS.1).max(1.0).sqrt();
        let survey = Survey {
            world,
            terrain,
            camera,
            to_view: camera.view() * world.to_local.transpose() * (1.0 / world.metre),
            nadir,
            clearance: world.height() - terrain.ground_under(nadir).height,
            relief,
            split: (1.0 / (QUADS as f32 * quad * camera.pixel_angle())).max(LEAST_SPLIT),
            tag,
        };
        for face in 0..6 {
            self.descend(&survey, Node { face, level: 0, x: 0, y: 0 }, coverage);
        }
    }

    fn descend(&mut self, survey: &Survey, node: Node, coverage: &mut Coverage) {
        let key = (survey.world.body.address, node);
        let chunk = self.0.get_or(key, || Arc::new(Chunk::new(node, survey.terrain)));
        if !survey.may_see(&chunk) {
            return;
        }
        let nearest =
            survey.distance((chunk.middle.distance(survey.nadir) - chunk.spread).max(0.0));
        if nearest < survey.split * node.width()
            && node.width() > QUADS as f32 * FINEST * survey.world.metre
        {
            // The nearest first, so that what they hide is never drawn.
            let mut children = node.children();
            children.sort_by_key(|child| {
                chunk.vertices[child.corner_of_parent()].0.distance_squared(survey.nadir).to_bits()
            });
            for child in children {
                self.descend(survey, child, coverage);
            }
        } else {
            survey.draw(node, &chunk, coverage);
        }
    }
}

impl Survey<'_> {
    /// How far the ground is at a chord from the nadir, were it all as high as the ground there.
    fn distance(&self, chord: f32) -> f32 {
        (chord * chord + self.clearance * self.clearance).sqrt()
    }

    /// Whether there is a sea, and it hides its bed.
    fn is_afloat(&self) -> bool {
        self.world.body.kind.has_sea() && !self.world.is_underwater()
    }

    fn may_see(&self, chunk: &Chunk) -> bool {
        let (low, high) = (1.0 + chunk.low * self.relief, 1.0 + chunk.high * self.relief);
        let afloat = self.is_afloat();
        let core = if afloat { 1.0 } else { 1.0 - 0.6 * MAX_RELIEF };
        let horizon = |radius: f32| (radius * radius - core * core).max(0.0).sqrt();
        let centre = chunk.middle * ((low + high) / 2.0) - self.world.eye;
        let radius = Vec2::new(chunk.spread * high, (high - low) / 2.0).length()
            + chunk.spread * (high - low);
        (high > 1.0 || !afloat)
            && centre.length() - radius
                < (horizon(self.world.eye.length()) + horizon(high)).min(self.world.sight())
            && self.camera.may_see(self.to_view * centre, radius / self.world.metre)
    }

    fn draw(&self, node: Node, chunk: &Chunk, coverage: &mut Coverage) {
        if self.is_afloat() && chunk.vertices.iter().all(|&(_, height)| height < 0.0) {
            return;
        }
        let vertices = self.vertices(node, chunk);
        if !coverage.may_show(&vertices) {
            return;
        }
        let (across, down) = if node.is_mirrored() { (SIDE, 1) } else { (1, SIDE) };
        for corner in (0..QUADS).flat_map(|y| (0..QUADS).map(move |x| y * SIDE + x)) {
            let [a, b, c, d] = [0, across, SIDE + 1, down].map(|step| &vertices[corner + step]);
            coverage.triangle([a, b, c], self.tag);
            coverage.triangle([a, c, d], self.tag);
        }
    }

    /// The chunk's vertices in the picture, with the odd ones slid towards its parent's surface.
    fn vertices(&self, node: Node, chunk: &Chunk) -> [Vertex; SIDE * SIDE] {
        widest!({
            let merge = 2.0 * self.split * node.width();
            let (mut points, mut slides) = ([Vec3A::ZERO; SIDE * SIDE], [0.0; SIDE * SIDE]);
            for (index, &(up, height)) in chunk.vertices.iter().enumerate() {
                points[index] = self.to_view * (up * (1.0 + height * self.relief) - self.world.eye);
                slides[index] = up.distance_squared(self.nadir);
            }
            for slide in &mut slides {
                *slide = ease(
                    SLIDE_FROM * merge,
                    merge,
                    (*slide + self.clearance * self.clearance).sqrt(),
                );
            }
            let mut vertices = [Vertex::default(); SIDE * SIDE];
            for (y, x) in (0..SIDE * SIDE).map(|index| (index / SIDE, index % SIDE)) {
                // The way to the even vertex on either side; none for one that is even itself.
                let (index, step) = (y * SIDE + x, x % 2 + y % 2 * SIDE);
                let point = if (x % QUADS == 0 || y % QUADS == 0) && slides[index] == 1.0 {
                    // A coarser neighbour has no vertex here. Joining the next one leaves no pinhole.
                    points[index - step]
                } else {
                    points[index]
                        + (points[index - step].midpoint(points[index + step]) - points[index])
                            * slides[index]
                };
                vertices[index] = Vertex::new(&self.camera, point);
            }
            vertices
        })
    }
}

impl Node {
    /// In radii, at the middle of a face, where chunks are largest.
    fn width(self) -> f32 {
        2.0 / f32::from(1_u16 << self.level)
    }

    fn children(self) -> [Self; 4] {
        [0, 1, 2, 3].map(|n| Self {
            level: self.level + 1,
            x: 2 * self.x + n % 2,
            y: 2 * self.y + n / 2,
            ..self
        })
    }

    /// The vertex of its parent's chunk that only this child touches.
    fn corner_of_parent(self) -> usize {
        usize::from(self.x % 2) * QUADS + usize::from(self.y % 2) * QUADS * SIDE
    }

    /// Every face counts along the positive axes, so that an edge runs the same way from both
    /// sides. Half of the faces are therefore seen in a mirror.
    fn is_mirrored(self) -> bool {
        self.face >= 3
    }

    /// The unit vector through one vertex: the same bits from any node that has it.
    fn direction(self, index: usize) -> Vec3A {
        let quads = (QUADS << self.level) as f32;
        let along = |node: u16, vertex: usize| {
            (2.0 * (usize::from(node) * QUADS + vertex) as f32 - quads) / quads
        };
        let outward = if self.is_mirrored() { -1.0 } else { 1.0 };
        let mut point = [outward, along(self.x, index % SIDE), along(self.y, index / SIDE)];
        point.rotate_right(usize::from(self.face % 3));
        Vec3A::from_array(point).normalize()
    }
}

impl Chunk {
    fn new(node: Node, terrain: &Terrain) -> Self {
        /// How far the ground may stray between vertices, as a share of the chunk's width.
        const ROUGHNESS: f32 = 0.16;
        let mut vertices: [_; SIDE * SIDE] =
            std::array::from_fn(|index| (node.direction(index), 0.0));
        for batch in vertices.chunks_mut(LANES) {
            let ground =
                terrain.ground(&Wide3::gather(|lane| batch[lane % batch.len()].0), Wide::ZERO);
            batch.iter_mut().zip(ground.height.0).for_each(|(vertex, height)| vertex.1 = height);
        }
        let middle = vertices[SIDE * SIDE / 2].0;
        let heights = || vertices.iter().map(|&(_, height)| height);
        let margin = ROUGHNESS * node.width();
        Self {
            vertices,
            middle,
            spread: vertices.iter().map(|(up, _)| up.distance(middle)).fold(0.0, f32::max),
            low: (heights().fold(f32::MAX, f32::min) - margin).max(-MAX_RELIEF),
            high: (heights().fold(f32::MIN, f32::max) + margin).min(MAX_RELIEF),
        }
    }
}
