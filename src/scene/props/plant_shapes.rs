//! Grows the mesh of a plant from the parameters of its species. A plant has its foot at the origin and is
//! one unit high. Every level of detail draws the same random numbers, so they all have the same outline.

use glam::{IVec3, Vec3A};

use super::figure::Part::{Body, Limb, Ornament};
use super::figure::{Figure, FigureBuilder};
use crate::math::{GOLDEN_TURN, compass};
use crate::universe::{CellHash, PlantForm, PlantSpecies};

/// Stems start this far under the ground, so that they meet a slope.
const ROOT: Vec3A = Vec3A::new(0.0, -0.08, 0.0);

pub(super) fn grow(species: &PlantSpecies, detail: usize) -> Figure {
    let mut growth = Growth {
        figure: FigureBuilder::new(detail),
        hash: CellHash::new(species.seed, IVec3::ZERO),
        spread: species.spread,
    };
    match species.form {
        PlantForm::Conifer => growth.conifer(),
        PlantForm::Broadleaf => growth.broadleaf(),
        PlantForm::Palm => growth.palm(),
        PlantForm::Mushroom => growth.mushroom(),
        PlantForm::Pagoda => growth.pagoda(),
        PlantForm::Lantern => growth.lantern(),
        PlantForm::Tendril => growth.tendril(),
        PlantForm::Cactus => growth.cactus(),
        PlantForm::Crystal => growth.crystal(),
    }
    growth.figure.finish(species.form != PlantForm::Crystal, |point| point)
}

struct Growth {
    figure: FigureBuilder,
    hash: CellHash,
    /// The radius of the crown.
    spread: f32,
}

impl Growth {
    fn conifer(&mut self) {
        let (tiers, skirt) = (self.count(3, 5), self.hash.range(0.12..0.3));
        if self.figure.detail == 0 {
            return self.figure.lathe(
                Body,
                Vec3A::ZERO,
                &[(0.0, 0.0), (self.spread, skirt), (0.0, 1.0)],
            );
        }
        self.figure.tube(Limb, &[(ROOT, 0.035), (Vec3A::Y * 0.5, 0.02)]);
        for tier in 0..tiers {
            let share = f32::from(tier) / f32::from(tiers);
            let (radius, foot) =
                (self.spread * (1.0 - 0.85 * share), skirt + (0.92 - skirt) * share);
            let top = (foot + 1.9 * (1.0 - skirt) / f32::from(tiers)).min(1.0);
            self.figure.lathe(Body, Vec3A::ZERO, &[(0.0, foot + 0.03), (radius, foot), (0.0, top)]);
        }
    }

    fn broadleaf(&mut self) {
        let (boughs, depth) = (self.count(3, 5), self.hash.range(0.13..0.27));
        let (middle, fork) = (1.0 - 1.3 * depth, Vec3A::Y * self.hash.range(0.25..0.4));
        self.figure.tube(Limb, &[(ROOT, 0.05), (Vec3A::Y * middle, 0.025)]);
        if self.figure.detail == 0 {
            return self.figure.lathe(
                Body,
                Vec3A::ZERO,
                &[
                    (0.0, middle - depth),
                    (self.spread, middle - 0.4 * depth),
                    (0.7 * self.spread, middle + 0.7 * depth),
                    (0.0, 1.0),
                ],
            );
        }
        let radii = Vec3A::new(0.58 * self.spread, depth, 0.58 * self.spread);
        self.figure.ball(Body, Vec3A::Y * (1.0 - depth), radii);
        for bough in 0..boughs {
            let end = compass(f32::from(bough) / f32::from(boughs)) * (0.55 * self.spread)
                + Vec3A::Y * (middle - self.hash.range(0.0..0.12));
            self.figure.ball(Body, end, radii * self.hash.range(0.7..0.95));
            if self.figure.detail == 2 {
                self.figure.tube(Limb, &[(fork, 0.028), (end, 0.012)]);
            }
        }
    }

    fn palm(&mut self) {
        let (fronds, droop, lean) =
            (self.count(6, 9), self.hash.range(0.1..0.3), self.hash.range(0.03..0.14));
        let top = Vec3A::new(lean, 0.88, 0.0);
        self.figure
            .tube(Limb, &[(ROOT, 0.04), (Vec3A::new(0.25 * lean, 0.45, 0.0), 0.028), (top, 0.022)]);
        if self.figure.detail == 0 {
            return self.figure.lathe(
                Body,
                top,
                &[(0.0, 0.0), (0.9 * self.spread, -0.4 * droop), (0.0, 0.12)],
            );
        }
        self.figure.ball(Ornament, top - Vec3A::Y * 0.03, Vec3A::splat(0.045));
        for frond in 0..fronds {
            let (way, lift) =
                (compass(f32::from(frond) * GOLDEN_TURN), self.hash.range(0.04..0.14));
            let rib = |out: f32, rise: f32, width: f32| {
                (top + way * (out * self.spread) + Vec3A::Y * rise, width * self.spread)
            };
            let ribs = [
                rib(0.0, 0.0, 0.04),
                rib(0.4, lift, 0.2),
                rib(0.8, lift - 0.35 * droop, 0.16),
                rib(1.1, lift - droop, 0.0),
            ];
            self.figure.blade(Body, (way.cross(Vec3A::Y) + Vec3A::Y * 0.5).normalize(), &ribs);
        }
    }

