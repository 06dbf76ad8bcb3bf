//! Routes each key and mouse event to the open dialog, the map or the ship.

use glam::{DVec3, UVec2, Vec2};

use super::action_list::ActionList;
use super::held_keys::{Axis, Sign};
use super::key_editor::KeyEditor;
use super::logbook_browser::{BrowserExit, LogbookBrowser};
use super::menu::{self, Menu, MenuChoice};
use super::mode::Dialog;
use super::{Game, GameOutput, HostRequest};
use crate::flight::{AttitudeHold, Target, Task};
use crate::logbook::{Entry, EntryKind, Logbook, Skill};
use crate::places::RacePlace;
use crate::settings::{Action, HudMode, Setting};
use crate::sim::{CommandOutcome, Direction, SimCommand, VelocityHold};
use crate::term::{Glyphs, Input, Key, KeyEventType, MouseAction};
use crate::ui::Map;

impl Game {
    pub(crate) fn input(&mut self, input: Input) -> Option<HostRequest> {
        if matches!(input, Input::Key(..) | Input::Text(_) | Input::Mouse(..)) {
            self.clock.note_activity();
        }
        match (input, &mut self.mode.dialog) {
            (Input::Key(key, event_type), _) => return self.on_key(key, event_type),
            (Input::Text(glyph), Some(Dialog::Logbook(browser))) => browser.on_text(glyph),
            (Input::Text(glyph), Some(Dialog::Chat(draft))) => draft.on_text(glyph),
            (Input::Mouse(mouse_action, cell), Some(Dialog::Actions(_))) => {
                self.on_action_list_mouse(mouse_action, cell)
            }
            (Input::Mouse(mouse_action, cell), None) if self.mode.watch.is_none() => {
                self.on_mouse(mouse_action, cell)
            }
            (Input::FocusLost, _) => self.manual_input.release_all(),
            (Input::Text(_) | Input::Mouse(..) | Input::Reply(_) | Input::Ack, _) => {}
        }
        None
    }

    /// Whether the host should report mouse events. Under most dialogs the mouse is left free to select text.
    pub(crate) fn wants_mouse(&self) -> bool {
        (self.settings.mouse || self.mode.map.is_some() || self.mode.replay.is_some())
            && self.mode.dialog.is_none()
            || matches!(self.mode.dialog, Some(Dialog::Actions(_)))
    }

    pub(super) fn on_key(&mut self, key: Key, event_type: KeyEventType) -> Option<HostRequest> {
        if event_type != KeyEventType::Press {
            self.manual_input.note_release_reported(key);
        }
        let (action, is_down) = (self.bindings.action(key), event_type != KeyEventType::Release);
        // A held Enter must not go on to choose the first row of the list that it opened.
        let is_held_enter = key == Key::Enter && event_type == KeyEventType::Repeat;
        let list_key = menu::list_key(key, action).filter(|_| is_down && !is_held_enter);
        match (action, &self.mode.dialog) {
            (Some(Action::Quit), _) if is_down => return self.request_quit(),
            (Some(Action::Suspend), _) if is_down => return Some(HostRequest::Suspend),
            (_, None) if self.mode.replay.is_some() => {
                return self.on_replay_key(key, action, event_type);
            }
            (_, Some(_)) if self.mode.replay.is_some() => {
                return self.on_replay_dialog_key(
                    list_key,
                    action.filter(|_| event_type == KeyEventType::Press),
                );
            }
            (_, Some(Dialog::Chat(_))) => {
                if event_type == KeyEventType::Press || is_down && key == Key::Backspace {
                    self.on_chat_key(key);
                }
            }
            (Some(action), None | Some(Dialog::Help | Dialog::Share))
                if self.mode.watch.is_some() =>
            {
                self.on_watch_key(key, action, event_type)
            }
            // A key that was being held for flying must not close a story unread.
            (Some(Action::Confirm | Action::Menu), Some(Dialog::Story(_)))
                if event_type == KeyEventType::Press =>
            {
                self.close_story()
            }
            (_, Some(Dialog::Story(_))) => {}
            (_, Some(Dialog::Actions(_))) => {
                // A held Enter must not go on to choose the first action.
                if event_type == KeyEventType::Press || is_down && key != Key::Enter {
                    self.on_action_list_key(key);
                }
            }
            (_, Some(Dialog::Logbook(_))) if is_down => self.on_logbook_key(key, action),
            (_, Some(Dialog::Menu(_))) if list_key.is_some() => return self.on_menu_key(list_key?),
            (_, Some(Dialog::Keys(editor))) if editor.is_waiting() => {
                if event_type == KeyEventType::Press {
                    self.on_key_editor_key(key);
                }
            }
            (_, Some(Dialog::Keys(_))) if action != Some(Action::Menu) => {
                self.on_key_editor_key(list_key?)
            }
            (None, _) => return None,
            (Some(action), _) => match (Axis::of(action), action, event_type) {
                (Some((axis, sign)), ..) => self.on_axis(Some(key), axis, sign, event_type),
                (_, _, KeyEventType::Release) => return None,
                (_, Action::Record, KeyEventType::Press) => return Some(HostRequest::Record),
                (_, Action::Photo, KeyEventType::Press) => return Some(HostRequest::Photo),
                (_, _, KeyEventType::Press) | (_, Action::ZoomIn | Action::ZoomOut, _) => {
                    self.perform(action)
                }
                (_, _, KeyEventType::Repeat) => {}
            },
        }
        self.last_action = action.filter(|_| !matches!(self.mode.dialog, Some(Dialog::Story(_))));
        None
    }

