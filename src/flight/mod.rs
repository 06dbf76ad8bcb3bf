//! Flight physics: moves the ship one fixed tick at a time, by forces and torques. This module
//! knows nothing of keys or rendering.

mod assist;
mod attitude_hold;
mod autopilot;
mod burn;
mod carrying;
mod collision;
mod conic;
mod cruise_drive;
mod docking;
mod fluid;
mod forecast;
mod gravity;
mod integrator;
mod monolith_top;
mod motion;
mod obstacles;
mod planner;
mod race;
mod reference_frame;
mod servo;
mod ship;
mod snapshot;
mod sport;
mod target;
mod terrain_lookahead;
mod thrust_assist;
mod time_to_danger;
mod turn_assist;
mod turn_response;

use std::sync::Arc;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

pub(crate) use assist::Assist;
pub(crate) use attitude_hold::{AttitudeHold, match_velocity};
pub(crate) use autopilot::{
    Autopilot, AutopilotProgress, AutopilotRefusal, HOLDING_POINT_M, Task, TripPrediction,
};
pub(crate) use burn::{Burn, BurnParts};
use collision::{Contact, Sweep};
pub(crate) use collision::{Crash, HULL_RADIUS};
pub(crate) use conic::{Conic, ConicOutcome};
use cruise_drive::CruiseDrive;
pub(crate) use cruise_drive::{arrival_height, body_blocking_cruise, cruise_seconds};
pub(crate) use docking::{Approach, port_within};
pub(crate) use fluid::Fluid;
pub(crate) use forecast::{Encounter, Forecast, Waypoint};
pub(crate) use gravity::Surroundings;
use integrator::PhaseState;
pub(crate) use monolith_top::MonolithTop;
pub(crate) use motion::Motion;
pub(crate) use obstacles::{ObstacleKind, nearest_obstacle};
pub(crate) use planner::{Manoeuvre, PlanRefusal};
pub(crate) use race::{Race, RaceProgress, Straying};
pub(crate) use reference_frame::{FrameAxes, ReferenceFrame};
use ship::Thrust;
pub(crate) use ship::{Controls, Ship, facing};
pub(crate) use snapshot::{Condition, FlightSnapshot, Propulsion};
pub(crate) use target::{SavedTarget, Target};
pub(crate) use thrust_assist::is_low;
pub(crate) use time_to_danger::{
    MANOEUVRE_WARP, MAX_WARP, min_hover_distance, seconds_to_brake, warp_limit,
};
pub(crate) use turn_response::TurnResponse;

use crate::universe::{Address, BodyState, Neighbourhood, PortId, SECTOR_SIZE, Sector, Universe};

pub(crate) const TICKS_PER_SECOND: u32 = 120;
/// The length of one tick, in seconds.
pub(crate) const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;

/// One ship in one universe. Its future depends only on this state and on the controls of each
/// tick.
#[derive(Clone)]
pub(crate) struct Flight {
    pub(crate) ship: Ship,
    pub(crate) assist: Assist,
    neighbourhood: Neighbourhood,
    ticks: u64,
    status: Status,
    cruise: CruiseDrive,
    /// The fraction of full thrust that fired along each of the ship's axes in the last tick.
    thrust_fraction: DVec3,
    /// Set by a touchdown or an arrival. While it is set, the throttle is ignored until the pilot
    /// has closed it once.
    throttle_cut: bool,
    /// Whether the throttle has been used since the ship came low. On a small moon, skimming the
    /// ground is as fast as orbiting, and only this flag tells the two apart.
    skimming: bool,
    /// The tick at which the ship last stood on the ground or lay in a port.
    grounded_at: Option<u64>,
    /// The tick at which the ship was wrecked, unless a save left that out.
    wrecked_at: Option<u64>,
    /// The burn that the pilot has planned.
    burn: Option<Burn>,
    /// The run that the ship is on. Saves leave it out.
    race: Option<Race>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Status {
    Flying,
    Landed(Anchor),
    /// A wreck on a body is anchored to that body. A wreck on an asteroid has no anchor, and drifts
    /// with the belt.
    Crashed(Crash, Option<Anchor>),
    Docked(PortId),
}

/// A point that moves and rotates with a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    body: Address,
    /// The position in metres from the body's centre, in the body's own axes.
    spot: DVec3,
}