    fn mushroom(&mut self) {
        let (rim, stem, radius) =
            (self.hash.range(0.58..0.84), self.hash.range(0.04..0.085), self.spread);
        self.figure.tube(Limb, &[(ROOT, 1.5 * stem), (Vec3A::Y * rim, 0.8 * stem)]);
        self.figure.lathe(Ornament, Vec3A::ZERO, &[(0.0, rim - 0.07), (radius, rim)]);
        self.figure.lathe(
            Body,
            Vec3A::ZERO,
            &[(radius, rim), (0.7 * radius, 0.3 * rim + 0.7), (0.0, 1.0)],
        );
    }

    fn pagoda(&mut self) {
        let (tiers, is_widest_on_top) = (self.count(2, 4), self.hash.unit() < 0.4);
        self.figure.tube(Limb, &[(ROOT, 0.045), (Vec3A::Y * 0.95, 0.015)]);
        for tier in 0..tiers {
            let down = f32::from(tier) / f32::from(tiers - 1);
            let radius =
                self.spread * if is_widest_on_top { 1.0 - 0.5 * down } else { 0.5 + 0.5 * down };
            let centre = compass(f32::from(tier) * GOLDEN_TURN) * 0.05
                + Vec3A::Y * (0.93 - 0.17 * f32::from(tier));
            self.figure.lathe(Body, centre, &[(0.0, -0.035), (radius, 0.0), (0.0, 0.07)]);
        }
    }

    fn lantern(&mut self) {
        let (stalks, bulb, stretch) =
            (self.count(2, 4), self.hash.range(0.07..0.12), self.hash.range(0.9..1.6));
        for stalk in 0..stalks {
            let way = compass(f32::from(stalk) * GOLDEN_TURN)
                * self.spread
                * if stalk == 0 { 0.2 } else { 0.9 };
            let (height, half) = (0.88 - 0.17 * f32::from(stalk), bulb * stretch);
            let end = way + Vec3A::Y * height;
            self.figure.tube(
                Body,
                &[(ROOT, 0.04), (way * 0.75 + Vec3A::Y * (0.45 * height), 0.025), (end, 0.015)],
            );
            if self.figure.detail == 0 {
                self.figure.lathe(Ornament, end, &[(0.0, -half), (bulb, 0.0), (0.0, half)]);
            } else {
                self.figure.ball(Ornament, end, Vec3A::new(bulb, half, bulb));
            }
        }
    }

    fn tendril(&mut self) {
        let (arms, twist, girth) =
            (self.count(3, 5), self.hash.range(0.3..1.1), self.hash.range(0.045..0.08));
        let steps = [2_u8, 4, 8][self.figure.detail];
        for arm in 0..arms {
            let height = 1.0 - 0.14 * f32::from(arm);
            let joint = |along: f32| {
                let way = compass(f32::from(arm) * GOLDEN_TURN + twist * along);
                (
                    way * (self.spread * along.sqrt()) + ROOT.lerp(Vec3A::Y * height, along),
                    girth * (1.0 - 0.8 * along),
                )
            };
            let (joints, (tip, _)): (Vec<_>, _) = (
                (0..=steps).map(|step| joint(f32::from(step) / f32::from(steps))).collect(),
                joint(1.0),
            );
            self.figure.tube(Body, &joints);
            if self.figure.detail > 0 {
                self.figure.ball(Ornament, tip, Vec3A::splat(0.55 * girth));
            }
        }
    }

    fn cactus(&mut self) {
        let (arms, girth) = (self.count(2, 4), self.hash.range(0.06..0.1));
        self.figure.lathe(Body, Vec3A::ZERO, &[(girth, ROOT.y), (girth, 1.0 - girth), (0.0, 1.0)]);
        for arm in 0..arms {
            let (way, fork) = (
                compass(f32::from(arm) * GOLDEN_TURN) * self.spread,
                Vec3A::Y * self.hash.range(0.25..0.5),
            );
            let (top, girth) = (way + fork + Vec3A::Y * self.hash.range(0.25..0.4), 0.75 * girth);
            self.figure.tube(
                Body,
                &[
                    (fork, girth),
                    (way + fork + Vec3A::Y * 0.06, girth),
                    (top, girth),
                    (top + Vec3A::Y * girth, 0.0),
                ],
            );
            if self.figure.detail > 0 {
                self.figure.ball(Ornament, top + Vec3A::Y * girth, Vec3A::splat(0.6 * girth));
            }
        }
    }

    fn crystal(&mut self) {
        let (shards, girth) = (self.count(3, 5), self.hash.range(0.07..0.13));
        for shard in 0..shards {
            let length = if shard == 0 { 1.0 } else { self.hash.range(0.35..0.7) };
            let lean = compass(f32::from(shard) * GOLDEN_TURN)
                * self.spread
                * if shard == 0 { 0.3 } else { 1.3 };
            let (tip, girth) = (lean + Vec3A::Y * length, girth * length.sqrt());
            self.figure.tube(Body, &[(ROOT, 0.7 * girth), (tip * 0.78, girth)]);
            self.figure.tube(Ornament, &[(tip * 0.78, girth), (tip, 0.0)]);
        }
    }

    /// A random whole number from `least` to `most`.
    fn count(&mut self, least: u8, most: u8) -> u8 {
        least + (self.hash.bits() % u64::from(most - least + 1)) as u8
    }
}
