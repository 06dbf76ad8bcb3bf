//! Chooses the view from which each kind of wonder is first seen.

use glam::DVec3;

use super::{ground_views, space_views};
use crate::flight::{Ship, Surroundings, facing};
use crate::universe::{BodyState, Neighbourhood, Wonder};

/// A ship at time zero in sight of the wonder of the neighbourhood's central sector. A glowing
/// reef is seen on its night side.
pub(super) fn view_of_wonder(neighbourhood: &Neighbourhood) -> Option<Ship> {
    let placed = neighbourhood.system_in(neighbourhood.sector())?;
    match placed.system.wonder? {
        Wonder::TwinSuns(twin) => Some(between_suns(&placed.primary(), twin)),
        Wonder::LoneWorld(_) => {
            Some(space_views::high_orbit(neighbourhood, &placed.primary(), 0.0).ship)
        }
        Wonder::GlowingReef(world) => {
            let world = neighbourhood.body_state(world, 0.0)?;
            ground_views::reef(&world, (world.position - placed.centre).normalize())
        }
        Wonder::Adrift(_) | Wonder::Standing(..) => {
            let landmark = neighbourhood.landmark(neighbourhood.sector(), 0.0)?;
            let eye = landmark.vantage();
            let attitude = facing(landmark.centre() - eye, landmark.axes * DVec3::Y);
            Some(Ship::new(eye, Surroundings::at(neighbourhood, eye, 0.0).rest_velocity, attitude))
        }
    }
}

/// An orbit of the nearer star from which both suns are discs, side by side.
fn between_suns(star: &BodyState, twin: DVec3) -> Ship {
    /// Measured from the nearer star's centre, in its radii.
    const DISTANCE: f64 = 9.0;
    /// The tangent of the angle between the two suns.
    const APART: f64 = 0.5;
    let to_twin = twin.normalize();
    let aside = to_twin.cross(star.body.pole()).normalize_or(to_twin.any_orthonormal_vector());
    let outward = (aside * APART - to_twin).normalize();
    let up = aside.cross(to_twin);
    space_views::in_circular_orbit(
        star,
        outward * DISTANCE * star.body.radius,
        up,
        facing(to_twin - outward, up + aside * 0.3),
    )
}
