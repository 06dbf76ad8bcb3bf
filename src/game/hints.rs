//! Chooses what the hint line says: the latest message or lesson, and the keys that matter now.

use super::Game;
use super::mode::Dialog;
use crate::flight::{Flight, Status, arrival_height, is_low};
use crate::logbook::Lesson;
use crate::settings::Action::{self, *};
use crate::settings::KeyBindings;
use crate::sim::{Simulation, VelocityHold};
use crate::ui::{Hint, KeyHint};
use crate::universe::BodyKind;

/// Actions, and a few words for what they do at the moment.
type Suggestion = (&'static [Action], &'static str);

const STEER: &[Action] = &Action::STEER;
const THROTTLE: &[Action] = &[ThrottleUp, ThrottleDown];
const STOP: Suggestion = (&[Brake], "stop");
const SPEED: Suggestion = (THROTTLE, "speed");
const CRUISE: Suggestion = (&[Cruise], "cruise");
const MAP: Suggestion = (&[Map], "map");
const TARGET: Suggestion = (&[NextTarget], "target");
const CAMERA: Suggestion = (&[Camera], "camera");
const REPLAY: Suggestion = (&[Replay], "replay");
const QUIT: Suggestion = (&[Quit], "quit");

pub(super) fn hint(game: &Game) -> Hint {
    let fixed = |keys: &[(&str, &str)]| {
        keys.iter().map(|&(keys, effect)| KeyHint::new(keys, effect)).collect()
    };
    let steering_keys = game.bindings.label(STEER);
    let keys = match &game.mode.dialog {
        Some(Dialog::Logbook(browser)) => fixed(&browser.key_hints(&steering_keys)),
        Some(Dialog::Menu(_) | Dialog::Keys(_)) => fixed(&[
            ("Esc", "fly on"),
            (&format!("{steering_keys}, Tab"), "pick"),
            ("Enter", "change"),
            ("Ctrl-C", "quit"),
        ]),
        Some(Dialog::Replay(_)) => fixed(&[
            ("Esc", "close"),
            (&format!("{steering_keys}, Tab"), "pick"),
            ("Enter", "choose"),
        ]),
        Some(_) if game.mode.replay.is_some() => {
            labelled(&[(&[Menu], "close"), QUIT], &game.bindings)
        }
        Some(_) => labelled(&[(&[Menu], "fly on"), QUIT], &game.bindings),
        None if game.mode.replay.is_some() => keys_for_replay(game),
        None => keys_for_flight(game),
    };
    let toast = game.messages.toast().filter(|_| game.mode.dialog.is_none()).map(str::to_owned);
    Hint { message: toast.or_else(|| explain_assist(game)).or_else(|| lesson_prompt(game)), keys }
}

/// Says why assist is holding the ship back, where the view gives no reason.
fn explain_assist(Game { sim, mode, .. }: &Game) -> Option<String> {
    let flight = sim.flight();
    let giant = flight.nearest().filter(|nearest| nearest.body.kind == BodyKind::GasGiant)?;
    let is_descending = is_low(&flight.ship, &giant)
        && flight.ship.pitch_over(&giant) < 0.0
        && sim.helm().throttle > 0.0;
    (is_descending
        && flight.assist
        && sim.helm().autopilot().is_none()
        && !mode.is_time_stopped()
        && !sim.is_wrecked())
    .then(|| "A gas giant has no ground: assist keeps you above it".into())
}

