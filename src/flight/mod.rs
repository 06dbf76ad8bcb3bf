//! How the ship moves: one fixed tick at a time, by forces and torques. Knows no key and no picture.

mod assist;
mod autopilot;
mod conic;
mod contact;
mod cruise;
mod danger;
mod feelers;
mod forecast;
mod gravity;
mod hold;
mod integrator;
mod medium;
mod servo;
mod ship;
mod snapshot;
mod steering;
mod target;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

pub(crate) use assist::is_low;
pub(crate) use autopilot::{Autopilot, Progress, Refusal, Rehearsal, Task};
pub(crate) use conic::{Conic, Fate};
use contact::{Contact, Sweep};
pub(crate) use contact::{Crash, HULL_RADIUS};
use cruise::Cruise;
pub(crate) use danger::{BUSY_WARP, TOP_WARP, seconds_to_brake, warp_limit};
pub(crate) use forecast::{Forecast, Waypoint};
pub(crate) use gravity::Surroundings;
pub(crate) use hold::{Hold, match_velocity};
use integrator::Motion;
pub(crate) use medium::Medium;
use ship::Thrust;
pub(crate) use ship::{Controls, Ship, facing};
pub(crate) use snapshot::Snapshot;
pub(crate) use target::{Target, Whereabouts};

use crate::universe::{Address, Fix, Locale, SECTOR_SIZE, Sector};

pub(crate) const TICKS_PER_SECOND: u32 = 120;
/// Seconds.
pub(crate) const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;

/// One ship in one universe. Its future depends only on this and on the controls of each tick.
#[derive(Clone)]
pub(crate) struct Flight {
    pub(crate) ship: Ship,
    /// Whether the controls ask for speeds, rather than firing the thrusters directly.
    pub(crate) assist: bool,
    locale: Locale,
    ticks: u64,
    status: Status,
    cruise: Cruise,
    /// The share of each thruster that fired in the last tick, in the ship's axes.
    burn: DVec3,
    /// Set by a touchdown or an arrival: a latched throttle is ignored until it has been closed once.
    throttle_cut: bool,
    /// Whether the throttle has been used since the ship came low. On a small moon a skim is as
    /// fast as an orbit, and only this tells them apart.
    skimming: bool,
    /// The tick at which the ship last stood on the ground.
    grounded_at: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Status {
    Flying,
    Landed(Anchor),
    /// A wreck on a body stays with it; one on an asteroid drifts with the belt.
    Crashed(Crash, Option<Anchor>),
}

/// A spot that moves and turns with a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    body: Address,
    /// Metres from its centre, in its own axes.
    spot: DVec3,
}

/// Something that a tick did which a pilot should hear of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    /// The cruise drive switched itself off in front of this body.
    Arrived(Address),
    Landed(Address),
    Crashed(Crash),
}

impl Flight {
    /// A ship in flight at time zero, with assist on.
    pub(crate) fn new(locale: Locale, ship: Ship) -> Self {
        let mut flight = Self {
            ship,
            assist: true,
            locale,
            ticks: 0,
            status: Status::Flying,
            cruise: Cruise::default(),
            burn: DVec3::ZERO,
            throttle_cut: false,
            skimming: false,
            grounded_at: None,
        };
        flight.rebase();
        flight
    }

    /// Advances by one [`TICK`].
    pub(crate) fn tick(&mut self, mut controls: Controls) -> Option<Event> {
        self.burn = DVec3::ZERO;
        self.throttle_cut &= controls.throttle() > 0.0 && !controls.direct_thrust;
        if self.throttle_cut {
            controls.thrust.z = 0.0;
        }
        let event = match self.status {
            Status::Flying => self.fly(controls),
            Status::Landed(anchor) => self.rest(anchor, controls),
            Status::Crashed(_, anchor) => self.lie_wrecked(anchor),
        };
        self.throttle_cut |= event.is_some();
        self.ticks += 1;
        self.rebase();
        event
    }

