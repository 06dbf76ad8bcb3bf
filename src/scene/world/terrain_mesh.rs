//! Terrain as triangles: a quadtree on each face of a cube, refined towards the eye.
//!
//! A chunk splits when its quads would span too many pixels. Before it is replaced by its parent,
//! its odd vertices morph onto the parent's surface, by an amount that depends only on where each
//! vertex is. So nothing pops, and neighbours agree along their shared edge without knowing of
//! each other.

use std::sync::Arc;

use glam::{Mat3A, Vec2, Vec3A};

use super::globe::Globe;
use super::ocean;
use crate::math::simd::{F32x16, LANES, Vec3x16, simd_dispatch};
use crate::math::smoothstep;
use crate::raster::{Camera, Coverage, SurfaceTag, Vertex};
use crate::scene::cache::Cache;
use crate::universe::{Address, MAX_RELIEF, Terrain};

/// The number of quads along a chunk's side.
const QUADS: usize = 4;
/// The number of vertices along a chunk's side.
const SIDE: usize = QUADS + 1;

/// The most pixels that a quad may span in a picture of the reference height. In a taller picture
/// quads are finer on the ground but span more pixels, since shading carries the detail within
/// them.
const MAX_QUAD_PIXELS: f32 = 5.0;
const REFERENCE_HEIGHT_PIXELS: f32 = 64.0;
/// Chunks split within at least this many of their own widths. Otherwise a neighbour could be two
/// levels coarser, or still morphing where they meet.
const MIN_SPLIT_RATIO: f32 = 2.3;
/// The share of its parent's splitting distance at which a vertex starts to morph.
const MORPH_START: f32 = 0.82;
const FINEST_QUAD_M: f32 = 2.5;

/// The chunks of every world that has been drawn lately.
#[derive(Default)]
pub(super) struct TerrainMesh {
    chunks: Cache<(Address, QuadtreeNode), Arc<TerrainChunk>, 3000>,
}

/// A square of one cube face. Each level halves the width of the one before.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct QuadtreeNode {
    face: u8,
    level: u8,
    x: u16,
    y: u16,
}

/// The ground at the vertices of one quadtree node.
struct TerrainChunk {
    /// Unit vectors, each with the height of the ground under it.
    vertices: [(Vec3A, f32); SIDE * SIDE],
    middle: Vec3A,
    /// The longest chord from the middle to a vertex.
    spread: f32,
    /// Bounds on the height of this chunk's vertices and of any finer ones within it.
    low: f32,
    high: f32,
}

/// What the walk of the quadtree needs to know of one world in one frame.
struct TerrainView<'a> {
    globe: &'a Globe<'a>,
    terrain: &'a Terrain,
    camera: Camera,
    /// Takes radii in the world's axes to metres in view space.
    to_view: Mat3A,
    /// The unit vector from the world's centre through the eye.
    nadir: Vec3A,
    /// The eye's height over the ground beneath it.
    altitude: f32,
    /// The share of their true height at which mountains are drawn.
    relief_scale: f32,
    /// A chunk splits when it is nearer than this many of its own widths.
    split_ratio: f32,
    tag: SurfaceTag,
}

impl TerrainMesh {
    pub(super) fn rasterise(
        &mut self,
        globe: &Globe,
        terrain: &Terrain,
        coverage: &mut Coverage,
        tag: SurfaceTag,
    ) {
        let (camera, nadir) = (*coverage.camera(), globe.eye.normalize());
        let quad_pixels =
            MAX_QUAD_PIXELS * (camera.size.y as f32 / REFERENCE_HEIGHT_PIXELS).max(1.0).sqrt();
        // Triangles cost more than octaves of noise, so they take only part of any extra detail.
        let pixel_angle = (camera.pixel_angle() * camera.detail_angle()).sqrt();
        let view = TerrainView {
            globe,
            terrain,
            camera,
            to_view: camera.world_to_view() * globe.to_sector() * (1.0 / globe.metre),
            nadir,
            altitude: globe.eye_height() - terrain.ground_under(nadir).height,
            relief_scale: globe.relief_scale(),
            split_ratio: (1.0 / (QUADS as f32 * quad_pixels * pixel_angle)).max(MIN_SPLIT_RATIO),
            tag,
        };
        for face in 0..6 {
            self.descend(&view, QuadtreeNode { face, level: 0, x: 0, y: 0 }, coverage);
        }
    }

    fn descend(&mut self, view: &TerrainView, node: QuadtreeNode, coverage: &mut Coverage) {
        let key = (view.globe.body.address, node);
        let chunk =
            self.chunks.get_or_insert_with(key, || Arc::new(TerrainChunk::new(node, view.terrain)));
        if !view.may_see(&chunk) {
            return;
        }
        let nearest = view.distance((chunk.middle.distance(view.nadir) - chunk.spread).max(0.0));
        if nearest < view.split_ratio * node.width()
            && node.width() > QUADS as f32 * FINEST_QUAD_M * view.globe.metre
        {
            // The nearest children go first, so that what they hide is never drawn.
            let mut children = node.children();
            children.sort_by_key(|child| {
                chunk.vertices[child.corner_of_parent()].0.distance_squared(view.nadir).to_bits()
            });
            for child in children {
                self.descend(view, child, coverage);
            }
        } else {
            view.rasterise_chunk(node, &chunk, coverage);
        }
    }
}