/// Something that happened during a tick and that the pilot should be told about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FlightEvent {
    /// The cruise drive switched itself off in front of this body.
    Arrived(Address),
    Landed(Address),
    Crashed(Crash),
    Docked(PortId),
    Undocked,
    RaceFinished,
    BurnFinished,
    /// The burn's time has passed, or the ship has left the path that it was planned on.
    BurnDropped,
}

impl Flight {
    /// Creates a flight at time zero, with the ship flying and assist on.
    pub(crate) fn new(neighbourhood: Neighbourhood, ship: Ship) -> Self {
        let mut flight = Self {
            ship,
            assist: Assist::On,
            neighbourhood,
            ticks: 0,
            status: Status::Flying,
            cruise: CruiseDrive::default(),
            thrust_fraction: DVec3::ZERO,
            throttle_cut: false,
            skimming: false,
            grounded_at: None,
            wrecked_at: None,
            burn: None,
            race: None,
        };
        flight.rebase();
        flight
    }

    /// Advances by one [`TICK`].
    pub(crate) fn tick(&mut self, mut controls: Controls) -> Option<FlightEvent> {
        self.thrust_fraction = DVec3::ZERO;
        self.throttle_cut &= controls.throttle() > 0.0 && !controls.direct_thrust;
        if self.throttle_cut {
            controls.thrust.z = 0.0;
        }
        let event = match self.status {
            _ if self.is_counting_down() => self.hold_at_start(),
            Status::Flying => self.tick_flying(controls),
            Status::Landed(anchor) => self.tick_landed(anchor, controls),
            Status::Crashed(_, anchor) => self.tick_wrecked(anchor),
            Status::Docked(port) => self.tick_docked(port, controls),
        };
        let event = event.or(self.follow_burn(controls)).or(self.follow_race());
        self.throttle_cut |= event.is_some_and(|event| event != FlightEvent::BurnDropped);
        self.ticks += 1;
        self.rebase();
        event
    }

    fn tick_flying(&mut self, controls: Controls) -> Option<FlightEvent> {
        let (now, next) = (self.time(), self.next_time());
        let here = Surroundings::at(&self.neighbourhood, self.ship.position, now).for_ship(self);
        let medium = Fluid::around(&self.ship, &here);
        let is_low = here.reference.is_some_and(|world| is_low(&self.ship, &world));
        self.skimming =
            is_low && !self.assist.is_off() && (self.skimming || controls.throttle() > 0.0);
        let (thrust, lift) = self.forces(controls, &here, &medium);
        self.thrust_fraction = match self.cruise.is_driving(&self.ship, controls, &here) {
            true => DVec3::NEG_Z * controls.throttle(),
            false => thrust.linear / Thrust::full(thrust.linear),
        };
        let ship = &mut self.ship;
        let start = ship.position;

        ship.turn(thrust.angular);
        let arrival = self.cruise.drive(ship, controls, &self.neighbourhood, &here, now);
        let push = ship.attitude * thrust.linear + medium.buoyancy + lift;
        let field = |position| Surroundings::at(&self.neighbourhood, position, next).gravity + push;
        let motion = PhaseState { position: ship.position, velocity: ship.velocity };
        let (motion, _) = motion.leapfrog(here.gravity + push, TICK, field);
        ship.position = motion.position;
        ship.velocity = medium.apply_drag(motion.velocity);

        let sweep = Sweep { start, now, next, cruise_velocity: self.cruise.velocity() };
        let event = match sweep.resolve(ship, &self.neighbourhood, &here) {
            Contact::Free => match here.port.filter(|port| self.is_captured(port.id)) {
                Some(port) => {
                    self.status = Status::Docked(port.id);
                    FlightEvent::Docked(port.id)
                }
                None => arrival.map(FlightEvent::Arrived)?,
            },
            Contact::Resting(anchor) => {
                self.status = Status::Landed(anchor);
                FlightEvent::Landed(anchor.body)
            }
            Contact::Wrecked(crash, anchor) => {
                (self.status, self.wrecked_at) = (Status::Crashed(crash, anchor), Some(self.ticks));
                FlightEvent::Crashed(crash)
            }
        };
        if self.status != Status::Flying {
            (self.cruise, self.burn) = (CruiseDrive::default(), None);
        }
        Some(event)
    }