/// The next thing to teach a newcomer, unless they are busy.
fn lesson_prompt(Game { sim, mode, logbook, bindings, .. }: &Game) -> Option<String> {
    let is_busy = mode.is_time_stopped()
        || mode.map.is_some()
        || sim.helm().autopilot().is_some()
        || !sim.flight().assist
        || sim.is_wrecked();
    let key = |action| bindings.label(&[action]);
    Some(match logbook.as_ref().filter(|_| !is_busy)?.lessons.next(sim)? {
        Lesson::Turn => format!("Look around with the {}", bindings.label(STEER)),
        Lesson::Thrust => format!("Press {} a few times to fly", key(ThrottleUp)),
        Lesson::Land => format!("Press {} to land on this world", key(Land)),
        Lesson::Target => format!("Press {} to pick another world", key(NextTarget)),
        Lesson::Travel => format!("Press {} to travel there", key(Go)),
        Lesson::Logbook => format!("Press {} to see and name your finds", key(Logbook)),
        Lesson::Scan => format!("Press {} to scan for a wonder", key(Scan)),
        Lesson::SharperLook => return None,
    })
}

fn keys_for_replay(Game { mode, host, bindings, .. }: &Game) -> Vec<KeyHint> {
    const SEEK: &[Action] = &[SlideLeft, SlideRight];
    let menu: Suggestion = (&[Confirm], if host.can_export() { "save" } else { "fly on" });
    let leave: Suggestion = (&[Menu], "leave");
    let clip: Suggestion = (&[FacePrograde, FaceRetrograde], "clip");
    let speed: Suggestion = (&[WarpDown, WarpUp], "speed");
    let suggestions: &[Suggestion] = match mode.shows_paused() {
        true => &[
            (&[Brake], "play"),
            (STEER, "look"),
            CAMERA,
            menu,
            (SEEK, "seek"),
            clip,
            leave,
            (&[Photo], "photo"),
        ],
        false => &[(&[Brake], "pause"), (SEEK, "seek"), CAMERA, clip, menu, leave, speed],
    };
    labelled(suggestions, bindings)
}

fn keys_for_flight(game: &Game) -> Vec<KeyHint> {
    let Game { sim, mode, bindings, .. } = game;
    let (flight, helm) = (sim.flight(), sim.helm());
    let (nose_up, nose_down): (&[Action], &[Action]) = if game.settings.invert_pitch {
        (&[PitchDown], &[PitchUp])
    } else {
        (&[PitchUp], &[PitchDown])
    };
    let only = |suggestions: &[Suggestion]| labelled(suggestions, bindings);
    let and_travel = |first: &[Suggestion]| [only(first), keys_for_travel(sim, bindings)].concat();
    match flight.status() {
        Status::Crashed(..) => only(&[(&[Confirm], "fly again"), REPLAY]),
        _ if mode.map.is_some() => only(&[
            (&[ZoomIn, ZoomOut], "zoom"),
            (STEER, "target"),
            (&[Go], "go"),
            (&[Map], "close"),
            (&[Confirm], "centre"),
        ]),
        _ if mode.is_paused => only(&[
            (&[Pause], "fly on"),
            (STEER, "look"),
            (&[ZoomIn, ZoomOut], "zoom"),
            CAMERA,
            (&[Photo], "photo"),
            REPLAY,
        ]),
        _ if game.is_scripted() => only(&[(STEER, "take over"), CAMERA, QUIT]),
        _ if helm.autopilot().is_some() => {
            only(&[STOP, (STEER, "take over"), (&[WarpUp, WarpDown], "warp"), CAMERA, MAP])
        }
        _ if helm.warp > 1 => only(&[(&[WarpDown], "slower"), (&[WarpUp], "faster"), MAP]),
        Status::Landed(_) if flight.assist => {
            and_travel(&[(&[ThrottleUp], "lift off"), (STEER, "look"), REPLAY])
        }
        Status::Landed(_) => and_travel(&[(&[SlideUp], "lift off"), (&[Assist], "assist on")]),
        Status::Flying if helm.velocity_hold == Some(VelocityHold::Hover) => only(&[
            (&[SlideDown], "sink to land"),
            (&[SlideUp], "climb"),
            SPEED,
            (&[Hover], "hover off"),
        ]),
        Status::Flying if flight.is_cruising() => and_travel(&[STOP, SPEED, (STEER, "steer")]),
        Status::Flying if !flight.assist => only(&[
            (&[Assist], "assist on"),
            (&[Brake], "brake"),
            (&[ThrottleUp, ThrottleOff], "burn, cut"),
            (&[FacePrograde, FaceRetrograde], "pro, retro"),
            MAP,
        ]),
        Status::Flying => match (Heading::of(flight), helm.throttle > 0.0) {
            (Heading::AtStar, false) => and_travel(&[(STEER, "look")]),
            (Heading::AtStar, true)
                if flight.nearest().is_some_and(|star| {
                    star.height_of(flight.ship.position) > 2.0 * arrival_height(star.body)
                }) =>
            {
                and_travel(&[STOP, CRUISE])
            }
            (Heading::AtStar, true) => only(&[(&[Brake], "stop, before you burn")]),
            (Heading::Down, false) => and_travel(&[(&[ThrottleUp], "descend"), (STEER, "aim")]),
            (Heading::Down, true) => {
                only(&[STOP, (STEER, "aim the landing"), (nose_up, "level out"), SPEED])
            }
            (Heading::Submerged, true) => {
                only(&[STOP, (nose_up, "surface"), (nose_down, "to the bed"), SPEED])
            }
            (Heading::Level, true) => {
                only(&[STOP, (nose_down, "land"), (nose_up, "climb to space"), SPEED])
            }
            (Heading::LevelOverSea, true) => {
                only(&[STOP, (nose_down, "steeper, to dive"), (nose_up, "climb to space"), SPEED])
            }
            (Heading::Elsewhere, true) => and_travel(&[STOP, CRUISE, (STEER, "steer")]),
            (_, false) => and_travel(&[(&[ThrottleUp], "fly"), (STEER, "steer")]),
        },
    }
}

