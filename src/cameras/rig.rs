//! The camera that is in use, with the little that it remembers.

use std::ops::Range;

use glam::{DQuat, DVec3};

use super::director::{self, SHOT_SECONDS};
use super::fly_by::FlyBy;
use super::follow::{self, Horizon, Lag};
use super::{CameraKind, Focus, Framing, Look, Lookout, Outlook, ScriptedCamera, Viewpoint};
use crate::flight::{Flight, HULL_RADIUS, Status, TICK, TICKS_PER_SECOND};
use crate::math::smoothstep64;
use crate::sim::Simulation;

const SHOT_TICKS: f64 = SHOT_SECONDS * TICKS_PER_SECOND as f64;

#[derive(Clone)]
pub(crate) struct CameraRig {
    kind: CameraKind,
    pub(crate) look: Look,
    pub(crate) lookout: Lookout,
    pub(crate) scripted: ScriptedCamera,
    /// The real ticks for which the flight has run under this camera.
    ticks: f64,
    shot: Shot,
}

#[derive(Clone)]
enum Shot {
    Cockpit,
    Chase(Lag),
    Orbit(Lag),
    FlyBy(FlyBy),
    Target(Lag),
}

impl CameraRig {
    pub(crate) fn new(kind: CameraKind, sim: &Simulation) -> Self {
        Self {
            kind,
            look: Look::default(),
            lookout: Lookout::default(),
            scripted: ScriptedCamera::default(),
            ticks: 0.0,
            shot: Shot::plan(kind, 0, sim),
        }
    }

    /// The camera at one moment of a recorded flight, so many real `ticks` into it. `history` gives the
    /// flight at any tick up to that one. The result does not depend on what was shown before.
    pub(crate) fn replayed(
        kind: CameraKind,
        look: Look,
        ticks: f64,
        mut history: impl FnMut(f64) -> Simulation,
    ) -> Self {
        /// The lag is followed at the multiples of this many ticks.
        const STEP_TICKS: f64 = 4.0;
        let number = (ticks / SHOT_TICKS).floor();
        let now = history(ticks);
        let mut shot = match kind {
            CameraKind::Flyby | CameraKind::Auto => {
                Shot::plan(kind, number as u64, &history(number * SHOT_TICKS))
            }
            _ => Shot::plan(kind, 0, &now),
        };
        if !matches!(shot, Shot::Cockpit | Shot::FlyBy(_)) {
            let now = now.flight();
            let is_remembered = |past: &Simulation| {
                let past = past.flight();
                // Loading a sector is slow, so a very fast ship is followed only from the next one.
                now.time() - past.time() < Lag::MEMORY_S && now.sector().is_beside(past.sector())
            };
            let steps = (0..=(ticks / STEP_TICKS) as u64)
                .rev()
                .map(|step| history(step as f64 * STEP_TICKS));
            let max_steps = (Lag::MEMORY_S / TICK / STEP_TICKS) as usize;
            let recent: Vec<Simulation> = steps.take(max_steps).take_while(is_remembered).collect();
            recent.iter().rev().for_each(|past| shot.follow(past));
        }
        Self {
            kind,
            look,
            lookout: Lookout::default(),
            scripted: ScriptedCamera::default(),
            ticks,
            shot,
        }
    }

    pub(crate) fn kind(&self) -> CameraKind {
        self.kind
    }

    /// Call this after each real tick in which the flight ran.
    pub(crate) fn advance(&mut self, sim: &Simulation) {
        self.ticks += 1.0;
        if self.ticks % SHOT_TICKS == 0.0
            && matches!(self.kind, CameraKind::Flyby | CameraKind::Auto)
        {
            self.shot = Shot::plan(self.kind, (self.ticks / SHOT_TICKS) as u64, sim);
        }
        self.shot.follow(sim);
        self.look.advance();
    }

    /// A pilot who steers needs to see where to, so a camera for piloting turns back to straight ahead.
    pub(crate) fn on_steering(&mut self) {
        if self.kind.is_for_piloting() {
            self.look.recentre();
        }
    }

    /// `outlook` is that of `sim`. With reduced motion, the chase, orbit, docked and wreck views keep a fixed angle, and speed does not change the lens.
    pub(crate) fn viewpoint(
        &self,
        sim: &Simulation,
        outlook: Outlook,
        framing: Framing,
    ) -> Viewpoint {
        let flight = sim.flight();
        let view = match self.scripted.view(sim, framing) {
            Some(view) if view.offset == DVec3::ZERO => view,
            Some(view) => lifted(view, flight),
            None => self.own_view(sim, outlook, framing),
        };
        self.scripted.zoomed(view, flight.time())
    }

