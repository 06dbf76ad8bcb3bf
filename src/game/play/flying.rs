//! One real tick of the live flight: the script or the player flies, and the logbook and the recorder take note.

use super::{Context, Effect, FlownBy, LiveFlight};
use crate::cameras::{CameraKind, ScriptedCamera};
use crate::flight::{AttitudeHold, FlightEvent, Status, TICKS_PER_SECOND, Target, Task};
use crate::game::GameOutput;
use crate::game::notices::{Notices, describe_event, describe_outcome};
use crate::game::stages::Stage;
use crate::logbook::{DiscoveryDetector, FeatDetector, Skill};
use crate::script::{CameraCue, ScriptEvent};
use crate::settings::HudMode;
use crate::sim::{CommandOutcome, Notice, SimCommand, Simulation};
use crate::steering::Steering;
use crate::track::Observation;
use crate::wildlife::QuietShip;

/// Entering a sector costs as much as hundreds of ticks, so one real tick of warp enters at most this many.
const MAX_SECTORS_PER_TICK: u32 = 4;

/// Flies with the held keys, and whatever the helm is set to do.
pub(crate) fn by_helm(steering: &mut Steering, cx: &mut Context) {
    // A wing keeps one clock.
    let may_hurry =
        !cx.is_in_wing() && cx.live.following().is_none() && !cx.settings().reduced_motion;
    let sim = &mut cx.live.sim;
    let (stick, outcome) = steering.tick(sim);
    if matches!(outcome, CommandOutcome::TookOver) {
        cx.notices.say(&describe_outcome(&outcome, cx.bindings));
    }
    let mut sectors_entered = 0;
    let hurried = may_hurry.then(|| cx.live.hurry.ticks_on_a_long_leg(sim)).flatten();
    for _ in 0..hurried.unwrap_or_else(|| sim.limit_warp()) {
        let sector = sim.flight().sector();
        if let Some(event) = sim.tick(stick) {
            steering.ignore_held_throttle();
            if has_captured_target(&event, sim) {
                sim.apply(SimCommand::SetAttitudeHold(Some(AttitudeHold::Target)));
            }
            if sim.is_wrecked() {
                *cx.stage = Stage::Flight;
            }
            return cx.notices.say(&describe_event(&event, sim.flight()));
        }
        sectors_entered += u32::from(sim.flight().sector() != sector);
        if sectors_entered == MAX_SECTORS_PER_TICK {
            return;
        }
    }
}

/// Whether a burn has just put the ship into orbit of the moon that it was sent to. The burn leaves it facing backward.
fn has_captured_target(event: &Notice, sim: &Simulation) -> bool {
    let is_burn_over = matches!(
        event,
        Notice::Flight(FlightEvent::BurnFinished)
            | Notice::AutopilotFinished { task: Task::Burn, .. }
    );
    let here = sim
        .flight()
        .surroundings()
        .reference
        .map(|world| world.body.address)
        .filter(|world| world.is_moon());
    let is_at_target =
        sim.target().and_then(Target::as_body).is_some_and(|moon| Some(moon.address) == here);
    is_burn_over && is_at_target && sim.flight().is_in_orbit()
}

/// The player has the ship once the script has ended.
pub(crate) fn by_script(cx: &mut Context) {
    let FlownBy::Script { mut runner, is_camera_fixed } =
        std::mem::replace(&mut cx.live.flown_by, FlownBy::Player)
    else {
        return;
    };
    let mut ticks = runner.ticks_to_fly(&mut cx.live.sim);
    while ticks > 0 {
        match runner.step(&mut cx.live.sim) {
            Ok(ScriptEvent::Ticked) => ticks -= 1,
            Ok(ScriptEvent::Restarted) => {
                cx.note_jump();
                // The place where the ship starts is no discovery.
                cx.live.discoveries = DiscoveryDetector::default();
                cx.live.discoveries.detect(cx.live.sim.flight());
            }
            Ok(ScriptEvent::Jumped) => keep_set_up_over_jump(cx),
            Ok(ScriptEvent::BackOnCamera) => {
                keep_set_up_over_jump(cx);
                ticks = 1;
            }
            Ok(ScriptEvent::Camera(_)) if is_camera_fixed => {}
            Ok(ScriptEvent::Camera(cue)) => follow_cue(cue, cx.live),
            Ok(ScriptEvent::Report(report)) => {
                cx.request(Effect::Output(GameOutput::Report(report)))
            }
            Ok(ScriptEvent::Caption(text)) => {
                cx.notices.show_script_caption(&text);
                if !text.is_empty() {
                    cx.request(Effect::Output(GameOutput::Caption(text)));
                }
            }
            Ok(ScriptEvent::Ended) => return cx.live.end_scripted_camera(),
            Err(error) => {
                cx.notices.warn(&format!("The script stopped at {error}"));
                return cx.request(Effect::Output(GameOutput::ScriptFailed(error)));
            }
        }
    }
    cx.live.flown_by = FlownBy::Script { runner, is_camera_fixed };
}

