//! Chooses what the hint line says: the message of the highest rank, and the keys that matter now.

use super::dialogs::DialogStack;
use super::features::{self, FEATURES};
use super::notices::highest;
use super::play::{Context, Pause};
use super::stages::Stage;
use crate::flight::{Flight, Status, arrival_height, is_low};
use crate::settings::Action::{self, *};
use crate::sim::VelocityHold;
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
const LEAVE_RACE: KeyUse = (&[Confirm], "leave");
const MAP: KeyUse = (&[Map], "map");
const TARGET: KeyUse = (&[NextTarget], "target");
const CAMERA: KeyUse = (&[Camera], "camera");
const REPLAY: KeyUse = (&[Replay], "replay");
const CHAT: KeyUse = (&[Chat], "chat");
const ZOOM: KeyUse = (&[ZoomIn, ZoomOut], "zoom");
const QUIT: KeyUse = (&[Quit], "quit");

pub(super) fn hint(dialogs: &DialogStack, cx: &Context) -> Hint {
    if let Some(dialog) = dialogs.top() {
        return Hint { message: None, keys: dialog.keys(dialogs.depth() > 1, cx) };
    }
    let mut keys = match &cx.stage {
        Stage::Flight => keys_for_flight(cx),
        Stage::Map(map) => keys_for_map(map.is_picking_site(), cx),
        Stage::Replay(replay) => keys_for_replay(replay.is_playing, cx),
        Stage::Watch(_) => labelled(
            &[
                (&[Menu], "stop"),
                CAMERA,
                (&[Confirm], "join, or more"),
                (&[NextTarget], "next"),
                CHAT,
                (STEER, "look"),
            ],
            cx,
        ),
    };
    if !keys.iter().any(|hint| hint.is_for(&cx.key(Confirm))) {
        keys.extend(labelled(&[ACTIONS], cx));
    }
    let said = cx.notices.message().map(|message| message.rank.of(message.item.to_owned()));
    let is_live = cx.stage.is_live() && !cx.live.is_scripted();
    let standing = FEATURES.iter().filter(|_| is_live).filter_map(|feature| feature.hint(cx));
    Hint { message: highest(said.into_iter().chain(cx.stage.status(cx)).chain(standing)), keys }
}

fn keys_for_replay(is_playing: bool, cx: &Context) -> Vec<KeyHint> {
    const SEEK: &[Action] = &[SlideLeft, SlideRight];
    let menu: KeyUse = (&[Confirm], if cx.host.can_export() { "save" } else { "fly on" });
    let leave: KeyUse = (&[Menu], "leave");
    let clip: KeyUse = (&[FacePrograde, FaceRetrograde], "clip");
    let speed: KeyUse = (&[WarpDown, WarpUp], "speed");
    let uses: &[KeyUse] = match is_playing {
        false => &[
            (&[Brake], "play"),
            (STEER, "look"),
            CAMERA,
            menu,
            (SEEK, "seek"),
            clip,
            leave,
            (&[Photo], "photo"),
        ],
        true => &[(&[Brake], "pause"), (SEEK, "seek"), CAMERA, clip, menu, leave, speed],
    };
    labelled(uses, cx)
}

fn keys_for_map(is_picking_site: bool, cx: &Context) -> Vec<KeyHint> {
    const CLOSE: KeyUse = (&[Map], "close");
    let only = |uses: &[KeyUse]| labelled(uses, cx);
    if is_picking_site {
        only(&[(STEER, "move the site"), (&[Land], "land there"), ZOOM, CLOSE])
    } else if cx.flight().burn().is_some() {
        let editing = only(&[(&[PitchUp, PitchDown], "pick"), (&[YawLeft, YawRight], "adjust")]);
        [editing, own_words(Go, cx), only(&[(&[Confirm], "by hand"), CLOSE, ZOOM])].concat()
    } else {
        let keys =
            only(&[ZOOM, (STEER, "target"), (&[Go], "go"), CLOSE, (&[TargetAhead], "centre")]);
        [suggested(cx), keys].concat()
    }
}