    fn own_view(&self, sim: &Simulation, outlook: Outlook, framing: Framing) -> Viewpoint {
        let (flight, horizon) = (sim.flight(), Horizon::of(sim.flight()));
        let (roof, time) = (flight.ship.attitude * DVec3::Y, flight.time());
        let is_motion_reduced = framing.is_motion_reduced;
        let zoom = if is_motion_reduced { 1.0 } else { speed_zoom(flight, framing) };
        let (view, up) = match &self.shot {
            _ if sim.is_wrecked() && !matches!(self.shot, Shot::FlyBy(_)) => {
                (follow::wreck_view(flight, is_motion_reduced), horizon.up())
            }
            Shot::Cockpit => {
                let ordinary = match flight.status() {
                    Status::Docked(_) => follow::docked_view(flight, is_motion_reduced),
                    _ => Viewpoint { zoom, ..Viewpoint::cockpit(flight) },
                };
                let view = match &self.lookout.close_up {
                    Some(close_up) => close_up.apply(ordinary, outlook, framing),
                    None => ordinary,
                };
                return self.look.apply(view, view.attitude * DVec3::Y);
            }
            Shot::Chase(_) if is_motion_reduced => (follow::chase_view(flight.ship.attitude), roof),
            Shot::Chase(lag) => {
                let attitude = lag.following(flight.ship.attitude, time);
                (
                    Viewpoint { zoom: zoom.min(1.0), ..follow::chase_view(attitude) },
                    attitude * DVec3::Y,
                )
            }
            Shot::Orbit(lag) => {
                let (level, seconds) = (
                    lag.following(horizon.level, time),
                    if is_motion_reduced { 0.0 } else { self.ticks * TICK },
                );
                (follow::orbit_view(level, horizon.dip, seconds), level * DVec3::Y)
            }
            Shot::FlyBy(fly_by) => (
                closer(fly_by.view(flight, (self.ticks / SHOT_TICKS).fract()), framing),
                horizon.up(),
            ),
            Shot::Target(lag) => (
                closer(
                    follow::target_view(lag.following(follow::towards_target(sim), time)),
                    framing,
                ),
                horizon.up(),
            ),
        };
        let view = above_the_ground(self.look.apply(view, up), flight);
        // A camera that only films the ship lets the ground behind it go soft.
        let focus = Focus {
            range_m: (view.offset.length() + 2.0 * HULL_RADIUS) as f32,
            strength: lowness(flight) as f32,
        };
        Viewpoint {
            focus: matches!(self.shot, Shot::Orbit(_) | Shot::FlyBy(_)).then_some(focus),
            ..view
        }
    }
}

impl Shot {
    fn plan(kind: CameraKind, number: u64, sim: &Simulation) -> Self {
        match kind {
            CameraKind::Cockpit => Self::Cockpit,
            CameraKind::Chase => Self::Chase(Lag::TIGHT),
            CameraKind::Orbit => Self::Orbit(Lag::LOOSE),
            // The side changes with every second shot, so it does under the director too.
            CameraKind::Flyby => Self::FlyBy(FlyBy::plan(sim, number % 4 < 2)),
            CameraKind::Target => Self::Target(Lag::LOOSE),
            CameraKind::Auto => Self::plan(director::choose(sim, number), number, sim),
        }
    }

    fn follow(&mut self, sim: &Simulation) {
        let flight = sim.flight();
        match self {
            Self::Cockpit | Self::FlyBy(_) => {}
            Self::Chase(lag) => lag.advance(flight.ship.attitude, flight.time()),
            Self::Orbit(lag) => lag.advance(Horizon::of(flight).level, flight.time()),
            Self::Target(lag) => lag.advance(follow::towards_target(sim), flight.time()),
        }
    }
}

