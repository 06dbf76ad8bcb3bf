//! The signals that stop the server in good order.

use std::io;
use std::task::Poll;

/// SIGTERM, SIGINT, SIGQUIT and SIGHUP, or Ctrl-C on Windows. Under `nohup`, a hangup stays ignored.
pub(super) struct StopSignals(Vec<Signal>);

#[cfg(unix)]
type Signal = tokio::signal::unix::Signal;
#[cfg(windows)]
type Signal = tokio::signal::windows::CtrlC;

impl StopSignals {
    #[cfg(unix)]
    pub(super) fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        let kinds = [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::quit()];
        let kinds = kinds.into_iter().chain((!is_hangup_ignored()).then(SignalKind::hangup));
        kinds.map(signal).collect::<io::Result<_>>().map(Self)
    }

    #[cfg(windows)]
    pub(super) fn listen() -> io::Result<Self> {
        Ok(Self(vec![tokio::signal::windows::ctrl_c()?]))
    }

    pub(super) async fn next(&mut self) {
        std::future::poll_fn(|context| {
            let has_come = self.0.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
            if has_come { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "only the C library can tell how a signal is handled")]
fn is_hangup_ignored() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
