//! The commands that a simulation accepts, and their outcomes. Keys and scripts both send them.

use std::collections::HashSet;
use std::sync::Arc;

use glam::DVec3;

use super::helm::{VelocityHold, WARP_STEPS};
use super::{Signal, Simulation, targeting};
use crate::flight::{
    Assist, AttitudeHold, AutopilotRefusal, Burn, BurnParts, Manoeuvre, PlanRefusal, Ship, Target,
    Task, body_blocking_cruise,
};
use crate::places;
use crate::universe::Address;

pub(crate) enum SimCommand {
    /// Sets the throttle, in `0..=1`.
    SetThrottle(f64),
    SetAssist(Assist),
    /// Switches the cruise drive, and opens or closes the throttle with it.
    SetCruise(bool),
    /// Starts a cruise by hand, or brakes out of one.
    ToggleCruise,
    /// Closes the throttle and ends cruise, warp and the autopilot. The ship then holds a velocity, or coasts.
    Stop(Option<VelocityHold>),
    /// Stops with this hold, or coasts if it is already on. Repeating the brake does not release it.
    ToggleVelocityHold(VelocityHold),
    /// Ends any hold that would keep the ship from moving. Hover stays on.
    ReleaseBrake,
    SetAttitudeHold(Option<AttitudeHold>),
    /// Switches this hold on or off, and takes the ship from the autopilot.
    ToggleAttitudeHold(AttitudeHold),
    /// Takes the ship from the autopilot, and ends warp.
    TakeOver,
    EngageAutopilot(Task),
    /// Engages the autopilot, or stops it if it is already doing this task for this target.
    ToggleAutopilot(Task),
    /// Sends the autopilot to a goal other than the target, or moves the goal of its present trip.
    Pursue(Task, Target),
    /// Moves the flight to this tick, in the same place.
    SetClock(u64),
    /// Ends a flight in formation, with the ship moving as it was or else at rest.
    SetDown {
        keeps_velocity: bool,
    },
    /// Puts the ship at another point, moving as it was.
    ShiftTo(DVec3),
    SetWarp(u32),
    StepWarp(Direction),
    /// Sets the highest warp that the host allows.
    SetMaxWarp(u32),
    SetTarget(Target),
    /// The bodies that the pilot has reached come after those that they have not.
    CycleTarget(Direction, Arc<HashSet<Address>>),
    /// Targets what lies in a direction. A repeat offers the next likeliest thing there.
    TargetAlong {
        direction: DVec3,
        is_repeat: bool,
    },
    /// Tunes to a signal, or to none.
    Tune(Option<Signal>),
    SetPaleDot(Option<Address>),
    Mark,
    TargetMark,
    ReturnToMark,
    /// Sets the position relative to the reference body, in metres. A wreck is not moved.
    SetPosition(DVec3),
    /// Sets the velocity relative to the reference body, in m/s. A wreck is not moved.
    SetVelocity(DVec3),
    /// Plans one of the usual burns, in place of any other.
    Plan(Manoeuvre),
    /// Plans a burn at this flight time, in place of any other.
    PlaceBurn {
        time: f64,
        parts: BurnParts,
    },
    CancelBurn,
    /// Makes the run that is under way count for nothing.
    VoidRun,
    /// Puts a ship that has crashed or is lost back at the last gate, with this throttle.
    RecoverRun(f64),
    LeaveRace,
    /// Turns the ship for the planned burn, and warps until just before it.
    WarpToBurn,
    Undock,
    /// Replaces a wreck with a new ship somewhere safe nearby.
    Respawn,
}

/// Which way to step through an ordered list of choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Next,
    Previous,
}

pub(crate) enum CommandOutcome {
    Done,
    AssistSet(Assist),
    /// The autopilot was flying, and the pilot now has the ship.
    TookOver,
    AutopilotEngaged(Task),
    AutopilotStopped,
    /// There was no target to go to, so the cruise drive was started along the nose.
    CruisingAhead,
    Targeted,
    Marked,
    Planned,
    Respawned,
    Rejected(Rejection),
}

/// Why a command was not carried out.
pub(crate) enum Rejection {
    Autopilot(AutopilotRefusal),
    Plan(PlanRefusal),
    NotDocked,
    AlreadyAtTarget,
    NothingToTarget,
    NoMark,
    TooLowToMatchVelocity,
    /// The nose is on this body, which is too near for the cruise drive.
    TooNearToCruise(String),
    /// The host allows no higher step than this warp.
    WarpCapped(u32),
    /// No higher step than this warp is safe now.
    WarpUnsafe(u32),
}

