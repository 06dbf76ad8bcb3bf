//! Answers the SSH requests that a client may make: to log in, and to open one terminal with the
//! game in it. russh refuses whatever is not handled here, such as port forwarding.

use std::collections::HashMap;
use std::time::Instant;

use ratatui::layout::Size;
use russh::keys::HashAlg;
use russh::server::{
    Auth, ChannelOpenHandle, Handler, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, ChannelWriteHalf, Error, Pty};
use tokio::sync::{mpsc, oneshot};

use super::client_event::ClientEvent;
use super::end_reason::EndReason;
use super::ssh_keys::AuthorizedKeys;
use crate::display::Window;
use crate::math::RateLimiter;
use crate::store::Identity;
use crate::term::Environment;
use crate::text::Name;

/// The environment variables that a client may set to describe its terminal.
const ACCEPTED_VARIABLES: [&str; 6] =
    ["ASCIINEMA_REC", "COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE"];
const MAX_VARIABLE_CHARS: usize = 64;
/// A client may send this much time's worth of its input limit in one burst.
const INPUT_BURST_S: f64 = 4.0;
/// A resize counts as this many bytes of input.
const RESIZE_COST_BYTES: usize = 64;
/// A user name that starts with this is a guest, with no method of login at all.
const GUEST_PREFIX: &str = "guest+";

pub(super) struct SshHandler {
    authorized_keys: AuthorizedKeys,
    /// Who has logged in, and their call sign.
    pilot: Option<(Identity, Name)>,
    channel: Option<ChannelWriteHalf<Msg>>,
    window: Option<Window>,
    variables: HashMap<&'static str, String>,
    request_sender: Option<oneshot::Sender<GameRequest>>,
    /// The rate limiter bounds this queue. It becomes `None` once the channel has closed or the
    /// limit has been broken.
    events: Option<mpsc::UnboundedSender<ClientEvent>>,
    input_limiter: RateLimiter,
    connected_at: Instant,
}

/// What a client that has logged in sent when it asked for a shell or a command.
pub(super) struct GameRequest {
    pub(super) identity: Identity,
    pub(super) call_sign: Name,
    /// The text after `ssh HOST`, which is empty for a shell.
    pub(super) command: String,
    /// `None` if no terminal was asked for.
    pub(super) window: Option<Window>,
    pub(super) environment: Environment,
    pub(super) channel: ChannelWriteHalf<Msg>,
}

impl GameRequest {
    /// The window of a terminal that a game can be drawn in.
    pub(super) fn terminal(&self) -> Result<Window, EndReason> {
        let window = self.window.ok_or(EndReason::NoTerminal)?;
        if self.environment.is_dumb() { Err(EndReason::DumbTerminal) } else { Ok(window) }
    }
}

impl SshHandler {
    /// `input_rate` is in bytes per second. The first request for a game goes to `request_sender`,
    /// and the input that follows goes to `events`.
    pub(super) fn new(
        authorized_keys: AuthorizedKeys,
        input_rate: f64,
        request_sender: oneshot::Sender<GameRequest>,
        events: mpsc::UnboundedSender<ClientEvent>,
    ) -> Self {
        Self {
            authorized_keys,
            pilot: None,
            channel: None,
            window: None,
            variables: HashMap::new(),
            request_sender: Some(request_sender),
            events: Some(events),
            input_limiter: RateLimiter::new(input_rate, INPUT_BURST_S),
            connected_at: Instant::now(),
        }
    }

    fn finish_login(&mut self, is_allowed: bool, identity: Identity, user: &str) -> Auth {
        self.pilot = is_allowed.then(|| (identity, Name::call_sign(user)));
        if is_allowed { Auth::Accept } else { Auth::reject() }
    }

    fn log_in_guest(&mut self, user: &str) -> Auth {
        self.finish_login(!self.authorized_keys.is_private(), Identity::Guest, user)
    }

    fn request_game(
        &mut self,
        command: &[u8],
        channel: ChannelId,
        session: &mut Session,
    ) -> Result<(), Error> {
        let (Some((identity, call_sign)), Some(write_half), Some(request_sender)) =
            (self.pilot.take(), self.channel.take(), self.request_sender.take())
        else {
            return session.channel_failure(channel);
        };
        let command = String::from_utf8_lossy(command).into_owned();
        // Many clients send no locale, and nearly all of those have UTF-8.
        self.variables.entry("LANG").or_insert("C.UTF-8".into());
        let _ = request_sender.send(GameRequest {
            identity,
            call_sign,
            command,
            window: self.window,
            environment: self.variables.drain().collect(),
            channel: write_half,
        });
        session.channel_success(channel)
    }

