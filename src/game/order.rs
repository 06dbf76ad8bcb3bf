//! What a single press tells the ship to do.

use super::helm::{self, Helm, Keep, WARPS};
use super::keyboard::Sign;
use super::{place, targeting};
use crate::flight::{Flight, Hold, Status, Target, Task};
use crate::ui::Legend;

pub(super) const TAKEN_OVER: &str = "You have the ship";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Order {
    Coast,
    Keep(Keep),
    Hold(Hold),
    Assist,
    Autopilot(Task),
    NextTarget(Sign),
    Mark,
    ReturnToMark,
    Warp(Sign),
    Restart,
}

impl Order {
    /// Carries it out, and says anything that the player should be told.
    pub(super) fn obey(
        self,
        helm: &mut Helm,
        flight: &mut Flight,
        legend: &Legend,
    ) -> Option<String> {
        match self {
            Self::Restart => {
                flight.relocate(place::restart(flight));
                helm.stop(flight, None);
                flight.assist = true;
            }
            _ if matches!(flight.status(), Status::Crashed(..)) => {}
            Self::Coast => helm.stop(flight, None),
            Self::Keep(Keep::Match) if helm::is_near_the_ground(flight) => {
                return Some(legend.fill("Too near the ground to match velocity: {Space} stops"));
            }
            Self::Keep(keep) => {
                let is_undone = helm.keep == Some(keep) && keep != Keep::Brake;
                helm.stop(flight, (!is_undone).then_some(keep));
            }
            Self::Hold(hold) => {
                helm.hold = (helm.hold != Some(hold)).then_some(hold);
                return helm.disengage(flight).then(|| TAKEN_OVER.into());
            }
            Self::Assist => {
                helm.set_assist(!flight.assist, flight);
                let news =
                    if flight.assist { "Assist on" } else { "Assist off: nothing will slow you" };
                return Some(news.into());
            }
            Self::Autopilot(task) => return engage(task, helm, flight, legend),
            Self::NextTarget(sign) => {
                helm.target =
                    targeting::next(helm.target.as_ref(), helm.mark.as_ref(), sign, flight);
            }
            Self::Mark => {
                helm.mark = Some(Target::mark("the mark", flight));
                return Some(legend.fill("Marked this spot: {8} flies back to it"));
            }
            Self::ReturnToMark if helm.mark.is_none() => {
                return Some(legend.fill("No spot is marked: {n} marks where you are"));
            }
            Self::ReturnToMark => {
                helm.target = helm.mark.clone();
                return engage(Task::Go, helm, flight, legend);
            }
            Self::Warp(sign) => return warp(sign, helm, flight),
        }
        None
    }
}

/// The key that started a trip also stops it, unless the target has changed since.
fn engage(task: Task, helm: &mut Helm, flight: &mut Flight, legend: &Legend) -> Option<String> {
    let is_there = helm.target.as_ref().is_some_and(|target| target.is_reached(flight));
    let is_repeated = helm.autopilot().is_some_and(|autopilot| autopilot.task() == task)
        && helm.is_bound_for_the_target();
    if is_repeated {
        helm.stop(flight, Some(Keep::Brake));
        return Some("Autopilot off".into());
    }
    match (task, &helm.target) {
        (Task::Go, None) if !flight.is_cruising() => {
            (helm.throttle, helm.keep) = (1.0, None);
            flight.set_cruise(true);
            Some("No star in sight: cruising straight ahead".into())
        }
        (Task::Go, Some(_)) if is_there => {
            Some(legend.fill("Already here: {Tab} picks another target"))
        }
        _ => helm.engage(task, flight).err().map(|refusal| format!("Cannot: {refusal}")),
    }
}

fn warp(sign: Sign, helm: &mut Helm, flight: &Flight) -> Option<String> {
    let wanted = match sign {
        Sign::Plus => WARPS.into_iter().find(|&step| step > helm.warp)?,
        Sign::Minus => WARPS.into_iter().rfind(|&step| step < helm.warp)?,
    };
    if wanted > helm.top_warp {
        return Some(format!("This server allows no more than {}x", helm.warp));
    }
    helm.warp = wanted;
    let allowed = helm.limit_warp(flight);
    (allowed < wanted).then(|| format!("More than {allowed}x is not safe now"))
}
