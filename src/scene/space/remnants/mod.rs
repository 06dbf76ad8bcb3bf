//! A black hole or a pulsar. Neither has a surface to draw, so each is part of the sky.

mod black_hole;
mod light_paths;
mod pulsar;

use glam::Vec3A;

use crate::math::simd::Vec3x16;
use crate::raster::Radiance;
use crate::scene::View;
use crate::universe::{BodyKind, Octaves};
pub(in crate::scene) use black_hole::BlackHole;
use pulsar::Pulsar;

pub(in crate::scene) enum Remnant {
    BlackHole(Box<BlackHole>),
    Pulsar(Pulsar),
}

impl Remnant {
    /// The one that is near enough to be more than a dot.
    pub(in crate::scene) fn in_sight(view: &View) -> Option<Self> {
        /// In its radii. From here a black hole bends light by less than a pixel of the smallest picture.
        const MAX_DISTANCE: f64 = 12e3;
        view.neighbourhood.systems().iter().find_map(|placed| {
            let body = placed.system.remnant()?;
            let eye = Some((view.eye - placed.centre) / body.radius)
                .filter(|eye| eye.length() < MAX_DISTANCE)?;
            let (eye, axes): (Vec3A, _) = (eye.as_vec3a(), body.rotation(0.0).as_quat());
            Some(match body.kind {
                BodyKind::BlackHole => Self::BlackHole(Box::new(BlackHole::new(eye, axes, view))),
                _ => Self::Pulsar(Pulsar::new(eye, axes, view)),
            })
        })
    }

    /// `sky` gives the light of whatever lies far beyond, along rays in the sector's axes.
    pub(in crate::scene) fn shade(
        &self,
        ray: &Vec3x16,
        noise: &Octaves<4>,
        sky: impl Fn(&Vec3x16) -> Vec3x16,
    ) -> Radiance {
        match self {
            Self::BlackHole(hole) => hole.shade(ray, noise, sky),
            Self::Pulsar(pulsar) => pulsar.shade(ray, sky(ray)),
        }
    }

    pub(in crate::scene) fn black_hole(&self) -> Option<&BlackHole> {
        if let Self::BlackHole(hole) = self { Some(hole) } else { None }
    }
}
