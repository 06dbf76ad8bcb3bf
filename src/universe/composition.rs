//! The ways to see a body from space. The autopilot's arrivals and the sights are both framed by these.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};

use super::{Address, BodyState, Neighbourhood, RandomStream};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Composition {
    HalfLit,
    Crescent,
    /// The sun is just going behind its edge.
    Eclipse,
    RingsEdgeOn,
    AboveRings,
    /// A moon, with its planet beyond it.
    BeforeItsPlanet,
    /// A black hole or a pulsar, from just over its equator.
    OverTheDisc,
}

/// Where to be, and how to face. The vectors are in the sector's axes.
#[derive(Clone, Copy)]
pub(crate) struct Viewing {
    /// The unit vector from the body's centre to the eye.
    pub(crate) side: DVec3,
    /// What to add to the unit vector towards the centre, to get the way to look.
    pub(crate) aim: DVec3,
    pub(crate) up: DVec3,
}

impl Composition {
    /// The best view on arriving at a body, from so many of its radii. A star and a world with no sun have none.
    pub(crate) fn on_arrival(
        home: &Neighbourhood,
        body: Address,
        radii: f64,
        time: f64,
    ) -> Option<Viewing> {
        let state = home.body_state(body, time)?;
        let is_first_choice = home.universe().rng(body, RandomStream::Sights).chance(0.5);
        let best = match (state.body.rings, state.body.pressure) {
            _ if state.body.kind.is_remnant() => Self::OverTheDisc,
            _ if body.is_moon() => Self::BeforeItsPlanet,
            (Some(_), _) if is_first_choice => Self::RingsEdgeOn,
            (Some(_), _) => Self::AboveRings,
            (None, Some(_)) if is_first_choice => Self::Crescent,
            (None, _) => Self::HalfLit,
        };
        [best, Self::HalfLit]
            .into_iter()
            .find_map(|composition| composition.of(home, &state, radii, time))
    }

    /// Returns `None` if the light is wrong at this time.
    pub(crate) fn of(
        self,
        home: &Neighbourhood,
        state: &BodyState,
        radii: f64,
        time: f64,
    ) -> Option<Viewing> {
        let (body, size) = (state.body, libm::asin(1.0 / radii));
        if self == Self::OverTheDisc {
            let (pole, level) = (body.pole(), body.pole().any_orthonormal_vector());
            let side = (level + pole * 0.15).normalize();
            return Some(Viewing { side, aim: DVec3::ZERO, up: pole + pole.cross(level) * 0.22 });
        }
        let sun = (home.system_in(body.address.sector)?.centre - state.position).try_normalize()?;
        let axis = body.orbital_axis().reject_from_normalized(sun).normalize();
        // `phase` is the angle round the body from its noon. The view leans towards the light by a share of the body's size.
        let by_phase = |phase: f64, lean: f64, roll: f64| {
            let side = DQuat::from_axis_angle(axis, -phase) * sun;
            let lightward = sun.reject_from_normalized(side).normalize();
            Viewing { side, aim: lightward * (lean * size), up: axis + lightward * roll }
        };
        let by_rings = |elevation: f64, roll: f64| {
            let north = body.pole() * sun.dot(body.pole()).signum();
            let level = DQuat::from_axis_angle(north, -0.85)
                * sun.reject_from_normalized(north).normalize();
            let up = north + north.cross(level) * roll;
            Viewing {
                side: (level + north * elevation).normalize(),
                aim: north.cross(level) * (0.35 * size),
                up,
            }
        };
        Some(match self {
            Self::HalfLit | Self::OverTheDisc => by_phase(1.2, 0.25, 0.45),
            Self::Crescent => by_phase(FRAC_PI_2 + 0.12 * (FRAC_PI_2 - size), 0.4, 1.2),
            Self::Eclipse => by_phase(PI - size, 0.35, 1.0),
            Self::RingsEdgeOn => by_rings(0.02, 0.55),
            Self::AboveRings => by_rings(0.42, -0.35),
            Self::BeforeItsPlanet => {
                let planet = home.body_state(body.address.parent()?, time)?;
                let (beyond, distance) = (planet.position - state.position).normalize_and_length();
                let apart = size + 0.9 * planet.body.radius / distance;
                let lightward = sun.reject_from_normalized(beyond).normalize_or(axis);
                let side = lightward * libm::sin(apart) - beyond * libm::cos(apart);
                let planetward = beyond.reject_from_normalized(side).normalize();
                let is_lit = sun.dot(side) > -0.1;
                is_lit.then_some(Viewing {
                    side,
                    aim: planetward * (0.62 * apart),
                    up: planetward + side.cross(planetward) * 0.7,
                })?
            }
        })
    }
}
