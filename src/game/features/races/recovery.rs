//! Puts a pilot who has crashed or got lost back at the last gate, and says what went wrong on the way.

use crate::flight::{Race, Status, Straying, TICKS_PER_SECOND};
use crate::game::play::{Context, Effect};
use crate::sim::SimCommand;

/// The next one ends the run. So nobody can finish by being put back again and again.
pub(super) const MAX_RECOVERIES: u8 = 5;
/// A run also ends with more misses and recoveries than this, so that nobody can drift past the gates to a finish.
const MAX_FAULTS: u8 = 8;
/// How long a crash is watched, and how long a pilot may fly the wrong way, before the ship is put back.
const CRASH_TICKS: u32 = TICKS_PER_SECOND;
const WRONG_WAY_TICKS: u32 = 3 * TICKS_PER_SECOND / 2;
const CALL_TICKS: u64 = 2 * TICKS_PER_SECOND as u64;

/// What lasts for one run.
#[derive(Default)]
pub(super) struct Marshal {
    pub(super) recoveries: u8,
    /// The throttle when the ship was last flying, since a crash closes it.
    throttle: f64,
    trouble_ticks: u32,
    /// The latest thing that went wrong, and the real tick at which it did.
    call: Option<(String, u64)>,
}

pub(super) enum Ruling {
    FlyOn,
    StartAgain,
}

impl Marshal {
    pub(super) fn watch(&mut self, race: &Race, cx: &mut Context) -> Ruling {
        let flight = cx.flight();
        let is_by_hand = !cx.live.is_scripted() && cx.helm().autopilot().is_none();
        if flight.status() == Status::Flying {
            self.throttle = cx.helm().throttle;
        }
        let (cause, patience_ticks) = match (flight.status(), race.straying(flight)) {
            _ if !is_by_hand || race.next_gate().is_none() => return Ruling::FlyOn,
            _ if self.recoveries + race.progress.missed > MAX_FAULTS => {
                cx.notices.say("Too many gates missed: starting again");
                return Ruling::StartAgain;
            }
            (Status::Flying, None) => {
                self.trouble_ticks = 0;
                return Ruling::FlyOn;
            }
            (Status::Flying, Some(Straying::WrongWay)) => {
                self.call("Wrong way", cx);
                ("Wrong way", WRONG_WAY_TICKS)
            }
            (Status::Flying, Some(Straying::PastTheGate)) => ("Missed the gate by far", 0),
            (Status::Flying, Some(Straying::OffTheRoute)) => ("Too far off the course", 0),
            (Status::Crashed(..), _) => ("Crashed", CRASH_TICKS),
            (Status::Landed(_) | Status::Docked(_), _) => ("Grounded", CRASH_TICKS),
        };
        self.trouble_ticks += 1;
        if self.trouble_ticks <= patience_ticks {
            return Ruling::FlyOn;
        }
        if self.recoveries == MAX_RECOVERIES {
            cx.notices.say(&format!("{cause}, once too often: starting again"));
            return Ruling::StartAgain;
        }
        (self.recoveries, self.trouble_ticks) = (self.recoveries + 1, 0);
        cx.apply(SimCommand::RecoverRun(self.throttle));
        cx.request(Effect::ReleaseKeys);
        let place = if race.progress.passed == 0 { "the start" } else { "the last gate" };
        self.call(
            &format!(
                "{cause}. Back at {place}, {} s added",
                Race::PENALTY_TICKS / TICKS_PER_SECOND
            ),
            cx,
        );
        Ruling::FlyOn
    }

    pub(super) fn call(&mut self, text: &str, cx: &Context) {
        self.call = Some((text.into(), cx.tick));
    }

    /// It goes over the view, where a pilot in a race is looking.
    pub(super) fn latest_call(&self, cx: &Context) -> Option<&str> {
        self.call
            .as_ref()
            .filter(|(_, tick)| cx.tick < tick + CALL_TICKS)
            .map(|(text, _)| text.as_str())
    }
}
