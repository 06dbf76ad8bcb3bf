//! The SSH requests that a client may make: to log in, and to have one terminal with the game in it.
//! The library refuses whatever is not answered here, such as forwarding.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use ratatui::layout::Size;
use russh::keys::HashAlg;
use russh::server::{
    Auth, ChannelOpenHandle, Handler, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, ChannelWriteHalf, Error, Pty};
use tokio::sync::{mpsc, oneshot};

use super::allowance::Allowance;
use super::keys::GuestList;
use crate::game::{Name, Window};
use crate::store::Identity;

/// What a client may say of its terminal, and the most characters of each.
const VARIABLES: [&str; 5] = ["COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE"];
const LONGEST_VALUE: usize = 64;
/// How much of the rate of input may come at once, and the bytes that a resize counts as.
const BURST: Duration = Duration::from_secs(4);
const RESIZE: usize = 64;

/// A player who has logged in and asked for a game.
pub(super) struct Visitor {
    pub(super) identity: Identity,
    pub(super) call_sign: Name,
    pub(super) command: String,
    /// `None` if no terminal was asked for.
    pub(super) window: Option<Window>,
    pub(super) variables: HashMap<&'static str, String>,
    pub(super) channel: ChannelWriteHalf<Msg>,
}

pub(super) enum Event {
    Bytes(Vec<u8>, Instant),
    Resized(Window),
    /// More input has come than is allowed.
    Flood,
    Closed,
    /// The same pilot has come again, in this seed. This is dropped once the flight has been saved.
    HandOver(u64, oneshot::Sender<()>),
}

pub(super) struct Door {
    guest_list: GuestList,
    pilot: Option<(Identity, Name)>,
    channel: Option<ChannelWriteHalf<Msg>>,
    window: Option<Window>,
    variables: HashMap<&'static str, String>,
    arrival: Option<oneshot::Sender<Visitor>>,
    /// The queue is bounded by the allowance. Nothing is sent after a flood.
    events: Option<mpsc::UnboundedSender<Event>>,
    input: Allowance,
}

impl Door {
    /// `input_rate` is in bytes a second.
    pub(super) fn new(
        guest_list: GuestList,
        input_rate: f64,
        arrival: oneshot::Sender<Visitor>,
        events: mpsc::UnboundedSender<Event>,
    ) -> Self {
        Self {
            guest_list,
            pilot: None,
            channel: None,
            window: None,
            variables: HashMap::new(),
            arrival: Some(arrival),
            events: Some(events),
            input: Allowance::new(input_rate, BURST),
        }
    }

    fn admit(&mut self, is_welcome: bool, identity: Identity, user: &str) -> Auth {
        self.pilot = Name::new(user)
            .or(Name::new("someone"))
            .filter(|_| is_welcome)
            .map(|call_sign| (identity, call_sign));
        if is_welcome { Auth::Accept } else { Auth::reject() }
    }

    fn begin(
        &mut self,
        command: &[u8],
        channel: ChannelId,
        session: &mut Session,
    ) -> Result<(), Error> {
        let (Some((identity, call_sign)), Some(half), Some(arrival)) =
            (self.pilot.take(), self.channel.take(), self.arrival.take())
        else {
            return session.channel_failure(channel);
        };
        let (command, variables) =
            (String::from_utf8_lossy(command).into_owned(), std::mem::take(&mut self.variables));
        let _ = arrival.send(Visitor {
            identity,
            call_sign,
            command,
            window: self.window,
            variables,
            channel: half,
        });
        session.channel_success(channel)
    }

    fn pass(&mut self, bytes: usize, event: Event) {
        let is_flood = !self.input.spend(bytes as f64, Instant::now()).is_zero();
        self.events.as_ref().map(|events| events.send(if is_flood { Event::Flood } else { event }));
        self.events.take_if(|_| is_flood);
    }

    fn note(&mut self, name: &'static str, value: &str) {
        self.variables.insert(name, value.chars().take(LONGEST_VALUE).collect());
    }
}

impl Handler for Door {
    type Error = Error;

    async fn auth_publickey_offered(
        &mut self,
        _: &str,
        offer: PublicKeyOffer<'_>,
    ) -> Result<Auth, Error> {
        Ok(if self.guest_list.admits(offer.public_key) { Auth::Accept } else { Auth::reject() })
    }

    /// Only here has the client proved that it holds the key.
    async fn auth_publickey(
        &mut self,
        user: &str,
        key: VerifiedPublicKey<'_>,
    ) -> Result<Auth, Error> {
        let identity = Identity::Key(key.public_key.fingerprint(HashAlg::Sha256).to_string());
        Ok(self.admit(self.guest_list.admits(key.public_key), identity, user))
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Result<Auth, Error> {
        Ok(self.admit(!self.guest_list.is_private(), Identity::Guest, user))
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        if self.arrival.is_some() && self.channel.is_none() {
            // The half that reads is dropped: left unread, it would stall the connection.
            self.channel = Some(channel.split().1);
            reply.accept().await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        term: &str,
        columns: u32,
        rows: u32,
        width: u32,
        height: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Error> {
        self.window = Some(window([columns, rows, width, height]));
        self.note("TERM", term);
        session.channel_success(channel)
    }

    async fn env_request(
        &mut self,
        channel: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        let Some(name) = VARIABLES.into_iter().find(|&known| known == name) else {
            return session.channel_failure(channel);
        };
        self.note(name, value);
        session.channel_success(channel)
    }

    async fn shell_request(
        &mut self,
        channel: ChannelId,
        session: &mut Session,
    ) -> Result<(), Error> {
        self.begin(b"", channel, session)
    }

    async fn exec_request(
        &mut self,
        channel: ChannelId,
        command: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        self.begin(command, channel, session)
    }

    async fn subsystem_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_failure(channel)
    }

    async fn x11_request(
        &mut self,
        channel: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_failure(channel)
    }

    async fn window_change_request(
        &mut self,
        _: ChannelId,
        columns: u32,
        rows: u32,
        width: u32,
        height: u32,
        _: &mut Session,
    ) -> Result<(), Error> {
        self.pass(RESIZE, Event::Resized(window([columns, rows, width, height])));
        Ok(())
    }

    async fn data(&mut self, _: ChannelId, bytes: &[u8], _: &mut Session) -> Result<(), Error> {
        self.pass(bytes.len().max(1), Event::Bytes(bytes.into(), Instant::now()));
        Ok(())
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.events.take().map(|events| events.send(Event::Closed));
        Ok(())
    }
}

impl Drop for Door {
    fn drop(&mut self) {
        self.events.take().map(|events| events.send(Event::Closed));
    }
}

/// Cells, and then pixels.
fn window(sizes: [u32; 4]) -> Window {
    let [columns, rows, width, height] = sizes.map(|size| size.try_into().unwrap_or(u16::MAX));
    Window::new(Size::new(columns, rows), Some(Size::new(width, height)))
}
