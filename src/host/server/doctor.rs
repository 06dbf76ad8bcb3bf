//! `ssh -t HOST doctor`: asks the client's terminal what a game would, and prints the report.

use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::timeout;

use super::client_event::{ClientEvent, RESTORE_TIMEOUT, discard_input};
use super::end_reason::EndReason;
use super::ssh_handler::GameRequest;
use crate::host::checkup::Checkup;
use crate::host::terminal_fit::TerminalFit;
use crate::host::terminal_modes::{self, TerminalChanges};
use crate::settings::SettingsFile;
use crate::term::{Detector, InputDecoder};

/// `settings_text` is what the store keeps for the pilot.
pub(super) async fn report(
    request: &GameRequest,
    settings_text: &str,
    events: &mut UnboundedReceiver<ClientEvent>,
) -> Result<(), EndReason> {
    const POLL_INTERVAL: Duration = Duration::from_millis(100);
    let window = request.terminal()?;
    let send = async |bytes: Vec<u8>| {
        request.channel.data_bytes(bytes).await.map_err(|_| EndReason::Disconnected)
    };
    let (mut detector, mut decoder) =
        (Detector::asking(request.environment.clone()), InputDecoder::default());
    let started = Instant::now();
    send(terminal_modes::remote_setup()).await?;
    while detector.take_news(started.elapsed()).is_none() {
        send(detector.take_queries()).await?;
        match timeout(POLL_INTERVAL, events.recv()).await {
            Ok(Some(ClientEvent::Bytes(bytes, _))) => decoder
                .feed(&bytes, started.elapsed())
                .into_iter()
                .for_each(|input| detector.on_input(input)),
            Ok(Some(ClientEvent::Closed) | None) => return Err(EndReason::Disconnected),
            Ok(Some(_)) | Err(_) => {}
        }
    }
    let changes = TerminalChanges::after_queries(&detector);
    send(terminal_modes::remote_restore(changes)).await?;
    let _ = timeout(RESTORE_TIMEOUT, discard_input(events, changes)).await;
    let findings = detector.findings();
    let fit = TerminalFit::new(&findings, true);
    let file = SettingsFile::read_or_default(settings_text, fit.detected);
    send(Checkup::new(findings, fit, &file, Some(window)).report().replace('\n', "\r\n").into())
        .await
}