    /// Runs one tick on the ground. The ship can still turn, and it takes off once its thrust
    /// exceeds its weight.
    fn tick_landed(&mut self, anchor: Anchor, controls: Controls) -> Option<FlightEvent> {
        /// The rate, per second, at which the ground slows the spin of an unassisted ship.
        const SPIN_FRICTION: f64 = 6.0;
        self.grounded_at = Some(self.ticks);
        let here = self.surroundings();
        let medium = Fluid::around(&self.ship, &here);
        let thrust = self.thrust(controls, &here, &medium);
        let lift = self.ship.attitude * thrust.linear;
        let up = (self.ship.position - here.reference?.position).normalize();
        if lift.dot(up) > 0.0 && (lift + medium.buoyancy + here.felt_gravity()).dot(up) > 0.0 {
            self.status = Status::Flying;
            return self.tick_flying(controls);
        }
        let is_steered = !self.assist.is_off() || controls.direct_turn;
        let friction = if is_steered { DVec3::ZERO } else { self.ship.spin * SPIN_FRICTION };
        self.ship.turn(thrust.angular - friction);
        self.follow_anchor(anchor);
        None
    }

    fn tick_wrecked(&mut self, anchor: Option<Anchor>) -> Option<FlightEvent> {
        match anchor {
            Some(anchor) => self.follow_anchor(anchor),
            None => {
                self.ship.velocity = self.surroundings().rest_velocity;
                self.ship.position += self.ship.velocity * TICK;
            }
        }
        None
    }

    /// Moves the ship to where its anchor will be at the end of this tick.
    fn follow_anchor(&mut self, anchor: Anchor) {
        let time = self.next_time();
        let Some(world) = self.neighbourhood.body_state(anchor.body, time) else { return };
        let turn = DQuat::from_scaled_axis(world.body.angular_velocity() * TICK);
        self.ship.attitude = (turn * self.ship.attitude).normalize();
        self.ship.position = world.position + world.body.rotation(time) * anchor.spot;
        self.ship.velocity = world.ground_velocity(self.ship.position);
    }

    /// What the thrusters do for these controls, and the acceleration that the wings add in the sector's axes.
    fn forces(&self, controls: Controls, here: &Surroundings, medium: &Fluid) -> (Thrust, DVec3) {
        if !sport::is_flying(self, controls, here) {
            return (self.thrust(controls, here, medium), DVec3::ZERO);
        }
        let sport::Forces { thrust, lift } = sport::forces(self, controls, here, medium);
        (thrust.limited(), lift)
    }

    /// Works out what the thrusters do for these controls. Assist acts only through the thrusters,
    /// within their limits.
    fn thrust(&self, controls: Controls, here: &Surroundings, medium: &Fluid) -> Thrust {
        let mut thrust = Thrust::manual(controls);
        let is_assisted = !self.assist.is_off() || controls.brake || controls.hover;
        if is_assisted && !controls.direct_turn {
            thrust.angular = match &here.port {
                Some(port) => docking::torque(self, controls, port),
                None => turn_assist::torque(self, controls, here),
            };
        }
        if is_assisted && !controls.direct_thrust {
            let assisted = match (&here.port, self.burn_in_hand(controls)) {
                (Some(port), _) => Some(docking::thrust(self, controls, port, here)),
                (None, Some(burn)) => Some(burn.assisted_thrust(&self.ship, controls.throttle())),
                (None, None) => thrust_assist::thrust(self, controls, here, medium),
            };
            thrust.linear = assisted.unwrap_or(thrust.linear);
        }
        if self.cruise.is_driving(&self.ship, controls, here) {
            thrust.linear = DVec3::ZERO;
        }
        thrust.limited()
    }

