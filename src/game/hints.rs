//! Chooses what the hint line says: the latest message or lesson, and the keys that matter now.

use super::Game;
use super::mode::Dialog;
use crate::flight::{self, Approach, Flight, Status, arrival_height, is_low};
use crate::logbook::Skill;
use crate::settings::Action::{self, *};
use crate::settings::KeyBindings;
use crate::sim::{Simulation, VelocityHold};
use crate::ui::{Hint, KeyHint};
use crate::universe::BodyKind;

/// Actions, and a few words for what they do at the moment.
type KeyUse = (&'static [Action], &'static str);

const STEER: &[Action] = &Action::STEER;
const THROTTLE: &[Action] = &[ThrottleUp, ThrottleDown];
const STOP: KeyUse = (&[Brake], "stop");
const SPEED: KeyUse = (THROTTLE, "speed");
const CRUISE: KeyUse = (&[Cruise], "cruise");
const ACTIONS: KeyUse = (&[Confirm], "actions");
const MAP: KeyUse = (&[Map], "map");
const TARGET: KeyUse = (&[NextTarget], "target");
const CAMERA: KeyUse = (&[Camera], "camera");
const REPLAY: KeyUse = (&[Replay], "replay");
const CHAT: KeyUse = (&[Chat], "chat");
const QUIT: KeyUse = (&[Quit], "quit");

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
        Some(Dialog::Actions(_)) => fixed(&[
            ("Esc", "close"),
            ("Up Down", "pick"),
            ("Enter", "do it"),
            ("Tab", "next target"),
        ]),
        Some(Dialog::Chat(_)) => fixed(&[("Enter", "send"), ("Tab", "to whom"), ("Esc", "close")]),
        Some(Dialog::Story(_)) => {
            labelled(&[(&[Confirm], "go on; the logbook keeps this")], &game.bindings)
        }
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
        None if game.mode.watch.is_some() => labelled(
            &[
                (&[Menu], "stop"),
                CAMERA,
                (&[Confirm], "join, or more"),
                (&[NextTarget], "next"),
                CHAT,
                (STEER, "look"),
            ],
            &game.bindings,
        ),
        None => keys_for_flight(game),
    };
    let toast = game.messages.toast().filter(|_| game.mode.dialog.is_none()).map(str::to_owned);
    let message = toast.or_else(|| advice(game)).or_else(|| explain_assist(game));
    Hint { message: message.or_else(|| lesson_prompt(game)), keys }
}

/// The next step of a burn or a docking.
fn advice(game: &Game) -> Option<String> {
    /// Until this long before a burn, the map needs the line for its own keys.
    const SOON_S: f64 = 10.0;
    let (flight, mode) = (game.flight(), &game.mode);
    if mode.dialog.is_some() || mode.replay.is_some() || game.is_scripted() {
        return None;
    }
    if let Some(call_sign) = game.watched_call_sign() {
        return Some(format!("Watching {call_sign}"));
    }
    if let Some(call_sign) = game.company.as_ref().and_then(|company| company.followed()) {
        return Some(format!("Following {call_sign}"));
    }
    if mode.is_waiting {
        return Some("Rewound. Any flight key flies on".into());
    }
    if mode.map.is_some() {
        return flight
            .burn()
            .filter(|burn| burn.start() < flight.time() + SOON_S)
            .map(|burn| game.burn_advice(burn));
    }
    let is_by_hand = flight.status() == Status::Flying && game.sim.helm().autopilot().is_none();
    let docking = || {
        flight
            .surroundings()
            .port
            .filter(|_| is_by_hand)
            .map(|port| game.docking_advice(&Approach::new(flight, &port)))
    };
    flight.burn().map(|burn| game.burn_advice(burn)).or_else(docking)
}

/// Says why assist is holding the ship back, where the view gives no reason.
fn explain_assist(Game { sim, mode, .. }: &Game) -> Option<String> {
    let flight = sim.flight();
    let giant = flight.nearest().filter(|nearest| nearest.body.kind == BodyKind::GasGiant)?;
    let is_descending = is_low(&flight.ship, &giant)
        && flight.ship.pitch_over(&giant) < 0.0
        && sim.helm().throttle > 0.0;
    (is_descending
        && flight.is_guarded()
        && sim.helm().autopilot().is_none()
        && !mode.is_time_stopped()
        && !sim.is_wrecked())
    .then(|| "A gas giant has no ground: assist keeps you above it".into())
}

