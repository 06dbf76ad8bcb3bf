//! Terrain as triangles: a quadtree on each face of a cube, refined towards the eye.
//!
//! A chunk splits when its quads would span too many pixels. Before it is replaced by its parent,
//! its odd vertices morph onto the parent's surface, by an amount that depends only on where each
//! vertex is. So nothing pops, and neighbours agree along their shared edge without knowing of
//! each other.

use glam::{Mat3A, Vec2, Vec3A};

use super::globe::Globe;
use super::ocean;
use crate::math::simd::{F32x16, LANES, Vec3x16, gather, prefetch, simd_dispatch};
use crate::raster::{Camera, Coverage, Cylinder, Vertex};
use crate::universe::{Address, MAX_RELIEF, Terrain};

/// The number of quads along a chunk's side.
const QUADS: usize = 4;
/// The number of vertices along a chunk's side.
const SIDE: usize = QUADS + 1;
const BATCHES: usize = (SIDE * SIDE).div_ceil(LANES);
const ODD_EDGE_VERTICES: [usize; 8] = [1, 3, 5, 9, 15, 19, 21, 23];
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

/// A chunk's children are dropped once it has been fine enough without them for this many pictures. A recording
/// may be drawn in turn with the player's own picture, and in more detail.
const KEPT_PICTURES: u32 = 8;
/// They are kept for longer while the chunk is only out of sight, since the ship may turn back to it.
const KEPT_PICTURES_OUT_OF_SIGHT: u32 = 300;

/// The chunks around the eye. It is never near enough to two worlds to see the terrain of both.
#[derive(Default)]
pub(super) struct TerrainMesh {
    /// A world, with the chunk of each face of its cube.
    faces: Option<(Address, Box<[TerrainTree; 6]>)>,
    pictures_drawn: u32,
}

/// A chunk, with those of the finer ones within it that have been needed lately.
struct TerrainTree {
    children: Option<Box<[TerrainTree; 4]>>,
    /// The last picture in which the chunk was in sight and too coarse.
    split_in_picture: u32,
    chunk: TerrainChunk,
}

/// A square of one cube face. Each level halves the width of the one before.
#[derive(Clone, Copy)]
struct QuadtreeNode {
    face: u16,
    level: u16,
    x: u16,
    y: u16,
}

/// The ground of one quadtree node. Most chunks are only culled or split, so their vertices are kept out of the way.
struct TerrainChunk {
    node: QuadtreeNode,
    vertices: Box<ChunkVertices>,
    middle: Vec3A,
    /// The longest chord from the middle to a vertex.
    spread: f32,
    /// The heights of the lowest and the highest vertex.
    foot: f32,
    summit: f32,
    /// Bounds on the height of this chunk's vertices and of any finer ones within it.
    low: f32,
    high: f32,
}

/// The vertices of a chunk, in row-major order.
struct ChunkVertices {
    ups: [Vec3x16; BATCHES],
    heights: [F32x16; BATCHES],
    /// How far each is under the parent's surface: on a plain sphere, and what the full relief adds to that.
    gaps_to_parent: [[F32x16; 2]; BATCHES],
}

/// The chunks of one world that may show in one frame.
pub(super) struct VisibleTerrain<'a> {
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
    chunks: Vec<VisibleChunk<'a>>,
}

/// It has all that a band needs to know of a chunk before it reads the vertices, since they are seldom in the cache.
struct VisibleChunk<'a> {
    node: QuadtreeNode,
    vertices: &'a ChunkVertices,
    bounds: Cylinder,
}

