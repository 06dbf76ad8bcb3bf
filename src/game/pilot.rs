//! The player's side of the cockpit: the stick, the latches and the target, as each tick's controls.

use glam::DVec3;

use super::keyboard::{Axis, Keyboard, Sign, TAP_LEVEL};
use super::place;
use super::target::Target;
use crate::flight::{Controls, Event, Flight, Status, TICK};
use crate::term::{Key, Stroke};

/// The throttle's whole travel a second, at a full input. A tap's tenth of a second moves it a tenth.
const THROTTLE_RATE: f64 = 1.0 / TAP_LEVEL;
/// Radians off course within which the drive is lit, and the stick input for each radian.
const ON_COURSE: f64 = 0.15;
const HOMING: f64 = 3.0;

/// Something done by a single press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Brake,
    Coast,
    Cruise,
    Assist,
    Target(Sign),
    Restart,
}

pub(super) struct Pilot {
    keyboard: Keyboard,
    /// In `0..=1`. It stays where it is put.
    throttle: f64,
    /// Whether `s` went down with the throttle already closed, and so means reverse.
    reversing: bool,
    /// Whether a throttle key has been down since a touchdown or an arrival closed the throttle.
    stale_hold: bool,
    /// The brake holds until the throttle or a side thruster is worked.
    braking: bool,
    /// Whether the nose is being kept on the target for a cruise. Any turn ends that.
    homing: bool,
    target: Option<Target>,
}

impl Pilot {
    pub(super) fn new(flight: &Flight) -> Self {
        let target = Target::first(flight);
        Self {
            keyboard: Keyboard::default(),
            throttle: 0.0,
            reversing: true,
            stale_hold: false,
            braking: false,
            homing: false,
            target,
        }
    }

    pub(super) fn work(&mut self, axis: Axis, sign: Sign, stroke: Stroke) {
        self.keyboard.stroke(axis, sign, stroke);
    }

    pub(super) fn believe_in_releases(&mut self, key: Key) {
        self.keyboard.believe_in_releases(key);
    }

    pub(super) fn let_go(&mut self) {
        self.keyboard.let_go();
    }

    /// Carries out an order, and says anything that the player should be told.
    pub(super) fn obey(&mut self, order: Order, flight: &mut Flight) -> Option<String> {
        let crashed = matches!(flight.status(), Status::Crashed(..));
        match order {
            Order::Restart if crashed => {
                flight.relocate(place::restart(flight));
                flight.assist = true;
            }
            Order::Restart => {}
            _ if crashed => {}
            Order::Brake => self.stop(flight, true),
            Order::Coast => self.stop(flight, false),
            Order::Cruise if flight.is_cruising() || self.homing => self.stop(flight, true),
            Order::Cruise
                if self.target.as_ref().is_some_and(|target| target.is_reached(flight)) =>
            {
                return Some("Already here: Tab picks another target".into());
            }
            Order::Cruise => {
                (self.throttle, self.braking, self.homing) = (1.0, false, self.target.is_some());
                flight.assist = true;
                flight.set_cruise(!self.homing);
            }
            Order::Assist => {
                flight.assist ^= true;
                self.homing = false;
                return Some(
                    if flight.assist { "Assist on" } else { "Assist off: nothing will slow you" }
                        .into(),
                );
            }
            Order::Target(sign) => self.target = Target::next(self.target.as_ref(), sign, flight),
        }
        None
    }

    fn stop(&mut self, flight: &mut Flight, brake: bool) {
        (self.throttle, self.braking, self.homing) = (0.0, brake, false);
        flight.set_cruise(false);
    }

    pub(super) fn notice(&mut self, event: Event) {
        (self.throttle, self.braking, self.homing) =
            (0.0, matches!(event, Event::Arrived(_)), false);
        self.stale_hold = true;
    }

    /// The controls for the next tick.
    pub(super) fn controls(&mut self, flight: &mut Flight) -> Controls {
        let [pitch, yaw, roll, lever, sway, heave] = self.keyboard.tick();
        self.stale_hold &= lever != 0.0;
        let lever = if self.stale_hold { 0.0 } else { lever };
        self.reversing = self.throttle == 0.0 && (self.reversing || lever == 0.0);
        let throttle = (self.throttle + lever * THROTTLE_RATE * TICK).clamp(0.0, 1.0);
        // Rounding, so that as many taps down as up close it exactly.
        self.throttle = if throttle < 1e-9 { 0.0 } else { throttle };
        self.braking &= lever == 0.0 && sway == 0.0 && heave == 0.0;

        let back = if self.reversing { (-lever).max(0.0) } else { 0.0 };
        let mut controls = Controls {
            thrust: DVec3::new(sway, heave, back - self.throttle),
            turn: DVec3::new(pitch, yaw, roll),
            brake: self.braking,
        };
        if self.homing && (pitch != 0.0 || yaw != 0.0) {
            self.homing = false;
            flight.set_cruise(true);
        }
        if let Some(target) = self.target.as_ref().filter(|_| self.homing) {
            home(target.course(flight), flight, &mut controls);
        }
        controls
    }

    pub(super) fn throttle(&self) -> f64 {
        self.throttle
    }

    pub(super) fn is_braking(&self) -> bool {
        self.braking
    }

    pub(super) fn is_homing(&self) -> bool {
        self.homing
    }

    pub(super) fn target(&self) -> Option<&Target> {
        self.target.as_ref()
    }
}

/// Works the stick to bring the nose onto a course, and runs the drive only while it is there.
fn home(course: DVec3, flight: &mut Flight, controls: &mut Controls) {
    let course = flight.ship.attitude.inverse() * course;
    let off_course = course.angle_between(DVec3::NEG_Z);
    let axis = DVec3::NEG_Z.cross(course).normalize_or(DVec3::X);
    controls.turn += axis * (off_course * HOMING).min(1.0);

    let ready = off_course < ON_COURSE;
    if ready != flight.is_cruising() && (ready || off_course > 3.0 * ON_COURSE) {
        flight.set_cruise(ready);
    }
    if off_course > 3.0 * ON_COURSE && flight.status() == Status::Flying {
        controls.thrust.z = 0.0;
    }
}
