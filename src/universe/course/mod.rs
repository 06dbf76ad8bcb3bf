//! Race courses: lines of gates that are fitted to the ground, a reef or a belt.
//!
//! A course depends only on the seed and its [`CourseId`], and never on how ships fly. Players keep times on
//! courses, so none may ever change: `tests/pins/courses.txt` pins them.

mod among_asteroids;
mod id;
mod over_ground;
mod route_search;

use glam::{DQuat, DVec3};

pub(crate) use id::{CourseId, CourseKind};

use super::{Neighbourhood, RandomStream, Universe};

/// A route is planned in steps, and has a gate after every so many.
const STEPS_PER_GATE: usize = 8;
/// The route goes on for one gate's length past the finish.
const STEPS: usize = (Course::GATES + 1) * STEPS_PER_GATE;

/// Points are in metres, in the rotating axes of the course's world or belt. Every countdown starts at time zero,
/// when the course is in daylight.
#[derive(Debug, PartialEq)]
pub(crate) struct Course {
    pub(crate) id: CourseId,
    /// A line that is clear to fly, from the start and through every gate.
    pub(crate) route: Vec<DVec3>,
    /// The last one is the finish.
    pub(crate) gates: Vec<Gate>,
    pub(crate) gate_radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gate {
    pub(crate) centre: DVec3,
    /// The unit vector along which it is flown through.
    pub(crate) normal: DVec3,
}

impl Course {
    pub(crate) const GATES: usize = 17;

    /// Returns `None` if there is no such course.
    pub(crate) fn generate(universe: &Universe, id: CourseId) -> Option<Self> {
        let system = universe.system(id.place.sector);
        let mut rng = universe
            .rng(id.place, RandomStream::Course)
            .numbered(u64::from(id.number) << 8 | id.kind as u64);
        let body = system.body(id.place).filter(|body| id.kind.suits(body, &system))?;
        let (route, gate_radius) = match id.kind {
            CourseKind::Canyon => over_ground::route(&over_ground::CANYON, body, &mut rng),
            CourseKind::Gorge => over_ground::gorge_route(body, &mut rng),
            CourseKind::Reef => over_ground::route(&over_ground::REEF, body, &mut rng),
            CourseKind::Belt => among_asteroids::route(system.belt.as_ref()?, &mut rng),
        }?;
        let gate = |step: usize| Gate {
            centre: route[step],
            normal: (route[step + 1] - route[step - 1]).normalize(),
        };
        let gates = (1..=Self::GATES).map(|number| gate(number * STEPS_PER_GATE)).collect();
        Some(Self { id, route, gates, gate_radius })
    }

    /// The points of the route from the gate before this one, or from the start, up to this one.
    pub(crate) fn leg(&self, gate: usize) -> &[DVec3] {
        &self.route[gate * STEPS_PER_GATE..=(gate + 1) * STEPS_PER_GATE]
    }

    /// The origin of the course's axes, and the rotation from them into the neighbourhood's.
    pub(crate) fn frame(&self, neighbourhood: &Neighbourhood, time: f64) -> Option<(DVec3, DQuat)> {
        let state = neighbourhood.body_state(self.id.place, time)?;
        let rotation = match self.id.kind {
            CourseKind::Belt => {
                neighbourhood.system_in(self.id.place.sector)?.system.belt.as_ref()?.rotation(time)
            }
            _ => state.body.rotation(time),
        };
        Some((state.position, rotation))
    }

    /// The way up at a point of the course.
    pub(crate) fn up_at(&self, point: DVec3) -> DVec3 {
        if self.id.kind == CourseKind::Belt { DVec3::Y } else { point.normalize() }
    }
}