    /// While a clip is being saved, the first request only warns.
    pub(super) fn request_quit(&mut self) -> Option<HostRequest> {
        if self.host.export_percent.is_none() || self.host.has_warned_of_export {
            return Some(HostRequest::Quit);
        }
        (self.host.has_warned_of_export, self.mode.dialog) = (true, None);
        self.advise("A clip is still being saved: quit again to cancel it");
        None
    }

    /// Performs an action that takes one press.
    pub(super) fn perform(&mut self, action: Action) {
        let to_follow = [Action::Go, Action::Land]
            .contains(&action)
            .then(|| self.pilot_to_fly_to(action == Action::Land))
            .flatten();
        let is_led = self.is_led();
        let dialog = &mut self.mode.dialog;
        match action {
            Action::Help => self.toggle_dialog(Dialog::Help),
            Action::Logbook => self.toggle_logbook(),
            Action::Share => self.toggle_dialog(Dialog::Share),
            Action::Menu if dialog.is_some() => *dialog = None,
            Action::Menu if self.mode.map.is_some() => self.mode.map = None,
            Action::Menu => self.toggle_dialog(Dialog::Menu(Menu::new(self.own_flight.is_some()))),
            Action::Mouse => self.step_setting(Setting::Mouse, true),
            Action::Resolution => self.step_setting(Setting::Resolution, true),
            Action::Glyphs => self.step_setting(Setting::Glyphs, true),
            Action::Color => self.step_setting(Setting::Color, true),
            Action::Hud => self.step_setting(Setting::Hud, true),
            Action::Mute => self.step_setting(Setting::Mute, true),
            // Only the actions above work while the menu is open.
            _ if matches!(dialog, Some(Dialog::Menu(_))) => {}
            Action::Confirm if matches!(dialog, Some(Dialog::Share)) => *dialog = None,
            Action::Confirm if self.sim.is_wrecked() && self.sim.flight().race().is_none() => {
                self.rewind()
            }
            Action::Confirm => self.toggle_dialog(Dialog::Actions(ActionList::default())),
            Action::Chat => self.open_chat(),
            Action::Go | Action::Land if to_follow.is_some() => {
                to_follow.into_iter().for_each(|pilot| self.follow(pilot))
            }
            Action::WarpUp | Action::WarpDown if is_led => {
                self.notify("The wing's leader sets the warp")
            }
            Action::Scan => {
                *dialog = None;
                self.listen(self.last_action == Some(Action::Scan));
            }
            Action::TargetAhead if self.mode.map.is_some() => {
                self.mode.map.iter_mut().for_each(|map| map.recentre(self.sim.target()))
            }
            Action::TargetAhead => {
                let is_repeat = self.last_action == Some(Action::TargetAhead);
                self.target_along(self.flight().ship.nose(), is_repeat);
            }
            Action::Pause => {
                (self.mode.is_paused, self.mode.is_waiting, *dialog) =
                    (!self.mode.is_paused, false, None);
                self.manual_input.release_all();
            }
            Action::Map => {
                *dialog = None;
                let open = || Map::fitted(self.sim.flight(), self.sim.target());
                self.mode.map = self.mode.map.is_none().then(open);
                self.manual_input.release_all();
            }
            Action::ZoomIn | Action::ZoomOut => match (&mut self.mode.map, &self.mode.replay) {
                (Some(map), None) => map.zoom(action == Action::ZoomIn),
                _ => self.shown_look().zoom(action == Action::ZoomIn),
            },
            Action::Replay if self.flight().race().is_some() => self.restart_race(),
            Action::Replay => self.open_replay(),
            Action::Brake => {
                // A key whose release was lost would otherwise stay held.
                self.manual_input.release_all();
                self.command_ship(SimCommand::ToggleVelocityHold(VelocityHold::Brake));
            }
            Action::Camera => {
                let kind = self.shown_camera().next();
                self.set_camera(kind);
                // A script's own cameras would undo the choice within seconds.
                self.is_camera_fixed |= self.mode.replay.is_none();
                self.notify(&format!("Camera: {}", kind.name()));
            }
            _ => {
                if let Some(command) = self.ship_command(action) {
                    self.command_ship(command);
                }
            }
        }
    }

