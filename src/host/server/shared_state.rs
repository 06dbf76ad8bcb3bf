//! The state that all of the server's connections share.

use std::net::SocketAddr;
use std::sync::Arc;

use russh::server::Config;
use tokio::sync::{Semaphore, watch};

use super::front_desk::FrontDesk;
use super::hub_seat::SharedHub;
use super::logbook_watcher::WatcherHandle;
use super::metrics::Counters;
use super::roster::Roster;
use super::ssh_keys::AuthorizedKeys;
use crate::host::cli::{PublicAddress, ServerLimits};
use crate::host::storage::StoreThread;

pub(super) struct ServerState {
    pub(super) seed: u64,
    pub(super) listen: SocketAddr,
    pub(super) cores: usize,
    pub(super) limits: ServerLimits,
    pub(super) public_address: Option<PublicAddress>,
    pub(super) ssh_config: Arc<Config>,
    pub(super) authorized_keys: AuthorizedKeys,
    pub(super) store_thread: StoreThread,
    pub(super) roster: Roster,
    pub(super) hub: SharedHub,
    pub(super) front_desk: Arc<FrontDesk>,
    pub(super) logbook_watcher: WatcherHandle,
    pub(super) counters: Counters,
    /// A connection holds one of these permits while it is being told why it was refused.
    pub(super) refusal_permits: Semaphore,
    pub(super) is_closing: watch::Sender<bool>,
}

impl ServerState {
    /// The command that connects a friend to this server, for a pilot who reached it at `local_address`.
    pub(super) fn ssh_command(&self, local_address: SocketAddr) -> String {
        let public = self.public_address.as_ref();
        let host = public
            .map_or(local_address.ip().to_canonical().to_string(), |public| public.host.clone());
        let port = public.and_then(|public| public.port).unwrap_or(local_address.port());
        format!("ssh -t -p {port} {host}")
    }

    /// Completes once the server has been told to stop.
    pub(super) async fn closing(&self) {
        let _ = self.is_closing.subscribe().wait_for(|&is_closing| is_closing).await;
    }
}
