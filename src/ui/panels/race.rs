//! The sections for a race: its clock, and the times to beat.

use ratatui::style::Stylize;

use super::{Panel, Section};
use crate::text::units;
use crate::ui::theme::{ACCENT, DANGER, LABEL, PEER, TARGET, TEXT};
use crate::ui::{Lag, format_lag, format_race_time};
use crate::universe::Course;

impl Panel<'_> {
    pub(super) fn race(&self) -> Section {
        let (flight, standings) = (self.readout.flight, &self.readout.standings);
        let Some(race) = flight.race() else { return Vec::new() };
        let (progress, (recoveries, max_recoveries)) = (race.progress, standings.recoveries);
        let lag = standings.lag.map(|Lag { behind, ticks }| {
            let color = if ticks > 0 { DANGER } else { PEER };
            self.colored_row(&format!("vs {behind}"), &format_lag(ticks), color)
        });
        let to_gate = race.way_to_gate(progress.passed.into(), flight).map(|way| way.length());
        let (clock_label, clock) = match flight.countdown_seconds() {
            Some(seconds) => ("Start in", seconds.to_string()),
            None => ("Time", format_race_time(race.clock_ticks(flight.ticks()))),
        };
        let lines = [
            Some(self.heading(if progress.is_void { "PRACTICE" } else { "RACE" }, TARGET)),
            Some(self.colored_row(clock_label, &clock, ACCENT)),
            Some(self.row("Gate", format!("{} of {}", progress.passed, race.course.gates.len()))),
            to_gate.map(|metres| self.row("Next", units::distance(metres))),
            lag,
            (progress.missed > 0)
                .then(|| self.colored_row("Missed", &progress.missed.to_string(), DANGER)),
            (recoveries > 0).then(|| {
                self.colored_row("Put back", &format!("{recoveries} of {max_recoveries}"), DANGER)
            }),
        ];
        lines.into_iter().flatten().collect()
    }

    pub(super) fn times_to_beat(&self) -> Section {
        let standings = &self.readout.standings;
        let times =
            standings.times.iter().map(|&(label, ticks)| self.row(label, format_race_time(ticks)));
        let title = (!standings.title.is_empty()).then(|| standings.title.clone().fg(TEXT).into());
        title.into_iter().chain(times).collect()
    }

    /// Each member's gate, or their time once they have finished.
    pub(super) fn wing(&self) -> Section {
        const MAX_MEMBERS: usize = 4;
        let wing = &self.readout.standings.wing;
        let members = wing.iter().take(MAX_MEMBERS).map(|(call_sign, progress)| {
            let figure = match usize::from(progress.passed) {
                _ if progress.is_void => "practice".into(),
                Course::GATES => format_race_time(progress.split_ticks),
                gate => format!("gate {gate}"),
            };
            self.spread(call_sign.clone().fg(PEER), figure.fg(TEXT))
        });
        (!wing.is_empty()).then(|| self.heading("WING", LABEL)).into_iter().chain(members).collect()
    }

    pub(super) fn leaders(&self) -> Section {
        const SHOWN: usize = 5;
        let leaders =
            self.readout.standings.leaders.iter().take(SHOWN).map(|(call_sign, ticks)| {
                self.spread(call_sign.clone().fg(PEER), format_race_time(*ticks).fg(TEXT))
            });
        let heading =
            (!self.readout.standings.leaders.is_empty()).then(|| self.heading("BOARD", LABEL));
        heading.into_iter().chain(leaders).collect()
    }
}