    fn fly(&mut self, controls: Controls) -> Option<Event> {
        let (now, next) = (self.time(), self.next_time());
        let here = Surroundings::at(&self.locale, self.ship.position, now);
        let medium = Medium::around(&self.ship, &here);
        let is_low = here.reference.is_some_and(|fix| is_low(&self.ship, &fix));
        self.skimming = is_low && self.assist && (self.skimming || controls.throttle() > 0.0);
        let thrust = self.thrust(controls, &here, &medium);
        self.burn = match self.cruise.is_pulling(&self.ship, controls, &here) {
            true => DVec3::NEG_Z * controls.throttle(),
            false => thrust.linear / Thrust::full(thrust.linear),
        };
        let ship = &mut self.ship;
        let start = ship.position;

        ship.turn(thrust.angular);
        let arrival = self.cruise.drive(ship, controls, &self.locale, &here, now);
        let push = ship.attitude * thrust.linear + medium.buoyancy;
        let field = |position| Surroundings::at(&self.locale, position, next).gravity + push;
        let motion = Motion { position: ship.position, velocity: ship.velocity };
        let (motion, _) = motion.leapfrog(here.gravity + push, TICK, field);
        ship.position = motion.position;
        ship.velocity = medium.slow(motion.velocity);

        let sweep = Sweep { start, now, next, cruising: self.cruise.velocity() };
        let event = match sweep.resolve(ship, &self.locale, &here) {
            Contact::Free => arrival.map(Event::Arrived)?,
            Contact::Resting(anchor) => {
                self.status = Status::Landed(anchor);
                Event::Landed(anchor.body)
            }
            Contact::Wrecked(crash, anchor) => {
                self.status = Status::Crashed(crash, anchor);
                Event::Crashed(crash)
            }
        };
        if self.status != Status::Flying {
            self.cruise = Cruise::default();
        }
        Some(event)
    }

    /// On the ground the ship can still turn. It leaves once its thrust outweighs it.
    fn rest(&mut self, anchor: Anchor, controls: Controls) -> Option<Event> {
        /// The share of its spin that the ground takes from an unassisted ship each second.
        const GROUND_GRIP: f64 = 6.0;
        self.grounded_at = Some(self.ticks);
        let here = self.surroundings();
        let medium = Medium::around(&self.ship, &here);
        let thrust = self.thrust(controls, &here, &medium);
        let lift = self.ship.attitude * thrust.linear;
        let up = (self.ship.position - here.reference?.position).normalize();
        if lift.dot(up) > 0.0 && (lift + medium.buoyancy + here.felt_gravity()).dot(up) > 0.0 {
            self.status = Status::Flying;
            return self.fly(controls);
        }
        let is_steered = self.assist || controls.direct_turn;
        let friction = if is_steered { DVec3::ZERO } else { self.ship.spin * GROUND_GRIP };
        self.ship.turn(thrust.angular - friction);
        self.follow(anchor);
        None
    }

    fn lie_wrecked(&mut self, anchor: Option<Anchor>) -> Option<Event> {
        match anchor {
            Some(anchor) => self.follow(anchor),
            None => {
                self.ship.velocity = self.surroundings().rest_velocity;
                self.ship.position += self.ship.velocity * TICK;
            }
        }
        None
    }

    /// Carries the ship to where its anchor will be at the end of this tick.
    fn follow(&mut self, anchor: Anchor) {
        let time = self.next_time();
        let Some(fix) = self.locale.fix(anchor.body, time) else { return };
        let turn = DQuat::from_scaled_axis(fix.body.angular_velocity() * TICK);
        self.ship.attitude = (turn * self.ship.attitude).normalize();
        self.ship.position = fix.position + fix.body.rotation(time) * anchor.spot;
        self.ship.velocity = fix.ground_velocity(self.ship.position);
    }

    /// What the thrusters do for these controls. Nothing else ever pushes the ship on its behalf.
    fn thrust(&self, controls: Controls, here: &Surroundings, medium: &Medium) -> Thrust {
        let mut thrust = Thrust::manual(controls);
        let is_assisted = self.assist || controls.brake || controls.hover;
        if is_assisted && !controls.direct_turn {
            thrust.angular = steering::torque(self, controls, here);
        }
        if is_assisted && !controls.direct_thrust {
            thrust.linear = assist::thrust(self, controls, here, medium).unwrap_or(thrust.linear);
        }
        if self.cruise.is_pulling(&self.ship, controls, here) {
            thrust.linear = DVec3::ZERO;
        }
        thrust.limited()
    }