    /// Sends a key's command to the ship. This closes any dialog, and takes the ship from any script.
    pub(super) fn command_ship(&mut self, command: SimCommand) {
        self.mode.dialog = None;
        self.mode.end_wait();
        if !matches!(command, SimCommand::StepWarp(_) | SimCommand::Mark) {
            self.take_ship();
        }
        if self.sim.is_wrecked() && !matches!(command, SimCommand::Respawn) {
            return;
        }
        let is_proposed = matches!(command, SimCommand::Plan(_));
        if matches!(
            command,
            SimCommand::ToggleAutopilot(Task::Land) | SimCommand::EngageAutopilot(Task::Land)
        ) {
            self.target_beacon_in_sight();
        }
        let outcome = self.apply(command);
        match outcome {
            CommandOutcome::AutopilotEngaged(task) => {
                (self.mode.map, self.mode.is_paused) = (None, false);
                self.manual_input.release_all();
                if task == Task::Burn {
                    self.apply(SimCommand::WarpToBurn);
                }
            }
            CommandOutcome::Planned
                if self
                    .flight()
                    .burn()
                    .is_some_and(|burn| burn.start() <= self.flight().time())
                    && is_proposed =>
            {
                self.mode.map = None;
                self.apply(SimCommand::SetAttitudeHold(Some(AttitudeHold::Burn)));
            }
            CommandOutcome::Planned if self.mode.map.is_none() => {
                self.mode.map = Some(Map::fitted(self.sim.flight(), self.sim.target()));
            }
            _ => {}
        }
        self.messages.show_outcome(&outcome, &self.bindings);
    }

    /// Applies a player's command, and records in the logbook what it achieved.
    pub(super) fn apply(&mut self, command: SimCommand) -> CommandOutcome {
        let outcome = self.sim.apply(command);
        if matches!(outcome, CommandOutcome::Respawned) {
            self.on_ship_jumped();
        }
        let Some(logbook) = &mut self.logbook else { return outcome };
        let flight = self.sim.flight();
        match outcome {
            CommandOutcome::Marked => logbook.bookmark(flight),
            CommandOutcome::Respawned => logbook.cancel_feat_attempts(),
            CommandOutcome::Targeted => logbook.learn(Skill::Target),

            CommandOutcome::AutopilotEngaged(task) => {
                if self.sim.target().is_some_and(|target| !target.is_reached(flight)) {
                    logbook.learn(Skill::Travel);
                }
                if task == Task::Land {
                    logbook.learn(Skill::Land);
                }
            }
            _ => {}
        }
        outcome
    }

