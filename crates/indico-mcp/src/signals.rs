//! Requests from outside that the process stop.

/// Ctrl-C, or a service manager's request to stop.
pub async fn stop_requested() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        };
    }
    _ = tokio::signal::ctrl_c().await;
}
