//! Builds the body of an animal from the seed of its species, at one moment of its stride or stroke. A body is
//! about one unit long, with its nose along +Z. A walker stands on the origin, and the others are centred on it.

use glam::{IVec3, Vec2, Vec3A};

use super::figure::Part::{Body, Limb, Ornament};
use super::figure::{Figure, FigureBuilder};
use crate::math::compass;
use crate::universe::{Animal, CellHash, Locomotion};

/// `phase` is the share of a stride or a stroke that has passed.
pub(super) fn pose(animal: &Animal, phase: f32, detail: usize) -> Figure {
    let mut anatomy = Anatomy {
        figure: FigureBuilder::new(detail),
        hash: CellHash::new(animal.seed, IVec3::ZERO),
        phase,
    };
    let plan = anatomy.hash.unit();
    let flex = match (animal.locomotion, animal.is_giant) {
        (Locomotion::Walks, _) => anatomy.walker(),
        (Locomotion::Flies, false) if plan < 0.75 => anatomy.bird(),
        (Locomotion::Flies, true) if plan < 0.4 => anatomy.fish(),
        (Locomotion::Swims, _) if plan < 0.65 => anatomy.fish(),
        _ if plan < 0.88 => anatomy.ray(),
        _ => anatomy.jelly(),
    };
    // A wave runs down the spine, and grows towards the tail.
    anatomy
        .figure
        .finish(true, |point| point + flex * ((0.5 - point.z) * compass(phase + 0.7 * point.z).x))
}

/// Each of its methods builds one body plan, and returns how far and which way the spine bends.
struct Anatomy {
    figure: FigureBuilder,
    hash: CellHash,
    phase: f32,
}

impl Anatomy {
    fn walker(&mut self) -> Vec3A {
        let (hip, girth, neck) =
            (self.hash.range(0.3..0.7), self.hash.range(0.12..0.2), self.hash.range(0.0..0.65));
        let hips: &[f32] = [&[0.0][..], &[0.2, -0.2], &[0.2, -0.2], &[0.22, 0.0, -0.22]]
            [self.hash.bits() as usize % 4];
        let (tail, ornament, at) =
            (self.hash.range(0.35..0.85), self.hash.unit(), |y: f32, z: f32| {
                Vec3A::new(0.0, hip + y, z)
            });
        let head = at(neck + 0.03 * compass(self.phase).x, 0.55 - 0.15 * neck);
        self.figure.ball(Body, at(0.0, 0.0), Vec3A::new(0.85 * girth, girth, 0.34));
        self.figure.tube(
            Body,
            &[(at(0.0, 0.22), 0.6 * girth), (at(0.45 * neck, 0.4), 0.055), (head, 0.04)],
        );
        self.figure.ball(Body, head + Vec3A::Z * 0.05, Vec3A::new(0.055, 0.06, 0.11));
        self.figure.tube(Body, &[(at(0.02, -0.25), 0.5 * girth), (at(-0.08, -tail), 0.0)]);
        for (pair, &z) in hips.iter().enumerate() {
            for side in [-1.0, 1.0] {
                let step = compass(self.phase + 0.5 * pair as f32 + 0.25 * side);
                let (top, foot) = (
                    at(0.0, z).with_x(0.6 * girth * side),
                    Vec3A::new(
                        girth * side,
                        0.07 * (-step.z).max(0.0) - 0.02,
                        z + 0.3 * hip * step.x,
                    ),
                );
                self.figure.tube(
                    Limb,
                    &[(top, 0.07), (top.midpoint(foot) + Vec3A::Z * 0.05, 0.04), (foot, 0.03)],
                );
            }
        }
        if ornament < 0.4 {
            self.figure.blade(
                Ornament,
                Vec3A::Z,
                &[
                    (at(0.6 * girth, 0.0), 0.27),
                    (at(girth + 0.16, -0.03), 0.2),
                    (at(girth + 0.25, -0.06), 0.06),
                ],
            );
        } else if ornament < 0.8 {
            for side in [-1.0, 1.0] {
                self.figure.tube(
                    Ornament,
                    &[
                        (head, 0.03),
                        (head + Vec3A::new(0.13 * side, 0.1, -0.04), 0.025),
                        (head + Vec3A::new(0.1 * side, 0.27, 0.03), 0.0),
                    ],
                );
            }
        } else {
            self.figure.ball(Ornament, at(0.7 * girth, -0.02), Vec3A::new(girth, girth, 0.24));
        }
        Vec3A::X * 0.015
    }