impl TerrainMesh {
    /// `None` if the world has no ground.
    pub(super) fn in_sight(
        &mut self,
        globe: &Globe,
        camera: &Camera,
    ) -> Option<VisibleTerrain<'_>> {
        const USUAL_CHUNKS: usize = 512;
        let terrain = globe.body.terrain.as_ref()?;
        self.faces.take_if(|(address, _)| *address != globe.body.address);
        let (_, faces) = self.faces.get_or_insert_with(|| {
            let root =
                |face: u16| TerrainTree::new(QuadtreeNode { face, level: 0, x: 0, y: 0 }, terrain);
            (globe.body.address, Box::new([0, 1, 2, 3, 4, 5].map(root)))
        });
        self.pictures_drawn = self.pictures_drawn.wrapping_add(1);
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
            chunks: Vec::with_capacity(USUAL_CHUNKS),
        };
        let mut pending = Vec::from_iter(faces.iter_mut());
        while let Some(TerrainTree { children, split_in_picture, chunk }) = pending.pop() {
            let is_split = visible.is_too_coarse(chunk)
                && chunk.node.width() > QUADS as f32 * FINEST_QUAD_M * globe.metre;
            let kept_pictures = if is_split { KEPT_PICTURES_OUT_OF_SIGHT } else { KEPT_PICTURES };
            if self.pictures_drawn.wrapping_sub(*split_in_picture) > kept_pictures {
                *children = None;
            }
            if !visible.is_in_sight(globe, chunk) {
                continue;
            }
            if is_split {
                *split_in_picture = self.pictures_drawn;
                let child = |number| TerrainTree::new(chunk.node.child(number), terrain);
                let children = children.get_or_insert_with(|| Box::new([0, 1, 2, 3].map(child)));
                // The nearest child can hide the two beside it, and those can hide the one opposite.
                let distance =
                    |child: &usize| children[*child].chunk.middle.distance_squared(nadir).to_bits();
                let nearest = (0..4).min_by_key(distance).unwrap_or(0);
                let mut children = children.each_mut().map(Some);
                pending.extend((0..4).rev().filter_map(|step| children[nearest ^ step].take()));
            } else if chunk.summit >= 0.0 || !is_above_sea(globe) {
                let bounds = visible.bounds(globe, chunk);
                visible.chunks.push(VisibleChunk {
                    node: chunk.node,
                    vertices: &chunk.vertices,
                    bounds,
                });
            }
        }
        Some(visible)
    }
}

/// Whether the eye is above a sea, whose surface then hides the bed.
fn is_above_sea(globe: &Globe) -> bool {
    globe.body.kind.has_sea() && !globe.is_eye_underwater()
}

impl VisibleTerrain<'_> {
    pub(super) fn rasterise(&self, coverage: &mut Coverage, surface: u16) {
        simd_dispatch!({
            let mut vertices = Default::default();
            let mut in_band = Vec::with_capacity(self.chunks.len());
            in_band.extend(
                self.chunks.iter().filter(|chunk| !coverage.misses_cylinder(&chunk.bounds)),
            );
            for (index, chunk) in in_band.iter().enumerate() {
                if let Some(next) = in_band.get(index + 2) {
                    prefetch(next.vertices);
                }
                self.project(chunk, &mut vertices);
                let vertices = &vertices.as_flattened()[..SIDE * SIDE];
                if coverage.may_show(vertices) {
                    let faces = if chunk.node.is_mirrored() { &MIRRORED_FACES } else { &FACES };
                    coverage.smooth_triangles(vertices, faces, surface);
                }
            }
        })
    }

    /// All ground is taken to be as high as it is at the nadir.
    fn is_too_coarse(&self, chunk: &TerrainChunk) -> bool {
        let chord = (chunk.middle.distance(self.nadir) - chunk.spread).max(0.0);
        (chord * chord + self.altitude * self.altitude).sqrt()
            < self.split_ratio * chunk.node.width()
    }

    /// False if a chunk and all within it are out of the picture, behind the horizon or hidden by water.
    fn is_in_sight(&self, globe: &Globe, chunk: &TerrainChunk) -> bool {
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
        (high > 1.0 || !is_above_sea)
            && centre.length() - radius < (horizon(self.eye.length()) + horizon(high)).min(sight)
            && self.camera.may_see(self.to_view * centre, radius / globe.metre)
    }

    /// The bounds of the chunk's own triangles. Ground is mostly seen at a slant, where a sphere would reach into many more bands.
    fn bounds(&self, globe: &Globe, chunk: &TerrainChunk) -> Cylinder {
        const ROUNDING_MARGIN: f32 = 2e-6;
        let top = 1.0 + chunk.summit * self.relief_scale;
        let bottom = (1.0 + chunk.foot * self.relief_scale) * (1.0 - chunk.spread.powi(2) / 2.0);
        Cylinder {
            centre: self.to_view * (chunk.middle * top.midpoint(bottom) - self.eye),
            axis: self.to_view * chunk.middle * globe.metre,
            radius: (chunk.spread * top + ROUNDING_MARGIN) / globe.metre,
            half_height: ((top - bottom) / 2.0 + ROUNDING_MARGIN) / globe.metre,
        }
    }

    /// Finds the chunk's vertices in the picture, with the odd ones morphed towards its parent's surface.
    #[inline(always)]
    fn project(&self, chunk: &VisibleChunk, vertices: &mut [[Vertex; LANES]; BATCHES]) {
        let (merge_distance, mut morphs) =
            (2.0 * self.split_ratio * chunk.node.width(), [F32x16::ZERO; BATCHES]);
        let ChunkVertices { ups, heights, gaps_to_parent } = chunk.vertices;
        for batch in 0..BATCHES {
            let (up, [on_sphere, by_relief]) = (ups[batch], gaps_to_parent[batch]);
            morphs[batch] = ((up - self.nadir).length_squared() + self.altitude * self.altitude)
                .sqrt()
                .smoothstep(MORPH_START * merge_distance, merge_distance);
            let height = (heights[batch] + by_relief * morphs[batch]) * self.relief_scale
                + on_sphere * morphs[batch];
            let point = (up * (1.0 + height) - self.eye).transformed(self.to_view);
            vertices[batch] = Vertex::project_all(&self.camera, &point);
        }
        let vertices = vertices.as_flattened_mut();
        if (morphs[0].at_least(morphs[1]) + f32::EPSILON - 1.0).any() {
            for index in ODD_EDGE_VERTICES {
                // A coarser neighbour has no vertex here. Joining the next one leaves no pinhole.
                let is_merged = morphs[index / LANES].lane(index % LANES) == 1.0;
                vertices[index] = vertices[index - usize::from(is_merged) * step_to_even(index)];
            }
        }
    }
}

