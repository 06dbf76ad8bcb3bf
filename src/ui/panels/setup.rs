//! The sections that say what the pilot has chosen.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{Panel, Section};
use crate::flight::{Hold, Target};
use crate::ui::readout::kind_of;
use crate::ui::theme::{ACCENT, LABEL, PEER, TARGET};
use crate::ui::units;

impl Panel<'_> {
    pub(super) fn target(&self) -> Section {
        let Some(sighting) = self.readout.sighting else { return Vec::new() };
        vec![
            self.heading("TARGET", LABEL),
            sighting.target.name().to_owned().fg(TARGET).into(),
            self.description(sighting.target).fg(LABEL).into(),
            self.row("Range", units::distance(sighting.range)),
            self.row("Closing", units::speed(sighting.closing)),
            self.row("Arrive", sighting.seconds_to_arrive.map(units::duration)),
        ]
    }

    pub(super) fn target_in_brief(&self) -> Section {
        let mut lines = self.target().into_iter();
        [lines.next(), lines.next(), lines.nth(1)].into_iter().flatten().collect()
    }

    fn description(&self, target: &Target) -> String {
        let is_local =
            self.readout.nearest.is_some_and(|fix| fix.body.address.sector == target.sector());
        match (target.as_body(), target.world()) {
            (Some(body), _) if is_local => kind_of(body),
            (Some(body), _) => format!("far {}", kind_of(body)),
            (None, Some(world)) => format!("at {}", world.name),
            (None, None) => if target.is_in_a_belt() { "in a belt" } else { "in space" }.into(),
        }
    }

    pub(super) fn facts(&self) -> Section {
        let Some(body) = self.console.target.and_then(Target::as_body) else { return Vec::new() };
        vec![
            self.row("Radius", units::distance(body.radius)),
            self.row("Gravity", units::gravity(body.gravity())),
            self.row("Air", if body.pressure.is_some() { "yes" } else { "none" }.to_owned()),
        ]
    }

    /// The nearest other pilots: as many as fit under the target in a panel of so many rows.
    pub(super) fn peers(&self, rows: u16) -> Section {
        const TAKEN: u16 = 10;
        let (flight, mut peers) = (self.readout.flight, Vec::from_iter(self.console.peers));
        peers.sort_by_cached_key(|peer| peer.range(flight) as u64);
        let lines =
            peers.iter().take(usize::from(rows.saturating_sub(TAKEN) / 2)).flat_map(|peer| {
                [
                    peer.call_sign.clone().fg(PEER).into(),
                    format!(" {}", peer.whereabouts(flight)).fg(LABEL).into(),
                ]
            });
        [self.heading("PILOTS", LABEL), self.row("Others", peers.len().to_string())]
            .into_iter()
            .chain(lines)
            .collect()
    }

    pub(super) fn helm(&self) -> Section {
        let (flight, console) = (self.readout.flight, self.console);
        let mode = |label, state: Option<&str>| {
            self.colored_row(
                label,
                state.unwrap_or("off"),
                if state.is_some() { ACCENT } else { LABEL },
            )
        };
        let warp = format!("{}x", console.warp);
        vec![
            mode("Assist", flight.assist.then_some("on")),
            mode("Cruise", flight.is_cruising().then_some("on")),
            mode("Hold", console.hold.map(Hold::label)),
            mode(console.keep.unwrap_or("Brake"), console.keep.map(|_| "on")),
            mode("Warp", (console.warp > 1).then_some(&warp)),
        ]
    }

    pub(super) fn picture(&self) -> Section {
        let settings = ["v", "g", "k"].into_iter().zip(&self.console.picture);
        let lines = settings.map(|(key, name)| {
            Line::from_iter([
                self.console.legend.spell(key).fg(ACCENT),
                format!("  {name}").fg(LABEL),
            ])
        });
        [self.heading("PICTURE", LABEL)].into_iter().chain(lines).collect()
    }
}
