//! The body plans of animals that walk.

use glam::Vec3A;

use super::{Anatomy, SIDES, at};
use crate::math::compass;
use crate::scene::props::figure::Part::{Body, Limb, Ornament};

impl Anatomy {
    /// It has a long neck and a long tail, and ambles with both legs of a side together.
    pub(super) fn browser(&mut self) -> Vec3A {
        let (hip, neck) = (self.hash.range(0.4..0.55), self.hash.range(0.45..0.65));
        let head = at(hip + neck + 0.03 * compass(self.phase).x, 0.48);
        self.figure.ball(Body, at(hip, 0.0), Vec3A::new(0.13, 0.15, 0.32));
        self.figure
            .tube(Body, &[(at(hip, 0.2), 0.1), (at(hip + 0.45 * neck, 0.38), 0.06), (head, 0.045)]);
        self.figure.ball(Body, head + Vec3A::Z * 0.06, Vec3A::new(0.06, 0.065, 0.13));
        self.figure.tube(Body, &[(at(hip, -0.25), 0.08), (at(hip - 0.12, -0.7), 0.0)]);
        for side in SIDES {
            for z in [0.2, -0.2] {
                self.leg(at(hip, z).with_x(0.09 * side), 0.05, 0.25 * side, 0.065);
            }
            let horn = |x: f32, y: f32, z: f32| head + Vec3A::new(x * side, y, z);
            self.figure.tube(
                Ornament,
                &[(head, 0.03), (horn(0.1, 0.09, -0.06), 0.025), (horn(0.08, 0.22, -0.02), 0.0)],
            );
        }
        Vec3A::X * 0.015
    }

    /// It is all shoulders, carries its horned head low, and trots on diagonal legs.
    pub(super) fn bull(&mut self) -> Vec3A {
        let (hump, horn) = (self.hash.range(0.25..0.3), self.hash.range(0.22..0.34));
        let head = at(0.36 + 0.04 * compass(2.0 * self.phase).x, 0.5);
        self.figure.ball(Body, at(0.48, 0.12), Vec3A::new(0.2, hump, 0.3));
        self.figure.ball(Body, at(0.42, -0.2), Vec3A::new(0.16, 0.18, 0.26));
        self.figure.ball(Body, head, Vec3A::new(0.11, 0.12, 0.17));
        self.figure.tube(
            Ornament,
            &[(at(0.5, -0.44), 0.03), (at(0.28, -0.54), 0.04), (at(0.2, -0.53), 0.0)],
        );
        for side in SIDES {
            for (z, lag) in [(0.2, 0.0), (-0.3, 0.5)] {
                self.leg(at(0.36, z).with_x(0.12 * side), 0.03, lag + 0.25 * side, 0.095);
            }
            let tip = |x: f32, y: f32, z: f32| head + Vec3A::new(x * side, y, z);
            self.figure.tube(
                Ornament,
                &[
                    (tip(0.06, 0.06, 0.0), 0.055),
                    (tip(0.24, 0.1, 0.1), 0.045),
                    (tip(0.2, horn, 0.24), 0.0),
                ],
            );
        }
        Vec3A::X * 0.01
    }

    /// It stands upright on two legs and a heavy tail, and bounds.
    pub(super) fn hopper(&mut self) -> Vec3A {
        let (ears, bound) = (self.hash.range(0.16..0.28), compass(2.0 * self.phase));
        let lift = 0.22 * bound.x.max(0.0);
        let (hip, chest, head) =
            (at(0.32 + lift, -0.05), at(0.64 + lift, 0.14), at(0.86 + lift, 0.25));
        self.figure.ball(Body, hip, Vec3A::new(0.16, 0.2, 0.19));
        self.figure.trunk(Body, &[(hip, 0.17), (chest, 0.11), (head, 0.05)]);
        self.figure.ball(Body, head + Vec3A::Z * 0.06, Vec3A::new(0.07, 0.075, 0.14));
        self.figure.tube(
            Body,
            &[
                (hip, 0.12),
                (at(0.14 + 1.2 * lift, -0.42), 0.07),
                (at(0.08 + 1.6 * lift, -0.8), 0.0),
            ],
        );
        for side in SIDES {
            let out = |point: Vec3A, x: f32| point.with_x(x * side);
            let (heel, toe) =
                (at(0.04 + 0.8 * lift, -0.12 - lift), at(0.02 + 0.3 * lift, 0.22 - 1.4 * lift));
            self.figure.tube(
                Limb,
                &[
                    (out(hip + at(-0.04, 0.12), 0.13), 0.09),
                    (out(heel, 0.14), 0.045),
                    (out(toe, 0.15), 0.03),
                ],
            );
            self.figure
                .tube(Limb, &[(out(chest, 0.08), 0.04), (out(chest + at(-0.13, 0.2), 0.08), 0.02)]);
            self.figure.tube(
                Ornament,
                &[
                    (out(head, 0.04), 0.03),
                    (out(head + at(0.6 * ears, -0.07), 0.08), 0.045),
                    (out(head + at(ears, -0.13), 0.1), 0.0),
                ],
            );
        }
        Vec3A::ZERO
    }

