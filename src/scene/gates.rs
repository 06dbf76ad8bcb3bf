//! The gates of a race. The next one is thick and bright, the few after it are thin, and the rest are not shown.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Mat3A, Vec2, Vec3A};

use super::View;
use super::material::Material;
use super::model::Model;
use crate::flight::facing;
use crate::raster::{Mesh, Rgb, rgb};
use crate::universe::Gate;

const NEXT: Rgb = rgb(0xffe040);
const LATER: Rgb = rgb(0xe05818);
const FINISH: Rgb = rgb(0x50ff90);
const GATES_SHOWN: usize = 4;

/// Rings of unit radius about Z.
pub(super) struct Gates {
    thick: Arc<Mesh>,
    thin: Arc<Mesh>,
}

impl Gates {
    pub(super) fn new() -> Self {
        const SIDES: u8 = 20;
        let ring = |thickness: f32| {
            let joint = |side: u8| {
                Vec3A::from(
                    (Vec2::from_angle(TAU * f32::from(side) / f32::from(SIDES))
                        * (1.0 + thickness))
                        .extend(0.0),
                )
            };
            Arc::new(Mesh::tube(
                4,
                &Vec::from_iter((0..=SIDES).map(|side| (joint(side), thickness))),
            ))
        };
        Self { thick: ring(0.13), thin: ring(0.07) }
    }

    pub(super) fn in_sight(&self, view: &View) -> Vec<Model> {
        let frame = view.race.and_then(|race| race.course.frame(view.neighbourhood, view.time));
        let Some((race, (origin, rotation))) = view.race.zip(frame) else { return Vec::new() };
        let (course, next) = (&race.course, usize::from(race.progress.passed));
        let gates = course.gates.iter().enumerate().skip(next).take(GATES_SHOWN);
        let model = |(index, gate): (usize, &Gate)| {
            let axes = Mat3A::from_quat(
                (rotation * facing(gate.normal, course.up_at(gate.centre))).as_quat(),
            );
            let (mesh, color) =
                if index == next { (&self.thick, NEXT) } else { (&self.thin, LATER) };
            let color = if index + 1 == course.gates.len() { FINISH } else { color };
            Model::new(
                Arc::clone(mesh),
                axes * course.gate_radius as f32,
                view.offset_to(origin + rotation * gate.centre),
                Material::Lamp(color),
            )
        };
        gates.map(model).collect()
    }
}