    /// Handles a key that can be held. With no `key`, the input is the mouse's wheel.
    fn on_axis(&mut self, key: Option<Key>, axis: Axis, sign: Sign, event_type: KeyEventType) {
        if event_type == KeyEventType::Press {
            self.mode
                .dialog
                .take_if(|dialog| !matches!(dialog, Dialog::Menu(_) | Dialog::Logbook(_)));
        }
        if self.mode.dialog.is_some() {
            return;
        }
        if let (Some(_), Some(direction)) = (&self.mode.map, direction_on_map(axis, sign)) {
            if event_type != KeyEventType::Release {
                self.on_map_direction(direction);
            }
            return;
        }
        if self.has_just_rewound() {
            return;
        }
        if event_type != KeyEventType::Release {
            self.mode.end_wait();
        }
        if self.mode.is_paused {
            if axis.is_turn() {
                self.manual_input.on_key(key, axis, sign, event_type, self.sim.helm().throttle);
            }
            return;
        }
        if event_type == KeyEventType::Press {
            self.take_ship();
            if axis.is_turn() {
                self.camera.on_steering();
            }
        }
        match (axis, &mut self.logbook) {
            (Axis::Pitch | Axis::Yaw, Some(logbook)) => logbook.learn(Skill::Turn),
            (Axis::Throttle, Some(logbook)) => logbook.learn(Skill::Thrust),
            _ => {}
        }
        let sign = if axis == Axis::Pitch && self.settings.invert_pitch { -sign } else { sign };
        self.manual_input.on_key(key, axis, sign, event_type, self.sim.helm().throttle);
    }

    fn on_mouse(&mut self, mouse_action: MouseAction, cell: UVec2) {
        self.last_action = None;
        if self.mode.replay.is_some() {
            return self.on_replay_mouse(mouse_action, cell);
        }
        let point = self.viewport().and_then(|viewport| viewport.point_at(cell));
        match (mouse_action, &mut self.mode.map) {
            (MouseAction::Move, Some(_)) => {}
            (MouseAction::Move, None) => {
                if self.manual_input.move_pointer(point.filter(|_| self.settings.mouse)) {
                    self.take_over_by_mouse();
                }
            }
            (MouseAction::Click, None)
                if self.settings.mouse && self.sim.helm().autopilot().is_some() =>
            {
                self.take_over_by_mouse()
            }
            (MouseAction::Click, Some(_)) => {
                point.into_iter().for_each(|point| self.on_map_click(point))
            }
            (MouseAction::Click, None) if self.mode.is_waiting => self.mode.end_wait(),
            (MouseAction::Click, None) => {
                if let Some((viewport, point)) = self.viewport().zip(point) {
                    let direction = viewport.direction_of(point, &self.viewpoint());
                    self.target_along(direction, false);
                }
            }
            (MouseAction::WheelUp | MouseAction::WheelDown, Some(map)) => {
                map.zoom(mouse_action == MouseAction::WheelUp)
            }
            (MouseAction::WheelUp | MouseAction::WheelDown, None) => {
                let sign =
                    if mouse_action == MouseAction::WheelUp { Sign::Plus } else { Sign::Minus };
                self.on_axis(None, Axis::Throttle, sign, KeyEventType::Press);
                self.on_axis(None, Axis::Throttle, sign, KeyEventType::Release);
            }
        }
    }

    fn take_over_by_mouse(&mut self) {
        let is_following =
            self.company.as_ref().is_some_and(|company| company.followed().is_some());
        if (self.sim.helm().autopilot().is_some() || is_following) && !self.mode.is_paused {
            self.command_ship(SimCommand::TakeOver);
        }
    }

