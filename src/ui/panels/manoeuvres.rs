//! The sections for a planned burn and for docking.

use ratatui::style::{Color, Stylize};
use ratatui::text::Line;

use super::{Panel, Section};
use crate::flight::{Approach, BurnParts, Status};
use crate::text::units;
use crate::ui::theme::{ACCENT, LABEL, PEER, PLAN, TARGET, TEXT};

/// The parts of a planned burn that can be adjusted, from the top of its panel down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum BurnField {
    Time,
    Prograde,
    Normal,
    Radial,
}

impl Panel<'_> {
    pub(super) fn burn(&self) -> Section {
        let flight = self.readout.flight;
        let Some(burn) = flight.burn() else { return Vec::new() };
        let (wait, BurnParts { prograde, normal, radial }) =
            (burn.start() - flight.time(), burn.parts());
        let countdown = if wait > 0.0 { units::duration(wait.ceil()) } else { "now".into() };
        let field = |field: BurnField, label: &'static str, figure: String| match self.edited
            == Some(field)
        {
            true => Line::from_iter(
                [">".fg(ACCENT)]
                    .into_iter()
                    .chain(self.narrower().colored_row(label, &figure, ACCENT)),
            ),
            false => self.row(label, figure),
        };

        vec![
            self.heading("BURN", PLAN),
            field(BurnField::Time, "Start", countdown),
            field(BurnField::Prograde, "Prograde", in_tenths(prograde)),
            field(BurnField::Normal, "Normal", in_tenths(normal)),
            field(BurnField::Radial, "Radial", in_tenths(radial)),
            self.colored_row("To go", &format!("{:.1} m/s", burn.remaining().length()), PLAN),
        ]
    }

    /// Each figure is green while it is good enough for the ship's distance.
    pub(super) fn docking(&self, approach: &Approach, diagram_rows: Option<u16>) -> Section {
        if matches!(self.readout.flight.status(), Status::Docked(_)) {
            return Vec::new();
        }
        let color = |is_good: bool| -> Color { if is_good { PEER } else { TARGET } };
        let figures = vec![
            self.colored_row("To port", &units::distance(approach.offset.length()), TEXT),
            self.colored_row(
                "Closing",
                &format!("{} m/s", in_tenths(approach.closing)),
                color(approach.is_slow_enough()),
            ),
            self.colored_row(
                "Offset",
                &format!("{:.1} m", approach.off_axis()),
                color(approach.is_centred()),
            ),
            self.colored_row(
                "Angle",
                &format!("{:.0} deg", approach.misalignment.to_degrees()),
                color(approach.is_aligned()),
            ),
        ];
        let diagram = diagram_rows
            .map(|rows| self.diagram(rows).port(approach, color(approach.is_centred())));
        [vec![self.heading("DOCKING", LABEL)], diagram.unwrap_or_default(), figures].concat()
    }

    /// The panel with one column less.
    fn narrower(&self) -> Self {
        Self { width: self.width - 1, ..*self }
    }
}

/// Adding zero keeps a small negative number from showing as `-0.0`.
fn in_tenths(number: f64) -> String {
    format!("{:.1}", (number * 10.0).round() / 10.0 + 0.0)
}