impl Simulation {
    pub(crate) fn apply(&mut self, command: SimCommand) -> CommandOutcome {
        let Self { flight, helm, .. } = self;
        match command {
            SimCommand::SetThrottle(throttle) => helm.throttle = throttle,
            SimCommand::SetAssist(assist) => {
                helm.set_assist(assist, flight);
                return CommandOutcome::AssistSet(assist);
            }
            SimCommand::SetCruise(is_on) => {
                flight.set_cruise(is_on);
                helm.throttle = f64::from(is_on);
                helm.release_brake();
            }
            SimCommand::ToggleCruise if flight.is_cruising() && helm.autopilot().is_none() => {
                helm.stop(flight, Some(VelocityHold::Brake))
            }
            SimCommand::ToggleCruise => {
                if let Some(body) = body_blocking_cruise(flight) {
                    return CommandOutcome::Rejected(Rejection::TooNearToCruise(body.name.clone()));
                }
                helm.stop(flight, None);
                return self.apply(SimCommand::SetCruise(true));
            }
            SimCommand::Stop(hold) => helm.stop(flight, hold),
            SimCommand::ToggleVelocityHold(hold) => return self.toggle_velocity_hold(hold),
            SimCommand::ReleaseBrake => helm.release_brake(),
            SimCommand::SetAttitudeHold(hold) => helm.attitude_hold = hold,
            SimCommand::ToggleAttitudeHold(hold) => {
                helm.attitude_hold = (helm.attitude_hold != Some(hold)).then_some(hold);
                return self.disengage_autopilot();
            }
            SimCommand::TakeOver => {
                helm.warp = 1;
                return self.disengage_autopilot();
            }
            SimCommand::EngageAutopilot(task) => return self.engage_autopilot(task),
            SimCommand::ToggleAutopilot(task) => return self.toggle_autopilot(task),
            SimCommand::Pursue(task, goal) => {
                if let Err(refusal) = helm.pursue(task, goal, flight) {
                    return CommandOutcome::Rejected(Rejection::Autopilot(refusal));
                }
            }
            SimCommand::SetClock(ticks) => helm.set_clock(ticks, flight),
            SimCommand::SetDown { keeps_velocity } => {
                let throttle = if keeps_velocity && flight.is_low() && !flight.is_cruising() {
                    helm.throttle
                } else {
                    0.0
                };
                flight.set_down(keeps_velocity);
                helm.stop(flight, (!keeps_velocity).then_some(VelocityHold::Brake));
                helm.throttle = throttle;
            }
            SimCommand::ShiftTo(position) => flight.relocate(Ship { position, ..flight.ship }),
            SimCommand::SetWarp(warp) => helm.warp = warp,
            SimCommand::StepWarp(direction) => return self.step_warp(direction),
            SimCommand::SetMaxWarp(warp) => helm.max_warp = warp,
            SimCommand::SetTarget(target) => return self.set_target(Some(target)),
            SimCommand::CycleTarget(direction, reached) => {
                helm.target = targeting::cycle(helm, direction, &reached, flight);
                return CommandOutcome::Targeted;
            }
            SimCommand::TargetAlong { direction, is_repeat } => {
                let rejected = helm.target.as_ref().filter(|_| is_repeat);
                let target = targeting::along(direction, rejected, flight);
                return self.set_target(target);
            }
            SimCommand::Tune(signal) => helm.signal = signal,
            SimCommand::SetPaleDot(star) => helm.pale_dot = star,
            SimCommand::Mark => {
                helm.mark = Some(Target::mark("the mark", flight));
                return CommandOutcome::Marked;
            }
            SimCommand::TargetMark | SimCommand::ReturnToMark if helm.mark.is_none() => {
                return CommandOutcome::Rejected(Rejection::NoMark);
            }
            SimCommand::TargetMark => helm.target = helm.mark.clone(),
            SimCommand::ReturnToMark => {
                helm.target = helm.mark.clone();
                return self.toggle_autopilot(Task::Go);
            }
            SimCommand::SetPosition(position) => {
                let origin = flight.surroundings().reference.map(|body| body.position);
                let ship = Ship { position: origin.unwrap_or_default() + position, ..flight.ship };
                self.move_ship(ship);
            }
            SimCommand::SetVelocity(velocity) => {
                let drift = flight.surroundings().reference.map(|body| body.velocity);
                let ship = Ship { velocity: drift.unwrap_or_default() + velocity, ..flight.ship };
                self.move_ship(ship);
            }
            SimCommand::Plan(manoeuvre) => {
                // A braking ship will have stopped by the time that the pilot makes the burn.
                let mut settled = flight.clone();
                if helm.velocity_hold == Some(VelocityHold::Brake)
                    && manoeuvre == Manoeuvre::Circularize
                {
                    settled.ship.velocity = flight.surroundings().rest_velocity;
                }
                let burn = manoeuvre.plan(&settled, helm.target.as_ref());
                return self.adopt_plan(burn);
            }
            SimCommand::PlaceBurn { time, parts } => {
                let burn = flight.check_coasting().map(|()| Burn::from_parts(flight, time, parts));
                return self.adopt_plan(burn);
            }
            SimCommand::VoidRun => flight.void_run(),
            SimCommand::RecoverRun(throttle) => {
                if flight.recover_run(throttle) {
                    helm.stop(flight, None);
                    (helm.throttle, helm.attitude_hold) = (throttle, None);
                }
            }
            SimCommand::LeaveRace => flight.leave_race(),
            SimCommand::CancelBurn => {
                flight.set_burn(None);
                helm.attitude_hold.take_if(|hold| *hold == AttitudeHold::Burn);
            }
            SimCommand::WarpToBurn if flight.burn().is_none() => {
                return CommandOutcome::Rejected(Rejection::Autopilot(AutopilotRefusal::NoBurn));
            }
            SimCommand::WarpToBurn => {
                helm.attitude_hold = helm.autopilot().is_none().then_some(AttitudeHold::Burn);
                helm.warp = helm.max_warp;
                self.limit_warp();
            }
            SimCommand::Undock if !flight.undock() => {
                return CommandOutcome::Rejected(Rejection::NotDocked);
            }
            SimCommand::Undock => helm.stop(flight, None),
            SimCommand::Respawn => {
                flight.leave_race();
                flight.relocate(places::respawn_point(flight));
                helm.stop(flight, None);
                flight.assist = Assist::On;
                return CommandOutcome::Respawned;
            }
        }
        CommandOutcome::Done
    }

