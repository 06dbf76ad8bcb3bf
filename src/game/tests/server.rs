//! Several games around one hub, in turns of uneven length as on a busy server.

use super::*;
use crate::multiplayer::{Applicant, Hub, LeftShip, PilotId, SeatId};
use crate::store::{Account, HomePlace, Identity, Login, Store};
use crate::text::Name;

pub(super) struct Server {
    pub(super) hub: Hub,
    pub(super) players: Vec<Player>,
    /// Without one, every pilot is new, and requests to the store are left for the test to take.
    pub(super) store: Option<Store>,
    now: f64,
    rng: Rng,
}

pub(super) struct Player {
    pub(super) game: Game,
    pub(super) id: PilotId,
    seat: SeatId,
    account: Option<Account>,
    pub(super) advanced_to: f64,
    pub(super) next_turn: f64,
    /// The longest gap between its turns.
    pub(super) max_gap: f64,
}

impl Server {
    pub(super) fn new() -> Self {
        Self {
            hub: Hub::new(true),
            players: Vec::new(),
            store: None,
            now: 100.0,
            rng: Rng::from_seed(1),
        }
    }

    pub(super) fn with_store() -> Self {
        Self { store: Some(Store::in_memory()), ..Self::new() }
    }

    /// Adds a pilot with a new key, or a guest if the name ends in `?`.
    pub(super) fn add(&mut self, name: &str, place: &str) -> usize {
        let key = (!name.ends_with('?')).then(|| format!("key {}", self.players.len()));
        self.connect(name.trim_end_matches('?'), key.as_deref(), Start::At(place.parse().unwrap()))
    }

    pub(super) fn connect(&mut self, name: &str, key: Option<&str>, start: Start) -> usize {
        let (call_sign, key) = (Name::call_sign(name), key.map(String::from));
        let identity = key.clone().map_or(Identity::Guest, Identity::Key);
        let (account, pilot) = match &mut self.store {
            Some(store) => {
                store.log_in(&Login { identity, call_sign, ..Login::local(42) }).unwrap()
            }
            None => (None, PilotData { call_sign, ..PilotData::default() }),
        };
        let seat = self.hub.admit(Applicant {
            call_sign: pilot.call_sign.clone(),
            key,
            network: "127.0.0.1".into(),
            is_hidden: pilot.is_hidden,
            is_watching: matches!(start, Start::Watch(_)),
            former_wing: pilot.interruption.as_ref().and_then(|interruption| interruption.wing),
        });
        let view = self.hub.view(seat).unwrap();
        let id = view.badge.id;
        let options = StartOptions { seed: 42, start, pilot, server: Some((view, self.now)) };
        let mut game =
            Game::resume(options, SETTINGS, Window::new(Window::STANDARD, None)).unwrap();
        game.set_ssh_command("ssh -t host".into());
        self.players.push(Player {
            game,
            id,
            seat,
            account,
            advanced_to: self.now,
            next_turn: self.now,
            max_gap: 0.045,
        });
        self.run(0.2);
        self.players.len() - 1
    }

    pub(super) fn with_wing(place: &str) -> Self {
        Self::new().and_wing(place)
    }

    /// Adds Ann, and Bob who joins her.
    pub(super) fn and_wing(mut self, place: &str) -> Self {
        self.add("ann", place);
        self.run(20.0);
        self.add("bob", "void");
        self.type_in(1, "\r\r\r\r");
        self.run(5.0);
        self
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
            player.game.receive(self.hub.view(player.seat).unwrap(), player.advanced_to);
            player.game.wait(player.next_turn - player.advanced_to);
            player.advanced_to = player.next_turn;
            let (presence, requests) = player.game.presence(player.advanced_to).unwrap();
            self.hub.publish(player.seat, presence, requests);
            if let Some((store, account)) = self.store.as_mut().zip(player.account) {
                let requests = Vec::from_iter(
                    player.game.store_requests().into_iter().map(|request| (account, request)),
                );
                store
                    .run(&requests)
                    .unwrap()
                    .into_iter()
                    .flatten()
                    .for_each(|reply| player.game.on_store_reply(reply));
            }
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
        self.hub.remove(self.players.remove(number).seat);
    }

    /// The pilot quits, and the server parks the ships of all who are away.
    pub(super) fn leave(&mut self, number: usize) {
        self.game(number).save();
        self.run(0.2);
        self.disconnect(number);
        let homes = self.store.as_ref().unwrap().home_places(None).unwrap();
        let universe = Arc::new(Universe::new(42));
        let ship = |HomePlace { key, call_sign, place }| LeftShip {
            key,
            call_sign,
            presence: Arc::new(Presence::parked(&place.open(Arc::clone(&universe)))),
        };
        self.hub.park_only(homes.into_iter().map(ship).collect());
    }

    /// Closes the server in good order, and starts another on its store.
    pub(super) fn restart(&mut self) {
        self.hub.number_wings(7);
        let mut store = self.store.take().unwrap();
        for Player { game, seat, account, .. } in &mut self.players {
            game.interrupt(self.hub.wing_place(*seat));
            game.save();
            store
                .run(&Vec::from_iter(
                    game.store_requests().into_iter().map(|request| (account.unwrap(), request)),
                ))
                .unwrap();
        }
        *self = Self { store: Some(store), ..Self::new() };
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
