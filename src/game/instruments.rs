//! Chooses which of the `ui` widgets a frame has, and gives each what it shows.

use super::company::Company;
use super::mode::Dialog;
use super::{Game, hints};
use crate::places::{RacePlace, ShareCode};
use crate::settings::HudMode;
use crate::term::Glyphs;
use crate::ui::{self, HeaderFlags, Hud, Layout, MapLayout, NameTag, Peer};
use crate::universe::Trail;

/// Who a frame is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    Player,
    /// Someone who watches a recording, and has no use for hints or notices.
    Viewer,
}

/// The text that belongs to points of the view.
pub(super) enum ViewLabels {
    Map(Box<MapLayout>),
    Scene(Vec<NameTag>),
}

impl Game {
    pub(super) fn draw_instruments(
        &mut self,
        audience: Audience,
        layout: Layout,
        glyphs: Glyphs,
        labels: &ViewLabels,
        peers: &[Peer],
    ) {
        let mut buffer = std::mem::take(&mut self.compositor.text);
        let hud = &mut Hud { layout, glyphs, bindings: &self.bindings, buffer: &mut buffer };
        let (mut readout, is_player) = (self.mode.readout(&self.sim), audience == Audience::Player);
        readout.standings = self.standings();
        if self.mode.replay.is_none()
            && self.company.as_ref().is_some_and(|company| company.formation().is_some())
        {
            readout.hide_forecasts();
        }
        // With the instruments off, a replay shows its controls only while it is paused.
        let has_controls = self.settings.hud != HudMode::Off || self.mode.is_view_stopped();
        let replay = self.mode.replay.as_ref();
        let timeline = replay.filter(|_| is_player && has_controls).map(|replay| replay.timeline());
        match labels {
            ViewLabels::Map(layout) => layout.draw_labels(hud),
            ViewLabels::Scene(tags) => ui::draw_name_tags(hud, tags),
        }
        let caption = match replay {
            Some(replay) => replay.moment.caption.as_deref(),
            None if is_player => self.messages.caption(),
            None => self.script_caption(),
        };
        if let Some(caption) = caption {
            ui::draw_caption(hud, caption, timeline.is_some());
        }
        let flags = if is_player { self.header_flags() } else { HeaderFlags::default() };
        if self.settings.hud != HudMode::Off {
            ui::draw_header(hud, &readout, flags);
            ui::draw_panels(
                hud,
                &readout,
                peers,
                self.mode.shown_map().filter(|map| !map.is_picking_site).map(|map| map.burn_field),
            );
        } else if is_player {
            ui::draw_notices_alone(
                hud,
                flags,
                self.messages.toast().filter(|_| timeline.is_none()),
            );
        }
        if let Some(timeline) = &timeline {
            timeline.draw(hud);
        }
        if is_player && (self.settings.hud != HudMode::Off || timeline.is_some()) {
            ui::draw_hint(hud, &hints::hint(self));
        }
        if is_player && replay.is_none() {
            self.draw_chat(hud);
        }
        if is_player && replay.is_none() && self.mode.watch.is_none() {
            ui::draw_brake_alarm(hud, &readout);
            // A pause clears the view, so that a wreck can be photographed.
            if !self.mode.is_view_stopped() {
                ui::draw_crash_cause(hud, self.flight());
            }
            let verdict = self
                .meeting
                .as_ref()
                .filter(|_| self.flight().race().is_some())
                .and_then(|meeting| meeting.verdict())
                .map(String::from);
            if let Some(instruction) =
                verdict.or_else(|| self.instruction()).or_else(|| self.clue())
            {
                ui::draw_instruction(hud, &instruction);
            }
        }
        self.draw_dialog(hud);
        self.compositor.text = buffer;
    }

    fn header_flags(&self) -> HeaderFlags {
        let company = self.company.as_ref().filter(|_| self.mode.replay.is_none());
        HeaderFlags {
            is_replay: self.mode.replay.is_some(),
            is_visit: self.logbook.as_ref().is_some_and(|logbook| logbook.is_visiting),
            is_recording: self.host.is_recording,
            is_watching: self.mode.watch.is_some(),
            is_in_wing: company.is_some_and(Company::is_in_wing),
            is_in_formation: company.and_then(Company::formation).is_some(),
            export_percent: self.host.export_percent,
            is_store_unwritable: self
                .logbook
                .as_ref()
                .is_some_and(|logbook| logbook.is_store_unwritable),
            is_paused: self.mode.shows_paused(),
            is_link_slow: self.is_link_slow(),
        }
    }

    fn draw_dialog(&self, hud: &mut Hud) {
        let Self { sim, mode, logbook, host, .. } = self;
        let Some(dialog) = &mode.dialog else { return };
        match dialog {
            Dialog::Help if mode.replay.is_some() => ui::draw_replay_help(hud),
            Dialog::Help => ui::draw_help(hud),
            Dialog::Menu(menu) => menu
                .list(&self.settings, logbook.as_ref())
                .draw_as_menu(menu.title(mode.is_time_stopped()), hud),
            Dialog::Actions(actions) => actions.list(self).draw_as_actions(actions.title(), hud),
            Dialog::Chat(_) => {}
            Dialog::Logbook(browser) => logbook
                .iter()
                .for_each(|logbook| browser.list(logbook, self.universe()).draw_as_logbook(hud)),
            Dialog::Keys(editor) => editor.list(&self.bindings).draw_as_menu("Keys", hud),
            Dialog::Replay(menu) => mode.replay.iter().for_each(|replay| {
                menu.list(&replay.timeline(), host, self.exports_instruments)
                    .draw_as_menu("Replay", hud)
            }),
            &Dialog::Story(step) => {
                let (steps, next) =
                    (&self.universe().trail().steps, step.map_or(0, |step| step + 1));
                let title = step
                    .map_or("A signal".into(), |_| format!("Signal {next} of {}", Trail::LENGTH));
                let clue = steps.get(next).map(|step| step.clue.as_str());
                ui::draw_story(
                    hud,
                    &title,
                    step.map_or(Trail::OPENING, |step| steps[step].story),
                    clue,
                );
            }
            Dialog::Share => {
                let flight = mode.shown(sim).flight();
                let code = match flight.race() {
                    Some(race) => {
                        RacePlace::code(flight.neighbourhood().universe().seed(), race.course.id)
                    }
                    None => ShareCode::of(flight).to_string(),
                };
                match &host.ssh_command {
                    Some(command) => {
                        ui::draw_invitation(hud, command, &code, self.name_to_join().as_deref())
                    }
                    None => ui::draw_share_code(hud, &code),
                }
            }
        }
    }
}
