//! Indexed triangle meshes: constructors for basic shapes, normal interpolation, and drawing.

use std::sync::OnceLock;

use fxhash::FxHashMap;
use glam::{Affine3A, Vec3A};

use super::{Coverage, Vertex};
use crate::math::simd::{LANES, Vec3x16, simd_dispatch};

#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    points: Vec<Vec3A>,
    /// Indices into `points`. The corners run anticlockwise when seen from outside.
    pub(crate) faces: Vec<[u16; 3]>,
    /// One normal for each point, or none for a mesh that is flat-shaded.
    normals: Vec<Vec3A>,
    /// The points as drawing needs them. They are worked out when the mesh is first drawn.
    prepared: OnceLock<PreparedPoints>,
}

#[derive(Clone, Debug)]
struct PreparedPoints {
    lanes: Vec<Vec3x16>,
    /// The middle of their bounding box, and the distance from there to its faces.
    middle: Vec3A,
    half_size: Vec3A,
}

impl Mesh {
    /// A unit sphere of `20 × 4^subdivisions` faces. Subdividing keeps the earlier points in order.
    pub(crate) fn icosphere(subdivisions: u32) -> Self {
        const GOLDEN_RATIO: f32 = 1.618_034;
        let corner = |n: usize| {
            let signed = |bit: usize, value: f32| if n & bit == 0 { value } else { -value };
            let mut corner = [0.0, signed(1, 1.0), signed(2, GOLDEN_RATIO)];
            corner.rotate_left(n / 4);
            Vec3A::from_array(corner).normalize()
        };
        (0..subdivisions).fold(Self::convex((0..12).map(corner).collect()), |mesh, _| {
            mesh.subdivide_onto_sphere()
        })
    }

    /// The convex hull of a few points, by brute force: a face is any three points that have all
    /// the others behind them.
    pub(crate) fn convex(points: Vec<Vec3A>) -> Self {
        const COPLANAR_TOLERANCE: f32 = 1e-4;
        let is_face = |&[a, b, c]: &[u16; 3]| {
            let [p, q, r] = [a, b, c].map(|index| points[usize::from(index)]);
            let normal = (q - p).cross(r - p);
            a < b
                && a < c
                && b != c
                && points.iter().all(|&other| (other - p).dot(normal) < COPLANAR_TOLERANCE)
        };
        let count = points.len() as u16;
        let triples = (0..count.pow(3)).map(|n| [n / count / count, n / count % count, n % count]);
        let faces = triples.filter(is_face).collect();
        Self::flat(points, faces)
    }

    /// A tube with `sides` sides that passes through each joint. A joint is a centre and a radius.
    pub(crate) fn tube(sides: u16, joints: &[(Vec3A, f32)]) -> Self {
        let (mut points, mut across) = (Vec::new(), Vec3A::X);
        for (index, &(middle, radius)) in joints.iter().enumerate() {
            let is_apart = |point: &Vec3A| *point != middle;
            let before = joints[..index].iter().map(|joint| joint.0).rfind(is_apart);
            let after = joints[index..].iter().map(|joint| joint.0).find(is_apart);
            let along = (after.unwrap_or(middle) - before.unwrap_or(middle)).normalize_or(Vec3A::Y);
            across =
                across.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
            points.extend((0..sides).map(|side| {
                let (sin, cos) =
                    (f32::from(side) / f32::from(sides) * std::f32::consts::TAU).sin_cos();
                middle + (across * cos + along.cross(across) * sin) * radius
            }));
        }
        let quad = |corner: u16| {
            let next = corner - corner % sides + (corner + 1) % sides;
            [[corner, next, next + sides], [corner, next + sides, corner + sides]]
        };
        Self::flat(points, (0..sides * (joints.len() as u16 - 1)).flat_map(quad).collect())
    }

    /// One flat-shaded mesh with the faces of them all, in order.
    pub(crate) fn joined(meshes: impl IntoIterator<Item = Self>) -> Self {
        meshes.into_iter().fold(Self::default(), |mut whole, mesh| {
            whole.append(&mesh);
            whole
        })
    }

    /// A flat-shaded mesh.
    pub(crate) fn flat(points: Vec<Vec3A>, faces: Vec<[u16; 3]>) -> Self {
        Self { points, faces, ..Self::default() }
    }

    pub(crate) fn points(&self) -> &[Vec3A] {
        &self.points
    }

