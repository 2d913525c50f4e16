//! HTTP connections: none is held for a request that never arrives, and none keeps the server from stopping.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use indico_model::Error;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::{LARGEST_REQUEST, Server, stop_requested};

/// How long a stopping server keeps connections after its last call, for the answers to leave.
const LAST_WORDS: Duration = Duration::from_secs(3);

/// Serves until a stop is requested and the calls under way are answered.
pub(super) async fn serve(mut listener: TcpListener, app: Router, read_timeout: Duration, server: &Server) {
    let (connections, stopping) = (TaskTracker::new(), CancellationToken::new());
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(read_timeout);
    let mut stop = pin!(stop_requested());
    loop {
        let (stream, _) = tokio::select! {
            () = &mut stop => break,
            // Unlike the socket's own, this one waits out errors such as a lack of file handles.
            accepted = Listener::accept(&mut listener) => accepted,
        };
        _ = stream.set_nodelay(true);
        let connection = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(app.clone()));
        let stopping = stopping.clone();
        connections.spawn(async move {
            let mut connection = pin!(connection);
            if stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
                connection.as_mut().graceful_shutdown();
                _ = connection.await;
            }
        });
    }
    drop(listener);
    stopping.cancel();
    connections.close();
    // A request that was half sent may yet become a call.
    loop {
        server.finish_writes().await;
        _ = tokio::time::timeout(LAST_WORDS, connections.wait()).await;
        if server.is_idle() {
            return;
        }
    }
}

/// Passes a request on once all of its body is there.
pub(super) async fn receive_body(State(read_timeout): State<Duration>, request: Request, next: Next) -> Response {
    let (head, body) = request.into_parts();
    let (status, error) = match tokio::time::timeout(read_timeout, to_bytes(body, LARGEST_REQUEST)).await {
        Ok(Ok(body)) => return next.run(Request::from_parts(head, body.into())).await,
        // The only other way to fail is a broken connection, where nobody hears the answer.
        Ok(Err(_)) => (StatusCode::PAYLOAD_TOO_LARGE, Error::too_large("The request is over the limit of 4 MiB.")),
        Err(_) => {
            let late = format!("The request did not arrive within {} s.", read_timeout.as_secs());
            (StatusCode::REQUEST_TIMEOUT, Error::unavailable(late))
        }
    };
    (status, error.to_string()).into_response()
}