    /// It is long and low, with a raised head and plates on its back. Its steps run down its body in a wave.
    pub(super) fn crawler(&mut self) -> Vec3A {
        const SEGMENTS: u8 = 5;
        let plate = self.hash.range(0.12..0.2);
        for segment in (0..SEGMENTS).map(f32::from) {
            let (lag, z) = (-0.3 * segment, 0.36 - 0.24 * segment);
            let middle = at(0.2 + 0.025 * compass(self.phase + lag).x, z);
            self.figure.ball(Body, middle, Vec3A::new(0.13, 0.11, 0.15));
            self.figure.blade(
                Ornament,
                Vec3A::Z,
                &[(middle + Vec3A::Y * 0.08, 0.09), (middle + at(0.1 + plate, -0.04), 0.0)],
            );
            for side in SIDES {
                self.leg(middle.with_x(0.1 * side), 0.14, lag + 0.25 * side, 0.04);
            }
        }
        let head = at(0.36, 0.6);
        self.figure.ball(Body, head, Vec3A::new(0.11, 0.11, 0.13));
        for side in SIDES {
            self.figure.tube(
                Ornament,
                &[(head, 0.025), (head + Vec3A::new(0.12 * side, 0.24, 0.18), 0.015)],
            );
        }
        Vec3A::X * 0.06
    }

    /// A round bird on two stilts, with a long bill and a fan of plumes. It lifts each foot high.
    pub(super) fn strider(&mut self) -> Vec3A {
        let (hip, bill) = (self.hash.range(0.72..0.85), self.hash.range(0.22..0.34));
        let head = at(hip + 0.36, 0.24 + 0.06 * compass(2.0 * self.phase).x);
        self.figure.ball(Body, at(hip, -0.04), Vec3A::new(0.15, 0.17, 0.25));
        self.figure
            .tube(Body, &[(at(hip, 0.14), 0.08), (at(hip + 0.16, 0.28), 0.045), (head, 0.045)]);
        self.figure.ball(Body, head, Vec3A::splat(0.08));
        self.figure.tube(Ornament, &[(head, 0.055), (head + at(-0.07, bill), 0.0)]);
        for rise in [0.0, 0.16, 0.32] {
            self.figure.blade(
                Ornament,
                Vec3A::Y,
                &[(at(hip, -0.24), 0.04), (at(hip + rise, -0.56 + 0.3 * rise), 0.07)],
            );
        }
        for side in SIDES {
            let step = compass(self.phase + 0.25 * side);
            let foot = Vec3A::new(0.1 * side, 0.3 * (-step.z).max(0.0), 0.22 * step.x);
            let top = at(hip - 0.08, -0.02).with_x(0.08 * side);
            let knee = top.midpoint(foot) + at(0.0, -0.08 - 0.5 * foot.y);
            self.figure.tube(
                Limb,
                &[(top, 0.06), (knee, 0.035), (foot, 0.03), (foot + Vec3A::Z * 0.13, 0.015)],
            );
        }
        Vec3A::ZERO
    }

    /// A leg from `top` to the ground, `splay` further out. It is `lag` of a stride behind the animal's own.
    fn leg(&mut self, top: Vec3A, splay: f32, lag: f32, radius: f32) {
        let step = compass(self.phase + lag);
        let foot = Vec3A::new(
            top.x + splay.copysign(top.x),
            0.07 * (-step.z).max(0.0) - 0.02,
            top.z + 0.3 * top.y * step.x,
        );
        let knee = top.midpoint(foot) + Vec3A::new(0.5 * splay.copysign(top.x), 0.5 * splay, 0.04);
        self.figure.tube(Limb, &[(top, radius), (knee, 0.65 * radius), (foot, 0.5 * radius)]);
    }
}
