//! Answers `/metrics` and `/healthz` over HTTP. Neither names a pilot.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use hyper::header::CONTENT_TYPE;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::metrics::Readings;
use super::shared_state::ServerState;
use super::status::ServerStatus;

const MAX_CONNECTIONS: usize = 16;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);
const PLAIN_TEXT: &str = "text/plain; charset=utf-8";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) async fn serve(server: Arc<ServerState>, listener: TcpListener) {
    let mut connections = JoinSet::new();
    loop {
        while connections.len() >= MAX_CONNECTIONS {
            connections.join_next().await;
        }
        let Ok((socket, _)) = listener.accept().await else {
            sleep(Duration::from_secs(1)).await;
            continue;
        };
        let server = Arc::clone(&server);
        let service = service_fn(move |request| {
            std::future::ready(Ok::<_, Infallible>(answer(
                &server,
                request.method(),
                request.uri().path(),
            )))
        });
        let connection =
            http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(socket), service);
        connections.spawn(timeout(REQUEST_TIMEOUT, connection));
    }
}

fn answer(server: &ServerState, method: &Method, path: &str) -> Response<String> {
    let health = &server.store_thread.health;
    let (status, kind, body) = match path {
        _ if ![Method::GET, Method::HEAD].contains(method) => {
            (StatusCode::METHOD_NOT_ALLOWED, PLAIN_TEXT, "only GET\n".into())
        }
        "/metrics" => {
            let ServerStatus { pilots, parked_ships, cores_used, memory_mb, .. } =
                ServerStatus::of(server);
            let readings = Readings {
                pilots: pilots
                    .into_iter()
                    .map(|pilot| (pilot.pace.fps, pilot.pace.detail))
                    .collect(),
                parked_ships,
                cores_used,
                memory_bytes: (memory_mb * 1e6).round(),
                failed_saves: health.failed_saves.load(Ordering::Relaxed),
            };
            (StatusCode::OK, OPEN_METRICS, server.counters.to_text(&readings))
        }
        "/healthz" if health.is_failing.load(Ordering::Relaxed) => {
            (StatusCode::SERVICE_UNAVAILABLE, PLAIN_TEXT, "not saving\n".into())
        }
        "/healthz" => (StatusCode::OK, PLAIN_TEXT, "ok\n".into()),
        _ => (StatusCode::NOT_FOUND, PLAIN_TEXT, "try /metrics or /healthz\n".into()),
    };
    Response::builder()
        .status(status)
        .header(CONTENT_TYPE, kind)
        .body(body)
        .expect("the header is valid")
}