/// The next thing to teach a newcomer, unless they are busy.
fn lesson_prompt(game: &Game) -> Option<String> {
    let Game { sim, mode, logbook, bindings, .. } = game;
    let is_busy = mode.is_time_stopped()
        || mode.dialog.is_some()
        || game.company.as_ref().is_some_and(|company| company.is_in_wing())
        || game.tutorial.is_some()
        || sim.helm().signal.is_some()
        || sim.flight().race().is_some()
        || matches!(sim.flight().status(), Status::Docked(_))
        || mode.map.is_some()
        || sim.helm().autopilot().is_some()
        || sim.flight().assist != flight::Assist::On
        || sim.is_wrecked();
    let key = |action| bindings.label(&[action]);
    Some(match logbook.as_ref().filter(|_| !is_busy)?.skills.next(sim)? {
        Skill::Turn => format!("Look around with the {}", bindings.label(STEER)),
        Skill::Thrust => format!("Press {} a few times to fly", key(ThrottleUp)),
        Skill::Land => format!("Press {} to land on this world", key(Land)),
        Skill::Target => format!("Press {} to pick another world", key(NextTarget)),
        Skill::Travel => format!("Press {} to travel there", key(Go)),
        Skill::Logbook => format!("Press {} to see and name your finds", key(Logbook)),
        Skill::Scan => format!("A faint signal: press {} to listen", key(Scan)),
        _ => return None,
    })
}

