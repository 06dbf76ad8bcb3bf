//! The state that all of the server's connections share.

use std::sync::Arc;

use russh::server::Config;
use tokio::sync::{Semaphore, watch};

use super::roster::Roster;
use super::ssh_keys::AuthorizedKeys;
use crate::host::cli::ServerLimits;
use crate::host::storage::StoreThread;

pub(super) struct ServerState {
    pub(super) seed: u64,
    pub(super) limits: ServerLimits,
    pub(super) ssh_config: Arc<Config>,
    pub(super) authorized_keys: AuthorizedKeys,
    pub(super) store_thread: StoreThread,
    pub(super) roster: Roster,
    /// A connection holds one of these permits while it is being told why it was refused.
    pub(super) refusal_permits: Semaphore,
    pub(super) is_closing: watch::Sender<bool>,
}

impl ServerState {
    /// Completes once the server has been told to stop.
    pub(super) async fn closing(&self) {
        let _ = self.is_closing.subscribe().wait_for(|&is_closing| is_closing).await;
    }
}
