//! A game that is flown by a script, until that ends or the player takes over.

use super::script::{Cue, Performer, Script, ScriptError};
use super::{Game, Output, Place, Settings, Window};
use crate::flight::TICKS_PER_SECOND;

/// The script that `paledot tour` flies.
pub(crate) const TOUR: &str = include_str!("../../docs/scripts/tour.txt");

/// Ticks of real time for which a caption stands, and for each of its characters.
const CAPTION_TIME: (u32, u32) = (3 * TICKS_PER_SECOND, TICKS_PER_SECOND / 16);

impl Game {
    /// A game at this seed and place, unless the script says otherwise.
    pub(crate) fn performing(
        script: Script,
        (seed, place): (u64, Place),
        settings: Settings,
        window: Window,
    ) -> Result<Self, ScriptError> {
        let (performer, flight) = Performer::begin(script, seed, place)?;
        Ok(Self { performer: Some(performer), ..Self::new(flight, settings, window) })
    }

    pub(crate) fn is_performing(&self) -> bool {
        self.performer.is_some()
    }

    /// One tick of real time.
    pub(super) fn perform(&mut self, mut performer: Performer) {
        let mut ticks = performer.warp(&self.flight, &mut self.helm);
        while ticks > 0 {
            match performer.step(&mut self.flight, &mut self.helm) {
                Ok(Cue::Tick) => ticks -= 1,
                Ok(Cue::Restart) => {
                    self.display.forget();
                    (self.rehearsal, self.explorer) = Default::default();
                    self.explorer.look(&self.flight);
                }
                Ok(Cue::Chase(is_on)) => self.display.set_chase(is_on),
                Ok(Cue::Report(report)) => self.outputs.push(Output::Report(report)),
                Ok(Cue::Caption(text)) => {
                    self.caption.post_for(
                        &text,
                        CAPTION_TIME.0 + CAPTION_TIME.1 * text.chars().count() as u32,
                    );
                    self.outputs.extend((!text.is_empty()).then_some(Output::Caption(text)));
                }
                Ok(Cue::End) => return,
                Err(error) => {
                    self.news.post(format!("The script stopped at {error}"));
                    return self.outputs.push(Output::Failure(error));
                }
            }
        }
        self.performer = Some(performer);
    }

    /// Ends the script, if there is one. Whatever it had set stays set.
    pub(super) fn interrupt(&mut self) {
        if self.performer.take().is_some() {
            self.helm.warp = 1;
            self.caption.post("");
        }
    }
}
