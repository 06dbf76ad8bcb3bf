//! Where, when and how a picture is taken.

use glam::{DVec3, Vec3A};

use super::Extras;
use crate::cameras::Viewpoint;
use crate::flight::{Flight, Fluid, Race};
use crate::raster::Camera;
use crate::universe::{BodyState, Neighbourhood, PlacedSystem, ShownSite};
use crate::wildlife::QuietShip;

/// Everything that a picture depends on, apart from the ships in it. Vectors are in the sector's
/// axes.
pub(crate) struct View<'a> {
    pub(super) neighbourhood: &'a Neighbourhood,
    /// Seconds since the flight began.
    pub(super) time: f64,
    /// The position of the eye, in metres from the sector's corner.
    pub(super) eye: DVec3,
    /// The velocity of the eye, in m/s.
    pub(super) velocity: DVec3,
    /// The velocity that counts as standing still here, in m/s.
    pub(super) rest_velocity: DVec3,
    /// The air or water that the eye is moving through.
    pub(super) medium: Fluid,
    pub(super) camera: Camera,
    /// Whether the cockpit frames the picture.
    pub(super) has_cockpit: bool,
    /// Whether to leave out what streams past or flickers: dust, plankton, rain, lightning and the entry glow.
    pub(super) is_motion_reduced: bool,
    /// Whether time passes so fast that rain and lightning would flicker.
    pub(super) is_time_warped: bool,
    pub(super) detail: Detail,
    pub(super) race: Option<&'a Race>,
    pub(super) sites: &'a [ShownSite],
    pub(super) quiet_ship: Option<QuietShip>,
    pub(super) noted_star: Option<DVec3>,
    /// From 0 to 1. A small picture has calmer ground, since fine texture would be only noise in it.
    pub(super) smallness: f32,
}

/// How much of the picture is drawn. A host that is short of processor time asks for less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Detail {
    #[default]
    Full,
    /// There is no supersampling, and there are no reflections, or shadows of terrain and props.
    Plain,
    /// As `Plain`, but only half as many pixels are shaded, and props are not drawn as far.
    Coarse,
    /// As `Coarse`, but with a quarter of `Plain`'s pixels, and no dust, spray, slipstream, plankton, rain or
    /// lightning near a world. The instruments and name tags are redrawn less often than the view.
    Minimal,
}

impl Detail {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

impl<'a> View<'a> {
    /// The view from a camera that travels with a flight. `camera` must have the viewpoint's
    /// attitude.
    pub(crate) fn new(
        flight: &'a Flight,
        viewpoint: Viewpoint,
        camera: Camera,
        is_motion_reduced: bool,
    ) -> Self {
        let surroundings = flight.surroundings();
        Self {
            neighbourhood: flight.neighbourhood(),
            time: flight.time(),
            eye: flight.ship.position + viewpoint.offset,
            velocity: flight.velocity(),
            rest_velocity: surroundings.rest_velocity,
            medium: Fluid::around(&flight.ship, &surroundings),
            camera,
            has_cockpit: viewpoint.has_cockpit,
            is_motion_reduced,
            is_time_warped: false,
            detail: Detail::Full,
            race: flight.race(),
            sites: &[],
            quiet_ship: None,
            noted_star: None,
            smallness: 0.0,
        }
    }

    pub(crate) fn with_extras(self, extras: &'a Extras) -> Self {
        Self {
            sites: &extras.sites,
            quiet_ship: extras.quiet_ship,
            noted_star: extras.noted_star,
            ..self
        }
    }

    pub(crate) fn with_smallness(self, smallness: f32) -> Self {
        Self { smallness, ..self }
    }

    pub(crate) fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    pub(crate) fn with_time_warped(self, is_time_warped: bool) -> Self {
        Self { is_time_warped, ..self }
    }

    /// Metres from the eye to a point. Subtracting before narrowing to `f32` keeps near things
    /// steady.
    pub(super) fn offset_to(&self, point: DVec3) -> Vec3A {
        (point - self.eye).as_vec3a()
    }

    /// Whether a length of `metres` at `point` spans more than so many `pixels`.
    pub(super) fn spans_more_than(&self, pixels: f32, metres: f32, point: DVec3) -> bool {
        metres > pixels * self.camera.pixel_angle() * self.offset_to(point).length()
    }

    /// The systems whose gravity reaches the eye. There is seldom more than one.
    pub(super) fn nearby_systems(&self) -> impl Iterator<Item = &'a PlacedSystem> + use<'a> {
        self.neighbourhood.systems_around(self.eye)
    }

    /// The planets and moons of a system, at the time of this view.
    pub(super) fn worlds_of(
        &self,
        system: &'a PlacedSystem,
    ) -> impl Iterator<Item = BodyState<'a>> + use<'a> {
        system.locate_all(self.time).filter(|state| !state.body.kind.is_stellar())
    }

    /// Seconds for driving a flicker. They wrap, so that `f32` stays precise on a long flight.
    pub(super) fn flicker_time(&self) -> f32 {
        const PERIOD_S: f64 = 1e3;
        (self.time % PERIOD_S) as f32
    }
}
