//! Lends the context to a feature, a stage or a dialog, and then carries out the effects that it asked for.

use std::mem::discriminant;

use super::play::{Context, Effect};
use super::{Game, GameOutput, HostRequest, features};
use crate::settings::{Setting, SettingsChange};
use crate::sim::Direction;
use crate::term::Glyphs;

/// Only the player may put a dialog over what they are doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    Player,
    Game,
}

impl Game {
    /// Does something that the player did not ask for, and then its effects.
    pub(super) fn act(&mut self, action: impl FnOnce(&mut Context)) {
        self.act_for(Cause::Game, action);
    }

    /// Returns the last thing that was asked of the host.
    pub(super) fn act_for(
        &mut self,
        cause: Cause,
        action: impl FnOnce(&mut Context),
    ) -> Option<HostRequest> {
        let mode = |game: &Self| {
            (discriminant(&game.play.stage), game.is_view_stopped(), game.dialogs.depth())
        };
        let before = mode(self);
        action(&mut self.play.context(self.dialogs.cover()));
        let request = self.carry_out_effects(cause);
        // A key that was held for one purpose must not go on to serve another.
        if mode(self) != before {
            self.steering.release_all();
        }
        request
    }

    pub(super) fn carry_out_effects(&mut self, cause: Cause) -> Option<HostRequest> {
        let mut request = None;
        for effect in std::mem::take(&mut self.play.effects) {
            match effect {
                Effect::Open(dialog) if cause == Cause::Player => self.dialogs.open(dialog),
                Effect::Open(dialog) => self.dialogs.open_later(dialog, 0),
                Effect::OpenLater(dialog, ticks) => self.dialogs.open_later(dialog, ticks),
                Effect::Back => drop(self.dialogs.pop()),
                Effect::Fly(change) => {
                    self.play.replace_flight(change);
                    self.steering.release_all();
                    self.act(features::on_new_flight);
                }
                Effect::MakeHome => self.play.make_home(),
                Effect::Save => self.play.save(),
                Effect::StepSetting(setting, direction) => self.step_setting(setting, direction),
                Effect::SetLook(glyphs) => {
                    self.play.surface.settings.glyphs = glyphs;
                    self.on_setting_changed(Setting::Glyphs);
                }
                Effect::Rebind(bindings) => {
                    self.play.bindings = bindings.clone();
                    self.play.outputs.push(GameOutput::Settings(SettingsChange::Keys(bindings)));
                }
                Effect::ToggleClipInstruments => self.play.host.do_clips_have_instruments ^= true,
                Effect::ReleaseKeys => self.steering.release_all(),
                Effect::Ask(HostRequest::Quit) => request = self.quit_or_warn(),
                Effect::Ask(other) => request = Some(other),
                Effect::Output(output) => self.play.outputs.push(output),
            }
        }
        request
    }

    fn step_setting(&mut self, setting: Setting, direction: Direction) {
        let can_show_pixels = self.play.surface.can_show_pixels();
        let settings = &mut self.play.surface.settings;
        settings.step(setting, direction == Direction::Next);
        if setting == Setting::Glyphs && settings.glyphs == Glyphs::Pixels && !can_show_pixels {
            settings.step(setting, direction == Direction::Next);
        }
        self.on_setting_changed(setting);
    }

    fn on_setting_changed(&mut self, setting: Setting) {
        let change = SettingsChange::Setting(setting, self.play.surface.settings);
        self.play.outputs.push(GameOutput::Settings(change));
        self.steering.pointer = None;
        if setting == Setting::KeyReleases {
            self.steering.expect_no_releases();
        }
        self.act(|cx| features::view::on_setting_changed(setting, cx));
    }

    /// While a clip is being saved, the first request to quit only warns.
    fn quit_or_warn(&mut self) -> Option<HostRequest> {
        match &mut self.play.host.export {
            Some(export) if !export.has_warned => export.has_warned = true,
            _ => return Some(HostRequest::Quit),
        }
        self.play.notices.say_at_length("A clip is still being saved: quit again to cancel it");
        None
    }
}