    /// The plan assumes that the ship coasts until the burn. Only a burn that is due at once may keep the brake on.
    fn adopt_plan(&mut self, burn: Result<Burn, PlanRefusal>) -> CommandOutcome {
        let Self { flight, helm, .. } = self;
        match burn {
            Ok(burn) => {
                let is_due = burn.start() <= flight.time();
                helm.stop(
                    flight,
                    helm.velocity_hold.filter(|&hold| hold == VelocityHold::Brake && is_due),
                );
                flight.set_burn(Some(burn));
                CommandOutcome::Planned
            }
            Err(refusal) => CommandOutcome::Rejected(Rejection::Plan(refusal)),
        }
    }

    fn toggle_velocity_hold(&mut self, hold: VelocityHold) -> CommandOutcome {
        if hold == VelocityHold::Match && self.flight.is_low() {
            return CommandOutcome::Rejected(Rejection::TooLowToMatchVelocity);
        }
        self.flight.set_burn(None);
        let is_switched_off = self.helm.velocity_hold == Some(hold) && hold != VelocityHold::Brake;
        self.helm.stop(&mut self.flight, (!is_switched_off).then_some(hold));
        CommandOutcome::Done
    }

    fn engage_autopilot(&mut self, task: Task) -> CommandOutcome {
        if let Some(target) = (task == Task::Dock).then(|| self.target_with_port()).flatten() {
            self.helm.target = Some(target);
        }
        match self.helm.engage(task, &mut self.flight) {
            Ok(()) => CommandOutcome::AutopilotEngaged(task),
            Err(refusal) => CommandOutcome::Rejected(Rejection::Autopilot(refusal)),
        }
    }

    fn disengage_autopilot(&mut self) -> CommandOutcome {
        let was_engaged = self.helm.disengage(&mut self.flight);
        if was_engaged { CommandOutcome::TookOver } else { CommandOutcome::Done }
    }

    fn toggle_autopilot(&mut self, task: Task) -> CommandOutcome {
        let Self { flight, helm, .. } = self;
        let is_doing_it = helm.autopilot().is_some_and(|autopilot| autopilot.task() == task);
        if is_doing_it && helm.is_bound_for_the_target() {
            helm.stop(flight, (task != Task::Burn).then_some(VelocityHold::Brake));
            return CommandOutcome::AutopilotStopped;
        }
        match (task, &helm.target) {
            (Task::Go, None) if !flight.is_cruising() => {
                (helm.throttle, helm.velocity_hold) = (1.0, None);
                flight.set_cruise(true);
                CommandOutcome::CruisingAhead
            }
            (Task::Go, Some(target)) if target.is_reached(flight) => {
                CommandOutcome::Rejected(Rejection::AlreadyAtTarget)
            }
            _ => self.engage_autopilot(task),
        }
    }

    fn step_warp(&mut self, direction: Direction) -> CommandOutcome {
        let present = self.helm.warp;
        let step = match direction {
            Direction::Next => WARP_STEPS.into_iter().find(|&step| step > present),
            Direction::Previous => WARP_STEPS.into_iter().rfind(|&step| step < present),
        };
        let Some(wanted) = step else { return CommandOutcome::Done };
        if wanted > self.helm.max_warp {
            return CommandOutcome::Rejected(Rejection::WarpCapped(present));
        }
        self.helm.warp = wanted;
        match self.limit_warp() {
            allowed if allowed < wanted => CommandOutcome::Rejected(Rejection::WarpUnsafe(allowed)),
            _ => CommandOutcome::Done,
        }
    }

    fn set_target(&mut self, target: Option<Target>) -> CommandOutcome {
        if target.is_none() {
            return CommandOutcome::Rejected(Rejection::NothingToTarget);
        }
        self.helm.target = target;
        CommandOutcome::Targeted
    }

    fn move_ship(&mut self, ship: Ship) {
        if !self.is_wrecked() {
            // A countdown would pull the ship back to the start, which may now be out of reach.
            if self.flight.is_counting_down() {
                self.flight.leave_race();
            }
            self.flight.relocate(ship);
            (self.helm.velocity_hold, self.helm.is_staged) = (None, true);
        }
    }
}
