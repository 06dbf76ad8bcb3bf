//! Searches a world for an example of a thing, and for a spot with a clear view of that.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3};

use super::{Survey, Thing};
use crate::math::GOLDEN_TURN;
use crate::universe::SightLines;

#[derive(Clone, Copy)]
pub(crate) struct GroundVantage {
    pub(crate) eye: DVec3,
    pub(crate) subject: DVec3,
}

impl Survey {
    /// A view of the example that is nearest to the direction `from`. It is in daylight if any is.
    pub(crate) fn vantage(&self, thing: Thing, from: DVec3, sun: DVec3) -> Option<GroundVantage> {
        /// The sine of the sun's least elevation.
        const DAYLIGHT: f64 = 0.25;
        const EXAMPLES: usize = 6;
        const CLEAR_ENOUGH: f64 = 0.9;
        let is_lit = |centre: &DVec3| centre.normalize().dot(sun) > DAYLIGHT;
        let centres = (self.centres_outward(thing, from, sun).filter(is_lit)).chain(
            [from, DVec3::Y].into_iter().flat_map(|from| self.centres_outward(thing, from, sun)),
        );
        let mut best: Option<(f64, GroundVantage)> = None;
        for (score, vantage) in
            centres.take(EXAMPLES).flat_map(|centre| self.views_of(thing, centre, sun))
        {
            if best.is_none_or(|(most, _)| score > most) {
                best = Some((score, vantage));
            }
            if score > CLEAR_ENOUGH {
                break;
            }
        }
        best.map(|(_, vantage)| vantage)
    }

    /// Examples of a thing, along a spiral that starts tightly wound at `from` and ends on the far side of the world.
    pub(super) fn centres_outward(
        &self,
        thing: Thing,
        from: DVec3,
        sun: DVec3,
    ) -> impl Iterator<Item = DVec3> {
        const STOPS: u32 = 900;
        let (stops, range_m) = match thing {
            Thing::Plant(..) => (STOPS, 25.0),
            Thing::Animal(animal) => (STOPS, 1.5 * f64::from(animal.grid.cell_m)),
            Thing::Vents(vents) => (STOPS, 1.5 * f64::from(vents.grid.cell_m)),
            Thing::Aurora => (STOPS, 0.0),
            Thing::Peak => (1, 0.0),
        };
        let (east, north) = from.any_orthonormal_pair();
        (0..stops).filter_map(move |stop| {
            let (away, along) =
                libm::sincos(PI * libm::pow(f64::from(stop) / f64::from(STOPS), 1.6));
            let (sine, cosine) = libm::sincos(TAU * f64::from(GOLDEN_TURN) * f64::from(stop));
            let up = from * along + (east * cosine + north * sine) * away;
            self.centres_near(thing, up, range_m, sun).first().copied()
        })
    }

    /// Views from all round, each with a score of up to 1. Those with the sun behind the eye come first.
    fn views_of(
        &self,
        thing: Thing,
        subject: DVec3,
        sun: DVec3,
    ) -> impl Iterator<Item = (f64, GroundVantage)> {
        const TURNS: [f64; 8] = [0.12, -0.12, 0.0, 0.25, -0.25, 0.37, -0.37, 0.5];
        /// The eye's height over open ground and over the sea bed, and that which clears any tree.
        const OPEN_M: f64 = 9.0;
        const SEA_BED_M: f64 = 5.5;
        const OVER_TREES_M: f64 = 28.0;
        const TREES_MATTER_WITHIN_M: f32 = 45.0;
        let (body, up, distance_m) =
            (&self.body, subject.normalize(), self.viewing_distance_m(thing));
        let backward = match thing {
            Thing::Aurora => DVec3::NEG_Y * up.y,
            _ => sun,
        };
        let backward =
            backward.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
        TURNS.into_iter().filter_map(move |turn| {
            let away = DQuat::from_axis_angle(up, TAU * turn) * backward;
            let below = (up + away * (0.85 * distance_m / body.radius)).normalize();
            let ground = body.ground_radius(below);
            let lines_from = |radius: f64| {
                SightLines::around(body, (below * radius).as_vec3a(), TREES_MATTER_WITHIN_M)
            };
            let surface = if body.kind.has_sea() { ground.max(body.radius) } else { ground };
            let radius = match thing {
                _ if thing.is_underwater() => {
                    Some(ground + SEA_BED_M).filter(|radius| *radius < body.radius - 3.0)?
                }
                Thing::Peak => (surface + OVER_TREES_M).max(subject.length() - 0.2 * distance_m),
                Thing::Aurora => body.max_surface_radius(),
                _ if lines_from(surface).plants.is_empty() => surface + OPEN_M,
                _ => surface + OVER_TREES_M,
            };
            let eye = below * radius;
            let clarity = lines_from(radius).clarity(subject.as_vec3a(), 0.15 * distance_m as f32);
            let is_close = self.is_in_close_view(thing, eye, subject - eye, sun);
            let steepness = (subject - eye).normalize().dot(below).powi(2);
            is_close
                .then_some((f64::from(clarity) - 0.4 * steepness, GroundVantage { eye, subject }))
        })
    }
}