/// How far a vertex is from the even ones on either side, in the list of vertices. It is zero for an even one.
#[inline(always)]
const fn step_to_even(index: usize) -> usize {
    if index < SIDE * SIDE { index % SIDE % 2 + index / SIDE % 2 * SIDE } else { 0 }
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

    /// The point of the cube under one vertex. Every node that has the vertex computes the same bits.
    fn cube_point(self, index: usize) -> Vec3A {
        let quads = (QUADS << self.level) as f32;
        let along = |node: u16, vertex: usize| {
            (2.0 * (usize::from(node) * QUADS + vertex) as f32 - quads) / quads
        };
        let outward = if self.is_mirrored() { -1.0 } else { 1.0 };
        let (x, y) = (along(self.x, index % SIDE), along(self.y, index / SIDE));
        match self.face % 3 {
            0 => Vec3A::new(outward, x, y),
            1 => Vec3A::new(y, outward, x),
            _ => Vec3A::new(x, y, outward),
        }
    }
}

impl TerrainTree {
    fn new(node: QuadtreeNode, terrain: &Terrain) -> Self {
        Self { children: None, split_in_picture: 0, chunk: TerrainChunk::new(node, terrain) }
    }
}

impl TerrainChunk {
    fn new(node: QuadtreeNode, terrain: &Terrain) -> Self {
        /// How far the ground may rise or fall between vertices, as a share of the chunk's width.
        const ROUGHNESS: f32 = 0.16;
        const LAST: usize = SIDE * SIDE - 1;
        let points: [Vec3A; SIDE * SIDE] = std::array::from_fn(|index| node.cube_point(index));
        let (lengths, directions) = (points.map(Vec3A::length), points.map(Vec3A::normalize));
        let ups: [Vec3x16; BATCHES] = std::array::from_fn(|batch| {
            Vec3x16::gather(|lane| directions[(batch * LANES + lane).min(LAST)])
        });
        let heights = ups.each_ref().map(|ups| terrain.ground(ups, F32x16::ZERO).height);
        let gap_to_parent = |index: usize, relief: f32| {
            // Seen from the centre, a straight edge is a line on the cube. Along that line, the ratio of
            // the distance to the cube and the distance to the edge changes linearly.
            let radius = |index: usize| 1.0 + heights[index / LANES].lane(index % LANES) * relief;
            let (ratio, step) =
                (|index: usize| lengths[index] / radius(index), step_to_even(index));
            if step == 0 {
                0.0
            } else {
                lengths[index] / ratio(index - step).midpoint(ratio(index + step)) - radius(index)
            }
        };
        let gaps_to_parent = std::array::from_fn(|batch| {
            let [plain, full] =
                [0.0, 1.0].map(|relief| gather(|lane| gap_to_parent(batch * LANES + lane, relief)));
            [plain, full - plain]
        });
        let all_heights = || heights.iter().flat_map(|heights| heights.0);
        let middle = directions[LAST / 2];
        let foot = all_heights().fold(f32::MAX, f32::min);
        let summit = all_heights().fold(f32::MIN, f32::max);
        let margin = ROUGHNESS * node.width();
        Self {
            node,
            vertices: Box::new(ChunkVertices { ups, heights, gaps_to_parent }),
            middle,
            spread: directions.iter().map(|up| up.distance(middle)).fold(0.0, f32::max),
            foot,
            summit,
            low: (foot - margin).max(-MAX_RELIEF),
            high: (summit + margin).min(MAX_RELIEF),
        }
    }
}
