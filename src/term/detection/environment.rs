//! The environment variables of whoever sits at the terminal: this process's in local play, and the client's on a server.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Environment(BTreeMap<String, String>);

impl Environment {
    /// An empty variable counts as unset.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Whether the player is at another machine, and would not hear this one's speaker.
    pub(crate) fn is_remote(&self) -> bool {
        self.has_any(&["SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"])
    }

    /// Whether the output is being recorded, so that a viewer's terminal would obey any mode or query in it.
    pub(crate) fn is_recorded(&self) -> bool {
        self.has_any(&["ASCIINEMA_REC", "ASCIINEMA_SESSION"])
    }

    /// Whether the terminal is said to obey no escape sequence at all.
    pub(crate) fn is_dumb(&self) -> bool {
        self.get("TERM") == Some("dumb")
    }

    /// The tmux pane that the game runs in, if that tmux is on this machine.
    pub(crate) fn tmux_pane(&self) -> Option<&str> {
        self.get("TMUX").and(self.get("TMUX_PANE"))
    }

    /// What claims that the terminal has truecolour, if anything does.
    pub(super) fn truecolor_claim(&self) -> Option<&'static str> {
        let has = |name, words: [&str; 2]| {
            let value = self.get(name)?.to_lowercase();
            words.iter().any(|word| value.contains(word)).then_some(name)
        };
        has("COLORTERM", ["truecolor", "24bit"]).or(has("TERM", ["truecolor", "direct"]))
    }

    /// Windows has no such variables, and takes any character.
    pub(super) fn has_utf8_locale(&self) -> bool {
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(|name| self.get(name));
        locale
            .map_or(cfg!(windows), |locale| locale.to_lowercase().replace('-', "").contains("utf8"))
    }

    fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.get(name).is_some())
    }
}

/// Of two values for one name, the later is kept.
impl<Name: Into<String>, Value: Into<String>> FromIterator<(Name, Value)> for Environment {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(variables: I) -> Self {
        Self(variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}