    fn subdivide_onto_sphere(self) -> Self {
        let (mut points, mut midpoints) = (self.points, FxHashMap::default());
        let mut middle = |a: u16, b: u16| {
            *midpoints.entry((a.min(b), a.max(b))).or_insert_with(|| {
                points.push((points[usize::from(a)] + points[usize::from(b)]).normalize());
                points.len() as u16 - 1
            })
        };
        let quarters = |[a, b, c]: [u16; 3]| {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        let faces = self.faces.into_iter().flat_map(quarters).collect();
        Self::flat(points, faces)
    }

    /// A flat-shaded copy with `warp` applied to every point.
    pub(crate) fn warped(&self, warp: impl Fn(Vec3A) -> Vec3A) -> Self {
        Self::flat(self.points.iter().map(|&point| warp(point)).collect(), self.faces.clone())
    }

    /// Drops the faces that have no area, such as half of those where a tube ends in a point.
    pub(crate) fn without_empty_faces(mut self) -> Self {
        self.faces.retain(|face| {
            let [a, b, c] = face.map(|index| self.points[usize::from(index)]);
            a != b && b != c && c != a
        });
        self
    }

    /// The same mesh with vertex normals, for smooth shading.
    pub(crate) fn smoothed(mut self) -> Self {
        let mut normals = vec![Vec3A::ZERO; self.points.len()];
        for face in &self.faces {
            let [a, b, c] = face.map(|index| self.points[usize::from(index)]);
            for &index in face {
                normals[usize::from(index)] += (b - a).cross(c - a);
            }
        }
        self.normals = normals.into_iter().map(Vec3A::normalize_or_zero).collect();
        self
    }

    /// Adds another mesh's faces to this one, which becomes flat-shaded.
    pub(crate) fn append(&mut self, other: &Self) {
        let first = self.points.len() as u16;
        self.points.extend(&other.points);
        self.faces.extend(other.faces.iter().map(|face| face.map(|index| first + index)));
        self.normals.clear();
        self.prepared.take();
    }

    /// The unnormalised normal at a point on one face.
    ///
    /// The barycentric weights come from the point in space and not on the screen, so the
    /// interpolation is perspective-correct.
    #[inline(always)]
    pub(crate) fn normal_at(&self, face: u16, point: Vec3A) -> Vec3A {
        let corners = self.faces[usize::from(face)].map(usize::from);
        let [a, b, c] = corners.map(|index| self.points[index]);
        let flat = (b - a).cross(c - a);
        if self.normals.is_empty() {
            return flat;
        }
        let weight = |from: Vec3A, to: Vec3A| (to - from).cross(point - from).dot(flat).max(0.0);
        let [na, nb, nc] = corners.map(|index| self.normals[index]);
        (na * weight(b, c) + nb * weight(c, a) + nc * weight(a, b)) / flat.length_squared()
    }
}

impl PreparedPoints {
    fn new(points: &[Vec3A]) -> Self {
        let low = points.iter().copied().fold(Vec3A::MAX, Vec3A::min);
        let high = points.iter().copied().fold(Vec3A::MIN, Vec3A::max);
        let lanes = |batch: &[Vec3A]| Vec3x16::gather(|lane| batch[lane % batch.len()]);
        Self {
            lanes: points.chunks(LANES).map(lanes).collect(),
            middle: low.midpoint(high),
            half_size: (high - low) / 2.0,
        }
    }
}

impl Coverage {
    /// Draws a mesh, and tags each sample with `surface` and its face. `pose` transforms the mesh
    /// into eye-relative world coordinates.
    pub(crate) fn mesh(&mut self, mesh: &Mesh, pose: Affine3A, surface: u16) {
        let camera = self.camera;
        let to_view = Affine3A { matrix3: camera.world_to_view(), translation: Vec3A::ZERO } * pose;
        let points = mesh.prepared.get_or_init(|| PreparedPoints::new(&mesh.points));
        let middle = to_view.transform_point3a(points.middle);
        let is_beyond = |&normal: &Vec3A| {
            normal.dot(middle)
                > to_view.matrix3.transpose_mul_vec3a(normal).abs().dot(points.half_size)
        };
        if self.edge_normals.iter().any(is_beyond) {
            return;
        }
        let mut vertices = std::mem::take(&mut self.vertices);
        vertices.resize(vertices.len().max(points.lanes.len()), Default::default());
        simd_dispatch!({
            for (vertices, lanes) in vertices.iter_mut().zip(&points.lanes) {
                let view = lanes.transformed(to_view.matrix3) + to_view.translation;
                *vertices = Vertex::project_all(&camera, &view);
            }
            let used = &vertices.as_flattened()[..mesh.points.len()];
            if self.may_show(used) {
                self.triangles(used, &mesh.faces, surface);
            }
        });
        self.vertices = vertices;
    }
}
