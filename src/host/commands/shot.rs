//! `paledot shot`: prints one frame as terminal text, or writes it as a PNG.

use std::io::{self, Write};

use anyhow::Context;

use crate::game::Game;
use crate::host::capture::save_png;
use crate::host::cli::ShotArgs;
use crate::host::local;
use crate::host::storage::AppPaths;
use crate::settings::Settings;
use crate::term::Encoder;

pub(crate) fn shot(args: &ShotArgs) -> anyhow::Result<()> {
    AppPaths::check_outputs(&[("--png", args.png.as_deref())], None)?;
    let flight = args.start.at.unwrap_or_default().start(args.start.universe.seed())?;
    let found = local::findings_without_asking();
    let defaults =
        Settings { glyphs: found.look.value, colors: found.colors.value, ..Settings::STANDARD };
    let settings = args.display.headless_settings(defaults, true);
    let mut game = Game::new(flight, settings, args.display.window());
    let (cells, frame) = game.render_view().context("the --size is too small for a view")?;
    match &args.png {
        Some(path) => save_png(&frame, args.scale, path),
        None => Ok(io::stdout().write_all(&Encoder::print(cells))?),
    }
}
