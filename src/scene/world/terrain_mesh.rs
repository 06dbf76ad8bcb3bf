//! Terrain as triangles: a quadtree on each face of a cube, refined towards the eye.
//!
//! A chunk splits when its quads would span too many pixels. Before it is replaced by its parent,
//! its odd vertices morph onto the parent's surface, by an amount that depends only on where each
//! vertex is. So nothing pops, and neighbours agree along their shared edge without knowing of
//! each other.

use std::cmp::Reverse;
use std::sync::Arc;

use glam::{Mat3A, Vec2, Vec3A};

use super::globe::Globe;
use super::ocean;
use crate::math::simd::{F32x16, LANES, Vec3x16, simd_dispatch};
use crate::raster::{Camera, Coverage, SurfaceTag, Vertex};
use crate::scene::cache::Cache;
use crate::universe::{Address, MAX_RELIEF, Terrain};

/// The number of quads along a chunk's side.
const QUADS: usize = 4;
/// The number of vertices along a chunk's side.
const SIDE: usize = QUADS + 1;
const BATCHES: usize = (SIDE * SIDE).div_ceil(LANES);
const FACES: [[u16; 3]; 2 * QUADS * QUADS] = faces(1, SIDE as u16);
const MIRRORED_FACES: [[u16; 3]; 2 * QUADS * QUADS] = faces(SIDE as u16, 1);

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

/// The chunks that have been drawn lately. The eye is never near enough to two worlds to see the terrain of both.
#[derive(Default)]
pub(super) struct TerrainMesh {
    world: Option<Address>,
    chunks: Cache<QuadtreeNode, Arc<TerrainChunk>, 3000>,
}

/// A square of one cube face. Each level halves the width of the one before.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct QuadtreeNode {
    face: u16,
    level: u16,
    x: u16,
    y: u16,
}

/// The ground at the vertices of one quadtree node.
struct TerrainChunk {
    node: QuadtreeNode,
    /// The vertices in row-major order, as unit vectors and the heights of the ground under them.
    ups: [Vec3x16; BATCHES],
    heights: [F32x16; BATCHES],
    middle: Vec3A,
    /// The unit vectors through the corners, in the order of the children that have them.
    corners: [Vec3A; 4],
    /// The longest chord from the middle to a vertex.
    spread: f32,
    /// The height of the highest vertex.
    summit: f32,
    /// Bounds on the height of this chunk's vertices and of any finer ones within it.
    low: f32,
    high: f32,
}

/// The chunks of one world that may show in one frame.
pub(super) struct VisibleTerrain {
    camera: Camera,
    /// Takes radii in the world's axes to metres in view space.
    to_view: Mat3A,
    eye: Vec3A,
    /// The unit vector from the world's centre through the eye.
    nadir: Vec3A,
    /// The eye's height over the ground beneath it.
    altitude: f32,
    /// The share of their true height at which mountains are drawn.
    relief_scale: f32,
    /// A chunk splits when it is nearer than this many of its own widths.
    split_ratio: f32,
    /// They are in order from near to far, so that what the near ones hide is never drawn.
    chunks: Vec<(Arc<TerrainChunk>, BoundingSphere)>,
}

/// In metres, in view space.
struct BoundingSphere {
    centre: Vec3A,
    radius: f32,
}