    /// Whether the ship is on the ground, or has only just left it.
    fn is_lifting_off(&self) -> bool {
        const SECONDS: f64 = 1.5;
        self.grounded_at.is_some_and(|tick| seconds(self.ticks - tick) < SECONDS)
    }

    /// Moves the origin to the corner of the sector that the ship is now in.
    fn rebase(&mut self) {
        let inside = DVec3::ZERO.cmple(self.ship.position)
            & self.ship.position.cmplt(DVec3::splat(SECTOR_SIZE));
        if !inside.all() {
            let step = (self.ship.position / SECTOR_SIZE).floor();
            self.ship.position -= step * SECTOR_SIZE;
            self.locale = self.locale.moved_to(self.sector().offset(step.as_i64vec3()));
        }
    }

    /// Puts the ship somewhere else, in flight, without turning back the clock.
    pub(crate) fn relocate(&mut self, ship: Ship) {
        (self.ship, self.status, self.grounded_at) = (ship, Status::Flying, None);
        self.skimming = false;
        self.cruise.halt();
        self.rebase();
        contact::unearth(&mut self.ship, &self.locale, seconds(self.ticks));
    }

    /// Switches the cruise drive, which runs only in flight.
    pub(crate) fn set_cruise(&mut self, engaged: bool) {
        self.cruise.engage(engaged && !matches!(self.status, Status::Crashed(..)));
    }

    pub(crate) fn is_cruising(&self) -> bool {
        self.cruise.is_engaged()
    }

    /// The ship's whole velocity: the Newtonian one and the cruise drive's.
    pub(crate) fn velocity(&self) -> DVec3 {
        self.ship.velocity + self.cruise.velocity()
    }

    /// The share of each thruster that is firing, in the ship's axes. The drive shows as the main engine.
    pub(crate) fn burn(&self) -> DVec3 {
        self.burn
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

    pub(crate) fn locale(&self) -> &Locale {
        &self.locale
    }

    pub(crate) fn sector(&self) -> Sector {
        self.locale.sector()
    }

    pub(crate) fn surroundings(&self) -> Surroundings<'_> {
        Surroundings::at(&self.locale, self.ship.position, self.time())
    }

    /// Whether the ship, left to coast, would circle its reference body above the air and the peaks.
    pub(crate) fn is_in_orbit(&self) -> bool {
        let reference = self.surroundings().reference;
        reference.is_some_and(|fix| Conic::new(&self.ship, &fix).fate(fix.body) == Fate::Orbit)
    }

    pub(crate) fn is_underwater(&self) -> bool {
        Medium::around(&self.ship, &self.surroundings()).immersion > 0.5
    }

    /// About how fast things move across the pilot's view, in radians a second.
    pub(crate) fn flow(&self) -> f64 {
        /// Metres to the nearest thing that may be seen in a belt, and anywhere else.
        const NEAREST: (f64, f64) = (30.0, 4e3);
        let (here, position) = (self.surroundings(), self.ship.position);
        let is_in_a_belt = here.belt.is_some_and(|belt| belt.gap_to(position) < 0.0);
        let to_a_surface = here
            .reference
            .map_or(f64::MAX, |fix| fix.position.distance(position) - fix.body.summit());
        let nearest =
            to_a_surface.clamp(HULL_RADIUS, if is_in_a_belt { NEAREST.0 } else { NEAREST.1 });
        self.ship.spin.length() + self.velocity().distance(here.rest_velocity) / nearest
    }

    /// The body whose surface is nearest, whether or not it holds the ship.
    pub(crate) fn nearest(&self) -> Option<Fix<'_>> {
        self.locale.nearest(self.ship.position, self.time())
    }
}

fn seconds(ticks: u64) -> f64 {
    ticks as f64 / f64::from(TICKS_PER_SECOND)
}

#[cfg(test)]
mod tests;