    /// Whether the ship is on the ground or in a port, or has only just left it.
    fn is_lifting_off(&self) -> bool {
        const LIFT_OFF_S: f64 = 1.5;
        self.grounded_at.is_some_and(|tick| seconds(self.ticks - tick) < LIFT_OFF_S)
    }

    /// Moves the origin to the corner of the sector that the ship is now in.
    fn rebase(&mut self) {
        let inside = DVec3::ZERO.cmple(self.ship.position)
            & self.ship.position.cmplt(DVec3::splat(SECTOR_SIZE));
        if !inside.all() {
            let step = (self.ship.position / SECTOR_SIZE).floor();
            self.ship.position -= step * SECTOR_SIZE;
            self.neighbourhood =
                self.neighbourhood.moved_to(self.sector().offset(step.as_i64vec3()));
        }
    }

    /// Puts the ship somewhere else, in flight, and leaves the clock as it is.
    pub(crate) fn relocate(&mut self, ship: Ship) {
        (self.ship, self.status, self.grounded_at) = (ship, Status::Flying, None);
        (self.skimming, self.burn, self.wrecked_at) = (false, None, None);
        self.cruise.halt();
        self.void_run();
        self.rebase();
        collision::lift_above_ground(&mut self.ship, &self.neighbourhood, seconds(self.ticks));
        self.leave_obstacles();
    }

    /// Moves a ship that has been put inside an obstacle to the nearest free place beside it, and stops it there.
    fn leave_obstacles(&mut self) {
        let (time, here) = (self.time(), self.surroundings());
        let Some(position) =
            collision::free_place_beside(self.ship.position, &self.neighbourhood, time)
        else {
            return;
        };
        let spot = here
            .reference
            .map(|world| world.body.rotation(time).inverse() * (position - world.position));
        self.ship.velocity = Surroundings::at(&self.neighbourhood, position, time).rest_velocity;
        self.ship.position = position;
        if let (Status::Landed(anchor) | Status::Crashed(_, Some(anchor)), Some(spot)) =
            (&mut self.status, spot)
        {
            anchor.spot = spot;
        }
    }

    /// Moves the flight into `universe`, which differs from its own only in its names.
    pub(crate) fn reload(&mut self, universe: Arc<Universe>) {
        self.neighbourhood = Neighbourhood::new(universe, self.sector());
    }

    /// Switches the cruise drive on or off. A wreck cannot switch it on.
    pub(crate) fn set_cruise(&mut self, engaged: bool) {
        if engaged {
            self.undock();
            self.burn = None;
            self.void_run();
        }
        self.cruise.engage(engaged && !matches!(self.status, Status::Crashed(..)));
    }

    pub(crate) fn is_cruising(&self) -> bool {
        self.cruise.is_engaged()
    }

    /// The ship's total velocity: its Newtonian velocity plus that of the cruise drive.
    pub(crate) fn velocity(&self) -> DVec3 {
        self.ship.velocity + self.cruise.velocity()
    }

    /// The velocity relative to whatever counts as standing still here, such as the turning ground.
    pub(crate) fn local_velocity(&self) -> DVec3 {
        self.velocity() - self.surroundings().rest_velocity
    }

    /// The length of [`Self::local_velocity`].
    pub(crate) fn speed(&self) -> f64 {
        self.local_velocity().length()
    }

    /// The fraction of full thrust that is firing along each of the ship's axes. The cruise drive
    /// counts as the main engine.
    pub(crate) fn thrust_fraction(&self) -> DVec3 {
        self.thrust_fraction
    }

    /// Seconds since the flight began.
    pub(crate) fn time(&self) -> f64 {
        seconds(self.ticks)
    }

    pub(crate) fn ticks(&self) -> u64 {
        self.ticks
    }

