//! Builds the mesh of a plant or an animal out of tubes, balls and blades, in three colours.

use std::sync::{Arc, LazyLock};

use glam::Vec3A;

use crate::raster::{Mesh, Rgb};
use crate::scene::material::Material;

#[derive(Clone)]
pub(super) struct Figure {
    pub(super) mesh: Arc<Mesh>,
    /// The first faces of the second and the third [`Part`].
    part_starts: [u16; 2],
}

/// Which of a figure's colours a shape has.
#[derive(Clone, Copy)]
pub(super) enum Part {
    /// Stems and legs.
    Limb,
    /// Leaves, and an animal's trunk.
    Body,
    /// Flowers, fruit, crests and fins, which may glow.
    Ornament,
}

pub(super) struct FigureBuilder {
    parts: [Mesh; 3],
    /// From 0 for a figure of a few pixels, to 2 for a near one.
    pub(super) detail: usize,
}

impl Figure {
    /// `colors` has one for each [`Part`]. `glow` is the share of its colour that an ornament emits.
    pub(super) fn material(&self, colors: [Rgb; 3], glow: f32) -> Material {
        Material::Living { colors, part_starts: self.part_starts, glow }
    }
}

impl FigureBuilder {
    pub(super) fn new(detail: usize) -> Self {
        Self { parts: Default::default(), detail }
    }

    /// A thin tube through joints, each a centre and a radius.
    pub(super) fn tube(&mut self, part: Part, joints: &[(Vec3A, f32)]) {
        self.parts[part as usize].append(&Mesh::tube([3, 3, 5][self.detail], joints));
    }

    /// A tube that is thick enough to need more sides.
    pub(super) fn trunk(&mut self, part: Part, joints: &[(Vec3A, f32)]) {
        self.parts[part as usize].append(&Mesh::tube([4, 6, 9][self.detail], joints));
    }

    /// The solid that a profile of `(radius, height)` points, from the bottom up, sweeps about the vertical.
    pub(super) fn lathe(&mut self, part: Part, foot: Vec3A, profile: &[(f32, f32)]) {
        let joints: Vec<_> =
            profile.iter().map(|&(radius, height)| (foot + Vec3A::Y * height, radius)).collect();
        self.trunk(part, &joints);
    }

    pub(super) fn ball(&mut self, part: Part, centre: Vec3A, radii: Vec3A) {
        /// A ball with a radius above this share of the figure is rounder from near by.
        const LARGE: f32 = 0.15;
        static SPHERES: LazyLock<[Mesh; 2]> = LazyLock::new(|| [0, 1].map(Mesh::icosphere));
        let sphere = &SPHERES[usize::from(self.detail == 2 && radii.max_element() > LARGE)];
        self.parts[part as usize].append(&sphere.warped(|point| centre + point * radii));
    }

    /// A leaf, a wing or a fin, which is seen from both sides. Each rib is a centre and a half width along `across`.
    pub(super) fn blade(&mut self, part: Part, across: Vec3A, ribs: &[(Vec3A, f32)]) {
        for across in [across, -across] {
            let points = ribs
                .iter()
                .flat_map(|&(centre, width)| [centre - across * width, centre + across * width]);
            let faces = (0..ribs.len() as u16 - 1).flat_map(|rib| {
                [[0, 1, 3], [0, 3, 2]].map(|face| face.map(|corner| 2 * rib + corner))
            });
            self.parts[part as usize].append(&Mesh::flat(points.collect(), faces.collect()));
        }
    }

    /// `warp` moves every point, for example to bend a swimmer's spine.
    pub(super) fn finish(self, is_smooth: bool, warp: impl Fn(Vec3A) -> Vec3A) -> Figure {
        let parts = self.parts.map(|part| part.warped(&warp).without_empty_faces());
        let [limbs, body] = [0, 1].map(|part| parts[part].faces.len() as u16);
        let mesh = Mesh::joined(parts);
        Figure {
            mesh: Arc::new(if is_smooth { mesh.smoothed() } else { mesh }),
            part_starts: [limbs, limbs + body],
        }
    }
}