/// Circles a point near the ship from so far away, over any hills, and looks a little above it.
pub(crate) fn monument_view(
    flight: &Flight,
    point: DVec3,
    distance_m: f64,
    seconds: f64,
) -> Viewpoint {
    const RAD_PER_S: f64 = 0.07;
    const PITCH_UP_RAD: f64 = 0.2;
    let level = Horizon::of(flight).level * DQuat::from_rotation_y(RAD_PER_S * seconds);
    let slope = slope_over_hills(flight, point, level * DVec3::Z * distance_m);
    let raised = level * DQuat::from_rotation_x(-slope.atan());
    let eye = point - flight.ship.position + level * DVec3::new(0.0, slope, 1.0) * distance_m;
    above_the_ground(Viewpoint::outside(eye, raised * DQuat::from_rotation_x(PITCH_UP_RAD)), flight)
}

/// How steeply a line from a point must climb to clear the ground along a level `way`. The ground at its foot is left out.
fn slope_over_hills(flight: &Flight, point: DVec3, way: DVec3) -> f64 {
    const STEPS: u32 = 24;
    const FIRST_STEP: u32 = 4;
    let Some(world) = flight.surroundings().reference else { return 0.0 };
    let slope_to = |step| {
        let part = way * f64::from(step) / f64::from(STEPS);
        -world.altitude_of(point + part, flight.time()) / part.length()
    };
    (FIRST_STEP..=STEPS).map(slope_to).fold(0.0, f64::max)
}

fn closer(view: Viewpoint, framing: Framing) -> Viewpoint {
    Viewpoint { zoom: view.zoom * framing.lens(), ..view }
}

/// In sport flight the lens widens with speed, so that the ground rushes past at the edges. Otherwise a small picture
/// has a longer lens while the ship is low and slow.
fn speed_zoom(flight: &Flight, framing: Framing) -> f64 {
    /// In m/s.
    const SPORT_SPEEDS: Range<f64> = 50.0..170.0;
    const SLOW_SPEEDS: Range<f64> = 8.0..70.0;
    const WIDEST_ZOOM: f64 = 0.76;
    let fastness = |speeds: Range<f64>| smoothstep64(speeds.start, speeds.end, flight.speed());
    if flight.is_in_sport_flight() {
        1.0 + (WIDEST_ZOOM - 1.0) * fastness(SPORT_SPEEDS)
    } else if flight.race().is_some() {
        1.0
    } else {
        1.0 + (framing.lens() - 1.0) * lowness(flight) * (1.0 - fastness(SLOW_SPEEDS))
    }
}

/// From 1 near the ground to 0 high over it.
fn lowness(flight: &Flight) -> f64 {
    const HEIGHTS_RADII: Range<f64> = 0.06..0.2;
    let world = flight.surroundings().reference.filter(|world| world.body.is_solid());
    world.map_or(0.0, |world| {
        smoothstep64(
            HEIGHTS_RADII.end,
            HEIGHTS_RADII.start,
            world.height_of(flight.ship.position) / world.body.radius,
        )
    })
}

/// Lifts a camera that watches the ship, and has it look down to keep the ship in the same place.
fn above_the_ground(view: Viewpoint, flight: &Flight) -> Viewpoint {
    let offset = lifted(view, flight).offset;
    let [from, to] = [view.offset, offset].map(|offset| offset.normalize_or(DVec3::Y));
    Viewpoint { offset, attitude: DQuat::from_rotation_arc(from, to) * view.attitude, ..view }
}

/// Lifts a camera out of the ground, and keeps it on the ship's side of the sea's surface.
fn lifted(view: Viewpoint, flight: &Flight) -> Viewpoint {
    const CLEARANCE_M: f64 = 1.5;
    /// As the ship dives, the camera may go this many times as deep.
    const DEPTH_RATIO: f64 = 4.0;
    /// The camera follows the ship under as that sinks through these heights.
    const DIVE_M: Range<f64> = -3.0..-0.5;
    let Some(world) = flight.surroundings().reference else { return view };
    let (ship, eye) = (flight.ship.position, flight.ship.position + view.offset);
    let (mut least, mut wanted) = (CLEARANCE_M - world.altitude_of(eye, flight.time()), 0.0);
    if world.body.kind.has_sea() {
        let (ship_height, eye_height) = (world.height_of(ship), world.height_of(eye));
        least = least.max(CLEARANCE_M.min(DEPTH_RATIO * ship_height) - eye_height);
        wanted = (-CLEARANCE_M - eye_height).min(0.0)
            * smoothstep64(DIVE_M.end, DIVE_M.start, ship_height);
    }
    let offset = view.offset + (eye - world.position).normalize_or_zero() * least.max(wanted);
    Viewpoint { offset, ..view }
}