    /// Queues an event that counts as `bytes` of input.
    fn queue_event(&mut self, bytes: usize, event: ClientEvent) {
        let now = self.connected_at.elapsed().as_secs_f64();
        let is_over_limit = self.input_limiter.spend(bytes as f64, now) > 0.0;
        if let Some(events) = &self.events {
            let _ = events.send(if is_over_limit { ClientEvent::TooMuchInput } else { event });
        }
        if is_over_limit {
            self.events = None;
        }
    }

    fn set_variable(&mut self, name: &'static str, value: &str) {
        self.variables.insert(name, value.chars().take(MAX_VARIABLE_CHARS).collect());
    }
}

impl Handler for SshHandler {
    type Error = Error;

    async fn auth_none(&mut self, user: &str) -> Result<Auth, Error> {
        let Some(call_sign) = user.strip_prefix(GUEST_PREFIX) else { return Ok(Auth::reject()) };
        Ok(self.log_in_guest(call_sign))
    }

    async fn auth_password(&mut self, user: &str, _: &str) -> Result<Auth, Error> {
        Ok(self.log_in_guest(user))
    }

    async fn auth_publickey_offered(
        &mut self,
        _: &str,
        offer: PublicKeyOffer<'_>,
    ) -> Result<Auth, Error> {
        Ok(if self.authorized_keys.allows(offer.public_key) {
            Auth::Accept
        } else {
            Auth::reject()
        })
    }

    /// Only at this point has the client proved that it holds the private key.
    async fn auth_publickey(
        &mut self,
        user: &str,
        key: VerifiedPublicKey<'_>,
    ) -> Result<Auth, Error> {
        let identity = Identity::Key(key.public_key.fingerprint(HashAlg::Sha256).to_string());
        Ok(self.finish_login(self.authorized_keys.allows(key.public_key), identity, user))
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Result<Auth, Error> {
        Ok(self.log_in_guest(user))
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        if self.request_sender.is_some() && self.channel.is_none() {
            // The read half is dropped, because leaving it unread would stall the connection.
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
        self.window = Some(to_window([columns, rows, width, height]));
        self.set_variable("TERM", term);
        session.channel_success(channel)
    }

    async fn env_request(
        &mut self,
        channel: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        let Some(name) = ACCEPTED_VARIABLES.into_iter().find(|&known| known == name) else {
            return session.channel_failure(channel);
        };
        self.set_variable(name, value);
        session.channel_success(channel)
    }

    async fn shell_request(
        &mut self,
        channel: ChannelId,
        session: &mut Session,
    ) -> Result<(), Error> {
        self.request_game(b"", channel, session)
    }

    async fn exec_request(
        &mut self,
        channel: ChannelId,
        command: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        self.request_game(command, channel, session)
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
        self.queue_event(
            RESIZE_COST_BYTES,
            ClientEvent::Resized(to_window([columns, rows, width, height])),
        );
        Ok(())
    }

    async fn data(&mut self, _: ChannelId, bytes: &[u8], _: &mut Session) -> Result<(), Error> {
        self.queue_event(bytes.len().max(1), ClientEvent::Bytes(bytes.into(), Instant::now()));
        Ok(())
    }

    async fn window_adjusted(
        &mut self,
        _: ChannelId,
        _: u32,
        _: &mut Session,
    ) -> Result<(), Error> {
        self.queue_event(1, ClientEvent::OutputRead);
        Ok(())
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.events.take().map(|events| events.send(ClientEvent::Closed));
        Ok(())
    }
}

impl Drop for SshHandler {
    fn drop(&mut self) {
        self.events.take().map(|events| events.send(ClientEvent::Closed));
    }
}

/// Converts SSH's columns, rows, width in pixels and height in pixels.
fn to_window(sizes: [u32; 4]) -> Window {
    let [columns, rows, width, height] = sizes.map(|size| size.try_into().unwrap_or(u16::MAX));
    Window::new(Size::new(columns, rows), Some(Size::new(width, height)))
}
