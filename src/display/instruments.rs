//! The text of one frame, and the order in which the `ui` widgets lay it over the view.

use crate::cameras::Subject;
use crate::flight::Flight;
use crate::settings::{HudMode, KeyBindings, Settings};
use crate::ui::{
    self, BurnField, ChatLine, DialogView, HeaderFlags, Hint, Hud, Peer, RaceStandings, Readout,
    Timeline,
};

pub(crate) struct Instruments<'a> {
    pub(crate) bindings: &'a KeyBindings,
    pub(crate) standings: RaceStandings,
    /// A ship in formation is carried, so nothing can be foretold from its own motion.
    pub(crate) has_forecasts: bool,
    /// The part of the planned burn that the arrows change.
    pub(crate) burn_field: Option<BurnField>,
    pub(crate) caption: Option<&'a str>,
    pub(crate) subject: Option<&'a Subject>,
    /// Whether the pilot is at the map, or in a lesson.
    pub(crate) is_studying: bool,
    /// How much of the nearest world has been surveyed.
    pub(crate) survey: Option<String>,
    /// From 0 to 1, how far all but the caption and any dialog have faded away.
    pub(crate) fade: f32,
    /// `None` in a recording.
    pub(crate) for_player: Option<PlayerText<'a>>,
}

/// The text that is of use only to someone at the keys.
pub(crate) struct PlayerText<'a> {
    pub(crate) flags: HeaderFlags,
    pub(crate) hint: Hint,
    /// The one message that shows even with the instruments off.
    pub(crate) notice: Option<&'a str>,
    pub(crate) timeline: Option<Timeline>,
    /// The latest is first.
    pub(crate) chat: Vec<&'a ChatLine>,
    pub(crate) has_brake_alarm: bool,
    pub(crate) has_crash_cause: bool,
    /// An instruction across the top of the view.
    pub(crate) banner: Option<String>,
    pub(crate) dialog: Option<DialogView>,
}

impl<'a> Instruments<'a> {
    pub(super) fn draw(
        self,
        hud: &mut Hud,
        settings: &Settings,
        mut readout: Readout<'a>,
        flight: &Flight,
        peers: &[Peer],
    ) {
        let mode = settings.hud;
        (readout.standings, readout.survey) = (self.standings, self.survey);
        readout.subject =
            self.subject.map(|subject| (subject.name.as_str(), subject.kind.as_str()));
        (readout.has_all_readings, readout.is_studying) = (settings.all_readings, self.is_studying);
        if !self.has_forecasts {
            readout.hide_forecasts();
        }
        let player = self.for_player.as_ref();
        if let Some(caption) = self.caption {
            ui::draw_caption(hud, caption, player.is_some_and(|text| text.timeline.is_some()));
        }
        if mode != HudMode::Off {
            ui::draw_header(hud, &readout, player.map(|text| text.flags).unwrap_or_default());
            ui::draw_panels(hud, &readout, peers, self.burn_field);
        }
        if let Some(text) = player {
            text.draw(hud, mode, &readout, flight);
        }
        hud.fade_around_view(self.fade);
        if let Some(dialog) = player.and_then(|text| text.dialog.as_ref()) {
            dialog.draw(hud);
        }
    }
}

impl PlayerText<'_> {
    fn draw(&self, hud: &mut Hud, mode: HudMode, readout: &Readout, flight: &Flight) {
        let has_hint_line = mode != HudMode::Off || self.timeline.is_some();
        if mode == HudMode::Off {
            ui::draw_notices_alone(hud, self.flags, self.notice.filter(|_| !has_hint_line));
        }
        if let Some(timeline) = &self.timeline {
            timeline.draw(hud);
        }
        if has_hint_line {
            ui::draw_hint(hud, &self.hint);
        }
        ui::draw_chat(hud, &self.chat, None);
        if self.has_brake_alarm {
            ui::draw_brake_alarm(hud, readout);
        }
        if self.has_crash_cause {
            ui::draw_crash_cause(hud, flight);
        }
        if let Some(banner) = &self.banner {
            ui::draw_instruction(hud, banner);
        }
    }
}
