//! Where a ship is watched from: the cockpit, the cameras that travel with it, and the director that
//! cuts between them.

mod close_up;
mod director;
mod fly_by;
mod follow;
mod look;
mod lookout;
mod rig;
mod scripted_camera;
mod subject;
mod survey;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::flight::Flight;
pub(crate) use close_up::CloseUp;
pub(crate) use look::Look;
pub(crate) use lookout::Lookout;
pub(crate) use rig::{CameraRig, monument_view};
pub(crate) use scripted_camera::{CameraMove, ScriptedCamera};
pub(crate) use subject::{OtherShip, Outlook, Subject};
pub(crate) use survey::Scope;

/// The tangent of half the vertical field of view through the usual lens, which is 70 degrees.
pub(crate) const TAN_HALF_FOV: f32 = 0.7;

/// Tracks store these by their order, which is also the order in which the camera key offers them.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    IntoStaticStr,
    VariantArray,
    clap::ValueEnum,
)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum CameraKind {
    /// From the pilot's seat
    Cockpit,
    /// From behind the ship
    Chase,
    /// Circles the ship
    Orbit,
    /// Waits ahead, and watches the ship go past
    Flyby,
    /// Keeps the target in view, or the ground when it is near
    Target,
    /// Cuts between the others
    Auto,
}

/// The place of a camera relative to the ship that it travels with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewpoint {
    /// Metres from the ship, in the sector's axes. Zero is the pilot's seat.
    pub(crate) offset: DVec3,
    /// Turns the camera's axes into the sector's.
    pub(crate) attitude: DQuat,
    /// How many times as large things look as through the usual lens.
    pub(crate) zoom: f64,
    /// Whether the cockpit frames the view.
    pub(crate) has_cockpit: bool,
    pub(crate) focus: Option<Focus>,
}

/// Says that what lies beyond a subject is only its backdrop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Focus {
    /// To the far side of the subject.
    pub(crate) range_m: f32,
    /// It rises from 0 to 1 as the view closes in.
    pub(crate) strength: f32,
}

/// What a camera needs to know of the picture that it is for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Framing {
    /// From 0 for a picture with room for any detail, to 1 for one as coarse as 64x64 in braille.
    pub(crate) smallness: f32,
    pub(crate) is_motion_reduced: bool,
}

impl Framing {
    /// How much closer than usual it frames things. In the smallest picture that takes the view from 70 degrees to 55.
    fn lens(self) -> f64 {
        1.0 + 0.35 * f64::from(self.smallness)
    }
}

impl CameraKind {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn next(self) -> Self {
        Self::VARIANTS[(self as usize + 1) % Self::VARIANTS.len()]
    }

    /// Whether a pilot can steer by this camera, so that it shows the markers for steering.
    pub(crate) fn is_for_piloting(self) -> bool {
        matches!(self, Self::Cockpit | Self::Chase | Self::Target)
    }
}

impl Viewpoint {
    /// The view from the pilot's seat.
    pub(crate) fn cockpit(flight: &Flight) -> Self {
        Self { has_cockpit: true, ..Self::outside(DVec3::ZERO, flight.ship.attitude) }
    }

    pub(crate) fn outside(offset: DVec3, attitude: DQuat) -> Self {
        Self { offset, attitude, zoom: 1.0, has_cockpit: false, focus: None }
    }
}

#[cfg(test)]
mod tests;
