//! Planning a burn, and making the one that is planned.

use super::Feature;
use crate::flight::{AttitudeHold, Burn, Conic, ConicOutcome, Manoeuvre, Task};
use crate::game::command::{Command, Group};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::Context;
use crate::game::stages::{Stage, map};
use crate::settings::Action;
use crate::sim::{CommandOutcome, SimCommand};
use crate::text::units;

/// A burn that is further off than this is worth warping to. Until then, the map needs the hint line for its own keys.
const SOON_S: f64 = 10.0;

/// The burns that can be planned.
pub(super) struct Plans;

/// What can be done with a burn once it is planned.
pub(super) struct PlannedBurn;

impl Feature for Plans {
    fn rows(&self, cx: &Context) -> Vec<Command> {
        /// A burn that is planned by hand starts this far ahead.
        const LEAD_S: f64 = 90.0;
        let checked = |manoeuvre: Manoeuvre| {
            propose(manoeuvre).unless(manoeuvre.check(cx.flight(), cx.sim().target()))
        };
        let by_hand = |cx: &mut Context| {
            plan(
                SimCommand::PlaceBurn {
                    time: cx.flight().time() + LEAD_S,
                    parts: Default::default(),
                },
                cx,
            )
        };
        let plans = [
            checked(Manoeuvre::Transfer),
            checked(Manoeuvre::Circularize),
            checked(Manoeuvre::MatchVelocity),
            Command::new("Plan a burn by hand", by_hand)
                .with_detail("Place it on the map, and watch the path change.")
                .unless(cx.flight().check_coasting()),
        ];
        plans.map(|plan| plan.in_group(Group::Plans)).into()
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        cx.flight()
            .burn()
            .is_none()
            .then(|| next_plan(cx))?
            .map(|manoeuvre| Rank::Tip.of(propose(manoeuvre)))
    }
}

impl Feature for PlannedBurn {
    fn command_for(&self, action: Action, cx: &Context) -> Option<Command> {
        cx.flight().burn()?;
        match action {
            Action::Go
                if cx
                    .helm()
                    .autopilot()
                    .is_some_and(|autopilot| autopilot.task() == Task::Burn) =>
            {
                Some(Command::for_ship(
                    "Stop the autopilot",
                    SimCommand::ToggleAutopilot(Task::Burn),
                ))
            }
            Action::Go => Some(by_autopilot()),
            Action::Map => Some(adjust()),
            Action::FaceTarget => Some(face()),
            _ => None,
        }
    }

    fn rows(&self, cx: &Context) -> Vec<Command> {
        let cancel = || Command::for_ship("Cancel or undo the plan", SimCommand::CancelBurn);
        cx.flight()
            .burn()
            .map_or(Vec::new(), |_| vec![by_autopilot(), warp_to_it(), adjust(), face(), cancel()])
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        is_worth_warping_to(cx).then(|| Rank::Task.of(warp_to_it()))
    }

    fn hint(&self, cx: &Context) -> Option<Ranked<String>> {
        let burn = cx.flight().burn()?;
        let is_soon = burn.start() < cx.flight().time() + SOON_S;
        (is_soon || matches!(cx.stage, Stage::Flight)).then(|| Rank::Task.of(countdown(burn, cx)))
    }
}

pub(super) fn propose(manoeuvre: Manoeuvre) -> Command {
    let (title, hint, detail) = match manoeuvre {
        Manoeuvre::Transfer => (
            "Plan a transfer to the target",
            "plan a transfer",
            "One burn, and then a coast that passes close to it.",
        ),
        Manoeuvre::Circularize => (
            "Plan to circularize",
            "plan to circularize",
            "Rounds the orbit, here or at the target that you are coasting to.",
        ),
        Manoeuvre::MatchVelocity => (
            "Plan to match velocity",
            "plan to match",
            "Stops beside the target at the closest approach.",
        ),
    };
    Command::new(title, move |cx| plan(SimCommand::Plan(manoeuvre), cx))
        .with_hint(hint)
        .with_detail(detail)
}

/// Sends a command that plans a burn, and shows the plan on the map. A proposed burn that is due at once is faced instead.
pub(crate) fn plan(command: SimCommand, cx: &mut Context) {
    let is_proposed = matches!(command, SimCommand::Plan(_));
    if !matches!(cx.command_ship(command), CommandOutcome::Planned) {
        return;
    }
    if is_proposed && cx.flight().burn().is_some_and(|burn| burn.start() <= cx.flight().time()) {
        *cx.stage = Stage::Flight;
        cx.apply(SimCommand::SetAttitudeHold(Some(AttitudeHold::Burn)));
    } else if matches!(cx.stage, Stage::Flight) {
        map::open(cx);
    }
}

