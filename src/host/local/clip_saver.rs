//! Runs the exports that the replay's menu asks for, one at a time, and tells the player how they end.

use std::io::{self, Write};

use crate::game::{ExportFormat, Game};
use crate::host::capture::BackgroundExport;

#[derive(Default)]
pub(super) struct ClipSaver {
    running: Option<BackgroundExport>,
    /// The finished clips, which are listed once the terminal has been restored.
    saved: Vec<String>,
}

impl ClipSaver {
    pub(super) fn start(&mut self, format: ExportFormat, game: &mut Game) {
        let new_player = || game.clip_to_export(format).filter(|_| self.running.is_none());
        let Some(((clip, rehearsal), (_, player))) = new_player().zip(new_player()) else { return };
        match BackgroundExport::start(format, clip, [rehearsal, player]) {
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
        let folder = std::env::current_dir().unwrap_or(".".into());
        for news in &self.saved {
            let _ = writeln!(io::stderr(), "{news}, in {folder:?}.");
        }
    }

    fn report(&mut self, outcome: anyhow::Result<Option<String>>, game: &mut Game) {
        match outcome {
            Ok(Some(news)) => {
                game.say_at_length(&news);
                self.saved.push(news);
            }
            Ok(None) => game.say("Cancelled: nothing was saved"),
            Err(error) => game.warn(&format!("Not saved: {}", error.root_cause())),
        }
    }
}