    fn on_key_editor_key(&mut self, key: Key) {
        let Some(Dialog::Keys(editor)) = &mut self.mode.dialog else { return };
        let before = self.bindings.clone();
        editor.on_key(key, &mut self.bindings);
        if self.bindings != before {
            self.outputs.push(GameOutput::KeysChanged);
        }
    }

    fn on_menu_key(&mut self, key: Key) -> Option<HostRequest> {
        let Some(Dialog::Menu(menu)) = &mut self.mode.dialog else { return None };
        match menu.on_key(key, self.logbook.as_ref())? {
            MenuChoice::Close => self.mode.dialog = None,
            MenuChoice::AdoptVisitedFlight => {
                self.sim.apply(SimCommand::LeaveRace);
                self.logbook.iter_mut().for_each(Logbook::adopt_visited_flight);
                (self.mode.dialog, self.own_flight) = (None, None);
                self.notify("This is your flight now");
            }
            MenuChoice::ReturnToOwnFlight => self.return_to_own_flight(),
            MenuChoice::StepSetting { setting, is_forward } => {
                self.step_setting(setting, is_forward)
            }
            MenuChoice::OpenLogbook => self.toggle_logbook(),
            MenuChoice::OpenHelp => self.toggle_dialog(Dialog::Help),
            MenuChoice::OpenKeyEditor => self.toggle_dialog(Dialog::Keys(KeyEditor::default())),
            MenuChoice::OpenReplay => self.open_replay(),
            MenuChoice::Quit => return self.request_quit(),
        }
        None
    }

    fn on_logbook_key(&mut self, key: Key, action: Option<Action>) {
        let (Some(Dialog::Logbook(browser)), Some(logbook)) =
            (&mut self.mode.dialog, &mut self.logbook)
        else {
            return;
        };
        match action {
            Some(action @ (Action::Logbook | Action::Help)) if !browser.is_typing() => {
                self.perform(action)
            }
            _ => {
                let key =
                    menu::list_key(key, action).filter(|_| !browser.claims(key)).unwrap_or(key);
                let Some(exit) = browser.on_key(key, logbook) else { return };
                self.mode.dialog = None;
                match exit {
                    BrowserExit::Close => {}
                    BrowserExit::Target(entry) => self.target_entry(&entry),
                    BrowserExit::Race(id) => {
                        self.start_race(RacePlace::Course { seed: self.universe().seed(), id })
                    }
                }
            }
        }
    }

    /// Targets the body that an entry says was reached, or else the spot where the entry was made.
    fn target_entry(&mut self, entry: &Entry) {
        let universe = self.universe();
        let target = match entry.body.filter(|_| entry.kind == EntryKind::Reached) {
            Some(body) => Target::body(universe, body),
            None => Some(Target::mark(&entry.name, &entry.spot.open(universe.clone()))),
        };
        self.set_target(target);
        self.notify(&format!("Target: {}", entry.name));
    }

    /// Another pilot comes before whatever lies behind them.
    fn target_along(&mut self, direction: DVec3, is_repeat: bool) {
        match self.pilot_along(direction).filter(|_| !is_repeat) {
            Some(pilot) => self.target_pilot(pilot),
            None => drop(self.apply(SimCommand::TargetAlong { direction, is_repeat })),
        }
    }

    pub(super) fn set_target(&mut self, target: Option<Target>) {
        if let Some(target) = target {
            self.apply(SimCommand::SetTarget(target));
        }
    }

    fn toggle_logbook(&mut self) {
        let Some(logbook) = &mut self.logbook else {
            return self.notify("A flight from the tour or a track keeps no logbook");
        };
        logbook.learn(Skill::Logbook);
        let browser = LogbookBrowser::open(logbook);
        self.toggle_dialog(Dialog::Logbook(browser));
    }

    pub(super) fn toggle_dialog(&mut self, dialog: Dialog) {
        self.mode.toggle(dialog);
        self.manual_input.release_all();
    }