fn by_autopilot() -> Command {
    let run = |cx: &mut Context| {
        if matches!(
            cx.command_ship(SimCommand::EngageAutopilot(Task::Burn)),
            CommandOutcome::AutopilotEngaged(_)
        ) {
            cx.apply(SimCommand::WarpToBurn);
        }
    };
    Command::new("Fly the burn by autopilot", run)
        .with_hint("autopilot")
        .with_detail("Warps to the burn, and makes it on thrusters.")
}

fn warp_to_it() -> Command {
    let run = |cx: &mut Context| {
        cx.fly_on();
        cx.command_ship(SimCommand::WarpToBurn);
    };
    Command::new("Warp to the burn, to fly it", run)
        .with_hint("warp to it, fly it yourself")
        .with_detail("Faces the burn and stops just before it. You work the throttle.")
}

fn adjust() -> Command {
    Command::new("Adjust the burn", map::open)
        .with_hint("adjust")
        .with_detail("On the map, the arrows change its time and its parts.")
}

fn face() -> Command {
    Command::for_ship("Face the burn", SimCommand::ToggleAttitudeHold(AttitudeHold::Burn))
        .with_detail("Holds the nose on the pink diamond.")
}

pub(super) fn is_worth_warping_to(cx: &Context) -> bool {
    cx.helm().warp == 1
        && cx.flight().burn().is_some_and(|burn| burn.start() - cx.flight().time() > SOON_S)
}

/// The burn that would take a coasting ship a step nearer to being at its target.
pub(super) fn next_plan(cx: &Context) -> Option<Manoeuvre> {
    /// A pass within these distances counts as meeting a body, in its radii, and a station.
    const NEAR_RADII: std::ops::Range<f64> = 0.35..4.0;
    const NEAR_STATION_M: f64 = 600.0;
    let (flight, target) = (cx.flight(), cx.sim().target()?);
    let here = flight
        .surroundings()
        .reference
        .filter(|_| cx.sim().is_coasting() && flight.check_coasting().is_ok())?;
    let clearance = cx.sim().encounter().map(|encounter| encounter.clearance(target));
    match target.as_body() {
        Some(body) if body.address == here.body.address => {
            let conic = Conic::new(&flight.ship, &here);
            let is_arriving =
                conic.true_anomaly() < 0.0 && here.height_of(flight.ship.position) > body.radius;
            match conic.outcome(body) {
                ConicOutcome::Escape => Some(Manoeuvre::Circularize),
                ConicOutcome::Impact | ConicOutcome::Graze
                    if is_arriving && cx.live.history.has_burn() =>
                {
                    Some(Manoeuvre::Transfer)
                }
                _ => None,
            }
        }
        Some(body)
            if clearance.is_some_and(|metres| NEAR_RADII.contains(&(metres / body.radius))) =>
        {
            Some(Manoeuvre::Circularize)
        }
        Some(body) => Some(Manoeuvre::Transfer)
            .filter(|_| body.address.is_moon() && body.address.parent() == Some(here.body.address)),
        None => Some(Manoeuvre::MatchVelocity).filter(|_| {
            target.as_station().is_some() && clearance.is_some_and(|metres| metres < NEAR_STATION_M)
        }),
    }
}

/// The countdown to a burn, and then what is left of it.
fn countdown(burn: &Burn, cx: &Context) -> String {
    const AIMED_RAD: f64 = 0.3;
    let (flight, helm, key) = (cx.flight(), cx.helm(), |action| cx.key(action));
    let (wait, left) = (burn.start() - flight.time(), burn.remaining().length());
    let is_aimed = flight.ship.nose().angle_between(burn.remaining()) < AIMED_RAD
        || helm.attitude_hold == Some(AttitudeHold::Burn);
    if left == 0.0 {
        "The burn is empty: adjust it on the map".into()
    } else if wait > 0.0 && !burn.has_begun() {
        format!("Burn in {}", units::duration(wait.ceil()))
    } else if !is_aimed && helm.autopilot().is_none() {
        format!("Burn now: {} faces the pink diamond", key(Action::FaceTarget))
    } else if helm.throttle == 0.0 && helm.autopilot().is_none() {
        format!("Burn now: tap {} five times", key(Action::ThrottleUp))
    } else {
        format!("Burning: {left:.1} m/s to go")
    }
}
