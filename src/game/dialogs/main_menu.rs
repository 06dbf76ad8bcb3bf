//! The menu that Esc opens, and its page for the picture.

use strum::VariantArray;

use super::{Menu, home_rows, key_editor, logbook};
use crate::game::command::Command;
use crate::game::features::{self, view};
use crate::game::play::{Context, Effect};
use crate::game::stages::replay;
use crate::settings::{HudMode, Resolution, Setting, Settings};
use crate::sim::Direction;
use crate::term::{ColorDepth, Glyphs};

pub(crate) fn open(cx: &mut Context) {
    cx.open(Menu::new("Menu", rows).titled_while_stopping_time("Paused"));
}

/// The rows that come and go are at the foot, so that the same keys always reach the others.
fn rows(cx: &Context) -> Vec<Command> {
    let mut rows = vec![Command::new("Fly on", |_| ())];
    rows.push(
        Command::new("Picture...", |cx| cx.open(Menu::new("Picture", picture_rows))).on_right(),
    );
    rows.extend(setting_rows(false, cx));
    rows.push(Command::new("Replay", replay::open));
    if cx.logbook.is_some() {
        rows.push(Command::new("Logbook", logbook::open));
    }
    rows.extend([
        Command::new("Keys", view::open_help),
        Command::new("Change keys...", key_editor::open).on_right(),
    ]);
    rows.extend(home_rows::rows(cx));
    rows.push(Command::new("Quit", features::quit));
    rows
}

fn picture_rows(cx: &Context) -> Vec<Command> {
    let go_back = |cx: &mut Context| cx.request(Effect::Back);
    let back = Command::new("Back", go_back)
        .on_left(go_back)
        .with_detail("The view shows each change at once.");
    setting_rows(true, cx).chain([back]).collect()
}

fn setting_rows<'a>(is_of_picture: bool, cx: &'a Context) -> impl Iterator<Item = Command> + 'a {
    let settings =
        Setting::VARIANTS.iter().filter(move |setting| setting.is_of_picture() == is_of_picture);
    settings.map(|&setting| {
        view::step(setting)
            .with_value(cx.settings().display_value(setting))
            .with_detail(describe(setting, cx.settings()))
            .on_right()
            .on_left(move |cx| cx.request(Effect::StepSetting(setting, Direction::Previous)))
    })
}

/// Says what the present value of a setting does, unless its label says enough.
fn describe(setting: Setting, settings: &Settings) -> &'static str {
    match setting {
        Setting::Glyphs => match settings.glyphs {
            Glyphs::Braille => "Dots over colour: the classic look.",
            Glyphs::Pixels => "Real pixels: the sharpest. Recordings and slow links use blocks.",
            Glyphs::Blocks => "Sharper than braille, in any terminal.",
            Glyphs::Dots => "Dots alone, on black.",
            Glyphs::Ascii => "Plain characters, for any terminal and font.",
        },
        Setting::Resolution => match settings.resolution {
            Resolution::Auto => {
                "64x64 in a window of under 30 rows. Native in a larger one, or in blocks or pixels."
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
        Setting::AllReadings => "Orbits and the like, even while you have no need of them.",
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