impl TerrainMesh {
    /// `None` if the world has no ground, or is so far away that it is a plain sphere.
    pub(super) fn in_sight(&mut self, globe: &Globe, camera: &Camera) -> Option<VisibleTerrain> {
        let terrain = globe.body.terrain.as_ref().filter(|_| globe.relief_scale() > 0.0)?;
        if self.world.replace(globe.body.address) != Some(globe.body.address) {
            self.chunks = Cache::default();
        }
        let nadir = globe.eye.normalize();
        let quad_pixels =
            MAX_QUAD_PIXELS * (camera.size.y as f32 / REFERENCE_HEIGHT_PIXELS).max(1.0).sqrt();
        // Triangles cost more than octaves of noise, so they take only part of any extra detail.
        let pixel_angle = (camera.pixel_angle() * camera.detail_angle()).sqrt();
        let mut visible = VisibleTerrain {
            camera: *camera,
            to_view: camera.world_to_view() * globe.to_sector() * (1.0 / globe.metre),
            eye: globe.eye,
            nadir,
            altitude: globe.eye_height() - terrain.ground_under(nadir).height,
            relief_scale: globe.relief_scale(),
            split_ratio: (1.0 / (QUADS as f32 * quad_pixels * pixel_angle)).max(MIN_SPLIT_RATIO),
            chunks: Vec::new(),
        };
        let mut pending =
            Vec::from_iter((0..6).map(|face| QuadtreeNode { face, level: 0, x: 0, y: 0 }));
        while let Some(node) = pending.pop() {
            let make = || Arc::new(TerrainChunk::new(node, terrain));
            let chunk = self.chunks.get_or_insert_with(node, make);
            let Some(bounds) = visible.bounds_if_in_sight(globe, &chunk) else { continue };
            if visible.is_too_coarse(&chunk)
                && node.width() > QUADS as f32 * FINEST_QUAD_M * globe.metre
            {
                let mut order = [0, 1, 2, 3];
                let distances =
                    chunk.corners.map(|corner| corner.distance_squared(nadir).to_bits());
                order.sort_unstable_by_key(|&child| Reverse(distances[usize::from(child)]));
                pending.extend(order.map(|child| node.child(child)));
            } else if chunk.summit >= 0.0 || !is_above_sea(globe) {
                visible.chunks.push((chunk, bounds));
            }
        }
        Some(visible)
    }
}

/// Whether the eye is above a sea, whose surface then hides the bed.
fn is_above_sea(globe: &Globe) -> bool {
    globe.body.kind.has_sea() && !globe.is_eye_underwater()
}

impl VisibleTerrain {
    pub(super) fn rasterise(&self, coverage: &mut Coverage, tag: SurfaceTag) {
        let mut vertices = [Vertex::default(); SIDE * SIDE];
        for (chunk, bounds) in &self.chunks {
            if coverage.misses(bounds.centre, bounds.radius) {
                continue;
            }
            self.project(chunk, &mut vertices);
            if coverage.may_show(&vertices) {
                let faces = if chunk.node.is_mirrored() { &MIRRORED_FACES } else { &FACES };
                coverage.triangles(&vertices, faces, |_| tag);
            }
        }
    }

    /// All ground is taken to be as high as it is at the nadir.
    fn is_too_coarse(&self, chunk: &TerrainChunk) -> bool {
        let chord = (chunk.middle.distance(self.nadir) - chunk.spread).max(0.0);
        (chord * chord + self.altitude * self.altitude).sqrt()
            < self.split_ratio * chunk.node.width()
    }

    /// `None` if a chunk is out of the picture, behind the horizon or hidden by water.
    fn bounds_if_in_sight(&self, globe: &Globe, chunk: &TerrainChunk) -> Option<BoundingSphere> {
        /// The radius of the sphere that is taken to hide whatever is behind it, where no sea does.
        const SOLID_CORE: f32 = 1.0 - 0.6 * MAX_RELIEF;
        let (low, high) =
            (1.0 + chunk.low * self.relief_scale, 1.0 + chunk.high * self.relief_scale);
        let is_above_sea = is_above_sea(globe);
        let core = if is_above_sea { 1.0 } else { SOLID_CORE };
        let sight =
            if globe.is_eye_underwater() { ocean::MAX_SIGHT_M * globe.metre } else { f32::MAX };
        let horizon = |radius: f32| (radius * radius - core * core).max(0.0).sqrt();
        let centre = chunk.middle * ((low + high) / 2.0) - self.eye;
        let radius = Vec2::new(chunk.spread * high, (high - low) / 2.0).length()
            + chunk.spread * (high - low);
        let bounds = BoundingSphere { centre: self.to_view * centre, radius: radius / globe.metre };
        let is_in_sight = (high > 1.0 || !is_above_sea)
            && centre.length() - radius < (horizon(self.eye.length()) + horizon(high)).min(sight)
            && self.camera.may_see(bounds.centre, bounds.radius);
        is_in_sight.then_some(bounds)
    }