/// The likeliest thing to ask of the autopilot, and then the ways to choose something else.
fn keys_for_travel(sim: &Simulation, bindings: &KeyBindings) -> Vec<KeyHint> {
    let flight = sim.flight();
    let trip = sim.target().and_then(|target| match target.world() {
        _ if !target.is_reached(flight) => {
            Some(KeyHint::new(bindings.label(&[Go]), format!("go to {}", target.name())))
        }
        Some(world) if world.is_solid() && flight.status() == Status::Flying => {
            Some(KeyHint::new(bindings.label(&[Land]), "land"))
        }
        _ => None,
    });
    trip.into_iter().chain(labelled(&[TARGET, (&[Confirm], "autopilot"), MAP], bindings)).collect()
}

fn labelled(suggestions: &[Suggestion], bindings: &KeyBindings) -> Vec<KeyHint> {
    suggestions
        .iter()
        .map(|&(actions, effect)| KeyHint::new(bindings.label(actions), effect))
        .collect()
}

/// Where opening the throttle would lead.
enum Heading {
    AtStar,
    Down,
    Level,
    LevelOverSea,
    Submerged,
    Elsewhere,
}

impl Heading {
    fn of(flight: &Flight) -> Self {
        /// Radians from the horizon within which the nose counts as level.
        const LEVEL: f64 = 0.26;
        let Some(nearest) = flight.nearest() else { return Self::Elsewhere };
        let (ship, pitch) = (&flight.ship, flight.ship.pitch_over(&nearest));
        let is_aimed = pitch < -LEVEL
            && (nearest.position - ship.position).cross(ship.nose()).length() < nearest.body.radius;
        match nearest.body.kind {
            _ if flight.is_underwater() => Self::Submerged,
            BodyKind::Star if is_aimed => Self::AtStar,
            BodyKind::Star | BodyKind::GasGiant => Self::Elsewhere,
            _ if is_aimed => Self::Down,
            _ if is_low(ship, &nearest) && pitch < LEVEL => {
                let is_ground_below_sea_level = nearest.altitude_of(ship.position, flight.time())
                    > nearest.height_of(ship.position);
                if nearest.body.kind.has_sea() && is_ground_below_sea_level {
                    Self::LevelOverSea
                } else {
                    Self::Level
                }
            }
            _ => Self::Elsewhere,
        }
    }
}