    fn step_setting(&mut self, setting: Setting, is_forward: bool) {
        self.settings.step(setting, is_forward);
        if setting == Setting::Glyphs
            && self.settings.glyphs == Glyphs::Pixels
            && !self.can_show_pixels()
        {
            self.settings.step(setting, is_forward);
        }
        self.note_setting_seen(setting);
        self.manual_input.pointer = None;
        let mut message = format!("{}: {}", setting.label(), self.settings.display_value(setting));
        if setting == Setting::Hud && self.settings.hud == HudMode::Off {
            message += &format!(". {} brings them back", self.bindings.label(&[Action::Hud]));
        }
        self.notify(&message);
        self.outputs.push(GameOutput::SettingChanged(setting));
    }

    /// The command that an action sends to the ship, if it is one of the ship's actions.
    fn ship_command(&self, action: Action) -> Option<SimCommand> {
        let has_burn = self.flight().burn().is_some();
        Some(match action {
            Action::ThrottleOff => SimCommand::Stop(None),
            Action::Cruise => SimCommand::ToggleCruise,
            Action::Hover => SimCommand::ToggleVelocityHold(VelocityHold::Hover),
            Action::Match => SimCommand::ToggleVelocityHold(VelocityHold::Match),
            Action::Assist => SimCommand::SetAssist(self.flight().assist.toggled()),
            Action::FacePrograde => SimCommand::ToggleAttitudeHold(AttitudeHold::Prograde),
            Action::FaceRetrograde => SimCommand::ToggleAttitudeHold(AttitudeHold::Retrograde),
            Action::FaceTarget if has_burn => SimCommand::ToggleAttitudeHold(AttitudeHold::Burn),
            Action::FaceTarget => SimCommand::ToggleAttitudeHold(AttitudeHold::Target),
            Action::FaceLevel => SimCommand::ToggleAttitudeHold(AttitudeHold::Level),
            Action::NextTarget => SimCommand::CycleTarget(Direction::Next),
            Action::PreviousTarget => SimCommand::CycleTarget(Direction::Previous),
            Action::Go if has_burn => SimCommand::ToggleAutopilot(Task::Burn),
            Action::Go => SimCommand::ToggleAutopilot(Task::Go),
            Action::Orbit => SimCommand::ToggleAutopilot(Task::Orbit),
            Action::Land if self.has_port_to_dock_at() => SimCommand::ToggleAutopilot(Task::Dock),
            Action::Land => SimCommand::ToggleAutopilot(Task::Land),
            Action::Skim => SimCommand::ToggleAutopilot(Task::ENDLESS_SKIM),
            Action::Reef => SimCommand::ToggleAutopilot(Task::Reef),
            Action::Asteroid => SimCommand::ToggleAutopilot(Task::Asteroid),
            Action::Mark => SimCommand::Mark,
            Action::ReturnToMark => SimCommand::ReturnToMark,
            Action::WarpUp => SimCommand::StepWarp(Direction::Next),
            Action::WarpDown => SimCommand::StepWarp(Direction::Previous),
            _ => return None,
        })
    }

    /// Takes the ship from any script, or from following a pilot. The helm stays as a script left it, except for the warp.
    fn take_ship(&mut self) {
        self.stop_following();
        if self.script.take().is_some() {
            self.sim.apply(SimCommand::SetWarp(1));
            self.messages.set_caption("");
        }
    }
}

/// While the map is open, the steering keys point across it. Y is downward.
fn direction_on_map(axis: Axis, sign: Sign) -> Option<Vec2> {
    match (axis, sign) {
        (Axis::Pitch, Sign::Plus) => Some(Vec2::NEG_Y),
        (Axis::Pitch, Sign::Minus) => Some(Vec2::Y),
        (Axis::Yaw, Sign::Plus) => Some(Vec2::NEG_X),
        (Axis::Yaw, Sign::Minus) => Some(Vec2::X),
        _ => None,
    }
}
