//! Decides when the view closes in, and on what.

use super::close_up::CloseUp;
use super::subject::Outlook;
use super::survey::{Candidate, Scope, survey};
use crate::flight::TICKS_PER_SECOND;

/// How long a ship must have been left alone: after it has come to rest, and after a key.
const SETTLING_TICKS: u32 = 5 * TICKS_PER_SECOND / 2;
const PATIENCE_TICKS: u32 = 6 * TICKS_PER_SECOND;
const TICKS_BETWEEN_SURVEYS: u32 = TICKS_PER_SECOND;

#[derive(Clone)]
pub(crate) struct Lookout {
    pub(crate) close_up: Option<CloseUp>,
    /// The kind of thing that the pilot has come to see. Until their next key, the view turns to no other.
    pub(crate) sought: Option<&'static str>,
    ticks_to_survey: u32,
    /// Whether the pilot chose the subject, so that only another of its sort may take its place.
    is_chosen: bool,
}

impl Default for Lookout {
    fn default() -> Self {
        Self { close_up: None, sought: None, ticks_to_survey: SETTLING_TICKS, is_chosen: false }
    }
}

impl Lookout {
    /// The pilot has pressed a flight key.
    pub(crate) fn give_way(&mut self) {
        *self = Self { ticks_to_survey: PATIENCE_TICKS, ..Self::default() };
    }

    /// The ship is doing something that needs the ordinary view.
    pub(crate) fn stand_by(&mut self) {
        *self = Self {
            ticks_to_survey: self.ticks_to_survey.saturating_sub(1).max(SETTLING_TICKS),
            sought: self.sought,
            ..Self::default()
        };
    }

    /// Lets one real tick pass with the ship left alone. Returns whether it is time to [`Self::look_round`].
    pub(crate) fn wait(&mut self) -> bool {
        self.ticks_to_survey = self.ticks_to_survey.checked_sub(1).unwrap_or(TICKS_BETWEEN_SURVEYS);
        self.ticks_to_survey == 0
    }

    /// Turns to the best subject, unless the present one is nearly as good or has only just been framed.
    pub(crate) fn look_round(&mut self, outlook: Outlook, scope: Scope) {
        /// After so many seconds, a subject gives way to one that scores so many times as much.
        const RIVALS: [(f64, f32); 2] = [(4.0, 3.5), (10.0, 1.6)];
        let (mut candidates, time) = (survey(outlook, scope), outlook.flight.time());
        candidates
            .retain(|candidate| self.sought.is_none_or(|kind| candidate.subject.kind == kind));
        let Some(present) = self
            .close_up
            .as_ref()
            .filter(|close_up| close_up.subject.offset(outlook, time).is_some())
        else {
            (self.close_up, self.is_chosen) = (None, false);
            return self.turn_to_best(candidates, outlook);
        };
        let is_of_its_sort =
            |candidate: &Candidate| candidate.subject.is_same_sort_as(&present.subject);
        self.is_chosen &= candidates.iter().any(is_of_its_sort);
        let own =
            candidates.iter().find(|candidate| candidate.subject.anchor == present.subject.anchor);
        let score = own.map_or(0.0, |candidate| candidate.score);
        let age_s = present.age_s(time);
        candidates.retain(|candidate| {
            let is_better = RIVALS
                .iter()
                .any(|&(after_s, ratio)| age_s > after_s && candidate.score > ratio * score);
            is_better && (!self.is_chosen || is_of_its_sort(candidate))
        });
        if candidates.is_empty() && score == 0.0 && age_s > RIVALS[0].0 {
            self.close_up = None;
        }
        self.turn_to_best(candidates, outlook);
    }

    /// Turns to the best of the next sort of thing in sight. Returns whether there is another sort.
    pub(crate) fn go_on(&mut self, outlook: Outlook, scope: Scope) -> bool {
        let Some(present) = self.close_up.as_ref().map(|close_up| &close_up.subject) else {
            return false;
        };
        let mut candidates = survey(outlook, scope);
        let sorts = candidates
            .iter()
            .map(|candidate| &candidate.subject)
            .filter(|other| !other.is_same_sort_as(present));
        let next = sorts.min_by_key(|other| {
            let sort = (&other.kind, &other.name);
            (sort < (&present.kind, &present.name), sort)
        });
        let Some(next) = next.cloned() else { return false };
        candidates.retain(|candidate| candidate.subject.is_same_sort_as(&next));
        self.turn_to_best(candidates, outlook);
        (self.is_chosen, self.sought) = (true, None);
        true
    }

    fn turn_to_best(&mut self, candidates: Vec<Candidate>, outlook: Outlook) {
        if let Some(best) = candidates.into_iter().max_by(|a, b| a.score.total_cmp(&b.score)) {
            self.close_up = Some(CloseUp::new(best.subject, self.close_up.as_ref(), outlook));
        }
    }
}