    fn next_time(&self) -> f64 {
        seconds(self.ticks + 1)
    }

    pub(crate) fn status(&self) -> Status {
        self.status
    }

    /// The tick at which the ship was wrecked, if that is known.
    pub(crate) fn wrecked_at(&self) -> Option<u64> {
        self.wrecked_at
    }

    /// The seconds since the crash. A wreck from a save counts as very old.
    pub(crate) fn wreck_age(&self) -> Option<f64> {
        let age = self.wrecked_at.map_or(f64::MAX, |tick| seconds(self.ticks.saturating_sub(tick)));
        matches!(self.status, Status::Crashed(..)).then_some(age)
    }

    /// The way up from a wreck that lies on a body.
    pub(crate) fn wreck_up(&self) -> Option<DVec3> {
        let (Status::Crashed(crash, _), Some(world)) = (self.status, self.nearest()) else {
            return None;
        };
        let is_adrift = matches!(crash, Crash::Asteroid(_)) || !is_low(&self.ship, &world);
        (self.ship.position - world.position).try_normalize().filter(|_| !is_adrift)
    }

    pub(crate) fn neighbourhood(&self) -> &Neighbourhood {
        &self.neighbourhood
    }

    pub(crate) fn sector(&self) -> Sector {
        self.neighbourhood.sector()
    }

    pub(crate) fn surroundings(&self) -> Surroundings<'_> {
        Surroundings::at(&self.neighbourhood, self.ship.position, self.time()).for_ship(self)
    }

    /// Whether the ship, left to coast, would circle its reference body above the air and the
    /// peaks.
    pub(crate) fn is_in_orbit(&self) -> bool {
        let reference = self.surroundings().reference;
        reference.is_some_and(|world| {
            Conic::new(&self.ship, &world).outcome(world.body) == ConicOutcome::Orbit
        })
    }

    /// Whether assist will keep the ship off the ground.
    pub(crate) fn is_guarded(&self) -> bool {
        !self.assist.is_off() && !self.is_in_sport_flight()
    }

    /// Whether the ship is close to the surface of its reference body, as [`is_low`] counts it.
    pub(crate) fn is_low(&self) -> bool {
        self.surroundings().reference.is_some_and(|world| is_low(&self.ship, &world))
    }

    /// Whether the ship is standing or hovering, as opposed to going anywhere.
    pub(crate) fn is_still(&self) -> bool {
        /// In m/s.
        const MAX_SPEED: f64 = 1.0;
        self.speed() < MAX_SPEED
    }

    pub(crate) fn is_underwater(&self) -> bool {
        Fluid::around(&self.ship, &self.surroundings()).immersion > 0.5
    }

    /// An estimate of how fast things move across the pilot's view, in radians a second.
    pub(crate) fn apparent_motion(&self) -> f64 {
        /// In a belt or at a port, and elsewhere, something visible is assumed to be no further away than this.
        const NEAREST_IN_BELT_M: f64 = 30.0;
        const NEAREST_ELSEWHERE_M: f64 = 4e3;
        let (here, position) = (self.surroundings(), self.ship.position);
        let is_among_things = here.is_in_a_belt(position) || here.port.is_some();
        let to_a_surface = here.reference.map_or(f64::MAX, |world| {
            world.position.distance(position) - world.body.max_surface_radius()
        });
        let nearest = to_a_surface.clamp(
            HULL_RADIUS,
            if is_among_things { NEAREST_IN_BELT_M } else { NEAREST_ELSEWHERE_M },
        );
        self.ship.spin.length() + self.velocity().distance(here.rest_velocity) / nearest
    }

    /// The body whose surface is nearest, whether or not the ship is within its reach.
    pub(crate) fn nearest(&self) -> Option<BodyState<'_>> {
        self.neighbourhood.nearest(self.ship.position, self.time())
    }
}

fn seconds(ticks: u64) -> f64 {
    ticks as f64 / f64::from(TICKS_PER_SECOND)
}

#[cfg(test)]
mod tests;
