//! Runs the exports that the replay's menu asks for, one at a time, and tells the player how they end.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::game::{ExportFormat, Game};
use crate::host::capture::BackgroundExport;

#[derive(Default)]
pub(super) struct ClipSaver {
    running: Option<BackgroundExport>,
    /// The finished clips, which are listed once the terminal has been restored.
    saved: Vec<PathBuf>,
}

impl ClipSaver {
    pub(super) fn start(&mut self, format: ExportFormat, game: &mut Game) {
        let Some((clip, player)) = game.clip_to_export(format).filter(|_| self.running.is_none())
        else {
            return;
        };
        match BackgroundExport::start(format, clip, player) {
            Ok(export) => self.running = Some(export),
            Err(error) => self.report(Err(error), game),
        }
        self.poll(game);
    }

    pub(super) fn cancel(&self) {
        self.running.iter().for_each(BackgroundExport::cancel);
    }

    /// Shows the game the progress or the outcome.
    pub(super) fn poll(&mut self, game: &mut Game) {
        if let Some(export) = self.running.take_if(|export| export.is_finished()) {
            self.report(export.join(), game);
        }
        game.set_export_percent(self.running.as_ref().map(BackgroundExport::percent));
    }

    /// Cancels any export in progress, and lists the saved clips on standard error.
    pub(super) fn finish(mut self) {
        self.cancel();
        self.saved.extend(self.running.and_then(|export| export.join().ok()?));
        for path in &self.saved {
            let _ = writeln!(io::stderr(), "Saved {path:?}.");
        }
    }

    fn report(&mut self, outcome: anyhow::Result<Option<PathBuf>>, game: &mut Game) {
        match outcome {
            Ok(Some(path)) => {
                game.say_at_length(&format!("Saved {path:?}"));
                self.saved.push(path);
            }
            Ok(None) => game.say("Cancelled: nothing was saved"),
            Err(error) => game.warn(&format!("Not saved: {}", error.root_cause())),
        }
    }
}