fn keys_for_replay(Game { mode, host, bindings, .. }: &Game) -> Vec<KeyHint> {
    const SEEK: &[Action] = &[SlideLeft, SlideRight];
    let menu: KeyUse = (&[Confirm], if host.can_export() { "save" } else { "fly on" });
    let leave: KeyUse = (&[Menu], "leave");
    let clip: KeyUse = (&[FacePrograde, FaceRetrograde], "clip");
    let speed: KeyUse = (&[WarpDown, WarpUp], "speed");
    let uses: &[KeyUse] = match mode.shows_paused() {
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
    labelled(uses, bindings)
}

fn keys_for_flight(game: &Game) -> Vec<KeyHint> {
    let Game { sim, mode, bindings, .. } = game;
    let (flight, helm) = (sim.flight(), sim.helm());
    let (nose_up, nose_down): (&[Action], &[Action]) = if game.settings.invert_pitch {
        (&[PitchDown], &[PitchUp])
    } else {
        (&[PitchUp], &[PitchDown])
    };
    let only = |uses: &[KeyUse]| labelled(uses, bindings);
    let suggested = Vec::from_iter(
        game.suggestion()
            .map(|suggestion| KeyHint::new(bindings.label(&[Confirm]), suggestion.words)),
    );
    let after_suggestion = |uses: &[KeyUse]| [suggested.clone(), only(uses)].concat();
    let and_travel = |first: &[KeyUse]| {
        let actions = if suggested.is_empty() { only(&[ACTIONS]) } else { Vec::new() };
        [
            suggested.clone(),
            only(first),
            Vec::from_iter(trip_hint(sim, bindings)),
            only(if game.company.as_ref().is_some_and(|company| company.is_in_wing()) {
                &[CHAT, TARGET]
            } else {
                &[TARGET]
            }),
            actions,
            only(&[MAP]),
        ]
        .concat()
    };
    match flight.status() {
        _ if flight.race().is_some_and(|race| race.next_gate().is_none()) => only(&[
            (&[Replay], "go again"),
            (&[Confirm], "leave, or more"),
            (&[Share], "share the course"),
        ]),
        _ if flight.race().is_some() && !mode.is_paused && mode.map.is_none() => {
            only(&[(STEER, "steer through the rings"), SPEED, (&[Replay], "restart"), ACTIONS])
        }
        _ if flight.race().is_some() && mode.map.is_none() => {
            only(&[(&[Pause], "fly on"), (STEER, "look"), (&[Replay], "restart"), ACTIONS])
        }
        Status::Crashed(..) => {
            only(&[(&[Confirm], "rewind now"), REPLAY, (&[Pause], "stay and look")])
        }
        _ if mode.map.as_ref().is_some_and(|map| map.is_picking_site) => only(&[
            (STEER, "move the site"),
            (&[Land], "land there"),
            (&[ZoomIn, ZoomOut], "zoom"),
            (&[Map], "close"),
        ]),
        _ if mode.map.is_some() && flight.burn().is_some() => only(&[
            (&[PitchUp, PitchDown], "pick"),
            (&[YawLeft, YawRight], "adjust"),
            (&[Go], "autopilot"),
            (&[Confirm], "by hand"),
            (&[Map], "close"),
            (&[ZoomIn, ZoomOut], "zoom"),
        ]),
        _ if mode.is_waiting && mode.map.is_none() => after_suggestion(&[REPLAY]),
        _ if mode.map.is_some() => after_suggestion(&[
            (&[ZoomIn, ZoomOut], "zoom"),
            (STEER, "target"),
            (&[Go], "go"),
            (&[Map], "close"),
            (&[TargetAhead], "centre"),
        ]),
        _ if mode.is_paused => only(&[
            (&[Pause], "fly on"),
            (STEER, "look"),
            (&[ZoomIn, ZoomOut], "zoom"),
            CAMERA,
            (&[Photo], "photo"),
            REPLAY,
        ]),
        _ if game.company.as_ref().is_some_and(|company| company.followed().is_some()) => {
            only(&[(STEER, "take over"), CHAT, CAMERA, ACTIONS])
        }
        _ if game.is_scripted() => only(&[(STEER, "take over"), CAMERA, QUIT]),
        _ if helm.autopilot().is_some() => {
            only(&[STOP, (STEER, "take over"), (&[WarpUp, WarpDown], "warp"), CAMERA, MAP])
        }
        _ if helm.warp > 1 => only(&[(&[WarpDown], "slower"), (&[WarpUp], "faster"), MAP]),
        _ if flight.burn().is_some() => {
            after_suggestion(&[(&[Go], "autopilot"), (&[Map], "adjust"), (&[ThrottleOff], "cut")])
        }
        Status::Docked(_) => and_travel(&[(&[ThrottleUp], "undock"), CAMERA]),
        Status::Flying if flight.surroundings().port.is_some() => {
            after_suggestion(&[STOP, (&[Land], "autodock"), CAMERA])
        }
        Status::Flying if flight.is_in_sport_flight() => {
            only(&[STOP, (STEER, "steer"), SPEED, (&[Assist], "assist on"), CAMERA])
        }
        Status::Landed(_) if !flight.assist.is_off() => {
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
        Status::Flying if flight.assist.is_off() => after_suggestion(&[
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
                after_suggestion(&[STOP, (nose_down, "land"), (nose_up, "climb to space"), SPEED])
            }
            (Heading::LevelOverSea, true) => {
                only(&[STOP, (nose_down, "steeper, to dive"), (nose_up, "climb to space"), SPEED])
            }
            (Heading::Elsewhere, true) => and_travel(&[STOP, CRUISE, (STEER, "steer")]),
            (_, false) => and_travel(&[(&[ThrottleUp], "fly"), (STEER, "steer")]),
        },
    }
}

/// The likeliest thing to ask of the autopilot.
fn trip_hint(sim: &Simulation, bindings: &KeyBindings) -> Option<KeyHint> {
    let flight = sim.flight();
    sim.target().and_then(|target| match target.world() {
        _ if !target.is_reached(flight) => {
            Some(KeyHint::new(bindings.label(&[Go]), format!("go to {}", target.name())))
        }
        Some(world) if world.is_solid() && flight.status() == Status::Flying => {
            Some(KeyHint::new(bindings.label(&[Land]), "land"))
        }
        _ => None,
    })
}

fn labelled(uses: &[KeyUse], bindings: &KeyBindings) -> Vec<KeyHint> {
    uses.iter().map(|&(actions, effect)| KeyHint::new(bindings.label(actions), effect)).collect()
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