    /// Finds the chunk's vertices in the picture, with the odd ones morphed towards its parent's surface.
    fn project(&self, chunk: &TerrainChunk, vertices: &mut [Vertex; SIDE * SIDE]) {
        simd_dispatch!({
            let merge_distance = 2.0 * self.split_ratio * chunk.node.width();
            let (mut points, mut morphs) = ([Vec3x16::default(); BATCHES], [F32x16::ZERO; BATCHES]);
            for batch in 0..BATCHES {
                let (up, radius) =
                    (chunk.ups[batch], 1.0 + chunk.heights[batch] * self.relief_scale);
                points[batch] = (up * radius - self.eye).transformed(self.to_view);
                morphs[batch] = ((up - self.nadir).length_squared()
                    + self.altitude * self.altitude)
                    .sqrt()
                    .smoothstep(MORPH_START * merge_distance, merge_distance);
            }
            if morphs.iter().any(|shares| shares.any()) {
                morph(&mut points, &morphs);
            }
            for (vertices, points) in vertices.chunks_mut(LANES).zip(&points) {
                Vertex::project_all(&self.camera, points, vertices);
            }
        })
    }
}

/// Moves each odd vertex by its share of the way to the line between the even vertices on either side.
#[inline(always)]
fn morph(points: &mut [Vec3x16; BATCHES], shares: &[F32x16; BATCHES]) {
    let point =
        |points: &[Vec3x16; BATCHES], index: usize| points[index / LANES].lane(index % LANES);
    for y in 0..SIDE {
        for x in 0..SIDE {
            let (index, step) = (y * SIDE + x, x % 2 + y % 2 * SIDE);
            let share = shares[index / LANES].lane(index % LANES);
            if step == 0 {
                continue;
            }
            let (own, before) = (point(points, index), point(points, index - step));
            let moved = if (x % QUADS == 0 || y % QUADS == 0) && share == 1.0 {
                // A coarser neighbour has no vertex here. Joining the next one leaves no pinhole.
                before
            } else {
                own + (before.midpoint(point(points, index + step)) - own) * share
            };
            points[index / LANES].set(index % LANES, moved);
        }
    }
}

/// The triangles of a chunk, given the steps in the list of vertices to two of a quad's corners.
const fn faces(across: u16, down: u16) -> [[u16; 3]; 2 * QUADS * QUADS] {
    let (mut faces, mut quad) = ([[0; 3]; 2 * QUADS * QUADS], 0);
    while quad < QUADS * QUADS {
        let first = (quad / QUADS * SIDE + quad % QUADS) as u16;
        faces[2 * quad] = [first, first + across, first + across + down];
        faces[2 * quad + 1] = [first, first + across + down, first + down];
        quad += 1;
    }
    faces
}

impl QuadtreeNode {
    /// The width in radii of a node at the middle of a face, where chunks are largest.
    fn width(self) -> f32 {
        2.0 / f32::from(1_u16 << self.level)
    }

    /// One of the four children, in row-major order.
    fn child(self, number: u16) -> Self {
        Self {
            level: self.level + 1,
            x: 2 * self.x + number % 2,
            y: 2 * self.y + number / 2,
            ..self
        }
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
        const LAST: usize = SIDE * SIDE - 1;
        let directions: [Vec3A; SIDE * SIDE] = std::array::from_fn(|index| node.direction(index));
        let ups: [Vec3x16; BATCHES] = std::array::from_fn(|batch| {
            Vec3x16::gather(|lane| directions[(batch * LANES + lane).min(LAST)])
        });
        let heights = ups.each_ref().map(|ups| terrain.ground(ups, F32x16::ZERO).height);
        let all_heights = || heights.iter().flat_map(|heights| heights.0);
        let (middle, summit) = (directions[LAST / 2], all_heights().fold(f32::MIN, f32::max));
        let margin = ROUGHNESS * node.width();
        Self {
            node,
            ups,
            heights,
            middle,
            corners: [0, QUADS, LAST - QUADS, LAST].map(|index| directions[index]),
            spread: directions.iter().map(|up| up.distance(middle)).fold(0.0, f32::max),
            summit,
            low: (all_heights().fold(f32::MAX, f32::min) - margin).max(-MAX_RELIEF),
            high: (summit + margin).min(MAX_RELIEF),
        }
    }
}
