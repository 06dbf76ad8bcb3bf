//! The body plans of animals that fly or swim.

use glam::{Vec2, Vec3A};

use super::{Anatomy, SIDES, at};
use crate::math::compass;
use crate::scene::props::figure::Part::{Body, Limb, Ornament};

impl Anatomy {
    pub(super) fn bird(&mut self) -> Vec3A {
        let (span, chord, sweep, tail) = (
            self.hash.range(0.7..1.1),
            self.hash.range(0.13..0.24),
            self.hash.range(-0.1..0.4),
            self.hash.range(0.5..1.0),
        );
        self.spindle(0.09, 0.09);
        for side in SIDES {
            let rib = |out: f32, width: f32| {
                let beat = 0.45 * out * compass(self.phase - 0.2 * out).x;
                (
                    Vec3A::new(side * span * out, span * beat, 0.05 - sweep * out * out),
                    width * chord,
                )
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

    pub(super) fn fish(&mut self) -> Vec3A {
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
        for side in SIDES {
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

    pub(super) fn ray(&mut self) -> Vec3A {
        /// The line of its wings. If they were level, it would be a mere line from the side.
        const BANK: Vec2 = Vec2::new(0.75, 0.66);
        let (span, sweep) = (self.hash.range(0.55..0.85), self.hash.range(0.05..0.3));
        self.spindle(0.13, 0.06);
        for side in SIDES {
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

    pub(super) fn jelly(&mut self) -> Vec3A {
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

    /// It has a big head and a long, thin tail. Two pairs of tall wings beat against each other.
    pub(super) fn darter(&mut self) -> Vec3A {
        let span = self.hash.range(0.55..0.75);
        self.figure.ball(Ornament, at(0.0, 0.46), Vec3A::splat(0.11));
        self.figure.ball(Body, at(0.0, 0.22), Vec3A::new(0.09, 0.1, 0.2));
        self.figure
            .tube(Body, &[(at(0.0, 0.1), 0.06), (at(-0.05, -0.5), 0.04), (at(-0.22, -0.9), 0.03)]);
        for (side, (z, lag)) in
            SIDES.into_iter().flat_map(|side| [(side, (0.32, 0.0)), (side, (0.08, 0.5))])
        {
            let (rise, out) = (0.8 + 0.5 * compass(2.0 * self.phase + lag).x).sin_cos();
            let rib = |along: f32, width: f32| {
                (at(0.05, z) + Vec3A::new(side * out, rise, 1.6 * z - 0.35) * (span * along), width)
            };
            self.figure.blade(
                Ornament,
                Vec3A::Z,
                &[rib(0.0, 0.03), rib(0.7, 0.11), rib(1.0, 0.04)],
            );
        }
        Vec3A::Y * 0.01
    }

    /// A long ribbon with a crest, which moves by waves that run down it.
    pub(super) fn serpent(&mut self) -> Vec3A {
        const JOINTS: u8 = 11;
        let (depth, crest) = (self.hash.range(0.14..0.2), self.hash.range(0.06..0.12));
        let spine = Vec::from_iter((0..JOINTS).map(|joint| {
            let along = f32::from(joint) / f32::from(JOINTS - 1);
            (
                Vec3A::new(0.0, depth * compass(self.phase - 1.6 * along).x, 0.6 - 1.6 * along),
                0.075 * (1.0 - along * along),
            )
        }));
        self.figure.tube(Body, &spine);
        self.figure.ball(Body, spine[0].0 + Vec3A::Z * 0.05, Vec3A::new(0.08, 0.09, 0.15));
        let ribs = Vec::from_iter(
            spine
                .iter()
                .map(|&(joint, radius)| (joint + Vec3A::Y * (radius + crest / 2.0), crest / 2.0)),
        );
        self.figure.blade(Ornament, Vec3A::Y, &ribs);
        Vec3A::X * 0.03
    }

    /// It has a domed shell, and rows with long flippers.
    pub(super) fn turtle(&mut self) -> Vec3A {
        let dome = self.hash.range(0.2..0.28);
        self.figure.ball(Ornament, at(0.1, -0.08), Vec3A::new(0.3, dome, 0.36));
        self.figure.tube(Body, &[(at(0.0, 0.2), 0.08), (at(0.1, 0.5), 0.06)]);
        self.figure.ball(Body, at(0.13, 0.58), Vec3A::new(0.08, 0.08, 0.12));
        for (side, (z, length)) in
            SIDES.into_iter().flat_map(|side| [(side, (0.18, 0.55)), (side, (-0.34, 0.28))])
        {
            let (stroke, root) = (compass(self.phase), at(-0.03, z).with_x(0.2 * side));
            let tip = root
                + Vec3A::new(0.6 * side, 0.35 * stroke.x - 0.65, 0.45 * stroke.z - 0.3) * length;
            self.figure.blade(
                Body,
                Vec3A::Z,
                &[(root, 0.06), (root.midpoint(tip), 0.1), (tip, 0.02)],
            );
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