    fn bird(&mut self) -> Vec3A {
        let (span, chord, sweep, tail) = (
            self.hash.range(0.7..1.1),
            self.hash.range(0.13..0.24),
            self.hash.range(-0.1..0.4),
            self.hash.range(0.5..1.0),
        );
        let wings: &[f32] = if self.hash.unit() < 0.25 { &[0.18, -0.18] } else { &[0.05] };
        self.spindle(0.09, 0.09);
        for (&z, side) in wings.iter().flat_map(|z| [(z, -1.0), (z, 1.0)]) {
            let rib = |out: f32, width: f32| {
                let beat = 0.45 * out * compass(self.phase - 0.2 * out + z).x;
                (Vec3A::new(side * span * out, span * beat, z - sweep * out * out), width * chord)
            };
            self.figure.blade(Body, Vec3A::Z, &[rib(0.0, 1.0), rib(0.6, 0.9)]);
            self.figure.blade(Ornament, Vec3A::Z, &[rib(0.6, 0.9), rib(1.0, 0.1)]);
        }
        self.figure.blade(
            Ornament,
            Vec3A::X,
            &[(Vec3A::NEG_Z * 0.3, 0.03), (Vec3A::NEG_Z * tail, 0.12)],
        );
        Vec3A::Y * 0.02
    }

    fn fish(&mut self) -> Vec3A {
        let (depth, dorsal, flipper) =
            (self.hash.range(0.09..0.22), self.hash.range(0.06..0.22), self.hash.range(0.12..0.4));
        // A whale's tail is level, and beats up and down.
        let (fluke, flex) =
            if self.hash.unit() < 0.4 { (Vec3A::X, Vec3A::Y) } else { (Vec3A::Y, Vec3A::X) };
        self.spindle(0.1, depth);
        self.figure.blade(
            Ornament,
            fluke,
            &[(Vec3A::NEG_Z * 0.42, 0.02), (Vec3A::NEG_Z * 0.66, 0.2)],
        );
        self.figure.blade(
            Ornament,
            Vec3A::Z,
            &[
                (Vec3A::new(0.0, 0.7 * depth, 0.05), 0.16),
                (Vec3A::new(0.0, depth + dorsal, -0.12), 0.02),
            ],
        );
        for side in [-1.0, 1.0] {
            let tip = Vec3A::new(
                side * (0.08 + flipper),
                flipper * (0.3 * compass(self.phase).z - 0.35),
                0.02,
            );
            self.figure.blade(
                Limb,
                Vec3A::Z,
                &[(Vec3A::new(0.07 * side, -0.03, 0.2), 0.09), (tip, 0.02)],
            );
        }
        flex * 0.08
    }

    fn ray(&mut self) -> Vec3A {
        /// The line of its wings. If they were level, it would be a mere line from the side.
        const BANK: Vec2 = Vec2::new(0.75, 0.66);
        let (span, sweep) = (self.hash.range(0.55..0.85), self.hash.range(0.05..0.3));
        self.spindle(0.13, 0.06);
        for side in [-1.0, 1.0] {
            let rib = |out: f32, width: f32| {
                (
                    Vec3A::new(
                        side * span * out * BANK.x,
                        side * span * out * BANK.y
                            + 0.3 * out * out * compass(self.phase - 0.3 * out).x,
                        0.08 - sweep * out,
                    ),
                    width,
                )
            };
            self.figure.blade(Body, Vec3A::Z, &[rib(0.0, 0.38), rib(0.4, 0.26), rib(0.75, 0.13)]);
            self.figure.blade(Ornament, Vec3A::Z, &[rib(0.75, 0.13), rib(1.0, 0.0)]);
        }
        self.figure.tube(
            Limb,
            &[(Vec3A::NEG_Z * 0.35, 0.03), (Vec3A::NEG_Z * 0.7, 0.02), (Vec3A::NEG_Z * 1.1, 0.0)],
        );
        Vec3A::Y * 0.04
    }

    fn jelly(&mut self) -> Vec3A {
        const TENTACLES: u8 = 5;
        let (radius, trail) = (
            self.hash.range(0.28..0.4) * (1.0 + 0.12 * compass(self.phase).x),
            self.hash.range(0.5..0.9),
        );
        self.figure.lathe(
            Body,
            Vec3A::ZERO,
            &[(radius, 0.0), (0.85 * radius, 0.2), (0.45 * radius, 0.35), (0.0, 0.39)],
        );
        self.figure.lathe(Ornament, Vec3A::ZERO, &[(0.0, -0.05), (radius, 0.0)]);
        for turns in (0..TENTACLES).map(|tentacle| f32::from(tentacle) / f32::from(TENTACLES)) {
            let joint = |down: f32| {
                (
                    compass(turns) * (0.6 * radius)
                        + compass(self.phase + turns - down) * (0.08 * down)
                        - Vec3A::new(0.0, trail, 0.25) * down,
                    0.03 - 0.025 * down,
                )
            };
            self.figure.tube(Ornament, &[0.0, 0.35, 0.7, 1.0].map(joint));
        }
        Vec3A::ZERO
    }

    /// A trunk that tapers to the nose and to the tail, with this half width and half height.
    fn spindle(&mut self, width: f32, height: f32) {
        self.figure.ball(Body, Vec3A::Z * 0.12, Vec3A::new(width, height, 0.38));
        self.figure.tube(
            Body,
            &[
                (Vec3A::ZERO, 0.85 * width.min(height)),
                (Vec3A::NEG_Z * 0.25, 0.5 * width.min(height)),
                (Vec3A::NEG_Z * 0.48, 0.015),
            ],
        );
    }
}
