//! The pause menu and its picture page: their items, and how keys move through them.

use strum::VariantArray;

use crate::logbook::Logbook;
use crate::settings::{Action, HudMode, Resolution, Setting, Settings};
use crate::term::{ColorDepth, Glyphs, Key};
use crate::ui::{List, Row};

pub(super) struct Menu {
    can_return_to_own_flight: bool,
    selected: usize,
    is_on_picture_page: bool,
}

/// What a key in the menu asks the game to do.
pub(super) enum MenuChoice {
    Close,
    /// Makes a visit the pilot's own saved flight.
    AdoptVisitedFlight,
    ReturnToOwnFlight,
    StepSetting {
        setting: Setting,
        is_forward: bool,
    },
    OpenReplay,
    OpenLogbook,
    OpenHelp,
    OpenKeyEditor,
    Quit,
}

#[derive(Clone, Copy, PartialEq)]
enum MenuItem {
    FlyOn,
    AdoptVisitedFlight,
    ReturnToOwnFlight,
    Picture,
    Back,
    Setting(Setting),
    Replay,
    Logbook,
    Keys,
    ChangeKeys,
    Quit,
}

impl Menu {
    pub(super) fn new(can_return_to_own_flight: bool) -> Self {
        Self { can_return_to_own_flight, selected: 0, is_on_picture_page: false }
    }

    /// `key` must come from [`list_key`].
    pub(super) fn on_key(&mut self, key: Key, logbook: Option<&Logbook>) -> Option<MenuChoice> {
        let items = self.items(logbook);
        self.selected = match (items[self.selected], key) {
            (MenuItem::Setting(setting), Key::Left | Key::Right | Key::Enter) => {
                return Some(MenuChoice::StepSetting { setting, is_forward: key != Key::Left });
            }
            (MenuItem::FlyOn, Key::Enter) => return Some(MenuChoice::Close),
            (MenuItem::AdoptVisitedFlight, Key::Enter) => {
                return Some(MenuChoice::AdoptVisitedFlight);
            }
            (MenuItem::ReturnToOwnFlight, Key::Enter) => {
                return Some(MenuChoice::ReturnToOwnFlight);
            }
            (MenuItem::Replay, Key::Enter) => return Some(MenuChoice::OpenReplay),
            (MenuItem::Logbook, Key::Enter) => return Some(MenuChoice::OpenLogbook),
            (MenuItem::Keys, Key::Enter) => return Some(MenuChoice::OpenHelp),
            (MenuItem::ChangeKeys, Key::Enter | Key::Right) => {
                return Some(MenuChoice::OpenKeyEditor);
            }
            (MenuItem::Quit, Key::Enter) => return Some(MenuChoice::Quit),
            (MenuItem::Picture, Key::Enter | Key::Right)
            | (MenuItem::Back, Key::Enter | Key::Left) => {
                self.is_on_picture_page ^= true;
                0
            }
            _ => move_selection_wrapping(self.selected, key, items.len()),
        };
        None
    }

    pub(super) fn list(&self, settings: &Settings, logbook: Option<&Logbook>) -> List {
        let row = |item: MenuItem| {
            let (label, value) = match item {
                MenuItem::FlyOn => ("Fly on", String::new()),
                MenuItem::AdoptVisitedFlight => ("Save me here", String::new()),
                MenuItem::ReturnToOwnFlight => ("Back to my flight", String::new()),
                MenuItem::Setting(setting) => (setting.label(), settings.display_value(setting)),
                MenuItem::Picture => ("Picture...", String::new()),
                MenuItem::Back => ("Back", String::new()),
                MenuItem::Replay => ("Replay", String::new()),
                MenuItem::Logbook => ("Logbook", String::new()),
                MenuItem::Keys => ("Keys", String::new()),
                MenuItem::ChangeKeys => ("Change keys...", String::new()),
                MenuItem::Quit => ("Quit", String::new()),
            };
            Row { cells: [label.into(), value, String::new()], is_dim: false }
        };
        let items = self.items(logbook);
        let detail = match items[self.selected] {
            MenuItem::Setting(setting) => describe(setting, settings),
            MenuItem::AdoptVisitedFlight => "This is a visit. Make it the flight that you resume.",
            MenuItem::Back => "The view shows each change at once.",
            _ => "",
        };
        let rows: Vec<Row> = items.into_iter().map(row).collect();
        List {
            length: rows.len(),
            rows,
            selected: self.selected,
            detail: detail.into(),
            ..List::default()
        }
    }

