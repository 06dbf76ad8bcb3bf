//! What the store's replies change. A find is announced only when a reply says what has become of it.

use super::Play;
use crate::game::dialogs::Cover;
use crate::game::features::{news, races};
use crate::game::stages::Stage;
use crate::logbook::{Entry, StoreReply};

impl Play {
    pub(crate) fn on_store_reply(&mut self, reply: StoreReply) {
        match reply {
            StoreReply::Logged(stored) => {
                self.announce(&stored.entry, stored.finder.as_deref(), "")
            }
            StoreReply::Waiting(entry) => self.announce(&entry, None, " (not saved yet)"),
            StoreReply::Recorded(feat, score) => {
                let text = format!("Feat: {}, {}", feat.title(), feat.format_score(score));
                self.notices.announce_in_turn(&text, None);
            }
            StoreReply::GivenNames(names) => {
                self.live.sim.rename_bodies(names);
                if let Stage::Map(map) = &mut self.stage {
                    map.view.reload_focus(self.live.sim.flight());
                }
            }
            StoreReply::SpotRenamed(entry, name) => {
                if let Some(logbook) = &mut self.logbook {
                    logbook.finds.rename(&entry, &name);
                }
                self.live.sim.rename_spot(entry.spot.sector(), &entry.name, &name)
            }
            StoreReply::Refused(reason) => {
                self.notices.say(&reason);
                self.notices.list_note = Some(reason);
            }
            StoreReply::Unsaved(cause) => {
                self.set_store_warning(Some(format!("Not saving: {cause}")))
            }
            StoreReply::SavingAgain { lost_changes: 0 } => {
                self.set_store_warning(None);
                self.notices.say("Saving again: nothing was lost");
            }
            StoreReply::SavingAgain { lost_changes } => {
                self.set_store_warning(None);
                self.notices
                    .warn(&format!("Saving again. Changes that were not kept: {lost_changes}"));
            }
            StoreReply::CallSign(call_sign) => {
                let news = format!("Your call sign is now {}", call_sign.as_str());
                if self.others.as_mut().is_some_and(|others| others.set_call_sign(call_sign)) {
                    self.notices.say(&news);
                }
            }
            StoreReply::FormerHome(former_home) => {
                if let Some(logbook) = &mut self.logbook {
                    logbook.former_home = former_home;
                }
            }
            StoreReply::Superseded => self.give_up_home(),
            StoreReply::Board(board) => races::on_board(board, &mut self.live.activity),
            StoreReply::News(news) => news::on_news(*news, &mut self.context(Cover::None)),
            StoreReply::Page(_) | StoreReply::Records(_) | StoreReply::Banned => {}
        }
    }

    fn announce(&mut self, entry: &Entry, finder: Option<&str>, remark: &str) {
        let Some(logbook) = &mut self.logbook else { return };
        logbook.note_entry(entry);
        if let Some(text) = entry.announcement(finder) {
            let nearest = self.live.sim.flight().nearest().map(|world| world.body.address);
            let survey = self.live.survey.as_ref().filter(|survey| {
                entry.kind.is_find() && survey.finds.iter().any(|find| find.name == entry.name)
            });
            // The instruments give the count so far, which may have risen by the time that this is shown.
            let is_complete = survey.is_some_and(|survey| logbook.finds.has_completed(survey));
            let progress = if is_complete { ". The survey is complete" } else { "" };
            self.notices.announce_in_turn(&(text + progress + remark), entry.body.or(nearest));
        }
    }

    fn set_store_warning(&mut self, warning: Option<String>) {
        if let Some(old) = &self.host.store_warning {
            self.notices.withdraw(old);
        }
        if let Some(new) = &warning {
            self.notices.warn(new);
        }
        self.host.store_warning = warning;
    }
}
