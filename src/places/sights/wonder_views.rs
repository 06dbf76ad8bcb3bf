//! Chooses the view from which each kind of wonder is first seen.

use glam::DVec3;

use super::{ground_views, space_views};
use crate::flight::{Ship, Surroundings, facing};
use crate::universe::{BodyState, Neighbourhood, Wonder};

/// A ship in sight of the wonder of the neighbourhood's central sector. A glowing
/// reef is seen on its night side, and a landmark only by day.
pub(super) fn view_of_wonder(neighbourhood: &Neighbourhood, time: f64) -> Option<Ship> {
    let placed = neighbourhood.system_in(neighbourhood.sector())?;
    match placed.system.wonder? {
        Wonder::TwinSuns(twin) => Some(between_suns(&placed.primary(), twin)),
        Wonder::LoneWorld(_) => {
            Some(space_views::high_orbit(neighbourhood, &placed.primary(), time).ship)
        }
        Wonder::GlowingReef(world) => {
            let world = neighbourhood.body_state(world, time)?;
            ground_views::reef(&world, (world.position - placed.centre).normalize(), time)
        }
        Wonder::Adrift(_) | Wonder::Standing(..) => {
            let landmark = neighbourhood.landmark(neighbourhood.sector(), time)?;
            let eye = landmark.vantage();
            let is_standing = matches!(placed.system.wonder, Some(Wonder::Standing(..)));
            if is_standing
                && (landmark.axes * DVec3::Y).dot((placed.centre - eye).normalize()) < 0.2
            {
                return None;
            }
            let attitude = facing(landmark.centre() - eye, landmark.axes * DVec3::Y);
            Some(Ship::new(eye, Surroundings::at(neighbourhood, eye, time).rest_velocity, attitude))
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
