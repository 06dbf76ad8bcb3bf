//! The panel sections for the target, the helm's modes, other pilots and the picture settings.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{Panel, Section};
use crate::flight::{AttitudeHold, Target};
use crate::settings::{Action, KeyBindings, Setting, Settings};
use crate::sim::VelocityHold;
use crate::text::{describe_kind, units};
use crate::ui::Peer;
use crate::ui::theme::{ACCENT, LABEL, PEER, TARGET};

impl Panel<'_> {
    pub(super) fn target(&self) -> Section {
        let Some(reading) = self.readout.target else { return Vec::new() };
        vec![
            self.heading("TARGET", LABEL),
            reading.target.name().to_owned().fg(TARGET).into(),
            self.description(reading.target).fg(LABEL).into(),
            self.row("Range", units::distance(reading.range)),
            self.row("Closing", units::speed(reading.closing)),
            self.row("Arrive", reading.seconds_to_arrive.map(units::duration)),
        ]
    }

    pub(super) fn target_in_brief(&self) -> Section {
        let mut lines = self.target().into_iter();
        [lines.next(), lines.next(), lines.nth(1)].into_iter().flatten().collect()
    }

    fn description(&self, target: &Target) -> String {
        let is_local = self
            .readout
            .nearest
            .is_some_and(|nearest| nearest.body.address.sector == target.sector());
        match (target.as_body(), target.world()) {
            (Some(body), _) if is_local => describe_kind(body),
            (Some(body), _) => format!("far {}", describe_kind(body)),
            (None, Some(world)) => format!("at {}", world.name),
            (None, None) => if target.is_in_a_belt() { "in a belt" } else { "in space" }.into(),
        }
    }

    pub(super) fn facts(&self) -> Section {
        let Some(body) = self.readout.helm.target.as_ref().and_then(Target::as_body) else {
            return Vec::new();
        };
        vec![
            self.row("Radius", units::distance(body.radius)),
            self.row("Gravity", units::gravity(body.gravity())),
            self.row("Air", if body.pressure.is_some() { "yes" } else { "none" }.to_owned()),
        ]
    }

    /// Lists as many of the nearest other pilots as fit under the target in a panel with this many `rows`.
    pub(super) fn peers(&self, peers: &[Peer], rows: u16) -> Section {
        const ROWS_ABOVE_LIST: u16 = 10;
        let (flight, mut peers) = (self.readout.flight, Vec::from_iter(peers));
        peers.sort_by_cached_key(|peer| peer.range(flight) as u64);
        let lines = peers
            .iter()
            .take(usize::from(rows.saturating_sub(ROWS_ABOVE_LIST) / 2))
            .flat_map(|peer| {
                [
                    peer.call_sign.clone().fg(PEER).into(),
                    format!(" {}", peer.describe_place(flight)).fg(LABEL).into(),
                ]
            });
        [self.heading("PILOTS", LABEL), self.row("Others", peers.len().to_string())]
            .into_iter()
            .chain(lines)
            .collect()
    }

    pub(super) fn modes(&self) -> Section {
        let (flight, helm) = (self.readout.flight, self.readout.helm);
        let mode = |label, state: Option<&str>| {
            self.colored_row(
                label,
                state.unwrap_or("off"),
                if state.is_some() { ACCENT } else { LABEL },
            )
        };
        let warp = format!("{}x", helm.warp);
        vec![
            mode("Assist", flight.assist.then_some("on")),
            mode("Cruise", flight.is_cruising().then_some("on")),
            mode("Hold", helm.attitude_hold.map(AttitudeHold::label)),
            mode(
                helm.velocity_hold.unwrap_or(VelocityHold::Brake).label(),
                helm.velocity_hold.map(|_| "on"),
            ),
            mode("Warp", (helm.warp > 1).then_some(&warp)),
        ]
    }

    pub(super) fn picture(&self, settings: &Settings, bindings: &KeyBindings) -> Section {
        let shown = [
            (Action::Resolution, Setting::Resolution),
            (Action::Glyphs, Setting::Glyphs),
            (Action::Color, Setting::Color),
        ];
        let lines = shown.map(|(action, setting)| {
            Line::from_iter([
                bindings.label(&[action]).fg(ACCENT),
                format!("  {}", settings.display_value(setting)).fg(LABEL),
            ])
        });
        [self.heading("PICTURE", LABEL)].into_iter().chain(lines).collect()
    }
}
