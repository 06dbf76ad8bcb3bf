//! Finds out what a terminal can do, and keeps up as that changes.
//!
//! The first frame is drawn by the environment alone, since nothing waits for the terminal's answers.

mod environment;
mod findings;
mod known_terminals;
mod probe;
mod tmux_clients;

use std::time::Duration;

use super::{AckSource, Glyphs, Input};
pub(crate) use environment::Environment;
pub(crate) use findings::{Capabilities, Findings};
pub(crate) use probe::Reply;
use probe::{Answers, CELL_SIZE_QUERY, Probe, Round};
pub(crate) use tmux_clients::TmuxClients;

/// A terminal that has not answered by this time is assumed to have nothing to say. A later answer still counts.
const ANSWER_TIMEOUT: Duration = Duration::from_millis(1500);
const CELL_SIZE_INTERVAL: Duration = Duration::from_secs(2);

/// All that is known of one player's terminal. Times count from its creation.
pub(crate) struct Detector {
    environment: Environment,
    /// `None` for a terminal that may not be sent queries.
    probe: Option<Probe>,
    /// What the last finished probe found. It is `None` while the first is awaited.
    answers: Option<Answers>,
    clients: Option<TmuxClients>,
    /// Whether the terminal may have changed since the probe began.
    is_stale: bool,
    /// Whether there may be findings that have not been taken.
    has_news: bool,
    /// Whether any probe has ended.
    has_answered: bool,
    /// Whether any frame has been acknowledged.
    has_acked: bool,
    cell_size_asked_at: Duration,
    queries: Vec<u8>,
}

impl Detector {
    /// A detector that goes by the environment alone.
    pub(crate) fn silent(environment: Environment) -> Self {
        Self {
            environment,
            probe: None,
            answers: Some(Answers::default()),
            clients: None,
            is_stale: false,
            has_news: true,
            has_answered: false,
            has_acked: false,
            cell_size_asked_at: Duration::ZERO,
            queries: Vec::new(),
        }
    }

    /// A detector that also asks the terminal, unless its output is being recorded.
    pub(crate) fn asking(environment: Environment) -> Self {
        let mut detector = Self::silent(environment);
        if !detector.environment.is_recorded() && !detector.environment.is_dumb() {
            detector.answers = None;
            detector.start_probe();
        }
        detector
    }

    pub(crate) fn environment(&self) -> &Environment {
        &self.environment
    }

    pub(crate) fn asks(&self) -> bool {
        self.probe.is_some()
    }

    /// What would answer the status queries that pace the output.
    pub(crate) fn ack_source(&self) -> AckSource {
        match self.findings().terminal.value.is_multiplexer {
            _ if !self.asks() => AckSource::None,
            true => AckSource::Relay,
            false => AckSource::Terminal,
        }
    }

    /// The best that is known now.
    pub(crate) fn findings(&self) -> Findings {
        Findings::new(&self.environment, self.answers.unwrap_or_default(), self.clients.as_ref())
    }

    /// The findings, once the terminal has answered or has been given up on, and again whenever they may have changed.
    pub(crate) fn take_news(&mut self, now: Duration) -> Option<Findings> {
        if self.answers.is_none() && now >= ANSWER_TIMEOUT {
            self.answers = self.probe.as_ref().map(|probe| probe.answers);
        }
        (self.answers.is_some() && std::mem::take(&mut self.has_news)).then(|| self.findings())
    }

    /// The queries to send now.
    pub(crate) fn take_queries(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.queries)
    }

    /// Whether the answer to a query for the primary device attributes is on its way.
    pub(crate) fn awaits_attributes(&self) -> bool {
        // A terminal answers in order, so an ack shows that it has passed over the first queries.
        let ignores_queries = self.has_acked && !self.has_answered;
        self.queries.is_empty() && self.round() == Some(Round::First) && !ignores_queries
    }

    pub(crate) fn on_input(&mut self, input: Input) {
        self.has_acked |= input == Input::Ack;
        let (Input::Reply(reply), Some(probe)) = (input, &mut self.probe) else { return };
        probe.on_reply(reply, known_terminals::is_multiplexer, &mut self.queries);
        if probe.round == Round::Done {
            self.has_answered = true;
            self.has_news |= self.answers.replace(probe.answers) != Some(probe.answers);
            if self.is_stale {
                self.start_probe();
            }
        }
    }

    /// The window has changed, perhaps with its font, or is now in another terminal. One probe runs at a time, so a
    /// terminal that never answers is asked only once.
    pub(crate) fn ask_again(&mut self) {
        self.is_stale = true;
        if self.round() == Some(Round::Done) {
            self.start_probe();
        }
    }

    /// Other programs have had the terminal, and may have read the answers that were on their way.
    pub(crate) fn start_over(&mut self) {
        if self.asks() {
            self.start_probe();
        }
    }

    /// Asks for the size of a cell now and then. This is for a window that gives no true size in pixels, since that may change
    /// its font or its screen with no resize.
    pub(crate) fn watch_cell_size(&mut self, now: Duration) {
        let is_answered = self.answers.is_some_and(|answers| answers.cell_size.is_some());
        if is_answered && now >= self.cell_size_asked_at + CELL_SIZE_INTERVAL {
            self.cell_size_asked_at = now;
            self.queries.extend(CELL_SIZE_QUERY);
        }
    }

    pub(crate) fn set_tmux_clients(&mut self, clients: TmuxClients) {
        self.has_news |= self.clients.as_ref() != Some(&clients);
        self.clients = Some(clients);
    }

    fn round(&self) -> Option<Round> {
        self.probe.as_ref().map(|probe| probe.round)
    }

    fn start_probe(&mut self) {
        let by_environment = Findings::new(&self.environment, Answers::default(), None);
        self.queries.clear();
        self.is_stale = false;
        self.probe =
            Some(Probe::start(by_environment.look.value != Glyphs::Ascii, &mut self.queries));
    }
}

#[cfg(test)]
pub(crate) mod stand_ins;
#[cfg(test)]
mod tests;
