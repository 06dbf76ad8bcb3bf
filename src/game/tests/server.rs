//! Several games around one hub, in turns of uneven length as on a busy server.

use super::*;
use crate::multiplayer::{Applicant, Hub, PilotId};

pub(super) struct Server {
    pub(super) hub: Hub,
    pub(super) players: Vec<Player>,
    now: f64,
    rng: Rng,
}

pub(super) struct Player {
    pub(super) game: Game,
    pub(super) id: PilotId,
    pub(super) advanced_to: f64,
    pub(super) next_turn: f64,
    /// The longest gap between its turns.
    pub(super) max_gap: f64,
}

impl Server {
    pub(super) fn new() -> Self {
        Self { hub: Hub::new(true), players: Vec::new(), now: 100.0, rng: Rng::from_seed(1) }
    }

    /// Adds a pilot with a key, or a guest if the name ends in `?`.
    pub(super) fn add(&mut self, name: &str, place: &str) -> usize {
        let (call_sign, key) = (
            name.trim_end_matches('?').into(),
            (!name.ends_with('?')).then(|| format!("key {}", self.players.len())),
        );
        let id = self.hub.admit(Applicant { call_sign, key, network: "127.0.0.1".into() });
        let options = StartOptions {
            seed: 42,
            start: Start::At(place.parse().unwrap()),
            pilot: PilotData::default(),
            server: Some((self.hub.view(id).unwrap(), self.now)),
        };
        let mut game =
            Game::resume(options, SETTINGS, Window::new(Window::STANDARD, None)).unwrap();
        game.set_ssh_command("ssh -t host".into());
        self.players.push(Player {
            game,
            id,
            advanced_to: self.now,
            next_turn: self.now,
            max_gap: 0.045,
        });
        self.run(0.2);
        self.players.len() - 1
    }

    /// Ann, and Bob who has joined her.
    pub(super) fn with_wing(place: &str) -> Self {
        let mut server = Self::new();
        server.add("ann", place);
        server.run(20.0);
        server.add("bob", "void");
        server.type_in(1, "\r\r\r\r");
        server.run(5.0);
        server
    }

    pub(super) fn run(&mut self, seconds: f64) {
        self.run_watching(seconds, |_, _| ());
    }

    /// Calls `look` after each turn of each game, with the game's number.
    pub(super) fn run_watching(&mut self, seconds: f64, mut look: impl FnMut(usize, &mut Game)) {
        let end = self.now + seconds;
        while let Some((number, player)) = self
            .players
            .iter_mut()
            .enumerate()
            .filter(|(_, player)| player.next_turn < end)
            .min_by(|a, b| a.1.next_turn.total_cmp(&b.1.next_turn))
        {
            player.game.receive(self.hub.view(player.id).unwrap(), player.advanced_to);
            player.game.wait(player.next_turn - player.advanced_to);
            player.advanced_to = player.next_turn;
            let (presence, requests) = player.game.presence(player.advanced_to).unwrap();
            self.hub.publish(player.id, presence, requests);
            player.next_turn +=
                player.max_gap * (0.3 + 0.7 * self.rng.angle() / std::f64::consts::TAU);
            look(number, &mut player.game);
        }
        self.now = end;
    }

    /// Sends bytes as a terminal would, and returns the screen a moment later.
    pub(super) fn type_in(&mut self, number: usize, bytes: &str) -> String {
        self.game(number).send(bytes);
        self.run(0.3);
        self.game(number).text()
    }

    pub(super) fn game(&mut self, number: usize) -> &mut Game {
        &mut self.players[number].game
    }

    pub(super) fn disconnect(&mut self, number: usize) {
        self.hub.remove(self.players.remove(number).id);
    }

    #[track_caller]
    pub(super) fn assert_shows(&mut self, number: usize, texts: &[&str]) {
        let screen = self.game(number).text();
        assert!(texts.iter().all(|text| screen.contains(text)), "expected {texts:?} in:\n{screen}");
    }

    /// The furthest that the nearest other ship is seen from a game, over so many seconds.
    pub(super) fn greatest_gap(&mut self, number: usize, seconds: f64) -> f64 {
        let mut greatest = 0.0_f64;
        self.run_watching(seconds, |turn, game| {
            if turn == number {
                greatest = greatest.max(game.nearest_ship().length());
            }
        });
        greatest
    }
}