impl TerrainView<'_> {
    /// The distance from the eye to ground at a chord from the nadir, taking all ground to be as
    /// high as it is at the nadir.
    fn distance(&self, chord: f32) -> f32 {
        (chord * chord + self.altitude * self.altitude).sqrt()
    }

    /// Whether the eye is above a sea, whose surface then hides the bed.
    fn is_above_sea(&self) -> bool {
        self.globe.body.kind.has_sea() && !self.globe.is_eye_underwater()
    }

    /// Whether a chunk may be in the picture, and not behind the horizon or hidden by water.
    fn may_see(&self, chunk: &TerrainChunk) -> bool {
        /// The radius of the sphere that is taken to hide whatever is behind it, where no sea does.
        const SOLID_CORE: f32 = 1.0 - 0.6 * MAX_RELIEF;
        let (low, high) =
            (1.0 + chunk.low * self.relief_scale, 1.0 + chunk.high * self.relief_scale);
        let is_above_sea = self.is_above_sea();
        let core = if is_above_sea { 1.0 } else { SOLID_CORE };
        let sight = if self.globe.is_eye_underwater() {
            ocean::MAX_SIGHT_M * self.globe.metre
        } else {
            f32::MAX
        };
        let horizon = |radius: f32| (radius * radius - core * core).max(0.0).sqrt();
        let centre = chunk.middle * ((low + high) / 2.0) - self.globe.eye;
        let radius = Vec2::new(chunk.spread * high, (high - low) / 2.0).length()
            + chunk.spread * (high - low);
        (high > 1.0 || !is_above_sea)
            && centre.length() - radius
                < (horizon(self.globe.eye.length()) + horizon(high)).min(sight)
            && self.camera.may_see(self.to_view * centre, radius / self.globe.metre)
    }

    fn rasterise_chunk(&self, node: QuadtreeNode, chunk: &TerrainChunk, coverage: &mut Coverage) {
        if self.is_above_sea() && chunk.vertices.iter().all(|&(_, height)| height < 0.0) {
            return;
        }
        let vertices = self.vertices(node, chunk);
        if !coverage.may_show(&vertices) {
            return;
        }
        let (across, down) = if node.is_mirrored() { (SIDE, 1) } else { (1, SIDE) };
        let triangle = |number: usize| {
            let (quad, is_second) = (number / 2, number % 2 == 1);
            let steps = if is_second { [0, SIDE + 1, down] } else { [0, across, SIDE + 1] };
            (steps.map(|step| &vertices[quad / QUADS * SIDE + quad % QUADS + step]), self.tag)
        };
        coverage.triangles((0..2 * QUADS * QUADS).map(triangle));
    }

    /// The chunk's vertices in the picture, with the odd ones morphed towards its parent's surface.
    fn vertices(&self, node: QuadtreeNode, chunk: &TerrainChunk) -> [Vertex; SIDE * SIDE] {
        simd_dispatch!({
            let merge_distance = 2.0 * self.split_ratio * node.width();
            let (mut points, mut morphs) = ([Vec3A::ZERO; SIDE * SIDE], [0.0; SIDE * SIDE]);
            for (index, &(up, height)) in chunk.vertices.iter().enumerate() {
                points[index] =
                    self.to_view * (up * (1.0 + height * self.relief_scale) - self.globe.eye);
                morphs[index] = up.distance_squared(self.nadir);
            }
            for morph in &mut morphs {
                *morph = smoothstep(
                    MORPH_START * merge_distance,
                    merge_distance,
                    (*morph + self.altitude * self.altitude).sqrt(),
                );
            }
            let mut vertices = [Vertex::default(); SIDE * SIDE];
            for (y, x) in (0..SIDE * SIDE).map(|index| (index / SIDE, index % SIDE)) {
                // `step` leads to the even vertex on either side. It is 0 for an even vertex.
                let (index, step) = (y * SIDE + x, x % 2 + y % 2 * SIDE);
                let point = if (x % QUADS == 0 || y % QUADS == 0) && morphs[index] == 1.0 {
                    // A coarser neighbour has no vertex here. Joining the next one leaves no
                    // pinhole.
                    points[index - step]
                } else {
                    points[index]
                        + (points[index - step].midpoint(points[index + step]) - points[index])
                            * morphs[index]
                };
                vertices[index] = Vertex::new(&self.camera, point);
            }
            vertices
        })
    }
}

impl QuadtreeNode {
    /// The width in radii of a node at the middle of a face, where chunks are largest.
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

    /// The unit vector through one vertex. Every node that has the vertex computes the same bits.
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

impl TerrainChunk {
    fn new(node: QuadtreeNode, terrain: &Terrain) -> Self {
        /// How far the ground may rise or fall between vertices, as a share of the chunk's width.
        const ROUGHNESS: f32 = 0.16;
        let mut vertices: [_; SIDE * SIDE] =
            std::array::from_fn(|index| (node.direction(index), 0.0));
        for batch in vertices.chunks_mut(LANES) {
            let ground =
                terrain.ground(&Vec3x16::gather(|lane| batch[lane % batch.len()].0), F32x16::ZERO);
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