fn keys_for_flight(cx: &Context) -> Vec<KeyHint> {
    let (flight, helm) = (cx.flight(), cx.helm());
    let is_paused = cx.live.pause != Pause::Running;
    let (nose_up, nose_down): (&[Action], &[Action]) = if cx.settings().invert_pitch {
        (&[PitchDown], &[PitchUp])
    } else {
        (&[PitchUp], &[PitchDown])
    };
    let only = |uses: &[KeyUse]| labelled(uses, cx);
    let after_suggestion = |uses: &[KeyUse]| [suggested(cx), only(uses)].concat();
    let and_travel = |first: &[KeyUse]| {
        let talk = only(if cx.is_in_wing() { &[CHAT, TARGET] } else { &[TARGET] });
        let next_subject = only(if cx.live.close_up().is_some() {
            &[(&[TargetAhead], "next sight")]
        } else {
            &[]
        });
        let (first, rest) = first.split_at(1);
        [
            suggested(cx),
            next_subject,
            only(first),
            likeliest_trip(cx),
            only(rest),
            talk,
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
        _ if flight.race().is_some() && !is_paused => only(&[
            LEAVE_RACE,
            (STEER, "steer"),
            SPEED,
            (&[Mouse], "mouse"),
            (&[Replay], "restart"),
        ]),
        _ if flight.race().is_some() => {
            only(&[(&[Pause], "fly on"), (STEER, "look"), (&[Replay], "restart"), LEAVE_RACE])
        }
        Status::Crashed(..) => {
            only(&[(&[Confirm], "rewind now"), REPLAY, (&[Pause], "stay and look")])
        }
        _ if cx.live.is_waiting_for_key() => after_suggestion(&[REPLAY]),
        _ if is_paused => only(&[
            (&[Pause], "fly on"),
            (STEER, "look"),
            ZOOM,
            CAMERA,
            (&[Photo], "photo"),
            REPLAY,
        ]),
        _ if cx.live.following().is_some() => only(&[(STEER, "take over"), CHAT, CAMERA]),
        _ if cx.live.is_scripted() => only(&[(STEER, "take over"), CAMERA, QUIT]),
        _ if helm.autopilot().is_some() => {
            only(&[STOP, (STEER, "take over"), (&[WarpUp, WarpDown], "warp"), CAMERA, MAP])
        }
        _ if helm.warp > 1 => only(&[(&[WarpDown], "slower"), (&[WarpUp], "faster"), MAP]),
        _ if flight.burn().is_some() => {
            [suggested(cx), own_words(Go, cx), own_words(Map, cx), only(&[(&[ThrottleOff], "cut")])]
                .concat()
        }
        Status::Docked(_) => and_travel(&[(&[ThrottleUp], "undock"), CAMERA]),
        Status::Flying if flight.surroundings().port.is_some() => {
            [after_suggestion(&[STOP]), own_words(Land, cx), only(&[CAMERA])].concat()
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
            (Heading::AtStar, true) => only(&[(&[Brake], "stop, while you can")]),
            (Heading::Down, false) => {
                [and_travel(&[(&[ThrottleUp], "descend")]), only(&[(STEER, "aim")])].concat()
            }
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

fn likeliest_trip(cx: &Context) -> Vec<KeyHint> {
    let (flight, Some(target)) = (cx.flight(), cx.sim().target()) else { return Vec::new() };
    match target.world() {
        _ if !target.is_reached(flight) => own_words(Go, cx),
        Some(world) if world.is_solid() && flight.status() == Status::Flying => own_words(Land, cx),
        _ => Vec::new(),
    }
}

/// The hint for the first row of the action list, if that is worth one.
fn suggested(cx: &Context) -> Vec<KeyHint> {
    let words = features::suggestion(cx).and_then(|command| command.hint);
    Vec::from_iter(words.map(|words| KeyHint::new(cx.key(Confirm), words)))
}

/// The hint for a key whose command changes with the flight, in the words of the command that it gives now.
fn own_words(action: Action, cx: &Context) -> Vec<KeyHint> {
    let words = features::command_for(action, cx).and_then(|command| command.hint);
    Vec::from_iter(words.map(|words| KeyHint::new(cx.key(action), words)))
}

fn labelled(uses: &[KeyUse], cx: &Context) -> Vec<KeyHint> {
    uses.iter().map(|&(actions, effect)| KeyHint::new(cx.bindings.label(actions), effect)).collect()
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
            kind if kind.is_stellar() && is_aimed => Self::AtStar,
            kind if kind.is_stellar() || kind == BodyKind::GasGiant => Self::Elsewhere,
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
