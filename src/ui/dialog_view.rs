//! What the topmost dialog shows.

use super::chat::{ChatLine, Draft, draw_chat};
use super::dialogs::{draw_invitation, draw_page, draw_share_code};
use super::help::{draw_help, draw_replay_help};
use super::{Hud, List};

#[derive(Clone)]
pub(crate) enum DialogView {
    List(Box<List>),
    Page {
        title: String,
        text: String,
        afterword: Option<String>,
    },
    Help,
    ReplayHelp,
    ShareCode(String),
    /// The commands that bring a friend to a view, and to the pilot with this name.
    Invitation {
        ssh_command: String,
        code: String,
        name: Option<String>,
    },
    /// A line that is being typed, under those that have been said. The latest of them is first.
    Chat {
        draft: Draft,
        lines: Vec<ChatLine>,
    },
}

impl DialogView {
    pub(crate) fn draw(&self, hud: &mut Hud) {
        match self {
            Self::List(list) => list.draw(hud),
            Self::Page { title, text, afterword } => {
                draw_page(hud, title, text, afterword.as_deref())
            }
            Self::Help => draw_help(hud),
            Self::ReplayHelp => draw_replay_help(hud),
            Self::ShareCode(code) => draw_share_code(hud, code),
            Self::Invitation { ssh_command, code, name } => {
                draw_invitation(hud, ssh_command, code, name.as_deref())
            }
            Self::Chat { draft, lines } => draw_chat(hud, &Vec::from_iter(lines), Some(draft)),
        }
    }
}
