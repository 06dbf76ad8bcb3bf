//! The map: a top-down view that zooms continuously from the ground under the ship out to the
//! voids.
//!
//! Map coordinates have their origin at the centre of the map, with X to the right and Y down.
//! Their unit is half of the map's height.

mod bodies;
mod feature_positions;
mod labels;
mod painter;
mod projection;
mod route;
mod star_density;

use std::cell::RefCell;

use crate::flight::{Conic, ConicOutcome, Flight, Target};
use crate::universe::Body;
pub(crate) use feature_positions::{MapLayout, MapPick};
use star_density::StarDensity;

/// The distance from the centre of the map to its top, at the closest zoom and at the widest.
const MIN_HALF_HEIGHT_M: f64 = 1.5e3;
const MAX_HALF_HEIGHT_M: f64 = 3e9;
/// The factor by which one step of zoom changes the scale.
const ZOOM_STEP: f64 = 2.5;
/// The fraction of the remaining zoom, on a logarithmic scale, that each real-time tick covers.
const ZOOM_RATE: f64 = 0.12;

/// A globe is shown with this many of its radii from its centre to the top of the map.
const GLOBE_MARGIN: f64 = 1.2;

pub(crate) struct Map {
    /// The distance in metres from the centre of the map to its top, as it is shown now.
    half_height: f64,
    /// The half height that the zoom is moving towards.
    goal_half_height: f64,
    /// What the map is centred on.
    focus: Focus,
    /// This is only a cache, which painting fills.
    star_density: RefCell<StarDensity>,
}

enum Focus {
    Ship,
    Target(Box<Target>),
    /// The map looks straight down on the ship's target, which is a landing site.
    Site,
}

impl Focus {
    fn target(&self) -> Option<&Target> {
        if let Self::Target(target) = self { Some(target) } else { None }
    }
}

impl Map {
    /// Opens the map on the globe of the world that a landing site is to be picked on.
    pub(crate) fn over_site(flight: &Flight, world: &Body) -> Self {
        let half_height = GLOBE_MARGIN * world.radius;
        Self {
            half_height,
            goal_half_height: half_height,
            focus: Focus::Site,
            ..Self::fitted(flight, None)
        }
    }

    /// The distance in metres from the centre of the map to its top.
    pub(crate) fn half_height(&self) -> f64 {
        self.half_height
    }

    /// Opens the map at a zoom that shows the ship's orbit, and the target if there is one.
    pub(crate) fn fitted(flight: &Flight, target: Option<&Target>) -> Self {
        const MARGIN: f64 = 1.35;
        let (ship, reference) = (&flight.ship, flight.surroundings().reference);
        let orbit_radius = reference.map_or(0.0, |reference| {
            let conic = Conic::new(ship, &reference);
            let apoapsis =
                conic.apoapsis().filter(|_| conic.outcome(reference.body) != ConicOutcome::Escape);
            apoapsis.unwrap_or(0.0).max(reference.position.distance(ship.position))
        });
        // The map centres itself on the body that the ship and the target both orbit.
        let centre = |target: &Target| {
            reference.filter(|body| {
                target.world().is_some_and(|world| {
                    [Some(world.address), world.address.parent()].contains(&Some(body.body.address))
                })
            })
        };
        let target_distance = target.map_or(0.0, |target| {
            target
                .pose(flight)
                .position
                .distance(centre(target).map_or(ship.position, |body| body.position))
        });
        let half_height = (orbit_radius.max(target_distance) * MARGIN)
            .clamp(MIN_HALF_HEIGHT_M, MAX_HALF_HEIGHT_M);
        Self {
            half_height,
            goal_half_height: half_height,
            focus: Focus::Ship,
            star_density: RefCell::default(),
        }
    }

    pub(crate) fn zoom(&mut self, inward: bool) {
        let zoomed = if inward {
            self.goal_half_height / ZOOM_STEP
        } else {
            self.goal_half_height * ZOOM_STEP
        };
        self.goal_half_height = zoomed.clamp(MIN_HALF_HEIGHT_M, MAX_HALF_HEIGHT_M);
    }

    /// Advances the zoom animation by one real-time tick, or finishes it if `at_once` is set.
    pub(crate) fn animate_zoom(&mut self, at_once: bool) {
        let ratio = self.goal_half_height / self.half_height;
        self.half_height = if at_once || ratio.ln().abs() < 0.01 {
            self.goal_half_height
        } else {
            self.half_height * ratio.powf(ZOOM_RATE)
        };
    }

    /// Finds the focus again in the flight's universe, whose names have changed.
    pub(crate) fn reload_focus(&mut self, flight: &Flight) {
        if let Focus::Target(target) = &mut self.focus {
            target.reload(flight.neighbourhood().universe());
        }
    }

    /// Centres the map on the target, or back on the ship if it is already on the target.
    pub(crate) fn recentre(&mut self, target: Option<&Target>) {
        self.focus = match (&self.focus, target) {
            (Focus::Site, _) => Focus::Site,
            (Focus::Target(old), Some(target)) if **old == *target => Focus::Ship,
            (_, Some(target)) => Focus::Target(Box::new(target.clone())),
            (_, None) => Focus::Ship,
        };
    }
}
