//! What tmux says of the terminals that are attached to a session. It hides them from the programs in its panes.

use super::probe::{TerminalName, terminal_name};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TmuxClients {
    /// Whether RGB colours reach every one of them.
    pub(super) pass_rgb: bool,
    /// What the first of them calls itself.
    pub(super) name: Option<TerminalName>,
}

impl TmuxClients {
    /// The arguments of a `tmux` command that lists a pane's clients, and then the terminfo of every client.
    pub(crate) fn query(pane: &str) -> [&str; 8] {
        let format = "Client #{client_name} #{client_termtype}";
        ["list-clients", "-t", pane, "-F", format, ";", "show-messages", "-T"]
    }

    /// Reads what that command printed. Returns `None` if no terminal is attached.
    ///
    /// tmux sends RGB where the terminfo has `setrgbf`, to which it adds what it knows or was told of the terminal. Its list of a
    /// client's features has only those additions.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut clients =
            text.lines().filter_map(|line| line.strip_prefix("Client ")?.split_once(' '));
        let has_rgb = |device: &str| {
            let heading = format!(" for {device},");
            let terminfo = text.split("Terminal ").find(|part| part.contains(&heading));
            terminfo.is_some_and(|terminfo| terminfo.contains(" setrgbf: (string)"))
        };
        let (_, name) = clients.clone().next()?;
        Some(Self {
            pass_rgb: clients.all(|(device, _)| has_rgb(device)),
            name: Some(terminal_name(name)).filter(|name| !name.is_empty()),
        })
    }
}
