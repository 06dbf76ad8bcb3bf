//! How the other members of a wing are doing on a course, and who has won.

use std::cmp::Ordering;

use crate::flight::RaceProgress;
use crate::game::play::Context;
use crate::ui::format_race_time;
use crate::universe::{Course, CourseId};

/// The best time wins. Because of penalties, that need not be the first across the line.
#[derive(Default)]
pub(super) struct WingRace {
    /// The members who are in the middle of a run that counts.
    racing: Vec<String>,
    /// Each member's first finish since the pilot's own run began, which stands even if they go again.
    finishes: Vec<Finish>,
}

#[derive(Clone)]
pub(super) struct Finish {
    pub(super) call_sign: String,
    pub(super) ticks: u32,
}

impl WingRace {
    /// Takes note of the members' progress, and returns the finishes since the last call.
    pub(super) fn observe(&mut self, members: Vec<(String, RaceProgress)>) -> Vec<Finish> {
        let were_racing = std::mem::take(&mut self.racing);
        let mut latest = Vec::new();
        for (call_sign, progress) in members.into_iter().filter(|(_, progress)| !progress.is_void) {
            if usize::from(progress.passed) < Course::GATES {
                self.racing.push(call_sign);
            } else if were_racing.contains(&call_sign) {
                let finish = Finish { call_sign, ticks: progress.split_ticks };
                if !self.has_finished(&finish.call_sign) {
                    self.finishes.push(finish.clone());
                }
                latest.push(finish);
            }
        }
        latest
    }

    fn has_finished(&self, call_sign: &str) -> bool {
        self.finishes.iter().any(|finish| finish.call_sign == call_sign)
    }

    pub(super) fn includes(&self, call_sign: &str) -> bool {
        self.has_finished(call_sign) || self.racing.iter().any(|other| other == call_sign)
    }

    /// The result for a pilot who has finished in so many ticks. It is `None` if nobody else has raced.
    pub(super) fn result(&self, own_ticks: u32) -> Option<String> {
        if let Some(call_sign) = self.racing.iter().find(|member| !self.has_finished(member)) {
            return Some(format!("{call_sign} is still racing."));
        }
        let Finish { call_sign, ticks } = self.finishes.iter().min_by_key(|finish| finish.ticks)?;
        let margin = format_race_time(own_ticks.abs_diff(*ticks));
        Some(match own_ticks.cmp(ticks) {
            Ordering::Less => format!("You won by {margin} s!"),
            Ordering::Equal => format!("A dead heat with {call_sign}!"),
            Ordering::Greater => format!("{call_sign} won, {margin} s ahead of you."),
        })
    }
}

/// How far each other member of the wing has got on a course.
pub(super) fn members_on(course: CourseId, cx: &Context) -> Vec<(String, RaceProgress)> {
    let Some(others) = cx.others() else { return Vec::new() };
    let progress = |&id| {
        let pilot = others.pilot(id)?;
        let race = pilot.presence.race.as_ref().filter(|race| race.course.id == course)?;
        Some((pilot.badge.call_sign.clone(), race.progress))
    };
    others.view.wing.iter().filter_map(progress).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flight::TICKS_PER_SECOND;

    const LAST_GATE: u8 = Course::GATES as u8;

    fn bob_at(passed: u8, seconds: u32) -> Vec<(String, RaceProgress)> {
        let course = "gorge:0,0,0/1:1".parse().unwrap();
        let split_ticks = seconds * TICKS_PER_SECOND;
        vec![(
            "bob".into(),
            RaceProgress { course, passed, missed: 0, split_ticks, is_void: false },
        )]
    }

    #[test]
    fn the_best_time_wins_whoever_crossed_first_and_stands_after_a_restart() {
        let mut race = WingRace::default();
        race.observe(bob_at(15, 90));
        assert_eq!(race.result(110 * TICKS_PER_SECOND).unwrap(), "bob is still racing.");
        for (passed, seconds) in [(LAST_GATE, 102), (0, 0), (LAST_GATE, 60)] {
            race.observe(bob_at(passed, seconds));
            assert_eq!(
                [100, 102, 110].map(|own| race.result(own * TICKS_PER_SECOND).unwrap()),
                ["You won by 2.00 s!", "A dead heat with bob!", "bob won, 8.00 s ahead of you."]
            );
        }
    }

    #[test]
    fn a_finish_from_before_the_run_began_is_no_part_of_it() {
        let mut race = WingRace::default();
        assert!(race.observe(bob_at(LAST_GATE, 60)).is_empty());
        assert_eq!(race.result(70 * TICKS_PER_SECOND), None);
    }
}