fn keep_set_up_over_jump(cx: &mut Context) {
    let scripted_camera = cx.live.camera.scripted.clone();
    cx.note_jump();
    cx.live.camera.scripted = scripted_camera;
}

fn follow_cue(cue: CameraCue, live: &mut LiveFlight) {
    match cue {
        CameraCue::Kind(kind) => live.set_camera(kind),
        CameraCue::Move(movement) => {
            // A move with no target to film falls back on this camera.
            live.set_camera(CameraKind::Orbit);
            live.camera.scripted = ScriptedCamera::new(movement, live.sim.flight());
        }
        CameraCue::Zoom { factor, seconds } => {
            live.camera.scripted.zoom_to(factor, seconds, live.sim.flight().time())
        }
    }
}

/// Logs discoveries, and the feats of a ship that was flown by hand.
pub(crate) fn log_finds(is_by_hand: bool, cx: &mut Context) {
    // A follower looks only once a second, so that its leader is the first to reach a world.
    let is_holding_back =
        cx.live.formation().is_some() && !cx.tick.is_multiple_of(TICKS_PER_SECOND.into());
    if cx.is_racing() || is_holding_back {
        return;
    }
    let entries = cx.live.discoveries.detect(cx.live.sim.flight());
    if !entries.is_empty() {
        cx.request(Effect::Save);
    }
    let LiveFlight { sim, feats, .. } = cx.live;
    let Some(logbook) = &mut cx.logbook else {
        // With no logbook a discovery only chimes, except for the place where the ship started.
        cx.notices.chime_count += u32::from(!entries.is_empty() && cx.tick > 1);
        return;
    };
    for entry in entries {
        logbook.log(entry);
    }
    // Other pilots see the records, so there a feat must be flown from the start.
    if is_by_hand && !(cx.others.is_some() && sim.helm().is_staged) {
        for (feat, score) in feats.observe(sim) {
            logbook.record_score(feat, score);
        }
    } else {
        *feats = FeatDetector::default();
    }
    if matches!(sim.flight().status(), Status::Landed(_)) {
        logbook.learn(Skill::Land);
    }
}

/// Moves the camera after the ship, and adds the tick to the track.
pub(crate) fn film(cx: &mut Context) {
    cx.live.camera.advance(&cx.live.sim);
    cx.live.quiet_ship = QuietShip::updated(cx.live.quiet_ship, cx.flight());
    if let Some(recorder) = cx.recorder.as_mut().filter(|_| cx.live.is_on_camera()) {
        recorder.record(&observe(cx.live, cx.notices));
    }
}

/// Predicts a little more of the autopilot's trip, whether or not the flight is running.
pub(crate) fn look_ahead(cx: &mut Context) {
    // Only the instruments and the map show the prediction, and it costs as much as flying the trip.
    if cx.settings().hud != HudMode::Off || matches!(cx.stage, Stage::Map(_)) {
        cx.live.sim.extend_prediction();
    }
}

pub(super) fn observe<'a>(live: &'a LiveFlight, notices: &'a Notices) -> Observation<'a> {
    Observation {
        sim: &live.sim,
        camera: live.camera.kind(),
        scripted_camera: live.camera.scripted.clone(),
        caption: notices.script_caption(),
        chime_count: notices.chime_count,
        sites: live.search.shown_sites(live.sim.helm()),
        close_up: live.close_up(),
        quiet_ship: live.quiet_ship,
        company: live.company.as_ref(),
    }
}