    pub(super) fn title(&self, is_time_stopped: bool) -> &'static str {
        match (self.is_on_picture_page, is_time_stopped) {
            (true, _) => "Picture",
            (false, true) => "Paused",
            (false, false) => "Menu",
        }
    }

    fn items(&self, logbook: Option<&Logbook>) -> Vec<MenuItem> {
        let settings = Setting::VARIANTS
            .iter()
            .filter(|setting| setting.is_of_picture() == self.is_on_picture_page);
        let settings = settings.copied().map(MenuItem::Setting);
        if self.is_on_picture_page {
            return settings.chain([MenuItem::Back]).collect();
        }
        let mut items = vec![MenuItem::FlyOn];
        items.extend(
            logbook.filter(|logbook| logbook.is_visiting).map(|_| MenuItem::AdoptVisitedFlight),
        );
        items.extend(self.can_return_to_own_flight.then_some(MenuItem::ReturnToOwnFlight));
        items.push(MenuItem::Picture);
        items.extend(settings);
        items.push(MenuItem::Replay);
        items.extend(logbook.map(|_| MenuItem::Logbook));
        items.extend([MenuItem::Keys, MenuItem::ChangeKeys, MenuItem::Quit]);
        items
    }
}

/// Says what the present value of a setting does, unless its label says enough.
fn describe(setting: Setting, settings: &Settings) -> &'static str {
    match setting {
        Setting::Glyphs => match settings.glyphs {
            Glyphs::Braille => "Dots over colour: the classic look.",
            Glyphs::Pixels => "Real pixels: the sharpest. Recordings and slow links use blocks.",
            Glyphs::Blocks => "Sharper than braille, and sharpest at native resolution.",
            Glyphs::Dots => "Dots alone, on black.",
            Glyphs::Ascii => "Plain characters, for any terminal and font.",
        },
        Setting::Resolution => match settings.resolution {
            Resolution::Auto => {
                "64x64 in a window of under 30 rows. Native in a larger one, and with pixels."
            }
            Resolution::Classic => "A square of 64x64 pixels, in any window.",
            Resolution::Native => "A wide view, with all the detail that the window can show.",
        },
        Setting::Color => match settings.colors {
            ColorDepth::True => "Smooth colour. If it looks garbled, choose 256.",
            ColorDepth::Extended => "Works nearly everywhere, and suits a slow link.",
            ColorDepth::Basic => "For the Linux console and old terminals.",
            ColorDepth::None => "The terminal's own two colours.",
        },
        Setting::Hud => match settings.hud {
            HudMode::Full => "Panels beside the view.",
            HudMode::Minimal => "One line above the view, and one below it.",
            HudMode::Off => "The view fills the window, with no markers.",
        },
        Setting::CellShape => "A cell's height over its width. Change it if worlds are not round.",
        Setting::KeyReleases => {
            "Exact held keys. If an SSH link drops, reset the terminal from its menu."
        }
        Setting::InvertPitch
        | Setting::Mouse
        | Setting::Volume
        | Setting::Mute
        | Setting::ReducedMotion => "",
    }
}

/// What a key means in a list, if anything. The cursor keys operate a list whatever they are bound to.
/// A keyboard that has none uses Tab, or the keys that it steers with.
pub(super) fn list_key(key: Key, action: Option<Action>) -> Option<Key> {
    use Key::{BackTab, Down, End, Enter, Home, Left, PageDown, PageUp, Right, Tab, Up};
    Some(match (key, action) {
        (Up | Down | Left | Right | Enter | Home | End | PageUp | PageDown, _) => key,
        (BackTab, _) | (_, Some(Action::PitchUp)) => Up,
        (Tab, _) | (_, Some(Action::PitchDown)) => Down,
        (_, Some(Action::YawLeft)) => Left,
        (_, Some(Action::YawRight)) => Right,
        _ => return None,
    })
}

/// Like [`move_selection`], but a step past either end wraps to the other.
pub(super) fn move_selection_wrapping(line: usize, key: Key, length: usize) -> usize {
    match key {
        Key::Up if line == 0 => length - 1,
        Key::Down if line == length - 1 => 0,
        _ => move_selection(line, key, length),
    }
}

/// The line of a list that a key moves to.
pub(super) fn move_selection(line: usize, key: Key, length: usize) -> usize {
    const ROWS_PER_PAGE: usize = 14;
    let line = match key {
        Key::Up => line.saturating_sub(1),
        Key::Down => line + 1,
        Key::PageUp => line.saturating_sub(ROWS_PER_PAGE),
        Key::PageDown => line + ROWS_PER_PAGE,
        Key::Home => 0,
        Key::End => length,
        _ => line,
    };
    line.min(length.saturating_sub(1))
}
